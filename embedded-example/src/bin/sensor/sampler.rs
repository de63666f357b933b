//! Reads the thermometer on time, also while a call is in flight.

use heapless::Deque;
use mqlet_example::board;

pub struct Sampler {
    /// The time and the temperature of samples that are not yet in flash.
    pub samples: Deque<(u64, f32), 64>,
    period: u32,
    due: u64,
}

impl Sampler {
    pub fn new() -> Self {
        Self { samples: Deque::new(), period: 500, due: 0 }
    }

    pub fn poll(&mut self) {
        let now = board::millis();
        if now >= self.due {
            self.due = now + u64::from(self.period);
            if self.samples.push_back((now, board::celsius())).is_err() {
                defmt::warn!("no room for a sample");
            }
        }
    }

    pub fn millis_to_next(&self) -> u32 {
        self.due.saturating_sub(board::millis()) as u32
    }

    pub fn set_period(&mut self, period: u32) {
        defmt::info!("one reading every {} ms", period);
        self.period = period;
        self.due = 0;
    }
}
