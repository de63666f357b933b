#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    mqlet_tests::flash::check_records(input);
    mqlet_tests::outbox_checks::damaged(input);
});
