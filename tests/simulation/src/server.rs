//! Drives the real channels and engine as the listener does, and brings faults upon them.

use std::io::IoSlice;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use mqlet_qmgr::channel::{ChannelId, Channels, Limits, Now, Peer};
use mqlet_qmgr::engine::{Config, Engine, Timestamp};
use mqlet_qmgr::store::{Change, Store, Table};

use crate::disk::{Accident, Condition, Disk};
use crate::network::{Ended, NEVER, Side};
use crate::plan::DEFINITIONS;
use crate::world::{Health, World};

const EPOCH: Timestamp = Timestamp(1_800_000_000_000);

/// Every run starts on a copy of one store, which costs less than defining its objects.
static FIRST_STORE: LazyLock<Vec<Change>> = LazyLock::new(|| {
    let mut disk = Disk::default();
    let mut engine = Engine::start(Config::new(0), disk.clone(), EPOCH).expect("an empty store");
    mqlet_qmgr::mqsc::run(&mut engine, DEFINITIONS.as_bytes()).expect("sound definitions");
    [disk.copy(Table::Objects), disk.copy(Table::Authorities)].concat()
});

pub struct Server {
    pub disk: Disk,
    start: Now,
    /// `None` while it is down.
    process: Option<Process>,
    /// Until then it is down or frozen.
    resumes_at: u64,
    /// The links before this one have been accepted, or have met a crash.
    accepted: usize,
}

struct Process {
    channels: Channels,
    sockets: Vec<Socket>,
    is_quiescing: bool,
}

struct Socket {
    link: usize,
    channel: ChannelId,
    is_full: bool,
}

impl Server {
    pub fn new(world: &mut World) -> Self {
        let mut disk = Disk::default();
        disk.write(&FIRST_STORE).expect("a new disk");
        let start = Now { instant: Instant::now(), wall: EPOCH };
        let mut server = Self { disk, start, process: None, resumes_at: 0, accepted: 0 };
        server.boot(world);
        server
    }

    /// Whether it is up, and every connection has ended.
    pub fn is_at_rest(&self, world: &World) -> bool {
        world.server == Health::Well
            && self.accepted == world.links.len()
            && self.process.as_ref().is_some_and(|process| process.sockets.is_empty())
    }

    /// Ends the faults for good.
    pub fn calm(&mut self, world: &mut World) {
        log!(world, "the faults are over");
        world.faults_left = 0;
        *self.disk.condition() = Condition::default();
    }

    pub fn engine(&mut self, world: &World) -> &mut Engine {
        let now = self.now(world);
        self.process.as_mut().expect("it is at rest").channels.engine_mut(now)
    }

    pub fn restart(&mut self, world: &mut World) {
        self.crash(world);
        self.boot(world);
    }

    /// When it next has something to do.
    pub fn ready_at(&self, world: &World) -> u64 {
        let Some(Process { channels, sockets, is_quiescing }) = &self.process else {
            return self.resumes_at;
        };
        if self.accepted < world.links.len() || (world.server == Health::Ailing && !is_quiescing) {
            return self.resumes_at;
        }
        let alarm = channels.poll_timeout().map(|at| (at - self.start.instant).as_millis() as u64);
        let sockets = sockets.iter().map(|socket| {
            let link = &world.links[socket.link];
            let mut time = link.readable_at(Side::Server);
            if time != NEVER && !channels.wants_input(socket.channel) {
                time = NEVER;
            }
            if socket.is_full { time.min(link.writable_at(Side::Server)) } else { time }
        });
        sockets.chain(alarm).min().unwrap_or(NEVER).max(self.resumes_at)
    }

    pub fn turn(&mut self, world: &mut World) {
        let now = self.now(world);
        let Some(process) = &mut self.process else { return self.boot(world) };
        if !process.is_quiescing {
            world.server = Health::Well;
        }
        for link in self.accepted..world.links.len() {
            let peer = Peer { address: ([127, 0, 0, 1], 1).into(), is_encrypted: false };
            let channel = process.channels.accept(now, peer);
            process.sockets.push(Socket { link, channel, is_full: false });
        }
        self.accepted = world.links.len();
        if process.serve(world, now, &self.disk).is_none() || process.channels.has_ended() {
            self.crash(world);
        } else if world.is_unlucky(world.plan.server_fault_odds) {
            self.strike(world);
        }
    }

    fn now(&self, world: &World) -> Now {
        self.start + Duration::from_millis(world.now)
    }

    fn boot(&mut self, world: &mut World) {
        log!(world, "server starts");
        let (mut config, mut limits) = (Config::new(world.rng.u64(..)), Limits::default());
        if world.plan.is_server_tight {
            (config.cache_bytes, limits.unread) = (0, 700);
        }
        self.disk.condition().is_off = false;
        let now = self.now(world);
        let engine = Engine::start(config, self.disk.clone(), now.wall).expect("a sound store");
        let channels = Channels::new(engine, limits, now);
        self.process = Some(Process { channels, sockets: Vec::new(), is_quiescing: false });
        world.server = Health::Well;
    }

