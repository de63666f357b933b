//! Stands between clients and a queue manager, and records every segment.

use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use mqlet::capture::{Connection, Segment, Side};
use mqlet_core::layout::Dialect;
use mqlet_core::wire::{Body, Capabilities2, Frame, Header, Partial};

pub struct Proxy {
    pub port: u16,
    shared: Arc<(Mutex<Recording>, Condvar)>,
}

/// How the server's first answer makes it seem. Clients act on that, and our server follows them,
/// so all else is theirs unchanged.
#[derive(Clone, Copy)]
pub enum Disguise {
    Speaking(Dialect),
    /// Queues must be opened with MQOPEN.
    WithoutSpi,
}

struct Recording {
    server: SocketAddr,
    disguise: Option<Disguise>,
    connections: Vec<Connection>,
    /// How many clients have yet to close their sockets.
    open: usize,
}

impl Proxy {
    pub fn start(server: SocketAddr) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let recording = Recording { server, disguise: None, connections: Vec::new(), open: 0 };
        let shared = Arc::new((Mutex::new(recording), Condvar::new()));
        let proxy = Self { port: listener.local_addr()?.port(), shared: shared.clone() };
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let server = shared.0.lock().unwrap().server;
                match TcpStream::connect(server) {
                    Ok(server) => join(client, server, &shared),
                    Err(error) => eprintln!("cannot reach {server}: {error}"),
                }
            }
        });
        Ok(proxy)
    }

    pub fn disguise(&self, disguise: Disguise) {
        self.shared.0.lock().unwrap().disguise = Some(disguise);
    }

    /// Follows a server that has moved, if it is this proxy's.
    pub fn redirect(&self, from: SocketAddr, to: SocketAddr) {
        let server = &mut self.shared.0.lock().unwrap().server;
        if *server == from {
            *server = to;
        }
    }

    /// Looks at the connections so far. A segment is there before its receiver has it.
    pub fn look<T>(&self, look: impl FnOnce(&[Connection]) -> T) -> T {
        look(&self.shared.0.lock().unwrap().connections)
    }

    /// Waits until clients have closed all but `kept` sockets, and so have sent all on the others.
    pub fn wait_until_closed(&self, kept: usize) -> Result<()> {
        let (recording, closed) = &*self.shared;
        let patience = Duration::from_secs(30);
        let wait =
            closed.wait_timeout_while(recording.lock().unwrap(), patience, |it| it.open > kept);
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
        let mut disguise = recording.disguise.filter(|_| side == Side::Server);
        thread::spawn(move || {
            // It ends when either socket does, which the peers report better than we could.
            let _ = relay(&from, &to, |bytes| {
                if let Some(disguise) = disguise.take() {
                    rewrite_answer(bytes, disguise);
                }
                let segments = &mut shared.0.lock().unwrap().connections[index].segments;
                segments.push(Segment { from: side, bytes: bytes.to_vec() });
            });
            let _ = to.shutdown(Shutdown::Write);
            shared.0.lock().unwrap().open -= usize::from(side == Side::Client);
            shared.1.notify_all();
        });
    }
}

fn rewrite_answer(segment: &mut [u8], disguise: Disguise) {
    let original = segment.to_vec();
    let mut frame = Frame::decode(&original).expect("our server wrote it");
    let Body::InitialData(Partial { value: id, .. }) = &mut frame.body else { return };
    match disguise {
        Disguise::Speaking(dialect) => {
            id.set_ccsid(dialect.ccsid);
            let tail = frame.header.tail.set_byte_order(dialect.order.code());
            tail.set_encoding(dialect.order.into()).set_ccsid(dialect.ccsid);
        }
        Disguise::WithoutSpi => {
            id.set_capabilities2(id.capabilities2() - Capabilities2::SPI_REQUESTS);
        }
    }
    frame.encode(segment).expect("a segment keeps its length");
}

fn relay(
    from: &TcpStream,
    mut to: &TcpStream,
    mut record: impl FnMut(&mut [u8]),
) -> io::Result<()> {
    to.set_nodelay(true)?;
    let mut from = BufReader::new(from);
    loop {
        let mut start = [0; 8];
        from.read_exact(&mut start)?;
        let mut segment = start.to_vec();
        segment.resize(Header::segment_len(&start).map_err(io::Error::other)?, 0);
        from.read_exact(&mut segment[start.len()..])?;
        record(&mut segment);
        to.write_all(&segment)?;
    }
}
