//! rustls over either kind of socket.

use std::io::{self, IoSlice, Read, Write};
use std::time::{Duration, Instant};

use mqlet_core::client::Cause;
use mqlet_tls::Side;
use mqlet_tls::rustls::ClientConnection;

use super::stream::{Plain, closed};
use super::{Pace, Socket, remaining};
use crate::settings::{Endpoint, TlsSettings};
use crate::{Error, Result};

pub(super) struct Tls {
    connection: ClientConnection,
    /// Records on their way out.
    records: Vec<u8>,
}

impl Tls {
    /// Reads the key files.
    pub fn new(terms: &TlsSettings, endpoint: &Endpoint) -> Result<Self> {
        let (config, name) = terms.prepare(&endpoint.host, &endpoint.channel.to_string())?;
        let connection = ClientConnection::new(config, name)
            .map_err(|error| Self::in_handshake(&io::Error::other(error)))?;
        Ok(Self { connection, records: Vec::new() })
    }

    pub fn in_handshake(error: &io::Error) -> Error {
        mqlet_tls::Error::in_handshake(error, Side::Server).into()
    }

    /// Explains the failure of a stream, if TLS was its cause.
    pub fn in_stream(error: &io::Error) -> Option<Error> {
        mqlet_tls::Error::in_stream(error, Side::Server).map(Error::from)
    }

    pub async fn handshake(
        &mut self,
        plain: &mut Plain<impl Socket>,
        until: Instant,
    ) -> io::Result<()> {
        while self.connection.is_handshaking() {
            if Instant::now() >= until {
                return Err(io::ErrorKind::TimedOut.into());
            }
            self.flush(&mut plain.socket, Pace::Now, remaining(until)).await?;
            if let Err(error) = self.decrypt(plain, Some(remaining(until))).await {
                // The alert tells the server's log why.
                _ = self.flush(&mut plain.socket, Pace::Now, remaining(until)).await;
                return Err(error);
            }
        }
        Ok(())
    }

    pub async fn read(
        &mut self,
        plain: &mut Plain<impl Socket>,
        space: &mut [u8],
        wait: Option<Duration>,
    ) -> io::Result<usize> {
        let mut may_wait = true;
        loop {
            match self.connection.reader().read(space) {
                Ok(0) => return Err(closed()),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => return result,
            }
            // One read of the socket at most, so that the caller's timers run.
            if plain.unread.is_empty() && !std::mem::take(&mut may_wait) {
                return Ok(0);
            }
            self.decrypt(plain, wait).await?;
        }
    }

    pub async fn write(
        &mut self,
        socket: &mut impl Socket,
        parts: &[IoSlice<'_>],
        pace: Pace,
        wait: Duration,
    ) -> io::Result<usize> {
        let count = self.connection.writer().write_vectored(parts)?;
        self.flush(socket, pace, wait).await.map(|()| count)
    }

    pub fn is_torn(&self) -> bool {
        !self.records.is_empty()
    }

    async fn decrypt(
        &mut self,
        plain: &mut Plain<impl Socket>,
        wait: Option<Duration>,
    ) -> io::Result<()> {
        plain.read(&mut [], wait).await?;
        if !plain.unread.is_empty() {
            let mut unread = &plain.buffer[plain.unread.clone()];
            plain.unread.start += self.connection.read_tls(&mut unread)?;
            self.connection.process_new_packets().map_err(io::Error::other)?;
        }
        Ok(())
    }

    async fn flush(
        &mut self,
        socket: &mut impl Socket,
        pace: Pace,
        mut wait: Duration,
    ) -> io::Result<()> {
        while self.connection.wants_write() {
            self.connection.write_tls(&mut self.records)?;
        }
        let (mut sent, until) = (0, Instant::now() + wait);
        while sent < self.records.len() {
            let count = socket.write(&[IoSlice::new(&self.records[sent..])], pace, wait).await?;
            sent += count;
            if sent < self.records.len() {
                wait = remaining(until);
            }
            if count == 0 && wait.is_zero() {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        self.records.clear();
        Ok(())
    }
}

impl From<mqlet_tls::Error> for Error {
    fn from(error: mqlet_tls::Error) -> Self {
        Self::new(error.reason, Cause::Transport, error.problem)
    }
}
