//! Negotiation, timers, heartbeats and ends.

use crate::script::*;

fn connect_with(script: &mut Script, transport: Transport, password: &str) -> Result<Reply, Error> {
    let credentials = Some(Credentials::new("app", password));
    script.run(&mut Connect::new(&Config { credentials, transport, ..CONFIG }))
}

fn acknowledge(script: &mut Script) {
    script.send(SegmentType::STATUS, Control::ACCEPTED, 0, Body::Other, &[]);
}

#[test]
fn a_refusal_is_retried_on_the_servers_terms() {
    let mut script = Script::new();
    let mut terms = terms();
    terms.set_message_size(4 << 20).set_heartbeat(300);
    script.answer(&terms, Control::ERROR);
    script.accept(&terms);
    script.run(&mut Connect::new(&CONFIG)).unwrap();

    let sent = script.sent();
    assert_eq!(
        (sent[0].header.form, sent[0].header.dialect().order),
        (Form::Plain, ByteOrder::Big)
    );
    assert_eq!(
        (sent[1].header.form, sent[1].header.dialect()),
        (Form::Conversation, script.dialect)
    );
    let Body::InitialData(retry) = &sent[1].body else { panic!() };
    assert_eq!((retry.value.message_size(), retry.value.heartbeat()), (4 << 20, 300));
}

#[test]
fn endless_refusals_and_ancient_servers_give_2539() {
    let mut script = Script::new();
    (0..10).for_each(|_| script.answer(&terms(), Control::ERROR));
    assert_eq!(failure(script.run(&mut Connect::new(&CONFIG))).0, 2539);

    let mut script = Script::new();
    script.answer(terms().set_level(8), Control::ERROR);
    assert_eq!(failure(script.run(&mut Connect::new(&CONFIG))).0, 2539);
}

#[test]
fn each_status_gives_the_reason_that_ibms_client_gives() {
    for (code, reason) in [(1, 2540), (2, 2539), (3, 2059), (22, 2537), (32, 2543), (99, 2059)] {
        let mut script = Script::new();
        let status = Partial { value: Status::new().set_code(StatusCode(code)).clone(), length: 8 };
        let control = Control::ERROR | Control::CLOSE;
        script.send(SegmentType::STATUS, control, 0, Body::Status(status), &[]);
        assert_eq!(failure(script.run(&mut Connect::new(&CONFIG))).0, reason);
    }
}

#[test]
fn a_refused_mqconn_ends_the_conversation() {
    let mut script = Script::new();
    script.answer(&terms(), Control::empty());
    script.connected(Reason::NOT_AUTHORIZED);
    assert_eq!(failure(script.run(&mut Connect::new(&CONFIG))).0, 2035);
    assert_eq!(script.sent().last().unwrap().header.control(), Control(0x38));
    assert_eq!(failure(script.run(&mut Commit)).0, 2018);
}

#[test]
fn another_protocol_is_told_at_once_and_silence_by_the_connect_timer() {
    let mut script = Script::new();
    script.send_bytes(b"SSH-2.0-x\r\n");
    assert_eq!((failure(script.run(&mut Connect::new(&CONFIG))).0, script.now), (2538, 0));

    let mut script = Script::new();
    script.at = 9_000;
    script.answer(&terms(), Control::ERROR);
    let error = script.run(&mut Connect::new(&CONFIG)).unwrap_err();
    assert_eq!((error.cause, script.now), (Cause::Timeout(Timeout::Connect), 10_000));
}

#[test]
fn no_byte_leaves_with_a_password_on_an_open_transport() {
    let mut script = Script::new();
    assert_eq!(failure(connect_with(&mut script, Transport::Open, "secret")).0, 2594);
    assert_eq!(script.output, []);
}

#[test]
fn a_password_takes_the_one_readable_way_that_each_case_has() {
    let mut script = Script::new();
    script.accept(&terms());
    connect_with(&mut script, Transport::Trusted, "short").unwrap();
    let Body::UserId(id) = &script.sent()[1].body else { panic!() };
    assert!(id.value.password().0 == "short" && id.value.short_user() == "APP");

    // 24 and 32 bytes before the user are what IBM's client sends at these levels.
    for (transport, level, head_len) in [(Transport::Trusted, 12, 24), (Transport::Tls, 17, 32)] {
        let mut script = Script::new();
        script.answer(terms().set_protection(Protection::NONE), Control::empty());
        acknowledge(&mut script);
        script.connected(Reason::NONE);
        connect_with(&mut script, transport, "longer than twelve").unwrap();
        assert_eq!(script.connection.agreement().level, level);
        let sent = script.sent();
        let Body::Authentication { head, password, .. } = &sent[2].body else { panic!() };
        assert_eq!((head.length, password.0), (head_len, b"longer than twelve".as_slice()));
        assert!(!format!("{sent:?} {:?}", script.connection).contains("108, 111, 110, 103"));
    }
}

