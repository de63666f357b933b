//! A driver whose peer is a list of bytes.

use std::collections::VecDeque;
use std::io::Read;

pub use mqlet_core::client::*;
pub use mqlet_core::layout::*;
pub use mqlet_core::mqi::*;
pub use mqlet_core::wire::*;

pub const CONFIG: Config = Config::new(ChannelName::literal("DEV.APP.SVRCONN"));
pub const HANDLE: Handle = Handle(2);

pub struct Script {
    pub connection: Connection<Vec<u8>>,
    pub config: Config<'static>,
    pub now: u64,
    /// What the server will send, each part with the time from which it can be read.
    pub input: VecDeque<(u64, VecDeque<u8>)>,
    /// The time of the segments that are queued from now on.
    pub at: u64,
    pub output: Vec<u8>,
    /// The most bytes that one read or write moves.
    pub stride: usize,
    /// The transport fails once this many more bytes have moved.
    pub bytes_until_cut: usize,
    pub form: Form,
    pub dialect: Dialect,
    pub segment_size: usize,
}

impl Script {
    pub fn new() -> Self {
        Self {
            connection: Connection::new(vec![0; MIN_BUFFER_LEN]),
            config: CONFIG,
            now: 0,
            input: VecDeque::new(),
            at: 0,
            output: Vec::new(),
            stride: usize::MAX,
            bytes_until_cut: usize::MAX,
            form: Form::Plain,
            dialect: Dialect::CANONICAL,
            segment_size: DEFAULT_SEGMENT_SIZE as usize,
        }
    }

    /// With a buffer that holds MQPUT1 and a short list.
    pub fn roomy() -> Self {
        Self { connection: Connection::new(vec![0; 1024]), ..Self::new() }
    }

    /// Connected with this many conversations, and with a queue open.
    pub fn open(conversations: u32) -> (Self, Object) {
        Self::new().connect_and_open(terms().set_conversations(conversations))
    }

    pub fn connect_and_open(mut self, terms: &InitialData) -> (Self, Object) {
        self.accept(terms);
        self.run(&mut Connect::new(&self.config.clone())).unwrap();
        self.reply(SegmentType::SPI, Reason::FUNCTION_NOT_SUPPORTED, Verb::Bare, &[]);
        self.reply_to_open();
        let mut queue = Object::new();
        self.run(&mut Open::new(&mut Od::new(), OpenOptions::OUTPUT, &mut queue)).unwrap();
        self.output.clear();
        (self, queue)
    }

    pub fn accept(&mut self, terms: &InitialData) {
        self.answer(terms, Control::empty());
        self.connected(Reason::NONE);
    }

    pub fn answer(&mut self, terms: &InitialData, control: Control) {
        let body = Body::InitialData(Partial::whole(terms.clone()));
        self.send(SegmentType::INITIAL_DATA, control, 0, body, &[]);
        self.form = if terms.conversations() == 0 { Form::Plain } else { Form::Conversation };
        self.segment_size = terms.segment_size() as usize;
    }

    pub fn connected(&mut self, reason: Reason) {
        let (conn, fcno) = (Partial::whole(Conn::new()), Partial::whole(Fcno::new()));
        self.reply(SegmentType::MQCONN, reason, Verb::Connect { conn, fcno }, &[]);
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.push_back((self.at, bytes.to_vec().into()));
    }

    /// Takes back the last bytes queued.
    pub fn withhold(&mut self, count: usize) {
        let (_, last) = self.input.back_mut().unwrap();
        last.truncate(last.len() - count);
    }

    /// Makes a queued segment longer or shorter, and has its header say so.
    pub fn resize_segment(&mut self, index: usize, change: isize) {
        let (_, segment) = &mut self.input[index];
        let length = segment.len().strict_add_signed(change);
        segment.resize(length, 0xff);
        segment.make_contiguous()[4..8].copy_from_slice(&(length as u32).to_be_bytes());
    }

