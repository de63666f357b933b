//! Field names, order, widths and defaults come from the `Debug` output of IBM's default values,
//! so no field can be skipped. Offsets follow from the widths, and are checked by laying the
//! fields out as a C compiler does and comparing the lengths.

use mqlet_core::layout::{FieldInfo, Kind};
use mqlet_core::registry::{STRUCTURES, StructureInfo};

use super::ibm;

/// MQPMR has no C declaration: each program declares the fields that it uses.
const UNDECLARED: &str = "MQPMR";

/// A structure's default value as `Debug` shows it, and its size in C.
fn declaration(name: &str) -> (String, usize) {
    use libmqm_default::{pcf::*, *};
    macro_rules! defaults {
        ($($default:ident)*) => {$(
            if stringify!($default) == format!("{name}_DEFAULT") {
                let value = $default;
                return (format!("{value:?}"), size_of_val(&value));
            }
        )*};
    }
    defaults! {
        MQBO_DEFAULT MQCFH_DEFAULT MQDLH_DEFAULT MQGMO_DEFAULT MQMD_DEFAULT MQMDE_DEFAULT
        MQOD_DEFAULT MQOR_DEFAULT MQPMO_DEFAULT MQRFH_DEFAULT MQRFH2_DEFAULT MQRMH_DEFAULT
        MQRR_DEFAULT MQSTS_DEFAULT MQTM_DEFAULT MQTMC2_DEFAULT MQXQH_DEFAULT
    }
    panic!("add {name}_DEFAULT to the list above");
}

/// Each field's name in lower case, and its numbers. An MQCHARV is spelled out.
fn ibm_fields(debug: &str) -> Vec<(String, Vec<i64>)> {
    let (mut fields, mut outer) = (Vec::<(String, Vec<i64>)>::new(), String::new());
    for word in debug.split([' ', ',', '[', ']']).filter(|word| !word.is_empty()).skip(2) {
        if let Some(name) = word.strip_suffix(':') {
            let name =
                if outer.is_empty() { name } else { name.strip_prefix("VS").unwrap_or(name) };
            fields.push((format!("{outer}{}", name.to_lowercase()), vec![]));
        } else if word == "{" {
            outer = fields.pop().unwrap().0;
        } else if word == "}" {
            outer.clear();
        } else if let Ok(number) = word.replace("0x", "").parse() {
            fields.last_mut().unwrap().1.push(number);
        }
    }
    fields
}

/// The same for a structure of ours.
fn our_fields(structure: &StructureInfo, prefix: &str, length: usize) -> Vec<(String, Vec<i64>)> {
    let mut default = Vec::new();
    structure.with_default(|bytes| default.extend_from_slice(bytes));
    let fields = structure.fields.iter().filter(|field| field.offset < length);
    let describe = |field: &FieldInfo| {
        let bytes = field.bytes(&default);
        let numbers = match (field.kind, bytes.len()) {
            (Kind::Integer | Kind::Pointer, 4) => {
                vec![i32::from_le_bytes(bytes.try_into().unwrap()).into()]
            }
            (Kind::Integer, _) => vec![i64::from_le_bytes(bytes.try_into().unwrap())],
            _ => bytes.iter().map(|&byte| byte.into()).collect(),
        };
        // `type` is a keyword in Rust.
        (format!("{prefix}{}", field.name.replace('_', "").replace("kind", "type")), numbers)
    };
    fields.map(describe).collect()
}

/// The length in C of a structure of the fields before `end`.
fn c_length(fields: &[FieldInfo], end: usize) -> usize {
    let (mut length, mut widest) = (0_usize, 1);
    for field in fields.iter().filter(|field| field.offset < end) {
        let size = if field.kind == Kind::Pointer { size_of::<usize>() } else { field.size };
        let alignment = if matches!(field.kind, Kind::Integer | Kind::Pointer) { size } else { 1 };
        length = length.next_multiple_of(alignment) + size;
        widest = widest.max(alignment);
    }
    length.next_multiple_of(widest)
}

fn declared() -> impl Iterator<Item = &'static StructureInfo> {
    STRUCTURES.iter().filter(|structure| structure.name != UNDECLARED)
}

/// The descriptor inside an MQXQH, and the length of its version 1.
fn inner_descriptor() -> (&'static StructureInfo, usize) {
    let md = declared().find(|structure| structure.name == "MQMD").unwrap();
    (md, md.shape.lengths()[0].into())
}

#[test]
fn every_field_has_ibms_name_place_width_and_default() {
    for structure in declared() {
        let theirs = ibm_fields(&declaration(structure.name).0);
        let mut ours = our_fields(structure, "", usize::MAX);
        if structure.name == "MQXQH" {
            let (md, length) = inner_descriptor();
            ours.extend(our_fields(md, "msgdesc", length));
        }
        assert_eq!(ours.len(), theirs.len(), "{}", structure.name);
        for (ours, (name, mut numbers)) in ours.into_iter().zip(theirs) {
            // libmqm-default puts UTF-8 in each MQCHARV, where IBM's initializer has MQCCSI_APPL.
            if name.ends_with("stringccsid") || name == "subnameccsid" {
                numbers = vec![libmqm_sys::MQCCSI_APPL.into()];
            }
            // C ends text with a NUL where we pad it with blanks.
            let pairs = numbers.iter().zip(ours.1.iter().chain([0].iter().cycle()));
            let numbers =
                pairs.map(|(&theirs, &ours)| if (theirs, ours) == (0, 32) { 32 } else { theirs });
            assert_eq!(ours, (name, numbers.collect()), "{}", structure.name);
        }
    }
}

#[test]
fn every_version_has_ibms_length() {
    for structure in declared() {
        let name = structure.name;
        let inner = if name == "MQXQH" { inner_descriptor().1 } else { 0 };
        assert_eq!(c_length(structure.fields, usize::MAX) + inner, declaration(name).1, "{name}");
        for (version, &length) in (1..).zip(structure.shape.lengths()) {
            let ours = c_length(structure.fields, length.into()) + inner;
            assert_eq!(
                Some(ours as i32),
                ibm(&format!("{name}_LENGTH_{version}")),
                "{name} {version}"
            );
        }
    }
}
