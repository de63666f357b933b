//! What a run tells.

use std::collections::BTreeMap;
use std::fmt;

/// The result of one seed.
#[derive(Debug)]
pub struct Report {
    /// The first promise that was broken.
    pub violation: Option<Violation>,
    /// What happened, and how often.
    pub tally: Tally,
    /// Empty unless the seed was [replayed](crate::replay).
    pub log: String,
}

/// A promise that was broken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// Which.
    pub check: Check,
    /// How.
    pub text: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.check, self.text)
    }
}

/// A promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    /// A message whose put was done is delivered, unless a get in doubt may have taken it.
    NothingLost,
    /// A message whose get was done is never seen again.
    NothingDoubled,
    /// A get finds the first message that it asks for, by priority and then by arrival.
    InOrder,
    /// Nobody sees an uncommitted put, or a message that an uncommitted get holds.
    Isolated,
    /// A unit of work takes effect whole or not at all.
    Atomic,
    /// A message or an attribute arrives as it was sent.
    Intact,
    /// "Done" and "not done" were true.
    TrueOutcome,
    /// "In doubt" comes only when a request that lasts has gone out and is unanswered.
    RealDoubt,
    /// A call ends within its timer, and a wait ends when its message comes.
    InTime,
    /// A call fails only for a reason that the workload or a fault has given it.
    NoStrayFailure,
    /// Once the faults stop, all work gets done and nothing stays held.
    Settles,
    /// Neither side panics.
    NoPanic,
}

/// Counts calls by their outcome, and faults by their kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(pub BTreeMap<(&'static str, &'static str), u64>);

impl Tally {
    /// Adds the counts of another run.
    pub fn add(&mut self, other: &Self) {
        other.0.iter().for_each(|(&key, count)| *self.0.entry(key).or_default() += count);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|((what, how), count)| writeln!(f, "{count:>10} {what}: {how}"))
    }
}
