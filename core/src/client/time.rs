//! Time as an argument, and the timers that count it down.

/// Milliseconds on any clock that never goes back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Instant(pub u64);

impl Instant {
    /// The milliseconds from `earlier` to this; 0 if it is not earlier.
    pub const fn millis_since(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

/// The timers, in an order that lets each state heed just the first few.
#[derive(Clone, Copy)]
pub(super) enum Timer {
    /// What is left of a get's wait interval. It only measures; it never fires.
    Wait,
    /// The connect timer, or the request timer.
    Call,
    /// The between-segments timer.
    Gap,
    /// Silence until we send a heartbeat, then until we give up on the answer.
    Heartbeat,
    /// When the call wants to send again without a reply.
    Wake,
}

/// Only conversations have the last two. Without them, those never run.
const COUNT: usize = if super::HAS_CONVERSATIONS { 5 } else { 3 };

/// A timer that is not running.
pub(super) const NEVER: u32 = u32::MAX;

/// Countdowns in milliseconds, which spares small processors 64-bit sums.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(super) struct Timers {
    now: Instant,
    left: [u32; COUNT],
}

impl Timers {
    /// They mean nothing until the connection is live.
    pub const fn new() -> Self {
        Self { now: Instant(0), left: [0; COUNT] }
    }

    pub fn now(&self) -> Instant {
        self.now
    }

    /// It follows a clock that goes back all the same, as a 32-bit tick does when it wraps, or no
    /// timer would fire until the clock had caught up.
    pub fn advance(&mut self, now: Instant) {
        let earlier = self.now();
        self.now = now;
        if now <= earlier {
            return;
        }
        let elapsed = u32::try_from(now.0 - earlier.0).unwrap_or(NEVER);
        for left in self.left.iter_mut().filter(|left| **left != NEVER) {
            *left = left.saturating_sub(elapsed);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, timer: Timer, millis: u32) {
        if let Some(left) = self.left.get_mut(timer as usize) {
            *left = millis;
        }
    }

    #[inline(always)]
    pub fn left(&self, timer: Timer) -> u32 {
        self.left.get(timer as usize).copied().unwrap_or(NEVER)
    }

    #[inline(always)]
    pub fn expired(&self, timer: Timer) -> bool {
        self.left(timer) == 0
    }

    /// The time until the first of the timers up to `last` fires.
    pub fn soonest(&self, last: Timer) -> u32 {
        let firing = self.left.get(Timer::Call as usize..=(last as usize).min(COUNT - 1));
        firing.unwrap_or_default().iter().fold(NEVER, |a, &b| a.min(b))
    }
}
