//! Each refusal has its exit status, and names its cause.

use std::io::Write;
use std::net::TcpListener;

use crate::support::{Served, Shell};

#[test]
fn wrong_usage_is_found_before_anything_is_done() {
    let shell = Shell::new();
    let cases = [
        ("put", "QUEUE"),
        ("put 'A B' x", "letters, digits"),
        ("put Q x --file f", "cannot be used with"),
        ("put Q x --priority 10", "0..=9"),
        ("put Q x --expiry 0", "between 0.1"),
        ("put Q x --correl-id order7", "hex digits"),
        ("put Q x --format TOOLONGNAME", "longer than 8"),
        ("put Q x --ccsid 862", "CCSID 862"),
        ("put Q x --property color", "NAME=VALUE"),
        ("put Q x --property n:int=1.5", "not of that type"),
        ("put Q x --property a=1 --property usr.a=2", "twice"),
        ("get Q --raw --json", "cannot be used with"),
        ("get Q --correl-id ''", "every message"),
        ("get Q --wait soon", "seconds"),
        ("get Q --server host", "cannot be used with"),
        ("inquire Q DEPTH", "not an attribute"),
        ("set Q MAXDEPTH=1", "ALTER"),
        ("set Q PUT=OFF", "ENABLED or DISABLED"),
        ("move Q Q", "the same queue"),
    ];
    for (arguments, phrase) in cases {
        shell.run(&format!("mqlet {arguments} --local demo")).expect(2, &[phrase]);
    }
    shell.run("mqlet put Q x --mqsc f --server 127.0.0.1:0").expect(2, &["--mqsc"]);
    assert_eq!(shell.output("ls -A"), "");
}

#[test]
fn without_a_server_a_command_says_how_to_name_one() {
    let shell = Shell::new();
    shell.run("mqlet put DEV.QUEUE.1 x").expect(1, &["--server", "MQSERVER", "--local"]);
    assert_eq!(shell.output("ls -A"), "");
}

#[test]
fn the_queue_managers_refusals_name_the_reason_and_the_object() {
    let Served { shell, server: _server, .. } = Served::new();
    let cases = [
        ("put DEV.NOWHERE x", ["2085 MQRC_UNKNOWN_OBJECT_NAME", "DEV.NOWHERE"]),
        ("put SYSTEM.DEAD.LETTER.QUEUE x", ["2035 MQRC_NOT_AUTHORIZED", "SYSTEM.DEAD.LETTER"]),
        ("put DEV.APP.MODEL.QUEUE x --non-persistent", ["model queue", "DEV.APP.MODEL.QUEUE"]),
        ("put DEV.QUEUE.1 € --ccsid 819", ["2119", "€"]),
        ("put DEV.QUEUE.1 --file missing", ["cannot read missing", "No such file"]),
        ("get DEV.QUEUE.1 --channel NO.SUCH", ["2540", "NO.SUCH"]),
        ("get DEV.QUEUE.1 --qmgr qm1", ["2058", "qm1"]),
        ("put DEV.QUEUE.1 x --sni HOSTNAME", ["2393", "TLS"]),
        ("move DEV.QUEUE.1 DEV.QUEUE.2", ["2035", "--new-context"]),
    ];
    for (arguments, phrases) in cases {
        shell.run(&format!("mqlet {arguments}")).expect(1, &phrases);
    }
    let log = shell.output("cat log");
    assert!(log.contains("\"app\" lacks PUT authority over SYSTEM.DEAD.LETTER.QUEUE"), "{log}");
    shell.write("big", vec![0; 4_194_305]);
    shell.run("mqlet put DEV.QUEUE.1 --file big").expect(1, &["2010", "4194304"]);
}

#[test]
fn a_password_comes_from_a_variable_or_a_file_and_is_never_shown() {
    let mut shell = Shell::new();
    shell.variables.push(("MQ_APP_PASSWORD", "right pw".into()));
    let Served { shell, server: _server, .. } = Served::start(shell, "--in-memory");
    shell.write("password", "\u{feff}right pw\r\n");
    shell.output("mqlet put DEV.QUEUE.1 x --user app --password-file password");
    shell.output("MQLET_PASSWORD='right pw' mqlet get DEV.QUEUE.1 --user app");

    let ping = shell.run("MQLET_PASSWORD='wrong pw' mqlet ping --user app");
    let ping = ping.expect(1, &["2035", "app", "DEV.APP.SVRCONN"]);
    assert!(ping.text().contains("FAILED  user"), "{}", ping.text());
    let log = shell.output("cat log");
    assert!(log.contains("\"app\" has another password"), "{log}");
    assert!(![ping.text(), &ping.errors, &log].concat().contains(" pw"));
}

#[test]
fn ping_names_the_step_that_failed_and_the_source_of_each_setting() {
    let Served { shell, address, server: _server } = Served::new();
    let report = shell.output("mqlet ping --qmgr QM1");
    assert!(report.contains(&format!("{address} (MQSERVER)")), "{report}");
    assert!(report.contains("QM1 (command line)") && !report.contains("FAILED"), "{report}");

    let web = TcpListener::bind("127.0.0.1:0").unwrap();
    let web_address = web.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut open = Vec::new();
        for mut stream in web.incoming().flatten() {
            _ = stream.write_all(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n");
            open.push(stream);
        }
    });
    // Bound, so that nobody else has it, but not listening.
    let closed = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    closed.bind(&std::net::SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let closed = closed.local_addr().unwrap().as_socket().unwrap();
    let cases = [
        (format!("--server {closed}"), "TCP", "2538"),
        (format!("--server {web_address}"), "channel", "does not speak the MQ protocol"),
        ("--channel NO.SUCH".into(), "channel", "2540"),
        ("--qmgr QM2".into(), "queue manager", "2058"),
    ];
    for (options, step, phrase) in cases {
        let ping = shell.run(&format!("mqlet ping {options}")).expect(1, &[phrase]);
        assert!(ping.text().contains(&format!("FAILED  {step}")), "{}", ping.text());
    }
}

