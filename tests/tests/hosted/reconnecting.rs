//! The rules that hold across a new connection.

use mqlet::exactly_once::{Ledger, Sender};
use mqlet::{Get, Outcome, Put, QueueSet};

use super::relay::{Relay, Way};
use super::*;

pub fn reconnecting(server: impl ToString) -> SettingsBuilder {
    at(server).reconnect(true).reconnect_delays(&[(SHORT, SHORT)]).reconnect_timeout(LONG)
}

/// Cuts the connection while the client is between calls, and waits until it can know.
fn cut(relay: &Relay, client: &Client) {
    relay.cut();
    eventually(|| !client.is_connected());
}

#[test]
fn a_client_moves_along_the_host_list_with_its_handles() {
    let (active, standby) = (start(""), start(""));
    let relay = Relay::to(active.address());
    let (mut client, queue) =
        open(reconnecting(format!("{},{}", relay.address, standby.address())), Q1);
    let temporary = client.open("DEV.APP.MODEL.QUEUE", Access::GET).unwrap();
    drop(active);
    cut(&relay, &client);
    client.put(&queue, "moved").unwrap();
    assert_eq!(contents(&standby, Q1), ["moved"]);
    let passing = Message::from_text("same name").with_persistence(false);
    connect(&standby).put1(&temporary.name().to_string(), passing).unwrap();
    assert_eq!(text(client.get(&temporary)), "same name");
}

#[test]
fn half_a_transaction_never_commits() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(reconnecting(relay.address), Q1);
    for goes_on in [true, false] {
        let mut transaction = client.transaction().unwrap();
        transaction.put(&queue, "first half").unwrap();
        cut(&relay, &transaction);
        if goes_on {
            assert_eq!(reason(transaction.put(&queue, "second half")), Reason(2003));
            assert_eq!(reason(transaction.get(&queue)), Reason(2003));
        }
        assert_eq!(reason(transaction.commit()), Reason(2003));
    }
    let mut transaction = client.transaction().unwrap();
    transaction.put(&queue, "whole").unwrap();
    transaction.commit().unwrap();
    assert_eq!(contents(&server, Q1), ["whole"]);
}

#[test]
fn a_put_or_commit_in_flight_gives_2549_and_is_never_repeated() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(reconnecting(relay.address), Q1);
    let ending = |error: mqlet::Error| (error.reason().0, error.outcome());
    relay.lose_reply_after(0);
    assert_eq!(ending(client.put(&queue, "put").unwrap_err()), (2549, Outcome::InDoubt));

    let mut transaction = client.transaction().unwrap();
    transaction.put(&queue, "committed").unwrap();
    relay.lose_reply_after(0);
    assert_eq!(ending(transaction.commit().unwrap_err()), (2549, Outcome::InDoubt));

    let mut transaction = client.transaction().unwrap();
    transaction.depth(&queue).unwrap();
    relay.lose_reply_after(0);
    assert_eq!(ending(transaction.put(&queue, "lost").unwrap_err()), (2549, Outcome::NotDone));
    assert_eq!(reason(transaction.put(&queue, "the rest")), Reason(2003));
    drop(transaction);
    client.put(&queue, "after").unwrap();
    assert_eq!(contents(&server, Q1), ["put", "committed", "after"]);
}

#[test]
fn a_get_goes_on_under_syncpoint_and_is_in_doubt_outside_it() {
    let server = start("");
    let relay = Relay::to(server.address());
    for flow in FLOWS {
        let (mut client, queue) = open(reconnecting(relay.address).conversations(flow), Q1);
        client.put(&queue, "x").unwrap();
        relay.lose_reply_after(0);
        let mut transaction = client.transaction().unwrap();
        assert_eq!(text(transaction.get_wait(&queue, LONG)), "x");
        transaction.commit().unwrap();

        relay.lose_reply_after(0);
        let error = client.get(&queue).unwrap_err();
        assert_eq!((error.reason().0, error.outcome()), (2549, Outcome::InDoubt));
    }
}

#[test]
fn a_cursor_never_resumes_silently() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(reconnecting(relay.address), Q1);
    client.put(&queue, "a").unwrap();
    assert_eq!(text(client.get_with(&queue, &Get::new().browse_next())), "a");
    cut(&relay, &client);
    for get in [Get::new().browse_next(), Get::new().browse_next(), Get::new().under_cursor()] {
        assert_eq!(reason(client.get_with(&queue, &get)), Reason::NO_MSG_UNDER_CURSOR);
    }
    assert_eq!(client.browse(&queue).map(Result::unwrap).count(), 1);
}

