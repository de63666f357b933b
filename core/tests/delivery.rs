//! How a get begins and ends.

use crate::script::*;

/// The request id, control flags, request flags and wait interval of each request sent.
fn requests(script: &Script) -> Vec<(u32, u8, u32, i32)> {
    let describe = |frame: Frame| match frame.body {
        Body::MessageRequest { request, .. } => (
            frame.header.request,
            frame.header.control().0,
            request.flags().0,
            request.wait_interval(),
        ),
        body => panic!("{body:?}"),
    };
    script.sent().into_iter().map(describe).collect()
}

#[test]
fn an_empty_timed_get_sends_what_ibms_client_sends() {
    let (mut script, mut queue) = Script::open(10);
    script.at = 210;
    script.confirm();
    let result = script.get(&mut queue, gmo(GetOptions::NONE, 200), 10);
    assert_eq!(failure(result), (2033, Outcome::NotDone));
    assert_eq!(requests(&script), [(1, 0x30, 0x18, 200), (3, 0x31, 0x0e, 0)]);
}

#[test]
fn a_message_that_crosses_the_confirming_request_is_the_result() {
    let (mut script, mut queue) = Script::open(10);
    script.at = 201;
    script.deliver(b"late");
    script.confirm();
    assert_eq!(script.get(&mut queue, gmo(GetOptions::NONE, 200), 10).unwrap(), b"late");
    assert!(script.connection.is_connected());
}

#[test]
fn a_get_that_the_server_never_ends_is_not_an_empty_queue() {
    for conversations in [0, 10] {
        for (options, outcome) in
            [(GetOptions::NONE, Outcome::InDoubt), (GetOptions::SYNCPOINT, Outcome::NotDone)]
        {
            let (mut script, mut queue) = Script::open(conversations);
            assert_eq!(failure(script.get(&mut queue, gmo(options, 200), 10)), (2009, outcome));
            assert_eq!(script.now, 180_200);
        }
    }
}

#[test]
fn a_wait_longer_than_the_request_timer_is_no_dead_peer() {
    let (mut script, mut queue) = Script::open(10);
    script.at = 180_001;
    script.confirm();
    script.at = 300_000;
    script.deliver(b"at last");
    assert_eq!(script.get(&mut queue, gmo(GetOptions::NONE, UNLIMITED), 10).unwrap(), b"at last");
    assert_eq!(requests(&script), [(1, 0x30, 0x18, -1), (3, 0x31, 0x0e, 0), (1, 0x30, 0x08, -1)]);
}

#[test]
fn a_synchronous_wait_is_made_of_slices() {
    let (mut script, mut queue) = Script::open(0);
    for at in [1000, 2000, 2500] {
        script.at = at;
        script.reply(SegmentType::MQGET, Reason::NO_MSG_AVAILABLE, Verb::Bare, &[]);
    }
    assert_eq!(failure(script.get(&mut queue, gmo(GetOptions::NONE, 2500), 10)).0, 2033);
    let wait = |frame: &Frame| match &frame.body {
        Body::Call { verb: Verb::Get { gmo, .. }, .. } => gmo.wait_interval(),
        body => panic!("{body:?}"),
    };
    assert_eq!(script.sent().iter().map(wait).collect::<Vec<_>>(), [1000, 1000, 500]);
}

#[test]
fn an_interrupted_wait_is_confirmed_at_once() {
    for request in [Timeouts::DEFAULT.request, u32::MAX] {
        let config = Config { timeouts: Timeouts { request, ..Timeouts::DEFAULT }, ..CONFIG };
        let (mut script, mut queue) = Script { config, ..Script::new() }.connect_and_open(&terms());
        let (mut md, mut gmo) = (Md::new(), gmo(GetOptions::NONE, UNLIMITED));
        let mut get = Get::new(&mut queue, &mut md, &mut gmo, [0; 10]);
        script.connection.start().unwrap();
        assert_eq!(script.resume(Some(&mut get), 50), None);
        script.connection.interrupt();
        script.confirm();
        assert_eq!(failure(script.resume(Some(&mut get), 51).unwrap()).0, 2033);
        assert_eq!(requests(&script).len(), 2);
    }
}

#[test]
fn stale_bad_news_does_not_lose_the_message_behind_it() {
    let (mut script, mut queue) = Script::open(10);
    script.notify(request_id::DELIVERY, Notice::GET_INHIBITED, 0);
    script.confirm();
    assert_eq!(
        failure(script.get(&mut queue, gmo(GetOptions::NONE, 5000), 10)),
        (2016, Outcome::NotDone)
    );

    script.notify(request_id::DELIVERY, Notice::GET_INHIBITED, 0);
    script.deliver(b"kept");
    script.confirm();
    assert_eq!(script.get(&mut queue, gmo(GetOptions::NONE, 5000), 10).unwrap(), b"kept");
    assert_eq!(script.now, 0);
}

#[test]
fn a_message_that_does_not_fit_is_an_error_with_its_length() {
    for conversations in [0, 10] {
        let (mut script, mut queue) = Script::open(conversations);
        script.deliver_part(&[7; 10], 100, Reason::TRUNCATED_MSG_FAILED);
        script.confirm();
        let error = script.get(&mut queue, gmo(GetOptions::SYNCPOINT, 0), 10).unwrap_err();
        assert_eq!((error.reason.0, error.cause), (2080, Cause::BufferTooShort { needed: 100 }));
        assert_eq!(script.connection.unit_of_work(), UnitOfWork::None);
    }
}

