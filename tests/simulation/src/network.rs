//! TCP as a program sees it: bytes arrive in order, in any pieces, late, or from some byte on never.

use std::collections::VecDeque;

use crate::history::Moment;
use crate::world::{Health, World, below};

pub const NEVER: u64 = u64::MAX;

/// How long it takes the operating system to give up on a silent peer, in milliseconds.
pub const KEEPALIVE: u64 = 400_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Client,
    Server,
}

/// The connection has been closed or reset.
pub struct Ended;

/// One direction of a connection.
pub struct Pipe {
    /// All that the writer has offered, whether or not it arrives.
    pub bytes: Vec<u8>,
    /// How many the reader has taken.
    pub read: usize,
    /// When the bytes up to each offset arrive.
    flights: VecDeque<(u64, usize)>,
    /// When the reader finds the end, after the last flight. From when this is set, nothing more
    /// gets in.
    ends_at: u64,
    /// Only the keepalive ends it.
    pub is_silent: bool,
}

impl Pipe {
    fn new() -> Self {
        let (bytes, flights) = (Vec::with_capacity(8192), VecDeque::new());
        Self { bytes, read: 0, flights, ends_at: NEVER, is_silent: false }
    }

    fn last_arrival(&self) -> u64 {
        self.flights.back().map_or(0, |flight| flight.0)
    }

    fn launch(&mut self, arrival: u64, end: usize) {
        let launched = self.flights.back().map_or(self.read, |flight| flight.1);
        if self.ends_at == NEVER && end > launched {
            self.flights.push_back((arrival.max(self.last_arrival()), end));
        }
    }

    fn end(&mut self, now: u64, after: u64) {
        if self.ends_at == NEVER {
            (self.ends_at, self.is_silent) = (now + after, after == KEEPALIVE);
        }
    }
}

pub struct Link {
    /// From the client, and from the server.
    pipes: [Pipe; 2],
    /// The most bytes that are written and unread.
    window: usize,
    /// The most bytes that one read or write moves.
    grain: usize,
    /// The most milliseconds that a write takes to arrive.
    latency: u64,
    /// The sum of all the time that its bytes were held up.
    pub delay: u64,
    /// A fault has touched it, so it may break.
    pub is_troubled: bool,
    /// The server must find out by itself that the client has gone.
    pub has_heartbeats: bool,
    /// Until then, the server has surely kept its unit of work.
    pub kept_until: Moment,
    /// By then, the server has surely let go of it.
    pub closed_at: Moment,
}

impl Link {
    pub fn from(&self, side: Side) -> &Pipe {
        &self.pipes[side as usize]
    }

    pub fn to(&self, side: Side) -> &Pipe {
        &self.pipes[1 - side as usize]
    }

    pub fn readable_at(&self, side: Side) -> u64 {
        self.to(side).flights.front().map_or(self.to(side).ends_at, |flight| flight.0)
    }

    pub fn writable_at(&self, side: Side) -> u64 {
        if self.room(side) > 0 { 0 } else { self.to(side).ends_at }
    }

    /// How long it takes until all that is on its way has arrived.
    pub fn backlog(&self, now: u64) -> u64 {
        self.pipes.iter().map(|pipe| pipe.last_arrival().saturating_sub(now)).sum()
    }

    fn room(&self, side: Side) -> usize {
        self.window.saturating_sub(self.from(side).bytes.len() - self.from(side).read)
    }
}

impl World {
    /// A new connection, unless nothing listens.
    pub fn dial(&mut self) -> Option<usize> {
        (self.server != Health::Down).then_some(())?;
        // A server that stops reading needs the room of a real socket, or both sides may block.
        let narrowest = if self.plan.is_server_tight { 4096 } else { 100 };
        let finest = if self.one_in(200) { 1 } else { 300 };
        let link = Link {
            pipes: [Pipe::new(), Pipe::new()],
            window: self.pick(&[narrowest, 4096, 4096, 65_536, 65_536, 65_536, 65_536, 65_536]),
            grain: self.pick(&[finest, 2000, 1 << 20, 1 << 20]),
            latency: self.pick(&[0, 0, 2, 10]),
            delay: 0,
            is_troubled: self.server == Health::Ailing,
            has_heartbeats: false,
            kept_until: Moment::NEVER,
            closed_at: Moment::NEVER,
        };
        self.links.push(link);
        Some(self.links.len() - 1)
    }

