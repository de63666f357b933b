//! Several queues at once: sets to get from, and lists to put to.

use std::sync::{Arc, Mutex};

use mqlet_core::client::{Rotation, StopWhen};
use mqlet_core::mqi::{Name, Or};

use crate::queue::Key;
use crate::session::lock;
use crate::{Object, Queue};

/// Queues to get from, whichever has a message. Open each with `Access::GET | Access::BROWSE`.
///
/// They take turns, so a busy one cannot starve another, and a message group is finished before the
/// turn passes. The set does not keep its queues open: one that is dropped counts as closed.
///
/// A group that an earlier connection began goes on once the queues have nothing else. A new set
/// looks for one at once, and then every three minutes. A group of which nothing comes for that long
/// loses its turn. With [`Get::whole_groups`](crate::Get::whole_groups) neither happens, so
/// consumers that share a queue never split a group.
#[derive(Debug)]
pub struct QueueSet(pub(crate) Arc<Members>);

#[derive(Debug)]
pub(crate) struct Members {
    pub queues: Vec<(Key, Name)>,
    pub turn: Mutex<Turn>,
}

#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub rotation: Rotation,
    /// The connection that the rotation was last used on.
    pub generation: Option<u64>,
    /// The queue of the last message or error.
    pub source: Option<usize>,
}

impl QueueSet {
    /// A set whose gets fail as soon as one queue is deleted, closed or inhibited.
    pub fn new<'a>(queues: impl IntoIterator<Item = &'a Queue>) -> Self {
        Self::stopping(StopWhen::Any, queues)
    }

    /// A set whose gets fail when any, or only when all, of the queues are unavailable.
    pub fn stopping<'a>(stop_when: StopWhen, queues: impl IntoIterator<Item = &'a Queue>) -> Self {
        let queues = queues.into_iter().map(|queue| (queue.key, queue.name)).collect();
        let turn = Turn { rotation: Rotation::new(stop_when), generation: None, source: None };
        Self(Arc::new(Members { queues, turn: Mutex::new(turn) }))
    }

    /// The place in the set of the queue that the last message or error came from. `None` if the
    /// error belongs to no queue.
    pub fn source(&self) -> Option<usize> {
        lock(&self.0.turn).source
    }

    /// The place in the set of the queue whose group was unfinished at the end of the last get.
    pub fn unfinished(&self) -> Option<usize> {
        lock(&self.0.turn).rotation.unfinished()
    }
}

/// An open distribution list: one put reaches all of its queues.
#[derive(Debug)]
pub struct QueueList {
    pub(crate) object: Object,
    pub(crate) queues: Vec<Or>,
}
