//! What a put or a get asks of the queue manager, and what follows from its options.

use crate::script::*;

fn put_reply(object: Option<(Od, &[u8])>, md: Md) -> Verb<'_> {
    Verb::Put { object, md, pmo: Pmo::new(), records: &[], length: 0 }
}

fn sent_pmo(script: &Script) -> Pmo {
    match &script.sent().last().unwrap().body {
        Body::Call { verb: Verb::Put { pmo, .. }, .. } => pmo.clone(),
        body => panic!("{body:?}"),
    }
}

// Without an option, z/OS would take the call into the unit of work, and a queue's DEFPRESP could
// leave a put unanswered.
#[test]
fn a_put_leaves_neither_syncpoint_nor_its_reply_to_a_default() {
    use PutOptions as P;
    for (asked, sent) in [
        (P::NONE, P::NO_SYNCPOINT | P::SYNC_RESPONSE),
        (P::SYNCPOINT, P::SYNCPOINT | P::SYNC_RESPONSE),
        (P::ASYNC_RESPONSE, P::NO_SYNCPOINT | P::SYNC_RESPONSE),
        (P::NO_SYNCPOINT | P::SYNC_RESPONSE, P::NO_SYNCPOINT | P::SYNC_RESPONSE),
    ] {
        let (mut script, queue) = Script::open(10);
        script.reply_to_put();
        script.put(&queue, asked, b"x").unwrap();
        assert_eq!(sent_pmo(&script).options(), sent);
    }
}

#[test]
fn a_get_does_not_leave_syncpoint_to_a_default() {
    use GetOptions as G;
    for (asked, sent) in [(G::NONE, G::NO_SYNCPOINT), (G::SYNCPOINT, G::SYNCPOINT)] {
        let (mut script, mut queue) = Script::open(0);
        script.deliver(b"x");
        script.get(&mut queue, gmo(asked, 0), 1).unwrap();
        let Body::Call { verb: Verb::Get { gmo, .. }, .. } = &script.sent()[0].body else {
            panic!()
        };
        assert_eq!(gmo.options(), sent | G::WAIT);
    }
}

#[test]
fn syncpoint_if_persistent_opens_a_unit_only_for_a_persistent_message_that_is_taken() {
    use {GetOptions as G, Persistence as P};
    for (options, persistence, work) in [
        (G::SYNCPOINT_IF_PERSISTENT, P::PERSISTENT, UnitOfWork::Open),
        (G::SYNCPOINT_IF_PERSISTENT, P::NOT_PERSISTENT, UnitOfWork::None),
        (G::SYNCPOINT_IF_PERSISTENT | G::BROWSE_FIRST, P::PERSISTENT, UnitOfWork::None),
        (G::NONE, P::PERSISTENT, UnitOfWork::None),
    ] {
        let (mut script, mut queue) = Script::open(0);
        let md = Md::new().set_persistence(persistence).clone();
        let verb = Verb::Get { md, gmo: Gmo::new(), length: 0 };
        script.reply(SegmentType::MQGET, Reason::NONE, verb, &[]);
        script.get(&mut queue, gmo(options, 0), 0).unwrap();
        assert_eq!(script.connection.unit_of_work(), work, "{options:?}, {persistence:?}");
    }
}

#[test]
fn a_message_as_long_as_the_channels_limit_is_put() {
    let (mut script, queue) = Script::new().connect_and_open(terms().set_message_size(100));
    script.reply_to_put();
    script.put(&queue, PutOptions::NONE, &[0; 100]).unwrap();
}

#[test]
fn a_put1_learns_its_message_id_and_is_not_sent_into_a_doomed_unit() {
    let (mut script, _) = Script::roomy().connect_and_open(&terms());
    let (id, mut md, mut pmo) = (Id::new(b"fresh").unwrap(), Md::new(), Pmo::new());
    pmo.set_options(PutOptions::SYNCPOINT);
    let verb = put_reply(Some((Od::new(), &[])), Md::new().set_msg_id(id).clone());
    script.reply(SegmentType::MQPUT1, Reason::NONE, verb, &[]);
    script.run(&mut Put1::new(&mut Od::new(), &mut md, &mut pmo, b"x")).unwrap();
    assert_eq!(md.msg_id(), id);

    script.connection.doom();
    let result = script.run(&mut Put1::new(&mut Od::new(), &mut md, &mut pmo, b"x"));
    assert_eq!(failure(result), (2003, Outcome::NotDone));
    assert_eq!(script.sent_kinds(), [SegmentType::MQPUT1]);
}

