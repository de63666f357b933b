//! The server's side of the client channel. It opens no socket and reads no clock: the same bytes
//! at the same times give the same bytes back, so a simulation can drive it as the listener does.
//!
//! A driver goes round this loop:
//!
//! 1. Report what happened: [`accept`](Channels::accept), [`handle_input`](Channels::handle_input),
//!    [`handle_closed`](Channels::handle_closed), [`handle_timeout`](Channels::handle_timeout).
//! 2. [`flush`](Channels::flush), which stores the work of all those calls in one batch and only
//!    then releases the replies that depend on it.
//! 3. For each [`poll_ready`](Channels::poll_ready), write its [`output`](Channels::output), tell
//!    [`handle_sent`](Channels::handle_sent), and close the socket if it
//!    [`should_close`](Channels::should_close). If there was any, go back to 2.
//! 4. Sleep until a socket is ready, or until [`poll_timeout`](Channels::poll_timeout).
//!
//! A segment that is malformed, out of order or past one of the [`Limits`] ends its channel with
//! an error STATUS, and what the channel had not committed is backed out.

#[macro_use]
mod fault;

mod admission;
mod attributes;
mod connect;
mod conversation;
mod delivery;
mod get;
mod input;
mod joined;
mod limits;
mod link;
mod negotiation;
mod open;
mod output;
mod put;
mod records;
mod room;
mod security;
mod shared;
mod socket;
mod spares;
mod spi;
mod timers;
mod xa;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::IoSlice;
use std::net::SocketAddr;
use std::time::{Duration, Instant, SystemTime};

pub use limits::Limits;
use room::MODEST_BYTES;
use shared::Shared;
use socket::{Socket, Stage};

use crate::engine::{Engine, Settled, Timestamp};
use crate::store::StoreError;

/// Names one socket's channel. Later ones have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChannelId(pub u64);

/// The other end of a socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peer {
    /// Where it is.
    pub address: SocketAddr,
    /// Whether the bytes travel inside TLS.
    pub is_encrypted: bool,
}

/// The time, as the driver tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Now {
    /// For timers. Only differences count, so a simulation may start at any instant.
    pub instant: Instant,
    /// For the dates and expiry of messages.
    pub wall: Timestamp,
}

impl Now {
    /// Reads the system's clocks.
    pub fn from_clocks() -> Self {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self { instant: Instant::now(), wall: Timestamp(since_1970.as_millis() as u64) }
    }
}

impl std::ops::Add<Duration> for Now {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        let wall = Timestamp(self.wall.0 + time.as_millis() as u64);
        Self { instant: self.instant + time, wall }
    }
}

/// All channels of one queue manager.
#[derive(Debug)]
pub struct Channels {
    shared: Shared,
    entries: BTreeMap<ChannelId, Box<Entry>>,
    last_id: u64,
    /// An alarm may be early, so that a busy socket need not move it with each call.
    alarms: BTreeSet<(Instant, ChannelId)>,
    ready: VecDeque<ChannelId>,
    /// The sockets that are open with no connection, which are the first to make room.
    unconnected: BTreeSet<ChannelId>,
    /// The sum of what each entry has in transit.
    in_transit: usize,
    /// When quiescing gives way to the end.
    ends_at: Option<Instant>,
}

#[derive(Debug)]
struct Entry {
    socket: Socket,
    alarm: Option<Instant>,
    in_transit: usize,
    is_ready: bool,
    /// It closes whether or not its output could be written.
    is_given_up: bool,
}

impl Channels {
    /// Serves `engine`.
    pub fn new(engine: Engine, limits: Limits, now: Now) -> Self {
        Self {
            shared: Shared::new(engine, limits, now),
            entries: BTreeMap::new(),
            last_id: 0,
            alarms: BTreeSet::new(),
            ready: VecDeque::new(),
            unconnected: BTreeSet::new(),
            in_transit: 0,
            ends_at: None,
        }
    }

    /// The queue manager.
    pub fn engine(&self) -> &Engine {
        &self.shared.engine
    }

    /// The queue manager, to change. [`flush`](Self::flush) afterwards.
    pub fn engine_mut(&mut self, now: Now) -> &mut Engine {
        self.shared.tell_time(now);
        self.shared.note_changed_definitions();
        &mut self.shared.engine
    }

    /// A socket has been opened.
    pub fn accept(&mut self, now: Now, peer: Peer) -> ChannelId {
        let most = self.shared.limits.connections;
        let has_room = self.entries.len() < most || self.make_room(now);
        self.last_id += 1;
        let id = ChannelId(self.last_id);
        let socket = Socket::new(now.instant, id, peer);
        let entry =
            Entry { socket, alarm: None, in_transit: 0, is_ready: false, is_given_up: false };
        self.entries.insert(id, Box::new(entry));
        self.unconnected.insert(id);
        self.with(now, id, |entry, shared| {
            if !has_room {
                let fault = fault!(CHANNEL_UNAVAILABLE, "all {most} connections are in use");
                entry.socket.fail(shared, fault);
            }
        });
        id
    }

