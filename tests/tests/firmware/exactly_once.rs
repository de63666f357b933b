//! The rules of the exactly-once sender.

use mqlet_core::client::exactly_once::{Conflict, Ledger, Sender};
use mqlet_core::client::{Cause, Peer};
use mqlet_core::mqi::{Completion, Md, Persistence, PutOptions, Reason, UNLIMITED};
use mqlet_embedded::outbox::Route;
use mqlet_embedded::{Error, Reply};

use super::world::*;

const EPOCH: u64 = 0x0102_0304_0506_0708;

fn resume(client: &mut Blocking<'_>, peer: &Peer, ledger: &Ledger) -> Result<Sender, Error> {
    let mut sender = Sender::new(ledger.clone());
    client.run(&mut sender.resume(&ROUTE, peer, 100))?;
    sender.saved();
    Ok(sender)
}

fn put(client: &mut Blocking<'_>, sender: &mut Sender, number: u8) -> Result<Reply, Error> {
    let mut md = Md::new();
    md.set_persistence(Persistence::NOT_PERSISTENT).set_expiry(10);
    client.run(&mut sender.put(number.into(), &mut md, &[number]))
}

/// Delivers one message on a new connection, and gives the ledger after it.
fn deliver(world: &World, ledger: &Ledger, number: u8) -> Ledger {
    world.session(|client, peer| {
        let mut sender = resume(client, peer, ledger).unwrap();
        put(client, &mut sender, number).unwrap();
        client.run(&mut sender.commit()).unwrap();
        sender.ledger().clone()
    })
}

#[track_caller]
fn assert_conflict(world: &World, ledger: &Ledger, conflict: Conflict) {
    // The second time shows that the first changed nothing.
    for _ in 0..2 {
        let cause = world.session(|client, peer| resume(client, peer, ledger).unwrap_err().cause);
        assert_eq!(cause, Cause::Conflict(conflict));
    }
}

#[test]
fn messages_and_marker_are_persistent_and_never_expire() {
    let world = World::new();
    deliver(&world, &Ledger::new(EPOCH), 9);
    let marker = b"MQLETMK\x01\x01\x02\x03\x04\x05\x06\x07\x08\0\0\0\0\0\0\0\x09";
    for (queue, expected) in [(QUEUE, &[9][..]), (MARKER, marker)] {
        let [(md, data)] = &world.drain_described(&queue)[..] else { panic!("not one message") };
        assert_eq!((md.persistence(), md.expiry()), (Persistence::PERSISTENT, UNLIMITED));
        assert_eq!(data, expected);
    }
}

#[test]
fn an_old_connection_that_may_yet_commit_keeps_a_new_one_out() {
    let world = World::new();
    let saved = world.session(|old, peer| {
        let mut sender = resume(old, peer, &Ledger::new(EPOCH)).unwrap();
        let saved = sender.ledger().clone();
        put(old, &mut sender, 1).unwrap();
        let error = world.session(|new, peer| resume(new, peer, &saved).unwrap_err());
        assert_eq!(error.reason, Reason::OBJECT_IN_USE);
        old.run(&mut sender.commit()).unwrap();
        saved
    });
    assert_eq!(world.session(|new, peer| resume(new, peer, &saved).unwrap().last_put()), 1);
}

#[test]
fn another_queue_manager_of_the_same_name_stops_the_sending() {
    let ledger = deliver(&World::new(), &Ledger::new(EPOCH), 1);
    let other = World::born_at(1_900_000_000_000);
    assert_conflict(&other, &ledger, Conflict::OtherQueueManager);
    deliver(&other, &ledger.start_over(2), 2);
    assert_eq!(other.drain(&QUEUE), [[2]]);
}

#[test]
fn a_marker_that_has_vanished_or_gone_back_stops_the_sending() {
    let world = World::new();
    let ledger = deliver(&world, &Ledger::new(EPOCH), 1);
    let backup = world.drain(&MARKER).remove(0);
    assert_conflict(&world, &ledger, Conflict::MarkerVanished);
    world.put(&MARKER, &backup);
    let ledger = deliver(&world, &ledger, 2);
    world.drain(&MARKER);
    world.put(&MARKER, &backup);
    assert_conflict(&world, &ledger, Conflict::MarkerBehind);
}

#[test]
fn a_stray_message_on_the_marker_queue_stops_the_sending_and_is_kept() {
    for stray in [&b"short"[..], &[0; 24], &[0; 500]] {
        let world = World::new();
        world.put(&MARKER, stray);
        assert_conflict(&world, &Ledger::new(EPOCH), Conflict::StrayMessage);
        assert_eq!(world.drain(&MARKER), [stray]);
        let ledger = deliver(&world, &Ledger::new(EPOCH), 1);
        world.put(&MARKER, stray);
        assert_conflict(&world, &ledger, Conflict::StrayMessage);
    }
}

