//! Aliases, models and remote queues.

use mqlet_core::message::{Header, Payload};
use mqlet_qmgr::store::MemoryStore;

use super::*;

const OBJECTS: &str = "
    DEFINE QLOCAL(QM2) USAGE(XMITQ)
    DEFINE QLOCAL(HUB) USAGE(XMITQ)
    DEFINE QREMOTE(BY.NAME) RNAME(IN) RQMNAME(QM2)
    DEFINE QREMOTE(BY.HUB) RNAME(IN) RQMNAME(QM2) XMITQ(HUB)
    DEFINE QREMOTE(NO.ROUTE) RNAME(IN) RQMNAME(QM9)
    DEFINE QREMOTE(NO.XMITQ) RNAME(IN) RQMNAME(QM2) XMITQ(MISSING)
    DEFINE QREMOTE(NOT.XMITQ) RNAME(IN) RQMNAME(QM2) XMITQ(DEV.QUEUE.1)
    DEFINE QREMOTE(NOT.LOCAL) RNAME(IN) RQMNAME(QM2) XMITQ(BY.NAME)
    DEFINE QREMOTE(OLD.NAME) RQMNAME(QM2)
    DEFINE QALIAS(ALIAS) TARGET(DEV.QUEUE.1) DEFPRTY(6) DEFPSIST(YES)
    DEFINE QALIAS(NO.BASE) TARGET(MISSING)
    DEFINE QALIAS(TWICE) TARGET(ALIAS)
    DEFINE QMODEL(LASTING) DEFTYPE(PERMDYN) MAXDEPTH(1)";

/// The transmission queue that a put lands on, and the names in its header.
fn route(rig: &mut Rig, queue: &str, manager: &str) -> Result<String, i32> {
    let (id, mut od) = (rig.open(Q1).0, Od::new());
    od.set_object_name(name(queue)).set_object_q_mgr_name(name(manager));
    rig.0.put1(id, &mut od, &mut md(), &mut Pmo::new(), "x".into()).map_err(|it| it.0)?;
    let landed = |via| rig.take_all(via).pop().map(|message| (via, message));
    let (via, (md, data)) = ["QM2", "HUB"].into_iter().find_map(landed).unwrap();
    match Payload::new(&md, &data).split_header() {
        Ok(Some((Header::Xqh(xqh, _), _))) => {
            Ok(format!("{via}: {} at {}", xqh.remote_q_name(), xqh.remote_q_mgr_name()))
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_name_resolves_to_a_transmission_queue_or_gives_its_reason() {
    let mut rig = Rig::new();
    rig.mqsc(OBJECTS);
    let cases = [
        ("BY.NAME", "", Ok("QM2: IN at QM2")),
        ("BY.HUB", "QM1", Ok("HUB: IN at QM2")),
        ("ANY", "QM2", Ok("QM2: ANY at QM2")),
        ("ANY", "OLD.NAME", Ok("QM2: ANY at QM2")),
        ("ANY", "QM9", Err(2087)),
        ("NO.ROUTE", "", Err(2087)),
        ("NO.XMITQ", "", Err(2196)),
        ("NOT.XMITQ", "", Err(2092)),
        ("NOT.LOCAL", "", Err(2091)),
        ("NO.BASE", "", Err(2082)),
        ("TWICE", "", Err(2001)),
        ("LASTING", "", Err(2057)),
    ];
    for (queue, manager, expected) in cases {
        assert_eq!(route(&mut rig, queue, manager), expected.map(String::from), "{queue}");
    }
    for (default, expected) in [
        ("HUB", Ok("HUB: IN at QM9")),
        ("MISSING", Err(2197)),
        ("ALIAS", Err(2198)),
        (Q1, Err(2199)),
    ] {
        rig.mqsc(&format!("ALTER QMGR DEFXMITQ({default})"));
        assert_eq!(route(&mut rig, "NO.ROUTE", ""), expected.map(String::from), "{default}");
    }
    assert_eq!(rig.open_as("BY.NAME", OpenOptions::INPUT_SHARED), Err(Reason(2045)));
}

#[test]
fn an_alias_gives_the_defaults_and_every_queue_on_the_way_can_inhibit() {
    let mut rig = Rig::new();
    let alias = rig.mqsc(OBJECTS).open("ALIAS");
    rig.put(alias, &mut md(), "a");
    let (got, _) = rig.take_all(Q1).remove(0);
    assert_eq!((got.priority(), got.persistence()), (6, Persistence::PERSISTENT));
    for object in ["QALIAS(ALIAS)", "QLOCAL(DEV.QUEUE.1)"] {
        assert_eq!(rig.get(alias, GetOptions::WAIT), EMPTY);
        rig.mqsc(&format!("ALTER {object} GET(DISABLED) PUT(DISABLED)"));
        assert_eq!(rig.woken(), [alias]);
        assert_eq!(rig.get(alias, GetOptions::BROWSE_FIRST), Err(Reason::GET_INHIBITED));
        assert_eq!(rig.put_with(alias, &mut md(), PutOptions::NONE, b""), Err(Reason(2051)));
        rig.mqsc(&format!("ALTER {object} GET(ENABLED) PUT(ENABLED)"));
    }
}

#[test]
fn only_a_permanent_dynamic_queue_outlives_a_restart() {
    let store = MemoryStore::default();
    let mut rig = Rig::on(store.clone());
    let id = rig.mqsc(OBJECTS).open(Q1).0;
    let mut make = |model, pattern| {
        let mut od = Od::new();
        od.set_object_name(name(model)).set_dynamic_q_name(name(pattern));
        rig.0.open(id, &mut od, ALL).map(|_| od.object_name().to_string())
    };
    let [first, second] = [(); 2].map(|()| make("LASTING", "MINE.*").unwrap());
    assert!(first.starts_with("MINE.") && first != second);
    assert_eq!(make("LASTING", &first), Err(Reason::OBJECT_ALREADY_EXISTS));
    assert_eq!(make("LASTING", "A*B"), Err(Reason::DYNAMIC_Q_NAME_ERROR));
    let temporary = make("SYSTEM.DEFAULT.MODEL.QUEUE", "BRIEF").unwrap();
    let queue = rig.open(&first);
    rig.put(queue, &mut persistent(), "kept");

    let mut rig = Rig::on(store);
    assert_eq!(rig.open_as(&temporary, ALL), Err(Reason::UNKNOWN_OBJECT_NAME));
    let queue = rig.open(&first);
    assert_eq!(rig.put_with(queue, &mut md(), PutOptions::NONE, b""), Err(Reason::Q_FULL));
    assert_eq!(rig.drain(queue, GetOptions::NONE), ["kept"]);
}