    /// Whether to read from the socket. While this is false, input is only stored.
    pub fn wants_input(&self, id: ChannelId) -> bool {
        self.entries.get(&id).is_some_and(|entry| entry.socket.wants_input(&self.shared))
    }

    /// Takes bytes from the client, cut anywhere.
    pub fn handle_input(&mut self, now: Now, id: ChannelId, bytes: &[u8]) {
        self.with(now, id, |Entry { socket, .. }, shared| {
            (socket.marks.heard, socket.marks.asked) = (now.instant, None);
            socket.receive(shared, bytes);
        });
    }

    /// A TLS handshake is over. Tell this before any input.
    #[cfg(feature = "tls")]
    pub fn handle_secured(&mut self, now: Now, id: ChannelId, session: mqlet_tls::Session) {
        self.with(now, id, |Entry { socket, .. }, _| {
            (socket.client.peer.is_encrypted, socket.client.session) = (true, Some(session));
        });
    }

    /// The socket has closed, or broken. The channel is forgotten.
    pub fn handle_closed(&mut self, now: Now, id: ChannelId) {
        self.shared.tell_time(now);
        let Some(mut entry) = self.entries.remove(&id) else { return };
        entry.socket.hang_up(&mut self.shared);
        self.in_transit -= entry.in_transit;
        entry.alarm.map(|at| self.alarms.remove(&(at, id)));
        self.unconnected.remove(&id);
    }

    /// When [`handle_timeout`](Self::handle_timeout) may next have something to do.
    pub fn poll_timeout(&self) -> Option<Instant> {
        let Shared { engine, now, spares, .. } = &self.shared;
        let expiry = engine.next_deadline().and_then(|at| {
            now.instant.checked_add(Duration::from_millis(at.0.saturating_sub(now.wall.0)))
        });
        let alarm = self.alarms.first().map(|&(at, _)| at);
        [expiry, alarm, self.ends_at, spares.deadline].into_iter().flatten().min()
    }

    /// Acts on every timer that has run out.
    pub fn handle_timeout(&mut self, now: Now) {
        self.shared.tell_time(now);
        self.shared.spares.tidy(now.instant);
        while let Some(&(at, id)) = self.alarms.first()
            && at <= now.instant
        {
            self.alarms.pop_first();
            self.with(now, id, |entry, shared| {
                entry.alarm = None;
                entry.is_given_up |= entry.socket.expire(shared);
            });
        }
        if self.ends_at.take_if(|at| *at <= now.instant).is_some() {
            self.with_each(now, |entry, shared| {
                entry.socket.fail(shared, fault!(QUEUE_MANAGER_ENDING, "the queue manager ends"));
                entry.is_given_up = true;
            });
        }
    }

    /// Answers the gets that waited for what has come, writes one batch to the store, and releases
    /// the replies that waited for it.
    ///
    /// After an error nobody knows what was stored: send nothing more, and start a new engine.
    pub fn flush(&mut self, now: Now) -> Result<(), StoreError> {
        self.shared.tell_time(now);
        loop {
            if crate::pcf::serve(&mut self.shared.engine) {
                self.shared.note_changed_definitions();
            }
            while let Some((place, wake)) = self.shared.next_wake() {
                self.with(now, place.channel, |entry, shared| {
                    _ = entry.socket.conversation(shared, place.conversation, |it, context| {
                        it.wake(context, wake);
                    });
                });
            }
            if !self.shared.engine.has_work() {
                self.shared.spares.tidy(now.instant);
                return Ok(());
            }
            // A message that the store has failed is not sent, which may end a client's backlog.
            let mut relieved = Vec::new();
            for Settled { ticket, result, .. } in self.shared.engine.flush()? {
                let Some(id) = self.shared.tickets.remove(&ticket) else { continue };
                self.with(now, id, |Entry { socket, .. }, shared| {
                    let was_backed_up = socket.link.is_backed_up(&shared.limits);
                    socket.settle(ticket, result);
                    if was_backed_up && !socket.link.is_backed_up(&shared.limits) {
                        relieved.push(id);
                    }
                });
            }
            for id in relieved {
                self.with(now, id, |entry, shared| entry.socket.resume(shared));
            }
        }
    }

    /// A channel that has output, should close, or wants input again.
    pub fn poll_ready(&mut self) -> Option<ChannelId> {
        loop {
            let id = self.ready.pop_front()?;
            if let Some(entry) = self.entries.get_mut(&id) {
                entry.is_ready = false;
                return Some(id);
            }
        }
    }

    /// Has [`poll_ready`](Self::poll_ready) name a channel again, whose socket had been full.
    pub fn handle_writable(&mut self, id: ChannelId) {
        self.with(self.shared.now, id, |_, _| {});
    }

