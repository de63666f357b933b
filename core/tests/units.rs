//! What follows from the state of the unit of work.

use crate::script::*;

fn reply(script: &mut Script, kind: SegmentType, reason: Reason) {
    script.reply(kind, reason, Verb::Bare, &[]);
}

#[test]
fn a_doomed_unit_stays_so_and_lets_only_other_work_through() {
    let (mut script, queue) = Script::open(10);
    let (mut md, mut pmo) = (Md::new(), Pmo::new());
    let mut put = Put::new(&queue, &mut md, pmo.set_options(PutOptions::SYNCPOINT), b"x");
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut put), 5), None);
    script.connection.doom();
    script.reply_to_put();
    script.resume(Some(&mut put), 10).unwrap().unwrap();
    assert_eq!(script.connection.unit_of_work(), UnitOfWork::Doomed);

    assert_eq!(failure(script.put(&queue, PutOptions::SYNCPOINT, b"x")).0, 2003);
    script.reply_to_put();
    script.put(&queue, PutOptions::NONE, b"x").unwrap();
}

#[test]
fn a_backout_of_nothing_that_fails_dooms_nothing() {
    let (mut script, _) = Script::open(10);
    reply(&mut script, SegmentType::MQBACK, Reason::RESOURCE_PROBLEM);
    script.run(&mut Backout).unwrap_err();
    assert_eq!(script.connection.unit_of_work(), UnitOfWork::None);
}

#[cfg(feature = "xa")]
#[test]
fn a_transaction_manager_alone_ends_work_and_only_in_a_branch() {
    let (mut script, queue) = Script::open(10);
    let body = Body::Xa { head: XaHeader::new(), verb: XaVerb::Bare };
    script.send(SegmentType::XA_OPEN.reply(), Control::WHOLE, 0, body, &[]);
    script.run(&mut Xa::open(&Name::BLANK)).unwrap();
    assert_eq!(failure(script.run(&mut Commit)).0, 2012);
    assert_eq!(failure(script.put(&queue, PutOptions::SYNCPOINT, b"x")).0, 2072);
    script.reply_to_put();
    script.put(&queue, PutOptions::NONE, b"x").unwrap();
}

/// Ends a unit of work for each letter: `c` commits, `b` backs out, and `r` is a commit that is
/// refused.
fn end_units(script: &mut Script, endings: &str) {
    for ending in endings.chars() {
        _ = script.connection.begin();
        let (kind, reason, call): (_, _, &mut dyn Call) = match ending {
            'c' => (SegmentType::MQCMIT, Reason::NONE, &mut Commit),
            'r' => (SegmentType::MQCMIT, Reason::BACKED_OUT, &mut Commit),
            _ => (SegmentType::MQBACK, Reason::NONE, &mut Backout),
        };
        reply(script, kind, reason);
        assert_eq!(script.run(call).is_ok(), ending != 'r');
    }
}

fn stays_in_group(endings: &str) -> bool {
    let (mut script, queue) = Script::open(0);
    script.stays_in_group(queue, |script| end_units(script, endings))
}

#[test]
fn a_group_goes_on_unless_the_unit_that_began_it_was_backed_out() {
    for endings in ["", "c", "cb", "cc", "cbbbbbbb"] {
        assert!(stays_in_group(endings), "{endings}");
    }
    // Only eight endings are remembered.
    for endings in ["b", "r", "bc", "bcc", "cbbbbbbbb", "ccccccccc"] {
        assert!(!stays_in_group(endings), "{endings}");
    }
}
