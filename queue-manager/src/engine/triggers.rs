//! Trigger messages, under the conditions that IBM documents for a trigger event.

use bytes::Bytes;
use mqlet_core::layout::{Structure, Text};
use mqlet_core::message::Tm;
use mqlet_core::mqi::{
    ApplType, Encoding, Format, InhibitGet, Md, Name, ObjectType, Persistence, TriggerControl,
    TriggerType, Usage,
};

use super::catalog::{ObjectId, is_temporary};
use super::unit::Unit;
use super::{Engine, records};
use crate::objects::attributes::{
    APPLICID, APPLTYPE, ENVRDATA, GET, INITQ, PROCESS, TRIGDATA, TRIGDPTH, TRIGGER, TRIGINT,
    TRIGMPRI, TRIGTYPE, USAGE, USERDATA,
};
use crate::objects::latin_1;
use crate::objects::{ADMIN_USER, Object};

/// A queue whose trigger would fire if it had the messages for it.
struct Armed<'a> {
    queue: &'a Object,
    process: Option<&'a Object>,
    kind: TriggerType,
    /// How many of its messages have the priority to count.
    depth: usize,
    /// How many it takes.
    threshold: usize,
    is_served: bool,
}

impl Engine {
    fn armed(&self, id: ObjectId) -> Option<Armed<'_>> {
        let queue =
            self.catalog.get(id).ok().filter(|it| it.int(TRIGGER) == TriggerControl::ON.0)?;
        let (messages, kind) = (self.queues.get(&id)?, TriggerType(queue.int(TRIGTYPE)));
        let (initiation, _) = self.catalog.find(ObjectType::Q, queue.name_in(INITQ))?;
        let process = self.catalog.find(ObjectType::PROCESS, queue.name_in(PROCESS)).map(|it| it.1);
        let is_armed = kind != TriggerType::NONE
            && queue.int(GET) == InhibitGet::GET_ALLOWED.0
            && self.queues.get(&initiation)?.readers > 0
            && (process.is_some() || queue.int(USAGE) == Usage::TRANSMISSION.0);
        is_armed.then(|| Armed {
            queue,
            process,
            kind,
            depth: messages.depth_from(queue.int(TRIGMPRI)),
            threshold: if kind == TriggerType::DEPTH { queue.int(TRIGDPTH) as usize } else { 1 },
            is_served: messages.readers > 0,
        })
    }

    /// Called before a put is counted. The trigger message follows when its unit of work ends.
    pub(super) fn note_trigger(&mut self, unit: &mut Unit, id: ObjectId, priority: i32) {
        let Some(armed) = self.armed(id).filter(|it| priority >= it.queue.int(TRIGMPRI)) else {
            return;
        };
        let interval = self.catalog.queue_manager().int(TRIGINT) as u64;
        let is_overdue = self.queues[&id].last_trigger.after(interval) <= self.clock.now;
        let is_due = match armed.kind {
            TriggerType::EVERY => true,
            _ if armed.is_served => false,
            TriggerType::FIRST if is_overdue => true,
            _ => armed.depth + 1 == armed.threshold,
        };
        if is_due {
            unit.triggers.push(id);
            self.queues.entry(id).and_modify(|queue| queue.last_trigger = self.clock.now);
        }
    }

    /// Other puts may have relied on the trigger of one that is backed out, so it is still sent.
    pub(super) fn trigger_after_backout(&mut self, id: ObjectId) {
        if self.armed(id).is_some_and(|armed| armed.kind != TriggerType::EVERY) {
            self.trigger(id);
        }
    }

    /// Triggers a queue that has messages and nobody to get them: its last reader has closed it,
    /// or its trigger has just been armed.
    pub(super) fn trigger_for_backlog(&mut self, id: ObjectId) {
        if self.armed(id).is_some_and(|it| !it.is_served && it.depth >= it.threshold) {
            self.trigger(id);
        }
    }

    /// A trigger monitor may have started on this queue.
    pub(super) fn trigger_for_monitor(&mut self, initiation: ObjectId) {
        let Ok(name) = self.catalog.get(initiation).map(|queue| queue.name) else { return };
        for id in self.catalog.initiated_by(name) {
            self.trigger_for_backlog(id);
        }
    }

    pub(super) fn trigger(&mut self, id: ObjectId) {
        let Some(Armed { queue, process, kind, .. }) = self.armed(id) else { return };
        let mut tm = Tm::new();
        tm.set_q_name(queue.name)
            .set_process_name(queue.name_in(PROCESS))
            .set_trigger_data(Text::from_field(&latin_1(queue.text(TRIGDATA))))
            .set_appl_type(ApplType::UNKNOWN);
        if let Some(process) = process {
            tm.set_appl_type(ApplType(process.int(APPLTYPE)))
                .set_appl_id(Text::from_field(&latin_1(process.text(APPLICID))))
                .set_env_data(Text::from_field(&latin_1(process.text(ENVRDATA))))
                .set_user_data(Text::from_field(&latin_1(process.text(USERDATA))));
        }
        let to = (queue.name_in(INITQ), Name::BLANK);
        if kind == TriggerType::DEPTH {
            // It stays off until the application turns it on again.
            let mut queue = queue.clone();
            if !is_temporary(queue.set(TRIGGER, TriggerControl::OFF.0)) {
                self.storage.write_later(records::object(id, &queue));
            }
            self.catalog.insert(id, queue);
        }
        let mut md = Md::new();
        md.set_version(2)
            .set_format(Format::TRIGGER)
            .set_encoding(Encoding::REVERSED)
            .set_persistence(Persistence::NOT_PERSISTENT);
        self.sign(&mut md);
        self.queues.entry(id).and_modify(|queue| queue.last_trigger = self.clock.now);
        let mut unit = Unit::default();
        self.send(&mut unit, to, &ADMIN_USER, md, &Bytes::copy_from_slice(tm.as_bytes()));
        // A trigger message triggers nothing, or two queues could keep each other busy for ever.
        unit.triggers.clear();
        self.apply(unit);
    }
}
