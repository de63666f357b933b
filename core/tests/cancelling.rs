//! What is left of a call that its caller gives up.

use crate::script::*;

#[test]
fn a_close_that_is_cancelled_before_it_leaves_is_sent_all_the_same() {
    let (mut script, mut queue) = Script::open(10);
    script.withdraw(&mut Close::new(&mut queue, CloseOptions::NONE));
    script.reply(SegmentType::MQCLOSE, Reason::NONE, Verb::Bare, &[]);
    script.resume(Some(&mut Collect), 1).unwrap().unwrap();
    assert_eq!(script.sent_kinds(), [SegmentType::MQCLOSE]);
}

#[test]
fn a_commit_that_is_cancelled_after_its_verdict_has_come_is_done() {
    let (mut script, _) = Script::open(10);
    script.connection.begin().unwrap();
    script.reply(SegmentType::MQCMIT, Reason::NONE, Verb::Bare, &pattern(2000));
    script.withhold(1);
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut Commit), 5), None);
    script.connection.cancel();
    script.send_bytes(&[0]);
    script.resume(Some(&mut Collect), 10).unwrap().unwrap();
    assert!(script.connection.is_connected());
}
