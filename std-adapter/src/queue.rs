//! Handles to open objects.

use std::fmt;
use std::ops::BitOr;
use std::sync::Weak;

use mqlet_core::mqi::{Name, OpenOptions, Reason};

use crate::{Error, Result};

/// An open queue. It closes when dropped, and works only with the client that opened it.
pub struct Queue {
    pub(crate) key: Key,
    pub(crate) name: Name,
    pub(crate) warning: Reason,
    pub(crate) owner: Weak<dyn Owner>,
}

/// An open object of any kind: a queue, a process, a namelist or the queue manager.
pub type Object = Queue;

/// Tells an open object from every other in the process, past and present.
pub(crate) type Key = u64;

/// The client, as its handles and guards see it.
pub(crate) trait Owner: Send + Sync {
    /// Closes an object, now or before the next call.
    fn release(&self, key: Key);

    /// Backs the transaction out, now or before the next call.
    fn back_out(&self);
}

impl Queue {
    /// Its name. For a queue made from a model, this is the name that it was given.
    pub fn name(&self) -> Name {
        self.name
    }

    /// The warning that came with opening it: 2136 for a distribution list that opened in part.
    pub fn warning(&self) -> Option<Reason> {
        Some(self.warning).filter(|&reason| reason != Reason::NONE)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if let Some(owner) = self.owner.upgrade() {
            owner.release(self.key);
        }
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Queue").field(&self.name).finish()
    }
}

/// What an object is opened for. Join several with `|`, or pass any [`OpenOptions`] instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access(OpenOptions);

impl Access {
    /// Putting messages.
    pub const PUT: Self = Self(OpenOptions::OUTPUT);
    /// Getting messages, alongside others if the queue's definition allows.
    pub const GET: Self = Self(OpenOptions::INPUT_AS_Q_DEF);
    /// Getting messages, as the only one who does.
    pub const GET_EXCLUSIVE: Self = Self(OpenOptions::INPUT_EXCLUSIVE);
    /// Reading messages without removing them.
    pub const BROWSE: Self = Self(OpenOptions::BROWSE);
    /// Reading attributes.
    pub const INQUIRE: Self = Self(OpenOptions::INQUIRE);
    /// Changing attributes.
    pub const SET: Self = Self(OpenOptions::SET);
    /// Being either end of [`Put::pass_context`](crate::Put::pass_context).
    pub const PASS_CONTEXT: Self =
        Self(OpenOptions::SAVE_ALL_CONTEXT.union(OpenOptions::PASS_ALL_CONTEXT));
}

impl BitOr for Access {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl From<Access> for OpenOptions {
    fn from(Access(mut options): Access) -> Self {
        // Each half of passing context is valid only at its own end.
        if !options.contains(Self::OUTPUT) {
            options -= Self::PASS_ALL_CONTEXT;
        }
        if !options.intersects(Self::INPUT_AS_Q_DEF | Self::INPUT_EXCLUSIVE) {
            options -= Self::SAVE_ALL_CONTEXT;
        }
        options | Self::FAIL_IF_QUIESCING
    }
}

/// Checks the name of an object.
pub(crate) fn name(text: &str) -> Result<Name> {
    Name::name(text).map_err(|error| {
        Error::misuse(Reason::OBJECT_NAME_ERROR, format_args!("{text:?} is not a name: {error}"))
    })
}
