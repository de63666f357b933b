//! The link between QEMU and the queue manager, which a test can cut.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Relay {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    server_port: u16,
    pairs: Vec<Arc<Pair>>,
    accepted: usize,
}

struct Pair {
    device: TcpStream,
    server: TcpStream,
    /// Nothing passes, not even a close.
    is_silent: AtomicBool,
}

impl Relay {
    pub fn start(server_port: u16) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let state = Arc::new(Mutex::new(State { server_port, ..State::default() }));
        let relay = Self { port: listener.local_addr().unwrap().port(), state: state.clone() };
        thread::spawn(move || {
            for device in listener.incoming().flatten() {
                let mut state = state.lock().unwrap();
                let Ok(server) = TcpStream::connect((Ipv4Addr::LOCALHOST, state.server_port))
                else {
                    continue;
                };
                let pair = Arc::new(Pair { device, server, is_silent: false.into() });
                let (up, down) = (pair.clone(), pair.clone());
                thread::spawn(move || up.pump(&up.device, &up.server));
                thread::spawn(move || down.pump(&down.server, &down.device));
                state.pairs.push(pair);
                state.accepted += 1;
            }
        });
        relay
    }

    pub fn redirect(&self, server_port: u16) {
        self.state.lock().unwrap().server_port = server_port;
    }

    pub fn accepted(&self) -> usize {
        self.state.lock().unwrap().accepted
    }

    /// Silences the connections that there are. With `tells_device`, only the server is left to
    /// believe in them.
    pub fn silence(&self, tells_device: bool) {
        for pair in &self.state.lock().unwrap().pairs {
            pair.is_silent.store(true, SeqCst);
            if tells_device {
                _ = pair.device.shutdown(Shutdown::Both);
            }
        }
    }

    pub fn cut(&self) {
        self.state.lock().unwrap().pairs.drain(..).for_each(|pair| pair.close());
    }
}

impl Pair {
    fn pump(&self, mut from: &TcpStream, mut to: &TcpStream) {
        _ = to.set_nodelay(true);
        let mut bytes = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut bytes) {
            if !self.is_silent.load(SeqCst) && to.write_all(&bytes[..count]).is_err() {
                break;
            }
        }
        if !self.is_silent.load(SeqCst) {
            self.close();
        }
    }

    fn close(&self) {
        _ = self.device.shutdown(Shutdown::Both);
        _ = self.server.shutdown(Shutdown::Both);
    }
}
