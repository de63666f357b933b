//! The calls that the exactly-once sender makes. Its rules are tested against a queue manager.

use mqlet_core::client::exactly_once::{Conflict, Ledger, Route, Sender};

use crate::script::*;

const ROUTE: Route = Route { target: Name::literal("TARGET"), marker: Name::literal("MARKER") };

fn marker(epoch: u64) -> Vec<u8> {
    [*b"MQLETMK\x01", epoch.to_be_bytes(), [0; 8]].concat()
}

/// A sender that has found its own marker, and what it sent to learn that.
fn resumed(epoch: u64) -> (Script, Sender, Vec<SegmentType>) {
    let (mut script, _) = Script::open(0);
    let mut sender = Sender::new(Ledger::new(epoch));
    script.reply_to_open();
    script.deliver(&marker(epoch));
    script.reply(SegmentType::MQGET, Reason::NO_MSG_AVAILABLE, Verb::Bare, &[]);
    script.reply_to_open();
    script.run(&mut sender.resume(&ROUTE, &Peer::default(), 0)).unwrap();
    sender.saved();
    let sent = script.sent_kinds();
    (script, sender, sent)
}

fn with_batch(epoch: u64) -> (Script, Sender) {
    let (mut script, mut sender, _) = resumed(epoch);
    script.reply_to_put();
    script.run(&mut sender.put(1, &mut Md::new(), b"order")).unwrap();
    script.output.clear();
    (script, sender)
}

#[test]
fn a_resume_that_finds_its_own_marker_writes_nothing() {
    use SegmentType as S;
    assert_eq!(resumed(1).2, [S::MQOPEN, S::MQGET, S::MQGET, S::MQOPEN]);
}

#[test]
fn a_batch_is_done_with_the_reply_to_its_one_commit() {
    let (mut script, mut sender) = with_batch(1);
    script.deliver(&marker(1));
    script.reply_to_put();
    script.reply(SegmentType::MQCMIT, Reason::NONE, Verb::Bare, &[]);
    script.run(&mut sender.commit()).unwrap();
    assert_eq!(script.sent_kinds(), [SegmentType::MQGET, SegmentType::MQPUT, SegmentType::MQCMIT]);
    assert_eq!(sender.ledger().delivered, 1);
}

#[test]
fn a_batch_whose_commit_was_given_up_before_its_new_marker_cannot_be_committed() {
    let (mut script, mut sender) = with_batch(1);
    script.withdraw(&mut sender.commit());
    script.reply(SegmentType::MQBACK, Reason::NONE, Verb::Bare, &[]);
    assert_eq!(failure(script.run(&mut Commit)), (2003, Outcome::NotDone));
    assert_eq!(script.sent_kinds(), [SegmentType::MQBACK]);
}

#[test]
fn a_sender_of_another_connection_cannot_add_to_this_ones_batch() {
    for epochs in [(1, 2), (1 << 32, 2 << 32)] {
        // Both have the same handles.
        let ((mut script, _), (_, mut other)) = (with_batch(epochs.0), with_batch(epochs.1));
        let result = script.run(&mut other.put(2, &mut Md::new(), b"order"));
        assert_eq!((failure(result), script.output.len()), ((2003, Outcome::NotDone), 0));
    }
}

#[test]
fn a_numbered_put_learns_its_message_id() {
    let (mut script, mut sender, _) = resumed(1);
    let (id, mut own) = (Id::new(b"fresh").unwrap(), Md::new());
    let md = Md::new().set_msg_id(id).clone();
    let verb = Verb::Put { object: None, md, pmo: Pmo::new(), records: &[], length: 0 };
    script.reply(SegmentType::MQPUT, Reason::NONE, verb, &[]);
    script.run(&mut sender.put(1, &mut own, b"order")).unwrap();
    assert_eq!(own.msg_id(), id);
}

#[test]
fn a_conflict_has_the_reason_of_a_reconnect_that_failed_and_names_its_cause() {
    assert_eq!(Error::from(Conflict::OtherQueueManager).reason.0, 2546);
    let error = Error::from(Conflict::MarkerVanished);
    assert_eq!(error.reason.0, 2548);
    assert!(error.to_string().contains("the marker has vanished"), "{error}");
}
