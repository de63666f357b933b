use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};
use std::thread;

use serde_json::Value;
use tempfile::TempDir;

pub const MQLET: &str = env!("CARGO_BIN_EXE_mqlet");

/// A folder to run commands in, and the variables to run them with.
pub struct Shell {
    pub folder: TempDir,
    pub variables: Vec<(&'static str, String)>,
}

/// `mqlet serve` in a process of its own, and a shell whose `MQSERVER` names it.
pub struct Served {
    pub shell: Shell,
    pub address: String,
    pub server: Running,
}

/// A process that is killed if a test leaves it behind.
pub struct Running(Option<Child>);

/// What a command left.
#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub bytes: Vec<u8>,
    pub errors: String,
}

impl Shell {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), variables: Vec::new() }
    }

    /// Runs a line of `sh`, in which `mqlet` is the command under test.
    pub fn spawn(&self, line: &str) -> Running {
        // A plain command replaces the shell, so that signals reach it.
        let script = match line.strip_prefix("mqlet ") {
            Some(arguments) => format!("exec \"$0\" {arguments}"),
            None => line.replace("mqlet ", "\"$0\" "),
        };
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &script, MQLET]).current_dir(&self.folder);
        command.env_clear().envs(self.variables.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Running(Some(command.spawn().unwrap()))
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ended {
        let (mut running, input) = (self.spawn(line), input.as_ref());
        let mut stdin = running.child().stdin.take().unwrap();
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            running.wait()
        })
    }

    pub fn run(&self, line: &str) -> Ended {
        self.feed(line, "")
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        String::from_utf8(self.run(line).expect(0, &[]).bytes).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Vec<Value> {
        self.output(line).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(file), contents).unwrap();
    }
}

impl Served {
    pub fn new() -> Self {
        Self::start(Shell::new(), "--in-memory")
    }

    /// Starts with an MQSC script, and connects as the administrator.
    pub fn defining(script: &str) -> Self {
        let mut shell = Shell::new();
        shell.write("objects.mqsc", script);
        shell.variables.push(("MQ_ADMIN_PASSWORD", "s3cret".into()));
        let mut served = Self::start(shell, "--in-memory --mqsc objects.mqsc");
        let admin = [
            ("MQLET_CHANNEL", "DEV.ADMIN.SVRCONN"),
            ("MQLET_USER", "admin"),
            ("MQLET_PASSWORD", "s3cret"),
        ];
        served.shell.variables.extend(admin.map(|(name, value)| (name, value.into())));
        served
    }

    pub fn start(mut shell: Shell, options: &str) -> Self {
        let mut server = shell.spawn(&format!("mqlet serve --listen 127.0.0.1:0 {options} 2>log"));
        let line = server.read_line();
        let Some(address) = line.strip_prefix("listening on ") else {
            panic!("{}", shell.output("cat log"));
        };
        shell.variables.push(("MQSERVER", format!("DEV.APP.SVRCONN/TCP/{address}")));
        Self { shell, address: address.into(), server }
    }
}

impl Running {
    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    pub fn type_in(&mut self, text: &str) {
        self.child().stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub fn read_line(&mut self) -> String {
        let mut line = String::new();
        let stdout = self.child().stdout.as_mut().unwrap();
        BufReader::with_capacity(1, stdout).read_line(&mut line).unwrap();
        line.trim_end().into()
    }

    /// Sends a signal and waits for the end, with standard input still open.
    pub fn signal(mut self, name: &str) -> Ended {
        let kill = format!("kill -{name} {}", self.child().id());
        assert!(Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
        let _stdin = self.child().stdin.take();
        self.wait()
    }

    pub fn wait(mut self) -> Ended {
        let Output { status, stdout, stderr } = self.0.take().unwrap().wait_with_output().unwrap();
        Ended { status: status.code(), bytes: stdout, errors: String::from_utf8(stderr).unwrap() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

impl Ended {
    /// Checks the exit status, and that standard error has each of `phrases`.
    #[track_caller]
    pub fn expect(self, status: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.errors);
        for phrase in phrases {
            assert!(self.errors.contains(phrase), "no {phrase:?} in: {}", self.errors);
        }
        self
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap()
    }
}

/// The numbers as lines.
pub fn numbers(range: impl Iterator<Item = u32>) -> String {
    range.map(|number| format!("{number}\n")).collect()
}
