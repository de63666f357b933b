//! Units of work, and the outcome of a call that is cut or cancelled.

use crate::script::*;

fn reply(script: &mut Script, kind: SegmentType, reason: Reason) {
    script.reply(kind, reason, Verb::Bare, &[]);
}

fn in_unit_of_work() -> (Script, Object) {
    let (mut script, queue) = Script::open(10);
    script.reply_to_put();
    script.put(&queue, PutOptions::SYNCPOINT, b"order").unwrap();
    script.output.clear();
    (script, queue)
}

#[test]
fn begin_sends_nothing_and_fails_inside_a_unit_of_work() {
    let (mut script, _) = Script::open(10);
    script.connection.begin().unwrap();
    assert_eq!((failure(script.connection.begin()).0, script.output.len()), (2128, 0));

    let (mut script, _) = in_unit_of_work();
    assert_eq!(failure(script.connection.begin()).0, 2128);
    reply(&mut script, SegmentType::MQCMIT, Reason::NONE);
    script.run(&mut Commit).unwrap();
    script.connection.begin().unwrap();
}

#[test]
fn a_commit_that_backed_out_is_an_error() {
    let (mut script, _) = in_unit_of_work();
    reply(&mut script, SegmentType::MQCMIT, Reason::BACKED_OUT);
    assert_eq!(failure(script.run(&mut Commit)), (2003, Outcome::NotDone));
    assert_eq!(script.connection.unit_of_work(), UnitOfWork::None);
}

#[test]
fn a_failed_commit_is_in_doubt_if_the_queue_manager_does_not_know_and_cannot_be_repeated() {
    let in_doubt = [2123, 2162, 2195, 2549].map(|reason| (reason, Outcome::InDoubt));
    let not_done = [2012, 2071, 2101, 2102, 2219].map(|reason| (reason, Outcome::NotDone));
    for expected in in_doubt.into_iter().chain(not_done) {
        let (mut script, _) = in_unit_of_work();
        reply(&mut script, SegmentType::MQCMIT, Reason(expected.0));
        assert_eq!(failure(script.run(&mut Commit)), expected);
        assert_eq!(script.connection.unit_of_work(), UnitOfWork::Doomed);
    }
}

/// Has the queue manager fail a get that does not wait, as the channel's mode has it.
fn failed_get(
    script: &mut Script,
    queue: &mut Object,
    options: GetOptions,
    reason: i32,
) -> Outcome {
    match script.form {
        Form::Plain => reply(script, SegmentType::MQGET, Reason(reason)),
        _ => script.notify(request_id::DELIVERY, Notice::FAILED, reason),
    }
    script.confirm();
    let (told, outcome) = failure(script.get(queue, gmo(options, 0), 8));
    assert_eq!(told, reason);
    outcome
}

#[test]
fn a_call_of_which_the_queue_manager_is_unsure_is_in_doubt_or_never_committed() {
    for (reason, is_sure) in [(2162, false), (2195, false), (2549, false), (2071, true)] {
        let (work, outcome) = match is_sure {
            true => (UnitOfWork::Open, Outcome::NotDone),
            false => (UnitOfWork::Doomed, Outcome::InDoubt),
        };
        let (mut script, queue) = in_unit_of_work();
        reply(&mut script, SegmentType::MQPUT, Reason(reason));
        let result = script.put(&queue, PutOptions::SYNCPOINT, b"order");
        assert_eq!(failure(result), (reason, Outcome::NotDone));
        assert_eq!(script.connection.unit_of_work(), work);

        for conversations in [0, 10] {
            let (mut script, mut queue) = Script::open(conversations);
            script.connection.begin().unwrap();
            assert_eq!(failed_get(&mut script, &mut queue, GetOptions::NONE, reason), outcome);
            assert_eq!(script.connection.unit_of_work(), UnitOfWork::Open);
            let in_unit = failed_get(&mut script, &mut queue, GetOptions::SYNCPOINT, reason);
            assert_eq!((in_unit, script.connection.unit_of_work()), (Outcome::NotDone, work));
        }
    }
}

#[test]
fn a_pending_outcome_ends_the_unit_of_work_with_a_warning() {
    let calls: [(_, &mut dyn Call); 2] =
        [(SegmentType::MQCMIT, &mut Commit), (SegmentType::MQBACK, &mut Backout)];
    for (kind, call) in calls {
        let (mut script, _) = in_unit_of_work();
        reply(&mut script, kind, Reason::OUTCOME_PENDING);
        assert_eq!(script.run(call).unwrap().warning.0, 2124);
        assert_eq!(script.connection.unit_of_work(), UnitOfWork::None);
    }
}

