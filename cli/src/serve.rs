//! `mqlet serve`.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use mqlet_qmgr::{Builder, Server, mqsc};
use tracing::level_filters::LevelFilter;

use crate::status::tell;
use crate::{input, interrupt, values};

const USUAL_PORT: u16 = 1414;
const LONGEST_SCRIPT: u64 = 64 << 20;

/// Run a local queue manager, for development, tests or a small gateway
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet serve
  mqlet serve --in-memory --listen 127.0.0.1:0 --mqsc queues.mqsc
  MQ_APP_PASSWORD=... mqlet serve --listen 0.0.0.0:1414

It starts with the objects of IBM's developer container: DEV.QUEUE.1 to 3, and the channel
DEV.APP.SVRCONN. MQ_APP_PASSWORD sets the password of the user app. DEV.ADMIN.SVRCONN stays
closed until MQ_ADMIN_PASSWORD sets that of admin.")]
pub struct Serve {
    /// Port 0 picks a free one. Any address but loopback needs MQ_APP_PASSWORD
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:1414", value_parser = address)]
    listen: SocketAddr,
    /// The queue manager's name [default: the one in the folder, or QM1]
    #[arg(long, value_parser = values::name)]
    name: Option<mqlet::mqi::Name>,
    /// The folder for definitions and persistent messages
    #[arg(long, value_name = "DIR", default_value = "mqlet-data")]
    data: PathBuf,
    /// Keep nothing on disk, not even persistent messages
    #[arg(long, conflicts_with = "data")]
    in_memory: bool,
    /// Run this MQSC script before the first client connects
    #[arg(long, value_name = "FILE")]
    mqsc: Vec<PathBuf>,
    /// How long clients have to finish after Ctrl-C or SIGTERM
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = values::seconds)]
    grace: Duration,
    /// How much to log on standard error: off, error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
    #[cfg(feature = "tls")]
    #[command(flatten)]
    tls: Tls,
}

#[cfg(feature = "tls")]
#[derive(clap::Args)]
#[command(next_help_heading = "TLS")]
struct Tls {
    /// Require TLS, with this certificate and key: PEM, or PKCS#12 with its password in MQKEYRPWD
    #[arg(long, value_name = "FILE")]
    key_store: Option<PathBuf>,
    /// The key, if the key store lacks it
    #[arg(long, value_name = "FILE", requires = "key_store")]
    key_file: Option<PathBuf>,
    /// Picks one of several keys in the store
    #[arg(long, value_name = "LABEL", requires = "key_store")]
    certificate_label: Option<String>,
    /// Vouches for clients' certificates. Only a channel with SSLCAUTH(REQUIRED) or SSLPEER needs one
    #[arg(long, value_name = "FILE", requires = "key_store")]
    ca_file: Option<PathBuf>,
    /// Keep the channels that have no SSLCIPH on plain TCP
    #[arg(long, requires = "key_store")]
    allow_plain: bool,
}

#[cfg(feature = "tls")]
impl Tls {
    fn apply(self, builder: Builder) -> Builder {
        let Self { key_store, key_file, certificate_label: label, ca_file, allow_plain } = self;
        if key_store.is_none() {
            return builder;
        }
        let password = std::env::var("MQKEYRPWD").ok();
        let builder =
            builder.tls(mqlet_qmgr::KeyFiles { ca_file, key_store, key_file, password, label });
        if allow_plain { builder.allow_plain() } else { builder }
    }
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let log = tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(self.log);
        log.with_target(false).log_internal_errors(false).init();
        let password = |name| std::env::var_os(name).unwrap_or_default().into_encoded_bytes();
        let mut builder = Server::builder()
            .address(self.listen)
            .app_password(password("MQ_APP_PASSWORD"))
            .admin_password(password("MQ_ADMIN_PASSWORD"));
        if let Some(name) = self.name {
            builder = builder.name(name.to_string());
        }
        if !self.in_memory {
            builder = builder.data_folder(&self.data);
        }
        #[cfg(feature = "tls")]
        let builder = self.tls.apply(builder);
        let server = run_scripts(builder, &self.mqsc)?.start()?;

        interrupt::catch()?;
        let stopper = server.stopper();
        interrupt::on_request(move || {
            tracing::info!("stopping: clients have {:?} to finish", self.grace);
            stopper.stop(self.grace);
        });
        // Whoever does not read this line still wants the server.
        _ = writeln!(io::stdout(), "listening on {}", server.address());
        server.wait()?;
        tracing::info!("stopped");
        Ok(())
    }
}

/// Has the server run MQSC scripts as it starts. What they say goes to standard error.
pub fn run_scripts(mut builder: Builder, paths: &[PathBuf]) -> Result<Builder> {
    for path in paths {
        let (script, name) = (input::read(path, LONGEST_SCRIPT)?, path.display().to_string());
        builder = builder.setup(move |engine| {
            let say = |remark| tell(format_args!("{name}, {remark}"));
            mqsc::run(engine, &script)
                .map(|report| report.notes.into_iter().chain(report.displayed).for_each(say))
                .map_err(|error| {
                    let text = error.to_string();
                    let mistakes = text.lines().map(|line| format!("{name}, {line}\n"));
                    mistakes.collect::<String>() + "the script changed nothing"
                })
        });
    }
    Ok(builder)
}

/// Takes `host:port`, MQ's `host(port)`, a bare address, or a bare port on loopback.
fn address(text: &str) -> Result<SocketAddr> {
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    if let Ok(ip) = text.parse::<IpAddr>() {
        return Ok((ip, USUAL_PORT).into());
    }
    let addresses = match text.strip_suffix(')').and_then(|text| text.split_once('(')) {
        Some((host, port)) => {
            (host, port.parse().context("the port is not 0 to 65535")?).to_socket_addrs()
        }
        None => text.to_socket_addrs(),
    };
    // Clients that are given `localhost` try both families; those given an address use IPv4.
    addresses?.min_by_key(SocketAddr::is_ipv6).context("the name has no address")
}
