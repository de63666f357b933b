//! Expiry, report messages and the dead-letter queue.

use mqlet_core::message::{Dlh, Header, Payload};
use mqlet_qmgr::store::{MemoryStore, StoreError};

use super::*;

const DEAD_LETTERS: &str = "DEV.DEAD.LETTER.QUEUE";

fn asking(report: Report) -> Md {
    persistent().set_report(report).set_reply_to_q(name(Q2)).clone()
}

fn later(milliseconds: u64) -> Timestamp {
    Timestamp(START.0 + milliseconds)
}

impl Rig {
    fn feedbacks(&mut self) -> Vec<Feedback> {
        self.take_all(Q2).iter().map(|(md, _)| md.feedback()).collect()
    }

    fn dead_letters(&mut self) -> Vec<Dlh> {
        let header = |(md, data): &(Md, Bytes)| match Payload::new(md, data).split_header() {
            Ok(Some((Header::Dlh(dlh), _))) => dlh,
            other => panic!("{other:?}"),
        };
        self.take_all(DEAD_LETTERS).iter().map(header).collect()
    }
}

#[test]
fn a_get_shows_the_time_left_and_an_expired_message_leaves_the_depth() {
    let mut rig = Rig::new();
    let (queue, mut got) = (rig.open(Q1), md());
    rig.put(queue, md().set_expiry(100), "ten seconds");
    rig.0.advance(later(7500));
    rig.get_with(queue, &mut got, GetOptions::BROWSE_FIRST | GetOptions::LOCK).unwrap();
    assert_eq!(got.expiry(), 25);
    rig.0.advance(later(10_000));
    assert_eq!(rig.get(queue, GetOptions::MSG_UNDER_CURSOR), Err(Reason::NO_MSG_UNDER_CURSOR));
    assert_eq!((rig.depth(queue), rig.0.next_deadline()), (0, None));
}

#[test]
fn a_message_held_past_its_time_expires_only_if_it_is_backed_out() {
    for commits in [true, false] {
        let mut rig = Rig::new();
        let queue = rig.open(Q1);
        rig.put(queue, asking(Report::EXPIRATION).set_expiry(10), "a");
        rig.get(queue, GetOptions::SYNCPOINT).unwrap();
        rig.0.advance(later(2000));
        rig.end_unit(queue, commits);
        assert_eq!(rig.get(queue, GetOptions::NONE), EMPTY);
        rig.0.advance(later(2001));
        assert_eq!(rig.feedbacks(), [Feedback::EXPIRATION][..usize::from(!commits)]);
    }
}

#[test]
fn expiry_is_reported_once_across_a_full_disk_and_restarts() {
    let store = MemoryStore::default();
    let mut rig = Rig::on(store.clone());
    let queue = rig.open(Q1);
    rig.put(queue, asking(Report::EXPIRATION_WITH_FULL_DATA).set_expiry(10), "late");

    let mut rig = Rig::on(store.clone());
    store.fail_writes(Some(StoreError::Full));
    rig.0.advance(later(1000));
    assert_eq!(rig.feedbacks(), []);
    store.fail_writes(None);
    rig.0.advance(rig.0.next_deadline().unwrap());
    rig.0.flush().unwrap();

    let mut rig = Rig::on(store);
    rig.0.advance(later(60_000));
    assert_eq!(rig.take_all(Q1), []);
    let [(report, data)] = &rig.take_all(Q2)[..] else { panic!("not one report") };
    assert_eq!((report.feedback(), &data[..]), (Feedback::EXPIRATION, &b"late"[..]));
}

#[test]
fn arrival_and_delivery_are_reported_with_their_unit_of_work() {
    let mut rig = Rig::new();
    let (queue, mut sent) = (rig.open(Q1), asking(Report::COA | Report::COD));
    for (commits, reports) in [(false, 0), (true, 1)] {
        rig.put_with(queue, &mut sent, PutOptions::SYNCPOINT, b"a").unwrap();
        assert_eq!(rig.feedbacks(), []);
        rig.end_unit(queue, commits);
        assert_eq!(rig.feedbacks(), [Feedback::COA][..reports]);
    }
    rig.get(queue, GetOptions::BROWSE_FIRST).unwrap();
    for (commits, reports) in [(false, 0), (true, 1)] {
        rig.get(queue, GetOptions::SYNCPOINT).unwrap();
        assert_eq!(rig.feedbacks(), []);
        rig.end_unit(queue, commits);
        assert_eq!(rig.feedbacks(), [Feedback::COD][..reports]);
    }
}

