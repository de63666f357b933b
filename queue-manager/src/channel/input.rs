//! From bytes to segments, and from segments to whole calls. New memory is taken only for bytes
//! that have arrived.

use std::time::Instant;

use bytes::Bytes;
use mqlet_core::wire::{Control, Header};

use super::fault::Fault;
use super::joined::Joined;
use super::spares::Spares;

/// What a call may carry beside its message: structures, a selector, a list's records.
const STRUCTURES_ROOM: usize = 256 << 10;

/// By how much a call may exceed its stated length: padding, and the longer segment header.
const UNCOUNTED: usize = 3 + Header::MAX_LEN - Header::MIN_LEN;

/// The length of the segment that `bytes` start with, once they tell it.
pub(super) fn segment_len(bytes: &[u8], limit: usize) -> Result<Option<usize>, Fault> {
    let Some(start) = bytes.first_chunk() else { return Ok(None) };
    let length = Header::segment_len(start)?;
    require!(length <= limit, BAD_LENGTH, "a segment claims {length} bytes; the limit is {limit}");
    Ok(Some(length))
}

/// The most bytes that the call starting with `segment` can have, by its own account.
pub(super) fn call_room(header: &Header, segment: &[u8]) -> Result<usize, Fault> {
    let word = segment[header.form.header_len()..].first_chunk();
    let word = word.ok_or_else(|| fault!(BAD_LENGTH, "{} has no call header", header.kind()))?;
    let room = (u32::from_be_bytes(*word) as usize).saturating_add(UNCOUNTED);
    require!(segment.len() <= room, BAD_LENGTH, "{} exceeds its call length", header.kind());
    Ok(room)
}

/// A call of several segments, joined as if it had come in one.
#[derive(Debug)]
pub(super) struct CutCall {
    first: Header,
    joined: Joined,
    pub began: Instant,
    pub continued: Instant,
}

impl CutCall {
    pub fn begin(
        now: Instant,
        first: &Header,
        segment: &[u8],
        message_size: usize,
        spares: &mut Spares,
    ) -> Result<Self, Fault> {
        let room = call_room(first, segment)?;
        require!(
            room <= message_size + STRUCTURES_ROOM,
            MESSAGE_LENGTH_ERROR,
            "a call claims {} bytes; the agreed message size is {message_size}",
            room - UNCOUNTED
        );
        let mut joined = Joined::new(room, spares);
        require!(joined.append(segment), BAD_LENGTH, "{} exceeds its call length", first.kind());
        Ok(Self { first: first.clone(), joined, began: now, continued: now })
    }

    pub fn add(&mut self, now: Instant, header: &Header, segment: &[u8]) -> Result<(), Fault> {
        let identity = |header: &Header| (header.kind(), header.request, header.dialect());
        require!(
            header.is_continuation() && identity(header) == identity(&self.first),
            BAD_SEGMENT,
            "{} came before the last segment of {}",
            header.kind(),
            self.first.kind()
        );
        let data = &segment[header.form.header_len()..];
        let is_last = header.control().contains(Control::LAST);
        require!(is_last || !data.is_empty(), BAD_LENGTH, "an empty segment continues a call");
        let fits = self.joined.append(data);
        require!(fits, BAD_LENGTH, "{} exceeds its call length", header.kind());
        self.continued = now;
        Ok(())
    }

    pub fn memory(&self) -> usize {
        self.joined.reserved()
    }

    pub fn finish(mut self, spares: &Spares) -> Bytes {
        self.first.length = self.joined.bytes().len() as u32;
        self.first.tail.set_control(self.first.control() | Control::LAST);
        self.first.encode(self.joined.bytes());
        self.joined.finish(spares)
    }
}
