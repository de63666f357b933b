//! Which message a get finds.

use std::collections::BTreeMap;

use mqlet_core::layout::Bytes;
use mqlet_core::mqi::{GetOptions, Gmo, Id, MatchOptions, Md, Reason};

use super::catalog::ObjectId;
use super::groups::{Next, Position, is_in_group, is_segment};
use super::own_puts::OwnPuts;
use super::queue::{Key, Message, Queue, Tag};
use super::{Timestamp, any_of, ensure};

/// The options that hide a piece until others have come.
pub(super) const ASSEMBLING: GetOptions =
    any_of!(GetOptions: COMPLETE_MSG | ALL_MSGS_AVAILABLE | ALL_SEGMENTS_AVAILABLE);

/// Where a handle's browsing stands.
#[derive(Default)]
pub(super) struct Cursor {
    /// The next browse looks after this. In logical order it is the first piece of the group.
    pub after: Key,
    /// The message last browsed.
    pub under: Option<Key>,
    pub position: Option<Position>,
    /// Whether this pass over the queue is in logical order, once it has begun.
    pub is_logical: Option<bool>,
    pub locked: Vec<Key>,
}

pub(super) fn token(run: u64, key: Key) -> Bytes<16> {
    Bytes((u128::from(run) << 64 | u128::from(key.0)).to_be_bytes())
}

/// What a message must have.
#[derive(Clone, Copy, Default)]
pub(super) struct Filter {
    pub key: Option<Key>,
    msg_id: Option<Id>,
    correl_id: Option<Id>,
    group_id: Option<Id>,
    sequence: Option<i32>,
    offset: Option<i32>,
}

impl Filter {
    pub fn only(key: Key) -> Self {
        Self { key: Some(key), ..Self::default() }
    }

    /// What the caller's match options ask for.
    pub fn new(md: &Md, gmo: &Gmo, run: u64) -> Result<Self, Reason> {
        const OF_VERSION_2: MatchOptions =
            any_of!(MatchOptions: MATCH_GROUP_ID | MATCH_MSG_SEQ_NUMBER | MATCH_OFFSET);
        const KNOWN: MatchOptions = OF_VERSION_2
            .union(any_of!(MatchOptions: MATCH_MSG_ID | MATCH_CORREL_ID | MATCH_MSG_TOKEN));
        let options =
            if gmo.version() >= 2 { gmo.match_options() } else { Gmo::new().match_options() };
        ensure(KNOWN.contains(options), Reason::MATCH_OPTIONS_ERROR)?;
        ensure(md.version() >= 2 || !options.intersects(OF_VERSION_2), Reason::WRONG_MD_VERSION)?;
        let by_token = options.contains(MatchOptions::MATCH_MSG_TOKEN);
        ensure(gmo.version() >= 3 || !by_token, Reason::WRONG_GMO_VERSION)?;

        let id = |option, id: Id| (options.contains(option) && !id.is_none()).then_some(id);
        let key = (by_token && !gmo.msg_token().is_none()).then(|| {
            let key = Key(u128::from_be_bytes(gmo.msg_token().0) as u64);
            if token(run, key) == gmo.msg_token() { key } else { Key::START }
        });
        Ok(Self {
            key,
            msg_id: id(MatchOptions::MATCH_MSG_ID, md.msg_id()),
            correl_id: id(MatchOptions::MATCH_CORREL_ID, md.correl_id()),
            group_id: id(MatchOptions::MATCH_GROUP_ID, md.group_id()),
            sequence: options
                .contains(MatchOptions::MATCH_MSG_SEQ_NUMBER)
                .then(|| md.msg_seq_number()),
            offset: options.contains(MatchOptions::MATCH_OFFSET).then(|| md.offset()),
        })
    }

    /// Narrows it to the piece that logical order takes next, which it may not contradict.
    pub fn in_logical_order(self, next: Option<Next>) -> Result<Self, Reason> {
        let (sequence, offset) = next.map_or((1, 0), |next| (next.sequence, next.offset));
        let group_id = next.map(|next| next.group).or(self.group_id);
        let agrees = self.sequence.is_none_or(|own| own == sequence)
            && self.offset.is_none_or(|own| own == offset)
            && (self.group_id.is_none() || self.group_id == group_id);
        ensure(agrees, Reason::MATCH_OPTIONS_ERROR)?;
        Ok(Self { group_id, sequence: Some(sequence), offset: Some(offset), ..self })
    }

    /// Narrows it to one correlation id. If it asks for another, nothing matches.
    pub fn correlated(self, id: Id) -> Self {
        let key = self.correl_id.is_some_and(|own| own != id).then_some(Key::START).or(self.key);
        Self { key, correl_id: Some(id), ..self }
    }

