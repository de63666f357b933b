//! What one client may cost the others, and what comes before a password.

use std::io::IoSlice;

use mqlet_qmgr::channel::{ChannelId, Limits};
use mqlet_qmgr::engine::Config;

use super::*;

const MEBIBYTE: usize = 1 << 20;

fn bench_with(change: impl FnOnce(&mut Limits)) -> Bench {
    let mut limits = Limits::default();
    change(&mut limits);
    Bench::with(Config::new(1), limits)
}

fn large_put() -> Vec<Vec<u8>> {
    cut_up(&put(PutOptions::NO_SYNCPOINT, &vec![0; MEBIBYTE]), 32_000)
}

fn unread(bench: &mut Bench, id: ChannelId) -> usize {
    bench.channels.flush(bench.now).unwrap();
    let mut slices = [IoSlice::new(&[]); 1000];
    bench.channels.output(id, &mut slices);
    slices.iter().map(|slice| slice.len()).sum()
}

/// A get with room for any message.
fn large_get() -> Vec<u8> {
    let gmo = Gmo::new().set_options(GetOptions::NO_SYNCPOINT).clone();
    call(SegmentType::MQGET, Verb::Get { md: Md::new(), gmo, length: i32::MAX }, &[])
}

#[test]
fn replies_that_wait_for_the_store_count_as_unread() {
    let mut bench = Bench::new(None);
    let id = bench.open(1);
    for _ in 0..5 {
        exchange!(bench, id: large_put().concat() => ["MQPUT 0"]);
    }
    bench.store.fail_writes(Some(StoreError::Full));
    exchange!(bench, id: large_get().repeat(3) => ["MQGET 2102"; 3]);
    bench.store.fail_writes(None);
    bench.send(id, &large_get().repeat(5));
    assert_eq!(unread(&mut bench, id) / MEBIBYTE, 1);
    assert_eq!(bench.read(id).len() / MEBIBYTE, 5);
}

#[test]
fn when_too_much_is_in_transit_the_slowest_client_is_ended() {
    let mut bench = bench_with(|limits| limits.in_transit = 7 * MEBIBYTE / 2);
    let [idle, reader, first, second, quick] = [10, 1, 10, 10, 10].map(|it| bench.open(it));
    exchange!(bench, quick: large_put().concat() => ["MQPUT 0"]);
    bench.send(reader, &large_get());
    for hog in [first, second] {
        bench.wait(1);
        exchange!(bench, hog: large_put().split_last().unwrap().1.concat() => NOTHING);
    }
    let ended = |bench: &Bench| [reader, first, second].map(|id| bench.channels.should_close(id));
    assert_eq!(ended(&bench), [false; 3]);
    bench.wait(1);
    large_put().iter().for_each(|segment| bench.send(quick, segment));
    exchange!(bench, quick: => ["MQPUT 0"]);
    assert_eq!(ended(&bench), [true, false, false]);
    exchange!(bench, idle: put_now("served") => ["MQPUT 0"]);
}

#[test]
fn nothing_is_kept_for_a_client_that_has_not_connected() {
    let mut bench = Bench::new(Some("secret"));
    let [flooding, late] = [(); 2].map(|()| bench.negotiate(12, 10));
    bench.send(flooding, &heartbeat().repeat(3000));
    assert!(bench.channels.should_close(flooding));
    bench.send(late, &heartbeat());
    bench.wait(30);
    assert!(bench.channels.should_close(late));
}

#[test]
fn a_socket_that_has_not_connected_makes_room_and_one_that_has_keeps_its_own() {
    let mut bench = bench_with(|limits| limits.connections = 2);
    let (first, silent) = (bench.open(10), bench.accept());
    let second = bench.open(10);
    assert!(bench.channels.should_close(silent));
    bench.cut(silent);
    for refused in [bench.accept(), bench.accept()] {
        exchange!(bench, refused: => ["STATUS 22"]);
    }
    exchange!(bench, first: put_now("one") => ["MQPUT 0"]);
    exchange!(bench, second: put_now("two") => ["MQPUT 0"]);
}

#[test]
fn a_call_that_arrives_a_little_at_a_time_ends_after_ten_minutes() {
    let mut bench = Bench::new(None);
    let id = bench.open(10);
    for segment in &large_put()[..24] {
        exchange!(bench, id: segment => NOTHING);
        bench.wait(25);
    }
    exchange!(bench, id: => ["STATUS 8"]);
}

#[test]
fn dynamic_queues_have_a_limit() {
    let count = Bench::new(None).channels.engine().objects(ObjectType::Q).count();
    let mut bench = Bench::with(Config { most_queues: count, ..Config::new(1) }, Limits::default());
    let (id, mut od) = (bench.open(10), Od::new());
    od.set_object_name(Name::literal("SYSTEM.JMS.TEMPQ.MODEL"));
    let verb = Verb::Open { od, records: &[], options: OpenOptions::OUTPUT, fopa: Fopa::new() };
    bench.send(id, &call(SegmentType::MQOPEN, verb, &[]).repeat(count));
    let replies = bench.trace(id);
    assert_eq!([&replies[0], &replies[count - 1]], ["MQOPEN 0", "MQOPEN 2102"]);
}

#[test]
fn no_call_is_answered_before_a_right_password() {
    let bare = (0x82..=0xaa).map(|kind| call(SegmentType(kind), Verb::Bare, &[0; 300]));
    let whole = [
        open(OpenOptions::OUTPUT),
        put_now("one"),
        large_put().remove(0),
        get(GetOptions::NONE, 0),
        request(2, WAITING, GetOptions::NONE, 0),
    ];
    let mut bench = Bench::new(Some("secret"));
    for segment in bare.chain(whole) {
        for before in [vec![], login(b"secret"), connect(), [login(b"wrong"), connect()].concat()] {
            let id = bench.negotiate(12, 10);
            bench.send(id, &before);
            assert!(!bench.trace(id).contains(&"MQCONN 0".into()));
            bench.send(id, &segment);
            assert!(matches!(&bench.trace(id)[..], [only] if only.starts_with("STATUS")));
            assert!(bench.channels.should_close(id));
            bench.cut(id);
            bench.wait(2);
        }
    }
}

#[test]
fn a_socket_that_guesses_passwords_keeps_nobody_out() {
    let mut bench = Bench::new(Some("secret"));
    let [guesser, honest] = [(); 2].map(|()| bench.negotiate(12, 10));
    let guesses = [login(b"wrong"), connect()].concat().repeat(20);
    exchange!(bench, guesser: guesses => ["STATUS 0", "MQCONN 2035", "STATUS 0"]);
    exchange!(bench, honest: login(b"secret"), connect() => ["STATUS 0"]);
    bench.wait(1);
    exchange!(bench, honest: => ["MQCONN 0"]);
    exchange!(bench, guesser: => NOTHING);
}

#[test]
fn one_ipv6_network_has_one_try_at_a_time() {
    let mut bench = Bench::new(Some("secret"));
    for (address, waits) in
        [("[2001:db8::1]:1", false), ("[2001:db8::2]:1", true), ("[2001:db8:1::1]:1", false)]
    {
        bench.peer.address = address.parse().unwrap();
        let id = bench.negotiate(12, 10);
        bench.send(id, &[login(b"wrong"), connect()].concat());
        assert_eq!(bench.trace(id).len(), if waits { 1 } else { 2 }, "{address}");
    }
}
