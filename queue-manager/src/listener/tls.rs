//! TLS on a client's socket. Plain clients share the port, and the first byte tells which is which.

use std::io::{self, ErrorKind, IoSlice, Read, Write};

use mio::net::TcpStream;
use mqlet_tls::rustls::ServerConnection;
use mqlet_tls::{Acceptor, Session, Side, starts_handshake};

/// What lies between a socket and its channel.
pub(super) enum Layer {
    Plain,
    Undecided(Acceptor),
    Tls { connection: Box<ServerConnection>, has_told_session: bool },
}

impl Layer {
    pub fn new(acceptor: Option<&Acceptor>) -> Self {
        acceptor.cloned().map_or(Self::Plain, Self::Undecided)
    }

    /// What the handshake settled: once, when it is over.
    pub fn take_session(&mut self) -> Option<Session> {
        let Self::Tls { connection, has_told_session: told @ false } = self else { return None };
        Session::of(connection).inspect(|_| *told = true)
    }

    /// What the `received` bytes have for the channel, and whether the client has said goodbye.
    pub fn open<'a>(
        &mut self,
        stream: &TcpStream,
        received: &'a [u8],
        plain: &'a mut Vec<u8>,
    ) -> io::Result<(&'a [u8], bool)> {
        if let Self::Undecided(acceptor) = self {
            *self = if received.first().copied().is_some_and(starts_handshake) {
                let connection =
                    ServerConnection::new(acceptor.config()).map_err(io::Error::other)?;
                Self::Tls { connection: Box::new(connection), has_told_session: false }
            } else {
                Self::Plain
            };
        }
        let Self::Tls { connection, .. } = self else { return Ok((received, false)) };
        plain.clear();
        let has_ended = decrypt(connection, received, plain).inspect_err(|error| {
            if let Some(refusal) = mqlet_tls::Error::in_stream(error, Side::Client) {
                let peer = stream.peer_addr().ok().map(tracing::field::display);
                tracing::warn!(peer, "{}", refusal.problem);
            }
        })?;
        Ok((plain, has_ended))
    }

    /// Takes bytes only once all earlier ones have left. Follow the last with a flush.
    pub fn write(&mut self, stream: &mut TcpStream, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.flush(stream)?;
        match self {
            Self::Tls { connection, .. } => connection.writer().write_vectored(slices),
            _ => super::connection::send(stream, slices),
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

/// Says whether the client has said goodbye.
fn decrypt(
    connection: &mut ServerConnection,
    mut received: &[u8],
    plain: &mut Vec<u8>,
) -> io::Result<bool> {
    while !received.is_empty() {
        connection.read_tls(&mut received)?;
        let state = connection.process_new_packets();
        let state = state.map_err(|error| io::Error::new(ErrorKind::InvalidData, error))?;
        let start = plain.len();
        plain.resize(start + state.plaintext_bytes_to_read(), 0);
        connection.reader().read_exact(&mut plain[start..])?;
        if state.peer_has_closed() {
            return Ok(true);
        }
    }
    Ok(false)
}
