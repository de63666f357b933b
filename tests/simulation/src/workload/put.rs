//! Puts: single, asynchronous, in groups, and to several queues.

use std::fmt;

use mqlet_core::client::{DistributionList, Object, Open, Put, Put1};
use mqlet_core::mqi::{
    Completion, Md, MessageFlags, Od, OpenOptions, Or, Persistence, Pmo, Pmr, PmrFields,
    PutOptions, Reason, Rr,
};

use super::Session;
use super::payload::Stream;
use crate::client::{Ending, Terms};
use crate::history::{Fate, LONGEST_MESSAGE, Message, Moment, content, correl_id};
use crate::plan::QUEUES;
use crate::world::{World, below};

/// What the messages of one group or list have in common.
#[derive(Clone, Copy)]
pub struct Kind {
    pub priority: i32,
    pub is_persistent: bool,
}

impl World {
    pub(super) fn any_kind(&mut self) -> Kind {
        let is_persistent = !self.one_in(self.plan.non_persistent_odds);
        Kind { priority: self.rng.i32(0..self.plan.priorities), is_persistent }
    }

    /// A message in a unit of its own, whose put is about to begin.
    pub fn new_message(
        &mut self,
        sender: Option<usize>,
        queue: usize,
        Kind { priority, is_persistent }: Kind,
        length: usize,
    ) -> usize {
        let message = Message {
            queue,
            priority,
            is_persistent,
            length,
            follows: None,
            sender,
            unit: self.history.new_unit(sender),
            put_began: self.moment(),
            put_ended: Moment::NEVER,
            is_unconfirmed: false,
        };
        self.history.messages.push(message);
        self.history.messages.len() - 1
    }

    fn any_length(&mut self) -> usize {
        let end = self.pick(&[1, 40, 40, 40, 700, LONGEST_MESSAGE]);
        below(&mut self.rng, end)
    }
}

fn descriptor(message: usize, kind: Kind) -> Md {
    let persistence = match kind.is_persistent {
        true => Persistence::PERSISTENT,
        false => Persistence::NOT_PERSISTENT,
    };
    let mut md = Md::new();
    md.set_version(2).set_priority(kind.priority).set_persistence(persistence);
    md.set_correl_id(correl_id(message));
    md
}

