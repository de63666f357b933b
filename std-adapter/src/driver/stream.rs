//! A socket with a read buffer, and TLS where the endpoint asks for it.

use std::io::{self, IoSlice, IoSliceMut};
use std::ops::Range;
use std::time::Instant;

use mqlet_core::client::Output;

use super::tls::Tls;
use super::{Pace, Socket};

pub(super) struct Stream<S> {
    plain: Plain<S>,
    tls: Option<Box<Tls>>,
}

impl<S: Socket> Stream<S> {
    /// Makes the handshake, if there is to be one.
    pub async fn new(socket: S, tls: Option<Tls>, until: Instant) -> io::Result<Self> {
        // Either takes in all of a small reply with one read. A large one goes past the buffer,
        // unless it must be decrypted first.
        let buffer = vec![0; if tls.is_some() { 64 * 1024 } else { 8 * 1024 }].into();
        let (mut plain, mut tls) = (Plain { socket, buffer, unread: 0..0 }, tls.map(Box::new));
        if let Some(tls) = &mut tls {
            tls.handshake(&mut plain, until).await?;
        }
        Ok(Self { plain, tls })
    }

    /// Gives 0 if nothing has come by `until`, or at once without one. The end is an error.
    pub async fn read(&mut self, space: &mut [u8], until: Option<Instant>) -> io::Result<usize> {
        match &mut self.tls {
            Some(tls) => tls.read(&mut self.plain, space, until).await,
            None => self.plain.read(space, until).await,
        }
    }

    /// Gives 0 if nothing could be written by `until`.
    pub async fn write(&mut self, output: Output<'_>, until: Instant) -> io::Result<usize> {
        let pace = if output.may_linger() { Pace::Lingering } else { Pace::Now };
        let parts = output.vectored().map(IoSlice::new);
        match &mut self.tls {
            Some(tls) => tls.write(&mut self.plain, &parts, pace, until).await,
            None => self.plain.socket.write(&parts, pace, until).await,
        }
    }

    /// Whether a write that was dropped may have sent some of its bytes.
    pub fn is_torn(&self) -> bool {
        self.tls.as_ref().is_some_and(|tls| tls.is_torn())
    }
}

pub(super) struct Plain<S> {
    pub socket: S,
    pub buffer: Box<[u8]>,
    pub unread: Range<usize>,
}

impl<S: Socket> Plain<S> {
    /// Reads into `space`, and what is beyond it into the buffer.
    pub async fn read(&mut self, space: &mut [u8], until: Option<Instant>) -> io::Result<usize> {
        if !self.unread.is_empty() {
            let count = self.unread.len().min(space.len());
            space[..count].copy_from_slice(&self.buffer[self.unread.start..][..count]);
            self.unread.start += count;
            return Ok(count);
        }
        let room = space.len();
        let mut both = [IoSliceMut::new(space), IoSliceMut::new(&mut self.buffer)];
        let count = match until {
            Some(until) => self.socket.read(&mut both, until).await?,
            None => self.socket.read_now(&mut both)?,
        };
        let count = match count {
            Some(0) => return Err(closed()),
            count => count.unwrap_or(0),
        };
        self.unread = 0..count.saturating_sub(room);
        Ok(count.min(room))
    }
}

pub(super) fn closed() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "the peer closed the connection")
}
