//! What every contender has, and the baseline too: start-up, a serial link, a clock, and a way to
//! report one number.

#![no_std]

use core::convert::Infallible;
use core::task::Waker;

use cortex_m_semihosting::debug;

const LINK: *mut u32 = 0x4000_4000 as _;
const REPORT: *mut u32 = 0x4000_5000 as _;
/// The board's free-running counters, at 100 Hz and at the core's 25 MHz.
const CENTISECONDS: *const u32 = 0x4002_8014 as _;
const CYCLES: *const u32 = 0x4002_8018 as _;
const PAINT: u32 = 0xcccc_cccc;

/// How many puts or publishes an instruction count covers.
pub const COUNTED: u32 = 1000;

/// A CMSDK UART: data, then state, then control.
pub struct Serial(*mut u32);

impl Serial {
    /// The port that QEMU connects to the server.
    pub fn link() -> Self {
        Self::enable(LINK)
    }

    fn enable(base: *mut u32) -> Self {
        unsafe { base.add(2).write_volatile(0b11) };
        // QEMU starts to watch its end of the port only once the data register has been read.
        unsafe { base.read_volatile() };
        Self(base)
    }

    fn state(&self) -> u32 {
        unsafe { self.0.add(1).read_volatile() }
    }
}

impl Link for Serial {
    #[inline(never)]
    fn send(&mut self, bytes: &[u8]) -> usize {
        for &byte in bytes {
            while self.state() & 1 != 0 {}
            unsafe { self.0.write_volatile(byte.into()) };
        }
        bytes.len()
    }

    #[inline(never)]
    fn receive(&mut self, space: &mut [u8]) -> usize {
        let Some(byte) = space.first_mut() else { return 0 };
        while self.state() & 2 == 0 {}
        *byte = unsafe { self.0.read_volatile() } as u8;
        1
    }
}

/// A link, in the terms of the blocking and the async I/O traits.
pub struct Io<L>(pub L);

/// Moves bytes, and never fails.
pub trait Link {
    fn send(&mut self, bytes: &[u8]) -> usize;
    fn receive(&mut self, space: &mut [u8]) -> usize;
}

impl<L> embedded_io::ErrorType for Io<L> {
    type Error = Infallible;
}

impl<L> embedded_io::ReadReady for Io<L> {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(core::hint::black_box(true))
    }
}

impl<L> embedded_io::WriteReady for Io<L> {
    fn write_ready(&mut self) -> Result<bool, Infallible> {
        Ok(core::hint::black_box(true))
    }
}

macro_rules! read_and_write {
    ($traits:ident $(, $async:ident)?) => {
        impl<L: Link> $traits::Read for Io<L> {
            $($async)? fn read(&mut self, space: &mut [u8]) -> Result<usize, Infallible> {
                Ok(self.0.receive(space))
            }
        }

        impl<L: Link> $traits::Write for Io<L> {
            $($async)? fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
                Ok(self.0.send(bytes))
            }

            $($async)? fn flush(&mut self) -> Result<(), Infallible> {
                Ok(())
            }
        }
    };
}

read_and_write!(embedded_io);
read_and_write!(embedded_io_async, async);

pub fn millis() -> u64 {
    u64::from(unsafe { CENTISECONDS.read_volatile() }) * 10
}

struct Clock;

impl embassy_time_driver::Driver for Clock {
    fn now(&self) -> u64 {
        millis()
    }

    // The executor polls without rest.
    fn schedule_wake(&self, _: u64, _: &Waker) {}
}

embassy_time_driver::time_driver_impl!(static CLOCK: Clock = Clock);

/// Runs `workload`, reports the bytes of stack that it used, and exits.
#[inline(always)]
pub fn report_stack(workload: fn() -> Option<()>) -> ! {
    let top = cortex_m::register::msp::read() as *mut u32;
    let bottom = top.wrapping_sub(4096);
    // Plain loops, since a call's own frame would lie in the paint.
    let mut word = top;
    while word > bottom {
        word = word.wrapping_sub(1);
        unsafe { word.write_volatile(PAINT) };
    }
    let outcome = core::hint::black_box(workload)();
    while unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    report(outcome.and(Some((top.addr() - word.addr()) as u32)))
}

/// The instructions that one of [`COUNTED`] operations takes, given that `work` does them all.
/// With `-icount shift=0` an instruction lasts 1 ns, and so a cycle is 40 of them.
pub async fn count_instructions(work: impl Future<Output = Option<()>>) -> Option<u32> {
    let start = unsafe { CYCLES.read_volatile() };
    work.await?;
    Some(unsafe { CYCLES.read_volatile() }.wrapping_sub(start) * 40 / COUNTED)
}

/// Writes the figure to the second serial port as 4 bytes, and ends QEMU.
pub fn report(figure: Option<u32>) -> ! {
    Serial::enable(REPORT).send(&figure.unwrap_or(0).to_le_bytes());
    loop {
        debug::exit(figure.map(drop).ok_or(()));
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    report(None)
}
