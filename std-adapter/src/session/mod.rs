//! What a client does beyond single MQI calls: messages, transactions, and the chores that
//! dropped handles and cancelled futures leave behind.

#[cfg_attr(not(feature = "tokio"), expect(dead_code, reason = "only futures are cancelled"))]
pub(crate) mod cancelled;
mod get;
mod handover;
mod list;
mod objects;
mod put;
mod xa;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mqlet_core::client::{Cause, Reply, UnitOfWork};
use mqlet_core::mqi::{Name, Reason};

use self::cancelled::Cancelled;
pub use self::get::Buffer;
use self::get::{Held, Pending};
use self::handover::Handover;
pub(crate) use self::put::Target;
use crate::channel::{Channel, Verb};
use crate::driver::{Arguments, Socket};
use crate::queue::Key;
use crate::{Error, Result, Settings};

/// What destructors ask for. They cannot wait for the session, so this has a lock of its own.
#[derive(Default)]
pub(crate) struct Chores {
    pub closing: Vec<Key>,
    pub backs_out: bool,
    /// The application is about to use the unit of work.
    pub releases_work: bool,
    pub cancelled: Cancelled,
}

/// Locks a mutex whose contents stay sound across a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Session<S> {
    pub channel: Channel<S>,
    pub chores: Arc<Mutex<Chores>>,
    /// Whether puts and gets are under syncpoint.
    pub is_in_transaction: bool,
    /// The arguments of the get in flight.
    pending: Option<Pending>,
    /// What cancelled gets brought, oldest first.
    held: Vec<Held>,
    handover: Handover,
    /// The call in flight is a request that is out.
    awaits_reply: bool,
}

/// A session in a call. It is cleaned up even if the call is cancelled or panics.
pub(crate) struct Entered<'a, S: Socket, W: Fn()> {
    pub session: &'a mut Session<S>,
    /// Has the keeper finish what is left.
    pub wake: W,
    /// The application's own call has begun, and has not ended.
    pub is_in_call: bool,
}

impl<S: Socket, W: Fn()> Drop for Entered<'_, S, W> {
    fn drop(&mut self) {
        self.session.channel.abandon();
        let is_aside = std::mem::take(&mut self.session.channel.is_aside);
        if self.is_in_call {
            self.session.note_cancelled(is_aside);
        }
        if self.session.channel.driver.left_behind().is_some() {
            (self.wake)();
        }
    }
}

impl<S: Socket> Session<S> {
    pub async fn connect(settings: &Settings) -> Result<Self> {
        Ok(Self {
            channel: Channel::connect(settings).await?,
            chores: Arc::default(),
            is_in_transaction: false,
            pending: None,
            held: Vec::new(),
            handover: Handover::default(),
            awaits_reply: false,
        })
    }

    /// Whether [`tidy`](Self::tidy) has anything to do.
    pub fn is_untidy(&self) -> bool {
        let chores = lock(&self.chores);
        chores.backs_out
            || chores.releases_work
            || self.has_idle_work()
            || !chores.closing.is_empty()
            || self.pending.is_some()
            || self.channel.driver.left_behind().is_some()
    }

    /// Whether the session's own unit of work has outlived its message.
    fn has_idle_work(&self) -> bool {
        self.handover.owns_work && !self.is_withholding()
    }

    /// Runs before every call. Cancelling it forgets nothing.
    pub async fn tidy(&mut self) {
        if self.is_untidy() {
            // Rare, and large as a future.
            Box::pin(self.do_chores()).await;
        }
    }

    async fn do_chores(&mut self) {
        if self.channel.driver.left_behind() == Some(Arguments::Gone) {
            let result = self.channel.collect().await;
            if let Some(result) = self.handover.confirm(result) {
                self.note_collected(result.map(drop));
            }
        }
        self.settle_get().await;
        if lock(&self.chores).releases_work || self.has_idle_work() {
            // A backout that fails leaves the unit of work doomed, and is tried again.
            _ = self.release_work().await;
            lock(&self.chores).releases_work = false;
        }
        if lock(&self.chores).backs_out {
            // A backout that fails leaves the unit of work doomed.
            _ = self.back_out().await;
            lock(&self.chores).backs_out = false;
        }
        loop {
            let Some(key) = lock(&self.chores).closing.last().copied() else { break };
            self.channel.release(key).await;
            self.forget_browsed(key);
            lock(&self.chores).closing.retain(|&other| other != key);
        }
    }

    /// Does the chores and the heartbeats of a client that nobody is calling.
    pub async fn keep(&mut self) {
        self.tidy().await;
        self.channel.driver.idle().await;
    }

    pub fn begin(&mut self) -> Result<()> {
        if self.channel.driver.connection.is_managed() {
            let detail = "a transaction manager has the connection";
            return Err(
                Error::misuse(Reason::ENVIRONMENT_ERROR, detail).during("begin", Name::BLANK)
            );
        }
        if self.is_in_transaction || self.channel.unit_of_work() != UnitOfWork::None {
            let detail = "a transaction or a unit of work is open already";
            return Err(Error::misuse(Reason::UOW_IN_PROGRESS, detail).during("begin", Name::BLANK));
        }
        self.is_in_transaction = true;
        Ok(())
    }

    pub async fn commit(&mut self) -> Result<()> {
        if self.channel.unit_of_work() != UnitOfWork::None {
            self.end_unit(Verb::Commit { waits: true }).await?;
        }
        self.is_in_transaction = false;
        Ok(())
    }

    pub async fn back_out(&mut self) -> Result<()> {
        self.is_in_transaction = false;
        if self.channel.unit_of_work() == UnitOfWork::None {
            return Ok(());
        }
        self.channel.doom();
        match self.end_unit(Verb::Backout).await {
            // The queue manager backs out a connection that has ended.
            Err(error) if self.channel.driver.connection.is_connected() => Err(error),
            _ => Ok(()),
        }
    }

    pub async fn end_unit(&mut self, verb: Verb<'_>) -> Result<Reply> {
        // Nobody has seen these messages, so they must go back to their queues.
        if self.forget_uncommitted() {
            self.channel.doom();
        }
        self.channel.call(None, verb).await
    }

    pub async fn disconnect(&mut self) -> Result<()> {
        // Only a guard that was leaked gets us here, and that is no request to commit.
        if self.is_in_transaction && !self.channel.driver.connection.is_managed() {
            self.back_out().await?;
        }
        self.release_work().await?;
        let result = self.channel.call(None, Verb::Disconnect).await;
        let result = self.handover.failure.take().map_or(result, Err);
        let unclaimed = self.take_unclaimed();
        if unclaimed.is_empty() {
            return result.map(drop);
        }
        let detail = "cancelled gets removed messages that nobody took; this error holds them";
        let error =
            result.err().unwrap_or(Error::new(Reason::READ_AHEAD_MSGS, Cause::Abandoned, ""));
        Err(error.explained(detail).during("disconnect", Name::BLANK).with_unclaimed(unclaimed))
    }
}
