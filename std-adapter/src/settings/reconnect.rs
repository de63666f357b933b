//! When, and for how long, to try again after a connection breaks.

use std::time::Duration;

use super::values::{Values, switch};
use super::{Setting, SettingsError};

const DEFAULT_TIMEOUT: u32 = 1_800_000;
const DEFAULT_DELAYS: [(u32, u32); 6] =
    [(1000, 250), (2000, 500), (4000, 1000), (8000, 2000), (16_000, 4000), (25_000, 6250)];

/// How to reconnect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reconnect {
    /// How long to keep trying.
    pub timeout: Duration,
    /// Whether only the queue manager that was lost will do, as told by its id.
    pub same_queue_manager: bool,
    /// A delay and the most to add at random, in milliseconds. Never empty.
    delays: Vec<(u32, u32)>,
}

impl Reconnect {
    /// How long to wait before round `round` of the endpoints, counted from 0. It has a random
    /// part, so that clients that lost one server do not all come back at once.
    pub fn delay(&self, round: usize) -> Duration {
        let (delay, extra) = self.delays[round.min(self.delays.len() - 1)];
        Duration::from_millis(u64::from(delay) + u64::from(fastrand::u32(..=extra)))
    }

    pub(super) fn from_values(values: &Values) -> Result<Option<Self>, SettingsError> {
        let timeout = values.timer(Setting::ReconnectTimeout)?.unwrap_or(DEFAULT_TIMEOUT);
        let delays = values.parse(Setting::ReconnectDelays, parse_delays)?;
        let scope = values.parse(Setting::Reconnect, |text| match &*text.to_ascii_uppercase() {
            "QMGR" => Ok(Some(true)),
            "DISABLED" => Ok(None),
            other => switch(other).map(|on| on.then_some(false)).or(Err("give YES, NO or QMGR")),
        })?;
        Ok(scope.flatten().map(|same_queue_manager| Self {
            timeout: Duration::from_millis(timeout.into()),
            same_queue_manager,
            delays: delays.unwrap_or_else(|| DEFAULT_DELAYS.to_vec()),
        }))
    }
}

fn parse_delays(text: &str) -> Result<Vec<(u32, u32)>, &'static str> {
    let pair = |text: &str| {
        let text = text.trim().strip_prefix('(')?.strip_suffix(')')?;
        let (delay, extra) = text.split_once(',').unwrap_or((text, "0"));
        Some((delay.trim().parse().ok()?, extra.trim().parse().ok()?))
    };
    let pairs: Option<Vec<_>> = text.split_inclusive(')').map(pair).collect();
    pairs.filter(|pairs| !pairs.is_empty()).ok_or("write milliseconds as (1000,200)(4000,1000)")
}
