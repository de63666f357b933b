//! The face that the state machine shows its driver.

use core::fmt;

use super::call::{Phase, Progress, Verdict};
use super::link::State;
use super::machine::{Loan, Machine, Need};
use super::time::Timer;
use super::transaction::Effect;
use super::{Agreement, Call, Cause, Error, Instant, Output, Reply, Timeouts, UnitOfWork};
use crate::layout::Writer;
use crate::mqi::Reason;
use crate::wire::SegmentType;

/// A buffer of this length is enough to connect, open, put, get and commit, with messages of any
/// size. MQPUT1, a long password and long lists need more, and say how much when they fail.
pub const MIN_BUFFER_LEN: usize = 576;

/// One connection to a queue manager, without its transport.
///
/// `B` is the buffer for structures, such as `&mut [u8]` or `Box<[u8]>`. Message data never passes
/// through it, but for the little that is read along with them.
///
/// Dropping it sends nothing. Close the transport, and the queue manager backs out.
pub struct Connection<B> {
    pub(super) machine: Machine,
    buffer: B,
}

/// What the driver must do next.
#[must_use]
pub enum Step<'a> {
    /// Write some of these bytes, and report how many with [`Connection::sent`].
    Send {
        /// The bytes.
        output: Output<'a>,
        /// When to give up on the write and poll again.
        deadline: Instant,
    },
    /// Read into this, and report how many bytes with [`Connection::received`].
    Receive {
        /// Where the peer's next bytes belong: the connection's buffer or the call's.
        space: &'a mut [u8],
        /// When to give up on the read and poll again.
        deadline: Instant,
    },
    /// The call's source has no data, or its sink no room. Mend that and poll again, or
    /// [give it up](Connection::break_stalled).
    Stalled,
    /// The call has ended.
    Done(Result<Reply, Error>),
}

impl<B: AsMut<[u8]>> Connection<B> {
    /// A connection that has yet to run [`Connect`](super::Connect).
    #[inline(always)]
    pub fn new(buffer: B) -> Self {
        Self { machine: Machine::NEW, buffer }
    }

    /// Runs the call that was [started](Self::start) until it needs I/O or ends. Pass the same
    /// call, or a view of the same arguments, each time.
    #[inline]
    pub fn poll<'a>(&'a mut self, now: Instant, call: &'a mut dyn Call) -> Step<'a> {
        let mut loan = Loan { now, buffer: self.buffer.as_mut(), call };
        let machine = &mut self.machine;
        let need = if machine.call.phase == Phase::Idle {
            machine.refuse(Reason::FUNCTION_ERROR);
            machine.call.phase = Phase::Idle;
            Need::Nothing
        } else {
            machine.advance(&mut loan)
        };
        machine.step(need, loan)
    }

    /// Looks after a connection between calls: sends and answers heartbeats, and notices its end.
    /// It gives [`Step::Done`] only with an error. A call may start at any point.
    ///
    /// A queue manager drops a client that stays silent for twice the heartbeat interval.
    pub fn poll_idle(&mut self, now: Instant) -> Step<'_> {
        if self.is_busy() {
            return Step::Done(Err(BUSY));
        }
        let mut loan = Loan { now, buffer: self.buffer.as_mut(), call: NoCall::get() };
        match self.machine.advance(&mut loan) {
            Need::Nothing => Step::Done(Err(self.machine.link.refusal())),
            need => self.machine.step(need, loan),
        }
    }
}

impl<B> Connection<B> {
    /// Begins a call. It fails with 2219 while another is in flight.
    #[inline]
    pub fn start(&mut self) -> Result<(), Error> {
        if self.is_busy() {
            return Err(BUSY);
        }
        self.machine.call.restart();
        self.machine.is_new_call = true;
        self.machine.is_interrupted = false;
        Ok(())
    }

    /// The transport took `count` of the bytes offered. Report 0 for a write that certainly took
    /// none, and report nothing for one that failed or was dropped: that breaks the connection.
    #[inline]
    pub fn sent(&mut self, count: usize) {
        self.machine.sender.taken(count);
        self.machine.has_moved |= count != 0;
    }

