//! Child processes, and what they cost.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;

use crate::job::Job;

/// How long anything may take before it counts as hung.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with its owner.
pub struct Process {
    child: Child,
    output: BufReader<UnixStream>,
    log: PathBuf,
}

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub wall: Duration,
    /// Of all its threads, in the program and in the kernel.
    pub cpu: Duration,
}

impl Process {
    /// Runs `command` in `folder`, where its standard error goes too.
    pub fn start(command: &mut Command, folder: &Path) -> Result<Self> {
        // Unlike a pipe, a socket has a timeout.
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(PATIENCE))?;
        let (log_file, log): (File, _) = tempfile::NamedTempFile::new_in(folder)?.keep()?;
        command.current_dir(folder).stdin(Stdio::piped()).stderr(log_file);
        let child = command.stdout(OwnedFd::from(theirs)).spawn();
        command.stdout(Stdio::null());
        let child = child.with_context(|| format!("cannot start {:?}", command.get_program()))?;
        Ok(Self { child, output: BufReader::new(ours), log })
    }

    pub fn write_line(&mut self, line: impl ToString) -> Result<()> {
        let input = self.child.stdin.as_mut().context("the input is closed")?;
        input.write_all((line.to_string() + "\n").as_bytes()).with_context(|| self.complaint())
    }

    pub fn read_line(&mut self) -> Result<String> {
        let mut line = String::new();
        let length = self.output.read_line(&mut line).with_context(|| self.complaint())?;
        ensure!(length > 0, self.complaint());
        Ok(line.trim_end().to_owned())
    }

    /// Has a client program do a job.
    pub fn run(&mut self, job: Job) -> Result<Cost> {
        let (cpu, began) = (self.cpu()?, Instant::now());
        self.write_line(job)?;
        let answer = self.read_line()?;
        ensure!(answer == "done", "the answer to `{job}` is {answer:?}");
        Ok(Cost { wall: began.elapsed(), cpu: self.cpu()? - cpu })
    }

    /// Ends its input, and waits for it to succeed.
    pub fn finish(mut self) -> Result<()> {
        ensure!(self.child.wait()?.success(), self.complaint());
        Ok(())
    }

    pub fn check_running(&mut self) -> Result<()> {
        ensure!(self.child.try_wait()?.is_none(), self.complaint());
        Ok(())
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn cpu(&self) -> Result<Duration> {
        Ok(clock_getcpuclockid(Pid::from_raw(self.child.id().try_into()?))?.now()?.into())
    }

    /// Bytes in memory now.
    pub fn memory(&self) -> Result<f64> {
        self.status_bytes("VmRSS:")
    }

    pub fn peak_memory(&self) -> Result<f64> {
        self.status_bytes("VmHWM:")
    }

    fn status_bytes(&self, label: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kib = status.split_whitespace().skip_while(|word| *word != label).nth(1);
        Ok(kib.with_context(|| self.complaint())?.parse::<f64>()? * 1024.0)
    }

    fn complaint(&self) -> String {
        format!("a program ended or hung:\n{}", fs::read_to_string(&self.log).unwrap_or_default())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
