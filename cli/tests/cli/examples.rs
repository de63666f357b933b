//! Runs the examples of the manual and of `--help`. Each block gets a queue manager of its own.

use std::fs;
use std::path::Path;

use mqlet_tls::testing::Authority;

use crate::support::{Served, Shell};

const OBJECTS: &str = "
DEFINE QLOCAL(ORDERS)
DEFINE QLOCAL(ORDERS.BACKOUT)
DEFINE QLOCAL(HELD)
DEFINE QLOCAL(URGENT)
DEFINE QLOCAL(NORMAL)
DEFINE QLOCAL(REPLIES)
DEFINE NAMELIST(ROUTES) NAMES(URGENT, NORMAL)
DEFINE CHANNEL(APP.SVRCONN) CHLTYPE(SVRCONN)
SET AUTHREC PROFILE('ORDERS') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(GET, INQ)";

/// What a test cannot wait for or call on, and what stands in for it.
const STAND_INS: &[(&str, &str)] = &[
    ("tail -f", "cat"),
    ("--wait forever", "--wait 0.01"),
    ("./orders", "mqlet put ORDERS hello"),
    ("source <(mqlet completions bash)", "mqlet completions bash"),
    ("0.0.0.0:1414", "127.0.0.1:0"),
    ("mq1(1414)", "$SERVER"),
    ("mq2(1414)", "$SERVER"),
    ("mq.example.com(1414)", "$SERVER"),
    ("--server localhost", "--server $SERVER"),
    ("=mq1 ", "=127.0.0.1 "),
    ("PORT=1414", "PORT=$PORT"),
];

/// A queue manager and a folder with all that the examples take for granted.
fn prepare(block: &str) -> Served {
    let mut shell = Shell::new();
    for name in ["MQ_APP_PASSWORD", "MQ_ADMIN_PASSWORD", "MQLET_PASSWORD"] {
        shell.variables.push((name, "s3cret".into()));
    }
    shell.variables.push(("MQLET_USER", "admin".into()));
    shell.variables.push(("MQLET_CHANNEL", "DEV.ADMIN.SVRCONN".into()));
    shell.write("queues.mqsc", OBJECTS);
    for file in ["orders.txt", "orders.log", "order.xml"] {
        shell.write(file, "order 17\n");
    }
    shell.write("mq.pcap", crate::explain::REPLY);
    if !block.contains("save ORDERS") {
        shell.write("orders.dump", "A VER 2\nX 41\n".repeat(4001));
    }
    Authority::new(shell.folder.path(), "ca").issue("server", &["127.0.0.1"]);
    let served = Served::start(shell, "--in-memory --mqsc queues.mqsc");
    for queue in ["ORDERS", "ORDERS.BACKOUT", "URGENT", "REPLIES", "DEV.DEAD.LETTER.QUEUE"] {
        if block.contains(queue) {
            served.shell.output(&format!("mqlet put {queue} a b c --correl-id 414d5120"));
        }
    }
    if block.contains("--local demo") {
        served.shell.output("mqlet put --local demo DEV.QUEUE.1 a");
    }
    served
}

/// Every line that calls mqlet must succeed. Says how many there were.
fn run(block: &str) -> usize {
    let Served { mut shell, mut address, server } = prepare(block);
    let (mut servers, mut count) = (vec![server], 0);
    for line in block.lines() {
        // Blanks set off a remark.
        let line = line.trim().split("   ").next().unwrap().split(" | jq").next().unwrap();
        let line =
            STAND_INS.iter().fold(line.to_owned(), |line, (old, new)| line.replace(old, new));
        let line =
            line.replace("$SERVER", &address).replace("$PORT", address.split_once(':').unwrap().1);
        if let Some((_, options)) = line.split_once("mqlet serve") {
            let options = options.replace("--listen 127.0.0.1:0", "");
            servers.clear();
            let served = Served::start(shell, &options);
            (shell, address) = (served.shell, served.address);
            servers.push(served.server);
        } else if line.contains("mqlet ") {
            let ended = shell.run(&line);
            assert_eq!(ended.status, Some(0), "{line}\n{}", ended.errors);
        } else {
            continue;
        }
        count += 1;
    }
    count
}

#[test]
fn those_of_the_manual() {
    for page in ["command-line", "diagnosing", "tls", "trace", "tp1"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../docs/{page}.md"));
        let text = fs::read_to_string(path).unwrap();
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        assert!(blocks.map(run).sum::<usize>() > 0, "{page} has no example");
    }
}

#[test]
fn those_of_every_commands_help() {
    let section = |command: &str, heading: &str| {
        let help = Shell::new().output(&format!("mqlet {command} --help"));
        let lines = help.lines().skip_while(|line| !line.starts_with(heading)).skip(1);
        lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    };
    let commands = section("", "Commands");
    let names = commands.lines().map(|line| line.split_whitespace().next().unwrap());
    for command in names.filter(|&name| name != "help") {
        assert!(run(&section(command, "Example")) > 0, "{command} has no example");
    }
}
