//! Flash whose erases happen wholly or not at all, and whose writes are read back.
//!
//! An erase that loses power can leave any mix of old and erased bits. `sequential-storage` judges
//! a page by its first and last word, so it could take such a page for empty, or for the newest,
//! and write messages there that cannot be read back. So each page ends in a *seal*, which is
//! broken before an erase and written after it. A page without one is erased again.
//!
//! A seal depends on the version, the number of pages and the page's place among them. So an outbox
//! of another version, or one whose range has changed, has no seal at all and is left alone.
//!
//! ```text
//! | what sequential-storage takes for a page | seal: 8 bytes, or one word if that is more |
//! ```

use core::ops::Range;

use embedded_storage_async::nor_flash::{
    ErrorType, MultiwriteNorFlash, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};

use super::{Error, VERSION};

/// A seal may decay by this many bits, since a page that loses it loses its messages.
const MOST_FLIPPED_BITS: u32 = 4;
/// The longest word that `sequential-storage` supports.
const LONGEST_WORD: usize = 32;

/// Aligned for flash that is written by DMA.
#[repr(align(4))]
pub struct Word(pub [u8; LONGEST_WORD]);

/// An error of the outbox, on its way through `sequential-storage`.
#[derive(Debug)]
pub struct Fault<E>(pub Error<E>);

/// A range of `S`, addressed from 0, without its seals.
pub struct Sealed<S> {
    pub flash: S,
    start: u32,
    pages: u32,
    /// No erase can have been cut short since the seals were checked.
    is_sound: bool,
    /// How many erases have been asked for. It wraps.
    pub erases: u8,
}

impl<S: MultiwriteNorFlash> Sealed<S> {
    const WORD_LEN: usize = if S::WRITE_SIZE > S::READ_SIZE { S::WRITE_SIZE } else { S::READ_SIZE };
    const SEAL_LEN: usize = size_of::<u64>().next_multiple_of(Self::WORD_LEN);
    const PAGE_LEN: u32 = Self::ERASE_SIZE as u32;

    /// `None` unless `range` is whole pages of `flash`.
    pub fn new(flash: S, range: Range<u32>) -> Option<Self> {
        const { assert!(Self::SEAL_LEN <= LONGEST_WORD, "the flash's words are too long") };
        let is_whole = |address| (address as usize).is_multiple_of(S::ERASE_SIZE);
        let fits = range.end as usize <= flash.capacity();
        let pages = (range.len() / S::ERASE_SIZE) as u32;
        let sealed = Self { flash, start: range.start, pages, is_sound: false, erases: 0 };
        (fits && is_whole(range.start) && is_whole(range.end)).then_some(sealed)
    }

    /// Finishes any erase that was cut short, and seals new flash. It must precede each use.
    pub async fn mend(&mut self) -> Result<(), Error<S::Error>> {
        if self.is_sound {
            return Ok(());
        }
        if self.is_foreign().await.map_err(Error::Flash)? {
            return Err(Error::Unreadable);
        }
        for page in 0..self.pages {
            if !self.has_seal(page).await.map_err(Error::Flash)? {
                self.renew(page).await.map_err(Error::Flash)?;
            }
        }
        self.is_sound = true;
        Ok(())
    }

    /// Whether the range holds data and no seal, as it would if it were the wrong range.
    async fn is_foreign(&mut self) -> Result<bool, S::Error> {
        for page in 0..self.pages {
            if self.has_seal(page).await? {
                return Ok(false);
            }
        }
        let mut word = Word([0; _]);
        let word = word.0.get_mut(..Self::SEAL_LEN).unwrap_or_default();
        for offset in (0..self.pages * Self::PAGE_LEN).step_by(Self::SEAL_LEN) {
            self.flash.read(self.address(offset), word).await?;
            if word.iter().any(|&byte| byte != 0xff) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn has_seal(&mut self, page: u32) -> Result<bool, S::Error> {
        let mut word = Word([0; _]);
        let room = word.0.get_mut(..Self::SEAL_LEN).unwrap_or_default();
        self.flash.read(self.page_start(page) + Self::PAGE_LEN, room).await?;
        let found = word.0.first_chunk().copied().map_or(0, u64::from_be_bytes);
        Ok((found ^ self.seal(page)).count_ones() <= MOST_FLIPPED_BITS)
    }

    async fn write_seal(&mut self, page: u32, seal: u64) -> Result<(), S::Error> {
        let mut word = Word([0xff; _]);
        word.0.iter_mut().zip(seal.to_be_bytes()).for_each(|(byte, new)| *byte = new);
        let word = word.0.get(..Self::SEAL_LEN).unwrap_or_default();
        self.flash.write(self.page_start(page) + Self::PAGE_LEN, word).await
    }

    async fn renew(&mut self, page: u32) -> Result<(), S::Error> {
        self.flash.erase(self.page_start(page), self.page_start(page + 1)).await?;
        self.write_seal(page, self.seal(page)).await
    }

    /// Half of its bits are set, so that it is far from both an erased seal and a broken one.
    fn seal(&self, page: u32) -> u64 {
        let mix = |hash: u32, next: u32| (hash ^ next).wrapping_mul(0x9e37_79b9).rotate_left(15);
        let half = [VERSION.into(), self.pages, page, 0].into_iter().fold(0, mix);
        u64::from(half) << 32 | u64::from(!half)
    }

    fn page_start(&self, page: u32) -> u32 {
        self.start + page * S::ERASE_SIZE as u32
    }

    /// No read or write of `sequential-storage` crosses the end of a page.
    fn address(&self, offset: u32) -> u32 {
        self.page_start(offset / Self::PAGE_LEN) + offset % Self::PAGE_LEN
    }
}

impl<S: ErrorType> ErrorType for Sealed<S> {
    type Error = Fault<S::Error>;
}

impl<S: MultiwriteNorFlash> ReadNorFlash for Sealed<S> {
    const READ_SIZE: usize = S::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        Ok(self.flash.read(self.address(offset), bytes).await?)
    }

    fn capacity(&self) -> usize {
        self.pages as usize * Self::ERASE_SIZE
    }
}

impl<S: MultiwriteNorFlash> NorFlash for Sealed<S> {
    const WRITE_SIZE: usize = Self::WORD_LEN;
    const ERASE_SIZE: usize = S::ERASE_SIZE - Self::SEAL_LEN;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.is_sound = false;
        self.erases = self.erases.wrapping_add(1);
        for page in from / Self::PAGE_LEN..to / Self::PAGE_LEN {
            self.write_seal(page, 0).await?;
            self.renew(page).await?;
        }
        self.is_sound = true;
        Ok(())
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let address = self.address(offset);
        self.flash.write(address, bytes).await?;
        // Worn flash reports no error.
        let mut word = Word([0; _]);
        for (address, wanted) in (address..).step_by(LONGEST_WORD).zip(bytes.chunks(LONGEST_WORD)) {
            let found = word.0.get_mut(..wanted.len()).unwrap_or_default();
            self.flash.read(address, found).await?;
            if found != wanted {
                return Err(Fault(Error::Worn));
            }
        }
        Ok(())
    }
}

impl<S: MultiwriteNorFlash> MultiwriteNorFlash for Sealed<S> {}

impl<E> From<E> for Fault<E> {
    fn from(error: E) -> Self {
        Self(Error::Flash(error))
    }
}

impl<E: NorFlashError> NorFlashError for Fault<E> {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}
