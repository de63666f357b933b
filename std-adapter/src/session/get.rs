//! Gets that size their own buffer, and that lose nothing when cancelled.
//!
//! A get's arguments live in the session, not in its future. When the future is dropped, the get is
//! brought to an orderly end, and a message that it still brings is held for the next get that
//! would have received it.

use std::sync::Arc;

use mqlet_core::client::{Cause, Reply, Sink};
use mqlet_core::mqi::{GetOptions, Gmo, Md, Name, Reason};

use super::{Session, lock};
use crate::channel::{Destination, Verb};
use crate::driver::{Arguments, Socket};
use crate::queue::Key;
use crate::sets::{Members, Turn};
use crate::{Error, Get, Message, Queue, QueueSet, Result};

/// A [`Sink`] that grows to the message's length once that is known.
pub struct Buffer {
    bytes: Vec<u8>,
    limit: usize,
}

impl Buffer {
    /// One for a message of at most `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { bytes: Vec::new(), limit }
    }

    /// What it has received.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl Sink for Buffer {
    fn capacity(&self) -> usize {
        self.limit
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        if self.bytes.len() != total {
            // Zeroed pages cost nothing until data reaches them.
            self.bytes = vec![0; total];
        }
        &mut self.bytes[offset..]
    }

    fn contents(&self) -> &[u8] {
        &self.bytes
    }
}

/// How a get takes its message.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taking {
    Browse,
    UnderSyncpoint,
    Outright,
}

impl Taking {
    fn of(options: GetOptions) -> Self {
        if options.intersects(GetOptions::LEAVES_MESSAGE) {
            Self::Browse
        } else if options.contains(GetOptions::SYNCPOINT) {
            Self::UnderSyncpoint
        } else {
            Self::Outright
        }
    }
}

/// Where a get takes its message from.
enum Origin {
    One([(Key, Name); 1]),
    Any(Arc<Members>, Turn),
}

impl Origin {
    fn queues(&self) -> &[(Key, Name)] {
        match self {
            Self::One(queue) => queue,
            Self::Any(members, _) => &members.queues,
        }
    }
}

pub(super) struct Pending {
    origin: Origin,
    md: Md,
    gmo: Gmo,
    buffer: Buffer,
}

/// How a get ended, and on which of its queues.
type Got = (Option<usize>, Result<Option<Message>>);

impl Pending {
    fn call(&mut self) -> (Option<Key>, Verb<'_>) {
        let (key, among) = match &mut self.origin {
            Origin::One([(key, _)]) => (Some(*key), None),
            Origin::Any(members, turn) => (None, Some((&**members, turn))),
        };
        let data = Destination::new(&mut self.buffer, Arguments::Kept);
        (key, Verb::Get { md: &mut self.md, gmo: &mut self.gmo, data, among })
    }

    fn end(self, result: Result<Reply>) -> Got {
        let source = match self.origin {
            Origin::One(_) => Some(0),
            Origin::Any(members, turn) => {
                let source = turn.source;
                *lock(&members.turn) = turn;
                source
            }
        };
        let result = match result {
            Ok(Reply { warning, length }) => {
                Ok(Some(Message::received(self.md, self.buffer.bytes, warning, length)))
            }
            Err(error) if error.reason() == Reason::NO_MSG_AVAILABLE => Ok(None),
            Err(error) => Err(error),
        };
        (source, result)
    }
}

/// A message that a cancelled get brought, or the doubt that it left.
pub(super) struct Held {
    taking: Taking,
    key: Key,
    queue: Name,
    result: Result<Message>,
}

impl Held {
    /// Whether it is for a get on this handle. A browse cursor belongs to one handle alone.
    fn is_for(&self, &(key, name): &(Key, Name)) -> bool {
        self.key == key || (self.queue == name && self.taking != Taking::Browse)
    }

    fn suits(&self, get: &Get) -> bool {
        let Ok(message) = &self.result else { return true };
        let may_cut = get.gmo.options().contains(GetOptions::ACCEPT_TRUNCATED_MSG);
        let is_cut = message.warning() == Some(Reason::TRUNCATED_MSG_ACCEPTED);
        get.selects(message.descriptor()) && (may_cut || !is_cut)
    }
}

impl<S> Drop for Session<S> {
    fn drop(&mut self) {
        for held in self.held.iter().filter(|held| held.taking == Taking::Outright) {
            if let Ok(message) = &held.result {
                let (queue, id) = (held.queue, message.id());
                tracing::error!(%queue, %id, "a message that a cancelled get removed is lost");
            }
        }
    }
}

impl<S: Socket> Session<S> {
    pub async fn get(&mut self, queue: &Queue, get: &Get) -> Result<Option<Message>> {
        let on_queue = |error: Error| error.during("get from", queue.name);
        self.channel.handle(queue.key).map_err(on_queue)?;
        self.get_from(Origin::One([(queue.key, queue.name)]), get).await.1.map_err(on_queue)
    }

    pub async fn get_any(&mut self, set: &QueueSet, get: &Get) -> Result<Option<(usize, Message)>> {
        let turn = lock(&set.0.turn).clone();
        let (source, result) = self.get_from(Origin::Any(set.0.clone(), turn), get).await;
        lock(&set.0.turn).source = source;
        Ok(source.zip(result?))
    }

