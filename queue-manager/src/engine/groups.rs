//! Groups and segments: where a handle stands in them, and what may come next.

use bytes::Bytes;
use mqlet_core::message::Payload;
use mqlet_core::mqi::{Id, Md, MessageFlags, MessageType, Persistence, Reason};

use super::ids::Ids;
use super::{any_of, ensure};

const IN_GROUP: MessageFlags = any_of!(MessageFlags: MSG_IN_GROUP | LAST_MSG_IN_GROUP);
const SEGMENT: MessageFlags = any_of!(MessageFlags: SEGMENT | LAST_SEGMENT);
const LARGEST: i32 = 999_999_999;

/// The queue manager cuts a message at a multiple of this.
const SEGMENT_UNIT: usize = 16;

pub(super) fn is_in_group(md: &Md) -> bool {
    md.msg_flags().intersects(IN_GROUP)
}

pub(super) fn is_segment(md: &Md) -> bool {
    md.msg_flags().intersects(SEGMENT)
}

/// The piece that must come next in a group or a segmented message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Next {
    pub group: Id,
    pub sequence: i32,
    pub offset: i32,
    in_group: bool,
    in_message: bool,
}

impl Next {
    /// What follows a piece of `length` bytes; `None` if it is the last.
    pub fn after(md: &Md, length: usize) -> Option<Self> {
        let (flags, in_group) = (md.msg_flags(), is_in_group(md));
        let in_message = is_segment(md) && !flags.contains(MessageFlags::LAST_SEGMENT);
        let (sequence, offset) = if in_message {
            // A report stands for the whole of the segment that it is about.
            let length = md.original_length().max(length as i32).max(1);
            (md.msg_seq_number(), md.offset().checked_add(length)?)
        } else if in_group && !flags.contains(MessageFlags::LAST_MSG_IN_GROUP) {
            (md.msg_seq_number().checked_add(1)?, 0)
        } else {
            return None;
        };
        Some(Self { group: md.group_id(), sequence, offset, in_group, in_message })
    }

    pub fn in_message(&self) -> bool {
        self.in_message
    }

    fn incomplete(&self) -> Reason {
        if self.in_message { Reason::INCOMPLETE_MSG } else { Reason::INCOMPLETE_GROUP }
    }
}

/// A group or message that a handle has begun and not ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Position {
    pub next: Next,
    /// Whether the last call was in logical order.
    is_logical: bool,
    pub is_syncpoint: bool,
    persistence: Persistence,
}

impl Position {
    pub fn after(md: &Md, length: usize, is_logical: bool, is_syncpoint: bool) -> Option<Self> {
        let next = Next::after(md, length)?;
        Some(Self { next, is_logical, is_syncpoint, persistence: md.persistence() })
    }

    /// Why this piece cannot be the next.
    fn objection(&self, md: &Md, is_syncpoint: bool) -> Option<Reason> {
        let next = &self.next;
        let objections = [
            (next.in_message && !is_segment(md), Reason::INCOMPLETE_MSG),
            (next.in_group && !is_in_group(md), Reason::INCOMPLETE_GROUP),
            (!next.in_group && is_in_group(md), Reason::INCOMPLETE_MSG),
            (md.group_id() != next.group, next.incomplete()),
            (md.persistence() != self.persistence, Reason::INCONSISTENT_PERSISTENCE),
            (is_syncpoint != self.is_syncpoint, Reason::INCONSISTENT_UOW),
        ];
        objections.into_iter().find(|objection| objection.0).map(|objection| objection.1)
    }

    /// The warning for a call out of logical order that leaves what was begun in it.
    pub fn warning(position: Option<Self>, md: &Md, is_syncpoint: bool) -> Option<Reason> {
        position.filter(|position| position.is_logical)?.objection(md, is_syncpoint)
    }
}

/// Where a handle's puts and its gets stand.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Positions {
    pub put: Option<Position>,
    pub get: Option<Position>,
}

