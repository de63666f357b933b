//! Whatever goes wrong, nothing is lost or doubled unannounced.

use mqlet_core::wire::SegmentType;

use crate::proxy::{self, Then};
use crate::support::{Served, numbers};

const COMMIT: SegmentType = SegmentType::MQCMIT;

#[test]
fn a_put_that_is_killed_before_its_commit_is_never_seen() {
    let Served { shell, address, server: _server } = Served::new();
    let proxy = proxy::start(&address, COMMIT, 1, Then::Withhold);
    let put = shell.spawn(&format!("mqlet put DEV.QUEUE.1 a b c {}", proxy.option));
    proxy.reached.recv().unwrap();
    put.signal("KILL");
    shell.output("mqlet put DEV.QUEUE.1 later");
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --all"), "later\n");
}

#[test]
fn a_commit_without_an_answer_is_in_doubt_and_is_not_repeated() {
    let Served { shell, address, server: _server } = Served::new();
    let cut = |nth| proxy::start(&address, COMMIT.reply(), nth, Then::Cut).option;
    let put = shell.feed(&format!("mqlet put DEV.QUEUE.1 $(cat) {}", cut(2)), numbers(0..2003));
    put.expect(4, &["2000 messages were committed", "the next 3 is in doubt"]);

    let get = shell.run(&format!("mqlet get DEV.QUEUE.1 {}", cut(1)));
    assert_eq!(get.expect(4, &["the next 1 is in doubt"]).text(), "0\n");
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --all"), numbers(1..2003));
}

#[test]
fn a_break_before_the_commit_is_not_in_doubt() {
    let Served { shell, address, server: _server } = Served::new();
    let proxy = proxy::start(&address, SegmentType::MQPUT, 1, Then::Cut);
    let put = shell.run(&format!("mqlet put DEV.QUEUE.1 a {}", proxy.option));
    put.expect(1, &["2009", "0 messages were committed"]);
}

#[test]
fn a_slow_input_leaves_nothing_uncommitted_and_half_a_line_is_not_a_message() {
    let Served { shell, server: _server, .. } = Served::new();
    let mut put = shell.spawn("mqlet put DEV.QUEUE.1");
    put.type_in("one\ntwo\nthr");
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --count 2 --wait 300"), "one\ntwo\n");
    put.signal("INT").expect(1, &["interrupted", "2 messages were committed"]);
    shell.run("mqlet get DEV.QUEUE.1").expect(3, &[]);
}

#[test]
fn a_put_that_fails_commits_exactly_what_came_before() {
    let Served { shell, server: _server, .. } =
        Served::defining("DEFINE QLOCAL(SMALL) MAXDEPTH(25) MAXMSGL(3)\nALTER QMGR MAXUMSGS(7)");
    for options in ["", "--non-persistent"] {
        let put = format!("mqlet put SMALL {options}");
        shell.feed(&put, numbers(0..100)).expect(1, &["2053", "25 messages were committed"]);
        assert_eq!(shell.output("mqlet get SMALL --all"), numbers(0..25));
        shell.feed(&put, "a\nlong\nb\n").expect(1, &["2030", "1 message was committed"]);
        shell
            .feed(&put, b"c\n\xe9\nd\n")
            .expect(1, &["line 2", "UTF-8", "1 message was committed"]);
        assert_eq!(shell.output("mqlet get SMALL --all"), "a\nc\n");
    }
}

#[test]
fn an_output_that_takes_nothing_removes_nothing() {
    let Served { shell, server: _server, .. } = Served::new();
    shell.output("mqlet put DEV.QUEUE.1 a b c");
    let get = |redirection| shell.run(&format!("mqlet get DEV.QUEUE.1 --all {redirection}"));
    get(">&-").expect(1, &["standard output is closed"]);
    get("1</dev/null").expect(1, &["standard output"]);
    get("1<log").expect(1, &["cannot write to standard output", "0 messages"]);
    if cfg!(target_os = "linux") {
        get(">/dev/full").expect(1, &["No space left", "0 messages", "still on the queue"]);
    }

    let mut piped = shell.spawn("read go; mqlet get DEV.QUEUE.1 --all");
    drop(piped.child().stdout.take());
    piped.type_in("go\n");
    piped.wait().expect(1, &["Broken pipe", "0 messages"]);

    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --wait 300"), "a\n");
    get(">/dev/null").expect(0, &[]);
    get("").expect(3, &[]);
}

