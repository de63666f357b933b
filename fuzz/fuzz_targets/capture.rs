#![no_main]

use mqlet::capture::{Capture, explain, segment_name};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let connections = Capture::parse(input).unwrap_or_default().connections;
    let segments = connections.iter().flat_map(|connection| &connection.segments);
    for frame in segments.filter_map(|segment| segment.frame().ok()) {
        let fields = explain(&frame).into_iter().map(|field| field.to_string());
        for shown in fields.chain([segment_name(frame.header.kind())]) {
            assert!(!shown.contains(char::is_control), "{shown:?}");
        }
    }
});
