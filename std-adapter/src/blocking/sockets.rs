//! The sockets of all blocking clients, which a forked child must let go of.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::io;
use std::net::TcpStream;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::session::lock;

type List = HashMap<usize, Arc<TcpStream>, BuildHasherDefault<DefaultHasher>>;

static LIST: Mutex<List> = Mutex::new(List::with_hasher(BuildHasherDefault::new()));

/// The sockets of all blocking clients. None opens or closes while this is held, so hold it across
/// a `fork`.
///
/// A child that keeps a socket hides its parent's end from the queue manager, which then does not
/// back out the parent's work.
#[derive(Debug)]
pub struct Sockets(MutexGuard<'static, List>);

impl Sockets {
    /// Waits for any that is opening or closing.
    pub fn hold() -> Self {
        Self(lock(&LIST))
    }

    /// Gives the descriptors, for a child to close. It must never use or drop their clients.
    #[cfg(unix)]
    pub fn disown(mut self) -> impl Iterator<Item = std::os::fd::RawFd> {
        use std::os::fd::AsRawFd;
        let all = std::mem::take(&mut *self.0).into_values();
        all.map(|stream| std::mem::ManuallyDrop::new(stream).as_raw_fd())
    }
}

/// A socket that is on the list for just as long as it is open.
pub(super) struct Listed {
    /// First, so that the list has the last reference.
    stream: Arc<TcpStream>,
    _entry: Entry,
}

struct Entry(usize);

impl Listed {
    pub fn new(open: impl FnOnce() -> io::Result<TcpStream>) -> io::Result<Self> {
        let mut list = lock(&LIST);
        let stream = Arc::new(open()?);
        let key = Arc::as_ptr(&stream).addr();
        list.insert(key, stream.clone());
        Ok(Self { stream, _entry: Entry(key) })
    }
}

impl Deref for Listed {
    type Target = TcpStream;

    fn deref(&self) -> &TcpStream {
        &self.stream
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        let mut list = lock(&LIST);
        drop(list.remove(&self.0));
    }
}
