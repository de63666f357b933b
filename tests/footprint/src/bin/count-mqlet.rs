//! Counts the instructions of a 64-byte put. The queue manager answers the first, and its reply is
//! played again from memory for the counted ones.

#![no_std]
#![no_main]

use core::cell::RefCell;

use mqlet_embedded::blocking::Client;
use mqlet_embedded::mqi::*;
use mqlet_embedded::{Config, Instant, MIN_BUFFER_LEN, Object};
use mqlet_footprint::{COUNTED, Io, Link, Serial, count_instructions, millis, report};

struct Tape {
    bytes: [u8; 4096],
    length: usize,
    /// Where replay is, once it has begun.
    position: Option<usize>,
}

struct Recorder<'a>(Serial, &'a RefCell<Tape>);

impl Link for Recorder<'_> {
    fn send(&mut self, bytes: &[u8]) -> usize {
        match &mut self.1.borrow_mut().position {
            Some(position) => *position = 0,
            None => _ = self.0.send(bytes),
        }
        bytes.len()
    }

    fn receive(&mut self, space: &mut [u8]) -> usize {
        let tape = &mut *self.1.borrow_mut();
        if let Some(position) = &mut tape.position {
            space.copy_from_slice(&tape.bytes[*position..][..space.len()]);
            *position += space.len();
            return space.len();
        }
        self.0.receive(space);
        tape.bytes[tape.length] = space[0];
        tape.length += 1;
        1
    }
}

async fn count() -> Option<u32> {
    let tape = RefCell::new(Tape { bytes: [0; _], length: 0, position: None });
    let mut buffer = [0; MIN_BUFFER_LEN];
    let link = Io(Recorder(Serial::link(), &tape));
    let mut client = Client::new(link, || Instant(millis()), &mut buffer);
    client.connect(&Config::new(ChannelName::literal("DEV.APP.SVRCONN"))).ok()?;
    let mut queue = Object::new();
    client.open_queue(&Name::literal("DEV.QUEUE.2"), OpenOptions::OUTPUT, &mut queue).ok()?;

    let (mut md, mut pmo) = (Md::new(), Pmo::new());
    pmo.set_options(PutOptions::NEW_MSG_ID);
    let mut put = || client.put(&queue, &mut md, &mut pmo, &[0; 64]).ok().map(drop);
    tape.borrow_mut().length = 0;
    put()?;
    tape.borrow_mut().position = Some(0);
    count_instructions(async { (0..COUNTED).try_for_each(|_| put()) }).await
}

#[cortex_m_rt::entry]
fn main() -> ! {
    report(embassy_futures::block_on(count()))
}
