//! The XA calls, which have a header of their own in place of the API header.

use super::{SegmentType, zeros};
use crate::layout::{BigEndian, Codec, Kind, Reader};
use crate::xa::{XaCode, XaFlags, Xid, XidError};

layout! {
    /// Starts every XA call and reply.
    pub struct XaHeader("XA") {
        /// As in the API header.
        call_length set_call_length: BigEndian,
        /// How the call ended.
        code set_code: XaCode,
        /// The caller's flags.
        flags set_flags: XaFlags,
        /// The transaction manager's number for the resource manager.
        rmid set_rmid: i32,
    }
}

layout! {
    /// Starts a [`PackedXid`].
    pub struct XidHead("XID") {
        /// See [`Xid::format_id`].
        format_id set_format_id: i32,
        /// The length of the global id.
        global_length set_global_length: u8,
        /// The length of the branch qualifier.
        branch_length set_branch_length: u8,
    }
}

layout! {
    /// Starts the body of an XA open or close.
    pub struct XaInfoHead("XAINFO") {
        /// How much of the field after it is text.
        length set_length: u8,
    }
}

impl XaInfoHead {
    /// The length of the field after it.
    pub const FIELD_LEN: usize = 256;
}

/// An XID as the wire has it, which need not be a valid one.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct PackedXid<'a> {
    head: XidHead,
    global_id: &'a [u8],
    branch_qualifier: &'a [u8],
    padding: &'a [u8],
}

impl<'a> PackedXid<'a> {
    /// The most bytes that a valid one takes.
    pub const MAX_LEN: usize = (XidHead::LEN + 2 * Xid::MAX_PART_LEN).next_multiple_of(4);

    /// Packs `xid`.
    pub fn new(xid: &'a Xid) -> Self {
        let (global_id, branch_qualifier) = (xid.global_id(), xid.branch_qualifier());
        let mut packed = Self { global_id, branch_qualifier, ..Self::default() };
        packed
            .head
            .set_format_id(xid.format_id())
            .set_global_length(global_id.len() as u8)
            .set_branch_length(branch_qualifier.len() as u8);
        packed.padding = zeros(packed.padding_len());
        packed
    }

    /// The next one in `reader`.
    pub fn read(reader: &mut Reader<'a>) -> Self {
        let mut packed = Self::default();
        packed.walk(reader);
        packed
    }

    /// The XID that it stands for.
    pub fn unpack(&self) -> Result<Xid, XidError> {
        Xid::new(self.head.format_id(), self.global_id, self.branch_qualifier)
    }

    /// Its format. It is padded even in a segment that pads nothing else.
    pub fn walk(&mut self, codec: &mut impl Codec<'a>) {
        codec.structure(&mut self.head);
        let (global, branch) = (self.head.global_length(), self.head.branch_length());
        codec.raw("global_id", Kind::Bytes, &mut self.global_id, global.into());
        codec.raw("branch_qualifier", Kind::Bytes, &mut self.branch_qualifier, branch.into());
        let padding = self.padding_len().min(codec.remaining().unwrap_or(usize::MAX));
        codec.raw("padding", Kind::Bytes, &mut self.padding, padding);
    }

    fn padding_len(&self) -> usize {
        (XidHead::LEN + self.global_id.len() + self.branch_qualifier.len()).wrapping_neg() % 4
    }
}

/// What follows the XA header.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum XaVerb<'a> {
    /// Nothing: a reply, or a call that we do not know.
    Bare,
    /// An open or a close.
    Info {
        /// The text's length.
        head: XaInfoHead,
        /// The queue manager's name.
        text: &'a [u8],
        /// The rest of the field, which IBM's client leaves as it finds it.
        unused: &'a [u8],
    },
    /// A start, end, prepare, commit, rollback or forget.
    Branch(PackedXid<'a>),
    /// A recover: how many XIDs are wanted, or in its reply how many are the frame's data.
    Recover(i32),
}

impl<'a> XaVerb<'a> {
    pub(super) fn blank(kind: SegmentType, body: &Reader<'_>) -> Self {
        match kind {
            _ if kind.is_reply() && body.remaining() == Some(XaHeader::LEN) => Self::Bare,
            _ if kind.request() == SegmentType::XA_RECOVER => Self::Recover(0),
            SegmentType::XA_OPEN | SegmentType::XA_CLOSE => {
                Self::Info { head: XaInfoHead::new(), text: &[], unused: &[] }
            }
            _ if (SegmentType::XA_START..=SegmentType::XA_FORGET).contains(&kind) => {
                Self::Branch(PackedXid::default())
            }
            _ => Self::Bare,
        }
    }

    pub(super) fn walk(&mut self, codec: &mut impl Codec<'a>) {
        match self {
            Self::Bare => {}
            Self::Info { head, text, unused } => {
                codec.structure(head);
                let length = usize::from(head.length());
                codec.raw("text", Kind::Text, text, length);
                let rest = XaInfoHead::FIELD_LEN - length;
                // Leftovers of the sender's memory may be anything, a password too.
                let rest = rest.min(codec.remaining().unwrap_or(rest));
                codec.raw("unused", Kind::Secret, unused, rest);
            }
            Self::Branch(xid) => xid.walk(codec),
            Self::Recover(count) => codec.word("count", count),
        }
    }
}
