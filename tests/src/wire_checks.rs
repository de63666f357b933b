//! What must hold of the codec and the state machine on any input. The fuzz targets and the seeded
//! tests both call these.

use mqlet_core::client::*;
use mqlet_core::layout::{Dialect, Structure};
use mqlet_core::mqi::*;
use mqlet_core::wire::*;

/// A segment that decodes can be explained, and encodes to bytes that decode to the same frame.
pub fn decoder(segment: &[u8]) {
    let mut segment = segment.to_vec();
    // A fuzzer would seldom guess the length.
    let length = (segment.len() as u32).to_be_bytes();
    if let Some(field) = segment.get_mut(4..8) {
        field.copy_from_slice(&length);
    }
    let Ok(mut frame) = Frame::decode(&segment) else { return };
    assert!(!mqlet::capture::explain(&frame).is_empty());
    let mut bytes = vec![0; segment.len() + 3];
    let length = frame.encode(&mut bytes).expect("what was decoded can be encoded");
    // Padding that a malformed segment lacked may be taken for its data or its last fields.
    if length == segment.len() {
        assert_eq!(Frame::decode(&bytes[..length]), Ok(frame));
    }
}

/// An input for [`client`] that mostly goes well.
pub fn recipe(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    // High bytes do damage, and too many of them end every conversation at the handshake.
    let byte = |_| if random.u8(..40) == 0 { random.u8(0xf0..) } else { random.u8(..0xf0) };
    (0..600).map(byte).collect()
}

/// Segments of every kind, for a fuzzer to start from: what crosses while [`client`] follows
/// `recipe`.
pub fn traffic(recipe: &[u8]) -> Vec<Vec<u8>> {
    let mut server = HostileServer::new(recipe);
    converse(&mut server);
    server.traffic
}

/// Against a server that sends anything, every call ends, and a message handed over is whole.
///
/// The input is a recipe: which calls to make, and how to damage each plausible reply. So it gets
/// past the handshake, where raw bytes would not.
pub fn client(recipe: &[u8]) {
    converse(&mut HostileServer::new(recipe));
}

fn converse(server: &mut HostileServer<'_>) {
    let mut connection = Connection::new([0; 1024]);
    let mut config = Config::new(ChannelName::BLANK);
    config.transport = [Transport::Trusted, Transport::Tls][server.pick(2)];
    let passwords = [None, Some("short"), Some("a much longer password")];
    config.credentials = passwords[server.pick(3)].map(|word| Credentials::new("app", word));
    let _ = server.run(&mut connection, &mut Connect::new(&config));

    let mut queues = [Object::new(), Object::new()];
    let mut rotation = Rotation::new([StopWhen::Any, StopWhen::All][server.pick(2)]);
    while !server.recipe.is_empty() && connection.is_connected() {
        let (mut od, mut md, mut pmo, mut gmo) = (Od::new(), Md::new(), Pmo::new(), Gmo::new());
        md.set_version(1 + server.pick(2) as i32);
        pmo.set_options(PutOptions(server.byte() as i32 * 0x202));
        gmo.set_options(GetOptions(server.byte() as i32 * 0x101))
            .set_version(1 + server.pick(4) as i32);
        gmo.set_wait_interval(server.byte() as i32 * 10)
            .set_match_options(MatchOptions(server.byte() as i32));
        let (names, mut results) = ([Or::new()], [Rr::new()]);
        let mut list = DistributionList::new(&names, &mut results);
        let (mut data, mut status) = ([0; 1500], Sts::new());
        let verb = server.pick(15);
        let queue = &mut queues[server.pick(2)];
        let call: &mut dyn Call = match verb {
            0 | 1 => &mut Open::new(&mut od, OpenOptions::OUTPUT, queue),
            2 => &mut Open::new(&mut od, OpenOptions::OUTPUT, queue).with_list(&mut list),
            3 => &mut Put::new(queue, &mut md, &mut pmo, &[7; 1500]),
            4 => &mut Put1::new(&mut od, &mut md, &mut pmo, b"1").with_list(&mut list),
            5 | 6 => &mut Get::new(queue, &mut md, &mut gmo, &mut data),
            7 => &mut GetAny::new(&mut queues[..], &mut rotation, &mut md, &mut gmo, &mut data),
            8 => &mut Inquire::new(queue, &[Selector::CA_Q_NAME], &mut [], &mut data),
            9 => &mut Set::new(queue, &[Selector::IA_INHIBIT_GET], &[1], &[]),
            10 => &mut Close::new(queue, CloseOptions::DELETE),
            11 => &mut Commit,
            12 => &mut Backout,
            13 => &mut Stat::new(&mut status),
            _ => &mut Disconnect,
        };
        if let (5..=7, Some(Ok(reply))) = (verb, server.run(&mut connection, call)) {
            let is_whole = reply.length == gmo.returned_length() as usize;
            assert!(is_whole || reply.warning == Reason::TRUNCATED_MSG_ACCEPTED, "{reply:?}");
        }
    }
}

