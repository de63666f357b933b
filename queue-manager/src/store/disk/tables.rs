//! The records that have left the journal: one redb file.

use std::path::{Path, PathBuf};

use bytes::Bytes;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction};

use super::runs;
use crate::store::{Change, StoreError, Table, Visitor};

/// The version of the tables, of the journal, and of the engine's records in them.
const FORMAT: u64 = 3;

const PAGE_CACHE_BYTES: usize = 16 << 20;

const META: TableDefinition<&str, u64> = TableDefinition::new("meta");
const FORMAT_KEY: &str = "format";
const HEAD_KEYS: [&str; 4] = ["mark", "commits", "entries", "absorbed"];

/// The records, by table and key, of which the journal has an older change than the tables.
const OVERTAKEN: TableDefinition<(u8, u64), ()> = TableDefinition::new("overtaken");

fn definition(table: Table) -> TableDefinition<'static, u64, &'static [u8]> {
    TableDefinition::new(match table {
        Table::Objects => "objects",
        Table::Authorities => "authorities",
        Table::Messages => "messages",
        Table::Bodies => "bodies",
        Table::Branches => "branches",
    })
}

/// Where the tables stand. Each commit stores it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Head {
    /// What the journal's entries start with.
    pub mark: u64,
    /// Tells after a failure whether a commit took effect.
    pub commits: u64,
    /// The journal's last entry at that commit.
    pub entries: u64,
    /// The last entry whose changes the tables have.
    pub absorbed: u64,
}

pub(super) struct Tables {
    file: PathBuf,
    /// `None` after a failure: redb must then be opened again.
    database: Option<Database>,
    head: Head,
}

impl Tables {
    /// Makes an empty file into empty tables.
    pub fn create(file: &Path, mark: u64) -> Result<(), redb::Error> {
        let database = Database::create(file)?;
        let transaction = begin(&database, Head { mark, commits: 0, entries: 0, absorbed: 0 })?;
        transaction.open_table(META)?.insert(FORMAT_KEY, FORMAT)?;
        transaction.open_table(OVERTAKEN)?;
        for table in Table::ALL {
            transaction.open_table(definition(table))?;
        }
        transaction.commit()?;
        Ok(database.close()?)
    }

    pub fn open(file: &Path) -> Result<Self, StoreError> {
        let (database, head) = open(file)?;
        Ok(Self { file: file.to_owned(), database: Some(database), head })
    }

    pub fn head(&self) -> Head {
        self.head
    }

