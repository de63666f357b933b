//! MQCMIT and MQBACK.

use crate::client::transaction::Effect;
use crate::client::{Call, Machine, UnitOfWork};
use crate::layout::Writer;
use crate::mqi::{Handle, Reason};
use crate::wire::SegmentType;

/// MQCMIT. A unit of work that ends backed out is an error, 2003, where the MQI only warns.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Commit;

impl Call for Commit {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.is_managed() {
            machine.refuse(Reason::ENVIRONMENT_ERROR);
        } else if !machine.must_back_out() {
            machine.start_commit(body, SegmentType::MQCMIT);
        } else if machine.link.is_live() {
            Backout.request(machine, body);
            machine.call.is_undoing = true;
        } else {
            machine.call.fail_incomplete();
        }
    }
}

/// MQBACK.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Backout;

impl Call for Backout {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.is_managed() {
            machine.refuse(Reason::ENVIRONMENT_ERROR);
        } else if machine.admit(0, Effect::Backout) {
            // This call may yet be cancelled, and the unit must not be committed then.
            if machine.must_back_out() {
                machine.work = UnitOfWork::Doomed;
            }
            machine.is_withholding = false;
            machine.batch = 0;
            machine.start_call(body, SegmentType::MQBACK, Handle::NONE, 0);
        }
    }
}

impl Machine {
    /// Whether a commit would consume a message that nobody saw, or keep half a transaction.
    #[inline(always)]
    pub(in crate::client) fn must_back_out(&self) -> bool {
        self.work == UnitOfWork::Doomed || self.is_withholding || self.batch != 0
    }

    /// Starts a call that commits. With no unit of work, it has nothing to leave in doubt.
    #[inline(always)]
    pub(super) fn start_commit(&mut self, body: &mut Writer<'_>, kind: SegmentType) {
        if self.admit(0, if self.work == UnitOfWork::None { Effect::None } else { Effect::Commit })
        {
            self.start_call(body, kind, Handle::NONE, 0);
        }
    }
}
