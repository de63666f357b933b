//! Any segment as one value.

use core::fmt;

use super::*;
use crate::layout::{BigEndian, Codec, CodecError, Kind, Reader, Structure, Writer};
use crate::mqi::{CloseOptions, Gmo, Md, Od, OpenOptions, Pmo, Sts};

/// One segment, or on the way out a whole call that [`encode_segments`](Self::encode_segments)
/// cuts up.
///
/// Structures are copied out and made canonical. All else borrows from the decoded bytes and
/// stays in the peer's dialect.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Frame<'a> {
    /// The segment header.
    pub header: Header,
    /// The structures.
    pub body: Body<'a>,
    /// All that follows them: message data, attribute characters, or an open's extra data. Padding
    /// is left out where the body gives a length, and kept in a [`Body::Other`].
    pub data: &'a [u8],
}

/// The structures in a segment.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "the fields' types are documented")]
#[expect(clippy::large_enum_variant, reason = "there is no heap")]
pub enum Body<'a> {
    /// A proposal or its answer.
    InitialData(Partial<InitialData>),
    /// Who runs the client.
    UserId(Partial<UserId>),
    /// A user and password.
    Authentication { head: Partial<Authentication>, user: &'a [u8], password: Password<'a> },
    /// An acknowledgement, an error, or the end of an unshared channel.
    Status(Partial<Status>),
    /// The start or end of a conversation.
    SocketAction(SocketAction),
    /// A request for a message. The selection is on the wire if the request's flags say so.
    MessageRequest { request: MessageRequest, selection: Selection },
    /// The first segment of a delivered message.
    Message { piece: MessagePiece, start: MessageStart, queue: &'a [u8], md: Md },
    /// A later segment of a delivered message.
    MessagePiece(MessagePiece),
    /// News about a handle or a conversation.
    Notification(Notification),
    /// An MQI call or its reply.
    Call { api: ApiHeader, verb: Verb<'a> },
    /// An XA call or its reply.
    Xa { head: XaHeader, verb: XaVerb<'a> },
    /// No structures: a heartbeat, a later segment of a call, or a type that we do not know.
    Other,
}

/// What follows the API header.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "the fields' types are documented")]
#[expect(clippy::large_enum_variant, reason = "there is no heap")]
pub enum Verb<'a> {
    /// Nothing: MQDISC, MQCMIT, MQBACK, the reply to MQCLOSE, or any reply without a body.
    Bare,
    /// MQCONN.
    Connect { conn: Partial<Conn>, fcno: Partial<Fcno> },
    /// MQOPEN.
    Open { od: Od, records: &'a [u8], options: OpenOptions, fopa: Fopa },
    /// The request of MQCLOSE.
    Close(CloseOptions),
    /// MQGET.
    Get { md: Md, gmo: Gmo, length: i32 },
    /// MQPUT, or MQPUT1 with the object and its records.
    Put { object: Option<(Od, &'a [u8])>, md: Md, pmo: Pmo, records: &'a [u8], length: i32 },
    /// MQINQ and MQSET. The request of MQINQ has no values; characters are the frame's data.
    Attributes { counts: AttributeCounts, selectors: &'a [u8], integers: &'a [u8] },
    /// MQSTAT.
    Stat { kind: i32, sts: Sts },
    /// An SPI open.
    SpiOpen { spi: SpiHeader, lpoo: Lpoo, od: Od, records: &'a [u8] },
    /// Any other SPI call. The rest of its block is the frame's data.
    Spi(SpiHeader),
}

/// A structure whose length the segment decides. Fields past it keep their defaults.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Partial<S> {
    /// The structure.
    pub value: S,
    /// How much of it is on the wire.
    pub length: usize,
}

/// A password, which no formatter shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Password<'a>(pub &'a [u8]);

impl<S: Structure> Partial<S> {
    /// All of `value`.
    pub fn whole(value: S) -> Self {
        Self { length: value.as_bytes().len(), value }
    }

    fn walk<'a>(&mut self, codec: &mut impl Codec<'a>) {
        if let Some(remaining) = codec.remaining() {
            self.length = remaining.min(self.value.as_bytes().len());
        }
        if self.length > 0 {
            codec.prefix(&mut self.value, self.length);
        }
    }
}

impl<'a> Frame<'a> {
    /// Decodes exactly one segment.
    pub fn decode(segment: &'a [u8]) -> Result<Self, WireError> {
        let header = Header::decode(segment)?;
        if header.length as usize != segment.len() {
            return Err(WireError::Length);
        }
        let bytes = segment.get(header.form.header_len()..).unwrap_or_default();
        let mut reader = Reader::new(bytes, header.dialect());
        let mut body = Body::blank(&header, &reader);
        body.walk(&mut reader, header.kind());
        let rest = reader.finish()?;
        let data = match rest.split_at_checked(body.data_len()) {
            Some((data, padding)) if padding.len() < 4 && body != Body::Other => data,
            _ => rest,
        };
        Ok(Self { header, body, data })
    }

    /// Encodes it as one segment, with its flags and lengths as they stand but for the segment
    /// length. Gives that length.
    pub fn encode(&mut self, buffer: &mut [u8]) -> Result<usize, CodecError> {
        let head_len = self.encode_body(buffer)?;
        let control = self.header.control();
        let piece = self.header.fit(head_len, self.data.len(), usize::MAX);
        self.header.tail.set_control(control);
        self.header.encode(buffer);
        let rest = buffer.get_mut(head_len..).unwrap_or_default();
        let mut writer = Writer::new(rest, self.header.dialect());
        writer.put(self.data);
        writer.put(zeros(piece.padding));
        Ok(head_len + writer.finish()?)
    }

    /// Encodes a whole reply, message or call as segments of at most `segment_size` bytes, without
    /// copying its data. `send` gets each segment's head, data and padding; heads are built in
    /// `scratch`.
    ///
    /// It sets the first and last flags, a message's piece lengths and indexes, and a reply's call
    /// length.
    pub fn encode_segments(
        mut self,
        segment_size: usize,
        scratch: &mut [u8],
        mut send: impl FnMut(&[u8], &'a [u8], &'static [u8]),
    ) -> Result<(), CodecError> {
        let kind = self.header.kind();
        if !kind.may_be_cut() {
            let length = self.encode(scratch)?;
            send(scratch.get(..length).unwrap_or_default(), &[], &[]);
            return Ok(());
        }
        self.header.tail.set_control(self.header.control() | Control::FIRST);
        loop {
            let head_len = self.encode_body(scratch)?;
            let piece = self.header.fit(head_len, self.data.len(), segment_size);
            let (data, rest) = self.data.split_at_checked(piece.data_len).unwrap_or_default();
            if head_len > segment_size || (data.is_empty() && !rest.is_empty()) {
                return Err(CodecError::Short);
            }
            let body_len = head_len - self.header.form.header_len() + self.data.len();
            let reply_length = BigEndian((Header::MIN_LEN + body_len) as u32);
            let start = scratch.get_mut(self.header.form.header_len()..).unwrap_or_default();
            let mut start = Writer::new(start, self.header.dialect());
            self.body = match &mut self.body {
                Body::Message { piece, .. } | Body::MessagePiece(piece) => {
                    start.put_structure(piece.set_data_length(data.len() as u32));
                    piece.set_segment_index(piece.segment_index().wrapping_add(1));
                    Body::MessagePiece(piece.clone())
                }
                Body::Call { api, .. } if kind.is_reply() => {
                    start.put_structure(api.set_call_length(reply_length));
                    Body::Other
                }
                Body::Xa { head, .. } if kind.is_reply() => {
                    start.put_structure(head.set_call_length(reply_length));
                    Body::Other
                }
                _ => Body::Other,
            };
            self.header.encode(scratch);
            send(scratch.get(..head_len).unwrap_or_default(), data, zeros(piece.padding));
            if rest.is_empty() {
                return Ok(());
            }
            self.data = rest;
            self.header.tail.set_control(self.header.control() - Control::FIRST);
        }
    }

    /// Shows every part to `visitor`, in wire order.
    pub fn visit(&mut self, visitor: &mut impl Codec<'a>) {
        self.header.visit(visitor);
        self.body.walk(visitor, self.header.kind());
        let mut data = self.data;
        if let Body::Xa { verb: XaVerb::Recover(_), .. } = self.body {
            let mut xids = Reader::new(data, self.header.dialect());
            while let (mut xid, Ok(rest)) = (PackedXid::read(&mut xids), xids.finish()) {
                xid.walk(visitor);
                data = rest;
            }
        }
        visitor.rest("data", &mut data);
    }

    /// Writes the body behind room for the header, and says where it ends.
    fn encode_body(&mut self, buffer: &mut [u8]) -> Result<usize, CodecError> {
        let start = self.header.form.header_len();
        let place = buffer.get_mut(start..).ok_or(CodecError::Short)?;
        let mut writer = Writer::new(place, self.header.dialect());
        self.body.walk(&mut writer, self.header.kind());
        Ok(start + writer.finish()?)
    }
}

impl<'a> Body<'a> {
    /// The variant that a segment with this header and body decodes into.
    fn blank(header: &Header, body: &Reader<'a>) -> Self {
        match header.kind() {
            SegmentType::ASYNC_MESSAGE if header.is_continuation() => {
                Self::MessagePiece(MessagePiece::new())
            }
            _ if header.is_continuation() => Self::Other,
            SegmentType::INITIAL_DATA => Self::InitialData(Partial::default()),
            SegmentType::USERID_DATA => Self::UserId(Partial::default()),
            SegmentType::CONAUTH_INFO => Self::Authentication {
                head: Partial { value: Authentication::new(), length: authentication_len(body) },
                user: &[],
                password: Password(&[]),
            },
            SegmentType::STATUS => Self::Status(Partial::default()),
            SegmentType::SOCKET_ACTION => Self::SocketAction(SocketAction::new()),
            SegmentType::REQUEST_MSGS => Self::MessageRequest {
                request: MessageRequest::new(),
                selection: Selection::default(),
            },
            SegmentType::ASYNC_MESSAGE => Self::Message {
                piece: MessagePiece::new(),
                start: MessageStart::new(),
                queue: &[],
                md: Md::new(),
            },
            SegmentType::NOTIFICATION => Self::Notification(Notification::new()),
            kind @ SegmentType(0x81..=0x9f) => {
                Self::Call { api: ApiHeader::new(), verb: Verb::blank(kind, body.clone()) }
            }
            kind if kind.is_xa() => {
                Self::Xa { head: XaHeader::new(), verb: XaVerb::blank(kind, body) }
            }
            _ => Self::Other,
        }
    }

    fn walk(&mut self, codec: &mut impl Codec<'a>, kind: SegmentType) {
        match self {
            Self::InitialData(id) => id.walk(codec),
            Self::UserId(user) => user.walk(codec),
            Self::Authentication { head: Partial { value: head, length }, user, password } => {
                codec.prefix(head, *length);
                codec.raw("user", Kind::Text, user, head.user_length() as usize);
                let length = head.password_length() as usize;
                codec.raw("password", Kind::Secret, &mut password.0, length);
            }
            Self::Status(status) => status.walk(codec),
            Self::SocketAction(action) => codec.structure(action),
            Self::MessageRequest { request, selection } => {
                codec.structure(request);
                if request.flags().contains(RequestFlags::SELECTION) {
                    format::selection(codec, selection);
                }
            }
            Self::Message { piece, start, queue, md } => {
                codec.structure(piece);
                format::message_start(codec, start, queue, md);
            }
            Self::MessagePiece(piece) => codec.structure(piece),
            Self::Notification(notification) => codec.structure(notification),
            Self::Call { api, verb } => {
                codec.structure(api);
                verb.walk(codec, kind);
            }
            Self::Xa { head, verb } => {
                codec.structure(head);
                verb.walk(codec);
            }
            Self::Other => {}
        }
    }

    /// The length of the data, as far as the structures tell.
    fn data_len(&self) -> usize {
        match self {
            Self::Message { piece, .. } | Self::MessagePiece(piece) => piece.data_length() as usize,
            Self::Call { verb: Verb::Put { length, .. } | Verb::Get { length, .. }, .. } => {
                *length as usize
            }
            Self::Call { verb: Verb::Attributes { counts, .. }, .. } => {
                counts.characters() as usize
            }
            _ => 0,
        }
    }
}

/// The segment does not say which form it has, but only the longer leaves 8 bytes over.
fn authentication_len(body: &Reader<'_>) -> usize {
    let short = Authentication::len_at(level::PLAIN_PASSWORDS);
    let (mut body, mut head) = (body.clone(), Authentication::new());
    body.prefix(&mut head, short);
    body.take(head.user_length() as usize);
    body.take(head.password_length() as usize);
    if body.remaining() >= Some(Authentication::LEN - short) { Authentication::LEN } else { short }
}

impl<'a> Verb<'a> {
    fn blank(kind: SegmentType, mut body: Reader<'a>) -> Self {
        body.take(ApiHeader::LEN);
        if kind.is_reply() && body.remaining() == Some(0) {
            return Self::Bare;
        }
        let records = &[];
        match kind.request() {
            SegmentType::MQCONN => {
                Self::Connect { conn: Partial::default(), fcno: Partial::default() }
            }
            SegmentType::MQOPEN => {
                Self::Open { od: Od::new(), records, options: OpenOptions(0), fopa: Fopa::new() }
            }
            SegmentType::MQCLOSE => Self::Close(CloseOptions::NONE),
            SegmentType::MQGET => Self::Get { md: Md::new(), gmo: Gmo::new(), length: 0 },
            put @ (SegmentType::MQPUT | SegmentType::MQPUT1) => {
                let object = (put == SegmentType::MQPUT1).then(|| (Od::new(), records.as_slice()));
                Self::Put { object, md: Md::new(), pmo: Pmo::new(), records, length: 0 }
            }
            SegmentType::MQINQ | SegmentType::MQSET => {
                Self::Attributes { counts: AttributeCounts::new(), selectors: &[], integers: &[] }
            }
            SegmentType::MQSTAT => Self::Stat { kind: 0, sts: Sts::new() },
            SegmentType::SPI => {
                let mut spi = SpiHeader::new();
                body.structure(&mut spi);
                match spi.verb() {
                    SpiVerb::OPEN => {
                        Self::SpiOpen { spi, lpoo: Lpoo::new(), od: Od::new(), records }
                    }
                    _ => Self::Spi(spi),
                }
            }
            _ => Self::Bare,
        }
    }

    fn walk<C: Codec<'a>>(&mut self, codec: &mut C, kind: SegmentType) {
        let after_od = |codec: &mut C, od: &Od, records: &mut &'a [u8]| {
            codec.raw("object_records", Kind::Bytes, records, format::object_records_len(od));
        };
        match self {
            Self::Bare => {}
            Self::Connect { conn, fcno } => {
                conn.walk(codec);
                fcno.walk(codec);
            }
            Self::Open { od, records, options, fopa } => {
                format::open(codec, od, |codec, od| after_od(codec, od, records), options, fopa);
            }
            Self::Close(options) => codec.word("options", &mut options.0),
            Self::Get { md, gmo, length } => format::get(codec, md, gmo, length),
            Self::Put { object, md, pmo, records, length } => {
                if let Some((od, records)) = object {
                    codec.structure(od);
                    after_od(codec, od, records);
                }
                let records = |codec: &mut C, pmo: &Pmo| {
                    codec.raw("put_records", Kind::Bytes, records, format::put_records_len(pmo));
                };
                format::put(codec, md, pmo, records, length);
            }
            Self::Attributes { counts, selectors, integers } => {
                let bytes = |words: u32| (words as usize).saturating_mul(4);
                codec.structure(counts);
                codec.raw("selectors", Kind::Integer, selectors, bytes(counts.selectors()));
                if kind != SegmentType::MQINQ {
                    codec.raw("integers", Kind::Integer, integers, bytes(counts.integers()));
                }
            }
            Self::Stat { kind, sts } => {
                codec.word("type", kind);
                codec.structure(sts);
            }
            Self::SpiOpen { spi, lpoo, od, records } => {
                codec.structure(spi);
                format::spi_open(codec, lpoo, od, |codec, od| after_od(codec, od, records));
            }
            Self::Spi(spi) => codec.structure(spi),
        }
    }
}

impl fmt::Debug for Password<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(hidden)")
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Password<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "(hidden)");
    }
}
