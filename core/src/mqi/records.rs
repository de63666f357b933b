//! The records of a distribution list, one of each per queue.

use super::{Completion, Feedback, Id, Md, Name, Reason};
use crate::layout::{Bytes, Field, FieldInfo, Kind, Reader, Structure, Writer, copy};

layout! {
    /// MQOR, an object record: one queue of a distribution list.
    pub struct Or("MQOR") {
        /// The queue.
        object_name set_object_name: Name,
        /// Its queue manager; blank for the one connected to.
        object_q_mgr_name set_object_q_mgr_name: Name,
    }
}

layout! {
    /// MQRR, a response record: how a call ended for one queue.
    pub struct Rr("MQRR") {
        /// How it ended.
        comp_code set_comp_code: Completion,
        /// Why.
        reason set_reason: Reason,
    }
}

flags! {
    /// Which fields each [`Pmr`] of a put has.
    pub struct PmrFields(i32): "MQPMRF_" {
        NONE = 0x0,
        MSG_ID = 0x1,
        CORREL_ID = 0x2,
        GROUP_ID = 0x4,
        FEEDBACK = 0x8,
        ACCOUNTING_TOKEN = 0x10,
    }
}

layout! {
    /// MQPMR, a put message record: the descriptor fields that differ for one queue.
    ///
    /// This holds every field. A program or a peer writes only those that its [`PmrFields`] name,
    /// with no gaps: see [`read`](Self::read) and [`write`](Self::write).
    pub struct Pmr("MQPMR") {
        /// The message's id on this queue.
        msg_id set_msg_id: Id,
        /// Its correlation id.
        correl_id set_correl_id: Id,
        /// Its group.
        group_id set_group_id: Id,
        /// Its feedback code.
        feedback set_feedback: Feedback,
        /// Whom to charge.
        accounting_token set_accounting_token: Bytes<32>,
    }
}

impl PmrFields {
    /// The length of a record with these fields.
    pub fn record_len(self) -> usize {
        self.present().map(|field| field.size).sum()
    }

    /// Bit 0 stands for the first field, bit 1 for the second, and so on.
    fn present(self) -> impl Iterator<Item = &'static FieldInfo> {
        let fields = Pmr::FIELDS.iter().enumerate();
        fields.filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, field)| field)
    }
}

impl Pmr {
    /// Reads a record that has only `fields`.
    pub fn read(reader: &mut Reader<'_>, fields: PmrFields) -> Self {
        let mut record = Self::new();
        for field in fields.present() {
            let place = record.0.get_mut(field.offset..).unwrap_or_default();
            let bytes = reader.take(field.size);
            match (field.kind, bytes.first_chunk()) {
                (Kind::Integer, Some(&word)) => reader.dialect().word(word).store(place),
                _ => _ = copy(place, bytes),
            }
        }
        record
    }

    /// Writes only `fields`.
    pub fn write(&self, writer: &mut Writer<'_>, fields: PmrFields) {
        for field in fields.present() {
            match field.kind {
                Kind::Integer => writer.put_word(i32::load(field.bytes(&self.0))),
                _ => _ = writer.put(field.bytes(&self.0)),
            }
        }
    }

    /// Overrides `fields` in a descriptor.
    pub fn apply(&self, fields: PmrFields, md: &mut Md) {
        if fields.contains(PmrFields::MSG_ID) {
            md.set_msg_id(self.msg_id());
        }
        if fields.contains(PmrFields::CORREL_ID) {
            md.set_correl_id(self.correl_id());
        }
        if fields.contains(PmrFields::GROUP_ID) {
            md.set_group_id(self.group_id());
        }
        if fields.contains(PmrFields::FEEDBACK) {
            md.set_feedback(self.feedback());
        }
        if fields.contains(PmrFields::ACCOUNTING_TOKEN) {
            md.set_accounting_token(self.accounting_token());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::{ByteOrder, Dialect};

    #[test]
    fn a_put_record_holds_only_the_named_fields() {
        let dialect = Dialect { order: ByteOrder::Big, ccsid: 819 };
        let fields = PmrFields::CORREL_ID | PmrFields::FEEDBACK;
        let mut record = Pmr::new();
        record.set_correl_id(Bytes([7; 24])).set_feedback(Feedback::COA);

        let mut bytes = [0; 28];
        let mut writer = Writer::new(&mut bytes, dialect);
        record.write(&mut writer, fields);
        assert_eq!(writer.finish(), Ok(fields.record_len()));
        assert_eq!(bytes.split_at(24), (&[7; 24][..], &[0, 0, 1, 3][..]));
        assert_eq!(Pmr::read(&mut Reader::new(&bytes, dialect), fields), record);
    }
}
