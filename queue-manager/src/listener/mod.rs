//! One thread that moves bytes between TCP sockets and [`Channels`], and tells them the time.
//!
//! Each turn reads every socket that has something, writes one batch to the store for all of
//! them, and then answers each with one vectored write.

mod connection;
#[cfg_attr(not(feature = "tls"), path = "no_tls.rs")]
mod tls;
mod vigil;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::mem;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use connection::{Buffers, Connection, Input};
use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token, Waker};
use socket2::SockRef;
use vigil::Vigil;

use crate::ServerError;
use crate::channel::{ChannelId, Channels, Now, Peer};

const LISTENER: Token = Token(usize::MAX - 1);
const WAKER: Token = Token(usize::MAX - 2);

/// Connections that may wait to be accepted, if the system allows so many.
const BACKLOG: i32 = 4096;

/// The pause after the system has no room for another socket, and none can be made.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

type Work = dyn FnOnce(&mut Channels, Now) + Send;

/// What another thread asks of the listener's.
pub(crate) enum Command {
    /// Runs between two turns.
    Run(Box<Work>),
    /// Gives clients this long to disconnect, then ends.
    Stop(Duration),
}

/// Sends commands. Those that come after the end are dropped.
#[derive(Clone, Debug)]
pub(crate) struct Remote {
    commands: Sender<Command>,
    waker: Arc<Waker>,
}

impl Remote {
    pub fn send(&self, command: Command) {
        if self.commands.send(command).is_ok()
            && let Err(error) = self.waker.wake()
        {
            tracing::error!(%error, "the listener cannot be woken");
        }
    }
}

pub(crate) struct Listener {
    poll: Poll,
    socket: TcpListener,
    commands: Receiver<Command>,
    /// Kept, since a wake-up is lost if its waker closes first.
    remote: Remote,
    channels: Channels,
    connections: BTreeMap<Token, Connection>,
    /// The connections that may have more to read.
    unread: Vec<Token>,
    accept_at: Option<Instant>,
    vigil: Vigil,
    #[cfg(feature = "tls")]
    acceptor: Option<mqlet_tls::Acceptor>,
}

impl Listener {
    pub fn bind(address: SocketAddr, channels: Channels) -> io::Result<Self> {
        let poll = Poll::new()?;
        let mut socket = TcpListener::bind(address)?;
        SockRef::from(&socket).listen(BACKLOG)?;
        poll.registry().register(&mut socket, LISTENER, Interest::READABLE)?;
        let (sender, commands) = mpsc::channel();
        let waker = Arc::new(Waker::new(poll.registry(), WAKER)?);
        Ok(Self {
            poll,
            socket,
            commands,
            remote: Remote { commands: sender, waker },
            channels,
            connections: BTreeMap::new(),
            unread: Vec::new(),
            accept_at: None,
            vigil: Vigil::default(),
            #[cfg(feature = "tls")]
            acceptor: None,
        })
    }

    /// Lets clients start with a TLS handshake.
    #[cfg(feature = "tls")]
    pub fn with_tls(self, acceptor: Option<mqlet_tls::Acceptor>) -> Self {
        Self { acceptor, ..self }
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// Serves until it is stopped, or the store fails beyond repair.
    pub fn run(mut self) -> Result<(), ServerError> {
        let mut events = Events::with_capacity(1024);
        let (mut buffers, mut turn) = (Buffers::new(), Vec::new());
        while !self.channels.has_ended() {
            match self.wait(&mut events) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.map_err(ServerError::Io)?,
            }
            let now = Now::from_clocks();
            events.iter().for_each(|event| self.note(now, event));
            if self.accept_at.take_if(|at| *at <= now.instant).is_some() {
                self.accept(now);
            }
            mem::swap(&mut turn, &mut self.unread);
            self.vigil.note(turn.len());
            turn.drain(..).for_each(|token| self.read(now, token, &mut buffers));
            self.channels.handle_timeout(now);
            self.answer(now)?;
        }
        Ok(())
    }

