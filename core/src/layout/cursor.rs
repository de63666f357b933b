//! Reading and writing a row of structures.
//!
//! A format is one function over a [`Codec`]. Given a [`Reader`] it decodes, given a [`Writer`] it
//! encodes, and given a visitor it explains. The first error sticks and the later steps do
//! nothing, so a format needs no error handling of its own.

use core::fmt;

use super::{Dialect, Kind, Shape, Structure, copy, within, within_mut};

/// One pass over the parts of a format. `'a` is the life of the bytes that decoding borrows.
pub trait Codec<'a> {
    /// A structure, as long as its version says.
    fn structure<S: Structure>(&mut self, value: &mut S);

    /// The first `length` bytes of a structure that has no versions.
    fn prefix<S: Structure>(&mut self, value: &mut S, length: usize);

    /// A 32-bit integer.
    fn word(&mut self, name: &'static str, value: &mut i32);

    /// A byte string of fixed length, such as an id.
    fn array(&mut self, name: &'static str, value: &mut [u8]);

    /// Bytes that stay as the peer wrote them. Decoding takes `length`; encoding writes `value`.
    /// `kind` says what they hold; integers are 32-bit.
    fn raw(&mut self, name: &'static str, kind: Kind, value: &mut &'a [u8], length: usize);

    /// The bytes passed so far.
    fn position(&self) -> usize;

    /// The bytes left to decode; `None` when the values are the source.
    fn remaining(&self) -> Option<usize>;

    /// All bytes up to the end.
    fn rest(&mut self, name: &'static str, value: &mut &'a [u8]) {
        self.raw(name, Kind::Bytes, value, self.remaining().unwrap_or(value.len()));
    }
}

/// Why bytes could not be decoded or encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u32)]
pub enum CodecError {
    /// The bytes end inside a structure, or the buffer is too small for it.
    Short,
    /// The structure that should have this eyecatcher has another.
    Eyecatcher([u8; 4]),
    /// The structure with this eyecatcher has a version that we do not know.
    Version([u8; 4]),
}

impl fmt::Display for CodecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = |id: &[u8; 4]| super::Text::<4>::from_field(id);
        match self {
            Self::Short => f.write_str("the bytes end inside a structure"),
            Self::Eyecatcher(expected) => write!(f, "expected the eyecatcher {}", id(expected)),
            Self::Version(of) => write!(f, "unknown version of the structure {}", id(of)),
        }
    }
}

impl core::error::Error for CodecError {}

/// Decodes from a borrowed slice.
#[derive(Clone)]
pub struct Reader<'a> {
    rest: &'a [u8],
    position: usize,
    dialect: Dialect,
    error: Option<CodecError>,
}

impl<'a> Reader<'a> {
    /// Starts at the first of `bytes`, which a peer wrote in `dialect`.
    pub fn new(bytes: &'a [u8], dialect: Dialect) -> Self {
        Self { rest: bytes, position: 0, dialect, error: None }
    }

    /// How the bytes are written.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The bytes not yet read, or the first error.
    pub fn finish(&self) -> Result<&'a [u8], CodecError> {
        self.error.map_or(Ok(self.rest), Err)
    }

    /// Takes the next `length` bytes as they are; none after an error.
    #[inline(never)]
    pub fn take(&mut self, length: usize) -> &'a [u8] {
        let Some((taken, rest)) = self.rest.split_at_checked(length) else {
            self.fail(CodecError::Short);
            return &[];
        };
        self.rest = rest;
        self.position += length;
        taken
    }

    fn fail(&mut self, error: CodecError) {
        self.error.get_or_insert(error);
        self.rest = &[];
    }

    /// Fills as much of `value` as its version says, or all of it if its `shape` has none.
    #[inline(never)]
    fn read(&mut self, value: &mut [u8], shape: &Shape) {
        let version = self.rest.get(4..).and_then(<[u8]>::first_chunk);
        let version = version.map_or(1, |&word| self.dialect.word(word));
        let length = shape.len_for(version as u32, value.len());
        // Even with a bad version, a wrong eyecatcher is the better complaint.
        let count = copy(value, self.take(length.unwrap_or(4)));
        let value = within_mut(value, 0, count);
        // IBM's Java client leaves some eyecatchers in ASCII when all else is EBCDIC.
        let is_ascii = cfg!(feature = "ebcdic") && value.first_chunk() == Some(&shape.id);
        shape.decode(value, self.dialect);
        if is_ascii {
            copy(value, &shape.id);
        }
        if shape.id != [0; 4] && value.first_chunk() != Some(&shape.id) {
            self.fail(CodecError::Eyecatcher(shape.id));
        } else if length.is_none() {
            self.fail(CodecError::Version(shape.id));
        }
    }
}

