//! What became of the last call whose future was dropped.
//!
//! A future may be dropped while the connection is busy with something else: an earlier call, a
//! chore, or opening queues again after a break. That result must never pass for its own.

use std::sync::Mutex;

use super::{Chores, Session, lock};
use crate::Result;
use crate::driver::{Arguments, Socket};

#[derive(Default)]
pub(crate) enum Cancelled {
    /// It did nothing, its result has been taken, or it is a get.
    #[default]
    Nothing,
    /// It is the call in flight.
    Running,
    Ended(Result<()>),
}

/// A call that waits for its turn. Dropping this records that it was cancelled there.
pub(crate) struct Queued<'a>(pub &'a Mutex<Chores>);

impl Queued<'_> {
    pub fn begin(self) {
        std::mem::forget(self);
    }
}

impl Drop for Queued<'_> {
    fn drop(&mut self) {
        lock(self.0).cancelled = Cancelled::Nothing;
    }
}

impl<S: Socket> Session<S> {
    /// Records that a call was cancelled after it had begun.
    pub(super) fn note_cancelled(&mut self, is_aside: bool) {
        let is_in_flight = self.channel.driver.left_behind() == Some(Arguments::Gone);
        lock(&self.chores).cancelled = match std::mem::take(&mut self.awaits_reply) {
            true => Cancelled::Ended(Ok(())),
            false if is_in_flight && !is_aside => Cancelled::Running,
            false => Cancelled::Nothing,
        };
    }

    /// Takes the result of the call that was left behind.
    pub(super) fn note_collected(&self, result: Result<()>) {
        if let Err(error) = &result {
            tracing::warn!(%error, "a cancelled call failed");
        }
        let cancelled = &mut lock(&self.chores).cancelled;
        if let Cancelled::Running = cancelled {
            *cancelled = Cancelled::Ended(result);
        }
    }
}
