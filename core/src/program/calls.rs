//! The structures of the calls for properties, callbacks and subscriptions.

use crate::layout::{Bytes, Pointer, Text};
use crate::mqi::{Ccsid, Completion, Encoding, Reason};

layout! {
    /// MQCHARV, a string of any length.
    pub struct Charv("MQCHARV") {
        vs_ptr set_vs_ptr: Pointer,
        vs_offset set_vs_offset: i32,
        vs_buf_size set_vs_buf_size: i32,
        vs_length set_vs_length: i32,
        vs_ccsid set_vs_ccsid: Ccsid = Ccsid::APPL,
    }
}

layout! {
    /// MQCMHO, the options of MQCRTMH.
    pub struct Cmho("MQCMHO", id = b"CMHO", versions = []) {
        options set_options: i32,
    }
}

layout! {
    /// MQDMHO, the options of MQDLTMH.
    pub struct Dmho("MQDMHO", id = b"DMHO", versions = []) {
        options set_options: i32,
    }
}

layout! {
    /// MQSMPO, the options of MQSETMP.
    pub struct Smpo("MQSMPO", id = b"SMPO", versions = []) {
        options set_options: i32,
        value_encoding set_value_encoding: Encoding = Encoding::NATIVE,
        value_ccsid set_value_ccsid: Ccsid = Ccsid::APPL,
    }
}

layout! {
    /// MQIMPO, the options of MQINQMP.
    pub struct Impo("MQIMPO", id = b"IMPO", versions = []) {
        options set_options: i32,
        requested_encoding set_requested_encoding: Encoding = Encoding::NATIVE,
        requested_ccsid set_requested_ccsid: Ccsid = Ccsid::APPL,
        returned_encoding set_returned_encoding: Encoding = Encoding::NATIVE,
        returned_ccsid set_returned_ccsid: Ccsid,
        reserved1 set_reserved1: i32,
        returned_name_ptr set_returned_name_ptr: Pointer,
        returned_name_offset set_returned_name_offset: i32,
        returned_name_buf_size set_returned_name_buf_size: i32,
        returned_name_length set_returned_name_length: i32,
        returned_name_ccsid set_returned_name_ccsid: Ccsid = Ccsid::APPL,
        type_string set_type_string: Text<8>,
    }
}

layout! {
    /// MQDMPO, the options of MQDLTMP.
    pub struct Dmpo("MQDMPO", id = b"DMPO", versions = []) {
        options set_options: i32,
    }
}

layout! {
    /// MQMHBO, the options of MQMHBUF.
    pub struct Mhbo("MQMHBO", id = b"MHBO", versions = []) {
        options set_options: i32 = 1,
    }
}

layout! {
    /// MQBMHO, the options of MQBUFMH.
    pub struct Bmho("MQBMHO", id = b"BMHO", versions = []) {
        options set_options: i32 = 1,
    }
}

layout! {
    /// MQPD, what describes a property.
    pub struct Pd("MQPD", id = b"PD  ", versions = []) {
        options set_options: i32,
        support set_support: i32 = 1,
        context set_context: i32,
        copy_options set_copy_options: i32 = 22,
    }
}

layout! {
    /// MQCBD, what describes a callback.
    pub struct Cbd("MQCBD", id = b"CBD ", versions = []) {
        callback_type set_callback_type: i32 = 1,
        options set_options: i32,
        callback_area set_callback_area: Pointer,
        callback_function set_callback_function: Pointer,
        callback_name set_callback_name: Text<128>,
        max_msg_length set_max_msg_length: i32 = -1,
    }
}

layout! {
    /// MQCBC, why a callback is called.
    pub struct Cbc("MQCBC", id = b"CBC ", versions = [reconnect_delay]) {
        call_type set_call_type: i32,
        hobj set_hobj: i32,
        callback_area set_callback_area: Pointer,
        connection_area set_connection_area: Pointer,
        comp_code set_comp_code: Completion,
        reason set_reason: Reason,
        state set_state: i32,
        data_length set_data_length: i32,
        buffer_length set_buffer_length: i32,
        flags set_flags: i32,
        reconnect_delay set_reconnect_delay: i32,
    }
}

layout! {
    /// MQCTLO, the options of MQCTL.
    pub struct Ctlo("MQCTLO", id = b"CTLO", versions = []) {
        options set_options: i32,
        reserved set_reserved: i32 = -1,
        connection_area set_connection_area: Pointer,
    }
}

layout! {
    /// MQSD, what describes a subscription.
    pub struct Sd("MQSD", id = b"SD  ", versions = []) {
        options set_options: i32,
        object_name set_object_name: Text<48>,
        alternate_user_id set_alternate_user_id: Text<12>,
        alternate_security_id set_alternate_security_id: Bytes<40>,
        sub_expiry set_sub_expiry: i32 = -1,
        object_string_ptr set_object_string_ptr: Pointer,
        object_string_offset set_object_string_offset: i32,
        object_string_buf_size set_object_string_buf_size: i32,
        object_string_length set_object_string_length: i32,
        object_string_ccsid set_object_string_ccsid: Ccsid = Ccsid::APPL,
        sub_name_ptr set_sub_name_ptr: Pointer,
        sub_name_offset set_sub_name_offset: i32,
        sub_name_buf_size set_sub_name_buf_size: i32,
        sub_name_length set_sub_name_length: i32,
        sub_name_ccsid set_sub_name_ccsid: Ccsid = Ccsid::APPL,
        sub_user_data_ptr set_sub_user_data_ptr: Pointer,
        sub_user_data_offset set_sub_user_data_offset: i32,
        sub_user_data_buf_size set_sub_user_data_buf_size: i32,
        sub_user_data_length set_sub_user_data_length: i32,
        sub_user_data_ccsid set_sub_user_data_ccsid: Ccsid = Ccsid::APPL,
        sub_correl_id set_sub_correl_id: Bytes<24>,
        pub_priority set_pub_priority: i32 = -3,
        pub_accounting_token set_pub_accounting_token: Bytes<32>,
        pub_appl_identity_data set_pub_appl_identity_data: Text<32>,
        selection_string_ptr set_selection_string_ptr: Pointer,
        selection_string_offset set_selection_string_offset: i32,
        selection_string_buf_size set_selection_string_buf_size: i32,
        selection_string_length set_selection_string_length: i32,
        selection_string_ccsid set_selection_string_ccsid: Ccsid = Ccsid::APPL,
        sub_level set_sub_level: i32 = 1,
        res_object_string_ptr set_res_object_string_ptr: Pointer,
        res_object_string_offset set_res_object_string_offset: i32,
        res_object_string_buf_size set_res_object_string_buf_size: i32,
        res_object_string_length set_res_object_string_length: i32,
        res_object_string_ccsid set_res_object_string_ccsid: Ccsid = Ccsid::APPL,
    }
}

layout! {
    /// MQSRO, the options of MQSUBRQ.
    pub struct Sro("MQSRO", id = b"SRO ", versions = []) {
        options set_options: i32,
        num_pubs set_num_pubs: i32,
    }
}
