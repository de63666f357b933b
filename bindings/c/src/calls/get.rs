//! MQGET and MQGETANY.

use mqlet::mqi::{GetOptions, Gmo, Handle, Md, Reason};
use mqlet::{Cause, Client, Origin, QueueSet, Sink, StopWhen};
use mqlet_core::program::constants::MQHM_NONE;

use crate::connection::{State, with};
use crate::memory::{self, Given, Out};
use crate::outcome::{Outcome, Result, require};
use crate::properties;
use crate::types::*;

/// The values of MQGETANY's StopWhen.
pub const STOP_WHEN: [(&str, i32, StopWhen); 2] =
    [("MQSW_ANY_QUEUE", 1, StopWhen::Any), ("MQSW_ALL_QUEUES", 2, StopWhen::All)];

/// How many sets a connection remembers the turns of.
const MOST_SETS: usize = 64;

/// A get that found a message, which is still on its queue after the warning 2080.
pub struct Found {
    pub warning: Reason,
    pub length: usize,
}

/// Whether a get with these options wants the properties in a handle.
pub fn wants_handle(gmo: &Gmo) -> bool {
    let elsewhere = GetOptions::PROPERTIES_FORCE_MQRFH2
        | GetOptions::NO_PROPERTIES
        | GetOptions::PROPERTIES_COMPATIBILITY;
    gmo.options().contains(GetOptions::PROPERTIES_IN_HANDLE)
        || (gmo.msg_handle() != i64::from(MQHM_NONE) && !gmo.options().intersects(elsewhere))
}

/// Gets a message. `md` and `gmo` change only if there is one.
pub fn receive(
    client: &mut Client,
    hconn: MQHCONN,
    origin: Origin<'_>,
    md: &mut Md,
    gmo: &mut Gmo,
    data: &mut (impl Sink + Send + ?Sized),
) -> Result<Found> {
    let (hmsg, is_apart) = (gmo.msg_handle(), wants_handle(gmo));
    if is_apart || hmsg != i64::from(MQHM_NONE) {
        properties::with(hconn, hmsg, |_| Ok(()))?;
    }
    let (mut new_md, mut new_gmo) = (md.clone(), gmo.clone());
    new_md.set_coded_char_set_id(memory::own_ccsid(md.coded_char_set_id()));
    new_gmo.set_version(gmo.version().min(3)).set_msg_handle(MQHM_NONE.into());
    let (mut mqi, md_and_gmo) = (client.mqi(), (&mut new_md, &mut new_gmo));
    let result = match (origin, md_and_gmo) {
        (_, (md, gmo)) if is_apart => {
            mqi.get_apart(origin, md, gmo, data).map(|(reply, message)| {
                // The message is the program's now, even if another thread has deleted the handle.
                _ = properties::with(hconn, hmsg, |handle| {
                    handle.clear();
                    handle.take_from(&message)
                });
                reply
            })
        }
        (Origin::Queue(queue), (md, gmo)) => mqi.get(queue, md, gmo, data),
        (Origin::Set(set), (md, gmo)) => mqi.get_any(set, md, gmo, data),
    };
    let found = match result {
        Ok(reply) => Found { warning: reply.warning, length: reply.length },
        Err(error) => match error.cause() {
            Cause::BufferTooShort { needed } => {
                Found { warning: error.reason(), length: needed as usize }
            }
            _ => return Err(error.into()),
        },
    };
    new_gmo.set_version(gmo.version()).set_msg_handle(hmsg);
    (*md, *gmo) = (new_md, new_gmo);
    Ok(found)
}

unsafe fn get_from(
    client: &mut Client,
    hconn: MQHCONN,
    origin: Origin<'_>,
    (md, gmo): (PMQVOID, PMQVOID),
    (room, buffer, length): (MQLONG, PMQVOID, PMQLONG),
) -> Outcome {
    let mut gmo = Given::<Gmo>::read(gmo, Reason::GMO_ERROR)?;
    let unlocks = gmo.options().contains(GetOptions::UNLOCK);
    let mut md = Given::<Md>::optional(md, Reason::MD_ERROR)?;
    require(md.is_some() || unlocks, Reason::MD_ERROR)?;
    let buffer = memory::room(buffer, room, memory::BUFFER)?;
    let length = Out::new(length, Reason::DATA_LENGTH_ERROR)?;
    let unused = &mut Md::new();
    let found = loop {
        let md = md.as_deref_mut().unwrap_or(unused);
        match receive(client, hconn, origin, md, &mut gmo, buffer) {
            // A stop is meant for the dispatcher's own get, not for one that a callback makes.
            Err(failure) if failure.reason() == Reason::XWAIT_CANCELED => {}
            result => break result?,
        }
    };
    if let (Some(md), false) = (md, unlocks) {
        md.write_all();
        gmo.write_changes();
        length.set(found.length as i32);
    }
    Ok(found.warning)
}

/// MQGET.
pub unsafe fn get(
    hconn: MQHCONN,
    hobj: MQHOBJ,
    md: PMQVOID,
    gmo: PMQVOID,
    room: MQLONG,
    buffer: PMQVOID,
    length: PMQLONG,
) -> Outcome {
    with(hconn, |state| {
        let (client, objects) = state.parts()?;
        let origin = Origin::Queue(objects.find(hobj)?);
        get_from(client, hconn, origin, (md, gmo), (room, buffer, length))
    })
}

/// MQGETANY.
pub unsafe fn get_any(
    hconn: MQHCONN,
    count: MQLONG,
    hobjs: PMQHOBJ,
    stop_when: MQLONG,
    md: PMQVOID,
    gmo: PMQVOID,
    room: MQLONG,
    buffer: PMQVOID,
    length: PMQLONG,
    source: PMQHOBJ,
) -> Outcome {
    let source = Out::new(source, Reason::HOBJ_ERROR)?;
    source.set(Handle::UNUSABLE_HOBJ.0);
    with(hconn, |state| {
        let hobjs = memory::numbers(hobjs, count, (Reason::HOBJ_ERROR, Reason::HOBJ_ERROR))?;
        let stop_when = STOP_WHEN.iter().find(|entry| entry.1 == stop_when);
        bring_to_front(state, hobjs, stop_when.ok_or(Reason::OPTIONS_ERROR)?.2)?;
        let (hobjs, _, set) = &state.sets[0];
        let client = state.client.as_mut().ok_or(Reason::HCONN_ERROR)?;
        let outcome = get_from(client, hconn, Origin::Set(set), (md, gmo), (room, buffer, length));
        if !matches!(outcome, Err(crate::outcome::Failure::Argument(_))) {
            set.source().inspect(|&index| source.set(hobjs[index]));
        }
        outcome
    })
}

/// Makes the set of these queues the first that the connection remembers.
fn bring_to_front(state: &mut State, hobjs: Vec<i32>, stop_when: StopWhen) -> Result<()> {
    let known = state.sets.iter().position(|set| set.0 == hobjs && set.1 == stop_when);
    let entry = match known {
        Some(index) => state.sets.remove(index),
        None => {
            let queues = hobjs.iter().map(|&hobj| state.objects.find(hobj));
            let set = QueueSet::stopping(stop_when, queues.collect::<Result<Vec<_>>>()?);
            (hobjs, stop_when, set)
        }
    };
    state.sets.insert(0, entry);
    state.sets.truncate(MOST_SETS);
    Ok(())
}
