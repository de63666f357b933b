//! What the client makes of each answer to an XA call. The codes' meanings are X/Open's.

use mqlet_core::xa::{Vote, XaCode, XaFlags, Xid};

use crate::script::*;

fn xid(number: u8) -> Xid {
    Xid::new(1, [number], []).unwrap()
}

impl Script {
    fn managed() -> (Self, Object) {
        let (mut script, queue) = Self::open(10);
        script.xa(Xa::open(&Name::BLANK), XaCode::XA_OK).unwrap();
        (script, queue)
    }

    fn in_branch() -> (Self, Object) {
        let (mut script, queue) = Self::managed();
        script.xa(Xa::start(&xid(1), XaFlags::NOFLAGS), XaCode::XA_OK).unwrap();
        (script, queue)
    }

    fn after_branch() -> Self {
        let (mut script, _) = Self::in_branch();
        script.xa(Xa::end(&xid(1), XaFlags::SUCCESS), XaCode::XA_OK).unwrap();
        script
    }

    fn xa(&mut self, mut call: Xa<'_>, code: XaCode) -> Result<Reply, Error> {
        let body = Body::Xa { head: XaHeader::new().set_code(code).clone(), verb: XaVerb::Bare };
        self.send(call.kind().reply(), Control::WHOLE, 0, body, &[]);
        self.output.clear();
        self.run(&mut call)
    }

    fn sent_flags(&self) -> XaFlags {
        let [Frame { body: Body::Xa { head, .. }, .. }] = &self.sent()[..] else { panic!() };
        head.flags()
    }
}

fn verdict(result: Result<Reply, Error>) -> (XaCode, Outcome) {
    let error = result.unwrap_err();
    (error.xa_code(), error.outcome)
}

#[test]
fn a_decision_is_in_doubt_after_each_answer_that_may_have_left_work_committed() {
    use XaCode as C;
    let own = xid(1);
    for (codes, outcome) in [
        (
            [C::XAER_RMFAIL, C::XAER_RMERR, C::XA_HEURMIX, C::XA_HEURCOM, C::XA_HEURHAZ],
            Outcome::InDoubt,
        ),
        (
            [C::XA_HEURRB, C::XA_RBROLLBACK, C::XA_RETRY, C::XAER_NOTA, C::XA_RDONLY],
            Outcome::NotDone,
        ),
    ] {
        for code in codes {
            let (mut script, start) = (Script::after_branch(), Xa::start(&own, XaFlags::JOIN));
            assert_eq!(
                verdict(script.xa(Xa::commit(&own, XaFlags::NOFLAGS), code)),
                (code, outcome)
            );
            assert_eq!(verdict(script.xa(Xa::forget(&own), code)), (code, outcome));
            assert_eq!(verdict(script.xa(start, code)), (code, Outcome::NotDone));
            assert_eq!(script.connection.branch(), None);
        }
    }
}

#[test]
fn a_prepare_gives_its_vote_and_a_rollback_may_give_its_cause() {
    let (mut script, mut vote) = (Script::after_branch(), Vote::Prepared);
    for (code, expected) in [(XaCode::XA_RDONLY, Vote::ReadOnly), (XaCode::XA_OK, Vote::Prepared)] {
        script.xa(Xa::prepare(&xid(1), &mut vote), code).unwrap();
        assert_eq!(vote, expected);
    }
    script.xa(Xa::rollback(&xid(1)), XaCode::XA_RBDEADLOCK).unwrap();
    script.xa(Xa::rollback(&xid(1)), XaCode::XA_HEURCOM).unwrap_err();
}

