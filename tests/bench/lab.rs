//! The servers and client programs of one run. Each starts when a row first needs it.

use std::collections::HashMap;
use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use mqlet::mqi::{Ccsid, Format};
use mqlet::{Access, Client, Get, Message, Queue, Settings};
use mqlet_tls::testing::Authority;
use tempfile::TempDir;

use crate::clients::{self, Kind};
use crate::cores::OneCore;
use crate::job::{Job, NUMBERED_QUEUES, QUEUE, THREE_QUEUES, Workload, numbered_queue};
use crate::network::{self, Relay};
use crate::process::{Cost, Process};
use crate::servers::{Server, Storage};

const PROGRAMS: &str = "tests/bench/programs";
const IBM: &str = "ibm";
const CHANNEL: &str = "DEV.APP.SVRCONN";
const TLS_CHANNEL: &str = "DEV.TLS.SVRCONN";
const CIPHER: &str = "TLS_AES_128_GCM_SHA256";

/// How much work goes into each row.
#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: usize,
    /// How long a contender runs in one round.
    pub turn: Duration,
    /// Calls of each kind that a JVM makes before any is timed.
    pub warm_up: usize,
    /// What the rows' largest numbers, of lines and connections, are divided by.
    pub shrink: usize,
}

impl Effort {
    pub const FULL: Self =
        Self { rounds: 7, turn: Duration::from_millis(60), warm_up: 30_000, shrink: 1 };
    pub const BRIEF: Self = Self { rounds: 1, turn: Duration::ZERO, warm_up: 0, shrink: 500 };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    Own(Kind),
    /// The name of a script in [`PROGRAMS`].
    Outside(String),
}

impl Program {
    pub fn ibm() -> Self {
        Self::Outside(IBM.into())
    }
}

/// What a program connects to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    Plain,
    Tls,
    /// Through the relay.
    Delayed,
    Disk,
    BareTcp,
    RabbitMq,
    Mosquitto(Storage),
}

/// The outside programs that are built on mqlet.
pub fn bindings() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(PROGRAMS).context(PROGRAMS)? {
        let name = entry?.file_name();
        names.extend(name.to_string_lossy().strip_suffix(".sh").map(str::to_owned));
    }
    names.retain(|name| name != IBM);
    names.sort();
    Ok(names)
}

pub struct Lab {
    pub effort: Effort,
    programs: HashMap<(Program, Route), Process>,
    /// Our own connection, which fills and empties the queue.
    janitor: Option<(Client, Queue)>,
    relay: Option<Relay>,
    servers: HashMap<Route, Server>,
    answerer: SocketAddr,
    built: HashMap<String, String>,
    ca_file: PathBuf,
    folder: TempDir,
}

