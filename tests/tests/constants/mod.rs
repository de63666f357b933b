//! Our constants and structures against those that the libmqm crates took from IBM's C headers.

mod structures;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use libmqm_constants::mapping::MQI_BY_STRING;
use mqlet_core::mqi::{Format, Reason, Selector};
use mqlet_core::registry::{CONSTANT_SETS, SINGLE_CONSTANTS, STRUCTURES};

/// Each of libmqm-sys's constants with its name.
macro_rules! by_name {
    ($($name:ident)*) => { [$((stringify!($name), libmqm_sys::$name)),*] };
}

fn ibm(name: &str) -> Option<i32> {
    // The table leaves out second names, and the lengths that depend on the width of a pointer.
    let codes = by_name!(MQRC_TRUNCATED MQRC_PAGESET_FULL);
    let lengths = by_name! {
        MQOD_LENGTH_2 MQOD_LENGTH_3 MQOD_LENGTH_4 MQPMO_LENGTH_2 MQPMO_LENGTH_3 MQSTS_LENGTH_2
    };
    let mut others = codes.into_iter().chain(lengths.map(|(name, length)| (name, length as i32)));
    MQI_BY_STRING.get(name).copied().or_else(|| Some(others.find(|other| other.0 == name)?.1))
}

fn ours() -> impl Iterator<Item = (String, i32)> {
    let in_sets = CONSTANT_SETS.iter().flat_map(|set| {
        set.names.iter().map(|(name, value)| (format!("{}{name}", set.prefix), *value))
    });
    in_sets.chain(SINGLE_CONSTANTS.iter().map(|(name, value)| (name.to_string(), *value)))
}

#[test]
fn every_constant_has_ibms_value() {
    let wrong: Vec<_> = ours().filter(|(name, value)| ibm(name) != Some(*value)).collect();
    assert_eq!(wrong, []);
}

#[test]
fn no_constant_is_stated_twice() {
    let mut seen = BTreeSet::new();
    assert_eq!(ours().find(|(name, _)| !seen.insert(name.clone())), None);
}

#[test]
fn the_large_families_are_complete() {
    let families = [
        "MQRC_", "MQRCCF_", "MQCMD_", "MQIA_", "MQCA_", "MQIACF_", "MQCACF_", "MQIACH_", "MQCACH_",
        "MQOO_", "MQCO_", "MQGMO_", "MQPMO_", "MQRO_",
    ];
    let ours: BTreeSet<_> = ours().map(|(name, _)| name).collect();
    let missing: Vec<_> = MQI_BY_STRING
        .keys()
        .filter(|name| families.iter().any(|family| name.starts_with(family)))
        .filter(|name| !ours.contains(**name) && !describes_a_structure(name))
        .collect();
    assert_eq!(missing, [&""; 0]);
}

/// Such as `MQGMO_VERSION_2` and `MQGMO_CURRENT_LENGTH`, which follow from the layouts.
fn describes_a_structure(name: &str) -> bool {
    let rest = name.split_once('_').map_or("", |(_, rest)| rest);
    let starts = ["VERSION_", "LENGTH_", "CURRENT_VERSION", "CURRENT_LENGTH"];
    starts.iter().any(|start| rest.starts_with(start))
}

#[test]
fn every_format_has_ibms_name() {
    let ibm = by_name! {
        MQFMT_NONE MQFMT_ADMIN MQFMT_AMQP MQFMT_CHANNEL_COMPLETED MQFMT_CICS MQFMT_COMMAND_1
        MQFMT_COMMAND_2 MQFMT_DEAD_LETTER_HEADER MQFMT_DIST_HEADER MQFMT_EMBEDDED_PCF MQFMT_EVENT
        MQFMT_IMS MQFMT_IMS_VAR_STRING MQFMT_MD_EXTENSION MQFMT_PCF MQFMT_REF_MSG_HEADER
        MQFMT_RF_HEADER MQFMT_RF_HEADER_2 MQFMT_STRING MQFMT_TRIGGER MQFMT_WORK_INFO_HEADER
        MQFMT_XMIT_Q_HEADER
    };
    for (name, format) in Format::NAMES {
        let theirs = ibm.iter().find(|theirs| theirs.0 == format!("MQFMT_{name}"));
        assert_eq!(theirs.map(|theirs| theirs.1.to_bytes()), Some(&format.padded()[..]), "{name}");
    }
}

#[test]
fn a_character_attribute_is_as_wide_as_ibms_length_of_that_name() {
    let mut compared = 0;
    for (name, value) in ours() {
        let length = name.strip_prefix("MQCA_").and_then(|name| ibm(&format!("MQ_{name}_LENGTH")));
        // MQ_USER_DATA_LENGTH is a subscription's, not a process's.
        let length =
            if name == "MQCA_USER_DATA" { ibm("MQ_PROCESS_USER_DATA_LENGTH") } else { length };
        if let (Some(length), Some(width)) = (length, Selector(value).width()) {
            assert_eq!(width as i32, length, "{name}");
            compared += 1;
        }
    }
    assert!(compared > 20, "only {compared} widths were compared");
}

#[test]
fn advice_is_two_sentences() {
    assert!(Reason::UNKNOWN_OBJECT_NAME.advice().is_some());
    for advice in ours().filter_map(|(_, value)| Reason(value).advice()) {
        for text in [advice.explanation, advice.cure] {
            assert!(text.starts_with(char::is_uppercase) && text.ends_with('.'), "{text}");
        }
    }
}

#[test]
fn the_registry_leaves_nothing_out() {
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/src");
    let source: String = ["mqi", "message"].iter().map(|part| read_all(&core.join(part))).collect();
    let source: String = source.split_whitespace().collect();
    let mut found = 0;
    for declaration in source.split("pubstruct").skip(1) {
        let Some((name, rest)) = declaration.split_once('(') else { continue };
        let registered = if rest.starts_with("i32):\"") {
            CONSTANT_SETS.iter().any(|set| set.type_name.rsplit("::").next() == Some(name))
        } else if let Some(label) = rest.strip_prefix('"').and_then(|rest| rest.split('"').next()) {
            STRUCTURES.iter().any(|structure| structure.name == label)
        } else {
            continue;
        };
        assert!(registered, "add {name} to core/src/registry.rs");
        found += 1;
    }
    assert_eq!(found, CONSTANT_SETS.len() + STRUCTURES.len());
}

fn read_all(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| read_all(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}
