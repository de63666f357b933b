//! The native methods that open and close objects, and read and change their attributes.

use jni::objects::{JByteArray, JClass, JIntArray};
use jni::{Env, EnvUnowned, jni_mangle};
use mqlet::mqi::{CloseOptions, Od, OpenOptions, Reason, Selector};

use crate::connection::{self, State};
use crate::fault::{Fault, Result, enter};
use crate::{arrays, packet, raw};

#[jni_mangle("mqlet.internal.Native")]
pub fn open(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    od_bytes: JByteArray<'_>,
    options: i32,
) -> i64 {
    enter(env, |env| {
        let mut od: Od = arrays::structure(env, &od_bytes)?;
        let object = connection::with(connection, |State { client, objects, .. }| {
            Ok(objects.add(client.mqi().open(&mut od, OpenOptions(options))?))
        })?;
        arrays::store(env, &od_bytes, &od)?;
        Ok(object)
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn close(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    options: i32,
) -> i32 {
    enter(env, |_| {
        connection::with(connection, |State { client, objects, .. }| {
            let reply = client.mqi().close(objects.get(object)?, CloseOptions(options))?;
            objects.remove(object);
            Ok(reply.warning.0)
        })
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn inquire(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    selectors: JIntArray<'_>,
    integer_array: JIntArray<'_>,
    character_array: JByteArray<'_>,
) -> i32 {
    enter(env, |env| {
        let selectors = read_selectors(env, &selectors)?;
        let mut integers = arrays::integers(env, &integer_array)?;
        let mut characters = arrays::bytes(env, &character_array)?;
        let reply = connection::with(connection, |State { client, objects, .. }| {
            let object = objects.get(object)?;
            Ok(client.mqi().inquire(object, &selectors, &mut integers, &mut characters)?)
        })?;
        raw::write_integers(env, &integer_array, 0, &integers)?;
        raw::write(env, &character_array, 0, &characters)?;
        Ok(reply.warning.0)
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn set(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    selectors: JIntArray<'_>,
    integers: JIntArray<'_>,
    characters: JByteArray<'_>,
) -> i32 {
    enter(env, |env| {
        let selectors = read_selectors(env, &selectors)?;
        let (integers, characters) =
            (arrays::integers(env, &integers)?, arrays::bytes(env, &characters)?);
        connection::with(connection, |State { client, objects, .. }| {
            Ok(client
                .mqi()
                .set(objects.get(object)?, &selectors, &integers, &characters)?
                .warning
                .0)
        })
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn inquire_text<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    selector: i32,
) -> JByteArray<'local> {
    enter(env, |env| {
        let values = connection::with(connection, |State { client, objects, .. }| {
            Ok(client.inquire(objects.get(object)?, &[Selector(selector)])?)
        })?;
        let text = values.first().and_then(|value| value.as_text()).ok_or_else(|| {
            Fault::new(Reason::SELECTOR_NOT_FOR_TYPE, "this kind of object has no such text")
        })?;
        raw::new_array(env, &[text.as_bytes()])
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn set_text(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    selector: i32,
    text: JByteArray<'_>,
) {
    enter(env, |env| {
        let value = (Selector(selector), packet::text(&arrays::bytes(env, &text)?)?.into());
        connection::with(connection, |State { client, objects, .. }| {
            Ok(client.set(objects.get(object)?, &[value])?)
        })
    });
}

fn read_selectors(env: &Env<'_>, array: &JIntArray<'_>) -> Result<Vec<Selector>> {
    Ok(arrays::integers(env, array)?.into_iter().map(Selector).collect())
}