    fn piece(next: Next) -> Self {
        let (sequence, offset) = (Some(next.sequence), Some(next.offset));
        Self { group_id: Some(next.group), sequence, offset, ..Self::default() }
    }

    /// The narrowest index that holds all that it matches.
    pub fn tag(&self) -> Option<Tag> {
        let piece = || Some(Tag::Piece(self.group_id?, self.sequence?, self.offset?));
        let wider = || self.correl_id.map(Tag::CorrelId).or(self.group_id.map(Tag::GroupId));
        self.msg_id.map(Tag::MsgId).or_else(piece).or_else(wider)
    }

    fn matches(&self, md: &Md) -> bool {
        self.msg_id.is_none_or(|id| id == md.msg_id())
            && self.correl_id.is_none_or(|id| id == md.correl_id())
            && self.group_id.is_none_or(|id| id == md.group_id())
            && self.sequence.is_none_or(|number| number == md.msg_seq_number())
            && self.offset.is_none_or(|offset| offset == md.offset())
    }
}

/// A queue as one handle sees it.
pub(super) struct View<'a> {
    pub queue: &'a Queue,
    pub now: Timestamp,
    pub own_locks: &'a [Key],
    pub own_puts: Option<Own<'a>>,
}

/// The uncommitted puts that a get can take.
#[derive(Clone, Copy)]
pub(super) struct Own<'a> {
    pub puts: &'a OwnPuts,
    pub queue: ObjectId,
    /// The get is under syncpoint only if its message is persistent.
    pub must_be_persistent: bool,
}

impl View<'_> {
    /// The first message after `after` that suits: its key, or with `COMPLETE_MSG` the key of each
    /// segment. `begun` is what the handle is in the middle of, which need not be whole any more.
    pub fn select(
        &self,
        filter: &Filter,
        after: Key,
        options: GetOptions,
        begun: Option<Next>,
    ) -> Option<Vec<Key>> {
        let is_whole = options.contains(GetOptions::COMPLETE_MSG);
        let needs_group = options.contains(GetOptions::ALL_MSGS_AVAILABLE) && begun.is_none();
        let needs_segments = is_whole
            || (options.intersects(ASSEMBLING) && !begun.is_some_and(|next| next.in_message()));
        // Each group or message is walked once, however many of its pieces are met.
        let mut verdicts = BTreeMap::new();
        let key = self.find(filter, after, |md| {
            let start = match (needs_group && is_in_group(md), needs_segments && is_segment(md)) {
                _ if is_whole && md.offset() != 0 => return false,
                (true, _) => None,
                (false, true) => Some(md.msg_seq_number()),
                (false, false) => return true,
            };
            *verdicts.entry((md.group_id(), start)).or_insert_with(|| {
                let (sequence, offset) = (start.or(Some(1)), Some(0));
                let first =
                    Filter { group_id: Some(md.group_id()), sequence, offset, ..Filter::default() };
                let first = self.find(&first, Key::START, |_| true);
                first.and_then(|first| self.pieces(first, start.is_none())).is_some()
            })
        })?;
        if is_whole { self.pieces(key, false) } else { Some(vec![key]) }
    }

    fn find(
        &self,
        filter: &Filter,
        after: Key,
        mut accept: impl FnMut(&Md) -> bool,
    ) -> Option<Key> {
        let mut suits = |key: Key, message: &Message| {
            message.expires.is_none_or(|time| time > self.now)
                && (!self.queue.locked.contains(&key) || self.own_locks.contains(&key))
                && filter.matches(&message.md)
                && accept(&message.md)
        };
        if let Some(key) = filter.key {
            return (key > after && suits(key, self.get(key)?)).then_some(key);
        }
        let committed = self.queue.find(filter.tag(), after, &mut suits);
        let Some(own) = self.own_puts else { return committed };
        let own = own.puts.after(own.queue, filter.tag(), after);
        let mut earlier = own.take_while(|&key| committed.is_none_or(|other| key < other));
        earlier.find(|&key| self.get(key).is_some_and(|message| suits(key, message))).or(committed)
    }

    fn get(&self, key: Key) -> Option<&Message> {
        self.queue.get(key).or_else(|| {
            let own = self.own_puts.filter(|own| own.puts.contains(own.queue, key))?;
            self.queue.get_any(key).filter(|it| it.is_persistent() || !own.must_be_persistent)
        })
    }

    /// The pieces from `first` to the end of its message, or of its group, if all are there.
    fn pieces(&self, first: Key, whole_group: bool) -> Option<Vec<Key>> {
        let (mut keys, mut last) = (vec![first], self.get(first)?);
        while let Some(next) = Next::after(&last.md, last.length)
            && (whole_group || next.in_message())
        {
            let key = self.find(&Filter::piece(next), Key::START, |_| true)?;
            keys.push(key);
            last = self.get(key)?;
        }
        Some(keys)
    }
}
