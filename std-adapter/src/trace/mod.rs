//! The API trace: the entry and exit of each call, in files that `mqlet trace` shows.
//!
//! A file is lines of JSON: a header with the format's version, and then one [`Record`] a line.

mod files;
mod reader;
mod tracer;

use serde::{Deserialize, Serialize};

pub use reader::{Reader, TraceError};
pub(crate) use tracer::Tracer;

const FORMAT: &str = "mqlet-trace";
const VERSION: u32 = 1;

/// How much of a message is kept.
pub const MAX_DATA_LEN: usize = 1024;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// One call's entry or exit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// When, in UTC, as RFC 3339 writes it with microseconds.
    pub time: String,
    /// The process.
    pub process: u32,
    /// The thread. A process numbers its threads from 1, as they make their first call.
    pub thread: u64,
    /// The connection's handle, numbered likewise.
    pub handle: u64,
    /// The call, such as `MQPUT`.
    pub call: String,
    /// Where in the call.
    pub event: Event,
    /// The arguments and result by name, such as `MQMD.priority`. A structure's fields that are
    /// zero or blank are left out.
    pub fields: Vec<(String, String)>,
    /// The start of the message.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "hex")]
    pub data: Vec<u8>,
}

/// Where in a call a record was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// Before it.
    Entry,
    /// After it.
    Exit,
    /// Its future was dropped, or its thread panicked.
    Cancelled,
}
