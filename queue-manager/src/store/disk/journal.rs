//! The latest batches, one after another in a file. Each takes one write and one sync, where the
//! tables would write some ten pages. Once the tables have taken them in, the file is written over
//! from its start, so a sync then has no length or new block to record.
//!
//! | Bytes of an entry | Little-endian |
//! |---|---|
//! | 8 | the store's mark, a secret, so that no message can pass for an entry |
//! | 8 | its number, one more than the last |
//! | | its changes, in postcard's format |
//! | 4 | the CRC-32 of all that. It comes last, so a write that failed leaves no entry. |

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};

use bytes::{Buf, BufMut, Bytes};

use crate::store::{Change, StoreError};

const LONGEST_FILE: usize = 16 << 20;

/// A longer batch gains little, and might be written twice.
const LONGEST_ENTRY: usize = LONGEST_FILE / 4;

/// Each entry starts a block, so that a torn write cannot harm the one before.
const BLOCK: usize = 4096;

/// The file grows by steps of zeros, since a sync that records a new length takes twice as long.
const STEP: usize = 256 << 10;

const HEAD_LEN: usize = 16;

/// The most that a change takes beside its content. Twice that holds the rest of an entry.
const FRAMING: usize = 16;

pub(super) struct Journal {
    file: File,
    mark: u64,
    /// The number of the last entry.
    last: u64,
    /// Where the next belongs.
    end: usize,
    /// How far the file has been written.
    written: usize,
}

impl Journal {
    /// Shows `replay` the changes of the entries that follow number `last`, which must reach at
    /// least to number `known`.
    pub fn open(
        mut file: File,
        mark: u64,
        last: u64,
        known: u64,
        mut replay: impl FnMut(Change),
    ) -> Result<Self, StoreError> {
        let mut bytes = Vec::new();
        (&mut file).take(LONGEST_FILE as u64).read_to_end(&mut bytes)?;
        let mut journal = Self { file, mark, last, end: 0, written: bytes.len() };
        while let Some((changes, length)) = bytes.get(journal.end..).and_then(|it| journal.read(it))
        {
            changes.into_iter().for_each(&mut replay);
            journal.pass(length);
        }
        // A crash can tear only the entry that was being written, which nobody was told of.
        let next = journal.last + 1;
        if next <= known || bytes.chunks(BLOCK).any(|block| journal.number(block) > Some(next)) {
            return Err(StoreError::Damaged(format!("the journal lacks entry {next}")));
        }
        if journal.end > 0 {
            // The last one may have been written and never synced.
            journal.file.sync_data()?;
        }
        Ok(journal)
    }

    pub fn last(&self) -> u64 {
        self.last
    }

    /// Says whether it had room. After an error, nobody knows whether it has the batch.
    pub fn append(&mut self, batch: &[Change]) -> Result<bool, StoreError> {
        let room = LONGEST_ENTRY.min(LONGEST_FILE - self.end);
        let contents: usize = batch.iter().flat_map(|change| &change.value).map(Bytes::len).sum();
        let most = FRAMING * (2 + batch.len()) + contents;
        if most > room {
            return Ok(false);
        }
        let mut entry = Vec::with_capacity(most);
        entry.put_u64_le(self.mark);
        entry.put_u64_le(self.last + 1);
        let mut entry = postcard::to_extend(batch, entry).expect("a vector takes any batch");
        entry.put_u32_le(crc32fast::hash(&entry));

        let place = SeekFrom::Start(self.end as u64);
        if self.file.seek(place).and_then(|_| self.file.write_all(&entry)).is_err() {
            // The tables will take the batch, or say what is wrong with the disk.
            self.shrink();
            return Ok(false);
        }
        let end = self.end + entry.len();
        if end > self.written {
            self.written = end.next_multiple_of(STEP);
            _ = self.file.write_all(&vec![0; self.written - end]);
        }
        self.file.sync_data().map_err(|error| StoreError::InDoubt(error.to_string()))?;
        self.pass(entry.len());
        Ok(true)
    }

    /// Starts over, once the tables have every entry.
    pub fn rewind(&mut self) {
        self.end = 0;
    }

    /// Gives back the room that follows its entries.
    pub fn shrink(&mut self) {
        self.written = self.end;
        _ = self.file.set_len(self.end as u64);
    }

    fn pass(&mut self, length: usize) {
        self.last += 1;
        self.end += length.next_multiple_of(BLOCK);
    }

    /// The number of the entry that `bytes` start with, whole or not.
    fn number(&self, bytes: &[u8]) -> Option<u64> {
        bytes.strip_prefix(&self.mark.to_le_bytes())?.try_get_u64_le().ok()
    }

    /// The changes and the length of the next entry, if `bytes` start with all of it.
    fn read(&self, bytes: &[u8]) -> Option<(Vec<Change>, usize)> {
        self.number(bytes).filter(|&number| number == self.last + 1)?;
        let (changes, mut after) = postcard::take_from_bytes(&bytes[HEAD_LEN..]).ok()?;
        let checksum = crc32fast::hash(&bytes[..bytes.len() - after.len()]);
        (after.try_get_u32_le() == Ok(checksum)).then(|| (changes, bytes.len() - after.len()))
    }
}
