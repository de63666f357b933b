//! `mqlet trace`, on a stored file of version 1 and on a fresh one.

use crate::support::Shell;

/// A put of `hello` and an escape sequence, committed.
const STORED: &str = include_str!("mqc.api.7.0");

#[test]
fn a_stored_trace_still_reads() {
    let shell = Shell::new();
    shell.write("stored", STORED);
    let brief = shell.output("mqlet trace stored --brief");
    let calls: Vec<_> = brief.lines().map(|line| line.split(' ').nth(1).unwrap()).collect();
    assert_eq!(calls, ["MQCONN", "MQOPEN", "MQPUT", "MQCMIT", "MQCLOSE", "MQDISC"]);
    assert!(brief.contains("MQPUT exit: process 7 thread 1 handle 1, DEV.QUEUE.1, 0 MQRC_NONE\n"));

    let dump = "  0000  68656c6c 6f1b5b32 4a                 hello.[2J\n";
    let [plain, with_data] =
        ["", "-c"].map(|flag| shell.output(&format!("mqlet trace stored {flag}")));
    assert!(plain.contains("1 MQPER_PERSISTENT") && with_data.contains(dump));
    assert_eq!(with_data.replace(dump, ""), plain);
}

#[test]
fn files_are_put_in_order_and_filtered_by_thread_or_handle() {
    let shell = Shell::new();
    shell.write("b", STORED);
    let later = STORED.replace(r#""thread":1,"handle":1"#, r#""thread":2,"handle":3"#);
    shell.write("a", later.replace(r#""time":"20"#, r#""time":"21"#));
    let trace = |options| shell.output(&format!("mqlet trace {options}"));
    assert_eq!(trace("a b"), trace("b") + &trace("a"));
    assert_eq!((trace("a b -i 2"), trace("a b -k 1")), (trace("a"), trace("b")));
    assert_eq!(trace("a b -x"), "process 7 thread 1 calls 6\nprocess 7 thread 2 calls 6\n");
    assert_eq!(trace("a b -s"), "process 7 handle 1 calls 6\nprocess 7 handle 3 calls 6\n");
}

#[test]
fn a_cut_or_foreign_file_hides_nothing_else_and_none_reaches_the_terminal() {
    let shell = Shell::new();
    shell.write("cut", &STORED[..STORED.len() - 5]);
    let cut = shell.run("mqlet trace cut").expect(0, &["cut ends in the middle of a record"]);
    assert!(cut.text().contains("MQDISC entry") && !cut.text().contains("MQDISC exit"));

    shell.write("foreign", "hello\n");
    shell.write("odd", STORED.replace("QM1", r"\u001b[2J\n"));
    let ended = shell.run("mqlet trace foreign odd").expect(1, &["foreign", "not an mqlet API"]);
    assert!(ended.text().contains(r"\u{1b}[2J\n") && ended.text().contains("MQDISC exit"));
}

#[test]
fn a_variable_turns_it_on_and_the_failed_call_shows() {
    let shell = Shell::new();
    shell.run("DCMQCAPITRCOUT=ON mqlet put --local demo ABSENT x").expect(1, &[]);
    let brief = shell.output("mqlet trace mqc.api.* --brief");
    assert!(brief.contains(r#""ABSENT", 2085 MQRC_UNKNOWN_OBJECT_NAME"#), "{brief}");
}
