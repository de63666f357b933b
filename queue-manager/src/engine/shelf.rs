//! The two containers of a queue. A deep queue is slow only where it misses the processor's
//! caches, so each finds a message in as few reads of memory as it can.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::ops::Bound::{Excluded, Unbounded};

use super::queue::Key;

/// Values in the order of their keys. Neighbouring keys share an entry of the tree, which then
/// stays small.
pub(super) struct Shelf<T>(BTreeMap<u64, Row<T>>);

struct Row<T> {
    /// A bit for each key that is there.
    present: u64,
    values: VecDeque<T>,
}

/// A key's row, and its bit there.
fn place(key: Key) -> (u64, u64) {
    (key.0 / 64, 1 << (key.0 % 64))
}

impl<T> Row<T> {
    fn rank(&self, bit: u64) -> usize {
        (self.present & (bit - 1)).count_ones() as usize
    }

    fn position(&self, bit: u64) -> Option<usize> {
        (self.present & bit != 0).then(|| self.rank(bit))
    }
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Shelf<T> {
    /// The key must be new.
    pub fn insert(&mut self, key: Key, value: T) {
        let (number, bit) = place(key);
        let row = self.0.entry(number).or_insert(Row { present: 0, values: VecDeque::new() });
        row.values.insert(row.rank(bit), value);
        row.present |= bit;
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        let (number, bit) = place(key);
        let row = self.0.get_mut(&number)?;
        let value = row.values.remove(row.position(bit)?);
        row.present &= !bit;
        if row.present == 0 {
            self.0.remove(&number);
        }
        value
    }

    pub fn get(&self, key: Key) -> Option<&T> {
        let (number, bit) = place(key);
        let row = self.0.get(&number)?;
        row.values.get(row.position(bit)?)
    }

    pub fn after(&self, key: Key) -> impl Iterator<Item = (Key, &T)> {
        let (first, bit) = place(key);
        self.0.range(first..).flat_map(move |(&number, row)| {
            let mut left = row.present & if number == first { !(bit | (bit - 1)) } else { !0 };
            let skipped = row.values.len() - left.count_ones() as usize;
            row.values.range(skipped..).map(move |value| {
                let key = Key(number * 64 + u64::from(left.trailing_zeros()));
                left &= left - 1;
                (key, value)
            })
        })
    }
}

/// The keys that have each digest. Its order is never seen, so the engine stays deterministic.
#[derive(Default)]
pub(super) struct Index(HashMap<u64, Keys>);

enum Keys {
    One(Key),
    #[expect(clippy::box_collection, reason = "most entries are `One`, and should be small")]
    Many(Box<BTreeSet<Key>>),
}

impl Index {
    pub fn insert(&mut self, digest: u64, key: Key) {
        let add = |keys: &mut Keys| match keys {
            Keys::One(first) => *keys = Keys::Many(Box::new([*first, key].into())),
            Keys::Many(all) => _ = all.insert(key),
        };
        self.0.entry(digest).and_modify(add).or_insert(Keys::One(key));
    }

    pub fn remove(&mut self, digest: u64, key: Key) {
        let Entry::Occupied(mut entry) = self.0.entry(digest) else { return };
        let is_last = match entry.get_mut() {
            Keys::One(only) => *only == key,
            Keys::Many(all) => all.remove(&key) && all.is_empty(),
        };
        if is_last {
            entry.remove();
        }
        if self.0.is_empty() {
            self.0.shrink_to(64);
        }
    }

    pub fn after(&self, digest: u64, key: Key) -> impl Iterator<Item = Key> {
        let (one, many) = match self.0.get(&digest) {
            Some(Keys::One(only)) => (Some(*only).filter(|&only| only > key), None),
            Some(Keys::Many(all)) => (None, Some(all.range((Excluded(key), Unbounded)))),
            None => (None, None),
        };
        one.into_iter().chain(many.into_iter().flatten().copied())
    }
}
