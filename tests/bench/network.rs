//! The far end of bare TCP, and a slow link. Their threads last as long as the run.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// Each way, so a round trip takes 20 ms.
const DELAY: Duration = Duration::from_millis(10);

pub fn connect(address: SocketAddr) -> io::Result<TcpStream> {
    let stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// A connection that makes few system calls.
pub fn buffered(address: SocketAddr) -> io::Result<(BufReader<TcpStream>, BufWriter<TcpStream>)> {
    let (stream, room) = (connect(address)?, 64 << 10);
    Ok((
        BufReader::with_capacity(room, stream.try_clone()?),
        BufWriter::with_capacity(room, stream),
    ))
}

/// Serves each connection on a thread of its own.
fn listen(
    serve: impl Fn(TcpStream) -> io::Result<()> + Clone + Send + 'static,
) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = listener.local_addr()?;
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let serve = serve.clone();
            thread::spawn(move || stream.set_nodelay(true).and_then(|()| serve(stream)));
        }
    });
    Ok(address)
}

/// A connection starts with the lengths of a request and of a reply. Each request then gets one.
pub fn start_answerer() -> io::Result<SocketAddr> {
    listen(|mut stream| {
        let mut buffer = || {
            let mut length = [0; size_of::<usize>()];
            stream.read_exact(&mut length).map(|()| vec![1; usize::from_le_bytes(length)])
        };
        let (mut request, reply) = (buffer()?, buffer()?);
        loop {
            stream.read_exact(&mut request)?;
            stream.write_all(&reply)?;
        }
    })
}

/// Passes connections on, late if told to, and counts their bytes. It limits no bandwidth.
pub struct Relay {
    pub address: SocketAddr,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    delays: AtomicBool,
    /// To the server, and from it.
    bytes: [AtomicUsize; 2],
}

impl Relay {
    pub fn start(to: SocketAddr) -> io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let address = listen(move |client| {
            let server = connect(to)?;
            thread::scope(|scope| {
                scope.spawn(|| theirs.pass(&client, &server, 0));
                theirs.pass(&server, &client, 1);
            });
            Ok(())
        })?;
        Ok(Self { address, shared })
    }

    pub fn set_delaying(&self, delays: bool) {
        self.shared.delays.store(delays, SeqCst);
    }

    /// The bytes to the server, and from it, since this was last asked.
    pub fn take_counts(&self) -> [usize; 2] {
        self.shared.bytes.each_ref().map(|count| count.swap(0, SeqCst))
    }
}

impl Shared {
    fn pass(&self, mut from: &TcpStream, mut to: &TcpStream, direction: usize) {
        let (send, in_flight) = mpsc::channel::<(Instant, Vec<u8>)>();
        thread::scope(|scope| {
            scope.spawn(move || {
                _ = in_flight.iter().try_for_each(|(due, bytes)| {
                    thread::sleep(due.saturating_duration_since(Instant::now()));
                    to.write_all(&bytes)
                });
                _ = to.shutdown(Shutdown::Both);
            });
            let mut buffer = vec![0; 256 << 10];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                self.bytes[direction].fetch_add(count, SeqCst);
                let due = Instant::now() + DELAY * u32::from(self.delays.load(SeqCst));
                _ = send.send((due, buffer[..count].to_vec()));
            }
            drop(send);
        });
    }
}
