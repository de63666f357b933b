//! Reads a link's bytes, to learn apart from the client's own state what it can know of a call.

use mqlet_core::mqi::{GetOptions, PutOptions};
use mqlet_core::wire::{Body, Control, Frame, Header, SegmentType, Verb, request_id};

use crate::network::{Link, Side};

/// Follows one link from the client's side.
#[derive(Default)]
pub struct Wiretap {
    /// For each write of the present call: how much had been offered after it, and read before it.
    writes: Vec<(usize, usize)>,
    /// What had been offered when that call began.
    offered_before: usize,
    /// Where the last whole segment that was read ends.
    boundary: usize,
}

impl Wiretap {
    pub fn begin_call(&mut self, link: &Link) {
        self.offered_before = link.from(Side::Client).bytes.len();
        self.writes.clear();
    }

    pub fn note_write(&mut self, link: &Link) {
        self.writes.push((link.from(Side::Client).bytes.len(), link.to(Side::Client).read));
    }

    pub fn is_mid_segment(&mut self, link: &Link) -> bool {
        let pipe = link.to(Side::Client);
        let unseen = &pipe.bytes[self.boundary..pipe.read];
        self.boundary += segments(unseen).last().map_or(0, |segment| segment.end);
        self.boundary < pipe.read
    }

    /// Whether the call's last whole request has an effect that lasts, and no whole answer.
    /// `has_work` says whether there is anything to commit.
    pub fn leaves_doubt(&self, link: &Link, has_work: bool, ignores_answer: bool) -> bool {
        let (mut first, mut last) = (None, None);
        for segment in segments(&link.from(Side::Client).bytes) {
            if segment.header.kind() != SegmentType::HEARTBEAT {
                let start = *first.get_or_insert(segment.bytes);
                if segment.is_last() {
                    (first, last) = (None, Some((start, segment.end)));
                }
            }
        }
        let Some((request, end)) = last else { return false };
        let Some(&(_, read_before)) = self.writes.iter().find(|write| write.0 >= end) else {
            return false;
        };
        let incoming = link.to(Side::Client);
        let is_answered = segments(&incoming.bytes[..incoming.read])
            .any(|segment| segment.end > read_before && segment.is_answer());
        end > self.offered_before && lasts(request, has_work) && (ignores_answer || !is_answered)
    }
}

struct Segment<'a> {
    header: Header,
    bytes: &'a [u8],
    end: usize,
}

impl Segment<'_> {
    fn is_last(&self) -> bool {
        !self.header.kind().may_be_cut() || self.header.control().contains(Control::LAST)
    }

    fn is_answer(&self) -> bool {
        match self.header.kind() {
            SegmentType::NOTIFICATION => self.header.request == request_id::CONFIRMED,
            kind => (kind.is_reply() || kind == SegmentType::ASYNC_MESSAGE) && self.is_last(),
        }
    }
}

/// The whole segments at the start of `stream`.
fn segments(stream: &[u8]) -> impl Iterator<Item = Segment<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = &stream[end..];
        let bytes = rest.get(..Header::segment_len(rest.first_chunk()?).ok()?)?;
        end += bytes.len();
        Some(Segment { header: Header::decode(bytes).ok()?, bytes, end })
    })
}

/// Whether the request that starts with `segment` does something that a broken connection does
/// not undo.
fn lasts(segment: &[u8], has_work: bool) -> bool {
    let frame = Frame::decode(segment).expect("the client's own request");
    let harmless = GetOptions::SYNCPOINT | GetOptions::BROWSE_FIRST | GetOptions::BROWSE_NEXT;
    match (frame.header.kind(), &frame.body) {
        (_, Body::Call { verb: Verb::Put { pmo, .. }, .. }) => {
            !pmo.options().contains(PutOptions::SYNCPOINT)
        }
        (_, Body::Call { verb: Verb::Get { gmo, .. }, .. }) => !gmo.options().intersects(harmless),
        (_, Body::MessageRequest { request, .. }) => !request.options().intersects(harmless),
        (SegmentType::MQCMIT | SegmentType::MQDISC, _) => has_work,
        (kind, _) => matches!(
            kind,
            SegmentType::MQSET
                | SegmentType::XA_PREPARE
                | SegmentType::XA_COMMIT
                | SegmentType::XA_ROLLBACK
                | SegmentType::XA_FORGET
        ),
    }
}
