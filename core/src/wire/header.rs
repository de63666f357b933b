//! The header that starts every segment, and where a long call is cut.

use core::fmt;

use crate::layout::{BigEndian, ByteOrder, Bytes, Codec, CodecError, Dialect, Field};
use crate::mqi::Encoding;

codes! {
    /// What a segment carries. A call's reply is its type plus 0x10.
    pub struct SegmentType(u8): "" {
        INITIAL_DATA = 0x01,
        RESYNC = 0x02,
        RESET = 0x03,
        MESSAGE = 0x04,
        STATUS = 0x05,
        SECURITY = 0x06,
        PING = 0x07,
        USERID_DATA = 0x08,
        HEARTBEAT = 0x09,
        CONAUTH_INFO = 0x0a,
        RENEGOTIATE_DATA = 0x0b,
        SOCKET_ACTION = 0x0c,
        ASYNC_MESSAGE = 0x0d,
        REQUEST_MSGS = 0x0e,
        NOTIFICATION = 0x0f,
        MQCONN = 0x81,
        MQDISC = 0x82,
        MQOPEN = 0x83,
        MQCLOSE = 0x84,
        MQGET = 0x85,
        MQPUT = 0x86,
        MQPUT1 = 0x87,
        MQSET = 0x88,
        MQINQ = 0x89,
        MQCMIT = 0x8a,
        MQBACK = 0x8b,
        SPI = 0x8c,
        MQSTAT = 0x8d,
        MQSUB = 0x8e,
        MQSUBRQ = 0x8f,
        XA_START = 0xa1,
        XA_END = 0xa2,
        XA_OPEN = 0xa3,
        XA_CLOSE = 0xa4,
        XA_PREPARE = 0xa5,
        XA_COMMIT = 0xa6,
        XA_ROLLBACK = 0xa7,
        XA_FORGET = 0xa8,
        XA_RECOVER = 0xa9,
        XA_COMPLETE = 0xaa,
    }
}

impl SegmentType {
    const REPLY: u8 = 0x10;

    /// Whether it is a call or a call's reply.
    pub const fn is_call(self) -> bool {
        self.0 >= 0x80
    }

    /// Whether it is a call's reply.
    pub const fn is_reply(self) -> bool {
        self.is_call() && self.0 & Self::REPLY != 0
    }

    /// Whether it is an XA call or its reply.
    pub const fn is_xa(self) -> bool {
        matches!(self.request().0, 0xa1..=0xaa)
    }

    /// The type of the reply to this call.
    pub const fn reply(self) -> Self {
        Self(self.0 | Self::REPLY)
    }

    /// The type of the call that this replies to; any other type is itself.
    pub const fn request(self) -> Self {
        if self.is_call() { Self(self.0 & !Self::REPLY) } else { self }
    }

    /// Whether it may span segments. A server's other segments say neither "first" nor "last".
    pub const fn may_be_cut(self) -> bool {
        self.is_call() || self.0 == Self::ASYNC_MESSAGE.0
    }
}

flags! {
    /// A segment's control flags.
    pub struct Control(u8): "" {
        /// The sender waits for an answer.
        CONFIRM = 0x01,
        ERROR = 0x02,
        CLOSE_REQUESTED = 0x04,
        /// The sender closes the socket next.
        CLOSE = 0x08,
        FIRST = 0x10,
        LAST = 0x20,
        ACCEPTED = 0x40,
        DEAD_LETTER_QUEUE_USED = 0x80,
    }
}

impl Control {
    /// Both first and last.
    pub const WHOLE: Self = Self::FIRST.union(Self::LAST);
}

/// Which of the three headers a segment has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Form {
    /// `TSH `: the first exchange, and everything on a channel without conversations.
    Plain = b' ',
    /// `TSHM`: belongs to one conversation.
    Conversation = b'M',
    /// `TSHC`: belongs to the socket that conversations share.
    Socket = b'C',
}

impl Form {
    /// The length of the header.
    pub const fn header_len(self) -> usize {
        match self {
            Self::Conversation => Header::MAX_LEN,
            Self::Plain | Self::Socket => Header::MIN_LEN,
        }
    }

    /// The form that an eyecatcher names, in ASCII or EBCDIC.
    #[inline(always)]
    pub fn of(mut eyecatcher: [u8; 4]) -> Option<Self> {
        if eyecatcher[0] != b'T' {
            Dialect { ccsid: 500, ..Dialect::CANONICAL }.decode_text(&mut eyecatcher);
        }
        match &eyecatcher {
            b"TSH " => Some(Self::Plain),
            b"TSHM" => Some(Self::Conversation),
            b"TSHC" => Some(Self::Socket),
            _ => None,
        }
    }
}

