//! The fixed parts of the headers.

use crate::layout::{Bytes, Text};
use crate::mqi::{ApplType, Ccsid, Encoding, Format, Id, Md, MessageFlags, Name, Reason};

layout! {
    /// MQDLH, the dead-letter header: where a message was going, and why it did not arrive.
    pub struct Dlh("MQDLH", id = b"DLH ", versions = []) {
        /// Why it did not arrive. A feedback code may stand here too.
        reason set_reason: Reason,
        /// The queue that it was meant for.
        dest_q_name set_dest_q_name: Name,
        /// That queue's queue manager.
        dest_q_mgr_name set_dest_q_mgr_name: Name,
        /// How numbers are written in what follows.
        encoding set_encoding: Encoding,
        /// How text is written in what follows.
        coded_char_set_id set_coded_char_set_id: Ccsid,
        /// What follows.
        format set_format: Format,
        /// The kind of program that put it on the dead-letter queue.
        put_appl_type set_put_appl_type: ApplType,
        /// That program's name.
        put_appl_name set_put_appl_name: Text<28>,
        /// When it did so: `YYYYMMDD`, in UTC.
        put_date set_put_date: Text<8>,
        /// When it did so: `HHMMSSTH`, in UTC.
        put_time set_put_time: Text<8>,
    }
}

layout! {
    /// MQMDE, the descriptor extension: the fields that a version 1 descriptor has no room for.
    pub struct Mde("MQMDE", id = b"MDE ") {
        /// Always 2.
        version set_version: i32 = 2,
        /// Always 72.
        struc_length set_struc_length: i32 = Self::LEN as i32,
        /// How numbers are written in what follows.
        encoding set_encoding: Encoding = Encoding::NATIVE,
        /// How text is written in what follows.
        coded_char_set_id set_coded_char_set_id: Ccsid,
        /// What follows.
        format set_format: Format,
        /// Reserved.
        flags set_flags: i32,
        /// The group that the message belongs to.
        group_id set_group_id: Id,
        /// Its place in the group, from 1.
        msg_seq_number set_msg_seq_number: i32 = 1,
        /// Where this segment's data starts in the whole message.
        offset set_offset: i32,
        /// Whether it is in a group or is a segment.
        msg_flags set_msg_flags: MessageFlags,
        /// The length of the segment that a report is about; -1 if undefined.
        original_length set_original_length: i32 = -1,
    }
}

impl Mde {
    /// The version 2 fields of `md`; `None` if it has none, or all are at their defaults.
    pub fn of(md: &Md) -> Option<Self> {
        let mut mde = Self::new();
        mde.set_group_id(md.group_id())
            .set_msg_seq_number(md.msg_seq_number())
            .set_offset(md.offset())
            .set_msg_flags(md.msg_flags())
            .set_original_length(md.original_length());
        (md.version() >= 2 && mde != Self::new()).then_some(mde)
    }

    /// Raises `md` to version 2 and gives it these fields.
    pub fn apply(&self, md: &mut Md) {
        md.set_version(2)
            .set_group_id(self.group_id())
            .set_msg_seq_number(self.msg_seq_number())
            .set_offset(self.offset())
            .set_msg_flags(self.msg_flags())
            .set_original_length(self.original_length());
    }
}

layout! {
    /// The start of MQXQH, the transmission queue header. The message's own descriptor follows, at
    /// version 1: see [`Header::Xqh`](super::Header::Xqh).
    pub struct Xqh("MQXQH", id = b"XQH ", versions = []) {
        /// The queue that the message is going to.
        remote_q_name set_remote_q_name: Name,
        /// That queue's queue manager.
        remote_q_mgr_name set_remote_q_mgr_name: Name,
    }
}

flags! {
    /// The flags of a reference message header.
    pub struct RmhFlags(i32): "MQRMHF_" {
        NOT_LAST = 0x0,
        LAST = 0x1,
    }
}

layout! {
    /// MQRMH, the reference message header: stands for a large object, or a piece of one.
    pub struct Rmh("MQRMH", id = b"RMH ", versions = []) {
        /// The length of the header with its four strings.
        struc_length set_struc_length: i32,
        /// How numbers are written in what follows.
        encoding set_encoding: Encoding = Encoding::NATIVE,
        /// How text is written in what follows.
        coded_char_set_id set_coded_char_set_id: Ccsid,
        /// What follows.
        format set_format: Format,
        /// Whether this is the object's last piece.
        flags set_flags: RmhFlags,
        /// The kind of object, as the channel's exit knows it.
        object_type set_object_type: Text<8>,
        /// Tells this object from others of its name.
        object_instance_id set_object_instance_id: Bytes<24>,
        /// The length of the source's environment, such as its folder.
        src_env_length set_src_env_length: i32,
        /// Where it starts, counted from the start of the header.
        src_env_offset set_src_env_offset: i32,
        /// The length of the source's name.
        src_name_length set_src_name_length: i32,
        /// Where it starts, counted from the start of the header.
        src_name_offset set_src_name_offset: i32,
        /// The length of the destination's environment.
        dest_env_length set_dest_env_length: i32,
        /// Where it starts, counted from the start of the header.
        dest_env_offset set_dest_env_offset: i32,
        /// The length of the destination's name.
        dest_name_length set_dest_name_length: i32,
        /// Where it starts, counted from the start of the header.
        dest_name_offset set_dest_name_offset: i32,
        /// The length of the piece.
        data_logical_length set_data_logical_length: i32,
        /// Where the piece starts in the object, modulo 1,000,000,000.
        data_logical_offset set_data_logical_offset: i32,
        /// The same, divided by 1,000,000,000.
        data_logical_offset2 set_data_logical_offset2: i32,
    }
}

layout! {
    /// The fixed part of MQRFH2, the header that carries message properties.
    pub struct Rfh2("MQRFH2", id = b"RFH ") {
        /// Always 2.
        version set_version: i32 = 2,
        /// The length of the header with its folders.
        struc_length set_struc_length: i32 = Self::LEN as i32,
        /// How numbers are written in what follows.
        encoding set_encoding: Encoding = Encoding::NATIVE,
        /// How text is written in what follows.
        coded_char_set_id set_coded_char_set_id: Ccsid = Ccsid::INHERIT,
        /// What follows.
        format set_format: Format,
        /// Reserved.
        flags set_flags: i32,
        /// The character set of the folders: UTF-8 or UTF-16.
        name_value_ccsid set_name_value_ccsid: Ccsid = Ccsid::UTF_8,
    }
}

layout! {
    /// How every header whose format starts with `MQH` begins. It is the whole fixed part of MQRFH.
    pub struct HeaderPrefix("MQRFH") {
        /// The eyecatcher.
        struc_id set_struc_id: Text<4> = const { Text::literal("RFH") },
        /// The header's version.
        version set_version: i32 = 1,
        /// The length of the whole header.
        struc_length set_struc_length: i32 = Self::LEN as i32,
        /// How numbers are written in what follows.
        encoding set_encoding: Encoding = Encoding::NATIVE,
        /// How text is written in what follows.
        coded_char_set_id set_coded_char_set_id: Ccsid,
        /// What follows.
        format set_format: Format,
        /// The header's own flags.
        flags set_flags: i32,
    }
}
