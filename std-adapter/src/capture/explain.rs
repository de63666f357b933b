//! A segment as a flat list of fields.

use std::fmt::{self, Write as _};

use mqlet_core::layout::{Codec, Dialect, Kind, Structure};
use mqlet_core::wire::{Frame, HeaderTail, SegmentType};

/// How much of a byte string is shown.
const SHOWN_BYTES: usize = 64;

/// One field of a segment or a structure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// The structure that it is in, such as `MQMD`; empty for a field between structures.
    pub structure: &'static str,
    /// IBM's name for it, in snake case.
    pub name: &'static str,
    /// What it holds.
    pub kind: Kind,
    /// Its value, safe to print: codes and flags named, control characters escaped, long data
    /// cut short, a password hidden.
    pub shown: String,
    /// All its bytes, with integers little-endian and text in ISO 8859-1 whatever the peer wrote,
    /// so that the fields of different peers compare. Empty for a password.
    pub bytes: Vec<u8>,
}

/// Every field that is on the wire, in order. The data comes last, if there is any.
pub fn explain(frame: &Frame<'_>) -> Vec<Field> {
    let mut lister = Lister::new(frame.header.dialect());
    let form = [b'T', b'S', b'H', frame.header.form as u8];
    lister.raw_text("struc_id", form.to_vec());
    frame.clone().visit(&mut lister);
    let mut fields = lister.fields;
    for field in fields.iter_mut().take_while(|field| field.structure.is_empty()) {
        field.structure = HeaderTail::NAME;
    }
    // What we cannot place in these may be part of a password.
    let has_credentials = matches!(
        frame.header.kind(),
        SegmentType::USERID_DATA | SegmentType::CONAUTH_INFO | SegmentType::SECURITY
    );
    if has_credentials
        && !frame.data.is_empty()
        && let Some(data) = fields.last_mut()
    {
        *data = Field::secret("", data.name);
    }
    fields
}

/// The fields that a structure's version has.
pub fn explain_structure<S: Structure>(value: &S) -> Vec<Field> {
    let mut lister = Lister::new(Dialect::CANONICAL);
    lister.list(value, value.wire_len().unwrap_or(usize::MAX));
    lister.fields
}

/// A segment type's name, such as `MQPUT` or `MQPUT_REPLY`.
pub fn segment_name(kind: SegmentType) -> String {
    match kind.request().name() {
        Some(name) if kind.is_reply() => format!("{name}_REPLY"),
        Some(name) => name.to_owned(),
        None => format!("UNKNOWN_{:02X}", kind.0),
    }
}

impl Field {
    /// The structure and the name, as in `MQMD.msg_id`.
    pub fn path(&self) -> String {
        match self.structure {
            "" => self.name.to_owned(),
            structure => format!("{structure}.{}", self.name),
        }
    }

    fn secret(structure: &'static str, name: &'static str) -> Self {
        Self { structure, name, kind: Kind::Secret, shown: "(hidden)".into(), bytes: Vec::new() }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.path(), self.shown)
    }
}

struct Lister {
    fields: Vec<Field>,
    dialect: Dialect,
    position: usize,
}

impl Lister {
    fn new(dialect: Dialect) -> Self {
        Self { fields: Vec::new(), dialect, position: 0 }
    }

    fn list<S: Structure>(&mut self, value: &S, length: usize) {
        let (structure, all) = (S::NAME, value.as_bytes());
        for field in S::FIELDS.iter().take_while(|field| field.offset + field.size <= length) {
            let (name, kind) = (field.name, field.kind);
            self.fields.push(match kind {
                Kind::Secret => Field::secret(structure, name),
                _ => {
                    let shown = field.value(all).to_string();
                    Field { structure, name, kind, shown, bytes: field.bytes(all).to_vec() }
                }
            });
            self.position += field.size;
        }
    }

    fn loose(&mut self, name: &'static str, kind: Kind, shown: String, bytes: Vec<u8>) {
        self.position += bytes.len();
        self.fields.push(Field { structure: "", name, kind, shown, bytes });
    }

    fn raw_text(&mut self, name: &'static str, latin1: Vec<u8>) {
        let text: String = latin1.iter().copied().map(char::from).collect();
        self.loose(name, Kind::Text, format!("{:?}", text.trim_end_matches(' ')), latin1);
    }
}

impl<'a> Codec<'a> for Lister {
    fn structure<S: Structure>(&mut self, value: &mut S) {
        self.list(value, value.wire_len().unwrap_or(usize::MAX));
    }

    fn prefix<S: Structure>(&mut self, value: &mut S, length: usize) {
        self.list(value, length);
    }

    fn word(&mut self, name: &'static str, value: &mut i32) {
        let shown = if name == "options" { format!("{value:#x}") } else { value.to_string() };
        self.loose(name, Kind::Integer, shown, value.to_le_bytes().to_vec());
    }

    fn array(&mut self, name: &'static str, value: &mut [u8]) {
        self.loose(name, Kind::Bytes, hex::encode(&value), value.to_vec());
    }

    fn raw(&mut self, name: &'static str, kind: Kind, value: &mut &'a [u8], _: usize) {
        let mut bytes = value.to_vec();
        match kind {
            _ if bytes.is_empty() => {}
            Kind::Secret => {
                self.position += bytes.len();
                self.fields.push(Field::secret("", name));
            }
            Kind::Text => {
                self.dialect.decode_text(&mut bytes);
                self.raw_text(name, bytes);
            }
            Kind::Integer => {
                let words = bytes.as_chunks().0.iter().map(|&word| self.dialect.word(word));
                let words: Vec<i32> = words.collect();
                let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                self.loose(name, kind, format!("{words:?}"), bytes);
            }
            Kind::Bytes | Kind::Pointer => self.loose(name, kind, show_bytes(&bytes), bytes),
        }
    }

    fn position(&self) -> usize {
        self.position
    }

    fn remaining(&self) -> Option<usize> {
        None
    }
}

fn show_bytes(bytes: &[u8]) -> String {
    let start = &bytes[..bytes.len().min(SHOWN_BYTES)];
    let mut shown = match start.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\t'..=b'\r')) {
        true => format!("\"{}\"", start.escape_ascii()),
        false => hex::encode(start),
    };
    if start.len() < bytes.len() {
        let _ = write!(shown, "... ({} bytes)", bytes.len());
    }
    shown
}
