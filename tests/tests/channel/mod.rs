//! The server's channel, as packet traces. Numbers are those of reasons, status codes and notices.

use mqlet_core::mqi::*;
use mqlet_core::wire::*;
use mqlet_qmgr::mqsc;
use mqlet_qmgr::store::StoreError;
use mqlet_tests::server_checks::*;

const NOTHING: [&str; 0] = [];
const WAITING: RequestFlags = RequestFlags::GET;
const CONFIRMING: RequestFlags = RequestFlags(0x0e);
const LISTENING: RequestFlags = RequestFlags::TRANSACTION_ALLOWED;

/// Sends the segments, and checks all that comes back.
macro_rules! exchange {
    ($bench:ident, $id:ident: $($sent:expr),* => $answer:expr) => {
        $($bench.send($id, &$sent);)*
        assert_eq!($bench.trace($id), $answer);
    };
}

fn put_now(text: &str) -> Vec<u8> {
    put(PutOptions::NO_SYNCPOINT, text.as_bytes())
}

mod limits;

#[test]
fn a_message_that_crosses_the_confirming_request_brings_no_second() {
    let mut bench = Bench::new(None);
    let (getter, putter, plain) = (bench.open(10), bench.open(10), GetOptions::NO_SYNCPOINT);
    exchange!(bench, getter: request(2, WAITING, plain, 0) => NOTHING);
    exchange!(bench, putter: put_now("one"), put_now("two") => ["MQPUT 0", "MQPUT 0"]);
    exchange!(bench, getter: request(2, CONFIRMING, plain, 0) => ["message one", "notice 11 0"]);
    exchange!(bench, getter: request(2, CONFIRMING, plain, 1) => ["message two", "notice 11 0"]);
    exchange!(bench, getter: request(2, CONFIRMING, plain, 2) => ["notice 11 0"]);
    exchange!(bench, putter: put_now("three") => ["MQPUT 0"]);
    exchange!(bench, getter: => NOTHING);
}

#[test]
fn a_browse_from_the_start_that_was_refused_skips_nothing_when_it_is_confirmed() {
    let mut bench = Bench::new(None);
    let (id, next) = (bench.open(10), GetOptions::BROWSE_NEXT);
    let first = next | GetOptions::BROWSE_FIRST;
    let alter = |bench: &mut Bench, gets| {
        let script = format!("ALTER QLOCAL(DEV.QUEUE.1) GET({gets})");
        mqsc::run(bench.channels.engine_mut(bench.now), script.as_bytes()).unwrap();
    };
    exchange!(bench, id: open(OpenOptions::BROWSE), put_now("one"), put_now("two")
        => ["MQOPEN 0", "MQPUT 0", "MQPUT 0"]);
    exchange!(bench, id: request(4, WAITING, first, 0) => ["message one"]);
    alter(&mut bench, "DISABLED");
    exchange!(bench, id: request(4, WAITING, first, 1) => ["notice 1 2016"]);
    alter(&mut bench, "ENABLED");
    exchange!(bench, id: request(4, CONFIRMING, next, 1) => ["message one", "notice 11 0"]);
    exchange!(bench, id: request(4, WAITING, next, 2) => ["message two"]);
}

/// IBM's client does so when another thread is closing the consumer.
#[test]
fn a_confirming_request_is_answered_on_whichever_id_it_came() {
    let mut bench = Bench::new(None);
    let (id, mut confirming) = (bench.open(10), request(2, CONFIRMING, GetOptions::NONE, 0));
    confirming[15] = 5;
    bench.send(id, &confirming);
    let answer = Header::decode(&bench.read(id)).unwrap();
    assert_eq!((answer.kind(), answer.request), (SegmentType::NOTIFICATION, 5));
}

#[test]
fn listeners_of_one_conversation_get_one_message_under_syncpoint_at_a_time() {
    let mut bench = Bench::new(None);
    let (id, putter, sync) = (bench.open(10), bench.open(10), GetOptions::SYNCPOINT);
    let listen = |handle, seen| request(handle, LISTENING, sync, seen);
    exchange!(bench, id: open(OpenOptions::INPUT_SHARED), listen(2, 0), listen(4, 0) => ["MQOPEN 0"]);
    exchange!(bench, putter: put_now("one"), put_now("two") => ["MQPUT 0", "MQPUT 0"]);
    exchange!(bench, id: => ["message one"]);
    let commit = call(SegmentType::MQCMIT, Verb::Bare, &[]);
    exchange!(bench, id: commit, listen(2, 1) => ["MQCMIT 0", "message two"]);
}

#[test]
fn a_message_that_crosses_a_close_is_not_committed_away() {
    let mut bench = Bench::new(None);
    let id = bench.open(10);
    exchange!(bench, id: put_now("one") => ["MQPUT 0"]);
    let close = call(SegmentType::MQCLOSE, Verb::Close(CloseOptions::NONE), &[]);
    let commit = call(SegmentType::MQCMIT, Verb::Bare, &[]);
    exchange!(bench, id: request(2, WAITING, GetOptions::SYNCPOINT, 0), close, commit
        => ["message one", "MQCLOSE 0", "MQCMIT 2003"]);
}