layout! {
    /// The part that all three headers end with.
    pub struct HeaderTail("TSH") {
        /// 1 big-endian, 2 little-endian: the order of the rest of the segment.
        byte_order set_byte_order: u8,
        /// What the segment carries.
        segment_type set_segment_type: SegmentType,
        /// The control flags.
        control set_control: Control,
        /// Compression and batching, which we never agree to.
        control2 set_control2: u8,
        /// Used between queue managers only.
        unit_of_work set_unit_of_work: Bytes<8>,
        /// The sender's number encoding. It does not decide the byte order.
        encoding set_encoding: Encoding,
        /// The character set of the segment's text.
        ccsid set_ccsid: u16,
        /// Zero.
        reserved set_reserved: u16,
    }
}

impl HeaderTail {
    /// Between canonical bytes and the order that it names, either way. Every segment pays for
    /// this, so it does without the table walker.
    #[inline(always)]
    fn reorder(&mut self) {
        if self.byte_order() == ByteOrder::Big.code() {
            self.set_encoding(Encoding(self.encoding().0.swap_bytes()));
            self.set_ccsid(self.ccsid().swap_bytes());
            self.set_reserved(self.reserved().swap_bytes());
        }
    }
}

/// A segment's header.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Header {
    /// Which header it is.
    pub form: Form,
    /// The length of the whole segment.
    pub length: u32,
    /// The conversation; on the wire in [`Form::Conversation`] only.
    pub conversation: u32,
    /// One of the [`request_id`]s; on the wire in [`Form::Conversation`] only.
    pub request: u32,
    /// The rest.
    pub tail: HeaderTail,
}

/// Within a conversation, the request id tells three streams of segments apart.
pub mod request_id {
    /// Calls and their replies.
    pub const CALL: u32 = 0;
    /// Requests for messages, messages, and notifications that need no answer.
    pub const DELIVERY: u32 = 1;
    /// Requests that ask for confirmation, and their answers.
    pub const CONFIRMED: u32 = 3;
}

/// Why bytes are not a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum WireError {
    /// They do not start with a segment header.
    NotMq,
    /// The header's length is shorter than the header, or is not the number of bytes given.
    Length,
    /// The header names neither byte order.
    ByteOrder,
    /// The segment is compressed.
    Compressed,
    /// A structure is cut short or is not the one expected.
    Codec(CodecError),
}

impl Header {
    /// The length of `TSH ` and `TSHC`. No segment is shorter.
    pub const MIN_LEN: usize = 8 + HeaderTail::LEN;
    /// The length of `TSHM`.
    pub const MAX_LEN: usize = Self::MIN_LEN + 8;

    /// The header of a whole, empty segment on conversation 1.
    #[inline]
    pub fn new(form: Form, dialect: Dialect, kind: SegmentType) -> Self {
        let mut tail = HeaderTail::zeroed();
        tail.set_byte_order(dialect.order.code())
            .set_ccsid(dialect.ccsid)
            .set_segment_type(kind)
            .set_control(Control::WHOLE)
            .set_encoding(Encoding::NORMAL);
        Self { form, length: form.header_len() as u32, conversation: 1, request: 0, tail }
    }

    /// What the segment carries.
    #[inline(always)]
    pub fn kind(&self) -> SegmentType {
        self.tail.segment_type()
    }

    /// Its control flags.
    #[inline(always)]
    pub fn control(&self) -> Control {
        self.tail.control()
    }

    /// How its body is written.
    #[inline(always)]
    pub fn dialect(&self) -> Dialect {
        let order = if self.tail.byte_order() == 1 { ByteOrder::Big } else { ByteOrder::Little };
        Dialect { order, ccsid: self.tail.ccsid() }
    }

    /// Whether it continues a call or message that an earlier segment began.
    #[inline]
    pub fn is_continuation(&self) -> bool {
        self.kind().may_be_cut() && !self.control().contains(Control::FIRST)
    }

    /// The length that the segment starting with these bytes claims. Check it against the agreed
    /// segment size before reserving anything.
    pub fn segment_len(start: &[u8; 8]) -> Result<usize, WireError> {
        let [a, b, c, d, length @ ..] = *start;
        let form = Form::of([a, b, c, d]).ok_or(WireError::NotMq)?;
        let length = u32::from_be_bytes(length) as usize;
        if length < form.header_len() { Err(WireError::Length) } else { Ok(length) }
    }

