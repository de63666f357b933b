//! Fixed-width text and byte strings.

use core::fmt::{self, Write as _};
use core::str::FromStr;

use super::field::{load_array, store_array};
use super::{Field, Kind};

/// Text of at most `N` characters, padded with blanks.
///
/// A peer may end it early with a NUL instead; such text compares equal to the padded form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(align(4))]
pub struct Text<const N: usize>([u8; N]);

/// Why text does not fit a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum TextError {
    /// It is longer than the field.
    TooLong {
        /// The field's width.
        limit: usize,
    },
    /// It holds a character that the field may not.
    BadCharacter {
        /// Where, in bytes from 0.
        index: usize,
    },
}

impl<const N: usize> Text<N> {
    /// No text.
    pub const BLANK: Self = Self([b' '; N]);

    /// Takes printable ASCII, which every peer's character set can hold.
    pub const fn new(text: &str) -> Result<Self, TextError> {
        Self::checked(text, false)
    }

    /// Takes the name of an MQ object: letters, digits and `. / _ %`, and `*` for patterns.
    pub const fn name(text: &str) -> Result<Self, TextError> {
        Self::checked(text, true)
    }

    #[expect(clippy::indexing_slicing, reason = "the length is checked first")]
    const fn checked(text: &str, is_name: bool) -> Result<Self, TextError> {
        let mut text = text.as_bytes();
        while let [rest @ .., b' '] = text {
            text = rest;
        }
        if text.len() > N {
            return Err(TextError::TooLong { limit: N });
        }
        let mut padded = Self::BLANK;
        let mut index = 0;
        while index < text.len() {
            match text[index] {
                b'.'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'%' | b'*' => {}
                b' '..=b'~' if !is_name => {}
                _ => return Err(TextError::BadCharacter { index }),
            }
            padded.0[index] = text[index];
            index += 1;
        }
        Ok(padded)
    }

    /// Takes a literal. Call it in a `const`, where a bad one stops the build.
    ///
    /// # Panics
    ///
    /// If [`new`](Self::new) refuses the text.
    #[expect(clippy::panic, reason = "meant to run in the compiler")]
    pub const fn literal(text: &str) -> Self {
        match Self::new(text) {
            Ok(text) => text,
            Err(_) => panic!("the text is too long for its field, or is not printable ASCII"),
        }
    }

    /// Takes ISO 8859-1 bytes as a peer or a C program wrote them: up to the first NUL, and at
    /// most `N`.
    #[inline(always)]
    pub fn from_field(bytes: &[u8]) -> Self {
        if super::FAVOURS_SPEED
            && let Some(whole) = bytes.first_chunk()
            // Without an early exit, this becomes a few vector instructions.
            && whole.iter().fold(true, |has_no_nul, &byte| has_no_nul & (byte != 0))
        {
            return Self(*whole);
        }
        let mut text = Self([0; N]);
        pad(&mut text.0, bytes);
        text
    }

    /// Takes bytes that are known to be padded with blanks.
    pub(crate) const fn from_padded(bytes: [u8; N]) -> Self {
        Self(bytes)
    }

    /// As [`from_field`](Self::from_field), in place.
    #[inline(always)]
    pub(crate) fn fill(&mut self, bytes: &[u8]) {
        pad(&mut self.0, bytes);
    }

    /// All `N` bytes.
    pub const fn padded(&self) -> &[u8; N] {
        &self.0
    }

    /// The ISO 8859-1 bytes without the padding.
    pub fn as_bytes(&self) -> &[u8] {
        let mut text = self.0.as_slice();
        while let [rest @ .., b' '] = text {
            text = rest;
        }
        text
    }

    /// Whether there is no text.
    pub fn is_blank(&self) -> bool {
        self.as_bytes().is_empty()
    }

    /// The characters without the padding, control characters included.
    pub fn chars(&self) -> impl Iterator<Item = char> {
        self.as_bytes().iter().map(|&byte| char::from(byte))
    }
}

/// Fills `field` with `text` up to its first NUL, and then with blanks.
#[inline(never)]
pub(crate) fn pad(field: &mut [u8], mut text: &[u8]) {
    for place in field {
        *place = b' ';
        if let [byte @ 1..=u8::MAX, rest @ ..] = text {
            (*place, text) = (*byte, rest);
        }
    }
}

