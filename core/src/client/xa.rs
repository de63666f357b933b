//! XA: the calls of a transaction manager, and the connection's part in a branch.
//!
//! ```text
//! Local --open--> Idle --start--> Active --end--> Idle --close--> Local
//! ```
//!
//! The branches themselves are the queue manager's: any connection that is open may prepare,
//! commit, roll back or recover them.

use super::call::CallResult;
use super::transaction::{Coordination, Effect};
use super::{Call, Cause, Connection, Error, Machine, Outcome, UnitOfWork};
use crate::layout::{Codec, Reader, Writer};
use crate::mqi::{Name, Reason};
use crate::wire::{PackedXid, SegmentType, XaHeader, XaInfoHead};
use crate::xa::{Vote, XaCode, XaFlags, Xid};

/// What the connection knows of XA.
#[derive(Debug)]
pub(super) struct Association {
    pub coordination: Coordination,
    /// The branch that it last worked in.
    xid: Xid,
    /// How many calls have set out to prepare or end that branch.
    decisions: u8,
}

impl Association {
    pub const NONE: Self = Self { coordination: Coordination::Local, xid: Xid::NULL, decisions: 0 };
}

impl<B> Connection<B> {
    /// Whether [`Xa::open`] has handed its units of work to a transaction manager. Like
    /// [`branch`](Self::branch), a break does not change this.
    pub fn is_managed(&self) -> bool {
        self.machine.coordination() != Coordination::Local
    }

    /// The branch that calls under syncpoint belong to.
    pub fn branch(&self) -> Option<&Xid> {
        (self.machine.coordination() == Coordination::Active).then_some(&self.machine.xa.xid)
    }
}

/// An XA call. [`Error::xa_code`] says how one failed. Cancelling one that has begun breaks the
/// connection.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Xa<'a> {
    kind: SegmentType,
    flags: XaFlags,
    argument: Argument<'a>,
}

