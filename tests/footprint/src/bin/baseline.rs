//! No client: what the others are weighed against.

#![no_std]
#![no_main]

use mqlet_footprint::{Link, Serial, millis, report_stack};

fn workload() -> Option<()> {
    let (mut link, mut byte) = (Serial::link(), [millis() as u8]);
    link.receive(&mut byte);
    link.send(&byte);
    Some(())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    report_stack(workload)
}
