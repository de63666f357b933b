//! The store on disk: a folder of files that only their owner can read.
//!
//! A batch goes to the [`Journal`]. When that is full, the [`Tables`] absorb what is left of its
//! changes, so a message that is got soon after its put never reaches them.

mod journal;
mod reserve;
mod runs;
mod tables;

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{DirBuilder, File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

use bytes::Bytes;

use self::journal::Journal;
use self::reserve::Reserve;
use self::tables::{Head, Tables};
use super::{Change, Store, StoreError, Table, Visitor};

const TABLES_FILE: &str = "store.redb";
const NEW_TABLES_FILE: &str = "store.redb.new";
const JOURNAL_FILE: &str = "journal";
const LOCK_FILE: &str = "lock";
const RESERVE_FILE: &str = "reserve";

/// So few that the reserve has a new page for each.
const REMOVALS_AT_ONCE: usize = 64;

/// A store in a folder.
pub struct DiskStore {
    tables: Tables,
    journal: Journal,
    /// What only the journal has.
    recent: BTreeMap<(Table, u64), Option<Bytes>>,
    reserve: Reserve,
    /// A store that was only read, or whose last write failed, is closed as it is.
    has_just_written: bool,
    /// Our own lock, since redb's lapses while it is opened again. It also holds the number of
    /// writes, since after a crash damage to the last one looks like a torn write. It is written
    /// after each and never synced, so it can only be behind.
    lock: File,
}

impl DiskStore {
    /// Opens the store in `folder`, making both if there is none.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, StoreError> {
        let folder = folder.as_ref();
        let in_folder = |error: io::Error| StoreError::Io(format!("{folder:?}: {error}"));
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        // One that exists keeps its mode: it may be the user's own, with other things in it.
        builder.recursive(true).create(folder).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => StoreError::Io(format!("{folder:?} is not a folder")),
            _ => in_folder(error),
        })?;
        let file = |name| private_file(&folder.join(name)).map_err(in_folder);
        let has = |name| folder.join(name).try_exists().map_err(in_folder);

        let mut lock = file(LOCK_FILE)?;
        lock.try_lock().map_err(|error| match error {
            std::fs::TryLockError::WouldBlock => StoreError::InUse(folder.to_owned()),
            std::fs::TryLockError::Error(error) => in_folder(error),
        })?;

        let mut noted = Vec::new();
        lock.read_to_end(&mut noted).map_err(in_folder)?;
        let noted = noted.try_into().map_or(0, u64::from_le_bytes);
        let check = |writes| match noted.saturating_sub(writes) {
            0 => Ok(()),
            missing => Err(StoreError::Behind { folder: folder.to_owned(), missing }),
        };

        if !has(TABLES_FILE)? {
            check(0)?;
            create_tables(folder)?;
        }
        let journal = file(JOURNAL_FILE)?;
        if journal.metadata()?.len() == 0 {
            // The files' names may be new.
            sync_folder(folder).map_err(in_folder)?;
        }
        let mut reserve = Reserve::new(file(RESERVE_FILE)?);
        let mut tables = reserve.guard(false, || Tables::open(&folder.join(TABLES_FILE)))?;

        let (Head { mark, commits, entries, absorbed }, mut recent) =
            (tables.head(), BTreeMap::new());
        let replay = |Change { table, key, value }| _ = recent.insert((table, key), value);
        let journal = Journal::open(journal, mark, absorbed, entries, replay)?;
        tables.overtaken()?.iter().for_each(|record| _ = recent.remove(record));
        check(commits + journal.last())?;
        Ok(Self { tables, journal, recent, reserve, has_just_written: false, lock })
    }

    /// Whether the tables have overtaken the journal, which then takes nothing until they have
    /// absorbed it.
    fn is_overtaken(&self) -> bool {
        self.tables.head().absorbed < self.tables.head().entries
    }

    /// Says whether the journal took the batch.
    fn append(&mut self, batch: &[Change]) -> Result<bool, StoreError> {
        let is_taken =
            self.tables.is_open() && !self.is_overtaken() && self.journal.append(batch)?;
        if is_taken {
            self.recent.extend(batch.iter().map(|it| ((it.table, it.key), it.value.clone())));
        }
        Ok(is_taken)
    }

    fn place(&mut self, batch: &[Change]) -> Result<(), StoreError> {
        if adds_data(batch) {
            self.reserve.claim();
        }
        if self.append(batch)? {
            return Ok(());
        }
        // A get may be what makes room on a full disk, so it must not depend on room for the
        // journal's messages.
        if adds_data(batch) || !self.is_overtaken() {
            match self.empty_journal() {
                Err(StoreError::Full) if !adds_data(batch) => {}
                result => result?,
            }
        }
        if self.append(batch)? { Ok(()) } else { self.commit(batch) }
    }

    fn empty_journal(&mut self) -> Result<(), StoreError> {
        match self.absorb() {
            Err(StoreError::Full) if self.recent.values().any(Option::is_none) => {
                // What a commit frees is of use only to later ones.
                let removals: Vec<_> = self.recent().filter(|it| it.value.is_none()).collect();
                removals.chunks(REMOVALS_AT_ONCE).try_for_each(|some| self.commit(some))?;
                self.absorb()
            }
            result => result,
        }
    }

    fn absorb(&mut self) -> Result<(), StoreError> {
        let entries = self.journal.last();
        if self.tables.head().absorbed < entries {
            let changes: Vec<_> = self.recent().collect();
            self.reserve.guard(adds_data(&changes), || self.tables.absorb(entries, &changes))?;
            self.recent.clear();
            self.journal.rewind();
        }
        Ok(())
    }

    /// Writes straight to the tables.
    fn commit(&mut self, batch: &[Change]) -> Result<(), StoreError> {
        let is_recent = |change: &Change| self.recent.contains_key(&(change.table, change.key));
        let write = || self.tables.overtake(self.journal.last(), batch, is_recent);
        self.reserve.guard(adds_data(batch), write)?;
        batch.iter().for_each(|change| _ = self.recent.remove(&(change.table, change.key)));
        Ok(())
    }

    fn recent(&self) -> impl Iterator<Item = Change> {
        self.recent.iter().map(|(&(table, key), value)| Change { table, key, value: value.clone() })
    }

    fn note_writes(&mut self) {
        let writes = self.tables.head().commits + self.journal.last();
        // They are safe whether or not this works.
        _ = self.lock.rewind().and_then(|()| self.lock.write_all(&writes.to_le_bytes()));
    }
}

