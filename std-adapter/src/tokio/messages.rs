//! Messages one after another.

use std::ops::Deref;
use std::sync::Arc;

use futures_util::Stream;
use futures_util::stream::try_unfold;

use super::{Client, Transaction};
use crate::guards::Loan;
use crate::{Error, Get, Message, Queue, Reason, Result};

impl Client {
    /// The messages of a queue as they come, each in a transaction of its own.
    pub fn messages<'a>(&'a mut self, queue: &'a Queue) -> Messages<'a> {
        self.messages_with(queue, Get::new().wait_forever())
    }

    /// As [`messages`](Self::messages), for those that `get` selects. It ends when a get finds none.
    pub fn messages_with<'a>(&'a mut self, queue: &'a Queue, get: Get) -> Messages<'a> {
        Messages { waiting: Transaction { client: Loan::Borrowed(self), owner: None }, queue, get }
    }

    /// Reads every message of a queue opened with [`Access::BROWSE`](crate::Access::BROWSE), and
    /// removes none.
    pub fn browse<'a>(&'a mut self, queue: &'a Queue) -> Browse<'a> {
        Browse { client: self, queue, get: Get::new().browse_first() }
    }
}

/// Messages under syncpoint.
///
/// A connection has one unit of work, so each [`Delivery`] must end before the next can begin.
/// [`next`](Self::next) has the compiler check that, and [`into_stream`](Self::into_stream) checks
/// as it runs.
#[derive(Debug)]
#[must_use]
pub struct Messages<'a> {
    /// The transaction of the message to come. It outlives a cancelled `next`.
    waiting: Transaction<'a>,
    queue: &'a Queue,
    get: Get,
}

impl<'a> Messages<'a> {
    /// Waits for the next message.
    ///
    /// # Cancelling
    ///
    /// It is safe: a message that was on its way goes to the next call, or back to its queue if
    /// this is dropped.
    pub async fn next(&mut self) -> Result<Option<Delivery<'_>>> {
        if self.waiting.owner.is_none() {
            let owner = self.waiting.transaction().await?.owner.take();
            self.waiting.owner = owner;
        }
        let result = self.waiting.get_with(self.queue, &self.get).await;
        let transaction = Transaction {
            owner: self.waiting.owner.take(),
            client: Loan::Borrowed(&mut self.waiting),
        };
        Ok(result?.map(|message| Delivery { message, transaction }))
    }

    /// The messages as a [`Stream`], which ends after its first error.
    ///
    /// Polling it while its last delivery lives fails with 2128, so it suits `for_each` and `then`,
    /// and not `collect` or `buffered`. While it waits for a message, only polling it answers the
    /// queue manager's heartbeats.
    ///
    /// # Cancelling
    ///
    /// It is safe: a message that was on its way goes to the next poll, or back to its queue if the
    /// stream is dropped.
    pub fn into_stream(self) -> impl Stream<Item = Result<Delivery<'a>>> + Send + Unpin {
        Box::pin(try_unfold(self, |mut messages| async move {
            Ok(messages.next_shared().await?.map(|delivery| (delivery, messages)))
        }))
    }

    async fn next_shared(&mut self) -> Result<Option<Delivery<'a>>> {
        if Arc::get_mut(&mut self.waiting.keeper).is_none() {
            let detail = "commit or drop each delivery before you ask for the next";
            let error = Error::misuse(Reason::UOW_IN_PROGRESS, detail).without_advice();
            return Err(error.during("get from", self.queue.name));
        }
        Ok(self.next().await?.map(|Delivery { message, mut transaction }| {
            let client =
                Client { shared: transaction.shared.clone(), keeper: transaction.keeper.clone() };
            let transaction =
                Transaction { client: Loan::Shared(client), owner: transaction.owner.take() };
            Delivery { message, transaction }
        }))
    }
}

/// A message, and the transaction that got it. Dropping it returns the message to its queue.
#[derive(Debug)]
#[must_use = "dropping a delivery returns its message to the queue"]
pub struct Delivery<'a> {
    /// The message.
    pub message: Message,
    /// Takes puts that must happen together with the message's removal.
    pub transaction: Transaction<'a>,
}

impl Delivery<'_> {
    /// Removes the message for good.
    ///
    /// # Cancelling
    ///
    /// As for the commit of a [`Transaction`].
    pub async fn commit(self) -> Result<()> {
        self.transaction.commit().await
    }
}

impl Deref for Delivery<'_> {
    type Target = Message;

    fn deref(&self) -> &Message {
        &self.message
    }
}

/// A walk over the messages of a queue.
#[derive(Debug)]
#[must_use]
pub struct Browse<'a> {
    client: &'a mut Client,
    queue: &'a Queue,
    get: Get,
}

impl Browse<'_> {
    /// The next message, or `None` after the last.
    ///
    /// # Cancelling
    ///
    /// It is safe: no message is skipped.
    pub async fn next(&mut self) -> Result<Option<Message>> {
        let message = self.client.get_with(self.queue, &self.get).await?;
        self.get = Get::new().browse_next();
        Ok(message)
    }

    /// The messages as a [`Stream`], which ends after its first error.
    pub fn into_stream(self) -> impl Stream<Item = Result<Message>> + Send + Unpin {
        Box::pin(try_unfold(self, |mut browse| async move {
            Ok(browse.next().await?.map(|message| (message, browse)))
        }))
    }
}
