//! What must hold for any records in the queue manager's store, had its checksums missed the damage.
//! A fuzz target and a seeded test share this.

use std::sync::LazyLock;

use mqlet_core::layout::Text;
use mqlet_core::mqi::*;
use mqlet_core::xa::{Vote, XaFlags, Xid};
use mqlet_qmgr::engine::{Config, ConnectionId, Engine, Timestamp};
use mqlet_qmgr::objects::ADMIN_USER;
use mqlet_qmgr::store::{Change, MemoryStore, Store, StoreError, Table};

const TABLES: [Table; 5] =
    [Table::Objects, Table::Authorities, Table::Messages, Table::Bodies, Table::Branches];

/// A store with every kind of record.
static RECORDS: LazyLock<Vec<Change>> = LazyLock::new(|| {
    let mut store = MemoryStore::default();
    let mut engine = Engine::start(Config::new(1), store.clone(), Timestamp(0)).unwrap();
    let (id, queue) = open(&mut engine).unwrap();
    for _ in 0..2 {
        put(&mut engine, id, queue, PutOptions::NONE).unwrap();
    }
    engine.flush().unwrap();
    engine.xa_open(id, XaFlags::NOFLAGS).unwrap();
    engine.xa_start(id, &xid(), XaFlags::NOFLAGS).unwrap();
    let mut gmo = Gmo::new();
    engine.get(id, queue, &mut Md::new(), gmo.set_options(GetOptions::SYNCPOINT), 9).unwrap();
    put(&mut engine, id, queue, PutOptions::SYNCPOINT).unwrap();
    engine.xa_end(id, &xid(), XaFlags::SUCCESS).unwrap();
    assert_eq!(engine.xa_prepare(id, &xid(), XaFlags::NOFLAGS), Ok(Vote::Prepared));
    let mut records = Vec::new();
    for table in TABLES {
        let mut keep = |key, value: &[u8]| {
            records.push(Change { table, key, value: Some(value.to_vec().into()) });
            Ok(())
        };
        store.scan(table, &mut keep).unwrap();
    }
    records
});

/// Starting inputs for [`records`]: each leaves the store as it is.
pub fn seeds() -> impl Iterator<Item = Vec<u8>> {
    (0..).zip(&*RECORDS).map(|(index, Change { key, value, .. })| {
        [&[index], &key.to_be_bytes()[..], value.as_ref().unwrap()].concat()
    })
}

/// The store is refused as damaged, or the queue manager takes calls without a panic.
///
/// The first byte picks a record, and the rest is its new key and value.
pub fn records(input: &[u8]) {
    let Some((&index, rest)) = input.split_first() else { return };
    let (mut records, mut store) = (RECORDS.clone(), MemoryStore::default());
    let Change { table, .. } = records.remove(usize::from(index) % records.len());
    records.extend(rest.split_first_chunk().map(|(key, value)| Change {
        table,
        key: u64::from_be_bytes(*key),
        value: Some(value.to_vec().into()),
    }));
    store.write(&records).unwrap();
    let mut engine = match Engine::start(Config::new(2), store, Timestamp(0)) {
        Ok(engine) => engine,
        Err(error) => return assert!(matches!(error, StoreError::Damaged(_)), "{error}"),
    };
    _ = mqlet_qmgr::mqsc::run(&mut engine, b"DISPLAY QUEUE(DEV.*) ALL\nDISPLAY QMGR ALL");
    let Ok((id, queue)) = open(&mut engine) else { return };
    _ = put(&mut engine, id, queue, PutOptions::NONE);
    engine.xa_open(id, XaFlags::NOFLAGS).unwrap();
    _ = engine.xa_commit(id, &xid(), XaFlags::NOFLAGS);
    engine.flush().unwrap();
    for _ in 0..3 {
        _ = engine.get(id, queue, &mut Md::new(), &mut Gmo::new(), 9);
    }
    engine.advance(Timestamp(1 << 40));
    engine.flush().unwrap();
}

fn xid() -> Xid {
    Xid::new(1, b"global", b"branch").unwrap()
}

fn open(engine: &mut Engine) -> Result<(ConnectionId, Handle), Reason> {
    let (id, mut od) = (engine.connect_as(ADMIN_USER, Text::BLANK, ApplType::UNIX), Od::new());
    od.set_object_name(Name::literal("DEV.QUEUE.1"));
    Ok((id, engine.open(id, &mut od, OpenOptions::OUTPUT | OpenOptions::INPUT_SHARED)?.value))
}

fn put(
    engine: &mut Engine,
    id: ConnectionId,
    queue: Handle,
    options: PutOptions,
) -> Result<(), Reason> {
    let (mut md, mut pmo) = (Md::new(), Pmo::new());
    md.set_persistence(Persistence::PERSISTENT).set_expiry(100);
    engine.put(id, queue, &mut md, pmo.set_options(options), "data".into()).map(drop)
}