    fn wait(&mut self, events: &mut Events) -> io::Result<()> {
        let mut look = || self.poll.poll(events, Some(Duration::ZERO)).map(|()| !events.is_empty());
        if !self.unread.is_empty() {
            return look().map(drop);
        }
        if self.vigil.keep(look)? {
            return Ok(());
        }
        let deadline = self.channels.poll_timeout().into_iter().chain(self.accept_at).min();
        self.poll.poll(events, deadline.map(|at| at.saturating_duration_since(Instant::now())))
    }

    fn note(&mut self, now: Now, event: &mio::event::Event) {
        match event.token() {
            LISTENER => self.accept_at = Some(now.instant),
            WAKER => self.commands.try_iter().for_each(|command| match command {
                Command::Run(work) => work(&mut self.channels, now),
                Command::Stop(grace) => self.channels.quiesce(now, grace),
            }),
            token => {
                if let Some(connection) = self.connections.get_mut(&token) {
                    if connection.note(event) {
                        self.channels.handle_writable(connection.channel);
                    }
                    if connection.take_turn() {
                        self.unread.push(token);
                    }
                }
            }
        }
    }

    fn accept(&mut self, now: Now) {
        loop {
            let (stream, address) = match self.socket.accept() {
                Ok(accepted) => accepted,
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => continue,
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    // The room is free by the next turn. A pause would let silent sockets in the
                    // backlog keep out all behind them.
                    let has_room = self.channels.make_room(now);
                    let pause = if has_room { Duration::ZERO } else { ACCEPT_PAUSE };
                    self.accept_at = Some(now.instant + pause);
                    return;
                }
            };
            let channel = self.channels.accept(now, Peer { address, is_encrypted: false });
            #[cfg(feature = "tls")]
            let layer = tls::Layer::new(self.acceptor.as_ref());
            #[cfg(not(feature = "tls"))]
            let layer = tls::Layer::default();
            match Connection::new(stream, layer, channel, self.poll.registry()) {
                Ok(connection) => _ = self.connections.insert(token(channel), connection),
                Err(error) => {
                    tracing::warn!(%error, peer = %address, "cannot set up a connection");
                    self.channels.handle_closed(now, channel);
                }
            }
        }
    }

    fn read(&mut self, now: Now, token: Token, buffers: &mut Buffers) {
        let Some(connection) = self.connections.get_mut(&token) else { return };
        let channel = connection.channel;
        match connection.read(buffers, self.channels.wants_input(channel)) {
            Input::Bytes(bytes) => {
                #[cfg(feature = "tls")]
                if let Some(session) = connection.layer.take_session() {
                    self.channels.handle_secured(now, channel, session);
                }
                self.channels.handle_input(now, channel, bytes);
                if connection.take_turn() {
                    self.unread.push(token);
                }
            }
            Input::Nothing => {}
            Input::End => self.close(now, channel),
        }
    }

    /// Writes what is ready. That can let held-back calls run, whose changes need a batch too.
    fn answer(&mut self, now: Now) -> Result<(), ServerError> {
        // What does not wait for the disk goes first.
        self.write_ready(now);
        loop {
            self.channels.flush(now)?;
            if !self.write_ready(now) {
                return Ok(());
            }
        }
    }

    /// Says whether any channel was ready.
    fn write_ready(&mut self, now: Now) -> bool {
        let mut any = false;
        while let Some(channel) = self.channels.poll_ready() {
            self.write(now, channel);
            any = true;
        }
        any
    }

    fn write(&mut self, now: Now, channel: ChannelId) {
        let Some(connection) = self.connections.get_mut(&token(channel)) else { return };
        let written = connection.write(now, &mut self.channels);
        if written.is_err() || self.channels.should_close(channel) {
            self.close(now, channel);
        } else if self.channels.wants_input(channel) && connection.take_turn() {
            self.unread.push(token(channel));
        }
    }

    fn close(&mut self, now: Now, channel: ChannelId) {
        self.connections.remove(&token(channel));
        self.channels.handle_closed(now, channel);
    }
}

fn token(channel: ChannelId) -> Token {
    Token(channel.0 as usize)
}
