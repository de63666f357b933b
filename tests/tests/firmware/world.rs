//! A queue manager, a clock, and links to it that fail on cue.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::io::IoSlice;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use embassy_futures::yield_now;
use embedded_io::ErrorKind;
use mqlet_core::client::Peer;
use mqlet_core::mqi::{ChannelName, Gmo, Md, Name, OpenOptions, Pmo, PutOptions, Reason};
use mqlet_embedded::outbox::Route;
use mqlet_embedded::{Config, Instant, MIN_BUFFER_LEN, Object, asynch, blocking};
use mqlet_qmgr::channel::{self, ChannelId, Channels, Limits, Now};
use mqlet_qmgr::engine::{self, Engine, Timestamp};
use mqlet_qmgr::store::MemoryStore;

pub const CONFIG: Config<'_> = Config::new(ChannelName::literal("DEV.APP.SVRCONN"));
pub const QUEUE: Name = Name::literal("DEV.QUEUE.1");
pub const MARKER: Name = Name::literal("DEV.QUEUE.2");
pub const ROUTE: Route = Route { target: QUEUE, marker: MARKER };
pub const BOTH_WAYS: OpenOptions = OpenOptions::OUTPUT.union(OpenOptions::INPUT_SHARED);

pub type Blocking<'b> = blocking::Client<'b, Link, World>;
pub type Async<'b> = asynch::Client<'b, Link, World>;

#[derive(Clone)]
pub struct World(Rc<RefCell<State>>);

struct State {
    channels: Channels,
    start: Now,
    millis: u64,
    /// The client can do nothing until time passes.
    is_blocked: bool,
}

impl State {
    fn now(&self) -> Now {
        self.start + Duration::from_millis(self.millis)
    }
}

impl World {
    pub fn new() -> Self {
        Self::born_at(1_800_000_000_000)
    }

    /// A queue manager's id comes from the time of its making.
    pub fn born_at(wall: u64) -> Self {
        let start = Now { instant: std::time::Instant::now(), wall: Timestamp(wall) };
        let engine = Engine::start(engine::Config::new(wall), MemoryStore::default(), start.wall);
        let channels = Channels::new(engine.unwrap(), Limits::default(), start);
        Self(Rc::new(RefCell::new(State { channels, start, millis: 0, is_blocked: false })))
    }

    pub fn millis(&self) -> u64 {
        self.0.borrow().millis
    }

    /// Lets time pass until `deadline`, or until the queue manager has something to do.
    pub fn pass_time(&self, deadline: u64) {
        let millis = {
            let State { channels, start, millis, .. } = &*self.0.borrow();
            let alarm = channels.poll_timeout().map(|at| (at - start.instant).as_millis() as u64);
            deadline.min(alarm.unwrap_or(u64::MAX)).max(millis + 1)
        };
        self.0.borrow_mut().millis = millis;
        self.serve(|channels, now| channels.handle_timeout(now));
    }

    pub fn administer(&self, script: &str) {
        self.serve(|channels, now| {
            mqlet_qmgr::mqsc::run(channels.engine_mut(now), script.as_bytes()).unwrap();
        });
    }

    pub fn link(&self) -> Link {
        let peer = channel::Peer { address: ([127, 0, 0, 1], 1).into(), is_encrypted: false };
        let id = self.serve(|channels, now| channels.accept(now, peer));
        Link { world: self.clone(), id, cue: Rc::default() }
    }

    /// Runs `work` on a new connection, and then drops it.
    pub fn session<T>(&self, work: impl FnOnce(&mut Blocking<'_>, &Peer) -> T) -> T {
        let mut buffer = [0; 2 * MIN_BUFFER_LEN];
        let mut client = Blocking::new(self.link(), self.clone(), &mut buffer);
        let peer = client.connect(&CONFIG).unwrap();
        work(&mut client, &peer)
    }

    pub fn put(&self, name: &Name, data: &[u8]) {
        self.session(|client, _| {
            let queue = open(client, name, OpenOptions::OUTPUT);
            client.put(&queue, &mut Md::new(), &mut Pmo::new(), data).unwrap();
        });
    }

    /// Takes every committed message.
    pub fn drain_described(&self, name: &Name) -> Vec<(Md, Vec<u8>)> {
        self.session(|client, _| {
            let mut queue = open(client, name, OpenOptions::INPUT_SHARED);
            let (mut messages, mut data) = (Vec::new(), vec![0; 100_000]);
            loop {
                let mut md = Md::new();
                match client.get(&mut queue, &mut md, &mut Gmo::new(), &mut data) {
                    Ok(reply) => messages.push((md, data[..reply.length].to_vec())),
                    Err(error) if error.reason == Reason::NO_MSG_AVAILABLE => return messages,
                    Err(error) => panic!("{error}"),
                }
            }
        })
    }

    pub fn drain(&self, name: &Name) -> Vec<Vec<u8>> {
        self.drain_described(name).into_iter().map(|(_, data)| data).collect()
    }

    fn serve<T>(&self, work: impl FnOnce(&mut Channels, Now) -> T) -> T {
        let state = &mut *self.0.borrow_mut();
        let now = state.now();
        let result = work(&mut state.channels, now);
        state.channels.flush(now).unwrap();
        result
    }
}

pub fn open(client: &mut Blocking<'_>, name: &Name, options: OpenOptions) -> Object {
    let mut queue = Object::new();
    client.open_queue(name, options, &mut queue).unwrap();
    queue
}

pub fn put_options(options: PutOptions) -> Pmo {
    Pmo::new().set_options(options).clone()
}

/// Polls `future` at most `polls` times, and then drops it.
pub fn poll_at_most<F: Future>(polls: usize, future: F) -> Option<F::Output> {
    let (mut future, mut context) = (pin!(future), Context::from_waker(Waker::noop()));
    (0..polls).find_map(|_| match future.as_mut().poll(&mut context) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    })
}

