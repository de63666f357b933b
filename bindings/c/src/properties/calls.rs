//! The calls on message handles. None of them reaches the queue manager.

use mqlet::Message;
use mqlet::content::rfh2;
use mqlet::mqi::{Ccsid, Encoding, Md, Reason};
use mqlet_core::layout::Text;
use mqlet_core::program::constants::*;
use mqlet_core::program::{Bmho, Charv, Cmho, Dmho, Dmpo, Impo, Mhbo, Pd, Smpo};

use super::value::Owned;
use super::{Handle, Pattern, shown_name, travelling_name};
use crate::connection::Connection;
use crate::memory::{self, BUFFER, Given, Out};
use crate::outcome::{Failure, OK, Outcome, Result, known_options, require};
use crate::types::*;

fn check_connection(hconn: MQHCONN) -> Result<()> {
    if hconn == MQHC_UNASSOCIATED_HCONN { Ok(()) } else { Connection::find(hconn).map(drop) }
}

fn with(hconn: MQHCONN, hmsg: MQHMSG, act: impl FnOnce(&mut Handle) -> Outcome) -> Outcome {
    check_connection(hconn)?;
    super::with(hconn, hmsg, act)
}

unsafe fn read_name(name: PMQVOID) -> Result<String> {
    let reasons = (Reason::PROPERTY_NAME_ERROR, Reason::PROPERTY_NAME_LENGTH_ERR);
    let name = Given::<Charv>::read(name, reasons.0)?;
    let bytes =
        memory::string(name.address("vs_ptr", name.vs_offset()), name.vs_length(), reasons)?;
    memory::decode(bytes, name.vs_ccsid(), Encoding::NATIVE)
}

/// MQCRTMH. Names are always checked, since each must become an element of an MQRFH2.
pub unsafe fn create_handle(hconn: MQHCONN, options: PMQVOID, hmsg: PMQHMSG) -> Outcome {
    check_connection(hconn)?;
    let hmsg = Out::new(hmsg, Reason::HMSG_ERROR)?;
    hmsg.set(MQHM_UNUSABLE_HMSG.into());
    let options = Given::<Cmho>::read(options, Reason::CMHO_ERROR)?.options();
    require(
        (MQCMHO_DEFAULT_VALIDATION..=MQCMHO_VALIDATE).contains(&options),
        Reason::OPTIONS_ERROR,
    )?;
    hmsg.set(super::create(hconn));
    OK
}

/// MQDLTMH.
pub unsafe fn delete_handle(hconn: MQHCONN, hmsg: PMQHMSG, options: PMQVOID) -> Outcome {
    let hmsg = Out::new(hmsg, Reason::HMSG_ERROR)?;
    with(hconn, hmsg.get(), |_| OK)?;
    known_options(Given::<Dmho>::read(options, Reason::DMHO_ERROR)?.options(), MQDMHO_NONE)?;
    super::delete(hmsg.get());
    hmsg.set(MQHM_UNUSABLE_HMSG.into());
    OK
}

/// MQSETMP.
pub unsafe fn set_property(
    hconn: MQHCONN,
    hmsg: MQHMSG,
    options: PMQVOID,
    name: PMQVOID,
    descriptor: PMQVOID,
    kind: MQLONG,
    length: MQLONG,
    value: PMQVOID,
) -> Outcome {
    with(hconn, hmsg, |handle| {
        let smpo = Given::<Smpo>::read(options, Reason::SMPO_ERROR)?;
        let pd = Given::<Pd>::read(descriptor, Reason::PD_ERROR)?;
        if (pd.options(), pd.support(), pd.context())
            != (MQPD_NONE, MQPD_SUPPORT_OPTIONAL, MQPD_NO_CONTEXT)
        {
            return Err(Failure::Explained(
                Reason::PD_ERROR,
                "Support and Context are not carried",
            ));
        }
        let name = travelling_name(&read_name(name)?)?;
        let bytes = match kind {
            MQTYPE_STRING => memory::string(value, length, BUFFER)?,
            _ => memory::bytes(value, length, BUFFER)?,
        };
        let value = Owned::read(kind, bytes, smpo.value_ccsid(), smpo.value_encoding())?;
        let end = handle.properties.len();
        match smpo.options() {
            MQSMPO_SET_FIRST => match handle.position(&name) {
                Some(index) => handle.properties[index].1 = value,
                None => handle.insert(end, name, value),
            },
            MQSMPO_SET_PROP_UNDER_CURSOR => {
                let index = handle.cursor()?;
                handle.properties[index] = (name, value);
            }
            MQSMPO_SET_PROP_BEFORE_CURSOR => handle.insert(handle.cursor()?, name, value),
            MQSMPO_SET_PROP_AFTER_CURSOR => handle.insert(handle.cursor()? + 1, name, value),
            MQSMPO_APPEND_PROPERTY => handle.insert(end, name, value),
            _ => return Err(Reason::OPTIONS_ERROR.into()),
        }
        OK
    })
}

