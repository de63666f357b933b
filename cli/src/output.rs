//! Where removed messages go. What [`Output::secure`] has returned from is safe to commit.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};

pub struct Output {
    /// Not `Stdout`, which takes a descriptor that cannot be written for a success.
    file: BufWriter<File>,
    name: String,
    is_file: bool,
    /// The bytes given to [`write`](Self::write), and how many of them are to stay.
    written: u64,
    kept: u64,
}

impl Output {
    fn new(file: File, name: String) -> Self {
        let is_file = file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self { file: BufWriter::with_capacity(64 << 10, file), name, is_file, written: 0, kept: 0 }
    }

    /// Makes a new file that only its owner can read. It never replaces one.
    pub fn create(path: &Path) -> Result<Self> {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let create = || -> io::Result<File> {
            let file = options.open(path)?;
            // Until its folder is synced, a crash can lose the file with all that is in it.
            #[cfg(unix)]
            File::open(Path::new(".").join(path).with_file_name("."))?.sync_all()?;
            Ok(file)
        };
        let file = create().with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self::new(file, path.display().to_string()))
    }

    pub fn standard() -> Result<Self> {
        #[cfg(unix)]
        let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
        #[cfg(windows)]
        let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
        let file = handle.context("cannot write to standard output")?.into();
        Ok(Self::new(file, "standard output".to_owned()))
    }

    /// Refuses a standard output that was closed when the program started.
    ///
    /// Rust puts `/dev/null` in its place, open for reading too, which `> /dev/null` is not.
    pub fn require_open(&mut self) -> Result<()> {
        #[cfg(unix)]
        {
            use std::io::Read;
            use std::os::unix::fs::{FileTypeExt, MetadataExt};

            let file = self.file.get_mut();
            if let (Ok(own), Ok(null)) = (file.metadata(), std::fs::metadata("/dev/null"))
                && own.file_type().is_char_device()
                && own.rdev() == null.rdev()
                && file.read(&mut [0]).is_ok()
            {
                anyhow::bail!("standard output is closed; to throw messages away, use --discard");
            }
        }
        Ok(())
    }

    pub fn is_terminal(&self) -> bool {
        self.file.get_ref().is_terminal()
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.written += bytes.len() as u64;
        self.file.write_all(bytes).with_context(|| self.failure())
    }

    /// Hands all that was written to the system.
    pub fn flush(&mut self) -> Result<()> {
        self.file.flush().with_context(|| self.failure())
    }

    /// Flushes, and waits for the disk if this is a file.
    pub fn secure(&mut self) -> Result<()> {
        self.flush()?;
        if self.is_file {
            self.file.get_ref().sync_data().with_context(|| self.failure())?;
        }
        Ok(())
    }

    /// Marks all that was written as staying.
    pub fn keep(&mut self) {
        self.kept = self.written;
    }

    pub fn has_unkept(&self) -> bool {
        self.written > self.kept
    }

    /// Cuts a file that this command made back to what was kept.
    pub fn cut_back(&mut self) -> io::Result<()> {
        let mut file = self.file.get_ref().try_clone()?;
        file.set_len(self.kept)?;
        file.seek(SeekFrom::Start(self.kept))?;
        file.sync_data()?;
        // Dropping the old writer whole would flush it.
        _ = std::mem::replace(&mut self.file, BufWriter::new(file)).into_parts();
        self.written = self.kept;
        Ok(())
    }

    fn failure(&self) -> String {
        format!("cannot write to {}", self.name)
    }
}
