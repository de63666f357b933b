//! NOR flash in memory whose power fails on cue, and the fuzz check of what the outbox reads in it.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use embassy_futures::{block_on, yield_now};
use embedded_storage_async::nor_flash::{
    ErrorType, MultiwriteNorFlash, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};
use mqlet_core::client::exactly_once::Ledger;
use mqlet_embedded::outbox::{Error, Outbox};
use sequential_storage::cache::Cache;
use sequential_storage::queue::{QueueConfig, QueueStorage};

/// The bytes in a page.
pub const PAGE: usize = 256;
/// The bytes in all: two pages for the outbox's ledger, and three for its messages.
pub const SIZE: usize = 5 * PAGE;

/// Clones share the one chip.
#[derive(Clone)]
pub struct Flash {
    bytes: Rc<RefCell<Vec<u8>>>,
    steps_left: Rc<Cell<Option<usize>>>,
}

/// The only way that it fails.
#[derive(Debug, PartialEq, Eq)]
pub struct PowerCut;

impl Flash {
    /// A new chip.
    pub fn erased() -> Self {
        Self { bytes: Rc::new(vec![0xff; SIZE].into()), steps_left: Rc::default() }
    }

    /// All that it holds.
    pub fn bytes(&self) -> RefMut<'_, Vec<u8>> {
        self.bytes.borrow_mut()
    }

    /// A step writes half a word, or erases a quarter of a page.
    pub fn cut_power_after(&self, steps: Option<usize>) {
        self.steps_left.set(steps);
    }

    fn step(&self) -> Result<(), PowerCut> {
        let left = self.steps_left.get().map(|left| left.checked_sub(1).ok_or(PowerCut));
        self.steps_left.set(left.transpose()?);
        Ok(())
    }
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 4;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), PowerCut> {
        bytes.copy_from_slice(&self.bytes()[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        SIZE
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = PAGE;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), PowerCut> {
        for at in (from as usize..to as usize).step_by(PAGE / 4) {
            self.step()?;
            self.bytes()[at..][..PAGE / 4].fill(0xff);
        }
        yield_now().await;
        Ok(())
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), PowerCut> {
        assert!(offset.is_multiple_of(4) && bytes.len().is_multiple_of(4));
        for (at, half) in (offset as usize..).step_by(2).zip(bytes.chunks(2)) {
            self.step()?;
            self.bytes()[at..].iter_mut().zip(half).for_each(|(old, new)| *old &= new);
        }
        yield_now().await;
        Ok(())
    }
}

impl MultiwriteNorFlash for Flash {}

impl ErrorType for Flash {
    type Error = PowerCut;
}

impl NorFlashError for PowerCut {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}

/// Takes `input` as a ledger, and as records that have good checksums. The outbox must refuse them
/// or go on with numbers that they have not used.
pub fn check_records(input: &[u8]) {
    if let Some(ledger) = Ledger::from_bytes(input) {
        assert_eq!(ledger.to_bytes(), input);
    }
    let (flash, mut record) = (Flash::erased(), [0; 64]);
    block_on(async {
        Outbox::open(flash.clone(), 0..SIZE as u32, &mut record, 1).await.unwrap();
        let config = QueueConfig::new(2 * PAGE as u32..SIZE as u32);
        let mut queue = QueueStorage::new(flash.clone(), config, Cache::new_uncached());
        let records: Vec<_> = input.split(|&byte| byte == b'\n').take(6).collect();
        for record in &records {
            if queue.push(record, false).await.is_err() {
                return;
            }
        }
        let mut outbox = match Outbox::open(flash, 0..SIZE as u32, &mut record, 2).await {
            Ok(outbox) => outbox,
            Err(error) => return assert!(matches!(error, Error::Unreadable | Error::TooLong)),
        };
        let number = |record: &&[u8]| u64::from_be_bytes(record[1..9].try_into().unwrap());
        let highest = records.iter().map(number).max().unwrap();
        assert_eq!(outbox.pending(), highest);
        assert_eq!(outbox.push(b"next").await, highest.checked_add(1).ok_or(Error::Full));
    });
}
