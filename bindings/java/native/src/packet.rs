//! Several values in one array, as `mqlet.internal.Packet` has them: big-endian numbers, and bytes
//! after their length. A property is its name, a letter for its type, and its value.

use mqlet::mqi::Reason;
use mqlet::{Property, Value};

/// Why a packet cannot be read.
#[derive(Debug)]
pub struct Malformed(pub Reason, pub &'static str);

const CUT: Malformed = Malformed(Reason::BUFFER_ERROR, "the packet is cut short");

/// What is left to read.
pub struct Packet<'a>(pub &'a [u8]);

impl<'a> Packet<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (first, rest) = self.0.split_first_chunk().ok_or(CUT)?;
        self.0 = rest;
        Ok(*first)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let length = u32::from_be_bytes(self.take()?);
        self.0.split_off(..length as usize).ok_or(CUT)
    }

    pub fn text(&mut self) -> Result<&'a str, Malformed> {
        text(self.bytes()?)
    }

    pub fn property(&mut self) -> Result<Property<'a>, Malformed> {
        let name = self.text()?;
        let value = match &self.take()? {
            b"N" => Value::Null,
            b"Z" => Value::Bool(self.take()? != [0]),
            b"B" => Value::I8(i8::from_be_bytes(self.take()?)),
            b"S" => Value::I16(i16::from_be_bytes(self.take()?)),
            b"I" => Value::I32(i32::from_be_bytes(self.take()?)),
            b"J" => Value::I64(i64::from_be_bytes(self.take()?)),
            b"F" => Value::F32(f32::from_be_bytes(self.take()?)),
            b"D" => Value::F64(f64::from_be_bytes(self.take()?)),
            b"T" => self.text()?.into(),
            _ => return Err(Malformed(Reason::PROPERTY_TYPE_ERROR, "there is no such type")),
        };
        Property::new(name, value).map_err(|error| Malformed(error.reason, error.cause))
    }
}

pub fn text(bytes: &[u8]) -> Result<&str, Malformed> {
    str::from_utf8(bytes).or(Err(Malformed(Reason::NOT_CONVERTED, "the text is not UTF-8")))
}

/// Writes what [`Packet::bytes`] reads.
pub fn pack(packet: &mut Vec<u8>, bytes: &[u8]) {
    packet.extend((bytes.len() as u32).to_be_bytes());
    packet.extend(bytes);
}

/// Writes what [`Packet::property`] reads.
pub fn pack_property(packet: &mut Vec<u8>, Property { name, value }: &Property<'_>) {
    pack(packet, name.to_string().as_bytes());
    let mut put = |letter: u8, bytes: &[u8]| packet.extend([letter].iter().chain(bytes));
    match *value {
        Value::Null => put(b'N', &[]),
        Value::Bool(value) => put(b'Z', &[value.into()]),
        Value::I8(value) => put(b'B', &value.to_be_bytes()),
        Value::I16(value) => put(b'S', &value.to_be_bytes()),
        Value::I32(value) => put(b'I', &value.to_be_bytes()),
        Value::I64(value) => put(b'J', &value.to_be_bytes()),
        Value::F32(value) => put(b'F', &value.to_be_bytes()),
        Value::F64(value) => put(b'D', &value.to_be_bytes()),
        // JMS has no type for bytes, so they show as hex digits.
        Value::String(_) | Value::Bytes(_) => {
            put(b'T', &[]);
            pack(packet, value.to_string().as_bytes());
        }
    }
}
