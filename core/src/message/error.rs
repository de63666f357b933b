//! The one error of this layer.

use core::fmt;

use crate::mqi::Reason;

/// Why a message could not be read, written or converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Error {
    /// The code that a queue manager gives for it.
    pub reason: Reason,
    /// What exactly is wrong.
    pub cause: &'static str,
}

impl Error {
    pub(super) const fn new(reason: Reason, cause: &'static str) -> Self {
        Self { reason, cause }
    }
}

impl From<Error> for Reason {
    fn from(error: Error) -> Self {
        error.reason
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reason, self.cause)
    }
}

impl core::error::Error for Error {}
