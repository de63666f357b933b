//! The structures that the calls take. Defaults are IBM's, so each starts at version 1: raise the
//! version to use a later field.

use super::{
    ApplType, Ccsid, Encoding, Feedback, Format, GetOptions, Id, MatchOptions, MessageFlags,
    MessageType, Name, ObjectType, Persistence, PutOptions, Report, UNLIMITED,
};
use crate::layout::{Bytes, Pointer, Text};

layout! {
    /// MQMD, the message descriptor.
    pub struct Md("MQMD", id = b"MD  ", versions = [group_id]) {
        /// The reports that the sender wants.
        report set_report: Report,
        /// Datagram, request, reply or report.
        msg_type set_msg_type: MessageType = MessageType::DATAGRAM,
        /// The time left to live, in tenths of a second, or [`UNLIMITED`].
        expiry set_expiry: i32 = UNLIMITED,
        /// What a report reports.
        feedback set_feedback: Feedback,
        /// How numbers in the data are written.
        encoding set_encoding: Encoding = Encoding::NATIVE,
        /// How text in the data is written.
        coded_char_set_id set_coded_char_set_id: Ccsid,
        /// What the data is, or which header starts it.
        format set_format: Format,
        /// 0 to 9, highest first, or [`PRIORITY_AS_Q_DEF`](super::PRIORITY_AS_Q_DEF).
        priority set_priority: i32 = super::PRIORITY_AS_Q_DEF,
        /// Whether the message survives a restart.
        persistence set_persistence: Persistence = Persistence::PERSISTENCE_AS_Q_DEF,
        /// The message's id. The queue manager makes one if it is all zeros.
        msg_id set_msg_id: Id,
        /// Ties a reply to its request.
        correl_id set_correl_id: Id,
        /// How often a get of the message was backed out.
        backout_count set_backout_count: i32,
        /// Where replies and reports go.
        reply_to_q set_reply_to_q: Name,
        /// The queue manager of that queue.
        reply_to_q_mgr set_reply_to_q_mgr: Name,
        /// Identity context: who put it.
        user_identifier set_user_identifier: Text<12>,
        /// Identity context: whom to charge.
        accounting_token set_accounting_token: Bytes<32>,
        /// Identity context: the application's own.
        appl_identity_data set_appl_identity_data: Text<32>,
        /// Origin context: the kind of program that put it.
        put_appl_type set_put_appl_type: ApplType,
        /// Origin context: that program's name.
        put_appl_name set_put_appl_name: Text<28>,
        /// Origin context: `YYYYMMDD`, in UTC.
        put_date set_put_date: Text<8>,
        /// Origin context: `HHMMSSTH`, in UTC.
        put_time set_put_time: Text<8>,
        /// Origin context: the application's own.
        appl_origin_data set_appl_origin_data: Text<4>,
        /// Version 2: the group that the message belongs to.
        group_id set_group_id: Id,
        /// Version 2: its place in the group, from 1.
        msg_seq_number set_msg_seq_number: i32 = 1,
        /// Version 2: where this segment's data starts in the whole message.
        offset set_offset: i32,
        /// Version 2: whether it is in a group or is a segment.
        msg_flags set_msg_flags: MessageFlags,
        /// Version 2: the length of the segment that a report is about; -1 if undefined.
        original_length set_original_length: i32 = -1,
    }
}

layout! {
    /// MQOD, the object descriptor. Each MQCHARV of version 4 is spelled out as its five fields.
    pub struct Od(
        "MQOD", id = b"OD  ", versions = [recs_present, alternate_security_id, object_string_ptr]
    ) {
        /// The kind of object.
        object_type set_object_type: ObjectType = ObjectType::Q,
        /// Its name. Opening a model queue leaves the new queue's name here.
        object_name set_object_name: Name,
        /// Its queue manager; blank for the one connected to.
        object_q_mgr_name set_object_q_mgr_name: Name,
        /// The name for a queue made from a model; a final `*` is filled in.
        dynamic_q_name set_dynamic_q_name: Name = const { Name::literal("AMQ.*") },
        /// Whose authority to check instead of the connection's.
        alternate_user_id set_alternate_user_id: Text<12>,
        /// Version 2: the number of queues in a distribution list.
        recs_present set_recs_present: i32,
        /// Version 2: how many local queues were opened.
        known_dest_count set_known_dest_count: i32,
        /// Version 2: how many remote queues were opened.
        unknown_dest_count set_unknown_dest_count: i32,
        /// Version 2: how many queues failed to open.
        invalid_dest_count set_invalid_dest_count: i32,
        /// Version 2: where the object records start.
        object_rec_offset set_object_rec_offset: i32,
        /// Version 2: where the response records start.
        response_rec_offset set_response_rec_offset: i32,
        /// Version 2: unused on the wire.
        object_rec_ptr set_object_rec_ptr: Pointer,
        /// Version 2: unused on the wire.
        response_rec_ptr set_response_rec_ptr: Pointer,
        /// Version 3: the Windows security id of the alternate user.
        alternate_security_id set_alternate_security_id: Bytes<40>,
        /// Version 3: the queue that the name led to.
        resolved_q_name set_resolved_q_name: Name,
        /// Version 3: that queue's queue manager.
        resolved_q_mgr_name set_resolved_q_mgr_name: Name,
        /// Version 4: unused on the wire.
        object_string_ptr set_object_string_ptr: Pointer,
        /// Version 4: where the topic string starts.
        object_string_offset set_object_string_offset: i32,
        /// Version 4: the room for it.
        object_string_buf_size set_object_string_buf_size: i32,
        /// Version 4: its length.
        object_string_length set_object_string_length: i32,
        /// Version 4: its character set.
        object_string_ccsid set_object_string_ccsid: Ccsid = Ccsid::APPL,
        /// Version 4: unused on the wire.
        selection_string_ptr set_selection_string_ptr: Pointer,
        /// Version 4: where the message selector starts.
        selection_string_offset set_selection_string_offset: i32,
        /// Version 4: the room for it.
        selection_string_buf_size set_selection_string_buf_size: i32,
        /// Version 4: its length.
        selection_string_length set_selection_string_length: i32,
        /// Version 4: its character set.
        selection_string_ccsid set_selection_string_ccsid: Ccsid = Ccsid::APPL,
        /// Version 4: unused on the wire.
        res_object_string_ptr set_res_object_string_ptr: Pointer,
        /// Version 4: where the resolved topic string starts.
        res_object_string_offset set_res_object_string_offset: i32,
        /// Version 4: the room for it.
        res_object_string_buf_size set_res_object_string_buf_size: i32,
        /// Version 4: its length.
        res_object_string_length set_res_object_string_length: i32,
        /// Version 4: its character set.
        res_object_string_ccsid set_res_object_string_ccsid: Ccsid = Ccsid::APPL,
        /// Version 4: the kind of object that the name led to.
        resolved_type set_resolved_type: ObjectType,
    }
}

