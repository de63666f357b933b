//! Measures a put, a get and a get by correlation id on a shallow queue and on a deep one, and the
//! memory that persistent messages take. Linux only.
//!
//! `cargo run --release -p mqlet-tests --example deep_queue`

use std::time::Duration;

use cpu_time::ProcessTime;
use mqlet::{Access, Client, Get, Message, Queue, Settings};
use mqlet_core::layout::Text;
use mqlet_core::mqi::*;
use mqlet_qmgr::Server;
use mqlet_qmgr::engine::{Config, ConnectionId, Engine, Timestamp};
use mqlet_qmgr::objects::{APP_USER, Kind, attributes::MAXDEPTH};
use mqlet_qmgr::store::{DiskStore, NoStore};

const QUEUE: &str = "DEV.QUEUE.1";
const DATA: &[u8] = &[0; 64];
const DEPTHS: [usize; 2] = [1000, 1_000_000];
const CALLS: usize = 100;

trait Calls {
    fn put(&mut self, correl_id: Id);
    /// Gives the message's correlation id.
    fn get(&mut self, correl_id: Id) -> Id;
}

/// Puts `depth` messages that each have a correlation id of their own, and gives those ids.
fn fill(engine: &mut Engine, depth: usize, persistence: Persistence, data: &[u8]) -> Vec<Id> {
    let (id, queue) = open(engine);
    let ids: Vec<_> = (0..depth).map(|_| engine.new_id()).collect();
    for batch in ids.chunks(5000) {
        for &correl_id in batch {
            let (mut md, mut pmo) = (Md::new(), Pmo::new());
            md.set_correl_id(correl_id).set_persistence(persistence);
            pmo.set_options(PutOptions::SYNCPOINT);
            engine.put(id, queue, &mut md, &mut pmo, data.to_vec().into()).unwrap();
        }
        engine.commit(id).unwrap();
        assert!(engine.flush().unwrap().iter().all(|settled| settled.result.is_ok()));
    }
    ids
}

fn open(engine: &mut Engine) -> (ConnectionId, Handle) {
    let name = Name::literal(QUEUE);
    engine.alter(Kind::LocalQueue, name, &[(MAXDEPTH, 2_000_000.into())], false).unwrap();
    let id = engine.connect_as(APP_USER, Text::BLANK, ApplType::UNIX);
    let options = OpenOptions::OUTPUT | OpenOptions::INPUT_SHARED;
    (id, engine.open(id, Od::new().set_object_name(name), options).unwrap().value)
}

struct Direct(Engine, ConnectionId, Handle);

impl Calls for Direct {
    fn put(&mut self, correl_id: Id) {
        let (mut md, mut pmo, data) = (Md::new(), Pmo::new(), DATA.to_vec().into());
        self.0.put(self.1, self.2, md.set_correl_id(correl_id), &mut pmo, data).unwrap();
    }

    fn get(&mut self, correl_id: Id) -> Id {
        let (mut md, mut gmo) = (Md::new(), Gmo::new());
        self.0.get(self.1, self.2, md.set_correl_id(correl_id), &mut gmo, DATA.len()).unwrap();
        md.correl_id()
    }
}

struct Remote {
    client: Client,
    queue: Queue,
    is_persistent: bool,
    _server: (Server, tempfile::TempDir),
}

impl Calls for Remote {
    fn put(&mut self, correl_id: Id) {
        let message = Message::new(DATA).with_persistence(self.is_persistent);
        self.client.put(&self.queue, message.with_correl_id(correl_id)).unwrap();
    }

    fn get(&mut self, correl_id: Id) -> Id {
        let get = if correl_id.is_none() { Get::new() } else { Get::new().correl_id(correl_id) };
        self.client.get_with(&self.queue, &get).unwrap().unwrap().correl_id()
    }
}

fn in_the_engine(depth: usize) -> (Direct, Vec<Id>) {
    let mut engine = Engine::start(Config::new(1), NoStore, Timestamp(0)).unwrap();
    let ids = fill(&mut engine, depth, Persistence::NOT_PERSISTENT, DATA);
    let (id, queue) = open(&mut engine);
    (Direct(engine, id, queue), ids)
}

fn over_loopback(depth: usize, is_persistent: bool) -> (Remote, Vec<Id>) {
    let (folder, persistence) = (tempfile::tempdir().unwrap(), Persistence(is_persistent.into()));
    let server = Server::builder().data_folder(folder.path()).start().unwrap();
    let ids = server.with_engine(move |engine| fill(engine, depth, persistence, DATA)).unwrap();
    let settings = Settings::builder().server(server.address()).build().unwrap();
    let mut client = Client::connect(&settings).unwrap();
    let queue = client.open(QUEUE, Access::PUT | Access::GET).unwrap();
    (Remote { client, queue, is_persistent, _server: (server, folder) }, ids)
}

/// The CPU time of one call, in a batch of gets and in the batch of puts that restores the depth.
fn round(calls: &mut impl Calls, mut wanted: Vec<Id>) -> [Duration; 2] {
    let start = ProcessTime::now();
    wanted.iter_mut().for_each(|id| *id = calls.get(*id));
    let gets = start.elapsed();
    wanted.iter().for_each(|&id| calls.put(id));
    [gets, start.elapsed() - gets].map(|time| time / CALLS as u32)
}

/// Prints medians. The depths take turns, so that both meet the same load on the machine.
fn compare(place: &str, rounds: usize, mut queues: [(impl Calls, Vec<Id>); 2]) {
    let mut random = fastrand::Rng::with_seed(1);
    let [mut puts, mut gets, mut gets_by_id] = [const { [Vec::new(), Vec::new()] }; 3];
    // Gets by id come first, so that the other calls have their index to keep.
    for by_id in [true, false] {
        for _ in 0..10 {
            for (side, (calls, ids)) in queues.iter_mut().enumerate() {
                for _ in 0..rounds / 10 {
                    let any = |part: &[Id]| part[random.usize(..part.len())];
                    let wanted = ids.chunks(ids.len() / CALLS).map(any);
                    let wanted = wanted.map(|id| if by_id { id } else { Id::NONE });
                    let [get, put] = round(calls, wanted.collect());
                    let gets = if by_id { &mut gets_by_id } else { &mut gets };
                    gets[side].push(get);
                    puts[side].extend((!by_id).then_some(put));
                }
            }
        }
    }
    for (call, times) in [("put", puts), ("get", gets), ("get by correlation id", gets_by_id)] {
        let [shallow, deep] = times.map(|mut times| *times.select_nth_unstable(rounds / 2).1);
        let ratio = deep.div_duration_f64(shallow);
        println!("{place}, {call}: {shallow:?} at a thousand, {deep:?} at a million, {ratio:.2}");
    }
}

fn resident_mib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() / 1024
}

fn memory() {
    let (folder, data) = (tempfile::tempdir().unwrap(), [0; 2048]);
    let store = DiskStore::open(&folder).unwrap();
    let mut engine = Engine::start(Config::new(1), store, Timestamp(0)).unwrap();
    fill(&mut engine, DEPTHS[1], Persistence::PERSISTENT, &data);
    println!("a million persistent messages of 2 KiB: {} MiB resident", resident_mib());
}

fn main() {
    memory();
    compare("engine alone", 1000, DEPTHS.map(in_the_engine));
    compare("client, not persistent", 100, DEPTHS.map(|depth| over_loopback(depth, false)));
    compare("client, persistent", 20, DEPTHS.map(|depth| over_loopback(depth, true)));
}