    pub fn send(
        &mut self,
        kind: SegmentType,
        control: Control,
        request: u32,
        body: Body,
        data: &[u8],
    ) {
        let is_for_socket = kind == SegmentType::HEARTBEAT && self.form != Form::Plain;
        let form = if is_for_socket { Form::Socket } else { self.form };
        let mut header = Header::new(form, self.dialect, kind);
        header.request = request;
        header.tail.set_control(control);
        let size = self.segment_size;
        let send = |head: &[u8], data: &[u8], padding: &[u8]| {
            self.send_bytes(&[head, data, padding].concat())
        };
        Frame { header, body, data }.encode_segments(size, &mut [0; 2048], send).unwrap();
    }

    pub fn reply(&mut self, kind: SegmentType, reason: Reason, verb: Verb, data: &[u8]) {
        let completion = match reason {
            Reason::NONE => Completion::OK,
            Reason::BACKED_OUT | Reason::OUTCOME_PENDING | Reason::TRUNCATED_MSG_FAILED => {
                Completion::WARNING
            }
            _ => Completion::FAILED,
        };
        let mut api = ApiHeader::new();
        api.set_completion(completion).set_reason(reason).set_handle(HANDLE);
        self.send(kind.reply(), Control::WHOLE, 0, Body::Call { api, verb }, data);
    }

    pub fn reply_to_open(&mut self) {
        let verb =
            Verb::Open { od: Od::new(), records: &[], options: OpenOptions(0), fopa: Fopa::new() };
        self.reply(SegmentType::MQOPEN, Reason::NONE, verb, &[]);
    }

    pub fn reply_to_put(&mut self) {
        let verb =
            Verb::Put { object: None, md: Md::new(), pmo: Pmo::new(), records: &[], length: 0 };
        self.reply(SegmentType::MQPUT, Reason::NONE, verb, &[]);
    }

    /// Delivers `data` out of a message of `full_length` bytes, as the channel's mode has it.
    pub fn deliver_part(&mut self, data: &[u8], full_length: usize, reason: Reason) {
        let md = Md::new();
        if self.form == Form::Plain {
            let verb = Verb::Get { md, gmo: Gmo::new(), length: full_length as i32 };
            return self.reply(SegmentType::MQGET, reason, verb, data);
        }
        let (mut piece, mut start) = (MessagePiece::new(), MessageStart::new());
        piece.set_handle(HANDLE).set_message_index(1).set_global_index(1);
        start.set_sent_length(data.len() as u32).set_full_length(full_length as u32);
        start.set_reason(reason).set_name_length(2);
        let mut queue = *b"Q1";
        self.dialect.encode_text(&mut queue);
        let body = Body::Message { piece, start, queue: &queue, md };
        self.send(SegmentType::ASYNC_MESSAGE, Control::WHOLE, request_id::DELIVERY, body, data);
    }

    pub fn deliver(&mut self, data: &[u8]) {
        self.deliver_part(data, data.len(), Reason::NONE);
    }

    pub fn notify(&mut self, request: u32, code: Notice, value: i32) {
        let mut notification = Notification::new();
        notification.set_handle(HANDLE).set_code(code).set_value(value);
        let body = Body::Notification(notification);
        self.send(SegmentType::NOTIFICATION, Control::WHOLE, request, body, &[]);
    }

    /// Ends a get that did not wait, on a channel where that takes a confirmation.
    pub fn confirm(&mut self) {
        if self.form != Form::Plain {
            self.notify(request_id::CONFIRMED, Notice::CHECKED, 0);
        }
    }

