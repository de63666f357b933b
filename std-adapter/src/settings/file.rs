//! Reads a settings file as text, however it was saved.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use mqlet_core::mqi::Reason;

use super::{SettingsError, Source};

const MAX_LEN: u64 = 16 << 20;

pub(super) struct TextFile {
    pub path: PathBuf,
    /// With `\n` for every kind of line end.
    pub text: String,
    /// The reason code for any fault in it.
    reason: Reason,
}

impl TextFile {
    /// `named_by` takes the blame for a file that cannot be read.
    pub fn read(path: &Path, named_by: &Source, reason: Reason) -> Result<Self, SettingsError> {
        let refuse = |problem: &dyn Display| {
            SettingsError::new(
                reason,
                named_by,
                format!("cannot read {}: {problem}", path.display()),
            )
        };
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_LEN + 1).read_to_end(&mut bytes));
        if read.map_err(|error| refuse(&error))? as u64 > MAX_LEN {
            return Err(refuse(&"it is larger than 16 MiB"));
        }
        // A comment may be in any code page. In a value, what is not UTF-8 fails that value's check.
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { path: path.to_owned(), text, reason })
    }

    /// The trimmed lines that are neither blank nor comments, and where each stands.
    pub fn lines(&self, comment_marks: &[char]) -> impl Iterator<Item = (&str, Source)> {
        (self.text.lines().map(str::trim).zip(1..))
            .filter(move |(line, _)| !line.is_empty() && !line.starts_with(comment_marks))
            .map(|(line, number)| (line, self.line(number)))
    }

    pub fn line(&self, number: usize) -> Source {
        Source::Line(self.path.clone(), number)
    }

    pub fn whole(&self) -> Source {
        Source::File(self.path.clone())
    }

    pub fn refuse(&self, place: &Source, problem: impl Display) -> SettingsError {
        SettingsError::new(self.reason, place, problem)
    }
}

/// The two sides of `Key=Value`, less blanks and any quotes around the value.
pub(super) fn assignment(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once('=')?;
    let value = value.trim();
    let unquoted = |mark| value.strip_prefix(mark)?.strip_suffix(mark);
    Some((key.trim(), unquoted('"').or_else(|| unquoted('\'')).unwrap_or(value)))
}
