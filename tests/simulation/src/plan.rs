//! What a seed decides before its run begins. Each seed leaves some features and faults out, so
//! that those which remain meet each other often.

use fastrand::Rng;
use mqlet_core::client::Timeouts;
use mqlet_core::mqi::{ChannelName, Name};

use crate::world::{one_in, pick};

/// The last is full with four messages.
pub const QUEUES: [Name; 3] =
    [Name::literal("DEV.QUEUE.1"), Name::literal("DEV.QUEUE.2"), Name::literal("DEV.SHALLOW")];

pub const MARKER_QUEUE: Name = Name::literal("DEV.QUEUE.3");

/// With heartbeats never, every 2 seconds, and every 300.
pub const CHANNELS: [ChannelName; 3] = [
    ChannelName::literal("DEV.SILENT"),
    ChannelName::literal("DEV.LIVELY"),
    ChannelName::literal("DEV.APP.SVRCONN"),
];

pub const DEFINITIONS: &str = "
    DEFINE QLOCAL(DEV.SHALLOW) MAXDEPTH(4)
    DEFINE CHANNEL(DEV.SILENT) CHLTYPE(SVRCONN) HBINT(0)
    DEFINE CHANNEL(DEV.LIVELY) CHLTYPE(SVRCONN) HBINT(2)
    SET AUTHREC PROFILE('DEV.**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(SET)";

/// Odds are one in so many, or never if 0.
#[derive(Clone, Debug)]
pub struct Plan {
    pub applications: usize,
    /// What each application does before it ends.
    pub operations: u32,
    /// How many of [`QUEUES`] are in use.
    pub queues: usize,
    pub priorities: i32,
    pub has_groups: bool,
    pub has_inhibiting: bool,
    pub has_outbox: bool,
    pub xa_odds: u32,
    pub non_persistent_odds: u32,
    pub timeouts: Timeouts,
    /// The server keeps no message data in memory, and holds a client back that reads slowly.
    pub is_server_tight: bool,
    /// The most faults in the run.
    pub faults: u32,
    /// For each write.
    pub network_fault_odds: u32,
    /// For each turn of the server.
    pub server_fault_odds: u32,
    /// For each call.
    pub client_fault_odds: u32,
}

impl Plan {
    pub fn new(rng: &mut Rng) -> Self {
        let brisk = Timeouts { connect: 4_000, request: 6_000, segment: 3_000, get_slice: 400 };
        Self {
            applications: pick(rng, &[1, 2, 2, 3, 3, 4]),
            operations: rng.u32(4..=18),
            queues: pick(rng, &[1, 1, 2, 3, 3]),
            priorities: pick(rng, &[1, 1, 2, 10]),
            has_groups: one_in(rng, 3),
            has_inhibiting: one_in(rng, 6),
            has_outbox: one_in(rng, 4),
            xa_odds: pick(rng, &[0, 0, 3, 1]),
            non_persistent_odds: pick(rng, &[0, 5, 2]),
            timeouts: pick(rng, &[brisk, brisk, brisk, Timeouts::DEFAULT]),
            is_server_tight: one_in(rng, 3),
            faults: pick(rng, &[2, 4, 8, 12]),
            network_fault_odds: pick(rng, &[0, 150, 60, 30]),
            server_fault_odds: pick(rng, &[0, 0, 60, 20]),
            client_fault_odds: pick(rng, &[0, 0, 30, 8]),
        }
    }
}
