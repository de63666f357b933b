//! The native methods that put and get.

use jni::objects::{JByteArray, JClass, JIntArray};
use jni::{Env, EnvUnowned, jni_mangle};
use mqlet::mqi::{GetOptions, Gmo, Md, Od, Pmo, Reason};
use mqlet::{Cause, Parts, Sink};

use crate::connection::{self, State};
use crate::fault::{Fault, Result, enter, with_stack};
use crate::packet::Packet;
use crate::{arrays, content, poison};

/// MQPUT to `object`, or with an `od` MQPUT1. Any `properties` go in a header before the data.
#[jni_mangle("mqlet.internal.Native")]
pub fn put(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    od: JByteArray<'_>,
    md_bytes: JByteArray<'_>,
    pmo_bytes: JByteArray<'_>,
    context: i64,
    properties: JByteArray<'_>,
    data: JByteArray<'_>,
    length: i32,
) -> i32 {
    enter(env, |env| {
        let od = (!od.is_null()).then(|| arrays::structure::<Od>(env, &od)).transpose()?;
        let mut md: Md = arrays::structure(env, &md_bytes)?;
        let mut pmo: Pmo = arrays::structure(env, &pmo_bytes)?;
        let (data, mut head) = (arrays::prefix(env, &data, length)?, Vec::new());
        if !properties.is_null() {
            let properties = arrays::bytes(env, &properties)?;
            head = with_stack(|| content::write_properties(Packet(&properties), &mut md))?;
        }
        let reply = connection::with(connection, |state| {
            pass_context(state, context, &mut pmo)?;
            let (mut mqi, data) = (state.client.mqi(), Parts(&head, &data));
            Ok(match od {
                Some(mut od) => mqi.put1(&mut od, &mut md, &mut pmo, data)?,
                None => mqi.put(state.objects.get(object)?, &mut md, &mut pmo, data)?,
            })
        })?;
        arrays::store(env, &md_bytes, &md)?;
        arrays::store(env, &pmo_bytes, &pmo)?;
        Ok(reply.warning.0)
    })
}

/// Points `pmo` at the object whose context is passed on, if one is named.
pub fn pass_context(state: &mut State, context: i64, pmo: &mut Pmo) -> Result<()> {
    if context != 0 {
        let object = (state.objects.get(context))
            .map_err(|_| Fault::new(Reason::CONTEXT_HANDLE_ERROR, "that queue is not open here"))?;
        pmo.set_context(state.client.mqi().handle(object)?);
    }
    Ok(())
}

/// MQGET. It gives null if there is no message, and fills `result` as `Got` reads it.
///
/// `for_jms` moves a message that has been backed out too often, and puts a packet of the
/// properties in place of their headers.
#[jni_mangle("mqlet.internal.Native")]
pub fn get<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    md_bytes: JByteArray<'_>,
    gmo_bytes: JByteArray<'_>,
    limit: i32,
    for_jms: bool,
    result: JIntArray<'_>,
) -> JByteArray<'local> {
    enter(env, |env| {
        let mut md: Md = arrays::structure(env, &md_bytes)?;
        let mut gmo: Gmo = arrays::structure(env, &gmo_bytes)?;
        let limit = usize::try_from(limit)
            .map_err(|_| Fault::new(Reason::BUFFER_LENGTH_ERROR, "the limit is negative"))?;
        let mut data = Buffer { bytes: Vec::new(), limit };
        let got = connection::with(connection, |State { client, objects }| {
            let queue = objects.get(object)?;
            let (mut warning, length) = match client.mqi().get(queue, &mut md, &mut gmo, &mut data)
            {
                Ok(reply) => (reply.warning, reply.length),
                Err(error) if error.reason() == Reason::NO_MSG_AVAILABLE => return Ok(None),
                Err(error) => match error.cause() {
                    // It is still on its queue, so there is nothing to move.
                    Cause::BufferTooShort { needed } => {
                        return Ok(Some((error.reason(), needed as usize)));
                    }
                    _ => return Err(error.into()),
                },
            };
            if for_jms && gmo.options().contains(GetOptions::SYNCPOINT) && md.backout_count() > 0 {
                warning =
                    poison::set_aside(client, queue, gmo.resolved_q_name(), &md, &data.bytes)?;
            }
            Ok(Some((warning, length)))
        })?;
        let Some((warning, length)) = got else { return Ok(JByteArray::default()) };

        let (properties, body) = match for_jms {
            true => with_stack(|| content::read_properties(&mut md, &data.bytes)),
            false => (Vec::new(), data.bytes.as_slice()),
        };
        let hand_over = |env: &mut Env<'local>| -> Result<_> {
            let array = JByteArray::new(env, properties.len() + body.len())?;
            arrays::write(env, &array, 0, &properties)?;
            arrays::write(env, &array, properties.len(), body)?;
            arrays::store(env, &md_bytes, &md)?;
            arrays::store(env, &gmo_bytes, &gmo)?;
            result.set_region(env, 0, &[warning.0, length as i32, properties.len() as i32])?;
            Ok(array)
        };
        hand_over(env).map_err(|_| {
            // No commit may consume a message that nobody has seen.
            _ = connection::remove(connection, |_| Ok(()));
            let detail = format!("no room on the heap for {length} bytes, so the connection ended");
            let fault = Fault::new(Reason::STORAGE_NOT_AVAILABLE, detail);
            if gmo.options().contains(GetOptions::SYNCPOINT) { fault } else { fault.in_doubt() }
        })
    })
}

/// Grows to the message's length once that is known. The client has checked it against the limit.
struct Buffer {
    bytes: Vec<u8>,
    limit: usize,
}

impl Sink for Buffer {
    fn capacity(&self) -> usize {
        self.limit
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        self.bytes.resize(total, 0);
        &mut self.bytes[offset..]
    }

    fn contents(&self) -> &[u8] {
        &self.bytes
    }
}
