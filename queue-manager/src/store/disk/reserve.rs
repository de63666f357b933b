//! Room set aside on the disk. Removing a record takes new pages too, so without it a store that
//! had filled its disk could never be emptied.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::store::StoreError;

const RESERVED_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub(super) struct Reserve {
    file: File,
    is_whole: bool,
}

impl Reserve {
    pub fn new(file: File) -> Self {
        Self { file, is_whole: false }
    }

    /// Takes as much of its room as the disk has.
    pub fn claim(&mut self) {
        let mut fill = || {
            let missing = RESERVED_BYTES.saturating_sub(self.file.seek(SeekFrom::End(0))?);
            io::copy(&mut io::repeat(0).take(missing), &mut self.file)
        };
        self.is_whole = self.is_whole || fill().is_ok();
    }

    /// Keeps its room from a `job` that adds data, and gives it to any other that lacks room.
    pub fn guard<T>(
        &mut self,
        adds_data: bool,
        mut job: impl FnMut() -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        if adds_data {
            self.claim();
        }
        match job() {
            Err(StoreError::Full) if !adds_data && self.release() => job(),
            result => result,
        }
    }

    /// Gives its room back, and says whether that worked.
    fn release(&mut self) -> bool {
        self.is_whole = false;
        self.file.set_len(0).is_ok()
    }
}
