//! `mqlet decode`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use mqlet::capture::{Capture, Connection, Field, Segment, explain, segment_name};
use mqlet_core::layout::Kind;
use mqlet_core::wire::{Header, SegmentType, WireError};
use serde_json::{Map, Value, json};

use crate::input;

/// Explain captured channel traffic, field by field
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcpdump -i any -w mq.pcap port 1414
  mqlet decode mq.pcap
  mqlet decode mq.pcap --json | jq 'select(.fields[\"API.reason\"] > 0)'")]
pub struct Decode {
    /// A pcap or pcapng file, or lines of `C HEX` and `S HEX`; - is standard input
    file: PathBuf,
    /// Print one JSON object for each segment
    #[arg(long)]
    json: bool,
}

/// One segment, as far as it can be read.
struct Explained<'a> {
    segment: &'a Segment,
    kind: Option<SegmentType>,
    fields: Result<Vec<Field>, WireError>,
}

impl Decode {
    pub fn run(self) -> Result<()> {
        let capture = Capture::parse(&input::read(&self.file, u64::MAX)?)
            .with_context(|| input::cannot_read(&self.file))?;
        if capture.connections.iter().all(|connection| connection.segments.is_empty()) {
            match capture.unreadable_connections {
                0 => bail!("the capture holds no MQ traffic"),
                count => bail!("the capture's {count} TCP connections are not MQ, or use TLS"),
            }
        }
        let mut out = BufWriter::new(io::stdout().lock());
        let mut undecoded = 0;
        for (number, connection) in capture.connections.iter().enumerate() {
            undecoded += self.print(&mut out, number, connection)?;
        }
        out.flush()?;
        ensure!(!capture.is_cut_short, "the file is cut short or damaged after these segments");
        ensure!(undecoded == 0, "{undecoded} of the segments could not be decoded");
        Ok(())
    }

    /// Says how many of its segments could not be decoded.
    fn print(&self, out: &mut impl Write, number: usize, connection: &Connection) -> Result<usize> {
        const GAP: &str = "# the recording lost bytes here\n";
        match connection.addresses {
            _ if self.json => {}
            Some((client, server)) => {
                writeln!(out, "# connection {number}: {client} to {server}\n")?
            }
            None => writeln!(out, "# connection {number}\n")?,
        }
        let has_gap_before = |index| connection.gaps.binary_search(&index).is_ok();
        let mut undecoded = 0;
        for (index, segment) in connection.segments.iter().enumerate() {
            let explained = Explained::new(segment);
            undecoded += usize::from(explained.fields.is_err());
            if self.json {
                writeln!(out, "{}", explained.to_json(number, index, has_gap_before(index)))?;
                continue;
            }
            if has_gap_before(index) {
                writeln!(out, "{GAP}")?;
            }
            write!(out, "{number}:{index} ")?;
            explained.write_text(out)?;
        }
        if !self.json && has_gap_before(connection.segments.len()) {
            writeln!(out, "{GAP}")?;
        }
        Ok(undecoded)
    }
}

impl<'a> Explained<'a> {
    fn new(segment: &'a Segment) -> Self {
        let kind = Header::decode(&segment.bytes).ok().map(|header| header.kind());
        Self { segment, kind, fields: segment.frame().map(|frame| explain(&frame)) }
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let name = self.kind.map_or_else(|| "?".to_owned(), segment_name);
        writeln!(out, "{} {name}, {} bytes", self.segment.from, self.segment.bytes.len())?;
        match &self.fields {
            Ok(fields) => {
                for field in fields {
                    writeln!(out, "  {:<36} {}", field.path(), field.shown)?;
                }
            }
            Err(error) => writeln!(out, "  cannot be decoded: {error}")?,
        }
        writeln!(out)
    }

    fn to_json(&self, connection: usize, index: usize, is_after_gap: bool) -> Value {
        let mut object = json!({
            "connection": connection,
            "index": index,
            "from": self.segment.from.to_string(),
            "after_gap": is_after_gap,
            "segment_type": self.kind.map(|kind| kind.0),
            "name": self.kind.map(segment_name),
            "length": self.segment.bytes.len(),
        });
        match &self.fields {
            Ok(fields) => {
                let fields = fields.iter().map(|field| (field.path(), field_to_json(field)));
                object["fields"] = fields.collect::<Map<_, _>>().into();
            }
            Err(error) => object["error"] = error.to_string().into(),
        }
        object
    }
}

/// Integers as numbers, text without its padding, bytes in hex, and a password as null.
pub fn field_to_json(field: &Field) -> Value {
    match (field.kind, field.bytes.as_slice()) {
        (Kind::Secret | Kind::Pointer, _) => Value::Null,
        (Kind::Integer, bytes) if field.shown.starts_with('[') => {
            bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect()
        }
        (Kind::Integer, &[a, b, c, d]) => i32::from_le_bytes([a, b, c, d]).into(),
        (Kind::Integer, bytes) => {
            bytes.iter().rev().fold(0, |sum: i64, &byte| sum << 8 | i64::from(byte)).into()
        }
        (Kind::Text, bytes) => {
            let text = bytes.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte));
            text.collect::<String>().trim_end_matches(' ').into()
        }
        (Kind::Bytes, bytes) => hex::encode(bytes).into(),
    }
}
