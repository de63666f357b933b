//! Gets from a set of queues, and puts to a list of them.

use mqlet::mqi::{CloseOptions, GetOptions, Selector};
use mqlet::{Get, Put, QueueSet, StopWhen};
use mqlet_qmgr::engine::Engine;

use super::relay::{Relay, Way};
use super::*;

fn open_both(settings: SettingsBuilder) -> (Client, [Queue; 2]) {
    let mut client = connect_with(settings);
    let queues = [Q1, Q2].map(|name| client.open(name, everything()).unwrap());
    (client, queues)
}

fn next(client: &mut Client, set: &QueueSet) -> (usize, String) {
    let (source, message) = client.get_any(set, &Get::new().wait(LONG)).unwrap().unwrap();
    (source, message.text().unwrap().into())
}

#[test]
fn queues_take_turns_but_a_group_is_finished_first() {
    let server = start("");
    for flow in [0, 1, 10] {
        let (mut client, queues) = open_both(at(server.address()).conversations(flow));
        client.put_with(&queues[0], "a1", Put::new().in_group()).unwrap();
        client.put_with(&queues[0], "a2", Put::new().last_in_group()).unwrap();
        client.put(&queues[0], "b").unwrap();
        client.put(&queues[1], "c").unwrap();
        let set = QueueSet::new(&queues);
        for (source, body) in [(0, "a1"), (0, "a2"), (1, "c"), (0, "b")] {
            assert_eq!(next(&mut client, &set), (source, body.into()));
        }
        assert!(client.get_any(&set, &Get::new().wait(SHORT)).unwrap().is_none());
    }
}

#[test]
fn a_wait_on_a_set_ends_with_a_message_or_an_interruption() {
    let server = start("");
    let relay = Relay::to(server.address());
    for flow in [0, 1, 10] {
        let (mut client, queues) = open_both(at(relay.address).conversations(flow));
        let (set, interrupter) = (QueueSet::new(&queues), client.interrupter());
        relay.hold(Way::Replies);
        let waiter = std::thread::spawn(move || {
            let first = next(&mut client, &set);
            (first, client.get_any(&set, &Get::new().wait_forever()).unwrap_err())
        });
        relay.wait_until_held();
        relay.release();
        let (mut other, second) = open(at(server.address()), Q2);
        other.put(&second, "late").unwrap();
        eventually(|| other.depth(&second).unwrap() == 0);
        interrupter.interrupt();
        let (first, error) = waiter.join().unwrap();
        assert_eq!(first, (1, "late".into()));
        assert!(error.is_interrupted(), "{error}");
    }
}

#[test]
fn a_set_stops_when_any_or_only_when_all_are_unavailable() {
    let server = start("");
    let (mut client, [first, second]) = open_both(at(server.address()));
    let any = QueueSet::new([&first, &second]);
    let all = QueueSet::stopping(StopWhen::All, [&first, &second]);
    client.set(&first, &[(Selector::IA_INHIBIT_GET, 1.into())]).unwrap();
    client.put(&second, "x").unwrap();
    let error = client.get_any(&any, &Get::new()).unwrap_err();
    assert_eq!((error.reason(), error.object()), (Reason::GET_INHIBITED, Some(first.name())));
    assert_eq!(any.source(), Some(0));
    assert_eq!(next(&mut client, &all), (1, "x".into()));
    drop(second);
    assert!(client.get_any(&all, &Get::new().wait(LONG)).is_err());
}

#[test]
fn a_busy_queue_starves_no_other_and_priority_counts_within_each() {
    let server = start("");
    let (mut client, queues) = open_both(at(server.address()));
    for (priority, text) in [(0, "low"), (9, "high")] {
        client.put(&queues[1], Message::from_text(text).with_priority(priority)).unwrap();
    }
    let set = QueueSet::new(&queues);
    let taken = [(); 5].map(|()| {
        client.put(&queues[0], Message::from_text("busy").with_priority(9)).unwrap();
        next(&mut client, &set).1
    });
    assert_eq!(taken, ["busy", "high", "busy", "low", "busy"]);
}

#[test]
fn a_group_holds_its_queue_until_it_ends_or_its_beginning_is_undone() {
    for flow in [0, 10] {
        let server = start("");
        let (mut client, queues) = open_both(at(server.address()).conversations(flow));
        let (mut writer, [first, second]) = open_both(at(server.address()));
        let set = QueueSet::new(&queues);
        let take = |client: &mut Client, commits: &[bool]| {
            let mut unit = client.transaction().unwrap();
            let got = unit.get_any(&set, &Get::new().wait(SHORT)).unwrap();
            for &commits in commits {
                // Each of these units has work, whether or not a message came.
                unit.put1(Q3, "result").unwrap();
                if commits {
                    unit.commit().unwrap()
                } else {
                    unit.backout().unwrap()
                }
                unit = client.transaction().unwrap();
            }
            got.map(|(_, message)| message.text().unwrap().into_owned()).unwrap_or_default()
        };
        writer.put_with(&first, "a1", Put::new().in_group()).unwrap();
        writer.put(&second, "other").unwrap();
        assert_eq!(take(&mut client, &[true, false]), "a1");
        assert_eq!(take(&mut client, &[false]), "");
        writer.put_with(&first, "a2", Put::new().last_in_group()).unwrap();
        assert_eq!(take(&mut client, &[false, true]), "a2");
        assert_eq!(take(&mut client, &[true]), "a2");
        assert_eq!(take(&mut client, &[true]), "other");

        writer.put_with(&first, "b1", Put::new().in_group()).unwrap();
        writer.put(&second, "another").unwrap();
        assert_eq!(take(&mut client, &[false, true]), "b1");
        assert_eq!(text(writer.get(&first)), "b1");
        assert_eq!(take(&mut client, &[true]), "another");
    }
}