impl Store for DiskStore {
    fn scan(&mut self, table: Table, visit: &mut Visitor<'_>) -> Result<(), StoreError> {
        let recent = self.recent.range((table, 0)..=(table, u64::MAX));
        let mut recent = recent.filter_map(|(&(_, key), it)| Some((key, it.as_ref()?))).peekable();
        self.tables.scan(table, &mut |key, value| {
            while let Some((key, value)) = recent.next_if(|first| first.0 < key) {
                visit(key, value)?;
            }
            if self.recent.contains_key(&(table, key)) { Ok(()) } else { visit(key, value) }
        })?;
        recent.try_for_each(|(key, value)| visit(key, value))
    }

    fn read(&mut self, table: Table, key: u64) -> Result<Option<Bytes>, StoreError> {
        match self.recent.get(&(table, key)) {
            Some(value) => Ok(value.clone()),
            None => self.tables.read(table, key),
        }
    }

    fn write(&mut self, batch: &[Change]) -> Result<(), StoreError> {
        let result = self.place(batch);
        self.has_just_written = result.is_ok();
        self.note_writes();
        result
    }
}

/// Spares the next start the reading of the journal.
impl Drop for DiskStore {
    fn drop(&mut self) {
        if self.has_just_written && self.absorb().is_ok() {
            self.note_writes();
            self.journal.shrink();
        }
    }
}

impl fmt::Debug for DiskStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DiskStore").field("lock", &self.lock).finish_non_exhaustive()
    }
}

fn adds_data(changes: &[Change]) -> bool {
    changes.iter().any(|change| change.table == Table::Bodies && change.value.is_some())
}

/// Builds them under another name first, so that a file of the real name is always whole, and an
/// empty or foreign one is damage.
fn create_tables(folder: &Path) -> Result<(), StoreError> {
    let new = folder.join(NEW_TABLES_FILE);
    private_file(&new)?.set_len(0)?;
    private_file(&folder.join(JOURNAL_FILE))?.set_len(0)?;
    // The keys of a `RandomState` come from the system's randomness.
    Tables::create(&new, RandomState::new().hash_one(()))?;
    sync_folder(&folder.join(".."))?;
    Ok(std::fs::rename(new, folder.join(TABLES_FILE))?)
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}

#[cfg(test)]
mod tests;
