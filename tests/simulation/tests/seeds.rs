//! A fixed set of seeds.

use std::ops::Range;

use mqlet_simulation::{Tally, replay, run};

/// Calls whose effect lasts, and so can end in each of the three ways.
const LASTING: [&str; 13] = [
    "put",
    "put1",
    "put to a list",
    "put to an open list",
    "get",
    "get from any",
    "commit",
    "disconnect",
    "set",
    "outbox",
    "xa prepare",
    "xa commit",
    "xa commit in one phase",
];

const OTHERS: [&str; 17] = [
    "connect",
    "open",
    "close",
    "inquire",
    "stat",
    "back out",
    "browse",
    "get under the cursor",
    "put in a group",
    "get in a group",
    "xa open",
    "xa start",
    "xa start again",
    "xa end",
    "xa rollback",
    "xa recover",
    "xa close",
];

const REFUSALS: [(&str, &str); 4] = [
    ("xa prepare", "XA_RBROLLBACK"),
    ("xa commit in one phase", "XA_RBROLLBACK"),
    ("xa forget", "XAER_PROTO"),
    ("xa forget", "XAER_NOTA"),
];

const FAULTS: [&str; 15] = [
    "delay",
    "silence one way",
    "cut in a request",
    "cut in a reply",
    "call cancelled",
    "client crash",
    "power cut in flash",
    "server crash",
    "server frozen",
    "server quiesces",
    "disk full",
    "disk read fails",
    "sync fails",
    "power cut before a sync",
    "power cut after a sync",
];

fn check(seeds: Range<u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let report = run(seed);
        if let Some(violation) = report.violation {
            panic!("seed {seed}: {violation}\nreplay it: cargo run -p mqlet-simulation -- {seed}");
        }
        tally.add(&report.tally);
    }
    tally
}

#[test]
fn every_promise_holds_through_every_call_and_fault() {
    let tally = check(0..2_000);
    let outcomes = ["done", "not done", "in doubt"];
    let lasting = LASTING.into_iter().flat_map(|call| outcomes.map(|outcome| (call, outcome)));
    let others = OTHERS.map(|call| (call, "done"));
    let faults = FAULTS.map(|fault| ("fault", fault));
    for event in lasting.chain(others).chain(REFUSALS).chain(faults) {
        assert!(tally.0.contains_key(&event), "no seed has {event:?}");
    }
    // A product that refused or doubted nearly everything would break no promise.
    let messages = |end| tally.0[&("message", end)];
    assert!(messages("delivered once") > 5_000, "{tally}");
    assert!(messages("delivered once") > 50 * messages("excused by a get in doubt"), "{tally}");
    for call in LASTING {
        let count = |outcome| tally.0[&(call, outcome)];
        assert!(count("done") > 5 * count("in doubt"), "{call} is too often in doubt\n{tally}");
    }
}

#[test]
fn a_replay_is_the_same_run() {
    for seed in 0..20 {
        let (first, second) = (replay(seed), replay(seed));
        assert!(first.log.contains("connect"), "{}", first.log);
        assert_eq!(first.log, second.log);
        assert_eq!(first.tally, run(seed).tally);
    }
}