#[test]
fn replies_wait_for_one_shared_batch_and_fail_with_it() {
    let mut bench = Bench::new(None);
    let (a, b, plain) = (bench.open(10), bench.open(10), GetOptions::NO_SYNCPOINT);
    let before = bench.store.batches();
    bench.send(a, &put_now("one"));
    assert_eq!(bench.channels.output(a, &mut [std::io::IoSlice::new(&[])]), 0);
    exchange!(bench, b: put_now("two") => ["MQPUT 0"]);
    exchange!(bench, a: => ["MQPUT 0"]);
    assert_eq!(bench.store.batches(), before + 1);

    bench.store.fail_writes(Some(StoreError::Full));
    exchange!(bench, a: put_now("three") => ["MQPUT 2056"]);
    exchange!(bench, a: request(2, CONFIRMING, plain, 0) => ["notice 14 2102", "notice 11 0"]);
    bench.store.fail_writes(None);
    exchange!(bench, a: request(2, CONFIRMING, plain, 0) => ["message one", "notice 11 0"]);
}

#[test]
fn nothing_is_sent_once_a_write_is_in_doubt() {
    let mut bench = Bench::new(None);
    let (a, b) = (bench.open(1), bench.open(1));
    exchange!(bench, a: put_now("one") => ["MQPUT 0"]);
    bench.store.fail_writes(Some(StoreError::InDoubt("the sync failed".into())));
    // The second get makes the store take the first, whose message may then be gone from the disk.
    bench.send(a, &[get(GetOptions::NO_SYNCPOINT, 0), get(GetOptions::BROWSE_FIRST, 0)].concat());
    bench.send(b, &get(GetOptions::SYNCPOINT, 0));
    assert_eq!(bench.channels.output(b, &mut [std::io::IoSlice::new(&[])]), 0);
}

#[test]
fn the_server_times_a_synchronous_get_and_takes_no_call_beside_it() {
    let mut bench = Bench::new(None);
    let id = bench.open(1);
    exchange!(bench, id: get(GetOptions::WAIT, 100_000) => NOTHING);
    bench.wait(100);
    exchange!(bench, id: => ["MQGET 2033"]);
    exchange!(bench, id: get(GetOptions::WAIT, -1), put_now("one") => ["STATUS 16"]);
}

#[test]
fn a_channel_with_passwords_goes_down_to_level_12_and_slows_the_next_try() {
    let mut bench = Bench::new(Some("secret"));
    let id = bench.accept();
    exchange!(bench, id: proposal(17, 10) => ["level 12 refused 0x8"]);
    let (a, b) = (bench.negotiate(12, 10), bench.negotiate(12, 10));
    exchange!(bench, a: login(b"wrong"), connect() => ["STATUS 0", "MQCONN 2035"]);
    exchange!(bench, b: login(b"secret"), connect() => ["STATUS 0"]);
    bench.wait(1);
    exchange!(bench, b: => ["MQCONN 0"]);
    exchange!(bench, a: open(OpenOptions::OUTPUT) => ["STATUS 16"]);
}

#[test]
fn a_wrong_segment_ends_the_channel_with_its_status() {
    let edit = |mut bytes: Vec<u8>, at: usize, value: u8| {
        bytes[at] = value;
        bytes
    };
    let cases = [
        (b"TSHM\x7f\xff\xff\xff".to_vec(), "STATUS 11"),
        (edit(edit(put_now(""), 18, 0x10), 36, 0x7f), "STATUS 18"),
        (edit(put_now(""), 18, 0x20), "STATUS 13"),
        (edit(put_now(""), 11, 3), "STATUS 30"),
        (edit(put_now(""), 52, b'X'), "STATUS 12"),
        (get(GetOptions::NONE, 0), "STATUS 10"),
        (request(4, WAITING, GetOptions::NONE, 0), "STATUS 29"),
        (connect(), "STATUS 16"),
    ];
    let mut bench = Bench::new(None);
    for (bytes, status) in cases {
        let id = bench.open(10);
        exchange!(bench, id: bytes => [status]);
        assert!(bench.channels.should_close(id));
    }
}

#[test]
fn silent_and_slow_clients_are_ended_and_their_work_backed_out() {
    let mut bench = Bench::new(None);
    let (mute, slow, dead) = (bench.accept(), bench.open(10), bench.open(10));
    exchange!(bench, dead: put_now("one"), request(2, WAITING, GetOptions::SYNCPOINT, 0)
        => ["MQPUT 0", "message one"]);
    for byte in &put_now("two")[..30] {
        exchange!(bench, slow: [*byte] => NOTHING);
        bench.wait(1);
    }
    exchange!(bench, mute: => ["STATUS 8"]);
    exchange!(bench, slow: => ["STATUS 8"]);
    bench.wait(275);
    exchange!(bench, dead: => ["HEARTBEAT"]);
    bench.wait(360);
    exchange!(bench, dead: => ["STATUS 8"]);
    let next = bench.open(10);
    exchange!(bench, next: request(2, WAITING, GetOptions::NONE, 0) => ["message one"]);
}

#[test]
fn a_client_that_does_not_read_is_held_back_and_then_ended() {
    let mut bench = Bench::new(None);
    let (id, calls) = (bench.open(10), many_calls());
    bench.send(id, &calls);
    assert!(!bench.channels.wants_input(id));
    assert_eq!(bench.trace(id).len(), 30_000);
    bench.send(id, &calls);
    bench.wait(60);
    assert!(bench.channels.should_close(id));
}

fn many_calls() -> Vec<u8> {
    call(SegmentType::MQBACK, Verb::Bare, &[]).repeat(30_000)
}

#[test]
fn a_damaged_client_never_stops_the_server() {
    (0..100).for_each(|seed| server(&mqlet_tests::recipe::seeded(seed)));
}
