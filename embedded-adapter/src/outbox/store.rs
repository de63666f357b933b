//! The outbox's two parts in flash: the ledger, and then the queue of records.
//!
//! The ledger has pages of its own, so that it can be saved while the queue is full. They come
//! first, so that an erase of the whole range that is cut short never leaves a ledger without its
//! messages. Nothing is cached, so an operation that failed or was dropped leaves nothing stale.

use core::ops::Range;

use embedded_storage_async::nor_flash::{MultiwriteNorFlash, NorFlash, ReadNorFlash};
use sequential_storage::cache::{Cache, CacheImpl};
use sequential_storage::map::{MapConfig, MapStorage};
use sequential_storage::queue::{QueueConfig, QueueStorage};

use super::error::{Error, from_storage};
use super::sealed::Sealed;
use crate::client::exactly_once::Ledger;

pub struct Store<S> {
    sealed: Sealed<S>,
    /// Where the ledger ends and the records begin.
    middle: u32,
}

/// The length and checksums that `sequential-storage` puts before each item.
const ITEM_HEAD_LEN: usize = 8;

/// Room for the ledger in whole words of any flash, aligned for those that write by DMA.
#[repr(align(4))]
struct LedgerBuffer([u8; Ledger::LEN.next_multiple_of(32)]);

impl LedgerBuffer {
    const EMPTY: Self = Self([0; _]);
}

impl<S: MultiwriteNorFlash> Store<S> {
    pub fn new(flash: S, range: Range<u32>) -> Result<Self, Error<S::Error>> {
        let sealed = Sealed::new(flash, range).ok_or(Error::Range)?;
        let page_len = Sealed::<S>::ERASE_SIZE;
        let pages = sealed.capacity() / page_len;
        // Between its two state words, a page must hold the old ledger and the new.
        let word = Sealed::<S>::WRITE_SIZE;
        let item_len = ITEM_HEAD_LEN.next_multiple_of(word) + Ledger::LEN.next_multiple_of(word);
        if pages < 4 || page_len < 2 * (word + item_len) {
            return Err(Error::Range);
        }
        // The ledger is written once a batch, so its share grows with the whole to spread the wear.
        Ok(Self { sealed, middle: ((pages / 4).max(2) * page_len) as u32 })
    }

    pub fn into_flash(self) -> S {
        self.sealed.flash
    }

    pub async fn records(
        &mut self,
    ) -> Result<QueueStorage<&mut Sealed<S>, impl CacheImpl<()>>, Error<S::Error>> {
        self.sealed.mend().await?;
        let range = self.middle..self.sealed.capacity() as u32;
        let config = QueueConfig::try_new(range).map_err(|_| Error::Range)?;
        Ok(QueueStorage::new(&mut self.sealed, config, Cache::new_uncached()))
    }

    async fn map(
        &mut self,
    ) -> Result<MapStorage<(), &mut Sealed<S>, impl CacheImpl<()>>, Error<S::Error>> {
        self.sealed.mend().await?;
        let config = MapConfig::try_new(0..self.middle).map_err(|_| Error::Range)?;
        Ok(MapStorage::new(&mut self.sealed, config, Cache::new_uncached()))
    }

    pub async fn load_ledger(&mut self) -> Result<Option<Ledger>, Error<S::Error>> {
        let mut buffer = LedgerBuffer::EMPTY;
        match self.map().await?.fetch_item(&mut buffer.0, &()).await.map_err(from_storage) {
            Ok(Some(bytes)) => Ledger::from_bytes(bytes).ok_or(Error::Unreadable).map(Some),
            Ok(None) => Ok(None),
            Err(Error::TooLong) => Err(Error::Unreadable),
            Err(error) => Err(error),
        }
    }

    pub async fn save_ledger(&mut self, ledger: &Ledger) -> Result<(), Error<S::Error>> {
        let (mut buffer, bytes) = (LedgerBuffer::EMPTY, ledger.to_bytes());
        self.map()
            .await?
            .store_item(&mut buffer.0, &(), &bytes.as_slice())
            .await
            .map_err(from_storage)
    }
}