    fn crash(&mut self, world: &mut World) {
        let moment = world.moment();
        log!(world, "server ends");
        for socket in self.process.take().into_iter().flat_map(|process| process.sockets) {
            world.cut(socket.link);
            socket.note_closed(world);
        }
        world.history.last_crash = moment;
        world.server = Health::Down;
        self.resumes_at = world.now + world.pick(&[0, 10, 300]);
    }

    fn strike(&mut self, world: &mut World) {
        let now = self.now(world);
        let Some(process) = &mut self.process else { return };
        let ail = |world: &mut World, delay| {
            world.server = Health::Ailing;
            for socket in &process.sockets {
                let link = &mut world.links[socket.link];
                (link.is_troubled, link.delay) = (true, link.delay + delay);
            }
        };
        let accident = Accident { is_synced: world.one_in(2), cuts_power: !world.one_in(3) };
        let kind = match world.rng.u32(..10) {
            0 => "server crash",
            1 => {
                let millis = world.pick(&[1_000, 5_000, 15_000]);
                ail(world, millis);
                self.resumes_at = world.now + millis;
                "server frozen"
            }
            2 => {
                ail(world, 0);
                process.is_quiescing = true;
                process.channels.quiesce(now, Duration::from_millis(world.pick(&[0, 30, 2_000])));
                "server quiesces"
            }
            3 => {
                self.disk.condition().unreadable_for = 1;
                "disk read fails"
            }
            4..=6 => {
                self.disk.condition().full_for = world.rng.u32(1..5);
                world.has_filled_disk = true;
                "disk full"
            }
            _ => {
                self.disk.condition().accident = Some(accident);
                match accident {
                    Accident { cuts_power: false, .. } => "sync fails",
                    Accident { is_synced: true, .. } => "power cut after a sync",
                    Accident { is_synced: false, .. } => "power cut before a sync",
                }
            }
        };
        world.note_fault(kind, format_args!(""));
        let is_over = kind == "server quiesces" && process.answer(world, now, &self.disk).is_none();
        if kind == "server crash" || is_over || process.channels.has_ended() {
            self.crash(world);
        }
    }
}

impl Process {
    /// Gives `None` if the process does not live through it.
    fn serve(&mut self, world: &mut World, now: Now, disk: &Disk) -> Option<()> {
        let first = crate::world::below(&mut world.rng, self.sockets.len().max(1));
        self.sockets.rotate_left(first);
        self.sockets.retain(|socket| {
            let (link, channel) = (socket.link, socket.channel);
            if socket.is_full && world.links[link].writable_at(Side::Server) <= world.now {
                self.channels.handle_writable(channel);
            }
            if world.links[link].readable_at(Side::Server) > world.now
                || !self.channels.wants_input(channel)
            {
                return true;
            }
            let read = world.read(link, Side::Server, 1 << 18);
            if read.map(|bytes| self.channels.handle_input(now, channel, bytes)).is_ok() {
                return true;
            }
            let ended = &world.links[link];
            let was_missed = ended.has_heartbeats && ended.to(Side::Server).is_silent;
            require!(world, InTime, !was_missed, "the server never missed link {link}");
            socket.close(world, now, &mut self.channels);
            false
        });
        self.channels.handle_timeout(now);
        self.answer(world, now, disk)
    }

    fn answer(&mut self, world: &mut World, now: Now, disk: &Disk) -> Option<()> {
        self.write_ready(world, now, disk)?;
        loop {
            self.channels.flush(now).ok()?;
            if !self.write_ready(world, now, disk)? {
                return Some(());
            }
        }
    }

    /// Says whether any channel was ready.
    fn write_ready(&mut self, world: &mut World, now: Now, disk: &Disk) -> Option<bool> {
        let mut any = false;
        while let Some(channel) = self.channels.poll_ready() {
            any = true;
            let index = self.sockets.iter().position(|socket| socket.channel == channel)?;
            let socket = &mut self.sockets[index];
            if !self.channels.wants_input(channel) {
                socket.note_ending(world);
            }
            let written = loop {
                (!disk.condition().is_off).then_some(())?;
                let mut slices = [IoSlice::new(&[]); 4];
                socket.is_full = self.channels.output(channel, &mut slices) > 0;
                if !socket.is_full {
                    break Ok(());
                }
                match world.write(socket.link, Side::Server, &slices.each_ref().map(|it| &it[..])) {
                    Ok(0) => break Ok(()),
                    Ok(count) => self.channels.handle_sent(now, channel, count),
                    Err(Ended) => break Err(Ended),
                }
            };
            if written.is_err() || self.channels.should_close(channel) {
                self.sockets.remove(index).close(world, now, &mut self.channels);
            }
        }
        Some(any)
    }
}

impl Socket {
    fn close(&self, world: &mut World, now: Now, channels: &mut Channels) {
        channels.handle_closed(now, self.channel);
        world.close(self.link, Side::Server);
        self.note_closed(world);
    }

    fn note_ending(&self, world: &mut World) {
        let moment = world.moment();
        let link = &mut world.links[self.link];
        link.kept_until = link.kept_until.min(moment);
    }

    fn note_closed(&self, world: &mut World) {
        self.note_ending(world);
        world.links[self.link].closed_at = world.moment();
        log!(world, "server closes link {}", self.link);
    }
}
