//! Carrying on after a broken connection, where the settings ask for it.
//!
//! - A call that finds the connection broken makes a new one, and opens each object again.
//! - A unit of work that was open is doomed until the application backs out.
//! - A call that the break cut is made again only if it certainly did nothing, and is neither a
//!   put nor a commit. Any other fails with 2549.
//! - Under a transaction manager there is none of this, since a branch cannot move.

use std::time::Instant;

use mqlet_core::client::{Cause, DistributionList, Object, Reply, UnitOfWork};
use mqlet_core::mqi::{Reason, Rr, UNLIMITED};

use super::{Channel, Verb};
use crate::driver::Socket;
use crate::queue::Key;
use crate::settings::Reconnect;
use crate::{Error, Result};

/// A call that breaks every connection must end. A waiting get may outlive any number of them.
const MOST_REPEATS: u32 = 3;

impl<S: Socket> Channel<S> {
    pub(super) async fn call_across_breaks(
        &mut self,
        key: Option<Key>,
        verb: &mut Verb<'_>,
    ) -> Result<Reply> {
        let is_resuming = self.is_resuming();
        if !is_resuming {
            self.driver.refresh().await;
        }
        let result = match self.settings.reconnect {
            Some(_) if self.driver.connection.is_managed() => self.call_once(key, verb).await,
            // Rare, and large as a future.
            Some(_) => Box::pin(self.call_and_repeat(key, verb, is_resuming)).await,
            None => self.call_once(key, verb).await,
        };
        match result {
            Err(error)
                if error.reason() == Reason::NO_MSG_AVAILABLE
                    && verb.is_waiting_get()
                    && self.driver.interrupter.take() =>
            {
                Err(Error::interrupted())
            }
            result => result,
        }
    }

    async fn call_and_repeat(
        &mut self,
        key: Option<Key>,
        verb: &mut Verb<'_>,
        is_resuming: bool,
    ) -> Result<Reply> {
        let (start, wait) = (Instant::now(), wait_interval(verb, None));
        let mut repeats = 0;
        loop {
            match verb {
                _ if is_resuming => {}
                Verb::Disconnect => return self.call_once(key, verb).await,
                // The break has backed out already.
                Verb::Backout => {
                    return self.call_once(key, verb).await.or_else(|error| {
                        if self.is_broken_by(&error) { Ok(Reply::default()) } else { Err(error) }
                    });
                }
                // The unit of work went with the connection, and a new one cannot commit it.
                Verb::Commit { .. } if !self.driver.connection.is_connected() => {
                    if self.unit_of_work() == UnitOfWork::None {
                        return Ok(Reply::default());
                    }
                    self.doom();
                }
                // The handle went with the connection.
                Verb::Close { options } if options.is_empty() && self.is_stale(key) => {
                    key.and_then(|key| self.objects.remove(&key));
                    return Ok(Reply::default());
                }
                Verb::Get { among: Some((members, _)), .. } => {
                    self.restore(None).await?;
                    for &(key, _) in &members.queues {
                        // One that will not open counts as closed.
                        _ = self.reopen(key).await;
                    }
                }
                // The sender reconnects when it resumes.
                Verb::Sender { .. } => {}
                _ => self.restore(key).await?,
            }
            if repeats > 0 && wait != UNLIMITED {
                let left = i64::from(wait) - start.elapsed().as_millis() as i64;
                wait_interval(verb, Some(left.max(0) as i32));
            }
            let result = self.call_once(key, verb).await;
            wait_interval(verb, Some(wait));
            let error = match result {
                Err(error) if self.is_broken_by(&error) => error,
                result => return result,
            };
            repeats += 1;
            let has_patience = repeats <= MOST_REPEATS || verb.is_waiting_get();
            if is_resuming || error.is_in_doubt() || !verb.may_repeat() || !has_patience {
                let detail = error.detail();
                return Err(error.with_reason(Reason::CALL_INTERRUPTED).explained(detail));
            }
        }
    }

    /// Whether the object was opened on a connection that has ended.
    fn is_stale(&self, key: Option<Key>) -> bool {
        let is_connected = self.driver.connection.is_connected();
        let entry = key.and_then(|key| self.objects.get(&key));
        entry.is_some_and(|entry| !is_connected || entry.generation != self.generation)
    }

