//! The meaning of the calls' options and of the objects' attributes.

use mqlet_core::message::{Header, Payload, Tm, rfh2};
use mqlet_qmgr::engine::{AdminError, Connect, Credentials, PutRecords};
use mqlet_qmgr::objects::attributes::{
    APPLICID, INITQ, MAXDEPTH, MAXMSGL, PROCESS, RNAME, RQMNAME, TARGET, TRIGGER, USAGE,
};
use mqlet_qmgr::objects::{APP_USER, Authority, AuthorityRecord, Password};

use super::*;

#[test]
fn a_message_wakes_one_taker_and_the_next_if_that_one_leaves_it() {
    let mut rig = Rig::new();
    let [first, second, browser, writer] = [(); 4].map(|()| rig.open(Q1));
    assert_eq!([first, second].map(|it| rig.get(it, GetOptions::WAIT)), [EMPTY, EMPTY]);
    assert_eq!(rig.get(browser, GetOptions::WAIT | GetOptions::BROWSE_NEXT), EMPTY);
    rig.put(writer, &mut md(), "a");
    assert_eq!(rig.woken(), [browser, first]);
    rig.0.abort(first.0);
    assert_eq!(rig.woken(), [second]);
    assert_eq!(rig.drain(second, GetOptions::WAIT), ["a"]);
    rig.0.set(writer.0, writer.1, &[Selector::IA_INHIBIT_GET], &[1], &[]).unwrap();
    assert_eq!(rig.woken(), [second]);
    assert_eq!(rig.get(second, GetOptions::WAIT), Err(Reason::GET_INHIBITED));
}

#[test]
fn a_locked_or_truncated_message_stays() {
    let mut rig = Rig::new();
    let [own, other] = [(); 2].map(|()| rig.open(Q1));
    rig.put(own, &mut md(), "0123456789");
    let reply = rig.0.get(own.0, own.1, &mut md(), &mut Gmo::new(), 4).unwrap();
    assert_eq!((reply.warning.0, reply.value.length, &*reply.value.data), (2080, 10, &b"0123"[..]));
    rig.get(own, GetOptions::BROWSE_FIRST | GetOptions::LOCK).unwrap();
    assert_eq!(rig.get(other, GetOptions::NONE), EMPTY);
    assert_eq!(rig.get(own, GetOptions::MSG_UNDER_CURSOR).unwrap(), "0123456789");
    assert_eq!(rig.get(own, GetOptions::MSG_UNDER_CURSOR), Err(Reason::NO_MSG_UNDER_CURSOR));
    assert_eq!(rig.open_as(Q1, OpenOptions::INPUT_EXCLUSIVE), Err(Reason::OBJECT_IN_USE));
}

#[test]
fn a_group_is_got_whole_and_in_order_and_segments_are_joined() {
    let mut rig = Rig::new();
    rig.define(Kind::LocalQueue, Q1, &[(MAXMSGL, 16.into())]);
    let (queue, long) = (rig.open(Q1), "longer than the queue's sixteen bytes");
    let whole =
        GetOptions::LOGICAL_ORDER | GetOptions::ALL_MSGS_AVAILABLE | GetOptions::COMPLETE_MSG;
    let put = |rig: &mut Rig, flags, priority, data: &str| {
        let mut md = md();
        md.set_msg_flags(flags).set_priority(priority);
        rig.put_with(queue, &mut md, PutOptions::LOGICAL_ORDER, data.as_bytes())
    };
    put(&mut rig, MessageFlags::MSG_IN_GROUP, 0, "first").unwrap();
    assert_eq!(rig.get(queue, whole | GetOptions::WAIT), EMPTY);
    assert_eq!(put(&mut rig, MessageFlags::NONE, 0, "stray"), Err(Reason::INCOMPLETE_GROUP));
    assert_eq!(put(&mut rig, MessageFlags::MSG_IN_GROUP, 0, long), Err(Reason::MSG_TOO_BIG_FOR_Q));
    put(&mut rig, MessageFlags::LAST_MSG_IN_GROUP | MessageFlags::SEGMENTATION_ALLOWED, 9, long)
        .unwrap();
    assert_eq!(rig.woken(), [queue]);
    assert_eq!(rig.drain(queue, GetOptions::BROWSE_NEXT).len(), 4);
    assert_eq!(rig.get(queue, whole | GetOptions::SYNCPOINT).unwrap(), "first");
    rig.0.back_out(queue.0).unwrap();
    assert_eq!(rig.drain(queue, whole), ["first", long]);
}

