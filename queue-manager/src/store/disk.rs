//! The store on disk: one redb file that only its owner can read.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition};

use super::reserve::Reserve;
use super::{Change, Store, StoreError, Table, Visitor, runs};

/// The version of the tables and of the engine's records in them.
const FORMAT: u64 = 2;

const FILE: &str = "store.redb";
const NEW_FILE: &str = "store.redb.new";
const LOCK_FILE: &str = "lock";
const RESERVE_FILE: &str = "reserve";
const PAGE_CACHE_BYTES: usize = 16 << 20;

const META: TableDefinition<&str, u64> = TableDefinition::new("meta");
const FORMAT_KEY: &str = "format";
const BATCHES_KEY: &str = "batches";

const TABLES: [Table; 5] =
    [Table::Objects, Table::Authorities, Table::Messages, Table::Bodies, Table::Branches];

fn definition(table: Table) -> TableDefinition<'static, u64, &'static [u8]> {
    TableDefinition::new(match table {
        Table::Objects => "objects",
        Table::Authorities => "authorities",
        Table::Messages => "messages",
        Table::Bodies => "bodies",
        Table::Branches => "branches",
    })
}

/// A store in a folder.
#[derive(Debug)]
pub struct DiskStore {
    file: PathBuf,
    /// `None` after a failure: redb must then be opened again.
    database: Option<Database>,
    /// Each batch stores its number, which tells after a failure whether it took effect.
    batches: u64,
    /// Our own lock, since redb's lapses while it is opened again. It also holds `batches`, since
    /// after a crash redb takes damage to the last commit for a torn write, and drops that commit.
    /// It is written after each commit and never synced, so it can only be behind.
    lock: File,
    reserve: Reserve,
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

        let mut lock = private_file(&folder.join(LOCK_FILE)).map_err(in_folder)?;
        lock.try_lock().map_err(|error| match error {
            std::fs::TryLockError::WouldBlock => StoreError::InUse(folder.to_owned()),
            std::fs::TryLockError::Error(error) => in_folder(error),
        })?;

        let mut noted = Vec::new();
        lock.read_to_end(&mut noted).map_err(in_folder)?;
        let noted = noted.try_into().map_or(0, u64::from_le_bytes);
        let check = |batches| match noted.saturating_sub(batches) {
            0 => Ok(()),
            missing => Err(StoreError::Behind { folder: folder.to_owned(), missing }),
        };

        let file = folder.join(FILE);
        if !file.try_exists().map_err(in_folder)? {
            check(0)?;
            create(folder)?;
        }
        let reserve = private_file(&folder.join(RESERVE_FILE)).map_err(in_folder)?;
        let mut reserve = Reserve::new(reserve);
        let (database, batches) = match open(&file) {
            Err(StoreError::Full) if reserve.release() => open(&file),
            result => result,
        }?;
        check(batches)?;
        Ok(Self { file, database: Some(database), batches, lock, reserve })
    }

    /// Runs `job` on the database, which is opened again if the last job failed.
    fn run<T>(
        &mut self,
        job: impl FnOnce(&Database) -> Result<T, redb::Error>,
    ) -> Result<T, StoreError> {
        let database = match self.database.take() {
            Some(database) => database,
            None => match open(&self.file)? {
                (database, batches) if batches == self.batches => database,
                _ => return Err(StoreError::InDoubt("a refused batch is on disk".into())),
            },
        };
        let value = job(&database)?;
        self.database = Some(database);
        Ok(value)
    }

    fn commit(&mut self, batch: &[Change]) -> Result<(), StoreError> {
        let number = self.batches + 1;
        let mut commit_began = false;
        let written = self.run(|database| {
            let transaction = prepare(database, batch, number)?;
            commit_began = true;
            Ok(transaction.commit()?)
        });
        match written {
            // A commit that ran out of room left pages unwritten, which its checksums show. Any
            // other may have failed at the sync, after which the system's cache cannot be trusted.
            Err(error) if commit_began && error != StoreError::Full => {
                Err(StoreError::InDoubt(error.to_string()))
            }
            Err(error) => {
                self.run(|_| Ok(())).or_else(|again| match again {
                    StoreError::InDoubt(_) => Err(again),
                    _ => Ok(()),
                })?;
                Err(error)
            }
            Ok(()) => {
                self.batches = number;
                // The batch is safe whether or not this works.
                _ = self.lock.rewind().and_then(|()| self.lock.write_all(&number.to_le_bytes()));
                Ok(())
            }
        }
    }
}

