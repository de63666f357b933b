//! The blocking and the async client: every call, and links that are narrow, closed or silent.

use mqlet_core::client::{
    Backout, Cause, Close, Commit, Connect, Disconnect, Get, Inquire, Open, Put, Put1, Set, Stat,
    Timeout,
};
use mqlet_core::mqi::{
    CloseOptions, GetOptions, Gmo, Md, Od, OpenOptions, Pmo, PutOptions, Reason, Selector, Sts,
};
use mqlet_embedded::{Config, Error, Instant, MIN_BUFFER_LEN, Object, Run};

use super::world::*;

/// Puts a message of `length` bytes, and gets it back twice.
pub async fn round_trip(client: &mut impl Run, length: usize) -> Result<(), Error> {
    let sent: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
    let (mut od, mut queue) = (Od::new(), Object::new());
    client.run(&mut Connect::new(&CONFIG)).await?;
    client.run(&mut Open::new(od.set_object_name(QUEUE), BOTH_WAYS, &mut queue)).await?;
    client.run(&mut Put::new(&queue, &mut Md::new(), &mut Pmo::new(), &sent)).await?;
    for end in [&mut Backout as &mut dyn mqlet_core::client::Call, &mut Commit] {
        let (mut md, mut gmo, mut got) = (Md::new(), Gmo::new(), vec![0; length]);
        gmo.set_options(GetOptions::SYNCPOINT);
        client.run(&mut Get::new(&mut queue, &mut md, &mut gmo, got.as_mut_slice())).await?;
        assert_eq!(got, sent);
        client.run(end).await?;
    }
    client.run(&mut Close::new(&mut queue, CloseOptions::NONE)).await?;
    client.run(&mut Disconnect).await.map(drop)
}

/// Runs a round trip on either client, over a link that `prepare` has set up.
fn attempt(is_async: bool, length: usize, prepare: impl Fn(&mut Cue)) -> (Result<(), Error>, Cue) {
    let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
    let link = world.link();
    let cue = link.cue.clone();
    prepare(&mut cue.borrow_mut());
    let result = match is_async {
        true => finish(round_trip(&mut Async::new(link, world.clone(), &mut buffer), length)),
        false => finish(round_trip(&mut Blocking::new(link, world.clone(), &mut buffer), length)),
    };
    assert!(world.millis() <= u64::from(CONFIG.timeouts.request), "it waited {}", world.millis());
    (result, cue.take())
}

#[test]
fn a_link_of_one_byte_at_a_time_carries_the_same_bytes() {
    let (result, wide) = attempt(false, 1_000, |_| {});
    assert_eq!(result, Ok(()));
    for is_async in [false, true] {
        let (result, narrow) = attempt(is_async, 1_000, |cue| cue.is_narrow = true);
        assert_eq!(result, Ok(()));
        assert!(narrow.written == wide.written);
    }
}

#[test]
fn a_message_of_many_segments_passes_through_the_smallest_buffer() {
    for is_async in [false, true] {
        assert_eq!(attempt(is_async, 100_000, |_| {}).0, Ok(()));
    }
}

#[test]
fn a_link_that_closes_or_goes_silent_at_any_step_ends_the_call() {
    // A disconnect is done before the last segment, which only says goodbye.
    let length = attempt(false, 10, |_| {}).1.moved - 48;
    // No segment is shorter than 28 bytes, so each is met.
    for limit in (0..length).step_by(27) {
        for (is_async, is_silent) in [(false, false), (false, true), (true, false), (true, true)] {
            let (result, _) = attempt(is_async, 10, |cue| {
                (cue.fails_after, cue.is_silent) = (Some(limit), is_silent);
            });
            let cause = result.expect_err("the link failed").cause;
            let is_right =
                matches!((cause, is_silent), (Cause::Timeout(_), true) | (Cause::Transport, false));
            assert!(is_right, "{cause:?} after {limit} bytes");
        }
    }
}

#[test]
fn idling_keeps_a_connection_alive_and_finds_a_dead_one() {
    const HOUR: u64 = 3_600_000;
    macro_rules! check {
        ($client:ident $($await:tt)*) => {
            finish(async {
                let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
                let link = world.link();
                let cue = link.cue.clone();
                let mut client = $client::new(link, world.clone(), &mut buffer);
                client.connect(&Config { heartbeat: 60, ..CONFIG })$($await)*.unwrap();
                assert_eq!(client.idle(Instant(HOUR))$($await)*, Ok(()));
                assert_eq!(world.millis(), HOUR);
                client.commit()$($await)*.unwrap();

                let limit = cue.borrow().moved + 28;
                cue.borrow_mut().fails_after = Some(limit);
                cue.borrow_mut().is_silent = true;
                let error = client.idle(Instant(2 * HOUR))$($await)*.unwrap_err();
                assert_eq!(error.cause, Cause::Timeout(Timeout::Heartbeat));
                assert!(!client.is_connected());
            })
        };
    }
    check!(Blocking);
    check!(Async.await);
}

