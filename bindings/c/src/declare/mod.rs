//! The core's constants and structures as a program declares them: IBM's spelling, this machine's
//! layout. The calls and the generators of headers and copybooks all take them from here.

mod constants;
mod structures;

use mqlet_core::layout::{FieldInfo, Kind, Shape, Structure};
use mqlet_core::program::Cd;

pub use constants::{Constant, Value, constants};
pub use structures::{Declaration, Member, Type, declarations};

/// The header or copybook that something belongs in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// `cmqc.h`.
    Main,
    /// `cmqcfc.h`.
    Pcf,
    /// `cmqxc.h`.
    Channel,
}

/// A field's size and alignment in C.
fn extent(field: &FieldInfo) -> (usize, usize) {
    match (field.kind, field.size) {
        (Kind::Pointer, _) => (size_of::<usize>(), align_of::<usize>()),
        (Kind::Integer, 8) if !field.name.ends_with("_list") => (8, align_of::<i64>()),
        (Kind::Integer, size) => (size, 4),
        (_, size) => (size, 1),
    }
}

/// Where a field is in the core's bytes. In a constant, a wrong name stops the build.
pub(crate) const fn offset_of<S: Structure>(name: &str) -> usize {
    let mut index = 0;
    while !S::FIELDS[index].name.eq_ignore_ascii_case(name) {
        index += 1;
    }
    S::FIELDS[index].offset
}

/// How many fields come before the first that is a pointer, or that C might move to align it.
pub(crate) const fn count_plain(fields: &[FieldInfo]) -> usize {
    let mut count = 0;
    while count < fields.len() {
        let FieldInfo { kind, offset, size, .. } = fields[count];
        match kind {
            Kind::Pointer => break,
            Kind::Integer if offset % if size == 8 { 8 } else { 4 } != 0 => break,
            _ => count += 1,
        }
    }
    count
}

/// Each field and its offset in C. Any fields before these are [plain](count_plain).
pub(crate) fn offsets(fields: &[FieldInfo]) -> impl Iterator<Item = (&FieldInfo, usize)> {
    fields.iter().scan(fields.first().map_or(0, |first| first.offset), |end: &mut usize, field| {
        let (size, alignment) = extent(field);
        let offset = (*end + alignment - 1) & !(alignment - 1);
        *end = offset + size;
        Some((field, offset))
    })
}

/// How many of a structure's fields this version has; `None` if there is no such version.
pub(crate) fn count_fields(
    name: &str,
    fields: &[FieldInfo],
    shape: &Shape,
    version: u32,
) -> Option<usize> {
    // The shape lists the versions only where they start at 1 and follow the eyecatcher.
    let (first, starts) = match name {
        "MQCD" => (1, Cd::FIRST_FIELDS),
        "MQCIH" => (1, &["cursor_position"][..]),
        "MQMDE" | "MQRFH2" => (2, &[][..]),
        _ => (1, &[][..]),
    };
    let index = version.checked_sub(first)? as usize;
    match (starts.get(index), shape.lengths().get(index)) {
        (Some(start), _) => fields.iter().position(|field| field.name == *start),
        (_, Some(&end)) => Some(fields.partition_point(|field| field.offset < end.into())),
        _ => (index == starts.len()).then_some(fields.len()),
    }
}
