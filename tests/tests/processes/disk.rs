//! A disk that is really full, and a store that cannot be used.

use std::path::PathBuf;

use mqlet::Reason;
use tempfile::TempDir;

use super::*;

/// A server with a file system of its own, of which 4 MiB are taken, and the way into that.
fn on_small_disk(folder: &TempDir, mebibytes: usize) -> (Served, PathBuf) {
    let mount = format!(
        "mkdir data && mount -t tmpfs -o size={mebibytes}m none data \
         && head -c 4m /dev/zero >data/filler"
    );
    let script = format!("exec unshare -rm sh -c '{mount} && {}' $0", Served::SCRIPT);
    let server = Served::by(folder, &script);
    let disk = Path::new("/proc").join(server.process.0.id().to_string()).join("cwd/data");
    (server, disk)
}

/// The messages that a restart would find, if the server were killed now.
fn after_a_kill(disk: &Path) -> Vec<Vec<u8>> {
    let copy = TempDir::new().unwrap();
    fs::create_dir(copy.path().join("data")).unwrap();
    for file in ["lock", "store.redb", "journal"] {
        fs::copy(disk.join(file), copy.path().join("data").join(file)).unwrap();
    }
    Served::start(&copy).browse(Q1)
}

#[test]
#[ignore = "tests/run crash"]
fn a_full_disk_gives_reasons_and_works_again_once_there_is_room() {
    let folder = TempDir::new().unwrap();
    let (server, disk) = on_small_disk(&folder, 8);
    let mut client = server.connect();
    let queue = client.open(Q1, Access::PUT | Access::GET).unwrap();
    let (body, mut stored) = (|number| vec![number; 100_000], Vec::new());
    let refusal = loop {
        match client.put(&queue, &body(stored.len() as u8)[..]) {
            Ok(_) => stored.push(body(stored.len() as u8)),
            Err(error) => break error,
        }
    };
    assert_eq!((refusal.reason(), refusal.is_in_doubt()), (Reason::Q_SPACE_NOT_AVAILABLE, false));
    assert!(stored.len() > 10);
    // A consumer can make room, even while a producer keeps trying to take it.
    for number in 100..160 {
        assert!(client.get(&queue).unwrap().unwrap().body() == stored.remove(0));
        while client.put(&queue, &body(number)[..]).is_ok() {
            stored.push(body(number));
        }
    }

    // Another program takes the last byte.
    fs::write(disk.join("more"), vec![0; 8 << 20]).unwrap_err();
    let mut unit = client.transaction().unwrap();
    unit.get(&queue).unwrap().unwrap();
    (0..10).for_each(|_| _ = unit.put(&queue, &body(0)[..]).unwrap());
    assert_eq!(unit.commit().unwrap_err().reason(), Reason::BACKED_OUT);
    assert!(server.browse(Q1) == stored);

    fs::remove_file(disk.join("filler")).unwrap();
    stored.push(body(u8::MAX));
    client.put(&queue, &body(u8::MAX)[..]).unwrap();
    assert!(server.browse(Q1) == stored);
    assert!(after_a_kill(&disk) == stored);
}

#[test]
#[ignore = "tests/run crash"]
fn gets_make_room_on_a_disk_that_the_journal_and_the_tables_have_filled() {
    let folder = TempDir::new().unwrap();
    let (server, disk) = on_small_disk(&folder, 48);
    let mut client = server.connect();
    let queue = client.open(Q1, Access::PUT | Access::GET).unwrap();
    let (body, mut stored) = (|number: usize| vec![number as u8; 250_000], Vec::new());
    while client.put(&queue, &body(stored.len())[..]).is_ok() {
        stored.push(body(stored.len()));
    }
    assert!(stored.len() * 250_000 > 16 << 20, "the journal alone holds them");
    fs::write(disk.join("more"), vec![0; 48 << 20]).unwrap_err();
    // Each backout takes a block of the journal, so these outlast its room.
    for _ in 0..80 {
        let mut unit = client.transaction().unwrap();
        unit.get(&queue).unwrap().unwrap();
        unit.backout().unwrap();
    }
    while stored.len() > 50 {
        assert!(client.get(&queue).unwrap().unwrap().body() == stored.remove(0));
    }
    assert!(after_a_kill(&disk) == stored);
    stored.push(body(0));
    client.put(&queue, &body(0)[..]).unwrap();
    assert!(after_a_kill(&disk) == stored);
}

#[test]
#[ignore = "tests/run crash"]
fn a_store_in_use_or_damaged_stops_the_start_and_says_why() {
    let folder = TempDir::new().unwrap();
    let refusal = || {
        let mut second = Process::spawn(&folder, Served::SCRIPT);
        wait_until(|| second.has_ended());
        assert_eq!(second.0.wait().unwrap().code(), Some(1));
        fs::read_to_string(folder.path().join("log")).unwrap()
    };
    let first = Served::start(&folder);
    assert!(refusal().contains("in use by another process"));
    first.connect().put1(Q1, "kept").unwrap();
    drop(first);

    let file = folder.path().join("data/store.redb");
    let whole = fs::read(&file).unwrap();
    for damaged in [&whole[..5000], b"", b"not a store"] {
        fs::write(&file, damaged).unwrap();
        let log = refusal();
        assert!(log.contains("damaged") && log.contains("store.redb"), "{log}");
        assert!(fs::read(&file).unwrap() == damaged);
    }
    fs::write(&file, whole).unwrap();
    assert_eq!(Served::start(&folder).browse(Q1), [b"kept"]);
}
