//! What the client remembers of each open object, so that it can open it again.

use std::collections::BTreeMap;

use mqlet_core::client::{Object, Queues};
use mqlet_core::mqi::{GetOptions, MessageFlags, Name, Od, OpenOptions, Or, PutOptions, Reason};

use super::Verb;
use crate::queue::Key;
use crate::{Error, Result};

pub(super) struct Entry {
    pub object: Object,
    /// As the caller gave it.
    pub od: Od,
    pub options: OpenOptions,
    /// The queues of a distribution list.
    pub list: Vec<Or>,
    /// As the queue manager gave it back.
    pub name: Name,
    /// Which of the client's connections the handle belongs to.
    pub generation: u64,
    /// The connection on which the browse cursor was placed.
    cursor: Option<u64>,
    /// The group or segmented message that calls in logical order are in the middle of.
    group: Option<Group>,
}

#[derive(Clone, Copy)]
struct Group {
    generation: u64,
    is_under_syncpoint: bool,
}

const FROM_CURSOR: GetOptions = GetOptions::BROWSE_NEXT
    .union(GetOptions::BROWSE_MSG_UNDER_CURSOR)
    .union(GetOptions::MSG_UNDER_CURSOR);

impl Entry {
    /// An object that is about to be opened.
    pub fn new(od: Od, options: OpenOptions, list: Vec<Or>) -> Self {
        let (object, name) = (Object::new(), Name::BLANK);
        Self { object, od, options, list, name, generation: 0, cursor: None, group: None }
    }

    /// Refuses a call that would go on from a place that an earlier connection took with it.
    pub fn check(&mut self, verb: &Verb<'_>) -> Result<()> {
        if let Verb::Get { gmo, .. } = verb {
            if gmo.options().contains(GetOptions::BROWSE_FIRST) {
                self.cursor = None;
            } else if gmo.options().intersects(FROM_CURSOR)
                && self.cursor.is_some_and(|generation| generation != self.generation)
            {
                let detail = "reconnecting lost the browse cursor; browse from the first message";
                return Err(Error::misuse(Reason::NO_MSG_UNDER_CURSOR, detail));
            }
        }
        if place_in_group(verb).is_some()
            && self.group.is_some_and(|group| group.generation != self.generation)
        {
            let detail =
                "reconnecting lost the place in a group; back out, or open the queue again";
            return Err(Error::misuse(Reason::RECONNECT_INCOMPATIBLE, detail));
        }
        Ok(())
    }

    /// Follows a call that succeeded.
    pub fn follow(&mut self, verb: &Verb<'_>) {
        let generation = self.generation;
        if let Verb::Get { gmo, .. } = verb
            && gmo.options().intersects(GetOptions::BROWSE_FIRST | GetOptions::BROWSE_NEXT)
        {
            self.cursor = Some(generation);
        }
        if let Some((flags, is_under_syncpoint)) = place_in_group(verb) {
            let goes_on = |some, last| flags.contains(some) && !flags.contains(last);
            let is_unfinished =
                goes_on(MessageFlags::MSG_IN_GROUP, MessageFlags::LAST_MSG_IN_GROUP)
                    || goes_on(MessageFlags::SEGMENT, MessageFlags::LAST_SEGMENT);
            // A group that began outside this unit of work is not undone with it.
            let begun = self.group.unwrap_or(Group { generation, is_under_syncpoint });
            self.group = is_unfinished.then_some(begun);
        }
    }

    /// Follows the end of a unit of work.
    pub fn follow_syncpoint(&mut self, is_committed: bool) {
        match &mut self.group {
            Some(group) if is_committed => group.is_under_syncpoint = false,
            Some(group) if group.is_under_syncpoint => self.group = None,
            _ => {}
        }
    }
}

/// Some of a table's objects, for a get from several.
pub(super) struct Selected<'a> {
    pub table: &'a mut BTreeMap<Key, Entry>,
    pub queues: &'a [(Key, Name)],
    /// Stands for any that is no longer in the table.
    pub closed: Object,
}

impl Queues for Selected<'_> {
    fn count(&self) -> usize {
        self.queues.len()
    }

    fn queue(&mut self, index: usize) -> Option<&mut Object> {
        let entry = self.table.get_mut(&self.queues.get(index)?.0);
        Some(entry.map_or(&mut self.closed, |entry| &mut entry.object))
    }
}

/// For a call in logical order, its message's flags and whether it is under syncpoint.
fn place_in_group(verb: &Verb<'_>) -> Option<(MessageFlags, bool)> {
    match verb {
        Verb::Put { md, pmo, .. } if pmo.options().contains(PutOptions::LOGICAL_ORDER) => {
            Some((md.msg_flags(), pmo.options().contains(PutOptions::SYNCPOINT)))
        }
        Verb::Get { md, gmo, among, .. }
            if among.is_some() || gmo.options().contains(GetOptions::LOGICAL_ORDER) =>
        {
            Some((md.msg_flags(), gmo.options().contains(GetOptions::SYNCPOINT)))
        }
        _ => None,
    }
}