    /// The transport put `count` bytes at the start of the space. For the end of the stream call
    /// [`broken`](Self::broken).
    #[inline]
    pub fn received(&mut self, count: usize) {
        self.machine.receiver.received(count);
        self.machine.has_moved |= count != 0;
    }

    /// The transport has failed or closed. The next poll ends the call in flight as done, not done
    /// or in doubt.
    #[inline]
    pub fn broken(&mut self) {
        self.machine.break_off(Cause::Transport);
    }

    /// Gives up on a call whose source or sink has stalled, and so on the connection. The next poll
    /// gives the call's outcome.
    #[inline]
    pub fn break_stalled(&mut self) {
        self.machine.break_off(Cause::Abandoned);
    }

    /// Gives up on the call in flight, as when its future was dropped or its arguments are gone.
    ///
    /// | The call | Then | The connection |
    /// |---|---|---|
    /// | is a close whose object has given up its handle | [`Collect`](super::Collect) finishes it | is usable after that |
    /// | has offered no byte | it is over, not done | is usable |
    /// | is half sent, or is a get, a connect or an XA call | `Collect` gives its outcome | is broken |
    /// | awaits any other reply | `Collect` gives its result | is usable after that |
    pub fn cancel(&mut self) {
        let machine = &mut self.machine;
        let call = &machine.call;
        let is_first = !call.has_sent;
        let is_untouched = match call.phase {
            Phase::Idle => return,
            // All of it is in the buffer, and nothing else could close that handle any more.
            Phase::Sending if call.expects == SegmentType::MQCLOSE.reply() => return,
            Phase::Ready => is_first,
            Phase::Sending => is_first && !machine.sender.has_begun(),
            Phase::Awaiting | Phase::Finished => false,
        };
        if is_untouched && machine.link.state != State::Connecting {
            if call.phase == Phase::Sending {
                machine.sender.length = 0;
            }
            machine.call = Progress::new();
            return machine.stop_call_timers();
        }
        let is_get =
            matches!(call.expects.request(), SegmentType::MQGET | SegmentType::ASYNC_MESSAGE);
        let needs_arguments = is_get
            || (cfg!(feature = "xa") && call.expects.is_xa())
            || machine.link.state == State::Connecting
            || machine.receiver.is_mid_message()
            || matches!(call.phase, Phase::Ready | Phase::Sending);
        if is_get && call.succeeded() {
            // Nobody will look at that message, so it must not count as delivered.
            machine.call.fail(Reason::CONNECTION_BROKEN, Cause::Abandoned);
            if machine.call.at_risk {
                machine.call.verdict = Verdict::InDoubt;
            }
        }
        if needs_arguments {
            if is_get && machine.call.effect != Effect::None {
                machine.work = UnitOfWork::Doomed;
            }
            machine.break_off(Cause::Abandoned);
        }
    }

    /// Ends the wait of a get in flight early. It still ends in good order, with a message or 2033.
    pub fn interrupt(&mut self) {
        self.machine.is_interrupted = true;
        self.machine.timers.set(Timer::Wait, 0);
        self.machine.wake();
    }

    /// MQBEGIN. It sends nothing: the unit of work opens on the queue manager with the first call
    /// under syncpoint. During a unit of work it fails with 2128.
    pub fn begin(&mut self) -> Result<(), Error> {
        if self.is_busy() {
            return Err(BUSY);
        }
        if !self.is_connected() {
            return Err(self.machine.link.refusal());
        }
        if self.machine.is_managed() {
            return Err(Error::not_done(Reason::ENVIRONMENT_ERROR, Cause::Misuse));
        }
        if self.machine.work != UnitOfWork::None {
            return Err(Error::not_done(Reason::UOW_IN_PROGRESS, Cause::Misuse));
        }
        self.machine.work.enter(UnitOfWork::Open);
        Ok(())
    }

