//! MQGET.
//!
//! Where synchronous gets were agreed, it is a call like any other, repeated in slices while the
//! wait lasts. Elsewhere it is a request for a [delivery](super::delivery).

use super::Object;
use crate::client::time::Timer;
use crate::client::transaction::Effect;
use crate::client::{Call, Cause, HAS_CONVERSATIONS, Machine, Sink};
use crate::layout::{Reader, Structure, Writer};
use crate::mqi::{GetOptions, Gmo, Md, Persistence, Reason, UNLIMITED};
use crate::wire::{SegmentType, format};

/// MQGET. Without a syncpoint option it is outside the unit of work, on every platform.
///
/// A message that does not fit stays on the queue, and the call fails with 2080 and its length.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Get<'a, S> {
    message: Incoming<'a>,
    /// Where the message data goes.
    pub data: S,
}

impl<'a, S: Sink> Get<'a, S> {
    /// Gets the message that `md` and `gmo` select. The queue manager fills in both, so clear the
    /// ids in `md` before it is used again.
    #[inline]
    pub fn new(queue: &'a mut Object, md: &'a mut Md, gmo: &'a mut Gmo, data: S) -> Self {
        Self { message: Incoming { queue, md, gmo }, data }
    }
}

impl<S: Sink> Call for Get<'_, S> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        self.message.request(machine, body, self.data.capacity());
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        self.message.reply(machine, body, self.data.capacity());
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        self.data.space(offset, total)
    }
}

/// All of a get that does not depend on its sink, so that there is one copy for all sinks.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Incoming<'a> {
    pub queue: &'a mut Object,
    pub md: &'a mut Md,
    pub gmo: &'a mut Gmo,
}

const FIRST: u8 = 0;
/// One slice of the wait has passed without a message.
const NEXT_SLICE: u8 = 1;
pub(super) const WAITING: u8 = 2;
pub(super) const CONFIRMING: u8 = 3;

pub(super) const SYNCPOINT_OPTIONS: GetOptions = GetOptions::SYNCPOINT
    .union(GetOptions::NO_SYNCPOINT)
    .union(GetOptions::SYNCPOINT_IF_PERSISTENT);

/// The most data that a get asks for.
fn room(machine: &Machine, capacity: usize) -> usize {
    capacity.min(machine.link.terms.message_size as usize)
}

impl Incoming<'_> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>, capacity: usize) {
        let mut options = self.gmo.options();
        if !options.intersects(SYNCPOINT_OPTIONS) {
            options |= GetOptions::NO_SYNCPOINT;
        }
        // A waiting request must be confirmed whatever has happened since.
        let is_confirming = HAS_CONVERSATIONS && machine.call.step == WAITING;
        if !is_confirming && !self.admit(machine, options) {
            return;
        }
        let room = room(machine, capacity) as i32;
        if machine.link.terms.has_synchronous_get() {
            self.write_call(machine, body, options, room);
        } else {
            self.write_request(machine, body, options, room);
        }
    }

    fn admit(&mut self, machine: &mut Machine, options: GetOptions) -> bool {
        let effect = if options.intersects(GetOptions::LEAVES_MESSAGE) {
            Effect::None
        } else if options.contains(GetOptions::SYNCPOINT) {
            Effect::Syncpoint
        } else {
            Effect::Immediate
        };
        if !machine.admit_on(self.queue, options.0, effect) {
            return false;
        }
        let wait = if options.contains(GetOptions::WAIT) { self.gmo.wait_interval() } else { 0 };
        // MQGET checks the versions as it writes the structures, but a request writes neither.
        let reason = if wait < UNLIMITED {
            Reason::WAIT_INTERVAL_ERROR
        } else if HAS_CONVERSATIONS && self.md.wire_len().is_none() {
            Reason::MD_ERROR
        } else if HAS_CONVERSATIONS && self.gmo.wire_len().is_none() {
            Reason::GMO_ERROR
        } else if options.contains(GetOptions::BROWSE_FIRST.union(GetOptions::BROWSE_NEXT)) {
            Reason::OPTIONS_ERROR
        } else {
            if machine.is_interrupted {
                machine.timers.set(Timer::Wait, 0);
            } else if machine.call.step == FIRST {
                // An unlimited wait turns into a timer that never runs.
                machine.timers.set(Timer::Wait, wait as u32);
            }
            return true;
        };
        machine.refuse(reason);
        false
    }

    fn write_call(
        &mut self,
        machine: &mut Machine,
        body: &mut Writer<'_>,
        options: GetOptions,
        mut room: i32,
    ) {
        let slice = machine.timers.left(Timer::Wait).min(machine.link.timeouts.get_slice);
        machine.start_call(body, SegmentType::MQGET, self.queue.handle, 0);
        machine.call.reply_room = room as u32;
        machine.call.patience = slice;
        let asked = (self.gmo.options(), self.gmo.wait_interval());
        self.gmo.set_options(options).set_wait_interval(slice as i32);
        format::get(body, self.md, self.gmo, &mut room);
        self.gmo.set_options(asked.0).set_wait_interval(asked.1);
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>, capacity: usize) {
        let room = room(machine, capacity);
        if !HAS_CONVERSATIONS {
            return self.read_reply(machine, body, room);
        }
        self.queue.is_selection_unsent = false;
        match machine.receiver.header().kind() {
            SegmentType::NOTIFICATION => self.read_notification(machine, body),
            SegmentType::ASYNC_MESSAGE => self.read_message(machine, body, room),
            _ => self.read_reply(machine, body, room),
        }
    }

    fn read_reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>, room: usize) {
        if !machine.call.succeeded() {
            if machine.call.failure() == Some(Reason::NO_MSG_AVAILABLE) {
                found_nothing(machine);
            }
            return;
        }
        let asked = (self.gmo.options(), self.gmo.wait_interval());
        let mut length = 0;
        format::get(body, self.md, self.gmo, &mut length);
        self.gmo.set_options(asked.0).set_wait_interval(asked.1);
        let length = length as usize;
        machine.receive_data(length.min(room), usize::MAX);
        self.accept(machine, machine.call.reason, length, room);
    }

    /// Settles the get on a message of `length` bytes whose data is about to arrive.
    pub fn accept(&mut self, machine: &mut Machine, warning: Reason, length: usize, room: usize) {
        let sent = machine.receiver.total;
        self.gmo.set_returned_length(sent as i32);
        if warning == Reason::TRUNCATED_MSG_FAILED {
            machine.call.fail(warning, Cause::BufferTooShort { needed: length as u32 });
            machine.call.at_risk = false;
        } else {
            machine.call.succeed(warning, length);
            if self.gmo.options().contains(GetOptions::SYNCPOINT_IF_PERSISTENT)
                && self.md.persistence() == Persistence::PERSISTENT
                && machine.call.effect == Effect::Immediate
            {
                machine.call.effect = Effect::Syncpoint;
                machine.call.at_risk = false;
            }
        }
        // The caller is never told of a whole message that it did not get whole.
        let is_cut =
            matches!(warning, Reason::TRUNCATED_MSG_ACCEPTED | Reason::TRUNCATED_MSG_FAILED);
        if sent > room || (sent != length && !is_cut) {
            machine.call.reopen();
            machine.break_off(Cause::Unexpected);
        }
    }
}

/// Ends the get with 2033, unless some of its wait is left.
pub(super) fn found_nothing(machine: &mut Machine) {
    if machine.timers.expired(Timer::Wait) {
        machine.call.fail(Reason::NO_MSG_AVAILABLE, Cause::Refused);
    } else {
        machine.call.reopen();
        machine.call.proceed(NEXT_SLICE);
    }
}
