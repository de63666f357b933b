#![no_main]

// The rest of that crate needs a JVM.
#[path = "../../bindings/java/native/src/packet.rs"]
#[expect(dead_code, reason = "only Java is told why a packet is malformed")]
mod packet;

use packet::{Packet, pack_property};

fn repack(input: &[u8]) -> Vec<u8> {
    let (mut packet, mut output) = (Packet(input), Vec::new());
    while !packet.is_empty()
        && let Ok(property) = packet.property()
    {
        pack_property(&mut output, &property);
    }
    output
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let packed = repack(input);
    assert_eq!(repack(&packed), packed);
});
