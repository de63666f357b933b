//! Who is ended when sockets or memory run short, so that the others are still served.

use std::time::Instant;

use super::fault::Fault;
use super::socket::Socket;
use super::{ChannelId, Channels, Now};

/// Two segments. A client that has not connected needs no more, and one that holds no more is
/// never ended to free memory.
pub(super) const MODEST_BYTES: usize = 64 << 10;

impl Socket {
    /// The memory that waits for its client: what has not all arrived, and what has not been read.
    pub fn in_transit(&self) -> usize {
        let calls = self.cut_calls.values().map(|call| call.memory());
        self.unhandled.len() + calls.sum::<usize>() + self.link.unsent()
    }

    /// Since when its client has kept the oldest of that waiting.
    fn waiting_since(&self) -> Option<Instant> {
        let unread = (self.link.unsent() > 0).then_some(self.marks.unread_since);
        let unhandled = (!self.unhandled.is_empty()).then_some(self.marks.segment_began);
        self.cut_calls.values().map(|call| call.began).chain(unread).chain(unhandled).min()
    }
}

impl Channels {
    /// Ends the oldest channel that has not connected, and says whether there was one.
    pub fn make_room(&mut self, now: Now) -> bool {
        let Some(&id) = self.unconnected.first() else { return false };
        let fault = fault!(CHANNEL_UNAVAILABLE, "it had not connected, and its room is needed");
        self.give_up(now, id, fault);
        true
    }

    /// Ends the slowest clients until what is in transit fits its limit.
    pub(super) fn shed(&mut self, now: Now) {
        let most = self.shared.limits.in_transit;
        while self.in_transit > most {
            let large = self.entries.iter().filter(|(_, entry)| entry.in_transit > MODEST_BYTES);
            let slowest = large.min_by_key(|(_, entry)| entry.socket.waiting_since());
            let Some((&id, _)) = slowest else { return };
            let fault =
                fault!(CHANNEL_UNAVAILABLE, "over {most} bytes are in transit, and it is slowest");
            self.give_up(now, id, fault);
        }
    }

    fn give_up(&mut self, now: Now, id: ChannelId, fault: Fault) {
        self.update(now, id, |entry, shared| {
            entry.socket.fail(shared, fault);
            entry.is_given_up = true;
        });
    }
}
