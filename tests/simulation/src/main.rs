//! Runs a range of seeds, or replays one.

use std::collections::BTreeMap;
use std::process::ExitCode;

use mqlet_simulation::{Tally, replay, run};

const USAGE: &str = "\
usage: simulate FIRST END   runs the seeds from FIRST up to END, and counts what happened
       simulate SEED        runs one seed, and prints every call and fault";

/// A run stops after so many seeds have failed.
const MOST_FAILURES: u64 = 30;

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|it| it.parse()).collect();
    let is_sound = match numbers.as_deref() {
        Ok(&[first, end]) if first < end => run_all(first..end),
        Ok(&[seed]) => {
            let report = replay(seed);
            print!("{}", report.log);
            report.violation.is_none()
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run_all(seeds: std::ops::Range<u64>) -> bool {
    let (mut tally, mut failures, mut count) = (Tally::default(), BTreeMap::new(), 0);
    for seed in seeds {
        let report = run(seed);
        tally.add(&report.tally);
        count += 1;
        if let Some(violation) = report.violation {
            println!("seed {seed}: {violation}");
            *failures.entry(violation.check).or_insert(0) += 1;
            if failures.values().sum::<u64>() >= MOST_FAILURES {
                break;
            }
        }
    }
    println!("{tally}{count} seeds; failures: {failures:?}");
    failures.is_empty()
}
