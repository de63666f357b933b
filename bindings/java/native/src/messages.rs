//! The native methods that put and get. Their structures are in the connection's frame.

use std::borrow::Cow;

use jni::objects::{JByteArray, JClass};
use jni::{Env, EnvUnowned, jni_mangle};
use mqlet::mqi::{GetOptions, Gmo, Md, Od, Pmo, Reason};
use mqlet::{Cause, Client, Parts, Queue, Sink};
use mqlet_core::layout::Structure;

use crate::connection::{self, Objects, State};
use crate::fault::{Fault, Result, enter};
use crate::frame::{BODY_LENGTH, FULL_LENGTH, MD, OPTIONS, PROPERTIES_LENGTH, WARNING};
use crate::packet::Packet;
use crate::{arrays, content, poison, raw};

/// MQPUT to `object`, or with an `od` MQPUT1. Any `properties` go in a header before the data,
/// which is in the frame if `data` is null.
#[jni_mangle("mqlet.internal.Native")]
pub fn put(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    od: JByteArray<'_>,
    context: i64,
    properties: JByteArray<'_>,
    data: JByteArray<'_>,
    length: i32,
) -> i32 {
    enter(env, |env| {
        let od = (!od.is_null()).then(|| arrays::structure::<Od>(env, &od).map(Box::new));
        let od = od.transpose()?;
        let properties = (!properties.is_null()).then(|| arrays::bytes(env, &properties));
        let properties = properties.transpose()?;
        let data = (!data.is_null()).then(|| arrays::prefix(env, &data, length)).transpose()?;
        connection::with(connection, |State { client, objects, frame }| {
            let (mut head, room) = frame.split();
            let (mut md, mut pmo) = (head.load::<Md>(MD), head.load::<Pmo>(OPTIONS));
            let data = (data.as_deref().or(room.get(..length as usize)))
                .ok_or_else(|| Fault::new(Reason::DATA_LENGTH_ERROR, "no frame holds that much"))?;
            let header = match &properties {
                Some(packet) => content::write_properties(Packet(packet), &mut md)?,
                None => Vec::new(),
            };
            pass_context(client, objects, context, &mut pmo)?;
            let (mut mqi, data) = (client.mqi(), Parts(&header, data));
            let reply = match od {
                Some(mut od) => mqi.put1(&mut od, &mut md, &mut pmo, data)?,
                None => mqi.put(objects.get(object)?, &mut md, &mut pmo, data)?,
            };
            head.store(MD, md.as_bytes());
            head.store(OPTIONS, pmo.as_bytes());
            Ok(reply.warning.0)
        })
    })
}

/// Points `pmo` at the object whose context is passed on, if one is named.
pub fn pass_context(
    client: &mut Client,
    objects: &Objects,
    context: i64,
    pmo: &mut Pmo,
) -> Result<()> {
    if context != 0 {
        let object = (objects.get(context))
            .map_err(|_| Fault::new(Reason::CONTEXT_HANDLE_ERROR, "that queue is not open here"))?;
        pmo.set_context(client.mqi().handle(object)?);
    }
    Ok(())
}

