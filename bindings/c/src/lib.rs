//! The MQI's calls on C's structures and handles. The libraries for C and for COBOL export them,
//! each with its own calling convention.
//!
//! # Safety
//!
//! Every unsafe function here asks the same of its caller as the MQI does of a program: a pointer
//! is null, or leads to as much memory as its length or its structure's version says, and nothing
//! else touches that memory during the call. No pointer needs to be aligned.

#![expect(clippy::missing_safety_doc, reason = "stated once, above")]
#![expect(clippy::too_many_arguments, reason = "the signatures are the MQI's")]
#![expect(unsafe_op_in_unsafe_fn, reason = "each passes the same promise on")]

#[cfg(not(all(target_os = "linux", target_endian = "little")))]
compile_error!("the C library is for little-endian Linux");

mod callbacks;
mod calls;
mod connection;
pub mod declare;
mod fork;
mod memory;
mod open_string;
mod outcome;
mod properties;
mod settings;
mod table;
mod thread;
pub mod xa;

pub use callbacks::{control, manage_callback};
pub use calls::*;
pub use outcome::{complete, last_error};
pub use properties::calls::*;

/// The types of the calls' arguments, by their names in C.
#[expect(missing_docs, reason = "the MQI's elementary types")]
pub mod types {
    pub type MQLONG = i32;
    pub type MQHCONN = i32;
    pub type MQHOBJ = i32;
    pub type MQHMSG = i64;
    pub type PMQLONG = *mut i32;
    pub type PMQHCONN = *mut i32;
    pub type PMQHOBJ = *mut i32;
    pub type PMQHMSG = *mut i64;
    pub type PMQCHAR = *mut u8;
    pub type PMQVOID = *mut u8;
    pub type PMQCNO = *mut u8;
}

/// Hands every verb to the macro `$then`: its name, the function that carries it out, and its
/// arguments but for the completion code and the reason.
#[macro_export]
macro_rules! verbs {
    ($then:ident) => {
        $then! {
            MQBACK back_out(hconn: MQHCONN);
            MQBEGIN begin(hconn: MQHCONN, begin_options: PMQVOID);
            MQBUFMH buffer_to_handle(hconn: MQHCONN, hmsg: MQHMSG, buf_msg_h_opts: PMQVOID,
                msg_desc: PMQVOID, buffer_length: MQLONG, buffer: PMQVOID, data_length: PMQLONG);
            MQCB manage_callback(hconn: MQHCONN, operation: MQLONG, callback_desc: PMQVOID,
                hobj: MQHOBJ, msg_desc: PMQVOID, get_msg_opts: PMQVOID);
            MQCLOSE close(hconn: MQHCONN, hobj: PMQHOBJ, options: MQLONG);
            MQCMIT commit(hconn: MQHCONN);
            MQCONN connect(q_mgr_name: PMQCHAR, hconn: PMQHCONN);
            MQCONNX connect_with(q_mgr_name: PMQCHAR, connect_opts: PMQCNO, hconn: PMQHCONN);
            MQCRTMH create_handle(hconn: MQHCONN, crt_msg_h_opts: PMQVOID, hmsg: PMQHMSG);
            MQCTL control(hconn: MQHCONN, operation: MQLONG, control_opts: PMQVOID);
            MQDISC disconnect(hconn: PMQHCONN);
            MQDLTMH delete_handle(hconn: MQHCONN, hmsg: PMQHMSG, dlt_msg_h_opts: PMQVOID);
            MQDLTMP delete_property(hconn: MQHCONN, hmsg: MQHMSG, dlt_prop_opts: PMQVOID,
                name: PMQVOID);
            MQGET get(hconn: MQHCONN, hobj: MQHOBJ, msg_desc: PMQVOID, get_msg_opts: PMQVOID,
                buffer_length: MQLONG, buffer: PMQVOID, data_length: PMQLONG);
            MQGETANY get_any(hconn: MQHCONN, hobj_count: MQLONG, hobjs: PMQHOBJ, stop_when: MQLONG,
                msg_desc: PMQVOID, get_msg_opts: PMQVOID, buffer_length: MQLONG, buffer: PMQVOID,
                data_length: PMQLONG, source: PMQHOBJ);
            MQINQ inquire(hconn: MQHCONN, hobj: MQHOBJ, selector_count: MQLONG, selectors: PMQLONG,
                int_attr_count: MQLONG, int_attrs: PMQLONG, char_attr_length: MQLONG,
                char_attrs: PMQCHAR);
            MQINQMP inquire_property(hconn: MQHCONN, hmsg: MQHMSG, inq_prop_opts: PMQVOID,
                name: PMQVOID, prop_desc: PMQVOID, value_type: PMQLONG, value_length: MQLONG,
                value: PMQVOID, data_length: PMQLONG);
            MQMHBUF handle_to_buffer(hconn: MQHCONN, hmsg: MQHMSG, msg_h_buf_opts: PMQVOID,
                name: PMQVOID, msg_desc: PMQVOID, buffer_length: MQLONG, buffer: PMQVOID,
                data_length: PMQLONG);
            MQOPEN open(hconn: MQHCONN, obj_desc: PMQVOID, options: MQLONG, hobj: PMQHOBJ);
            MQPUT put(hconn: MQHCONN, hobj: MQHOBJ, msg_desc: PMQVOID, put_msg_opts: PMQVOID,
                buffer_length: MQLONG, buffer: PMQVOID);
            MQPUT1 put1(hconn: MQHCONN, obj_desc: PMQVOID, msg_desc: PMQVOID, put_msg_opts: PMQVOID,
                buffer_length: MQLONG, buffer: PMQVOID);
            MQSET set(hconn: MQHCONN, hobj: MQHOBJ, selector_count: MQLONG, selectors: PMQLONG,
                int_attr_count: MQLONG, int_attrs: PMQLONG, char_attr_length: MQLONG,
                char_attrs: PMQCHAR);
            MQSETMP set_property(hconn: MQHCONN, hmsg: MQHMSG, set_prop_opts: PMQVOID,
                name: PMQVOID, prop_desc: PMQVOID, value_type: MQLONG, value_length: MQLONG,
                value: PMQVOID);
            MQSTAT status(hconn: MQHCONN, status_type: MQLONG, status: PMQVOID);
            MQSUB subscribe(hconn: MQHCONN, sub_desc: PMQVOID, hobj: PMQHOBJ, hsub: PMQHOBJ);
            MQSUBRQ request_publication(hconn: MQHCONN, hsub: MQHOBJ, action: MQLONG,
                sub_rq_opts: PMQVOID);
        }
    };
}

/// Exports what is the same in both libraries.
#[macro_export]
macro_rules! export_common {
    () => {
        #[unsafe(export_name = "MQRMIXASwitch")]
        static IBM_SWITCH: $crate::xa::Switch = $crate::xa::Switch::IBM;

        #[unsafe(export_name = "dc_xa_mqc_switch")]
        static TP1_SWITCH: $crate::xa::Switch = $crate::xa::Switch::TP1;

        #[unsafe(no_mangle)]
        extern "C" fn mqlet_last_error() -> *const std::ffi::c_char {
            $crate::last_error()
        }
    };
}
