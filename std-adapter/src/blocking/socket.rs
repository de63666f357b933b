//! A socket of the standard library, with deadlines.

use std::io::{self, IoSlice, IoSliceMut};
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use socket2::SockRef;

use super::sockets::Listed;
use crate::driver::{Pace, Socket, new_socket, receive, remaining, send, transferred};
use crate::outwait::outwait;

pub(crate) struct BlockingSocket {
    stream: Listed,
    reading: Timeout,
    writing: Timeout,
}

/// One of the socket's timeouts. It may be shorter than a wait needs, so it changes only when it is
/// too long or has just run out, and a busy connection never pays a system call for it.
struct Timeout(Duration);

impl Timeout {
    fn new() -> Self {
        Self(Duration::MAX)
    }

    fn transfer(
        &mut self,
        wait: Duration,
        set: impl FnOnce(Option<Duration>) -> io::Result<()>,
        transfer: impl FnOnce() -> io::Result<usize>,
    ) -> io::Result<Option<usize>> {
        let millis = wait.as_millis() as u64 + 1;
        if self.0 > Duration::from_millis(millis) {
            self.0 = Duration::from_millis(1 << millis.ilog2());
            set(Some(self.0))?;
        }
        let count = transferred(transfer())?;
        if count.is_none() {
            *self = Self::new();
        }
        Ok(count)
    }
}

impl Socket for BlockingSocket {
    const YIELDS: bool = false;

    async fn outwait<T: Send + 'static>(
        job: impl FnOnce() -> T + Send + 'static,
        until: Instant,
    ) -> io::Result<Option<T>> {
        outwait(job, remaining(until))
    }

    async fn connect(to: SocketAddr, from: Option<SocketAddr>, until: Instant) -> io::Result<Self> {
        let stream = Listed::new(|| Ok(new_socket(to, from)?.into()))?;
        SockRef::from(&*stream).connect_timeout(&to.into(), remaining(until))?;
        Ok(Self { stream, reading: Timeout::new(), writing: Timeout::new() })
    }

    async fn read(
        &mut self,
        to: &mut [IoSliceMut<'_>],
        wait: Duration,
    ) -> io::Result<Option<usize>> {
        let set = |timeout| self.stream.set_read_timeout(timeout);
        self.reading.transfer(wait, set, || receive((&*self.stream).into(), to))
    }

    fn read_now(&mut self, to: &mut [IoSliceMut<'_>]) -> io::Result<Option<usize>> {
        self.stream.set_nonblocking(true)?;
        let result = receive((&*self.stream).into(), to);
        self.stream.set_nonblocking(false)?;
        transferred(result)
    }

    async fn write(
        &mut self,
        from: &[IoSlice<'_>],
        pace: Pace,
        wait: Duration,
    ) -> io::Result<usize> {
        let set = |timeout| self.stream.set_write_timeout(timeout);
        let send = || send((&*self.stream).into(), from, pace);
        Ok(self.writing.transfer(wait, set, send)?.unwrap_or(0))
    }

    async fn sleep(wait: Duration) {
        thread::sleep(wait);
    }
}

#[test]
fn a_resolver_that_hangs_meets_the_connect_timer() {
    super::block_on(crate::driver::testing::dial_past_a_hung_resolver::<BlockingSocket>());
}
