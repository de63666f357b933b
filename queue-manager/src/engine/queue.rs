//! The messages of one local queue, in order and indexed.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use mqlet_core::mqi::{Id, Md, Persistence};

use super::Timestamp;
use super::shelf::{Index, Shelf};
use crate::objects::attributes::MAX_PRIORITY;

const PRIORITIES: usize = MAX_PRIORITY as usize + 1;

/// Names a message, and sorts in the order of delivery: by priority, then by arrival.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(pub u64);

impl Key {
    /// Before every message.
    pub const START: Self = Self(0);
    pub const SERIAL_BITS: u32 = 60;

    pub fn new(priority: i32, serial: u64) -> Self {
        let rank = MAX_PRIORITY - priority.clamp(0, MAX_PRIORITY);
        Self((rank as u64) << Self::SERIAL_BITS | serial)
    }

    pub fn priority(self) -> i32 {
        MAX_PRIORITY - (self.0 >> Self::SERIAL_BITS) as i32
    }

    pub fn serial(self) -> u64 {
        self.0 & ((1 << Self::SERIAL_BITS) - 1)
    }
}

pub(super) struct Message {
    /// Always of version 2.
    pub md: Md,
    pub length: usize,
    pub expires: Option<Timestamp>,
    pub body: Body,
}

/// Where a message's data is.
pub(super) enum Body {
    /// In memory, for good.
    Memory(Bytes),
    /// In memory, until it is written to the store.
    Unwritten(Bytes),
    Stored,
}

impl Message {
    pub fn is_persistent(&self) -> bool {
        self.md.persistence() == Persistence::PERSISTENT
    }

    pub fn is_durable(&self) -> bool {
        !matches!(self.body, Body::Memory(_))
    }

    /// What it counts against the limit on memory.
    pub fn memory(&self) -> usize {
        if self.is_durable() { 0 } else { size_of::<Self>() + self.length }
    }

    /// What it can be looked up by, the most particular first.
    pub fn tags(&self) -> impl Iterator<Item = Tag> + use<> {
        let some = |id: Id| (!id.is_none()).then_some(id);
        let (md, group) = (&self.md, some(self.md.group_id()));
        let tags = [
            some(md.msg_id()).map(Tag::MsgId),
            group.map(|group| Tag::Piece(group, md.msg_seq_number(), md.offset())),
            some(md.correl_id()).map(Tag::CorrelId),
            group.map(Tag::GroupId),
        ];
        tags.into_iter().flatten()
    }
}

/// Something that messages are looked up, and waited for, by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tag {
    MsgId(Id),
    /// A group, a sequence number and an offset.
    Piece(Id, i32, i32),
    CorrelId(Id),
    GroupId(Id),
}

impl Tag {
    /// Stands for it in the index, in a fifth of the space. Two tags may share a digest.
    pub fn digest(self) -> u64 {
        let (kind, id) = match self {
            Self::MsgId(id) => (1, id),
            Self::CorrelId(id) => (2, id),
            Self::GroupId(id) => (3, id),
            Self::Piece(id, sequence, offset) => ((sequence as u64) << 32 | offset as u64, id),
        };
        let word = |index: usize| u64::from_be_bytes(id.0.as_chunks().0[index]);
        let mix = |hash: u64, word: u64| {
            (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        [kind, word(0), word(1)].into_iter().fold(0, mix).wrapping_add(word(2))
    }
}

/// The ids that a get has selected by. Most queues need no index of either.
#[derive(Clone, Copy, Default)]
struct Indexed {
    msg_ids: bool,
    correl_ids: bool,
}

impl Indexed {
    fn has(self, tag: Tag) -> bool {
        match tag {
            Tag::MsgId(_) => self.msg_ids,
            Tag::CorrelId(_) => self.correl_ids,
            Tag::Piece(..) | Tag::GroupId(_) => true,
        }
    }

    fn digests(self, message: &Message) -> impl Iterator<Item = u64> + use<> {
        message.tags().filter(move |&tag| self.has(tag)).map(Tag::digest)
    }
}

#[derive(Default)]
pub(super) struct Queue {
    /// What a get can see.
    available: Shelf<Box<Message>>,
    index: Index,
    indexed: Indexed,
    /// What a unit of work has put or got. Kept apart, so that no get has to step over it.
    pub uncommitted: BTreeMap<Key, Box<Message>>,
    /// Available messages that only the handle which locked them can see.
    pub locked: BTreeSet<Key>,
    /// By priority. As in IBM MQ, an uncommitted put counts and an uncommitted get does not.
    depths: [usize; PRIORITIES],
    pub readers: usize,
    pub writers: usize,
    pub is_exclusive: bool,
    pub last_trigger: Timestamp,
}

impl Queue {
    pub fn depth(&self) -> usize {
        self.depth_from(0)
    }

    /// How many messages have at least this priority.
    pub fn depth_from(&self, priority: i32) -> usize {
        self.depths.iter().skip(priority as usize).sum()
    }

    pub fn count(&mut self, key: Key) {
        self.depths[key.priority() as usize] += 1;
    }

    pub fn uncount(&mut self, key: Key) {
        self.depths[key.priority() as usize] -= 1;
    }

    pub fn insert(&mut self, key: Key, message: Box<Message>) {
        self.indexed.digests(&message).for_each(|digest| self.index.insert(digest, key));
        self.available.insert(key, message);
    }

    pub fn remove(&mut self, key: Key) -> Option<Box<Message>> {
        let message = self.available.remove(key)?;
        self.indexed.digests(&message).for_each(|digest| self.index.remove(digest, key));
        self.locked.remove(&key);
        Some(message)
    }

    /// An available message.
    pub fn get(&self, key: Key) -> Option<&Message> {
        self.available.get(key).map(Box::as_ref)
    }

    /// A message that is available or uncommitted.
    pub fn get_any(&self, key: Key) -> Option<&Message> {
        self.get(key).or_else(|| self.uncommitted.get(&key).map(Box::as_ref))
    }

    /// Makes [`find`](Self::find) ready for tags of this kind.
    pub fn index_like(&mut self, tag: Tag) {
        if self.indexed.has(tag) {
            return;
        }
        let before = self.indexed;
        self.indexed.msg_ids |= matches!(tag, Tag::MsgId(_));
        self.indexed.correl_ids |= matches!(tag, Tag::CorrelId(_));
        for (key, message) in self.available.after(Key::START) {
            let new = message.tags().filter(|&tag| self.indexed.has(tag) && !before.has(tag));
            new.for_each(|tag| self.index.insert(tag.digest(), key));
        }
    }

    pub fn messages(&self) -> impl Iterator<Item = (Key, &Message)> {
        self.available.after(Key::START).map(|(key, message)| (key, message.as_ref()))
    }

    /// The first available message after `after` that `accept` takes. `tag` only narrows the search.
    pub fn find(
        &self,
        tag: Option<Tag>,
        after: Key,
        mut accept: impl FnMut(Key, &Message) -> bool,
    ) -> Option<Key> {
        match tag {
            Some(tag) => {
                let mut tagged = self.index.after(tag.digest(), after);
                tagged.find(|&key| self.get(key).is_some_and(|message| accept(key, message)))
            }
            None => {
                let mut later = self.available.after(after);
                later.find(|(key, message)| accept(*key, message)).map(|(key, _)| key)
            }
        }
    }
}