/// The calls that a round trip leaves out. The client's buffer must have room for MQPUT1.
pub async fn check_other_calls(client: &mut impl Run, world: &World) -> Result<(), Error> {
    world.administer("SET AUTHREC PROFILE(DEV.**) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(SET)");
    let (mut od, mut queue, mut depth) = (Od::new(), Object::new(), [0]);
    od.set_object_name(QUEUE);
    client.run(&mut Connect::new(&CONFIG)).await?;
    client.run(&mut Put1::new(&mut od, &mut Md::new(), &mut Pmo::new(), b"one")).await?;
    let options = OpenOptions::INQUIRE | OpenOptions::SET | OpenOptions::OUTPUT;
    client.run(&mut Open::new(&mut od, options, &mut queue)).await?;
    let selectors = [Selector::IA_CURRENT_Q_DEPTH];
    client.run(&mut Inquire::new(&queue, &selectors, &mut depth, &mut [])).await?;
    assert_eq!(depth, [1]);

    client.run(&mut Set::new(&queue, &[Selector::IA_INHIBIT_PUT], &[1], &[])).await?;
    let mut pmo = put_options(PutOptions::SYNCPOINT | PutOptions::ASYNC_RESPONSE);
    client.run(&mut Put::new(&queue, &mut Md::new(), &mut pmo, b"two")).await?;
    let mut status = Sts::new();
    client.run(&mut Stat::new(&mut status)).await?;
    assert_eq!(status.reason(), Reason::PUT_INHIBITED);
    assert_eq!(world.drain(&QUEUE), [b"one"]);
    Ok(())
}

#[test]
fn each_client_offers_the_calls_that_a_round_trip_leaves_out() {
    let (world, mut buffer) = (World::new(), [0; 1024]);
    let mut client = Blocking::new(world.link(), world.clone(), &mut buffer);
    assert_eq!(finish(check_other_calls(&mut client, &world)), Ok(()));
    let world = World::new();
    let mut client = Async::new(world.link(), world.clone(), &mut buffer);
    assert_eq!(finish(check_other_calls(&mut client, &world)), Ok(()));
}

/// They fit in one array, so they are of one type, whose code is in flash once.
#[test]
fn clients_with_buffers_of_two_sizes_are_the_same_code() {
    let (world, mut small, mut large) = (World::new(), [0; 1024], [0; 4096]);
    for mut client in [
        Blocking::new(world.link(), world.clone(), &mut small),
        Blocking::new(world.link(), world.clone(), &mut large),
    ] {
        assert_eq!(finish(round_trip(&mut client, 5_000)), Ok(()));
    }
}

#[test]
fn a_client_gives_its_transport_back_and_commits_nothing() {
    let (world, mut buffer) = (World::new(), [0; MIN_BUFFER_LEN]);
    async fn begin(client: &mut impl Run) -> Result<(), Error> {
        let (mut od, mut queue) = (Od::new(), Object::new());
        client.run(&mut Connect::new(&CONFIG)).await?;
        let exclusive = OpenOptions::OUTPUT | OpenOptions::INPUT_EXCLUSIVE;
        client.run(&mut Open::new(od.set_object_name(QUEUE), exclusive, &mut queue)).await?;
        let mut pmo = put_options(PutOptions::SYNCPOINT);
        client.run(&mut Put::new(&queue, &mut Md::new(), &mut pmo, b"x")).await.map(drop)
    }
    for is_async in [false, true] {
        let link = world.link();
        let cue = link.cue.clone();
        let (moved, link) = if is_async {
            let mut client = Async::new(link, world.clone(), &mut buffer);
            finish(begin(&mut client)).unwrap();
            (cue.borrow().moved, client.into_transport())
        } else {
            let mut client = Blocking::new(link, world.clone(), &mut buffer);
            finish(begin(&mut client)).unwrap();
            (cue.borrow().moved, client.into_transport())
        };
        assert_eq!(link.cue.borrow().moved, moved);
        let rival = world.session(|client, _| {
            client.open_queue(&QUEUE, OpenOptions::INPUT_SHARED, &mut Object::new())
        });
        assert_eq!(rival.unwrap_err().reason, Reason::OBJECT_IN_USE, "the link is still open");
        drop(link);
        assert!(world.drain(&QUEUE).is_empty());
    }
}
