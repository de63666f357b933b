//! NOR flash, kept in a file because QEMU forgets writes to the real one.
//!
//! A write can only clear bits. Writes and erases go piece by piece, so killing QEMU tears them as
//! a power cut would.

use embedded_storage_async::nor_flash::{
    ErrorType, MultiwriteNorFlash, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};

use super::File;

const WORD: usize = 4;

pub struct Flash(File);

#[derive(Debug, defmt::Format)]
pub struct Failed;

impl Flash {
    /// The size of the file that the `qemu` script makes.
    pub const SIZE: u32 = 16 * 1024;

    pub fn open() -> Option<Self> {
        File::open(c"flash.bin", true).map(Self)
    }

    fn store(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Failed> {
        self.0.seek(offset).and_then(|()| self.0.write(bytes)).ok_or(Failed)
    }
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Failed> {
        self.0.seek(offset).filter(|()| self.0.read(bytes) == bytes.len()).ok_or(Failed)
    }

    fn capacity(&self) -> usize {
        Self::SIZE as usize
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = 1024;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Failed> {
        (from..to).step_by(64).try_for_each(|offset| self.store(offset, &[0xff; 64]))
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Failed> {
        for (offset, new) in (offset..).step_by(WORD).zip(bytes.chunks(WORD)) {
            let mut word = [0; WORD];
            self.read(offset, &mut word).await?;
            word.iter_mut().zip(new).for_each(|(old, new)| *old &= new);
            self.store(offset, &word)?;
        }
        Ok(())
    }
}

impl MultiwriteNorFlash for Flash {}

impl ErrorType for Flash {
    type Error = Failed;
}

impl NorFlashError for Failed {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}
