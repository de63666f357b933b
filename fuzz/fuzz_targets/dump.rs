#![no_main]

// The command has no library to link, and these two files need nothing else of it.
#[path = "../../cli/src/dump.rs"]
#[expect(dead_code, reason = "only the command writes a heading")]
mod dump;
#[path = "../../cli/src/lines.rs"]
#[expect(dead_code, reason = "only the command waits for input")]
mod lines;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut reader = dump::Reader::new(input);
    while let Ok(Some((md, data))) = reader.next() {
        let saved = dump::render(&md, &data);
        assert_eq!(dump::Reader::new(saved.as_slice()).next().unwrap(), Some((md, data)));
    }
});