#[test]
fn work_whose_backout_failed_is_never_committed() {
    let (mut script, _) = in_unit_of_work();
    reply(&mut script, SegmentType::MQBACK, Reason::RESOURCE_PROBLEM);
    assert_eq!(failure(script.run(&mut Backout)), (2102, Outcome::NotDone));
    reply(&mut script, SegmentType::MQBACK, Reason::NONE);
    assert_eq!(failure(script.run(&mut Commit)).0, 2003);
    assert_eq!(script.sent_kinds(), [SegmentType::MQBACK; 2]);
}

#[test]
fn half_a_unit_of_work_never_commits() {
    let (mut script, queue) = in_unit_of_work();
    reply(&mut script, SegmentType::MQPUT, Reason::BACKED_OUT);
    assert_eq!(failure(script.put(&queue, PutOptions::SYNCPOINT, b"second")).0, 2003);
    assert_eq!(failure(script.put(&queue, PutOptions::SYNCPOINT, b"third")).0, 2003);
    reply(&mut script, SegmentType::MQBACK, Reason::NONE);
    assert_eq!(failure(script.run(&mut Commit)).0, 2003);
    assert_eq!(script.sent_kinds(), [SegmentType::MQPUT, SegmentType::MQBACK]);
}

#[test]
fn a_message_not_handed_over_turns_commit_and_disconnect_into_backouts() {
    let (mut script, _) = in_unit_of_work();
    script.connection.set_withholding(true);
    reply(&mut script, SegmentType::MQBACK, Reason::NONE);
    assert_eq!(failure(script.run(&mut Commit)).0, 2003);
    script.connection.set_withholding(true);
    assert_eq!(failure(script.run(&mut Disconnect)).0, 2003);
    assert_eq!(script.sent_kinds(), [SegmentType::MQBACK]);
    assert!(!script.connection.is_connected());
}

/// The outcome of a call with the transport cut after each number of bytes, as runs: the first
/// count with that outcome, and the outcome; `None` for done.
fn outcomes(
    call: impl Fn(&mut Script, &mut Object) -> Result<(), Error>,
) -> Vec<(usize, Option<Outcome>)> {
    let outcome = |cut| {
        let (mut script, mut queue) = in_unit_of_work();
        script.bytes_until_cut = cut;
        (cut, call(&mut script, &mut queue).err().map(|error| error.outcome))
    };
    let mut runs: Vec<_> = (0..1100).map(outcome).collect();
    runs.dedup_by_key(|run| run.1);
    runs
}

#[test]
fn doubt_lasts_from_the_requests_last_byte_to_the_replys() {
    let (not_done, in_doubt) = (Some(Outcome::NotDone), Some(Outcome::InDoubt));
    let commit = outcomes(|script, _| {
        reply(script, SegmentType::MQCMIT, Reason::NONE);
        script.run(&mut Commit).map(drop)
    });
    assert_eq!(commit, [(0, not_done), (52, in_doubt), (104, None)]);

    let disconnect = outcomes(|script, _| {
        reply(script, SegmentType::MQDISC, Reason::NONE);
        script.run(&mut Disconnect).map(drop)
    });
    assert_eq!(disconnect, commit);

    let put = |options| {
        outcomes(move |script, queue| {
            script.reply_to_put();
            script.put(queue, options, b"five!").map(drop)
        })
    };
    assert_eq!(put(PutOptions::NONE), [(0, not_done), (516, in_doubt), (1024, None)]);
    assert_eq!(put(PutOptions::SYNCPOINT), [(0, not_done), (1024, None)]);

    // A message that came whole is handed over, though its confirmation never comes.
    let get = outcomes(|script, queue| {
        script.deliver(b"five!");
        script.confirm();
        script.get(queue, Gmo::new(), 10).map(|data| assert_eq!(data, b"five!"))
    });
    assert_eq!(get, [(0, not_done), (148, in_doubt), (148 + 36 + 60 + 324 + 8, None)]);
}

#[test]
fn a_failed_write_of_the_last_byte_is_in_doubt() {
    let (mut script, _) = in_unit_of_work();
    script.connection.start().unwrap();
    let mut commit = Commit;
    let Step::Send { output, .. } = script.connection.poll(Instant(0), &mut commit) else {
        panic!()
    };
    output.next();
    assert_eq!(failure(script.resume(Some(&mut Commit), 1).unwrap()), (2009, Outcome::InDoubt));
}

