//! Stands between clients and a queue manager, and records every segment.

use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use mqlet::capture::{Connection, Segment, Side};
use mqlet_core::wire::Header;

pub struct Proxy {
    pub port: u16,
    shared: Arc<(Mutex<Recording>, Condvar)>,
}

#[derive(Default)]
struct Recording {
    connections: Vec<Connection>,
    /// How many clients have yet to close their sockets.
    open: usize,
}

impl Proxy {
    pub fn start(server: SocketAddr) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let proxy = Self { port: listener.local_addr()?.port(), shared: Arc::default() };
        let shared = proxy.shared.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                match TcpStream::connect(server) {
                    Ok(server) => join(client, server, &shared),
                    Err(error) => eprintln!("cannot reach {server}: {error}"),
                }
            }
        });
        Ok(proxy)
    }

    /// Looks at the connections so far. A segment is there before its receiver has it.
    pub fn look<T>(&self, look: impl FnOnce(&[Connection]) -> T) -> T {
        look(&self.shared.0.lock().unwrap().connections)
    }

    pub fn wait_until_closed(&self) -> Result<()> {
        let (recording, closed) = &*self.shared;
        let patience = Duration::from_secs(30);
        let wait = closed.wait_timeout_while(recording.lock().unwrap(), patience, |it| it.open > 0);
        ensure!(!wait.unwrap().1.timed_out(), "the client has left a socket open");
        Ok(())
    }
}

fn join(client: TcpStream, server: TcpStream, shared: &Arc<(Mutex<Recording>, Condvar)>) {
    let mut recording = shared.0.lock().unwrap();
    let index = recording.connections.len();
    recording.connections.push(Connection::default());
    recording.open += 1;
    let (client, server) = (Arc::new(client), Arc::new(server));
    for (side, from, to) in
        [(Side::Client, client.clone(), server.clone()), (Side::Server, server, client)]
    {
        let shared = shared.clone();
        thread::spawn(move || {
            // It ends when either socket does, which the peers report better than we could.
            let _ = relay(&from, &to, |bytes| {
                let segments = &mut shared.0.lock().unwrap().connections[index].segments;
                segments.push(Segment { from: side, bytes: bytes.to_vec() });
            });
            let _ = to.shutdown(Shutdown::Write);
            shared.0.lock().unwrap().open -= usize::from(side == Side::Client);
            shared.1.notify_all();
        });
    }
}

fn relay(from: &TcpStream, mut to: &TcpStream, mut record: impl FnMut(&[u8])) -> io::Result<()> {
    to.set_nodelay(true)?;
    let mut from = BufReader::new(from);
    loop {
        let mut start = [0; 8];
        from.read_exact(&mut start)?;
        let mut segment = start.to_vec();
        segment.resize(Header::segment_len(&start).map_err(io::Error::other)?, 0);
        from.read_exact(&mut segment[start.len()..])?;
        record(&segment);
        to.write_all(&segment)?;
    }
}