pub fn finish<F: Future>(future: F) -> F::Output {
    poll_at_most(1_000_000, future).expect("the future hangs")
}

impl blocking::Clock for World {
    fn now(&mut self) -> Instant {
        Instant(self.millis())
    }

    fn pause(&mut self, deadline: Instant) {
        if std::mem::take(&mut self.0.borrow_mut().is_blocked) {
            self.pass_time(deadline.0);
        }
    }
}

impl asynch::Clock for World {
    fn now(&mut self) -> Instant {
        Instant(self.millis())
    }

    async fn wait_until(&mut self, deadline: Instant) {
        poll_fn(|_| {
            blocking::Clock::pause(self, deadline);
            if self.millis() >= deadline.0 { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

/// How a link behaves, and what has crossed it.
#[derive(Default)]
pub struct Cue {
    /// It fails after this many bytes, counting both ways.
    pub fails_after: Option<usize>,
    /// It fails by going silent, rather than by closing.
    pub is_silent: bool,
    /// It moves one byte at a time, and is not ready in between.
    pub is_narrow: bool,
    /// The next bytes that the client reads are replaced by those of these that are `Some`.
    pub forged: VecDeque<Option<u8>>,
    pub moved: usize,
    pub written: Vec<u8>,
    was_ready: bool,
}

/// The queue manager sees it close when it is dropped.
pub struct Link {
    world: World,
    id: ChannelId,
    pub cue: Rc<RefCell<Cue>>,
}

impl Link {
    fn room(&self) -> usize {
        let cue = self.cue.borrow();
        let room = cue.fails_after.map_or(usize::MAX, |limit| limit - cue.moved);
        if cue.is_narrow { room.min(1) } else { room }
    }

    fn is_ready(&mut self, can_move: bool) -> bool {
        let is_dead = self.room() == 0;
        let cue = &mut *self.cue.borrow_mut();
        let is_blocked = if is_dead { cue.is_silent } else { !can_move };
        self.world.0.borrow_mut().is_blocked = is_blocked;
        cue.was_ready = !(is_blocked || (cue.is_narrow && cue.was_ready));
        cue.was_ready
    }

    pub fn has_input(&self) -> bool {
        let channels = &self.world.0.borrow().channels;
        channels.output(self.id, &mut [IoSlice::new(&[])]) != 0 || channels.should_close(self.id)
    }

    async fn until_ready(&mut self, is_read: bool) {
        yield_now().await;
        while !self.is_ready(!is_read || self.has_input()) {
            yield_now().await;
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.world.serve(|channels, now| channels.handle_closed(now, self.id));
    }
}

impl embedded_io::ErrorType for Link {
    type Error = ErrorKind;
}

impl embedded_io::ReadReady for Link {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        Ok(self.is_ready(self.has_input()))
    }
}

impl embedded_io::WriteReady for Link {
    fn write_ready(&mut self) -> Result<bool, ErrorKind> {
        Ok(self.is_ready(true))
    }
}

impl embedded_io::Read for Link {
    fn read(&mut self, space: &mut [u8]) -> Result<usize, ErrorKind> {
        let room = self.room().min(space.len());
        let count = self.world.serve(|channels, now| {
            let mut output = [IoSlice::new(&[])];
            channels.output(self.id, &mut output);
            let count = room.min(output[0].len());
            space[..count].copy_from_slice(&output[0][..count]);
            channels.handle_sent(now, self.id, count);
            count
        });
        let cue = &mut *self.cue.borrow_mut();
        for byte in &mut space[..count] {
            *byte = cue.forged.pop_front().flatten().unwrap_or(*byte);
        }
        cue.moved += count;
        Ok(count)
    }
}

impl embedded_io::Write for Link {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let bytes = &bytes[..self.room().min(bytes.len())];
        if bytes.is_empty() {
            return Err(ErrorKind::BrokenPipe);
        }
        self.world.serve(|channels, now| channels.handle_input(now, self.id, bytes));
        let cue = &mut *self.cue.borrow_mut();
        cue.moved += bytes.len();
        cue.written.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}

impl embedded_io_async::Read for Link {
    async fn read(&mut self, space: &mut [u8]) -> Result<usize, ErrorKind> {
        self.until_ready(true).await;
        embedded_io::Read::read(self, space)
    }
}

/// Its writes are cancel-safe.
impl embedded_io_async::Write for Link {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.until_ready(false).await;
        embedded_io::Write::write(self, bytes)
    }

    async fn flush(&mut self) -> Result<(), ErrorKind> {
        yield_now().await;
        Ok(())
    }
}
