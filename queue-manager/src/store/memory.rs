//! A store in memory that stands in for a disk.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;

use super::{Change, Store, StoreError, Table, Visitor};

/// A store in memory that stands in for a disk. Clones share their records, so a test can keep
/// one, drop the engine as a crash would, and start another on what was written.
///
/// A queue manager that needs no restart is faster on [`NoStore`](super::NoStore).
#[derive(Clone, Debug, Default)]
pub struct MemoryStore(Arc<Mutex<Shared>>);

#[derive(Debug, Default)]
struct Shared {
    records: BTreeMap<(Table, u64), Bytes>,
    failure: Option<StoreError>,
    batches: u64,
}

impl MemoryStore {
    /// Makes every write fail this way, or with `None` work again.
    pub fn fail_writes(&self, failure: Option<StoreError>) {
        self.shared().failure = failure;
    }

    /// How many batches were written.
    pub fn batches(&self) -> u64 {
        self.shared().batches
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for MemoryStore {
    fn scan(&mut self, table: Table, visit: &mut Visitor<'_>) -> Result<(), StoreError> {
        let shared = self.shared();
        let mut records = shared.records.range((table, 0)..=(table, u64::MAX));
        records.try_for_each(|(&(_, key), value)| visit(key, value))
    }

    fn read(&mut self, table: Table, key: u64) -> Result<Option<Bytes>, StoreError> {
        Ok(self.shared().records.get(&(table, key)).cloned())
    }

    fn write(&mut self, batch: &[Change]) -> Result<(), StoreError> {
        let mut shared = self.shared();
        if let Some(failure) = &shared.failure {
            return Err(failure.clone());
        }
        for Change { table, key, value } in batch {
            match value {
                Some(value) => shared.records.insert((*table, *key), value.clone()),
                None => shared.records.remove(&(*table, *key)),
            };
        }
        shared.batches += 1;
        Ok(())
    }
}
