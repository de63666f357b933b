//! The loop that runs a call: requests out, timers, and the end. `input` does the replies.

use super::call::{CallResult, Phase, Progress, Verdict};
use super::link::{Link, State};
use super::segment::{Offer, Part, Receiver, Sender};
use super::time::{NEVER, Timer, Timers};
use super::transaction::{Coordination, Effect, Endings};
use super::{Call, Cause, Instant, Timeout, UnitOfWork};
use crate::layout::{BigEndian, Codec, CodecError, Dialect, Field, Writer};
use crate::mqi::{Completion, GetOptions, Handle, Reason};
use crate::wire::{ApiHeader, Control, Form, Header, SegmentType};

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
    pub(super) receiver: Receiver,
    pub(super) timers: Timers,
    pub(super) sender: Sender,
    pub(super) link: Link,
    /// Stands for the exactly-once sender whose batch awaits its marker; 0 for none.
    pub(super) batch: u32,
    pub(super) endings: Endings,
    /// Set when a call starts, for one made of several to clear.
    pub(super) is_new_call: bool,
}

#[cfg(feature = "defmt")]
impl defmt::Format for Machine {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "link {}, call {}, work {}", self.link.state, self.call.phase, self.work);
    }
}

/// What the machine cannot go on without.
pub(super) enum Need {
    Send,
    Receive,
    Done(CallResult),
}

impl Machine {
    pub(super) fn new(epoch: u16) -> Self {
        Self {
            link: Link::new(epoch),
            sender: Sender::new(Header::new(Form::Plain, Dialect::CANONICAL, SegmentType(0))),
            receiver: Receiver::new(),
            work: UnitOfWork::None,
            is_withholding: false,
            endings: Endings::default(),
            is_new_call: false,
            is_interrupted: false,
            batch: 0,
            #[cfg(feature = "xa")]
            xa: super::xa::Association::NONE,
            call: Progress::new(),
            timers: Timers::new(),
            has_moved: false,
        }
    }

    /// Does all that needs no I/O.
    pub(super) fn advance(&mut self, now: Instant, buffer: &mut [u8], call: &mut dyn Call) -> Need {
        self.timers.advance(now);
        if core::mem::take(&mut self.has_moved) {
            self.note_movement();
        }
        loop {
            if self.link.is_live() {
                if self.sender.is_busy() && self.sender.sent >= self.sender.length {
                    self.segment_sent(buffer);
                    continue;
                }
                if !self.sender.is_busy() && self.read(buffer, call) {
                    continue;
                }
            }
            let is_free = !self.sender.is_busy() && self.receiver.is_between_bodies();
            let phase = self.call.phase;
            match phase {
                Phase::Finished if is_free => {
                    if let Some(result) = self.conclude(call) {
                        return Need::Done(result);
                    }
                }
                Phase::Ready if is_free => self.write_request(buffer, call),
                _ if !self.link.is_live() => return Need::Done(Err(self.link.refusal())),
                _ if self.act_on_timers(buffer) => {}
                // A write whose count was never reported has torn the stream.
                _ if self.sender.offer != Offer::Nothing => self.break_off(Cause::Transport),
                _ if self.sender.is_busy() => return Need::Send,
                _ => return Need::Receive,
            }
        }
    }

    /// When to poll again at the latest.
    pub(super) fn deadline(&self) -> Instant {
        self.timers.deadline(if self.can_speak() { Timer::Wake } else { Timer::Gap })
    }

    /// Whether a new segment could go out now.
    fn can_speak(&self) -> bool {
        !self.sender.is_busy() && self.receiver.part == Part::Header
    }

    /// Any sign of life puts off the timers that watch for silence.
    fn note_movement(&mut self) {
        self.link.awaits_heartbeat = false;
        self.timers.set(Timer::Heartbeat, self.link.heartbeat_interval());
        if self.call.phase == Phase::Sending || self.receiver.part == Part::Data {
            self.restart_call_timer(0);
        }
        self.timers.set(Timer::Gap, self.link.timeouts.segment);
    }