/// MQGET, for which an empty queue is the warning 2033. It gives a packet of properties and then the
/// body, or null if the frame's data is all of that.
///
/// `for_jms` moves a message that has been backed out too often, and makes that packet from the
/// headers of the properties.
#[jni_mangle("mqlet.internal.Native")]
pub fn get<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    limit: i32,
    for_jms: bool,
) -> JByteArray<'local> {
    enter(env, |env| {
        let limit = usize::try_from(limit)
            .map_err(|_| Fault::new(Reason::BUFFER_LENGTH_ERROR, "the limit is negative"))?;
        let outsize = connection::with(connection, |State { client, objects, frame }| {
            let (mut head, room) = frame.split();
            let (mut md, mut gmo) = (head.load::<Md>(MD), head.load::<Gmo>(OPTIONS));
            let mut sink = Room { small: room, large: Vec::new(), length: 0, limit };
            let queue = objects.get(object)?;
            let (warning, length) = take(client, queue, &mut md, &mut gmo, &mut sink, for_jms)?;
            let (properties, body) = match for_jms && warning != Reason::NO_MSG_AVAILABLE {
                true => content::read_properties(&mut md, sink.contents()),
                false => (Vec::new(), sink.contents()),
            };
            head.store_number(WARNING, warning.0);
            head.store_number(FULL_LENGTH, length as i32);
            head.store_number(PROPERTIES_LENGTH, properties.len() as i32);
            head.store_number(BODY_LENGTH, body.len() as i32);
            head.store(MD, md.as_bytes());
            head.store(OPTIONS, gmo.as_bytes());
            let body_start = sink.length - body.len();
            let is_in_frame = sink.is_small() && body_start == 0 && properties.is_empty();
            Ok((!is_in_frame).then(|| Outsize {
                properties,
                data: sink.into_contents().into_owned(),
                body_start,
                is_under_syncpoint: gmo.options().contains(GetOptions::SYNCPOINT),
            }))
        })?;
        outsize.map_or(Ok(JByteArray::default()), |message| message.hand_over(env, connection))
    })
}

/// Gives the warning, and the message's length.
fn take(
    client: &mut Client,
    queue: &Queue,
    md: &mut Md,
    gmo: &mut Gmo,
    sink: &mut Room<'_>,
    for_jms: bool,
) -> Result<(Reason, usize)> {
    let reply = match client.mqi().get(queue, md, gmo, &mut *sink) {
        Ok(reply) => reply,
        Err(error) if error.reason() == Reason::NO_MSG_AVAILABLE => return Ok((error.reason(), 0)),
        Err(error) => match error.cause() {
            // It is still on its queue, so there is nothing to move.
            Cause::BufferTooShort { needed } => return Ok((error.reason(), needed as usize)),
            _ => return Err(error.into()),
        },
    };
    if reply.length == 0 {
        // No room was asked for, unless by an attempt that a break cut short.
        sink.length = 0;
    }
    let mut warning = reply.warning;
    if for_jms && gmo.options().contains(GetOptions::SYNCPOINT) && md.backout_count() > 0 {
        warning = poison::set_aside(client, queue, gmo.resolved_q_name(), md, sink.contents())?;
    }
    Ok((warning, reply.length))
}

/// A message that Java cannot take from the frame as it is.
struct Outsize {
    properties: Vec<u8>,
    data: Vec<u8>,
    body_start: usize,
    is_under_syncpoint: bool,
}

impl Outsize {
    fn hand_over<'a>(self, env: &Env<'a>, connection: i64) -> Result<JByteArray<'a>> {
        let body = &self.data[self.body_start..];
        let length = self.properties.len() + body.len();
        raw::new_array(env, &[&self.properties, body]).map_err(|_| {
            // No commit may consume a message that nobody has seen.
            _ = connection::remove(connection, |_| Ok(()));
            let detail = format!("no room on the heap for {length} bytes, so the connection ended");
            let fault = Fault::new(Reason::STORAGE_NOT_AVAILABLE, detail);
            if self.is_under_syncpoint { fault } else { fault.in_doubt() }
        })
    }
}

/// The frame's room, or for a longer message a buffer of its length. The client has checked that
/// against the limit.
struct Room<'a> {
    small: &'a mut [u8],
    large: Vec<u8>,
    length: usize,
    limit: usize,
}

impl<'a> Room<'a> {
    fn is_small(&self) -> bool {
        self.length <= self.small.len()
    }

    fn into_contents(self) -> Cow<'a, [u8]> {
        if self.is_small() { Cow::Borrowed(&self.small[..self.length]) } else { self.large.into() }
    }
}

impl Sink for Room<'_> {
    fn capacity(&self) -> usize {
        self.limit
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        self.length = total;
        if self.is_small() {
            return &mut self.small[offset..total];
        }
        if self.large.len() != total {
            self.large = vec![0; total];
        }
        &mut self.large[offset..]
    }

    fn contents(&self) -> &[u8] {
        if self.is_small() { &self.small[..self.length] } else { &self.large }
    }
}