    /// Points `slices` at the next bytes for the client, and says how many slices that takes.
    pub fn output<'a>(&'a self, id: ChannelId, slices: &mut [IoSlice<'a>]) -> usize {
        // A call may have written to the store by itself, and its "failed" could be untrue.
        let entry = self.entries.get(&id).filter(|_| !self.shared.engine.is_in_doubt());
        entry.map_or(0, |entry| entry.socket.link.output.fill(slices))
    }

    /// The socket has taken the first `count` bytes of the [`output`](Self::output).
    pub fn handle_sent(&mut self, now: Now, id: ChannelId, count: usize) {
        self.with(now, id, |Entry { socket, .. }, shared| {
            let was_backed_up = socket.link.is_backed_up(&shared.limits);
            socket.link.output.advance(count);
            (socket.marks.wrote, socket.marks.unread_since) = (now.instant, now.instant);
            if was_backed_up && !socket.link.is_backed_up(&shared.limits) {
                socket.resume(shared);
            }
        });
    }

    /// Whether to close the socket, once it has taken what it can of the output.
    pub fn should_close(&self, id: ChannelId) -> bool {
        self.entries.get(&id).is_none_or(|entry| entry.should_close())
    }

    /// Begins an orderly end. New channels are refused and clients are asked to finish; after
    /// `grace`, those that remain are ended. A second call can only bring the end nearer.
    pub fn quiesce(&mut self, now: Now, grace: Duration) {
        self.ends_at = self.ends_at.into_iter().chain(now.instant.checked_add(grace)).min();
        if std::mem::replace(&mut self.shared.is_quiescing, true) {
            return;
        }
        self.shared.engine.quiesce();
        while self.make_room(now) {}
        self.with_each(now, |Entry { socket, .. }, _| {
            if socket.stage == Stage::Running && socket.link.is_shared() {
                socket.link.announce_quiescing();
            }
        });
    }

    /// Whether it has quiesced, and the last socket has closed.
    pub fn has_ended(&self) -> bool {
        self.shared.is_quiescing && self.entries.is_empty()
    }

    fn with_each(&mut self, now: Now, mut work: impl FnMut(&mut Entry, &mut Shared)) {
        let ids: Vec<_> = self.entries.keys().copied().collect();
        ids.into_iter().for_each(|id| self.with(now, id, &mut work));
    }

    fn with(&mut self, now: Now, id: ChannelId, work: impl FnOnce(&mut Entry, &mut Shared)) {
        self.update(now, id, work);
        self.shed(now);
    }

    /// Works on one channel, then brings up to date what is kept about it here.
    fn update(&mut self, now: Now, id: ChannelId, work: impl FnOnce(&mut Entry, &mut Shared)) {
        self.shared.tell_time(now);
        let Some(entry) = self.entries.get_mut(&id) else { return };
        if entry.socket.link.output.len() == 0 {
            entry.socket.marks.unread_since = now.instant;
        }
        let wanted_input = entry.socket.wants_input(&self.shared);
        work(entry, &mut self.shared);

        let socket = &mut entry.socket;
        // Nothing is kept waiting for a client that has not connected.
        if socket.marks.unconnected_since.is_some() && socket.client.connections == 0 {
            if socket.in_transit() > MODEST_BYTES {
                let fault = fault!(PROTOCOL_ERROR, "it floods a channel that has not connected");
                socket.fail(&mut self.shared, fault);
            }
            entry.is_given_up |= socket.stage == Stage::Closing && !socket.link.is_holding();
        }
        self.in_transit -= entry.in_transit;
        entry.in_transit = if entry.is_given_up { 0 } else { socket.in_transit() };
        self.in_transit += entry.in_transit;
        let has_output = socket.link.output.len() > 0;
        let is_unconnected = socket.stage != Stage::Closing && socket.client.connections == 0;
        if is_unconnected && socket.marks.unconnected_since.is_none() {
            socket.marks.unconnected_since = Some(now.instant);
            self.unconnected.insert(id);
        } else if !is_unconnected && socket.marks.unconnected_since.take().is_some() {
            self.unconnected.remove(&id);
        }
        let wants_again = socket.wants_input(&self.shared) && !wanted_input;
        if let Some(at) = socket.deadline(&self.shared).filter(|_| !entry.is_given_up)
            && entry.alarm.is_none_or(|alarm| at < alarm)
        {
            entry.alarm.replace(at).map(|old| self.alarms.remove(&(old, id)));
            self.alarms.insert((at, id));
        }
        if (has_output || wants_again || entry.should_close()) && !entry.is_ready {
            entry.is_ready = true;
            self.ready.push_back(id);
        }
    }
}

impl Entry {
    fn should_close(&self) -> bool {
        self.is_given_up || (self.socket.stage == Stage::Closing && self.socket.link.is_drained())
    }
}