    pub fn scan(&mut self, table: Table, visit: &mut Visitor<'_>) -> Result<(), StoreError> {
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

    pub fn read(&mut self, table: Table, key: u64) -> Result<Option<Bytes>, StoreError> {
        self.run(|database| {
            let table = database.begin_read()?.open_table(definition(table))?;
            Ok(table.get(key)?.map(|value| Bytes::copy_from_slice(value.value())))
        })
    }

    /// The records that [`overtake`](Self::overtake) has changed since the last absorbing.
    pub fn overtaken(&mut self) -> Result<Vec<(Table, u64)>, StoreError> {
        self.run(|database| {
            let mut all = Vec::new();
            for record in database.begin_read()?.open_table(OVERTAKEN)?.iter()? {
                let (table, key) = record?.0.value();
                all.extend(Table::ALL.get(usize::from(table)).map(|&table| (table, key)));
            }
            Ok(all)
        })
    }

    /// Makes `changes`, which include all that the journal has in its `entries`.
    pub fn absorb(&mut self, entries: u64, changes: &[Change]) -> Result<(), StoreError> {
        let was_overtaken = self.head.absorbed < self.head.entries;
        self.commit(Head { entries, absorbed: entries, ..self.head }, changes, |transaction| {
            if was_overtaken {
                transaction.open_table(OVERTAKEN)?.retain(|_, ()| false)?;
            }
            Ok(())
        })
    }

    /// Makes `changes`, which come after the journal's `entries`, and leaves those where they are.
    pub fn overtake(
        &mut self,
        entries: u64,
        changes: &[Change],
        is_in_journal: impl Fn(&Change) -> bool,
    ) -> Result<(), StoreError> {
        self.commit(Head { entries, ..self.head }, changes, |transaction| {
            let mut overtaken = transaction.open_table(OVERTAKEN)?;
            for change in changes.iter().filter(|change| is_in_journal(change)) {
                overtaken.insert((change.table as u8, change.key), ())?;
            }
            Ok(())
        })
    }

    fn commit(
        &mut self,
        mut head: Head,
        changes: &[Change],
        more: impl FnOnce(&WriteTransaction) -> Result<(), redb::Error>,
    ) -> Result<(), StoreError> {
        head.commits += 1;
        let mut commit_began = false;
        let written = self.run(|database| {
            let transaction = begin(database, head)?;
            for table in Table::ALL {
                let mut changes = changes.iter().filter(|change| change.table == table).peekable();
                if changes.peek().is_some() {
                    runs::apply(&mut transaction.open_table(definition(table))?, changes)?;
                }
            }
            more(&transaction)?;
            commit_began = true;
            Ok(transaction.commit()?)
        });
        match written {
            // A commit that ran out of room left pages unwritten, which its checksums show. Any
            // other may have failed at the sync, after which the system's cache cannot be trusted.
            Err(error) if commit_began && error != StoreError::Full => {
                Err(StoreError::InDoubt(error.to_string()))
            }
            Err(error) => match self.run(|_| Ok(())) {
                Err(doubt @ StoreError::InDoubt(_)) => Err(doubt),
                _ => Err(error),
            },
            Ok(()) => {
                self.head = head;
                Ok(())
            }
        }
    }

    /// Whether the file is known to be as [`head`](Self::head) says.
    pub fn is_open(&self) -> bool {
        self.database.is_some()
    }

    /// Runs `job` on the database, which is opened again if the last job failed.
    fn run<T>(
        &mut self,
        job: impl FnOnce(&Database) -> Result<T, redb::Error>,
    ) -> Result<T, StoreError> {
        let database = match self.database.take() {
            Some(database) => database,
            None => match open(&self.file)? {
                (database, head) if head == self.head => database,
                _ => return Err(StoreError::InDoubt("a refused batch is on disk".into())),
            },
        };
        let value = job(&database)?;
        self.database = Some(database);
        Ok(value)
    }
}

fn begin(database: &Database, head: Head) -> Result<WriteTransaction, redb::Error> {
    let (transaction, Head { mark, commits, entries, absorbed }) = (database.begin_write()?, head);
    let mut meta = transaction.open_table(META)?;
    for (key, number) in HEAD_KEYS.into_iter().zip([mark, commits, entries, absorbed]) {
        meta.insert(key, number)?;
    }
    drop(meta);
    Ok(transaction)
}

fn open(file: &Path) -> Result<(Database, Head), StoreError> {
    let read = || -> Result<_, redb::Error> {
        let database = Database::builder()
            .set_cache_size(PAGE_CACHE_BYTES)
            .set_check_integrity_on_open(true)
            .open(file)?;
        let meta = database.begin_read()?.open_table(META)?;
        let number = |key| meta.get(key).map(|found| found.map_or(0, |number| number.value()));
        let [mark, commits, entries, absorbed] = HEAD_KEYS.map(number);
        let head = Head { mark: mark?, commits: commits?, entries: entries?, absorbed: absorbed? };
        Ok((number(FORMAT_KEY)?, head, database))
    };
    match read().map_err(StoreError::from) {
        Ok((FORMAT, head, database)) => Ok((database, head)),
        Ok((found, ..)) => Err(StoreError::Format { found, supported: FORMAT }),
        Err(StoreError::Damaged(why)) => Err(StoreError::Damaged(format!("{file:?}: {why}"))),
        Err(error) => Err(error),
    }
}

impl From<redb::Error> for StoreError {
    fn from(error: redb::Error) -> Self {
        match error {
            redb::Error::Io(cause) => cause.into(),
            redb::Error::Corrupted(_)
            | redb::Error::UpgradeRequired(_)
            | redb::Error::TableDoesNotExist(_)
            | redb::Error::TableTypeMismatch(_) => Self::Damaged(error.to_string()),
            _ => Self::Io(error.to_string()),
        }
    }
}
