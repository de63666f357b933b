//! What the machine makes of the bytes that have come in.

use super::call::Phase;
use super::machine::{Loan, Machine};
use super::segment::Part;
use super::time::Timer;
use super::{Cause, Flaw, HAS_CONVERSATIONS};
use crate::layout::{Codec, Reader, copy, within};
use crate::mqi::{Completion, Reason};
use crate::wire::{Action, ApiHeader, Control, MessagePiece, SegmentType, SocketAction, Status};

impl Machine {
    /// Takes one step through the segment coming in, and says whether there was one to take.
    pub(super) fn read(&mut self, loan: &mut Loan<'_>) -> bool {
        let receiver = &mut self.receiver;
        let mut outcome = Ok(());
        match receiver.part {
            Part::Header if receiver.filled < receiver.header_len() => return false,
            Part::Header => outcome = self.read_header(loan.buffer.len()),
            Part::Head if receiver.filled < receiver.head_len => return false,
            Part::Head => outcome = self.read_head(loan),
            Part::Data if receiver.data_len == 0 => receiver.part = Part::Tail,
            Part::Data => {
                // Data that came into the buffer along with the structures.
                let end = receiver.head_len.min(receiver.used + receiver.data_len);
                let early @ [_, ..] = within(loan.buffer, receiver.used, end) else { return false };
                let count = copy(loan.call.space(receiver.offset, receiver.total), early);
                receiver.used += count;
                receiver.delivered(count);
                return count != 0;
            }
            Part::Tail if receiver.unread != 0 => return false,
            Part::Tail => {
                receiver.part = Part::Header;
                receiver.filled = 0;
            }
        }
        if let Err(cause) = outcome {
            self.break_off(cause);
        }
        true
    }

    fn read_header(&mut self, room: usize) -> Result<(), Cause> {
        let receiver = &mut self.receiver;
        receiver.form().ok_or(Cause::Malformed(Flaw::NotMq))?;
        let header = receiver.header();
        if header.flaw().is_some() {
            return Err(Cause::Malformed(Flaw::Header));
        }
        // We do not know whether every server counts the header in the agreed size.
        if header.length > self.link.terms.segment_size.saturating_add(64) {
            return Err(Cause::Malformed(Flaw::Length));
        }
        if header.conversation != 1 {
            return Err(Cause::Unexpected);
        }
        let room = match header.kind() {
            _ if !header.is_continuation() => room,
            kind if is_delivery(kind) => MessagePiece::LEN,
            _ => 0,
        };
        receiver.unread = header.length as usize - header.form.header_len();
        receiver.head_len = receiver.unread.min(room);
        receiver.filled = 0;
        receiver.part = Part::Head;
        Ok(())
    }

    fn read_head(&mut self, loan: &mut Loan<'_>) -> Result<(), Cause> {
        let header = self.receiver.header();
        let (kind, control) = (header.kind(), header.control());
        let body =
            &mut Reader::new(within(loan.buffer, 0, self.receiver.head_len), header.dialect());
        self.receiver.part = Part::Tail;
        self.receiver.data_len = 0;
        trace!("received {}", kind);
        let ends_channel = control.intersects(Control::ERROR.union(Control::CLOSE));
        let is_news = HAS_CONVERSATIONS && kind == SegmentType::NOTIFICATION;
        match kind {
            SegmentType::INITIAL_DATA => {}
            _ if ends_channel && !kind.is_reply() => {
                let mut status = Status::zeroed();
                if kind == SegmentType::STATUS {
                    body.prefix(&mut status, 8);
                }
                return Err(Cause::Status(status.code()));
            }
            SegmentType::HEARTBEAT => {
                self.link.owes_heartbeat |= control.contains(Control::CONFIRM);
                return Ok(());
            }
            SegmentType::SOCKET_ACTION if HAS_CONVERSATIONS => {
                return self.read_socket_action(body);
            }
            // Only a get has any use for news.
            _ if is_news && !self.awaits(SegmentType::ASYNC_MESSAGE) => return Ok(()),
            _ if is_news && self.receiver.continues => return Ok(()),
            _ => {}
        }
        if header.is_continuation() != self.receiver.continues {
            return Err(Cause::Unexpected);
        }

        if self.receiver.continues && kind == self.call.expects {
            self.receiver.data_len = usize::MAX;
            if is_delivery(kind) {
                let mut piece = MessagePiece::new();
                body.structure(&mut piece);
                self.receiver.data_len = piece.data_length() as usize;
            }
        } else if self.awaits(kind) || is_news {
            if kind.is_reply() && !(cfg!(feature = "xa") && kind.is_xa()) {
                self.read_api_header(body);
            }
            if body.finish().is_ok() {
                loan.call.reply(self, body);
            }
            if !self.link.is_live() {
                return Ok(());
            }
        } else {
            return Err(Cause::Unexpected);
        }
        let outcome = match body.finish() {
            Ok(rest) if kind.may_be_cut() => self.expect_data(control, rest.len()),
            Ok(_) => Ok(()),
            Err(_) => Err(Cause::Malformed(Flaw::Structure)),
        };
        match outcome {
            // A bad segment settles nothing.
            Err(_) if !is_news => self.call.reopen(),
            Ok(()) if kind.is_reply() && !self.call.succeeded() => self.call.at_risk = false,
            _ => {}
        }
        outcome
    }

