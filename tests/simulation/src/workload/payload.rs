//! Message data that is handed over in pieces, and is at times not ready.

use fastrand::Rng;
use mqlet_core::client::{Sink, Source};

use crate::world::{World, below, one_in};

pub struct Stream<T> {
    pub bytes: T,
    /// `None` for data that is all in one place.
    rng: Option<Rng>,
}

impl<T> Stream<T> {
    pub fn new(world: &mut World, bytes: T) -> Self {
        Self { bytes, rng: world.one_in(6).then(|| world.rng.fork()) }
    }

    fn piece(&mut self, left: usize) -> usize {
        let Some(rng) = &mut self.rng else { return left };
        if one_in(rng, 4) { 0 } else { left.min(below(rng, 500)) }
    }
}

impl Source for Stream<&[u8]> {
    fn total_len(&self) -> usize {
        self.bytes.len()
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        let length = self.piece(self.bytes.len() - offset);
        &self.bytes[offset..][..length]
    }
}

impl Sink for Stream<Vec<u8>> {
    fn capacity(&self) -> usize {
        self.bytes.len()
    }

    fn space(&mut self, offset: usize, _: usize) -> &mut [u8] {
        let length = self.piece(self.bytes.len() - offset);
        &mut self.bytes[offset..][..length]
    }
}
