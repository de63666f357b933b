//! Calls that are slow, stalled, given up or wrongly answered half-way.

use crate::script::*;

const REQUEST: u64 = Timeouts::DEFAULT.request as u64;

fn with_small_segments(conversations: u32) -> (Script, Object) {
    Script::new().connect_and_open(terms().set_conversations(conversations).set_segment_size(1024))
}

/// Polls at `now`, and gives how many bytes are offered.
fn offer(script: &mut Script, now: u64, call: &mut dyn Call) -> usize {
    match script.connection.poll(Instant(now), call) {
        Step::Send { output, .. } => output.vectored().iter().map(|part| part.len()).sum(),
        other => panic!("{other:?}"),
    }
}

/// Has no data, and no room.
struct Dry;

impl Source for Dry {
    fn total_len(&self) -> usize {
        8
    }

    fn chunk(&mut self, _: usize) -> &[u8] {
        &[]
    }
}

impl Sink for Dry {
    fn capacity(&self) -> usize {
        4000
    }

    fn space(&mut self, _: usize, _: usize) -> &mut [u8] {
        &mut []
    }
}

#[test]
fn a_cancel_breaks_the_connection_once_any_byte_may_have_left() {
    for is_reported in [false, true] {
        let (mut script, queue) = with_small_segments(10);
        let (mut md, mut pmo, data) = (Md::new(), Pmo::new(), pattern(2000));
        let mut put = Put::new(&queue, &mut md, &mut pmo, &data);
        script.connection.start().unwrap();
        let count = offer(&mut script, 0, &mut put);
        if is_reported {
            // The second segment is ready, and none of it is offered.
            script.connection.sent(count);
            assert!(matches!(script.connection.poll(Instant(0), &mut put), Step::Send { .. }));
        }
        script.connection.cancel();
        assert!(!script.connection.is_connected());
        let result = script.resume(Some(&mut Collect), 1).unwrap();
        assert_eq!(failure(result), (2009, Outcome::NotDone));
    }
}

#[test]
fn a_failed_write_of_the_head_alone_leaves_no_doubt() {
    let (mut script, queue) = Script::open(10);
    let (mut md, mut pmo) = (Md::new(), Pmo::new());
    let mut put = Put::new(&queue, &mut md, &mut pmo, b"data");
    script.connection.start().unwrap();
    let Step::Send { output, .. } = script.connection.poll(Instant(0), &mut put) else { panic!() };
    output.next();
    script.connection.broken();
    assert_eq!(script.resume(Some(&mut put), 1).unwrap().unwrap_err().outcome, Outcome::NotDone);
}

#[test]
fn a_request_that_keeps_moving_has_no_timeout() {
    let (mut script, _) = Script::open(10);
    script.connection.start().unwrap();
    offer(&mut script, 0, &mut Backout);
    for now in [REQUEST - 1, 2 * REQUEST - 2] {
        script.connection.sent(1);
        offer(&mut script, now, &mut Backout);
        assert_eq!(script.connection.deadline(), Instant(now + REQUEST));
    }
}

#[test]
fn a_message_that_stops_between_segments_ends_at_the_segment_timer() {
    let (mut script, mut queue) = with_small_segments(0);
    script.deliver(&pattern(2000));
    script.input.pop_back();
    let error = script.get(&mut queue, Gmo::new(), 2000).unwrap_err();
    assert_eq!((error.cause, error.outcome), (Cause::Timeout(Timeout::Segment), Outcome::InDoubt));
    assert_eq!(script.now, u64::from(Timeouts::DEFAULT.segment));
}

#[test]
fn a_cut_between_the_slices_of_a_wait_leaves_no_doubt() {
    let (mut script, mut queue) = Script::open(0);
    script.reply(SegmentType::MQGET, Reason::NO_MSG_AVAILABLE, Verb::Bare, &[]);
    script.get(&mut queue, Gmo::new(), 10).unwrap_err();
    script.reply(SegmentType::MQGET, Reason::NO_MSG_AVAILABLE, Verb::Bare, &[]);
    script.bytes_until_cut = script.output.len() + script.input[0].1.len() + 1;
    let result = script.get(&mut queue, gmo(GetOptions::NONE, 5_000), 10);
    assert_eq!(failure(result), (2009, Outcome::NotDone));
}

#[test]
fn a_source_or_sink_that_is_not_ready_stalls_the_call() {
    let (mut script, queue) = Script::open(10);
    let (mut md, mut pmo) = (Md::new(), Pmo::new());
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut Put::new(&queue, &mut md, &mut pmo, Dry)), 5), None);
    let length = Header::segment_len(script.output.first_chunk().unwrap()).unwrap();
    assert_eq!((script.now, script.output.len() + 8), (0, length));
    script.connection.break_stalled();
    let error = script.resume(Some(&mut Collect), 5).unwrap().unwrap_err();
    assert_eq!((error.cause, error.outcome), (Cause::Abandoned, Outcome::NotDone));

    // The data that came along with the structures must not be overtaken.
    let (mut script, mut queue) = Script::open(0);
    let (mut gmo, mut data) = (Gmo::new(), vec![0; 4000]);
    script.deliver(&pattern(2000));
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut Get::new(&mut queue, &mut md, &mut gmo, Dry)), 5), None);
    let mut get = Get::new(&mut queue, &mut md, &mut gmo, data.as_mut_slice());
    assert_eq!(script.resume(Some(&mut get), 5).unwrap().unwrap().length, 2000);
    assert_eq!(data[..2000], pattern(2000));
}

