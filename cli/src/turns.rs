//! Which message a command takes next, from one queue or several.

use std::time::Duration;

use mqlet::mqi::MessageFlags;
use mqlet::{Get, Message, Queue, QueueSet, Result, Transaction};

type Found<'q> = Option<(&'q Queue, Message)>;

pub struct Turns<'q> {
    queues: &'q [Queue],
    set: QueueSet,
    /// The queue from which the set has given the start of a group, and owes the rest.
    pub unfinished: Option<&'q Queue>,
}

impl<'q> Turns<'q> {
    pub fn new(queues: &'q [Queue]) -> Self {
        Self { queues, set: QueueSet::new(queues), unfinished: None }
    }

    pub fn next(
        &mut self,
        unit: &mut Transaction<'_>,
        get: &Get,
        wait: Option<Duration>,
    ) -> Result<Found<'q>> {
        let waiting = wait.into_iter().fold(get.clone(), Get::wait);
        if let [only] = self.queues {
            return Ok(unit.get_with(only, &waiting)?.map(|message| (only, message)));
        }
        if let Some(found) = self.in_turn(unit, get)? {
            return Ok(Some(found));
        }
        // A set sees a group only from its start, which an earlier command may have taken.
        for queue in if self.unfinished.is_some() { &[] } else { self.queues } {
            if let Some(message) = unit.get_with(queue, get)? {
                return Ok(Some((queue, message)));
            }
        }
        if wait.is_some() { self.in_turn(unit, &waiting) } else { Ok(None) }
    }

    fn in_turn(&mut self, unit: &mut Transaction<'_>, get: &Get) -> Result<Found<'q>> {
        let Some((index, message)) = unit.get_any(&self.set, get)? else { return Ok(None) };
        let flags = message.descriptor().msg_flags();
        let goes_on = |member, last| flags.contains(member) && !flags.contains(last);
        let is_in_group = goes_on(MessageFlags::MSG_IN_GROUP, MessageFlags::LAST_MSG_IN_GROUP)
            || goes_on(MessageFlags::SEGMENT, MessageFlags::LAST_SEGMENT);
        self.unfinished = is_in_group.then_some(&self.queues[index]);
        Ok(Some((&self.queues[index], message)))
    }
}
