//! Headers that programs build for themselves.

use crate::layout::{Bytes, Secret, Text};
use crate::mqi::{Ccsid, Completion, Encoding, Format, Reason};

layout! {
    /// MQCIH, the header for the CICS bridge.
    pub struct Cih("MQCIH", id = b"CIH ") {
        version set_version: i32 = 2,
        struc_length set_struc_length: i32 = 180,
        encoding set_encoding: Encoding,
        coded_char_set_id set_coded_char_set_id: Ccsid,
        format set_format: Format,
        flags set_flags: i32,
        return_code set_return_code: i32,
        comp_code set_comp_code: Completion,
        reason set_reason: Reason,
        uow_control set_uow_control: i32 = 273,
        get_wait_interval set_get_wait_interval: i32 = -2,
        link_type set_link_type: i32 = 1,
        output_data_length set_output_data_length: i32 = -1,
        facility_keep_time set_facility_keep_time: i32,
        ads_descriptor set_ads_descriptor: i32,
        conversational_task set_conversational_task: i32,
        task_end_status set_task_end_status: i32,
        facility set_facility: Bytes<8>,
        function set_function: Text<4>,
        abend_code set_abend_code: Text<4>,
        authenticator set_authenticator: Secret<8>,
        reserved1 set_reserved1: Text<8>,
        reply_to_format set_reply_to_format: Format,
        remote_sys_id set_remote_sys_id: Text<4>,
        remote_trans_id set_remote_trans_id: Text<4>,
        transaction_id set_transaction_id: Text<4>,
        facility_like set_facility_like: Text<4>,
        attention_id set_attention_id: Text<4>,
        start_code set_start_code: Text<4>,
        cancel_code set_cancel_code: Text<4>,
        next_transaction_id set_next_transaction_id: Text<4>,
        reserved2 set_reserved2: Text<8>,
        reserved3 set_reserved3: Text<8>,
        cursor_position set_cursor_position: i32,
        error_offset set_error_offset: i32,
        input_item set_input_item: i32,
        reserved4 set_reserved4: i32,
    }
}

layout! {
    /// MQIIH, the header for the IMS bridge.
    pub struct Iih("MQIIH", id = b"IIH ", versions = []) {
        struc_length set_struc_length: i32 = 84,
        encoding set_encoding: Encoding,
        coded_char_set_id set_coded_char_set_id: Ccsid,
        format set_format: Format,
        flags set_flags: i32,
        lterm_override set_lterm_override: Text<8>,
        mfs_map_name set_mfs_map_name: Text<8>,
        reply_to_format set_reply_to_format: Format,
        authenticator set_authenticator: Secret<8>,
        tran_instance_id set_tran_instance_id: Bytes<16>,
        tran_state set_tran_state: Text<1>,
        commit_mode set_commit_mode: Text<1> = const { Text::literal("0") },
        security_scope set_security_scope: Text<1> = const { Text::literal("C") },
        reserved set_reserved: Text<1>,
    }
}

layout! {
    /// MQDH, the header of a distribution list in transit.
    pub struct Dh("MQDH", id = b"DH  ", versions = []) {
        struc_length set_struc_length: i32,
        encoding set_encoding: Encoding,
        coded_char_set_id set_coded_char_set_id: Ccsid,
        format set_format: Format,
        flags set_flags: i32,
        put_msg_rec_fields set_put_msg_rec_fields: i32,
        recs_present set_recs_present: i32,
        object_rec_offset set_object_rec_offset: i32,
        put_msg_rec_offset set_put_msg_rec_offset: i32,
    }
}

layout! {
    /// MQWIH, the header for z/OS workload management.
    pub struct Wih("MQWIH", id = b"WIH ", versions = []) {
        struc_length set_struc_length: i32 = 120,
        encoding set_encoding: Encoding,
        coded_char_set_id set_coded_char_set_id: Ccsid,
        format set_format: Format,
        flags set_flags: i32,
        service_name set_service_name: Text<32>,
        service_step set_service_step: Text<8>,
        msg_token set_msg_token: Bytes<16>,
        reserved set_reserved: Text<32>,
    }
}

layout! {
    /// MQEPH, the header of embedded PCF. An MQCFH follows these fields.
    pub struct Eph("MQEPH", id = b"EPH ", versions = []) {
        struc_length set_struc_length: i32 = 68,
        encoding set_encoding: Encoding,
        coded_char_set_id set_coded_char_set_id: Ccsid,
        format set_format: Format,
        flags set_flags: i32,
    }
}