#[test]
fn a_remote_queues_message_lands_under_a_transmission_header() {
    let mut rig = Rig::new();
    rig.define(Kind::RemoteQueue, "FAR", &[(RNAME, "IN".into()), (RQMNAME, "QM2".into())]);
    rig.define(Kind::AliasQueue, "NEAR", &[(TARGET, "FAR".into())]);
    assert_eq!(rig.open_as("NEAR", OpenOptions::OUTPUT), Err(Reason::UNKNOWN_REMOTE_Q_MGR));
    rig.define(Kind::LocalQueue, "QM2", &[(USAGE, 1.into())]);
    let (near, xmit) = (rig.open_as("NEAR", OpenOptions::OUTPUT).unwrap(), rig.open("QM2"));
    let (mut sent, mut got) = (md(), md());
    rig.put(near, &mut sent, "hello");
    let data = rig.get_with(xmit, &mut got, GetOptions::NONE).unwrap();
    let Ok(Some((Header::Xqh(xqh, _), _))) = Payload::new(&got, &data).split_header() else {
        panic!()
    };
    assert_eq!(
        (xqh.remote_q_name(), got.correl_id(), &data[428..]),
        (name("IN"), sent.msg_id(), &b"hello"[..])
    );
    assert!(sent.put_date() == "20231114" && sent.put_time() == "22132012");
}

#[test]
fn reports_reach_the_reply_queue_or_the_dead_letter_queue() {
    let mut rig = Rig::new();
    let [queue, replies, dead] = [Q1, Q2, "DEV.DEAD.LETTER.QUEUE"].map(|it| rig.open(it));
    let mut sent = md();
    sent.set_report(Report::COA | Report::EXPIRATION_WITH_DATA)
        .set_expiry(10)
        .set_reply_to_q(name(Q2));
    rig.put(queue, &mut sent, &"x".repeat(300));
    assert_eq!(rig.0.next_deadline(), Some(Timestamp(START.0 + 1000)));
    rig.0.advance(Timestamp(START.0 + 1000));
    for expected in [(Feedback::COA, 0), (Feedback::EXPIRATION, 100)] {
        let mut report = md();
        let data =
            rig.get_with(replies, report.set_correl_id(sent.msg_id()), GetOptions::NONE).unwrap();
        assert_eq!((report.feedback(), data.len()), expected);
    }
    rig.put(
        queue,
        md().set_report(Report::COD).set_reply_to_q(name("SYSTEM.ADMIN.COMMAND.QUEUE")),
        "y",
    );
    assert_eq!(rig.drain(queue, GetOptions::NONE), ["y"]);
    assert_eq!(rig.get(dead, GetOptions::NONE).unwrap()[8..12], 2035_i32.to_ne_bytes());
}

#[test]
fn the_first_message_triggers_when_it_is_committed() {
    let mut rig = Rig::new();
    rig.define(Kind::Process, "P", &[(APPLICID, "/bin/true".into())]);
    rig.define(
        Kind::LocalQueue,
        Q1,
        &[(TRIGGER, 1.into()), (INITQ, Q2.into()), (PROCESS, "P".into())],
    );
    let (monitor, queue) = (rig.open(Q2), rig.open_as(Q1, OpenOptions::OUTPUT).unwrap());
    for _ in 0..2 {
        rig.put_with(queue, &mut md(), PutOptions::SYNCPOINT, b"work").unwrap();
    }
    assert_eq!(rig.get(monitor, GetOptions::NONE), EMPTY);
    rig.commit(queue).unwrap();
    let mut got = md();
    let data = rig.get_with(monitor, &mut got, GetOptions::NONE).unwrap();
    assert_eq!(Tm::read(Payload::new(&got, &data)).unwrap().appl_id(), "/bin/true");
    assert_eq!(rig.get(monitor, GetOptions::NONE), EMPTY);
}

