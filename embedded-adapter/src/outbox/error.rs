//! How the outbox fails.

use core::fmt;

use super::sealed::Fault;

/// A failure of the outbox. `E` is the flash's error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error<E> {
    /// There is no room until messages are delivered. The message was not taken.
    Full,
    /// The message, or one in flash, is longer than the outbox's buffer or a page allows.
    TooLong,
    /// The value has no encoding.
    Encode,
    /// The range is not at least four whole pages of the flash, or its pages are too small.
    Range,
    /// The flash holds something that is not an outbox of this version and range, or only part of one.
    Unreadable,
    /// Messages were taken, and have since decayed in flash. The next send goes on after them.
    /// A restart may report them again. One that was in a commit in doubt may have arrived.
    Lost {
        /// The number of the first.
        first: u64,
        /// How many.
        count: u64,
    },
    /// The flash failed. A push that fails so may have taken the message: see
    /// [`Outbox::last`](super::Outbox::last).
    Flash(E),
    /// The flash does not hold what was just written. It is otherwise like [`Flash`](Self::Flash).
    Worn,
    /// A call failed. Connect again and resume; nothing is lost or doubled by that. A cause of
    /// [`Conflict`](crate::client::Cause::Conflict) will not go away by itself.
    Call(crate::Error),
}

impl<E> From<crate::Error> for Error<E> {
    fn from(error: crate::Error) -> Self {
        Self::Call(error)
    }
}

/// Not a `From`, so that the storage crate stays out of our interface.
pub(super) fn from_storage<E>(error: sequential_storage::Error<Fault<E>>) -> Error<E> {
    use sequential_storage::Error::*;
    match error {
        Storage { value: Fault(error), .. } => error,
        FullStorage => Error::Full,
        ItemTooBig | BufferTooBig | BufferTooSmall(_) => Error::TooLong,
        _ => Error::Unreadable,
    }
}

impl<E: fmt::Debug> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "the outbox is full",
            Self::TooLong => "a message is too long for the outbox's buffer or pages",
            Self::Encode => "the value cannot be encoded",
            Self::Range => "the outbox needs a range of at least four whole pages",
            Self::Unreadable => "the flash does not hold an outbox of this version and range",
            Self::Worn => "the flash does not hold what was written to it",
            Self::Lost { first, count } => {
                return write!(f, "{count} messages from number {first} have decayed in flash");
            }
            Self::Flash(error) => return write!(f, "the flash failed: {error:?}"),
            Self::Call(error) => return error.fmt(f),
        })
    }
}

impl<E: fmt::Debug> core::error::Error for Error<E> {}
