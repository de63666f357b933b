//! The memory of long messages that have gone, kept a short while for the next. Faulting in fresh
//! pages costs a message several times more than copying it does.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use bytes::Bytes;

use super::joined::Memory;

const MOST_BYTES: usize = 128 << 20;

/// Shorter calls come in many segments only if their client chooses so.
const LEAST_BYTES: usize = 16 << 10;

/// This often, those that have been spare for this long are freed.
const LIFE: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(super) struct Spares {
    /// Each with the time of its return, the latest last.
    by_capacity: BTreeMap<usize, Vec<(Instant, Memory)>>,
    bytes: usize,
    pub deadline: Option<Instant>,
    home: Sender<Memory>,
    returned: Receiver<Memory>,
}

/// Memory that goes back when the last part of its message is dropped.
struct Loan(Memory, Sender<Memory>);

impl Spares {
    pub fn new() -> Self {
        let (home, returned) = mpsc::channel();
        Self { by_capacity: BTreeMap::new(), bytes: 0, deadline: None, home, returned }
    }

    /// Empty memory for `room` bytes, and at most an eighth more.
    pub fn take(&mut self, room: usize) -> Option<Memory> {
        let (&capacity, alike) = self.by_capacity.range_mut(room..=room + room / 8).next()?;
        let (_, memory) = alike.pop()?;
        if alike.is_empty() {
            self.by_capacity.remove(&capacity);
        }
        self.bytes -= capacity;
        Some(memory)
    }

    pub fn lend(&self, memory: Memory) -> Bytes {
        Bytes::from_owner(Loan(memory, self.home.clone()))
    }

    /// Takes in what has come back, and frees what is due.
    pub fn tidy(&mut self, now: Instant) {
        if self.deadline.take_if(|at| *at <= now).is_some() {
            self.by_capacity.retain(|capacity, alike| {
                let old = alike.partition_point(|(since, _)| *since + LIFE <= now);
                self.bytes -= capacity * alike.drain(..old).len();
                !alike.is_empty()
            });
        }
        for mut memory in self.returned.try_iter() {
            let capacity = memory.capacity();
            if (LEAST_BYTES..=MOST_BYTES - self.bytes).contains(&capacity) {
                memory.clear();
                self.by_capacity.entry(capacity).or_default().push((now, memory));
                self.bytes += capacity;
            }
        }
        if self.bytes > 0 {
            self.deadline.get_or_insert(now + LIFE);
        }
    }
}

impl AsRef<[u8]> for Loan {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        _ = self.1.send(std::mem::replace(&mut self.0, Memory::Heap(Vec::new())));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn lend(spares: &Spares) -> Bytes {
        let mut bytes = Vec::with_capacity(MIB);
        bytes.push(1);
        spares.lend(Memory::Heap(bytes))
    }

    #[test]
    fn memory_comes_back_empty_once_nothing_refers_to_it_and_fits_only_its_like() {
        let (mut spares, now) = (Spares::new(), Instant::now());
        let part = lend(&spares).slice(..1);
        spares.tidy(now);
        assert!(spares.take(MIB).is_none());
        drop(part);
        spares.tidy(now);
        assert!(spares.take(MIB + 1).is_none() && spares.take(MIB / 2).is_none());
        assert_eq!(spares.take(MIB - 1).unwrap().bytes(), []);
    }

    #[test]
    fn only_so_much_is_kept_and_only_so_long() {
        let (mut spares, now) = (Spares::new(), Instant::now());
        (0..200).for_each(|_| drop(lend(&spares)));
        spares.tidy(now);
        assert_eq!((spares.bytes, spares.deadline), (MOST_BYTES, Some(now + LIFE)));
        drop(spares.take(MIB).map(|memory| spares.lend(memory)));
        spares.tidy(now + LIFE / 2);
        spares.tidy(now + LIFE);
        assert_eq!(spares.bytes, MIB);
        spares.tidy(now + 2 * LIFE);
        assert!(spares.take(MIB).is_none() && spares.deadline.is_none());
    }
}
