//! The example firmware under QEMU. `MQLET_SEED` chooses the faults.

mod bench;
#[path = "../../embedded-example/src/reading.rs"]
mod reading;
mod relay;

use std::process::Command;
use std::time::Duration;
use std::{env, fs, iter, thread};

use bench::{Process, boot, built, connect, serve, wait_for};
use mqlet::{Access, Message};
use mqlet_tls::testing::Authority;
use reading::Reading;
use relay::Relay;

const READINGS: &str = "DEV.QUEUE.1";
const COMMANDS: &str = "DEV.QUEUE.3";

#[derive(Clone, Copy, Debug)]
enum Fault {
    Cut,
    /// The device sees the link close, and the queue manager does not.
    HalfCut,
    Silence,
    RestartQueueManager,
    KillBoard,
}

fn depth(port: u16, name: &str) -> u32 {
    let mut client = connect(port);
    let queue = client.open(name, mqlet::mqi::OpenOptions::INQUIRE).unwrap();
    client.depth(&queue).unwrap()
}

fn drain(port: u16) -> Vec<Message> {
    let mut client = connect(port);
    let queue = client.open(READINGS, Access::GET).unwrap();
    let mut transaction = client.transaction().unwrap();
    iter::from_fn(|| transaction.get(&queue).unwrap()).collect()
}

fn number(message: &Message) -> u64 {
    postcard::from_bytes::<Reading>(message.body()).unwrap().number
}

fn succeeds(mut board: Process) -> bool {
    wait_for(|| board.0.try_wait().unwrap()).success()
}

#[test]
fn a_thousand_readings_arrive_once_each_and_in_order() {
    use Fault::*;
    let seed = env::var("MQLET_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let mut faults = [Cut, HalfCut, RestartQueueManager, KillBoard].repeat(8);
    faults.push(Silence);
    random.shuffle(&mut faults);

    let folder = tempfile::tempdir().unwrap();
    let (mut server, mut port) = serve(folder.path(), &[]);
    let relay = Relay::start(port);
    let start_board = |port| {
        for command in ["no such command", "period 10"] {
            connect(port)
                .put1(COMMANDS, Message::from_text(command).with_persistence(true))
                .unwrap();
        }
        boot("sensor", folder.path(), relay.port)
    };
    let mut board = start_board(port);
    let wait_for_depth = |board: &mut Process, port, least| {
        wait_for(|| {
            assert_eq!(board.0.try_wait().unwrap(), None, "the firmware ended, with seed {seed}");
            (depth(port, READINGS) >= least).then_some(())
        });
    };
    for &fault in &faults {
        // Most faults meet a working connection, and the rest meet the recovery from the last.
        if random.u8(..3) != 0 || matches!(fault, Silence) {
            wait_for_depth(&mut board, port, depth(port, READINGS) + random.u32(10..70));
        }
        thread::sleep(Duration::from_millis(random.u64(..200)));
        println!("{fault:?} at depth {}", depth(port, READINGS));
        match fault {
            Cut => relay.cut(),
            HalfCut => {
                relay.silence(true);
                thread::sleep(Duration::from_millis(random.u64(..400)));
                relay.cut();
            }
            Silence => {
                let accepted = relay.accepted();
                relay.silence(false);
                wait_for(|| (relay.accepted() > accepted).then_some(()));
                relay.cut();
            }
            RestartQueueManager => {
                drop(server);
                (server, port) = serve(folder.path(), &[]);
                relay.redirect(port);
            }
            KillBoard => {
                drop(board);
                board = start_board(port);
            }
        }
    }
    // The depth counts a batch that is not yet committed too.
    wait_for_depth(&mut board, port, depth(port, READINGS).max(1_000) + 50);
    wait_for(|| (depth(port, COMMANDS) == 0).then_some(()));
    drop(board);

    let numbers: Vec<_> = drain(port).iter().map(number).collect();
    assert!(numbers.len() >= 1_000);
    assert_eq!(numbers, Vec::from_iter(1..=numbers.len() as u64), "with seed {seed}");
    let (count, connections) = (numbers.len(), relay.accepted());
    println!("{count} readings, {} faults, {connections} connections", faults.len());
}

#[test]
fn the_embassy_example_puts_its_reading() {
    let folder = tempfile::tempdir().unwrap();
    let (_server, port) = serve(folder.path(), &[]);
    assert!(succeeds(boot("embassy", folder.path(), port)));
    assert_eq!(drain(port).iter().map(number).collect::<Vec<_>>(), [1]);
}

#[test]
fn the_tls_example_puts_only_to_the_server_that_it_trusts() {
    let folder = tempfile::tempdir().unwrap();
    let [trusted, other] = ["trusted", "other"].map(|name| Authority::new(folder.path(), name));
    let authority = pem::parse(fs::read(&trusted.ca_file).unwrap()).unwrap();
    fs::write(folder.path().join("ca.der"), authority.contents()).unwrap();
    for (identity, refusal) in [
        (other.issue("stranger", &["mq.example"]), Some("UnknownIssuer")),
        (trusted.issue_expired("expired", &["mq.example"]), Some("CertExpired")),
        (trusted.issue("misnamed", &["other.example"]), Some("CertNotValidForName")),
        (trusted.issue("good", &["mq.example"]), None),
    ] {
        let files = [&identity.certificate, &identity.key, &trusted.ca_file];
        let [certificate, key, authority] = files.map(|path| path.to_str().unwrap());
        // With an authority the server asks for the client's certificate, as IBM MQ always does.
        let arguments = ["--key-store", certificate, "--key-file", key, "--ca-file", authority];
        let (_server, port) = serve(folder.path(), &arguments);
        let is_done = succeeds(boot("tls", folder.path(), port));
        // The log is binary, but a panic's text stands in it as it is.
        let log = fs::read(folder.path().join("defmt.log")).unwrap();
        let log = String::from_utf8_lossy(&log);
        assert_eq!(is_done, refusal.is_none(), "{log:?}");
        assert!(refusal.is_none_or(|reason| log.contains(reason)), "{log:?}");
    }
    let (_server, port) = serve(folder.path(), &[]);
    assert_eq!(drain(port).iter().map(Message::body).collect::<Vec<_>>(), [b"sent over TLS"]);
}

#[test]
fn the_manual_leads_from_an_empty_project_to_a_first_put() {
    let page = include_str!("../../docs/firmware.md").split("## From an empty").nth(1).unwrap();
    let block = |language| page.split(language).nth(1).unwrap().split("```").next().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (_server, port) = serve(folder.path(), &[]);
    fs::write(folder.path().join("main.rs"), block("```rust,ignore")).unwrap();
    let script = block("```sh").replace("1414", &port.to_string());
    let mut shell = Command::new("bash");
    shell.args(["-ec", &(script + "mv ../main.rs src; cargo run --quiet")]).current_dir(&folder);
    shell.env("MQLET", concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    shell.env("CARGO_TARGET_DIR", built("MQLET_TEST_FIRMWARE").join("../.."));
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(drain(port).iter().map(Message::body).collect::<Vec<_>>(), [b"hello"]);
}
