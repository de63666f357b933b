//! A socket with a read buffer, and TLS where the endpoint asks for it.

use std::io::{self, IoSlice, IoSliceMut};
use std::ops::Range;
use std::time::{Duration, Instant};

use mqlet_core::client::{HeaderRoom, Output};

use super::tls::Tls;
use super::{Pace, Socket};

/// Up to this many bytes, a copy costs less than a vectored system call does.
const SHORT: usize = 4 * 1024;

/// With the first, 4 MiB in one write, in fewer slices than any system allows.
const MORE_SEGMENTS: usize = 127;

pub(super) struct Stream<S> {
    /// A short write, in one piece.
    gathered: Vec<u8>,
    headers: Vec<HeaderRoom>,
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
        Ok(Self { gathered: Vec::new(), headers: Vec::new(), plain, tls })
    }

    /// Hands over plain bytes that an earlier read brought, if there are any.
    pub fn take_buffered(&mut self, space: &mut [u8]) -> usize {
        if self.tls.is_some() { 0 } else { self.plain.take_buffered(space) }
    }

    /// Gives 0 if nothing has come after `wait`, or at once without one. The end is an error.
    pub async fn read(&mut self, space: &mut [u8], wait: Option<Duration>) -> io::Result<usize> {
        match &mut self.tls {
            Some(tls) => tls.read(&mut self.plain, space, wait).await,
            None => self.plain.read(space, wait).await,
        }
    }

    /// Gives 0 if nothing could be written within `wait`.
    pub async fn write(&mut self, output: Output<'_>, wait: Duration) -> io::Result<usize> {
        if self.tls.is_none() && output.has_more() {
            return self.write_segments(output, wait).await;
        }
        let (pace, parts) = (Pace::of(output.may_linger()), output.vectored());
        let socket = &mut self.plain.socket;
        match &mut self.tls {
            Some(tls) => tls.write(socket, &parts.map(IoSlice::new), pace, wait).await,
            None if parts.iter().map(|part| part.len()).sum::<usize>() > SHORT => {
                socket.write(&parts.map(IoSlice::new), pace, wait).await
            }
            None => {
                self.gathered.clear();
                parts.iter().for_each(|part| self.gathered.extend_from_slice(part));
                socket.write(&[IoSlice::new(&self.gathered)], pace, wait).await
            }
        }
    }

    async fn write_segments(&mut self, output: Output<'_>, wait: Duration) -> io::Result<usize> {
        self.headers.resize(MORE_SEGMENTS, [0; _]);
        let mut slices = Vec::new();
        let may_linger = output.gather(&mut self.headers, |parts| {
            slices.extend(parts.into_iter().filter(|part| !part.is_empty()).map(IoSlice::new));
        });
        self.plain.socket.write(&slices, Pace::of(may_linger), wait).await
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
    fn take_buffered(&mut self, space: &mut [u8]) -> usize {
        let count = self.unread.len().min(space.len());
        space[..count].copy_from_slice(&self.buffer[self.unread.start..][..count]);
        self.unread.start += count;
        count
    }

    /// Reads into a long `space` directly, and what is beyond it into the buffer. A short one is
    /// filled from the buffer.
    pub async fn read(&mut self, space: &mut [u8], wait: Option<Duration>) -> io::Result<usize> {
        if !self.unread.is_empty() {
            return Ok(self.take_buffered(space));
        }
        let direct = if space.len() > SHORT { space.len() } else { 0 };
        let mut both = [IoSliceMut::new(space), IoSliceMut::new(&mut self.buffer)];
        let to = &mut both[usize::from(direct == 0)..];
        let count = match wait {
            Some(wait) => self.socket.read(to, wait).await?,
            None => self.socket.read_now(to)?,
        };
        let count = match count {
            Some(0) => return Err(closed()),
            count => count.unwrap_or(0),
        };
        self.unread = 0..count.saturating_sub(direct);
        Ok(if direct == 0 { self.take_buffered(space) } else { count.min(direct) })
    }
}

pub(super) fn closed() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "the peer closed the connection")
}
