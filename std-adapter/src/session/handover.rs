//! Gets outside a transaction, for a client whose calls can be cancelled.
//!
//! A message that has left its queue must not wait in memory for a caller who may never come back.
//! So such a get runs in a unit of work of the session's own, and the commit is written in the very
//! poll that returns the message. Waiting for its answer would open the same gap again, so the
//! answer is collected later.

use mqlet_core::client::{Reply, UnitOfWork};
use mqlet_core::mqi::{Id, Name, Reason};

use super::Session;
use crate::channel::Verb;
use crate::driver::Socket;
use crate::{Error, Message, Result};

#[derive(Default)]
pub(super) struct Handover {
    /// The unit of work is the session's own, and holds at most a message that nobody has seen.
    pub owns_work: bool,
    /// The message whose commit awaits its answer.
    unconfirmed: Option<(Name, Id)>,
    /// A commit that failed, for the next get or the disconnect to report.
    pub failure: Option<Error>,
}

impl Handover {
    /// Takes the result of a call that was left behind, or gives it back if it is another's.
    pub fn confirm(&mut self, result: Result<Reply>) -> Option<Result<Reply>> {
        let Some((queue, id)) = self.unconfirmed.take() else { return Some(result) };
        if let Err(error) = result {
            let detail = format!("{}; message {id}, already got, may come again", error.detail());
            let error = Error::new(error.reason(), error.cause(), detail).in_doubt();
            let error = error.during("confirm the last get from", queue);
            tracing::warn!(%error, "in doubt");
            (self.failure, self.owns_work) = (Some(error), true);
        }
        None
    }
}

impl<S: Socket> Session<S> {
    /// Fails if the commit would take the application's own work with it.
    pub(super) fn claim_work(&mut self) -> Result<()> {
        if self.channel.unit_of_work() != UnitOfWork::None
            || self.channel.driver.connection.is_managed()
        {
            let detail = "the unit of work is in use, so a cancelled get could lose its message; \
                          end it first, or accept that with GetOptions::NO_SYNCPOINT";
            return Err(Error::misuse(Reason::UOW_IN_PROGRESS, detail));
        }
        self.handover.owns_work = true;
        Ok(())
    }

    /// Removes the message for good. The caller must return it without another `await`.
    pub(super) async fn hand_over(&mut self, queue: Name, message: &Message) -> Result<()> {
        let result = match self.end_unit(Verb::Commit { waits: false }).await {
            // It goes back to its queue.
            Err(error) if !error.is_in_doubt() => return Err(error),
            result => result,
        };
        (self.handover.owns_work, self.handover.unconfirmed) = (false, Some((queue, message.id())));
        if self.channel.driver.left_behind().is_none() {
            self.handover.confirm(result);
        }
        Ok(())
    }

    /// Frees the unit of work for others, and returns any message in it to its queue.
    pub(crate) async fn release_work(&mut self) -> Result<()> {
        if self.handover.owns_work {
            self.channel.is_aside = true;
            let result = self.back_out().await;
            self.channel.is_aside = false;
            result?;
            self.handover.owns_work = false;
        }
        Ok(())
    }
}
