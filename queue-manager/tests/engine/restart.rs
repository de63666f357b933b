//! What reaches the store, and what comes back from it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use mqlet_qmgr::objects::attributes::{MAXDEPTH, QMID};
use mqlet_qmgr::store::{DiskStore, MemoryStore, StoreError};

use super::*;

/// A child of another test holds a copy of the lock until it has started.
fn open_when_free(folder: impl AsRef<Path>) -> Result<DiskStore, StoreError> {
    loop {
        match DiskStore::open(&folder) {
            Err(StoreError::InUse(_)) => std::thread::yield_now(),
            other => return other,
        }
    }
}

#[test]
fn many_puts_share_a_batch_and_none_is_seen_before_it() {
    let store = MemoryStore::default();
    let mut rig = Rig::on(store.clone());
    let (reader, before) = (rig.open(Q1), store.batches());
    rig.put(reader, &mut md(), "needs no store");
    rig.get(reader, GetOptions::NONE).unwrap();
    for _ in 0..5 {
        let (id, handle) = rig.open(Q1);
        let reply = rig.0.put(id, handle, &mut persistent(), &mut Pmo::new(), "x".into());
        assert!(reply.unwrap().ticket.is_some());
    }
    assert_eq!(rig.get(reader, GetOptions::BROWSE_FIRST), Err(Reason::NO_MSG_AVAILABLE));
    assert_eq!(rig.0.flush().unwrap().len(), 5);
    assert_eq!(store.batches(), before + 1);
    assert_eq!(rig.drain(reader, GetOptions::BROWSE_NEXT).len(), 5);
}

#[test]
fn a_large_unit_of_work_is_written_early_but_counts_only_once_committed() {
    for commits in [false, true] {
        let store = MemoryStore::default();
        let mut rig = Rig::on(store.clone());
        let (queue, before) = (rig.open(Q1), store.batches());
        for byte in 0..4 {
            rig.put_with(queue, &mut persistent(), PutOptions::SYNCPOINT, &vec![byte; 4 << 20])
                .unwrap();
        }
        assert!(store.batches() > before);
        commits.then(|| rig.commit(queue).unwrap());
        let mut rig = Rig::on(store);
        let queue = rig.open(Q1);
        let firsts: Vec<_> =
            rig.drain(queue, GetOptions::NONE).iter().map(|data| data[0]).collect();
        assert_eq!(firsts, &[0, 1, 2, 3][..if commits { 4 } else { 0 }]);
    }
}

#[test]
fn a_store_that_is_in_use_or_damaged_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::on(DiskStore::open(&folder).unwrap());
    let queue = rig.open(Q1);
    rig.put(queue, &mut persistent(), "pay 100 euros");
    assert!(matches!(DiskStore::open(&folder), Err(StoreError::InUse(_))));
    drop(rig);
    let file = folder.path().join("store.redb");
    let whole = std::fs::read(&file).unwrap();
    let mut altered = whole.clone();
    altered[whole.windows(7).position(|it| it == b"pay 100").unwrap() + 4] = b'9';
    for bytes in [&altered, &whole[..whole.len() / 2], b"", b"not a store"] {
        std::fs::write(&file, bytes).unwrap();
        let refusal = open_when_free(&folder);
        assert!(matches!(refusal, Err(StoreError::Damaged(_))), "{refusal:?}");
        assert_eq!(std::fs::metadata(&file).unwrap().len(), bytes.len() as u64);
    }
}

#[test]
fn the_identifier_is_the_stores_own_even_among_those_of_one_second() {
    let identifier = |seed, store| {
        let config = Config { name: Some(name(&"Q".repeat(48))), ..Config::new(seed) };
        let engine = Engine::start(config, store, START).unwrap();
        Name::new(engine.queue_manager().text(QMID)).unwrap()
    };
    let store = MemoryStore::default();
    let first = identifier(1, store.clone());
    assert_ne!(identifier(2, MemoryStore::default()), first);
    assert_eq!(identifier(2, store), first);
}

const FOLDER: &str = "MQLET_TEST_STORE";

/// Puts numbered messages and prints each number once it is acknowledged, until the disk is full.
/// Then takes them all back, and puts one more.
#[test]
#[ignore = "the child process of other tests"]
fn writer() {
    let Some(folder) = std::env::var_os(FOLDER) else { return };
    let mut rig = Rig::on(DiskStore::open(folder).unwrap());
    let queue = rig.open(Q1);
    let first = rig.drain(queue, GetOptions::BROWSE_NEXT).len();
    for number in first.. {
        let data = format!("{number:<20000}");
        if let Err(reason) =
            rig.put_with(queue, &mut persistent(), PutOptions::NONE, data.as_bytes())
        {
            assert_eq!(reason, Reason::Q_SPACE_NOT_AVAILABLE);
            assert_eq!(rig.drain(queue, GetOptions::NONE).len(), number);
            return rig.put(queue, &mut persistent(), "there is room again");
        }
        println!("\nput {number}");
    }
}

