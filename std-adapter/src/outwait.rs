//! A timer for system calls that take none.

use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

/// Runs `job` on a thread that can be left behind. Gives `None` if it has not ended in time.
pub(crate) fn outwait<T: Send + 'static>(
    job: impl FnOnce() -> T + Send + 'static,
    patience: Duration,
) -> io::Result<Option<T>> {
    let (answer, answered) = mpsc::channel();
    thread::Builder::new().spawn(move || _ = answer.send(job()))?;
    Ok(answered.recv_timeout(patience).ok())
}
