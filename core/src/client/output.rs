//! How a call's requests become segments going out.

use super::call::Phase;
use super::machine::{Loan, Machine};
use super::time::Timer;
use super::{Cause, HAS_CONVERSATIONS};
use crate::layout::{BigEndian, Codec, CodecError, Field, Writer};
use crate::mqi::{Completion, Handle, Reason};
use crate::wire::{ApiHeader, Control, SegmentType};

impl Machine {
    pub(super) fn write_request(&mut self, loan: &mut Loan<'_>) {
        self.call.phase = Phase::Sending;
        self.call.after_sending = Phase::Awaiting;
        self.call.reply_room = 0;
        self.call.patience = 0;
        let mut body = Writer::new(loan.buffer, self.link.terms.dialect);
        loan.call.request(self, &mut body);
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
                return self.refuse(structure_error(id));
            }
        }
        if self.sender.kind.is_call() {
            let length = (head_len + self.sender.data_left) as u32;
            let start = loan.buffer.get_mut(self.header_len()..).unwrap_or_default();
            BigEndian(length.wrapping_add(self.call.reply_room)).store(start);
        }
        self.begin_segment(loan, head_len);
        self.restart_call_timer(0);
    }

    pub(super) fn segment_sent(&mut self, loan: &mut Loan<'_>) {
        let sender = &mut self.sender;
        if !sender.is_last() {
            sender.pass();
            return self.begin_segment(loan, self.header_len());
        }
        sender.length = 0;
        let control = sender.control;
        if self.call.phase == Phase::Sending {
            trace!("sent {}", sender.kind);
            self.call.phase = self.call.after_sending;
            self.call.note_sent();
            self.restart_call_timer(self.call.patience);
            if control.contains(Control::CLOSE) {
                self.close();
            }
        } else if HAS_CONVERSATIONS && control.contains(Control::CONFIRM) {
            // IBM's rule: twice the interval, or a minute more, whichever is less.
            self.link.awaits_heartbeat = true;
            self.timers.set(Timer::Heartbeat, self.link.heartbeat_interval().min(60_000));
        }
    }

    #[inline(never)]
    pub(super) fn begin_segment(&mut self, loan: &mut Loan<'_>, head_len: usize) {
        self.sender.begin(loan.buffer, head_len, &self.link);
    }

    /// The length of the header of the segment going out.
    #[inline(always)]
    pub(super) fn header_len(&self) -> usize {
        self.link.form(self.sender.kind).header_len()
    }

    #[inline(always)]
    pub(super) fn add_control(&mut self, control: Control) {
        self.sender.control.0 |= control.0;
    }

    /// Starts a request, which the same type of segment answers.
    #[inline(never)]
    pub(super) fn start_request(&mut self, body: &mut Writer<'_>, kind: SegmentType) {
        self.sender.prepare(kind);
        self.call.expects = kind;
        body.skip(self.header_len());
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
        self.start_request(body, kind);
        self.call.expects = kind.reply();
        let mut api = ApiHeader::zeroed();
        body.put_structure(api.set_handle(handle).set_completion(Completion(completion)));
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
