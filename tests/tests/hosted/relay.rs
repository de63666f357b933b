//! A TCP relay between a client and a server, which a test can hold up or cut.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Requests,
    Replies,
}

#[derive(Default)]
struct State {
    holding: Option<Way>,
    has_held: bool,
    /// How many more replies pass before one is lost with its connection.
    replies_left: Option<usize>,
    sockets: Vec<TcpStream>,
    clients: Vec<SocketAddr>,
    heartbeats: usize,
    dribbles: bool,
}

#[derive(Clone)]
pub struct Relay {
    pub address: SocketAddr,
    shared: Arc<(Mutex<State>, Condvar)>,
}

impl Relay {
    pub fn to(server: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self { address: listener.local_addr().unwrap(), shared: Arc::default() };
        let accepting = relay.clone();
        thread::spawn(move || {
            while let Ok((client, from)) = listener.accept() {
                let Ok(server) = TcpStream::connect(server) else { continue };
                let copy = |socket: &TcpStream| socket.try_clone().unwrap();
                accepting.change(|state| {
                    state.sockets.extend([copy(&client), copy(&server)]);
                    state.clients.push(from);
                });
                accepting.pump(Way::Requests, copy(&client), copy(&server));
                accepting.pump(Way::Replies, server, client);
            }
        });
        relay
    }

    /// Breaks every connection so far, and discards what is held.
    pub fn cut(&self) {
        self.change(|state| {
            state.sockets.drain(..).for_each(|socket| _ = socket.shutdown(Shutdown::Both));
            state.holding = None;
        });
    }

    /// Lets `count` replies through. The server then carries out one more call, whose reply is lost
    /// with the connection.
    pub fn lose_reply_after(&self, count: usize) {
        self.change(|state| state.replies_left = Some(count));
    }

    /// Passes each byte on in a packet of its own.
    pub fn dribbling(self) -> Self {
        self.change(|state| state.dribbles = true);
        self
    }

    pub fn hold(&self, way: Way) {
        self.change(|state| (state.holding, state.has_held) = (Some(way), false));
    }

    pub fn release(&self) {
        self.change(|state| state.holding = None);
    }

    /// Waits until some bytes are held up.
    pub fn wait_until_held(&self) {
        self.wait(|state| state.has_held);
    }

    pub fn wait_for_heartbeats(&self, count: usize) {
        self.wait(|state| state.heartbeats >= count);
    }

    /// Where each connection so far came from.
    pub fn clients(&self) -> Vec<SocketAddr> {
        self.shared.0.lock().unwrap().clients.clone()
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.shared.0.lock().unwrap());
        self.shared.1.notify_all();
        result
    }

    fn wait(&self, holds: impl Fn(&State) -> bool) {
        let state = self.shared.0.lock().unwrap();
        let waited = self.shared.1.wait_timeout_while(state, super::LONG, |state| !holds(state));
        let timed_out = waited.unwrap().1.timed_out();
        assert!(!timed_out, "the relay waited in vain");
    }

    fn pump(&self, way: Way, mut from: TcpStream, mut to: TcpStream) {
        let relay = self.clone();
        to.set_nodelay(true).unwrap();
        thread::spawn(move || {
            let mut buffer =
                vec![0; if relay.change(|state| state.dribbles) { 1 } else { 64 * 1024 }];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                if !relay.admit(way, &buffer[..count]) || to.write_all(&buffer[..count]).is_err() {
                    break;
                }
            }
            _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
        });
    }

    fn admit(&self, way: Way, bytes: &[u8]) -> bool {
        let is_lost = self.change(|state| {
            state.has_held |= state.holding == Some(way);
            // A heartbeat is a bare 28-byte header of type 9.
            state.heartbeats +=
                usize::from(way == Way::Requests && bytes.len() == 28 && bytes[9] == 9);
            let Some(left) = state.replies_left.filter(|_| way == Way::Replies) else {
                return false;
            };
            state.replies_left = left.checked_sub(1);
            left == 0
        });
        let state = self.shared.0.lock().unwrap();
        drop(self.shared.1.wait_while(state, |state| state.holding == Some(way)));
        !is_lost
    }
}
