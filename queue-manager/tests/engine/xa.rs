//! Transaction branches. Expected codes are those of the X/Open XA specification's state tables.

use mqlet_core::xa::{Vote, XaCode, XaFlags, Xid};
use mqlet_qmgr::store::{MemoryStore, StoreError};

use super::*;

pub const NONE: XaFlags = XaFlags::NOFLAGS;

pub fn xid(number: u32) -> Xid {
    Xid::new(7, number.to_be_bytes(), "branch").unwrap()
}

impl Rig {
    pub fn open_for_xa(&mut self, queue: &str) -> Queue {
        let queue = self.open(queue);
        self.0.xa_open(queue.0, NONE).unwrap();
        queue
    }

    pub fn prepared(&mut self, on: Queue) -> Vec<Xid> {
        self.0.xa_recover(on.0, i32::MAX, XaFlags::STARTRSCAN | XaFlags::ENDRSCAN).unwrap()
    }

    /// Starts, puts a persistent message and ends.
    fn put_in(&mut self, on: Queue, xid: &Xid, flags: (XaFlags, XaFlags), data: &str) {
        self.0.xa_start(on.0, xid, flags.0).unwrap();
        self.put_with(on, &mut persistent(), PutOptions::SYNCPOINT, data.as_bytes()).unwrap();
        self.0.xa_end(on.0, xid, flags.1).unwrap();
    }

    /// Prepares a branch that takes a message and puts "new".
    pub fn prepare_exchange(&mut self, on: Queue, xid: &Xid) {
        self.put(on, &mut persistent(), "old");
        self.0.xa_start(on.0, xid, NONE).unwrap();
        self.get(on, GetOptions::SYNCPOINT).unwrap();
        self.0.xa_end(on.0, xid, XaFlags::SUSPEND).unwrap();
        self.put_in(on, xid, (XaFlags::RESUME, XaFlags::SUCCESS), "new");
        assert_eq!(self.0.xa_prepare(on.0, xid, NONE), Ok(Vote::Prepared));
    }
}

#[test]
fn a_prepared_branch_holds_its_messages_across_a_break_and_a_restart() {
    for (commits, left, backouts) in [(true, "new", 0), (false, "old", 1)] {
        let store = MemoryStore::default();
        let mut rig = Rig::on(store.clone());
        let queue = rig.open_for_xa(Q1);
        rig.prepare_exchange(queue, &xid(1));
        rig.0.abort(queue.0);
        for mut rig in [rig, Rig::on(store.clone())] {
            let queue = rig.open_for_xa(Q1);
            assert_eq!(rig.get(queue, GetOptions::NONE), Err(Reason::NO_MSG_AVAILABLE));
            assert_eq!(rig.prepared(queue), [xid(1)]);
        }
        let mut rig = Rig::on(store.clone());
        let queue = rig.open_for_xa(Q1);
        let end = if commits { Engine::xa_commit } else { Engine::xa_rollback };
        assert_eq!(end(&mut rig.0, queue.0, &xid(1), NONE), Ok(()));
        assert_eq!(end(&mut rig.0, queue.0, &xid(1), NONE), Err(XaCode::XAER_NOTA));
        rig.0.flush().unwrap();
        for mut rig in [rig, Rig::on(store)] {
            let (queue, mut md) = (rig.open_for_xa(Q1), md());
            assert_eq!(rig.get_with(queue, &mut md, GetOptions::BROWSE_FIRST).unwrap(), left);
            assert_eq!(md.backout_count(), backouts);
            assert_eq!(rig.get(queue, GetOptions::BROWSE_NEXT), Err(Reason::NO_MSG_AVAILABLE));
            assert_eq!(rig.prepared(queue), []);
        }
    }
}

