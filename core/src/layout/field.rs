//! The types that a structure's fields may have.

use core::fmt;
use core::ops::Range;

/// What a field holds, as far as conversion and code generation care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Kind {
    /// An integer of 1, 2, 4 or 8 bytes in the peer's byte order.
    Integer,
    /// Characters in the peer's character set.
    Text,
    /// Characters that must never be shown.
    Secret,
    /// Bytes that no peer changes.
    Bytes,
    /// A pointer in a program; four zero bytes on the wire.
    Pointer,
}

/// A value with a fixed place in a structure.
pub trait Field: fmt::Debug + Sized {
    /// Its width in bytes.
    const SIZE: usize;
    /// What it holds.
    const KIND: Kind;

    /// Reads it from the start of canonical bytes.
    fn load(bytes: &[u8]) -> Self;

    /// Writes it to the start of canonical bytes.
    fn store(self, bytes: &mut [u8]);
}

/// One row of a structure's table.
#[derive(Clone, Copy, Debug)]
pub struct FieldInfo {
    /// IBM's name in snake case.
    pub name: &'static str,
    /// Its distance from the start of the structure, on the wire.
    pub offset: usize,
    /// Its width on the wire.
    pub size: usize,
    /// What it holds.
    pub kind: Kind,
    show: fn(&[u8], &mut fmt::Formatter<'_>) -> fmt::Result,
}

impl FieldInfo {
    pub(crate) const fn new<T: Field>(name: &'static str, offset: usize) -> Self {
        let show = |bytes: &[u8], f: &mut fmt::Formatter<'_>| T::load(bytes).fmt(f);
        Self { name, offset, size: T::SIZE, kind: T::KIND, show }
    }

    /// This field's part of a structure's canonical bytes.
    pub fn bytes<'a>(&self, structure: &'a [u8]) -> &'a [u8] {
        structure.get(self.offset..self.offset + self.size).unwrap_or_default()
    }

    /// This field's value in a structure, with codes and flags named and secrets hidden.
    pub fn value<'a>(&self, structure: &'a [u8]) -> impl fmt::Debug + fmt::Display + use<'a> {
        let (show, bytes) = (self.show, self.bytes(structure));
        fmt::from_fn(move |f| show(bytes, f))
    }
}

/// Where the field called `name` lies among `fields`.
#[expect(clippy::panic, reason = "runs in the compiler")]
pub(crate) const fn span(fields: &[FieldInfo], name: &str) -> Range<usize> {
    match fields {
        [field, ..] if field.name.eq_ignore_ascii_case(name) => {
            field.offset..field.offset + field.size
        }
        [_, later @ ..] => span(later, name),
        [] => panic!("the structure has no such field"),
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for FieldInfo {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=str} at {=usize}", self.name, self.offset);
    }
}

#[inline(always)]
pub(super) fn load_array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    match bytes.first_chunk() {
        Some(array) => *array,
        None => [0; N],
    }
}

#[inline(always)]
pub(super) fn store_array<const N: usize>(array: [u8; N], bytes: &mut [u8]) {
    // Assigning a long array would link `memcpy`.
    if !super::FAVOURS_SPEED && N > 12 {
        super::copy(bytes.get_mut(..N).unwrap_or_default(), &array);
    } else if let Some(place) = bytes.first_chunk_mut() {
        *place = array;
    }
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Field for $int {
            const SIZE: usize = size_of::<Self>();
            const KIND: Kind = Kind::Integer;

            #[inline(always)]
            fn load(bytes: &[u8]) -> Self {
                Self::from_le_bytes(load_array(bytes))
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                store_array(self.to_le_bytes(), bytes);
            }
        }
    )*};
}

integers!(u8, u16, i32, u32, i64);

/// A word that is big-endian whatever the peer's byte order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct BigEndian(pub u32);

impl fmt::Debug for BigEndian {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Field for BigEndian {
    const SIZE: usize = 4;
    const KIND: Kind = Kind::Bytes;

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self(u32::from_be_bytes(load_array(bytes)))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        store_array(self.0.to_be_bytes(), bytes);
    }
}

/// The place of a pointer, which means nothing on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Pointer;

impl Field for Pointer {
    const SIZE: usize = 4;
    const KIND: Kind = Kind::Pointer;

    fn load(_: &[u8]) -> Self {
        Self
    }

    fn store(self, bytes: &mut [u8]) {
        store_array([0; 4], bytes);
    }
}
