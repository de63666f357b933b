//! Stands between one command and the server, and steps in at a chosen segment.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use mqlet_core::wire::{Header, SegmentType};

#[derive(Clone, Copy, PartialEq)]
pub enum Then {
    /// Forwards it and goes on.
    Pass,
    /// Keeps it from the server, and the client waiting.
    Withhold,
    /// Cuts the connection in its place.
    Cut,
}

pub struct Proxy {
    /// The option that makes a command connect through it.
    pub option: String,
    pub reached: Receiver<()>,
}

/// Steps in at the `nth` segment of `kind` in either direction, counted from 1.
pub fn start(server: &str, kind: SegmentType, nth: usize, then: Then) -> Proxy {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let option = format!("--server {}", listener.local_addr().unwrap());
    let (tell, reached) = mpsc::channel();
    let server = TcpStream::connect(server).unwrap();
    thread::spawn(move || {
        let client = listener.accept().unwrap().0;
        let forward = |from: &TcpStream, mut to: &TcpStream| {
            let mut seen = 0;
            to.set_nodelay(true).unwrap();
            while let Ok(segment) = read_segment(from) {
                let is_of_kind = Header::decode(&segment).unwrap().kind() == kind;
                seen += usize::from(is_of_kind);
                if is_of_kind && seen == nth {
                    _ = tell.send(());
                    match then {
                        Then::Pass => {}
                        Then::Withhold => continue,
                        Then::Cut => break,
                    }
                }
                _ = to.write_all(&segment);
            }
            _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
        };
        thread::scope(|scope| {
            scope.spawn(|| forward(&client, &server));
            forward(&server, &client);
        });
    });
    Proxy { option, reached }
}

fn read_segment(mut from: &TcpStream) -> io::Result<Vec<u8>> {
    let mut start = [0; 8];
    from.read_exact(&mut start)?;
    let mut segment = start.to_vec();
    segment.resize(Header::segment_len(&start).unwrap(), 0);
    from.read_exact(&mut segment[start.len()..])?;
    Ok(segment)
}
