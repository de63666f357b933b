//! Whether to stay awake for a client's next call. Waking a core can take longer than a call does.
//!
//! Watching is of no use when calls are far apart, and does harm when the client needs this very
//! core. So each vigil that sees nothing doubles the turns until the next. It only ever follows
//! input, so an idle queue manager uses no CPU.

use std::time::{Duration, Instant};

/// About the time that a client on this machine takes to wake, and to send its next call.
const LONGEST: Duration = Duration::from_micros(60);

/// Vigils that all fail then add under 0.1 µs to a turn.
const LONGEST_REST: u32 = 1024;

/// So many sockets in one turn show that their clients need every core.
const CROWD: usize = 3;
const REST_AFTER_CROWD: u32 = 32;

#[derive(Default)]
pub(super) struct Vigil {
    rest: u32,
    rest_left: u32,
    has_had_input: bool,
}

impl Vigil {
    /// A turn has read so many sockets.
    pub fn note(&mut self, sockets: usize) {
        self.has_had_input = sockets > 0;
        if sockets >= CROWD {
            self.rest_left = self.rest_left.max(REST_AFTER_CROWD);
        }
    }

    /// Calls `look` until it finds something or the time is up, and says which. While it rests, it
    /// does not look at all.
    pub fn keep<E>(&mut self, mut look: impl FnMut() -> Result<bool, E>) -> Result<bool, E> {
        if !self.has_had_input {
            return Ok(false);
        }
        if let Some(left) = self.rest_left.checked_sub(1) {
            self.rest_left = left;
            return Ok(false);
        }
        // What is there already says nothing about the worth of waiting.
        if look()? {
            return Ok(true);
        }
        let end = Instant::now() + LONGEST;
        while !look()? {
            if Instant::now() >= end {
                self.rest = (2 * self.rest + 1).min(LONGEST_REST);
                self.rest_left = self.rest;
                return Ok(false);
            }
        }
        self.rest -= self.rest.div_ceil(8);
        Ok(true)
    }
}

#[test]
fn it_rests_ever_longer_while_nothing_comes_and_watches_again_once_something_does() {
    let mut vigil = Vigil::default();
    let mut looks = |sockets, finds| {
        vigil.note(sockets);
        let mut count = 0;
        let look = || {
            count += 1;
            Ok::<_, ()>(finds && count > 1)
        };
        assert_eq!(vigil.keep(look), Ok(finds && count > 0));
        count > 0
    };
    assert_eq!(Vec::from_iter((0..31).filter(|_| looks(1, false))), [0, 2, 6, 14, 30]);
    assert!((0..40).filter(|_| looks(1, true)).eq(31..40));
    assert!(!looks(0, true) && looks(2, true) && !looks(CROWD, true) && !looks(1, true));
}
