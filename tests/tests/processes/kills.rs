//! `kill -9` at random moments. Each round goes on with the store that the last one left.

use std::collections::BTreeSet;
use std::io::Write;

use fastrand::Rng;
use mqlet::mqi::Selector;
use mqlet::{Outcome, Queue};
use tempfile::TempDir;

use super::*;

/// The messages of a put or a unit of work, and whether its client was told that it was done.
type Work = (Vec<u64>, Result<(), Outcome>);

fn rounds() -> u64 {
    variable("MQLET_TEST_ROUNDS").parse().unwrap()
}

/// Waits until the store has taken a few more batches, and a little longer.
fn wait_for_a_moment(folder: &TempDir, most: u64, random: &mut Rng, process: &mut Process) {
    let batches = || fs::read(folder.path().join("data/lock")).unwrap().try_into();
    let batches = || batches().map_or(0, u64::from_le_bytes);
    let goal = batches() + random.u64(1..most);
    wait_until(|| batches() >= goal || process.has_ended());
    thread::sleep(Duration::from_micros(random.u64(..5000)));
}

/// Its length and every byte follow from its number.
fn body(number: u64) -> Vec<u8> {
    number.to_be_bytes().repeat([1, 20, 700, 5000][number as usize % 4])
}

fn number(bytes: &[u8]) -> u64 {
    let number = u64::from_be_bytes(*bytes.first_chunk().unwrap());
    assert!(bytes == body(number), "message {number} is damaged");
    number
}

/// Repeats `work` until the server is gone.
fn repeat(
    mut client: Client,
    mut work: impl FnMut(&mut Client, &[Queue; 2], &mut Vec<u64>) -> mqlet::Result<()>,
) -> Vec<Work> {
    let mut open = |name| client.open(name, Access::PUT | Access::GET);
    let (Ok(first), Ok(second)) = (open(Q1), open(Q2)) else { return Vec::new() };
    let (queues, mut history) = ([first, second], Vec::new());
    while client.is_connected() {
        let mut numbers = Vec::new();
        let result = work(&mut client, &queues, &mut numbers);
        history.push((numbers, result.map_err(|error| error.outcome())));
    }
    history
}

/// Takes up to ten messages from a queue in one unit of work, and puts them on the next if any.
fn take(client: &mut Client, queues: &[Queue], numbers: &mut Vec<u64>) -> mqlet::Result<()> {
    let mut unit = client.transaction()?;
    while numbers.len() < 10
        && let Some(message) = unit.get_wait(&queues[0], Duration::from_millis(2))?
    {
        numbers.push(number(message.body()));
        queues.get(1).map(|next| unit.put(next, &message)).transpose()?;
    }
    unit.commit()
}

/// Loads the server with two producers, a mover and a consumer, and kills it. Gives the puts and
/// the gets.
fn load_and_kill(mut server: Served, folder: &TempDir, round: u64) -> [Vec<Work>; 2] {
    let [single, batch, mover, consumer] = [(); 4].map(|()| server.connect());
    let (mut singles, mut batched) = (round << 32.., (round << 32) + (1 << 31)..);
    thread::scope(|scope| {
        let single = scope.spawn(move || {
            repeat(single, |client, queues, numbers| {
                numbers.extend(singles.next());
                client.put(&queues[0], &body(numbers[0])[..]).map(drop)
            })
        });
        let batch = scope.spawn(move || {
            repeat(batch, |client, queues, numbers| {
                numbers.extend(batched.by_ref().take(3));
                let mut unit = client.transaction()?;
                numbers.iter().try_for_each(|&it| unit.put(&queues[0], &body(it)[..]).map(drop))?;
                unit.commit()
            })
        });
        scope.spawn(|| repeat(mover, |client, queues, numbers| take(client, queues, numbers)));
        let gets = scope.spawn(|| repeat(consumer, |client, all, to| take(client, &all[1..], to)));
        wait_for_a_moment(folder, 40, &mut Rng::with_seed(round), &mut server.process);
        drop(server);
        [[single, batch].map(|it| it.join().unwrap()).concat(), gets.join().unwrap()]
    })
}

/// Whether `work` took effect, which must be all or nothing, and what its client was told.
fn took_effect((numbers, told): &Work, has_effect: impl Fn(&u64) -> bool) -> bool {
    let count = numbers.iter().filter(|it| has_effect(it)).count();
    let (is_all, is_none) = (count == numbers.len(), count == 0);
    let is_true = match told {
        Ok(()) => is_all,
        Err(Outcome::NotDone) => is_none,
        Err(Outcome::InDoubt) => is_all || is_none,
    };
    assert!(is_true, "{numbers:?} were {told:?}, and {count} took effect");
    is_all
}