#[test]
fn serve_refuses_what_is_unsafe_or_taken() {
    let Served { shell, address, server: _server } = Served::start(Shell::new(), "--data held");
    shell.run("mqlet serve --in-memory --listen 0.0.0.0:0").expect(1, &["MQ_APP_PASSWORD"]);
    shell
        .run(&format!("mqlet serve --in-memory --listen {address}"))
        .expect(1, &[&address, "in use"]);
    shell.run("mqlet serve --data held --listen 127.0.0.1:0").expect(1, &["held", "in use"]);
    shell.write("bad.mqsc", "* fine\nDEFINE QLOCAL(A) MAXDEPTH(many)\n");
    shell
        .run("mqlet serve --in-memory --listen 127.0.0.1:0 --mqsc bad.mqsc")
        .expect(1, &["bad.mqsc", "2"]);
}

#[test]
fn a_folder_gets_new_queues_from_a_script() {
    let shell = Shell::new();
    shell.run("mqlet get --local demo DEV.QUEUE.1").expect(3, &["demo does not exist"]);
    shell.run("mqlet put --local demo ORDERS x").expect(1, &["2085", "DEFINE QLOCAL('ORDERS')"]);
    shell.write("orders.mqsc", "DEFINE QLOCAL('ORDERS')");
    shell.output("mqlet put --local demo --mqsc orders.mqsc ORDERS x");
    assert_eq!(shell.output("mqlet get --local demo ORDERS"), "x\n");
}

#[test]
fn a_mistyped_folder_does_not_pass_for_empty_queues() {
    for command in ["save DEV.QUEUE.1 saved", "move DEV.QUEUE.1 DEV.QUEUE.2", "inquire DEV.QUEUE.1"]
    {
        let ended = Shell::new().run(&format!("mqlet {command} --local typo"));
        ended.expect(0, &["typo does not exist"]);
    }
}

#[test]
fn a_folder_takes_a_long_message_after_the_script_that_its_refusal_gives() {
    let shell = Shell::new();
    shell.write("big", vec![7; 4_194_305]);
    let refusal = shell.run("mqlet put --local demo DEV.QUEUE.1 --file big").expect(1, &["2010"]);
    let commands = refusal.errors.lines().filter_map(|line| line.strip_prefix("mqlet:   "));
    shell.write("long.mqsc", commands.collect::<Vec<_>>().join("\n"));
    shell.output("mqlet put --local demo --mqsc long.mqsc DEV.QUEUE.1 --file big");

    shell.write("short.mqsc", "ALTER CHANNEL(DEV.ADMIN.SVRCONN) CHLTYPE(SVRCONN) MAXMSGL(50000)");
    let get = shell.run("mqlet get --local demo --mqsc short.mqsc DEV.QUEUE.1");
    get.expect(1, &["2080", "4194305", "the channel takes at most 50000"]);
}

#[test]
fn a_file_that_is_no_script_does_not_flood_the_terminal() {
    let shell = Shell::new();
    shell.write("orders.txt", "order 17\n".repeat(1000));
    let put = shell.run("mqlet put --local demo --mqsc orders.txt DEV.QUEUE.1 x");
    assert!(put.expect(1, &["orders.txt, line 1:", "980 more"]).errors.lines().count() < 30);
}

#[test]
fn commands_on_one_folder_take_turns() {
    let shell = Shell::new();
    let puts = ["a", "b", "c"]
        .map(|text| shell.spawn(&format!("mqlet put --local demo DEV.QUEUE.1 {text}")));
    for put in puts {
        put.wait().expect(0, &[]);
    }
    assert_eq!(shell.output("true; mqlet get --local demo DEV.QUEUE.1 --all | sort"), "a\nb\nc\n");
}

#[test]
#[cfg(target_os = "linux")]
fn the_queue_manager_inside_a_command_lets_nobody_else_in() {
    let shell = Shell::new();
    shell.output("mqlet put --local demo DEV.QUEUE.1 one");
    let mut get = shell.spawn("mqlet get --local demo DEV.QUEUE.1 --all --wait forever");
    assert_eq!(get.read_line(), "one");
    // The one listener among that process's own sockets.
    let process = format!("/proc/{}", get.child().id());
    let sockets = shell.output(&format!("ls -l {process}/fd"));
    let table = std::fs::read_to_string(format!("{process}/net/tcp")).unwrap();
    let mut rows = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    let row = rows.find(|row| row[3] == "0A" && sockets.contains(&format!("socket:[{}]", row[9])));
    let port = u16::from_str_radix(row.unwrap()[1].strip_prefix("0100007F:").unwrap(), 16).unwrap();
    for channel in ["DEV.APP.SVRCONN", "DEV.ADMIN.SVRCONN"] {
        let put = format!("mqlet put DEV.QUEUE.1 x --server 127.0.0.1:{port} --channel {channel}");
        shell.run(&put).expect(1, &["2035"]);
    }
}
