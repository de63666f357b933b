//! Gets from a set of queues, and puts to a list of them.

use mqlet::mqi::Selector;
use mqlet::{Get, Put, QueueSet, StopWhen};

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
