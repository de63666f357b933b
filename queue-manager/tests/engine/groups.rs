//! Groups and segments.

use mqlet_core::mqi::MessageFlags as F;
use mqlet_qmgr::store::MemoryStore;

use super::*;

const LOGICAL: GetOptions = GetOptions::LOGICAL_ORDER;

fn piece(group: u8, flags: F, sequence: i32, offset: i32) -> Md {
    let mut md = persistent();
    md.set_group_id(Id::new(&[group]).unwrap()).set_msg_flags(flags);
    md.set_msg_seq_number(sequence).set_offset(offset).clone()
}

#[test]
fn logical_order_undoes_any_order_of_arrival() {
    for seed in 0..20 {
        let mut pieces = [
            (piece(1, F::MSG_IN_GROUP, 1, 0), "a"),
            (piece(1, F::MSG_IN_GROUP | F::SEGMENT, 2, 0), "b"),
            (piece(1, F::MSG_IN_GROUP | F::LAST_SEGMENT, 2, 1), "c"),
            (piece(1, F::LAST_MSG_IN_GROUP, 3, 0), "d"),
            (piece(2, F::SEGMENT, 1, 0), "x"),
            (piece(2, F::LAST_SEGMENT, 1, 1), "y"),
        ];
        fastrand::Rng::with_seed(seed).shuffle(&mut pieces);
        let first = pieces.iter().find(|it| ["a", "x"].contains(&it.1)).unwrap().1;
        let store = MemoryStore::default();
        let mut rig = Rig::on(store.clone());
        let queue = rig.open(Q1);
        pieces.iter_mut().for_each(|(md, data)| rig.put(queue, md, data));

        let mut rig = Rig::on(store);
        let queue = rig.open(Q1);
        let mut expected = ["a", "bc", "d", "xy"];
        expected.rotate_right(usize::from(first == "x"));
        let browsed = rig.drain(queue, LOGICAL | GetOptions::BROWSE_NEXT).concat();
        assert_eq!(browsed, expected.concat().as_bytes(), "seed {seed}");
        assert_eq!(rig.drain(queue, LOGICAL | GetOptions::COMPLETE_MSG), expected, "seed {seed}");
    }
}

#[test]
fn a_piece_is_hidden_until_what_was_asked_for_is_whole() {
    let mut rig = Rig::new();
    let queue = rig.open(Q1);
    let pieces = [
        (piece(1, F::MSG_IN_GROUP | F::SEGMENT, 1, 0), [true, false, false, false]),
        (piece(1, F::MSG_IN_GROUP | F::LAST_SEGMENT, 1, 1), [true, true, true, false]),
        (piece(1, F::LAST_MSG_IN_GROUP, 3, 0), [true, true, true, false]),
        (piece(1, F::MSG_IN_GROUP, 2, 0), [true; 4]),
    ];
    for (mut md, expected) in pieces {
        rig.put(queue, &mut md, "x");
        let options = [
            GetOptions::NONE,
            GetOptions::ALL_SEGMENTS_AVAILABLE,
            GetOptions::COMPLETE_MSG,
            GetOptions::ALL_MSGS_AVAILABLE,
        ];
        let seen = options.map(|it| rig.get(queue, it | GetOptions::BROWSE_FIRST).is_ok());
        assert_eq!(seen, expected);
    }
}

#[test]
fn a_backout_returns_a_handle_to_its_place_in_a_group() {
    let mut rig = Rig::new();
    let queue = rig.open(Q1);
    let put = |rig: &mut Rig, flags, data: &str| {
        let (mut md, options) = (md(), PutOptions::LOGICAL_ORDER | PutOptions::SYNCPOINT);
        rig.put_with(queue, md.set_msg_flags(flags), options, data.as_bytes()).unwrap();
        md.msg_seq_number()
    };
    assert_eq!(put(&mut rig, F::MSG_IN_GROUP, "a"), 1);
    rig.end_unit(queue, true);
    for commits in [false, true] {
        assert_eq!(put(&mut rig, F::LAST_MSG_IN_GROUP, "b"), 2);
        rig.end_unit(queue, commits);
    }
    assert_eq!(rig.get(queue, LOGICAL | GetOptions::SYNCPOINT).unwrap(), "a");
    rig.end_unit(queue, true);
    rig.put(queue, md().set_priority(9), "urgent");
    assert_eq!(rig.get(queue, LOGICAL), Err(Reason::INCONSISTENT_UOW));
    for commits in [false, true] {
        assert_eq!(rig.drain(queue, LOGICAL | GetOptions::SYNCPOINT), ["b", "urgent"]);
        rig.end_unit(queue, commits);
    }
    assert_eq!(rig.depth(queue), 0);
}

