//! Serde values as messages, in [`postcard`]'s encoding.

use core::fmt;

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

use crate::Reply;
use crate::client::Source;
use crate::digest::Digest;

/// A put or a get of a value that failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The call failed.
    Call(crate::Error),
    /// The value has no encoding. Nothing was sent.
    Encode(postcard::Error),
    /// The message was got, but is not exactly one value of the type.
    Decode {
        /// The length of the message.
        length: usize,
        /// What is wrong with it.
        error: postcard::Error,
    },
}

/// A value as the [`Source`] of a put, with no copy of the whole message.
///
/// It holds `WINDOW` bytes of the encoding at a time, and encodes the value again for each. For
/// values of many kilobytes, raise `WINDOW` or put a slice. A value that changes meanwhile, as one
/// with atomics may, stalls before its last byte, so that the put is not done.
pub struct Encoded<'v, V: ?Sized, const WINDOW: usize = 128> {
    value: &'v V,
    whole: Digest,
    /// Of the bytes up to the end of the window, as they were handed out.
    given: Digest,
    window: [u8; WINDOW],
    start: usize,
}

impl<'v, V: Serialize + ?Sized, const WINDOW: usize> Encoded<'v, V, WINDOW> {
    /// Measures the encoding of `value`.
    pub fn new(value: &'v V) -> Result<Self, Error> {
        let whole = postcard::serialize_with_flavor(value, Digest::EMPTY).map_err(Error::Encode)?;
        Ok(Self { value, whole, given: Digest::EMPTY, window: [0; WINDOW], start: 0 })
    }

    fn advance(&mut self) {
        self.start = self.given.length;
        let room = WINDOW.min(self.whole.length.saturating_sub(self.start));
        let rest = self.window.get_mut(..room).unwrap_or_default().iter_mut();
        let window = Window { skip: self.start, rest, digest: &mut self.given };
        // A full window stops the encoder with an error. The digest finds any other.
        let _ = postcard::serialize_with_flavor(self.value, window);
    }
}

impl<V: Serialize + ?Sized, const WINDOW: usize> Source for Encoded<'_, V, WINDOW> {
    fn total_len(&self) -> usize {
        self.whole.length
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        // The put is being made again.
        if offset < self.start {
            self.given = Digest::EMPTY;
        }
        if offset == self.given.length {
            self.advance();
        }
        let is_torn = self.given.length == self.whole.length && self.given != self.whole;
        let from = offset.checked_sub(self.start).filter(|_| !is_torn);
        from.and_then(|from| self.window.get(from..self.given.length.checked_sub(self.start)?))
            .unwrap_or_default()
    }
}

/// The value that a get left in `data`.
pub fn decode<'d, V: Deserialize<'d>>(data: &'d [u8], reply: Reply) -> Result<V, Error> {
    let length = reply.length;
    let message = data.get(..length).ok_or(postcard::Error::DeserializeUnexpectedEnd);
    match message.and_then(postcard::take_from_bytes) {
        Ok((value, [])) => Ok(value),
        Ok(_) => Err(Error::Decode { length, error: postcard::Error::DeserializeBadEncoding }),
        Err(error) => Err(Error::Decode { length, error }),
    }
}

impl Flavor for Digest {
    type Output = Self;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        *self = self.with(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Self> {
        Ok(self)
    }
}

/// Keeps the part of an encoding that follows its first `skip` bytes.
struct Window<'w> {
    skip: usize,
    rest: core::slice::IterMut<'w, u8>,
    digest: &'w mut Digest,
}

impl Flavor for Window<'_> {
    type Output = ();

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        let kept = bytes.get(self.skip..).unwrap_or_default();
        self.skip = self.skip.saturating_sub(bytes.len());
        kept.iter().try_for_each(|&byte| {
            *self.rest.next().ok_or(postcard::Error::SerializeBufferFull)? = byte;
            self.digest.try_push(byte)
        })
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Call(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(error) => error.fmt(f),
            Self::Encode(error) => write!(f, "the value cannot be encoded: {error}"),
            Self::Decode { length, error } => {
                write!(f, "the message of {length} bytes is not such a value: {error}")
            }
        }
    }
}

impl core::error::Error for Error {}

impl<V: ?Sized, const WINDOW: usize> fmt::Debug for Encoded<'_, V, WINDOW> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Encoded({})", self.whole.length)
    }
}

#[cfg(feature = "defmt")]
impl<V: ?Sized, const WINDOW: usize> defmt::Format for Encoded<'_, V, WINDOW> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Encoded({})", self.whole.length);
    }
}
