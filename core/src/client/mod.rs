//! The client's state machine.
//!
//! A [`Connection`] runs one [`Call`] at a time. Its driver [starts](Connection::start) the call,
//! then [polls](Connection::poll) and does what each [`Step`] says until the call is done. That one
//! loop is all that an adapter is; `docs/embedding.md` shows one.
//!
//! Its state is of three kinds, a file each:
//!
//! - `link`: the connection. What was negotiated, and whether it has ended.
//! - `segment`: how far the segment going out and the one coming in have got.
//! - `transaction`: the unit of work, and what a broken connection means for a call.
//!
//! `machine`, `output` and `input` move between them; `calls` holds what is particular to each verb.

/// Logs a change of state, and costs nothing without the `defmt` feature.
macro_rules! trace {
    ($($arguments:tt)*) => {
        #[cfg(feature = "defmt")]
        defmt::debug!($($arguments)*);
    };
}

/// A constant, so that without the feature no code for conversations is linked.
const HAS_CONVERSATIONS: bool = cfg!(feature = "conversations");

mod call;
mod calls;
mod config;
mod connection;
mod error;
pub mod exactly_once;
mod input;
mod link;
mod machine;
mod offer;
mod output;
mod payload;
mod segment;
mod time;
mod transaction;
#[cfg(feature = "xa")]
mod xa;

pub use call::{Call, Reply};
pub use calls::*;
pub use config::{Config, Credentials, Timeouts, Transport};
pub use connection::{Connection, MIN_BUFFER_LEN, Step};
pub use error::{Cause, Error, Flaw, Outcome, Timeout};
pub use link::Agreement;
pub use machine::Machine;
pub use offer::{HeaderRoom, Output};
pub use payload::{Sink, Source};
pub use time::Instant;
pub use transaction::UnitOfWork;
#[cfg(feature = "xa")]
pub use xa::Xa;
