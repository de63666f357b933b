//! The core's constants and structures as a program declares them: IBM's spelling, this machine's
//! layout. The calls and the generators of headers and copybooks all take them from here.

mod constants;
mod structures;

use mqlet_core::layout::{FieldInfo, Kind, Shape};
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

/// Each field and its offset in C.
pub(crate) fn offsets(fields: &[FieldInfo]) -> impl Iterator<Item = (&FieldInfo, usize)> {
    fields.iter().scan(0, |end: &mut usize, field| {
        let (size, alignment) = extent(field);
        let offset = (*end + alignment - 1) & !(alignment - 1);
        *end = offset + size;
        Some((field, offset))
    })
}

/// Each version of a structure, and how many of its fields that has.
pub(crate) fn version_ends(
    name: &str,
    fields: &'static [FieldInfo],
    shape: &'static Shape,
) -> impl Iterator<Item = (u32, usize)> + use<> {
    // The shape lists the versions only where they start at 1 and follow the eyecatcher.
    let (first, starts) = match name {
        "MQCD" => (1, Cd::FIRST_FIELDS),
        "MQCIH" => (1, &["cursor_position"][..]),
        "MQMDE" | "MQRFH2" => (2, &[][..]),
        _ => (1, &[][..]),
    };
    let by_name =
        starts.iter().filter_map(|name| fields.iter().position(|field| field.name == *name));
    let older = shape.lengths().split_last().map_or(&[][..], |(_, older)| older);
    let by_length =
        older.iter().map(|&end| fields.partition_point(|field| field.offset < end.into()));
    (first..).zip(by_name.chain(by_length).chain([fields.len()]))
}
