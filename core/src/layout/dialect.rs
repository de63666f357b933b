//! How a peer writes integers and text.

use super::ebcdic::{self, Page};

/// The order of the bytes in an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ByteOrder {
    /// Most significant first.
    Big,
    /// Least significant first.
    Little,
}

impl ByteOrder {
    /// How a segment header names it.
    pub const fn code(self) -> u8 {
        self as u8 + 1
    }
}

/// A byte order and a character set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(align(4))]
pub struct Dialect {
    /// The order of integers.
    pub order: ByteOrder,
    /// The coded character set of text. Every one that is not EBCDIC spells names as ASCII does.
    pub ccsid: u16,
}

impl Dialect {
    /// The form that structures have in memory: little-endian ISO 8859-1.
    pub const CANONICAL: Self = Self { order: ByteOrder::Little, ccsid: 819 };

    /// All zeros, for state that has yet to learn its peer's.
    pub(crate) const UNSET: Self = Self { order: ByteOrder::Big, ccsid: 0 };

    /// Whether it is one of the usual two that need no conversion.
    #[inline(always)]
    pub(super) fn is_canonical(self) -> bool {
        self.order == ByteOrder::Little && matches!(self.ccsid, 819 | 1208)
    }

    /// The EBCDIC page of its text, or `None` for the ASCII family.
    #[inline]
    pub fn page(self) -> Option<&'static Page> {
        ebcdic::for_names(self.ccsid)
    }

    /// Turns ISO 8859-1 text into this dialect's, in place.
    pub fn encode_text(self, text: &mut [u8]) {
        ebcdic::translate(text, self.page().map(|page| &page.from_latin1));
    }

    /// Turns this dialect's text into ISO 8859-1, in place.
    pub fn decode_text(self, text: &mut [u8]) {
        ebcdic::translate(text, self.page().map(|page| &page.to_latin1));
    }

    /// Reads a word in this byte order.
    pub fn word(self, bytes: [u8; 4]) -> i32 {
        match self.order {
            ByteOrder::Big => i32::from_be_bytes(bytes),
            ByteOrder::Little => i32::from_le_bytes(bytes),
        }
    }

    /// Writes a word in this byte order.
    pub fn word_bytes(self, word: i32) -> [u8; 4] {
        self.word(word.to_le_bytes()).to_le_bytes()
    }
}
