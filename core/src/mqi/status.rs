//! The structures of MQSTAT and MQBEGIN.

use super::{Ccsid, Completion, Name, ObjectType, OpenOptions, Reason};
use crate::layout::Pointer;

codes! {
    /// What MQSTAT is asked about.
    pub struct StatType(i32): "MQSTAT_TYPE_" {
        ASYNC_ERROR = 0,
        RECONNECTION = 1,
        RECONNECTION_ERROR = 2,
    }
}

layout! {
    /// MQSTS, the answer of MQSTAT: how the asynchronous puts since the last one went.
    pub struct Sts("MQSTS", id = b"STAT", versions = [object_string_ptr]) {
        /// How the first put that failed or warned ended.
        comp_code set_comp_code: Completion,
        /// Why.
        reason set_reason: Reason,
        /// How many puts succeeded.
        put_success_count set_put_success_count: i32,
        /// How many ended with a warning.
        put_warning_count set_put_warning_count: i32,
        /// How many failed.
        put_failure_count set_put_failure_count: i32,
        /// The kind of object that the reason is about.
        object_type set_object_type: ObjectType = ObjectType::Q,
        /// The name by which it was opened.
        object_name set_object_name: Name,
        /// The queue manager named with it.
        object_q_mgr_name set_object_q_mgr_name: Name,
        /// The queue that the name led to.
        resolved_object_name set_resolved_object_name: Name,
        /// That queue's queue manager.
        resolved_q_mgr_name set_resolved_q_mgr_name: Name,
        /// Version 2: unused on the wire.
        object_string_ptr set_object_string_ptr: Pointer,
        /// Version 2: where the topic string starts.
        object_string_offset set_object_string_offset: i32,
        /// Version 2: the room for it.
        object_string_buf_size set_object_string_buf_size: i32,
        /// Version 2: its length.
        object_string_length set_object_string_length: i32,
        /// Version 2: its character set.
        object_string_ccsid set_object_string_ccsid: Ccsid = Ccsid::APPL,
        /// Version 2: unused on the wire.
        sub_name_ptr set_sub_name_ptr: Pointer,
        /// Version 2: where the subscription's name starts.
        sub_name_offset set_sub_name_offset: i32,
        /// Version 2: the room for it.
        sub_name_buf_size set_sub_name_buf_size: i32,
        /// Version 2: its length.
        sub_name_length set_sub_name_length: i32,
        /// Version 2: its character set.
        sub_name_ccsid set_sub_name_ccsid: Ccsid = Ccsid::APPL,
        /// Version 2: the options with which the object was opened.
        open_options set_open_options: OpenOptions,
        /// Version 2: the options of the subscription.
        sub_options set_sub_options: i32,
    }
}

layout! {
    /// MQBO, the options of MQBEGIN.
    pub struct Bo("MQBO", id = b"BO  ", versions = []) {
        /// Reserved: must be 0.
        options set_options: i32,
    }
}
