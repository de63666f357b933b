//! Structures, member by member.

use mqlet_core::layout::{FieldInfo, Kind};
use mqlet_core::program::pcf_constants::MQCFH_VERSION_3;
use mqlet_core::registry::{PROGRAM_STRUCTURES, STRUCTURES, StructureInfo};

use super::{Part, count_fields, extent, offsets};

/// A structure as a program declares it.
#[derive(Clone)]
pub struct Declaration {
    /// Such as `MQMD`.
    pub name: &'static str,
    /// Where it belongs.
    pub part: Part,
    /// Its members, in order.
    pub members: Vec<Member>,
    /// Its size, with any padding at the end.
    pub size: usize,
    /// The number and the size of each version; empty if it has none.
    pub versions: Vec<(u32, usize)>,
}

/// One member of a structure.
#[derive(Clone)]
pub struct Member {
    /// IBM's name for it, such as `ReplyToQMgr`.
    pub name: String,
    /// Its distance from the start of the structure.
    pub offset: usize,
    /// Its size.
    pub size: usize,
    /// Its type, and its initial value.
    pub value: Type,
}

/// The type of a member, with its initial value.
#[derive(Clone)]
pub enum Type {
    /// One integer.
    Integer(i64),
    /// An array of integers.
    Integers(Vec<i64>),
    /// One character.
    Character(u8),
    /// An array of characters. It ends with NULs where C's initial value does.
    Text(Vec<u8>),
    /// An array of bytes.
    Bytes(Vec<u8>),
    /// A null pointer of the named type.
    Pointer(&'static str),
    /// Another structure.
    Nested(Declaration),
}

/// Every structure, each after those that it contains.
pub fn declarations() -> Vec<Declaration> {
    let first = ["MQCHARV", "MQMD1", "MQMD2"];
    let all = STRUCTURES.iter().chain(PROGRAM_STRUCTURES).map(|info| info.name);
    // A program declares an MQPMR itself, with the fields that it uses.
    let rest = all.filter(|name| !first.contains(name) && *name != "MQPMR");
    first.into_iter().chain(rest).map(declaration).collect()
}

fn declaration(name: &'static str) -> Declaration {
    let stated = if matches!(name, "MQMD1" | "MQMD2") { "MQMD" } else { name };
    let mut all = STRUCTURES.iter().chain(PROGRAM_STRUCTURES);
    let info = all.find(|info| info.name == stated).expect("the registry has it");
    let end = |version| Some((version, count_fields(stated, info.fields, info.shape, version)?));
    let mut ends: Vec<_> = (1..100).filter_map(end).collect();
    ends.truncate(if name == "MQMD1" { 1 } else { ends.len() });
    let fields = &info.fields[..ends[ends.len() - 1].1];
    let mut members = members(info, fields);
    if name == "MQMD2" {
        members[1].value = Type::Integer(2);
    }
    let mut extra = 0;
    if let Some((member, inner)) = match name {
        "MQXQH" => Some(("MsgDesc", declaration("MQMD1"))),
        "MQEPH" => {
            let mut header = declaration("MQCFH");
            header.members[2].value = Type::Integer(MQCFH_VERSION_3.into());
            Some(("PCFHeader", header))
        }
        _ => None,
    } {
        extra = inner.size;
        let (offset, value) = (size(fields), Type::Nested(inner));
        members.push(Member { name: member.into(), offset, size: extra, value });
    }
    let has_versions =
        fields.iter().take(2).any(|field| field.name == "version" && field.kind == Kind::Integer);
    ends.retain(|_| has_versions);
    let part = match name {
        "MQCD" => Part::Channel,
        _ if name.starts_with("MQCF") || name == "MQEPH" => Part::Pcf,
        _ => Part::Main,
    };
    let versions = ends.into_iter().map(|(number, end)| (number, size(&fields[..end]) + extra));
    Declaration { name, part, members, size: size(fields) + extra, versions: versions.collect() }
}

fn size(fields: &[FieldInfo]) -> usize {
    let end = offsets(fields).last().map_or(0, |(field, offset)| offset + extent(field).0);
    end.next_multiple_of(fields.iter().map(|field| extent(field).1).max().unwrap_or(1))
}

fn members(info: &StructureInfo, fields: &[FieldInfo]) -> Vec<Member> {
    let mut initial = Vec::new();
    info.with_default(|bytes| initial.extend_from_slice(bytes));
    let mut members: Vec<Member> = Vec::new();
    for (field, offset) in offsets(fields) {
        // The core spells an MQCHARV out as its five fields.
        let stem = field.name.strip_suffix("_ccsid").filter(|_| info.name != "MQCHARV");
        let start = members.len().saturating_sub(4);
        match stem.map(spell) {
            Some(name)
                if members.get(start).is_some_and(|first| first.name == format!("{name}Ptr")) =>
            {
                let (offset, inner) = (members[start].offset, declaration("MQCHARV"));
                members.truncate(start);
                members.push(Member { name, offset, size: inner.size, value: Type::Nested(inner) });
            }
            _ => {
                let value = value(info.name, field, field.bytes(&initial));
                members.push(Member {
                    name: spell(field.name),
                    offset,
                    size: extent(field).0,
                    value,
                });
            }
        }
    }
    members
}

fn value(structure: &str, field: &FieldInfo, bytes: &[u8]) -> Type {
    let words = || bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word).into());
    let wide = || bytes.first_chunk().copied().map(i64::from_le_bytes);
    let is_array = matches!(field.name, "values" | "string" | "strings" | "filter_value");
    match field.kind {
        Kind::Integer if field.name == "values" => Type::Integers(vec![0]),
        Kind::Integer if field.name.ends_with("_list") || field.size > 8 => {
            Type::Integers(words().collect())
        }
        Kind::Integer => Type::Integer(wide().or(words().next()).unwrap_or(0)),
        Kind::Bytes => Type::Bytes(bytes.into()),
        Kind::Pointer => Type::Pointer(match field.name {
            "auth_info_rec_ptr" => "PMQAIR",
            "balance_parms_ptr" => "PMQBNO",
            "ldap_user_name_ptr" => "PMQCHAR",
            "security_parms_ptr" => "PMQCSP",
            "ssl_config_ptr" => "PMQSCO",
            _ => "MQPTR",
        }),
        _ if field.size == 1 && !is_array => Type::Character(bytes[0]),
        _ if is_padded_with_blanks(structure, field.name) => Type::Text(bytes.into()),
        _ => {
            let mut text = bytes.trim_ascii_end().to_vec();
            text.resize(bytes.len(), 0);
            Type::Text(text)
        }
    }
}

/// Other text starts as a C string, which programs print and append to.
fn is_padded_with_blanks(structure: &str, field: &str) -> bool {
    matches!(structure, "MQCIH" | "MQIIH" | "MQWIH")
        || matches!(field, "struc_id" | "version" | "format" | "object_type" | "appl_name")
}

/// IBM's spelling of a name in snake case.
fn spell(name: &str) -> String {
    const CAPITALS: &str = "ads ccdt ccsid clwl csp dlq https ldap mca mfs ocsp spl ssl uow vs";
    let word = |word: &str| match word {
        "kind" => "Type".into(),
        "lterm" => "LTerm".into(),
        "url" if name.starts_with("ocsp") => "URL".into(),
        _ if CAPITALS.split(' ').any(|capitals| capitals == word) => word.to_uppercase(),
        _ => word[..1].to_uppercase() + &word[1..],
    };
    name.split('_').map(word).collect()
}
