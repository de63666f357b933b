//! The meaning of each MQI call. The engine opens no socket or file, reads no clock and starts no
//! thread: the same calls, times and seed give the same results.
//!
//! Its driver goes round this loop:
//!
//! 1. Tell the time with [`Engine::advance`].
//! 2. Make the calls that have arrived. Keep back each [`Reply`] that has a ticket.
//! 3. Repeat the waiting get of each [`Engine::next_woken`].
//! 4. [`Engine::flush`], which writes the work of all those calls in one batch and settles their
//!    tickets. Send the replies. If [`Engine::has_work`], go back to 3.
//! 5. Sleep until there is input, or until [`Engine::next_deadline`].
//!
//! Work that waits for the store is still uncommitted. So no other connection sees it before it is
//! durable, and a batch that fails is simply backed out.

mod admin;
mod catalog;
mod clock;
mod commands;
mod connection;
mod correlation;
mod descriptor;
mod durable;
mod get;
mod groups;
mod ids;
mod inquire;
mod lists;
mod open;
mod own_puts;
mod present;
mod put;
mod queue;
mod records;
mod reports;
mod route;
mod select;
mod shelf;
mod triggers;
mod unit;
mod waiters;
mod xa;

use std::collections::{BTreeMap, BTreeSet};

pub use admin::AdminError;
use catalog::{Catalog, ObjectId};
use clock::Clock;
pub use clock::Timestamp;
pub use commands::Command;
use connection::Connection;
pub(crate) use connection::Entrant;
pub use connection::{Connect, ConnectionId, Credentials};
use durable::Storage;
pub use durable::{Settled, Ticket};
pub use get::Got;
pub use ids::IdRange;
use ids::Ids;
pub use inquire::Inquired;
pub use lists::PutRecords;
use mqlet_core::mqi::{Completion, Name, Reason};
use queue::{Key, Queue};
use waiters::Waiters;

use crate::objects::Password;
use crate::store::{NoStore, Store, StoreError};

/// What an engine starts with.
#[derive(Clone, Debug)]
pub struct Config {
    /// The queue manager's name. `None` takes the store's, or `QM1` for a new store.
    pub name: Option<Name>,
    /// The password of `app`. Without one, its channels check no password.
    pub app_password: Option<Password>,
    /// The password of `admin`. Without one, nobody connects as `admin`.
    pub admin_password: Option<Password>,
    /// Makes ids, a new queue manager's own too, differ from those of other runs. Take it from the
    /// system's randomness.
    pub seed: u64,
    /// The most bytes of stored messages' data that are also kept in memory.
    pub cache_bytes: usize,
    /// The most bytes that messages held only in memory may take. Past it, a put gives 2056.
    pub memory_bytes: usize,
    /// With this many local queues, an open of a model queue gives 2102.
    pub most_queues: usize,
}

impl Config {
    /// No passwords, a cache of 16 MiB, 2 GiB for messages in memory, and 100,000 queues.
    pub fn new(seed: u64) -> Self {
        Self {
            name: None,
            app_password: None,
            admin_password: None,
            seed,
            cache_bytes: 16 << 20,
            memory_bytes: 2 << 30,
            most_queues: 100_000,
        }
    }
}

/// How a call ends: `Err` is `MQCC_FAILED`.
pub type Outcome<T = ()> = Result<Reply<T>, Reason>;

/// A call that did not fail, or has not yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply<T = ()> {
    /// What it returns.
    pub value: T,
    /// The reason for `MQCC_WARNING`, or [`Reason::NONE`].
    pub warning: Reason,
    /// If set, nothing of this reply may be sent until [`Engine::flush`] settles the ticket, which
    /// may turn it into a failure.
    pub ticket: Option<Ticket>,
}

impl<T> Reply<T> {
    fn new(value: T) -> Self {
        Self::warning(value, Reason::NONE)
    }

    fn warning(value: T, warning: Reason) -> Self {
        Self { value, warning, ticket: None }
    }

