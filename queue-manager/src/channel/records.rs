//! What follows an MQOD or an MQPMO: the records of a distribution list.

use std::ops::Range;

use mqlet_core::layout::{Codec, Dialect, Reader, Structure, Writer};
use mqlet_core::mqi::{Od, Or, Pmo, Pmr, PmrFields, Reason, Rr};

/// A request's records, which go back in the reply with the results filled in.
pub(super) struct Records {
    bytes: Vec<u8>,
    /// Offsets count from the start of the structure, which is this long.
    start: usize,
    dialect: Dialect,
}

impl Records {
    pub fn after(structure: &impl Structure, bytes: &[u8], dialect: Dialect) -> Self {
        Self { bytes: bytes.to_vec(), start: structure.wire_len().unwrap_or(0), dialect }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where `count` items of `size` bytes lie, if that is among the records.
    fn place(&self, offset: i32, count: i32, size: usize) -> Option<Range<usize>> {
        let start = usize::try_from(offset).ok()?.checked_sub(self.start)?;
        let end = start.checked_add(usize::try_from(count).ok()?.checked_mul(size)?)?;
        (end <= self.bytes.len()).then_some(start..end)
    }

    /// The queues of a distribution list; none for a single object.
    pub fn objects(&self, od: &Od) -> Result<Vec<Or>, Reason> {
        let count = match od.recs_present() {
            0 => return Ok(Vec::new()),
            ..0 => return Err(Reason::RECS_PRESENT_ERROR),
            count => count,
        };
        let place = self.place(od.object_rec_offset(), count, Or::LEN);
        let place = place.ok_or(Reason::OBJECT_RECORDS_ERROR)?;
        self.check_responses(od.response_rec_offset(), count)?;
        let mut reader = Reader::new(&self.bytes[place], self.dialect);
        let mut objects = vec![Or::new(); count as usize];
        objects.iter_mut().for_each(|object| reader.structure(object));
        Ok(objects)
    }

    /// The selection string, if `od` points at one among the records.
    pub fn selector(&self, od: &Od) -> Option<&[u8]> {
        let place = self.place(od.selection_string_offset(), od.selection_string_length(), 1)?;
        (od.version() >= 4 && !place.is_empty()).then(|| &self.bytes[place])
    }

    /// What differs from queue to queue in a put.
    pub fn messages(&self, pmo: &Pmo) -> Result<Vec<Pmr>, Reason> {
        let (count, fields) = (pmo.recs_present(), PmrFields(pmo.put_msg_rec_fields()));
        if count < 0 {
            return Err(Reason::RECS_PRESENT_ERROR);
        }
        if count == 0 {
            return Ok(Vec::new());
        }
        self.check_responses(pmo.response_rec_offset(), count)?;
        if fields.record_len() == 0 {
            return Ok(Vec::new());
        }
        let place = self.place(pmo.put_msg_rec_offset(), count, fields.record_len());
        let place = place.ok_or(Reason::PUT_MSG_RECORDS_ERROR)?;
        let mut reader = Reader::new(&self.bytes[place], self.dialect);
        Ok((0..count).map(|_| Pmr::read(&mut reader, fields)).collect())
    }

    fn check_responses(&self, offset: i32, count: i32) -> Result<(), Reason> {
        let fits = offset == 0 || self.place(offset, count, Rr::LEN).is_some();
        if fits { Ok(()) } else { Err(Reason::RESPONSE_RECORDS_ERROR) }
    }

    pub fn set_messages(&mut self, pmo: &Pmo, messages: &[Pmr]) {
        let fields = PmrFields(pmo.put_msg_rec_fields());
        let place = self.place(pmo.put_msg_rec_offset(), pmo.recs_present(), fields.record_len());
        let mut writer = Writer::new(&mut self.bytes[place.unwrap_or_default()], self.dialect);
        messages.iter().for_each(|message| message.write(&mut writer, fields));
    }

    /// As many response records as the client made room for, by their offset and count.
    pub fn responses(&self, (offset, count): (i32, i32)) -> Vec<Rr> {
        vec![Rr::new(); self.place(offset, count, Rr::LEN).unwrap_or_default().len() / Rr::LEN]
    }

    pub fn set_responses(&mut self, (offset, count): (i32, i32), responses: &[Rr]) {
        let place = self.place(offset, count, Rr::LEN).unwrap_or_default();
        let mut writer = Writer::new(&mut self.bytes[place], self.dialect);
        responses.iter().for_each(|response| writer.put_structure(response));
    }
}
