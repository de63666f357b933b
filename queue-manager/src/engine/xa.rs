//! Transaction branches, with the states and return codes of X/Open's XA specification.
//!
//! ```text
//! start --> Open --prepare--> Prepared --commit, rollback--> gone
//!            +--one-phase commit, rollback, read-only prepare, a member's end--> gone
//! ```
//!
//! A connection that works in a branch holds that work as its own unit, and hands it over when it
//! ends or suspends. Each call that changes the store writes a batch of its own before it returns.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use mqlet_core::mqi::Handle;
use mqlet_core::xa::{Vote, XaCode, XaFlags, Xid};

use super::connection::Connection;
use super::groups::Positions;
use super::unit::{Action, Unit};
use super::{ConnectionId, Engine, any_of, at_most_one, ensure, records};
use crate::store::{Change, StoreError};

/// The most branches at one time. Past it, a start gives `XAER_RMERR`.
const MOST_BRANCHES: usize = 10_000;

pub(super) type Branches = BTreeMap<Xid, Branch>;

#[derive(Default)]
pub(super) struct Branch {
    /// The work that no connection holds. If it is doomed, the branch can only roll back.
    unit: Unit,
    /// The connections that have worked in it, until it is prepared.
    members: BTreeMap<ConnectionId, Membership>,
    /// Once it is prepared, the number of its record.
    record: Option<u64>,
}

impl Branch {
    pub fn prepared(unit: Unit, record: u64) -> Self {
        Self { unit, members: BTreeMap::new(), record: Some(record) }
    }