#[test]
fn a_new_store_skips_nothing_and_stops_the_old_one() {
    let world = World::new();
    let old = deliver(&world, &Ledger::new(EPOCH), 50);
    assert_conflict(&world, &Ledger::new(EPOCH), Conflict::StoreBehind);
    deliver(&world, &Ledger::new(EPOCH + 1), 1);
    assert_eq!(world.drain(&QUEUE), [[50], [1]]);
    assert_conflict(&world, &old, Conflict::OtherStore);
}

#[test]
fn a_marker_beyond_the_last_message_of_the_store_stops_the_sending() {
    let world = World::new();
    let backup = deliver(&world, &Ledger::new(EPOCH), 1);
    deliver(&world, &backup, 101);
    assert_conflict(&world, &backup, Conflict::StoreBehind);
}

#[test]
fn nothing_is_put_before_the_ledger_is_saved_or_under_a_number_that_was_used() {
    World::new().session(|client, peer| {
        let mut sender = Sender::new(Ledger::new(EPOCH));
        assert_eq!(put(client, &mut sender, 1).unwrap_err().cause, Cause::Misuse);
        client.run(&mut sender.resume(&ROUTE, peer, 0)).unwrap();
        assert_eq!(put(client, &mut sender, 1).unwrap_err().cause, Cause::Misuse);
        sender.saved();
        put(client, &mut sender, 1).unwrap();
        assert_eq!(put(client, &mut sender, 1).unwrap_err().reason, Reason::MSG_SEQ_NUMBER_ERROR);
    });
}

#[test]
fn no_other_call_can_commit_a_batch_without_its_marker() {
    let world = World::new();
    world.session(|client, peer| {
        let mut sender = resume(client, peer, &Ledger::new(EPOCH)).unwrap();
        let mut second = Sender::new(Ledger::new(2));
        let route = Route { marker: "DEV.QUEUE.3".parse().unwrap(), ..ROUTE };
        client.run(&mut second.resume(&route, peer, 0)).unwrap();
        second.saved();

        put(client, &mut sender, 1).unwrap();
        assert_eq!(put(client, &mut second, 1).unwrap_err().reason, Reason::UOW_IN_PROGRESS);
        assert_eq!(client.commit().unwrap_err().reason, Reason::BACKED_OUT);
        assert_eq!(put(client, &mut sender, 2).unwrap_err().reason, Reason::BACKED_OUT);
        assert_eq!(sender.last_put(), 0);
        put(client, &mut sender, 1).unwrap();
        assert_eq!(client.disconnect().unwrap_err().reason, Reason::BACKED_OUT);
    });
    assert!(world.drain(&QUEUE).is_empty());
}

#[test]
fn two_senders_of_one_epoch_do_not_commit_each_others_batch() {
    let world = World::new();
    world.session(|client, peer| {
        let mut first = resume(client, peer, &Ledger::new(EPOCH)).unwrap();
        let mut second = Sender::new(Ledger::new(EPOCH));
        let route = Route { marker: "DEV.QUEUE.3".parse().unwrap(), ..ROUTE };
        client.run(&mut second.resume(&route, peer, 0)).unwrap();
        second.saved();
        put(client, &mut first, 1).unwrap();
        assert_eq!(client.run(&mut second.commit()).unwrap_err().reason, Reason::UOW_IN_PROGRESS);
    });
    assert!(world.drain(&QUEUE).is_empty());
}

#[test]
fn a_put_whose_failure_leaves_doubt_cannot_be_repeated_in_its_batch() {
    let (world, mut buffer) = (World::new(), [0; 1024]);
    let link = world.link();
    let cue = link.cue.clone();
    let mut client = Blocking::new(link, world.clone(), &mut buffer);
    let peer = client.connect(&CONFIG).unwrap();
    let mut sender = resume(&mut client, &peer, &Ledger::new(EPOCH)).unwrap();
    // The two codes follow the segment's header of 36 bytes and the length of the reply.
    let codes = [Completion::FAILED.0, Reason::UNEXPECTED_ERROR.0].map(i32::to_le_bytes).concat();
    cue.borrow_mut().forged.extend([None; 40].into_iter().chain(codes.into_iter().map(Some)));
    assert_eq!(put(&mut client, &mut sender, 1).unwrap_err().reason, Reason::UNEXPECTED_ERROR);
    assert!(put(&mut client, &mut sender, 1).is_err() && !client.is_connected());
    drop(client);
    deliver(&world, sender.ledger(), 1);
    assert_eq!(world.drain(&QUEUE), [[1]]);
}