impl Positions {
    /// The warning for closing the handle now.
    pub fn unfinished(&self) -> Reason {
        self.put.filter(|put| put.is_logical).map_or(Reason::NONE, |put| put.next.incomplete())
    }
}

/// Fills in the group fields of a message that is being put, and returns a warning if one is due.
pub(super) fn place(
    md: &mut Md,
    length: usize,
    position: Option<Position>,
    (is_logical, is_syncpoint): (bool, bool),
    ids: &mut Ids,
) -> Result<Option<Reason>, Reason> {
    let (in_group, segment) = (is_in_group(md), is_segment(md));
    let mut flags = md.msg_flags();
    flags.set(MessageFlags::MSG_IN_GROUP, in_group);
    flags.set(MessageFlags::SEGMENT, segment);
    let (group, sequence, offset) = match (is_logical, position) {
        (true, Some(Position { next, .. })) => (next.group, next.sequence, next.offset),
        (true, None) => (Id::NONE, 1, 0),
        (false, _) => (
            md.group_id(),
            if in_group { md.msg_seq_number() } else { 1 },
            if segment { md.offset() } else { 0 },
        ),
    };
    ensure((1..=LARGEST).contains(&sequence), Reason::MSG_SEQ_NUMBER_ERROR)?;
    ensure((0..=LARGEST).contains(&offset), Reason::OFFSET_ERROR)?;
    let may_be_empty = !segment || flags.contains(MessageFlags::LAST_SEGMENT);
    let original_length = match (segment, md.msg_type() == MessageType::REPORT) {
        (false, _) => -1,
        (true, false) => length as i32,
        (true, true) => {
            let least = (length as i32).max((!may_be_empty).into());
            ensure(md.original_length() >= least, Reason::ORIGINAL_LENGTH_ERROR)?;
            md.original_length()
        }
    };
    ensure(may_be_empty || original_length > 0, Reason::SEGMENT_LENGTH_ZERO)?;
    let group = match in_group || segment || flags.contains(MessageFlags::SEGMENTATION_ALLOWED) {
        true if group.is_none() => ids.id(),
        true => group,
        false => Id::NONE,
    };
    md.set_msg_flags(flags)
        .set_group_id(group)
        .set_msg_seq_number(sequence)
        .set_offset(offset)
        .set_original_length(original_length);
    match is_logical {
        true => position.and_then(|it| it.objection(md, is_syncpoint)).map_or(Ok(None), Err),
        false => Ok(Position::warning(position, md, is_syncpoint)),
    }
}

/// Cuts a message into segments of at most `limit` bytes, if it allows that and its headers fit
/// in the first.
pub(super) fn cut(
    md: &Md,
    data: &Bytes,
    limit: usize,
) -> Option<impl ExactSizeIterator<Item = (Md, Bytes)>> {
    let size = limit - limit % SEGMENT_UNIT;
    let body = Payload::new(md, data).body().ok()?;
    let is_allowed = md.msg_flags().contains(MessageFlags::SEGMENTATION_ALLOWED);
    if !is_allowed || size == 0 || data.len() - body.bytes.len() > size {
        return None;
    }
    let ends_message = !is_segment(md) || md.msg_flags().contains(MessageFlags::LAST_SEGMENT);
    let segments = (0..data.len()).step_by(size).map(move |start| {
        let end = data.len().min(start + size);
        let (mut piece, mut flags) = (md.clone(), md.msg_flags() | MessageFlags::SEGMENT);
        flags.set(MessageFlags::LAST_SEGMENT, ends_message && end == data.len());
        piece
            .set_msg_flags(flags)
            .set_offset(md.offset() + start as i32)
            .set_original_length((end - start) as i32);
        if start > 0 {
            piece.set_link(body.link);
        }
        (piece, data.slice(start..end))
    });
    Some(segments)
}