    /// `MQCC_OK` or `MQCC_WARNING`.
    pub fn completion(&self) -> Completion {
        if self.warning == Reason::NONE { Completion::OK } else { Completion::WARNING }
    }
}

/// A queue manager.
pub struct Engine {
    config: Config,
    clock: Clock,
    ids: Ids,
    catalog: Catalog,
    /// The messages of each local queue.
    queues: BTreeMap<ObjectId, Queue>,
    /// When each available message expires.
    expiries: BTreeSet<(Timestamp, ObjectId, Key)>,
    /// A connection is `None` while one of its calls has it.
    connections: BTreeMap<ConnectionId, Option<Box<Connection>>>,
    branches: xa::Branches,
    waiters: Waiters,
    storage: Storage,
    /// What counts against [`Config::memory_bytes`].
    memory_used: usize,
    quiescing: bool,
}

impl Engine {
    /// Starts on what `store` holds. An empty store gets the objects of IBM's developer container.
    pub fn start(
        config: Config,
        store: impl Store + 'static,
        now: Timestamp,
    ) -> Result<Self, StoreError> {
        let mut engine = Self::empty_on(config, Box::new(store), now);
        engine.recover()?;
        Ok(engine)
    }

    /// A queue manager with the same definitions and passwords, but no messages and no store.
    pub(crate) fn rehearsal(&self) -> Self {
        let mut copy = Self::empty_on(self.config.clone(), Box::new(NoStore), self.clock.now);
        copy.catalog.authorities.clone_from(&self.catalog.authorities);
        for (&id, object) in &self.catalog.objects {
            copy.ids.skip_serials(id.0);
            copy.install(id, object.clone());
        }
        copy
    }

    fn empty_on(config: Config, store: Box<dyn Store>, now: Timestamp) -> Self {
        Self {
            clock: Clock::new(now),
            ids: Ids::new(config.seed),
            catalog: Catalog::default(),
            queues: BTreeMap::new(),
            expiries: BTreeSet::new(),
            connections: BTreeMap::new(),
            branches: BTreeMap::new(),
            waiters: Waiters::default(),
            storage: Storage::new(store, config.cache_bytes),
            memory_used: 0,
            quiescing: false,
            config,
        }
    }

    /// The queue manager's name.
    pub fn name(&self) -> Name {
        self.catalog.queue_manager().name
    }

    /// Tells the time, and discards messages that have expired.
    pub fn advance(&mut self, now: Timestamp) {
        self.clock.set(now);
        self.expire();
    }

    /// When [`advance`](Self::advance) next has something to do.
    pub fn next_deadline(&self) -> Option<Timestamp> {
        self.expiries.first().map(|first| first.0.max(self.storage.retry_at))
    }

    /// Whether [`next_woken`](Self::next_woken) or [`flush`](Self::flush) has something to do.
    pub fn has_work(&self) -> bool {
        self.waiters.any_woken() || self.storage.has_work()
    }

    /// Begins an orderly end: connects, and calls that say `FAIL_IF_QUIESCING`, now give 2161.
    pub fn quiesce(&mut self) {
        self.quiescing = true;
        self.waiters.wake_all();
    }

    fn check_quiescing(&self, fail_if_quiescing: bool) -> Result<(), Reason> {
        ensure(!(self.quiescing && fail_if_quiescing), Reason::Q_MGR_QUIESCING)
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("name", &self.name()).finish_non_exhaustive()
    }
}

fn ensure<E>(condition: bool, error: E) -> Result<(), E> {
    if condition { Ok(()) } else { Err(error) }
}

/// Whether `options` has no more than one of the bits of `set`.
fn at_most_one<F: bitflags::Flags<Bits = i32>>(options: F, set: F) -> bool {
    options.intersection(set).bits().count_ones() <= 1
}

/// The union of some constants of a set of flags, as a constant.
macro_rules! any_of {
    ($flags:ident: $($name:ident)|+) => { $flags($($flags::$name.0)|+) };
}
use any_of;