/// Moves numbered messages from the first queue to the second, each in a unit of work of its own.
/// After each it redefines a queue, and prints the number.
#[test]
#[ignore = "the child process of another test"]
fn mover() {
    let Some(folder) = std::env::var_os(FOLDER) else { return };
    let mut rig = Rig::on(open_when_free(folder).unwrap());
    let from = rig.open(Q1);
    let to = rig.open_on(from.0, Q2, ALL);
    while let Ok(data) = rig.get(from, GetOptions::SYNCPOINT) {
        rig.put_with(to, &mut persistent(), PutOptions::SYNCPOINT, &data).unwrap();
        rig.commit(from).unwrap();
        rig.mqsc(&format!("DEFINE QLOCAL(COUNT) MAXDEPTH({}) REPLACE", data[0]));
        println!("\nmoved {}", data[0]);
    }
}

/// Prepares a branch, says so, and waits for its input to end.
#[test]
#[ignore = "the child process of another test"]
fn preparer() {
    let Some(folder) = std::env::var_os(FOLDER) else { return };
    let mut rig = Rig::on(DiskStore::open(folder).unwrap());
    let queue = rig.open_for_xa(Q1);
    rig.prepare_exchange(queue, &xa::xid(1));
    println!("\nprepared");
    std::io::stdin().lines().for_each(drop);
}

fn spawn(child: &str, folder: &tempfile::TempDir, setup: &str) -> Child {
    let script =
        format!("{setup} exec \"$0\" --exact engine::restart::{child} --ignored --nocapture");
    let mut command = Command::new("sh");
    command.args(["-c", &script]).arg(std::env::current_exe().unwrap());
    command.env(FOLDER, folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

fn messages_in(folder: &tempfile::TempDir) -> Vec<Bytes> {
    let mut rig = Rig::on(DiskStore::open(folder).unwrap());
    let queue = rig.open(Q1);
    rig.drain(queue, GetOptions::BROWSE_NEXT)
}

#[test]
#[cfg(unix)]
fn acknowledged_puts_survive_a_kill() {
    let (folder, mut acknowledged) = (tempfile::tempdir().unwrap(), 0);
    for round in 1..=5 {
        let mut child = spawn("writer", &folder, "");
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut numbers =
            lines.by_ref().filter_map(|it| it.ok()?.strip_prefix("put ")?.parse().ok());
        acknowledged = numbers.nth(round).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let messages = messages_in(&folder);
    assert!(messages.len() > acknowledged);
    assert!(messages.iter().enumerate().all(|(number, data)| *data == format!("{number:<20000}")));
}

#[test]
#[cfg(unix)]
fn definitions_and_whole_units_of_work_survive_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::on(open_when_free(&folder).unwrap());
    let queue = rig.open(Q1);
    for number in 0..=u8::MAX {
        rig.put_with(queue, &mut persistent(), PutOptions::SYNCPOINT, &[number]).unwrap();
    }
    rig.commit(queue).unwrap();
    let mut acknowledged = 0;
    for round in 0..5 {
        drop(rig);
        let mut child = spawn("mover", &folder, "");
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut numbers = lines.filter_map(|it| it.ok()?.strip_prefix("moved ")?.parse().ok());
        acknowledged = numbers.nth(round).unwrap_or(acknowledged);
        child.kill().unwrap();
        child.wait().unwrap();

        rig = Rig::on(open_when_free(&folder).unwrap());
        let [moved, left] = [Q2, Q1].map(|queue| {
            let queue = rig.open(queue);
            rig.drain(queue, GetOptions::BROWSE_NEXT).concat()
        });
        assert!(moved.len() as i32 > acknowledged);
        assert!(moved.into_iter().chain(left).eq(0..=u8::MAX));
        assert!(rig.0.object(ObjectType::Q, name("COUNT")).unwrap().int(MAXDEPTH) >= acknowledged);
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_gives_a_reason_and_works_again_once_there_is_room() {
    let folder = tempfile::tempdir().unwrap();
    let writer = spawn("writer", &folder, "trap '' XFSZ; ulimit -f 6000;");
    assert!(writer.wait_with_output().unwrap().status.success());
    assert_eq!(messages_in(&folder), ["there is room again"]);
}

#[test]
#[cfg(unix)]
fn a_prepared_branch_survives_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = spawn("preparer", &folder, "");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "prepared"));
    child.kill().unwrap();
    child.wait().unwrap();
    let mut rig = Rig::on(DiskStore::open(&folder).unwrap());
    let queue = rig.open_for_xa(Q1);
    assert_eq!(rig.prepared(queue), [xa::xid(1)]);
    assert_eq!(rig.get(queue, GetOptions::NONE), Err(Reason::NO_MSG_AVAILABLE));
    rig.0.xa_commit(queue.0, &xa::xid(1), xa::NONE).unwrap();
    assert_eq!(rig.drain(queue, GetOptions::NONE), ["new"]);
}
