//! IBM's client against a queue manager: runs the Java scenarios, then checks in the recording
//! that they took the flows that they were meant to.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};

use anyhow::{Context, Result, anyhow, ensure};
use mqlet::capture::{Connection, Segment, Side};
use mqlet_core::wire::{Body, Header, SegmentType, level};

use crate::java::{Client, Process};
use crate::tally::Tally;
use crate::target::{Purpose, Route, Target};

pub fn run(client: &Client, target: &Target, tally: &Tally) -> Result<()> {
    let group = format!("scenarios with {}", client.name);
    let mut java = client.jvm("Main", target)?;
    java.env("MQLET_TEST_ROUTES", target.routes.iter().map(describe).collect::<String>())
        .env("MQLET_TEST_QUEUES", target.queues.join(","))
        .env("MQLET_TEST_FILTER", tally.wanted_name());
    for (name, value) in
        [("MQLET_TEST_MODEL_QUEUE", &target.model), ("MQLET_TEST_PREFIX", &target.prefix)]
    {
        match value {
            Some(value) => java.env(name, value),
            None => java.env_remove(name),
        };
    }
    if target.is_local() {
        java.env("MQLET_TEST_XA", "yes").env("MQLET_TEST_DEAD_LETTERS", "DEV.DEAD.LETTER.QUEUE");
    } else {
        java.env_remove("MQLET_TEST_DEAD_LETTERS");
    }
    let mut java = Process(java.spawn()?);
    for line in BufReader::new(java.0.stdout.take().context("no output")?).lines() {
        match line?.splitn(3, '\t').collect::<Vec<_>>()[..] {
            ["SUCCESSFUL", name, _] => tally.record(&group, name, Ok(())),
            ["ABORTED", name, why] if !target.is_local() => tally.not_run(&group, name, why),
            [_, name, why] => tally.record(&group, name, Err(anyhow!(why.replace('\t', "\n")))),
            ref other => println!("{}", other.concat()),
        }
    }
    ensure!(java.0.wait()?.success(), "the JVM failed: see {}", target.folder.display());

    let failures = target.folder.join("FFDC");
    let complaint = failures.exists().then(|| anyhow!("see {}", failures.display()));
    tally.record(&group, "the client reports no internal failure", complaint.map_or(Ok(()), Err));
    if target.is_local() && tally.wanted_name().is_empty() {
        for route in &target.routes {
            let name = format!("the flows of {:?}, {}", route.purpose, route.name);
            tally.record(&group, &name, route.proxy.look(|traffic| check_flows(route, traffic)));
        }
    }
    Ok(())
}

/// The line that `Route.java` reads.
fn describe(route: &Route) -> String {
    let Route { name, purpose, proxy, channel, user, password, admin, .. } = route;
    let purpose = format!("{purpose:?}").to_uppercase();
    let (port, admin) = (proxy.port, admin.join("\t"));
    format!("{name}\t{purpose}\t{port}\t{channel}\t{user}\t{password}\t{admin}\n")
}

fn check_flows(route: &Route, traffic: &[Connection]) -> Result<()> {
    let sent = |side, kind| {
        let mut segments = traffic.iter().flat_map(|connection| connection.sent_by(side));
        segments.any(|segment| Header::decode(&segment.bytes).is_ok_and(|it| it.kind() == kind))
    };
    let highest = traffic.iter().filter_map(agreed_level).max();
    let wanted = if route.password.is_empty() { level::NEWEST } else { level::PLAIN_PASSWORDS };
    ensure!(highest == Some(wanted), "the highest level was {highest:?}, not {wanted}");

    // Only the first proposal comes before a client can know the dialect.
    let requests = traffic.iter().flat_map(|it| it.sent_by(Side::Client).skip(1));
    let headers = requests.filter_map(|segment| Header::decode(&segment.bytes).ok());
    let dialects: BTreeSet<_> =
        headers.map(|header| (header.tail.byte_order(), header.tail.ccsid())).collect();
    let wanted: &[_] = match (route.disguise, route.purpose) {
        ("", Purpose::Passwords) => &[(2, 500), (2, 819)],
        ("", _) => &[(2, 819)],
        ("big-endian", _) => &[(1, 819)],
        _ => &[(1, 500)],
    };
    ensure!(dialects.iter().eq(wanted), "the byte orders and CCSIDs were {dialects:?}");

    let sharing = route.sharing.context("the channel is not ours")? as usize;
    let most = traffic.iter().map(most_conversations).max().unwrap_or(0);
    match route.purpose {
        Purpose::General => {
            ensure!(most == sharing.max(1), "at most {most} conversations shared a socket");
            let (calls, requests) = (SegmentType::MQGET, SegmentType::REQUEST_MSGS);
            ensure!(sent(Side::Client, calls) == (sharing < 2), "MQGET is used otherwise");
            ensure!(sent(Side::Client, requests) == (sharing > 0), "requests are used otherwise");
        }
        Purpose::Heartbeats => {
            for side in [Side::Client, Side::Server] {
                ensure!(sent(side, SegmentType::HEARTBEAT), "the {side} sent no heartbeat");
            }
        }
        Purpose::Passwords => ensure!(sent(Side::Client, SegmentType::CONAUTH_INFO), "no CAUT"),
    }
    Ok(())
}

fn agreed_level(connection: &Connection) -> Option<u8> {
    let levels = connection.sent_by(Side::Server).map_while(|it| match it.frame().ok()?.body {
        Body::InitialData(id) => Some(id.value.level()),
        _ => None,
    });
    levels.last()
}

/// The most conversations that were connected at once.
fn most_conversations(connection: &Connection) -> usize {
    let mut connected = BTreeSet::new();
    let count = |segment: &Segment| {
        let frame = segment.frame().ok()?;
        let Body::Call { api, .. } = &frame.body else { return None };
        match frame.header.kind().request() {
            SegmentType::MQCONN if api.reason().0 == 0 => {
                connected.insert(frame.header.conversation)
            }
            SegmentType::MQDISC => connected.remove(&frame.header.conversation),
            _ => false,
        };
        Some(connected.len())
    };
    connection.sent_by(Side::Server).filter_map(count).max().unwrap_or(0)
}