#[test]
fn a_branch_that_has_lost_work_ends_as_failed() {
    for spoil in [Connection::doom, |it: &mut Connection<_>| it.set_withholding(true)] {
        let (mut script, _) = Script::in_branch();
        spoil(&mut script.connection);
        script.xa(Xa::end(&xid(2), XaFlags::SUCCESS), XaCode::XA_OK).unwrap();
        assert_eq!(script.sent_flags(), XaFlags::SUCCESS, "another branch is not to blame");
        let result = script.xa(Xa::end(&xid(1), XaFlags::SUSPEND), XaCode::XA_OK);
        assert_eq!(verdict(result), (XaCode::XA_RBROLLBACK, Outcome::NotDone));
        assert_eq!(script.sent_flags(), XaFlags::FAIL);

        script.xa(Xa::start(&xid(3), XaFlags::NOFLAGS), XaCode::XA_OK).unwrap();
        script.xa(Xa::end(&xid(3), XaFlags::SUCCESS), XaCode::XA_OK).unwrap();
    }
}

#[test]
fn an_end_leaves_the_branch_unless_the_call_itself_was_refused() {
    use XaCode as C;
    for code in [C::XAER_PROTO, C::XAER_INVAL, C::XAER_ASYNC, C::XAER_NOTA, C::XA_RBTIMEOUT] {
        let (mut script, _) = Script::in_branch();
        assert_eq!(verdict(script.xa(Xa::end(&xid(1), XaFlags::SUCCESS), code)).0, code);
        let has_left = matches!(code, C::XAER_NOTA | C::XA_RBTIMEOUT);
        assert_eq!(script.connection.branch().is_none(), has_left, "{code}");
    }
    let (mut script, _) = Script::in_branch();
    script.xa(Xa::end(&xid(1), XaFlags::FAIL), C::XA_RBROLLBACK).unwrap();
}

#[test]
fn a_call_out_of_turn_is_not_sent() {
    let (own, name) = (xid(1), Name::BLANK);
    let (mut working, _) = Script::open(10);
    working.connection.begin().unwrap();
    for (mut script, call) in [
        (working, Xa::open(&name)),
        (Script::open(10).0, Xa::rollback(&own)),
        (Script::in_branch().0, Xa::start(&own, XaFlags::JOIN)),
        (Script::in_branch().0, Xa::close(&name)),
    ] {
        assert_eq!(verdict(script.xa(call, XaCode::XA_OK)).0, XaCode::XAER_PROTO);
        assert!(script.output.is_empty());
    }
}

#[test]
fn a_second_open_or_a_needless_close_leaves_the_work_alone() {
    let (mut script, _) = Script::in_branch();
    script.xa(Xa::open(&Name::BLANK), XaCode::XA_OK).unwrap();
    assert_eq!(script.connection.branch(), Some(&xid(1)));

    let (mut script, _) = Script::open(10);
    script.connection.doom();
    script.xa(Xa::close(&Name::BLANK), XaCode::XA_OK).unwrap();
    assert_eq!(script.connection.unit_of_work(), UnitOfWork::Doomed);
}

#[test]
fn the_rollback_of_another_branch_does_not_doom_the_active_one() {
    let (mut script, _) = Script::in_branch();
    script.xa(Xa::commit(&xid(2), XaFlags::ONEPHASE), XaCode::XA_RBROLLBACK).unwrap_err();
    assert_eq!(script.connection.unit_of_work(), UnitOfWork::Open);
}

