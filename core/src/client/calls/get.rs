//! MQGET, in both of the ways that a channel may do it.
//!
//! Where synchronous gets were agreed, it is a call like any other, repeated in slices while the
//! wait lasts. Elsewhere the client asks for a message and times the wait by itself:
//!
//! ```text
//! waiting request     ------>
//!                     <------ a message, if one comes in time: the end
//! confirming request  ------>                 (a get that does not wait starts here)
//!                     <------ a message, if there is one now
//!                     <------ the confirmation: nothing more will come
//! ```
//!
//! Only the confirmation shows that the queue had no message. Silence never does.

use super::Object;
use crate::client::call::{Phase, Verdict};
use crate::client::time::{NEVER, Timer};
use crate::client::transaction::Effect;
use crate::client::{Call, Cause, Machine, Sink};
use crate::layout::{Bytes, Codec, Reader, Structure, Text, Writer, copy};
use crate::mqi::{Ccsid, GetOptions, Gmo, MatchOptions, Md, Persistence, Reason, UNLIMITED};
use crate::wire::{
    Control, MessagePiece, MessageRequest, MessageStart, Notice, Notification, RequestFlags,
    SegmentType, Selection, format, request_id,
};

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
const WAITING: u8 = 2;
const CONFIRMING: u8 = 3;

pub(super) const SYNCPOINT_OPTIONS: GetOptions = GetOptions::SYNCPOINT
    .union(GetOptions::NO_SYNCPOINT)
    .union(GetOptions::SYNCPOINT_IF_PERSISTENT);