impl<'a> Codec<'a> for Reader<'a> {
    #[inline(always)]
    fn structure<S: Structure>(&mut self, value: &mut S) {
        self.read(value.as_bytes_mut(), S::SHAPE);
    }

    #[inline(always)]
    fn prefix<S: Structure>(&mut self, value: &mut S, length: usize) {
        const { assert!(S::SHAPE.lengths.is_empty()) };
        self.read(within_mut(value.as_bytes_mut(), 0, length), S::SHAPE);
    }

    #[inline(always)]
    fn word(&mut self, _: &'static str, value: &mut i32) {
        if let Some(&word) = self.take(4).first_chunk() {
            *value = self.dialect.word(word);
        }
    }

    #[inline(always)]
    fn array(&mut self, _: &'static str, value: &mut [u8]) {
        copy(value, self.take(value.len()));
    }

    #[inline(always)]
    fn raw(&mut self, _: &'static str, _: Kind, value: &mut &'a [u8], length: usize) {
        *value = self.take(length);
    }

    fn position(&self) -> usize {
        self.position
    }

    fn remaining(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

/// Encodes into a borrowed slice.
pub struct Writer<'b> {
    buffer: &'b mut [u8],
    position: usize,
    dialect: Dialect,
    /// A structure whose version we do not know.
    misfit: Option<&'static Shape>,
}

impl<'b> Writer<'b> {
    /// Starts at the first byte of `buffer`, and writes in `dialect`.
    pub fn new(buffer: &'b mut [u8], dialect: Dialect) -> Self {
        Self { buffer, position: 0, dialect, misfit: None }
    }

    /// How the bytes are written.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The length of the buffer.
    pub fn capacity(&self) -> usize {
        self.buffer.len()
    }

    /// The number of bytes written, or the first error. After [`CodecError::Short`],
    /// [`position`](Codec::position) is the size that the buffer needs.
    pub fn finish(&self) -> Result<usize, CodecError> {
        match self.misfit {
            Some(shape) => Err(CodecError::Version(shape.id)),
            None if self.position > self.buffer.len() => Err(CodecError::Short),
            None => Ok(self.position),
        }
    }

    /// Appends `bytes` as they are, and lends them back.
    #[inline(never)]
    pub fn put(&mut self, bytes: &[u8]) -> &mut [u8] {
        let start = self.position;
        self.position = start.saturating_add(bytes.len());
        let place = self.buffer.get_mut(start..self.position).unwrap_or_default();
        copy(place, bytes);
        place
    }

    /// Leaves `length` bytes as they are, to be filled in later.
    pub fn skip(&mut self, length: usize) {
        self.position = self.position.saturating_add(length);
    }

    /// Appends ISO 8859-1 text in the writer's character set.
    pub fn put_text(&mut self, text: &[u8]) {
        let dialect = self.dialect;
        dialect.encode_text(self.put(text));
    }

    /// Appends a 32-bit integer.
    #[inline(never)]
    pub fn put_word(&mut self, word: i32) {
        self.put(&self.dialect.word_bytes(word));
    }

    /// Appends a structure, as long as its version says.
    #[inline(always)]
    pub fn put_structure<S: Structure>(&mut self, value: &S) {
        self.write(value.as_bytes(), S::SHAPE);
    }

    #[inline(never)]
    fn write(&mut self, value: &[u8], shape: &'static Shape) {
        let dialect = self.dialect;
        match shape.len_of(value) {
            Some(length) => shape.encode(self.put(within(value, 0, length)), dialect),
            None => self.misfit = self.misfit.or(Some(shape)),
        }
    }
}

impl<'a> Codec<'a> for Writer<'_> {
    #[inline(always)]
    fn structure<S: Structure>(&mut self, value: &mut S) {
        self.put_structure(value);
    }

    #[inline(always)]
    fn prefix<S: Structure>(&mut self, value: &mut S, length: usize) {
        const { assert!(S::SHAPE.lengths.is_empty()) };
        self.write(within(value.as_bytes(), 0, length), S::SHAPE);
    }

    #[inline(always)]
    fn word(&mut self, _: &'static str, value: &mut i32) {
        self.put_word(*value);
    }

    #[inline(always)]
    fn array(&mut self, _: &'static str, value: &mut [u8]) {
        self.put(value);
    }

    #[inline(always)]
    fn raw(&mut self, _: &'static str, _: Kind, value: &mut &'a [u8], _: usize) {
        self.put(value);
    }

    fn position(&self) -> usize {
        self.position
    }

    fn remaining(&self) -> Option<usize> {
        None
    }
}

// Neither cursor shows its bytes, which may hold a password.
macro_rules! show_position {
    ($($cursor:ident),*) => {$(
        impl fmt::Debug for $cursor<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} at {}", stringify!($cursor), self.position)
            }
        }

        #[cfg(feature = "defmt")]
        impl defmt::Format for $cursor<'_> {
            fn format(&self, f: defmt::Formatter<'_>) {
                defmt::write!(f, "{=str} at {=usize}", stringify!($cursor), self.position);
            }
        }
    )*};
}

show_position!(Reader, Writer);
