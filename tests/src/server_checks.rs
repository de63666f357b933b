//! The server's channels with no socket: a bench to play packet traces on, and what must hold
//! whatever a client sends.

use std::io::IoSlice;
use std::time::{Duration, Instant};

use mqlet_core::layout::Dialect;
use mqlet_core::mqi::*;
use mqlet_core::wire::*;
use mqlet_qmgr::channel::{ChannelId, Channels, Limits, Now, Peer};
use mqlet_qmgr::engine::{Config, Engine, Timestamp};
use mqlet_qmgr::objects::Password as OwnPassword;
use mqlet_qmgr::store::MemoryStore;

/// A queue manager on a simulated clock and store.
pub struct Bench {
    /// What is under test.
    pub channels: Channels,
    /// Its store.
    pub store: MemoryStore,
    now: Now,
}

impl Bench {
    /// With this password for `app`, or none.
    pub fn new(password: Option<&str>) -> Self {
        let now = Now { instant: Instant::now(), wall: Timestamp(1 << 40) };
        let config = Config { app_password: password.map(OwnPassword::new), ..Config::new(1) };
        let store = MemoryStore::default();
        let engine = Engine::start(config, store.clone(), now.wall).unwrap();
        Self { channels: Channels::new(engine, Limits::default(), now), store, now }
    }

    /// Opens a socket.
    pub fn accept(&mut self) -> ChannelId {
        let peer = Peer { address: ([127, 0, 0, 1], 1).into(), is_encrypted: false };
        self.channels.accept(self.now, peer)
    }

    /// Opens a socket and goes as far as USERID_DATA.
    pub fn negotiate(&mut self, level: u8, conversations: u32) -> ChannelId {
        let id = self.accept();
        self.send(id, &proposal(level, conversations));
        let user = Body::UserId(Partial::whole(UserId::new()));
        self.send(id, &segment(SegmentType::USERID_DATA, 0, user, &[]));
        self.read(id);
        id
    }

    /// Connects, and opens `DEV.QUEUE.1` for input and output as handle 2.
    pub fn open(&mut self, conversations: u32) -> ChannelId {
        let id = self.negotiate(level::NEWEST, conversations);
        self.send(id, &[connect(), open(OpenOptions::OUTPUT | OpenOptions::INPUT_SHARED)].concat());
        assert_eq!(self.trace(id), ["MQCONN 0", "MQOPEN 0"]);
        id
    }

    /// Hands bytes over, without a flush.
    pub fn send(&mut self, id: ChannelId, bytes: &[u8]) {
        self.channels.handle_input(self.now, id, bytes);
    }

    /// Lets time pass.
    pub fn wait(&mut self, seconds: u64) {
        self.now = self.now + Duration::from_secs(seconds);
        self.channels.handle_timeout(self.now);
    }

    /// Breaks a socket.
    pub fn cut(&mut self, id: ChannelId) {
        self.channels.handle_closed(self.now, id);
    }

    /// Flushes, and takes all that the server sends.
    pub fn read(&mut self, id: ChannelId) -> Vec<u8> {
        let mut bytes = Vec::new();
        loop {
            self.channels.flush(self.now).unwrap();
            let mut slice = [IoSlice::new(&[])];
            if self.channels.output(id, &mut slice) == 0 {
                return bytes;
            }
            bytes.extend_from_slice(&slice[0]);
            let count = slice[0].len();
            self.channels.handle_sent(self.now, id, count);
        }
    }

    /// What [`read`](Self::read) gives, as a line for each segment.
    pub fn trace(&mut self, id: ChannelId) -> Vec<String> {
        let bytes = self.read(id);
        let (mut rest, mut lines) = (&bytes[..], Vec::new());
        while !rest.is_empty() {
            let length = Header::segment_len(rest.first_chunk().unwrap()).unwrap();
            assert!(length <= DEFAULT_SEGMENT_SIZE as usize);
            let Frame { header, body, data } =
                Frame::decode(rest.split_off(..length).unwrap()).unwrap();
            let name = header.kind().request().name().unwrap();
            lines.push(match body {
                Body::Call { api, .. } => format!("{name} {}", api.reason().0),
                Body::Status(status) => format!("STATUS {}", status.value.code().0),
                Body::Message { .. } => format!("message {}", data.escape_ascii()),
                Body::Notification(it) => format!("notice {} {}", it.code().0, it.value()),
                Body::InitialData(Partial { value: id, .. }) => {
                    format!("level {} refused {:#x}", id.level(), id.refused().0)
                }
                _ => name.to_owned(),
            });
        }
        lines
    }
}

/// One segment as a client sends it on conversation 1.
pub fn segment(kind: SegmentType, request: u32, body: Body<'_>, data: &[u8]) -> Vec<u8> {
    let form = match kind {
        SegmentType::INITIAL_DATA => Form::Plain,
        SegmentType::HEARTBEAT | SegmentType::SOCKET_ACTION => Form::Socket,
        _ => Form::Conversation,
    };
    let mut header = Header { request, ..Header::new(form, Dialect::CANONICAL, kind) };
    if request == request_id::CONFIRMED {
        header.tail.set_control(Control::WHOLE | Control::CONFIRM);
    }
    let mut bytes = vec![0; 1024 + data.len()];
    let length = Frame { header, body, data }.encode(&mut bytes).unwrap();
    bytes.truncate(length);
    if kind.is_call() {
        bytes[Header::MAX_LEN..][..4].copy_from_slice(&(length as u32).to_be_bytes());
    }
    bytes
}

