//! How a call fails.

use core::fmt;

use super::exactly_once::Conflict;
use crate::mqi::{Completion, Reason};
use crate::wire::StatusCode;

/// A call that did not succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Error {
    /// The reason code that MQ users know.
    pub reason: Reason,
    /// Whether the call may have taken effect all the same.
    pub outcome: Outcome,
    /// What went wrong, in more detail.
    pub cause: Cause,
}

/// What became of a call that did not succeed. One that succeeded is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u32)]
pub enum Outcome {
    /// It had no effect, or its unit of work is backed out. It is safe to repeat.
    NotDone,
    /// The queue manager may have carried it out. Repeating it may double a message.
    InDoubt,
}

/// Whose fault a failure is, and the figures that explain it.
// No variant holds more than one word, so a cause travels in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u32)]
pub enum Cause {
    /// The call is not allowed now, or an argument is wrong.
    Misuse,
    /// The queue manager answered the call with this reason.
    Refused,
    /// The server refused or ended the channel, with this code; 0 if it gave none.
    Status(StatusCode),
    /// The server would not agree to anything that we can speak.
    NoAgreement,
    /// The transport failed, or the peer closed it.
    Transport,
    /// A timer ran out.
    Timeout(Timeout),
    /// The peer sent bytes that are not a segment.
    Malformed(Flaw),
    /// The peer sent a segment that makes no sense at this point.
    Unexpected,
    /// The message is longer than the channel allows.
    MessageTooLong {
        /// The agreed limit.
        limit: u32,
    },
    /// The message is longer than the buffer, and is still on the queue.
    BufferTooShort {
        /// The message's length.
        needed: u32,
    },
    /// The call's structures do not fit in the connection's buffer, or in one segment.
    CallTooLong {
        /// The size that they need.
        needed: u32,
    },
    /// A password would have crossed the network readable.
    UnsafeTransport,
    /// The caller gave up on a call half-way, so the connection had to be closed.
    Abandoned,
    /// The unit of work could not be committed whole.
    Incomplete,
    /// An exactly-once sender cannot know which messages have arrived.
    Conflict(Conflict),
    /// An XA call ended with this code.
    #[cfg(feature = "xa")]
    Xa(crate::xa::XaCode),
}

/// What is wrong with the peer's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u32)]
pub enum Flaw {
    /// They are not MQ's protocol at all.
    NotMq,
    /// A segment header names no byte order, or compression.
    Header,
    /// A length is over the agreed limit, or disagrees with another.
    Length,
    /// A structure is cut short, or has the wrong eyecatcher or version.
    Structure,
}

/// Which timer ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Timeout {
    /// Connecting took too long.
    Connect,
    /// A call got no reply.
    Request,
    /// A reply stopped half-way.
    Segment,
    /// A heartbeat got no answer.
    Heartbeat,
}

impl Error {
    /// A failure that changed nothing.
    pub const fn not_done(reason: Reason, cause: Cause) -> Self {
        Self { reason, outcome: Outcome::NotDone, cause }
    }

    /// Whether the call may have taken effect.
    pub fn is_in_doubt(&self) -> bool {
        self.outcome == Outcome::InDoubt
    }

    /// The MQI's completion code for it. A message that stayed on the queue for want of room is
    /// only a warning there. So is a commit that backed out, which the caller can tell by the call.
    pub fn completion(&self) -> Completion {
        match self.cause {
            Cause::BufferTooShort { .. } => Completion::WARNING,
            _ => Completion::FAILED,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reason, self.cause)?;
        if self.is_in_doubt() {
            f.write_str("; the call may have taken effect")?;
        }
        Ok(())
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refused => "the queue manager refused",
            Self::Status(StatusCode(0)) => "the server ended the channel",
            Self::Status(code) => return write!(f, "the server ended the channel: status {code}"),
            Self::NoAgreement => "the server and the client could not agree on the channel's terms",
            Self::Transport => "the connection was closed or failed",
            Self::Timeout(Timeout::Connect) => "no answer came within the connect timer",
            Self::Timeout(Timeout::Request) => "no reply came within the request timer",
            Self::Timeout(Timeout::Segment) => "the peer went silent in the middle of a segment",
            Self::Timeout(Timeout::Heartbeat) => "a heartbeat got no answer",
            Self::Malformed(Flaw::NotMq) => "the peer does not speak the MQ protocol",
            Self::Malformed(Flaw::Header) => "the peer sent a segment header that we cannot use",
            Self::Malformed(Flaw::Length) => "the peer sent a segment with an impossible length",
            Self::Malformed(Flaw::Structure) => "the peer sent a damaged structure",
            Self::Unexpected => "the peer sent a segment out of turn",
            Self::MessageTooLong { limit } => {
                return write!(f, "the channel takes messages of at most {limit} bytes");
            }
            Self::BufferTooShort { needed } => {
                return write!(f, "the message has {needed} bytes and stays on the queue");
            }
            Self::CallTooLong { needed } => {
                return write!(f, "the call needs a buffer and a segment of {needed} bytes");
            }
            Self::UnsafeTransport => "the password would cross the network unencrypted",
            Self::Abandoned => "a call was given up half-way, which closed the connection",
            Self::Incomplete => "part of the unit of work was lost, so it cannot be committed",
            Self::Conflict(conflict) => return conflict.fmt(f),
            #[cfg(feature = "xa")]
            Self::Xa(code) => return write!(f, "XA code {code}"),
            Self::Misuse => "the call is not allowed now, or not with these arguments",
        })
    }
}
