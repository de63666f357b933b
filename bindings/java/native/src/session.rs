//! The native methods that connect, disconnect and end units of work.

use jni::objects::{JByteArray, JByteBuffer, JClass};
use jni::{EnvUnowned, jni_mangle};
use mqlet::mqi::Reason;
use mqlet::xa::{Vote, XaCode, XaFlags, Xid};
use mqlet::{Interrupter, UnitOfWork};

use crate::fault::{Fault, Result, enter, with_stack};
use crate::frame::Frame;
use crate::packet::{Packet, pack};
use crate::{arrays, connection, raw, settings};

#[jni_mangle("mqlet.internal.Native")]
pub fn connect(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    settings: JByteArray<'_>,
    frame: JByteBuffer<'_>,
) -> i64 {
    enter(env, |env| {
        let (packet, frame) = (arrays::bytes(env, &settings)?, Frame::of(env, &frame)?);
        with_stack(|| connection::connect(settings::resolve(Packet(&packet))?, frame))
    })
}

/// Connects to the queue manager of another connection, unless that no longer answers.
#[jni_mangle("mqlet.internal.Native")]
pub fn connect_beside(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    other: i64,
    frame: JByteBuffer<'_>,
) -> i64 {
    enter(env, |env| {
        let frame = Frame::of(env, &frame)?;
        with_stack(|| connection::connect(connection::settings(other)?, frame))
    })
}

/// MQDISC, which commits.
#[jni_mangle("mqlet.internal.Native")]
pub fn disconnect(env: EnvUnowned<'_>, _: JClass<'_>, connection: i64) {
    enter(env, |_| connection::remove(connection, |client| Ok(client.disconnect()?)));
}

/// Ends a connection and commits nothing. Only one with no work has a use for MQDISC.
#[jni_mangle("mqlet.internal.Native")]
pub fn abandon(env: EnvUnowned<'_>, _: JClass<'_>, connection: i64) {
    enter(env, |_| {
        // However this fails, the queue manager backs out a connection that has ended.
        _ = connection::remove(connection, |mut client| {
            if client.mqi().unit_of_work() != UnitOfWork::None {
                client.mqi().backout()?;
            }
            Ok(client.disconnect()?)
        });
        Ok(())
    });
}

#[jni_mangle("mqlet.internal.Native")]
pub fn interrupt(env: EnvUnowned<'_>, _: JClass<'_>, connection: i64) {
    enter(env, |_| {
        connection::interrupter(connection).inspect(Interrupter::interrupt);
        Ok(())
    });
}

#[jni_mangle("mqlet.internal.Native")]
pub fn withdraw_interrupt(env: EnvUnowned<'_>, _: JClass<'_>, connection: i64) {
    enter(env, |_| {
        connection::interrupter(connection).as_ref().map(Interrupter::take);
        Ok(())
    });
}

#[jni_mangle("mqlet.internal.Native")]
pub fn queue_manager_name<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'_>,
    connection: i64,
) -> JByteArray<'local> {
    enter(env, |env| {
        let name = connection::with(connection, |state| Ok(state.client.peer().name))?;
        raw::new_array(env, &[name.as_bytes()])
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn begin(env: EnvUnowned<'_>, _: JClass<'_>, connection: i64) {
    enter(env, |_| connection::with(connection, |state| Ok(state.client.mqi().begin()?)));
}

#[jni_mangle("mqlet.internal.Native")]
pub fn commit(env: EnvUnowned<'_>, _: JClass<'_>, connection: i64) -> i32 {
    enter(env, |_| connection::with(connection, |state| Ok(state.client.mqi().commit()?.warning.0)))
}

#[jni_mangle("mqlet.internal.Native")]
pub fn backout(env: EnvUnowned<'_>, _: JClass<'_>, connection: i64) -> i32 {
    enter(env, |_| {
        connection::with(connection, |state| Ok(state.client.mqi().backout()?.warning.0))
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn xa_open(env: EnvUnowned<'_>, _: JClass<'_>, connection: i64) {
    enter(env, |_| connection::with(connection, |state| Ok(state.client.xa().open()?)));
}

/// A call about one branch. `verb` is the ordinal of an `XaVerb`.
#[jni_mangle("mqlet.internal.Native")]
pub fn xa(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    verb: i32,
    xid: JByteArray<'_>,
    flags: i32,
) -> i32 {
    enter(env, |env| {
        let (xid, flags) = (&read_xid(Packet(&arrays::bytes(env, &xid)?))?, XaFlags(flags));
        connection::with(connection, |state| {
            let mut xa = state.client.xa();
            match verb {
                0 => xa.start(xid, flags)?,
                1 => xa.end(xid, flags)?,
                2 => match xa.prepare(xid)? {
                    Vote::Prepared => {}
                    Vote::ReadOnly => return Ok(XaCode::XA_RDONLY.0),
                },
                3 if flags == XaFlags::ONEPHASE => xa.commit_one_phase(xid)?,
                3 => xa.commit(xid)?,
                4 => xa.rollback(xid)?,
                5 => xa.forget(xid)?,
                _ => return Err(invalid("there is no such XA call")),
            }
            Ok(XaCode::XA_OK.0)
        })
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn xa_recover<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'_>,
    connection: i64,
) -> JByteArray<'local> {
    enter(env, |env| {
        let mut packet = Vec::new();
        for xid in connection::with(connection, |state| Ok(state.client.xa().recover()?))? {
            packet.extend(xid.format_id().to_be_bytes());
            pack(&mut packet, xid.global_id());
            pack(&mut packet, xid.branch_qualifier());
        }
        raw::new_array(env, &[&packet])
    })
}

fn read_xid(mut packet: Packet<'_>) -> Result<Xid> {
    Xid::new(i32::from_be_bytes(packet.take()?), packet.bytes()?, packet.bytes()?).map_err(invalid)
}

fn invalid(detail: impl std::fmt::Display) -> Fault {
    Fault::new(Reason::UOW_ENLISTMENT_ERROR, detail).with_xa_code(XaCode::XAER_INVAL)
}
