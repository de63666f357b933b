//! The client that is polled along with a [`smoltcp`] socket, and never blocks.

use core::task::Poll;

use smoltcp::socket::tcp::{Socket, State};
use smoltcp::time::Instant;

use crate::client::{Call, Connection, Step};
use crate::{Error, Reply};

/// One connection to a queue manager.
///
/// Message data moves straight between the caller's slices and the socket's buffers, which may be
/// of any size. Poll it after each poll of the interface, and by its [`deadline`](Self::deadline).
///
/// It closes the socket when the connection ends. Poll the interface once more before the socket
/// is used again, so that the peer hears of that, and then [`reset`](Self::reset) the client.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Client<'b> {
    connection: Connection<&'b mut [u8]>,
}

impl<'b> Client<'b> {
    /// A client that has yet to run [`Connect`](crate::client::Connect), which may begin while the
    /// socket is still connecting. `buffer` holds structures, never messages: see
    /// [`MIN_BUFFER_LEN`](crate::MIN_BUFFER_LEN).
    pub fn new(buffer: &'b mut [u8]) -> Self {
        Self { connection: Connection::new(buffer) }
    }

    /// Begins a call. It fails with 2219 while another is in flight.
    pub fn start(&mut self) -> Result<(), Error> {
        self.connection.start()
    }

    /// Takes the call that was [started](Self::start) as far as the socket allows. Pass the same
    /// call each time. It is also pending while the call's source or sink stalls.
    pub fn poll(
        &mut self,
        now: Instant,
        socket: &mut Socket<'_>,
        call: &mut dyn Call,
    ) -> Poll<Result<Reply, Error>> {
        self.drive(now, socket, Some(call))
    }

    /// Looks after the connection between calls: sends and answers heartbeats, and fails if the
    /// connection has ended.
    pub fn poll_idle(&mut self, now: Instant, socket: &mut Socket<'_>) -> Result<(), Error> {
        match self.drive(now, socket, None) {
            Poll::Ready(result) => result.map(drop),
            Poll::Pending => Ok(()),
        }
    }

    /// When to poll again even if no packet has come.
    pub fn deadline(&self) -> Instant {
        Instant::from_millis(self.connection.deadline().0 as i64)
    }

    /// Whether calls can be made.
    pub fn is_connected(&self) -> bool {
        self.connection.is_connected()
    }

    /// Forgets everything, for use on a socket that connects anew.
    pub fn reset(&mut self) {
        self.connection.reset();
    }

    /// The state of the connection and its unit of work, and the way to interrupt or cancel a call.
    pub fn connection(&mut self) -> &mut Connection<&'b mut [u8]> {
        &mut self.connection
    }

    fn drive(
        &mut self,
        now: Instant,
        socket: &mut Socket<'_>,
        mut call: Option<&mut dyn Call>,
    ) -> Poll<Result<Reply, Error>> {
        let now = crate::Instant(now.total_millis().max(0) as u64);
        loop {
            let step = match &mut call {
                Some(call) => self.connection.poll(now, *call),
                None => self.connection.poll_idle(now),
            };
            let is_opening = matches!(socket.state(), State::SynSent | State::SynReceived);
            match step {
                Step::Done(result) => {
                    self.close_if_ended(socket, result.is_ok());
                    return Poll::Ready(result);
                }
                Step::Stalled => return Poll::Pending,
                _ if is_opening => return Poll::Pending,
                // A socket that the peer has closed still takes data, but no reply can come.
                _ if !socket.may_recv() => self.connection.broken(),
                Step::Send { .. } if !socket.may_send() => self.connection.broken(),
                Step::Send { .. } if !socket.can_send() => return Poll::Pending,
                Step::Send { output, .. } => match socket.send_slice(output.next()) {
                    Ok(count) => self.connection.sent(count),
                    Err(_) => self.connection.broken(),
                },
                Step::Receive { space, .. } => match socket.recv_slice(space) {
                    Ok(0) => return Poll::Pending,
                    Ok(count) => self.connection.received(count),
                    Err(_) => self.connection.broken(),
                },
            }
        }
    }

    fn close_if_ended(&self, socket: &mut Socket<'_>, is_orderly: bool) {
        match (self.connection.is_connected() || self.connection.is_busy(), is_orderly) {
            (true, _) => {}
            (false, true) => socket.close(),
            // A close would wait for a peer that may be gone, and first send what is unsent.
            (false, false) => socket.abort(),
        }
    }
}
