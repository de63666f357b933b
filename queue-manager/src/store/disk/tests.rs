use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::store::MemoryStore;

fn all(store: &mut dyn Store) -> Vec<(u64, Vec<u8>)> {
    let mut all = Vec::new();
    let mut keep = |key, value: &[u8]| {
        all.push((key, value.to_vec()));
        Ok(())
    };
    store.scan(Table::Bodies, &mut keep).unwrap();
    all
}

fn body(key: u64, length: usize) -> Change {
    Change { table: Table::Bodies, key, value: Some(vec![key as u8; length].into()) }
}

/// What a power cut could leave of an open store: all that was synced, and no note in its lock.
fn cut(folder: &TempDir, harm: impl FnOnce(&mut Vec<u8>)) -> (TempDir, PathBuf) {
    let (copy, mut bytes) =
        (TempDir::new().unwrap(), fs::read(folder.path().join(JOURNAL_FILE)).unwrap());
    fs::copy(folder.path().join(TABLES_FILE), copy.path().join(TABLES_FILE)).unwrap();
    harm(&mut bytes);
    let journal = copy.path().join(JOURNAL_FILE);
    fs::write(&journal, bytes).unwrap();
    (copy, journal)
}

#[test]
fn every_way_to_the_disk_leaves_what_single_changes_would() {
    let (folder, mut random) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(7));
    let (mut disk, mut model) = (DiskStore::open(&folder).unwrap(), MemoryStore::default());
    for round in 0..40 {
        let mut batch = Vec::new();
        for _ in 0..4 {
            let (mut key, step, adds) = (random.u64(..600), random.u64(1..7), random.bool());
            for _ in 0..random.usize(..60) {
                key += random.u64(..=step);
                let value = adds.then(|| vec![random.u8(..); random.usize(..5000)].into());
                batch.push(Change { table: Table::Bodies, key, value });
            }
        }
        match random.u8(..5) {
            // As on a full disk.
            0 => disk.commit(&batch),
            1 => disk.absorb().and_then(|()| disk.write(&batch)),
            _ => disk.write(&batch),
        }
        .unwrap();
        model.write(&batch).unwrap();
        assert!(all(&mut disk) == all(&mut model), "round {round}");
        for Change { table, key, .. } in batch {
            assert!(disk.read(table, key) == model.read(table, key), "round {round}");
        }
        let mut restarted = DiskStore::open(&cut(&folder, |_| ()).0).unwrap();
        assert!(all(&mut restarted) == all(&mut model), "round {round}");
    }
}

#[test]
fn the_journal_stays_short_and_its_earlier_laps_stay_dead() {
    let folder = TempDir::new().unwrap();
    let mut disk = DiskStore::open(&folder).unwrap();
    for key in 1..=20 {
        disk.write(&[body(key, 1 << 20), Change { value: None, ..body(key - 1, 0) }]).unwrap();
    }
    let (copy, journal) = cut(&folder, |_| ());
    assert!(journal.metadata().unwrap().len() <= 16 << 20);
    assert!(all(&mut DiskStore::open(&copy).unwrap()) == [(20, vec![20; 1 << 20])]);
}

#[test]
fn only_the_last_entry_may_be_torn() {
    let folder = TempDir::new().unwrap();
    let mut disk = DiskStore::open(&folder).unwrap();
    (0..3).for_each(|key| disk.write(&[body(key, 2)]).unwrap());
    // An entry has a head of 16 bytes, a count, a change of 4 and its content, and a checksum.
    for place in 0..16 + 1 + 4 + 2 + 4 {
        let (copy, journal) = cut(&folder, |bytes| bytes[4096 + place] ^= 1);
        let before = fs::read(&journal).unwrap();
        assert!(matches!(DiskStore::open(&copy), Err(StoreError::Damaged(_))), "byte {place}");
        assert!(fs::read(journal).unwrap() == before);

        let (copy, _) = cut(&folder, |bytes| bytes.truncate(2 * 4096 + place));
        let mut restarted = DiskStore::open(&copy).unwrap();
        restarted.write(&[body(3, 1)]).unwrap();
        let mut again = DiskStore::open(&cut(&copy, |_| ()).0).unwrap();
        assert_eq!(all(&mut again), [(0, vec![0; 2]), (1, vec![1; 2]), (3, vec![3])]);
    }
}