impl Lab {
    pub fn new(effort: Effort) -> Result<Self> {
        // Beside the build, since the usual place may be in memory, where a sync costs nothing.
        let build = std::env::current_exe()?.with_file_name("");
        let folder = TempDir::with_prefix_in("bench-", build)?;
        let authority = Authority::new(folder.path(), "authority");
        authority.issue("server", &["127.0.0.1"]);
        // IBM advises one conversation on a socket for speed.
        let mut script = format!(
            "ALTER CHANNEL({CHANNEL}) CHLTYPE(SVRCONN) SHARECNV(1)\n\
             DEFINE CHANNEL({TLS_CHANNEL}) CHLTYPE(SVRCONN) MCAUSER('app') SHARECNV(1) \
             SSLCIPH({CIPHER}) SSLCAUTH(OPTIONAL)\n"
        );
        for queue in (0..NUMBERED_QUEUES).map(numbered_queue).chain([QUEUE.into()]) {
            script += &format!("DEFINE QLOCAL({queue}) MAXDEPTH(2000000) REPLACE\n");
        }
        fs::write(folder.path().join("objects.mqsc"), script)?;
        Ok(Self {
            effort,
            programs: HashMap::new(),
            janitor: None,
            relay: None,
            servers: HashMap::new(),
            answerer: network::start_answerer()?,
            built: HashMap::new(),
            ca_file: authority.ca_file,
            folder,
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Ends every program and server.
    pub fn reset(&mut self) {
        self.programs.clear();
        (self.janitor, self.relay) = (None, None);
        self.servers.clear();
    }

    pub fn address(&mut self, route: Route) -> Result<SocketAddr> {
        if let Some(server) = self.servers.get(&route) {
            return Ok(server.address);
        }
        let folder = self.folder.path();
        let queue_manager = |storage| {
            let arguments = "--mqsc ../objects.mqsc --key-store ../server.crt \
                             --key-file ../server.key --allow-plain";
            Server::queue_manager(folder, storage, &Vec::from_iter(arguments.split_whitespace()))
        };
        let server = match route {
            Route::Tls => return self.address(Route::Plain),
            Route::Delayed => return Ok(self.relay()?.address),
            Route::BareTcp => return Ok(self.answerer),
            Route::Plain => queue_manager(Storage::Memory)?,
            Route::Disk => queue_manager(Storage::Disk)?,
            Route::RabbitMq => Server::rabbitmq(folder)?,
            Route::Mosquitto(storage) => Server::mosquitto(folder, storage)?,
        };
        Ok(self.servers.entry(route).or_insert(server).address)
    }

    pub fn relay(&mut self) -> Result<&Relay> {
        let relay = match self.relay.take() {
            Some(relay) => relay,
            None => Relay::start(self.address(Route::Plain)?)?,
        };
        Ok(self.relay.insert(relay))
    }

    /// Tells `command` where to connect, and nothing else of this process's settings.
    pub fn direct(&mut self, command: &mut Command, route: Route) -> Result<()> {
        let address = self.address(route)?;
        let channel = if route == Route::Tls { TLS_CHANNEL } else { CHANNEL };
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("MQSERVER", format!("{channel}/TCP/{}({})", address.ip(), address.port()));
        if route == Route::Tls {
            command.env("MQLET_CA_FILE", &self.ca_file).env("MQLET_CIPHER_SPEC", CIPHER);
        }
        Ok(())
    }

    pub fn command(&mut self, program: &Program, route: Route) -> Result<Command> {
        let mut command;
        match program {
            Program::Own(kind) => {
                command = Command::new(std::env::current_exe()?);
                command.args(["--client", kind.to_possible_value().context("hidden")?.get_name()]);
            }
            Program::Outside(name) => {
                command = Command::new("bash");
                command.args(["-c", &format!("exec env {}", self.build(name)?)]);
            }
        }
        self.direct(&mut command, route)?;
        Ok(command)
    }

    /// Gives the line of shell that starts the program.
    fn build(&mut self, name: &str) -> Result<&str> {
        if !self.built.contains_key(name) {
            let script = format!("{PROGRAMS}/{name}.sh");
            let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
            let mut bash = Command::new("bash");
            let output = bash.args([&script, profile]).stderr(Stdio::inherit()).output()?;
            let text = String::from_utf8_lossy(&output.stdout);
            ensure!(output.status.success(), "{script} failed:\n{text}");
            self.built.insert(name.into(), text.lines().last().unwrap_or_default().into());
        }
        Ok(&self.built[name])
    }

    /// Has a program do a job. Fills the queue first or empties it afterwards, and checks the count.
    pub fn run(&mut self, program: &Program, route: Route, job: Job) -> Result<Cost> {
        let key = (program.clone(), route);
        if !self.programs.contains_key(&key) {
            let mut command = self.command(program, route)?;
            // Or a JVM that allocates little would still be meeting fresh pages while it is timed.
            command.env("JDK_JAVA_OPTIONS", "-Xms1g -XX:+AlwaysPreTouch");
            let process = Process::start(&mut command, self.folder())?;
            self.programs.insert(key.clone(), process);
            self.warm_up(&key)?;
        }
        if job.workload.empties_queue() {
            self.fill(job)?;
        }
        let cost = self.programs.get_mut(&key).context("it has just started")?.run(job)?;
        if job.workload.fills_queue() {
            self.empty(job.count)?;
        } else if job.workload.empties_queue() {
            self.empty(0)?;
        }
        Ok(cost)
    }

    /// Gives a JVM's compiler the time to finish with the paths that all rows share.
    fn warm_up(&mut self, key: &(Program, Route)) -> Result<()> {
        let is_java = |name: &String| self.built[name].contains("java ");
        if matches!(&key.0, Program::Outside(name) if is_java(name)) {
            for _ in 0..self.effort.warm_up / 1000 {
                let process = self.programs.get_mut(key).context("it has just started")?;
                for workload in [Workload::Put, Workload::Get, Workload::Commit, Workload::Get] {
                    process.run(Job { workload, size: 2048, count: 500 })?;
                }
                self.settle()?;
            }
        }
        Ok(())
    }

    /// Puts all that runs now, this process too, on one core.
    pub fn on_one_core(&self) -> Result<OneCore> {
        let servers = self.servers.values().map(|server| &server.process);
        let others = self.programs.values().chain(servers).map(Process::id);
        OneCore::hold([std::process::id()].into_iter().chain(others).collect())
    }

    /// Waits until no program uses the CPU, as a JVM does while it compiles.
    pub fn settle(&self) -> Result<()> {
        let cpu = || self.programs.values().map(Process::cpu).sum::<Result<Duration>>();
        let pause = self.effort.turn / 3;
        for _ in 0..250 {
            let before = cpu()?;
            std::thread::sleep(pause);
            if pause.is_zero() || cpu()? - before < pause / 10 {
                break;
            }
        }
        Ok(())
    }

    pub fn janitor(&mut self) -> Result<&mut (Client, Queue)> {
        let janitor = match self.janitor.take() {
            Some(janitor) => janitor,
            None => {
                let settings = Settings::builder().server(self.address(Route::Plain)?).build()?;
                let mut client = Client::connect(&settings)?;
                let queue = client.open(QUEUE, Access::PUT | Access::GET | Access::INQUIRE)?;
                (client, queue)
            }
        };
        Ok(self.janitor.insert(janitor))
    }

    pub fn fill(&mut self, job: Job) -> Result<()> {
        let mut message = clients::message(job.size);
        if job.workload.reads_text() {
            // Every other character lies outside ASCII: "aä" in code page 500.
            let text = [0x81, 0x43].repeat(job.size / 2);
            message = Message::new(text).with_format(Format::STRING, Ccsid(500))?;
        }
        let busy = if let Workload::GetAny { busy } = job.workload { busy } else { 1 };
        let (client, _) = self.janitor()?;
        THREE_QUEUES[..busy].iter().try_for_each(|name| {
            let queue = client.open(name, Access::PUT)?;
            clients::stream(client, &queue, &message, job.count / busy, 1000)
        })
    }

    pub fn check_depth(&mut self, expected: usize) -> Result<()> {
        let (client, queue) = self.janitor()?;
        let depth = client.depth(queue)? as usize;
        ensure!(depth == expected, "the queue has {depth} messages, not {expected}");
        Ok(())
    }

    pub fn empty(&mut self, expected: usize) -> Result<()> {
        self.check_depth(expected)?;
        if expected >= 1_000_000 {
            // Starting afresh is quicker than so many gets.
            self.reset();
            return Ok(());
        }
        let (client, queue) = self.janitor()?;
        while client.get_with(queue, &Get::new().truncate(0))?.is_some() {}
        Ok(())
    }
}