#[test]
fn a_file_that_fills_up_holds_just_what_was_removed() {
    let Served { shell, server: _server, .. } = Served::new();
    shell.feed("mqlet put DEV.QUEUE.1", numbers(0..200)).expect(0, &[]);
    let save = shell.run("trap '' XFSZ; ulimit -f 40; mqlet save DEV.QUEUE.1 part --remove");
    save.expect(1, &["cannot write to part", "saved and removed"]);
    shell.output("mqlet load DEV.QUEUE.2 part --new-context");
    let both = shell.output("true; mqlet get DEV.QUEUE.2 --all && mqlet get DEV.QUEUE.1 --all");
    assert_eq!(both, numbers(0..200));
}

#[test]
fn ctrl_c_ends_a_wait_cleanly() {
    let Served { shell, address, server: _server } = Served::new();
    let proxy = proxy::start(&address, SegmentType::REQUEST_MSGS, 1, Then::Pass);
    let get = shell.spawn(&format!("mqlet get DEV.QUEUE.1 --wait forever {}", proxy.option));
    proxy.reached.recv().unwrap();
    get.signal("INT").expect(3, &["no message"]);

    shell.output("mqlet put DEV.QUEUE.1 one");
    let mut get = shell.spawn("mqlet get DEV.QUEUE.1 DEV.QUEUE.2 --all --wait forever");
    assert_eq!(get.read_line(), "one");
    get.signal("INT").expect(0, &[]);
    shell.run("mqlet get DEV.QUEUE.1").expect(3, &[]);
}

#[test]
fn work_that_a_signal_cuts_short_does_not_pass_for_done() {
    let Served { shell, server: _server, .. } = Served::new();
    // More than a pipe holds, so the command cannot end before the signal.
    let long = format!("{}\n", "x".repeat(2 << 20));
    shell.feed("mqlet put DEV.QUEUE.1", format!("one\n{long}last\n")).expect(0, &[]);
    let mut get = shell.spawn("mqlet get DEV.QUEUE.1 --all");
    assert_eq!(get.read_line(), "one");
    let ended = get.signal("TERM").expect(1, &["interrupted", "still on the queue"]);
    let rest = shell.output("mqlet get DEV.QUEUE.1 --all");
    assert!([ended.text(), &rest].concat() == long + "last\n");
}

#[test]
fn a_server_that_stops_tells_a_waiting_get() {
    let Served { shell, server, .. } = Served::new();
    shell.output("mqlet put DEV.QUEUE.1 one");
    let mut get = shell.spawn("mqlet get DEV.QUEUE.1 --all --wait forever");
    assert_eq!(get.read_line(), "one");
    server.signal("INT").expect(0, &[]);
    get.wait().expect(1, &["QUIESCING", "1 message was printed and removed"]);
}

#[test]
fn standard_input_has_one_reader() {
    let Served { shell, server: _server, .. } = Served::defining("");
    shell.write("input", "s3cret\none\ntwo\n");
    for arguments in [
        "put DEV.QUEUE.1 --password-file -",
        "put DEV.QUEUE.1 --password-file /dev/stdin",
        "put DEV.QUEUE.1 --password-file - --file -",
        "load DEV.QUEUE.1 - --password-file -",
        "put DEV.QUEUE.1 --local demo --mqsc -",
    ] {
        shell.run(&format!("mqlet {arguments} < input")).expect(2, &["standard input"]);
    }
    shell.output("mqlet put DEV.QUEUE.1 given --password-file - < input");
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --all"), "given\n");
}

#[test]
fn a_message_too_long_for_the_channel_doubles_none_before_it() {
    let Served { shell, address, server: _server } =
        Served::defining("DEFINE CHANNEL(NARROW) CHLTYPE(SVRCONN) MCAUSER('app') MAXMSGL(1000)");
    shell.feed("mqlet put DEV.QUEUE.1", format!("a\nb\n{}\n", "x".repeat(2000))).expect(0, &[]);
    let get =
        shell.run(&format!("mqlet get DEV.QUEUE.1 --all --server '{address}' --channel NARROW"));
    assert_eq!(get.expect(1, &["2080", "2 messages were printed and removed"]).text(), "a\nb\n");
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --all").len(), 2001);
}
