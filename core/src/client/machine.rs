//! The loop that runs a call, its timers, and its end. `output` does requests, and `input` replies.

use super::call::{CallResult, Phase, Progress, Verdict};
use super::link::{Link, State};
use super::segment::{Offer, Part, Receiver, Sender};
use super::time::{NEVER, Timer, Timers};
use super::transaction::{Coordination, Effect, Endings};
use super::{Call, Cause, HAS_CONVERSATIONS, Instant, Timeout, UnitOfWork};
use crate::mqi::{GetOptions, Handle, Reason};
use crate::wire::{Control, Header, SegmentType};

/// All of a [`Connection`](super::Connection) but its buffer. A [`Call`] passes it on.
// The most used fields come first, where Thumb's short instructions reach them.
#[derive(Debug)]
#[repr(C)]
pub struct Machine {
    pub(super) work: UnitOfWork,
    /// The adapter holds a message got under syncpoint that its user has not seen.
    pub(super) is_withholding: bool,
    /// Bytes have moved since the last poll, or it was the caller who held them up.
    pub(super) has_moved: bool,
    /// The caller has asked the call to stop waiting.
    pub(super) is_interrupted: bool,
    #[cfg(feature = "xa")]
    pub(super) xa: super::xa::Association,
    pub(super) call: Progress,
    pub(super) sender: Sender,
    pub(super) timers: Timers,
    pub(super) receiver: Receiver,
    pub(super) link: Link,
    /// Stands for the exactly-once sender whose batch awaits its marker; 0 for none.
    pub(super) batch: u32,
    pub(super) endings: Endings,
    /// Set when a call starts, for one made of several to clear.
    pub(super) is_new_call: bool,
    /// The handle that the call in flight is closing.
    pub(super) closing: Handle,
    /// Why a cancelled close was refused, while a plain one follows it.
    pub(super) close_refusal: Reason,
}

#[cfg(feature = "defmt")]
impl defmt::Format for Machine {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "link {}, call {}, work {}", self.link.state, self.call.phase, self.work);
    }
}

/// What the driver lends the machine for one poll.
pub(super) struct Loan<'a> {
    pub now: Instant,
    pub buffer: &'a mut [u8],
    pub call: &'a mut dyn Call,
}

/// What the machine cannot go on without.
pub(super) enum Need {
    Send,
    Receive,
    /// The call has its result, or there is no call and the connection has ended.
    Nothing,
}

impl Machine {
    /// All zeros, which takes no code to make. Connecting fills it in.
    pub(super) const NEW: Self = Self {
        link: Link::new(),
        sender: Sender::new(),
        receiver: Receiver::new(),
        work: UnitOfWork::None,
        is_withholding: false,
        endings: Endings::NONE,
        is_new_call: false,
        closing: Handle::NONE,
        close_refusal: Reason::NONE,
        is_interrupted: false,
        batch: 0,
        #[cfg(feature = "xa")]
        xa: super::xa::Association::NONE,
        call: Progress::new(),
        timers: Timers::new(),
        has_moved: false,
    };

    /// Does all that needs no I/O.
    pub(super) fn advance(&mut self, loan: &mut Loan<'_>) -> Need {
        self.timers.advance(loan.now);
        if core::mem::take(&mut self.has_moved) {
            self.note_movement();
        }
        loop {
            let is_live = self.link.is_live();
            if self.sender.is_busy() {
                if self.sender.sent >= self.sender.length {
                    self.segment_sent(loan);
                    continue;
                }
            } else if is_live && self.read(loan) {
                continue;
            } else if self.receiver.is_between_bodies() {
                if self.call.phase == Phase::Ready {
                    self.write_request(loan);
                    continue;
                }
                if self.call.phase == Phase::Finished {
                    self.conclude(loan);
                    if self.call.phase != Phase::Finished {
                        continue;
                    }
                    trace!("done: {}", self.call.result());
                    self.call.phase = Phase::Idle;
                    return Need::Nothing;
                }
            }
            if !is_live {
                return Need::Nothing;
            }
            if !self.act_on_timers(loan) {
                return if self.sender.is_busy() { Need::Send } else { Need::Receive };
            }
        }
    }

    /// When to poll again at the latest. With no timer running, that is 49 days away.
    pub(super) fn deadline(&self) -> Instant {
        let last = if self.can_speak() { Timer::Wake } else { Timer::Gap };
        let left = if self.link.is_live() { self.timers.soonest(last) } else { NEVER };
        Instant(self.timers.now().0.saturating_add(left.into()))
    }

    /// Whether a new segment could go out now.
    fn can_speak(&self) -> bool {
        !self.sender.is_busy() && self.receiver.part == Part::Header
    }

    /// Any sign of life puts off the timers that watch for silence.
    fn note_movement(&mut self) {
        if HAS_CONVERSATIONS {
            self.link.awaits_heartbeat = false;
            self.timers.set(Timer::Heartbeat, self.link.heartbeat_interval());
        }
        if self.call.phase == Phase::Sending || self.receiver.part == Part::Data {
            self.restart_call_timer(0);
        }
        self.timers.set(Timer::Gap, self.link.timeouts.segment);
    }

