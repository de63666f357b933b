//! Moves bytes and tells the time for the core's state machine.
//!
//! Everything from here up is written once, as async code over a [`Socket`]. The blocking socket
//! never yields, so its futures finish in one poll.

mod dial;
mod socket;
mod stream;
#[cfg(test)]
pub(crate) mod testing;
#[cfg_attr(not(feature = "tls"), path = "no_tls.rs")]
mod tls;

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use mqlet_core::client::{self as core, Call, Cause, Collect, Connection, Reply, Step};

pub(crate) use self::dial::new_socket;
pub use self::dial::{Attempt, ConnectStep};
pub(crate) use self::socket::{Pace, Socket, receive, remaining, send, transferred};
use self::stream::Stream;
use crate::{Error, Result};

/// Ends the wait of a blocking get, from another thread or a Ctrl-C handler.
#[derive(Clone, Debug, Default)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Ends the get that is waiting, or else the next one that would wait. That get fails with an
    /// error that [`is_interrupted`](Error::is_interrupted), and the connection stays usable. A
    /// message that was on its way is still returned.
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Uses up the interruption, and says if there was one. Left over, it would end a later wait or
    /// a reconnect.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }

    /// A blocked thread cannot be woken, so it looks up now and then if anybody could interrupt.
    fn bound(&self, wait: Duration) -> Duration {
        match Arc::strong_count(&self.0) {
            1 => wait,
            _ => wait.min(Duration::from_millis(64)),
        }
    }
}

/// Where the arguments of a call are, should its future be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arguments {
    /// With the caller, so they go with the future.
    Borrowed,
    /// In the session, so the call can be resumed.
    Kept,
    /// Gone. Only the call's result is left to collect.
    Gone,
}

/// How long the driver stays with a call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Patience {
    /// To its end.
    Full,
    /// To its end, which a get reaches without waiting any longer.
    Hurried,
    UntilWritten,
}

/// Holds the structures of any call that fits in a segment of the usual size.
const BUFFER_LEN: usize = 32 * 1024;

/// After this long without a look at the socket, a call first checks that the peer is still there.
/// A call that is never sent is never in doubt.
const STALE_AFTER_MILLIS: u64 = 20;

pub(crate) struct Driver<S> {
    pub connection: Connection<Box<[u8]>>,
    pub interrupter: Interrupter,
    resolver: fn(&str, u16) -> io::Result<Vec<SocketAddr>>,
    stream: Option<Stream<S>>,
    /// Why the transport failed.
    failure: Option<io::Error>,
    arguments: Arguments,
    origin: Instant,
    /// The time of the last poll.
    now: core::Instant,
}

impl<S: Socket> Driver<S> {
    pub fn new() -> Self {
        Self {
            connection: Connection::new(vec![0; BUFFER_LEN].into()),
            interrupter: Interrupter::default(),
            resolver: |host, port| Ok((host, port).to_socket_addrs()?.collect()),
            stream: None,
            failure: None,
            arguments: Arguments::Borrowed,
            origin: Instant::now(),
            now: core::Instant(0),
        }
    }

    /// Runs `call` to its end. If a call whose arguments were kept is in flight, this must be it,
    /// and it ends without waiting any longer. With [`Arguments::Gone`] it returns as soon as it
    /// is written, and its result is left to [collect](Self::collect).
    pub async fn run(&mut self, call: &mut (dyn Call + Send), at: Arguments) -> Result<Reply> {
        let is_resumed = self.left_behind() == Some(Arguments::Kept);
        if !is_resumed {
            self.connection.start()?;
            self.arguments = if at == Arguments::Kept { at } else { Arguments::Borrowed };
        }
        let patience = match at {
            Arguments::Gone => Patience::UntilWritten,
            _ if is_resumed => Patience::Hurried,
            _ => Patience::Full,
        };
        self.finish(call, patience).await
    }

    /// The result of a call that was [abandoned](Self::abandon) and whose arguments are gone.
    pub async fn collect(&mut self) -> Result<Reply> {
        self.finish(&mut Collect, Patience::Full).await
    }