#[test]
fn only_a_first_one_phase_commit_that_never_left_is_known_to_be_rolled_back() {
    let cut = |script: &mut Script, bytes, number, flags| {
        script.bytes_until_cut = bytes;
        verdict(script.xa(Xa::commit(&xid(number), flags), XaCode::XA_OK))
    };
    let (one, two) = (XaFlags::ONEPHASE, XaFlags::NOFLAGS);
    let unknown = (XaCode::XAER_RMFAIL, Outcome::NotDone);
    let mut script = Script::after_branch();
    script.xa(Xa::rollback(&xid(1)), XaCode::XA_OK).unwrap();
    let whole = script.output.len();
    script.xa(Xa::start(&xid(2), XaFlags::NOFLAGS), XaCode::XA_OK).unwrap();
    script.xa(Xa::end(&xid(2), XaFlags::SUCCESS), XaCode::XA_OK).unwrap();
    assert_eq!(cut(&mut script, 0, 2, one), (XaCode::XA_RBCOMMFAIL, Outcome::NotDone));

    assert_eq!(cut(&mut Script::after_branch(), 0, 1, two), unknown);
    let mut script = Script::after_branch();
    assert_eq!(cut(&mut script, whole, 1, one), (XaCode::XAER_RMFAIL, Outcome::InDoubt));
    assert_eq!(cut(&mut script, 0, 1, one), unknown, "the first may have committed");

    let mut script = Script::after_branch();
    script.xa(Xa::rollback(&xid(1)), XaCode::XA_OK).unwrap();
    assert_eq!(cut(&mut script, 0, 2, one), unknown, "it is another connection's");
}

#[test]
fn a_broken_connection_can_leave_its_branch_and_be_closed() {
    let (mut script, _) = Script::in_branch();
    script.connection.broken();
    let result = script.run(&mut Xa::end(&xid(1), XaFlags::SUCCESS));
    assert_eq!(verdict(result), (XaCode::XAER_RMFAIL, Outcome::NotDone));
    assert!(script.connection.branch().is_none() && script.connection.is_managed());
    script.run(&mut Xa::close(&Name::BLANK)).unwrap();
    assert!(!script.connection.is_managed());
}

#[test]
fn a_scan_that_could_outgrow_the_buffer_is_not_sent() {
    let (mut script, _) = Script::managed();
    let result = script.xa(Xa::recover(&mut [Xid::NULL; 8], XaFlags::STARTRSCAN), XaCode::XA_OK);
    assert_eq!(verdict(result).0, XaCode::XAER_INVAL);
    assert!(script.output.is_empty());
}

#[test]
fn a_close_gives_the_units_of_work_back() {
    let (mut script, _) = Script::managed();
    script.xa(Xa::close(&Name::BLANK), XaCode::XA_OK).unwrap();
    script.connection.begin().unwrap();
}

#[test]
fn the_queue_managers_name_is_padded_as_ibms_client_pads_it() {
    let (mut script, name) = (Script::open(10).0, Name::literal("QM1"));
    for (call, length) in [(Xa::open(&name), 3), (Xa::close(&name), 48)] {
        script.xa(call, XaCode::XA_OK).unwrap();
        let Body::Xa { verb: XaVerb::Info { text, .. }, .. } = script.sent()[0].body else {
            panic!()
        };
        assert_eq!((text.trim_ascii_end(), text.len()), (&b"QM1"[..], length));
    }
}

/// Answers a scan that has room for `room` with `code` and these one-byte XIDs.
fn scan(script: &mut Script, room: usize, code: XaCode, listed: &[u8]) -> Result<Vec<Xid>, Error> {
    // The dissector's layout: a format id, two lengths, the ids, and padding to four.
    let packed: Vec<_> = listed.iter().flat_map(|&id| [1, 0, 0, 0, 1, 0, id, 0]).collect();
    let head = XaHeader::new().set_code(code).clone();
    let body = Body::Xa { head, verb: XaVerb::Recover(listed.len() as i32) };
    script.send(SegmentType::XA_RECOVER.reply(), Control::WHOLE, 0, body, &packed);
    let mut found = vec![Xid::NULL; room];
    let count = script.run(&mut Xa::recover(&mut found, XaFlags::STARTRSCAN))?.length;
    Ok(found[..count].to_vec())
}

#[test]
fn a_scan_lists_what_it_is_sent_and_takes_no_failure_for_an_empty_list() {
    let (mut script, _) = Script::managed();
    for code in [XaCode::XA_OK, XaCode(2)] {
        assert_eq!(scan(&mut script, 4, code, &[7, 8]).unwrap(), [xid(7), xid(8)]);
    }
    let error = scan(&mut script, 4, XaCode::XAER_RMERR, &[]).unwrap_err();
    assert_eq!(error.xa_code(), XaCode::XAER_RMERR);
    let error = scan(&mut script, 1, XaCode::XA_OK, &[7, 8]).unwrap_err();
    assert_eq!(error.cause, Cause::Unexpected);
}

