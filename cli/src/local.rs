//! `--local`: a queue manager inside the command.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Error, Result};
use mqlet::mqi::MAX_MESSAGE_LEN;
use mqlet::settings::Environment;
use mqlet::{Reason, Settings};
use mqlet_qmgr::Server;
use mqlet_qmgr::objects::ADMIN_USER;
use mqlet_qmgr::store::{DiskStore, StoreError};

use crate::serve::run_scripts;
use crate::status::{tell, with_note};

const CHANNEL: &str = "DEV.ADMIN.SVRCONN";

/// How long to wait for another command to leave the folder.
const PATIENCE: Duration = Duration::from_secs(30);
/// A shorter wait goes unmentioned.
const SILENCE: Duration = Duration::from_secs(1);
const PAUSE: Duration = Duration::from_millis(20);

/// The variables that say nothing about where to connect.
const HEEDED: [&str; 3] = ["MQAPPLNAME", "MQLET_TRACE", "DCMQCAPITRC"];

/// Whatever is put must be there for the next command.
pub const ALL_PERSISTENT: &str =
    "with --local every message is made persistent, since the queue manager ends with the command";

/// Starts it on loopback. Every channel asks for a password that only this process knows.
pub fn start(folder: &Path, scripts: &[PathBuf]) -> Result<(Server, Settings)> {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).context("cannot make a password")?;
    let password = hex::encode(secret);
    let builder = Server::builder().store(open_store(folder)?);
    let builder = builder.app_password(password.as_str()).admin_password(password.as_str());
    let server = run_scripts(builder, scripts)?.start()?;

    let variables =
        env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    let environment = variables
        .filter(|(name, _)| HEEDED.iter().any(|start| name.starts_with(start)))
        .fold(Environment::empty(), |environment, (name, value)| environment.with(name, value));
    let settings = Settings::builder().server(server.address()).channel(CHANNEL);
    Ok((server, settings.user(ADMIN_USER).password(password).resolve_in(&environment)?))
}

/// Adds the cure for a refusal that an administrator would otherwise be asked about.
pub fn advise(error: Error) -> Error {
    let Some(refusal) = error.downcast_ref::<mqlet::Error>() else { return error };
    let queue = refusal.object().unwrap_or_default();
    let line = match refusal.reason() {
        Reason::UNKNOWN_OBJECT_NAME => format!(" DEFINE QLOCAL('{queue}')"),
        Reason::Q_FULL => format!(" ALTER QLOCAL('{queue}') MAXDEPTH(1000000)"),
        Reason::DATA_LENGTH_ERROR | Reason::MSG_TOO_BIG_FOR_Q_MGR | Reason::MSG_TOO_BIG_FOR_Q => {
            let (channel, queue) =
                (format!("CHANNEL({CHANNEL}) CHLTYPE(SVRCONN)"), format!("QLOCAL('{queue}')"));
            let alter = |object| format!("\n  ALTER {object} MAXMSGL({MAX_MESSAGE_LEN})");
            [&channel, "QMGR", &queue].map(alter).concat()
        }
        _ => return error,
    };
    with_note(error, format_args!("--mqsc FILE runs commands such as:{line}"))
}

fn open_store(folder: &Path) -> Result<DiskStore> {
    let (start, mut is_silent) = (Instant::now(), true);
    loop {
        match DiskStore::open(folder) {
            Err(error @ StoreError::InUse(_)) if start.elapsed() > PATIENCE => {
                let cure = "to share a queue manager, run `mqlet serve` and connect with --server";
                return Err(with_note(error.into(), cure));
            }
            Err(error @ StoreError::InUse(_)) if is_silent && start.elapsed() > SILENCE => {
                tell(format_args!("{error}; waiting up to {} seconds", PATIENCE.as_secs()));
                is_silent = false;
            }
            Err(StoreError::InUse(_)) => thread::sleep(PAUSE),
            opened => return Ok(opened?),
        }
    }
}