/// MQINQMP. The cursor moves even to a property that does not fit. Some programs then ask for the
/// one under the cursor; others repeat their call with more room, and get that property too.
pub unsafe fn inquire_property(
    hconn: MQHCONN,
    hmsg: MQHMSG,
    options: PMQVOID,
    name: PMQVOID,
    descriptor: PMQVOID,
    kind: PMQLONG,
    room: MQLONG,
    value: PMQVOID,
    length: PMQLONG,
) -> Outcome {
    with(hconn, hmsg, |handle| {
        let mut impo = Given::<Impo>::read(options, Reason::IMPO_ERROR)?;
        let mut pd = Given::<Pd>::read(descriptor, Reason::PD_ERROR)?;
        let kind = Out::new(kind, Reason::PROPERTY_TYPE_ERROR)?;
        let length = Out::new(length, Reason::DATA_LENGTH_ERROR)?;
        let room = memory::room(value, room, BUFFER)?;
        let asks = |option| impo.options() & option != 0;
        let forms = MQIMPO_CONVERT_TYPE | MQIMPO_CONVERT_VALUE | MQIMPO_QUERY_LENGTH;
        let all_room = room.len() + impo.returned_name_buf_size().max(0) as usize;
        let is_repeat = handle.lacking.take().is_some_and(|last| last < all_room);
        let index = match impo.options() & !forms {
            MQIMPO_INQ_NEXT if is_repeat && handle.cursor.is_some() => handle.cursor()?,
            MQIMPO_INQ_FIRST => handle.seek(Pattern::new(&read_name(name)?)?, false)?,
            MQIMPO_INQ_NEXT => handle.seek(Pattern::new(&read_name(name)?)?, true)?,
            MQIMPO_INQ_PROP_UNDER_CURSOR => handle.cursor()?,
            _ => return Err(Reason::OPTIONS_ERROR.into()),
        };
        let (name, value) = &handle.properties[index];
        let value =
            value.convert(if asks(MQIMPO_CONVERT_TYPE) { kind.get() } else { MQTYPE_AS_SET })?;
        let (ccsid, encoding) = match asks(MQIMPO_CONVERT_VALUE) {
            true => (memory::own_ccsid(impo.requested_ccsid()), impo.requested_encoding()),
            false => (Ccsid::UTF_8, Encoding::NATIVE),
        };
        let (found, bytes) = value.write(ccsid, encoding)?;
        kind.set(found);
        length.set(bytes.len() as i32);
        let value_fits = asks(MQIMPO_QUERY_LENGTH) || fill(room, &bytes);

        let name = memory::encode(shown_name(name), impo.returned_name_ccsid(), Encoding::NATIVE)?;
        let start = impo.address("returned_name_ptr", impo.returned_name_offset());
        let name_fits = start.is_null()
            || fill(memory::room(start, impo.returned_name_buf_size().max(0), BUFFER)?, &name);
        impo.set_returned_name_length(name.len() as i32)
            .set_returned_ccsid(ccsid)
            .set_returned_encoding(encoding)
            .set_type_string(Text::BLANK);
        impo.write_changes();
        *pd = Pd::new();
        pd.write_changes();
        handle.lacking = (!value_fits || !name_fits).then_some(all_room);
        require(value_fits, Reason::PROPERTY_VALUE_TOO_BIG)?;
        require(name_fits, Reason::PROPERTY_NAME_TOO_BIG)?;
        OK
    })
}

