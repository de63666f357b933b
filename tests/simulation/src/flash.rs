//! NOR flash in memory whose power fails on cue.

use std::cell::{Cell, RefCell, RefMut};
use std::ops::Range;
use std::rc::Rc;

use embassy_futures::yield_now;
use embedded_storage_async::nor_flash::{
    ErrorType, MultiwriteNorFlash, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};
use fastrand::Rng;

/// The bytes in a page.
pub const PAGE: usize = 256;
/// The bytes in a page that precede the outbox's seal.
pub const USED: usize = PAGE - 8;
/// The bytes in all: two pages for the outbox's ledger, and three for its messages.
pub const SIZE: usize = 5 * PAGE;

/// The ways in which an erase is cut short: whether it has got to the bit at an offset in the page.
const TORN_ERASES: [fn(usize, &mut Rng) -> bool; 7] = [
    |_, _| false,
    |offset, _| offset < PAGE / 2,
    |offset, _| offset >= PAGE / 2,
    |offset, _| !(16..PAGE - 32).contains(&offset),
    |_, random| random.bool(),
    |_, random| random.u8(..16) != 0,
    |_, _| true,
];

/// Five pages of `PAGE_LEN` bytes, written in words of `WORD`. Clones share the one chip.
#[derive(Clone)]
pub struct Flash<const WORD: usize = 4, const PAGE_LEN: usize = PAGE> {
    bytes: Rc<RefCell<Vec<u8>>>,
    steps_left: Rc<Cell<Option<usize>>>,
    /// Chooses the bits that a cut leaves undone.
    seed: Rc<Cell<u64>>,
}

/// The only way that it fails.
#[derive(Debug, PartialEq, Eq)]
pub struct PowerCut;

impl<const WORD: usize, const PAGE_LEN: usize> Default for Flash<WORD, PAGE_LEN> {
    fn default() -> Self {
        let bytes = Rc::new(vec![0xff; 5 * PAGE_LEN].into());
        Self { bytes, steps_left: Rc::default(), seed: Rc::default() }
    }
}

impl Flash {
    /// A new chip of the usual kind.
    pub fn erased() -> Self {
        Self::default()
    }

    /// Puts what `sequential-storage` wrote by itself under the outbox's seals.
    pub fn copy_pages(&self, from: &Flash<4, USED>, pages: Range<usize>) {
        for page in pages {
            self.bytes()[page * PAGE..][..USED]
                .copy_from_slice(&from.bytes()[page * USED..][..USED]);
        }
    }
}

impl<const WORD: usize, const PAGE_LEN: usize> Flash<WORD, PAGE_LEN> {
    /// All that it holds.
    pub fn bytes(&self) -> RefMut<'_, Vec<u8>> {
        self.bytes.borrow_mut()
    }

    /// A write has a step before each word and one in the middle of it. An erase has one for each
    /// way to tear it.
    pub fn cut_power_after(&self, steps: Option<usize>) {
        self.steps_left.set(steps);
        self.seed.set(steps.unwrap_or(0) as u64);
    }

    /// If the power fails now, it first does `tear` to the bytes.
    fn step(&self, tear: impl FnOnce(&mut [u8], &mut Rng)) -> Result<(), PowerCut> {
        if self.steps_left.get() == Some(0) {
            tear(&mut self.bytes(), &mut Rng::with_seed(self.seed.get()));
            return Err(PowerCut);
        }
        self.steps_left.set(self.steps_left.get().map(|left| left - 1));
        Ok(())
    }
}

impl<const WORD: usize, const PAGE_LEN: usize> ReadNorFlash for Flash<WORD, PAGE_LEN> {
    const READ_SIZE: usize = WORD;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), PowerCut> {
        assert!((offset as usize).is_multiple_of(WORD) && bytes.len().is_multiple_of(WORD));
        bytes.copy_from_slice(&self.bytes()[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        5 * PAGE_LEN
    }
}

impl<const WORD: usize, const PAGE_LEN: usize> NorFlash for Flash<WORD, PAGE_LEN> {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = PAGE_LEN;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), PowerCut> {
        let page = from as usize..to as usize;
        assert!(page.start.is_multiple_of(PAGE_LEN) && page.len() == PAGE_LEN);
        for is_erased in TORN_ERASES {
            self.step(|bytes, random| {
                for (offset, byte) in bytes[page.clone()].iter_mut().enumerate() {
                    (0..8).for_each(|bit| *byte |= u8::from(is_erased(offset, random)) << bit);
                }
            })?;
        }
        self.bytes()[page].fill(0xff);
        yield_now().await;
        Ok(())
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), PowerCut> {
        assert!((offset as usize).is_multiple_of(WORD) && bytes.len().is_multiple_of(WORD));
        for (at, word) in (offset as usize..).step_by(WORD).zip(bytes.chunks(WORD)) {
            self.step(|_, _| {})?;
            self.step(|bytes, random| {
                bytes[at..].iter_mut().zip(word).for_each(|(old, new)| *old &= new | random.u8(..));
            })?;
            self.bytes()[at..].iter_mut().zip(word).for_each(|(old, new)| *old &= new);
        }
        yield_now().await;
        Ok(())
    }
}

impl<const WORD: usize, const PAGE_LEN: usize> MultiwriteNorFlash for Flash<WORD, PAGE_LEN> {}

impl<const WORD: usize, const PAGE_LEN: usize> ErrorType for Flash<WORD, PAGE_LEN> {
    type Error = PowerCut;
}

impl NorFlashError for PowerCut {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}
