//! A fuzzer's input, read as choices. Choosing among plausible things gets past the checks that raw
//! bytes would not.

/// A byte from here up makes something go wrong.
const FAULTS: u8 = 0xf8;

/// The choices that are left. Once there are none, each is the first, and nothing goes wrong.
pub struct Recipe<'a>(pub &'a [u8]);

/// A recipe that mostly goes well.
pub fn seeded(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    // Too many faults end every conversation at the handshake.
    let byte = |_| if random.u8(..5) == 0 { random.u8(..) } else { random.u8(..FAULTS) };
    (0..1500).map(byte).collect()
}

impl Recipe<'_> {
    /// Whether all its choices are made.
    pub fn is_used_up(&self) -> bool {
        self.0.is_empty()
    }

    /// Any byte.
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// A number below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.byte()) % count
    }

    /// True once in `count` times.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    /// One of `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of the `usual` sets of flags, now and then with one more.
    pub fn flags(&mut self, usual: &[i32]) -> i32 {
        self.pick(usual) | if self.one_in(5) { 1 << self.below(32) } else { 0 }
    }

    /// Seldom, one of eight faults.
    pub fn fault(&mut self) -> Option<u8> {
        self.byte().checked_sub(FAULTS)
    }

    /// Seldom changes a few bytes of a segment, or cuts it short and says so in its header.
    pub fn damage(&mut self, segment: &mut Vec<u8>) {
        let Some(fault) = self.fault() else { return };
        for _ in 0..=fault / 2 {
            let place = (usize::from(self.byte()) + 256 * self.pick(&[0, 0, 1, 2])) % segment.len();
            if fault == 0 && place >= 8 {
                segment.truncate(place);
                segment[4..8].copy_from_slice(&(place as u32).to_be_bytes());
            } else {
                segment[place] = self.byte();
            }
        }
    }
}