    fn member(&self, state: Membership) -> Option<ConnectionId> {
        self.members.iter().find(|member| *member.1 == state).map(|member| *member.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Membership {
    Active,
    Suspended,
    Ended,
}

/// A connection's part in XA, from its open to its close.
#[derive(Default)]
pub(super) struct Association {
    /// The branch that its unit of work belongs to.
    pub active: Option<Xid>,
    /// Where its handles stood before the branch that it last left, for that branch's rollback.
    pub positions: Option<(Xid, Vec<(Handle, Positions)>)>,
    /// While a recovery scan is open, the last branch that it listed.
    scan: Option<Option<Xid>>,
}

impl Connection {
    pub fn is_in_branch(&self) -> bool {
        self.xa.as_ref().is_some_and(|xa| xa.active.is_some())
    }

    fn association(&mut self) -> Result<&mut Association, XaCode> {
        self.xa.as_deref_mut().ok_or(XaCode::XAER_PROTO)
    }

    fn take_positions(&mut self, xid: &Xid) -> Vec<(Handle, Positions)> {
        let saved = self.xa.as_mut().and_then(|xa| xa.positions.take_if(|it| it.0 == *xid));
        saved.map(|it| it.1).unwrap_or_default()
    }
}

/// An asynchronous call would have to be completed later, and we offer none.
fn check_flags(flags: XaFlags, allowed: XaFlags) -> Result<(), XaCode> {
    ensure(!flags.contains(XaFlags::ASYNC), XaCode::XAER_ASYNC)?;
    ensure(allowed.contains(flags), XaCode::XAER_INVAL)
}

/// The code for a batch that failed: `refused`, unless nobody knows whether it did.
fn store_code(error: &StoreError, refused: XaCode) -> XaCode {
    if let StoreError::InDoubt(_) = error { XaCode::XAER_RMFAIL } else { refused }
}

impl Engine {
    /// `xa_open`, which the other XA calls need first. A second one changes nothing.
    pub fn xa_open(&mut self, id: ConnectionId, flags: XaFlags) -> Result<(), XaCode> {
        check_flags(flags, XaFlags::NOFLAGS)?;
        self.connection(id).ok_or(XaCode::XAER_RMFAIL)?.xa.get_or_insert_default();
        Ok(())
    }

    /// `xa_close`.
    pub fn xa_close(&mut self, id: ConnectionId, flags: XaFlags) -> Result<(), XaCode> {
        check_flags(flags, XaFlags::NOFLAGS)?;
        let connection = self.connection(id).ok_or(XaCode::XAER_RMFAIL)?;
        ensure(!connection.is_in_branch(), XaCode::XAER_PROTO)?;
        connection.xa = None;
        Ok(())
    }

    /// `xa_start`. Any connection may join a branch, or resume one that another suspended.
    pub fn xa_start(&mut self, id: ConnectionId, xid: &Xid, flags: XaFlags) -> Result<(), XaCode> {
        const EARLIER: XaFlags = any_of!(XaFlags: JOIN | RESUME);
        check_flags(flags, EARLIER | XaFlags::NOWAIT)?;
        ensure(at_most_one(flags, EARLIER), XaCode::XAER_INVAL)?;
        self.xa_call(id, |engine, connection| {
            ensure(!connection.is_in_branch(), XaCode::XAER_PROTO)?;
            let has_work = !connection.unit.steps.is_empty() || connection.unit.is_doomed;
            ensure(!has_work, XaCode::XAER_OUTSIDE)?;
            if !flags.intersects(EARLIER) {
                ensure(!engine.branches.contains_key(xid), XaCode::XAER_DUPID)?;
                ensure(engine.branches.len() < MOST_BRANCHES, XaCode::XAER_RMERR)?;
                engine.branches.insert(*xid, Branch::default());
            }
            let branch = engine.branches.get_mut(xid).ok_or(XaCode::XAER_NOTA)?;
            ensure(branch.record.is_none(), XaCode::XAER_PROTO)?;
            let own = (branch.members.get(&id) == Some(&Membership::Suspended)).then_some(id);
            if flags.contains(XaFlags::RESUME) {
                let suspended = own.or(branch.member(Membership::Suspended));
                branch.members.insert(suspended.ok_or(XaCode::XAER_PROTO)?, Membership::Ended);
            } else {
                ensure(own.is_none(), XaCode::XAER_PROTO)?;
            }
            ensure(!branch.unit.is_doomed, XaCode::XA_RBROLLBACK)?;
            branch.members.insert(id, Membership::Active);
            let mut positions = connection.take_positions(xid);
            positions.retain(|_| flags.intersects(EARLIER));
            connection.unit = Unit { positions, ..std::mem::take(&mut branch.unit) };
            connection.association()?.active = Some(*xid);
            Ok(())
        })
    }

    /// `xa_end`. It gives `XA_RBROLLBACK`, having ended, if the branch can now only roll back.
    pub fn xa_end(&mut self, id: ConnectionId, xid: &Xid, flags: XaFlags) -> Result<(), XaCode> {
        const WAYS: XaFlags = any_of!(XaFlags: SUCCESS | SUSPEND | FAIL);
        let suspends = flags.contains(XaFlags::SUSPEND);
        check_flags(flags, if suspends { WAYS | XaFlags::MIGRATE } else { WAYS })?;
        ensure(flags.intersects(WAYS) && at_most_one(flags, WAYS), XaCode::XAER_INVAL)?;
        self.xa_call(id, |engine, connection| {
            let branch = engine.branches.get_mut(xid).ok_or(XaCode::XAER_NOTA)?;
            match branch.members.get(&id) {
                Some(Membership::Active) => {
                    let mut unit = std::mem::take(&mut connection.unit);
                    let xa = connection.association()?;
                    xa.active = None;
                    xa.positions = Some((*xid, std::mem::take(&mut unit.positions)));
                    branch.unit.absorb(unit);
                }
                Some(Membership::Suspended) if !suspends => {}
                _ => return Err(XaCode::XAER_PROTO),
            }
            branch.unit.is_doomed |= flags.contains(XaFlags::FAIL);
            let is_resumable = suspends && !branch.unit.is_doomed;
            let state = if is_resumable { Membership::Suspended } else { Membership::Ended };
            branch.members.insert(id, state);
            ensure(!branch.unit.is_doomed, XaCode::XA_RBROLLBACK)
        })
    }

    /// `xa_prepare`. The branch then outlives its connections and this process, and holds its
    /// messages until it is committed or rolled back. Its non-persistent ones end with the process.
    pub fn xa_prepare(
        &mut self,
        id: ConnectionId,
        xid: &Xid,
        flags: XaFlags,
    ) -> Result<Vote, XaCode> {
        check_flags(flags, XaFlags::NOFLAGS)?;
        self.xa_call(id, |engine, connection| {
            let mut unit = engine.take_finished(connection, xid)?;
            if unit.steps.is_empty() {
                return Ok(Vote::ReadOnly);
            }
            let (record, mut batch) = (engine.ids.serial(), Vec::new());
            for (step, message) in engine.durable_steps(&unit) {
                if step.action == Action::Put {
                    batch.push(records::message(step.queue, step.key, message));
                    batch.extend(records::body(step.key, message));
                }
            }
            let steps = engine.durable_steps(&unit).map(|(step, _)| step);
            batch.push(records::branch(record, xid, steps, &unit.triggers));
            unit = engine.write_or_roll_back(connection, xid, unit, batch)?;
            engine.release_written(&mut unit);
            engine.branches.insert(*xid, Branch::prepared(unit, record));
            Ok(Vote::Prepared)
        })
    }

    /// `xa_commit`. If the store refuses, a prepared branch stays so, and it gives `XA_RETRY`.
    pub fn xa_commit(&mut self, id: ConnectionId, xid: &Xid, flags: XaFlags) -> Result<(), XaCode> {
        check_flags(flags, XaFlags::ONEPHASE | XaFlags::NOWAIT)?;
        self.xa_call(id, |engine, connection| {
            let mut batch = Vec::new();
            let unit = if flags.contains(XaFlags::ONEPHASE) {
                let unit = engine.take_finished(connection, xid)?;
                engine.add_changes(&unit, &mut batch);
                engine.write_or_roll_back(connection, xid, unit, batch)?
            } else {
                engine.resolve(xid, Action::Get, XaCode::XA_RETRY)?
            };
            connection.take_positions(xid);
            engine.apply(unit);
            Ok(())
        })
    }

    /// `xa_rollback`.
    pub fn xa_rollback(
        &mut self,
        id: ConnectionId,
        xid: &Xid,
        flags: XaFlags,
    ) -> Result<(), XaCode> {
        check_flags(flags, XaFlags::NOFLAGS)?;
        self.xa_call(id, |engine, connection| {
            let branch = engine.branches.get(xid).ok_or(XaCode::XAER_NOTA)?;
            ensure(branch.member(Membership::Active).is_none(), XaCode::XAER_PROTO)?;
            let unit = match branch.record {
                // `XAER_RMERR` would let the transaction manager forget the branch.
                Some(_) => engine.resolve(xid, Action::Put, XaCode::XAER_RMFAIL)?,
                None => engine.remove_branch(xid),
            };
            engine.roll_back_branch(connection, xid, unit);
            Ok(())
        })
    }

    /// `xa_forget`. This queue manager never ends a branch by itself, so none can be forgotten.
    pub fn xa_forget(&mut self, id: ConnectionId, xid: &Xid, flags: XaFlags) -> Result<(), XaCode> {
        check_flags(flags, XaFlags::NOFLAGS)?;
        self.xa_call(id, |engine, _| {
            let is_known = engine.branches.contains_key(xid);
            Err(if is_known { XaCode::XAER_PROTO } else { XaCode::XAER_NOTA })
        })
    }

    /// `xa_recover`: up to `count` prepared branches, after those that the open scan has listed.
    pub fn xa_recover(
        &mut self,
        id: ConnectionId,
        count: i32,
        flags: XaFlags,
    ) -> Result<Vec<Xid>, XaCode> {
        check_flags(flags, XaFlags::STARTRSCAN | XaFlags::ENDRSCAN)?;
        let count = usize::try_from(count).map_err(|_| XaCode::XAER_INVAL)?;
        self.xa_call(id, |engine, connection| {
            let scan = &mut connection.association()?.scan;
            let starts = flags.contains(XaFlags::STARTRSCAN);
            let last = if starts { None } else { scan.ok_or(XaCode::XAER_INVAL)? };
            let later = engine.branches.range((last.map_or(Unbounded, Excluded), Unbounded));
            let prepared = later.filter(|(_, branch)| branch.record.is_some());
            let found: Vec<_> = prepared.map(|(&xid, _)| xid).take(count).collect();
            *scan = (!flags.contains(XaFlags::ENDRSCAN)).then(|| found.last().copied().or(last));
            Ok(found)
        })
    }

    /// Rolls back each unprepared branch that a connection worked in. One that another connection
    /// is still working in can only roll back, and goes when that is asked for.
    pub(super) fn leave_branches(&mut self, id: ConnectionId) {
        let mut abandoned = BTreeSet::new();
        for (xid, branch) in &mut self.branches {
            if branch.members.remove(&id).is_some() {
                branch.unit.is_doomed = true;
                abandoned.extend(branch.member(Membership::Active).is_none().then_some(*xid));
            }
        }
        for xid in abandoned {
            let unit = self.remove_branch(&xid);
            self.roll_back(unit, None);
        }
    }

    fn xa_call<T>(
        &mut self,
        id: ConnectionId,
        call: impl FnOnce(&mut Self, &mut Connection) -> Result<T, XaCode>,
    ) -> Result<T, XaCode> {
        let result = self.call(id, |engine, connection| {
            Ok(connection.association().map(drop).and_then(|()| call(engine, connection)))
        });
        result.unwrap_or(Err(XaCode::XAER_RMFAIL))
    }

    fn remove_branch(&mut self, xid: &Xid) -> Unit {
        self.branches.remove(xid).unwrap_or_default().unit
    }

    /// Removes a branch that is ready for a prepare or a one-phase commit, and gives its work.
    fn take_finished(&mut self, connection: &mut Connection, xid: &Xid) -> Result<Unit, XaCode> {
        let branch = self.branches.get(xid).ok_or(XaCode::XAER_NOTA)?;
        let has_ended = branch.members.values().all(|&state| state == Membership::Ended);
        ensure(has_ended && branch.record.is_none(), XaCode::XAER_PROTO)?;
        let unit = self.remove_branch(xid);
        if unit.is_doomed {
            self.roll_back_branch(connection, xid, unit);
            return Err(XaCode::XA_RBROLLBACK);
        }
        Ok(unit)
    }

    fn write_or_roll_back(
        &mut self,
        connection: &mut Connection,
        xid: &Xid,
        unit: Unit,
        batch: Vec<Change>,
    ) -> Result<Unit, XaCode> {
        let written = if batch.is_empty() { Ok(()) } else { self.storage.write(batch) };
        let Err(error) = written else { return Ok(unit) };
        self.roll_back_branch(connection, xid, unit);
        Err(store_code(&error, XaCode::XA_RBROLLBACK))
    }

    /// Removes a prepared branch, and from the store the messages that it has put or else got.
    fn resolve(&mut self, xid: &Xid, undone: Action, refused: XaCode) -> Result<Unit, XaCode> {
        let branch = self.branches.get(xid).ok_or(XaCode::XAER_NOTA)?;
        let mut batch = vec![records::no_branch(branch.record.ok_or(XaCode::XAER_PROTO)?)];
        let gone = self.durable_steps(&branch.unit).filter(|(step, _)| step.action == undone);
        batch.extend(gone.flat_map(|(step, _)| records::no_message(step.key)));
        self.storage.write(batch).map_err(|error| store_code(&error, refused))?;
        Ok(self.remove_branch(xid))
    }

    fn roll_back_branch(&mut self, connection: &mut Connection, xid: &Xid, unit: Unit) {
        let positions = connection.take_positions(xid);
        self.roll_back(Unit { positions, ..unit }, Some(connection));
    }
}
