//! A folder with a queue manager and a board in it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use mqlet::{Client, Settings};

/// A program that is killed when this is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn built(variable: &str) -> PathBuf {
    env::var_os(variable).expect("run this by `tests/run firmware`").into()
}

/// Starts `mqlet serve` on the data in `folder`, and gives its port.
pub fn serve(folder: &Path, arguments: &[&str]) -> (Process, u16) {
    let mut command = Command::new(built("MQLET_TEST_COMMAND"));
    command.args(["serve", "--listen", "127.0.0.1:0", "--log", "error"]);
    command.args(arguments).current_dir(folder);
    let mut server = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, line.rsplit(':').next().unwrap().parse().unwrap())
}

pub fn connect(port: u16) -> Client {
    let settings = Settings::builder().server(format!("127.0.0.1:{port}"));
    Client::connect(&settings.channel("DEV.APP.SVRCONN").build().unwrap()).unwrap()
}

/// Boots the example called `name`, with its flash and its log in `folder`.
pub fn boot(name: &str, folder: &Path, port: u16) -> Process {
    let log = File::options().create(true).append(true).open(folder.join("defmt.log")).unwrap();
    let mut command =
        Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../embedded-example/qemu"));
    command.arg(built("MQLET_TEST_FIRMWARE").join(name)).arg(port.to_string());
    Process(command.current_dir(folder).stdout(log).stderr(Stdio::null()).spawn().unwrap())
}

/// Waits for something that no event announces. The limit only turns a hang into a failure.
#[track_caller]
pub fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}