#[test]
fn a_reply_to_another_call_or_a_short_one_settles_nothing() {
    let (mut script, queue) = Script::open(10);
    script.reply(SegmentType::MQCMIT, Reason::NONE, Verb::Bare, &[]);
    let error = script.put(&queue, PutOptions::NONE, b"x").unwrap_err();
    assert_eq!((error.cause, error.outcome), (Cause::Unexpected, Outcome::InDoubt));

    let (mut script, queue) = Script::open(10);
    script.reply(SegmentType::MQPUT, Reason::NONE, Verb::Bare, &[]);
    let error = script.put(&queue, PutOptions::NONE, b"x").unwrap_err();
    assert_eq!((error.cause, error.outcome), (Cause::Malformed(Flaw::Structure), Outcome::InDoubt));
}

#[test]
fn a_segment_with_less_data_than_it_claims_is_refused() {
    for conversations in [0, 10] {
        let (mut script, mut queue) = Script::open(conversations);
        script.deliver(&pattern(100));
        script.resize_segment(0, -40);
        let error = script.get(&mut queue, Gmo::new(), 100).unwrap_err();
        assert_eq!(error.cause, Cause::Malformed(Flaw::Length));
    }
}

#[test]
fn quiescing_stops_only_the_calls_that_ask_for_it_and_an_end_stops_all() {
    let (mut script, queue) = Script::open(10);
    let announce = |script: &mut Script, action| {
        let body = Body::SocketAction(SocketAction::new().set_action(action).clone());
        script.send(SegmentType::SOCKET_ACTION, Control::empty(), 0, body, &[]);
        script.resume(None, script.now + 1)
    };
    script.reply_to_put();
    script.put(&queue, PutOptions::FAIL_IF_QUIESCING, b"x").unwrap();
    assert_eq!(announce(&mut script, Action::QUIESCE), None);
    assert_eq!(failure(script.put(&queue, PutOptions::FAIL_IF_QUIESCING, b"x")).0, 2202);
    script.reply_to_put();
    script.put(&queue, PutOptions::NONE, b"x").unwrap();
    assert_eq!(failure(announce(&mut script, Action::END_CONVERSATION).unwrap()).0, 2009);
}

#[test]
fn news_that_no_get_awaits_is_passed_over() {
    let (mut script, queue) = Script::open(10);
    script.notify(request_id::DELIVERY, Notice::GET_INHIBITED, 0);
    script.reply_to_put();
    script.put(&queue, PutOptions::NONE, b"x").unwrap();

    let (mut script, mut queue) = with_small_segments(10);
    script.deliver(&pattern(2000));
    script.notify(request_id::DELIVERY, Notice::GET_INHIBITED, 0);
    let news = script.input.pop_back().unwrap();
    script.input.insert(1, news);
    script.confirm();
    assert_eq!(script.get(&mut queue, Gmo::new(), 2000).unwrap(), pattern(2000));
}

#[test]
fn a_structure_of_an_unknown_version_fails_with_its_own_reason() {
    let (mut script, queue) = Script::open(10);
    let mut put =
        |md: &mut Md, pmo: &mut Pmo| failure(script.run(&mut Put::new(&queue, md, pmo, b"x"))).0;
    assert_eq!(put(Md::new().set_version(9), &mut Pmo::new()), 2026);
    assert_eq!(put(&mut Md::new(), Pmo::new().set_version(9)), 2173);
    let (mut od, mut object) = (Od::new(), Object::new());
    let mut open = Open::new(od.set_version(9), OpenOptions::OUTPUT, &mut object);
    assert_eq!(failure(script.run(&mut open)).0, 2044);
}

#[test]
fn a_cancelled_connect_ends_the_connection_and_a_cancelled_browse_dooms_nothing() {
    let mut script = Script::new();
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut Connect::new(&CONFIG)), 5), None);
    script.connection.cancel();
    assert_eq!(script.resume(Some(&mut Collect), 10).unwrap().unwrap_err().cause, Cause::Abandoned);

    let (mut script, mut queue) = Script::open(10);
    let (mut md, mut gmo) = (Md::new(), gmo(GetOptions::BROWSE_FIRST, 0));
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut Get::new(&mut queue, &mut md, &mut gmo, [0; 0])), 5), None);
    script.connection.cancel();
    assert_eq!(script.connection.unit_of_work(), UnitOfWork::None);
}