#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Argument<'a> {
    QueueManager(&'a Name),
    Branch(&'a Xid),
    Prepare(&'a Xid, &'a mut Vote),
    Recover(&'a mut [Xid]),
}

impl<'a> Xa<'a> {
    /// Hands the connection to a transaction manager. Until [`close`](Self::close), MQBEGIN, MQCMIT
    /// and MQBACK fail with 2012, and a call under syncpoint outside a branch with 2072.
    pub fn open(queue_manager: &'a Name) -> Self {
        Self::new(SegmentType::XA_OPEN, XaFlags::NOFLAGS, Argument::QueueManager(queue_manager))
    }

    /// Takes the connection back. On one that has broken there is nothing left to do.
    pub fn close(queue_manager: &'a Name) -> Self {
        Self::new(SegmentType::XA_CLOSE, XaFlags::NOFLAGS, Argument::QueueManager(queue_manager))
    }

    /// Makes calls under syncpoint part of a new branch, or with `JOIN` or `RESUME` an earlier one.
    pub fn start(xid: &'a Xid, flags: XaFlags) -> Self {
        Self::new(SegmentType::XA_START, flags, Argument::Branch(xid))
    }

    /// Leaves a branch, with `SUCCESS`, `SUSPEND` or `FAIL`. If part of its work is lost, or a
    /// message got in it has not been handed over, the branch is failed instead, and the call gives
    /// `XA_RBROLLBACK`.
    pub fn end(xid: &'a Xid, flags: XaFlags) -> Self {
        Self::new(SegmentType::XA_END, flags, Argument::Branch(xid))
    }

    /// The first phase of a commit.
    pub fn prepare(xid: &'a Xid, vote: &'a mut Vote) -> Self {
        Self::new(SegmentType::XA_PREPARE, XaFlags::NOFLAGS, Argument::Prepare(xid, vote))
    }

    /// The second phase, or with `ONEPHASE` both.
    pub fn commit(xid: &'a Xid, flags: XaFlags) -> Self {
        Self::new(SegmentType::XA_COMMIT, flags, Argument::Branch(xid))
    }

    /// Undoes a branch, prepared or not.
    pub fn rollback(xid: &'a Xid) -> Self {
        Self::new(SegmentType::XA_ROLLBACK, XaFlags::NOFLAGS, Argument::Branch(xid))
    }

    /// Drops the record of a branch that an operator ended.
    pub fn forget(xid: &'a Xid) -> Self {
        Self::new(SegmentType::XA_FORGET, XaFlags::NOFLAGS, Argument::Branch(xid))
    }

    /// Lists prepared branches, from the first with `STARTRSCAN`. The reply's length says how many,
    /// and one that leaves room in `found` is the last.
    ///
    /// The connection's buffer needs 136 bytes for each: the smallest has room for four.
    pub fn recover(found: &'a mut [Xid], flags: XaFlags) -> Self {
        Self::new(SegmentType::XA_RECOVER, flags, Argument::Recover(found))
    }

    /// The segment that it sends.
    pub fn kind(&self) -> SegmentType {
        self.kind
    }

    fn new(kind: SegmentType, flags: XaFlags, argument: Argument<'a>) -> Self {
        Self { kind, flags, argument }
    }

    fn xid(&self) -> Option<&'a Xid> {
        match self.argument {
            Argument::Branch(xid) | Argument::Prepare(xid, _) => Some(xid),
            _ => None,
        }
    }

    /// Whether it is about the branch that the connection last worked in.
    fn is_about_own(&self, machine: &Machine) -> bool {
        self.xid() == Some(&machine.xa.xid)
    }

    fn ends_own_work(&self, machine: &Machine) -> bool {
        let is_active = machine.coordination() == Coordination::Active;
        self.kind == SegmentType::XA_END && is_active && self.is_about_own(machine)
    }

    /// Whether the queue manager, once it has the call, may change what is on its disk.
    fn decides(&self) -> bool {
        (SegmentType::XA_PREPARE..=SegmentType::XA_FORGET).contains(&self.kind)
    }

    fn is_in_turn(&self, machine: &Machine) -> bool {
        match (self.kind, machine.coordination()) {
            (SegmentType::XA_OPEN, Coordination::Local) => machine.work == UnitOfWork::None,
            (SegmentType::XA_CLOSE, Coordination::Local) => true,
            (_, Coordination::Local) => false,
            (SegmentType::XA_START | SegmentType::XA_CLOSE, Coordination::Active) => false,
            _ => true,
        }
    }

    /// Follows what the queue manager has said.
    fn follow(&self, machine: &mut Machine, code: XaCode) {
        let stays = matches!(code, XaCode::XAER_PROTO | XaCode::XAER_INVAL | XaCode::XAER_ASYNC);
        let has_ended = code.is_rollback()
            || (code == XaCode::XA_OK
                && matches!(self.kind, SegmentType::XA_COMMIT | SegmentType::XA_ROLLBACK));
        if has_ended && self.is_about_own(machine) {
            machine.endings.record(code == XaCode::XA_OK && self.kind == SegmentType::XA_COMMIT);
        }
        match (self.kind, code, self.xid()) {
            (SegmentType::XA_OPEN, XaCode::XA_OK, _) if !machine.is_managed() => {
                machine.coordinate(Coordination::Idle);
            }
            (SegmentType::XA_CLOSE, XaCode::XA_OK, _) if machine.is_managed() => {
                machine.coordinate(Coordination::Local);
            }
            (SegmentType::XA_START, XaCode::XA_OK, Some(&xid)) => {
                (machine.xa.xid, machine.xa.decisions) = (xid, 0);
                machine.coordinate(Coordination::Active);
            }
            _ if self.ends_own_work(machine) && !stays => machine.coordinate(Coordination::Idle),
            _ => {}
        }
    }
}

impl Call for Xa<'_> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if self.decides() && self.is_about_own(machine) {
            machine.xa.decisions = machine.xa.decisions.saturating_add(1);
        }
        if !machine.admit(0, if self.decides() { Effect::Immediate } else { Effect::None }) {
            return;
        }
        if !self.is_in_turn(machine) {
            return fail(machine, XaCode::XAER_PROTO);
        }
        let mut header = XaHeader::new();
        machine.call.is_undoing = self.ends_own_work(machine) && machine.must_back_out();
        header.set_flags(if machine.call.is_undoing { XaFlags::FAIL } else { self.flags });
        machine.start_request(body, self.kind);
        machine.call.expects = self.kind.reply();
        body.put_structure(&header);
        match &self.argument {
            Argument::QueueManager(name) => {
                // IBM's client pads the name only when it closes.
                let is_padded = self.kind == SegmentType::XA_CLOSE;
                let text = if is_padded { &name.padded()[..] } else { name.as_bytes() };
                body.put_structure(XaInfoHead::new().set_length(text.len() as u8));
                body.put_text(text);
                (text.len()..XaInfoHead::FIELD_LEN).for_each(|_| _ = body.put(&[0]));
            }
            Argument::Branch(xid) | Argument::Prepare(xid, _) => PackedXid::new(xid).walk(body),
            Argument::Recover(found) => {
                body.put_word(found.len() as i32);
                let room = found.len().saturating_mul(PackedXid::MAX_LEN);
                let needed = body.position().saturating_add(room);
                let header_len = machine.header_len();
                if needed - header_len > body.capacity()
                    || needed > machine.link.terms.segment_size as usize
                {
                    let cause = Cause::CallTooLong { needed: needed as u32 };
                    return machine.call.fail(Reason::STORAGE_NOT_AVAILABLE, cause);
                }
                machine.call.reply_room = room as u32;
            }
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        let mut header = XaHeader::new();
        body.structure(&mut header);
        let (mut code, mut count) = (header.code(), 0);
        if let Argument::Recover(found) = &mut self.argument
            && code >= XaCode::XA_OK
        {
            // X/Open has the call return its count, so a server may repeat that in the header.
            code = XaCode::XA_OK;
            body.word("count", &mut count);
            let is_sound = found.get_mut(..count as usize).is_some_and(|places| {
                let mut next = || PackedXid::read(body).unpack();
                places.iter_mut().all(|place| next().map(|xid| *place = xid).is_ok())
            });
            if !is_sound {
                return machine.break_off(Cause::Unexpected);
            }
        }
        if body.finish().is_err() {
            return;
        }
        self.follow(machine, code);
        // What became of a branch is no news about the connection's own unit of work.
        machine.call.effect = Effect::None;
        let has_failed_it = code == XaCode::XA_OK || code.is_rollback();
        match (code, &mut self.argument) {
            _ if self.kind == SegmentType::XA_END
                && self.flags == XaFlags::FAIL
                && has_failed_it => {}
            _ if machine.call.is_undoing && has_failed_it => {
                return machine.call.fail_incomplete();
            }
            (XaCode::XA_OK, Argument::Prepare(_, vote)) => **vote = Vote::Prepared,
            (XaCode::XA_RDONLY, Argument::Prepare(_, vote)) => **vote = Vote::ReadOnly,
            (XaCode::XA_OK, _) => {}
            // Some queue managers answer a rollback with its cause.
            _ if self.kind == SegmentType::XA_ROLLBACK && code.is_rollback() => {}
            _ => return fail(machine, code),
        }
        machine.call.succeed(Reason::NONE, count as usize);
    }

    fn conclude(&mut self, machine: &mut Machine) {
        machine.review(|machine, result| self.review(machine, result));
    }
}

