//! Putting messages in order, a unit of work at a time, and knowing how many are committed.

use anyhow::Result;
use mqlet::{Cause, Client, Message, Put, Queue};

use crate::batch::Batch;
use crate::interrupt;
use crate::status::with_note;
use crate::terminal::{Progress, messages_were};

/// What has become of the messages of one run.
#[derive(Default)]
pub struct Tally {
    committed: u64,
    in_doubt: usize,
}

pub struct Sender<'a> {
    pub progress: Progress,
    client: &'a mut Client,
    queue: Queue,
    how: Put<'static>,
    tally: &'a mut Tally,
}

impl Tally {
    /// How many are committed, unless that is in doubt.
    pub fn settled(&self) -> Option<u64> {
        (self.in_doubt == 0).then_some(self.committed)
    }

    /// Runs `work`, and says how many messages it committed, in its failure if there is one.
    pub fn of(work: impl FnOnce(&mut Self) -> Result<()>) -> Result<u64> {
        let mut tally = Self::default();
        let Err(error) = work(&mut tally) else { return Ok(tally.committed) };
        let rest = match tally.in_doubt {
            0 => String::new(),
            count => format!(
                ". The commit of the next {count} is in doubt: \
                 look for them on the queue before you put them again"
            ),
        };
        Err(with_note(error, format_args!("{} committed{rest}", messages_were(tally.committed))))
    }
}

impl<'a> Sender<'a> {
    pub fn new(
        client: &'a mut Client,
        queue: Queue,
        how: Put<'static>,
        tally: &'a mut Tally,
    ) -> Result<Self> {
        interrupt::catch()?;
        Ok(Self { progress: Progress::new(None), client, queue, how, tally })
    }

    pub fn send_all(&mut self, messages: impl Iterator<Item = Result<Message>>) -> Result<()> {
        let mut batch = Batch::default();
        for message in messages {
            batch.push(message?);
            if batch.is_full() {
                self.send(&batch.take())?;
            }
        }
        self.send(&batch.take())
    }

    /// Commits all of `messages`, or all before the one that the queue manager refuses.
    pub fn send(&mut self, mut messages: &[Message]) -> Result<()> {
        let mut size = messages.len();
        while let Some(unit) = messages.chunks(size.max(1)).next() {
            interrupt::check()?;
            match self.commit(unit) {
                Ok(true) => {
                    messages = &messages[unit.len()..];
                    self.tally.committed += unit.len() as u64;
                    self.progress.set(self.tally.committed);
                }
                Err(error) if error.is_in_doubt() => {
                    self.tally.in_doubt = unit.len();
                    return Err(error.into());
                }
                // It is backed out. Halving finds the message at fault, or a size that is allowed.
                Ok(false) => size = unit.len() / 2,
                Err(error) if unit.len() > 1 && is_refusal(&error) => size = unit.len() / 2,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// `false` if one of several was refused.
    fn commit(&mut self, unit: &[Message]) -> mqlet::Result<bool> {
        // A lone message waits for its answer, which names the exact reason.
        let is_streamed = unit.len() > 1;
        let how = if is_streamed { self.how.asynchronous() } else { self.how };
        let mut transaction = self.client.transaction()?;
        for message in unit {
            transaction.put_with(&self.queue, message, how)?;
        }
        // A commit succeeds even though a non-persistent message was refused.
        if is_streamed && transaction.put_status()?.put_failure_count() > 0 {
            return transaction.backout().map(|()| false);
        }
        transaction.commit().map(|()| true)
    }
}

/// Whether the queue manager said no to a call, and the connection lives on.
pub fn is_refusal(error: &mqlet::Error) -> bool {
    use Cause::{BufferTooShort, Incomplete, MessageTooLong, Refused};
    matches!(error.cause(), Refused | MessageTooLong { .. } | BufferTooShort { .. } | Incomplete)
        && !error.is_in_doubt()
}
