//! Connection state: what was agreed, and whether the connection lives.
//!
//! ```text
//! New --Connect--> Connecting --MQCONN reply--> Connected --Disconnect--> Closed
//!                      |                            |
//!                      +--- refusal, timer, bad segment, transport ---> Broken
//! ```

use super::{Cause, Error, Flaw, Timeouts};
use crate::layout::{ByteOrder, Dialect};
use crate::mqi::Reason;
use crate::wire::{Capabilities3, Form, level};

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
        self.conversations == 0 || self.capabilities.contains(Capabilities3::SYNCHRONOUS_GET)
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

#[derive(Debug)]
pub(super) struct Link {
    pub state: State,
    pub terms: Agreement,
    pub timeouts: Timeouts,
    /// The header of our calls.
    pub form: Form,
    /// Whether the server opens queues by SPI; `None` until asked.
    pub has_spi_open: Option<bool>,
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
    pub const fn new(epoch: u16) -> Self {
        Self {
            state: State::New,
            terms: Agreement {
                level: level::NEWEST,
                // IBM's client opens in big-endian.
                dialect: Dialect { order: ByteOrder::Big, ..Dialect::CANONICAL },
                segment_size: 0,
                message_size: 0,
                heartbeat: 0,
                conversations: 0,
                capabilities: Capabilities3::SYNCHRONOUS_GET.union(Capabilities3::CONNECTION_TAGS),
            },
            timeouts: Timeouts::DEFAULT,
            form: Form::Plain,
            has_spi_open: None,
            is_quiescing: false,
            owes_heartbeat: false,
            awaits_heartbeat: false,
            global_index: 0,
            epoch,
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

    /// The header of segments that belong to no conversation.
    pub fn socket_form(&self) -> Form {
        if self.form == Form::Plain { Form::Plain } else { Form::Socket }
    }

    /// Milliseconds of silence before we send a heartbeat. Without conversations only the server
    /// may start one.
    pub fn heartbeat_interval(&self) -> u32 {
        match (self.state, self.form, self.terms.heartbeat) {
            (State::Connected, Form::Conversation, seconds @ 1..) => seconds.saturating_mul(1000),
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
