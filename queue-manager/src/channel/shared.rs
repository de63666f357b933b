//! What all channels have in common, and how one reaches another.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mqlet_core::mqi::{Handle, Id, Reason};

use super::admission::Admission;
use super::spares::Spares;
use super::{ChannelId, Limits, Now};
use crate::engine::{ConnectionId, Engine, Ticket};

/// Where a connection's client is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub channel: ChannelId,
    pub conversation: u32,
}

/// Why a conversation must look at its waiting gets.
#[derive(Clone, Copy, Debug)]
pub(super) enum Wake {
    Retry(Handle),
    Interrupt(Reason),
}

#[derive(Debug)]
pub(super) struct Shared {
    pub engine: Engine,
    pub limits: Limits,
    pub now: Now,
    pub admission: Admission,
    pub spares: Spares,
    pub is_quiescing: bool,
    pub places: BTreeMap<ConnectionId, Place>,
    /// By the id that MQCONN gave the client.
    pub connections: BTreeMap<Id, ConnectionId>,
    /// Which channel holds each reply that waits for the store.
    pub tickets: BTreeMap<Ticket, ChannelId>,
    /// Listeners that wait for their queues to allow gets.
    pub inhibited: BTreeSet<(ConnectionId, Handle)>,
    pub wakes: VecDeque<(ConnectionId, Wake)>,
}

impl Shared {
    pub fn new(engine: Engine, limits: Limits, now: Now) -> Self {
        Self {
            engine,
            limits,
            now,
            admission: Admission::default(),
            spares: Spares::new(),
            is_quiescing: false,
            places: BTreeMap::new(),
            connections: BTreeMap::new(),
            tickets: BTreeMap::new(),
            inhibited: BTreeSet::new(),
            wakes: VecDeque::new(),
        }
    }

    pub fn tell_time(&mut self, now: Now) {
        if std::mem::replace(&mut self.now, now) != now {
            self.engine.advance(now.wall);
        }
    }

    pub fn note_changed_definitions(&mut self) {
        let listeners = std::mem::take(&mut self.inhibited).into_iter();
        self.wakes.extend(listeners.map(|(connection, handle)| (connection, Wake::Retry(handle))));
    }

    pub fn stop_waiting(&mut self, connection: ConnectionId, handle: Handle) {
        self.engine.cancel_wait(connection, handle);
        self.inhibited.remove(&(connection, handle));
    }

    pub fn next_wake(&mut self) -> Option<(Place, Wake)> {
        loop {
            let (connection, wake) = self.wakes.pop_front().or_else(|| {
                self.engine
                    .next_woken()
                    .map(|(connection, handle)| (connection, Wake::Retry(handle)))
            })?;
            match (self.places.get(&connection), wake) {
                (Some(&place), _) => return Some((place, wake)),
                (None, Wake::Retry(handle)) => self.engine.cancel_wait(connection, handle),
                (None, Wake::Interrupt(_)) => {}
            }
        }
    }
}
