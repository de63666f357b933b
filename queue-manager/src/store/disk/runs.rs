//! Changes to one of redb's tables. A unit of work's messages have keys close together, and redb
//! adds or removes such a run far faster than it does each record alone.

use std::collections::BTreeMap;
use std::ops::Bound;

use redb::{ReadableTable, Table};

use crate::store::Change;

/// The widest step between the keys of a run, which bounds the other records that it passes over.
const NEAR: u64 = 4;

pub(super) fn apply<'a>(
    records: &mut Table<'_, u64, &'static [u8]>,
    changes: impl Iterator<Item = &'a Change>,
) -> Result<(), redb::Error> {
    // The last change of each key is the one that counts.
    let mut by_key = BTreeMap::new();
    by_key.extend(changes.map(|change| (change.key, change)));
    let changes: Vec<_> = by_key.into_values().collect();
    let is_run = |one: &&Change, next: &&Change| {
        one.value.is_some() == next.value.is_some() && next.key - one.key <= NEAR
    };
    for run in changes.chunk_by(is_run) {
        match run {
            [first @ Change { value: None, .. }, .., last] => {
                let is_kept = |key| run.binary_search_by_key(&key, |change| change.key).is_err();
                records.retain_in(first.key..=last.key, |key, _| is_kept(key))?;
            }
            [first, .., last] if records.range(first.key..=last.key)?.next().is_none() => {
                let mut cursor = records.lower_bound_mut(Bound::Included(first.key))?;
                for Change { key, value, .. } in run {
                    cursor.insert_before(key, value.as_deref().unwrap_or_default())?;
                }
                cursor.close()?;
            }
            _ => {
                for Change { key, value, .. } in run {
                    match value {
                        Some(value) => records.insert(key, value.as_ref())?,
                        None => records.remove(key)?,
                    };
                }
            }
        }
    }
    Ok(())
}