impl Xa<'_> {
    fn review(&mut self, machine: &mut Machine, mut result: CallResult) -> Option<CallResult> {
        let is_cut_off = result.is_err_and(|error| error.reason == Reason::CONNECTION_BROKEN);
        if is_cut_off && self.kind == SegmentType::XA_CLOSE {
            machine.coordinate(Coordination::Local);
            return Some(Ok(Default::default()));
        }
        if is_cut_off && self.ends_own_work(machine) {
            machine.coordinate(Coordination::Idle);
        }
        let Err(error) = &mut result else { return Some(result) };
        if self.decides() && matches!(error.cause, Cause::Xa(code) if leaves_doubt(code)) {
            error.outcome = Outcome::InDoubt;
        }
        let is_one_phase =
            self.kind == SegmentType::XA_COMMIT && self.flags.contains(XaFlags::ONEPHASE);
        let is_first = self.is_about_own(machine) && machine.xa.decisions == 1;
        // No recovery will ever tell of this branch, so say now that the break has undone it.
        if is_cut_off && is_one_phase && is_first && !error.is_in_doubt() {
            error.reason = Reason::BACKED_OUT;
        }
        Some(result)
    }
}

impl Machine {
    fn coordinate(&mut self, next: Coordination) {
        trace!("coordination: {} -> {}", self.xa.coordination, next);
        self.xa.coordination = next;
        self.work = if next == Coordination::Active { UnitOfWork::Open } else { UnitOfWork::None };
        (self.is_withholding, self.batch) = (false, 0);
    }
}

fn fail(machine: &mut Machine, code: XaCode) {
    let error = Error::from(code);
    machine.call.fail(error.reason, error.cause);
}

/// Whether a branch may be prepared or committed, in whole or in part, after this answer.
fn leaves_doubt(code: XaCode) -> bool {
    use XaCode as C;
    matches!(code, C::XAER_RMFAIL | C::XAER_RMERR | C::XA_HEURMIX | C::XA_HEURCOM | C::XA_HEURHAZ)
}

/// The failure of an XA call, under the MQI's nearest reason.
impl From<XaCode> for Error {
    fn from(code: XaCode) -> Self {
        let reason = match code {
            _ if code.is_rollback() => Reason::BACKED_OUT,
            XaCode::XA_HEURRB => Reason::BACKED_OUT,
            XaCode::XA_HEURCOM => Reason::UOW_COMMITTED,
            XaCode::XA_HEURMIX | XaCode::XA_HEURHAZ => Reason::OUTCOME_MIXED,
            XaCode::XA_RETRY => Reason::OUTCOME_PENDING,
            XaCode::XAER_OUTSIDE => Reason::LOCAL_UOW_CONFLICT,
            XaCode::XAER_RMFAIL | XaCode::XAER_RMERR => Reason::RESOURCE_PROBLEM,
            _ => Reason::UOW_ENLISTMENT_ERROR,
        };
        Self::not_done(reason, Cause::Xa(code))
    }
}

impl Error {
    /// What a transaction manager must be told, if this is the failure of an [`Xa`] call.
    ///
    /// A broken connection is `XAER_RMFAIL`, in doubt or not: a prepared branch is still there to
    /// recover. Only a one-phase commit that never left is `XA_RBCOMMFAIL`.
    pub fn xa_code(&self) -> XaCode {
        match (self.cause, self.reason) {
            (Cause::Xa(code), _) => code,
            (Cause::Incomplete, Reason::BACKED_OUT) => XaCode::XA_RBROLLBACK,
            (_, Reason::BACKED_OUT) => XaCode::XA_RBCOMMFAIL,
            (_, Reason::CALL_IN_PROGRESS) => XaCode::XAER_PROTO,
            (Cause::CallTooLong { .. }, _) => XaCode::XAER_INVAL,
            _ => XaCode::XAER_RMFAIL,
        }
    }
}