    /// Makes sure that the unit of work is never committed, as when a message got in it could not
    /// be handed over.
    pub fn doom(&mut self) {
        self.machine.work = UnitOfWork::Doomed;
    }

    /// Says whether the adapter holds a message, got under syncpoint, that its user has not seen.
    /// While it does, a commit or a disconnect backs out instead.
    pub fn set_withholding(&mut self, is_withholding: bool) {
        self.machine.is_withholding = is_withholding;
    }

    /// Forgets everything, for use on a new transport. Objects opened before fail with 2019.
    pub fn reset(&mut self) {
        let epoch = self.machine.link.epoch.wrapping_add(1);
        self.machine = Machine::NEW;
        self.machine.link.epoch = epoch;
    }

    /// Whether calls can be made. Once this turns false, close the transport.
    pub fn is_connected(&self) -> bool {
        self.machine.link.state == State::Connected
    }

    /// Whether a call is in flight.
    pub fn is_busy(&self) -> bool {
        self.machine.call.phase != Phase::Idle
    }

    /// The state of the unit of work. After a break, it is the state at the break.
    pub fn unit_of_work(&self) -> UnitOfWork {
        self.machine.work
    }

    /// The terms of the channel.
    pub fn agreement(&self) -> &Agreement {
        &self.machine.link.terms
    }

    /// The timers that it was connected with.
    pub fn timeouts(&self) -> &Timeouts {
        &self.machine.link.timeouts
    }

    /// When to poll again at the latest, as of the last poll.
    pub fn deadline(&self) -> Instant {
        self.machine.deadline()
    }
}

impl Machine {
    /// Not generic, so that connections with different buffers share one copy.
    #[inline]
    fn step<'a>(&'a mut self, need: Need, loan: Loan<'a>) -> Step<'a> {
        let deadline = self.deadline();
        match need {
            Need::Nothing => return Step::Done(self.call.result()),
            Need::Send => {
                let (sender, call) = (&mut self.sender, &self.call);
                if let Some(output) = Output::new(sender, &self.link, call, loan.buffer, loan.call)
                {
                    return Step::Send { output, deadline };
                }
            }
            Need::Receive => {
                let space = self.receiver.space(loan.buffer, loan.call);
                if !space.is_empty() {
                    return Step::Receive { space, deadline };
                }
            }
        }
        // The time that the caller takes is not the peer's silence.
        self.has_moved = true;
        Step::Stalled
    }
}

const BUSY: Error = Error::not_done(Reason::CALL_IN_PROGRESS, Cause::Misuse);

/// Stands in for the call while there is none.
struct NoCall;

impl NoCall {
    /// An empty array is the one value that safe code can lend mutably for ever.
    fn get() -> &'static mut [Self; 0] {
        &mut []
    }
}

impl Call for [NoCall; 0] {
    fn request(&mut self, _: &mut Machine, _: &mut Writer<'_>) {}
}

// None of these shows bytes, which may hold a password.
impl<B> fmt::Debug for Connection<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.machine.fmt(f)
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Send { output, .. } => write!(f, "Send({output:?})"),
            Self::Receive { space, .. } => write!(f, "Receive({})", space.len()),
            Self::Stalled => f.write_str("Stalled"),
            Self::Done(result) => write!(f, "Done({result:?})"),
        }
    }
}

#[cfg(feature = "defmt")]
const _: () = {
    use defmt::{Format, Formatter, write};

    impl<B> Format for Connection<B> {
        fn format(&self, f: Formatter<'_>) {
            self.machine.format(f);
        }
    }

    impl Format for Step<'_> {
        fn format(&self, f: Formatter<'_>) {
            match self {
                Self::Send { output, .. } => write!(f, "Send({})", output),
                Self::Receive { space, .. } => write!(f, "Receive({})", space.len()),
                Self::Stalled => write!(f, "Stalled"),
                Self::Done(result) => write!(f, "Done({})", result),
            }
        }
    }
};