#[test]
#[ignore = "tests/run crash"]
fn a_killed_server_loses_and_doubles_nothing() {
    let folder = TempDir::new().unwrap();
    let (mut server, mut left) = (Served::start(&folder), Vec::new());
    let (mut delivered, mut doubts) = (0, 0);
    for round in 0..rounds() {
        let [mut puts, gets] = load_and_kill(server, &folder, round);
        // Once more, while it recovers.
        let recovering = Process::spawn(&folder, Served::SCRIPT);
        thread::sleep(Duration::from_millis(round % 50));
        drop(recovering);
        server = Served::start(&folder);

        puts.push((left, Ok(())));
        left = [Q2, Q1].iter().flat_map(|it| server.browse(it)).map(|it| number(&it)).collect();
        let from = |producer| left.iter().filter(move |&it| it >> 31 & 1 == producer);
        assert!(from(0).is_sorted() && from(1).is_sorted(), "out of order: {left:?}");
        let mut seen = BTreeSet::new();
        let gone = gets.iter().filter(|get| took_effect(get, |it| !left.contains(it)));
        let gone: Vec<_> = gone.flat_map(|get| &get.0).collect();
        for number in left.iter().chain(gone.iter().copied()) {
            assert!(seen.insert(number), "message {number} is doubled");
        }
        let done = puts.iter().filter(|put| took_effect(put, |it| seen.contains(it)));
        assert_eq!(done.map(|put| put.0.len()).sum::<usize>(), seen.len());
        delivered += gone.len();
        // The producers are faster than the consumer, and each round reads all that is left.
        if left.len() > 100 {
            let removed = [Q1, Q2].map(|queue| exchange(&server, queue, &[]));
            assert_eq!(removed.concat().len(), std::mem::take(&mut left).len());
        }
        doubts += puts.iter().chain(&gets).filter(|it| it.1 == Err(Outcome::InDoubt)).count();
    }
    println!("serve: {} kills, {delivered} messages delivered, {doubts} in doubt", rounds());
}

const LINES: usize = 100;

/// Runs a command, in odd rounds with the queue manager inside it, and kills it.
fn kill_command(server: Served, folder: &TempDir, round: u64, arguments: &str) -> Served {
    let server = Some(server).filter(|_| round.is_multiple_of(2));
    let target =
        server.as_ref().map_or("--local data".into(), |it| format!("--server {}", it.address));
    let mut command =
        Process::spawn(folder, &format!("exec $0 {arguments} {target} >out 2>errors"));
    let mut input = command.0.stdin.take().unwrap();
    thread::scope(|scope| {
        scope.spawn(move || {
            (0..LINES).try_for_each(|line| {
                thread::sleep(Duration::from_millis(1));
                input.write_all(format!("{line}\n").as_bytes())
            })
        });
        wait_for_a_moment(folder, 7, &mut Rng::with_seed(round), &mut command);
        let status = command.0.try_wait().unwrap();
        let errors = fs::read_to_string(folder.path().join("errors"));
        assert!(status.is_none_or(|it| it.success()), "{arguments}: {errors:?}");
        drop(command);
    });
    let server = server.unwrap_or_else(|| Served::start(folder));
    let mut client = server.connect();
    let queue = client.open(Q1, Access::INQUIRE).unwrap();
    let handles = [Selector::IA_OPEN_INPUT_COUNT, Selector::IA_OPEN_OUTPUT_COUNT];
    wait_until(|| {
        client.inquire(&queue, &handles).unwrap().iter().all(|it| it.as_integer() == Some(0))
    });
    server
}

/// Empties a queue, and puts `lines` on it. Gives what it held.
fn exchange(server: &Served, queue: &str, lines: &[String]) -> Vec<String> {
    let mut client = server.connect();
    let queue = client.open(queue, Access::PUT | Access::GET).unwrap();
    let mut unit = client.transaction().unwrap();
    let held = std::iter::from_fn(|| unit.get(&queue).unwrap());
    let held = held.map(|message| String::from_utf8_lossy(message.body()).into()).collect();
    lines.iter().for_each(|line| _ = unit.put(&queue, line.as_str()).unwrap());
    unit.commit().map(|()| held).unwrap()
}

#[test]
#[ignore = "tests/run crash"]
fn a_killed_put_get_or_move_loses_nothing() {
    let (folder, mut half_way) = (TempDir::new().unwrap(), [0; 3]);
    let all: Vec<_> = (0..LINES).map(|line| line.to_string()).collect();
    let mut server = Served::start(&folder);
    for round in 0..rounds() {
        server = kill_command(server, &folder, round, &format!("put {Q1}"));
        let put = exchange(&server, Q1, &all);
        assert!(all.starts_with(&put), "{put:?}");

        server = kill_command(server, &folder, round, &format!("get {Q1} --all"));
        let output = fs::read_to_string(folder.path().join("out")).unwrap();
        let left = exchange(&server, Q1, &all);
        // What was printed and not yet committed comes again.
        let removed = all.strip_suffix(&left[..]).unwrap().iter().map(|line| format!("{line}\n"));
        assert!(output.starts_with(&removed.collect::<String>()), "{output:?} and {left:?}");

        server = kill_command(server, &folder, round, &format!("move {Q1} {Q2} --new-context"));
        let both = [Q2, Q1].map(|queue| exchange(&server, queue, &[]));
        assert_eq!(both.concat(), all);
        for (count, part) in half_way.iter_mut().zip([&put, &left, &both[0]]) {
            *count += usize::from((1..LINES).contains(&part.len()));
        }
    }
    println!("put, get and move: {} kills each, {half_way:?} of them half way", rounds());
}