    async fn finish(&mut self, call: &mut (dyn Call + Send), patience: Patience) -> Result<Reply> {
        let (mut collect, mut has_sent, mut may_have_waited) = (Collect, false, true);
        let (mut call, mut spare): (&mut (dyn Call + Send), _) = (call, Some(&mut collect));
        loop {
            if patience == Patience::Hurried || self.interrupter.is_raised() {
                self.connection.interrupt();
            }
            if std::mem::replace(&mut may_have_waited, true) {
                self.now = self.clock();
            }
            let wait = |until: core::Instant| Duration::from_millis(until.millis_since(self.now));
            match (self.connection.poll(self.now, call), &mut self.stream) {
                (Step::Done(result), _) => {
                    self.close_if_ended();
                    return result.map_err(|error| self.explain(error));
                }
                (Step::Send { output, deadline }, Some(stream)) => {
                    let result = stream.write(output, wait(deadline)).await;
                    has_sent |= self.sent(result);
                }
                (Step::Receive { .. }, Some(_))
                    if has_sent && patience == Patience::UntilWritten =>
                {
                    self.connection.cancel();
                    if self.connection.is_busy() {
                        self.arguments = Arguments::Gone;
                        return Ok(Reply::default());
                    }
                    // That was a heartbeat, and the call has yet to begin.
                    self.connection.start()?;
                    has_sent = false;
                }
                (Step::Receive { space, deadline }, Some(stream)) => {
                    let result = match stream.take_buffered(space) {
                        0 => stream.read(space, Some(self.interrupter.bound(wait(deadline)))).await,
                        count => {
                            may_have_waited = false;
                            Ok(count)
                        }
                    };
                    self.received(result);
                }
                (Step::Stalled, _) => {
                    self.connection.cancel();
                    self.arguments = Arguments::Gone;
                    if !self.connection.is_busy() {
                        return Err(stalled());
                    }
                    call = spare.take().ok_or_else(stalled)?;
                }
                (_, None) => self.connection.broken(),
            }
        }
    }

    /// Deals with heartbeats and with the end of the channel, without waiting for the peer.
    pub async fn idle(&mut self) {
        // What has come is read at the time of the last poll, so that being late ourselves is
        // never taken for the peer's silence.
        self.drain().await;
        self.now = self.clock();
        self.drain().await;
        self.close_if_ended();
    }

    /// Notices a break that came while nobody was looking.
    pub async fn refresh(&mut self) {
        if self.clock().millis_since(self.now) >= STALE_AFTER_MILLIS {
            self.drain().await;
            self.close_if_ended();
        }
    }

    async fn drain(&mut self) {
        // A peer that never stops talking must not keep us here.
        for _ in 0..64 {
            let Some(stream) = &mut self.stream else { return };
            match self.connection.poll_idle(self.now) {
                Step::Send { output, .. } => {
                    let result = stream.write(output, Duration::from_millis(100)).await;
                    if !self.sent(result) {
                        return;
                    }
                }
                Step::Receive { space, .. } => match stream.read(space, None).await {
                    Ok(0) => return,
                    result => self.received(result),
                },
                Step::Stalled | Step::Done(_) => return,
            }
        }
    }

    /// How often [`idle`](Self::idle) is needed.
    pub fn idle_period(&self) -> Duration {
        let longest = Duration::from_secs(15);
        match self.connection.agreement().heartbeat {
            0 => longest,
            seconds => longest.min(Duration::from_secs(seconds.into()) / 4),
        }
    }

    /// Cleans up after a future that was dropped, or a thread that panicked.
    pub fn abandon(&mut self) {
        match &self.stream {
            Some(stream) if stream.is_torn() => self.connection.broken(),
            _ => self.connection.sent(0),
        }
        if self.left_behind() == Some(Arguments::Borrowed) {
            self.connection.cancel();
            self.arguments = Arguments::Gone;
        }
        self.close_if_ended();
    }

    /// The arguments of the call in flight, if there is one.
    pub fn left_behind(&self) -> Option<Arguments> {
        self.connection.is_busy().then_some(self.arguments)
    }

    /// Waits, unless interrupted. Says whether it was not.
    pub async fn sleep(&self, until: Instant) -> bool {
        while Instant::now() < until && !self.interrupter.is_raised() {
            S::sleep(self.interrupter.bound(remaining(until))).await;
        }
        !self.interrupter.take()
    }

    fn clock(&self) -> core::Instant {
        core::Instant(self.origin.elapsed().as_millis() as u64)
    }

    /// Says whether any bytes left.
    fn sent(&mut self, result: io::Result<usize>) -> bool {
        match result {
            Ok(count) => {
                self.connection.sent(count);
                return count != 0;
            }
            Err(error) => self.fail(error),
        }
        false
    }

    fn received(&mut self, result: io::Result<usize>) {
        match result {
            Ok(count) => self.connection.received(count),
            Err(error) => self.fail(error),
        }
    }

    fn fail(&mut self, error: io::Error) {
        self.failure = Some(error);
        self.connection.broken();
    }

    fn close_if_ended(&mut self) {
        if !self.connection.is_connected() {
            self.stream = None;
        }
    }

    fn explain(&self, error: core::Error) -> Error {
        match (error.cause, &self.failure) {
            (Cause::Transport, Some(failure)) => Error::from(error).explained(failure),
            _ => error.into(),
        }
    }
}

fn stalled() -> Error {
    let detail = "the source gave no data, or the sink no room";
    Error::misuse(mqlet_core::mqi::Reason::BUFFER_ERROR, detail).without_advice()
}
