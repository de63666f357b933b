//! Futures of the async client, dropped at every await point.

use std::collections::BTreeSet;

use mqlet_core::client::Get;
use mqlet_core::mqi::{GetOptions, Gmo, Md, Pmo, Reason, UNLIMITED};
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

/// What a put that is dropped can leave: whether the connection lives, and the outcome.
fn after_dropped_puts(is_safe: bool) -> BTreeSet<(bool, &'static str)> {
    let mut seen = BTreeSet::new();
    for polls in 0.. {
        let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
        let (mut client, queue) = connected(&world, &mut buffer, is_safe);
        let (mut md, mut pmo) = (Md::new(), Pmo::new());
        if poll_at_most(polls, client.put(&queue, &mut md, &mut pmo, b"data")).is_some() {
            break;
        }
        let is_usable = client.is_connected();
        let (outcome, allowed) = match finish(client.collect()) {
            Some(Ok(_)) => ("done", 1..=1),
            Some(Err(error)) if error.is_in_doubt() => ("in doubt", 0..=1),
            Some(Err(_)) | None => ("not done", 0..=0),
        };
        assert_eq!(finish(client.commit()).is_ok(), is_usable);
        assert!(allowed.contains(&world.drain(&QUEUE).len()), "{outcome} after {polls} polls");
        seen.insert((is_usable, outcome));
    }
    seen
}

#[test]
fn a_dropped_put_is_never_reported_wrongly() {
    let cancel_safe = [(true, "not done"), (false, "not done"), (true, "done")];
    assert_eq!(after_dropped_puts(true), cancel_safe.into());
    let others = cancel_safe.into_iter().chain([(false, "in doubt")]);
    assert_eq!(after_dropped_puts(false), others.collect());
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
