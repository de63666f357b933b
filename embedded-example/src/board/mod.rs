//! QEMU's lm3s6965evb. What the emulation lacks comes from the host, by semihosting.

mod ethernet;
mod flash;
mod host;

use core::pin::pin;
use core::task::{Context, Poll, Waker};

use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_semihosting::debug;
use defmt_semihosting as _;
pub use ethernet::{Ethernet, MAC, MTU, Received, Transmitter};
pub use flash::Flash;
pub use host::{File, fill_random, millis, random, unix_time};

const CORE_HZ: u32 = 12_500_000;

/// Runs `program`, polling it each millisecond and sleeping between, and then ends QEMU.
pub fn run<E: defmt::Format>(program: impl Future<Output = Result<(), E>>) -> ! {
    let mut tick = defmt::unwrap!(cortex_m::Peripherals::take()).SYST;
    tick.set_clock_source(SystClkSource::Core);
    tick.set_reload(CORE_HZ / 1000 - 1);
    tick.enable_interrupt();
    tick.enable_counter();
    let mut program = pin!(program);
    loop {
        match program.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => cortex_m::asm::wfi(),
            Poll::Ready(Ok(())) => exit(debug::EXIT_SUCCESS),
            Poll::Ready(Err(error)) => {
                defmt::error!("{}", error);
                exit(debug::EXIT_FAILURE)
            }
        }
    }
}

/// The board has no thermometer, so this makes up a slow rise and fall.
pub fn celsius() -> f32 {
    20.0 + (millis() / 1000 % 60).abs_diff(30) as f32 / 4.0
}

fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

/// Its only job is to end the sleep.
#[cortex_m_rt::exception]
fn SysTick() {}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    defmt::error!("{}", defmt::Display2Format(info));
    exit(debug::EXIT_FAILURE)
}

defmt::timestamp!("{=u64:ms}", millis());