    /// The connect timer covers all of connecting, so nothing restarts it.
    #[inline(always)]
    pub(super) fn restart_call_timer(&mut self, patience: u32) {
        if self.link.state != State::Connecting {
            self.timers.set(Timer::Call, self.link.timeouts.request.saturating_add(patience));
        }
    }

    /// Says whether it did anything.
    fn act_on_timers(&mut self, loan: &mut Loan<'_>) -> bool {
        let can_speak = self.can_speak();
        let is_resting = can_speak && self.receiver.filled == 0 && !self.receiver.continues;
        if is_resting || self.call.phase == Phase::Sending {
            self.timers.set(Timer::Gap, NEVER);
        }
        let is_silent = can_speak && self.timers.expired(Timer::Heartbeat);
        if self.timers.expired(Timer::Call) {
            let is_connecting = self.link.state == State::Connecting;
            let timer = if is_connecting { Timeout::Connect } else { Timeout::Request };
            self.break_off(Cause::Timeout(timer));
        } else if self.timers.expired(Timer::Gap) {
            self.break_off(Cause::Timeout(Timeout::Segment));
        } else if is_silent && self.link.awaits_heartbeat {
            self.break_off(Cause::Timeout(Timeout::Heartbeat));
        } else if is_silent || (can_speak && self.link.owes_heartbeat) {
            self.link.owes_heartbeat = false;
            self.sender.prepare(SegmentType::HEARTBEAT);
            if is_silent {
                self.add_control(Control::CONFIRM);
            }
            self.begin_segment(loan, Header::MIN_LEN);
            self.timers.set(Timer::Gap, self.link.timeouts.segment);
        } else if can_speak && self.timers.expired(Timer::Wake) {
            self.timers.set(Timer::Wake, NEVER);
            self.call.phase = Phase::Ready;
        } else if self.sender.offer != Offer::Nothing {
            // A write whose count was never reported has torn the stream.
            self.break_off(Cause::Transport);
        } else {
            return false;
        }
        true
    }

    fn conclude(&mut self, loan: &mut Loan<'_>) {
        if self.link.is_live() {
            self.follow_unit_of_work();
        }
        self.stop_call_timers();
        loan.call.conclude(self);
    }

    /// Lets a call change its result. Giving `None` starts the call again.
    pub(super) fn review(
        &mut self,
        judge: impl FnOnce(&mut Self, CallResult) -> Option<CallResult>,
    ) {
        let result = self.call.result();
        self.call.restart();
        if let Some(result) = judge(self, result) {
            self.call.settle(result);
        }
    }

    pub(super) fn stop_call_timers(&mut self) {
        self.timers.set(Timer::Call, NEVER);
        self.timers.set(Timer::Wake, NEVER);
    }

    /// Ends the connection in good order.
    pub(super) fn close(&mut self) {
        self.link.enter(State::Closed);
        self.work = UnitOfWork::None;
        self.receiver.stop();
    }

    /// Ends the connection at once, and settles the call in flight as done, not done or in doubt.
    #[inline(never)]
    pub(super) fn break_off(&mut self, cause: Cause) {
        if !self.link.is_live() {
            return;
        }
        let reason = self.link.break_off(cause);
        if self.call.phase != Phase::Idle {
            self.settle_broken(reason, cause);
        }
        self.sender.length = 0;
        self.receiver.stop();
    }

    fn settle_broken(&mut self, reason: Reason, cause: Cause) {
        let call = &mut self.call;
        if call.phase == Phase::Sending && self.sender.may_be_out(&self.link) {
            call.note_sent();
        }
        call.phase = Phase::Finished;
        // A reply that has come stands, and so does a message that the caller holds whole.
        let is_settled = match call.verdict {
            Verdict::Open => false,
            Verdict::Done => !self.receiver.is_mid_message(),
            Verdict::NotDone | Verdict::InDoubt => !call.at_risk,
        };
        if !is_settled {
            call.fail(reason, cause);
            if call.at_risk {
                call.verdict = Verdict::InDoubt;
            }
        }
    }

    /// Fails a call that is not allowed now, or not with its arguments.
    #[inline(always)]
    pub(super) fn refuse(&mut self, reason: Reason) {
        self.call.fail(reason, Cause::Misuse);
    }

    /// Checks that a call with these `options` and this `effect` may be made now, and fails it if
    /// not. "Fail if quiescing" is the same bit in the options of open, put and get.
    #[inline(never)]
    pub(super) fn admit(&mut self, options: i32, effect: Effect) -> bool {
        let fails_if_quiescing = options & GetOptions::FAIL_IF_QUIESCING.0 != 0;
        if self.link.state != State::Connected {
            let error = self.link.refusal();
            self.call.fail(error.reason, error.cause);
        } else if HAS_CONVERSATIONS && fails_if_quiescing && self.link.is_quiescing {
            self.call.fail(Reason::CONNECTION_QUIESCING, Cause::Refused);
        } else if effect == Effect::Syncpoint && self.coordination() == Coordination::Idle {
            self.refuse(Reason::SYNCPOINT_NOT_AVAILABLE);
        } else if effect == Effect::Syncpoint && self.work == UnitOfWork::Doomed {
            self.call.fail_incomplete();
        } else {
            self.call.effect = effect;
            return true;
        }
        false
    }
}