    /// The connect timer covers all of connecting, so nothing restarts it.
    pub(super) fn restart_call_timer(&mut self, patience: u32) {
        if self.link.state != State::Connecting {
            self.timers.set(Timer::Call, self.link.timeouts.request.saturating_add(patience));
        }
    }

    /// Says whether it did anything.
    fn act_on_timers(&mut self, buffer: &mut [u8]) -> bool {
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
            self.new_segment(self.link.socket_form(), SegmentType::HEARTBEAT);
            if is_silent {
                self.add_control(Control::CONFIRM);
            }
            self.sender.begin(buffer, Header::MIN_LEN, self.link.terms.segment_size);
            self.timers.set(Timer::Gap, self.link.timeouts.segment);
        } else if can_speak && self.timers.expired(Timer::Wake) {
            self.timers.set(Timer::Wake, NEVER);
            self.call.phase = Phase::Ready;
        } else {
            return false;
        }
        true
    }

    fn write_request(&mut self, buffer: &mut [u8], call: &mut dyn Call) {
        self.call.phase = Phase::Sending;
        self.call.after_sending = Phase::Awaiting;
        self.call.reply_room = 0;
        self.call.patience = 0;
        let mut body = Writer::new(buffer, self.link.terms.dialect);
        call.request(self, &mut body);
        if self.call.phase != Phase::Sending {
            return;
        }
        let (written, head_len) = (body.finish(), body.position());
        // A first segment must have room to spare, or the call would never get to its data.
        let fits = head_len < self.link.terms.segment_size as usize;
        match written {
            Ok(_) if fits => {}
            Ok(_) | Err(CodecError::Short) => {
                let cause = Cause::CallTooLong { needed: head_len as u32 };
                return self.call.fail(Reason::STORAGE_NOT_AVAILABLE, cause);
            }
            Err(CodecError::Version(id) | CodecError::Eyecatcher(id)) => {
                return self.call.fail(structure_error(id), Cause::Misuse);
            }
        }
        if self.sender.header.kind().is_call() {
            let length = (head_len + self.sender.data_left) as u32;
            let start = buffer.get_mut(self.link.form.header_len()..).unwrap_or_default();
            BigEndian(length.wrapping_add(self.call.reply_room)).store(start);
        }
        self.sender.begin(buffer, head_len, self.link.terms.segment_size);
        self.restart_call_timer(0);
    }

    fn segment_sent(&mut self, buffer: &mut [u8]) {
        let sender = &mut self.sender;
        if !sender.is_last() {
            sender.offset += sender.data_len;
            sender.data_left -= sender.data_len;
            sender.header.tail.set_control(Control::empty());
            return sender.begin(buffer, self.link.form.header_len(), self.link.terms.segment_size);
        }
        sender.length = 0;
        let control = sender.header.control();
        if self.call.phase == Phase::Sending {
            trace!("sent {}", sender.header.kind());
            self.call.phase = self.call.after_sending;
            self.call.has_sent = true;
            self.call.at_risk |= self.call.effect.lasts();
            self.restart_call_timer(self.call.patience);
            if control.contains(Control::CLOSE) {
                self.close();
            }
        } else if control.contains(Control::CONFIRM) {
            // IBM's rule: twice the interval, or a minute more, whichever is less.
            self.link.awaits_heartbeat = true;
            self.timers.set(Timer::Heartbeat, self.link.heartbeat_interval().min(60_000));
        }
    }

    #[inline(never)]
    fn conclude(&mut self, call: &mut dyn Call) -> Option<CallResult> {
        if self.link.is_live() {
            let failure = self.call.failure();
            self.work.record(self.call.effect, failure);
            let is_undone =
                self.call.effect == Effect::Backout || failure == Some(Reason::BACKED_OUT);
            if is_undone || (self.call.effect == Effect::Commit && failure.is_none()) {
                self.endings.record(!is_undone);
            }
        }
        let result = self.call.result();
        self.call = Progress::new();
        self.call.phase = Phase::Ready;
        self.stop_call_timers();
        let result = call.conclude(self, result)?;
        trace!("done: {}", result);
        self.call.phase = Phase::Idle;
        Some(result)
    }

    pub(super) fn stop_call_timers(&mut self) {
        self.timers.set(Timer::Call, NEVER);
        self.timers.set(Timer::Wake, NEVER);
    }

    /// Ends the connection in good order.
    fn close(&mut self) {
        self.link.enter(State::Closed);
        self.work = UnitOfWork::None;
        self.receiver = Receiver::new();
    }

    /// Ends the connection at once, and settles the call in flight as done, not done or in doubt.
    #[inline(never)]
    pub(super) fn break_off(&mut self, cause: Cause) {
        if !self.link.is_live() {
            return;
        }
        let reason = self.link.break_off(cause);
        let (sender, call) = (&self.sender, &mut self.call);
        let is_out =
            sender.offer == Offer::End || (sender.is_last() && sender.sent >= sender.length);
        let may_be_done =
            call.at_risk || (call.phase == Phase::Sending && is_out && call.effect.lasts());
        // A reply that has come stands, and so does a message that the caller holds whole.
        let is_settled = match call.verdict {
            Verdict::Open => false,
            Verdict::Done => !self.receiver.is_mid_message(),
            Verdict::NotDone | Verdict::InDoubt => !may_be_done,
        };
        if call.phase != Phase::Idle {
            call.phase = Phase::Finished;
            if !is_settled {
                call.fail(reason, cause);
                call.verdict = if may_be_done { Verdict::InDoubt } else { Verdict::NotDone };
            }
        }
        self.sender.length = 0;
        self.receiver = Receiver::new();
    }

    fn new_segment(&mut self, form: Form, kind: SegmentType) {
        self.sender = Sender::new(Header::new(form, self.link.terms.dialect, kind));
    }

    pub(super) fn add_control(&mut self, control: Control) {
        let header = &mut self.sender.header;
        header.tail.set_control(header.control() | control);
    }

    /// Starts a request, which the same type of segment answers.
    #[inline(never)]
    pub(super) fn start_request(&mut self, body: &mut Writer<'_>, form: Form, kind: SegmentType) {
        self.new_segment(form, kind);
        self.call.expects = kind;
        body.skip(form.header_len());
    }

    /// Starts an MQI call. `completion` is 0 in all but MQCLOSE.
    #[inline(never)]
    pub(super) fn start_call(
        &mut self,
        body: &mut Writer<'_>,
        kind: SegmentType,
        handle: Handle,
        completion: i32,
    ) {
        self.start_request(body, self.link.form, kind);
        self.call.expects = kind.reply();
        let mut api = ApiHeader::zeroed();
        body.put_structure(api.set_handle(handle).set_completion(Completion(completion)));
    }

    /// Checks that a call with these `options` and this `effect` may be made now, and fails it if
    /// not. "Fail if quiescing" is the same bit in the options of open, put and get.
    #[inline(never)]
    pub(super) fn admit(&mut self, options: i32, effect: Effect) -> bool {
        let fails_if_quiescing = options & GetOptions::FAIL_IF_QUIESCING.0 != 0;
        if self.link.state != State::Connected {
            let error = self.link.refusal();
            self.call.fail(error.reason, error.cause);
        } else if fails_if_quiescing && self.link.is_quiescing {
            self.call.fail(Reason::CONNECTION_QUIESCING, Cause::Refused);
        } else if effect == Effect::Syncpoint && self.coordination() == Coordination::Idle {
            self.call.fail(Reason::SYNCPOINT_NOT_AVAILABLE, Cause::Misuse);
        } else if effect == Effect::Syncpoint && self.work == UnitOfWork::Doomed {
            self.call.fail(Reason::BACKED_OUT, Cause::Incomplete);
        } else {
            self.call.effect = effect;
            return true;
        }
        false
    }
}

/// The reason for a bad structure that the caller passed.
fn structure_error(id: [u8; 4]) -> Reason {
    match id[0] {
        b'M' => Reason::MD_ERROR,
        b'O' => Reason::OD_ERROR,
        b'P' => Reason::PMO_ERROR,
        b'G' => Reason::GMO_ERROR,
        _ => Reason::STS_ERROR,
    }
}
