//! Counts checks, and reports those that fail or cannot run.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::Result;

pub struct Tally {
    filter: Vec<String>,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    /// How many passed and how many failed, by group.
    groups: BTreeMap<String, [usize; 2]>,
    not_run: usize,
}

impl Tally {
    /// `filter` is `CLIENT/PART/NAME`: some of the text of each. Any may be empty or left off.
    pub fn new(filter: String) -> Self {
        let mut filter: Vec<_> = filter.splitn(3, '/').map(str::to_owned).collect();
        filter.resize(3, String::new());
        Self { filter, counts: Mutex::default() }
    }

    pub fn may_want(&self, client: &str, part: &str) -> bool {
        client.contains(&self.filter[0]) && part.contains(&self.filter[1])
    }

    pub fn wants_all(&self) -> bool {
        self.filter.iter().all(String::is_empty)
    }

    /// The text that a scenario's name must have.
    pub fn wanted_name(&self) -> &str {
        &self.filter[2]
    }

    pub fn record(&self, group: &str, name: &str, result: Result<()>) {
        let mut counts = self.counts.lock().unwrap();
        counts.groups.entry(group.to_owned()).or_default()[usize::from(result.is_err())] += 1;
        if let Err(error) = result {
            println!(
                "FAILED {group}: {name}\n    {}",
                format!("{error:#}").replace('\n', "\n    ")
            );
        }
    }

    pub fn not_run(&self, group: &str, name: &str, why: &str) {
        self.counts.lock().unwrap().not_run += 1;
        println!("not run {group}: {name}: {why}");
    }

    /// Ends as Rust's own test harness does, so that the suite can add the two up.
    pub fn finish(self) -> ExitCode {
        let Counts { groups, not_run } = self.counts.into_inner().unwrap();
        for (group, [passed, failed]) in &groups {
            println!("{passed:5} ok {failed:3} failed   {group}");
        }
        let [passed, failed] = [0, 1].map(|at| groups.values().map(|row| row[at]).sum::<usize>());
        let (verdict, code) =
            if failed == 0 { ("ok", ExitCode::SUCCESS) } else { ("FAILED", ExitCode::FAILURE) };
        println!("test result: {verdict}. {passed} passed; {failed} failed; {not_run} not run");
        code
    }
}
