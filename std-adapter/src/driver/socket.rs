//! What the driver needs of a runtime, and the system calls that all runtimes share.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use socket2::SockRef;

/// A TCP connection, and what else a runtime provides. Each wait ends at `until`, or after `wait`, at
/// the latest.
pub(crate) trait Socket: Sized {
    /// Whether its futures yield, so that a call can be dropped half-way.
    const YIELDS: bool;

    /// Runs a job that takes no deadline, on a thread that can be left behind. Gives `None` if it
    /// has not ended.
    async fn outwait<T: Send + 'static>(
        job: impl FnOnce() -> T + Send + 'static,
        until: Instant,
    ) -> io::Result<Option<T>>;

    async fn connect(to: SocketAddr, from: Option<SocketAddr>, until: Instant) -> io::Result<Self>;

    /// Gives `None` if nothing has come, which it may do early. Cancelling it loses no byte.
    async fn read(
        &mut self,
        to: &mut [IoSliceMut<'_>],
        wait: Duration,
    ) -> io::Result<Option<usize>>;

    /// As [`read`](Self::read), but never waits.
    fn read_now(&mut self, to: &mut [IoSliceMut<'_>]) -> io::Result<Option<usize>>;

    /// Gives 0 if nothing could be written, which it may do early. Cancelling it sends no byte.
    async fn write(
        &mut self,
        from: &[IoSlice<'_>],
        pace: Pace,
        wait: Duration,
    ) -> io::Result<usize>;

    async fn sleep(wait: Duration);
}

/// When the system is to send the bytes of a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    /// At once, with all before them.
    Now,
    /// When they fill a packet, or after 200 ms at the latest. Only Linux tells the difference.
    Lingering,
}

impl Pace {
    pub fn of(may_linger: bool) -> Self {
        if may_linger { Self::Lingering } else { Self::Now }
    }
}

/// One system call, which raises no SIGPIPE: that would kill a C program that has not ignored it.
pub(crate) fn send(socket: SockRef<'_>, from: &[IoSlice<'_>], pace: Pace) -> io::Result<usize> {
    let (always, lingering) = cfg_select! {
        target_os = "linux" => { (libc::MSG_NOSIGNAL, libc::MSG_MORE) }
        // Apple's systems have an option against SIGPIPE, which `socket2` sets.
        any(not(unix), target_vendor = "apple") => { (0, 0) }
        _ => { (libc::MSG_NOSIGNAL, 0) }
    };
    let flags = always | if pace == Pace::Now { 0 } else { lingering };
    match from {
        [whole] => socket.send_with_flags(whole, flags),
        parts => socket.send_vectored_with_flags(parts, flags),
    }
}

/// One system call. The plain kind is the cheaper.
pub(crate) fn receive(socket: SockRef<'_>, to: &mut [IoSliceMut<'_>]) -> io::Result<usize> {
    match to {
        [whole] => (&*socket).read(whole),
        parts => (&*socket).read_vectored(parts),
    }
}

/// The time left until then.
pub(crate) fn remaining(until: Instant) -> Duration {
    until.saturating_duration_since(Instant::now())
}

/// Takes a transfer that merely did not happen for `None`.
pub(crate) fn transferred(result: io::Result<usize>) -> io::Result<Option<usize>> {
    use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
    match result {
        // Windows reports a socket's own timeout as `TimedOut`. Elsewhere that is a dead peer.
        Err(error) if error.kind() == TimedOut && cfg!(windows) => Ok(None),
        Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => Ok(None),
        result => result.map(Some),
    }
}