/// Copies as much as fits, and says whether that was all.
fn fill(room: &mut [u8], bytes: &[u8]) -> bool {
    let count = room.len().min(bytes.len());
    room[..count].copy_from_slice(&bytes[..count]);
    count == bytes.len()
}

/// MQDLTMP.
pub unsafe fn delete_property(
    hconn: MQHCONN,
    hmsg: MQHMSG,
    options: PMQVOID,
    name: PMQVOID,
) -> Outcome {
    with(hconn, hmsg, |handle| {
        let index = match Given::<Dmpo>::read(options, Reason::DMPO_ERROR)?.options() {
            MQDMPO_DEL_FIRST => handle.position(&travelling_name(&read_name(name)?)?),
            MQDMPO_DEL_PROP_UNDER_CURSOR => handle.cursor,
            _ => return Err(Reason::OPTIONS_ERROR.into()),
        };
        let Some(index) = index else { return Ok(Reason::PROPERTY_NOT_AVAILABLE) };
        handle.remove(index);
        OK
    })
}

/// MQMHBUF.
pub unsafe fn handle_to_buffer(
    hconn: MQHCONN,
    hmsg: MQHMSG,
    options: PMQVOID,
    name: PMQVOID,
    md: PMQVOID,
    room: MQLONG,
    buffer: PMQVOID,
    length: PMQLONG,
) -> Outcome {
    with(hconn, hmsg, |handle| {
        let options = Given::<Mhbo>::read(options, Reason::MHBO_ERROR)?.options();
        let form = options & !MQMHBO_DELETE_PROPERTIES;
        require(form == MQMHBO_PROPERTIES_IN_MQRFH2, Reason::OPTIONS_ERROR)?;
        let pattern = Pattern::new(&read_name(name)?)?;
        let mut md = Given::<Md>::read(md, Reason::MD_ERROR)?;
        let room = memory::room(buffer, room, BUFFER)?;
        let length = Out::new(length, Reason::DATA_LENGTH_ERROR)?;
        let mut header = Vec::new();
        let properties = handle.lend(|name| pattern.matches(name))?;
        rfh2::prepend(properties, &mut md, |bytes| header.extend_from_slice(bytes))?;
        length.set(header.len() as i32);
        require(!header.is_empty(), Reason::PROPERTY_NOT_AVAILABLE)?;
        require(fill(room, &header), Reason::PROPERTY_VALUE_TOO_BIG)?;
        md.write_changes();
        if options != form {
            handle.remove_where(|name| pattern.matches(name));
        }
        OK
    })
}

/// MQBUFMH.
pub unsafe fn buffer_to_handle(
    hconn: MQHCONN,
    hmsg: MQHMSG,
    options: PMQVOID,
    md: PMQVOID,
    given: MQLONG,
    buffer: PMQVOID,
    length: PMQLONG,
) -> Outcome {
    with(hconn, hmsg, |handle| {
        let options = Given::<Bmho>::read(options, Reason::BMHO_ERROR)?.options();
        let deletes = known_options(options, MQBMHO_DELETE_PROPERTIES)? != 0;
        let mut md = Given::<Md>::read(md, Reason::MD_ERROR)?;
        let length = Out::new(length, Reason::DATA_LENGTH_ERROR)?;
        let message = Message::from_parts(md.clone(), memory::bytes(buffer, given, BUFFER)?);
        handle.take_from(&message)?;
        length.set(given);
        if deletes {
            let rest = message.without_properties()?;
            let bytes = rest.data().into_owned();
            md.set_link(rest.descriptor().link());
            fill(memory::room(buffer, given, BUFFER)?, &bytes);
            length.set(bytes.len() as i32);
            md.write_changes();
        }
        OK
    })
}
