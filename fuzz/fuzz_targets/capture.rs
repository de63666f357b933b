#![no_main]

use mqlet::capture::{Capture, explain};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let connections = Capture::parse(input).unwrap_or_default().connections;
    let segments = connections.iter().flat_map(|connection| &connection.segments);
    for field in segments.filter_map(|segment| segment.frame().ok()).flat_map(|f| explain(&f)) {
        assert!(!field.shown.contains(char::is_control), "{field:?}");
    }
});
