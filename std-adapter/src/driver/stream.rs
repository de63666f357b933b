//! A socket with a read buffer.

use std::io::{self, IoSlice, IoSliceMut};
use std::ops::Range;
use std::time::Instant;

use super::Socket;

/// Takes in all of a small reply with one read. The data of a large one goes past it.
const READ_AHEAD: usize = 8 * 1024;

pub(super) struct Stream<S> {
    socket: S,
    buffer: Box<[u8]>,
    unread: Range<usize>,
}

impl<S: Socket> Stream<S> {
    pub fn new(socket: S) -> Self {
        Self { socket, buffer: vec![0; READ_AHEAD].into(), unread: 0..0 }
    }

    /// Gives 0 if nothing has come by `until`, or at once without one. The end is an error.
    pub async fn read(&mut self, space: &mut [u8], until: Option<Instant>) -> io::Result<usize> {
        if !self.unread.is_empty() {
            let count = self.unread.len().min(space.len());
            space[..count].copy_from_slice(&self.buffer[self.unread.start..][..count]);
            self.unread.start += count;
            return Ok(count);
        }
        let room = space.len();
        let mut both = [IoSliceMut::new(space), IoSliceMut::new(&mut self.buffer)];
        let count = read_socket(&mut self.socket, &mut both, until).await?;
        self.unread = 0..count.saturating_sub(room);
        Ok(count.min(room))
    }

    /// Gives 0 if nothing could be written by `until`.
    pub async fn write(&mut self, parts: [&[u8]; 3], until: Instant) -> io::Result<usize> {
        self.socket.write(&parts.map(IoSlice::new), until).await
    }

    /// Whether a write that was dropped may have sent some of its bytes.
    pub fn is_torn(&self) -> bool {
        false
    }
}

async fn read_socket(
    socket: &mut impl Socket,
    to: &mut [IoSliceMut<'_>],
    until: Option<Instant>,
) -> io::Result<usize> {
    let count = match until {
        Some(until) => socket.read(to, until).await?,
        None => socket.read_now(to)?,
    };
    match count {
        Some(0) => {
            Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the peer closed the connection"))
        }
        count => Ok(count.unwrap_or(0)),
    }
}
