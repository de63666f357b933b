//! The client for an [`embedded_io_async`] transport.
//!
//! # Dropping a future
//!
//! | Dropped | The connection | The call |
//! |---|---|---|
//! | before any byte was offered | is usable | is not done, but a close that has begun still runs |
//! | with part of the request sent | is broken | is not done |
//! | in a write or a flush | is broken, unless [writes are cancel-safe](Client::with_cancel_safe_writes) | is in doubt if its last byte was offered and its effect lasts |
//! | while the reply is awaited | is usable | still runs |
//! | in a get or a connect | is broken | is in doubt if it is a get outside syncpoint |
//!
//! [`Client::collect`] tells how the call ended. To wait for a message and for something else
//! without losing the connection, use [`Client::start`].

use embassy_futures::select::{Either, select};
use embedded_io_async::{Read, Write};

use crate::client::{Call, Collect, Connection, Step};
use crate::{Error, Instant, Reply};

/// Tells the time, and waits for it.
#[expect(async_fn_in_trait, reason = "firmware's executors do not ask for `Send`")]
pub trait Clock {
    /// The time now.
    fn now(&mut self) -> Instant;

    /// Ends once it is `deadline`.
    async fn wait_until(&mut self, deadline: Instant);
}

/// One connection to a queue manager, over a transport that is already connected.
///
/// Timers race with the transport's `read`. One that is dropped must lose nothing, as with
/// embassy-net, or else fail the next, as embedded-tls does if it was in the middle of a record.
///
/// Dropping the client sends nothing. Close the transport, and the queue manager backs out.
pub struct Client<'b, T, C> {
    connection: Connection<&'b mut [u8]>,
    transport: T,
    clock: C,
    has_cancel_safe_writes: bool,
    /// A write or a flush has begun and not ended. Between polls, that means that it was dropped.
    is_writing: bool,
    is_unflushed: bool,
    /// How the last call that was dropped ended.
    uncollected: Option<Result<Reply, Error>>,
    /// A later call was dropped while it waited for that one.
    is_superseded: bool,
}

/// A call in flight. Dropping this gives the call up; dropping its [`wait`](Self::wait) does not.
#[must_use]
pub struct Running<'r, 'b, T, C> {
    client: &'r mut Client<'b, T, C>,
    call: &'r mut dyn Call,
    result: Option<Result<Reply, Error>>,
    is_reported: bool,
}