#[test]
fn the_rest_of_a_group_that_an_earlier_connection_began_comes_unless_logical_order_is_asked_for() {
    let server = start("");
    for (flow, get) in [(0, Get::new()), (1, Get::new().wait(LONG)), (10, Get::new().wait(LONG))] {
        let (mut earlier, queues) = open_both(at(server.address()));
        for body in ["a1", "a2", "a3"] {
            earlier.put_with(&queues[1], body, Put::new().in_group()).unwrap();
        }
        assert_eq!(next(&mut earlier, &QueueSet::new(&queues)).1, "a1");

        let (mut client, own) = open_both(at(server.address()).conversations(flow));
        let (set, logical) = (QueueSet::new(&own), Get::new().options(GetOptions::LOGICAL_ORDER));
        assert!(client.get_any(&set, &logical).unwrap().is_none());
        let mut take = |get: &Get| text(client.get_any(&set, get).map(|got| Some(got?.1)));
        assert_eq!(take(&get), "a2");
        // It keeps its queue's turn like any other group.
        earlier.put(&queues[0], "other").unwrap();
        earlier.put_with(&queues[1], "a4", Put::new().last_in_group()).unwrap();
        assert_eq!([(); 3].map(|()| take(&get)), ["a3", "a4", "other"]);
    }
}

#[test]
fn a_set_that_has_found_no_rest_leaves_a_rivals_group_alone() {
    let server = start("");
    let [(mut client, queues), (mut rival, others)] =
        [(); 2].map(|()| open_both(at(server.address())));
    let (set, rivals) = (QueueSet::new(&queues), QueueSet::new(&others));
    assert!(client.get_any(&set, &Get::new()).unwrap().is_none());
    client.put_with(&queues[0], "a1", Put::new().in_group()).unwrap();
    client.put_with(&queues[0], "a2", Put::new().last_in_group()).unwrap();
    assert_eq!(next(&mut rival, &rivals).1, "a1");
    assert!(client.get_any(&set, &Get::new().wait(SHORT)).unwrap().is_none());
    assert_eq!(next(&mut rival, &rivals).1, "a2");
}

#[test]
fn a_group_outlasts_an_inhibit_but_not_its_queue() {
    let server = start("");
    let (mut client, [first, second]) = open_both(at(server.address()));
    let set = QueueSet::stopping(StopWhen::All, [&first, &second]);
    for body in ["a1", "a2"] {
        client.put_with(&first, body, Put::new().in_group()).unwrap();
    }
    client.put(&second, "other").unwrap();
    assert_eq!(next(&mut client, &set).1, "a1");
    administer(&server, "ALTER QLOCAL(DEV.QUEUE.1) GET(DISABLED)");
    assert_eq!(reason(client.get_any(&set, &Get::new())), Reason::GET_INHIBITED);
    administer(&server, "ALTER QLOCAL(DEV.QUEUE.1) GET(ENABLED)");
    assert_eq!(next(&mut client, &set).1, "a2");
    drop(first);
    assert_eq!(reason(client.get_any(&set, &Get::new())), Reason::HOBJ_ERROR);
    assert_eq!(next(&mut client, &set).1, "other");
}

fn administer(server: &Server, script: &'static str) {
    let run = |engine: &mut _| mqlet_qmgr::mqsc::run(engine, script.as_bytes());
    server.with_engine(run).unwrap().unwrap();
}

/// Runs `event` during a wait on the first queue and a temporary one, whose creator `event` is given.
/// The wait must end with this message or reason, and from this queue if one is named.
fn wait_through(
    stop_when: StopWhen,
    event: impl Fn(&Server, &mut Client, &Queue),
    expected: (Result<&str, Reason>, Option<usize>),
) {
    for flow in [0, 1, 10] {
        let server = start("");
        let (mut owner, temporary) = open(at(server.address()), "DEV.APP.MODEL.QUEUE");
        let (mut client, first) = open(at(server.address()).conversations(flow), Q1);
        let second = client.open(&temporary.name().to_string(), everything()).unwrap();
        let set = QueueSet::stopping(stop_when, [&first, &second]);
        let get = Get::new().options(GetOptions::FAIL_IF_QUIESCING).wait(LONG);
        let start = std::time::Instant::now();
        let got = std::thread::scope(|scope| {
            let waiter = scope.spawn(|| client.get_any(&set, &get));
            // The outcome is the same if the wait has not begun by then.
            std::thread::sleep(SHORT);
            event(&server, &mut owner, &temporary);
            waiter.join().unwrap()
        });
        assert!(start.elapsed() < LONG, "only the end of the wait showed it, in flow {flow}");
        let got = got.map(|got| text(Ok(got.map(|it| it.1)))).map_err(|error| error.reason());
        let source = expected.1.and(set.source());
        assert_eq!((got, source), (expected.0.map(String::from), expected.1), "flow {flow}");
    }
}

