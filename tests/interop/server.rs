//! One `mqlet serve`.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use crate::java::{Process, log};

pub struct Server(Mutex<Running>);

struct Running {
    command: Command,
    process: Process,
    address: SocketAddr,
}

impl Server {
    /// Starts it in `folder`, with the `objects.mqsc` that is there.
    pub fn start(
        folder: &Path,
        name: &str,
        options: &[&str],
        passwords: &[(&str, &str)],
    ) -> Result<Self> {
        let mut command = Command::new(crate::command()?);
        command
            .args(["serve", "--listen", "127.0.0.1:0", "--mqsc", "objects.mqsc", "--grace", "90"])
            .args(options)
            .current_dir(folder)
            .env_remove("MQ_APP_PASSWORD")
            .envs(passwords.iter().copied())
            .stdout(Stdio::piped())
            .stderr(log(folder, name)?);
        let (process, address) = launch(&mut command)?;
        Ok(Self(Mutex::new(Running { command, process, address })))
    }

    pub fn address(&self) -> SocketAddr {
        self.0.lock().unwrap().address
    }

    pub fn quiesce(&self) -> Result<()> {
        let signal = format!("kill -TERM {}", self.0.lock().unwrap().process.0.id());
        ensure!(Command::new("sh").args(["-c", &signal]).status()?.success(), "{signal} failed");
        Ok(())
    }

    /// Ends it with SIGKILL and starts it again. Gives its new address.
    pub fn restart(&self) -> Result<SocketAddr> {
        let running = &mut *self.0.lock().unwrap();
        running.process.0.kill()?;
        running.process.0.wait()?;
        (running.process, running.address) = launch(&mut running.command)?;
        Ok(running.address)
    }
}

fn launch(command: &mut Command) -> Result<(Process, SocketAddr)> {
    let (mut process, mut line) = (Process(command.spawn()?), String::new());
    BufReader::new(process.0.stdout.as_mut().context("no output")?).read_line(&mut line)?;
    let address = line.trim().strip_prefix("listening on ");
    let address = address.with_context(|| format!("see the log of {command:?}"))?;
    Ok((process, address.parse()?))
}
