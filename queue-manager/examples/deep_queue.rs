//! Times the engine's put, get and get by correlation id on a shallow queue and on a deep one.
//!
//! `cargo run --release -p mqlet-qmgr --example deep_queue`

use std::error::Error;
use std::time::{Duration, Instant};

use bytes::Bytes;
use mqlet_core::layout::Text;
use mqlet_core::mqi::{ApplType, Gmo, Id, Md, Name, Od, OpenOptions, Pmo};
use mqlet_qmgr::engine::{Config, Engine, Timestamp};
use mqlet_qmgr::objects::{APP_USER, Kind, attributes::MAXDEPTH};
use mqlet_qmgr::store::NoStore;

const ROUNDS: usize = 501;
const CALLS: u32 = 100;

/// The median time of a put, a get, and a get of a random message by its correlation id.
fn measure(depth: usize) -> Result<[Duration; 3], Box<dyn Error>> {
    let mut engine = Engine::start(Config::new(1), NoStore, Timestamp(0))?;
    let name = Name::name("DEV.QUEUE.1")?;
    engine.alter(Kind::LocalQueue, name, &[(MAXDEPTH, 2_000_000.into())], false)?;
    let id = engine.connect_as(APP_USER, Text::BLANK, ApplType::UNIX);
    let options = OpenOptions::OUTPUT | OpenOptions::INPUT_SHARED;
    let queue = engine.open(id, Od::new().set_object_name(name), options).expect("open").value;
    let put = |engine: &mut Engine, correl_id| {
        let (mut md, data) = (Md::new(), Bytes::from_static(&[0; 64]));
        engine.put(id, queue, md.set_correl_id(correl_id), &mut Pmo::new(), data).expect("put");
    };
    let get = |engine: &mut Engine, correl_id| {
        let mut md = Md::new();
        engine.get(id, queue, md.set_correl_id(correl_id), &mut Gmo::new(), 64).expect("get");
        md.correl_id()
    };
    let ids: Vec<_> = (0..depth).map(|_| engine.new_id()).collect();
    ids.iter().for_each(|&id| put(&mut engine, id));

    let mut random = fastrand::Rng::with_seed(1);
    let mut times = [const { Vec::new() }; 3];
    for round in 0..2 * ROUNDS {
        let by_id = round >= ROUNDS;
        let places = (0..CALLS as usize).map(|n| n * (depth / CALLS as usize));
        let wanted = places.map(|start| ids[start + random.usize(..depth / CALLS as usize)]);
        let mut wanted: Vec<_> = wanted.map(|id| if by_id { id } else { Id::NONE }).collect();
        let start = Instant::now();
        wanted.iter_mut().for_each(|id| *id = get(&mut engine, *id));
        times[1 + usize::from(by_id)].push(start.elapsed() / CALLS);
        let start = Instant::now();
        wanted.iter().for_each(|&id| put(&mut engine, id));
        times[0].extend((!by_id).then(|| start.elapsed() / CALLS));
    }
    Ok(times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (shallow, deep) = (measure(1000)?, measure(1_000_000)?);
    for ((call, shallow), deep) in
        ["put", "get", "get by correlation id"].iter().zip(shallow).zip(deep)
    {
        let ratio = deep.div_duration_f64(shallow);
        println!("{call}: {shallow:?} at a thousand, {deep:?} at a million, ratio {ratio:.2}");
    }
    Ok(())
}
