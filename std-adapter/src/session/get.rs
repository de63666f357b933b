//! Gets that size their own buffer, and that lose nothing when cancelled.
//!
//! A get's arguments live in the session, not in its future. When the future is dropped, the get is
//! brought to an orderly end, and a message that it still brings is held for the next get that
//! would have received it.

use mqlet_core::client::{Reply, Sink};
use mqlet_core::mqi::{GetOptions, Gmo, Md, Name, Reason};

use super::Session;
use crate::channel::{Destination, Verb};
use crate::driver::{Arguments, Socket};
use crate::queue::Key;
use crate::{Error, Get, Message, Queue, Result};

/// Grows to the message's length once that is known. The core has checked it against the limit.
struct Buffer {
    bytes: Vec<u8>,
    limit: usize,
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

/// How a get takes its message, and from where.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taking {
    /// The cursor belongs to one handle.
    Browse(Key),
    UnderSyncpoint(Name),
    Outright(Name),
}

impl Taking {
    fn of(queue: &Queue, options: GetOptions) -> Self {
        let browses = GetOptions::BROWSE_FIRST
            | GetOptions::BROWSE_NEXT
            | GetOptions::BROWSE_MSG_UNDER_CURSOR
            | GetOptions::UNLOCK;
        if options.intersects(browses) {
            Self::Browse(queue.key)
        } else if options.contains(GetOptions::SYNCPOINT) {
            Self::UnderSyncpoint(queue.name)
        } else {
            Self::Outright(queue.name)
        }
    }
}

pub(super) struct Pending {
    key: Key,
    taking: Taking,
    md: Md,
    gmo: Gmo,
    buffer: Buffer,
}

impl Pending {
    fn verb(&mut self) -> Verb<'_> {
        let data = Destination::new(&mut self.buffer);
        Verb::Get { md: &mut self.md, gmo: &mut self.gmo, data, arguments: Arguments::Kept }
    }

    fn into_message(self, result: Result<Reply>) -> Result<Option<Message>> {
        match result {
            Ok(Reply { warning, length }) => {
                Ok(Some(Message::received(self.md, self.buffer.bytes, warning, length)))
            }
            Err(error) if error.reason() == Reason::NO_MSG_AVAILABLE => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// A message that a cancelled get brought, or the doubt that it left.
pub(super) struct Held {
    taking: Taking,
    result: Result<Message>,
}

impl<S: Socket> Session<S> {
    pub async fn get(&mut self, queue: &Queue, get: &Get) -> Result<Option<Message>> {
        let mut gmo = get.gmo.clone();
        let mut options = gmo.options();
        let syncpoint = GetOptions::SYNCPOINT | GetOptions::SYNCPOINT_IF_PERSISTENT;
        if options.intersects(syncpoint) {
            return Err(super::put::syncpoint_option().during("get from", queue.name));
        }
        if self.is_in_transaction
            && !options.contains(GetOptions::NO_SYNCPOINT)
            && Taking::of(queue, options) != Taking::Browse(queue.key)
        {
            options |= GetOptions::SYNCPOINT;
        }
        gmo.set_options(options);
        let taking = Taking::of(queue, options);
        self.channel.handle(queue.key).map_err(|error| error.during("get from", queue.name))?;
        if let Some(result) = self.take_held(taking, get) {
            return result.map(Some);
        }
        let buffer = Buffer { bytes: Vec::new(), limit: get.limit };
        self.pending = Some(Pending { key: queue.key, taking, md: get.md.clone(), gmo, buffer });
        self.run_pending().await
    }

    async fn run_pending(&mut self) -> Result<Option<Message>> {
        let Some(pending) = &mut self.pending else { return Ok(None) };
        let result = self.channel.call(Some(pending.key), pending.verb()).await;
        self.pending.take().map_or(Ok(None), |pending| pending.into_message(result))
    }

    /// Ends a get whose future was dropped.
    pub(super) async fn settle_get(&mut self) {
        let Some(Pending { taking, .. }) = self.pending else { return };
        if self.channel.driver.left_behind() != Some(Arguments::Kept) {
            self.pending = None;
            return;
        }
        // A failure that changed nothing will meet the next get as well, if it still holds.
        let result = self.run_pending().await.transpose();
        if let Some(result) = result.filter(|got| got.as_ref().err().is_none_or(Error::is_in_doubt))
        {
            self.held.push(Held { taking, result });
            self.declare_withholding();
        }
    }

    fn take_held(&mut self, taking: Taking, get: &Get) -> Option<Result<Message>> {
        if self.held.is_empty() {
            return None;
        }
        let options = get.gmo.options();
        if let Taking::Browse(key) = taking
            && !options.contains(GetOptions::BROWSE_NEXT)
        {
            self.forget_browsed(key);
        }
        if !self.channel.is_work_alive() {
            _ = self.forget_uncommitted();
        }
        let may_cut = options.contains(GetOptions::ACCEPT_TRUNCATED_MSG);
        let suits = |message: &Message| {
            let is_cut = message.warning() == Some(Reason::TRUNCATED_MSG_ACCEPTED);
            get.selects(message.descriptor()) && (may_cut || !is_cut)
        };
        let index = self.held.iter().position(|held| {
            held.taking == taking && held.result.as_ref().ok().is_none_or(suits)
        })?;
        let held = self.held.remove(index);
        self.declare_withholding();
        Some(held.result)
    }

    fn declare_withholding(&mut self) {
        let is_uncommitted = |held: &Held| matches!(held.taking, Taking::UnderSyncpoint(_));
        self.channel.driver.connection.set_withholding(self.held.iter().any(is_uncommitted));
    }

    /// Lets go of the messages that a backout returns to their queues. Says if there were any.
    pub(super) fn forget_uncommitted(&mut self) -> bool {
        let before = self.held.len();
        self.held.retain(|held| !matches!(held.taking, Taking::UnderSyncpoint(_)));
        self.declare_withholding();
        self.held.len() != before
    }

    pub(super) fn forget_browsed(&mut self, key: Key) {
        self.held.retain(|held| held.taking != Taking::Browse(key));
    }

    /// The messages that are held and are on no queue any more.
    pub(super) fn take_unclaimed(&mut self) -> Vec<Message> {
        let unclaimed = self.held.extract_if(.., |held| matches!(held.taking, Taking::Outright(_)));
        unclaimed.filter_map(|held| held.result.ok()).collect()
    }
}
