//! Units of work. Every put and get is part of one: its connection's if under syncpoint, else one
//! of its own that ends with the call.

use mqlet_core::mqi::{Handle, Reason};

use super::catalog::ObjectId;
use super::connection::Connection;
use super::durable::Purpose;
use super::groups::Positions;
use super::own_puts::OwnPuts;
use super::queue::{Key, Message};
use super::{ConnectionId, Engine, Outcome, Reply, ensure};
use crate::objects::attributes::MAXUMSGS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Put,
    Get,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub action: Action,
    pub queue: ObjectId,
    pub key: Key,
}

/// Puts and gets that take effect together or not at all.
#[derive(Default)]
pub(super) struct Unit {
    pub steps: Vec<Step>,
    pub own_puts: OwnPuts,
    /// The queues whose trigger messages are due when it ends.
    pub triggers: Vec<ObjectId>,
    /// Where handles stood in their groups before it moved them.
    pub positions: Vec<(Handle, Positions)>,
    /// How many of its messages a commit must write to the store, or remove from there.
    pub durable_messages: usize,
    /// Whether the application asked for it, so that a backout counts against its messages.
    pub is_syncpoint: bool,
    /// Whether it lacks a put that the application believes it has.
    pub is_doomed: bool,
    /// The bytes of data that it keeps in memory for the store.
    pub unwritten_bytes: usize,
    /// The steps before this one keep none.
    pub written_steps: usize,
}

impl Unit {
    /// Adds the work of another connection in the same branch.
    pub fn absorb(&mut self, mut other: Self) {
        if self.steps.is_empty() {
            std::mem::swap(self, &mut other);
        }
        self.steps.append(&mut other.steps);
        self.triggers.append(&mut other.triggers);
        self.durable_messages += other.durable_messages;
        self.is_doomed |= other.is_doomed;
        self.unwritten_bytes += other.unwritten_bytes;
    }

    pub fn remember(&mut self, handle: Handle, before: Positions) {
        if self.positions.iter().all(|saved| saved.0 != handle) {
            self.positions.push((handle, before));
        }
    }
}

impl Engine {
    /// MQCMIT. Fails with 2003 if the work was backed out instead, at once or by its ticket.
    /// In an XA branch, it and MQBACK give 2012.
    pub fn commit(&mut self, id: ConnectionId) -> Outcome {
        self.pipelined_call(id, |engine, connection| {
            ensure(!connection.is_in_branch(), Reason::ENVIRONMENT_ERROR)?;
            let unit = std::mem::take(&mut connection.unit);
            if unit.is_doomed {
                engine.roll_back(unit, Some(connection));
                return Err(Reason::BACKED_OUT);
            }
            let ticket = engine.finish(unit, Some(connection), Purpose::Commit);
            Ok(Reply { ticket, ..Reply::new(()) })
        })
    }

    /// MQBACK.
    pub fn back_out(&mut self, id: ConnectionId) -> Outcome {
        self.call(id, |engine, connection| {
            ensure(!connection.is_in_branch(), Reason::ENVIRONMENT_ERROR)?;
            engine.roll_back(std::mem::take(&mut connection.unit), Some(connection));
            Ok(Reply::new(()))
        })
    }

    /// Makes the connection's next commit back out, because a put was lost on its way here.
    pub fn doom(&mut self, id: ConnectionId) {
        if let Some(connection) = self.connection(id) {
            connection.unit.is_doomed = true;
        }
    }

