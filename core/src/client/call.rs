//! What a call is, and the record of the one in flight.

use super::machine::Machine;
use super::transaction::Effect;
use super::{Cause, Error, Outcome};
use crate::layout::{Reader, Writer};
use crate::mqi::{Handle, Reason};
use crate::wire::SegmentType;

/// An MQI call, or several that make one operation.
///
/// A call is a view of its arguments. The progress of the basic ones is kept in the
/// [`Connection`](super::Connection), so a driver may build the view anew for each poll. A program
/// links only the calls that it names.
///
/// Only this crate can write a request; the methods are for calls that wrap other calls.
pub trait Call {
    /// Writes the body of the next request, or ends the call.
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>);

    /// Reads the body of a reply. Unless it says otherwise, the call ends as the reply's API
    /// header says.
    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        let _ = (machine, body);
    }

    /// As [`Source::chunk`](super::Source::chunk), for the data of its request.
    fn chunk(&mut self, offset: usize) -> &[u8] {
        let _ = offset;
        &[]
    }

    /// As [`Sink::space`](super::Sink::space), for the data of its reply.
    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        let _ = (offset, total);
        &mut []
    }

    /// Sees the result before the driver does. One made of several goes on to the next here.
    fn conclude(&mut self, machine: &mut Machine) {
        let _ = machine;
    }
}

pub(super) type CallResult = Result<Reply, Error>;

/// A call that is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Reply {
    /// The reason of a warning, or [`Reason::NONE`].
    pub warning: Reason,
    /// After a get, the length of the whole message. It exceeds what was received only if
    /// truncation was accepted.
    pub length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Phase {
    /// No call is in flight.
    Idle,
    /// Its next request has yet to be written.
    Ready,
    Sending,
    Awaiting,
    /// Its result stands, once the segment coming in has been read to its end.
    Finished,
}

/// How the call in flight ends, as far as is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Nothing is known. A call that expects no reply ends so, and is done.
    Open,
    Done,
    NotDone,
    InDoubt,
}

/// The call in flight. All zeros is no call, and small fields come first: both make for less code.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Progress {
    pub phase: Phase,
    /// The phase that follows sending.
    pub after_sending: Phase,
    /// Which of its requests the call is at, in its own numbering from 0.
    pub step: u8,
    pub verdict: Verdict,
    pub effect: Effect,
    /// A request whose effect lasts may have reached the queue manager.
    pub at_risk: bool,
    /// Whether a request of the call has gone out.
    pub has_sent: bool,
    /// A get's message has begun to arrive.
    pub has_message: bool,
    /// The call is a commit that backs out instead.
    pub is_undoing: bool,
    /// The type of segment that answers the request.
    pub expects: SegmentType,
    /// The handle in the reply's API header.
    pub handle: Handle,
    /// What the API header's call length adds for the reply.
    pub reply_room: u32,
    /// How much longer than usual the reply may take.
    pub patience: u32,
    /// The verdict's warning or failure.
    pub reason: Reason,
    /// The [`Reply::length`] of a call that is done.
    pub length: usize,
    cause: Cause,
}

impl Progress {
    #[inline(always)]
    pub const fn new() -> Self {
        Self {
            phase: Phase::Idle,
            after_sending: Phase::Idle,
            step: 0,
            verdict: Verdict::Open,
            effect: Effect::None,
            at_risk: false,
            has_sent: false,
            has_message: false,
            is_undoing: false,
            expects: SegmentType(0),
            handle: Handle::NONE,
            reply_room: 0,
            patience: 0,
            reason: Reason::NONE,
            length: 0,
            cause: Cause::Misuse,
        }
    }

    /// Begins a call.
    #[inline(always)]
    pub fn restart(&mut self) {
        *self = const { Self::new() };
        self.phase = Phase::Ready;
    }

    /// Goes on to another request.
    pub fn proceed(&mut self, step: u8) {
        self.phase = Phase::Ready;
        self.step = step;
    }

    /// A request may have reached the queue manager.
    #[inline(always)]
    pub fn note_sent(&mut self) {
        self.has_sent = true;
        if self.effect.lasts() {
            self.at_risk = true;
        }
    }

    pub fn succeeded(&self) -> bool {
        self.verdict == Verdict::Done
    }

    pub fn failed(&self) -> bool {
        matches!(self.verdict, Verdict::NotDone | Verdict::InDoubt)
    }

    /// The reason that the call fails with, if it is known to fail.
    pub fn failure(&self) -> Option<Reason> {
        self.failed().then_some(self.reason)
    }

    /// Ends the call with nothing done.
    #[inline(never)]
    pub fn fail(&mut self, reason: Reason, cause: Cause) {
        (self.phase, self.verdict) = (Phase::Finished, Verdict::NotDone);
        (self.reason, self.cause) = (reason, cause);
    }

    /// Ends the call, since its unit of work cannot be committed whole.
    #[inline(never)]
    pub fn fail_incomplete(&mut self) {
        self.fail(Reason::BACKED_OUT, Cause::Incomplete);
    }

    /// Ends the call as done.
    pub fn succeed(&mut self, warning: Reason, length: usize) {
        (self.phase, self.verdict) = (Phase::Finished, Verdict::Done);
        (self.reason, self.length) = (warning, length);
    }

    /// Takes back the verdict, since the call goes on or its reply cannot be trusted.
    pub fn reopen(&mut self) {
        (self.verdict, self.reason) = (Verdict::Open, Reason::NONE);
    }

    /// The reverse of [`result`](Self::result).
    pub fn settle(&mut self, result: CallResult) {
        match result {
            Ok(reply) => self.succeed(reply.warning, reply.length),
            Err(error) => {
                self.fail(error.reason, error.cause);
                if error.is_in_doubt() {
                    self.verdict = Verdict::InDoubt;
                }
            }
        }
    }

    #[inline(always)]
    pub fn result(&self) -> CallResult {
        let outcome = match self.verdict {
            Verdict::Open | Verdict::Done => {
                return Ok(Reply { warning: self.reason, length: self.length });
            }
            Verdict::NotDone => Outcome::NotDone,
            Verdict::InDoubt => Outcome::InDoubt,
        };
        Err(Error { reason: self.reason, outcome, cause: self.cause })
    }
}
