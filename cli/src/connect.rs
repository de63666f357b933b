//! Where a command connects.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use mqlet::mqi::Reason;
use mqlet::settings::{Setting, SettingsBuilder, Source};
use mqlet::{Client, Settings};

use crate::lines::Lines;
use crate::status::tell;
use crate::{input, local};

const TLS: &str = "TLS";

#[derive(clap::Args)]
#[command(next_help_heading = "Where to connect (else MQSERVER, a channel table or mqclient.ini)")]
pub struct Target {
    /// Run a queue manager inside this command, with its messages in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "Remote")]
    local: Option<PathBuf>,
    /// With --local: run this MQSC script first
    #[arg(long, value_name = "FILE", requires = "local", conflicts_with = "Remote")]
    mqsc: Vec<PathBuf>,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Args)]
struct Remote {
    /// 'host(port)' or host:port; several with commas between
    #[arg(long, value_name = "ADDRESS")]
    server: Option<String>,
    /// The server-connection channel [default: DEV.APP.SVRCONN]
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,
    /// The queue manager [default: whichever answers]
    #[arg(long, value_name = "NAME")]
    qmgr: Option<String>,
    /// A JSON client channel definition table
    #[arg(long, value_name = "FILE", conflicts_with = "server")]
    ccdt: Option<String>,
    /// The user. The password comes from --password-file, MQLET_PASSWORD or a prompt
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// A file whose first line is the password
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Send the password to another machine even though anyone on the way can read it
    #[arg(long)]
    allow_password_without_tls: bool,
    /// Use TLS, and trust the system's roots
    #[arg(long, help_heading = TLS)]
    tls: bool,
    /// Use TLS, and trust these certificates: PEM, DER or PKCS#12
    #[arg(long, value_name = "FILE", help_heading = TLS)]
    ca_file: Option<String>,
    /// Our certificate and key: PEM, or PKCS#12 with its password in MQKEYRPWD
    #[arg(long, value_name = "FILE", help_heading = TLS)]
    key_store: Option<String>,
    /// Our key, if the key store lacks it
    #[arg(long, value_name = "FILE", help_heading = TLS)]
    key_file: Option<String>,
    /// The ciphers to offer, by IBM's name [default: ANY_TLS12_OR_HIGHER]
    #[arg(long, value_name = "NAME", help_heading = TLS)]
    cipher_spec: Option<String>,
    /// What the server's subject must match, such as 'CN=QM1,O=Acme'
    #[arg(long, value_name = "PATTERN", help_heading = TLS)]
    peer_name: Option<String>,
    /// The name in the server's certificate, if not the host's
    #[arg(long, value_name = "NAME", help_heading = TLS)]
    server_name: Option<String>,
    /// Use TLS, with SNI naming CHANNEL or HOSTNAME [default: CHANNEL]
    #[arg(long, value_name = "WHAT", help_heading = TLS)]
    sni: Option<String>,
}

impl Target {
    pub fn is_local(&self) -> bool {
        self.local.is_some()
    }

    /// For commands that look for messages: a mistyped folder must not pass for an empty queue.
    pub fn mention_new_folder(&self) {
        if let Some(folder) = self.local.as_ref().filter(|folder| !folder.exists()) {
            tell(format_args!("{} does not exist, so its queues start empty", folder.display()));
        }
    }

    /// Runs `work` with the settings that reach the queue manager.
    pub fn with_settings<T>(&self, work: impl FnOnce(&Settings) -> Result<T>) -> Result<T> {
        let Some(folder) = &self.local else { return work(&self.remote.settings()?) };
        let (_server, settings) = local::start(folder, &self.mqsc)?;
        work(&settings).map_err(local::advise)
    }

    /// Runs `work` on a connection. It must commit what it wants to keep.
    pub fn with_client<T>(&self, work: impl FnOnce(&mut Client) -> Result<T>) -> Result<T> {
        self.with_settings(|settings| {
            let mut client = Client::connect(settings)?;
            let result = work(&mut client);
            // Each transaction has ended, so this commits nothing, and its failure undoes nothing.
            _ = client.disconnect();
            result
        })
    }
}

impl Remote {
    fn settings(&self) -> Result<Settings> {
        let given = [
            (Setting::Server, &self.server),
            (Setting::Channel, &self.channel),
            (Setting::QueueManager, &self.qmgr),
            (Setting::Ccdt, &self.ccdt),
            (Setting::User, &self.user),
            (Setting::CaFile, &self.ca_file),
            (Setting::KeyStore, &self.key_store),
            (Setting::KeyFile, &self.key_file),
            (Setting::CipherSpec, &self.cipher_spec),
            (Setting::PeerName, &self.peer_name),
            (Setting::ServerName, &self.server_name),
            (Setting::Sni, &self.sni),
        ];
        let mut builder = Settings::builder();
        for (setting, value) in given {
            builder = value.iter().fold(builder, |builder, value| builder.set(setting, value));
        }
        if self.tls || self.sni.is_some() {
            builder = builder.tls(true);
        }
        if self.allow_password_without_tls {
            builder = builder.allow_password_without_tls(true);
        }
        if let Some(path) = &self.password_file {
            let line = Lines::new(input::open(path)?, 1024).next();
            let password =
                line.and_then(|line| Ok(String::from_utf8(line.context("it is empty")?)?));
            builder = builder.password(password.with_context(|| input::cannot_read(path))?);
        }
        let settings = resolve(&builder)?;
        if self.user.is_none() || settings.password.is_some() || !io::stderr().is_terminal() {
            return Ok(settings);
        }
        let password = rpassword::prompt_password(format!("Password for {}: ", settings.user))
            .context("cannot ask for the password; set MQLET_PASSWORD")?;
        if password.is_empty() { Ok(settings) } else { resolve(&builder.password(password)) }
    }
}

fn resolve(builder: &SettingsBuilder) -> Result<Settings> {
    builder.resolve().map_err(|error| match (error.reason, &error.origin) {
        (Reason::Q_MGR_NAME_ERROR, Source::Default) => anyhow!(
            "{}: no server is named. Name one in any of these ways:\n  \
             --server 'host(port)'\n  \
             MQSERVER='CHANNEL/TCP/host(port)'\n  \
             --ccdt or MQCCDTURL, for a JSON channel table\n  \
             --local DIR, to run a queue manager inside this command",
            error.reason
        ),
        _ => error.into(),
    })
}
