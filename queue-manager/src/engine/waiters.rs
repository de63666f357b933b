//! Gets that wait, and which of them a message wakes.
//!
//! A message wakes every browser that may want it, but only one of the gets that would remove it.
//! If that one leaves it on the queue, the next is woken, and so on through all who were waiting
//! when it came. Those who began later have seen it already.

use std::collections::{BTreeMap, VecDeque};

use mqlet_core::mqi::Handle;

use super::catalog::ObjectId;
use super::queue::{Key, Message, Tag};
use super::{ConnectionId, Engine};

pub(super) type HandleId = (ConnectionId, Handle);

/// What a get waits for.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub queue: ObjectId,
    pub tag: Option<Tag>,
    pub browses: bool,
    /// It wants whole groups or messages, so any piece may be the one that it lacks.
    pub assembles: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Taker,
    Browser,
    Assembler,
}

/// Those who wait for the same thing.
type Line = (ObjectId, Role, Option<Tag>);

impl Wish {
    fn lines(self) -> impl Iterator<Item = Line> {
        let role = if self.browses { Role::Browser } else { Role::Taker };
        let pieces = self.assembles.then_some((self.queue, Role::Assembler, None));
        [(self.queue, role, self.tag)].into_iter().chain(pieces)
    }
}

/// A message that is shown to the takers whose turn is below `horizon`, one at a time.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    queue: ObjectId,
    key: Key,
    horizon: u64,
}

enum State {
    Waiting { wish: Wish, turn: u64 },
    Woken { offer: Option<Offer>, turn: u64 },
}

#[derive(Default)]
pub(super) struct Waiters {
    states: BTreeMap<HandleId, State>,
    lines: BTreeMap<(Line, u64), HandleId>,
    /// Not yet told to the driver. An entry whose turn is over is stale.
    woken: VecDeque<(HandleId, u64)>,
    turns: u64,
}

impl Waiters {
    pub fn add(&mut self, handle: HandleId, wish: Wish) {
        let turn = self.turns;
        self.turns += 1;
        self.lines.extend(wish.lines().map(|line| ((line, turn), handle)));
        self.states.insert(handle, State::Waiting { wish, turn });
    }

    /// Ends a handle's wait. What it was woken for must be passed on.
    pub fn remove(&mut self, handle: HandleId) -> Option<Offer> {
        match self.states.remove(&handle)? {
            State::Waiting { wish, turn } => {
                wish.lines().for_each(|line| _ = self.lines.remove(&(line, turn)));
                None
            }
            State::Woken { offer, .. } => offer,
        }
    }

    pub fn any_woken(&self) -> bool {
        !self.woken.is_empty()
    }

    fn wake(&mut self, handle: HandleId, offer: Option<Offer>) {
        if let Some(&State::Waiting { turn, .. }) = self.states.get(&handle) {
            self.remove(handle);
            self.states.insert(handle, State::Woken { offer, turn });
            self.woken.push_back((handle, turn));
        }
    }

    fn first_in(&self, line: Line, horizon: u64) -> Option<HandleId> {
        self.lines.range((line, 0)..(line, horizon)).next().map(|(_, &handle)| handle)
    }

    fn wake_line(&mut self, line: Line) {
        while let Some(handle) = self.first_in(line, self.turns) {
            self.wake(handle, None);
        }
    }

    pub fn wake_queue(&mut self, queue: ObjectId) {
        let start = ((queue, Role::Taker, None), 0);
        while let Some((&(line, _), _)) = self.lines.range(start..).next()
            && line.0 == queue
        {
            self.wake_line(line);
        }
    }

    pub fn wake_all(&mut self) {
        while let Some((&(line, _), _)) = self.lines.first_key_value() {
            self.wake_line(line);
        }
    }

    /// A message has become available.
    pub fn announce(&mut self, queue: ObjectId, key: Key, message: &Message) {
        if self.lines.is_empty() {
            return;
        }
        for tag in message.tags().map(Some).chain([None]) {
            self.wake_line((queue, Role::Browser, tag));
        }
        if !message.md.group_id().is_none() {
            self.wake_line((queue, Role::Assembler, None));
        }
        self.offer(Offer { queue, key, horizon: self.turns }, message);
    }

    /// As in IBM MQ, a get that asks for this very message comes before one that takes any.
    fn offer(&mut self, offer: Offer, message: &Message) {
        let mut tags = message.tags().map(Some).chain([None]);
        let first =
            tags.find_map(|tag| self.first_in((offer.queue, Role::Taker, tag), offer.horizon));
        if let Some(handle) = first {
            self.wake(handle, Some(offer));
        }
    }
}

impl Engine {
    /// A waiting get that may now end. Repeat it, or else [cancel](Self::cancel_wait) it: until
    /// then, no other get is woken for its message.
    pub fn next_woken(&mut self) -> Option<(ConnectionId, Handle)> {
        let Waiters { woken, states, .. } = &mut self.waiters;
        let mut all = std::iter::from_fn(|| woken.pop_front());
        let current = |(handle, then): &(HandleId, u64)| matches!(states.get(handle), Some(State::Woken { turn, .. }) if turn == then);
        all.find(current).map(|(handle, _)| handle)
    }

    /// Ends the wait on a handle, if there is one.
    pub fn cancel_wait(&mut self, connection: ConnectionId, handle: Handle) {
        let offer = self.waiters.remove((connection, handle));
        self.pass_on(offer);
    }

    pub(super) fn pass_on(&mut self, offer: Option<Offer>) {
        if let Some(offer) = offer
            && let Some(message) = self.queues.get(&offer.queue).and_then(|q| q.get(offer.key))
        {
            self.waiters.offer(offer, message);
        }
    }
}
