//! Fixed structures, stated once.
//!
//! A structure is a byte array in one canonical form: little-endian, ASCII, with 4-byte pointers.
//! Typed accessors read and write it in place. One table walker turns it into a peer's
//! [`Dialect`] and back, so no structure has encoding code of its own, and the usual peer costs a
//! plain copy.

#[macro_use]
mod macros;

mod cursor;
mod dialect;
pub mod ebcdic;
mod field;
mod shape;
mod slices;
mod text;

use core::fmt;

pub use cursor::{Codec, CodecError, Reader, Writer};
pub use dialect::{ByteOrder, Dialect};
pub(crate) use field::span;
pub use field::{BigEndian, Field, FieldInfo, Kind, Pointer};
pub use shape::Shape;
pub(crate) use shape::{count_runs, runs};
pub(crate) use slices::{copy, update, within, within_mut};
pub(crate) use text::pad;
pub use text::{Bytes, BytesError, Secret, Text, TextError};

/// A structure with a fixed layout.
pub trait Structure {
    /// IBM's name for it, or the Wireshark dissector's.
    const NAME: &'static str;
    /// Its fields in order, for tools that explain it or generate declarations from it.
    const FIELDS: &'static [FieldInfo];
    /// What the table walker needs to know.
    const SHAPE: &'static Shape;

    /// The canonical bytes of the newest version.
    fn as_bytes(&self) -> &[u8];

    /// The canonical bytes of the newest version.
    fn as_bytes_mut(&mut self) -> &mut [u8];

    /// The bytes that its version takes on the wire; `None` if there is no such version.
    fn wire_len(&self) -> Option<usize> {
        Self::SHAPE.len_of(self.as_bytes())
    }
}

/// A set of named values: codes or flags.
pub trait Named {
    /// What IBM's names for them start with, such as `MQRC_`.
    const PREFIX: &'static str;
    /// Each name, without the prefix, and its value.
    const NAMES: &'static [(&'static str, i32)];
}

pub(crate) fn debug_structure<S: Structure>(value: &S, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let length = value.wire_len().unwrap_or(usize::MAX);
    let mut out = f.debug_struct(S::NAME);
    for field in S::FIELDS.iter().filter(|field| field.offset < length) {
        out.field(field.name, &field.value(value.as_bytes()));
    }
    out.finish()
}

/// The first name that `value` has in `N`.
pub(crate) fn name_of<N: Named>(value: i32) -> Option<&'static str> {
    N::NAMES.iter().find(|entry| entry.1 == value).map(|entry| entry.0)
}

/// The value called `name` in `N`, in any letter case, with or without the prefix.
pub(crate) fn value_of<N: Named>(name: &str) -> Option<i32> {
    let bare = match name.split_at_checked(N::PREFIX.len()) {
        Some((prefix, bare)) if prefix.eq_ignore_ascii_case(N::PREFIX) => bare,
        _ => name,
    };
    N::NAMES.iter().find(|entry| entry.0.eq_ignore_ascii_case(bare)).map(|entry| entry.1)
}

/// Whether to take short cuts that cost code. Firmware, whose flash is scarce, does without.
pub(crate) const FAVOURS_SPEED: bool = cfg!(any(unix, windows, target_pointer_width = "64"));