#[test]
fn a_failed_asynchronous_put_is_counted_and_backs_its_unit_out() {
    let mut rig = Rig::new();
    rig.define(Kind::LocalQueue, Q1, &[(MAXDEPTH, 1.into())]);
    let (queue, options) = (rig.open(Q1), PutOptions::SYNCPOINT | PutOptions::ASYNC_RESPONSE);
    _ = [(); 2].map(|()| rig.put_with(queue, &mut persistent(), options, b""));
    assert_eq!(rig.commit(queue), Err(Reason::BACKED_OUT));
    let status = rig.0.status(queue.0, StatType::ASYNC_ERROR).unwrap();
    assert_eq!(
        (status.put_success_count(), status.put_failure_count(), status.reason().0),
        (1, 1, 2053)
    );
}

#[test]
fn a_list_has_a_result_for_each_queue() {
    let mut rig = Rig::new();
    let (queue, mut responses) = (rig.open(Q1), [Rr::new(), Rr::new()]);
    let list = [Q1, "NONE"].map(|it| Or::new().set_object_name(name(it)).clone());
    let records = PutRecords { messages: &mut [], responses: &mut responses };
    let od = Od::new().set_version(2).clone();
    let reply =
        rig.0.put1_list(queue.0, (&od, &list), &mut md(), &mut Pmo::new(), records, "a".into());
    assert_eq!((reply.unwrap().warning.0, responses.map(|it| it.reason().0)), (2136, [0, 2085]));
    assert_eq!(rig.drain(queue, GetOptions::NONE), ["a"]);
}

#[test]
fn a_get_converts_text() {
    let mut rig = Rig::new();
    let (queue, mut sent) = (rig.open(Q1), md());
    sent.set_format(Format::STRING).set_coded_char_set_id(Ccsid(37));
    rig.put_with(queue, &mut sent, PutOptions::NONE, b"\xf0\x40\xf7\xf2\xf7").unwrap();
    assert_eq!(rig.get(queue, GetOptions::CONVERT).unwrap(), "0 727");
}

#[test]
fn the_application_user_needs_its_password_and_has_only_its_grants() {
    let config = Config { app_password: Some(Password::new("secret")), ..Config::new(1) };
    let mut rig = Rig(Engine::start(config, NoStore, START).unwrap());
    let mut connect = |channel, password: &str| {
        let credentials =
            Some(Credentials { user: APP_USER.as_bytes(), password: password.as_bytes() });
        let (queue_manager, channel) = (Name::BLANK, Text::literal(channel));
        rig.0.connect(&Connect {
            queue_manager,
            channel,
            credentials,
            appl_name: Text::BLANK,
            appl_type: ApplType::UNIX,
        })
    };
    for password in ["", "secre", "secretsecret"] {
        assert_eq!(connect("DEV.APP.SVRCONN", password), Err(Reason::NOT_AUTHORIZED));
    }
    assert_eq!(connect("DEV.ADMIN.SVRCONN", "secret"), Err(Reason::NOT_AUTHORIZED));
    let id = connect("DEV.APP.SVRCONN", "secret").unwrap();
    rig.define(Kind::AliasQueue, "DEV.COMMANDS", &[(TARGET, "SYSTEM.ADMIN.COMMAND.QUEUE".into())]);
    for (queue, options) in
        [("DEV.COMMANDS", 0x10), ("SYSTEM.DEAD.LETTER.QUEUE", 0x10), (Q1, 0x810)]
    {
        let outcome = rig.0.open(id, Od::new().set_object_name(name(queue)), OpenOptions(options));
        assert_eq!(outcome, Err(Reason::NOT_AUTHORIZED), "{queue}");
    }
    let mut od = Od::new();
    rig.0
        .open(id, od.set_object_name(name("DEV.APP.MODEL.QUEUE")), OpenOptions::INPUT_SHARED)
        .unwrap();
    let sets_context = OpenOptions::OUTPUT | OpenOptions::SET_IDENTITY_CONTEXT;
    assert_eq!(rig.0.open(id, &mut od, sets_context), Err(Reason::NOT_AUTHORIZED));
    let temporary = rig.open(&od.object_name().to_string());
    assert_eq!(
        rig.put_with(temporary, &mut persistent(), PutOptions::NONE, b""),
        Err(Reason(2048))
    );
    rig.0.abort(id);
    assert_eq!(rig.put_with(temporary, &mut md(), PutOptions::NONE, b""), Err(Reason::Q_DELETED));
}

