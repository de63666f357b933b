//! What goes to the store, and when.

use std::collections::BTreeMap;

use bytes::Bytes;
use mqlet_core::mqi::Reason;

use super::catalog::ObjectId;
use super::connection::{Connection, Destination};
use super::queue::{Body, Key, Message};
use super::unit::{Action, Step, Unit};
use super::{ConnectionId, Engine, Timestamp, records};
use crate::store::{Change, Store, StoreError, Table};

/// A unit of work that keeps more data than this in memory writes it out before its commit.
const SPILL_BYTES: usize = 8 << 20;

/// How long expiry rests after a failed batch, which put its messages back.
const RETRY_MILLISECONDS: u64 = 1000;

/// Stands for a reply that waits for the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

/// What became of a reply that waited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settled {
    /// Whose call it was. That connection may have ended since.
    pub connection: ConnectionId,
    /// The reply's ticket.
    pub ticket: Ticket,
    /// `Ok`: send the reply. `Err`: the call did nothing, and fails with this reason instead.
    pub result: Result<(), Reason>,
}

/// Why a unit of work is being committed, which decides who learns of a failure and how.
pub(super) enum Purpose {
    Commit,
    Get,
    Put,
    /// With the put's warning.
    AsynchronousPut(Box<Destination>, Reason),
}

impl Purpose {
    /// Records an asynchronous put's result for MQSTAT.
    pub fn count(&self, connection: &mut Connection, result: Result<(), Reason>) {
        if let Self::AsynchronousPut(destination, warning) = self {
            connection.count_put(**destination, result.map(|()| *warning));
        }
    }

    fn reason(&self, error: &StoreError) -> Reason {
        match (self, error) {
            (Self::Commit, _) => Reason::BACKED_OUT,
            (Self::Put | Self::AsynchronousPut(..), StoreError::Full) => {
                Reason::Q_SPACE_NOT_AVAILABLE
            }
            _ => Reason::RESOURCE_PROBLEM,
        }
    }
}

struct Staged {
    unit: Unit,
    connection: Option<ConnectionId>,
    ticket: Option<Ticket>,
    purpose: Purpose,
}

/// The data of the stored messages that came last.
pub(super) struct Cache {
    /// By serial number, so the oldest is first.
    bodies: BTreeMap<u64, Bytes>,
    room: usize,
    limit: usize,
}

impl Cache {
    fn insert(&mut self, key: Key, data: Bytes) {
        if data.len() > self.limit {
            return;
        }
        while self.room < data.len()
            && let Some((_, oldest)) = self.bodies.pop_first()
        {
            self.room += oldest.len();
        }
        self.room -= data.len();
        self.bodies.insert(key.serial(), data);
    }

    pub fn remove(&mut self, key: Key) {
        self.room += self.bodies.remove(&key.serial()).map_or(0, |data| data.len());
    }
}

/// The store, and what is on its way there.
pub(super) struct Storage {
    pub store: Box<dyn Store>,
    pub cache: Cache,
    pub retry_at: Timestamp,
    staged: Vec<Staged>,
    settled: Vec<Settled>,
    /// Changes that no reply waits for, such as backout counts. They go in front of the next
    /// batch, until one succeeds.
    riders: BTreeMap<(Table, u64), Option<Bytes>>,
    has_new_riders: bool,
    doubt: Option<StoreError>,
}

impl Storage {
    pub fn new(store: Box<dyn Store>, cache_bytes: usize) -> Self {
        Self {
            store,
            cache: Cache { bodies: BTreeMap::new(), room: cache_bytes, limit: cache_bytes },
            retry_at: Timestamp::default(),
            staged: Vec::new(),
            settled: Vec::new(),
            riders: BTreeMap::new(),
            has_new_riders: false,
            doubt: None,
        }
    }

    pub fn has_work(&self) -> bool {
        self.has_unwritten() || !self.settled.is_empty() || self.doubt.is_some()
    }

    fn has_unwritten(&self) -> bool {
        self.has_new_riders || !self.staged.is_empty()
    }

    /// Writes a batch now.
    pub fn write(&mut self, changes: impl IntoIterator<Item = Change>) -> Result<(), StoreError> {
        self.doubt.clone().map_or(Ok(()), Err)?;
        let riders = self.riders.iter();
        let riders =
            riders.map(|(&(table, key), value)| Change { table, key, value: value.clone() });
        let batch: Vec<_> = riders.chain(changes).collect();
        self.has_new_riders = false;
        if !batch.is_empty() {
            self.store.write(&batch).inspect_err(|error| self.note(error))?;
        }
        self.riders.clear();
        Ok(())
    }

    fn note(&mut self, error: &StoreError) {
        if let StoreError::InDoubt(_) = error {
            self.doubt = Some(error.clone());
        }
    }

    pub fn write_later(&mut self, change: Change) {
        self.riders.insert((change.table, change.key), change.value);
        self.has_new_riders = true;
    }

    pub fn rewrite(&mut self, queue: ObjectId, key: Key, message: &Message) {
        if message.is_durable() {
            self.write_later(records::message(queue, key, message));
        }
    }

    /// Removes what was written of a put that is backed out.
    pub fn drop_spilled(&mut self, key: Key, message: &Message) {
        if let Body::Stored = message.body {
            records::no_message(key).into_iter().for_each(|change| self.write_later(change));
        }
    }

    /// Lets go of data that has been written.
    pub fn now_stored(&mut self, key: Key, message: &mut Message) {
        if let Body::Unwritten(data) = &mut message.body {
            self.cache.insert(key, std::mem::take(data));
            message.body = Body::Stored;
        }
    }

