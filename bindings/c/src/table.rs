//! Numbers that stand for things, so that a stale or made-up handle is found out, not followed.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// It takes far less code for each kind of thing than a `BTreeMap`.
type Map<T> = HashMap<i32, T, BuildHasherDefault<DefaultHasher>>;

/// Things by their handles. All tables draw on one series, so a handle means nothing in another.
pub struct Table<T>(Map<T>);

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self(Map::with_hasher(BuildHasherDefault::new()))
    }

    pub fn add(&mut self, thing: T) -> i32 {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        // Nine digits are all that a COBOL item is sure to hold.
        let draw = || (NEXT.fetch_add(1, Ordering::Relaxed) % 999_999_000 + 101) as i32;
        let mut handle = draw();
        while self.0.contains_key(&handle) {
            handle = draw();
        }
        self.0.insert(handle, thing);
        handle
    }
}

impl<T> std::ops::Deref for Table<T> {
    type Target = Map<T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> std::ops::DerefMut for Table<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Locks a mutex whose contents stay sound across a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