pub(super) const LEAVES_MESSAGE: GetOptions = GetOptions::BROWSE_FIRST
    .union(GetOptions::BROWSE_NEXT)
    .union(GetOptions::BROWSE_MSG_UNDER_CURSOR)
    .union(GetOptions::UNLOCK);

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
        if machine.call.step != WAITING && !self.admit(machine, options) {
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
        let effect = if options.intersects(LEAVES_MESSAGE) {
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
        let reason = if wait < UNLIMITED {
            Reason::WAIT_INTERVAL_ERROR
        } else if self.md.wire_len().is_none() {
            Reason::MD_ERROR
        } else if self.gmo.wire_len().is_none() {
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
        machine.call.fail(reason, Cause::Misuse);
        false
    }

    #[inline(never)]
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

    #[inline(never)]
    fn write_request(
        &mut self,
        machine: &mut Machine,
        body: &mut Writer<'_>,
        mut options: GetOptions,
        room: i32,
    ) {
        let is_follow_up = machine.call.step == WAITING;
        if options.contains(GetOptions::BROWSE_FIRST) {
            options |= GetOptions::BROWSE_NEXT;
            // The waiting request has already sent the cursor back to the start.
            options.set(GetOptions::BROWSE_FIRST, !is_follow_up);
        }
        let wait = machine.timers.left(Timer::Wait);
        let confirms = is_follow_up || wait == 0;
        let mut request = MessageRequest::new();
        request.set_max_length(room).set_options(options).set_flags(RequestFlags::GET);
        if confirms {
            request.set_flags(RequestFlags::GET | RequestFlags::CHECK | RequestFlags::CANCEL);
        } else {
            request.set_wait_interval(wait as i32);
        }
        self.ask(machine, body, &mut request);
        if confirms {
            machine.add_control(Control::CONFIRM);
            machine.sender.header.request = request_id::CONFIRMED;
            machine.call.step = CONFIRMING;
        } else {
            // Confirming a long wait now and then finds a dead server without heartbeats.
            let slice = wait.min(machine.link.timeouts.request).min(NEVER - 1);
            machine.timers.set(Timer::Wake, slice);
            machine.call.patience = slice;
            machine.call.step = WAITING;
        }
    }

    /// Completes `request` with what the handle remembers, and writes it.
    pub fn ask(
        &mut self,
        machine: &mut Machine,
        body: &mut Writer<'_>,
        request: &mut MessageRequest,
    ) {
        machine.start_delivery_request(body, SegmentType::REQUEST_MSGS);
        // A call's first request can be cancelled before it leaves, and its selection with it.
        let is_first = !machine.call.has_sent;
        let is_new = self.select() || (is_first && self.queue.is_selection_unsent);
        self.queue.is_selection_unsent = is_new && is_first;
        if is_new {
            request.set_flags(request.flags() | RequestFlags::SELECTION);
        }
        request
            .set_handle(self.queue.handle)
            .set_bytes_received(core::mem::take(&mut self.queue.bytes_received))
            .set_global_index(machine.link.global_index);
        body.put_structure(request);
        if is_new {
            format::selection(body, &mut self.queue.selection);
        }
    }

    /// Brings the handle's selection up to date, and says whether it changed.
    #[inline(never)]
    fn select(&mut self) -> bool {
        let (md, gmo, last) = (&*self.md, &*self.gmo, &mut self.queue.selection);
        let options = match gmo.version() {
            1 => MatchOptions::MATCH_MSG_ID.union(MatchOptions::MATCH_CORREL_ID),
            _ => gmo.match_options(),
        };
        let ccsid = match md.coded_char_set_id() {
            Ccsid::Q_MGR => Ccsid::UTF_8,
            ccsid => ccsid,
        };
        let mut next = Selection::default();
        next.head
            .set_index(last.head.index())
            .set_md_version(md.version() as u16)
            .set_ccsid(ccsid)
            .set_encoding(md.encoding())
            .set_match_options(options);
        if options.contains(MatchOptions::MATCH_MSG_ID) {
            next.msg_id = md.msg_id();
        }
        if options.contains(MatchOptions::MATCH_CORREL_ID) {
            next.correl_id = md.correl_id();
        }
        if options.contains(MatchOptions::MATCH_GROUP_ID) {
            next.group_id = md.group_id();
        }
        if options.contains(MatchOptions::MATCH_MSG_SEQ_NUMBER) {
            next.head.set_msg_seq_number(md.msg_seq_number());
        }
        if options.contains(MatchOptions::MATCH_OFFSET) {
            next.head.set_offset(md.offset());
        }
        if options.contains(MatchOptions::MATCH_MSG_TOKEN) {
            next.token = gmo.msg_token();
        }
        let is_new = next != *last;
        if is_new {
            next.head.set_index(last.head.index().checked_add(1).unwrap_or(1));
            *last = next;
        }
        is_new
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>, capacity: usize) {
        let room = room(machine, capacity);
        self.queue.is_selection_unsent = false;
        match machine.call.reading {
            SegmentType::NOTIFICATION => self.read_notification(machine, body),
            SegmentType::ASYNC_MESSAGE => self.read_message(machine, body, room),
            _ => self.read_reply(machine, body, room),
        }
    }

    #[inline(never)]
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

    #[inline(never)]
    fn read_message(&mut self, machine: &mut Machine, body: &mut Reader<'_>, room: usize) {
        let mut piece = MessagePiece::new();
        body.structure(&mut piece);
        // A message that nobody asked for has nowhere to go, and must not be dropped.
        if piece.handle() != self.queue.handle || machine.call.has_message {
            return machine.break_off(Cause::Unexpected);
        }
        machine.call.has_message = true;
        let start = self.queue.read_delivery(machine, body, &piece, self.md);
        self.gmo
            .set_resolved_q_name(Text::from_field(&self.queue.resolved_name.0))
            .set_msg_token(start.token())
            .set_status(start.status().into());
        machine.timers.set(Timer::Wake, NEVER);
        machine.receive_data(start.sent_length() as usize, piece.data_length() as usize);
        self.accept(machine, start.reason(), start.full_length() as usize, room);
        if machine.call.step == CONFIRMING && machine.link.is_live() {
            machine.call.phase = Phase::Awaiting;
        }
    }

    /// Settles the get on a message of `length` bytes whose data is about to arrive.
    fn accept(&mut self, machine: &mut Machine, warning: Reason, length: usize, room: usize) {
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

    #[inline(never)]
    fn read_notification(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        let mut notification = Notification::new();
        body.structure(&mut notification);
        let call = &mut machine.call;
        if call.request_id == request_id::CONFIRMED && call.step == CONFIRMING {
            call.phase = Phase::Finished;
            call.at_risk &= call.succeeded();
            if call.verdict == Verdict::Open {
                found_nothing(machine);
            }
            return;
        }
        let is_ours = notification.handle() == self.queue.handle && !call.has_message;
        let Some(reason) = failure_in(&notification, self.gmo).filter(|_| is_ours) else { return };
        // The news may be older than our request, which could then still bring a message. So the
        // get fails only once the server has confirmed that nothing more will come.
        call.fail(reason, Cause::Refused);
        call.phase = Phase::Awaiting;
        machine.wake();
    }
}

impl Object {
    /// Reads the rest of a message's first segment, and notes what later requests must report.
    #[inline(always)]
    pub(super) fn read_delivery(
        &mut self,
        machine: &mut Machine,
        body: &mut Reader<'_>,
        piece: &MessagePiece,
        md: &mut Md,
    ) -> MessageStart {
        let (mut start, mut name) = (MessageStart::new(), [].as_slice());
        format::message_start(body, &mut start, &mut name, md);
        if !name.is_empty() {
            self.resolved_name = Bytes::NONE;
            let length = copy(&mut self.resolved_name.0, name);
            body.dialect().decode_text(self.resolved_name.0.get_mut(..length).unwrap_or_default());
        }
        let sent = start.sent_length();
        self.message_index = piece.message_index();
        self.bytes_received = sent.wrapping_add(md.wire_len().unwrap_or(0) as u32);
        machine.link.global_index = piece.global_index();
        start
    }
}

impl Machine {
    /// Starts a segment that messages and notifications answer.
    pub(super) fn start_delivery_request(&mut self, body: &mut Writer<'_>, kind: SegmentType) {
        self.start_request(body, self.link.form, kind);
        self.sender.header.request = request_id::DELIVERY;
        self.call.expects = SegmentType::ASYNC_MESSAGE;
    }
}

/// The reason that `notification` gives a get with the options in `gmo` to fail, if any.
pub(super) fn failure_in(notification: &Notification, gmo: &Gmo) -> Option<Reason> {
    let heeds_quiescing = gmo.options().contains(GetOptions::FAIL_IF_QUIESCING);
    match notification.code() {
        Notice::GET_INHIBITED => Some(Reason::GET_INHIBITED),
        Notice::QUIESCING if heeds_quiescing => Some(Reason::Q_MGR_QUIESCING),
        Notice::MESSAGE_TOO_LARGE => Some(Reason::DATA_LENGTH_ERROR),
        Notice::FAILED => Some(Reason(notification.value())),
        _ => None,
    }
}

/// Ends the get with 2033, unless some of its wait is left.
#[inline(never)]
fn found_nothing(machine: &mut Machine) {
    if machine.timers.expired(Timer::Wait) {
        machine.call.fail(Reason::NO_MSG_AVAILABLE, Cause::Refused);
    } else {
        machine.call.reopen();
        machine.call.proceed(NEXT_SLICE);
    }
}
