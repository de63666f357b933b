//! Connection state: what was agreed, and whether the connection lives.
//!
//! ```text
//! New --Connect--> Connecting --MQCONN reply--> Connected --Disconnect--> Closed
//!                      |                            |
//!                      +--- refusal, timer, bad segment, transport ---> Broken
//! ```

use super::{Cause, Error, Flaw, HAS_CONVERSATIONS, Timeouts};
use crate::layout::Dialect;
use crate::mqi::Reason;
use crate::wire::{Capabilities3, Form, SegmentType};

/// The terms of the channel: our proposal at first, then what the server made of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Agreement {
    /// The protocol level.
    pub level: u8,
    /// How we write: as the server does.
    pub dialect: Dialect,
    /// The longest segment.
    pub segment_size: u32,
    /// The longest message.
    pub message_size: u32,
    /// Seconds of silence before a heartbeat; 0 for none.
    pub heartbeat: u32,
    /// How many conversations may share the socket.
    pub conversations: u32,
    /// The capabilities that a server may refuse.
    pub capabilities: Capabilities3,
}

impl Agreement {
    /// Whether gets are MQGET calls. Otherwise they are requests for messages.
    pub fn has_synchronous_get(&self) -> bool {
        !HAS_CONVERSATIONS
            || self.conversations == 0
            || self.capabilities.contains(Capabilities3::SYNCHRONOUS_GET)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum State {
    New,
    Connecting,
    Connected,
    Closed,
    Broken,
}

/// How the server opens queues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opening {
    Unknown,
    Spi,
    Plain,
}

#[derive(Debug)]
pub(super) struct Link {
    pub state: State,
    pub terms: Agreement,
    pub timeouts: Timeouts,
    /// Whether the server has agreed to conversations.
    pub has_conversations: bool,
    pub opening: Opening,
    pub is_quiescing: bool,
    /// The server waits for our answer to its heartbeat.
    pub owes_heartbeat: bool,
    /// We wait for the answer to ours.
    pub awaits_heartbeat: bool,
    /// Counts the messages delivered on the conversation.
    pub global_index: u32,
    /// Counts connections, so that a handle from an earlier one is never taken for a live one.
    pub epoch: u16,
    /// Why it broke.
    pub cause: Cause,
}

impl Link {
    pub const fn new() -> Self {
        Self {
            state: State::New,
            terms: Agreement {
                level: 0,
                dialect: Dialect::UNSET,
                segment_size: 0,
                message_size: 0,
                heartbeat: 0,
                conversations: 0,
                capabilities: Capabilities3::empty(),
            },
            timeouts: Timeouts { connect: 0, request: 0, segment: 0, get_slice: 0 },
            has_conversations: false,
            opening: Opening::Unknown,
            is_quiescing: false,
            owes_heartbeat: false,
            awaits_heartbeat: false,
            global_index: 0,
            epoch: 0,
            cause: Cause::Misuse,
        }
    }

    pub fn enter(&mut self, state: State) {
        trace!("link: {} -> {}", self.state, state);
        self.state = state;
    }

    pub fn is_live(&self) -> bool {
        matches!(self.state, State::Connecting | State::Connected)
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        HAS_CONVERSATIONS && self.has_conversations
    }

    /// The header of segments of this `kind`. Some belong to no conversation.
    #[inline(always)]
    pub fn form(&self, kind: SegmentType) -> Form {
        match kind {
            _ if !self.is_shared() => Form::Plain,
            SegmentType::HEARTBEAT | SegmentType::SOCKET_ACTION => Form::Socket,
            _ => Form::Conversation,
        }
    }

    /// Milliseconds of silence before we send a heartbeat. Without conversations only the server
    /// may start one.
    pub fn heartbeat_interval(&self) -> u32 {
        match (self.state, self.is_shared(), self.terms.heartbeat) {
            (State::Connected, true, seconds @ 1..) => seconds.saturating_mul(1000),
            _ => super::time::NEVER,
        }
    }

    /// Breaks the connection, and gives the reason for the call that was running.
    pub fn break_off(&mut self, cause: Cause) -> Reason {
        let reason = match cause {
            _ if self.state != State::Connecting => Reason::CONNECTION_BROKEN,
            Cause::Status(code) => code.reason(),
            Cause::NoAgreement => Reason::CHANNEL_CONFIG_ERROR,
            Cause::UnsafeTransport => Reason::PASSWORD_PROTECTION_ERROR,
            // Whatever listens there, it is no MQ listener.
            Cause::Malformed(Flaw::NotMq) | Cause::Timeout(_) => Reason::HOST_NOT_AVAILABLE,
            _ => Reason::CONNECTION_BROKEN,
        };
        self.enter(State::Broken);
        self.cause = cause;
        reason
    }

    /// The error of a call made while not connected.
    pub fn refusal(&self) -> Error {
        let broken = self.state == State::Broken;
        let reason = if broken { Reason::CONNECTION_BROKEN } else { Reason::HCONN_ERROR };
        Error::not_done(reason, self.cause)
    }
}
