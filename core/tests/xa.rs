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
