//! A get on a channel that allows no MQGET. The client asks for a message and times the wait by
//! itself:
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
use super::get::{CONFIRMING, Incoming, WAITING, found_nothing};
use crate::client::call::{Phase, Verdict};
use crate::client::time::{NEVER, Timer};
use crate::client::{Cause, Machine};
use crate::layout::{Bytes, Codec, Reader, Structure, Text, Writer, copy, pad, update};
use crate::mqi::{Ccsid, GetOptions, Gmo, MatchOptions, Md, Reason};
use crate::wire::{
    Control, MessagePiece, MessageRequest, MessageStart, Notice, Notification, RequestFlags,
    SegmentType, SelectionHead, format, request_id,
};

impl Incoming<'_> {
    #[inline(never)]
    pub fn write_request(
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
            machine.sender.request_id = request_id::CONFIRMED;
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
        let matches = |option| options.contains(option);
        let mut head = SelectionHead::zeroed();
        head.set_index(last.head.index())
            .set_md_version(md.version() as u16)
            .set_ccsid(ccsid)
            .set_encoding(md.encoding())
            .set_match_options(options);
        if matches(MatchOptions::MATCH_MSG_SEQ_NUMBER) {
            head.set_msg_seq_number(md.msg_seq_number());
        }
        if matches(MatchOptions::MATCH_OFFSET) {
            head.set_offset(md.offset());
        }
        // An id that is not matched is not sent, so its old value does no harm.
        let is_new = update(last.head.as_bytes_mut(), head.as_bytes())
            | (matches(MatchOptions::MATCH_MSG_ID) && update(&mut last.msg_id.0, &md.msg_id().0))
            | (matches(MatchOptions::MATCH_CORREL_ID)
                && update(&mut last.correl_id.0, &md.correl_id().0))
            | (matches(MatchOptions::MATCH_GROUP_ID)
                && update(&mut last.group_id.0, &md.group_id().0))
            | (matches(MatchOptions::MATCH_MSG_TOKEN)
                && update(&mut last.token.0, &gmo.msg_token().0));
        if is_new {
            last.head.set_index(head.index().checked_add(1).unwrap_or(1));
        }
        is_new
    }

    #[inline(never)]
    pub fn read_message(&mut self, machine: &mut Machine, body: &mut Reader<'_>, room: usize) {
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

    #[inline(never)]
    pub fn read_notification(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        let mut notification = Notification::new();
        body.structure(&mut notification);
        let call = &mut machine.call;
        if machine.receiver.header().request == request_id::CONFIRMED && call.step == CONFIRMING {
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
        machine.accept_refusal(reason);
        machine.call.phase = Phase::Awaiting;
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
            let mut text = Bytes::<48>::NONE;
            let length = copy(&mut text.0, name);
            body.dialect().decode_text(text.0.get_mut(..length).unwrap_or_default());
            pad(&mut self.resolved_name.0, &text.0);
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
        self.start_request(body, kind);
        self.sender.request_id = request_id::DELIVERY;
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
