//! Sends numbered messages exactly once and in order, across crashes and commits in doubt, with
//! standard MQI calls alone.
//!
//! The sender has a queue of its own that holds one message, the *marker*, with the number of the
//! last message delivered. Each batch replaces the marker in the batch's own unit of work. After a
//! break, the marker therefore tells whether the commit happened. The queue is opened for exclusive
//! input, so the marker is read only once every earlier connection has ended.
//!
//! The caller keeps the messages and a [`Ledger`] in a store that survives a crash. On each
//! connection it does this:
//!
//! 1. Run [`Sender::resume`]. If it fails with 2042, an old connection still lives: try later.
//! 2. Save [`Sender::ledger`], and call [`Sender::saved`].
//! 3. Run [`Sender::put`] for each message after [`Sender::last_put`], then [`Sender::commit`].
//! 4. Save the ledger, forget the messages up to [`Ledger::delivered`], and go back to 3.
//!
//! There is one way to recover: connect again and resume. So a resume or a commit that fails closes
//! the connection, and so does the next call after one that was cancelled. Keep each call between
//! polls, since it holds its own progress.
//!
//! While a batch is open, a plain [`Commit`](super::Commit) or [`Disconnect`](super::Disconnect)
//! backs it out, since it would deliver the messages without their marker.

mod exchange;
mod ledger;
mod sender;

pub use exchange::Exchange;
pub use ledger::{Conflict, Ledger};
pub use sender::{Numbered, Route, Sender};
