//! The bytes that wait for a client to read them.

use std::collections::VecDeque;
use std::io::IoSlice;

use bytes::{Buf, Bytes, BytesMut};
use mqlet_core::layout::CodecError;
use mqlet_core::wire::{Body, Frame, Verb};

/// Enough for the structures of any reply that has no list or selector.
const USUAL_HEAD: usize = 1280;

/// Up to here, copying data costs less than one more slice in a vectored write.
const COPY_UP_TO: usize = 256;

/// What an idle channel keeps for its next reply.
const KEPT_ROOM: usize = 4096;

/// Encoded heads, and between them message data that is shared with the queue.
#[derive(Debug, Default)]
pub(super) struct Output {
    parts: VecDeque<Bytes>,
    /// The part after all others, which is still growing.
    last: BytesMut,
    len: usize,
    /// The most that has waited since nothing did.
    peak: usize,
}

impl Output {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Appends a frame, with `data` in place of its own.
    pub fn push(&mut self, frame: Frame<'_>, data: &Bytes, segment_size: usize) {
        let extra = match &frame.body {
            Body::Call { verb, .. } => variable_len(verb),
            _ => 0,
        };
        let mut frame = Frame { data, ..frame };
        let result = if extra == 0 {
            self.push_segments(frame, data, segment_size, &mut [0; USUAL_HEAD])
        } else {
            // These structures may outgrow a segment, so all after the API header is cut as data.
            let mut whole = vec![0; USUAL_HEAD + extra + data.len()];
            frame.encode(&mut whole).and_then(|length| {
                let Body::Call { api, .. } = frame.body else { return Ok(()) };
                let start = frame.header.form.header_len() + size_of_val(&api);
                let data = Bytes::from(whole).slice(start..length);
                let body = Body::Call { api, verb: Verb::Bare };
                let frame = Frame { header: frame.header, body, data: &data };
                self.push_segments(frame, &data, segment_size, &mut [0; USUAL_HEAD])
            })
        };
        debug_assert_eq!(result, Ok(()), "a reply's structures have versions that were decoded");
    }

    fn push_segments(
        &mut self,
        frame: Frame<'_>,
        owner: &Bytes,
        segment_size: usize,
        scratch: &mut [u8],
    ) -> Result<(), CodecError> {
        frame.encode_segments(segment_size, scratch, |head, data, padding| {
            self.last.extend_from_slice(head);
            if data.len() <= COPY_UP_TO {
                self.last.extend_from_slice(data);
            } else {
                self.parts.extend([self.last.split().freeze(), owner.slice_ref(data)]);
            }
            self.last.extend_from_slice(padding);
            self.len += head.len() + data.len() + padding.len();
            self.peak = self.peak.max(self.len);
        })
    }

    pub fn append(&mut self, other: Self) {
        if !other.parts.is_empty() {
            self.parts.push_back(self.last.split().freeze());
            self.parts.extend(other.parts);
        }
        self.last.extend_from_slice(&other.last);
        self.len += other.len;
        self.peak = self.peak.max(self.len);
    }

    /// Points `slices` at the first bytes, and says how many it filled.
    pub fn fill<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        let parts = self.parts.iter().map(|part| &part[..]).chain([&self.last[..]]);
        let pairs = slices.iter_mut().zip(parts.filter(|part| !part.is_empty()));
        pairs.map(|(slice, part)| *slice = IoSlice::new(part)).count()
    }

    /// Forgets the first `count` bytes.
    pub fn advance(&mut self, mut count: usize) {
        self.len -= count;
        while let Some(part) = self.parts.front_mut() {
            if count < part.len() {
                return part.advance(count);
            }
            count -= part.len();
            self.parts.pop_front();
        }
        self.last.advance(count);
        if self.len == 0 && self.peak > KEPT_ROOM {
            *self = Self::default();
        }
    }
}

/// The bytes among a verb's structures whose number the client chose.
fn variable_len(verb: &Verb<'_>) -> usize {
    match verb {
        Verb::Open { records, .. } | Verb::SpiOpen { records, .. } => records.len(),
        Verb::Put { object, records, .. } => {
            records.len() + object.as_ref().map_or(0, |(_, records)| records.len())
        }
        Verb::Attributes { selectors, integers, .. } => selectors.len() + integers.len(),
        _ => 0,
    }
}
