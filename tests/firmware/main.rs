//! The example firmware under QEMU. `MQLET_SEED` chooses the faults.

mod bench;
#[path = "../../embedded-example/src/reading.rs"]
mod reading;
mod relay;

use std::time::Duration;
use std::{env, iter, thread};

use bench::{Process, boot, connect, serve, wait_for};
use mqlet::{Access, Message};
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
    let (mut server, mut port) = serve(folder.path());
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
            wait_for_depth(&mut board, port, depth(port, READINGS) + 10);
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
                (server, port) = serve(folder.path());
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
    let (_server, port) = serve(folder.path());
    assert!(succeeds(boot("embassy", folder.path(), port)));
    assert_eq!(drain(port).iter().map(number).collect::<Vec<_>>(), [1]);
}