layout! {
    /// MQPMO, the options of a put.
    pub struct Pmo("MQPMO", id = b"PMO ", versions = [recs_present, original_msg_handle]) {
        /// What to do.
        options set_options: PutOptions,
        /// Reserved.
        timeout set_timeout: i32 = -1,
        /// The input handle whose context is passed on.
        context set_context: super::Handle,
        /// How many local queues took the message.
        known_dest_count set_known_dest_count: i32,
        /// How many remote queues took it.
        unknown_dest_count set_unknown_dest_count: i32,
        /// How many queues refused it.
        invalid_dest_count set_invalid_dest_count: i32,
        /// The queue that took it.
        resolved_q_name set_resolved_q_name: Name,
        /// That queue's queue manager.
        resolved_q_mgr_name set_resolved_q_mgr_name: Name,
        /// Version 2: the number of put or response records, for a distribution list.
        recs_present set_recs_present: i32,
        /// Version 2: which fields each put record has.
        put_msg_rec_fields set_put_msg_rec_fields: i32,
        /// Version 2: where the put records start.
        put_msg_rec_offset set_put_msg_rec_offset: i32,
        /// Version 2: where the response records start.
        response_rec_offset set_response_rec_offset: i32,
        /// Version 2: unused on the wire.
        put_msg_rec_ptr set_put_msg_rec_ptr: Pointer,
        /// Version 2: unused on the wire.
        response_rec_ptr set_response_rec_ptr: Pointer,
        /// Version 3: the message that this one answers or forwards.
        original_msg_handle set_original_msg_handle: i64,
        /// Version 3: the properties of this message.
        new_msg_handle set_new_msg_handle: i64,
        /// Version 3: how this message relates to the original.
        action set_action: i32,
        /// Version 3: the subscription level that a publication aims at.
        pub_level set_pub_level: i32 = 9,
    }
}

layout! {
    /// MQGMO, the options of a get.
    pub struct Gmo("MQGMO", id = b"GMO ", versions = [match_options, msg_token, reserved2]) {
        /// What to do.
        options set_options: GetOptions,
        /// How long to wait, in milliseconds, or [`UNLIMITED`].
        wait_interval set_wait_interval: i32,
        /// Used on z/OS only.
        signal1 set_signal1: i32,
        /// Used on z/OS only.
        signal2 set_signal2: i32,
        /// The queue that the message came from.
        resolved_q_name set_resolved_q_name: Name,
        /// Version 2: which fields select the message. Version 1 acts on this default.
        match_options set_match_options: MatchOptions =
            MatchOptions::MATCH_MSG_ID.union(MatchOptions::MATCH_CORREL_ID),
        /// Version 2: `G` in a group, `L` last in it, else blank.
        group_status set_group_status: Text<1>,
        /// Version 2: `S` a segment, `L` the last one, else blank.
        segment_status set_segment_status: Text<1>,
        /// Version 2: `A` if the message may be cut into segments, else blank.
        segmentation set_segmentation: Text<1>,
        /// Version 2: reserved.
        reserved1 set_reserved1: Text<1>,
        /// Version 3: names this one message on its queue.
        msg_token set_msg_token: Bytes<16>,
        /// Version 3: the bytes of data returned; -1 if undefined.
        returned_length set_returned_length: i32 = -1,
        /// Version 4: reserved.
        reserved2 set_reserved2: i32,
        /// Version 4: where the message's properties go.
        msg_handle set_msg_handle: i64,
    }
}

impl Gmo {
    /// Fills in the group, segment and segmentation status from a message's flags.
    pub fn set_status(&mut self, flags: MessageFlags) -> &mut Self {
        let letter = |last, some, letter| match (flags.contains(last), flags.contains(some)) {
            (true, _) => b'L',
            (_, true) => letter,
            _ => b' ',
        };
        let group = letter(MessageFlags::LAST_MSG_IN_GROUP, MessageFlags::MSG_IN_GROUP, b'G');
        let segment = letter(MessageFlags::LAST_SEGMENT, MessageFlags::SEGMENT, b'S');
        let allowed = if flags.contains(MessageFlags::SEGMENTATION_ALLOWED) { b'A' } else { b' ' };
        self.set_group_status(Text::from_padded([group]))
            .set_segment_status(Text::from_padded([segment]))
            .set_segmentation(Text::from_padded([allowed]))
    }
}
