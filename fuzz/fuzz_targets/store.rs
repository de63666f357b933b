#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| mqlet_tests::store_checks::records(input));