// IBM documents that MQPUT1 takes its response records from the MQOD, and none from the MQPMO.
#[test]
fn the_results_of_a_list_follow_the_pmo_in_a_put_but_not_in_a_put1() {
    let (mut script, queue) = Script::roomy().connect_and_open(&terms());
    let (queues, mut results) = ([Or::new()], [Rr::new()]);
    let mut list = DistributionList::new(&queues, &mut results);
    let (mut od, mut md) = (Od::new(), Md::new());

    script.reply(SegmentType::MQPUT, Reason::Q_FULL, Verb::Bare, &[]);
    let result =
        script.run(&mut Put::new(&queue, &mut md, &mut Pmo::new(), b"").with_list(&mut list));
    // A version 2 MQPMO has 152 bytes on the wire.
    assert_eq!((failure(result).0, sent_pmo(&script).response_rec_offset()), (2053, 152));

    script.reply(SegmentType::MQPUT1, Reason::Q_FULL, Verb::Bare, &[]);
    let result =
        script.run(&mut Put1::new(&mut od, &mut md, &mut Pmo::new(), b"").with_list(&mut list));
    assert_eq!((failure(result).0, sent_pmo(&script).response_rec_offset()), (2053, 0));
}

/// The selection that a get sends, if it sends one.
fn selection(script: &mut Script, queue: &mut Object, md: &Md, gmo: &Gmo) -> Option<Selection> {
    script.output.clear();
    script.confirm();
    let result = script.run(&mut Get::new(queue, &mut md.clone(), &mut gmo.clone(), [0; 0]));
    assert_eq!(failure(result).0, 2033);
    let [Frame { body: Body::MessageRequest { request, selection }, .. }] = &script.sent()[..]
    else {
        panic!()
    };
    request.flags().contains(RequestFlags::SELECTION).then(|| selection.clone())
}

// Captures show a selection on a handle's first get and when it changes, with the next index.
#[test]
fn a_selection_is_sent_again_when_any_of_its_matched_ids_changes_and_only_then() {
    use MatchOptions as M;
    let ids = [M::MATCH_MSG_ID, M::MATCH_CORREL_ID, M::MATCH_GROUP_ID, M::MATCH_MSG_TOKEN];
    let subset = |bits: u8| -> M {
        ids.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1).map(|(_, &id)| id).collect()
    };
    for (matched, changed) in (0..=255).map(|bits| (subset(bits >> 4), subset(bits))) {
        let (mut script, mut queue) = Script::open(10);
        let (mut md, mut gmo) = (Md::new(), Gmo::new());
        md.set_version(2);
        gmo.set_version(3).set_match_options(matched);
        assert_eq!(selection(&mut script, &mut queue, &md, &gmo).unwrap().head.index(), 1);

        let value = |among: M, id| u8::from(among.contains(id));
        let [msg, correl, group, token] = ids.map(|id| value(changed, id));
        md.set_msg_id(Bytes([msg; 24])).set_correl_id(Bytes([correl; 24]));
        md.set_group_id(Bytes([group; 24]));
        gmo.set_msg_token(Bytes([token; 16]));
        let sent = selection(&mut script, &mut queue, &md, &gmo).map(|it| {
            (it.head.index(), [it.msg_id.0[0], it.correl_id.0[0], it.group_id.0[0], it.token.0[0]])
        });
        let expected = (2, ids.map(|id| value(matched & changed, id)));
        assert_eq!(
            sent,
            matched.intersects(changed).then_some(expected),
            "{matched:?} {changed:?}"
        );
    }
}

#[test]
fn a_version_1_gmo_matches_both_ids() {
    let (mut script, mut queue) = Script::open(10);
    let (id, mut gmo) = (Id::new(b"wanted").unwrap(), Gmo::new());
    gmo.set_version(1).set_match_options(MatchOptions::NONE);
    let sent = selection(&mut script, &mut queue, Md::new().set_msg_id(id), &gmo).unwrap();
    assert_eq!((sent.head.match_options().0, sent.msg_id), (3, id));
}

#[test]
fn a_browse_that_waits_sends_its_cursor_back_to_the_start_only_once() {
    let (mut script, mut queue) = Script::open(10);
    script.at = 201;
    script.confirm();
    script.get(&mut queue, gmo(GetOptions::BROWSE_FIRST, 200), 0).unwrap_err();
    let options = |frame: &Frame| match &frame.body {
        Body::MessageRequest { request, .. } => request.options(),
        body => panic!("{body:?}"),
    };
    let next = GetOptions::BROWSE_NEXT | GetOptions::WAIT | GetOptions::NO_SYNCPOINT;
    let sent: Vec<_> = script.sent().iter().map(options).collect();
    assert_eq!(sent, [next | GetOptions::BROWSE_FIRST, next]);
}
