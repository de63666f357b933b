//! A disk that fills up, fails, and loses its power in the middle of a write.

use std::sync::{Arc, Mutex, MutexGuard};

use bytes::Bytes;
use mqlet_qmgr::store::{Change, MemoryStore, Store, StoreError, Table, Visitor};

/// Clones are the same disk.
#[derive(Clone, Default)]
pub struct Disk {
    records: MemoryStore,
    condition: Arc<Mutex<Condition>>,
}

#[derive(Default)]
pub struct Condition {
    /// So many writes find no room.
    pub full_for: u32,
    /// So many reads fail.
    pub unreadable_for: u32,
    /// What befalls the next write.
    pub accident: Option<Accident>,
    /// The process that goes on running is a ghost: nothing that it writes or sends counts.
    pub is_off: bool,
}

#[derive(Clone, Copy)]
pub struct Accident {
    /// Whether the write gets as far as being synced.
    pub is_synced: bool,
    /// If not, the process learns that the write's outcome is unknown.
    pub cuts_power: bool,
}

impl Disk {
    pub fn condition(&self) -> MutexGuard<'_, Condition> {
        self.condition.lock().expect("one thread")
    }

    /// The changes that would write a table again.
    pub fn copy(&mut self, table: Table) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut add = |key, value: &[u8]| {
            changes.push(Change { table, key, value: Some(value.to_vec().into()) });
            Ok(())
        };
        self.scan(table, &mut add).expect("a scan never fails");
        changes
    }
}

fn count_down(count: &mut u32) -> bool {
    std::mem::replace(count, count.saturating_sub(1)) > 0
}

impl Store for Disk {
    fn scan(&mut self, table: Table, visit: &mut Visitor<'_>) -> Result<(), StoreError> {
        self.records.scan(table, visit)
    }

    fn read(&mut self, table: Table, key: u64) -> Result<Option<Bytes>, StoreError> {
        if count_down(&mut self.condition().unreadable_for) {
            return Err(StoreError::Io("a bad sector".into()));
        }
        self.records.read(table, key)
    }

    fn write(&mut self, batch: &[Change]) -> Result<(), StoreError> {
        let mut condition = self.condition.lock().expect("one thread");
        if condition.is_off || count_down(&mut condition.full_for) {
            return Err(StoreError::Full);
        }
        let Some(accident) = condition.accident.take() else { return self.records.write(batch) };
        if accident.is_synced {
            self.records.write(batch)?;
        }
        condition.is_off = accident.cuts_power;
        Err(StoreError::InDoubt("the sync failed".into()))
    }
}
