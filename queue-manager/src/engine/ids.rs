//! Ids that no other message, group or connection has.
//!
//! As IBM's do, an id starts with `AMQ ` and 12 characters of the queue manager's name. Then come
//! the five bytes of a block's number, which starts at random, and three that count in the block.

use mqlet_core::layout::Bytes;
use mqlet_core::mqi::{Id, Name};

use super::Engine;
use super::queue::Key;

const BLOCK_LEN: u32 = 0xff_ffff;
const COUNTER: std::ops::Range<usize> = 21..24;

/// Message ids that a client may give out by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdRange {
    /// The first id.
    pub first: Id,
    /// How many there are.
    pub count: u32,
    /// The byte, counted from 1, at which the client adds one for the next id. It carries into the
    /// bytes after it.
    pub increment_offset: u32,
}

pub(super) struct Ids {
    /// Tells this run from any other.
    pub run: u64,
    prefix: Id,
    next_block: u64,
    own_block: Id,
    used: u32,
    serial: u64,
}

impl Ids {
    pub fn new(seed: u64) -> Self {
        // Seeds that are close must not give blocks that are.
        let run = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (prefix, own_block) = (Id::NONE, Id::NONE);
        Self { run, prefix, next_block: run >> 24, own_block, used: BLOCK_LEN, serial: 0 }
    }

    pub fn set_name(&mut self, name: Name) {
        self.prefix.0[..4].copy_from_slice(b"AMQ ");
        self.prefix.0[4..16].copy_from_slice(&name.padded()[..12]);
    }

    fn block(&mut self) -> Id {
        self.next_block += 1;
        let Bytes(mut id) = self.prefix;
        id[16..COUNTER.start].copy_from_slice(&self.next_block.to_be_bytes()[3..]);
        Bytes(id)
    }

    /// Ids rise, so that those of a busy queue stay close together in its index.
    pub fn id(&mut self) -> Id {
        if self.used == BLOCK_LEN {
            (self.own_block, self.used) = (self.block(), 0);
        }
        self.used += 1;
        let Bytes(mut id) = self.own_block;
        id[COUNTER].copy_from_slice(&self.used.to_be_bytes()[1..]);
        Bytes(id)
    }

    /// Sixteen hex digits that end the name of a dynamic queue.
    pub fn name_suffix(&mut self) -> String {
        self.id().0[16..].iter().map(|byte| format!("{byte:02X}")).collect()
    }

    /// A number above all earlier ones, and above zero.
    pub fn serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// `None` for a number that no run reaches. Those after it might not fit a message's key.
    pub fn skip_serials(&mut self, last_used: u64) -> Option<()> {
        (last_used < 1 << (Key::SERIAL_BITS - 1)).then(|| self.serial = self.serial.max(last_used))
    }
}

impl Engine {
    /// Sets aside up to `wanted` message ids, for a client's asynchronous puts.
    pub fn reserve_ids(&mut self, wanted: u32) -> IdRange {
        IdRange {
            first: self.ids.block(),
            count: wanted.min(BLOCK_LEN),
            increment_offset: COUNTER.start as u32 + 1,
        }
    }

    /// An id that nothing else has, such as MQCONNX reports for a connection.
    pub fn new_id(&mut self) -> Id {
        self.ids.id()
    }
}
