//! The calling thread. Nothing here has a Rust destructor, which `exit` would run before the
//! program's own exit handlers have had their chance to commit.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// Tells a thread from every other, past and present.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Thread(u64);

thread_local! {
    static CURRENT: Cell<u64> = const { Cell::new(0) };
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

pub fn current() -> Thread {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    if CURRENT.get() == 0 {
        CURRENT.set(NEXT.fetch_add(1, Ordering::Relaxed));
    }
    Thread(CURRENT.get())
}

/// Notes whether this thread is inside the library, and says whether it was.
pub fn set_in_call(is_in_call: bool) -> bool {
    IS_IN_CALL.replace(is_in_call)
}

/// Runs `work`, and holds any `pthread_cancel` back until it is over. That would unwind through
/// Rust's frames, which ends the process.
pub fn uncancelled<T>(work: impl FnOnce() -> T) -> T {
    const PTHREAD_CANCEL_DISABLE: c_int = 1;
    unsafe extern "C" {
        safe fn pthread_setcancelstate(state: c_int, old: &mut c_int) -> c_int;
    }
    let mut before = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &mut before);
    let result = work();
    pthread_setcancelstate(before, &mut 0);
    result
}

/// Runs `work` on a thread that blocks every signal, as do the threads that it starts. One of ours
/// must not take a signal that the program holds back or waits for.
pub fn without_signals<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        // SAFETY: a set is plain bytes, and both outlive the calls.
        let spawned = unsafe {
            let (mut all, mut before) = std::mem::zeroed();
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
            let spawned = std::thread::Builder::new().spawn_scoped(scope, work);
            libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
            spawned
        };
        Ok(spawned?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Has this thread's connections dropped when it ends, and forks prepared for.
pub fn watch() {
    crate::fork::watch();
    extern "C" fn ended(_: *mut c_void) {
        _ = crate::outcome::guard(|| {
            crate::xa::end_thread();
            crate::connection::end_thread();
            Ok(())
        });
    }
    static KEY: OnceLock<Option<libc::pthread_key_t>> = OnceLock::new();
    // SAFETY: the function stays loaded, and the key's value is never read.
    unsafe {
        let key = KEY.get_or_init(|| {
            let mut key = 0;
            (libc::pthread_key_create(&mut key, Some(ended)) == 0).then_some(key)
        });
        if let Some(key) = *key {
            libc::pthread_setspecific(key, std::ptr::dangling());
        }
    }
}