show_connection!(Client<'_, T, C>, connection);
show_connection!(Running<'_, '_, T, C>, client.connection);

impl<'b, T: Read + Write, C: Clock> Client<'b, T, C> {
    /// A client that has yet to [`connect`](Self::connect). `buffer` holds structures, never
    /// messages: see [`MIN_BUFFER_LEN`](crate::MIN_BUFFER_LEN).
    pub fn new(transport: T, clock: C, buffer: &'b mut [u8]) -> Self {
        Self {
            connection: Connection::new(buffer),
            transport,
            clock,
            has_cancel_safe_writes: false,
            is_writing: false,
            is_unflushed: false,
            uncollected: None,
            is_superseded: false,
        }
    }

    /// Declares that a `write` that is dropped has taken nothing, and that a `flush` that is
    /// dropped can be repeated. That holds for embassy-net's socket, and not for embedded-tls.
    pub fn with_cancel_safe_writes(self) -> Self {
        Self { has_cancel_safe_writes: true, ..self }
    }

    /// Runs any call to its end. One whose source or sink stalls is given up.
    pub async fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        self.start(call).await?.wait().await
    }

    /// Begins a call, once any that was dropped has ended.
    pub async fn start<'r>(
        &'r mut self,
        call: &'r mut dyn Call,
    ) -> Result<Running<'r, 'b, T, C>, Error> {
        let was_superseded = core::mem::replace(&mut self.is_superseded, true);
        self.finish_dropped().await;
        self.is_superseded = was_superseded;
        self.connection.start()?;
        Ok(Running { client: self, call, result: None, is_reported: false })
    }

    /// How the last call that was dropped ended, waiting for that if need be. `None` means that it
    /// sent nothing, or that this was asked before. A future that was never polled is no call.
    pub async fn collect(&mut self) -> Option<Result<Reply, Error>> {
        self.finish_dropped().await;
        self.uncollected.take().filter(|_| !self.is_superseded)
    }

    /// Looks after the connection between calls until `until`: sends and answers heartbeats, and
    /// fails if the connection ends. With a time that has passed, it does only what is due.
    pub async fn idle(&mut self, until: Instant) -> Result<(), Error> {
        self.finish_dropped().await;
        self.drive(None, until).await.map(drop)
    }

    client_methods!(async, .await);

    async fn finish_dropped(&mut self) {
        self.settle_write();
        if self.connection.is_busy() {
            self.uncollected = Some(self.drive(Some(&mut Collect), FOR_EVER).await);
        }
    }

    /// Runs `call` to its end, or idles until `until`.
    async fn drive(
        &mut self,
        mut call: Option<&mut dyn Call>,
        until: Instant,
    ) -> Result<Reply, Error> {
        loop {
            let now = self.clock.now();
            let step = match &mut call {
                Some(call) => self.connection.poll(now, *call),
                None => self.connection.poll_idle(now),
            };
            match step {
                Step::Done(result) => return result,
                Step::Stalled => self.connection.break_stalled(),
                Step::Send { output, deadline } => {
                    self.is_writing = true;
                    let write = self.transport.write(output.next());
                    match select(write, self.clock.wait_until(deadline)).await {
                        Either::First(Ok(0) | Err(_)) => self.connection.broken(),
                        Either::First(Ok(count)) => self.connection.sent(count),
                        // The next poll finds the timer run out and the write unreported.
                        Either::Second(()) => {}
                    }
                    self.is_writing = false;
                    self.is_unflushed = true;
                }
                Step::Receive { .. } if self.is_unflushed => self.flush().await,
                Step::Receive { space, deadline } => {
                    let timer = self.clock.wait_until(deadline.min(until));
                    match select(self.transport.read(space), timer).await {
                        Either::First(Ok(0) | Err(_)) => self.connection.broken(),
                        Either::First(Ok(count)) => self.connection.received(count),
                        Either::Second(()) if until < deadline => return Ok(Reply::default()),
                        Either::Second(()) => {}
                    }
                }
            }
        }
    }

    /// Some transports flush by waiting for the peer, so it has a timer too.
    async fn flush(&mut self) {
        let limit = self.clock.now().0.saturating_add(self.connection.timeouts().segment.into());
        self.is_writing = true;
        let flushed = select(self.transport.flush(), self.clock.wait_until(Instant(limit))).await;
        self.is_writing = false;
        self.is_unflushed = false;
        if !matches!(flushed, Either::First(Ok(()))) {
            self.connection.broken();
        }
    }
}

const FOR_EVER: Instant = Instant(u64::MAX);

impl<T, C> Client<'_, T, C> {
    /// Accounts for a write or a flush that was dropped.
    fn settle_write(&mut self) {
        match (core::mem::take(&mut self.is_writing), self.has_cancel_safe_writes) {
            (false, _) => {}
            (true, true) => self.connection.sent(0),
            (true, false) => self.connection.broken(),
        }
    }
}

impl<T: Read + Write, C: Clock> crate::Run for Client<'_, T, C> {
    async fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        Client::run(self, call).await
    }
}

impl<T: Read + Write, C: Clock> Running<'_, '_, T, C> {
    /// Runs the call to its end. Drop the future and call this again to go on.
    pub async fn wait(&mut self) -> Result<Reply, Error> {
        let client = &mut *self.client;
        client.settle_write();
        let result = match self.result {
            Some(result) => result,
            None => *self.result.insert(client.drive(Some(self.call), FOR_EVER).await),
        };
        // An asynchronous put and a disconnect end with a write.
        if client.is_unflushed && result.is_ok() {
            client.flush().await;
        }
        self.is_reported = true;
        result
    }

    /// Ends the wait of a get early. [`wait`](Self::wait) then gives a message or 2033.
    pub fn interrupt(&mut self) {
        self.client.connection.interrupt();
    }
}

impl<T, C> Drop for Running<'_, '_, T, C> {
    fn drop(&mut self) {
        if !self.is_reported {
            self.client.settle_write();
            self.client.connection.cancel();
            (self.client.uncollected, self.client.is_superseded) = (self.result, false);
        }
    }
}
