//! Writes recorded connections as a packet capture: one packet for each segment, in order.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use etherparse::PacketBuilder;
use mqlet::capture::{Connection, Segment, Side};
use mqlet_core::layout::{Secret, Text};
use mqlet_core::wire::{Body, Password};
use pcap_file::DataLink;
use pcap_file::pcap::{PcapHeader, PcapPacket, PcapWriter};

pub fn write(path: &Path, connections: &[Connection]) -> Result<()> {
    let header = PcapHeader { datalink: DataLink::RAW, ..PcapHeader::default() };
    let mut file = PcapWriter::with_header(BufWriter::new(File::create(path)?), header)?;
    let mut time = Duration::ZERO;
    for (index, connection) in connections.iter().enumerate() {
        // Clients differ by address, since Wireshark takes many ports for other protocols'.
        let [high, low] = u16::try_from(index)?.to_be_bytes();
        let ends = [([10, 1, high, low], 50_000), ([10, 0, 0, 1], 1414)];
        let mut sent = [1_u32; 2];
        for segment in &connection.segments {
            let (from, to) = if segment.from == Side::Client { (0, 1) } else { (1, 0) };
            let mut packet = Vec::new();
            PacketBuilder::ipv4(ends[from].0, ends[to].0, 64)
                .tcp(ends[from].1, ends[to].1, sent[from], u16::MAX)
                .ack(sent[to])
                .write(&mut packet, &without_password(segment))?;
            sent[from] += segment.bytes.len() as u32;
            time += Duration::from_millis(1);
            file.write_packet(&PcapPacket::new(time, packet.len() as u32, &packet))?;
        }
    }
    Ok(())
}

/// The recording may be of a real server, and be passed on.
fn without_password(segment: &Segment) -> Vec<u8> {
    let (mut bytes, stars) = (segment.bytes.clone(), [b'*'; 1024]);
    let Ok(mut frame) = segment.frame() else { return bytes };
    match &mut frame.body {
        Body::UserId(id) => _ = id.value.set_password(Secret(Text::from_field(&stars))),
        Body::Authentication { password, .. } => *password = Password(&stars[..password.0.len()]),
        _ => return bytes,
    }
    frame.encode(&mut bytes).expect("a segment keeps its length");
    bytes
}
