//! Text that stays where it is in a folder, in either of the forms that a folder can have.

use core::fmt::{self, Write as _};
use core::iter;

use crate::layout::ByteOrder;
use crate::message::text::utf16_unit;

/// Valid Unicode text.
#[derive(Clone, Copy)]
pub(super) enum Span<'a> {
    Utf8(&'a str),
    Utf16(&'a [[u8; 2]], ByteOrder),
}

impl<'a> Span<'a> {
    pub(super) const EMPTY: Self = Self::Utf8("");

    /// `None` unless `bytes` are whole characters.
    pub(super) fn utf16(bytes: &'a [u8], order: ByteOrder) -> Option<Self> {
        let (units, []) = bytes.as_chunks() else { return None };
        let mut chars = char::decode_utf16(units.iter().map(|&unit| utf16_unit(order, unit)));
        chars.all(|character| character.is_ok()).then_some(Self::Utf16(units, order))
    }

    pub(super) fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The length in code units.
    fn len(self) -> usize {
        match self {
            Self::Utf8(text) => text.len(),
            Self::Utf16(units, _) => units.len(),
        }
    }

    pub(super) fn chars(mut self) -> impl Iterator<Item = char> + Clone + use<'a> {
        iter::from_fn(move || self.pop())
    }

    /// Takes the first character.
    pub(super) fn pop(&mut self) -> Option<char> {
        match self {
            Self::Utf8(text) => {
                let mut chars = text.chars();
                let first = chars.next();
                *text = chars.as_str();
                first
            }
            Self::Utf16(units, order) => {
                let values = units.iter().map(|&unit| utf16_unit(*order, unit));
                let first = char::decode_utf16(values).next()?.ok()?;
                *units = units.get(first.len_utf16()..)?;
                Some(first)
            }
        }
    }

    /// Takes `prefix` if it is there.
    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let mut rest = *self;
        let found = prefix.chars().all(|expected| rest.pop() == Some(expected));
        if found {
            *self = rest;
        }
        found
    }

    /// Takes characters for as long as they pass the test.
    pub(super) fn take_while(&mut self, test: impl Fn(char) -> bool) -> Self {
        let (whole, mut ahead) = (*self, *self);
        while ahead.pop().is_some_and(&test) {
            *self = ahead;
        }
        let end = whole.len() - self.len();
        match whole {
            Self::Utf8(text) => Self::Utf8(text.get(..end).unwrap_or_default()),
            Self::Utf16(units, order) => Self::Utf16(units.get(..end).unwrap_or_default(), order),
        }
    }

    pub(super) fn skip_blanks(&mut self) {
        // IBM's Java classes pad a UTF-16 folder with a byte order mark.
        self.take_while(|character| character.is_ascii_whitespace() || character == '\u{feff}');
    }

    /// Takes the first character, or the escape that stands for one.
    fn pop_unescaped(&mut self) -> Option<char> {
        let first = self.pop()?;
        if first != '&' {
            return Some(first);
        }
        let named = [("lt;", '<'), ("gt;", '>'), ("amp;", '&'), ("quot;", '"'), ("apos;", '\'')];
        if let Some((_, character)) = named.into_iter().find(|(name, _)| self.eat(name)) {
            return Some(character);
        }
        let first = self.number()?;
        char::from_u32(first).or_else(|| {
            // A writer that works in UTF-16 may escape each half of a pair.
            let second = self.eat("&").then(|| self.number())??;
            char::decode_utf16([first.try_into().ok()?, second.try_into().ok()?]).next()?.ok()
        })
    }

    /// Takes `#65;` or `#x41;`.
    fn number(&mut self) -> Option<u32> {
        let radix = if self.eat("#x") { 16 } else { self.eat("#").then_some(10)? };
        let digits = self.take_while(|digit| digit.is_digit(radix));
        let mut values = digits.chars().filter_map(|digit| digit.to_digit(radix));
        let number =
            values.try_fold(0_u32, |sum, digit| sum.checked_mul(radix)?.checked_add(digit));
        number.filter(|_| !digits.is_empty() && self.eat(";"))
    }
}

impl PartialEq for Span<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.chars().eq(other.chars())
    }
}

impl PartialEq<&str> for Span<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.chars().eq(other.chars())
    }
}

/// The text of a property. It is unescaped as it is read, through [`chars`](Self::chars) or
/// `Display`.
#[derive(Clone, Copy)]
pub struct Str<'a> {
    span: Span<'a>,
    escaped: bool,
}

impl<'a> Str<'a> {
    /// `None` if an escape is broken.
    pub(super) fn escaped(span: Span<'a>) -> Option<Self> {
        let mut rest = span;
        while !rest.is_empty() {
            rest.pop_unescaped()?;
        }
        Some(Self { span, escaped: span.chars().any(|character| character == '&') })
    }

    /// Its characters.
    pub fn chars(self) -> impl Iterator<Item = char> + Clone + use<'a> {
        let Self { mut span, escaped } = self;
        iter::from_fn(move || if escaped { span.pop_unescaped() } else { span.pop() })
    }

    /// The text without a copy; `None` if it has escapes or is in UTF-16.
    pub fn as_str(self) -> Option<&'a str> {
        match self {
            Self { span: Span::Utf8(text), escaped: false } => Some(text),
            _ => None,
        }
    }
}

impl<'a> From<&'a str> for Str<'a> {
    fn from(text: &'a str) -> Self {
        Self { span: Span::Utf8(text), escaped: false }
    }
}

impl PartialEq for Str<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.chars().eq(other.chars())
    }
}

impl PartialEq<&str> for Str<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.chars().eq(other.chars())
    }
}

/// The exact text, control characters included.
impl fmt::Display for Str<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().try_for_each(|character| f.write_char(character))
    }
}

impl fmt::Debug for Str<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.chars().flat_map(char::escape_debug).try_for_each(|c| f.write_char(c))?;
        f.write_char('"')
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Str<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.chars().for_each(|character| defmt::write!(f, "{=char}", character));
    }
}