#[test]
fn a_message_cut_without_a_warning_is_never_passed_as_whole() {
    for conversations in [0, 10] {
        for (sent, full) in [(10, 100), (100, 100), (5, 10)] {
            let (mut script, mut queue) = Script::open(conversations);
            script.deliver_part(&pattern(sent), full, Reason::NONE);
            script.confirm();
            assert_eq!(failure(script.get(&mut queue, Gmo::new(), 10)), (2009, Outcome::InDoubt));
        }
    }
}

#[test]
fn a_message_that_nobody_asked_for_breaks_the_connection() {
    let (mut script, mut queue) = Script::open(10);
    script.deliver(b"first");
    script.deliver(b"second");
    assert_eq!(script.get(&mut queue, gmo(GetOptions::SYNCPOINT, 0), 10).unwrap(), b"first");
    assert_eq!(failure(script.run(&mut Commit)), (2009, Outcome::NotDone));
}

#[test]
#[cfg(feature = "ebcdic")]
fn an_ebcdic_queue_name_ends_at_a_nul() {
    let (mut script, mut queue) = Script::open(10);
    script.dialect = Dialect { order: ByteOrder::Big, ccsid: 500 };
    let (mut piece, mut start, mut gmo) = (MessagePiece::new(), MessageStart::new(), Gmo::new());
    piece.set_handle(HANDLE);
    start.set_name_length(4);
    let body = Body::Message { piece, start, queue: b"\xd8\xf1\0\0", md: Md::new() };
    script.send(SegmentType::ASYNC_MESSAGE, Control::WHOLE, request_id::DELIVERY, body, &[]);
    script.confirm();
    script.run(&mut Get::new(&mut queue, &mut Md::new(), &mut gmo, [0; 0])).unwrap();
    assert_eq!(gmo.resolved_q_name().as_bytes(), b"Q1");
}

#[test]
fn a_message_that_comes_during_the_wait_needs_no_confirmation() {
    let (mut script, mut queue) = Script::open(10);
    script.deliver(b"prompt");
    assert_eq!(script.get(&mut queue, gmo(GetOptions::NONE, 200), 10).unwrap(), b"prompt");
    assert_eq!((script.now, requests(&script).len()), (0, 1));
}

#[test]
fn news_is_no_confirmation_and_takes_no_message_away() {
    for is_news_first in [true, false] {
        let (mut script, mut queue) = Script::open(10);
        script.deliver(b"kept");
        script.notify(request_id::DELIVERY, Notice::GET_INHIBITED, 0);
        script.input.rotate_left(is_news_first.into());
        script.confirm();
        assert_eq!(script.get(&mut queue, Gmo::new(), 10).unwrap(), b"kept");
        assert!(script.input.is_empty());
    }
}

#[test]
fn a_get_fails_with_the_reason_of_news_that_concerns_it() {
    use GetOptions as G;
    for (options, notice, value, reason) in [
        (G::FAIL_IF_QUIESCING, Notice::QUIESCING, 0, 2161),
        (G::NONE, Notice::QUIESCING, 0, 2033),
        (G::NONE, Notice::MESSAGE_TOO_LARGE, 0, 2010),
        (G::NONE, Notice::FAILED, 2052, 2052),
        (G::NONE, Notice::GET_ALLOWED, 0, 2033),
    ] {
        let (mut script, mut queue) = Script::open(10);
        script.notify(request_id::DELIVERY, notice, value);
        script.confirm();
        let result = script.get(&mut queue, gmo(options, 0), 10);
        assert_eq!(failure(result), (reason, Outcome::NotDone), "{notice:?}");
    }
}

#[test]
fn news_that_is_half_read_when_a_get_starts_does_not_concern_it() {
    let (mut script, mut queue) = Script::open(10);
    script.notify(request_id::DELIVERY, Notice::GET_INHIBITED, 0);
    script.withhold(1);
    assert_eq!(script.resume(None, 1), None);
    script.send_bytes(&[0]);
    script.confirm();
    assert_eq!(failure(script.get(&mut queue, Gmo::new(), 10)).0, 2033);
}

#[test]
fn a_damaged_notification_takes_no_whole_message_away() {
    let (mut script, mut queue) = Script::open(10);
    script.deliver(b"kept");
    script.confirm();
    script.resize_segment(1, -4);
    assert_eq!(script.get(&mut queue, Gmo::new(), 10).unwrap(), b"kept");
    assert!(!script.connection.is_connected());
}

#[test]
fn a_cut_after_a_confirmation_leaves_no_doubt() {
    let (mut script, mut queue) = Script::open(10);
    let (mut md, mut gmo) = (Md::new(), gmo(GetOptions::NONE, UNLIMITED));
    let mut get = Get::new(&mut queue, &mut md, &mut gmo, [0; 10]);
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut get), 180_001), None);
    script.confirm();
    script.bytes_until_cut = script.input[0].1.len() + 1;
    assert_eq!(failure(script.resume(Some(&mut get), 180_002).unwrap()), (2009, Outcome::NotDone));
}
