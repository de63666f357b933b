//! Messages one after another.

use std::ops::Deref;

use super::{Client, Transaction};
use crate::{Get, Message, Queue, Result};

impl Client {
    /// The messages of a queue as they come, each in a transaction of its own.
    pub fn messages<'a>(&'a mut self, queue: &'a Queue) -> Messages<'a> {
        self.messages_with(queue, Get::new().wait_forever())
    }

    /// As [`messages`](Self::messages), for those that `get` selects. It ends when a get finds none.
    pub fn messages_with<'a>(&'a mut self, queue: &'a Queue, get: Get) -> Messages<'a> {
        Messages { waiting: Transaction { client: self, owner: None }, queue, get }
    }

    /// Reads every message of a queue opened with [`Access::BROWSE`](crate::Access::BROWSE), and
    /// removes none.
    pub fn browse<'a>(&'a mut self, queue: &'a Queue) -> Browse<'a> {
        Browse { client: self, queue, get: Get::new().browse_first() }
    }
}

/// A stream of messages under syncpoint.
///
/// A connection has one unit of work, so each [`Delivery`] must end before the next can begin. The
/// borrow enforces that, which is why this is not a `futures::Stream`.
#[derive(Debug)]
#[must_use]
pub struct Messages<'a> {
    /// The transaction of the message to come. It outlives a cancelled `next`.
    waiting: Transaction<'a>,
    queue: &'a Queue,
    get: Get,
}

impl Messages<'_> {
    /// Waits for the next message.
    ///
    /// # Cancelling
    ///
    /// It is safe: a message that was on its way goes to the next call, or back to its queue if the
    /// stream is dropped.
    pub async fn next(&mut self) -> Result<Option<Delivery<'_>>> {
        if self.waiting.owner.is_none() {
            self.waiting.owner = self.waiting.client.transaction().await?.owner.take();
        }
        let result = self.waiting.get_with(self.queue, &self.get).await;
        let transaction =
            Transaction { owner: self.waiting.owner.take(), client: &mut self.waiting };
        Ok(result?.map(|message| Delivery { message, transaction }))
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
}