    fn is_broken_by(&self, error: &Error) -> bool {
        error.reason() == Reason::CONNECTION_BROKEN && !self.driver.connection.is_connected()
    }

    /// Makes sure of the connection, and of the object with this key.
    pub async fn restore(&mut self, key: Option<Key>) -> Result<()> {
        let Some(policy) = &self.settings.reconnect else { return Ok(()) };
        if !self.driver.connection.is_connected() && !self.driver.connection.is_managed() {
            let policy = policy.clone();
            self.reconnect(&policy).await?;
            for other in self.objects.keys().copied().collect::<Vec<_>>() {
                // One that will not open fails its own next call, and nobody else's.
                if let Err(error) = self.reopen(other).await {
                    tracing::warn!(%error, "cannot open an object again");
                }
            }
        }
        match key {
            Some(key) => self.reopen(key).await,
            None => Ok(()),
        }
    }

    async fn reconnect(&mut self, policy: &Reconnect) -> Result<()> {
        tracing::warn!("the connection is broken; reconnecting");
        self.lost_work = Some(self.unit_of_work());
        let give_up = Instant::now() + policy.timeout;
        let wanted = policy.same_queue_manager.then(|| self.peer.clone());
        for round in 0.. {
            if !self.driver.sleep(give_up.min(Instant::now() + policy.delay(round))).await {
                return Err(Error::interrupted());
            }
            self.is_aside = true;
            let dialled = self.driver.dial(&self.settings, wanted.as_ref()).await;
            self.is_aside = false;
            match dialled {
                Ok(answer) => {
                    (self.peer, self.endpoint) = answer;
                    break;
                }
                Err(error) if Instant::now() >= give_up || is_lasting(&error) => {
                    let detail = format!("{}, {}", error.reason(), error.detail());
                    return Err(error.with_reason(Reason::RECONNECT_FAILED).explained(detail));
                }
                Err(_) => {}
            }
        }
        self.generation += 1;
        if self.lost_work.take() != Some(UnitOfWork::None) {
            self.doom();
        }
        Ok(())
    }

    async fn reopen(&mut self, key: Key) -> Result<()> {
        let stale = self.objects.get_mut(&key).filter(|entry| entry.generation != self.generation);
        let Some(entry) = stale else { return Ok(()) };
        // A dynamic queue keeps its name, since others may send to it: it is opened if it has
        // survived, and made again if not.
        let (mut by_name, mut from_model) = (entry.od.clone(), entry.od.clone());
        by_name.set_object_name(entry.name);
        from_model.set_dynamic_q_name(entry.name);
        let (mut object, mut results) = (Object::new(), vec![Rr::new(); entry.list.len()]);
        let list = (!results.is_empty()).then(|| DistributionList::new(&entry.list, &mut results));
        let mut verb = Verb::Open { od: &mut by_name, options: entry.options, list };
        self.is_aside = true;
        let mut result = verb.run(&mut self.driver, &mut object).await;
        if entry.name != entry.od.object_name()
            && result.as_ref().is_err_and(|error| error.reason() == Reason::UNKNOWN_OBJECT_NAME)
        {
            verb = Verb::Open { od: &mut from_model, options: entry.options, list: None };
            result = verb.run(&mut self.driver, &mut object).await;
        }
        self.is_aside = false;
        result.map_err(|error| error.during("reopen", entry.name))?;
        (entry.object, entry.generation) = (object, self.generation);
        Ok(())
    }
}

/// Whether trying again cannot help, and may lock the account.
fn is_lasting(error: &Error) -> bool {
    error.reason() == Reason::NOT_AUTHORIZED || error.cause() == Cause::UnsafeTransport
}

/// The wait of a get, after changing it if `new` is given. Other calls have no limit.
fn wait_interval(verb: &mut Verb<'_>, new: Option<i32>) -> i32 {
    let Verb::Get { gmo, .. } = verb else { return UNLIMITED };
    gmo.set_wait_interval(new.unwrap_or(gmo.wait_interval())).wait_interval()
}