    pub fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        self.connection.start()?;
        self.resume(Some(call), u64::MAX).unwrap()
    }

    /// Has `call` write its request, and gives it up before any byte is offered.
    pub fn withdraw(&mut self, call: &mut dyn Call) {
        self.connection.start().unwrap();
        assert!(matches!(self.connection.poll(Instant(self.now), call), Step::Send { .. }));
        self.connection.cancel();
    }

    /// Drives the call, or the idle connection, until it ends or the clock reaches `until`.
    pub fn resume(
        &mut self,
        mut call: Option<&mut dyn Call>,
        until: u64,
    ) -> Option<Result<Reply, Error>> {
        loop {
            let limit = self.stride.min(self.bytes_until_cut);
            let step = match &mut call {
                Some(call) => self.connection.poll(Instant(self.now), *call),
                None => self.connection.poll_idle(Instant(self.now)),
            };
            match step {
                Step::Done(result) => return Some(result),
                Step::Stalled => return None,
                _ if limit == 0 => self.connection.broken(),
                Step::Send { output, .. } => {
                    let bytes = output.next();
                    let count = bytes.len().min(limit);
                    self.output.extend(&bytes[..count]);
                    self.bytes_until_cut -= count;
                    self.connection.sent(count);
                }
                Step::Receive { space, deadline } => {
                    let limit = limit.min(space.len());
                    let count = match self.input.front_mut() {
                        Some((at, bytes)) if *at <= self.now => {
                            bytes.read(&mut space[..limit]).unwrap()
                        }
                        _ => 0,
                    };
                    self.input.pop_front_if(|(_, bytes)| bytes.is_empty());
                    self.bytes_until_cut -= count;
                    self.connection.received(count);
                    if count == 0 {
                        assert!(deadline.0 > self.now, "the machine spins");
                        let next = self.input.front().map_or(u64::MAX, |(at, _)| *at);
                        self.now = deadline.0.min(next).min(until);
                        if self.now == until {
                            return None;
                        }
                    }
                }
            }
        }
    }

    pub fn put(
        &mut self,
        queue: &Object,
        options: PutOptions,
        data: &[u8],
    ) -> Result<Reply, Error> {
        self.run(&mut Put::new(queue, &mut Md::new(), Pmo::new().set_options(options), data))
    }

    pub fn get(&mut self, queue: &mut Object, mut gmo: Gmo, room: usize) -> Result<Vec<u8>, Error> {
        let mut data = vec![0; room];
        let reply =
            self.run(&mut Get::new(queue, &mut Md::new(), &mut gmo, data.as_mut_slice()))?;
        data.truncate(reply.length);
        Ok(data)
    }

    /// Takes the first message of a group from the first of two queues, on a channel without
    /// conversations. Says whether the get after `between` keeps to the group's queue.
    pub fn stays_in_group(&mut self, first: Object, between: impl FnOnce(&mut Self)) -> bool {
        let (mut queues, mut rotation) = ([first, Self::open(0).1], Rotation::default());
        let mut get = |script: &mut Self| {
            let (mut md, mut gmo) = (Md::new(), gmo(GetOptions::SYNCPOINT, 0));
            script.run(&mut GetAny::new(&mut queues[..], &mut rotation, &mut md, &mut gmo, [0; 0]))
        };
        let mut gmo = Gmo::new();
        gmo.set_version(2).set_status(MessageFlags::MSG_IN_GROUP);
        let verb = Verb::Get { md: Md::new(), gmo, length: 0 };
        self.reply(SegmentType::MQGET, Reason::NONE, verb, &[]);
        get(self).unwrap();
        between(self);
        self.reply(SegmentType::MQGET, Reason::NO_MSG_AVAILABLE, Verb::Bare, &[]);
        self.deliver(b"");
        get(self).is_err()
    }

    /// The whole segments that the client has sent.
    pub fn sent(&self) -> Vec<Frame<'_>> {
        let (mut rest, mut frames) = (self.output.as_slice(), Vec::new());
        while let Some(start) = rest.first_chunk() {
            let (segment, after) = rest.split_at(Header::segment_len(start).unwrap());
            frames.push(Frame::decode(segment).unwrap());
            rest = after;
        }
        frames
    }

    pub fn sent_kinds(&self) -> Vec<SegmentType> {
        self.sent().iter().map(|frame| frame.header.kind()).collect()
    }
}

/// What a real server agrees to, with heartbeats off.
pub fn terms() -> InitialData {
    let mut terms = InitialData::new();
    terms.set_segment_size(DEFAULT_SEGMENT_SIZE).set_message_size(MAX_MESSAGE_LEN);
    terms.set_conversations(10).set_protection(Protection::SCRAMBLED);
    terms
}

pub fn gmo(options: GetOptions, wait: i32) -> Gmo {
    let mut gmo = Gmo::new();
    gmo.set_options(options | GetOptions::WAIT).set_wait_interval(wait);
    gmo
}

/// Bytes whose pattern repeats at no segment or buffer size.
pub fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

pub fn failure<T: std::fmt::Debug>(result: Result<T, Error>) -> (i32, Outcome) {
    let error = result.unwrap_err();
    (error.reason.0, error.outcome)
}
