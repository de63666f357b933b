//! Units of work that the application ends itself.

use std::fmt;

use mqlet_core::client::{Backout, Call, Commit, Disconnect};
use mqlet_core::mqi::Reason;

use super::Session;
use crate::client::{Ending, Terms};
use crate::history::Fate;

/// The open unit of work, or the active branch.
#[derive(Clone, Copy)]
pub struct Work {
    pub unit: usize,
    /// The application has told the connection that it must never commit.
    pub is_spoiled: bool,
    /// It holds part of a group, so the application backs it out.
    pub is_partial: bool,
    /// A persistent put in it has had no answer, so the server may have doomed it.
    pub has_unanswered_put: bool,
}

impl Session<'_> {
    pub(super) fn may_join_unit(&self) -> bool {
        !self.is_managed || self.work.is_some()
    }

    /// Decides whether the next put or get is under syncpoint.
    pub(super) fn joins_unit(&self) -> bool {
        self.may_join_unit() && if self.work.is_some() { !self.one_in(5) } else { self.one_in(2) }
    }

    /// The open unit, which begins if there is none.
    pub(super) fn unit(&mut self) -> &mut Work {
        let work = self.work.unwrap_or_else(|| {
            let unit = self.world().history.new_unit(Some(self.client.link));
            Work { unit, is_spoiled: false, is_partial: false, has_unanswered_put: false }
        });
        self.work.insert(work)
    }

    pub(super) fn must_undo(&self) -> bool {
        self.work.is_some_and(|work| work.is_partial)
    }

    /// Notes that the application has only part of a group, if it has any unit.
    pub(super) fn note_partial(&mut self) {
        self.work.iter_mut().for_each(|work| work.is_partial = true);
    }

    /// Acts as an adapter that could not hand a message over.
    pub(super) fn spoil(&mut self) {
        log!(self.world(), "link {} cannot use that message", self.client.link);
        self.unit().is_spoiled = true;
        self.client.has_dropped_work = true;
        match self.one_in(2) {
            true => self.client.connection.doom(),
            false => self.client.connection.set_withholding(true),
        }
    }

    pub(super) fn begin(&mut self) {
        if self.client.connection.begin().is_ok() {
            require!(self.world(), TrueOutcome, self.work.is_none(), "a unit began inside another");
            self.unit();
        }
    }

    pub(super) async fn commit(&mut self) {
        if !self.is_managed {
            self.end_unit(Terms::new("commit", &""), &mut Commit, true).await;
        }
    }

    pub(super) async fn disconnect(&mut self) {
        self.end_unit(Terms::new("disconnect", &""), &mut Disconnect, true).await;
    }

    pub(super) async fn back_out(&mut self) {
        self.end_unit(Terms::new("back out", &""), &mut Backout, false).await;
    }

    /// Runs a call that ends the unit, and notes its fate.
    pub(super) async fn end_unit(
        &mut self,
        terms: Terms<'_>,
        call: &mut dyn Call,
        commits: bool,
    ) -> Ending {
        let work = self.work;
        let detail = fmt::from_fn(|f| work.map_or(Ok(()), |work| write!(f, "u{}", work.unit)));
        let terms = Terms { detail: &detail, has_work: work.is_some(), ..terms };
        let ending = self.client.run(terms, call).await;
        let Some(work) = work else { return ending };
        let is_over = ending.result.is_ok()
            || (ending.failed_with(Reason::BACKED_OUT) && self.client.is_connected());
        if is_over {
            self.work = None;
        }
        let mut world = self.world();
        let unit = &mut world.history.units[work.unit];
        unit.end_began = unit.end_began.min(ending.began);
        if is_over {
            unit.ended = ending.ended;
        }
        if commits {
            (unit.commit_began, unit.fate) = (unit.commit_began.min(ending.began), ending.fate());
            let is_sound = !work.is_spoiled || ending.fate() == Fate::NotDone;
            require!(world, TrueOutcome, is_sound, "u{} was committed, though spoiled", work.unit);
        }
        ending
    }
}