#[test]
fn a_report_describes_its_message() {
    let mut rig = Rig::new();
    let (queue, mut sent) = (rig.open(Q1), asking(Report::COA_WITH_DATA));
    rig.put(
        queue,
        sent.set_priority(7).set_expiry(50).set_format(Format::STRING),
        &"x".repeat(300),
    );
    let (report, _) = rig.take_all(Q2).remove(0);
    assert_eq!((report.msg_type(), report.report()), (MessageType::REPORT, Report::NONE));
    assert_eq!((report.priority(), report.persistence()), (7, Persistence::PERSISTENT));
    assert_eq!((report.expiry(), report.original_length()), (UNLIMITED, 300));
    assert_eq!((report.format(), report.correl_id()), (Format::STRING, sent.msg_id()));
    assert_eq!((report.reply_to_q(), report.reply_to_q_mgr()), (Name::BLANK, name("QM1")));
    assert_eq!(report.put_appl_type(), ApplType::QMGR);
}

#[test]
fn an_exception_is_reported_only_if_no_caller_waits_for_the_put() {
    let mut rig = Rig::new();
    let queue = rig.mqsc("ALTER QLOCAL(DEV.QUEUE.1) MAXDEPTH(0)").open(Q1);
    let (mut sent, unheard) = (asking(Report::EXCEPTION), PutOptions::ASYNC_RESPONSE);
    assert_eq!(rig.put_with(queue, &mut sent, PutOptions::NONE, b"a"), Err(Reason::Q_FULL));
    assert_eq!(rig.put_with(queue, &mut asking(Report::COA), unheard, b"a"), Err(Reason::Q_FULL));
    assert_eq!(rig.feedbacks(), []);
    for options in [unheard, unheard | PutOptions::SYNCPOINT] {
        assert_eq!(rig.put_with(queue, &mut sent, options, b"a"), Err(Reason::Q_FULL));
        rig.end_unit(queue, false);
        assert_eq!(rig.feedbacks(), [Feedback(2053)]);
    }
    assert_eq!(rig.dead_letters(), []);
}

#[test]
fn a_dead_letter_says_why_its_report_was_not_delivered() {
    let cases = [
        ("ALTER QLOCAL(DEV.QUEUE.2) MAXDEPTH(0)", 2053),
        ("ALTER QLOCAL(DEV.QUEUE.2) PUT(DISABLED)", 2051),
        ("ALTER QLOCAL(DEV.QUEUE.2) MAXMSGL(1)", 2030),
        ("DELETE QLOCAL(DEV.QUEUE.2)", 2085),
    ];
    for (script, reason) in cases {
        let mut rig = Rig::new();
        let queue = rig.mqsc(script).open(Q1);
        rig.put(queue, &mut asking(Report::COA_WITH_DATA), "ab");
        let [dlh] = &rig.dead_letters()[..] else { panic!("{script}") };
        let destination = (dlh.dest_q_name(), dlh.dest_q_mgr_name());
        assert_eq!((dlh.reason().0, destination), (reason, (name(Q2), name("QM1"))));

        rig.mqsc("ALTER QMGR DEADQ(' ')").put(queue, &mut asking(Report::COA_WITH_DATA), "cd");
        assert_eq!(rig.drain(queue, GetOptions::NONE), ["ab", "cd"]);
        assert_eq!(rig.dead_letters(), []);
    }
}

#[test]
fn on_a_transmission_queue_only_expiry_is_reported_and_of_the_message_inside() {
    let mut rig = Rig::new();
    rig.mqsc("DEFINE QLOCAL(QM2) USAGE(XMITQ)\nDEFINE QREMOTE(FAR) RNAME(IN) RQMNAME(QM2)");
    let far = rig.open_as("FAR", OpenOptions::OUTPUT).unwrap();
    let mut sent = asking(Report::COA | Report::COD | Report::EXPIRATION_WITH_DATA);
    rig.put(far, &mut sent.clone(), "sent on");
    assert_eq!(rig.take_all("QM2").len(), 1);
    rig.put(far, sent.set_expiry(1), "too late");
    rig.0.advance(later(100));
    let [(report, data)] = &rig.take_all(Q2)[..] else { panic!("not one report") };
    assert_eq!((report.feedback(), report.correl_id()), (Feedback::EXPIRATION, sent.msg_id()));
    assert_eq!(data, "too late");
}
