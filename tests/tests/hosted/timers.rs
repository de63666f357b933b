//! A quiet connection lives on, and a dead one is found.

use mqlet::{Cause, Get, Timeout};

use super::relay::{Relay, Way};
use super::*;

#[test]
fn an_idle_client_keeps_up_the_heartbeats_by_itself() {
    let server = builder("").heartbeat_seconds(1).start().unwrap();
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address), Q1);
    assert_eq!(client.agreement().heartbeat, 1);
    relay.wait_for_heartbeats(3);
    client.put(&queue, "still here").unwrap();
}

#[test]
fn the_larger_heartbeat_interval_wins_and_zero_turns_them_off() {
    let server = start("");
    for (asked, agreed) in [(1, 300), (400, 400), (0, 0)] {
        assert_eq!(
            connect_with(at(server.address()).heartbeat(asked)).agreement().heartbeat,
            agreed
        );
    }
}

#[test]
fn a_link_that_goes_silent_ends_a_waiting_get() {
    let server = builder("").heartbeat_seconds(1).start().unwrap();
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address), Q1);
    relay.hold(Way::Replies);
    let error = client.get_with(&queue, &Get::new().wait_forever()).unwrap_err();
    assert_eq!((error.reason().0, error.cause()), (2009, Cause::Timeout(Timeout::Heartbeat)));
}

#[test]
fn a_long_wait_is_not_a_dead_peer_but_a_missing_reply_is() {
    let server = start("");
    std::thread::scope(|scope| {
        for flow in FLOWS {
            let relay = Relay::to(server.address());
            scope.spawn(move || {
                let limit = Duration::from_secs(2);
                let settings = at(relay.address).conversations(flow).request_timeout(limit);
                let (mut client, queue) = open(settings, Q1);
                assert!(client.get_wait(&queue, limit + 10 * SHORT).unwrap().is_none());
                relay.hold(Way::Replies);
                let error = client.get(&queue).unwrap_err();
                assert_eq!(error.cause(), Cause::Timeout(Timeout::Request));
                assert!(error.is_in_doubt());
            });
        }
    });
}
