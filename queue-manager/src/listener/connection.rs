//! One client's socket: the only place that reads or writes it.

use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::time::Duration;

use mio::event::Event;
use mio::net::TcpStream;
use mio::{Interest, Registry};
use socket2::{SockRef, TcpKeepalive};

use super::tls::Layer;
use crate::channel::{ChannelId, Channels, Now};

/// What one socket may bring in one turn.
const READ_SIZE: usize = 256 << 10;

/// Slices in one write: the heads and data of a megabyte of segments.
const SLICES: usize = 64;

/// TCP finds the dead peers of channels that have no heartbeats, after this much silence.
const KEEP_ALIVE: Duration = Duration::from_secs(300);

pub(super) struct Connection {
    pub channel: ChannelId,
    pub layer: Layer,
    stream: TcpStream,
    /// Readiness is reported once, so it is remembered until a read finds the socket empty.
    may_have_input: bool,
    has_hung_up: bool,
    has_said_goodbye: bool,
    has_turn: bool,
    is_full: bool,
}

/// What all sockets read into.
pub(super) struct Buffers {
    received: Vec<u8>,
    /// The same, once decrypted.
    plain: Vec<u8>,
}

impl Buffers {
    pub fn new() -> Self {
        Self { received: vec![0; READ_SIZE], plain: Vec::new() }
    }
}

pub(super) enum Input<'a> {
    Bytes(&'a [u8]),
    Nothing,
    End,
}

impl Connection {
    pub fn new(
        mut stream: TcpStream,
        layer: Layer,
        channel: ChannelId,
        registry: &Registry,
    ) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEP_ALIVE))?;
        let interest = Interest::READABLE | Interest::WRITABLE;
        registry.register(&mut stream, super::token(channel), interest)?;
        Ok(Self {
            channel,
            layer,
            stream,
            may_have_input: false,
            has_hung_up: false,
            has_said_goodbye: false,
            has_turn: false,
            is_full: false,
        })
    }

    /// Takes in an event, and says whether a write that found no room can be tried again.
    pub fn note(&mut self, event: &Event) -> bool {
        self.has_hung_up |= event.is_read_closed() || event.is_error();
        self.may_have_input |= event.is_readable() || self.has_hung_up;
        let has_room = self.is_full && (event.is_writable() || event.is_error());
        self.is_full &= !has_room;
        if has_room {
            self.flush();
        }
        has_room
    }

    /// Whether it should be put in line for a read: true once, until that read.
    pub fn take_turn(&mut self) -> bool {
        let takes = self.may_have_input && !self.has_turn;
        self.has_turn |= takes;
        takes
    }

    /// Uses its turn, or passes if the channel is not `ready`.
    pub fn read<'a>(&mut self, buffers: &'a mut Buffers, ready: bool) -> Input<'a> {
        self.has_turn = false;
        if !ready {
            return Input::Nothing;
        }
        let Buffers { received, plain } = buffers;
        match if self.has_said_goodbye { Ok(0) } else { self.stream.read(received) } {
            Ok(count @ 1..) => {
                let opened = self.layer.open(&self.stream, &received[..count], plain);
                self.flush();
                let Ok((bytes, is_last)) = opened else { return Input::End };
                self.has_said_goodbye = is_last;
                // With epoll and kqueue a short read proves the socket empty, which saves a call.
                self.may_have_input =
                    !cfg!(unix) || count == received.len() || self.has_hung_up || is_last;
                Input::Bytes(bytes)
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                self.may_have_input = false;
                Input::Nothing
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Input::Bytes(&[]),
            Ok(0) | Err(_) => Input::End,
        }
    }

    /// Writes until the channel has no more, or the socket no room.
    pub fn write(&mut self, now: Now, channels: &mut Channels) -> io::Result<()> {
        while !self.is_full {
            let mut slices = [IoSlice::new(&[]); SLICES];
            let filled = channels.output(self.channel, &mut slices);
            if filled == 0 {
                self.flush();
                break;
            }
            match self.layer.write(&mut self.stream, &slices[..filled]) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(count) => channels.handle_sent(now, self.channel, count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.is_full = true,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Sends what TLS holds. A socket that has failed says so at the next read.
    fn flush(&mut self) {
        let result = self.layer.flush(&mut self.stream);
        self.is_full |= result.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
    }
}

/// A plain write takes a shorter way through the kernel than a vectored one.
pub(super) fn send(stream: &mut TcpStream, slices: &[IoSlice<'_>]) -> io::Result<usize> {
    match slices {
        [only] => stream.write(only),
        _ => stream.write_vectored(slices),
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.layer.close(&mut self.stream);
    }
}