impl Session<'_> {
    pub(super) async fn put(&mut self) {
        let (queue, kind) = (self.any_queue(), self.world().any_kind());
        let options = self.put_options(self.joins_unit());
        if self.one_in(5) {
            self.put_one(None, queue, kind, options, MessageFlags::NONE).await;
        } else if let Some(handle) = self.take_handle(queue).await {
            self.put_one(Some(&handle), queue, kind, options, MessageFlags::NONE).await;
            self.handles[queue] = Some(handle);
        }
    }

    pub(super) async fn put_group(&mut self) {
        let (queue, kind) = (self.any_queue(), self.world().any_kind());
        let Some(handle) = self.take_handle(queue).await else { return };
        // A put that nobody answers could leave a hole in the group.
        let options = PutOptions::SYNCPOINT | PutOptions::LOGICAL_ORDER;
        let mut first = None;
        for left in (0..2 + self.below(2)).rev() {
            let flags = if left == 0 {
                MessageFlags::LAST_MSG_IN_GROUP
            } else {
                MessageFlags::MSG_IN_GROUP
            };
            let (message, is_done) = self.put_one(Some(&handle), queue, kind, options, flags).await;
            self.world().history.messages[message].follows = first;
            first = first.or(Some(message));
            if !is_done || !self.client.is_connected() {
                self.note_partial();
                break;
            }
        }
        self.handles[queue] = Some(handle);
    }

    /// One MQPUT or MQPUT1 to a distribution list. Each copy is a message of its own, and has no data.
    pub(super) async fn put_to_all(&mut self) {
        let kind = self.world().any_kind();
        let count = 2.min(self.world().plan.queues);
        let options = self.put_options(self.joins_unit()) - PutOptions::ASYNC_RESPONSE;
        let (first_queue, link) = (self.world().plan.queues - count, Some(self.client.link));
        let (mut queues, mut records, mut messages) = (Vec::new(), Vec::new(), Vec::new());
        for (queue, &name) in QUEUES.iter().enumerate().skip(first_queue).take(count) {
            let message = self.world().new_message(link, queue, kind, 0);
            queues.push(Or::new().set_object_name(name).clone());
            records.push(Pmr::new().set_correl_id(correl_id(message)).clone());
            messages.push(message);
        }
        let mut results = vec![Rr::new(); count];
        let mut list = DistributionList::new(&queues, &mut results);
        (list.fields, list.records) = (PmrFields::CORREL_ID, &mut records);
        let (mut od, mut md, mut pmo) = (Od::new(), descriptor(messages[0], kind), Pmo::new());
        let detail = fmt::from_fn(|f| write!(f, "m{messages:?} from q{first_queue}, {options:?}"));
        let terms = Terms { may_be_cancelled: false, ..Terms::new("put to a list", &detail) };
        let (md, pmo, mut handle) = (&mut md, pmo.set_options(options), Object::new());
        let ending = if self.one_in(2) {
            self.client.run(terms, &mut Put1::new(&mut od, md, pmo, b"").with_list(&mut list)).await
        } else {
            let mut open =
                Open::new(&mut od, OpenOptions::OUTPUT, &mut handle).with_list(&mut list);
            let opening = Terms { name: "open a list", ..terms };
            if self.client.run(opening, &mut open).await.result.is_err() {
                return;
            }
            let terms = Terms { name: "put to an open list", ..terms };
            self.client.run(terms, &mut Put::new(&handle, md, pmo, b"").with_list(&mut list)).await
        };
        let is_mixed = ending.result.is_ok_and(|reply| reply.warning == Reason::MULTIPLE_REASONS);
        for (&message, result) in messages.iter().zip(results) {
            let has_failed = is_mixed && result.comp_code() == Completion::FAILED;
            let fate = if has_failed { Fate::NotDone } else { ending.fate() };
            self.note_put(message, options, &ending, fate);
        }
    }

    fn put_options(&self, joins_unit: bool) -> PutOptions {
        let mut options = PutOptions::NONE;
        options.set(PutOptions::SYNCPOINT, joins_unit);
        options.set(PutOptions::ASYNC_RESPONSE, self.one_in(4));
        options.set(PutOptions::FAIL_IF_QUIESCING, self.one_in(2));
        options
    }

    /// Without a handle it is MQPUT1. Gives the message, and whether its put is done.
    async fn put_one(
        &mut self,
        handle: Option<&Object>,
        queue: usize,
        kind: Kind,
        options: PutOptions,
        flags: MessageFlags,
    ) -> (usize, bool) {
        let length = self.world().any_length();
        let message = self.world().new_message(Some(self.client.link), queue, kind, length);
        let data = Stream::new(&mut self.world(), content(message, length));
        let (mut md, mut pmo, mut od) = (descriptor(message, kind), Pmo::new(), Od::new());
        let (md, pmo) = (md.set_msg_flags(flags), pmo.set_version(2).set_options(options));
        let detail = fmt::from_fn(|f| {
            let (priority, lasts) = (kind.priority, if kind.is_persistent { "" } else { "non-" });
            write!(f, "m{message} on q{queue}: {length} bytes, priority {priority}, ")?;
            write!(f, "{lasts}persistent, {options:?}, {flags:?}")
        });
        let ending = match handle {
            Some(handle) => {
                let name = if flags.is_empty() { "put" } else { "put in a group" };
                self.client
                    .run(Terms::new(name, &detail), &mut Put::new(handle, md, pmo, data))
                    .await
            }
            None => {
                let mut call = Put1::new(od.set_object_name(QUEUES[queue]), md, pmo, data);
                self.client.run(Terms::new("put1", &detail), &mut call).await
            }
        };
        self.note_put(message, options, &ending, ending.fate());
        (message, ending.result.is_ok())
    }

    fn note_put(&mut self, number: usize, options: PutOptions, ending: &Ending, fate: Fate) {
        let is_syncpoint = options.contains(PutOptions::SYNCPOINT);
        let joined = (is_syncpoint && fate == Fate::Done).then(|| self.unit().unit);
        let mut world = self.application.shared.borrow_mut();
        let history = &mut world.history;
        let message = &mut history.messages[number];
        let is_unanswered = options.contains(PutOptions::ASYNC_RESPONSE)
            && (is_syncpoint || !message.is_persistent)
            && fate == Fate::Done;
        self.unanswered += i32::from(is_unanswered);
        message.is_unconfirmed = is_unanswered && !message.is_persistent;
        let ended = if fate == Fate::Done && !is_unanswered { ending.ended } else { Moment::NEVER };
        message.put_ended = ended;
        if let Some(work) = &mut self.work {
            work.has_unanswered_put |= is_unanswered && is_syncpoint && message.is_persistent;
        }
        if let Some(unit) = joined {
            message.unit = unit;
            log!(world, "link {} has m{number} in u{unit}", self.client.link);
        } else if !is_syncpoint {
            let unit = &mut history.units[message.unit];
            (unit.fate, unit.commit_began, unit.ended) = (fate, ending.began, ended);
        }
    }
}
