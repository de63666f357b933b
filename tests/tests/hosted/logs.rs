//! What `tracing` hears of the client.

use std::io::Read;

use super::*;

#[test]
fn each_call_is_a_span_that_holds_no_password_and_no_data() {
    let server = start("");
    let file = tempfile::NamedTempFile::new().unwrap();
    let logs = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
    // With a single subscriber, tracing asks only the thread that reaches a call site first.
    let _second = tracing::Dispatch::new(tracing_subscriber::fmt().finish());
    tracing::subscriber::with_default(logs.with_writer(file.reopen().unwrap()).finish(), || {
        let mut client = connect(&server);
        client.put1(Q1, "confidential").unwrap();
        client.put1("NO.SUCH", "confidential").unwrap_err();
    });
    let mut text = String::new();
    file.as_file().read_to_string(&mut text).unwrap();
    let has =
        |words: [&str; 2]| text.lines().any(|line| words.iter().all(|word| line.contains(word)));
    assert!(has(["MQCONN", "queue_manager=QM1"]), "{text}");
    assert!(has(["verb=\"MQPUT1\" object=DEV.QUEUE.1", "done"]), "{text}");
    assert!(has(["object=NO.SUCH", "2085"]), "{text}");
    assert!(!text.contains(PASSWORD) && !text.contains("confidential"), "{text}");
}
