//! What a client says about itself when it connects.

use crate::layout::Text;
use crate::mqi::{ChannelName, MAX_MESSAGE_LEN, Name};
use crate::wire::{DEFAULT_SEGMENT_SIZE, Password};

/// The settings of one connection. [`Config::new`] gives safe defaults.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Config<'a> {
    /// The server-connection channel.
    pub channel: ChannelName,
    /// The queue manager wanted; blank for whichever answers.
    pub queue_manager: Name,
    /// The program's name, as administrators and message context show it.
    pub application: Text<28>,
    /// The user that runs the program. A channel that checks no password may trust it.
    pub user: &'a str,
    /// A user and password for the queue manager to check.
    pub credentials: Option<Credentials<'a>>,
    /// Who can read the bytes on their way.
    pub transport: Transport,
    /// How many conversations to propose, though a connection uses one. 0 forces the older,
    /// unshared flows on any channel.
    #[cfg(feature = "conversations")]
    pub conversations: u32,
    /// The longest segment to propose.
    pub segment_size: u32,
    /// The longest message to propose.
    pub message_size: u32,
    /// The heartbeat interval to propose, in seconds. The larger of ours and the channel's wins,
    /// and 0 turns heartbeats off.
    pub heartbeat: u32,
    /// The process, as the queue manager's logs name it.
    pub process_id: u32,
    /// The timers.
    pub timeouts: Timeouts,
}

impl Config<'_> {
    /// The defaults, on `channel`.
    pub const fn new(channel: ChannelName) -> Self {
        Self {
            channel,
            queue_manager: Name::BLANK,
            application: const { Text::literal("mqlet") },
            user: "",
            credentials: None,
            transport: Transport::Open,
            #[cfg(feature = "conversations")]
            conversations: 10,
            segment_size: DEFAULT_SEGMENT_SIZE,
            message_size: MAX_MESSAGE_LEN,
            // As IBM's client does, so that the channel's own interval wins.
            heartbeat: 1,
            process_id: 1,
            timeouts: Timeouts::DEFAULT,
        }
    }
}

/// A user and password.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Credentials<'a> {
    /// At most 1,024 bytes.
    pub user: &'a str,
    /// At most 256 bytes.
    pub password: Password<'a>,
}

impl<'a> Credentials<'a> {
    /// Pairs a user with a password.
    pub const fn new(user: &'a str, password: &'a str) -> Self {
        Self { user, password: Password(password.as_bytes()) }
    }
}

/// What the caller declares about the transport. The core cannot tell by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Transport {
    /// Others may read it. Connecting with a password is refused.
    Open,
    /// Plain TCP that only trusted parties can read, such as loopback or a tunnel.
    Trusted,
    /// TLS to the queue manager itself.
    Tls,
}

/// The timers, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Timeouts {
    /// From the first byte of negotiation to the reply to MQCONN.
    pub connect: u32,
    /// For a reply to begin, beyond any wait that the call asked for.
    pub request: u32,
    /// For more bytes, once a reply has begun.
    pub segment: u32,
    /// The longest wait asked of one MQGET. Such a call cannot be cancelled, so a longer wait is
    /// made of several. Channels with conversations need no slices.
    pub get_slice: u32,
}

impl Timeouts {
    /// 10 s, 180 s, 30 s and 1 s.
    pub const DEFAULT: Self =
        Self { connect: 10_000, request: 180_000, segment: 30_000, get_slice: 1_000 };
}

impl Default for Timeouts {
    fn default() -> Self {
        Self::DEFAULT
    }
}