#[test]
fn a_put_that_was_given_up_ends_its_batch() {
    for polls in 1.. {
        let (world, mut buffer) = (World::new(), [0; 1024]);
        let mut client = Async::new(world.link(), world.clone(), &mut buffer);
        let peer = finish(client.connect(&CONFIG)).unwrap();
        let (mut sender, mut md) = (Sender::new(Ledger::new(EPOCH)), Md::new());
        finish(client.run(&mut sender.resume(&ROUTE, &peer, 1))).unwrap();
        sender.saved();
        if poll_at_most(polls, client.run(&mut sender.put(1, &mut md, &[1]))).is_some() {
            return assert!(polls > 2);
        }
        finish(client.run(&mut sender.put(1, &mut md, &[1]))).unwrap_err();
        assert!(!client.is_connected());
        drop(client);
        deliver(&world, sender.ledger(), 1);
        assert_eq!(world.drain(&QUEUE), [[1]]);
    }
}

#[test]
fn a_resume_never_commits_the_callers_own_work() {
    let world = World::new();
    world.session(|client, peer| {
        let (queue, mut pmo) =
            (open(client, &QUEUE, BOTH_WAYS), put_options(PutOptions::SYNCPOINT));
        client.put(&queue, &mut Md::new(), &mut pmo, b"undecided").unwrap();
        let error = resume(client, peer, &Ledger::new(EPOCH)).unwrap_err();
        assert_eq!(error.reason, Reason::UOW_IN_PROGRESS);
    });
    assert!(world.drain(&QUEUE).is_empty());
}

#[test]
fn no_batch_is_committed_over_a_marker_that_is_not_its_own() {
    let world = World::new();
    let ledger = deliver(&world, &Ledger::new(EPOCH), 1);
    let older = world.drain(&MARKER).remove(0);
    world.put(&MARKER, &older);
    world.session(|client, peer| {
        let mut sender = resume(client, peer, &ledger).unwrap();
        world.put(&MARKER, &older);
        put(client, &mut sender, 2).unwrap();
        client.run(&mut sender.commit()).unwrap();
        put(client, &mut sender, 3).unwrap();
        let cause = client.run(&mut sender.commit()).unwrap_err().cause;
        assert_eq!(cause, Cause::Conflict(Conflict::StrayMessage));
        assert!(!client.is_connected());
        sender.saved();
        assert_eq!(put(client, &mut sender, 4).unwrap_err().cause, Cause::Misuse);
    });
    assert_eq!(world.drain(&QUEUE), [[1], [2]]);
}

#[test]
fn a_first_put_that_is_refused_begins_no_batch() {
    let world = World::new();
    world.session(|client, peer| {
        let mut sender = resume(client, peer, &Ledger::new(EPOCH)).unwrap();
        put(client, &mut sender, 0).unwrap_err();
        client.commit().unwrap();
        put(client, &mut sender, 1).unwrap();
        assert_eq!(client.commit().unwrap_err().reason, Reason::BACKED_OUT);
    });
    assert!(world.drain(&QUEUE).is_empty());
}

#[test]
fn a_store_that_has_dropped_all_it_delivered_resumes_and_starts_over_from_there() {
    let world = World::new();
    let ledger = deliver(&world, &Ledger::new(EPOCH), 7);
    for ledger in [ledger.clone(), ledger.start_over(2)] {
        let mut sender = Sender::new(ledger);
        world.session(|client, peer| client.run(&mut sender.resume(&ROUTE, peer, 0))).unwrap();
        assert_eq!(sender.last_put(), 7);
    }
}

#[test]
fn a_queue_manager_that_gives_no_id_is_known_by_its_name() {
    let world = World::new();
    let named = |peer: &Peer, name: &str| {
        let mut peer = peer.clone();
        (peer.id, peer.name) = (Default::default(), name.parse().unwrap());
        peer
    };
    let first =
        world.session(|client, peer| resume(client, &named(peer, "A"), &Ledger::new(EPOCH)));
    let ledger = first.unwrap().ledger().clone();
    let second = world.session(|client, peer| resume(client, &named(peer, "B"), &ledger));
    assert_eq!(second.unwrap_err().cause, Cause::Conflict(Conflict::OtherQueueManager));
}

#[test]
fn a_batch_that_can_never_commit_does_not_ask_for_the_same_put_for_ever() {
    let world = World::new();
    world.session(|client, peer| {
        let mut sender = resume(client, peer, &Ledger::new(EPOCH)).unwrap();
        put(client, &mut sender, 1).unwrap();
        client.connection().doom();
        let reasons = [(); 2].map(|()| put(client, &mut sender, 2).unwrap_err().reason);
        assert_eq!(reasons, [Reason::BACKED_OUT, Reason::FUNCTION_ERROR]);
        assert!(!client.is_connected());
    });
    assert!(world.drain(&QUEUE).is_empty());
}
