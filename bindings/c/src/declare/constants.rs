//! Constants, by their whole names.

use mqlet::mqi::Format;
use mqlet_core::registry::*;

use super::{Declaration, Part, Type, declarations};
use crate::calls::get::STOP_WHEN;

/// A named value.
pub struct Constant {
    /// Such as `MQRC_NONE`.
    pub name: String,
    /// Where it belongs.
    pub part: Part,
    /// Its value.
    pub value: Value,
}

/// The value of a constant.
pub enum Value {
    /// An `MQLONG`.
    Number(i32),
    /// An `MQCHAR` or an `MQBYTE`.
    Character(u8),
    /// Text or bytes.
    String(Vec<u8>),
}

/// Every constant, sorted by family.
pub fn constants() -> Vec<Constant> {
    let mut all = Vec::new();
    let mut add = |name: &str, part, value| all.push(Constant { name: name.into(), part, value });
    for set in CONSTANT_SETS {
        let part = if set.type_name.starts_with("pcf") { Part::Pcf } else { Part::Main };
        for (name, number) in set.names {
            add(&format!("{}{name}", set.prefix), part, Value::Number(*number));
        }
    }
    let own = STOP_WHEN.map(|(name, number, _)| (name, number));
    for (name, number) in [SINGLE_CONSTANTS, PROGRAM_CONSTANTS, &own].concat() {
        add(name, Part::Main, Value::Number(number));
    }
    for (name, number) in PROGRAM_PCF_CONSTANTS {
        add(name, Part::Pcf, Value::Number(*number));
    }
    for (name, character) in CHARACTER_CONSTANTS {
        add(name, Part::Main, Value::Character(*character));
    }
    for (name, bytes) in STRING_CONSTANTS {
        add(name, Part::Main, Value::String(bytes.to_vec()));
    }
    for (name, format) in Format::NAMES {
        add(&format!("MQFMT_{name}"), Part::Main, Value::String(format.padded().into()));
    }
    for structure in declarations() {
        describe(&structure, |name, value| add(&name, structure.part, value));
    }
    all.sort_by_cached_key(|constant| constant.family().to_owned());
    all
}

impl Constant {
    /// The start of its name, such as `MQRC`.
    pub fn family(&self) -> &str {
        self.name.split('_').next().unwrap_or_default()
    }
}

/// The constants that follow from a structure's layout.
fn describe(structure: &Declaration, mut add: impl FnMut(String, Value)) {
    let name = structure.name;
    let Some(&(current, size)) = structure.versions.last() else { return };
    // MQMD1, MQMD2 and MQRFH2 share the eyecatcher and the versions of MQMD and MQRFH.
    let is_variant = name.ends_with(['1', '2']);
    if let (Type::Text(id), "StrucId", false) =
        (&structure.members[0].value, &*structure.members[0].name, is_variant)
    {
        add(format!("{name}_STRUC_ID"), Value::String(id.clone()));
    }
    for &(version, size) in &structure.versions {
        if !is_variant || name == "MQRFH2" {
            let family = name.trim_end_matches('2');
            add(format!("{family}_VERSION_{version}"), Value::Number(version as i32));
        }
        add(format!("{name}_LENGTH_{version}"), Value::Number(size as i32));
    }
    if !is_variant {
        add(format!("{name}_CURRENT_VERSION"), Value::Number(current as i32));
    }
    add(format!("{name}_CURRENT_LENGTH"), Value::Number(size as i32));
}