struct HostileServer<'a> {
    recipe: &'a [u8],
    input: Vec<u8>,
    form: Form,
    now: u64,
    traffic: Vec<Vec<u8>>,
}

impl<'a> HostileServer<'a> {
    fn new(recipe: &'a [u8]) -> Self {
        Self { recipe, input: Vec::new(), form: Form::Plain, now: 0, traffic: Vec::new() }
    }

    fn byte(&mut self) -> u8 {
        self.recipe.split_off_first().copied().unwrap_or(0)
    }

    fn pick(&mut self, choices: usize) -> usize {
        usize::from(self.byte()) % choices
    }

    /// Gives `None` for a call that was cancelled.
    fn run(
        &mut self,
        connection: &mut Connection<[u8; 1024]>,
        call: &mut dyn Call,
    ) -> Option<Result<Reply, Error>> {
        connection.start().expect("the last call has ended");
        let (mut collect, mut is_cancelled) = (Collect, false);
        // Each step moves a byte or lets a timer run out, and the recipe bounds both.
        for _ in 0..100_000 + self.recipe.len() * 3000 {
            let call = if is_cancelled { &mut collect } else { &mut *call };
            match connection.poll(Instant(self.now), call) {
                Step::Done(result) => return (!is_cancelled).then_some(result),
                Step::Stalled => panic!("the call's buffers hold all that it asked for"),
                Step::Send { output, .. } => {
                    let bytes = output.vectored().concat();
                    connection.sent(bytes.len());
                    self.answer(Frame::decode(&bytes).expect("the client sends whole segments"));
                    self.traffic.push(bytes);
                }
                Step::Receive { deadline, .. } if self.input.is_empty() => {
                    assert!(deadline.0 > self.now, "the client spins");
                    self.now = deadline.0;
                }
                Step::Receive { space, .. } => {
                    let count = space.len().min(self.input.len());
                    space[..count].copy_from_slice(self.input.drain(..count).as_slice());
                    connection.received(count);
                }
            }
            match self.byte() {
                0xff => connection.broken(),
                0xfe => connection.interrupt(),
                0xfd if !is_cancelled => {
                    connection.cancel();
                    connection.is_busy().then_some(())?;
                    is_cancelled = true;
                }
                _ => {}
            }
        }
        panic!("the call never ends");
    }