#[test]
fn a_put_that_breaks_a_group_gives_its_reason() {
    let mut rig = Rig::new();
    let (queue, logical) = (rig.open(Q1), PutOptions::LOGICAL_ORDER);
    let mut put = |mut md: Md, flags, options| {
        let result = rig.put_with(queue, md.set_msg_flags(flags), options, b"x");
        result.map(|it| it.0).map_err(|it| it.0)
    };
    assert_eq!(put(md(), F::MSG_IN_GROUP | F::SEGMENT, logical), Ok(0));
    assert_eq!(put(md(), F::MSG_IN_GROUP, logical), Err(2242));
    assert_eq!(put(md(), F::MSG_IN_GROUP | F::LAST_SEGMENT, logical), Ok(0));
    assert_eq!(put(md(), F::NONE, logical), Err(2241));
    assert_eq!(put(persistent(), F::MSG_IN_GROUP, logical), Err(2185));
    assert_eq!(put(md(), F::MSG_IN_GROUP, logical | PutOptions::SYNCPOINT), Err(2245));
    assert_eq!(put(piece(1, F::NONE, 0, 0), F::MSG_IN_GROUP, PutOptions::NONE), Err(2250));
    assert_eq!(put(piece(1, F::NONE, 1, -1), F::SEGMENT, PutOptions::NONE), Err(2251));
    assert_eq!(rig.0.close(queue.0, queue.1, CloseOptions::NONE).unwrap().warning.0, 2241);
}

#[test]
fn a_message_is_cut_and_joined_whole_or_not_at_all() {
    let mut rig = Rig::new();
    let queue = rig.mqsc("ALTER QLOCAL(DEV.QUEUE.1) MAXMSGL(16) MAXDEPTH(3)").open(Q1);
    let mut put = |length| {
        let mut md = md();
        let data: Vec<u8> = (0..length).collect();
        rig.put_with(queue, md.set_msg_flags(F::SEGMENTATION_ALLOWED), PutOptions::NONE, &data)
    };
    assert_eq!([put(49), put(48)], [Err(Reason::Q_FULL), Ok(Reason::NONE)]);
    let mut gmo = Gmo::new();
    gmo.set_options(GetOptions::COMPLETE_MSG);
    let short = rig.0.get(queue.0, queue.1, &mut md(), &mut gmo, 47).unwrap();
    assert_eq!((short.warning.0, short.value.length, rig.depth(queue)), (2080, 48, 3));
    assert_eq!(rig.drain(queue, GetOptions::COMPLETE_MSG), [(0..48).collect::<Bytes>()]);
}

#[test]
fn segments_in_another_character_set_stay_on_the_queue() {
    let mut rig = Rig::new();
    let queue = rig.open(Q1);
    rig.put(queue, &mut piece(1, F::SEGMENT, 1, 0), "a");
    rig.put(queue, piece(1, F::LAST_SEGMENT, 1, 1).set_coded_char_set_id(Ccsid(37)), "b");
    let mut gmo = Gmo::new();
    gmo.set_options(GetOptions::COMPLETE_MSG);
    let reply = rig.0.get(queue.0, queue.1, &mut md(), &mut gmo, 2).unwrap();
    assert_eq!((reply.warning.0, &reply.value.data[..]), (2243, &b"a"[..]));
    assert_eq!(rig.drain(queue, GetOptions::NONE), ["b"]);
}

#[test]
fn a_get_outside_syncpoint_joins_no_uncommitted_segment() {
    let mut rig = Rig::on(MemoryStore::default());
    let (queue, mut first) = (rig.open(Q1), piece(1, F::SEGMENT, 1, 0));
    rig.put(queue, first.set_persistence(Persistence::NOT_PERSISTENT), "a");
    rig.put_with(queue, &mut piece(1, F::LAST_SEGMENT, 1, 1), PutOptions::SYNCPOINT, b"b").unwrap();
    let options = GetOptions::COMPLETE_MSG | GetOptions::SYNCPOINT_IF_PERSISTENT;
    assert_eq!(rig.get(queue, options), EMPTY);
    rig.commit(queue).unwrap();
    assert_eq!(rig.drain(queue, options), ["ab"]);
}
