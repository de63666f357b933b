//! The outbox's two parts in flash: the ledger, and then the queue of records.
//!
//! The ledger has pages of its own, so that it can be saved while the queue is full. They come
//! first, so that an erase of the whole range that is cut short never leaves a ledger without its
//! messages. Nothing is cached, so an operation that failed or was dropped leaves nothing stale.

use core::ops::Range;

use embedded_storage_async::nor_flash::MultiwriteNorFlash;
use sequential_storage::cache::{Cache, CacheImpl};
use sequential_storage::map::{MapConfig, MapStorage};
use sequential_storage::queue::{QueueConfig, QueueStorage};

use super::error::{Error, from_storage};
use crate::client::exactly_once::Ledger;

pub struct Store<S> {
    pub flash: S,
    ledger: Range<u32>,
    records: Range<u32>,
}

/// Room for the ledger in whole words of any flash, aligned for those that write by DMA.
#[repr(align(4))]
struct LedgerBuffer([u8; Ledger::LEN.next_multiple_of(32)]);

impl LedgerBuffer {
    const EMPTY: Self = Self([0; _]);
}

impl<S: MultiwriteNorFlash> Store<S> {
    pub fn new(flash: S, range: Range<u32>) -> Result<Self, Error<S::Error>> {
        let pages = range.len() / S::ERASE_SIZE;
        let has_room = pages >= 4 && S::ERASE_SIZE >= 2 * size_of::<LedgerBuffer>();
        if !has_room || range.end as usize > flash.capacity() {
            return Err(Error::Range);
        }
        // The ledger is written once a batch, so its share grows with the whole to spread the wear.
        let middle = range.start + ((pages / 4).max(2) * S::ERASE_SIZE) as u32;
        Ok(Self { flash, ledger: range.start..middle, records: middle..range.end })
    }

    pub fn records(&mut self) -> Result<QueueStorage<&mut S, impl CacheImpl<()>>, Error<S::Error>> {
        let config = QueueConfig::try_new(self.records.clone()).map_err(|_| Error::Range)?;
        Ok(QueueStorage::new(&mut self.flash, config, Cache::new_uncached()))
    }

    fn map(&mut self) -> Result<MapStorage<(), &mut S, impl CacheImpl<()>>, Error<S::Error>> {
        let config = MapConfig::try_new(self.ledger.clone()).map_err(|_| Error::Range)?;
        Ok(MapStorage::new(&mut self.flash, config, Cache::new_uncached()))
    }

    pub async fn load_ledger(&mut self) -> Result<Option<Ledger>, Error<S::Error>> {
        let mut buffer = LedgerBuffer::EMPTY;
        match self.map()?.fetch_item(&mut buffer.0, &()).await.map_err(from_storage) {
            Ok(Some(bytes)) => Ledger::from_bytes(bytes).ok_or(Error::Unreadable).map(Some),
            Ok(None) => Ok(None),
            Err(Error::TooLong) => Err(Error::Unreadable),
            Err(error) => Err(error),
        }
    }

    pub async fn save_ledger(&mut self, ledger: &Ledger) -> Result<(), Error<S::Error>> {
        let (mut buffer, bytes) = (LedgerBuffer::EMPTY, ledger.to_bytes());
        self.map()?.store_item(&mut buffer.0, &(), &bytes.as_slice()).await.map_err(from_storage)
    }
}
