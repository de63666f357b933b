//! Files named on the command line.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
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
    match path == "-" {
        true => "cannot read standard input".to_owned(),
        false => format!("cannot read {}", path.display()),
    }
}
