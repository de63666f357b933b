//! A message in the form that a get asks for: with or without its properties, converted, and under
//! a descriptor of the caller's version.

use bytes::Bytes;
use mqlet_core::message::{Header, Mde, Payload};
use mqlet_core::mqi::{Ccsid, GetOptions, Md, PropertyControl, Reason};

use super::get::Found;
use super::put::with_header;
use super::{Outcome, Reply, any_of};

pub(super) const PROPERTIES: GetOptions = any_of!(GetOptions:
    PROPERTIES_FORCE_MQRFH2 | NO_PROPERTIES | PROPERTIES_IN_HANDLE | PROPERTIES_COMPATIBILITY);

/// The folders of an MQRFH2 that hold properties. Any other is the application's own data.
const PROPERTY_FOLDERS: [&str; 11] =
    ["usr", "jms", "mcd", "mqext", "mq", "mq_usr", "mqps", "mqtt", "sib", "sib_context", "sib_usr"];

/// `wanted` is the caller's descriptor, and `property_control` the queue's `PROPCTL`.
pub(super) fn present(
    found: &Found,
    wanted: &Md,
    options: GetOptions,
    property_control: i32,
    own_ccsid: i32,
    buffer_length: usize,
) -> Outcome<(Md, Bytes)> {
    let (mut md, mut data) = (found.md.clone(), found.data.clone());
    let queue_hides =
        !options.intersects(PROPERTIES) && property_control == PropertyControl::NONE.0;
    if queue_hides || options.contains(GetOptions::NO_PROPERTIES) {
        let rest = after_properties(Payload::new(&md, &data));
        md.set_link(rest.link);
        data = data.slice(data.len() - rest.bytes.len()..);
    }
    if wanted.version() == 1 {
        if let Some(mde) = Mde::of(&md) {
            data = with_header(Header::Mde(mde), &mut md, &data)?;
        }
        md.set_version(1);
    }
    let ccsid = match wanted.coded_char_set_id() {
        Ccsid::Q_MGR => Ccsid(own_ccsid),
        ccsid => ccsid,
    };
    let payload = Payload::new(&md, &data);
    if !options.contains(GetOptions::CONVERT) || !payload.needs_conversion(ccsid, wanted.encoding())
    {
        return Ok(Reply::new((md, data)));
    }
    let mut converted = Vec::with_capacity(data.len());
    let outcome =
        payload.convert(ccsid, wanted.encoding(), |bytes| converted.extend_from_slice(bytes));
    let has_outgrown = (data.len()..converted.len()).contains(&buffer_length)
        && !options.contains(GetOptions::ACCEPT_TRUNCATED_MSG);
    Ok(match outcome {
        Err(error) => Reply::warning((md, data), error.reason),
        Ok(_) if has_outgrown => Reply::warning((md, data), Reason::CONVERTED_MSG_TOO_BIG),
        Ok(link) => {
            md.set_link(link);
            Reply::new((md, converted.into()))
        }
    })
}

/// Skips the leading MQRFH2 headers that hold nothing but properties.
fn after_properties(mut payload: Payload<'_>) -> Payload<'_> {
    while let Ok(Some((Header::Rfh2(..), rest))) = payload.split_header() {
        let header = &payload.bytes[..payload.bytes.len() - rest.bytes.len()];
        // The walk ends with an error if the header announces another, which is cut off here.
        let mut properties =
            Payload { bytes: header, ..payload }.properties().map_while(Result::ok);
        if !properties.all(|it| PROPERTY_FOLDERS.iter().any(|folder| it.name.is_in(folder))) {
            break;
        }
        payload = rest;
    }
    payload
}