#[test]
fn the_most_specific_profile_decides() {
    let mut rig = Rig::new();
    let grants = [("A.**", Authority::PUT), ("A.*.C", Authority::GET), ("A.B?.**", Authority::PUT)];
    let records = grants.map(|(profile, authority)| AuthorityRecord {
        user: APP_USER,
        object_type: ObjectType::Q,
        profile: name(profile),
        authority,
    });
    rig.0.set_authorities(records.to_vec()).unwrap();
    let id = rig.0.connect_as(APP_USER, Text::BLANK, ApplType::UNIX);
    for (queue, may_put) in
        [("A", true), ("AB", false), ("A.X.C", false), ("A.BB.C", true), ("A.X.Y.C", true)]
    {
        rig.define(Kind::LocalQueue, queue, &[]);
        let outcome = rig.0.open(id, Od::new().set_object_name(name(queue)), OpenOptions::OUTPUT);
        assert_eq!(outcome.is_ok(), may_put, "{queue}");
    }
}

#[test]
fn properties_are_left_out_on_request() {
    let mut rig = Rig::new();
    let (queue, mut sent, mut data) = (rig.open(Q1), md(), Vec::new());
    sent.set_format(Format::STRING).set_coded_char_set_id(Ccsid::UTF_8);
    let color = rfh2::Property::new("color", "red").unwrap();
    rfh2::prepend([color], &mut sent, |bytes: &[u8]| data.extend_from_slice(bytes)).unwrap();
    data.extend(b"hello");
    rig.put_with(queue, &mut sent, PutOptions::NONE, &data).unwrap();
    assert_eq!(rig.get(queue, GetOptions::BROWSE_FIRST).unwrap(), data);
    assert_eq!(rig.get(queue, GetOptions::NO_PROPERTIES).unwrap(), "hello");
    assert_eq!(rig.put_with(queue, &mut sent, PutOptions::NONE, b"hello"), Err(Reason::RFH_ERROR));
}

#[test]
fn bad_fields_and_options_get_their_reasons() {
    let mut rig = Rig::new();
    let queue = rig.open(Q1);
    let puts = [
        (md().set_expiry(0).clone(), 0, 2013),
        (md().set_priority(-2).clone(), 0, 2050),
        (md().set_persistence(Persistence(3)).clone(), 0, 2047),
        (md().set_msg_type(MessageType::REQUEST).clone(), 0, 2027),
        (md().set_msg_type(MessageType(0)).clone(), 0, 2029),
        (md().set_msg_flags(MessageFlags(0x20)).clone(), 0, 2249),
        (md().set_msg_flags(MessageFlags::SEGMENT).clone(), 0, 2253),
        (Md::new(), PutOptions::LOGICAL_ORDER.0, 2257),
        (md(), (PutOptions::SYNCPOINT | PutOptions::NO_SYNCPOINT).0, 2046),
        (md(), PutOptions::RETAIN.0, 2046),
        (md(), PutOptions::SET_ALL_CONTEXT.0, 2095),
    ];
    for (mut md, options, reason) in puts {
        assert_eq!(rig.put_with(queue, &mut md, PutOptions(options), b""), Err(Reason(reason)));
    }
    let browse_under_syncpoint = GetOptions::BROWSE_FIRST | GetOptions::SYNCPOINT;
    for options in [GetOptions::LOCK, GetOptions::SET_SIGNAL, browse_under_syncpoint] {
        assert_eq!(rig.get(queue, options), Err(Reason::OPTIONS_ERROR));
    }
    rig.0.quiesce();
    assert_eq!(rig.get(queue, GetOptions::FAIL_IF_QUIESCING), Err(Reason::Q_MGR_QUIESCING));
    assert_eq!(rig.get(queue, GetOptions::NONE), EMPTY);
}

