//! The structures that start, identify and end a channel.

use crate::layout::{Bytes, Secret, Text};
use crate::mqi::{ChannelName, Name, Reason};

/// Protocol levels at which something changes.
pub mod level {
    /// The last at which IBM's client sends a password as it is, outside TLS.
    pub const PLAIN_PASSWORDS: u8 = 12;
    /// The first at which a client may ask for a connection tag.
    pub const CONNECTION_TAGS: u8 = 14;
    /// The newest that we speak: IBM MQ 9.3.5 and later.
    pub const NEWEST: u8 = 17;
}

/// The segment size that IBM's client proposes and a real server accepts.
pub const DEFAULT_SEGMENT_SIZE: u32 = 32_748;

/// The least that mqlet agrees to: room for every call's structures, and some data behind them.
pub const MIN_SEGMENT_SIZE: u32 = 1024;

flags! {
    /// The first byte of capabilities.
    pub struct Capabilities1(u8): "" {
        MESSAGE_SEQUENCE = 0x01,
        CONVERSION = 0x02,
        SPLIT_MESSAGES = 0x04,
        REQUEST_INITIATION = 0x08,
        REQUEST_SECURITY = 0x10,
        MQI_REQUESTS = 0x20,
        SERVER_SECURITY = 0x40,
        RUNTIME_APPLICATION = 0x80,
    }

    /// The second byte of capabilities.
    pub struct Capabilities2(u8): "" {
        DISTRIBUTION_LISTS = 0x01,
        FAST_MESSAGES = 0x02,
        RESPONDER_CONVERTS = 0x04,
        DUAL_UNIT_OF_WORK = 0x08,
        XA_REQUESTS = 0x10,
        XA_RUNTIME_APPLICATION = 0x20,
        SPI_REQUESTS = 0x40,
        TRACE_ROUTE = 0x80,
    }

    /// The third byte of capabilities.
    pub struct Capabilities3(u8): "" {
        MESSAGE_PROPERTIES = 0x01,
        MULTICAST = 0x02,
        SEPARATE_PROPERTIES = 0x04,
        /// MQGET may be used although the socket has conversations.
        SYNCHRONOUS_GET = 0x08,
        PASSWORD_PROTECTION = 0x10,
        CONNECTION_TAGS = 0x20,
    }

    /// Which proposed values the server refuses.
    pub struct Refused(u8): "" {
        CCSID = 0x01,
        ENCODING = 0x02,
        SEGMENT_SIZE = 0x04,
        LEVEL = 0x08,
        MESSAGE_SIZE = 0x10,
        BATCH_SIZE = 0x20,
        SEQUENCE_WRAP = 0x40,
        HEARTBEAT = 0x80,
    }
}

codes! {
    /// A way to protect a password on a channel without TLS.
    pub struct Protection(u16): "" {
        NONE = 0,
        /// IBM's unpublished scheme.
        SCRAMBLED = 1,
        UNUSED = 0xffff,
    }
}

