//! One process's ring of trace files.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process;
use std::sync::{Arc, Mutex};

use super::{FORMAT, Header, VERSION};
use crate::session::lock;
use crate::settings::TraceSettings;

/// The ring for each folder. It outlives its connections, so that the next one carries it on.
static RINGS: Mutex<Vec<(u32, PathBuf, SharedRing)>> = Mutex::new(Vec::new());

pub(super) type SharedRing = Arc<Mutex<Ring>>;

pub(super) struct Ring {
    settings: TraceSettings,
    index: u32,
    file: BufWriter<File>,
    /// Of the records in the file.
    length: u64,
    unwritten: u32,
}

impl Ring {
    /// The first connection to trace into a folder decides the number and size of its files.
    pub fn shared(settings: &TraceSettings) -> io::Result<SharedRing> {
        let folder = settings.folder.canonicalize()?;
        let mut rings = lock(&RINGS);
        // A child of `fork` starts its own.
        if let Some((.., ring)) =
            rings.iter().find(|ring| ring.0 == process::id() && ring.1 == folder)
        {
            return Ok(ring.clone());
        }
        let settings = TraceSettings { folder: folder.clone(), ..settings.clone() };
        // In a container the process that crashed had this number too, so its last file is spared.
        let modified =
            |index: &u32| fs::metadata(path(&settings, *index)).and_then(|m| m.modified()).ok();
        let index = (0..settings.files).min_by_key(modified).unwrap_or(0);
        let file = create(&settings, index)?;
        let ring = Arc::new(Mutex::new(Self { settings, index, file, length: 0, unwritten: 0 }));
        rings.push((process::id(), folder, ring.clone()));
        Ok(ring)
    }

    pub fn append(&mut self, line: &[u8]) -> io::Result<()> {
        if self.length > 0
            && self.length.saturating_add(line.len() as u64) > self.settings.file_size
        {
            _ = self.file.flush();
            let index = (self.index + 1) % self.settings.files;
            (self.file, self.index, self.length) = (create(&self.settings, index)?, index, 0);
        }
        self.length += line.len() as u64;
        self.unwritten = self.unwritten.wrapping_add(1);
        // Part of the line may be out, so nothing more may follow it in this file.
        self.file.write_all(line).inspect_err(|_| self.length = u64::MAX)?;
        if self.unwritten == self.settings.write_every { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.unwritten = 0;
        self.file.flush()
    }
}

pub(super) fn header() -> Vec<u8> {
    let header = Header { format: FORMAT.into(), version: VERSION };
    [serde_json::to_vec(&header).unwrap_or_default(), vec![b'\n']].concat()
}

fn path(settings: &TraceSettings, index: u32) -> PathBuf {
    settings.folder.join(format!("mqc.api.{}.{index}", process::id()))
}

/// Always a new file, since one that is there may be a link, or open to others.
fn create(settings: &TraceSettings, index: u32) -> io::Result<BufWriter<File>> {
    let path = path(settings, index);
    _ = fs::remove_file(&path);
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(&header())?;
    Ok(BufWriter::with_capacity(64 << 10, file))
}
