use etherparse::PacketBuilder;
use mqlet_core::layout::{Dialect, Secret, Text};
use mqlet_core::wire::{Body, Form, Header, Partial, SegmentType, UserId};

use super::*;

const CLIENT: ([u8; 4], u16) = ([10, 0, 0, 2], 50_000);
const SERVER: ([u8; 4], u16) = ([10, 0, 0, 1], 1414);

fn segment(kind: SegmentType, body: Body<'_>, data: &[u8]) -> Vec<u8> {
    let header = Header::new(Form::Plain, Dialect::CANONICAL, kind);
    let mut buffer = vec![0; 1024];
    let length = Frame { header, body, data }.encode(&mut buffer).unwrap();
    buffer[..length].to_vec()
}

fn ping(data: &[u8]) -> Vec<u8> {
    segment(SegmentType::PING, Body::Other, data)
}

/// A pcap file of raw IP packets: sender, sequence number and payload. No payload makes a SYN.
fn pcap(packets: &[(Side, u32, &[u8])]) -> Vec<u8> {
    let header = [0xa1b2_c3d4_u32, 0x0004_0002, 0, 0, 65_535, 101];
    let mut file = header.map(u32::to_le_bytes).concat();
    for &(side, number, payload) in packets {
        let (from, to) = if side == Side::Client { (CLIENT, SERVER) } else { (SERVER, CLIENT) };
        let tcp = PacketBuilder::ipv4(from.0, to.0, 64).tcp(from.1, to.1, number, 1000);
        let mut packet = Vec::new();
        let tcp = if payload.is_empty() { tcp.syn() } else { tcp.ack(0) };
        tcp.write(&mut packet, payload).unwrap();
        let length = packet.len() as u32;
        file.extend([0, 0, length, length].map(u32::to_le_bytes).concat());
        file.extend(packet);
    }
    file
}

fn bytes_of(connection: &Connection) -> Vec<&[u8]> {
    connection.segments.iter().map(|segment| segment.bytes.as_slice()).collect()
}

#[test]
fn packets_that_repeat_overlap_swap_and_wrap_give_each_segment_once() {
    let (one, two, answer) = (ping(b"first"), ping(b"second"), ping(b"answer"));
    let all = [&one[..], &two].concat();
    let at = |offset: u32| (u32::MAX - 20).wrapping_add(offset);
    let file = pcap(&[
        (Side::Client, at(0) - 1, b""),
        (Side::Client, at(0), &all[..10]),
        (Side::Client, at(40), &all[40..]),
        (Side::Client, at(0), &all[..10]),
        (Side::Client, at(5), &all[5..45]),
        (Side::Server, 7, &answer),
        (Side::Client, at(0), &all),
    ]);
    let [connection] = &Capture::parse(&file).unwrap().connections[..] else { panic!() };
    assert_eq!(bytes_of(connection), [&one, &two, &answer]);
    assert_eq!(connection.sent_by(Side::Server).count(), 1);
    assert_eq!(connection.addresses, Some((CLIENT.into(), SERVER.into())));
    assert!(connection.gaps.is_empty());
}

#[test]
fn a_lost_packet_costs_only_the_segment_that_it_was_in() {
    let segments = [ping(b"1"), ping(&[2; 60]), ping(b"3")];
    let all = segments.concat();
    let file = pcap(&[(Side::Client, 0, &all[..50]), (Side::Client, 60, &all[60..])]);
    let connection = &Capture::parse(&file).unwrap().connections[0];
    assert_eq!(bytes_of(connection), [&segments[0], &segments[2]]);
    assert_eq!(connection.gaps, [1]);
}

#[test]
fn a_port_that_is_used_again_starts_a_new_connection() {
    let data = ping(b"");
    let opening = |number| [(Side::Client, number, &b""[..]), (Side::Client, number + 1, &data)];
    let capture = Capture::parse(&pcap(&[opening(100), opening(9000)].concat())).unwrap();
    assert_eq!(capture.connections.len(), 2);
}

#[test]
fn a_recording_that_starts_with_a_reply_knows_the_server() {
    let call = Body::Call { api: Default::default(), verb: mqlet_core::wire::Verb::Bare };
    let reply = segment(SegmentType::MQCMIT.reply(), call, &[]);
    let capture = Capture::parse(&pcap(&[(Side::Server, 1, &reply)])).unwrap();
    assert_eq!(capture.connections[0].segments[0].from, Side::Server);
}

#[test]
fn other_traffic_and_a_cut_file_are_reported() {
    let file = pcap(&[(Side::Client, 1, &[0x16; 100]), (Side::Client, 101, b"cut")]);
    let capture = Capture::parse(&file[..file.len() - 1]).unwrap();
    let expected = Capture { connections: vec![], unreadable_connections: 1, is_cut_short: true };
    assert_eq!(capture, expected);
}

#[test]
fn text_is_read_as_people_save_it() {
    let text = "\u{feff}# connection 0\r\nC 01ab\r\n\r\n# GAP\r\n s 01 AB \r\n# connection 1\r\n";
    let capture = Capture::parse(text.as_bytes()).unwrap();
    assert_eq!(bytes_of(&capture.connections[0]), [[1, 0xab]; 2]);
    assert_eq!(capture.connections[0].gaps, [1]);
    assert_eq!(capture.connections.len(), 2);

    let error = Capture::parse(b"C 00\nS 0").unwrap_err();
    assert_eq!(error.to_string(), "line 2: the segment is not pairs of hex digits");
}

#[test]
fn a_password_is_in_no_field() {
    let mut user = UserId::new();
    user.set_user(Text::literal("app")).set_password(Secret(Text::literal("hunter2")));
    let bytes = segment(SegmentType::USERID_DATA, Body::UserId(Partial::whole(user)), b"hunter2");
    let fields = explain(&Frame::decode(&bytes).unwrap());
    assert_eq!(fields[0].to_string(), "TSH.struc_id = \"TSH\"");
    assert!(fields.iter().any(|field| field.name == "user" && field.shown == "\"app\""));
    for field in fields {
        assert!(!field.shown.contains("hunter") && !field.bytes.starts_with(b"hunter"), "{field}");
    }
}

#[test]
fn a_big_endian_pcap_reads_the_same() {
    let little = pcap(&[(Side::Client, 1, &ping(b"first"))]);
    let mut big = little.clone();
    // The file's header and the packet's are ten words, but for the two halves of the version.
    big[..40].chunks_mut(4).for_each(<[u8]>::reverse);
    big[4..8].rotate_left(2);
    assert_eq!(Capture::parse(&big).unwrap().connections.len(), 1);
    assert_eq!(Capture::parse(&big), Capture::parse(&little));
}
