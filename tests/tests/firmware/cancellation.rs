//! Futures of the async client, dropped at every await point.

use std::collections::BTreeSet;

use mqlet_core::client::Get;
use mqlet_core::mqi::{
    CloseOptions, GetOptions, Gmo, Md, OpenOptions, Pmo, PutOptions, Reason, UNLIMITED,
};
use mqlet_embedded::{MIN_BUFFER_LEN, Object};

use super::world::*;

fn connected<'b>(world: &World, buffer: &'b mut [u8], is_safe: bool) -> (Async<'b>, Object) {
    let mut client = Async::new(world.link(), world.clone(), buffer);
    if is_safe {
        client = client.with_cancel_safe_writes();
    }
    let mut queue = Object::new();
    finish(client.connect(&CONFIG)).unwrap();
    finish(client.open_queue(&QUEUE, BOTH_WAYS, &mut queue)).unwrap();
    (client, queue)
}

/// Calls that change the queue for good.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lasting {
    Put,
    Get,
    Commit,
}

/// What a call that is dropped can leave: whether the connection lives, and the outcome.
fn after_dropping(call: Lasting, is_safe: bool) -> BTreeSet<(bool, &'static str)> {
    let mut seen = BTreeSet::new();
    for polls in 0.. {
        let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
        world.put(&QUEUE, b"there");
        let (mut client, mut queue) = connected(&world, &mut buffer, is_safe);
        let md = &mut Md::new();
        let ended = match call {
            Lasting::Put => poll_at_most(polls, client.put(&queue, md, &mut Pmo::new(), b"data")),
            Lasting::Get => {
                poll_at_most(polls, client.get(&mut queue, md, &mut Gmo::new(), &mut [0; 8]))
            }
            Lasting::Commit => {
                let mut pmo = put_options(PutOptions::SYNCPOINT);
                finish(client.put(&queue, md, &mut pmo, b"data")).unwrap();
                poll_at_most(polls, client.commit())
            }
        };
        if ended.is_some() {
            break;
        }
        let is_usable = client.is_connected();
        let (outcome, allowed) = match finish(client.collect()) {
            Some(Ok(_)) => ("done", 1..=1),
            Some(Err(error)) if error.is_in_doubt() => ("in doubt", 0..=1),
            Some(Err(_)) | None => ("not done", 0..=0),
        };
        assert_eq!(finish(client.backout()).is_ok(), is_usable);
        drop(client);
        let changes = world.drain(&QUEUE).len().abs_diff(1);
        assert!(allowed.contains(&changes), "{call:?}: {outcome} after {polls} polls");
        seen.insert((is_usable, outcome));
    }
    seen
}

#[test]
fn a_dropped_put_is_never_reported_wrongly() {
    let cancel_safe = [(true, "not done"), (false, "not done"), (true, "done")];
    assert_eq!(after_dropping(Lasting::Put, true), cancel_safe.into());
    let others = cancel_safe.into_iter().chain([(false, "in doubt")]);
    assert_eq!(after_dropping(Lasting::Put, false), others.collect());
}

#[test]
fn a_dropped_commit_is_never_reported_wrongly() {
    let cancel_safe = [(true, "not done"), (true, "done")];
    assert_eq!(after_dropping(Lasting::Commit, true), cancel_safe.into());
    let others = cancel_safe.into_iter().chain([(false, "in doubt")]);
    assert_eq!(after_dropping(Lasting::Commit, false), others.collect());
}

#[test]
fn a_dropped_get_outside_syncpoint_never_takes_its_message_silently() {
    for is_safe in [false, true] {
        let expected = [(true, "not done"), (false, "in doubt")];
        assert_eq!(after_dropping(Lasting::Get, is_safe), expected.into());
    }
}

#[test]
fn a_dropped_get_under_syncpoint_never_lets_its_message_be_consumed() {
    for is_safe in [false, true] {
        for polls in 0.. {
            let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
            world.put(&QUEUE, &[7; 2_000]);
            let (mut client, mut queue) = connected(&world, &mut buffer, is_safe);
            let (mut md, mut gmo, mut data) = (Md::new(), Gmo::new(), [0; 2_000]);
            gmo.set_options(GetOptions::SYNCPOINT);
            if poll_at_most(polls, client.get(&mut queue, &mut md, &mut gmo, &mut data)).is_some() {
                break;
            }
            _ = finish(client.commit());
            drop(client);
            assert_eq!(world.drain(&QUEUE).len(), 1, "after {polls} polls");
        }
    }
}

#[test]
fn a_get_that_was_started_goes_on_however_often_its_wait_is_dropped() {
    let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
    let (mut client, mut queue) = connected(&world, &mut buffer, true);
    let (mut md, mut gmo, mut data) = (Md::new(), Gmo::new(), [0; 4]);
    gmo.set_options(GetOptions::WAIT).set_wait_interval(UNLIMITED);
    let mut get = Get::new(&mut queue, &mut md, &mut gmo, &mut data);

    let mut running = finish(client.start(&mut get)).unwrap();
    assert!((0..50).all(|_| poll_at_most(2, running.wait()).is_none()));
    running.interrupt();
    assert_eq!(finish(running.wait()).unwrap_err().reason, Reason::NO_MSG_AVAILABLE);
    drop(running);

    let mut running = finish(client.start(&mut get)).unwrap();
    assert!((0..50).all(|_| poll_at_most(2, running.wait()).is_none()));
    world.put(&QUEUE, b"late");
    assert!((0..50).find_map(|_| poll_at_most(2, running.wait())).unwrap().is_ok());
    drop(running);
    assert_eq!(&data, b"late");
}

#[test]
fn a_dropped_close_leaves_nothing_open() {
    // Only a dynamic queue can be deleted by closing it.
    let refused = Err(Reason::OPTION_NOT_VALID_FOR_TYPE);
    for (options, expected) in [(CloseOptions::NONE, Ok(())), (CloseOptions::DELETE, refused)] {
        for polls in 1.. {
            let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
            let (mut client, mut queue) = connected(&world, &mut buffer, true);
            if poll_at_most(polls, client.close(&mut queue, options)).is_some() {
                break;
            }
            let ended = finish(client.collect());
            let exclusive = client.open_queue(&QUEUE, OpenOptions::INPUT_EXCLUSIVE, &mut queue);
            assert_eq!(finish(exclusive).map(drop), Ok(()), "{options:?} after {polls} polls");
            assert_eq!(ended.map(|it| it.map(drop).map_err(|error| error.reason)), Some(expected));
        }
    }
}

#[test]
fn a_call_that_is_dropped_behind_another_does_not_get_its_result() {
    let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
    let (mut client, queue) = connected(&world, &mut buffer, true);
    // Two writes, and the flush has begun.
    assert!(
        poll_at_most(4, client.put(&queue, &mut Md::new(), &mut Pmo::new(), b"sent")).is_none()
    );
    assert!(poll_at_most(1, client.put(&queue, &mut Md::new(), &mut Pmo::new(), b"not")).is_none());
    assert_eq!(finish(client.collect()), None);
    assert_eq!(world.drain(&QUEUE), [b"sent"]);
}