#[test]
fn an_inquiry_marks_what_does_not_apply_and_a_forced_change_ends_handles() {
    let mut rig = Rig::new();
    rig.define(Kind::AliasQueue, "ALIAS", &[(TARGET, Q1.into())]);
    let alias = rig.open("ALIAS");
    let selectors = [
        Selector::CA_BASE_Q_NAME,
        Selector::IA_MAX_Q_DEPTH,
        Selector::IA_Q_TYPE,
        Selector::CA_CREATION_TIME,
    ];
    let reply = rig.0.inquire(alias.0, alias.1, &selectors, 2, 56).unwrap();
    assert_eq!((reply.warning.0, reply.value.ints), (2068, vec![-1, 3]));
    assert_eq!(reply.value.chars, format!("{Q1:48}********").as_bytes());

    assert_eq!(rig.0.delete(Kind::LocalQueue, name(Q1), true), Err(AdminError::InUse));
    let mut retarget =
        |force| rig.0.alter(Kind::AliasQueue, name("ALIAS"), &[(TARGET, Q2.into())], force);
    assert_eq!([retarget(false), retarget(true)], [Err(AdminError::InUse), Ok(())]);
    assert_eq!(rig.get(alias, GetOptions::NONE), Err(Reason::OBJECT_CHANGED));
}

#[test]
fn every_default_is_a_value_that_its_attribute_takes() {
    let rig = Rig::new();
    for &kind in Kind::ALL {
        let object = rig.0.objects(kind.object_type()).find(|it| it.kind == kind).unwrap();
        for attribute in kind.attributes() {
            assert!(attribute.accepts(&rig.0.value(object, attribute)), "{}", attribute.keyword);
            assert_eq!(kind.attribute(attribute.selector), Some(attribute));
        }
    }
}

#[test]
fn the_queue_manager_answers_what_ibms_client_asks_on_connecting() {
    let mut rig = Rig::new();
    let id = rig.0.connect_as(APP_USER, Text::BLANK, ApplType::JAVA);
    let mut od = Od::new();
    let opened = rig.0.open(id, od.set_object_type(ObjectType::Q_MGR), OpenOptions::INQUIRE);
    let selectors = [31, 32, 2, 2015, 2032, 273].map(Selector);
    let found = rig.0.inquire(id, opened.unwrap().value, &selectors, 4, 96).unwrap().value;
    assert_eq!((&found.ints[1..3], found.chars.len()), (&[3, 819][..], 96));
    assert!(found.chars.starts_with(name("QM1").padded()));
}

#[test]
fn a_selector_compares_all_of_a_correlation_id_that_is_text() {
    let mut rig = Rig::new();
    let writer = rig.open(Q1);
    let mut select = |selector: &str| {
        let mut od = Od::new();
        od.set_object_name(name(Q1));
        let opened = rig.0.open_with_selector(writer.0, &mut od, ALL, selector.as_bytes());
        opened.map(|reply| (writer.0, reply.value))
    };
    for other in ["color = 'red'", "JMSCorrelationID='a' OR JMSCorrelationID='b'", "'", ""] {
        assert_eq!(select(other), Err(Reason::SELECTION_NOT_AVAILABLE), "{other}");
    }
    let reader = select(" JMSCorrelationID = 'the customer''s order number 2' ").unwrap();
    assert_eq!(rig.get(reader, GetOptions::WAIT), EMPTY);
    // The descriptor has room for only the part that the two share.
    for text in ["the customer's order number 1", "the customer's order number 2"] {
        let (mut md, mut data) = (md(), Vec::new());
        md.set_correl_id(Id::new(&text.as_bytes()[..24]).unwrap());
        let properties = [rfh2::Property::new("jms.Cid", text).unwrap()];
        rfh2::prepend(properties, &mut md, |bytes| data.extend_from_slice(bytes)).unwrap();
        data.extend_from_slice(&text.as_bytes()[28..]);
        rig.put_with(writer, &mut md, PutOptions::NONE, &data).unwrap();
    }
    assert_eq!(rig.woken(), [reader]);
    assert_eq!(rig.drain(reader, GetOptions::NO_PROPERTIES), ["2"]);
    assert_eq!(rig.drain(writer, GetOptions::NO_PROPERTIES), ["1"]);
}
