//! Sends numbered messages exactly once and in order, across crashes and commits in doubt.
//!
//! The sender has a queue of its own that holds one message, the *marker*, with the number of the
//! last message delivered. Each batch replaces the marker in the batch's own unit of work, so after
//! a break the marker tells whether the commit happened.
//!
//! Keep the messages and a [`Ledger`] in a store that survives a crash. At the start, and after any
//! error that closed the connection:
//!
//! 1. Call [`Client::resume_sender`](crate::Client::resume_sender). If it fails with 2042, an old
//!    connection still lives: try later.
//! 2. Save [`Sender::ledger`], and call [`Sender::saved`].
//! 3. Call [`Client::put_numbered`](crate::Client::put_numbered) for each message after
//!    [`Sender::last_put`], then [`Client::commit_batch`](crate::Client::commit_batch).
//! 4. Save the ledger, forget the messages up to [`Ledger::delivered`], and go back to 3.

use mqlet_core::client::UnitOfWork;
use mqlet_core::client::exactly_once::{self as core, Route};
pub use mqlet_core::client::exactly_once::{Conflict, Ledger};
use mqlet_core::mqi::{Id, Md};

use crate::channel::Verb;
use crate::driver::Socket;
use crate::queue::name;
use crate::session::Session;
use crate::{Parts, Result};

/// Sends the messages of one store. It outlives connections, and is resumed on each.
#[derive(Debug)]
pub struct Sender {
    inner: core::Sender,
    route: Route,
}

impl Sender {
    /// A sender to the queue `target`. `marker` is a local queue that nothing else uses.
    pub fn new(target: &str, marker: &str, ledger: Ledger) -> Result<Self> {
        let route = Route { target: name(target)?, marker: name(marker)? };
        Ok(Self { inner: core::Sender::new(ledger), route })
    }

    /// What to remember. A resume and a commit bring it up to date.
    pub fn ledger(&self) -> &Ledger {
        self.inner.ledger()
    }

    /// Says that the ledger, as the resume left it, is in the store. Until then a put fails.
    pub fn saved(&mut self) {
        self.inner.saved();
    }

    /// The number of the last message that is delivered or in the open batch.
    pub fn last_put(&self) -> u64 {
        self.inner.last_put()
    }
}

impl<S: Socket> Session<S> {
    pub(crate) async fn resume_sender(&mut self, sender: &mut Sender, last: u64) -> Result<()> {
        self.release_work().await?;
        // The batch that a break cut short is over, and the marker will tell how it ended.
        let is_lost =
            self.channel.unit_of_work() != UnitOfWork::None && !self.channel.is_work_alive();
        if is_lost && !self.is_in_transaction {
            self.back_out().await?;
        }
        self.channel.driver.idle().await;
        self.channel.restore(None).await?;
        let call = &mut sender.inner.resume(&sender.route, &self.channel.peer, last);
        let (action, queue) = ("resume the sender of", sender.route.marker);
        self.channel.call(None, Verb::Sender { call, action, queue }).await.map(drop)
    }

    pub(crate) async fn put_numbered(
        &mut self,
        sender: &mut Sender,
        number: u64,
        (mut md, data): (Md, Parts<'_>),
    ) -> Result<Id> {
        self.release_work().await?;
        let call = &mut sender.inner.put(number, &mut md, data);
        let (action, queue) = ("put to", sender.route.target);
        self.channel.call(None, Verb::Sender { call, action, queue }).await?;
        Ok(md.msg_id())
    }

    pub(crate) async fn commit_batch(&mut self, sender: &mut Sender) -> Result<()> {
        self.release_work().await?;
        let call = &mut sender.inner.commit();
        let (action, queue) = ("commit the batch for", sender.route.target);
        self.end_unit(Verb::Sender { call, action, queue }).await.map(drop)
    }
}