#[test]
fn a_scan_is_sent_if_its_longest_reply_just_fits_the_buffer_and_a_segment() {
    // The XA header, the count and eight XIDs of 136 bytes; a segment has 36 more for its header.
    let (body, segment) = (16 + 4 + 8 * 136, 36 + 16 + 4 + 8 * 136);
    for (buffer, size, fits) in
        [(body, segment, true), (body - 1, segment, false), (body, segment - 4, false)]
    {
        let script = Script { connection: Connection::new(vec![0; buffer]), ..Script::new() };
        let (mut script, _) = script.connect_and_open(terms().set_segment_size(size as u32));
        script.xa(Xa::open(&Name::BLANK), XaCode::XA_OK).unwrap();
        assert_eq!(scan(&mut script, 8, XaCode::XA_OK, &[]).is_ok(), fits, "{buffer}, {size}");
    }
}

#[test]
fn a_group_goes_on_unless_the_branch_that_began_it_was_rolled_back() {
    use XaCode as C;
    let (own, other, mut vote) = (xid(1), xid(2), Vote::Prepared);
    let commit = |xid| Xa::commit(xid, XaFlags::ONEPHASE);
    for (calls, stays) in [
        (vec![(commit(&own), C::XA_OK)], true),
        (vec![(commit(&own), C::XA_RBROLLBACK)], false),
        (vec![(commit(&own), C::XA_RETRY), (commit(&own), C::XA_OK)], true),
        (vec![(Xa::prepare(&own, &mut vote), C::XA_OK), (commit(&own), C::XA_OK)], true),
        (vec![(Xa::rollback(&own), C::XA_OK)], false),
        (vec![(Xa::rollback(&other), C::XA_OK), (commit(&own), C::XA_OK)], true),
    ] {
        let (mut script, queue) = Script::open(0);
        let label = format!("{calls:?}");
        script.xa(Xa::open(&Name::BLANK), C::XA_OK).unwrap();
        script.xa(Xa::start(&own, XaFlags::NOFLAGS), C::XA_OK).unwrap();
        let has_stayed = script.stays_in_group(queue, |script| {
            script.xa(Xa::end(&own, XaFlags::SUCCESS), C::XA_OK).unwrap();
            for (call, code) in calls {
                assert_eq!(script.xa(call, code).is_ok(), code == C::XA_OK);
            }
            script.xa(Xa::start(&xid(3), XaFlags::NOFLAGS), C::XA_OK).unwrap();
        });
        assert_eq!(has_stayed, stays, "{label}");
    }
}

#[test]
fn a_failure_has_the_reason_whose_name_says_the_same() {
    use XaCode as C;
    for (code, name) in [
        (C::XA_RBDEADLOCK, "BACKED_OUT"),
        (C::XA_HEURRB, "BACKED_OUT"),
        (C::XA_HEURCOM, "UOW_COMMITTED"),
        (C::XA_HEURMIX, "OUTCOME_MIXED"),
        (C::XA_RETRY, "OUTCOME_PENDING"),
        (C::XAER_OUTSIDE, "LOCAL_UOW_CONFLICT"),
        (C::XAER_RMERR, "RESOURCE_PROBLEM"),
        (C::XAER_DUPID, "UOW_ENLISTMENT_ERROR"),
    ] {
        assert_eq!(Error::from(code).reason.name(), Some(name));
    }
}

#[test]
fn a_call_during_another_is_out_of_turn() {
    let (mut script, _) = Script::managed();
    script.connection.start().unwrap();
    assert_eq!(verdict(script.run(&mut Xa::rollback(&xid(1)))).0, XaCode::XAER_PROTO);
}
