//! Files, time and randomness from the host.

use core::ffi::CStr;

use cortex_m_semihosting::{nr, syscall};

/// A file in QEMU's working directory.
pub struct File(usize);

impl File {
    /// Opens a file that exists.
    pub fn open(path: &CStr, is_writable: bool) -> Option<Self> {
        let mode = if is_writable { nr::open::RW_BINARY } else { nr::open::R_BINARY };
        // SAFETY: the host only reads the path.
        let handle = unsafe { syscall!(OPEN, path.as_ptr(), mode, path.count_bytes()) };
        (handle != usize::MAX).then_some(Self(handle))
    }

    pub fn seek(&mut self, offset: u32) -> Option<()> {
        // SAFETY: no memory is passed.
        (unsafe { syscall!(SEEK, self.0, offset) } == 0).then_some(())
    }

    /// Says how many bytes it read.
    pub fn read(&mut self, bytes: &mut [u8]) -> usize {
        // SAFETY: the host writes within `bytes`.
        let unread = unsafe { syscall!(READ, self.0, bytes.as_mut_ptr(), bytes.len()) };
        bytes.len().saturating_sub(unread)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Option<()> {
        // SAFETY: the host only reads `bytes`.
        (unsafe { syscall!(WRITE, self.0, bytes.as_ptr(), bytes.len()) } == 0).then_some(())
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // SAFETY: no memory is passed.
        unsafe { syscall!(CLOSE, self.0) };
    }
}

/// Milliseconds since the start. Counting ticks would lose time on a busy host.
pub fn millis() -> u64 {
    let mut nanoseconds = 0u64;
    // SAFETY: the host writes two words, the low one first.
    unsafe { cortex_m_semihosting::syscall1(nr::ELAPSED, &raw mut nanoseconds as usize) };
    nanoseconds / 1_000_000
}

/// Seconds since 1970. It stands in for a real-time clock.
pub fn unix_time() -> u64 {
    // SAFETY: no memory is passed.
    unsafe { syscall!(TIME) as u64 }
}

/// It stands in for a hardware random number generator.
pub fn fill_random(bytes: &mut [u8]) {
    let mut source = defmt::unwrap!(File::open(c"/dev/urandom", false));
    defmt::assert_eq!(source.read(bytes), bytes.len());
}

pub fn random() -> u64 {
    let mut bytes = [0; 8];
    fill_random(&mut bytes);
    u64::from_ne_bytes(bytes)
}
