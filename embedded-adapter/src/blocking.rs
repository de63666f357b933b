//! The client for a blocking [`embedded_io`] transport.

use embedded_io::{Error as _, ErrorKind, Read, ReadReady, Write, WriteReady};

use crate::client::{Call, Connection, Step};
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
        let mut is_unflushed = false;
        loop {
            let step = self.connection.poll(self.clock.now(), call);
            match exchange(step, &mut self.transport, &mut is_unflushed) {
                Progress::Done { result, is_flushed } => {
                    if !is_flushed {
                        self.connection.broken();
                    }
                    return result;
                }
                Progress::Stalled => {
                    // Half a message has crossed. The next poll gives the outcome.
                    self.connection.cancel();
                    self.connection.broken();
                }
                progress => self.note(progress),
            }
        }
    }

    /// Looks after the connection between calls until `until`: sends and answers heartbeats, and
    /// fails if the connection ends. With a time that has passed, it does only what is due.
    pub fn idle(&mut self, until: Instant) -> Result<(), Error> {
        let mut is_unflushed = false;
        loop {
            let now = self.clock.now();
            match exchange(self.connection.poll_idle(now), &mut self.transport, &mut is_unflushed) {
                Progress::Done { result, .. } => return result.map(drop),
                Progress::NotReady(_) if now >= until => return Ok(()),
                Progress::NotReady(deadline) => self.clock.pause(deadline.min(until)),
                progress => self.note(progress),
            }
        }
    }

    client_methods!(,);

    fn note(&mut self, progress: Progress) {
        match progress {
            Progress::Sent(count) => self.connection.sent(count),
            Progress::Received(count) => self.connection.received(count),
            Progress::NotReady(deadline) => self.clock.pause(deadline),
            _ => self.connection.broken(),
        }
    }
}

impl<T: Read + ReadReady + Write + WriteReady, C: Clock> crate::Run for Client<'_, T, C> {
    async fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        Client::run(self, call)
    }
}

/// What came of one step.
enum Progress {
    Sent(usize),
    Received(usize),
    NotReady(Instant),
    Broken,
    Stalled,
    Done { result: Result<Reply, Error>, is_flushed: bool },
}

fn exchange<T: Read + ReadReady + Write + WriteReady>(
    step: Step<'_>,
    transport: &mut T,
    is_unflushed: &mut bool,
) -> Progress {
    let is_sending = matches!(step, Step::Send { .. });
    let is_flushed = is_sending || !core::mem::take(is_unflushed) || transport.flush().is_ok();
    match step {
        Step::Done(result) => Progress::Done { result, is_flushed },
        Step::Stalled => Progress::Stalled,
        _ if !is_flushed => Progress::Broken,
        Step::Send { output, deadline } => match transport.write_ready() {
            Ok(false) => Progress::NotReady(deadline),
            Ok(true) => match transport.write(output.next()) {
                Ok(0) | Err(_) => Progress::Broken,
                Ok(count) => {
                    *is_unflushed = true;
                    Progress::Sent(count)
                }
            },
            Err(_) => Progress::Broken,
        },
        Step::Receive { space, deadline } => match transport.read_ready() {
            Ok(false) => Progress::NotReady(deadline),
            Ok(true) => match transport.read(space) {
                Err(error) if error.kind() == ErrorKind::TimedOut => Progress::NotReady(deadline),
                Ok(0) | Err(_) => Progress::Broken,
                Ok(count) => Progress::Received(count),
            },
            Err(_) => Progress::Broken,
        },
    }
}
