//! Where definitions and persistent messages are kept: numbered records in a few tables, changed
//! in atomic batches. A store knows nothing of what the records mean.

mod disk;
mod memory;

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use bytes::Bytes;
pub use disk::DiskStore;
pub use memory::MemoryStore;
use mqlet_core::mqi::Name;
use serde::{Deserialize, Serialize};

/// A set of records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Table {
    /// Definitions of objects.
    Objects,
    /// Authority records.
    Authorities,
    /// All that is known of each message but its data. Read whole at the start.
    Messages,
    /// The data of each message. Read when it is asked for.
    Bodies,
    /// Prepared XA branches.
    Branches,
}

impl Table {
    /// In the order of their numbers, which a store on disk keeps.
    const ALL: [Self; 5] =
        [Self::Objects, Self::Authorities, Self::Messages, Self::Bodies, Self::Branches];
}

/// Writes or removes one record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// Its table.
    pub table: Table,
    /// Its number.
    pub key: u64,
    /// Its new content; `None` removes it.
    pub value: Option<Bytes>,
}

/// Takes the number and the content of a record.
pub type Visitor<'a> = dyn FnMut(u64, &[u8]) -> Result<(), StoreError> + 'a;

/// Keeps records.
pub trait Store: Send {
    /// Shows every record of a table to `visit`, in rising order.
    fn scan(&mut self, table: Table, visit: &mut Visitor<'_>) -> Result<(), StoreError>;

    /// The content of one record.
    fn read(&mut self, table: Table, key: u64) -> Result<Option<Bytes>, StoreError>;

    /// Makes all the changes, in order, and returns once they would survive a power cut. After
    /// any error but [`StoreError::InDoubt`] none was made, and the store may be tried again.
    fn write(&mut self, batch: &[Change]) -> Result<(), StoreError>;

    /// Whether what is written outlives the process. If not, the engine keeps messages to itself.
    fn is_durable(&self) -> bool {
        true
    }
}

/// Why a store could not do its job.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// There is no room.
    #[error("the store's disk is full")]
    Full,
    /// Another queue manager has it open.
    #[error("the store in {0:?} is in use by another process")]
    InUse(PathBuf),
    /// Its content is not what was written.
    #[error("the store is damaged and was left as it is: {0}")]
    Damaged(String),
    /// A file of it is gone, or older than the last batch that was written to it.
    #[error(
        "the store in {folder:?} has lost its last {missing} writes: a file was damaged, \
         removed or replaced. Restore the whole folder, or delete its file `lock` to go on with \
         what is left"
    )]
    Behind {
        /// Where it is.
        folder: PathBuf,
        /// How many batches it lacks.
        missing: u64,
    },
    /// It was written in a format that this version does not know.
    #[error("the store has format {found}, and this version reads only format {supported}")]
    Format {
        /// The store's format.
        found: u64,
        /// Ours.
        supported: u64,
    },
    /// It holds a queue manager of another name.
    #[error("the store belongs to queue manager {0}")]
    OtherQueueManager(Name),
    /// The operating system refused.
    #[error("the store cannot be used: {0}")]
    Io(String),
    /// A write failed, and there is no telling whether it took effect.
    #[error("a write to the store failed, and its outcome is known only after a restart: {0}")]
    InDoubt(String),
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Self::Full
            }
            ErrorKind::InvalidData | ErrorKind::UnexpectedEof => Self::Damaged(error.to_string()),
            _ => Self::Io(error.to_string()),
        }
    }
}

/// The store of a queue manager that forgets everything when it ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoStore;

impl Store for NoStore {
    fn scan(&mut self, _: Table, _: &mut Visitor<'_>) -> Result<(), StoreError> {
        Ok(())
    }

    fn read(&mut self, _: Table, _: u64) -> Result<Option<Bytes>, StoreError> {
        Ok(None)
    }

    fn write(&mut self, _: &[Change]) -> Result<(), StoreError> {
        Ok(())
    }

    fn is_durable(&self) -> bool {
        false
    }
}
