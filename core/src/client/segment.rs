//! Segment state: how far the segment going out and the one coming in have got.
//!
//! Both use the connection's one buffer, for structures only, and never at the same time. Message
//! data is counted here and moves straight between the transport and the caller.

use super::link::Link;
use super::{Call, HAS_CONVERSATIONS};
use crate::layout::{FAVOURS_SPEED, within, within_mut};
use crate::wire::{Control, Form, Header, SegmentType, zeros};

/// The longest header that a peer may send us.
const HEADER_ROOM: usize = if HAS_CONVERSATIONS { Header::MAX_LEN } else { Header::MIN_LEN };

/// Whether one write may take several segments. Firmware would gain nothing for the code.
pub(super) const GATHERS: bool = FAVOURS_SPEED;

/// The segment going out: a head in the buffer, then data from the call, then padding.
#[derive(Clone, Debug)]
pub(super) struct Sender {
    pub kind: SegmentType,
    pub control: Control,
    pub request_id: u32,
    /// The bytes that the transport has taken from this segment's start, which may pass its end.
    pub sent: usize,
    pub head_len: usize,
    pub data_len: usize,
    /// 0 when there is nothing to send.
    pub length: usize,
    /// Where this segment's data starts in the message.
    pub offset: usize,
    /// The message's data from `offset` on.
    pub data_left: usize,
    pub offer: Offer,
}

/// What the transport has been handed and has not yet accounted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Offer {
    Nothing,
    Part,
    /// It includes the request's last byte, which even a failed write may have sent.
    End,
}

impl Sender {
    #[inline(always)]
    pub const fn new() -> Self {
        Self {
            kind: SegmentType(0),
            control: Control::empty(),
            request_id: 0,
            sent: 0,
            head_len: 0,
            data_len: 0,
            length: 0,
            offset: 0,
            data_left: 0,
            offer: Offer::Nothing,
        }
    }

    /// Readies the first segment of a request, with no data so far.
    pub fn prepare(&mut self, kind: SegmentType) {
        (self.kind, self.control, self.offer) = (kind, Control::FIRST, Offer::Nothing);
        (self.sent, self.offset, self.data_left) = (0, 0, 0);
        if HAS_CONVERSATIONS {
            self.request_id = 0;
        }
    }

    pub fn is_busy(&self) -> bool {
        self.length != 0
    }

    /// Whether the peer may have seen part of the request.
    pub fn has_begun(&self) -> bool {
        self.sent != 0 || self.offer != Offer::Nothing || !self.control.contains(Control::FIRST)
    }

    pub fn is_last(&self) -> bool {
        self.data_len == self.data_left
    }

    /// Starts a segment whose structures fill `buffer` up to `head_len`.
    #[inline(always)]
    pub fn begin(&mut self, buffer: &mut [u8], head_len: usize, link: &Link) {
        let mut header = Header::new(link.form(self.kind), link.terms.dialect, self.kind);
        header.tail.set_control(self.control);
        header.request = self.request_id;
        self.data_len =
            header.fit(head_len, self.data_left, link.terms.segment_size as usize).data_len;
        header.encode(buffer);
        self.head_len = head_len;
        self.length = header.length as usize;
    }

    /// Leaves this segment behind, for the request's next to [`begin`](Self::begin).
    #[inline(always)]
    pub fn pass(&mut self) {
        self.sent = if GATHERS { self.sent.saturating_sub(self.length) } else { 0 };
        self.offset += self.data_len;
        self.data_left -= self.data_len;
        self.control = Control::empty();
    }

    /// Whether the peer may have seen all of the request.
    pub fn may_be_out(&self, link: &Link) -> bool {
        if GATHERS && self.sent > self.length {
            let mut reached = self.clone();
            while reached.sent > reached.length && !reached.is_last() {
                reached.pass();
                reached.begin(&mut [], link.form(self.kind).header_len(), link);
            }
            return reached.is_out();
        }
        self.offer == Offer::End || self.is_out()
    }

    fn is_out(&self) -> bool {
        self.sent >= self.length && self.is_last()
    }

    /// Counts bytes that the transport took.
    pub fn taken(&mut self, count: usize) {
        self.sent = self.sent.saturating_add(count);
        self.offer = Offer::Nothing;
    }

