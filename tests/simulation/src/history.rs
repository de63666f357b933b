//! What the applications did and were told. The judge knows nothing of the product but this.

use std::sync::LazyLock;

use mqlet_core::mqi::{Id, Md, Persistence};

use crate::world::World;

pub const LONGEST_MESSAGE: usize = 3_000;

/// Moments are ordered by their tick, which no two share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub tick: u64,
    pub millis: u64,
}

impl Moment {
    pub const FIRST: Self = Self { tick: 0, millis: 0 };
    pub const NEVER: Self = Self { tick: u64::MAX, millis: u64::MAX };
}

pub struct History {
    pub messages: Vec<Message>,
    pub units: Vec<Unit>,
    pub looks: Vec<Look>,
    pub last_crash: Moment,
    /// When gets on a queue were first inhibited.
    pub inhibited_at: Moment,
    /// When everything had ended, before the queues were drained.
    pub settled_at: Moment,
}

pub struct Message {
    pub queue: usize,
    pub priority: i32,
    pub is_persistent: bool,
    pub length: usize,
    /// Its group's first message, if that is another.
    pub follows: Option<usize>,
    /// The link that it was put on; `None` for the outbox. Each keeps the order of its messages.
    pub sender: Option<usize>,
    pub unit: usize,
    pub put_began: Moment,
    /// When its put was answered.
    pub put_ended: Moment,
    /// It is not persistent and its put has no answer, so it may never have been taken.
    pub is_unconfirmed: bool,
}

/// A unit of work, an XA branch, or one call outside syncpoint.
pub struct Unit {
    pub fate: Fate,
    /// Its connection, if the end of that ends it.
    pub link: Option<usize>,
    pub commit_began: Moment,
    /// When the first call began that could end it.
    pub end_began: Moment,
    /// When the application learnt that it was over.
    pub ended: Moment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// This is the fate of each until a commit says otherwise.
    NotDone,
    Done,
    InDoubt,
}

/// A get or a browse.
pub struct Look {
    pub began: Moment,
    pub ended: Moment,
    pub link: Option<usize>,
    /// The queue; `None` for all at once.
    pub queue: Option<usize>,
    pub wish: Wish,
    pub finding: Finding,
    /// How long a message that it wishes may wait for it, if the link was sound.
    pub slack: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    First,
    /// The first that is not in the middle of a group.
    FirstLogical,
    This(usize),
    /// It depends on a cursor or a group, which the application checks itself.
    Next,
}

#[derive(Clone, Copy)]
pub enum Finding {
    Nothing,
    Browsed(usize),
    Taken {
        message: usize,
        unit: usize,
    },
    /// It failed, and may have held a message meanwhile.
    Failed,
    /// Its connection broke, and may hold a message until the server ends it. If the get is in
    /// doubt, the message may be gone.
    Broken {
        is_in_doubt: bool,
    },
}

impl History {
    pub fn new() -> Self {
        Self {
            messages: Vec::new(),
            units: Vec::new(),
            looks: Vec::new(),
            last_crash: Moment::FIRST,
            inhibited_at: Moment::NEVER,
            settled_at: Moment::NEVER,
        }
    }

    pub fn new_unit(&mut self, link: Option<usize>) -> usize {
        let never = Moment::NEVER;
        let (commit_began, end_began, ended) = (never, never, never);
        self.units.push(Unit { fate: Fate::NotDone, link, commit_began, end_began, ended });
        self.units.len() - 1
    }
}

/// The data of a message, which no neighbour shares.
pub fn content(message: usize, length: usize) -> &'static [u8] {
    static NOISE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut rng = fastrand::Rng::with_seed(0);
        std::iter::repeat_with(|| rng.u8(..)).take(2 * LONGEST_MESSAGE).collect()
    });
    &NOISE[message % LONGEST_MESSAGE..][..length]
}

/// Tells which message it is. The outbox has no id for each, and starts the data with this instead.
pub fn label(message: usize) -> [u8; 4] {
    (message as u32 + 1).to_be_bytes()
}

pub fn correl_id(message: usize) -> Id {
    Id::new(&label(message)).expect("four bytes fit")
}

impl World {
    /// Which message has come from `queue`, with `data` out of `length` bytes.
    pub fn recognize(
        &mut self,
        queue: usize,
        md: &Md,
        data: &[u8],
        length: usize,
    ) -> Option<usize> {
        let id = md.correl_id();
        let (label, rest) = match id.is_none() {
            true => data.split_first_chunk().unwrap_or((&[0; 4], data)),
            false => (id.0.first_chunk()?, data),
        };
        let number = (u32::from_be_bytes(*label) as usize).wrapping_sub(1);
        let is_intact = self.history.messages.get(number).is_some_and(|message| {
            message.queue == queue
                && message.priority == md.priority()
                && message.is_persistent == (md.persistence() == Persistence::PERSISTENT)
                && message.length + (data.len() - rest.len()) == length
                && content(number, message.length).starts_with(rest)
        });
        require!(self, Intact, is_intact, "m{number} is not what was put");
        is_intact.then_some(number)
    }
}
