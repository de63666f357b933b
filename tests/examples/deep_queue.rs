//! Times a put, a get and a get by correlation id on a shallow queue and on a deep one: in the
//! engine alone, and from a client over loopback.
//!
//! `cargo run --release -p mqlet-tests --example deep_queue`

use std::time::{Duration, Instant};

use mqlet::{Access, Client, Get, Message, Queue, Settings};
use mqlet_core::layout::Text;
use mqlet_core::mqi::{ApplType, Gmo, Handle, Id, Md, Name, Od, OpenOptions, Pmo};
use mqlet_qmgr::Server;
use mqlet_qmgr::engine::{Config, ConnectionId, Engine, Timestamp};
use mqlet_qmgr::objects::{APP_USER, Kind, attributes::MAXDEPTH};
use mqlet_qmgr::store::NoStore;

const QUEUE: &str = "DEV.QUEUE.1";
const DATA: &[u8] = &[0; 64];
const DEPTHS: [usize; 2] = [1000, 1_000_000];
const ROUNDS: usize = 201;
const CALLS: usize = 100;

trait Calls {
    fn put(&mut self, correl_id: Id);
    /// Gives the message's correlation id.
    fn get(&mut self, correl_id: Id) -> Id;
}

struct Direct<'a>(&'a mut Engine, ConnectionId, Handle);

impl<'a> Direct<'a> {
    /// Fills the queue, and gives the correlation ids.
    fn fill(engine: &'a mut Engine, depth: usize) -> (Self, Vec<Id>) {
        let name = Name::literal(QUEUE);
        engine.alter(Kind::LocalQueue, name, &[(MAXDEPTH, 2_000_000.into())], false).unwrap();
        let id = engine.connect_as(APP_USER, Text::BLANK, ApplType::UNIX);
        let options = OpenOptions::OUTPUT | OpenOptions::INPUT_SHARED;
        let queue = engine.open(id, Od::new().set_object_name(name), options).unwrap().value;
        let ids: Vec<_> = (0..depth).map(|_| engine.new_id()).collect();
        let mut direct = Self(engine, id, queue);
        ids.iter().for_each(|&id| direct.put(id));
        (direct, ids)
    }
}

impl Calls for Direct<'_> {
    fn put(&mut self, correl_id: Id) {
        let (mut md, mut pmo) = (Md::new(), Pmo::new());
        self.0.put(self.1, self.2, md.set_correl_id(correl_id), &mut pmo, DATA.into()).unwrap();
    }

    fn get(&mut self, correl_id: Id) -> Id {
        let (mut md, mut gmo) = (Md::new(), Gmo::new());
        self.0.get(self.1, self.2, md.set_correl_id(correl_id), &mut gmo, DATA.len()).unwrap();
        md.correl_id()
    }
}

struct Remote(Client, Queue);

impl Calls for Remote {
    fn put(&mut self, correl_id: Id) {
        let message = Message::new(DATA).with_persistence(false).with_correl_id(correl_id);
        self.0.put(&self.1, &message).unwrap();
    }

    fn get(&mut self, correl_id: Id) -> Id {
        let get = if correl_id.is_none() { Get::new() } else { Get::new().correl_id(correl_id) };
        self.0.get_with(&self.1, &get).unwrap().unwrap().correl_id()
    }
}

/// The median time of a put, a get, and a get of a random message by its correlation id.
fn measure(calls: &mut impl Calls, ids: &[Id]) -> [Duration; 3] {
    let (mut random, stride) = (fastrand::Rng::with_seed(1), ids.len() / CALLS);
    let mut times = [const { Vec::new() }; 3];
    // Gets by id come first, so that the other calls have its index to keep.
    for by_id in [true, false].into_iter().flat_map(|by_id| [by_id; ROUNDS]) {
        let wanted = (0..CALLS).map(|n| ids[n * stride + random.usize(..stride)]);
        let mut wanted: Vec<_> = wanted.map(|id| if by_id { id } else { Id::NONE }).collect();
        let start = Instant::now();
        wanted.iter_mut().for_each(|id| *id = calls.get(*id));
        times[1 + usize::from(by_id)].push(start.elapsed() / CALLS as u32);
        let start = Instant::now();
        wanted.iter().for_each(|&id| calls.put(id));
        times[0].extend((!by_id).then(|| start.elapsed() / CALLS as u32));
    }
    times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1)
}

fn in_the_engine(depth: usize) -> [Duration; 3] {
    let mut engine = Engine::start(Config::new(1), NoStore, Timestamp(0)).unwrap();
    let (mut direct, ids) = Direct::fill(&mut engine, depth);
    measure(&mut direct, &ids)
}

fn over_loopback(depth: usize) -> [Duration; 3] {
    let server = Server::in_memory().unwrap();
    let ids = server.with_engine(move |engine| Direct::fill(engine, depth).1).unwrap();
    let settings = Settings::builder().server(&server.address().to_string());
    let mut client =
        Client::connect(&settings.channel("DEV.APP.SVRCONN").build().unwrap()).unwrap();
    let queue = client.open(QUEUE, Access::PUT | Access::GET).unwrap();
    measure(&mut Remote(client, queue), &ids)
}

fn report(place: &str, [shallow, deep]: [[Duration; 3]; 2]) {
    let calls = ["put", "get", "get by correlation id"];
    for ((call, shallow), deep) in calls.iter().zip(shallow).zip(deep) {
        let ratio = deep.div_duration_f64(shallow);
        println!(
            "{call} {place}: {shallow:?} at a thousand, {deep:?} at a million, ratio {ratio:.2}"
        );
    }
}

fn main() {
    report("in the engine", DEPTHS.map(in_the_engine));
    report("over loopback", DEPTHS.map(over_loopback));
}