    /// The unsent part of the head.
    pub fn head<'a>(&self, buffer: &'a [u8]) -> &'a [u8] {
        within(buffer, self.sent, self.head_len)
    }

    /// Where the segment's unsent data starts in the message, and its length.
    pub fn data(&self) -> (usize, usize) {
        let done = self.sent.saturating_sub(self.head_len).min(self.data_len);
        (self.offset + done, self.data_len - done)
    }

    /// The unsent padding.
    pub fn padding(&self) -> &'static [u8] {
        let count = self.length - self.sent.max(self.head_len + self.data_len);
        if HAS_CONVERSATIONS { zeros(count) } else { &[] }
    }
}

/// The segment coming in.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Receiver {
    /// The bytes of the header, or of the head, read so far.
    pub filled: usize,
    /// The bytes of the head to read.
    pub head_len: usize,
    /// How far the head has been used. Data that was read along with it starts here.
    pub used: usize,
    /// The bytes of the segment that the transport still holds.
    pub unread: usize,
    /// The message data in this segment that the call has yet to get.
    pub data_len: usize,
    /// How much of the message the call has got.
    pub offset: usize,
    /// How much it gets in all.
    pub total: usize,
    /// Another segment of this message must follow.
    pub continues: bool,
    pub part: Part,
    /// Kept apart from the buffer, so that a call can start while a header trickles in.
    pub bytes: [u8; HEADER_ROOM],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Header,
    /// As much of the body as the buffer holds.
    Head,
    /// Message data.
    Data,
    /// Padding, and whatever else we have no use for.
    Tail,
}

impl Receiver {
    #[inline(always)]
    pub const fn new() -> Self {
        Self {
            part: Part::Header,
            bytes: [0; HEADER_ROOM],
            filled: 0,
            head_len: 0,
            used: 0,
            unread: 0,
            data_len: 0,
            offset: 0,
            total: 0,
            continues: false,
        }
    }

    /// Gives up on the segment and the message, since the connection has ended.
    pub fn stop(&mut self) {
        (self.part, self.continues, self.total) = (Part::Header, false, 0);
    }

    /// Whether the buffer is free and no message is half received.
    pub fn is_between_bodies(&self) -> bool {
        self.part == Part::Header && !self.continues
    }

    pub fn is_mid_message(&self) -> bool {
        self.offset < self.total
    }

    /// The form that the header's eyecatcher names, if we can speak it.
    #[inline(always)]
    pub fn form(&self) -> Option<Form> {
        Form::of(*self.bytes.first_chunk()?)
            .filter(|&form| HAS_CONVERSATIONS || form == Form::Plain)
    }

    /// The header of the segment, once it is whole.
    #[inline(always)]
    pub fn header(&self) -> Header {
        let is_long = HAS_CONVERSATIONS && self.form() == Some(Form::Conversation);
        Header::read(if is_long { Form::Conversation } else { Form::Plain }, &self.bytes)
    }

    /// The length of the header, as far as is known.
    #[inline(always)]
    pub fn header_len(&self) -> usize {
        match HAS_CONVERSATIONS && self.filled >= 4 {
            // What is no header at all has gone on long enough.
            true => self.form().map_or(0, Form::header_len),
            false => Header::MIN_LEN,
        }
    }

    /// Where the next bytes belong. It is empty while the call has no room for its data.
    pub fn space<'a>(&'a mut self, buffer: &'a mut [u8], call: &'a mut dyn Call) -> &'a mut [u8] {
        let header_len = self.header_len();
        let (space, start, end) = match self.part {
            Part::Header => (self.bytes.as_mut_slice(), self.filled, header_len),
            Part::Head => (buffer, self.filled, self.head_len),
            Part::Data if self.used < self.head_len => (buffer, 0, 0),
            Part::Data => (call.space(self.offset, self.total), 0, self.data_len),
            Part::Tail => (buffer, 0, self.unread),
        };
        within_mut(space, start, end)
    }

    /// Counts bytes that the transport wrote where it was told to.
    pub fn received(&mut self, count: usize) {
        self.filled = self.filled.wrapping_add(count);
        let count = count.min(self.unread);
        self.unread -= count;
        if self.part == Part::Data {
            self.delivered(count);
        }
    }

    /// Counts message data that has reached the call.
    pub fn delivered(&mut self, count: usize) {
        self.offset += count;
        self.data_len = self.data_len.saturating_sub(count);
    }
}
