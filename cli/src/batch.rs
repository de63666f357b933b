//! How much goes into one unit of work.

use mqlet::Message;

/// A move counts twice, and must stay under the usual limit of 10,000 uncommitted messages.
pub const MOST_MESSAGES: usize = 2000;
/// The message that passes this ends the batch, to spare the queue manager's log.
pub const ENOUGH_BYTES: usize = 4 << 20;

/// Messages that wait to be sent together.
#[derive(Default)]
pub struct Batch {
    messages: Vec<Message>,
    bytes: usize,
}

impl Batch {
    pub fn push(&mut self, message: Message) {
        self.bytes += message.full_len();
        self.messages.push(message);
    }

    pub fn is_full(&self) -> bool {
        self.messages.len() >= MOST_MESSAGES || self.bytes >= ENOUGH_BYTES
    }

    pub fn take(&mut self) -> Vec<Message> {
        std::mem::take(self).messages
    }
}