#[test]
fn a_cancelled_call_leaves_what_its_state_allows() {
    // Before any byte is offered.
    let (mut script, _) = in_unit_of_work();
    script.connection.start().unwrap();
    assert!(matches!(script.connection.poll(Instant(0), &mut Commit), Step::Send { .. }));
    script.connection.cancel();
    assert!(!script.connection.is_busy() && script.connection.is_connected());

    // Awaiting its reply.
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut Commit), 5), None);
    script.connection.cancel();
    assert_eq!(failure(script.connection.start()).0, 2219);
    reply(&mut script, SegmentType::MQCMIT, Reason::NONE);
    script.resume(Some(&mut Collect), 10).unwrap().unwrap();
    assert_eq!(script.connection.unit_of_work(), UnitOfWork::None);

    // Half sent.
    script.connection.start().unwrap();
    assert!(matches!(script.connection.poll(Instant(10), &mut Backout), Step::Send { .. }));
    script.connection.sent(1);
    script.connection.cancel();
    let error = script.resume(Some(&mut Collect), 20).unwrap().unwrap_err();
    assert_eq!((error.cause, error.outcome), (Cause::Abandoned, Outcome::NotDone));
}

#[test]
fn a_cancelled_get_is_never_committed() {
    let (mut script, mut queue) = in_unit_of_work();
    script.deliver(b"unseen");
    let (mut md, mut gmo) = (Md::new(), gmo(GetOptions::SYNCPOINT, 0));
    script.connection.start().unwrap();
    assert_eq!(script.resume(Some(&mut Get::new(&mut queue, &mut md, &mut gmo, [0; 10])), 5), None);
    script.connection.cancel();
    assert_eq!(failure(script.resume(Some(&mut Collect), 10).unwrap()), (2009, Outcome::NotDone));
    assert_eq!(failure(script.run(&mut Commit)).0, 2003);
    assert_eq!(script.sent_kinds(), [SegmentType::REQUEST_MSGS]);
}

#[test]
fn a_get_that_is_cancelled_after_a_break_is_not_done_with_its_message() {
    use GetOptions as G;
    for (options, outcome) in [(G::NONE, Outcome::InDoubt), (G::SYNCPOINT, Outcome::NotDone)] {
        let (mut script, mut queue) = Script::open(10);
        script.deliver(b"unseen");
        let (mut md, mut gmo) = (Md::new(), gmo(options, 0));
        script.connection.start().unwrap();
        let mut get = Get::new(&mut queue, &mut md, &mut gmo, [0; 10]);
        assert_eq!(script.resume(Some(&mut get), 5), None);
        script.connection.broken();
        script.connection.cancel();
        assert_eq!(failure(script.resume(Some(&mut Collect), 10).unwrap()), (2009, outcome));
    }
}

#[test]
fn only_a_put_that_cannot_be_lost_unnoticed_goes_unanswered() {
    let (mut script, queue) = Script::open(10);
    script.put(&queue, PutOptions::ASYNC_RESPONSE | PutOptions::SYNCPOINT, b"x").unwrap();
    assert_eq!(script.connection.unit_of_work(), UnitOfWork::Open);
    assert_eq!(
        failure(script.put(&queue, PutOptions::ASYNC_RESPONSE, b"x")),
        (2009, Outcome::InDoubt)
    );
}

#[test]
fn a_backout_that_never_left_lets_no_commit_take_an_unseen_message() {
    for first in [&mut Backout as &mut dyn Call, &mut Commit] {
        let (mut script, _) = in_unit_of_work();
        script.connection.set_withholding(true);
        script.withdraw(first);
        reply(&mut script, SegmentType::MQBACK, Reason::NONE);
        assert_eq!(failure(script.run(&mut Commit)), (2003, Outcome::NotDone));
        assert_eq!(script.sent_kinds(), [SegmentType::MQBACK]);
    }
}

#[test]
fn a_selection_that_never_left_is_sent_with_the_next_get_and_only_then() {
    let (mut script, mut queue) = Script::open(10);
    for _ in 0..2 {
        script.withdraw(&mut Get::new(&mut queue, &mut Md::new(), &mut Gmo::new(), [0; 10]));
        script.confirm();
        assert_eq!(failure(script.get(&mut queue, Gmo::new(), 10)).0, 2033);
    }
    let selects = |frame: &Frame| {
        matches!(&frame.body, Body::MessageRequest { request, .. }
            if request.flags().contains(RequestFlags::SELECTION))
    };
    assert_eq!(script.sent().iter().map(selects).collect::<Vec<_>>(), [true, false]);
}