#[test]
fn calls_out_of_turn_give_their_codes() {
    use XaCode as C;
    let mut rig = Rig::new();
    let (queue, x) = (rig.open(Q1), &xid(1));
    let id = queue.0;
    assert_eq!(rig.0.xa_start(id, x, NONE), Err(C::XAER_PROTO));
    rig.0.xa_open(id, NONE).unwrap();
    rig.put_with(queue, &mut md(), PutOptions::SYNCPOINT, b"local").unwrap();
    assert_eq!(rig.0.xa_start(id, x, NONE), Err(C::XAER_OUTSIDE));
    rig.0.back_out(id).unwrap();
    let engine = &mut rig.0;
    assert_eq!(engine.xa_start(id, x, XaFlags::JOIN), Err(C::XAER_NOTA));
    assert_eq!(engine.xa_start(id, x, XaFlags::JOIN | XaFlags::RESUME), Err(C::XAER_INVAL));
    assert_eq!(engine.xa_start(id, x, XaFlags::ASYNC), Err(C::XAER_ASYNC));
    assert_eq!(engine.xa_end(id, x, XaFlags::SUCCESS), Err(C::XAER_NOTA));
    assert_eq!(engine.xa_forget(id, x, NONE), Err(C::XAER_NOTA));

    engine.xa_start(id, x, NONE).unwrap();
    assert_eq!(engine.xa_start(id, &xid(2), NONE), Err(C::XAER_PROTO));
    assert_eq!(engine.xa_prepare(id, x, NONE), Err(C::XAER_PROTO));
    assert_eq!(engine.xa_rollback(id, x, NONE), Err(C::XAER_PROTO));
    assert_eq!(engine.xa_close(id, NONE), Err(C::XAER_PROTO));
    assert_eq!(engine.xa_end(id, x, NONE), Err(C::XAER_INVAL));
    assert_eq!(engine.commit(id), Err(Reason::ENVIRONMENT_ERROR));
    assert_eq!(engine.back_out(id), Err(Reason::ENVIRONMENT_ERROR));

    engine.xa_end(id, x, XaFlags::SUSPEND).unwrap();
    assert_eq!(engine.xa_end(id, x, XaFlags::SUSPEND), Err(C::XAER_PROTO));
    assert_eq!(engine.xa_start(id, x, XaFlags::JOIN), Err(C::XAER_PROTO));
    assert_eq!(engine.xa_commit(id, x, XaFlags::ONEPHASE), Err(C::XAER_PROTO));

    engine.xa_end(id, x, XaFlags::SUCCESS).unwrap();
    assert_eq!(engine.xa_start(id, x, NONE), Err(C::XAER_DUPID));
    assert_eq!(engine.xa_start(id, x, XaFlags::RESUME), Err(C::XAER_PROTO));
    assert_eq!(engine.xa_commit(id, x, NONE), Err(C::XAER_PROTO));
    assert_eq!(engine.xa_prepare(id, x, NONE), Ok(Vote::ReadOnly));
    assert_eq!(engine.xa_commit(id, x, NONE), Err(C::XAER_NOTA));

    rig.prepare_exchange(queue, x);
    assert_eq!(rig.0.xa_start(id, x, XaFlags::JOIN), Err(C::XAER_PROTO));
    assert_eq!(rig.0.xa_prepare(id, x, NONE), Err(C::XAER_PROTO));
    assert_eq!(rig.0.xa_commit(id, x, XaFlags::ONEPHASE), Err(C::XAER_PROTO));
    assert_eq!(rig.0.xa_forget(id, x, NONE), Err(C::XAER_PROTO));
}

#[test]
fn connections_share_a_branch_and_the_loss_of_one_undoes_it() {
    for loses in [false, true] {
        let mut rig = Rig::new();
        let (first, second, x) = (rig.open_for_xa(Q1), rig.open_for_xa(Q1), &xid(1));
        rig.put_in(first, x, (NONE, XaFlags::SUSPEND | XaFlags::MIGRATE), "a");
        rig.0.xa_start(second.0, x, XaFlags::RESUME).unwrap();
        rig.put_with(second, &mut md(), PutOptions::SYNCPOINT, b"b").unwrap();
        rig.put_in(first, x, (XaFlags::JOIN, XaFlags::SUCCESS), "c");
        loses.then(|| rig.0.abort(first.0));
        let expected = if loses { Err(XaCode::XA_RBROLLBACK) } else { Ok(()) };
        assert_eq!(rig.0.xa_end(second.0, x, XaFlags::SUCCESS), expected);
        assert_eq!(rig.0.xa_commit(second.0, x, XaFlags::ONEPHASE), expected);
        assert_eq!(rig.drain(second, GetOptions::NONE), ["a", "b", "c"][..3 * usize::from(!loses)]);
    }
}