#[test]
fn the_part_of_a_reply_that_the_buffer_cannot_hold_is_skipped() {
    let (mut script, _) = Script::open(10);
    for _ in 0..2 {
        script.reply(SegmentType::MQBACK, Reason::NONE, Verb::Bare, &pattern(2000));
        script.run(&mut Backout).unwrap();
        assert!(script.input.is_empty());
    }
}

#[test]
fn a_reply_on_another_conversation_is_refused() {
    let (mut script, _) = Script::open(10);
    script.reply(SegmentType::MQBACK, Reason::NONE, Verb::Bare, &[]);
    // The conversation's id is the big-endian word after the length.
    script.input[0].1[11] = 2;
    assert_eq!(script.run(&mut Backout).unwrap_err().cause, Cause::Unexpected);
}

#[test]
fn a_message_cannot_go_on_without_data_or_after_its_end() {
    let (mut script, mut queue) = with_small_segments(0);
    script.deliver(&pattern(2000));
    script.input.truncate(1);
    script.send(SegmentType::MQGET.reply(), Control::empty(), 0, Body::Other, &[]);
    let empty = script.input[1].1.make_contiguous();
    let mut header = Header::decode(empty).unwrap();
    header.tail.set_control(Control::empty());
    header.encode(empty);
    let error = script.get(&mut queue, Gmo::new(), 2000).unwrap_err();
    assert_eq!(error.cause, Cause::Malformed(Flaw::Length));

    let (mut script, mut queue) = Script::open(0);
    script.deliver(b"whole");
    let only = script.input[0].1.make_contiguous();
    let mut header = Header::decode(only).unwrap();
    header.tail.set_control(Control::FIRST);
    header.encode(only);
    let error = script.get(&mut queue, Gmo::new(), 10).unwrap_err();
    assert_eq!(error.cause, Cause::Malformed(Flaw::Length));
}

#[test]
fn a_call_waits_for_the_heartbeat_that_is_going_out() {
    let (mut script, _) = Script::new().connect_and_open(terms().set_heartbeat(1));
    assert!(matches!(script.connection.poll_idle(Instant(1000)), Step::Send { .. }));
    script.now = 1000;
    script.reply(SegmentType::MQBACK, Reason::NONE, Verb::Bare, &[]);
    script.run(&mut Backout).unwrap();
    assert_eq!(script.sent_kinds(), [SegmentType::HEARTBEAT, SegmentType::MQBACK]);
}

/// Has room only every other time that it is asked.
struct Fitful(Vec<u8>, bool);

impl Sink for Fitful {
    fn capacity(&self) -> usize {
        self.0.len()
    }

    fn space(&mut self, offset: usize, _: usize) -> &mut [u8] {
        self.1 = !self.1;
        if self.1 { &mut [] } else { &mut self.0[offset..] }
    }
}

#[test]
fn a_sink_that_finds_room_within_one_poll_gets_its_data_in_order() {
    let (mut script, mut queue) = Script::open(0);
    let (mut md, mut gmo) = (Md::new(), Gmo::new());
    let mut get = Get::new(&mut queue, &mut md, &mut gmo, Fitful(vec![0; 2000], false));
    script.deliver(&pattern(2000));
    script.connection.start().unwrap();
    (0..10).find_map(|_| script.resume(Some(&mut get), u64::MAX)).unwrap().unwrap();
    assert_eq!(get.data.0, pattern(2000));
}

#[test]
fn a_get_from_several_queues_ends_with_its_wait() {
    let (mut script, queue) = Script::open(0);
    for time in [0, 50, 50] {
        script.at = time;
        script.reply(SegmentType::MQGET, Reason::NO_MSG_AVAILABLE, Verb::Bare, &[]);
    }
    let (mut queues, mut rotation) = ([queue], Rotation::default());
    let (mut md, mut gmo) = (Md::new(), gmo(GetOptions::LOGICAL_ORDER, 50));
    let mut get = GetAny::new(&mut queues[..], &mut rotation, &mut md, &mut gmo, [0; 0]);
    assert_eq!((failure(script.run(&mut get)).0, script.now), (2033, 50));
}

#[test]
fn a_request_that_is_reported_sent_in_two_steps_is_in_doubt() {
    let (mut script, queue) = Script::open(10);
    let (mut md, mut pmo) = (Md::new(), Pmo::new());
    let mut put = Put::new(&queue, &mut md, &mut pmo, b"data");
    script.connection.start().unwrap();
    let count = offer(&mut script, 0, &mut put);
    script.connection.sent(1);
    script.connection.sent(count - 1);
    script.connection.broken();
    assert_eq!(failure(script.resume(Some(&mut put), 1).unwrap()), (2009, Outcome::InDoubt));
}

#[test]
fn timers_still_fire_after_the_clock_has_wrapped() {
    let (mut script, _) = Script::open(10);
    script.now = u32::MAX.into();
    script.reply(SegmentType::MQBACK, Reason::NONE, Verb::Bare, &[]);
    script.run(&mut Backout).unwrap();
    script.now = 0;
    let error = script.run(&mut Backout).unwrap_err();
    assert_eq!((error.cause, script.now), (Cause::Timeout(Timeout::Request), REQUEST));
}
