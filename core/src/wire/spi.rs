//! The calls that IBM's clients make beside the public MQI.

use super::EXTRA_DATA_ROOM;
use crate::layout::Text;
use crate::mqi::{Id, Name, OpenOptions, Reason};

codes! {
    /// Which SPI call it is.
    pub struct SpiVerb(i32): "" {
        QUERY = 1,
        PUT = 2,
        GET = 3,
        ACTIVATE = 4,
        SYNCPOINT = 5,
        RESERVE = 6,
        SUBSCRIBE = 7,
        NOTIFY = 11,
        OPEN = 12,
    }
}

layout! {
    /// Starts an SPI call: the verb, its in-out block, and the start of its in or out block. The
    /// in-out block is empty in every verb that we speak.
    pub struct SpiHeader("SPI") {
        /// The call.
        verb set_verb: SpiVerb,
        /// The call's version.
        version set_version: i32 = 1,
        /// The size of the out block, as the client reckons it. Servers echo it.
        reply_size set_reply_size: u32,
        /// `SP`, the verb's letter, `U`.
        shared_id set_shared_id: Text<4>,
        /// The in-out block's version.
        shared_version set_shared_version: i32 = 1,
        /// The in-out block's length.
        shared_length set_shared_length: u32 = SpiHeader::BLOCK_START_LEN,
        /// `SP`, the verb's letter, then `I` in a request or `O` in a reply.
        block_id set_block_id: Text<4>,
        /// That block's version.
        block_version set_block_version: i32 = 1,
        /// That block's length, from its eyecatcher on.
        block_length set_block_length: u32 = SpiHeader::BLOCK_START_LEN,
    }
}

impl SpiHeader {
    /// The eyecatcher, version and length that start each block.
    pub const BLOCK_START_LEN: u32 = 12;

    /// The header of a request whose blocks are named by `letter`.
    #[inline]
    pub fn request(verb: SpiVerb, letter: u8, reply_size: u32) -> Self {
        let mut header = Self::new();
        header
            .set_verb(verb)
            .set_reply_size(reply_size)
            .set_shared_id(Text::from_padded([b'S', b'P', letter, b'U']))
            .set_block_id(Text::from_padded([b'S', b'P', letter, b'I']));
        header
    }

    /// Turns a request's header into its reply's, for an out block with `content_len` bytes after
    /// its start.
    pub fn make_reply(&mut self, content_len: u32) -> &mut Self {
        // The request's own names are no guide: IBM's client leaves them in ASCII among EBCDIC.
        let letter = self.verb().name().and_then(|name| name.bytes().next()).unwrap_or(b' ');
        self.set_shared_id(Text::from_padded([b'S', b'P', letter, b'U']))
            .set_block_id(Text::from_padded([b'S', b'P', letter, b'O']))
            .set_block_length(Self::BLOCK_START_LEN + content_len)
    }
}

layout! {
    /// One row of the answer to a query: a verb that the server has.
    pub struct SpiVerbEntry("SPI_VERB") {
        /// The verb; 0 in an unused row.
        verb set_verb: SpiVerb,
        /// The highest version of its in-out block.
        shared_version set_shared_version: i32,
        /// The highest version of its in block.
        in_version set_in_version: i32,
        /// The highest version of its out block.
        out_version set_out_version: i32,
        /// 1 in every used row that we have seen.
        flags set_flags: u32,
    }
}

layout! {
    /// The options of an SPI open, and in the reply the queue's defaults. Versions 1 and 2 have
    /// the same length.
    pub struct Lpoo("LPOO", id = b"LPOO", versions = [protection_queue, protection_queue]) {
        /// The options of MQOPEN.
        options set_options: OpenOptions,
        /// 0x20 from IBM's base classes; JMS consumers add 3.
        internal_options set_internal_options: u32 = 0x20,
        /// The queue's default persistence.
        default_persistence set_default_persistence: i32 = -1,
        /// The queue's default put response.
        default_put_response set_default_put_response: i32 = -1,
        /// The queue's default for reading ahead.
        default_read_ahead set_default_read_ahead: i32 = -1,
        /// How the queue hands over properties.
        property_control set_property_control: i32 = -1,
        /// Version 3: where messages go that fail a security policy.
        protection_queue set_protection_queue: Name,
        /// Version 3: where the extra data starts, from the start of the out block.
        extra_offset set_extra_offset: u32,
        /// Version 3: the room for extra data, or in a reply its length.
        extra_length set_extra_length: u32 = EXTRA_DATA_ROOM,
    }
}

layout! {
    /// Asks for a range of message ids, so that asynchronous puts can name their messages.
    pub struct ReserveRequest("SPRI") {
        /// The length of an id.
        id_length set_id_length: u32 = 24,
        /// How many are wanted.
        count set_count: u32,
    }
}

layout! {
    /// A range of message ids.
    pub struct ReserveReply("SPRO") {
        /// How many.
        count set_count: u32,
        /// The byte to count in, from 1. Carries go to the bytes after it.
        counter_position set_counter_position: u32,
        /// The first id.
        first set_first: Id,
    }
}

layout! {
    /// Ends another connection's waiting get.
    pub struct NotifyRequest("SPNI") {
        /// 1 in all that we have seen.
        options set_options: u32 = 1,
        /// The reason that the get fails with.
        reason set_reason: Reason,
        /// Whose get.
        connection_id set_connection_id: Id,
    }
}