    fn awaits(&self, kind: SegmentType) -> bool {
        self.call.expects == kind && self.call.phase == Phase::Awaiting
    }

    #[inline(never)]
    fn read_socket_action(&mut self, body: &mut Reader<'_>) -> Result<(), Cause> {
        let mut action = SocketAction::new();
        body.structure(&mut action);
        match action.action() {
            Action::END_CONVERSATION => return Err(Cause::Status(Default::default())),
            Action::QUIESCE | Action::QUIESCE_TOO => {
                self.link.is_quiescing = true;
                self.wake();
            }
            _ => {}
        }
        Ok(())
    }

    /// Has a waiting get confirm its request now.
    pub(super) fn wake(&mut self) {
        if self.timers.left(Timer::Wake) != super::time::NEVER {
            self.timers.set(Timer::Wake, 0);
        }
    }

    fn read_api_header(&mut self, body: &mut Reader<'_>) {
        let mut api = ApiHeader::zeroed();
        body.structure(&mut api);
        let (call, reason) = (&mut self.call, api.reason());
        call.handle = api.handle();
        // The MQI counts a commit that backed out, or half did, as a mere warning.
        let is_undone = matches!(reason, Reason::BACKED_OUT | Reason::OUTCOME_MIXED);
        if call.is_undoing {
            return call.fail_incomplete();
        }
        if matches!(api.completion(), Completion::OK | Completion::WARNING) && !is_undone {
            return call.succeed(reason, 0);
        }
        self.accept_refusal(reason);
    }

    /// Has the call take `total` bytes of data, of which `here` are in this segment;
    /// `usize::MAX` for as many as it holds.
    pub(super) fn receive_data(&mut self, total: usize, here: usize) {
        self.receiver.offset = 0;
        self.receiver.total = total;
        self.receiver.data_len = here;
    }

    /// Checks the lengths that the peer gave against the segment, whose head ends with `early`
    /// bytes that no structure used.
    fn expect_data(&mut self, control: Control, early: usize) -> Result<(), Cause> {
        let receiver = &mut self.receiver;
        let missing = receiver.total.saturating_sub(receiver.offset);
        let most = missing.min(early + receiver.unread);
        if !HAS_CONVERSATIONS || receiver.data_len == usize::MAX {
            receiver.data_len = most;
        }
        let is_first =
            !core::mem::replace(&mut receiver.continues, !control.contains(Control::LAST));
        // Each segment must bring the end nearer, or a peer could go on for ever.
        let is_sound = match receiver.continues {
            true => receiver.data_len < missing && (receiver.data_len > 0 || is_first),
            false => receiver.data_len == missing,
        };
        if !is_sound || receiver.data_len > most {
            return Err(Cause::Malformed(Flaw::Length));
        }
        receiver.used = receiver.head_len - early;
        receiver.part = Part::Data;
        Ok(())
    }
}

#[inline(always)]
fn is_delivery(kind: SegmentType) -> bool {
    HAS_CONVERSATIONS && kind == SegmentType::ASYNC_MESSAGE
}