    /// Gives 0 if there is no room. A write that fails may have sent anything that it offered.
    pub fn write(&mut self, index: usize, side: Side, parts: &[&[u8]]) -> Result<usize, Ended> {
        let link = &mut self.links[index];
        let (room, has_ended) = (link.room(side), link.to(side).ends_at <= self.now);
        let bytes = &mut link.pipes[side as usize].bytes;
        let start = bytes.len();
        if room == 0 && !has_ended {
            return Ok(0);
        }
        parts.iter().for_each(|part| bytes.extend_from_slice(part));
        if has_ended {
            return Err(Ended);
        }
        let end = bytes.len().min(start + room.min(1 + below(&mut self.rng, link.grain)));
        let latency = self.rng.u64(..=link.latency);
        link.delay += latency;
        // Narrow links make many writes, and must not use up the faults while they connect.
        let is_small = end - start < 28 && link.grain < 28 && !self.one_in(50);
        let mut arrival = self.now + latency;
        if !is_small && self.is_unlucky(self.plan.network_fault_odds) {
            let anywhere = start + below(&mut self.rng, end - start);
            let offset = self.pick(&[start, anywhere, anywhere, end - 1, end]);
            self.links[index].pipes[side as usize].launch(arrival, offset);
            arrival += self.strike(index, side, offset);
        }
        let link = &mut self.links[index];
        link.pipes[side as usize].launch(arrival, end);
        if link.to(side).ends_at <= self.now {
            return Err(Ended);
        }
        link.pipes[side as usize].bytes.truncate(end);
        Ok(end - start)
    }

    /// Befalls the bytes from `side` at `offset`, and says how long those after it are held up.
    fn strike(&mut self, index: usize, side: Side, offset: usize) -> u64 {
        let (kind, delay) = match self.rng.u32(..4) {
            0 => ("delay", self.pick(&[500, 2_500, 5_000, 8_000, 35_000])),
            1 => {
                self.links[index].pipes[side as usize].end(self.now, KEEPALIVE);
                ("silence one way", 0)
            }
            _ => {
                self.cut(index);
                (if side == Side::Client { "cut in a request" } else { "cut in a reply" }, 0)
            }
        };
        let link = &mut self.links[index];
        (link.is_troubled, link.delay) = (true, link.delay + delay);
        self.note_fault(kind, format_args!(": link {index}, {side:?}'s byte {offset}, {delay} ms"));
        delay
    }

    /// Breaks a connection. Each side finds out in its own time, if at all.
    pub fn cut(&mut self, index: usize) {
        self.links[index].is_troubled = true;
        for direction in 0..2 {
            let after = self.pick(&[0, 0, 20, 3_000, KEEPALIVE]);
            self.links[index].pipes[direction].end(self.now, after);
        }
    }

    pub fn close(&mut self, index: usize, side: Side) {
        let link = &mut self.links[index];
        link.pipes[side as usize].end(self.now, link.latency);
    }

    /// Gives no bytes if none have come.
    pub fn read(&mut self, index: usize, side: Side, room: usize) -> Result<&[u8], Ended> {
        let link = &mut self.links[index];
        let pipe = &mut link.pipes[1 - side as usize];
        if pipe.flights.is_empty() && pipe.ends_at <= self.now {
            return Err(Ended);
        }
        let start = pipe.read;
        let most = start + room.min(1 + below(&mut self.rng, link.grain));
        while let Some(&(arrival, end)) = pipe.flights.front()
            && arrival <= self.now
        {
            pipe.read = end.min(most);
            if end > most {
                break;
            }
            pipe.flights.pop_front();
        }
        Ok(&pipe.bytes[start..pipe.read])
    }
}
