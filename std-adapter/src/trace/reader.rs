//! Reads a trace file.

use std::io::{self, BufRead, Read};

use super::{FORMAT, Header, Record, VERSION};

/// Far more than any record takes.
const MAX_LINE_LEN: u64 = 1 << 20;

/// Why a trace file cannot be read any further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not start as a trace does.
    #[error("it is not an mqlet API trace")]
    NotATrace,
    /// It is in a format that this version does not know.
    #[error("it is a trace of version {0}, and this program reads version {VERSION}")]
    Version(u32),
    /// This line is whole, but is no record.
    #[error("line {0} is damaged")]
    Damaged(u64),
}

/// The records of one file. A file that a crash cut short simply ends at the cut.
#[derive(Debug)]
pub struct Reader<R> {
    input: R,
    line: Vec<u8>,
    number: u64,
    has_ended: bool,
    is_cut: bool,
}

impl<R: BufRead> Reader<R> {
    /// Reads the header.
    pub fn new(input: R) -> Result<Self, TraceError> {
        let mut reader =
            Self { input, line: Vec::new(), number: 0, has_ended: false, is_cut: false };
        let is_whole = reader.read_line().map_err(|error| match error {
            TraceError::Damaged(_) => TraceError::NotATrace,
            error => error,
        })?;
        match serde_json::from_slice(&reader.line) {
            Ok(Header { format, .. }) if format != FORMAT => Err(TraceError::NotATrace),
            Ok(Header { version: VERSION, .. }) => Ok(reader),
            Ok(Header { version, .. }) => Err(TraceError::Version(version)),
            Err(_) if !is_whole && super::files::header().starts_with(&reader.line) => Ok(reader),
            Err(_) => Err(TraceError::NotATrace),
        }
    }

    /// Whether the file ended in the middle of a record.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Says whether there was a whole line.
    fn read_line(&mut self) -> Result<bool, TraceError> {
        self.line.clear();
        self.number += 1;
        let length = self.input.by_ref().take(MAX_LINE_LEN).read_until(b'\n', &mut self.line)?;
        let is_whole = self.line.ends_with(b"\n");
        // After a power cut, a file may end in any number of zeros.
        if !is_whole && length as u64 == MAX_LINE_LEN && !self.line.ends_with(&[0]) {
            return Err(TraceError::Damaged(self.number));
        }
        (self.has_ended, self.is_cut) = (!is_whole, !is_whole && length > 0);
        Ok(is_whole)
    }

    fn read_record(&mut self) -> Result<Option<Record>, TraceError> {
        while !self.has_ended && self.read_line()? {
            if !self.line.trim_ascii().is_empty() {
                let record = serde_json::from_slice(&self.line);
                return record.map(Some).or(Err(TraceError::Damaged(self.number)));
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, TraceError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_record().inspect_err(|_| self.has_ended = true).transpose()
    }
}
