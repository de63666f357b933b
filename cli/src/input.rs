//! Files named on the command line.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};

use crate::status::Status;

/// Gives standard input to one reader only. A second would lose what the first has read ahead, or
/// take a password for a message.
pub fn standard() -> Result<io::Stdin> {
    const SHARED: &str = "standard input can be only one of the messages, the password and the \
                          script; put the others in files";
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    ensure!(!IS_TAKEN.swap(true, Ordering::Relaxed), Status::Usage.because(SHARED));
    Ok(io::stdin())
}

pub fn is_standard(path: &Path) -> bool {
    ["-", "/dev/stdin", "/dev/fd/0"].iter().any(|name| path == *name)
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_standard(path) {
        return Ok(Box::new(standard()?));
    }
    Ok(Box::new(File::open(path).with_context(|| cannot_read(path))?))
}

/// Reads a file of at most `limit` bytes, or standard input for `-`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?
        .take(limit.saturating_add(1))
        .read_to_end(&mut bytes)
        .with_context(|| cannot_read(path))?;
    ensure!(bytes.len() as u64 <= limit, "{}: it is longer than {limit} bytes", cannot_read(path));
    Ok(bytes)
}

pub fn cannot_read(path: &Path) -> String {
    match is_standard(path) {
        true => "cannot read standard input".to_owned(),
        false => format!("cannot read {}", path.display()),
    }
}