layout! {
    /// A proposal for the channel's limits, or the answer to one. Defaults are what IBM's client
    /// proposes.
    pub struct InitialData("ID", id = b"ID  ") {
        /// The protocol level.
        level set_level: u8 = level::NEWEST,
        /// What the sender can do.
        capabilities1 set_capabilities1: Capabilities1 = Capabilities1::CONVERSION
            .union(Capabilities1::SPLIT_MESSAGES)
            .union(Capabilities1::MQI_REQUESTS),
        /// What the server will not do.
        refused_capabilities1 set_refused_capabilities1: Capabilities1,
        /// The values that the server has replaced with its own.
        refused set_refused: Refused,
        /// Zero.
        reserved1 set_reserved1: u16,
        /// Used between queue managers only.
        batch_size set_batch_size: u16,
        /// The longest segment, header included.
        segment_size set_segment_size: u32,
        /// The longest message.
        message_size set_message_size: u32,
        /// Used between queue managers only.
        sequence_wrap set_sequence_wrap: u32,
        /// The channel.
        channel set_channel: ChannelName,
        /// More that the sender can do.
        capabilities2 set_capabilities2: Capabilities2 = Capabilities2::DISTRIBUTION_LISTS
            .union(Capabilities2::XA_REQUESTS)
            .union(Capabilities2::SPI_REQUESTS),
        /// More that the server will not do.
        refused_capabilities2 set_refused_capabilities2: Capabilities2,
        /// The sender's character set.
        ccsid set_ccsid: u16,
        /// The queue manager that the client wants, or that the server is.
        queue_manager set_queue_manager: Name,
        /// Seconds of silence before a heartbeat; 0 for none.
        heartbeat set_heartbeat: u32,
        /// From a client, the bytes after this field. A server sends 0.
        rest_length set_rest_length: u16,
        /// Refusals of compression and of the key reset count.
        refused2 set_refused2: u8,
        /// Zero.
        reserved2 set_reserved2: u8,
        /// Ways to compress headers: 0 is none, 0xff an unused slot.
        header_compression set_header_compression: Bytes<2> = only_none(),
        /// Ways to compress messages, likewise.
        message_compression set_message_compression: Bytes<16> = const { only_none() },
        /// Zero.
        reserved3 set_reserved3: u16,
        /// Bytes between renewals of the TLS key.
        key_reset_count set_key_reset_count: u32,
        /// How many conversations may share the socket; 0 for the older, unshared flows.
        conversations set_conversations: u32,
        /// Yet more that the sender can do.
        capabilities3 set_capabilities3: Capabilities3,
        /// Yet more that the server will not do.
        refused_capabilities3 set_refused_capabilities3: Capabilities3,
        /// Zero.
        reserved4 set_reserved4: u16,
        /// The sender's process.
        process_id set_process_id: u32,
        /// The sender's thread.
        thread_id set_thread_id: u32,
        /// The sender's trace.
        trace_id set_trace_id: u32,
        /// Four letters for the product and eight digits for its version.
        product set_product: Text<12>,
        /// Tells queue managers of one name apart.
        queue_manager_id set_queue_manager_id: Text<48>,
        /// The first way to protect passwords. The server's first is the one used.
        protection set_protection: Protection,
        /// The second way.
        second_protection set_second_protection: Protection = Protection::UNUSED,
        /// Eight more slots, all unused.
        more_protections set_more_protections: Bytes<16> = const { Bytes([0xff; 16]) },
        /// Feeds the scrambling of passwords.
        random set_random: Bytes<12>,
    }
}

const fn only_none<const N: usize>() -> Bytes<N> {
    let mut list = [0xff; N];
    if let Some(first) = list.first_mut() {
        *first = 0;
    }
    Bytes(list)
}

impl InitialData {
    /// Where the bytes that [`rest_length`](Self::rest_length) counts start.
    pub const REST_OFFSET: usize = 102;

    /// Its length as IBM's client sends it at levels from 10 up.
    pub const fn len_at(level: u8) -> usize {
        if level > level::PLAIN_PASSWORDS { Self::LEN } else { 208 }
    }
}

layout! {
    /// Who runs the client. Sent once, and never answered.
    pub struct UserId("UID", id = b"UID ") {
        /// The user in upper case, cut to fit.
        short_user set_short_user: Text<12>,
        /// A password, in what IBM calls compatibility mode.
        password set_password: Secret<12>,
        /// The user as spelled.
        user set_user: Text<64>,
        /// The user's Windows security id.
        security_id set_security_id: Bytes<40>,
    }
}

layout! {
    /// Comes before a user and password: the wire form of MQCSP.
    pub struct Authentication("CAUT", id = b"CAUT") {
        /// 1 for user and password.
        kind set_kind: i32 = 1,
        /// The bytes that the user takes.
        user_room set_user_room: u32,
        /// The bytes that the password takes.
        password_room set_password_room: u32,
        /// The length of the user.
        user_length set_user_length: u32,
        /// The length of the password.
        password_length set_password_length: u32,
        /// From level 17. Zero in all that we have seen.
        unknown set_unknown: Bytes<8>,
    }
}

impl Authentication {
    /// Its length at a protocol level.
    pub const fn len_at(level: u8) -> usize {
        if level >= level::NEWEST { Self::LEN } else { Self::LEN - 8 }
    }
}

