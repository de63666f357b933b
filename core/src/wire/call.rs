//! The structures that only the wire adds to MQI calls.

use super::level;
use crate::layout::{BigEndian, Bytes, Text};
use crate::mqi::{ApplType, Completion, ConnectOptions, Handle, Name, Reason};

/// The room that IBM's client offers for extra data in the reply to an open.
pub const EXTRA_DATA_ROOM: u32 = 10_240;

layout! {
    /// Starts every MQI call and reply.
    pub struct ApiHeader("API") {
        /// In a request, its length as one unpadded segment plus any room that the reply needs.
        /// In a reply, its length under a 28-byte header. Never used for framing.
        call_length set_call_length: BigEndian,
        /// How the call ended. In an MQCLOSE request, the handle's last message index.
        completion set_completion: Completion,
        /// Why.
        reason set_reason: Reason,
        /// The object.
        handle set_handle: Handle,
    }
}

layout! {
    /// The body of MQCONN.
    pub struct Conn("CONN") {
        /// The queue manager wanted; blank or `*` for whichever answers.
        queue_manager set_queue_manager: Name,
        /// The program's name.
        appl_name set_appl_name: Text<28>,
        /// The kind of program.
        appl_type set_appl_type: ApplType,
        /// Whom to charge.
        accounting_token set_accounting_token: Bytes<32>,
        /// 7, or 15 when a connection tag is supplied.
        flags set_flags: u32 = 7,
        /// The options of MQCONNX.
        options set_options: ConnectOptions,
    }
}

layout! {
    /// Follows [`Conn`]. The protocol level decides its length, not its version: a real server
    /// answers version 4 with version 3 at the same length.
    pub struct Fcno("FCNO", id = b"FCNO") {
        /// 4 from level 15.
        version set_version: i32,
        /// A server adds 1 to the client's.
        capabilities set_capabilities: u32,
        /// In a reply, the connection's id. In a request, the start of a connection tag or zeros.
        connection_id set_connection_id: Bytes<24>,
        /// The rest of that tag.
        tag_rest set_tag_rest: Bytes<104>,
        /// Groups the connections of one application.
        connection_tag set_connection_tag: Bytes<128>,
        /// Zero in all that we have seen.
        unknown1 set_unknown1: i32,
        /// -1 in a request, 0 in a reply.
        unknown2 set_unknown2: i32,
        /// Zeros in all that we have seen.
        unknown3 set_unknown3: Bytes<76>,
    }
}

impl Fcno {
    /// Where [`connection_id`](Self::connection_id) starts.
    pub const CONNECTION_ID_OFFSET: usize = 12;

    /// The version and length that IBM's client sends at levels from 12 up.
    pub const fn version_and_len_at(level: u8) -> (i32, usize) {
        match level {
            ..level::CONNECTION_TAGS => (2, 212),
            level::CONNECTION_TAGS => (3, 340),
            _ => (4, Self::LEN),
        }
    }
}

layout! {
    /// Follows the options of MQOPEN, and brings back the queue's defaults.
    pub struct Fopa("FOPA", id = b"FOPA", versions = [protection_queue]) {
        /// Its own length.
        length set_length: u32,
        /// The queue's default persistence.
        default_persistence set_default_persistence: i32 = -1,
        /// The queue's default put response.
        default_put_response set_default_put_response: i32 = -1,
        /// The queue's default for reading ahead.
        default_read_ahead set_default_read_ahead: i32,
        /// How the queue hands over properties.
        property_control set_property_control: i32,
        /// Version 2: where messages go that fail a security policy.
        protection_queue set_protection_queue: Name,
        /// Version 2: where the extra data starts.
        extra_offset set_extra_offset: u32,
        /// Version 2: the room for extra data, or in a reply its length.
        extra_length set_extra_length: u32,
    }
}

layout! {
    /// Starts the body of MQINQ and MQSET.
    pub struct AttributeCounts("COUNTS") {
        /// How many selectors follow.
        selectors set_selectors: u32,
        /// How many integer values follow them, or are wanted.
        integers set_integers: u32,
        /// How many characters follow those, or are wanted.
        characters set_characters: u32,
    }
}
