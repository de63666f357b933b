//! The outbox's two parts in flash: a map with the ledger and the receipt, then the queue of records.
//!
//! A record with a wrong checksum may be torn or decayed, and nothing in it tells which. The
//! *receipt* does: it is the number of the last record that was read back whole.
//!
//! The map has pages of its own, so that it can be saved while the queue is full, and so that no
//! damage to one page takes both a record and its receipt. They come first, so that an erase of the
//! whole range that is cut short never leaves a ledger without its messages.
//!
//! No cache outlives an operation, so one that failed or was dropped leaves nothing stale.

use core::ops::Range;

use embedded_storage_async::nor_flash::{MultiwriteNorFlash, NorFlash, ReadNorFlash};
use sequential_storage::cache::key_pointers::ArrayKeyPointers;
use sequential_storage::cache::{Cache, CacheImpl, Uncached};
use sequential_storage::map::{MapConfig, MapStorage};
use sequential_storage::queue::{QueueConfig, QueueStorage};

use super::error::{Error, from_storage};
use super::ring;
use super::sealed::Sealed;
use crate::client::exactly_once::Ledger;

pub struct Store<S> {
    sealed: Sealed<S>,
    /// Where the map ends and the records begin.
    middle: u32,
}

/// The length and checksums that `sequential-storage` puts before each item.
const ITEM_HEAD_LEN: usize = 8;

const LEDGER_KEY: u8 = 0;
const RECEIPT_KEY: u8 = 1;
const KEY_LEN: usize = size_of::<u8>();

/// Room for an item of the map in whole words of any flash, aligned for those that write by DMA.
#[repr(align(4))]
struct ItemBuffer([u8; (KEY_LEN + Ledger::LEN).next_multiple_of(32)]);

impl ItemBuffer {
    const EMPTY: Self = Self([0; _]);
}

impl<S: MultiwriteNorFlash> Store<S> {
    pub fn new(flash: S, range: Range<u32>) -> Result<Self, Error<S::Error>> {
        let sealed = Sealed::new(flash, range).ok_or(Error::Range)?;
        let page_len = Sealed::<S>::ERASE_SIZE;
        let pages = sealed.capacity() / page_len;
        // Between its two state words, a page must hold the old and the new of each item.
        let word = Sealed::<S>::WRITE_SIZE;
        let item_len = |value_len: usize| {
            ITEM_HEAD_LEN.next_multiple_of(word) + (KEY_LEN + value_len).next_multiple_of(word)
        };
        if pages < 4 || page_len < 2 * (word + item_len(Ledger::LEN) + item_len(size_of::<u64>())) {
            return Err(Error::Range);
        }
        // The map is written for each message, so its share grows with the whole to spread the wear.
        Ok(Self { sealed, middle: ((pages / 4).max(2) * page_len) as u32 })
    }

    pub fn into_flash(self) -> S {
        self.sealed.flash
    }

    pub async fn bridge_gaps(&mut self) -> Result<(), Error<S::Error>> {
        self.sealed.mend().await?;
        let range = self.middle..self.sealed.capacity() as u32;
        ring::bridge_gaps(&mut self.sealed, range).await.map_err(|fault| fault.0)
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
    ) -> Result<MapStorage<u8, &mut Sealed<S>, impl CacheImpl<u8>>, Error<S::Error>> {
        self.sealed.mend().await?;
        let config = MapConfig::try_new(0..self.middle).map_err(|_| Error::Range)?;
        // Without it, freeing a page reads that page once for each item on it.
        let cache = Cache::new(Uncached, Uncached, ArrayKeyPointers::<u8, 2>::new());
        Ok(MapStorage::new(&mut self.sealed, config, cache))
    }

    pub async fn load_ledger(&mut self) -> Result<Option<Ledger>, Error<S::Error>> {
        self.load(LEDGER_KEY, Ledger::from_bytes).await
    }

    pub async fn save_ledger(&mut self, ledger: &Ledger) -> Result<(), Error<S::Error>> {
        self.save(LEDGER_KEY, &ledger.to_bytes()).await
    }

    /// 0 if there is none.
    pub async fn load_receipt(&mut self) -> Result<u64, Error<S::Error>> {
        let read = |bytes: &[u8]| bytes.try_into().ok().map(u64::from_be_bytes);
        Ok(self.load(RECEIPT_KEY, read).await?.unwrap_or(0))
    }

    pub async fn save_receipt(
        &mut self,
        number: u64,
        ledger: &Ledger,
    ) -> Result<(), Error<S::Error>> {
        let erases = self.sealed.erases;
        self.save(RECEIPT_KEY, &number.to_be_bytes()).await?;
        // Freeing a page may leave one copy of the ledger, and nothing can be sent if that decays.
        if self.sealed.erases != erases {
            self.save_ledger(ledger).await?;
        }
        Ok(())
    }

    async fn load<T>(
        &mut self,
        key: u8,
        read: fn(&[u8]) -> Option<T>,
    ) -> Result<Option<T>, Error<S::Error>> {
        let mut buffer = ItemBuffer::EMPTY;
        match self.map().await?.fetch_item(&mut buffer.0, &key).await.map_err(from_storage) {
            Ok(found) => found.map(|bytes| read(bytes).ok_or(Error::Unreadable)).transpose(),
            Err(Error::TooLong) => Err(Error::Unreadable),
            Err(error) => Err(error),
        }
    }

    async fn save(&mut self, key: u8, value: &[u8]) -> Result<(), Error<S::Error>> {
        let mut buffer = ItemBuffer::EMPTY;
        self.map().await?.store_item(&mut buffer.0, &key, &value).await.map_err(from_storage)
    }
}