    /// Runs `work` in the connection's unit of work, or in one that is then committed.
    /// Work that fails has added nothing to the unit.
    pub(super) fn in_unit<T>(
        &mut self,
        connection: &mut Connection,
        syncpoint: bool,
        work: impl FnOnce(&mut Self, &mut Connection, &mut Unit) -> Result<(Reply<T>, Purpose), Reason>,
    ) -> Outcome<T> {
        if !syncpoint {
            let mut unit = Unit::default();
            let (reply, purpose) = work(self, connection, &mut unit)?;
            let ticket = self.finish(unit, Some(connection), purpose);
            return Ok(Reply { ticket, ..reply });
        }
        let limit = self.catalog.queue_manager().int(MAXUMSGS) as usize;
        ensure(connection.unit.steps.len() < limit, Reason::SYNCPOINT_LIMIT_REACHED)?;
        let mut unit = Unit { is_syncpoint: true, ..std::mem::take(&mut connection.unit) };
        let outcome = work(self, connection, &mut unit);
        connection.unit = unit;
        let (reply, purpose) = outcome?;
        purpose.count(connection, Ok(()));
        Ok(reply)
    }

    /// Makes a unit's work take effect. What must be stored has been.
    pub(super) fn apply(&mut self, unit: Unit) {
        for step in unit.steps {
            let Some(mut message) = self.take_uncommitted(step) else { continue };
            match step.action {
                Action::Put => {
                    self.storage.now_stored(step.key, &mut message);
                    self.make_available(step.queue, step.key, message);
                }
                Action::Get => self.discard(step.key, &message),
            }
        }
        unit.triggers.into_iter().for_each(|queue| self.trigger(queue));
    }

    pub(super) fn roll_back(&mut self, unit: Unit, connection: Option<&mut Connection>) {
        for step in unit.steps {
            let Some(mut message) = self.take_uncommitted(step) else { continue };
            let Some(queue) = self.queues.get_mut(&step.queue) else { continue };
            match step.action {
                Action::Put => self.undo_put(step.queue, step.key, &message),
                Action::Get => {
                    queue.count(step.key);
                    if unit.is_syncpoint {
                        message.md.set_backout_count(message.md.backout_count().saturating_add(1));
                        self.storage.rewrite(step.queue, step.key, &message);
                    }
                    self.make_available(step.queue, step.key, message);
                }
            }
        }
        if let Some(connection) = connection {
            for (handle, before) in unit.positions {
                connection.handles.entry(handle).and_modify(|opened| opened.positions = before);
            }
        }
        unit.triggers.into_iter().for_each(|queue| self.trigger_after_backout(queue));
    }

    pub(super) fn undo_put(&mut self, id: ObjectId, key: Key, message: &Message) {
        self.queues.entry(id).and_modify(|queue| queue.uncount(key));
        self.storage.drop_spilled(key, message);
        self.discard(key, message);
    }

    /// `None` if its own unit has got it, or it was on a temporary queue that has gone.
    fn take_uncommitted(&mut self, step: Step) -> Option<Box<Message>> {
        self.queues.get_mut(&step.queue)?.uncommitted.remove(&step.key)
    }

    pub(super) fn make_available(&mut self, id: ObjectId, key: Key, message: Box<Message>) {
        let Some(queue) = self.queues.get_mut(&id) else { return };
        self.expiries.extend(message.expires.map(|time| (time, id, key)));
        self.waiters.announce(id, key, &message);
        queue.insert(key, message);
    }

    /// Moves an available message into a unit of work, or removes one that the unit has put.
    pub(super) fn take(&mut self, unit: &mut Unit, id: ObjectId, key: Key) {
        let Some(queue) = self.queues.get_mut(&id) else { return };
        let Some(message) = queue.remove(key) else { return self.take_own_put(unit, id, key) };
        if let Some(time) = message.expires {
            self.expiries.remove(&(time, id, key));
        }
        unit.durable_messages += usize::from(message.is_durable());
        unit.steps.push(Step { action: Action::Get, queue: id, key });
        queue.uncount(key);
        queue.uncommitted.insert(key, message);
    }

    /// Gives back the memory of a message that is no more.
    pub(super) fn discard(&mut self, key: Key, message: &Message) {
        self.memory_used -= message.memory();
        self.storage.cache.remove(key);
    }
}
