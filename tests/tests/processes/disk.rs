//! A disk that is really full, and a store that cannot be used.

use mqlet::Reason;
use tempfile::TempDir;

use super::*;

/// A file system of 8 MiB that only the server has, half of it taken.
const SMALL_DISK: &str = "mkdir data && mount -t tmpfs -o size=8m none data \
    && head -c 4m /dev/zero >data/filler";

#[test]
#[ignore = "tests/run crash"]
fn a_full_disk_gives_reasons_and_works_again_once_there_is_room() {
    let folder = TempDir::new().unwrap();
    let script = format!("exec unshare -rm sh -c '{SMALL_DISK} && {}' $0", Served::SCRIPT);
    let server = Served::by(&folder, &script);
    let disk = Path::new("/proc").join(server.process.0.id().to_string()).join("cwd/data");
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

    let copy = TempDir::new().unwrap();
    fs::create_dir(copy.path().join("data")).unwrap();
    for file in ["lock", "store.redb", "journal"] {
        fs::copy(disk.join(file), copy.path().join("data").join(file)).unwrap();
    }
    assert!(Served::start(&copy).browse(Q1) == stored);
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
