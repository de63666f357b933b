//! MQPUT and MQPUT1.

use super::Object;
use super::list::{DistributionList, Records};
use crate::client::call::Phase;
use crate::client::transaction::Effect;
use crate::client::{Call, Cause, Machine, Source};
use crate::layout::{Codec, Reader, Writer};
use crate::mqi::{Handle, Md, Od, Persistence, Pmo, PutOptions, Reason};
use crate::wire::{SegmentType, format};

/// MQPUT. Without [`PutOptions::SYNCPOINT`] it is outside the unit of work, on every platform.
///
/// With [`PutOptions::ASYNC_RESPONSE`], a put under syncpoint or of a non-persistent message is
/// done once it is sent: the commit or [`Stat`](super::Stat) tells how it went. Any other put waits
/// for its reply, so that a persistent message is never lost unnoticed.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Put<'a, S, L = ()> {
    queue: &'a Object,
    message: Outgoing<'a, L>,
    /// The message data.
    pub data: S,
}

impl<'a, S: Source> Put<'a, S> {
    /// Puts `data` on `queue`. The queue manager fills in `md` and `pmo`.
    #[inline]
    pub fn new(queue: &'a Object, md: &'a mut Md, pmo: &'a mut Pmo, data: S) -> Self {
        Self { queue, message: Outgoing { md, pmo, list: () }, data }
    }

    /// For a handle that was opened with `list`: gives each queue its own record and result.
    pub fn with_list<'l, 'r>(
        self,
        list: &'l mut DistributionList<'r>,
    ) -> Put<'a, S, &'l mut DistributionList<'r>> {
        let Outgoing { md, pmo, .. } = self.message;
        Put { queue: self.queue, message: Outgoing { md, pmo, list }, data: self.data }
    }
}

impl<S: Source, L: Records> Call for Put<'_, S, L> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.admit_on(self.queue, self.message.pmo.options().0, self.message.effect()) {
            machine.start_call(body, SegmentType::MQPUT, self.queue.handle, 0);
            self.message.write(machine, body, self.data.total_len());
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        self.message.read(machine, body);
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        self.data.chunk(offset)
    }
}

/// MQPUT1: open, [`Put`] and close in one exchange.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Put1<'a, S, L = ()> {
    od: &'a mut Od,
    message: Outgoing<'a, L>,
    /// The message data.
    pub data: S,
}

impl<'a, S: Source> Put1<'a, S> {
    /// Puts `data` on the queue that `od` names.
    #[inline]
    pub fn new(od: &'a mut Od, md: &'a mut Md, pmo: &'a mut Pmo, data: S) -> Self {
        Self { od, message: Outgoing { md, pmo, list: () }, data }
    }

    /// Puts on the queues of `list` instead.
    pub fn with_list<'l, 'r>(
        self,
        list: &'l mut DistributionList<'r>,
    ) -> Put1<'a, S, &'l mut DistributionList<'r>> {
        let Outgoing { md, pmo, .. } = self.message;
        Put1 { od: self.od, message: Outgoing { md, pmo, list }, data: self.data }
    }
}

impl<S: Source, L: Records> Call for Put1<'_, S, L> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        let options = self.message.pmo.options();
        if machine.admit(options.0, self.message.effect())
            && machine.admit_object(self.od, &self.message.list).is_some()
        {
            machine.start_call(body, SegmentType::MQPUT1, Handle::UNUSABLE_HOBJ, 0);
            body.put_structure(self.od);
            self.message.list.write_after_od(body);
            self.message.write(machine, body, self.data.total_len());
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        if machine.call.is_worth_reading::<L>() {
            body.structure(self.od);
            self.message.list.read_after_od(body);
        }
        self.message.read(machine, body);
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        self.data.chunk(offset)
    }
}

/// What the two calls share. It knows nothing of sources, so there is one copy for all.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Outgoing<'a, L> {
    list: L,
    md: &'a mut Md,
    pmo: &'a mut Pmo,
}

impl<L: Records> Outgoing<'_, L> {
    fn effect(&self) -> Effect {
        match self.pmo.options().contains(PutOptions::SYNCPOINT) {
            true => Effect::Syncpoint,
            false => Effect::Immediate,
        }
    }

    fn write(&mut self, machine: &mut Machine, body: &mut Writer<'_>, length: usize) {
        let limit = machine.link.terms.message_size;
        if length > limit as usize {
            return machine.call.fail(Reason::DATA_LENGTH_ERROR, Cause::MessageTooLong { limit });
        }
        let with_results = machine.sender.kind == SegmentType::MQPUT;
        if let Err(reason) = self.list.describe_in_pmo(self.pmo, with_results) {
            return machine.refuse(reason);
        }
        // We must know whether the put is in the unit of work and whether a reply will come, so
        // neither is left to the defaults of a platform or a queue.
        let asked = self.pmo.options();
        let mut options = asked;
        let is_in_unit = asked.contains(PutOptions::SYNCPOINT);
        if !is_in_unit {
            options |= PutOptions::NO_SYNCPOINT;
        }
        let is_volatile = self.md.persistence() == Persistence::NOT_PERSISTENT;
        let may_go_unanswered = (is_in_unit || is_volatile) && !L::IS_LIST;
        if asked.contains(PutOptions::ASYNC_RESPONSE.union(PutOptions::SYNC_RESPONSE)) {
            return machine.refuse(Reason::OPTIONS_ERROR);
        } else if asked.contains(PutOptions::ASYNC_RESPONSE) && may_go_unanswered {
            machine.call.after_sending = Phase::Finished;
        } else {
            options = (options - PutOptions::ASYNC_RESPONSE) | PutOptions::SYNC_RESPONSE;
        }
        let records = |body: &mut Writer<'_>, pmo: &Pmo| self.list.write_after_pmo(body, pmo);
        format::put(body, self.md, self.pmo.set_options(options), records, &mut (length as i32));
        self.pmo.set_options(asked);
        machine.sender.data_left = length;
    }

    fn read(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        if machine.call.is_worth_reading::<L>() {
            let asked = self.pmo.options();
            format::put(
                body,
                self.md,
                self.pmo,
                |body, pmo| self.list.read_after_pmo(body, pmo),
                &mut 0,
            );
            self.pmo.set_options(asked);
        }
    }
}
