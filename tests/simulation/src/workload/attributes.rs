//! MQINQ, MQSET and MQSTAT.

use mqlet_core::client::{Inquire, Set, Stat};
use mqlet_core::mqi::{Selector, Sts};

use super::Session;
use crate::client::Terms;
use crate::history::Fate;
use crate::plan::QUEUES;

impl Session<'_> {
    pub(super) async fn use_attributes(&mut self) {
        if self.unanswered > 0 {
            return self.stat().await;
        }
        let Some(handle) = self.take_handle(0).await else { return };
        let known = self.application.is_inhibited;
        if self.application.number == 0 && self.world().plan.has_inhibiting {
            let inhibits = known == Some(false) || self.one_in(4);
            let values = [i32::from(inhibits)];
            let mut call = Set::new(&handle, &[Selector::IA_INHIBIT_GET], &values, &[]);
            let ending = self.client.run(Terms::new("set", &inhibits), &mut call).await;
            let mut world = self.application.shared.borrow_mut();
            world.history.inhibited_at = world.history.inhibited_at.min(ending.began);
            // One in doubt may still be on its way, and land after any later one.
            self.application.is_inhibited = match ending.fate() {
                Fate::Done => known.and(Some(inhibits)),
                Fate::NotDone => known,
                Fate::InDoubt => None,
            };
        }
        if self.client.is_connected() {
            let (mut values, mut name) = ([-1], [0; 48]);
            let selectors = [Selector::CA_Q_NAME, Selector::IA_INHIBIT_GET];
            let mut call = Inquire::new(&handle, &selectors, &mut values, &mut name);
            let ending = self.client.run(Terms::new("inquire", &""), &mut call).await;
            if ending.result.is_ok() && !ending.was_cancelled {
                let is_true = self.application.is_inhibited.is_none_or(|it| values == [it.into()]);
                require!(self.world(), TrueOutcome, is_true, "the inhibit is {values:?}");
                require!(self.world(), Intact, name == *QUEUES[0].padded(), "the name is {name:?}");
            }
        }
        self.handles[0] = Some(handle);
    }

    async fn stat(&mut self) {
        let mut status = Sts::new();
        let ending = self.client.run(Terms::new("stat", &""), &mut Stat::new(&mut status)).await;
        if ending.result.is_ok() {
            let counted = status.put_success_count()
                + status.put_warning_count()
                + status.put_failure_count();
            let made = std::mem::take(&mut self.unanswered);
            let is_true = ending.was_cancelled || counted == made;
            require!(self.world(), TrueOutcome, is_true, "{counted} of {made} puts are counted");
        }
    }
}
