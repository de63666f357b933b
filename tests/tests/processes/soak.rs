//! A thousand connections that work, leave and break in turn.

use mqlet::{Message, Queue};
use tempfile::TempDir;

use super::*;

const CONNECTIONS: usize = 1000;
const PAUSE: Duration = Duration::from_millis(10);

fn join(server: &Served) -> (Client, Queue) {
    let mut client = server.connect();
    let queue = client.open(Q1, Access::PUT | Access::GET).unwrap();
    (client, queue)
}

/// A put and a get, each eleventh time persistent. Each seventh time, the connection is then replaced.
fn turn(server: &Served, place: &mut (Client, Queue), number: usize) {
    let (client, queue) = place;
    let message = Message::new(vec![number as u8; number * 997 % 5000]);
    client.put(queue, message.clone().with_persistence(number.is_multiple_of(11))).unwrap();
    assert!(client.get(queue).unwrap().unwrap().body() == message.body());
    if !number.is_multiple_of(7) {
        return;
    }
    let (mut client, queue) = std::mem::replace(place, join(server));
    if number.is_multiple_of(2) {
        return client.disconnect().unwrap();
    }
    let _temporary = client.open("DEV.APP.MODEL.QUEUE", Access::GET).unwrap();
    let mut unit = client.transaction().unwrap();
    unit.put(&queue, "never committed").unwrap();
    std::mem::forget(unit);
}

#[test]
#[ignore = "tests/run soak"]
fn memory_and_descriptors_stay_flat() {
    let folder = TempDir::new().unwrap();
    let (server, mut turns) = (Served::start(&folder), 0);
    let fifth = Duration::from_secs(variable("MQLET_TEST_SECONDS").parse().unwrap()) / 5;
    let mut clients: Vec<_> = (0..CONNECTIONS).map(|_| join(&server)).collect();
    let descriptors =
        || (server.process.descriptors(), fs::read_dir("/proc/self/fd").unwrap().count());
    let at_first = descriptors();
    let memory = [(); 5].map(|()| {
        let start = Instant::now();
        // Each connection has had a turn before the first measure.
        while start.elapsed() < fifth || turns < CONNECTIONS {
            turn(&server, &mut clients[turns % CONNECTIONS], turns);
            turns += 1;
            thread::sleep(PAUSE);
        }
        wait_until(|| descriptors() == at_first);
        let memory = server.process.memory("VmRSS");
        println!("{turns} turns: the server has {memory} KiB and {} descriptors", at_first.0);
        memory
    });
    assert!(memory[4] < memory[0] + memory[0] / 20, "memory grew by over a twentieth");
}
