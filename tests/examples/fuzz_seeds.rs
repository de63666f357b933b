//! Writes starting inputs for the fuzz targets, made from our own traffic, under the folder given.

#[path = "../interop/pcap.rs"]
mod pcap;

use std::path::PathBuf;
use std::{env, fs};

use mqlet::capture::Capture;
use mqlet_core::client::exactly_once::Ledger;
use mqlet_tests::client_checks::traffic;
use mqlet_tests::recipe::seeded;
use mqlet_tests::settings_checks::{SEEDS, TRACE};
use mqlet_tests::{admin_checks, message_checks, store_checks, text_checks};
use pcap_file::pcap::PcapReader;
use pcap_file::pcapng::PcapNgWriter;
use pcap_file::pcapng::blocks::enhanced_packet::EnhancedPacketBlock;
use pcap_file::pcapng::blocks::interface_description::InterfaceDescriptionBlock;

/// The same packets as pcapng.
fn next_generation(pcap: &[u8]) -> Vec<u8> {
    let (mut old, mut new) = (PcapReader::new(pcap).unwrap(), PcapNgWriter::new(vec![]).unwrap());
    new.write_pcapng_block(InterfaceDescriptionBlock::new(old.header().datalink, 0)).unwrap();
    while let Some(packet) = old.next_packet().transpose().unwrap() {
        let (timestamp, original_len, data) = (packet.timestamp, packet.orig_len, packet.data);
        let block =
            EnhancedPacketBlock { interface_id: 0, timestamp, original_len, data, options: vec![] };
        new.write_pcapng_block(block).unwrap();
    }
    new.into_inner()
}

fn main() {
    let corpus = PathBuf::from(env::args_os().nth(1).expect("name the corpus folder"));
    let write = |target: &str, inputs: Vec<Vec<u8>>| {
        fs::create_dir_all(corpus.join(target)).unwrap();
        for (index, input) in inputs.iter().enumerate() {
            fs::write(corpus.join(target).join(format!("seed-{index}")), input).unwrap();
        }
    };
    let line = |segment: &Vec<u8>| format!("C {}", hex::encode(segment));
    let lines: Vec<_> = traffic(&seeded(0)).iter().map(line).collect();
    let packets = corpus.join("packets");
    let recorded = Capture::parse(lines[..6].join("\n").as_bytes()).unwrap();
    fs::create_dir_all(&corpus).unwrap();
    pcap::write(&packets, &recorded.connections).unwrap();
    let packets = fs::read(packets).unwrap();
    let texts = lines.into_iter().map(String::into_bytes);
    write("capture", texts.chain([next_generation(&packets), packets]).collect());
    write(
        "dump",
        vec![
            b"* Length = 1\n".into(),
            b"A VER 2\nA FMT MQSTR\nA COI 0A\nX 41\nS \"b\"\nN\n".into(),
        ],
    );
    let bytes = |texts: &[&str]| texts.iter().map(|text| text.as_bytes().to_vec()).collect();
    write("mqsc", bytes(admin_checks::SCRIPTS));
    write("fields", bytes(text_checks::SEEDS));
    write(
        "open_string",
        bytes(&["QM1", "qmname=Q,channel=C,conname=h(1),trptype=tcp,uid=u,pwd=p"]),
    );
    write("store", store_checks::seeds().collect());
    write("commands", admin_checks::commands());
    write("settings", bytes(SEEDS));
    write("packet", vec![b"\0\0\0\x01aI\0\0\0\x11\0\0\0\x08mcd.TypeT\0\0\0\x02hi".into()]);
    let ledger = Ledger::new(1).to_bytes().into();
    write("outbox", vec![ledger, b"\x01\0\0\0\0\0\0\0\x09nine".into(), b"\x0f\x02\x10\0".into()]);
    write("trace", vec![TRACE.into()]);
    for target in ["client", "server", "relay", "structures"] {
        write(target, (0..30).map(|seed| seeded(seed)[..500].to_vec()).collect());
    }
    for target in ["headers", "properties", "pcf", "conversion"] {
        write(target, message_checks::sound_messages().collect());
    }
    write("decoder", (0..10).flat_map(|seed| traffic(&seeded(seed))).collect());
}
