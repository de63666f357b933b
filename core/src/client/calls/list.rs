//! Distribution lists: one open or put for several queues, with a result for each.

use crate::client::call::Progress;
use crate::layout::{Codec, Reader, Structure, Writer};
use crate::mqi::{Od, Or, Pmo, Pmr, PmrFields, Reason, Rr};

/// The queues of a distribution list, for `with_list` on [`Open`](super::Open),
/// [`Put`](super::Put) and [`Put1`](super::Put1).
///
/// When the queues' results differ the call ends with 2136, as a warning if any succeeded, and
/// only then are `results` certain to be filled in. The connection's buffer and one segment must
/// hold the records: 104 bytes for each queue, and the put records.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct DistributionList<'a> {
    /// The queues.
    pub queues: &'a [Or],
    /// How the call ended for each queue.
    pub results: &'a mut [Rr],
    /// Which descriptor fields a put takes from `records`; none by default.
    pub fields: PmrFields,
    /// Those fields, for each queue. New ids come back here.
    pub records: &'a mut [Pmr],
}

impl<'a> DistributionList<'a> {
    /// A list with no put records. `results` must be as long as `queues`.
    pub fn new(queues: &'a [Or], results: &'a mut [Rr]) -> Self {
        Self { queues, results, fields: PmrFields::NONE, records: &mut [] }
    }

    fn count(&self) -> Result<usize, Reason> {
        let count = self.queues.len();
        let has_records = self.fields.is_empty() || self.records.len() == count;
        let is_whole = count > 0 && self.results.len() == count && has_records;
        if is_whole { Ok(count) } else { Err(Reason::RECS_PRESENT_ERROR) }
    }

    fn write_results(&self, body: &mut Writer<'_>) {
        self.results.iter().for_each(|_| body.put_structure(&Rr::new()));
    }

    fn read_results(&mut self, body: &mut Reader<'_>) {
        self.results.iter_mut().for_each(|result| body.structure(result));
    }

    fn records(&mut self) -> &mut [Pmr] {
        if self.fields.is_empty() { &mut [] } else { self.records }
    }
}

/// What a call adds after its MQOD and MQPMO. The defaults are those of a single queue, `()`, which
/// costs nothing.
pub trait Records {
    /// Whether even a failed call's reply is worth reading.
    const IS_LIST: bool = false;

    /// Points `od` at the records, and gives their length.
    fn describe_in_od(&self, od: &mut Od) -> Result<usize, Reason> {
        if od.recs_present() == 0 { Ok(0) } else { Err(Reason::RECS_PRESENT_ERROR) }
    }

    fn write_after_od(&mut self, _: &mut Writer<'_>) {}

    fn read_after_od(&mut self, _: &mut Reader<'_>) {}

    /// Points `pmo` at the records. In MQPUT1 the results go with the MQOD instead.
    fn describe_in_pmo(&self, pmo: &mut Pmo, _with_results: bool) -> Result<(), Reason> {
        if pmo.recs_present() == 0 { Ok(()) } else { Err(Reason::RECS_PRESENT_ERROR) }
    }

    fn write_after_pmo(&mut self, _: &mut Writer<'_>, _: &Pmo) {}

    fn read_after_pmo(&mut self, _: &mut Reader<'_>, _: &Pmo) {}
}

impl Records for () {}

impl Progress {
    /// Whether the reply has structures that the caller needs.
    pub(super) fn is_worth_reading<L: Records>(&self) -> bool {
        self.succeeded() || (L::IS_LIST && self.failure() == Some(Reason::MULTIPLE_REASONS))
    }
}

impl Records for &mut DistributionList<'_> {
    const IS_LIST: bool = true;

    fn describe_in_od(&self, od: &mut Od) -> Result<usize, Reason> {
        let count = self.count()?;
        let start = od.set_version(od.version().max(2)).wire_len().ok_or(Reason::OD_ERROR)?;
        od.set_recs_present(count as i32)
            .set_object_rec_offset(start as i32)
            .set_response_rec_offset((start + count * Or::LEN) as i32);
        Ok(count * (Or::LEN + Rr::LEN))
    }

    fn write_after_od(&mut self, body: &mut Writer<'_>) {
        self.queues.iter().for_each(|queue| body.put_structure(queue));
        self.write_results(body);
    }

    fn read_after_od(&mut self, body: &mut Reader<'_>) {
        body.take(self.queues.len() * Or::LEN);
        self.read_results(body);
    }

    fn describe_in_pmo(&self, pmo: &mut Pmo, with_results: bool) -> Result<(), Reason> {
        let count = self.count()?;
        let start = pmo.set_version(pmo.version().max(2)).wire_len().ok_or(Reason::PMO_ERROR)?;
        let records_len = count * self.fields.record_len();
        pmo.set_recs_present(if with_results || records_len > 0 { count as i32 } else { 0 })
            .set_put_msg_rec_fields(self.fields.0)
            .set_put_msg_rec_offset(if records_len > 0 { start as i32 } else { 0 })
            .set_response_rec_offset(if with_results { (start + records_len) as i32 } else { 0 });
        Ok(())
    }

    fn write_after_pmo(&mut self, body: &mut Writer<'_>, pmo: &Pmo) {
        let fields = self.fields;
        self.records().iter().for_each(|record| record.write(body, fields));
        if pmo.response_rec_offset() != 0 {
            self.write_results(body);
        }
    }

    fn read_after_pmo(&mut self, body: &mut Reader<'_>, pmo: &Pmo) {
        let fields = self.fields;
        self.records().iter_mut().for_each(|record| *record = Pmr::read(body, fields));
        if pmo.response_rec_offset() != 0 {
            self.read_results(body);
        }
    }
}
