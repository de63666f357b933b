//! Character sets. Nothing is ever replaced: text that cannot be carried over is an error.

#[cfg(feature = "code-pages")]
mod legacy;
#[cfg(feature = "code-pages")]
mod tables;
#[cfg(test)]
mod tests;

use core::fmt;

use super::{Error, Link, Payload};
use crate::layout::ByteOrder;
use crate::layout::ebcdic::{self, Page};
use crate::mqi::{Ccsid, Encoding, Reason};

const UNKNOWN: Error = Error::new(Reason::SOURCE_CCSID_ERROR, "the character set is not supported");
const MALFORMED: Error =
    Error::new(Reason::NOT_CONVERTED, "the bytes are not text in the character set stated");
const UNMAPPABLE: Error =
    Error::new(Reason::NOT_CONVERTED, "a character does not exist in the target character set");

/// CCSID 1140 is CCSID 37 with the euro sign in the place of this one.
const CURRENCY_SIGN: char = '¤';

/// A character set that text can be read from and written in.
#[derive(Clone, Copy)]
pub struct Charset {
    ccsid: Ccsid,
    scheme: Scheme,
}

#[derive(Clone, Copy)]
enum Scheme {
    Utf8,
    /// With `marked`, a byte order mark at the start overrides `order`.
    Utf16 {
        order: ByteOrder,
        marked: bool,
    },
    /// The characters up to `last`, each as its own number.
    Direct {
        last: u8,
    },
    Ebcdic {
        page: &'static Page,
        euro: bool,
    },
    #[cfg(feature = "code-pages")]
    Legacy(legacy::Legacy),
}

impl Charset {
    /// UTF-8.
    pub const UTF_8: Self = Self { ccsid: Ccsid::UTF_8, scheme: Scheme::Utf8 };

    /// The character set `ccsid`; 2111 `MQRC_SOURCE_CCSID_ERROR` if it is not supported.
    ///
    /// `encoding` gives the byte order of CCSIDs 1200, 13488 and 17584.
    pub fn new(ccsid: Ccsid, encoding: Encoding) -> Result<Self, Error> {
        let scheme = match ccsid.0 {
            1208 => Scheme::Utf8,
            1200 | 13488 | 17584 => {
                let order = encoding.byte_order().unwrap_or(ByteOrder::Big);
                Scheme::Utf16 { order, marked: true }
            }
            1201 => Scheme::Utf16 { order: ByteOrder::Big, marked: false },
            1202 => Scheme::Utf16 { order: ByteOrder::Little, marked: false },
            367 => Scheme::Direct { last: 0x7f },
            819 => Scheme::Direct { last: 0xff },
            page @ (37 | 500 | 1047 | 1140 | 1148) => Scheme::Ebcdic {
                page: ebcdic::for_names(page as u16).ok_or(UNKNOWN)?,
                euro: page >= 1140,
            },
            #[cfg(feature = "code-pages")]
            other => Scheme::Legacy(legacy::Legacy::new(other).ok_or(UNKNOWN)?),
            #[cfg(not(feature = "code-pages"))]
            _ => return Err(UNKNOWN),
        };
        Ok(Self { ccsid, scheme })
    }

    /// As [`new`](Self::new), with the error that a target of conversion gets.
    pub(super) fn target(ccsid: Ccsid, encoding: Encoding) -> Result<Self, Error> {
        let reason = match ccsid.0 {
            1..=0xffff => Reason::NOT_CONVERTED,
            _ => Reason::TARGET_CCSID_ERROR,
        };
        let unknown = Error::new(reason, "the target character set is not supported");
        Self::new(ccsid, encoding).or(Err(unknown))
    }

    /// Reads `bytes` as text.
    pub fn decode(self, bytes: &[u8], mut out: impl FnMut(&str)) -> Result<(), Error> {
        if let Scheme::Utf8 = self.scheme {
            return str::from_utf8(bytes).map(out).or(Err(MALFORMED));
        }
        // Every piece ends at the end of a character.
        self.convert(bytes, Self::UTF_8, |piece| out(str::from_utf8(piece).unwrap_or_default()))
    }

    /// Writes `text` in this character set.
    pub fn encode(self, text: &str, out: impl FnMut(&[u8])) -> Result<(), Error> {
        Self::UTF_8.convert(text.as_bytes(), self, out)
    }

    /// Writes the text in `bytes` in another character set.
    pub fn convert(self, bytes: &[u8], to: Self, mut out: impl FnMut(&[u8])) -> Result<(), Error> {
        self.scheme.convert(bytes, to.scheme, &mut out)
    }
}

impl Scheme {
    fn convert(
        mut self,
        mut bytes: &[u8],
        to: Self,
        out: &mut dyn FnMut(&[u8]),
    ) -> Result<(), Error> {
        if let (Self::Utf8, Self::Utf8) = (self, to) {
            return str::from_utf8(bytes).map(|_| out(bytes)).or(Err(MALFORMED));
        }
        if let Self::Utf16 { order, marked: true } = &mut self {
            (*order, bytes) = strip_byte_order_mark(*order, bytes);
        }
        let first = self.read(bytes).map(|(first, _)| first);
        if let (Self::Utf16 { marked: true, .. }, Some('\u{feff}' | '\u{fffe}')) = (to, first) {
            // Without a mark of its own, the text would lose this character to the next reader.
            out(to.write('\u{feff}', &mut [0; 4]).unwrap_or_default());
        }
        let mut piece = [0; 128];
        while !bytes.is_empty() {
            let mut length = 0;
            while !bytes.is_empty()
                && let Some(room) = piece.get_mut(length..).and_then(<[u8]>::first_chunk_mut)
            {
                let character;
                (character, bytes) = self.read(bytes).ok_or(MALFORMED)?;
                length += to.write(character, room).ok_or(UNMAPPABLE)?.len();
            }
            out(piece.get(..length).unwrap_or_default());
        }
        Ok(())
    }

