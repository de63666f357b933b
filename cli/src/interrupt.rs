//! Ctrl-C and SIGTERM. The first asks the command to finish in good order; the second ends it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::status::Status;

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
static WAKERS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

/// Starts to catch the signals. Until then they end the process.
pub fn catch() -> Result<()> {
    let handler = || {
        if IS_REQUESTED.swap(true, Ordering::SeqCst) {
            // A commit may be on its way.
            crate::status::tell("stopped at once: what was under way is in doubt");
            std::process::exit(Status::InDoubt as i32);
        }
        wake_all();
    };
    ctrlc::set_handler(handler).context("cannot catch Ctrl-C")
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