fn delete(_: &Server, owner: &mut Client, temporary: &Queue) {
    owner.mqi().close(temporary, CloseOptions::NONE).unwrap();
}

#[test]
fn a_wait_for_any_ends_when_one_queue_is_inhibited_or_deleted() {
    let inhibit = |server: &Server, _: &mut Client, _: &Queue| {
        administer(server, "ALTER QLOCAL(DEV.QUEUE.1) GET(DISABLED)");
    };
    wait_through(StopWhen::Any, inhibit, (Err(Reason::GET_INHIBITED), Some(0)));
    wait_through(StopWhen::Any, delete, (Err(Reason::Q_DELETED), Some(1)));
}

#[test]
fn a_wait_for_all_goes_on_while_one_queue_is_left_or_comes_back() {
    let one_is_left = |server: &Server, owner: &mut Client, temporary: &Queue| {
        delete(server, owner, temporary);
        std::thread::sleep(SHORT);
        owner.put1(Q1, "left").unwrap();
    };
    wait_through(StopWhen::All, one_is_left, (Ok("left"), Some(0)));
    let one_comes_back = |server: &Server, owner: &mut Client, _: &Queue| {
        administer(server, "ALTER QLOCAL(DEV.QUEUE.1) GET(DISABLED)");
        owner.put1(Q1, "back").unwrap();
        std::thread::sleep(SHORT);
        administer(server, "ALTER QLOCAL(DEV.QUEUE.1) GET(ENABLED)");
    };
    wait_through(StopWhen::All, one_comes_back, (Ok("back"), Some(0)));
}

#[test]
fn a_wait_for_all_ends_when_none_is_left_or_the_queue_manager_quiesces() {
    let none_is_left = |server: &Server, owner: &mut Client, temporary: &Queue| {
        administer(server, "ALTER QLOCAL(DEV.QUEUE.1) GET(DISABLED)");
        owner.set(temporary, &[(Selector::IA_INHIBIT_GET, 1.into())]).unwrap();
    };
    wait_through(StopWhen::All, none_is_left, (Err(Reason::GET_INHIBITED), None));
    let quiesce =
        |server: &Server, _: &mut Client, _: &Queue| server.with_engine(Engine::quiesce).unwrap();
    wait_through(StopWhen::All, quiesce, (Err(Reason::Q_MGR_QUIESCING), None));
}

#[test]
fn consumers_of_the_same_set_get_each_message_once() {
    let server = start("");
    let (mut writer, queues) = open_both(at(server.address()));
    let (sender, received) = std::sync::mpsc::channel();
    let consumers = [0, 1, 10].map(|flow| {
        let (mut client, queues) = open_both(at(server.address()).conversations(flow));
        let (sender, interrupter) = (sender.clone(), client.interrupter());
        let consume = move || {
            let set = QueueSet::new(&queues);
            while let Ok(Some((_, message))) = client.get_any(&set, &Get::new().wait_forever()) {
                sender.send(message.body()[0]).unwrap();
            }
        };
        (std::thread::spawn(consume), interrupter)
    });
    for number in 0..100 {
        writer.put(&queues[usize::from(number % 2)], Message::new([number])).unwrap();
        assert_eq!(received.recv_timeout(LONG), Ok(number));
    }
    for (consumer, interrupter) in consumers {
        interrupter.interrupt();
        consumer.join().unwrap();
    }
    assert!(received.try_recv().is_err());
}

#[test]
fn a_list_gives_each_queue_its_own_result() {
    let server = start("ALTER QLOCAL(DEV.QUEUE.2) MAXDEPTH(1)");
    let mut client = connect(&server);
    let error = client.open_list(&[Q1, "NO.SUCH"]).unwrap_err();
    assert_eq!((error.reason().0, error.object().unwrap().to_string()), (2085, "NO.SUCH".into()));

    let list = client.open_list(&[Q1, Q2]).unwrap();
    let ids = client.put_list(&list, "both").unwrap();
    let second = client.open(Q2, Access::BROWSE).unwrap();
    assert_eq!(client.browse(&second).next().unwrap().unwrap().id(), *ids[1].as_ref().unwrap());
    let results = client.put_list(&list, "one").unwrap();
    let reasons: Vec<_> =
        results.iter().map(|result| result.as_ref().err().map(|e| e.reason())).collect();
    assert_eq!(reasons, [None, Some(Reason::Q_FULL)]);
    assert_eq!(contents(&server, Q1), ["both", "one"]);
    assert_eq!(contents(&server, Q2), ["both"]);
}