    pub fn data(&mut self, key: Key, message: &Message) -> Result<Bytes, Reason> {
        if let Body::Memory(data) | Body::Unwritten(data) = &message.body {
            return Ok(data.clone());
        }
        if let Some(data) = self.cache.bodies.get(&key.serial()) {
            return Ok(data.clone());
        }
        match self.store.read(Table::Bodies, key.0).inspect_err(|error| self.note(error)) {
            Ok(Some(data)) if data.len() == message.length => Ok(data),
            Ok(_) | Err(StoreError::Damaged(_)) => Err(Reason::OBJECT_DAMAGED),
            Err(_) => Err(Reason::RESOURCE_PROBLEM),
        }
    }
}

impl Engine {
    /// Writes all the work that waits for the store in one batch, and says what became of each
    /// reply that has a ticket, in the order of the calls. With nothing to write it costs nothing.
    ///
    /// A batch that fails is backed out, and the engine goes on. Only if the store cannot tell
    /// whether it failed is there an error: then send no more replies, and start a new engine.
    pub fn flush(&mut self) -> Result<Vec<Settled>, StoreError> {
        self.write_staged();
        self.storage.doubt.clone().map_or(Ok(()), Err)?;
        Ok(std::mem::take(&mut self.storage.settled))
    }

    /// Whether the store may hold what the engine does not, so that no reply can be trusted. The
    /// next [`flush`](Self::flush) fails.
    pub fn is_in_doubt(&self) -> bool {
        self.storage.doubt.is_some()
    }

    /// Commits a unit: at once if it can be, else with the next batch.
    pub(super) fn finish(
        &mut self,
        unit: Unit,
        mut connection: Option<&mut Connection>,
        purpose: Purpose,
    ) -> Option<Ticket> {
        // Work that needs no store still may not overtake its connection's earlier work.
        if unit.durable_messages == 0 && !connection.as_ref().is_some_and(|it| it.is_staged) {
            self.apply(unit);
            purpose.count(connection?, Ok(()));
            return None;
        }
        let is_answered = connection.is_some() && !matches!(purpose, Purpose::AsynchronousPut(..));
        let ticket = is_answered.then(|| Ticket(self.ids.serial()));
        let connection = connection.as_mut().map(|connection| {
            connection.is_staged = true;
            connection.id
        });
        self.storage.staged.push(Staged { unit, connection, ticket, purpose });
        ticket
    }

    /// No call may hold a connection that has staged work.
    pub(super) fn write_staged(&mut self) {
        if !self.storage.has_unwritten() {
            return;
        }
        let mut staged = std::mem::take(&mut self.storage.staged);
        let mut batch = Vec::new();
        staged.iter().for_each(|staged| self.add_changes(&staged.unit, &mut batch));
        let written = self.storage.write(batch);
        let result = |purpose: &Purpose| written.clone().map_err(|error| purpose.reason(&error));

        for Staged { connection, ticket, purpose, .. } in &staged {
            let (Some(id), result) = (*connection, result(purpose)) else { continue };
            self.storage.settled.extend(ticket.map(|ticket| Settled {
                connection: id,
                ticket,
                result,
            }));
            if let Some(connection) = self.connection(id) {
                connection.is_staged = false;
                purpose.count(connection, result);
            }
        }
        if written.is_ok() {
            return staged.into_iter().for_each(|staged| self.apply(staged.unit));
        }
        self.storage.retry_at = self.clock.now.after(RETRY_MILLISECONDS);
        while let Some(Staged { unit, connection: id, .. }) = staged.pop() {
            let mut connection = id.and_then(|id| self.connections.get_mut(&id)?.take());
            self.roll_back(unit, connection.as_deref_mut());
            self.connections.extend(connection.map(|it| (it.id, Some(it))));
        }
    }

    /// The steps of a unit whose messages belong in the store.
    pub(super) fn durable_steps(&self, unit: &Unit) -> impl Iterator<Item = (Step, &Message)> {
        unit.steps.iter().filter_map(|step| {
            let message = self.queues.get(&step.queue)?.uncommitted.get(&step.key)?;
            message.is_durable().then_some((*step, message.as_ref()))
        })
    }

    pub(super) fn add_changes(&self, unit: &Unit, batch: &mut Vec<Change>) {
        for (step, message) in self.durable_steps(unit) {
            match step.action {
                Action::Get => batch.extend(records::no_message(step.key)),
                Action::Put => {
                    batch.push(records::message(step.queue, step.key, message));
                    batch.extend(records::body(step.key, message));
                }
            }
        }
    }

    /// Moves the data of a large unit of work from memory to the store, marked as uncommitted.
    pub(super) fn spill(&mut self, unit: &mut Unit) -> Result<(), Reason> {
        if unit.unwritten_bytes <= SPILL_BYTES {
            return Ok(());
        }
        let steps = &unit.steps[unit.written_steps..];
        let bodies = steps.iter().filter_map(|step| {
            let message = self.queues.get(&step.queue)?.uncommitted.get(&step.key)?;
            Some([records::body(step.key, message)?, records::uncommitted(step.key)])
        });
        self.storage.write(bodies.flatten()).map_err(|error| Purpose::Put.reason(&error))?;
        self.release_written(unit);
        Ok(())
    }

    /// Lets go of the data of a unit's puts, all of which has been written.
    pub(super) fn release_written(&mut self, unit: &mut Unit) {
        for step in &unit.steps[unit.written_steps..] {
            let queue = self.queues.get_mut(&step.queue);
            if let Some(message) = queue.and_then(|queue| queue.uncommitted.get_mut(&step.key)) {
                self.storage.now_stored(step.key, message);
            }
        }
        (unit.unwritten_bytes, unit.written_steps) = (0, unit.steps.len());
    }
}
