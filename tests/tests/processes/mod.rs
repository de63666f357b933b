//! The `mqlet` command as a process of its own: killed, starved and flooded. `tests/run crash` and
//! `tests/run soak` build the command and run these.

mod disk;
mod kills;
mod peers;
mod soak;

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use mqlet::{Access, Client, Settings};

const Q1: &str = "DEV.QUEUE.1";
const Q2: &str = "DEV.QUEUE.2";

/// How long anything may take that should be quick, on a machine that is busy.
const PATIENCE: Duration = Duration::from_secs(20);

/// 1.5 GiB of address space, and ten minutes of CPU.
const CAPS: &str = "ulimit -v 1572864; ulimit -t 600";

/// A process that is killed when it is dropped.
struct Process(Child);

struct Served {
    process: Process,
    address: SocketAddr,
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set: use tests/run"))
}

impl Process {
    /// Runs a script of `sh` in `folder`, in which `$0` is the command.
    fn spawn(folder: impl AsRef<Path>, script: &str) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{CAPS}; {script}"), &variable("MQLET_TEST_COMMAND")]);
        command.current_dir(folder).env_clear().env("PATH", variable("PATH"));
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    /// A line of its status, such as `VmRSS`, in KiB.
    fn memory(&self, name: &str) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(name)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    fn descriptors(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.0.id())).unwrap().count()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Served {
    const SCRIPT: &str = "exec $0 serve --listen 127.0.0.1:0 --data data 2>log";

    fn start(folder: impl AsRef<Path>) -> Self {
        Self::by(folder, Self::SCRIPT)
    }

    fn by(folder: impl AsRef<Path>, script: &str) -> Self {
        let (mut process, mut line) = (Process::spawn(&folder, script), String::new());
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let Some(address) = line.trim_end().strip_prefix("listening on ") else {
            panic!("{:?}", fs::read_to_string(folder.as_ref().join("log")));
        };
        Self { process, address: address.parse().unwrap() }
    }

    fn connect(&self) -> Client {
        let settings = Settings::builder().server(self.address);
        let settings = settings.connect_timeout(PATIENCE).request_timeout(PATIENCE);
        Client::connect(&settings.build().unwrap()).unwrap()
    }

    fn browse(&self, queue: &str) -> Vec<Vec<u8>> {
        let mut client = self.connect();
        let queue = client.open(queue, Access::BROWSE).unwrap();
        client.browse(&queue).map(|message| message.unwrap().into_body()).collect()
    }
}

#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}