#[test]
fn a_disconnect_commits_no_branch() {
    let mut rig = Rig::new();
    let (leaving, staying) = (rig.open_for_xa(Q1), rig.open_for_xa(Q1));
    rig.put_in(leaving, &xid(1), (NONE, XaFlags::SUCCESS), "ended");
    rig.0.xa_start(leaving.0, &xid(2), NONE).unwrap();
    rig.put_with(leaving, &mut md(), PutOptions::SYNCPOINT, b"active").unwrap();
    assert_eq!(rig.0.disconnect(leaving.0), Err(Reason::BACKED_OUT));
    for number in [1, 2] {
        assert_eq!(rig.0.xa_prepare(staying.0, &xid(number), NONE), Err(XaCode::XAER_NOTA));
    }
    assert_eq!(rig.get(staying, GetOptions::NONE), Err(Reason::NO_MSG_AVAILABLE));
}

#[test]
fn a_lost_asynchronous_put_fails_its_branch() {
    let mut rig = Rig::new();
    let (queue, x) = (rig.open_for_xa(Q1), &xid(1));
    rig.0.xa_start(queue.0, x, NONE).unwrap();
    let options = PutOptions::SYNCPOINT | PutOptions::ASYNC_RESPONSE;
    rig.put_with((queue.0, Handle(99)), &mut persistent(), options, b"lost").unwrap_err();
    assert_eq!(rig.0.xa_end(queue.0, x, XaFlags::SUCCESS), Err(XaCode::XA_RBROLLBACK));
    assert_eq!(rig.0.xa_start(queue.0, x, XaFlags::JOIN), Err(XaCode::XA_RBROLLBACK));
    assert_eq!(rig.0.xa_prepare(queue.0, x, NONE), Err(XaCode::XA_RBROLLBACK));
}

#[test]
fn a_write_of_unknown_outcome_is_never_called_a_rollback() {
    let store = MemoryStore::default();
    let mut rig = Rig::on(store.clone());
    let queue = rig.open_for_xa(Q1);
    rig.put_in(queue, &xid(1), (NONE, XaFlags::SUCCESS), "a");
    store.fail_writes(Some(StoreError::InDoubt("the sync failed".into())));
    assert_eq!(rig.0.xa_commit(queue.0, &xid(1), XaFlags::ONEPHASE), Err(XaCode::XAER_RMFAIL));
    assert!(rig.0.flush().is_err());
}

#[test]
fn a_scan_lists_each_prepared_branch_once() {
    let mut rig = Rig::new();
    let queue = rig.open_for_xa(Q1);
    (0..5).for_each(|number| rig.prepare_exchange(queue, &xid(number)));
    rig.put_in(queue, &xid(5), (NONE, XaFlags::SUCCESS), "not prepared");
    let mut scan = |count, flags| rig.0.xa_recover(queue.0, count, flags);
    assert_eq!(scan(2, NONE), Err(XaCode::XAER_INVAL));
    assert_eq!(scan(-1, XaFlags::STARTRSCAN), Err(XaCode::XAER_INVAL));
    assert_eq!(scan(2, XaFlags::STARTRSCAN).unwrap(), [0, 1].map(xid));
    assert_eq!(scan(0, NONE).unwrap(), []);
    assert_eq!(scan(2, NONE).unwrap(), [2, 3].map(xid));
    assert_eq!(scan(2, XaFlags::ENDRSCAN).unwrap(), [xid(4)]);
    assert_eq!(scan(2, NONE), Err(XaCode::XAER_INVAL));
}

#[test]
fn a_prepared_branch_keeps_its_queue_from_a_script_and_does_not_stop_the_start() {
    let store = MemoryStore::default();
    let mut rig = Rig::on(store.clone());
    let queue = rig.open_for_xa(Q1);
    rig.prepare_exchange(queue, &xid(1));

    let mut rig = Rig::on(store);
    let script = format!("CLEAR QLOCAL({Q1})\nDELETE QLOCAL({Q1}) PURGE");
    let report = mqlet_qmgr::mqsc::run(&mut rig.0, script.as_bytes()).unwrap();
    assert_eq!(report.notes.iter().map(|note| note.line).collect::<Vec<_>>(), [1, 2]);
    let queue = rig.open_for_xa(Q1);
    rig.0.xa_commit(queue.0, &xid(1), NONE).unwrap();
    assert_eq!(rig.drain(queue, GetOptions::NONE), ["new"]);
}
