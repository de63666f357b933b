//! TLS on a client's socket. Plain clients share the port, and the first byte tells which is which.

use std::io::{self, ErrorKind, IoSlice, Read, Write};

use mio::net::TcpStream;
use mqlet_tls::rustls::ServerConnection;
use mqlet_tls::{Acceptor, Session, Side, starts_handshake};

/// Reads of the socket in one turn, so that a client that sends no data cannot keep the thread.
const READS_PER_TURN: usize = 64;

/// What lies between a socket and its channel. Each call answers as a socket would.
pub(super) enum Layer {
    Plain,
    Undecided(Acceptor),
    Tls { connection: Box<ServerConnection>, has_told_session: bool },
}

impl Layer {
    pub fn new(acceptor: Option<&Acceptor>) -> Self {
        acceptor.cloned().map_or(Self::Plain, Self::Undecided)
    }

    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Plain)
    }

    /// What the handshake settled: once, when it is over.
    pub fn take_session(&mut self) -> Option<Session> {
        let Self::Tls { connection, has_told_session: told @ false } = self else { return None };
        Session::of(connection).inspect(|_| *told = true)
    }

    pub fn read(&mut self, stream: &mut TcpStream, buffer: &mut [u8]) -> io::Result<usize> {
        if let Self::Undecided(acceptor) = self {
            let mut first = [0];
            stream.peek(&mut first)?;
            *self = if starts_handshake(first[0]) {
                let connection =
                    ServerConnection::new(acceptor.config()).map_err(io::Error::other)?;
                Self::Tls { connection: Box::new(connection), has_told_session: false }
            } else {
                Self::Plain
            };
        }
        let Self::Tls { connection, .. } = self else { return stream.read(buffer) };
        let mut filled = 0;
        match decrypt(connection, stream, buffer, &mut filled) {
            // An end or an empty socket shows again at the next read.
            Err(error) if filled == 0 || error.kind() == ErrorKind::InvalidData => {
                if let Some(refusal) = mqlet_tls::Error::in_stream(&error, Side::Client) {
                    let peer = stream.peer_addr().ok().map(tracing::field::display);
                    tracing::warn!(peer, "{}", refusal.problem);
                }
                Err(error)
            }
            _ => Ok(filled),
        }
    }

    /// Takes bytes only once all earlier ones have left. Follow the last with a flush.
    pub fn write(&mut self, stream: &mut TcpStream, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.flush(stream)?;
        match self {
            Self::Tls { connection, .. } => connection.writer().write_vectored(slices),
            _ => stream.write_vectored(slices),
        }
    }

    pub fn flush(&mut self, stream: &mut TcpStream) -> io::Result<()> {
        let Self::Tls { connection, .. } = self else { return Ok(()) };
        while connection.wants_write() {
            if connection.write_tls(stream)? == 0 {
                return Err(ErrorKind::WriteZero.into());
            }
        }
        Ok(())
    }

    /// Says goodbye, or why the handshake failed, if the socket has room.
    pub fn close(&mut self, stream: &mut TcpStream) {
        if let Self::Tls { connection, .. } = self {
            connection.send_close_notify();
            _ = self.flush(stream);
        }
    }
}

/// Ends well when `buffer` is full, or the client has said goodbye.
fn decrypt(
    connection: &mut ServerConnection,
    stream: &mut TcpStream,
    buffer: &mut [u8],
    filled: &mut usize,
) -> io::Result<()> {
    for _ in 0..READS_PER_TURN {
        match connection.reader().read(&mut buffer[*filled..]) {
            Ok(0) => return Ok(()),
            Ok(count) => *filled += count,
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                connection.read_tls(stream)?;
                let state = connection.process_new_packets();
                state.map_err(|error| io::Error::new(ErrorKind::InvalidData, error))?;
            }
            Err(error) => return Err(error),
        }
    }
    Err(ErrorKind::Interrupted.into())
}
