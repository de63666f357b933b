//! The server's channels with no socket, to play packet traces on.

use std::io::IoSlice;
use std::time::{Duration, Instant};

use mqlet_core::mqi::*;
use mqlet_core::wire::*;
use mqlet_qmgr::channel::{ChannelId, Channels, Limits, Now, Peer};
use mqlet_qmgr::engine::{Config, Engine, Timestamp};
use mqlet_qmgr::objects::Password as OwnPassword;
use mqlet_qmgr::store::MemoryStore;

use super::segments::*;

/// A queue manager on a simulated clock and store.
pub struct Bench {
    /// What is under test.
    pub channels: Channels,
    /// Its store.
    pub store: MemoryStore,
    /// Its clock.
    pub now: Now,
    /// Where the next socket comes from.
    pub peer: Peer,
}

impl Bench {
    /// With this password for `app`, or none.
    pub fn new(password: Option<&str>) -> Self {
        let config = Config { app_password: password.map(OwnPassword::new), ..Config::new(1) };
        Self::with(config, Limits::default())
    }

    /// With other limits than the defaults.
    pub fn with(config: Config, limits: Limits) -> Self {
        let now = Now { instant: Instant::now(), wall: Timestamp(1 << 40) };
        let store = MemoryStore::default();
        let engine = Engine::start(config, store.clone(), now.wall).unwrap();
        let peer = Peer { address: ([127, 0, 0, 1], 1).into(), is_encrypted: false };
        Self { channels: Channels::new(engine, limits, now), store, now, peer }
    }

    /// Opens a socket.
    pub fn accept(&mut self) -> ChannelId {
        self.channels.accept(self.now, self.peer)
    }

    /// Opens a socket and goes as far as USERID_DATA.
    pub fn negotiate(&mut self, level: u8, conversations: u32) -> ChannelId {
        let id = self.accept();
        self.send(id, &[proposal(level, conversations), identify()].concat());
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

    /// Changes the definitions. A script that is refused changes nothing.
    pub fn mqsc(&mut self, script: &str) {
        _ = mqlet_qmgr::mqsc::run(self.channels.engine_mut(self.now), script.as_bytes());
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
        split(&self.read(id)).map(describe).collect()
    }
}

/// A segment's name and what matters most in it.
pub fn describe(segment: &[u8]) -> String {
    let Frame { header, body, data } = Frame::decode(segment).unwrap();
    let name = header.kind().request().name().unwrap();
    match body {
        Body::Call { api, .. } => format!("{name} {}", api.reason().0),
        Body::Status(status) => format!("STATUS {}", status.value.code().0),
        Body::Message { .. } => format!("message {}", data.escape_ascii()),
        Body::Notification(it) => format!("notice {} {}", it.code().0, it.value()),
        Body::InitialData(Partial { value: id, .. }) => {
            format!("level {} refused {:#x}", id.level(), id.refused().0)
        }
        _ => name.to_owned(),
    }
}

/// The segments in what the server sent.
pub fn split(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = Header::segment_len(bytes.first_chunk()?).unwrap();
        assert!(length <= DEFAULT_SEGMENT_SIZE as usize);
        Some(bytes.split_off(..length).expect("the server sends whole segments"))
    })
}
