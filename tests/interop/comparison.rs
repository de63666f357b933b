//! Our client against IBM's: both make the calls of `calls.txt`, must get the outcomes written
//! there, and must send the same requests but for the listed
//! [differences](crate::listed).

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use mqlet::capture::{Segment, Side};
use mqlet_core::mqi::PutOptions;

use crate::differences::Judge;
use crate::java::{Client, Process};
use crate::ours::Ours;
use crate::script::{self, Scenario, Step};
use crate::tally::Tally;
use crate::target::{NO_SPI, Purpose, Route, SHARING, Target};

/// The requests of one call, or of an unanswered one and the next.
pub struct Exchange {
    pub step: Step,
    pub requests: Vec<Segment>,
}

pub fn run(client: &Client, target: &Target, judge: &Judge, tally: &Tally) -> Result<()> {
    let group = format!("our calls beside {}", client.name);
    let mut ibm = Puppet::start(client, target)?;
    let mut ours = Ours::default();
    for scenario in script::read(target)? {
        let routes = routes_for(&scenario, target);
        if routes.is_empty() {
            ensure!(!target.is_local(), "no route meets the need {}", scenario.need);
            tally.not_run(&group, &scenario.name, &format!("needs {}", describe(&scenario.need)));
        }
        for (route, sharing) in routes {
            let comma = if route.disguise.is_empty() { "" } else { ", " };
            let name = format!("{}{comma}{}, SHARECNV {sharing}", scenario.name, route.disguise);
            if !name.contains(tally.wanted_name()) {
                continue;
            }
            let steps: Vec<_> =
                scenario.steps.iter().map(|step| complete(step, route, sharing)).collect();
            let theirs = play(&steps, route, |step| ibm.call(disturb(target, step)?))
                .context("IBM's client");
            if theirs.is_err() {
                ibm = Puppet::start(client, target)?;
            }
            let own =
                play(&steps, route, |step| ours.call(disturb(target, step)?)).context("our client");
            ours.hang_up();
            if target.is_local() && (theirs.is_err() || own.is_err()) {
                // Else what it left would fail every later scenario.
                clear(target)?;
            }
            let result = match (theirs, own) {
                // The requests do not depend on the server, and another may agree to other terms.
                (Ok(_), Ok(_)) if !target.is_local() => Ok(()),
                (Ok(theirs), Ok(own)) => judge.compare(&name, &theirs, &own),
                (Err(theirs), Err(own)) => Err(anyhow!("{theirs:#}\n{own:#}")),
                (Err(error), _) | (_, Err(error)) => Err(error),
            };
            tally.record(&group, &name, result);
        }
    }
    if target.is_local() && tally.wanted_name().is_empty() {
        tally.record(&group, "every call of the core is compared", ensure_covered(&ours.made));
    }
    Ok(())
}

/// Fails unless every queue of the target is empty, since scenarios remove what they find.
pub fn ensure_empty(target: &Target) -> Result<()> {
    let mut ours = Ours::default();
    let mut call = |line: &str| {
        let step = complete(&Step::parse(line)?, &target.routes[0], SHARING[2]);
        ours.call(&step).and_then(|outcome| expect(&step, &outcome))
    };
    call("connect")?;
    for queue in &target.queues {
        call(&format!("open as=q queue={queue} options=MQOO_INQUIRE"))?;
        call("inquire on=q selectors=MQIA_CURRENT_Q_DEPTH integers=1 => MQRC_NONE [0]")
            .with_context(|| format!("{queue} must be an empty local queue"))?;
    }
    call("disconnect")
}

/// Does to the server what the step says, if anything.
fn disturb<'a>(target: &Target, step: &'a Step) -> Result<&'a Step> {
    match step.verb.as_str() {
        "restart" => target.restart()?,
        "quiesce" => target.quiesce()?,
        _ => {}
    }
    Ok(step)
}

fn clear(target: &Target) -> Result<()> {
    let (route, mut command) = (&target.routes[0], Command::new(crate::command()?));
    command.args(["get", "--all", "--channel", &route.channel, "--server"]);
    command.arg(format!("127.0.0.1:{}", route.proxy.port)).args(&target.queues[..2]).output()?;
    Ok(())
}

/// Each route that meets the scenario's need, with a number of conversations.
fn routes_for<'a>(scenario: &Scenario, target: &'a Target) -> Vec<(&'a Route, u32)> {
    let is_admin = target.prefix.is_some() && target.model.is_some();
    let meets = |route: &&Route| {
        let is_plain =
            route.purpose == Purpose::General && (route.password.is_empty() || !target.is_local());
        match scenario.need.as_str() {
            need if need == NO_SPI || route.disguise == NO_SPI => need == route.disguise,
            "" | "conversations" => is_plain,
            "XA" => is_plain && (target.is_local() || env::var_os("MQLET_TEST_XA").is_some()),
            "admin" => is_plain && is_admin,
            _ if !target.is_local() => false,
            "local" => is_plain,
            "restarts" => is_plain && route.disguise.is_empty(),
            "heartbeats" => route.purpose == Purpose::Heartbeats,
            "short password" => route.purpose == Purpose::Passwords,
            "long password" => route.purpose == Purpose::General && !is_plain,
            _ => false,
        }
    };
    let with_sharing = |route: &'a Route| {
        let counts =
            SHARING.into_iter().filter(|&count| route.sharing.is_none_or(|own| own == count));
        counts.map(move |count| (route, count))
    };
    let all = target.routes.iter().filter(meets).flat_map(with_sharing);
    all.filter(|&(_, count)| count > 0 || scenario.need != "conversations").collect()
}

