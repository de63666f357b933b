//! pcap and pcapng: sorts packets into TCP connections.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};

use etherparse::{EtherType, LaxNetSlice, LaxSlicedPacket, TcpSlice, TransportSlice};
use mqlet_core::wire::Header;
use pcap_parser::data::{PacketData, get_packetdata};
use pcap_parser::traits::PcapNGPacketBlock;
use pcap_parser::{Block, Linktype, PcapBlockOwned, PcapNGSlice};
use pcap_parser::{parse_pcap_frame, parse_pcap_frame_be, parse_pcap_header};

use super::stream::Stream;
use super::{Capture, CaptureError, Connection, Segment, Side};

/// `None` if the file is in neither format.
pub(super) fn read(file: &[u8]) -> Option<Result<Capture, CaptureError>> {
    if let Ok(blocks) = PcapNGSlice::from_slice(file) {
        return Some(read_blocks(blocks, Vec::new()));
    }
    // The library's own iterator takes every file for little-endian.
    let (mut rest, header) = parse_pcap_header(file).ok()?;
    let parse = if header.is_bigendian() { parse_pcap_frame_be } else { parse_pcap_frame };
    let blocks = std::iter::from_fn(|| {
        let (packet, after) = match (!rest.is_empty()).then(|| parse(rest))? {
            Ok((after, packet)) => (Ok(packet.into()), after),
            Err(error) => (Err(error), [].as_slice()),
        };
        rest = after;
        Some(packet)
    });
    Some(read_blocks(blocks, vec![header.network]))
}

fn read_blocks<'a, E>(
    blocks: impl Iterator<Item = Result<PcapBlockOwned<'a>, E>>,
    mut links: Vec<Linktype>,
) -> Result<Capture, CaptureError> {
    let (mut capture, mut flows, mut unsupported) = (Capture::default(), Flows::default(), None);
    for (time, block) in blocks.enumerate() {
        let Ok(block) = block else {
            capture.is_cut_short = true;
            break;
        };
        let (interface, bytes) = match &block {
            PcapBlockOwned::Legacy(packet) => (0, packet.data),
            PcapBlockOwned::NG(Block::SimplePacket(packet)) => (0, packet.packet_data()),
            PcapBlockOwned::NG(Block::EnhancedPacket(packet)) => {
                (packet.if_id as usize, packet.packet_data())
            }
            PcapBlockOwned::NG(Block::InterfaceDescription(interface)) => {
                links.push(interface.linktype);
                continue;
            }
            PcapBlockOwned::NG(Block::SectionHeader(_)) => {
                links.clear();
                continue;
            }
            _ => continue,
        };
        let Some(&link) = links.get(interface) else { continue };
        let packet = match get_packetdata(bytes, link, bytes.len()) {
            Some(PacketData::L2(frame)) => LaxSlicedPacket::from_ethernet(frame).ok(),
            Some(PacketData::L3(kind, packet)) => {
                Some(LaxSlicedPacket::from_ether_type(EtherType(kind), packet))
            }
            Some(PacketData::Unsupported(_)) => {
                unsupported = Some(link);
                None
            }
            _ => None,
        };
        if let Some((from, to, tcp)) = packet.as_ref().and_then(tcp_of) {
            flows.add(time, from, to, tcp);
        }
    }
    for flow in flows.all.into_iter().filter(Flow::has_data) {
        match flow.into_connection() {
            Some(connection) => capture.connections.push(connection),
            None => capture.unreadable_connections += 1,
        }
    }
    match unsupported {
        Some(link) if capture.connections.is_empty() => Err(CaptureError::LinkType(link.0)),
        _ => Ok(capture),
    }
}

fn tcp_of<'p>(
    packet: &'p LaxSlicedPacket<'_>,
) -> Option<(SocketAddr, SocketAddr, &'p TcpSlice<'p>)> {
    let Some(TransportSlice::Tcp(tcp)) = &packet.transport else { return None };
    let (from, to): (IpAddr, IpAddr) = match packet.net.as_ref()? {
        LaxNetSlice::Ipv4(ip) => (ip.header().source().into(), ip.header().destination().into()),
        LaxNetSlice::Ipv6(ip) => (ip.header().source().into(), ip.header().destination().into()),
        _ => return None,
    };
    Some(((from, tcp.source_port()).into(), (to, tcp.destination_port()).into(), tcp))
}

#[derive(Default)]
struct Flows {
    all: Vec<Flow>,
    /// For each pair of addresses, lower first, the index of its newest flow.
    newest: HashMap<(SocketAddr, SocketAddr), usize>,
}

/// Both directions of one TCP connection. The first address sent the first packet.
struct Flow {
    addresses: [SocketAddr; 2],
    streams: [Stream; 2],
    /// The sequence number of the SYN that opened it.
    opened_with: Option<u32>,
}

impl Flows {
    fn add(&mut self, time: usize, from: SocketAddr, to: SocketAddr, tcp: &TcpSlice<'_>) {
        let opened_with = (tcp.syn() && !tcp.ack()).then(|| tcp.sequence_number());
        let index = self.newest.entry((from.min(to), from.max(to))).or_insert(usize::MAX);
        let continues = |flow: &Flow| opened_with.is_none() || opened_with == flow.opened_with;
        if !self.all.get(*index).is_some_and(continues) {
            *index = self.all.len();
            self.all.push(Flow { addresses: [from, to], streams: Default::default(), opened_with });
        }
        let flow = &mut self.all[*index];
        flow.streams[usize::from(from != flow.addresses[0])].add(time, tcp);
    }
}

impl Flow {
    fn has_data(&self) -> bool {
        self.streams.iter().any(Stream::has_data)
    }

    fn into_connection(self) -> Option<Connection> {
        let mut events = Vec::new();
        for (sender, stream) in self.streams.into_iter().enumerate() {
            events.extend(stream.cut().into_iter().map(|(time, segment)| (time, sender, segment)));
        }
        events.sort_by_key(|&(time, ..)| time);
        let segments =
            || events.iter().filter_map(|(_, sender, bytes)| Some((*sender, bytes.as_ref()?)));
        let (first_sender, _) = segments().next()?;
        // Without the handshake, the client is the one who makes calls, or else speaks first.
        let caller = segments().find_map(|(sender, bytes)| {
            let kind = Header::decode(bytes).ok()?.kind();
            kind.is_call().then_some(sender ^ usize::from(kind.is_reply()))
        });
        let client = self.opened_with.map(|_| 0).or(caller).unwrap_or(first_sender);

        let addresses = Some((self.addresses[client], self.addresses[client ^ 1]));
        let mut connection = Connection { addresses, ..Connection::default() };
        for (_, sender, segment) in events {
            let from = if sender == client { Side::Client } else { Side::Server };
            match segment {
                Some(bytes) => connection.segments.push(Segment { from, bytes }),
                None => connection.note_gap(),
            }
        }
        Some(connection)
    }
}
