//! Properties to and from packets, and text between character sets.

use jni::objects::{JByteArray, JClass};
use jni::{EnvUnowned, jni_mangle};
use mqlet::content::{Charset, Header, Payload, rfh2};
use mqlet::mqi::{Ccsid, Encoding, Md, Reason};

use crate::fault::{Result, enter, with_stack};
use crate::packet::{Packet, pack_property};
use crate::{arrays, raw};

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
        raw::new_array(env, &[&converted])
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
        raw::new_array(env, &[text.as_bytes()])
    })
}

/// The header for the properties in `packet`, which `md` then describes.
pub fn write_properties(mut packet: Packet<'_>, md: &mut Md) -> Result<Vec<u8>> {
    let mut properties = Vec::new();
    while !packet.is_empty() {
        properties.push(packet.property()?);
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