    async fn get_from(&mut self, origin: Origin, get: &Get) -> Got {
        let mut gmo = get.gmo.clone();
        let mut options = gmo.options();
        if options.intersects(GetOptions::SYNCPOINT | GetOptions::SYNCPOINT_IF_PERSISTENT) {
            return (None, Err(super::put::syncpoint_option()));
        }
        let is_browse = Taking::of(options) == Taking::Browse;
        if let Some(failure) = self.handover.failure.take_if(|_| !is_browse) {
            return (None, Err(failure));
        }
        let is_guarded = !is_browse && !options.contains(GetOptions::NO_SYNCPOINT);
        let hands_over = is_guarded && S::YIELDS && !self.is_in_transaction;
        options.set(GetOptions::SYNCPOINT, hands_over || (is_guarded && self.is_in_transaction));
        gmo.set_options(options);

        // A message that is held in the application's unit of work is not ours to commit.
        let mut held = None;
        if !hands_over || self.handover.owns_work {
            held = self.take_held(origin.queues(), Taking::of(options), get);
        }
        let (queue, members) = match &origin {
            Origin::One([(_, name)]) => (*name, None),
            Origin::Any(members, _) => (Name::BLANK, Some(members.clone())),
        };
        let (source, result) = match held {
            Some(got) => got,
            None => {
                let released = if is_browse { Ok(()) } else { self.release_work().await };
                let claim = |()| if hands_over { self.claim_work() } else { Ok(()) };
                if let Err(error) = released.and_then(claim) {
                    return (None, Err(error));
                }
                let buffer = Buffer::new(get.limit);
                self.pending = Some(Pending { origin, md: get.md.clone(), gmo, buffer });
                self.run_pending().await
            }
        };
        match &result {
            Ok(Some(message)) if hands_over => {
                let queue = members.zip(source).map_or(queue, |(set, at)| set.queues[at].1);
                (source, self.hand_over(queue, message).await.and(result))
            }
            _ => (source, result),
        }
    }

    async fn run_pending(&mut self) -> Got {
        let Some((key, verb)) = self.pending.as_mut().map(Pending::call) else {
            return (None, Ok(None));
        };
        let result = self.channel.call(key, verb).await;
        let limit = self.channel.driver.connection.agreement().message_size;
        let result = result.map_err(|error| match error.cause() {
            Cause::BufferTooShort { needed } if needed > limit => {
                let cure = format!("the channel takes at most {limit}, so raise its MAXMSGL");
                let detail = format!("{}; {cure}", error.detail());
                error.explained(detail)
            }
            _ => error,
        });
        self.pending.take().map_or((None, Ok(None)), |pending| pending.end(result))
    }

    /// Ends a get whose future was dropped.
    pub(super) async fn settle_get(&mut self) {
        if self.channel.driver.left_behind() != Some(Arguments::Kept) {
            self.pending = None;
        }
        let Some(pending) = &self.pending else { return };
        let (taking, queues) =
            (Taking::of(pending.gmo.options()), pending.origin.queues().to_vec());
        let (source, result) = self.run_pending().await;
        // A failure that changed nothing will meet the next get as well, if it still holds.
        let result =
            result.transpose().filter(|got| got.as_ref().err().is_none_or(Error::is_in_doubt));
        if let (Some(result), Some(&(key, queue))) = (result, queues.get(source.unwrap_or(0))) {
            self.held.push(Held { taking, key, queue, result });
            self.declare_withholding();
        }
    }

    fn take_held(&mut self, queues: &[(Key, Name)], taking: Taking, get: &Get) -> Option<Got> {
        if self.held.is_empty() {
            return None;
        }
        if taking == Taking::Browse && !get.gmo.options().contains(GetOptions::BROWSE_NEXT) {
            queues.iter().for_each(|&(key, _)| self.forget_browsed(key));
        }
        if !self.channel.is_work_alive() {
            _ = self.forget_uncommitted();
        }
        let (index, source) = self.held.iter().enumerate().find_map(|(index, held)| {
            let source = queues.iter().position(|queue| held.is_for(queue))?;
            (held.taking == taking && held.suits(get)).then_some((index, source))
        })?;
        let held = self.held.remove(index);
        self.declare_withholding();
        Some((Some(source), held.result.map(Some)))
    }

    pub(super) fn is_withholding(&self) -> bool {
        self.held.iter().any(|held| held.taking == Taking::UnderSyncpoint)
    }

    fn declare_withholding(&mut self) {
        let is_withholding = self.is_withholding();
        self.channel.driver.connection.set_withholding(is_withholding);
    }

    /// Lets go of the messages that a backout returns to their queues. Says if there were any.
    pub(super) fn forget_uncommitted(&mut self) -> bool {
        let before = self.held.len();
        self.held.retain(|held| held.taking != Taking::UnderSyncpoint);
        self.declare_withholding();
        self.held.len() != before
    }

    pub(super) fn forget_browsed(&mut self, key: Key) {
        self.held.retain(|held| held.taking != Taking::Browse || held.key != key);
    }

    /// The messages that are held and are on no queue any more.
    pub(super) fn take_unclaimed(&mut self) -> Vec<Message> {
        let unclaimed = self.held.extract_if(.., |held| held.taking == Taking::Outright);
        unclaimed.filter_map(|held| held.result.ok()).collect()
    }
}