    /// Decodes the header at the start of `bytes`.
    pub fn decode(bytes: &[u8]) -> Result<Self, WireError> {
        let short = WireError::Codec(CodecError::Short);
        let form = Form::of(*bytes.first_chunk().ok_or(short)?).ok_or(WireError::NotMq)?;
        let header = Self::read(form, bytes.get(..form.header_len()).ok_or(short)?);
        header.flaw().map_or(Ok(header), Err)
    }

    /// Takes a header of this `form` as it stands. `bytes` must hold all of it.
    #[inline(always)]
    pub(crate) fn read(form: Form, bytes: &[u8]) -> Self {
        let from = |offset: usize| bytes.get(offset..).unwrap_or_default();
        let word = |offset| BigEndian::load(from(offset)).0;
        let (conversation, request) =
            if form == Form::Conversation { (word(8), word(12)) } else { (1, 0) };
        let tail = from(form.header_len() - HeaderTail::LEN).first_chunk();
        let mut tail = HeaderTail(*tail.unwrap_or(&[0; _]));
        tail.reorder();
        Self { form, length: word(4), conversation, request, tail }
    }

    /// Why no segment can follow it.
    #[inline(always)]
    pub(crate) fn flaw(&self) -> Option<WireError> {
        if !matches!(self.tail.byte_order(), 1 | 2) {
            Some(WireError::ByteOrder)
        } else if (self.length as usize) < self.form.header_len() {
            Some(WireError::Length)
        } else {
            (self.tail.control2() & COMPRESSED != 0).then_some(WireError::Compressed)
        }
    }

    /// Encodes the header at the start of `buffer`, which must have room for it.
    #[inline(always)]
    pub fn encode(&self, buffer: &mut [u8]) {
        let place = buffer.get_mut(..self.form.header_len()).unwrap_or_default();
        let Some((prefix, tail)) = place.split_last_chunk_mut::<{ HeaderTail::LEN }>() else {
            return;
        };
        let mut eyecatcher = [b'T', b'S', b'H', self.form as u8];
        self.dialect().encode_text(&mut eyecatcher);
        let mut word = |index: usize, word| {
            BigEndian(word).store(prefix.get_mut(4 * index..).unwrap_or_default());
        };
        word(0, u32::from_be_bytes(eyecatcher));
        word(1, self.length);
        // The shorter forms have no room for these.
        word(2, self.conversation);
        word(3, self.request);
        let mut ordered = self.tail.clone();
        ordered.reorder();
        *tail = ordered.0;
    }

    /// Shows every part to `visitor`.
    pub(super) fn visit<'a>(&mut self, visitor: &mut impl Codec<'a>) {
        let mut word = |name, value: &mut u32| {
            let mut signed = *value as i32;
            visitor.word(name, &mut signed);
            *value = signed as u32;
        };
        word("segment_length", &mut self.length);
        if self.form == Form::Conversation {
            word("conversation_id", &mut self.conversation);
            word("request_id", &mut self.request);
        }
        visitor.structure(&mut self.tail);
    }

    /// Fits as much of `data_left` as an agreed `segment_size` allows behind `head_len` bytes of
    /// headers and structures, and sets the length and the "last" flag to match.
    ///
    /// As with IBM's client, every piece but the last fills the size rounded down to a word, and
    /// the last is padded to a word unless the form is [`Form::Plain`].
    #[inline]
    pub fn fit(&mut self, head_len: usize, data_left: usize, segment_size: usize) -> Piece {
        let data_len = data_left.min((segment_size & !3).saturating_sub(head_len));
        let padding = match self.form {
            Form::Plain => 0,
            _ => (head_len + data_len).wrapping_neg() % 4,
        };
        self.length = (head_len + data_len + padding) as u32;
        let mut control = self.control();
        control.set(Control::LAST, data_len == data_left);
        self.tail.set_control(control);
        Piece { data_len, padding }
    }
}

/// What follows the head of one segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Piece {
    /// Bytes of message data.
    pub data_len: usize,
    /// Zeros after them.
    pub padding: usize,
}

/// Up to three bytes of padding.
pub(crate) fn zeros(count: usize) -> &'static [u8] {
    [0; 3].get(..count).unwrap_or_default()
}

const COMPRESSED: u8 = 0x03;

impl From<CodecError> for WireError {
    fn from(error: CodecError) -> Self {
        Self::Codec(error)
    }
}

impl fmt::Display for WireError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotMq => f.write_str("the bytes do not start with an MQ segment header"),
            Self::Length => f.write_str("the length in the segment header is wrong"),
            Self::ByteOrder => f.write_str("the segment header names no byte order"),
            Self::Compressed => f.write_str("the segment is compressed"),
            Self::Codec(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for WireError {}
