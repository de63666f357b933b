//! The evidence that our wire is IBM's. `tests/run interop` builds what this needs, then runs it.
//!
//! `docs/compatibility.md` says what it shows, and how to run part of it or name another server.

mod comparison;
mod differences;
mod java;
mod listed;
mod ours;
mod pcap;
mod proxy;
mod scenarios;
mod script;
mod server;
mod tally;
mod target;
mod tls;
mod tunnel;
mod wireshark;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, thread};

use anyhow::{Context, Result};

use differences::Judge;
use java::Client;
use tally::Tally;
use target::Target;

/// The folder of this file.
fn sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("interop")
}

/// Where logs and recordings go.
fn results() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("interop")
}

/// The `mqlet` command.
fn command() -> Result<PathBuf> {
    env::var_os("MQLET_TEST_COMMAND").map(PathBuf::from).context("run tests/run interop instead")
}

fn main() -> Result<ExitCode> {
    let tally = Tally::new(env::args().nth(1).unwrap_or_default());
    if results().exists() {
        fs::remove_dir_all(results())?;
    }
    let clients = Client::all()?;
    let newest = clients.last().context("no client was built")?;
    let (mut traffic, judge) = (Vec::new(), Judge::default());
    if env::var_os("MQSERVER").is_some() {
        let target = Target::named(&results())?;
        comparison::run(newest, &target, &judge, &tally)?;
        scenarios::run(newest, &target, &tally)?;
        traffic.extend(target.finish());
    } else {
        // Each run has queue managers of its own, so that all can wait at once.
        let runs = clients.iter().map(|client| (client, "scenarios"));
        let compared = [&clients[0], newest].map(|client| (client, "calls"));
        thread::scope(|scope| {
            let threads: Vec<_> = (runs.chain(compared).chain([(newest, "tls")]))
                .filter(|(client, kind)| tally.may_want(&client.name, kind))
                .map(|(client, kind)| {
                    let (tally, judge) = (&tally, &judge);
                    scope.spawn(move || {
                        let mut target = Target::local(&results().join(&client.name).join(kind))?;
                        if client.name == newest.name {
                            target.add_dialects()?;
                        }
                        if kind == "calls" {
                            target.add_route_without_spi()?;
                        }
                        match kind {
                            "calls" => comparison::run(client, &target, judge, tally)?,
                            "tls" => tls::run(client, &target, tally)?,
                            _ => scenarios::run(client, &target, tally)?,
                        }
                        anyhow::Ok(target.finish())
                    })
                })
                .collect();
            threads.into_iter().try_for_each(|thread| {
                thread.join().expect("a run panicked").map(|more| traffic.extend(more))
            })
        })?;
        if tally.wants_all() {
            tally.record("our calls", "every listed difference occurs", judge.finish());
        }
    }
    match traffic.is_empty() {
        true => tally.not_run("Wireshark", "everything", "the chosen parts record no traffic"),
        false => wireshark::run(&traffic, &tally)?,
    }
    println!("logs and the recording are in {}", results().display());
    Ok(tally.finish())
}
