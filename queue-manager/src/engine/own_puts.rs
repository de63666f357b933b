//! As in IBM MQ, an uncommitted put is hidden only outside its unit of work: a get under syncpoint
//! in the same unit can take it. A browse cannot.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Included};

use super::Engine;
use super::catalog::ObjectId;
use super::queue::{Key, Message, Tag};
use super::unit::{Action, Step, Unit};

/// An index of a unit's puts. Only a get brings it up to date, so a unit that only puts has none.
#[derive(Default)]
pub(super) struct OwnPuts {
    /// How many of the unit's steps it covers.
    steps: usize,
    /// Each put stands under each of its tags, and under none.
    entries: BTreeSet<(ObjectId, Option<u64>, Key)>,
}

fn entries(
    queue: ObjectId,
    key: Key,
    message: &Message,
) -> impl Iterator<Item = (ObjectId, Option<u64>, Key)> {
    let digests = message.tags().map(|tag| Some(tag.digest())).chain([None]);
    digests.map(move |digest| (queue, digest, key))
}

impl OwnPuts {
    pub fn after(&self, queue: ObjectId, tag: Option<Tag>, key: Key) -> impl Iterator<Item = Key> {
        let digest = tag.map(Tag::digest);
        let range = (Excluded((queue, digest, key)), Included((queue, digest, Key(!0))));
        self.entries.range(range).map(|entry| entry.2)
    }

    pub fn contains(&self, queue: ObjectId, key: Key) -> bool {
        self.entries.contains(&(queue, None, key))
    }
}

impl Engine {
    pub(super) fn index_own_puts(&self, unit: &mut Unit) {
        let own = &mut unit.own_puts;
        for &Step { action, queue, key } in &unit.steps[own.steps..] {
            if action == Action::Put
                && let Some(message) =
                    self.queues.get(&queue).and_then(|it| it.uncommitted.get(&key))
            {
                own.entries.extend(entries(queue, key, message));
            }
        }
        own.steps = unit.steps.len();
    }

    /// Such a message is gone at once, since neither a commit nor a backout would leave it.
    pub(super) fn take_own_put(&mut self, unit: &mut Unit, id: ObjectId, key: Key) {
        let Some(queue) = self.queues.get_mut(&id) else { return };
        let Some(message) = queue.uncommitted.remove(&key) else { return };
        entries(id, key, &message).for_each(|entry| _ = unit.own_puts.entries.remove(&entry));
        unit.steps.push(Step { action: Action::Get, queue: id, key });
        unit.durable_messages -= usize::from(message.is_durable());
        self.undo_put(id, key, &message);
    }
}
