//! Segment state: how far the segment going out and the one coming in have got.
//!
//! Both use the connection's one buffer, for structures only, and never at the same time. Message
//! data is counted here and moves straight between the transport and the caller.

use crate::wire::{Form, Header, zeros};

/// The segment going out: a head in the buffer, then data from the call, then padding.
#[derive(Debug)]
pub(super) struct Sender {
    /// The header of the segment, and the pattern for the call's later ones.
    pub header: Header,
    /// The bytes of this segment that the transport has taken.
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
    pub fn new(header: Header) -> Self {
        let offer = Offer::Nothing;
        Self {
            header,
            sent: 0,
            head_len: 0,
            data_len: 0,
            length: 0,
            offset: 0,
            data_left: 0,
            offer,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.length != 0
    }

    /// Whether the peer may have seen part of the request.
    pub fn has_begun(&self) -> bool {
        self.sent != 0 || self.offer != Offer::Nothing || self.header.is_continuation()
    }

    pub fn is_last(&self) -> bool {
        self.data_len == self.data_left
    }

    /// Starts a segment whose structures fill `buffer` up to `head_len`.
    pub fn begin(&mut self, buffer: &mut [u8], head_len: usize, segment_size: u32) {
        self.data_len = self.header.fit(head_len, self.data_left, segment_size as usize).data_len;
        self.header.encode(buffer);
        self.sent = 0;
        self.head_len = head_len;
        self.length = self.header.length as usize;
    }

    /// The unsent part of the head.
    pub fn head<'a>(&self, buffer: &'a [u8]) -> &'a [u8] {
        buffer.get(self.sent..self.head_len).unwrap_or_default()
    }

    /// Where the segment's unsent data starts in the message, and its length.
    pub fn data(&self) -> (usize, usize) {
        let done = self.sent.saturating_sub(self.head_len).min(self.data_len);
        (self.offset + done, self.data_len - done)
    }

    /// The unsent padding.
    pub fn padding(&self) -> &'static [u8] {
        zeros(self.length - self.sent.max(self.head_len + self.data_len))
    }
}

/// The segment coming in.
#[derive(Debug)]
pub(super) struct Receiver {
    pub part: Part,
    /// Kept apart from the buffer, so that a call can start while a header trickles in.
    pub header: [u8; Header::MAX_LEN],
    /// The header, once it is whole.
    pub decoded: Option<Header>,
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
    pub const fn new() -> Self {
        Self {
            part: Part::Header,
            header: [0; Header::MAX_LEN],
            decoded: None,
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

    /// Whether the buffer is free and no message is half received.
    pub fn is_between_bodies(&self) -> bool {
        self.part == Part::Header && !self.continues
    }

    pub fn is_mid_message(&self) -> bool {
        self.offset < self.total
    }

    /// The length of the header as far as is known; `None` if it is no header at all.
    pub fn header_len(&self) -> Option<usize> {
        match self.header.first_chunk() {
            Some(&eyecatcher) if self.filled >= 4 => Form::of(eyecatcher).map(Form::header_len),
            _ => Some(Header::MIN_LEN),
        }
    }

    /// Counts bytes that the transport wrote where it was told to.
    pub fn received(&mut self, count: usize) {
        if self.part == Part::Header {
            self.filled = self.filled.saturating_add(count);
            return;
        }
        let count = count.min(self.unread);
        self.unread -= count;
        match self.part {
            Part::Head => self.filled += count,
            Part::Data => self.delivered(count),
            _ => {}
        }
    }

    /// Counts message data that has reached the call.
    pub fn delivered(&mut self, count: usize) {
        self.offset += count;
        self.data_len = self.data_len.saturating_sub(count);
    }
}