impl Store for DiskStore {
    fn scan(&mut self, table: Table, visit: &mut Visitor<'_>) -> Result<(), StoreError> {
        self.run(|database| {
            for record in database.begin_read()?.open_table(definition(table))?.iter()? {
                let (key, value) = record?;
                if let Err(error) = visit(key.value(), value.value()) {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(()))
        })?
    }

    fn read(&mut self, table: Table, key: u64) -> Result<Option<Bytes>, StoreError> {
        self.run(|database| {
            let table = database.begin_read()?.open_table(definition(table))?;
            Ok(table.get(key)?.map(|value| Bytes::copy_from_slice(value.value())))
        })
    }

    fn write(&mut self, batch: &[Change]) -> Result<(), StoreError> {
        let adds_data = batch.iter().any(|it| it.table == Table::Bodies && it.value.is_some());
        if adds_data {
            self.reserve.claim();
        }
        match self.commit(batch) {
            Err(StoreError::Full) if !adds_data && self.reserve.release() => self.commit(batch),
            result => result,
        }
    }
}

fn prepare(
    database: &Database,
    batch: &[Change],
    number: u64,
) -> Result<redb::WriteTransaction, redb::Error> {
    let transaction = database.begin_write()?;
    transaction.open_table(META)?.insert(BATCHES_KEY, number)?;
    for table in TABLES {
        let mut changes = batch.iter().filter(|change| change.table == table).peekable();
        if changes.peek().is_some() {
            runs::apply(&mut transaction.open_table(definition(table))?, changes)?;
        }
    }
    Ok(transaction)
}

/// Builds an empty store under another name first, so that a file of the real name is always a
/// whole store, and an empty or foreign one is damage.
fn create(folder: &Path) -> Result<(), redb::Error> {
    let new = folder.join(NEW_FILE);
    private_file(&new)?.set_len(0)?;
    let database = Database::create(&new)?;
    let transaction = prepare(&database, &[], 0)?;
    transaction.open_table(META)?.insert(FORMAT_KEY, FORMAT)?;
    for table in TABLES {
        transaction.open_table(definition(table))?;
    }
    transaction.commit()?;
    database.close()?;
    std::fs::rename(new, folder.join(FILE))?;
    #[cfg(unix)]
    for entry in [folder, &folder.join("..")] {
        File::open(entry)?.sync_all()?;
    }
    Ok(())
}

/// The database, and the number of its last batch.
fn open(file: &Path) -> Result<(Database, u64), StoreError> {
    let read = || -> Result<_, redb::Error> {
        let database = Database::builder()
            .set_cache_size(PAGE_CACHE_BYTES)
            .set_check_integrity_on_open(true)
            .open(file)?;
        let meta = database.begin_read()?.open_table(META)?;
        let number = |key| meta.get(key).map(|found| found.map_or(0, |number| number.value()));
        Ok((number(FORMAT_KEY)?, number(BATCHES_KEY)?, database))
    };
    match read().map_err(StoreError::from) {
        Ok((FORMAT, batches, database)) => Ok((database, batches)),
        Ok((found, ..)) => Err(StoreError::Format { found, supported: FORMAT }),
        Err(StoreError::Damaged(why)) => Err(StoreError::Damaged(format!("{file:?}: {why}"))),
        Err(error) => Err(error),
    }
}

fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}

impl From<redb::Error> for StoreError {
    fn from(error: redb::Error) -> Self {
        match &error {
            redb::Error::Io(cause) => match cause.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                    Self::Full
                }
                ErrorKind::InvalidData | ErrorKind::UnexpectedEof => {
                    Self::Damaged(cause.to_string())
                }
                _ => Self::Io(cause.to_string()),
            },
            redb::Error::Corrupted(_)
            | redb::Error::UpgradeRequired(_)
            | redb::Error::TableDoesNotExist(_)
            | redb::Error::TableTypeMismatch(_) => Self::Damaged(error.to_string()),
            _ => Self::Io(error.to_string()),
        }
    }
}