impl<const N: usize> Default for Text<N> {
    fn default() -> Self {
        Self::BLANK
    }
}

impl<const N: usize> FromStr for Text<N> {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        Self::new(text)
    }
}

impl<const N: usize> PartialEq<&str> for Text<N> {
    fn eq(&self, other: &&str) -> bool {
        self.chars().eq(other.trim_end_matches(' ').chars())
    }
}

/// Control characters are escaped, so that a peer's text is safe in a terminal or a log.
impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    }
}

impl<const N: usize> fmt::Debug for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

#[cfg(feature = "defmt")]
impl<const N: usize> defmt::Format for Text<N> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=[u8]:a}", self.as_bytes());
    }
}

impl<const N: usize> Field for Text<N> {
    const SIZE: usize = N;
    const KIND: Kind = Kind::Text;

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self::from_field(bytes)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        store_array(self.0, bytes);
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong { limit } => write!(f, "it is longer than {limit} characters"),
            Self::BadCharacter { index } => write!(f, "character {} is not allowed", index + 1),
        }
    }
}

impl core::error::Error for TextError {}

/// Text that no formatter shows: a password.
#[derive(Clone, Copy, Default)]
pub struct Secret<const N: usize>(pub Text<N>);

impl<const N: usize> fmt::Debug for Secret<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(hidden)")
    }
}

#[cfg(feature = "defmt")]
impl<const N: usize> defmt::Format for Secret<N> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "(hidden)");
    }
}

impl<const N: usize> Field for Secret<N> {
    const SIZE: usize = N;
    const KIND: Kind = Kind::Secret;

    fn load(bytes: &[u8]) -> Self {
        Self(Text::load(bytes))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        self.0.store(bytes);
    }
}

/// `N` bytes that are never converted, such as a message id. Shown and parsed as hex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(align(4))]
pub struct Bytes<const N: usize>(pub [u8; N]);

/// Why bytes or hex digits do not fit a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum BytesError {
    /// There are more bytes than the field holds.
    TooLong {
        /// The field's width.
        limit: usize,
    },
    /// The text is not pairs of hex digits.
    NotHex,
}

impl<const N: usize> Bytes<N> {
    /// All zeros, which MQ reads as "none" or "any".
    pub const NONE: Self = Self([0; N]);

    /// Takes up to `N` bytes and pads them with zeros.
    pub fn new(bytes: &[u8]) -> Result<Self, BytesError> {
        let mut padded = Self::NONE;
        match super::copy(&mut padded.0, bytes) == bytes.len() {
            true => Ok(padded),
            false => Err(BytesError::TooLong { limit: N }),
        }
    }

    /// Whether every byte is zero.
    pub fn is_none(&self) -> bool {
        *self == Self::NONE
    }
}

impl<const N: usize> Default for Bytes<N> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<const N: usize> FromStr for Bytes<N> {
    type Err = BytesError;

    fn from_str(hex: &str) -> Result<Self, BytesError> {
        let (pairs, []) = hex.as_bytes().as_chunks() else { return Err(BytesError::NotHex) };
        if pairs.len() > N {
            return Err(BytesError::TooLong { limit: N });
        }
        let digit = |byte: u8| char::from(byte).to_digit(16).ok_or(BytesError::NotHex);
        let mut padded = Self::NONE;
        for (place, &[high, low]) in padded.0.iter_mut().zip(pairs) {
            *place = (digit(high)? << 4 | digit(low)?) as u8;
        }
        Ok(padded)
    }
}

impl<const N: usize> fmt::Display for Bytes<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl<const N: usize> fmt::Debug for Bytes<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_none() {
            true => f.write_str("zeros"),
            false => fmt::Display::fmt(self, f),
        }
    }
}

impl<const N: usize> Field for Bytes<N> {
    const SIZE: usize = N;
    const KIND: Kind = Kind::Bytes;

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self(load_array(bytes))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        store_array(self.0, bytes);
    }
}

impl fmt::Display for BytesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong { limit } => {
                write!(f, "it is longer than {limit} bytes ({} hex digits)", limit * 2)
            }
            Self::NotHex => f.write_str("it is not pairs of hex digits"),
        }
    }
}

impl core::error::Error for BytesError {}
