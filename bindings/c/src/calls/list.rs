//! The records of a distribution list.

use mqlet::DistributionList;
use mqlet::mqi::{Md, Od, Or, Pmo, Pmr, PmrFields, Reason, Rr};
use mqlet_core::layout::{Dialect, Reader, Structure, Writer};

use crate::memory::{self, Given};
use crate::outcome::{Outcome, Result, codes, require};

pub struct List {
    pub queues: Vec<Or>,
    results: Vec<Rr>,
    fields: PmrFields,
    records: Vec<Pmr>,
    /// The program's own arrays, which may be shorter than the list or absent.
    given_results: &'static mut [u8],
    given_records: &'static mut [u8],
}

/// Whether the queue manager has filled in the call's structures.
pub fn has_output(outcome: &Outcome) -> bool {
    outcome.is_ok() || codes(outcome).1 == Reason::MULTIPLE_REASONS
}

impl List {
    pub fn new(queues: Vec<Or>) -> Self {
        let (results, fields) = (vec![Rr::new(); queues.len()], PmrFields::NONE);
        let (given_results, given_records) = (&mut [][..], &mut [][..]);
        Self { queues, results, fields, records: Vec::new(), given_results, given_records }
    }

    /// The list that an MQOD names, if it names one.
    pub unsafe fn of(od: &Given<Od>) -> Result<Option<Self>> {
        let count = od.recs_present();
        require(count >= 0, Reason::RECS_PRESENT_ERROR)?;
        if count == 0 {
            return Ok(None);
        }
        let start = od.address("object_rec_ptr", od.object_rec_offset());
        require(!start.is_null(), Reason::OBJECT_RECORDS_ERROR)?;
        let read = |index| Given::<Or>::read(start.add(index * Or::LEN), Reason::NONE);
        let queues = (0..count as usize).map(|index| Ok(read(index)?.clone()));
        let mut list = Self::new(queues.collect::<Result<_>>()?);
        list.answer_at(od.address("response_rec_ptr", od.response_rec_offset()), count)?;
        Ok(Some(list))
    }

    pub unsafe fn answer_at(&mut self, start: *mut u8, count: i32) -> Result<()> {
        if !start.is_null() {
            let bad = Reason::RECS_PRESENT_ERROR;
            self.given_results = memory::records(start, count, Rr::LEN, (bad, bad))?;
        }
        Ok(())
    }

    /// Takes the put records. Queues beyond the last of them get the descriptor's values.
    pub unsafe fn add_records(&mut self, pmo: &Given<Pmo>, md: &Md) -> Result<()> {
        let start = pmo.address("put_msg_rec_ptr", pmo.put_msg_rec_offset());
        let fields = PmrFields(pmo.put_msg_rec_fields());
        require(fields.0 >> Pmr::FIELDS.len() == 0, Reason::PMO_RECORD_FLAGS_ERROR)?;
        if fields.is_empty() || pmo.recs_present() == 0 {
            return Ok(());
        }
        let reasons = (Reason::PUT_MSG_RECORDS_ERROR, Reason::RECS_PRESENT_ERROR);
        self.given_records =
            memory::records(start, pmo.recs_present(), fields.record_len(), reasons)?;
        let read = |bytes| Pmr::read(&mut Reader::new(bytes, Dialect::CANONICAL), fields);
        self.records = self.given_records.chunks(fields.record_len()).map(read).collect();
        let mut usual = Pmr::new();
        usual
            .set_msg_id(md.msg_id())
            .set_correl_id(md.correl_id())
            .set_group_id(md.group_id())
            .set_feedback(md.feedback())
            .set_accounting_token(md.accounting_token());
        self.records.resize(self.queues.len(), usual);
        self.fields = fields;
        Ok(())
    }

    pub fn lend(&mut self) -> DistributionList<'_> {
        let Self { queues, results, records, .. } = self;
        DistributionList { queues, results, fields: self.fields, records }
    }

    /// Hands back new ids, and each queue's result if they differ.
    pub fn write(&mut self, outcome: &Outcome) {
        if codes(outcome).1 == Reason::MULTIPLE_REASONS {
            for (place, result) in self.given_results.chunks_mut(Rr::LEN).zip(&self.results) {
                place.copy_from_slice(result.as_bytes());
            }
        }
        if has_output(outcome) && !self.fields.is_empty() {
            let places = self.given_records.chunks_mut(self.fields.record_len());
            for (place, record) in places.zip(&self.records) {
                record.write(&mut Writer::new(place, Dialect::CANONICAL), self.fields);
            }
        }
    }
}
