//! The queue manager and the brokers, each on a free port of loopback and in a folder of its own.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::process::{PATIENCE, Process};

/// Debian's `rabbitmq-server` on the path would run the machine's own node, as another user.
const RABBITMQ: &str = "/usr/lib/rabbitmq/bin/rabbitmq-server";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Memory,
    Disk,
}

pub struct Server {
    pub address: SocketAddr,
    pub process: Process,
    _helper: Option<Process>,
    _folder: TempDir,
}

/// The `mqlet` command that was built with this program.
pub fn mqlet() -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?.with_file_name("mqlet"));
    command.env_clear();
    Ok(command)
}

impl Server {
    pub fn queue_manager(parent: &Path, storage: Storage, arguments: &[&str]) -> Result<Self> {
        let folder = TempDir::new_in(parent)?;
        let mut command = mqlet()?;
        command.args(["serve", "--listen", "127.0.0.1:0", "--log", "warn"]).args(arguments);
        command.args((storage == Storage::Memory).then_some("--in-memory"));
        let mut process = Process::start(&mut command, folder.path())?;
        let line = process.read_line()?;
        let address = line.strip_prefix("listening on ").context(line.clone())?.parse()?;
        Ok(Self { address, process, _helper: None, _folder: folder })
    }

    pub fn mosquitto(parent: &Path, storage: Storage) -> Result<Self> {
        let (folder, address) = (TempDir::new_in(parent)?, free_address()?);
        // Saving after every change is the nearest that it comes to a synced acknowledgement.
        let settings = format!(
            "listener {} 127.0.0.1\nallow_anonymous true\nuser root\nlog_type error\n\
             set_tcp_nodelay true\nmax_inflight_messages 0\nmax_queued_messages 0\n\
             sys_interval 0\npersistence {}\nautosave_on_changes true\nautosave_interval 1\n",
            address.port(),
            storage == Storage::Disk
        );
        fs::write(folder.path().join("mosquitto.conf"), settings)?;
        let mut command = Command::new("mosquitto");
        let mut process = Process::start(command.args(["-c", "mosquitto.conf"]), folder.path())?;
        await_listener(address, &mut process)?;
        Ok(Self { address, process, _helper: None, _folder: folder })
    }

    /// Its clients choose the storage, queue by queue.
    pub fn rabbitmq(parent: &Path) -> Result<Self> {
        let folder = TempDir::new_in(parent)?;
        let path = |name| folder.path().join(name);
        // Erlang would start a name server that outlives the run, unless it finds one.
        let names = free_address()?;
        let erlang = |program| {
            let mut command = Command::new(program);
            command.env("ERL_EPMD_ADDRESS", "127.0.0.1");
            command.env("ERL_EPMD_PORT", names.port().to_string());
            command
        };
        let mut name_server = Process::start(&mut erlang("epmd"), folder.path())?;
        await_listener(names, &mut name_server)?;

        let address = free_address()?;
        let settings = format!(
            "listeners.tcp.1 = {address}\ntcp_listen_options.nodelay = true\nlog.file = false\n\
             log.console = true\nlog.console.level = error\nlog.console.stdio = stderr\n\
             distribution.listener.interface = 127.0.0.1\n"
        );
        fs::write(path("rabbitmq.conf"), settings)?;
        let mut command = erlang(RABBITMQ);
        command
            .env("HOME", folder.path())
            .env("ERL_FLAGS", "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}")
            .env("RABBITMQ_NODENAME", "bench@localhost")
            .env("RABBITMQ_DIST_PORT", free_address()?.port().to_string())
            .env("RABBITMQ_CONF_ENV_FILE", path("rabbitmq-env.conf"))
            .env("RABBITMQ_CONFIG_FILE", path("rabbitmq.conf"))
            .env("RABBITMQ_ADVANCED_CONFIG_FILE", path("advanced.config"))
            .env("RABBITMQ_ENABLED_PLUGINS_FILE", path("plugins"))
            .env("RABBITMQ_MNESIA_BASE", path("data"))
            .env("RABBITMQ_LOG_BASE", path("logs"))
            // The script then becomes the server, so that ending one ends the other.
            .env("RUNNING_UNDER_SYSTEMD", "true");
        let mut process = Process::start(&mut command, folder.path())?;
        await_listener(address, &mut process)?;
        Ok(Self { address, process, _helper: Some(name_server), _folder: folder })
    }
}

fn free_address() -> Result<SocketAddr> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?)
}

fn await_listener(address: SocketAddr, process: &mut Process) -> Result<()> {
    let began = Instant::now();
    while TcpStream::connect(address).is_err() {
        process.check_running()?;
        ensure!(began.elapsed() < 5 * PATIENCE, "nothing listens on {address}");
        thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}