fn describe(need: &str) -> &'static str {
    match need {
        "admin" => "MQLET_TEST_PREFIX and MQLET_TEST_MODEL_QUEUE",
        "XA" => "MQLET_TEST_XA",
        _ => "mqlet's own queue manager",
    }
}

/// Tells a connect where to go.
pub fn complete(step: &Step, route: &Route, sharing: u32) -> Step {
    let mut step = step.clone();
    let mut add = |name: &str, value: &dyn ToString| {
        step.arguments.entry(name.to_owned()).or_insert_with(|| value.to_string());
    };
    add("route", &route.name);
    add("port", &route.proxy.port);
    add("channel", &route.channel);
    add("user", &route.user);
    add("password", &route.password);
    add("application", &"interop");
    add("process_user", &"tester");
    if route.sharing.is_none() {
        add("conversations", &sharing);
    }
    if route.purpose == Purpose::Heartbeats {
        // A server beats only during an MQGET that outlasts the interval.
        add("slice", &i32::MAX);
    }
    step
}

pub fn play(
    steps: &[Step],
    route: &Route,
    mut call: impl FnMut(&Step) -> Result<String>,
) -> Result<Vec<Exchange>> {
    let first = route.proxy.look(<[_]>::len);
    // How many requests of each connection belong to earlier steps.
    let (mut exchanges, mut seen) = (Vec::new(), Vec::new());
    for (index, step) in steps.iter().enumerate() {
        expect(step, &call(step)?)?;
        if index + 1 == steps.len() || matches!(step.verb.as_str(), "restart" | "disconnect") {
            route.proxy.wait_until_closed(0)?;
        } else if matches!(step.verb.as_str(), "xa-close" | "unlisten") {
            route.proxy.wait_until_closed(1)?;
        }
        let options = PutOptions(step.number("options", 0));
        if step.verb == "put" && options.contains(PutOptions::ASYNC_RESPONSE) {
            continue;
        }
        let mut requests = Vec::new();
        route.proxy.look(|connections| {
            seen.resize(connections.len() - first, 0);
            for (connection, seen) in connections[first..].iter().zip(&mut seen) {
                requests.extend(connection.sent_by(Side::Client).skip(*seen).cloned());
                *seen = connection.sent_by(Side::Client).count();
            }
        });
        exchanges.push(Exchange { step: step.clone(), requests });
    }
    Ok(exchanges)
}

pub fn expect(step: &Step, outcome: &str) -> Result<()> {
    ensure!(step.outcome.split(" or ").any(|allowed| allowed == outcome), "{step}: got {outcome}");
    Ok(())
}

/// Fails when the core has a call that `calls.txt` does not make.
fn ensure_covered(made: &BTreeSet<&str>) -> Result<()> {
    let mut calls = BTreeSet::new();
    find_calls(&crate::sources().join("../../core/src/client"), &mut calls)?;
    ensure!(made.iter().all(|&call| calls.contains(call)), "the search found only {calls:?}");
    calls.retain(|call| !made.contains(call.as_str()));
    ensure!(calls.is_empty(), "add these to calls.txt, ours.rs and Puppet.java: {calls:?}");
    Ok(())
}

/// The named types that implement `Call`.
fn find_calls(folder: &Path, calls: &mut BTreeSet<String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_calls(&path, calls)?;
            continue;
        }
        let source = fs::read_to_string(&path)?;
        if path.iter().any(|part| part == "exactly_once") {
            // Its calls only string others together.
            ensure!(!source.contains(".start_"), "{} writes a request itself", path.display());
            continue;
        }
        let names = source.lines().filter(|line| line.starts_with("impl")).filter_map(|line| {
            line.split_once("Call for ")?.1.split(|c: char| !c.is_alphanumeric()).next()
        });
        calls.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
    }
    Ok(())
}

/// `Puppet.java`.
pub struct Puppet(Process);

impl Puppet {
    fn start(client: &Client, target: &Target) -> Result<Self> {
        Self::with_options(client, target, "")
    }

    pub fn with_options(client: &Client, target: &Target, options: &str) -> Result<Self> {
        let mut java = client.jvm("Puppet", target)?;
        java.env("JAVA_TOOL_OPTIONS", format!("-Duser.name=tester {options}"))
            .stdin(Stdio::piped());
        Ok(Self(Process(java.spawn()?)))
    }

    pub fn call(&mut self, step: &Step) -> Result<String> {
        let java = &mut self.0.0;
        let arguments = step.arguments.iter().map(|(name, value)| format!("\t{name}={value}"));
        let line = format!("{}{}\n", step.verb, arguments.collect::<String>());
        java.stdin.as_mut().context("no input")?.write_all(line.as_bytes())?;
        let mut outcome = String::new();
        BufReader::new(java.stdout.as_mut().context("no output")?).read_line(&mut outcome)?;
        ensure!(!outcome.is_empty(), "{step}: the JVM has ended; see Puppet.log");
        Ok(outcome.trim_end().to_owned())
    }
}