    /// The first character, and the bytes after it.
    fn read(self, bytes: &[u8]) -> Option<(char, &[u8])> {
        let (&first, rest) = bytes.split_first()?;
        match self {
            Self::Utf8 if first.is_ascii() => Some((first.into(), rest)),
            Self::Utf8 => {
                let (sequence, rest) = bytes.split_at_checked(first.leading_ones() as usize)?;
                Some((str::from_utf8(sequence).ok()?.chars().next()?, rest))
            }
            Self::Utf16 { order, .. } => {
                let units = bytes.as_chunks().0.iter().map(|&unit| utf16_unit(order, unit));
                let character = char::decode_utf16(units).next()?.ok()?;
                Some((character, bytes.get(character.len_utf16() * 2..)?))
            }
            Self::Direct { last } => (first <= last).then_some((first.into(), rest)),
            Self::Ebcdic { page, euro } => {
                match (*page.to_latin1.get(usize::from(first))?).into() {
                    CURRENCY_SIGN if euro => Some(('€', rest)),
                    character => Some((character, rest)),
                }
            }
            #[cfg(feature = "code-pages")]
            Self::Legacy(legacy) => legacy.read(bytes),
        }
    }

    /// Gives the start of `buffer`.
    fn write(self, character: char, buffer: &mut [u8; 4]) -> Option<&[u8]> {
        buffer[0] = match self {
            Self::Utf8 => return Some(character.encode_utf8(buffer).as_bytes()),
            Self::Utf16 { order, .. } => {
                let places = buffer.as_chunks_mut().0.iter_mut();
                for (place, unit) in places.zip(character.encode_utf16(&mut [0; 2])) {
                    *place = utf16_unit(order, unit.to_le_bytes()).to_le_bytes();
                }
                return buffer.get(..character.len_utf16() * 2);
            }
            Self::Direct { last } => u8::try_from(character).ok().filter(|&byte| byte <= last)?,
            Self::Ebcdic { page, euro } => *page.from_latin1.get(match character {
                CURRENCY_SIGN if euro => return None,
                '€' if euro => CURRENCY_SIGN as usize,
                _ => character as usize,
            })?,
            #[cfg(feature = "code-pages")]
            Self::Legacy(legacy) => return legacy.write(character, buffer),
        };
        buffer.get(..1)
    }
}

pub(super) fn utf16_unit(order: ByteOrder, bytes: [u8; 2]) -> u16 {
    match order {
        ByteOrder::Big => u16::from_be_bytes(bytes),
        ByteOrder::Little => u16::from_le_bytes(bytes),
    }
}

/// IBM's Java classes write UTF-16 big-endian after a mark, whatever the encoding says.
pub(super) fn strip_byte_order_mark(stated: ByteOrder, bytes: &[u8]) -> (ByteOrder, &[u8]) {
    match bytes {
        [0xfe, 0xff, rest @ ..] => (ByteOrder::Big, rest),
        [0xff, 0xfe, rest @ ..] => (ByteOrder::Little, rest),
        _ => (stated, bytes),
    }
}

impl fmt::Debug for Charset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CCSID {}", self.ccsid.0)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Charset {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "CCSID {=i32}", self.ccsid.0);
    }
}

impl Link {
    /// The character set of the text that it describes.
    pub fn charset(self) -> Result<Charset, Error> {
        Charset::new(self.ccsid, self.encoding)
    }
}

impl Payload<'_> {
    /// Reads the bytes as text in their own character set, whatever their format.
    pub fn decode(self, out: impl FnMut(&str)) -> Result<(), Error> {
        self.link.charset()?.decode(self.bytes, out)
    }

    /// Writes the bytes as the text that `to` describes. Where the two agree, the bytes pass
    /// unread, so even an unsupported character set can go to itself.
    pub(super) fn recode(self, to: Link, out: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let same_order = self.link.encoding.byte_order() == to.encoding.byte_order();
        if self.link.ccsid == to.ccsid && (same_order || !to.ccsid.is_utf16()) {
            out(self.bytes);
            return Ok(());
        }
        self.link.charset()?.convert(self.bytes, Charset::target(to.ccsid, to.encoding)?, out)
    }

    /// The length of what [`recode`](Self::recode) writes.
    pub(super) fn recoded_len(self, to: Link) -> Result<usize, Error> {
        let mut length = 0;
        self.recode(to, &mut |piece| length += piece.len())?;
        Ok(length)
    }

    /// As [`recode`](Self::recode), into a field that blanks fill up.
    pub(super) fn recode_padded(
        self,
        to: Link,
        width: usize,
        out: &mut dyn FnMut(&[u8]),
    ) -> Result<(), Error> {
        let too_big = Error::new(Reason::CONVERTED_STRING_TOO_BIG, "text outgrows its fixed field");
        let spare = width.checked_sub(self.recoded_len(to)?).ok_or(too_big)?;
        self.recode(to, out).map(|()| super::output::repeat(to.blank(), spare, out))
    }

    /// The text of a fixed field: up to the first NUL, without the blanks that pad it.
    pub(super) fn trimmed(self) -> Self {
        let blank = self.link.blank();
        let mut bytes = self.bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        while let Some(shorter) = bytes.strip_suffix(&[blank]) {
            bytes = shorter;
        }
        Self { bytes, ..self }
    }
}

impl Link {
    /// The byte that pads text.
    pub(super) fn blank(self) -> u8 {
        let is_ebcdic = self.ccsid.0.try_into().ok().and_then(ebcdic::for_names).is_some();
        if is_ebcdic { 0x40 } else { b' ' }
    }
}
