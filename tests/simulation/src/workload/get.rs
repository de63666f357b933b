//! Gets: the first message, a certain one, browsing, whole groups, and from any queue.

use std::fmt;

use mqlet_core::client::{Cause, Get, GetAny, Object};
use mqlet_core::mqi::{GetOptions, Gmo, Md, Persistence, Reason, UNLIMITED};

use super::Session;
use super::payload::Stream;
use crate::client::{Ending, Terms};
use crate::history::{Fate, Finding, LONGEST_MESSAGE, Look, Wish, correl_id};

/// How long a get from several queues may look at each before the next, in milliseconds.
const POLL_SLICE: u64 = 100;

const BROWSING: GetOptions = GetOptions::BROWSE_FIRST.union(GetOptions::BROWSE_NEXT);

/// The handle or handles of a get.
enum From<'a> {
    One(usize, &'a mut Object),
    Any(&'a mut [Object]),
}

struct Found {
    message: usize,
    md: Md,
    /// More of its group must follow.
    goes_on: bool,
}

impl Session<'_> {
    pub(super) async fn get(&mut self) {
        let count = self.world().history.messages.len();
        let wanted = (count > 0 && self.one_in(4)).then(|| count - 1 - self.below(count.min(5)));
        // Those of the outbox have no id to be asked by.
        let wanted = wanted.filter(|&it| self.world().history.messages[it].sender.is_some());
        let queue = wanted.map(|wanted| self.world().history.messages[wanted].queue);
        let queue = queue.unwrap_or_else(|| self.any_queue());
        let options = match self.joins_unit() {
            true if self.one_in(5) => GetOptions::SYNCPOINT_IF_PERSISTENT,
            true => GetOptions::SYNCPOINT,
            false => GetOptions::NONE,
        };
        let Some(mut handle) = self.take_handle(queue).await else { return };
        let wish = wanted.map_or(Wish::First, Wish::This);
        self.look("get", From::One(queue, &mut handle), wish, options).await;
        self.handles[queue] = Some(handle);
    }

    /// Browses a few messages, and may take the last.
    pub(super) async fn browse(&mut self) {
        let queue = self.any_queue();
        let Some(mut handle) = self.take_handle(queue).await else { return };
        let (mut seen, mut priority) = (Vec::new(), i32::MAX);
        let (mut wish, mut options) = (Wish::First, GetOptions::BROWSE_FIRST);
        while let Some(Found { message, md, .. }) =
            self.look("browse", From::One(queue, &mut handle), wish, options).await
        {
            let goes_forward = !seen.contains(&message) && md.priority() <= priority;
            require!(self.world(), InOrder, goes_forward, "a cursor went back to m{message}");
            seen.push(message);
            (priority, wish, options) = (md.priority(), Wish::Next, GetOptions::BROWSE_NEXT);
            if self.one_in(3) {
                let mut options = GetOptions::MSG_UNDER_CURSOR;
                options.set(GetOptions::SYNCPOINT, self.joins_unit());
                let from = From::One(queue, &mut handle);
                let taken = self.look("get under the cursor", from, Wish::Next, options).await;
                let is_same = taken.is_none_or(|taken| taken.message == message);
                require!(self.world(), InOrder, is_same, "m{message} was not under the cursor");
                break;
            }
        }
        self.handles[queue] = Some(handle);
    }

    /// Takes one message or one whole group, from one queue or from any.
    pub(super) async fn get_in_logical_order(&mut self) {
        let (queues, has_groups) = {
            let world = self.world();
            (world.plan.queues, world.plan.has_groups)
        };
        while self.logical_handles.len() < queues {
            let Some(handle) = self.open(self.logical_handles.len()).await else { return };
            self.logical_handles.push(handle);
        }
        let mut handles = std::mem::take(&mut self.logical_handles);
        let mut options = GetOptions::LOGICAL_ORDER;
        options.set(GetOptions::SYNCPOINT, has_groups || self.joins_unit());
        let queue = (has_groups && self.one_in(3)).then(|| self.any_queue());
        let mut last: Option<Found> = None;
        loop {
            let (name, from) = match queue {
                Some(queue) => ("get in a group", From::One(queue, &mut handles[queue])),
                None => ("get from any", From::Any(&mut handles)),
            };
            let wish = if last.is_some() { Wish::Next } else { Wish::FirstLogical };
            let found = self.look(name, from, wish, options).await;
            match (&last, &found) {
                (Some(_), None) => self.note_partial(),
                (Some(last), Some(Found { message, md, .. })) => {
                    let follows = md.group_id() == last.md.group_id()
                        && md.msg_seq_number() == last.md.msg_seq_number() + 1;
                    require!(self.world(), InOrder, follows, "m{message} is not next in its group");
                }
                (None, _) => {}
            }
            last = found.filter(|found| found.goes_on);
            if last.is_none() {
                break;
            }
        }
        self.logical_handles = handles;
    }

    /// One get, with a wait and a buffer of the seed's choice.
    async fn look(
        &mut self,
        name: &'static str,
        from: From<'_>,
        wish: Wish,
        mut options: GetOptions,
    ) -> Option<Found> {
        self.client.is_connected().then_some(())?;
        let may_wait = !options.contains(GetOptions::MSG_UNDER_CURSOR) && self.one_in(2);
        let wait = if may_wait { self.pick(&[5, 30, 30, 250, 900, 900, 7_000]) } else { 0 };
        let is_interrupted = may_wait && self.one_in(5);
        let room = if self.one_in(8) { self.pick(&[8, 600]) } else { LONGEST_MESSAGE };
        options.set(GetOptions::WAIT, may_wait);
        options.set(GetOptions::ACCEPT_TRUNCATED_MSG, self.one_in(2));
        options.set(GetOptions::FAIL_IF_QUIESCING, self.one_in(2));
        let (mut md, mut gmo) = (Md::new(), Gmo::new());
        gmo.set_version(2).set_options(options);
        gmo.set_wait_interval(if is_interrupted { UNLIMITED } else { wait });
        md.set_version(2);
        if let Wish::This(message) = wish {
            md.set_correl_id(correl_id(message));
        }
        let queue = if let From::One(queue, _) = from { Some(queue) } else { None };
        let detail = fmt::from_fn(|f| {
            queue.map_or(Ok(()), |queue| write!(f, "from q{queue}, "))?;
            if let Wish::This(message) = wish {
                write!(f, "only m{message}, ")?;
            }
            write!(f, "{room} bytes, {wait} ms, {options:?}")
        });
        let terms = Terms { wait: wait as u64, is_interrupted, ..Terms::new(name, &detail) };
        let mut data = Stream::new(&mut self.world(), vec![0; room]);
        let ending = match from {
            From::One(_, handle) => {
                self.client.run(terms, &mut Get::new(handle, &mut md, &mut gmo, &mut data)).await
            }
            From::Any(handles) => {
                let mut call =
                    GetAny::new(handles, &mut self.rotation, &mut md, &mut gmo, &mut data);
                self.client.run(terms, &mut call).await
            }
        };

        let finding = match ending.result {
            Ok(reply) => {
                let is_seen = !ending.was_cancelled;
                require!(self.world(), TrueOutcome, is_seen, "a get that was given up is done");
                let is_whole = reply.length <= room;
                let is_told = options.contains(GetOptions::ACCEPT_TRUNCATED_MSG)
                    && reply.warning == Reason::TRUNCATED_MSG_ACCEPTED;
                require!(self.world(), Intact, is_whole != is_told, "{room} bytes give {reply:?}");
                let source = queue.or(self.rotation.source()).expect("a message has a queue");
                let data = &data.bytes[..reply.length.min(room)];
                let message = self.world().recognize(source, &md, data, reply.length)?;
                self.note_found(message, options, &md, &ending)
            }
            Err(error) if error.reason == Reason::NO_MSG_AVAILABLE => Finding::Nothing,
            Err(error) if !self.client.is_connected() => {
                Finding::Broken { is_in_doubt: error.is_in_doubt() }
            }
            Err(error) => {
                let is_false = matches!(error.cause, Cause::BufferTooShort { needed } if needed as usize <= room);
                require!(self.world(), TrueOutcome, !is_false, "{room} bytes were enough");
                Finding::Failed
            }
        };
        let polling = if queue.is_none() { POLL_SLICE } else { 0 };
        let (began, ended, link) = (ending.began, ending.ended, Some(self.client.link));
        let slack = ending.delay.map(|delay| delay + polling);
        self.world().history.looks.push(Look { began, ended, link, queue, wish, finding, slack });
        let (Finding::Browsed(message) | Finding::Taken { message, .. }) = finding else {
            return None;
        };
        Some(Found { message, md, goes_on: gmo.group_status() == "G" })
    }

    fn note_found(
        &mut self,
        message: usize,
        options: GetOptions,
        md: &Md,
        ending: &Ending,
    ) -> Finding {
        let link = self.client.link;
        if options.intersects(BROWSING) {
            log!(self.world(), "link {link} sees m{message}");
            return Finding::Browsed(message);
        }
        let is_syncpoint = options.contains(GetOptions::SYNCPOINT)
            || (options.contains(GetOptions::SYNCPOINT_IF_PERSISTENT)
                && md.persistence() == Persistence::PERSISTENT);
        let unit = if is_syncpoint {
            self.unit().unit
        } else {
            let history = &mut self.world().history;
            let number = history.new_unit(Some(link));
            let unit = &mut history.units[number];
            (unit.fate, unit.end_began, unit.ended) = (Fate::Done, ending.began, ending.ended);
            number
        };
        log!(self.world(), "link {link} takes m{message} in u{unit}");
        if is_syncpoint && self.one_in(6) {
            self.spoil();
        }
        Finding::Taken { message, unit }
    }
}
