//! One direction of a TCP connection: puts packets in order and cuts them into segments.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use etherparse::TcpSlice;
use mqlet_core::wire::{Header, WireError};

/// A segment, or `None` for lost bytes, with the number of the packet that completed it.
pub(super) type Event = (usize, Option<Vec<u8>>);

#[derive(Default)]
pub(super) struct Stream {
    pieces: Vec<Piece>,
    /// The last sequence number seen, and where it lies in a stream that does not wrap.
    last: Option<(u32, i64)>,
}

struct Piece {
    time: usize,
    offset: i64,
    bytes: Vec<u8>,
}

impl Stream {
    pub(super) fn add(&mut self, time: usize, tcp: &TcpSlice<'_>) {
        // SYN and FIN carry no data, but show that bytes are missing at either end.
        if tcp.rst() || (tcp.payload().is_empty() && !tcp.syn() && !tcp.fin()) {
            return;
        }
        let number = tcp.sequence_number().wrapping_add(tcp.syn().into());
        let (last, at) = self.last.unwrap_or((number, 0));
        let offset = at + i64::from(number.wrapping_sub(last).cast_signed());
        self.last = Some((number, offset));
        self.pieces.push(Piece { time, offset, bytes: tcp.payload().to_vec() });
    }

    pub(super) fn has_data(&self) -> bool {
        self.pieces.iter().any(|piece| !piece.bytes.is_empty())
    }

    pub(super) fn cut(mut self) -> Vec<Event> {
        self.pieces.sort_by_key(|piece| Reverse(piece.offset));
        let mut next = self.pieces.last().map_or(0, |piece| piece.offset);
        let (mut events, mut unread, mut time) = (Vec::new(), Vec::new(), 0);
        // The pieces that start at or before `next`. Of several copies of a byte, the first counts.
        let mut begun = BTreeMap::new();
        loop {
            while let Some(piece) = self.pieces.pop_if(|piece| piece.offset <= next) {
                begun.insert(piece.time, piece);
            }
            let coming = self.pieces.last();
            let Some(first) = begun.first_entry() else {
                let Some(coming) = coming else { break };
                events.push((time.max(coming.time), None));
                unread.clear();
                next = coming.offset;
                continue;
            };
            let piece = first.get();
            let end = piece.offset + piece.bytes.len() as i64;
            let end = coming.map_or(end, |coming| end.min(coming.offset));
            if end <= next {
                first.remove();
                continue;
            }
            unread.extend(
                &piece.bytes[(next - piece.offset) as usize..(end - piece.offset) as usize],
            );
            (time, next) = (time.max(piece.time), end);
            let taken = take_segments(&unread, time, &mut events);
            unread.drain(..taken);
        }
        if !unread.is_empty() {
            events.push((time, None));
        }
        events
    }
}

/// Takes whole segments, passing over what is none, and says how many bytes that used.
fn take_segments(bytes: &[u8], time: usize, events: &mut Vec<Event>) -> usize {
    let mut rest = bytes;
    while rest.len() >= Header::MIN_LEN
        && let Some(start) = rest.first_chunk()
    {
        let length = Header::segment_len(start).ok();
        let Some(length) = length.filter(|_| Header::decode(rest) != Err(WireError::ByteOrder))
        else {
            if !matches!(events.last(), Some((_, None))) {
                events.push((time, None));
            }
            rest = &rest[1..];
            continue;
        };
        let Some(segment) = rest.split_off(..length) else { break };
        events.push((time, Some(segment.to_vec())));
    }
    bytes.len() - rest.len()
}
