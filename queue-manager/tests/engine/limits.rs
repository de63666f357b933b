//! Each limit at its edge, and quiescing.

use mqlet_qmgr::engine::Connect;
use mqlet_qmgr::store::MemoryStore;

use super::*;

#[test]
fn an_uncommitted_put_takes_room_and_a_backout_always_finds_some() {
    let mut rig = Rig::new();
    let [one, other] = [(); 2].map(|()| rig.mqsc("ALTER QLOCAL(DEV.QUEUE.1) MAXDEPTH(1)").open(Q1));
    rig.put_with(one, &mut md(), PutOptions::SYNCPOINT, b"a").unwrap();
    assert_eq!(rig.put_with(other, &mut md(), PutOptions::NONE, b"b"), Err(Reason::Q_FULL));
    rig.commit(one).unwrap();
    rig.get(one, GetOptions::SYNCPOINT).unwrap();
    rig.put(other, &mut md(), "b");
    rig.end_unit(one, false);
    assert_eq!(rig.drain(other, GetOptions::NONE), ["a", "b"]);
}

#[test]
fn length_is_limited_by_the_queue_and_the_queue_manager() {
    let mut rig = Rig::new();
    rig.mqsc("ALTER QMGR MAXMSGL(32768)\nALTER QLOCAL(DEV.QUEUE.1) MAXMSGL(10)");
    for (queue, limit, reason) in [(Q1, 10, 2030), (Q2, 32_768, 2031)] {
        let queue = rig.open(queue);
        let results = [limit, limit + 1]
            .map(|length| rig.put_with(queue, &mut md(), PutOptions::NONE, &vec![0; length]));
        assert_eq!(results, [Ok(Reason::NONE), Err(Reason(reason))]);
    }
}

#[test]
fn a_full_unit_of_work_refuses_more_and_can_still_be_committed() {
    let mut rig = Rig::new();
    let queue = rig.mqsc("ALTER QMGR MAXUMSGS(2)").open(Q1);
    ["a", "b"].into_iter().for_each(|text| rig.put(queue, &mut md(), text));
    rig.get(queue, GetOptions::SYNCPOINT).unwrap();
    rig.put_with(queue, &mut md(), PutOptions::SYNCPOINT, b"c").unwrap();
    assert_eq!(rig.get(queue, GetOptions::SYNCPOINT), Err(Reason(2024)));
    assert_eq!(rig.put_with(queue, &mut md(), PutOptions::SYNCPOINT, b"x"), Err(Reason(2024)));
    rig.put(queue, &mut md(), "d");
    rig.commit(queue).unwrap();
    assert_eq!(rig.drain(queue, GetOptions::NONE), ["b", "c", "d"]);
}

#[test]
fn a_close_frees_a_handle() {
    let mut rig = Rig::new();
    let (id, handle) = rig.mqsc("ALTER QMGR MAXHANDS(1)").open(Q1);
    let open = |rig: &mut Rig| rig.0.open(id, Od::new().set_object_name(name(Q2)), ALL).map(drop);
    assert_eq!(open(&mut rig), Err(Reason::HANDLE_NOT_AVAILABLE));
    rig.0.close(id, handle, CloseOptions::NONE).unwrap();
    assert_eq!(open(&mut rig), Ok(()));
}

#[test]
fn only_messages_held_in_memory_count_against_it() {
    let config = Config { memory_bytes: 15_000, ..Config::new(1) };
    let mut rig = Rig(Engine::start(config, MemoryStore::default(), START).unwrap());
    let queue = rig.open(Q1);
    let put =
        |rig: &mut Rig, mut md: Md| rig.put_with(queue, &mut md, PutOptions::NONE, &[0; 10_000]);
    let results = [md(), md(), persistent()].map(|md| put(&mut rig, md).err());
    assert_eq!(results, [None, Some(Reason::Q_SPACE_NOT_AVAILABLE), None]);
    rig.get(queue, GetOptions::NONE).unwrap();
    assert_eq!(put(&mut rig, md()), Ok(Reason::NONE));
}

#[test]
fn quiescing_ends_waits_and_connects_but_lets_work_finish() {
    let mut rig = Rig::new();
    let (worker, waiter) = (rig.open(Q1), rig.open(Q1));
    let heeding = GetOptions::WAIT | GetOptions::FAIL_IF_QUIESCING;
    rig.put_with(worker, &mut md(), PutOptions::SYNCPOINT, b"a").unwrap();
    assert_eq!(rig.get(waiter, heeding), EMPTY);
    rig.0.quiesce();
    assert_eq!(rig.woken(), [waiter]);
    assert_eq!(rig.get(waiter, heeding), Err(Reason::Q_MGR_QUIESCING));
    let newcomer = Connect {
        queue_manager: Name::BLANK,
        channel: Text::literal("DEV.APP.SVRCONN"),
        credentials: None,
        appl_name: Text::BLANK,
        appl_type: ApplType::UNIX,
    };
    assert_eq!(rig.0.connect(&newcomer), Err(Reason::Q_MGR_QUIESCING));
    rig.put_with(worker, &mut md(), PutOptions::SYNCPOINT, b"b").unwrap();
    rig.commit(worker).unwrap();
    assert_eq!(rig.drain(waiter, GetOptions::NONE), ["a", "b"]);
}

#[test]
fn an_inquiry_takes_0_to_256_selectors_and_warns_of_short_buffers() {
    let mut rig = Rig::new();
    let (id, handle) = rig.open(Q1);
    let mut inquire = |selectors: &[Selector], ints, chars| {
        let reply = rig.0.inquire(id, handle, selectors, ints, chars).map_err(|it| it.0)?;
        Ok((reply.warning.0, reply.value.ints.len(), reply.value.chars.len()))
    };
    let (int, text) = (Selector::IA_Q_TYPE, Selector::CA_Q_NAME);
    assert_eq!(inquire(&[], 0, 0), Ok((0, 0, 0)));
    assert_eq!(inquire(&[int; 256], 256, 0), Ok((0, 256, 0)));
    assert_eq!(inquire(&[int; 257], 257, 0), Err(2066));
    assert_eq!(inquire(&[int, text, int], 1, 48), Ok((2022, 1, 48)));
    assert_eq!(inquire(&[int, text, int], 2, 47), Ok((2008, 2, 47)));
}
