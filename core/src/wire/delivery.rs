//! The structures of a get on a channel with conversations: the client asks, and the server sends
//! a message when it has one.

use crate::layout::Bytes;
use crate::mqi::{Ccsid, Encoding, GetOptions, Handle, Id, MatchOptions, MessageFlags, Reason};

flags! {
    /// What kind of request for messages it is. The names are ours, from when IBM's client sets
    /// each.
    pub struct RequestFlags(u32): "" {
        /// A listener is ready for a message under syncpoint.
        TRANSACTION_ALLOWED = 0x01,
        /// Look now, and confirm with a notification.
        CHECK = 0x02,
        /// Leave no request waiting.
        CANCEL = 0x04,
        /// It stands for an MQGET, not a listener.
        GET = 0x08,
        /// A [`Selection`] follows.
        SELECTION = 0x10,
    }

    /// A delivered message's place in a group or among segments.
    pub struct MessageStatus(u16): "" {
        /// A real server always sets it; its meaning is unknown.
        ALWAYS = 0x01,
        SEGMENTATION_ALLOWED = 0x02,
        SEGMENT = 0x04,
        LAST_SEGMENT = 0x08,
        IN_GROUP = 0x10,
        LAST_IN_GROUP = 0x20,
    }
}

// The status holds the descriptor's five flags, one bit higher.
impl From<MessageFlags> for MessageStatus {
    fn from(flags: MessageFlags) -> Self {
        Self::ALWAYS | Self((flags.0 as u16 & 0x1f) << 1)
    }
}

impl From<MessageStatus> for MessageFlags {
    fn from(status: MessageStatus) -> Self {
        Self(i32::from(status.0 >> 1 & 0x1f))
    }
}

layout! {
    /// Asks for a message. It replaces the handle's earlier request.
    pub struct MessageRequest("REQUEST_MSGS") {
        /// 1.
        version set_version: i32 = 1,
        /// The queue.
        handle set_handle: Handle,
        /// The descriptor and data received on the handle since its last request.
        bytes_received set_bytes_received: u32,
        /// 1 asks for one message; more allows reading ahead.
        bytes_requested set_bytes_requested: u32 = 1,
        /// The most data that the client can take; -1 for any amount.
        max_length set_max_length: i32,
        /// The options of MQGET. "Browse first" comes with "browse next".
        options set_options: GetOptions,
        /// The wait interval, which the client times by itself.
        wait_interval set_wait_interval: i32,
        /// 0, or 1 when reading ahead.
        queue_status set_queue_status: i32,
        /// What kind of request it is.
        flags set_flags: RequestFlags,
        /// The last global index received. It tells the server whether a message is on its way.
        global_index set_global_index: u32,
    }
}

layout! {
    /// The fixed part of a [`Selection`].
    pub struct SelectionHead("SELECTION") {
        /// Counts the handle's selections from 1.
        index set_index: u16,
        /// The version of MQMD wanted.
        md_version set_md_version: u16,
        /// The character set to convert to.
        ccsid set_ccsid: Ccsid,
        /// The encoding to convert to.
        encoding set_encoding: Encoding,
        /// The sequence number to match.
        msg_seq_number set_msg_seq_number: i32,
        /// The segment offset to match.
        offset set_offset: i32,
        /// Which values count, and so which ids follow.
        match_options set_match_options: MatchOptions,
    }
}

/// Which messages a handle wants. It stands until the next one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Selection {
    /// The fixed part.
    pub head: SelectionHead,
    /// The message id to match; zeros match any.
    pub msg_id: Id,
    /// The correlation id to match; zeros match any.
    pub correl_id: Id,
    /// The group id to match; zeros match any.
    pub group_id: Id,
    /// The token to match.
    pub token: Bytes<16>,
}

impl Selection {
    /// No selection, since none has version 0 of MQMD.
    pub const NONE: Self = Self {
        head: SelectionHead::zeroed(),
        msg_id: Id::NONE,
        correl_id: Id::NONE,
        group_id: Id::NONE,
        token: Bytes::NONE,
    };
}

impl Default for Selection {
    fn default() -> Self {
        Self::NONE
    }
}

layout! {
    /// Starts every segment of a delivered message.
    pub struct MessagePiece("ASYNC_MESSAGE") {
        /// 1.
        version set_version: i32 = 1,
        /// The queue.
        handle set_handle: Handle,
        /// Counts the handle's messages from 1.
        message_index set_message_index: u32,
        /// Counts the conversation's messages from 1.
        global_index set_global_index: u32,
        /// The bytes of data in this segment.
        data_length set_data_length: u32,
        /// Counts the message's segments from 0.
        segment_index set_segment_index: u16,
        /// The selection that matched.
        selection_index set_selection_index: u16,
    }
}

layout! {
    /// Follows [`MessagePiece`] in a message's first segment.
    pub struct MessageStart("MESSAGE") {
        /// A warning, such as truncation.
        reason set_reason: Reason,
        /// The bytes of data in all its segments.
        sent_length set_sent_length: u32,
        /// The length of the message, which is more if it was truncated.
        full_length set_full_length: u32,
        /// Names the message on its queue.
        token set_token: Bytes<16>,
        /// Its place in a group or among segments.
        status set_status: MessageStatus,
        /// The length of the queue name that follows; 0 after the handle's first message.
        name_length set_name_length: u8,
    }
}

codes! {
    /// What a notification says.
    pub struct Notice(i32): "" {
        GET_INHIBITED = 1,
        GET_ALLOWED = 2,
        CONNECTION_STATE = 3,
        CONNECTION_STATE_REPLY = 4,
        QUEUE_STATE = 5,
        QUEUE_STATE_REPLY = 6,
        QUIESCING = 7,
        TRANSACTION_ALLOWED = 8,
        TRANSACTION_REVOKE = 9,
        TRANSACTION_REVOKE_REPLY = 10,
        /// Confirms a request that said [`RequestFlags::CHECK`].
        CHECKED = 11,
        BROWSE_FIRST = 12,
        MESSAGE_TOO_LARGE = 13,
        /// The request failed, with the reason in the value.
        FAILED = 14,
        CLIENT_ASYNC_EMPTY = 15,
        TRANSACTION_PAUSED = 16,
        RECONNECTED = 17,
    }
}

/// The values of [`Notice::CONNECTION_STATE`].
pub mod connection_state {
    /// Every request for a message is cancelled.
    pub const STOPPED: i32 = 0;
    /// The conversation's listeners run.
    pub const STARTED: i32 = 2;
}

layout! {
    /// News about a handle or a conversation, in either direction.
    pub struct Notification("NOTIFICATION") {
        /// 1.
        version set_version: i32 = 1,
        /// The queue, or -1 for the conversation.
        handle set_handle: Handle,
        /// What happened.
        code set_code: Notice,
        /// More about it.
        value set_value: i32,
    }
}