#[test]
fn a_server_that_wants_scrambling_gets_no_password() {
    let mut script = Script::new();
    script.accept(&terms());
    assert_eq!(failure(connect_with(&mut script, Transport::Tls, "secret")).0, 2594);
    assert_eq!(script.sent_kinds(), [SegmentType::INITIAL_DATA]);
}

#[test]
fn a_call_without_a_reply_ends_at_the_request_timer_though_heartbeats_come() {
    let (mut script, _) = Script::open(10);
    for at in (0..400_000).step_by(50_000) {
        script.at = at;
        script.send(SegmentType::HEARTBEAT, Control::CONFIRM, 0, Body::Other, &[]);
    }
    let error = script.run(&mut Backout).unwrap_err();
    assert_eq!((error.cause, script.now), (Cause::Timeout(Timeout::Request), 180_000));
    let answers = script.sent().into_iter().skip(1).map(|frame| frame.header.control());
    assert_eq!(answers.collect::<Vec<_>>(), [Control::WHOLE; 4]);
}

#[test]
fn a_reply_that_stops_half_way_ends_at_the_segment_timer() {
    let (mut script, _) = Script::open(10);
    script.reply(SegmentType::MQBACK, Reason::NONE, Verb::Bare, &[]);
    script.withhold(1);
    let error = script.run(&mut Backout).unwrap_err();
    assert_eq!((error.cause, script.now), (Cause::Timeout(Timeout::Segment), 30_000));
}

#[test]
fn a_dead_peer_is_found_when_ibm_documents() {
    for (interval, dead_at) in [(5, 10_000), (300, 360_000)] {
        let (mut script, _) = Script::new().connect_and_open(terms().set_heartbeat(interval));
        let error = script.resume(None, u64::MAX).unwrap().unwrap_err();
        assert_eq!((error.reason.0, script.now), (2009, dead_at));
        let sent = script.sent();
        assert_eq!((sent[0].header.form, sent[0].header.control()), (Form::Socket, Control(0x31)));
    }
}

#[test]
fn our_answer_to_a_heartbeat_awaits_no_answer() {
    let (mut script, _) = Script::new().connect_and_open(terms().set_heartbeat(5));
    script.at = 1_000;
    script.send(SegmentType::HEARTBEAT, Control::CONFIRM, 0, Body::Other, &[]);
    script.resume(None, u64::MAX).unwrap().unwrap_err();
    assert_eq!((script.now, script.sent_kinds()), (11_000, vec![SegmentType::HEARTBEAT; 2]));
}

#[test]
fn answered_heartbeats_keep_an_idle_connection() {
    let (mut script, _) = Script::new().connect_and_open(terms().set_heartbeat(5));
    for beat in 1..=20 {
        script.at = beat * 5_100;
        script.send(SegmentType::HEARTBEAT, Control::empty(), 0, Body::Other, &[]);
    }
    assert_eq!(script.resume(None, 103_000), None);
    assert_eq!(script.sent_kinds(), [SegmentType::HEARTBEAT; 20]);
}

#[test]
fn disconnecting_ends_the_channel_as_each_mode_does() {
    for (conversations, last) in [(10, SegmentType::SOCKET_ACTION), (0, SegmentType::STATUS)] {
        let (mut script, _) = Script::open(conversations);
        script.reply(SegmentType::MQDISC, Reason::NONE, Verb::Bare, &[]);
        script.run(&mut Disconnect).unwrap();
        assert_eq!(script.sent_kinds(), [SegmentType::MQDISC, last]);
        assert!(!script.connection.is_connected());
    }
}

#[test]
fn a_handle_from_an_earlier_connection_is_refused() {
    let (mut script, old) = Script::open(10);
    script.connection.reset();
    script.form = Form::Plain;
    let (mut script, new) = script.connect_and_open(&terms());
    assert_eq!(old.handle(), new.handle());
    assert_eq!(failure(script.put(&old, PutOptions::NONE, b"x")).0, 2019);
    assert_eq!(script.output, []);
}