#[test]
fn a_group_never_resumes_silently() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(reconnecting(relay.address), Q1);
    let (more, last) = (Put::new().in_group(), Put::new().last_in_group());
    let mut transaction = client.transaction().unwrap();
    transaction.put_with(&queue, "undone", more).unwrap();
    cut(&relay, &transaction);
    drop(transaction);
    // The backout ended that group, so a new one may begin.
    client.put_with(&queue, "one", more).unwrap();
    let reader = client.open(Q1, Access::GET).unwrap();
    let in_order = Get::new().options(mqlet::mqi::GetOptions::LOGICAL_ORDER);
    assert_eq!(text(client.get_with(&reader, &in_order)), "one");
    cut(&relay, &client);
    assert_eq!(reason(client.put_with(&queue, "two", last)), Reason::RECONNECT_INCOMPATIBLE);
    assert_eq!(reason(client.get_with(&reader, &in_order)), Reason::RECONNECT_INCOMPATIBLE);
}

#[test]
fn reconnecting_gives_up_in_time_and_takes_no_other_queue_manager_if_told_so() {
    let (active, other) = (start(""), builder("").name("QM2").start().unwrap());
    let relay = Relay::to(active.address());
    let settings = reconnecting(format!("{},{}", relay.address, other.address()));
    let settings = settings.set(mqlet::settings::Setting::Reconnect, "QMGR");
    let (mut client, queue) = open(settings.reconnect_timeout(3 * SHORT), Q1);
    drop(active);
    cut(&relay, &client);
    let error = client.put(&queue, "x").unwrap_err();
    assert_eq!((error.reason(), error.outcome()), (Reason::RECONNECT_FAILED, Outcome::NotDone));
    assert!(error.to_string().contains("another queue manager"), "{error}");
    assert!(contents(&other, Q1).is_empty());
}

#[test]
fn dropping_a_handle_or_a_transaction_never_reconnects() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(reconnecting(relay.address), Q1);
    let other = client.open(Q2, Access::PUT).unwrap();
    let mut transaction = client.transaction().unwrap();
    transaction.put(&queue, "undone").unwrap();
    relay.cut();
    std::thread::sleep(SHORT);
    drop((queue, transaction));
    client.close(other).unwrap();
    assert_eq!(relay.clients().len(), 1);
}

#[test]
fn an_interruption_ends_the_wait_between_rounds() {
    let server = start("");
    let relay = Relay::to(server.address());
    let settings = reconnecting(relay.address).reconnect_delays(&[(10 * LONG, SHORT)]);
    let (mut client, queue) = open(settings.reconnect_timeout(10 * LONG), Q1);
    let interrupter = client.interrupter();
    relay.hold(Way::Requests);
    let waiter = std::thread::spawn(move || client.transaction()?.get_wait(&queue, LONG));
    relay.wait_until_held();
    relay.cut();
    interrupter.interrupt();
    assert!(waiter.join().unwrap().unwrap_err().is_interrupted());
}

#[test]
fn a_set_does_not_take_the_rest_of_a_group_whose_start_the_old_connection_may_still_hold() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(reconnecting(relay.address), Q1);
    let set = QueueSet::new([&queue]);
    let take = |client: &mut Client| client.get_any(&set, &Get::new()).map(|got| Some(got?.1));
    client.put(&queue, "before").unwrap();
    client.put_with(&queue, "one", Put::new().in_group()).unwrap();
    client.put_with(&queue, "two", Put::new().last_in_group()).unwrap();
    assert_eq!(text(take(&mut client)), "before");

    // This stands for the old connection, which the relay would end too soon.
    let (mut old, held) = open(at(server.address()), Q1);
    let mut unit = old.transaction().unwrap();
    assert_eq!(text(unit.get(&held)), "one");
    cut(&relay, &client);
    assert!(take(&mut client).unwrap().is_none());
    unit.backout().unwrap();
    assert_eq!([(); 2].map(|()| text(take(&mut client))), ["one", "two"]);
}

#[test]
fn a_group_that_a_batch_committed_never_resumes_silently() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(reconnecting(relay.address), Q1);
    let mut sender = Sender::new(Q2, Q3, Ledger::new(7)).unwrap();
    client.resume_sender(&mut sender, 0).unwrap();
    sender.saved();
    let mut transaction = client.transaction().unwrap();
    transaction.put_with(&queue, "one", Put::new().in_group()).unwrap();
    transaction.commit_batch(&mut sender).unwrap();
    transaction.put1(Q2, "undone").unwrap();
    transaction.backout().unwrap();
    cut(&relay, &client);
    let last = client.put_with(&queue, "two", Put::new().last_in_group());
    assert_eq!(reason(last), Reason::RECONNECT_INCOMPATIBLE);
}
