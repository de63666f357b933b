//! Transaction state: the unit of work, and what each call risks when the connection breaks.
//!
//! ```text
//! None --begin, or a call under syncpoint--> Open --commit, back out--> None
//!                                             |
//!                                             +--part of it is lost--> Doomed --back out--> None
//! ```

use super::call::Verdict;
use super::{Cause, Machine};
use crate::mqi::Reason;

/// The connection's unit of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum UnitOfWork {
    /// There is none.
    None,
    /// It has begun, and may be committed.
    Open,
    /// Part of it is lost. Calls under syncpoint fail with 2003, and a commit backs it out.
    Doomed,
}

/// Who ends the connection's units of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Coordination {
    /// The application.
    Local,
    /// A transaction manager, which has no branch started.
    Idle,
    /// A transaction manager, in whose branch the connection works.
    Active,
}

impl Machine {
    /// A constant without the `xa` feature, so that the checks for it cost nothing.
    #[inline(always)]
    pub(super) fn coordination(&self) -> Coordination {
        #[cfg(feature = "xa")]
        return self.xa.coordination;
        #[cfg(not(feature = "xa"))]
        Coordination::Local
    }

    #[inline(always)]
    pub(super) fn is_managed(&self) -> bool {
        self.coordination() != Coordination::Local
    }
}

/// How the last eight units of work ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Endings {
    /// The number of the present unit. It wraps.
    pub unit: u8,
    /// A bit for each that was committed, the latest lowest.
    commits: u8,
}

impl Endings {
    pub const NONE: Self = Self { unit: 0, commits: 0 };

    pub fn record(&mut self, is_committed: bool) {
        self.unit = self.unit.wrapping_add(1);
        self.commits = self.commits << 1 | u8::from(is_committed);
    }

    /// `None` until it has ended. One that is forgotten counts as backed out.
    pub fn was_committed(self, unit: u8) -> Option<bool> {
        let later_units = self.unit.wrapping_sub(unit).checked_sub(1)?;
        Some(later_units < 8 && self.commits >> later_units & 1 == 1)
    }
}

/// What a call does to stored messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    /// Nothing that outlasts the connection.
    None,
    /// Something that only a later commit makes last. A broken connection undoes it.
    Syncpoint,
    /// Something that lasts at once. Once it may have been sent, a broken connection leaves it in
    /// doubt.
    Immediate,
    /// Ends the unit of work and makes it last. In doubt likewise.
    Commit,
    /// Ends the unit of work and undoes it, as a broken connection would.
    Backout,
}

impl Effect {
    pub fn lasts(self) -> bool {
        matches!(self, Self::Immediate | Self::Commit)
    }
}

impl Machine {
    /// Fails the call as the queue manager has. With some reasons, even it does not know the outcome.
    #[inline(always)]
    pub(super) fn accept_refusal(&mut self, reason: Reason) {
        self.call.fail(reason, Cause::Refused);
        if matches!(
            reason,
            Reason::CONNECTION_BROKEN
                | Reason::OUTCOME_MIXED
                | Reason::Q_MGR_STOPPING
                | Reason::UNEXPECTED_ERROR
                | Reason::CALL_INTERRUPTED
        ) {
            match self.call.effect {
                Effect::Immediate | Effect::Commit => self.call.verdict = Verdict::InDoubt,
                // A commit might keep a put that is tried again, or take a message that nobody saw.
                Effect::Syncpoint => self.work.enter(UnitOfWork::Doomed),
                Effect::None | Effect::Backout => {}
            }
        }
    }

    /// Follows the call that has just finished.
    pub(super) fn follow_unit_of_work(&mut self) {
        let (effect, work) = (self.call.effect, self.work);
        let next = match self.call.failure() {
            None => match effect {
                Effect::Syncpoint if work == UnitOfWork::None => UnitOfWork::Open,
                Effect::Commit | Effect::Backout => {
                    self.endings.record(effect == Effect::Commit);
                    UnitOfWork::None
                }
                _ => return,
            },
            Some(Reason::BACKED_OUT) => {
                self.endings.record(false);
                match effect {
                    Effect::None => return,
                    Effect::Commit | Effect::Backout => UnitOfWork::None,
                    // What came before is gone, so what comes after must not be committed alone.
                    Effect::Syncpoint | Effect::Immediate => UnitOfWork::Doomed,
                }
            }
            Some(_) => match (effect, work) {
                (Effect::Commit, _) | (Effect::Backout, UnitOfWork::Open) => UnitOfWork::Doomed,
                _ => return,
            },
        };
        self.work.enter(next);
    }
}

impl UnitOfWork {
    pub(super) fn enter(&mut self, next: Self) {
        trace!("unit of work: {} -> {}", *self, next);
        *self = next;
    }
}
