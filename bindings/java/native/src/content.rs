//! Properties to and from packets, and text between character sets.
//!
//! In a packet a property is its name, a letter for its type, and its value. `Properties` in Java
//! reads and writes the same.

use jni::objects::{JByteArray, JClass};
use jni::{EnvUnowned, jni_mangle};
use mqlet::content::{Charset, Header, Payload, rfh2};
use mqlet::mqi::{Ccsid, Encoding, Md, Reason};
use mqlet::{Property, Value};

use crate::arrays::{self, Packet, pack};
use crate::fault::{Fault, Result, enter, with_stack};

/// Converts all of `text`, or fails.
#[jni_mangle("mqlet.internal.Native")]
pub fn convert<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'_>,
    text: JByteArray<'_>,
    from: i32,
    to: i32,
    encoding: i32,
) -> JByteArray<'local> {
    enter(env, |env| {
        let (text, mut converted) = (arrays::bytes(env, &text)?, Vec::new());
        let charset = |ccsid| Charset::new(Ccsid(ccsid), Encoding(encoding));
        with_stack(|| {
            charset(from)?.convert(&text, charset(to)?, |piece| converted.extend_from_slice(piece))
        })?;
        Ok(env.byte_array_from_slice(&converted)?)
    })
}

/// A reason's number and name, what it means and what to try.
#[jni_mangle("mqlet.internal.Native")]
pub fn explain<'local>(env: EnvUnowned<'local>, _: JClass<'_>, reason: i32) -> JByteArray<'local> {
    enter(env, |env| {
        let reason = Reason(reason);
        let text = match reason.advice() {
            Some(advice) => format!("{reason}. {} {}", advice.explanation, advice.cure),
            None => reason.to_string(),
        };
        Ok(env.byte_array_from_slice(text.as_bytes())?)
    })
}

/// The header for the properties in `packet`, which `md` then describes.
pub fn write_properties(mut packet: Packet<'_>, md: &mut Md) -> Result<Vec<u8>> {
    let mut properties = Vec::new();
    while !packet.is_empty() {
        let name = packet.text()?;
        let value = match &packet.take()? {
            b"N" => Value::Null,
            b"Z" => Value::Bool(packet.take()? != [0]),
            b"B" => Value::I8(i8::from_be_bytes(packet.take()?)),
            b"S" => Value::I16(i16::from_be_bytes(packet.take()?)),
            b"I" => Value::I32(i32::from_be_bytes(packet.take()?)),
            b"J" => Value::I64(i64::from_be_bytes(packet.take()?)),
            b"F" => Value::F32(f32::from_be_bytes(packet.take()?)),
            b"D" => Value::F64(f64::from_be_bytes(packet.take()?)),
            b"T" => packet.text()?.into(),
            _ => return Err(Fault::new(Reason::PROPERTY_TYPE_ERROR, "there is no such type")),
        };
        properties.push(Property::new(name, value)?);
    }
    let mut head = Vec::new();
    rfh2::prepend(properties.iter().copied(), md, |bytes| head.extend_from_slice(bytes))?;
    Ok(head)
}

/// A packet of a message's properties, and the data after the MQRFH2 headers that it starts with.
/// `md` then describes that data. A message whose headers cannot be read is left whole.
pub fn read_properties<'a>(md: &mut Md, data: &'a [u8]) -> (Vec<u8>, &'a [u8]) {
    let (mut packet, mut rest) = (Vec::new(), Payload::new(md, data));
    for property in rest.properties() {
        let Ok(property) = property else { return (Vec::new(), data) };
        pack_property(&mut packet, &property);
    }
    while let Ok(Some((Header::Rfh2(..), after))) = rest.split_header() {
        rest = after;
    }
    md.set_link(rest.link);
    (packet, rest.bytes)
}

fn pack_property(packet: &mut Vec<u8>, Property { name, value }: &Property<'_>) {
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
