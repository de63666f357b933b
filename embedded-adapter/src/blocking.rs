//! The client for a blocking [`embedded_io`] transport.

use core::mem::take;

use embedded_io::{Error as _, ErrorKind, Read, ReadReady, Write, WriteReady};

use crate::client::{Call, Connection, Output, Step};
use crate::{Error, Instant, Reply};

/// Tells the time. Any `FnMut() -> Instant` is one, which waits by spinning.
pub trait Clock {
    /// The time now.
    fn now(&mut self) -> Instant;

    /// Called while the transport is not ready. It may sleep until that could have changed, but
    /// not past `deadline`.
    fn pause(&mut self, deadline: Instant) {
        let _ = deadline;
    }
}

impl<F: FnMut() -> Instant> Clock for F {
    fn now(&mut self) -> Instant {
        self()
    }
}

/// One connection to a queue manager, over a transport that is already connected.
///
/// It reads and writes only when the transport says that it is ready, so that a silent link ends
/// in a timeout. A transport that cannot tell may always say yes, and fail a read that takes long
/// with [`ErrorKind::TimedOut`]. Its `flush` must not wait for the peer for ever.
///
/// Dropping it sends nothing. Close the transport, and the queue manager backs out.
pub struct Client<'b, T, C> {
    connection: Connection<&'b mut [u8]>,
    transport: T,
    clock: C,
}

show_connection!(Client<'_, T, C>, connection);

impl<'b, T: Read + ReadReady + Write + WriteReady, C: Clock> Client<'b, T, C> {
    /// A client that has yet to [`connect`](Self::connect). `buffer` holds structures, never
    /// messages: see [`MIN_BUFFER_LEN`](crate::MIN_BUFFER_LEN).
    #[inline(always)]
    pub fn new(transport: T, clock: C, buffer: &'b mut [u8]) -> Self {
        Self { connection: Connection::new(buffer), transport, clock }
    }

    /// Runs any call to its end. One whose source or sink stalls is given up.
    #[inline(never)]
    pub fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        self.connection.start()?;
        self.drive(Some(call), None)
    }

    /// Looks after the connection between calls until `until`: sends and answers heartbeats, and
    /// fails if the connection ends. With a time that has passed, it does only what is due.
    pub fn idle(&mut self, until: Instant) -> Result<(), Error> {
        self.drive(None, Some(until)).map(drop)
    }

    client_methods!(,);

    /// Runs `call` to its end, or idles until `until`.
    #[inline]
    fn drive(
        &mut self,
        mut call: Option<&mut dyn Call>,
        until: Option<Instant>,
    ) -> Result<Reply, Error> {
        let Self { connection, transport, clock } = self;
        let mut is_unflushed = false;
        loop {
            let now = clock.now();
            let step = match &mut call {
                Some(call) => connection.poll(now, *call),
                None => connection.poll_idle(now),
            };
            let is_sending = matches!(step, Step::Send { .. });
            let is_flushed = is_sending || !take(&mut is_unflushed) || transport.flush().is_ok();
            let (count, deadline) = match step {
                Step::Done(result) => {
                    if !is_flushed {
                        connection.broken();
                    }
                    return result;
                }
                Step::Stalled => {
                    connection.break_stalled();
                    continue;
                }
                Step::Send { output, deadline } => (write(transport, output), deadline),
                Step::Receive { space, deadline } if is_flushed => {
                    (read(transport, space), deadline)
                }
                Step::Receive { deadline, .. } => (None, deadline),
            };
            match count {
                None => connection.broken(),
                Some(0) if until.is_some_and(|until| now >= until) => return Ok(Reply::default()),
                Some(0) => clock.pause(until.map_or(deadline, |until| deadline.min(until))),
                Some(count) if is_sending => {
                    is_unflushed = true;
                    connection.sent(count);
                }
                Some(count) => connection.received(count),
            }
        }
    }
}

impl<T: Read + ReadReady + Write + WriteReady, C: Clock> crate::Run for Client<'_, T, C> {
    async fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        Client::run(self, call)
    }
}

/// Gives 0 if the transport is not ready, and `None` if it is broken.
fn write(transport: &mut (impl Write + WriteReady), output: Output<'_>) -> Option<usize> {
    if !transport.write_ready().ok()? {
        return Some(0);
    }
    transport.write(output.next()).ok().filter(|&count| count != 0)
}

/// As [`write`].
fn read(transport: &mut (impl Read + ReadReady), space: &mut [u8]) -> Option<usize> {
    if !transport.read_ready().ok()? {
        return Some(0);
    }
    match transport.read(space) {
        Err(error) if error.kind() == ErrorKind::TimedOut => Some(0),
        count => count.ok().filter(|&count| count != 0),
    }
}
