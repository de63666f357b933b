//! Stands between clients and a queue manager, and records every segment.

use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use mqlet::capture::{Connection, Segment, Side};
use mqlet_core::layout::Dialect;
use mqlet_core::wire::{Body, Frame, Header, SpiVerb, SpiVerbEntry, Verb};

pub struct Proxy {
    pub port: u16,
    shared: Arc<(Mutex<Recording>, Condvar)>,
}

/// How the server is made to seem.
#[derive(Clone, Copy)]
pub enum Disguise {
    /// Its first answer is rewritten. Clients take on that dialect, and our server follows them, so
    /// all else is theirs unchanged.
    Speaking(Dialect),
    /// It lists no SPI open, so clients open queues with MQOPEN.
    WithoutSpiOpen,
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
                match disguise {
                    Some(Disguise::Speaking(dialect)) => {
                        rewrite_answer(bytes, dialect);
                        disguise = None;
                    }
                    Some(Disguise::WithoutSpiOpen) => hide_spi_open(bytes),
                    None => {}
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

fn rewrite_answer(segment: &mut [u8], dialect: Dialect) {
    let original = segment.to_vec();
    let mut frame = Frame::decode(&original).expect("our server wrote it");
    if let Body::InitialData(id) = &mut frame.body {
        id.value.set_ccsid(dialect.ccsid);
        let tail = frame.header.tail.set_byte_order(dialect.order.code());
        tail.set_encoding(dialect.order.into()).set_ccsid(dialect.ccsid);
        frame.encode(segment).expect("a segment keeps its length");
    }
}

fn hide_spi_open(segment: &mut [u8]) {
    let Ok(Frame { body: Body::Call { verb: Verb::Spi(spi), .. }, data, .. }) =
        Frame::decode(segment)
    else {
        return;
    };
    if spi.verb() == SpiVerb::QUERY {
        // The rows follow a count, and each starts with its verb.
        let rows = segment.len() - data.len() + 4;
        let is_open = |row: &&mut [u8]| row.starts_with(&SpiVerb::OPEN.0.to_le_bytes());
        let mut rows = segment[rows..].chunks_mut(SpiVerbEntry::LEN);
        rows.find(is_open).expect("our server lists it").fill(0);
    }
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
