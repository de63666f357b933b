//! Removing messages: under syncpoint, and committed only once they are safe elsewhere.

use std::time::Duration;

use anyhow::{Error, Result};
use mqlet::mqi::{Id, Reason};
use mqlet::{Client, Get, Message, Queue, QueueSet, Transaction};

use crate::batch::{ENOUGH_BYTES, MOST_MESSAGES};
use crate::send::is_refusal;
use crate::status::{Status, tell, with_note};
use crate::terminal::{Progress, messages_were};
use crate::{interrupt, values};

const REST_STAYS: &str = "The rest are still on the queue";

/// Which messages a command is about.
#[derive(clap::Args)]
pub struct Selection {
    /// Stop after this many messages
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub count: Option<u64>,
    /// Only the message with this id
    #[arg(long, value_name = "HEX", value_parser = values::wanted_id)]
    msg_id: Option<Id>,
    /// Only messages with this correlation id
    #[arg(long, value_name = "HEX", value_parser = values::wanted_id)]
    correl_id: Option<Id>,
}

impl Selection {
    pub fn get(&self) -> Get {
        let get = self.msg_id.into_iter().fold(Get::new(), Get::msg_id);
        self.correl_id.into_iter().fold(get, Get::correl_id)
    }

    pub fn has_id(&self) -> bool {
        self.msg_id.or(self.correl_id).is_some()
    }

    /// Shows each message to `visit` and leaves it on the queue. Says how many there were.
    pub fn browse(
        &self,
        client: &mut Client,
        queue: &Queue,
        mut visit: impl FnMut(&Message) -> Result<()>,
    ) -> Result<u64> {
        let (next, mut seen) = (self.get().browse_next(), 0);
        while Some(seen) != self.count
            && let Some(message) = client.get_with(queue, &next)?
        {
            interrupt::check()?;
            visit(&message)?;
            seen += 1;
        }
        Ok(seen)
    }
}

/// Where removed messages go.
pub trait Destination {
    /// What is done to a message, as in "3 messages were printed".
    const DONE: &'static str;

    fn deliver(
        &mut self,
        unit: &mut Transaction<'_>,
        from: &Queue,
        message: &Message,
    ) -> Result<()>;

    /// Makes all that was delivered safe.
    fn secure(&mut self) -> Result<()> {
        Ok(())
    }

    /// What was delivered has left the queue.
    fn keep(&mut self) {}

    /// What was delivered since [`keep`](Self::keep) is back on the queue. Says whether no copy of
    /// it is left here.
    fn undo(&mut self) -> bool;
}

/// One run of taking messages.
pub struct Taker<'a> {
    client: &'a mut Client,
    queues: &'a [Queue],
    set: QueueSet,
    get: Get,
    wait: Option<Duration>,
    most: u64,
    progress: Progress,
    committed: u64,
    /// The messages delivered in the open unit of work.
    pending: usize,
}

impl<'a> Taker<'a> {
    pub fn new(
        client: &'a mut Client,
        queues: &'a [Queue],
        selection: &Selection,
        progress: Progress,
    ) -> Self {
        let (get, most) = (selection.get(), selection.count.unwrap_or(u64::MAX));
        let set = QueueSet::new(queues);
        Self { client, queues, set, get, wait: None, most, progress, committed: 0, pending: 0 }
    }

    /// Waits this long for each message.
    pub fn waiting(self, wait: Option<Duration>) -> Self {
        Self { wait, ..self }
    }

    /// Runs until there are no more messages, or until Ctrl-C. Says how many it took.
    pub fn run<D: Destination>(mut self, destination: &mut D) -> Result<u64> {
        interrupt::catch()?;
        let interrupter = self.client.interrupter();
        interrupt::on_request(move || interrupter.interrupt());
        // Units start small, so that a dead destination raises few backout counts.
        let (mut size, mut ceiling) = (1, MOST_MESSAGES);
        while self.committed < self.most && !interrupt::is_requested() {
            let left = usize::try_from(self.most - self.committed).unwrap_or(usize::MAX);
            let result = self.take_unit(destination, size.min(ceiling).min(left));
            let count = std::mem::take(&mut self.pending);
            let Err(error) = result else {
                if count == 0 {
                    if let Some(name) = self.set.unfinished().map(|index| self.queues[index].name())
                    {
                        tell(format_args!(
                            "the rest of a group on {name} has not come, \
                             so other messages may be left"
                        ));
                    }
                    break;
                }
                destination.keep();
                self.committed += count as u64;
                self.progress.set(self.committed);
                size = MOST_MESSAGES.min(size * 2);
                continue;
            };
            let rest = if Status::of(&error) == Status::InDoubt {
                format!(
                    "The commit of the next {count} is in doubt: they may still be on the queue"
                )
            } else if !destination.undo() {
                format!("{REST_STAYS}: any of them in the output will come again")
            } else if (1..ceiling).contains(&count) && error.downcast_ref().is_some_and(is_refusal)
            {
                // That many did fit, on a queue that is nearly full or in a unit of work.
                ceiling = count;
                continue;
            } else {
                REST_STAYS.to_owned()
            };
            return Err(self.explain::<D>(error, &rest));
        }
        // Ctrl-C is how a wait is meant to end. Otherwise the work is only half done.
        if self.wait.is_none() && self.committed < self.most {
            interrupt::check().map_err(|error| self.explain::<D>(error, REST_STAYS))?;
        }
        Ok(self.committed)
    }

    fn explain<D: Destination>(&self, error: Error, rest: &str) -> Error {
        with_note(error, format_args!("{} {}. {rest}", messages_were(self.committed), D::DONE))
    }

    fn take_unit(&mut self, destination: &mut impl Destination, size: usize) -> Result<()> {
        let mut unit = self.client.transaction()?;
        let mut bytes = 0;
        while self.pending < size && bytes < ENOUGH_BYTES && !interrupt::is_requested() {
            // Nothing stays uncommitted during a wait.
            let wait = self.wait.filter(|_| self.pending == 0);
            let get = wait.into_iter().fold(self.get.clone(), Get::wait);
            let found = match self.queues {
                [only] => unit.get_with(only, &get).map(|found| Some(0).zip(found)),
                _ => unit.get_any(&self.set, &get),
            };
            let (index, message) = match found {
                Ok(Some(found)) => found,
                Ok(None) => break,
                Err(error) if error.is_interrupted() => break,
                // What is delivered gets committed. The next unit meets the refusal again.
                Err(error)
                    if self.pending > 0
                        && is_refusal(&error)
                        && error.reason() != Reason::BACKED_OUT =>
                {
                    break;
                }
                Err(error) => return Err(error.into()),
            };
            destination.deliver(&mut unit, &self.queues[index], &message)?;
            self.pending += 1;
            bytes += message.full_len();
        }
        if self.pending == 0 {
            return Ok(());
        }
        destination.secure()?;
        Ok(unit.commit()?)
    }
}
