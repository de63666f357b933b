//! The values of properties, and how each is spelled.

use core::fmt;
use core::str::FromStr;

use super::xml::{Span, Str};

/// The value of a property.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Value<'a> {
    /// No value: `xsi:nil`.
    Null,
    /// `boolean`.
    Bool(bool),
    /// `i1`.
    I8(i8),
    /// `i2`.
    I16(i16),
    /// `i4`.
    I32(i32),
    /// `i8`, and `int`.
    I64(i64),
    /// `r4`.
    F32(f32),
    /// `r8`.
    F64(f64),
    /// `string`, no type, or a type that MQ does not define.
    String(Str<'a>),
    /// `bin.hex`.
    Bytes(Binary<'a>),
}

impl<'a> Value<'a> {
    /// Reads the text of an element whose `dt` attribute is `kind`.
    pub(super) fn parse(kind: Span<'_>, text: Str<'a>) -> Option<Self> {
        Some(match kind {
            _ if kind == "boolean" => Self::Bool(match scalar::<u8>(text) {
                Some(number @ (0 | 1)) => number == 1,
                _ => scalar(text)?,
            }),
            _ if kind == "i1" => Self::I8(scalar(text)?),
            _ if kind == "i2" => Self::I16(scalar(text)?),
            _ if kind == "i4" => Self::I32(scalar(text)?),
            _ if kind == "i8" || kind == "int" => Self::I64(scalar(text)?),
            _ if kind == "r4" => Self::F32(scalar(text)?),
            _ if kind == "r8" => Self::F64(scalar(text)?),
            _ if kind == "bin.hex" => {
                let is_hex = text.chars().all(|digit| digit.is_ascii_hexdigit());
                let is_whole = text.chars().count().is_multiple_of(2);
                (is_hex && is_whole).then_some(Self::Bytes(Binary { raw: &[], hex: text }))?
            }
            _ => Self::String(text),
        })
    }

    /// The `dt` attribute that it needs.
    pub(super) fn kind(self) -> Option<&'static str> {
        Some(match self {
            Self::Null | Self::String(_) => return None,
            Self::Bool(_) => "boolean",
            Self::I8(_) => "i1",
            Self::I16(_) => "i2",
            Self::I32(_) => "i4",
            Self::I64(_) => "i8",
            Self::F32(_) => "r4",
            Self::F64(_) => "r8",
            Self::Bytes(_) => "bin.hex",
        })
    }
}

fn scalar<T: FromStr>(text: Str<'_>) -> Option<T> {
    let mut buffer = [0; 64];
    let text = text.as_str().or_else(|| {
        let mut length = 0;
        for character in text.chars() {
            *buffer.get_mut(length)? = character.try_into().ok()?;
            length += 1;
        }
        str::from_utf8(buffer.get(..length)?).ok()
    })?;
    text.trim_ascii().parse().ok()
}

/// Text as it is, bytes as hex digits, numbers as Java reads them, and null as nothing.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Null => Ok(()),
            Self::Bool(value) => value.fmt(f),
            Self::I8(value) => value.fmt(f),
            Self::I16(value) => value.fmt(f),
            Self::I32(value) => value.fmt(f),
            Self::I64(value) => value.fmt(f),
            Self::F32(f32::INFINITY) | Self::F64(f64::INFINITY) => f.write_str("Infinity"),
            Self::F32(f32::NEG_INFINITY) | Self::F64(f64::NEG_INFINITY) => f.write_str("-Infinity"),
            // Unlike `Display`, `Debug` gives very large and small numbers an exponent.
            Self::F32(value) => write!(f, "{value:?}"),
            Self::F64(value) => write!(f, "{value:?}"),
            Self::String(text) => text.fmt(f),
            Self::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02X}")),
        }
    }
}

values! {
    bool => Bool,
    i8 => I8,
    i16 => I16,
    i32 => I32,
    i64 => I64,
    f32 => F32,
    f64 => F64,
    &'a str => String,
    &'a [u8] => Bytes,
}

/// The bytes of a property: a slice, or the hex digits in a folder.
#[derive(Clone, Copy)]
pub struct Binary<'a> {
    raw: &'a [u8],
    hex: Str<'a>,
}

impl<'a> Binary<'a> {
    /// Each byte in turn.
    pub fn iter(self) -> impl Iterator<Item = u8> + use<'a> {
        let mut digits = self.hex.chars().filter_map(|digit| digit.to_digit(16));
        let decoded =
            core::iter::from_fn(move || Some((digits.next()? << 4 | digits.next()?) as u8));
        self.raw.iter().copied().chain(decoded)
    }
}

impl<'a> From<&'a [u8]> for Binary<'a> {
    fn from(raw: &'a [u8]) -> Self {
        Self { raw, hex: "".into() }
    }
}

impl PartialEq for Binary<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Binary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Binary<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.iter().for_each(|byte| defmt::write!(f, "{=u8:02x}", byte));
    }
}
