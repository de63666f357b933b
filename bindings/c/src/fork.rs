//! What a forked child has of its parent's: no connection, no socket, and no lock that is held.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering};

use mqlet::Sockets;

use crate::{connection, properties, xa};

static FORKS: AtomicU32 = AtomicU32::new(0);

/// The tables' locks, of whatever types, and the sockets'.
type Held = (Box<dyn std::any::Any>, Sockets);

thread_local! {
    static HELD: ManuallyDrop<Cell<Option<Held>>> = const { ManuallyDrop::new(Cell::new(None)) };
}

/// Differs between a process and its children.
pub fn process() -> u32 {
    FORKS.load(Ordering::Relaxed)
}

/// Has every later fork prepared for.
pub fn watch() {
    static ONCE: Once = Once::new();
    // SAFETY: the functions stay loaded.
    ONCE.call_once(|| _ = unsafe { libc::pthread_atfork(Some(before), Some(parent), Some(child)) });
}

/// Another thread's lock would stay held in the child for ever. Whoever has two of these took them
/// in this order.
extern "C" fn before() {
    let tables = Box::new((xa::hold(), connection::hold(), properties::hold()));
    HELD.with(|held| held.set(Some((tables, Sockets::hold()))));
}

extern "C" fn parent() {
    HELD.with(|held| held.take());
}

extern "C" fn child() {
    FORKS.fetch_add(1, Ordering::Relaxed);
    if let Some((_tables, sockets)) = HELD.with(|held| held.take()) {
        for descriptor in sockets.disown() {
            // SAFETY: its connection stays in a table, where no call of the child's can reach it.
            unsafe { libc::close(descriptor) };
        }
    }
}
