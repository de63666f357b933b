//! Everything that a socket does because time has passed.

use std::time::{Duration, Instant};

use super::conversation::Conversation;
use super::socket::{Socket, Stage};
use super::{Limits, Shared};

/// A client with conversations has this much longer than the interval to send a heartbeat first.
const CLIENTS_HEAD_START: Duration = Duration::from_secs(5);

/// The most by which the wait for a heartbeat's answer exceeds the interval.
const MOST_PATIENCE: Duration = Duration::from_secs(60);

/// When things last happened on a socket.
#[derive(Debug)]
pub(super) struct Marks {
    pub heard: Instant,
    pub wrote: Instant,
    /// When output last left, or none waited.
    pub unread_since: Instant,
    pub segment_began: Instant,
    /// When the heartbeat was sent that nothing has followed yet.
    pub asked: Option<Instant>,
    /// Since when no conversation has been connected.
    pub unconnected_since: Option<Instant>,
    /// When the MQCONN that is held back may be checked.
    pub delayed_until: Option<Instant>,
}

impl Marks {
    pub fn new(now: Instant) -> Self {
        Self {
            heard: now,
            wrote: now,
            unread_since: now,
            segment_began: now,
            asked: None,
            unconnected_since: Some(now),
            delayed_until: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Timer {
    Delay,
    Get,
    Heartbeat,
    Silence,
    Handshake,
    Segment,
    Call,
    Stall,
}

impl Socket {
    pub fn deadline(&self, shared: &Shared) -> Option<Instant> {
        self.next_timer(shared).map(|(at, _)| at)
    }

    fn next_timer(&self, shared: &Shared) -> Option<(Instant, Timer)> {
        let (marks, limits) = (&self.marks, &shared.limits);
        let after = |start: Option<Instant>, limit| start?.checked_add(limit);
        let has_output = self.link.output.len() > 0;
        let stall = after(has_output.then_some(marks.unread_since), limits.stall);
        if self.stage == Stage::Closing {
            return Some((stall?, Timer::Stall));
        }
        let get = match self.link.terms.synchronous_get {
            true => self.conversations.values().filter_map(Conversation::deadline).min(),
            false => None,
        };
        // While input is held back, its lateness is not the client's.
        let listens = self.wants_input(shared);
        let mut next = self.liveness().filter(|_| listens && !has_output);
        let mut consider = |at: Option<Instant>, timer| {
            if let Some(at) = at.filter(|&at| next.is_none_or(|next| (at, timer) < next)) {
                next = Some((at, timer));
            }
        };
        consider(marks.delayed_until, Timer::Delay);
        consider(get, Timer::Get);
        consider(after(marks.unconnected_since, limits.handshake), Timer::Handshake);
        consider(stall, Timer::Stall);
        if listens {
            let partial = (!self.unhandled.is_empty()).then_some(marks.segment_began);
            consider(after(partial, limits.segment), Timer::Segment);
            for call in self.cut_calls.values() {
                consider(call.continued.checked_add(limits.segment), Timer::Segment);
                consider(call.began.checked_add(limits.call), Timer::Call);
            }
        }
        next
    }

    /// When to ask whether the client is alive, or to give up waiting for its answer.
    fn liveness(&self) -> Option<(Instant, Timer)> {
        let interval = self.link.terms.heartbeat.filter(|_| self.stage == Stage::Running)?;
        let marks = &self.marks;
        match marks.asked {
            Some(asked) => {
                let patience = interval + interval.min(MOST_PATIENCE);
                Some((asked.max(marks.wrote) + patience, Timer::Silence))
            }
            None if self.link.is_shared() => {
                Some((marks.heard + interval + CLIENTS_HEAD_START, Timer::Heartbeat))
            }
            // Without conversations, a client reads only while it waits for a reply.
            None => (self.conversations.values().any(Conversation::is_in_call))
                .then(|| (marks.heard + interval, Timer::Heartbeat)),
        }
    }

    /// Acts on every timer that has run out. Says whether the socket is to be given up, output
    /// and all.
    pub fn expire(&mut self, shared: &mut Shared) -> bool {
        let now = shared.now.instant;
        while let Some((_, timer)) = self.next_timer(shared).filter(|(at, _)| *at <= now) {
            let Limits { handshake, segment, call, stall, .. } = shared.limits;
            let check = match timer {
                Timer::Delay => {
                    self.marks.delayed_until = None;
                    self.resume(shared);
                    continue;
                }
                Timer::Get => {
                    self.each_conversation(shared, Conversation::serve);
                    continue;
                }
                Timer::Heartbeat => {
                    self.link.heartbeat(true);
                    self.marks.asked = Some(now);
                    continue;
                }
                Timer::Silence => "a heartbeat was not answered".to_owned(),
                Timer::Handshake => format!("no successful MQCONN within {handshake:?}"),
                Timer::Segment => format!("a segment took longer than {segment:?}"),
                Timer::Call => format!("a call took longer than {call:?}"),
                Timer::Stall => format!("the client has read nothing for {stall:?}"),
            };
            self.fail(shared, fault!(TIMEOUT, "{check}"));
            return timer == Timer::Stall;
        }
        false
    }

    /// Goes on with what was held back, and starts the client's time afresh.
    pub fn resume(&mut self, shared: &mut Shared) {
        let now = shared.now.instant;
        (self.marks.heard, self.marks.segment_began) = (now, now);
        self.cut_calls.values_mut().for_each(|call| call.continued = now);
        self.each_conversation(shared, Conversation::serve);
        self.receive(shared, &[]);
    }
}
