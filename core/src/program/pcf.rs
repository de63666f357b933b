//! The parameters of PCF. An array of one stands for as many as the lengths say.

use crate::layout::{Bytes, Text};
use crate::mqi::Ccsid;

layout! {
    /// MQCFBF, a filter on bytes.
    pub struct Cfbf("MQCFBF") {
        kind set_kind: i32 = 15,
        struc_length set_struc_length: i32 = 20,
        parameter set_parameter: i32,
        operator set_operator: i32,
        filter_value_length set_filter_value_length: i32,
        filter_value set_filter_value: Bytes<1>,
    }
}

layout! {
    /// MQCFBS, bytes.
    pub struct Cfbs("MQCFBS") {
        kind set_kind: i32 = 9,
        struc_length set_struc_length: i32 = 16,
        parameter set_parameter: i32,
        string_length set_string_length: i32,
        string set_string: Bytes<1>,
    }
}

layout! {
    /// MQCFGR, a group.
    pub struct Cfgr("MQCFGR") {
        kind set_kind: i32 = 20,
        struc_length set_struc_length: i32 = 16,
        parameter set_parameter: i32,
        parameter_count set_parameter_count: i32,
    }
}

layout! {
    /// MQCFIF, a filter on an integer.
    pub struct Cfif("MQCFIF") {
        kind set_kind: i32 = 13,
        struc_length set_struc_length: i32 = 20,
        parameter set_parameter: i32,
        operator set_operator: i32,
        filter_value set_filter_value: i32,
    }
}

layout! {
    /// MQCFIL, integers.
    pub struct Cfil("MQCFIL") {
        kind set_kind: i32 = 5,
        struc_length set_struc_length: i32 = 16,
        parameter set_parameter: i32,
        count set_count: i32,
        values set_values: [i32; 1],
    }
}

layout! {
    /// MQCFIL64, wide integers.
    pub struct Cfil64("MQCFIL64") {
        kind set_kind: i32 = 25,
        struc_length set_struc_length: i32 = 16,
        parameter set_parameter: i32,
        count set_count: i32,
        values set_values: [i64; 1],
    }
}

layout! {
    /// MQCFIN, an integer.
    pub struct Cfin("MQCFIN") {
        kind set_kind: i32 = 3,
        struc_length set_struc_length: i32 = 16,
        parameter set_parameter: i32,
        value set_value: i32,
    }
}

layout! {
    /// MQCFIN64, a wide integer.
    pub struct Cfin64("MQCFIN64") {
        kind set_kind: i32 = 23,
        struc_length set_struc_length: i32 = 24,
        parameter set_parameter: i32,
        reserved set_reserved: i32,
        value set_value: i64,
    }
}

layout! {
    /// MQCFSF, a filter on a string.
    pub struct Cfsf("MQCFSF") {
        kind set_kind: i32 = 14,
        struc_length set_struc_length: i32 = 24,
        parameter set_parameter: i32,
        operator set_operator: i32,
        coded_char_set_id set_coded_char_set_id: Ccsid,
        filter_value_length set_filter_value_length: i32,
        filter_value set_filter_value: Text<1>,
    }
}

layout! {
    /// MQCFSL, strings.
    pub struct Cfsl("MQCFSL") {
        kind set_kind: i32 = 6,
        struc_length set_struc_length: i32 = 24,
        parameter set_parameter: i32,
        coded_char_set_id set_coded_char_set_id: Ccsid,
        count set_count: i32,
        string_length set_string_length: i32,
        strings set_strings: Text<1>,
    }
}

layout! {
    /// MQCFST, a string.
    pub struct Cfst("MQCFST") {
        kind set_kind: i32 = 4,
        struc_length set_struc_length: i32 = 20,
        parameter set_parameter: i32,
        coded_char_set_id set_coded_char_set_id: Ccsid,
        string_length set_string_length: i32,
        string set_string: Text<1>,
    }
}