    fn answer(&mut self, mut frame: Frame<'_>) {
        if self.recipe.is_empty() || !frame.header.control().contains(Control::LAST) {
            return;
        }
        let (kind, confirms) =
            (frame.header.kind(), frame.header.control().contains(Control::CONFIRM));
        let data = &[9; 1400][..self.pick(8) * 200];
        match &mut frame.body {
            Body::InitialData(id) => {
                let conversations = self.pick(3) as u32;
                id.value.set_conversations(conversations).set_segment_size(1024);
                id.value
                    .set_capabilities3(Capabilities3(self.byte()))
                    .set_heartbeat(self.pick(3) as u32);
                self.send(kind, 0, frame.body, &[]);
                self.form = if conversations == 0 { Form::Plain } else { Form::Conversation };
            }
            Body::Authentication { .. } => self.send(SegmentType::STATUS, 0, Body::Other, &[]),
            Body::MessageRequest { request, .. } => {
                let mut news = Notification::new();
                news.set_handle(request.handle())
                    .set_code(Notice(self.pick(18) as i32))
                    .set_value(2016);
                if self.pick(2) == 0 {
                    let (mut piece, mut start) = (MessagePiece::new(), MessageStart::new());
                    piece.set_handle(request.handle());
                    start.set_sent_length(data.len() as u32).set_full_length(data.len() as u32);
                    let body = Body::Message { piece, start, queue: &[], md: Md::new() };
                    self.send(SegmentType::ASYNC_MESSAGE, 1, body, data);
                } else {
                    self.send(SegmentType::NOTIFICATION, 1, Body::Notification(news.clone()), &[]);
                }
                if confirms {
                    self.send(SegmentType::NOTIFICATION, 3, Body::Notification(news), &[]);
                }
            }
            Body::Notification(_) if confirms => self.send(kind, 3, frame.body, &[]),
            Body::Call { api, verb } => {
                let reasons = [0, 0, 0, 0, 0, 0, 2003, 2033, 2079, 2080, 2136, 2549];
                let reason = Reason(reasons[self.pick(reasons.len())]);
                let completion = if reason == Reason::NONE { 0 } else { 1 + self.pick(2) };
                api.set_completion(Completion(completion as i32))
                    .set_reason(reason)
                    .set_handle(Handle(2));
                let mut table = 1_i32.to_le_bytes().to_vec();
                table.extend(
                    SpiVerbEntry::new().set_verb(SpiVerb::OPEN).set_in_version(2).as_bytes(),
                );
                let data = match verb {
                    Verb::Get { length, .. } => {
                        *length = data.len() as i32;
                        data
                    }
                    Verb::Attributes { counts, .. } => {
                        counts.set_characters(data.len() as u32);
                        data
                    }
                    Verb::Spi(_) => &table,
                    _ => &[],
                };
                self.send(kind.reply(), 0, frame.body, data);
            }
            _ if kind.is_call() => {
                let (md, pmo) = (Md::new(), Pmo::new());
                let verb = Verb::Put { object: None, md, pmo, records: &[], length: 0 };
                self.send(kind.reply(), 0, Body::Call { api: ApiHeader::new(), verb }, &[]);
            }
            _ if confirms => self.send(kind, 0, Body::Other, &[]),
            _ => {}
        }
    }

    /// Sends a segment, now and then with a byte changed or an unasked one before it.
    fn send(&mut self, kind: SegmentType, request: u32, body: Body<'_>, data: &[u8]) {
        let damage = self.byte();
        if damage == 0xf0 {
            let mut action = SocketAction::new();
            action.set_action(Action(self.pick(9) as i32));
            let kind = SegmentType(self.byte() & 0x0f);
            self.send(kind, 0, Body::SocketAction(action), &[]);
        }
        let start = self.input.len();
        let mut header = Header::new(self.form, Dialect::CANONICAL, kind);
        header.request = request;
        let append = |head: &[u8], data: &[u8], padding: &[u8]| {
            let segment = [head, data, padding].concat();
            self.input.extend(&segment);
            self.traffic.push(segment);
        };
        let _ = Frame { header, body, data }.encode_segments(1024, &mut [0; 1024], append);
        for _ in 0xf0..damage {
            let (place, byte) = (self.byte() as usize * (1 + self.pick(8)), self.byte());
            if let Some(victim) = self.input.get_mut(start + place) {
                *victim = byte;
            }
        }
    }
}