codes! {
    /// Why a peer ends or refuses a channel.
    pub struct StatusCode(i32): "" {
        NO_SUCH_CHANNEL = 1,
        WRONG_CHANNEL_TYPE = 2,
        QUEUE_MANAGER_UNAVAILABLE = 3,
        MESSAGE_SEQUENCE_ERROR = 4,
        QUEUE_MANAGER_ENDING = 5,
        CANNOT_STORE = 6,
        CLOSED_BY_USER = 7,
        TIMEOUT = 8,
        UNKNOWN_TARGET_QUEUE = 9,
        BAD_SEGMENT_TYPE = 10,
        BAD_LENGTH = 11,
        BAD_DATA = 12,
        BAD_SEGMENT = 13,
        BAD_INITIAL_DATA = 14,
        BAD_MESSAGE_HEADER = 15,
        PROTOCOL_ERROR = 16,
        BATCH_FAILURE = 17,
        MESSAGE_LENGTH_ERROR = 18,
        SEGMENT_NUMBER_ERROR = 19,
        SECURITY_FAILURE = 20,
        WRAP_VALUE_ERROR = 21,
        CHANNEL_UNAVAILABLE = 22,
        CLOSED_BY_EXIT = 23,
        CIPHER_SPEC = 24,
        PEER_NAME = 25,
        CLIENT_CERTIFICATE = 26,
        RESOURCES_IN_RECOVERY = 27,
        TLS_REFRESHING = 28,
        BAD_HANDLE = 29,
        BAD_CONVERSATION_ID = 30,
        BAD_SOCKET_ACTION = 31,
        STANDBY_QUEUE_MANAGER = 32,
        UNSUPPORTED_CCSID = 240,
        BAD_ENCODING = 241,
        UNSUPPORTED_LEVEL = 242,
        NEGOTIATION_FAILED = 243,
    }
}

impl StatusCode {
    /// The reason that IBM's Java client reports when a server refuses a channel with this code.
    pub fn reason(self) -> Reason {
        // Sets of codes, a bit for each, take less flash than a `match`.
        const fn set(codes: &[u32]) -> u32 {
            match codes {
                [code, others @ ..] => 1 << (*code - 1) | set(others),
                [] => 0,
            }
        }
        static REASONS: [(u32, Reason); 5] = [
            (set(&[1]), Reason::UNKNOWN_CHANNEL_NAME),
            (set(&[2, 10, 11, 12, 13, 14, 16, 18]), Reason::CHANNEL_CONFIG_ERROR),
            (set(&[22, 23]), Reason::CHANNEL_NOT_AVAILABLE),
            (set(&[24, 25, 28]), Reason::JSSE_ERROR),
            (set(&[32]), Reason::STANDBY_Q_MGR),
        ];
        let bit = 1_u32.unbounded_shl(self.0.wrapping_sub(1) as u32);
        let row = REASONS.iter().find(|(codes, _)| codes & bit != 0);
        row.map_or(Reason::Q_MGR_NOT_AVAILABLE, |row| row.1)
    }
}

layout! {
    /// The body of a STATUS segment, which may also be empty or lack the value.
    pub struct Status("STATUS") {
        /// 8, or 12 with a value.
        length set_length: u32 = 8,
        /// What is wrong.
        code set_code: StatusCode,
        /// More about it.
        value set_value: i32,
    }
}

codes! {
    /// What a socket action does.
    pub struct Action(i32): "" {
        START_CONVERSATION = 1,
        END_CONVERSATION = 2,
        /// Calls that say "fail if quiescing" fail from now on.
        QUIESCE = 3,
        /// IBM's client takes this as it takes [`QUIESCE`](Self::QUIESCE).
        QUIESCE_TOO = 7,
        CONVERSATION_STARTED = 8,
    }
}

layout! {
    /// Starts or ends a conversation, or concerns the whole socket.
    pub struct SocketAction("SOCKET_ACTION") {
        /// The conversation concerned.
        conversation set_conversation: u32 = 1,
        /// Zero.
        request set_request: u32,
        /// What to do.
        action set_action: Action,
        /// A thread id, when starting.
        parameter1 set_parameter1: u32,
        /// A trace id, when starting.
        parameter2 set_parameter2: u32,
    }
}
