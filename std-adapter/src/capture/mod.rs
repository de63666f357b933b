//! Recorded channel traffic: reading it, and explaining a segment field by field.
//!
//! A capture is a pcap or pcapng file, or text with one whole segment a line:
//!
//! ```text
//! # connection 0
//! C 54534820…    client to server, in hex
//! S 54534820…    server to client
//! # GAP          the recording lost bytes here
//! ```

mod explain;
mod packets;
mod stream;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::net::SocketAddr;

pub use explain::{Field, explain, explain_structure, segment_name};
use mqlet_core::wire::{Frame, WireError};

/// The MQ connections in one recording.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Capture {
    /// In the order in which they began.
    pub connections: Vec<Connection>,
    /// How many TCP connections carried data but no segment: other protocols, or MQ inside TLS.
    pub unreadable_connections: usize,
    /// Whether the file ends, or is damaged, inside a packet. All before that has been read.
    pub is_cut_short: bool,
}

/// One TCP connection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Connection {
    /// The client's address and the server's, if the capture has them.
    pub addresses: Option<(SocketAddr, SocketAddr)>,
    /// Every whole segment, in the order in which their last bytes were seen.
    pub segments: Vec<Segment>,
    /// In rising order, the index of each segment before which the recording lost bytes; the
    /// number of segments if it lost them at the end.
    pub gaps: Vec<usize>,
}

/// One whole segment.
#[derive(Clone, PartialEq, Eq)]
pub struct Segment {
    /// Who sent it.
    pub from: Side,
    /// Its header and body.
    pub bytes: Vec<u8>,
}

/// An end of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The application.
    Client,
    /// The queue manager.
    Server,
}

/// Why a file is not a capture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// A line of the text format is wrong.
    #[error("line {line}: {problem}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// It is in none of the formats.
    #[error("it is not pcap, pcapng or lines of hex; if it is compressed, unpack it first")]
    Format,
    /// Its packets start with a header that we cannot read.
    #[error("its link type {0} is not supported")]
    LinkType(i32),
}

impl Capture {
    /// Reads the contents of a file in any of the three formats.
    pub fn parse(file: &[u8]) -> Result<Self, CaptureError> {
        packets::read(file).unwrap_or_else(|| text::read(file))
    }
}

impl Connection {
    /// The segments that `side` sent.
    pub fn sent_by(&self, side: Side) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(move |segment| segment.from == side)
    }

    fn note_gap(&mut self) {
        if self.gaps.last() != Some(&self.segments.len()) {
            self.gaps.push(self.segments.len());
        }
    }
}

impl Segment {
    /// Decodes it.
    pub fn frame(&self) -> Result<Frame<'_>, WireError> {
        Frame::decode(&self.bytes)
    }
}

/// Leaves out the bytes, which may hold a password.
impl fmt::Debug for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes from the {}", self.bytes.len(), self.from)
    }
}

impl Side {
    /// The opposite end.
    pub fn other(self) -> Self {
        match self {
            Self::Client => Self::Server,
            Self::Server => Self::Client,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Client => "client",
            Self::Server => "server",
        })
    }
}
