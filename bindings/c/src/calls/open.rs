//! Opening and closing, and the verbs for topics.

use mqlet::mqi::{CloseOptions, Handle, ObjectType, Od, OpenOptions, Reason};

use super::list::List;
use crate::connection::{Connection, with};
use crate::memory::{self, Given, Out};
use crate::outcome::{Failure, Outcome, Result};
use crate::types::*;

const NO_TOPICS: &str = "there is no publish and subscribe";

/// The program's MQOD, and what is sent for it.
pub(super) struct Descriptor {
    given: Given<Od>,
    pub sent: Od,
    pub list: Option<List>,
}

impl Descriptor {
    pub unsafe fn read(od: PMQVOID) -> Result<Self> {
        let given = Given::<Od>::read(od, Reason::OD_ERROR)?;
        if given.object_type() == ObjectType::TOPIC {
            return Err(Failure::unsupported(NO_TOPICS));
        }
        let bad = Reason::SELECTION_STRING_ERROR;
        let selector = given.address("selection_string_ptr", given.selection_string_offset());
        let selector = match selector.is_null() && given.selection_string_length() < 0 {
            true => &[],
            false => memory::string(selector, given.selection_string_length(), (bad, bad))?,
        };
        // Offsets into the program's memory mean nothing to a queue manager.
        let mut sent = Od::new();
        sent.set_version(given.version())
            .set_object_type(given.object_type())
            .set_object_name(given.object_name())
            .set_object_q_mgr_name(given.object_q_mgr_name())
            .set_dynamic_q_name(given.dynamic_q_name())
            .set_alternate_user_id(given.alternate_user_id())
            .set_alternate_security_id(given.alternate_security_id())
            .set_selection_string_length(selector.len() as i32);
        Ok(Self { list: List::of(&given)?, given, sent })
    }

    pub fn write(&mut self) {
        let Self { given, sent, .. } = self;
        given
            .set_object_name(sent.object_name())
            .set_object_q_mgr_name(sent.object_q_mgr_name())
            .set_known_dest_count(sent.known_dest_count())
            .set_unknown_dest_count(sent.unknown_dest_count())
            .set_invalid_dest_count(sent.invalid_dest_count())
            .set_resolved_q_name(sent.resolved_q_name())
            .set_resolved_q_mgr_name(sent.resolved_q_mgr_name())
            .set_res_object_string_length(0)
            .set_resolved_type(sent.resolved_type());
        given.write_changes();
    }
}

/// MQOPEN.
pub unsafe fn open(hconn: MQHCONN, od: PMQVOID, options: MQLONG, hobj: PMQHOBJ) -> Outcome {
    with(hconn, |state| {
        let hobj = Out::new(hobj, Reason::HOBJ_ERROR)?;
        hobj.set(Handle::UNUSABLE_HOBJ.0);
        let (mut od, options) = (Descriptor::read(od)?, OpenOptions(options));
        let (client, objects) = state.parts()?;
        let opened = match &mut od.list {
            Some(list) => client.mqi().open_list(&mut od.sent, options, list.lend()),
            None => client.mqi().open(&mut od.sent, options),
        };
        let outcome = opened.map_err(Failure::from).map(|object| {
            let warning = object.warning().unwrap_or(Reason::NONE);
            hobj.set(objects.0.add(object));
            warning
        });
        if let Some(list) = &mut od.list {
            list.write(&outcome);
            if outcome.is_ok() {
                state.lists.insert(hobj.get(), list.queues.clone());
            }
        }
        if super::list::has_output(&outcome) {
            od.write();
        }
        outcome
    })
}

/// MQCLOSE.
pub unsafe fn close(hconn: MQHCONN, hobj: PMQHOBJ, options: MQLONG) -> Outcome {
    let connection = Connection::find(hconn)?;
    let hobj = Out::new(hobj, Reason::HOBJ_ERROR)?;
    let number = hobj.get();
    let warning = {
        let mut state = connection.enter()?;
        let (client, objects) = state.parts()?;
        let reply = client.mqi().close(objects.find(number)?, CloseOptions(options))?;
        objects.0.remove(&number);
        state.lists.remove(&number);
        state.sets.retain(|(members, ..)| !members.contains(&number));
        reply.warning
    };
    hobj.set(Handle::UNUSABLE_HOBJ.0);
    connection.callbacks.deregister(hconn, Some(number));
    Ok(warning)
}

/// MQSUB.
pub fn subscribe(hconn: MQHCONN, _: PMQVOID, _: PMQHOBJ, _: PMQHOBJ) -> Outcome {
    with(hconn, |_| Err(Failure::unsupported(NO_TOPICS)))
}

/// MQSUBRQ.
pub fn request_publication(hconn: MQHCONN, _: MQHOBJ, _: MQLONG, _: PMQVOID) -> Outcome {
    with(hconn, |_| Err(Failure::unsupported(NO_TOPICS)))
}
