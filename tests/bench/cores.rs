//! Keeps a client and its server on one core.
//!
//! Waking another core can cost a virtual machine more than a whole small call, and the scheduler
//! decides anew on each turn whether that happens.

use std::fs;

use anyhow::{Context, Result};
use nix::errno::Errno;
use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::unistd::Pid;

/// Holds processes on one core until it is dropped.
pub struct OneCore {
    processes: Vec<u32>,
    allowed: CpuSet,
}

impl OneCore {
    pub fn hold(processes: Vec<u32>) -> Result<Self> {
        let held = Self { processes, allowed: sched_getaffinity(Pid::this())? };
        let first = (0..CpuSet::count()).find(|&core| held.allowed.is_set(core) == Ok(true));
        let mut one = CpuSet::new();
        one.set(first.context("no core is allowed")?)?;
        held.move_to(&one)?;
        Ok(held)
    }

    fn move_to(&self, cores: &CpuSet) -> Result<()> {
        for process in &self.processes {
            for thread in fs::read_dir(format!("/proc/{process}/task"))? {
                let id = thread?.file_name().to_string_lossy().parse()?;
                match sched_setaffinity(Pid::from_raw(id), cores) {
                    // The thread has just ended.
                    Err(Errno::ESRCH) => {}
                    result => result?,
                }
            }
        }
        Ok(())
    }
}

impl Drop for OneCore {
    fn drop(&mut self) {
        _ = self.move_to(&self.allowed);
    }
}