/// A proposal with the default channel's limits.
pub fn proposal(level: u8, conversations: u32) -> Vec<u8> {
    let mut id = InitialData::new();
    id.set_level(level)
        .set_channel(ChannelName::literal("DEV.APP.SVRCONN"))
        .set_segment_size(DEFAULT_SEGMENT_SIZE)
        .set_message_size(4 << 20)
        .set_heartbeat(300)
        .set_conversations(conversations);
    if conversations == 1 {
        id.set_capabilities3(Capabilities3::SYNCHRONOUS_GET);
    }
    segment(SegmentType::INITIAL_DATA, 0, Body::InitialData(Partial::whole(id)), &[])
}

/// A call on handle 2.
pub fn call(kind: SegmentType, verb: Verb<'_>, data: &[u8]) -> Vec<u8> {
    let api = ApiHeader::new().set_handle(Handle(2)).clone();
    segment(kind, 0, Body::Call { api, verb }, data)
}

/// MQCONN.
pub fn connect() -> Vec<u8> {
    let (conn, fcno) = (Partial::whole(Conn::new()), Partial::whole(Fcno::new()));
    call(SegmentType::MQCONN, Verb::Connect { conn, fcno }, &[])
}

/// MQOPEN of `DEV.QUEUE.1`.
pub fn open(options: OpenOptions) -> Vec<u8> {
    let od = Od::new().set_object_name(Name::literal("DEV.QUEUE.1")).clone();
    call(SegmentType::MQOPEN, Verb::Open { od, records: &[], options, fopa: Fopa::new() }, &[])
}

/// MQPUT of a persistent message.
pub fn put(options: PutOptions, data: &[u8]) -> Vec<u8> {
    let md = Md::new().set_persistence(Persistence::PERSISTENT).clone();
    let (pmo, length) = (Pmo::new().set_options(options).clone(), data.len() as i32);
    call(SegmentType::MQPUT, Verb::Put { object: None, md, pmo, records: &[], length }, data)
}

/// MQGET.
pub fn get(options: GetOptions, wait: i32) -> Vec<u8> {
    let gmo = Gmo::new().set_options(options).set_wait_interval(wait).clone();
    call(SegmentType::MQGET, Verb::Get { md: Md::new(), gmo, length: 100 }, &[])
}

/// REQUEST_MSGS from a client that has `seen` so many messages.
pub fn request(handle: i32, flags: RequestFlags, options: GetOptions, seen: u32) -> Vec<u8> {
    let (mut request, mut selection) = (MessageRequest::new(), Selection::default());
    request.set_handle(Handle(handle)).set_max_length(-1).set_options(options);
    request.set_flags(flags | RequestFlags::SELECTION).set_global_index(seen);
    selection.head.set_index(1).set_md_version(2);
    let confirms = flags.contains(RequestFlags::CHECK);
    let id = if confirms { request_id::CONFIRMED } else { request_id::DELIVERY };
    segment(SegmentType::REQUEST_MSGS, id, Body::MessageRequest { request, selection }, &[])
}

/// Whatever a client sends, the server does not panic, and the next client is served.
///
/// Each six bytes of the recipe choose a plausible segment, its options and its damage, so most
/// of them get past the handshake.
pub fn server(recipe: &[u8]) {
    let mut bench = Bench::new(None);
    let mut id = bench.open(10);
    for &[choice, a, b, damage, place, value] in recipe.as_chunks().0 {
        let bits = 1 << (a % 26) | i32::from(b & 3);
        let mut bytes = match choice % 12 {
            0 => open(OpenOptions(bits)),
            1 | 2 => put(PutOptions(bits & !1), &vec![a; usize::from(b) * 4]),
            3 => get(GetOptions(bits), a.into()),
            4 | 5 => request(2, RequestFlags((b >> 2).into()), GetOptions(bits), u32::from(b >> 7)),
            6 => call(SegmentType(0x81 + a % 42), Verb::Bare, &vec![0; usize::from(b & 0x3c)]),
            7 => call(SegmentType::MQCLOSE, Verb::Close(CloseOptions(bits & 3)), &[]),
            8 => {
                let spi = SpiHeader::request(SpiVerb((a % 13).into()), b'Q', 0);
                call(SegmentType::SPI, Verb::Spi(spi), &[b; 32])
            }
            9 => {
                let mut notice = Notification::new();
                notice.set_code(Notice((a % 10).into())).set_value((b % 4).into());
                segment(
                    SegmentType::NOTIFICATION,
                    1 | u32::from(b & 2),
                    Body::Notification(notice),
                    &[],
                )
            }
            10 => {
                let mut action = SocketAction::new();
                action.set_action(Action((a % 3).into())).set_conversation((b % 4).into());
                segment(SegmentType::SOCKET_ACTION, 0, Body::SocketAction(action), &[])
            }
            _ => call(SegmentType::MQCMIT, Verb::Bare, &[]),
        };
        let place = (usize::from(place) + usize::from(damage & 3) * 256) % bytes.len();
        if damage >= 0xc0 {
            bytes[place] = value;
        }
        bench.store.fail_writes((damage == 0).then_some(mqlet_qmgr::store::StoreError::Full));
        bytes.chunks(place + 1).for_each(|piece| bench.send(id, piece));
        bench.wait(if damage == 1 { u64::from(value) * 2 } else { 0 });
        bench.read(id);
        if bench.channels.should_close(id) {
            bench.cut(id);
            id = bench.open(1 + u32::from(value & 1) * 9);
        }
    }
    bench.cut(id);
    bench.open(10);
}
