//! Ctrl-C and SIGTERM. The first asks the command to finish in good order; the second ends it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};

/// Set inside the signal handler, so before the same Ctrl-C can end a pipe that we read.
static IS_REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAKERS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

/// Starts to catch the signals. Until then they end the process.
pub fn catch() -> Result<()> {
    let register = |signal| signal_hook::flag::register(signal, IS_REQUESTED.clone());
    register(SIGINT).and(register(SIGTERM)).and_then(|_| watch()).context("cannot catch Ctrl-C")
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::SeqCst)
}

/// Fails once the signal has come.
pub fn check() -> Result<()> {
    ensure!(!is_requested(), "interrupted");
    Ok(())
}

/// Runs `wake` at the first signal, or now if that has come. It must not block.
pub fn on_request(wake: impl FnOnce() + Send + 'static) {
    WAKERS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(wake));
    if is_requested() {
        wake_all();
    }
}

fn wake_all() {
    WAKERS.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(|wake| wake());
}

#[cfg(unix)]
fn watch() -> io::Result<()> {
    use crate::status::{Status, tell};

    /// `timeout` and its like signal the process and then its group, and mean it once.
    const ECHO: Duration = Duration::from_millis(500);

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        signals.forever().next();
        wake_all();
        thread::sleep(ECHO);
        signals.pending().for_each(drop);
        signals.forever().next();
        tell("stopped at once: a commit that was under way is in doubt");
        std::process::exit(Status::InDoubt as i32);
    };
    thread::Builder::new().spawn(watch).map(drop)
}

/// Windows has no signal to wait for.
#[cfg(not(unix))]
fn watch() -> io::Result<()> {
    let watch = || {
        while !is_requested() {
            thread::sleep(Duration::from_millis(100));
        }
        wake_all();
    };
    thread::Builder::new().spawn(watch).map(drop)
}
