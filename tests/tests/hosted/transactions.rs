//! Only a commit makes work last.

use mqlet::mqi::{GetOptions, Md, Pmo, PutOptions};
use mqlet::{Get, Outcome, Put, UnitOfWork};

use super::relay::Relay;
use super::*;

#[test]
fn a_commit_moves_a_message_and_nothing_shows_before_it() {
    let server = start("");
    for flow in FLOWS {
        let (mut client, from) = open(at(server.address()).conversations(flow), Q1);
        let to = client.open(Q2, everything()).unwrap();
        client.put(&from, "order").unwrap();
        let mut transaction = client.transaction().unwrap();
        let message = transaction.get(&from).unwrap().unwrap();
        transaction.put(&to, &message).unwrap();
        assert!(contents(&server, Q2).is_empty());
        assert_eq!(reason(transaction.transaction()), Reason(2128));
        transaction.commit().unwrap();
        assert!(contents(&server, Q1).is_empty());
        assert_eq!(text(client.get(&to)), "order");
    }
}

#[test]
fn a_backout_or_a_drop_undoes_puts_and_counts_on_gets() {
    let server = start("");
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        client.put(&queue, "kept").unwrap();
        for count in 0..2 {
            let mut transaction = client.transaction().unwrap();
            assert_eq!(transaction.get(&queue).unwrap().unwrap().backout_count(), count);
            transaction.put(&queue, "undone").unwrap();
            if count == 0 {
                transaction.backout().unwrap();
            }
        }
        assert_eq!(client.get(&queue).unwrap().unwrap().backout_count(), 2);
        assert_eq!(client.depth(&queue).unwrap(), 0);
    }
}

#[test]
fn a_client_that_is_dropped_panics_or_leaks_its_guard_commits_nothing() {
    let server = start("");
    let (mut watcher, watched) = open(at(server.address()), Q1);
    for ending in ["drop", "panic", "disconnect"] {
        watcher.put(&watched, "kept").unwrap();
        let (mut client, queue) = open(at(server.address()), Q1);
        let worker = std::thread::spawn(move || {
            let mut transaction = client.transaction().unwrap();
            transaction.get(&queue).unwrap().unwrap();
            transaction.put(&queue, "undone").unwrap();
            assert_ne!(ending, "panic");
            std::mem::forget(transaction);
            if ending == "disconnect" {
                client.disconnect().unwrap();
            }
        });
        assert_eq!(worker.join().is_err(), ending == "panic");
        assert_eq!(text(watcher.get_wait(&watched, LONG)), "kept");
        assert_eq!(watcher.depth(&watched).unwrap(), 0);
    }
}

#[test]
fn the_mqi_begins_once_and_its_disconnect_commits() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    client.mqi().begin().unwrap();
    assert_eq!(reason(client.mqi().begin()), Reason(2128));
    let mut pmo = Pmo::new();
    pmo.set_options(PutOptions::SYNCPOINT);
    client.mqi().put(&queue, &mut Md::new(), &mut pmo, "x").unwrap();
    assert_eq!(client.mqi().unit_of_work(), UnitOfWork::Open);
    assert_eq!(reason(client.transaction()), Reason(2128));
    client.disconnect().unwrap();
    assert_eq!(contents(&server, Q1), ["x"]);
}

#[test]
fn a_syncpoint_option_that_no_guard_would_end_is_refused() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    let put = Put::new().options(PutOptions::SYNCPOINT);
    assert_eq!(reason(client.put_with(&queue, "x", put)), Reason::OPTIONS_ERROR);
    let get = Get::new().options(GetOptions::SYNCPOINT);
    assert_eq!(reason(client.get_with(&queue, &get)), Reason::OPTIONS_ERROR);
}

#[test]
fn an_asynchronous_put_that_failed_fails_the_commit() {
    let server = start("ALTER QLOCAL(DEV.QUEUE.1) MAXDEPTH(1)");
    let (mut client, queue) = open(at(server.address()), Q1);
    let mut transaction = client.transaction().unwrap();
    for _ in 0..2 {
        transaction.put_with(&queue, "x", Put::new().asynchronous()).unwrap();
    }
    assert_eq!(reason(transaction.commit()), Reason::BACKED_OUT);
    assert_eq!(client.depth(&queue).unwrap(), 0);
}

#[test]
fn a_lost_reply_leaves_in_doubt_exactly_what_may_have_lasted() {
    let server = start("");
    let relay = Relay::to(server.address());
    let ending = |error: mqlet::Error| (error.reason().0, error.outcome());

    let (mut client, queue) = open(at(relay.address), Q1);
    relay.lose_reply_after(0);
    let error = client.put(&queue, "put").unwrap_err();
    assert!(error.to_string().contains("may have taken effect"), "{error}");
    assert_eq!(ending(error), (2009, Outcome::InDoubt));
    assert_eq!(ending(client.put(&queue, "later").unwrap_err()), (2009, Outcome::NotDone));

    let (mut client, queue) = open(at(relay.address), Q1);
    let mut transaction = client.transaction().unwrap();
    relay.lose_reply_after(0);
    assert_eq!(ending(transaction.put(&queue, "undone").unwrap_err()), (2009, Outcome::NotDone));
    assert_eq!(ending(transaction.commit().unwrap_err()), (2003, Outcome::NotDone));

    let (mut client, queue) = open(at(relay.address), Q1);
    let mut transaction = client.transaction().unwrap();
    transaction.put(&queue, "committed").unwrap();
    relay.lose_reply_after(0);
    assert_eq!(ending(transaction.commit().unwrap_err()), (2009, Outcome::InDoubt));
    assert_eq!(contents(&server, Q1), ["put", "committed"]);
}
