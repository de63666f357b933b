//! Reads `calls.txt`.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use mqlet_core::layout::Named;
use mqlet_core::registry::{CONSTANT_SETS, SINGLE_CONSTANTS};
use mqlet_core::xa::{XaCode, XaFlags};

use crate::target::Target;

pub struct Scenario {
    pub name: String,
    /// What it needs beyond two queues; empty for nothing.
    pub need: String,
    pub steps: Vec<Step>,
}

/// One call, with constants turned into numbers.
#[derive(Clone)]
pub struct Step {
    pub verb: String,
    pub arguments: BTreeMap<String, String>,
    /// The reason code, and what the call gives back.
    pub outcome: String,
    line: String,
}

pub fn read(target: &Target) -> Result<Vec<Scenario>> {
    let text = include_str!("calls.txt")
        .replace("$QUEUE", &target.queues[0])
        .replace("$OTHER", &target.queues[1])
        .replace("$MODEL", target.model.as_deref().unwrap_or_default())
        .replace("$PREFIX", target.prefix.as_deref().unwrap_or_default());
    text.split("\n== ").skip(1).map(Scenario::parse).collect()
}

impl Scenario {
    fn parse(text: &str) -> Result<Self> {
        let (title, body) = text.split_once('\n').context("a scenario has no calls")?;
        let (name, need) = title.trim_end_matches(']').split_once(" [").unwrap_or((title, ""));
        let mut lines: Vec<_> = body.lines().filter(|line| !line.is_empty()).collect();
        if !body.starts_with("connect") {
            lines.insert(0, "connect");
            lines.push("disconnect");
        }
        let steps = lines.into_iter().map(Step::parse).collect::<Result<_>>()?;
        Ok(Self { name: name.into(), need: need.into(), steps })
    }
}

impl Step {
    pub fn parse(line: &str) -> Result<Self> {
        let (call, outcome) = line.split_once(" => ").unwrap_or((line, "0"));
        let mut words = call.split(' ');
        let verb = words.next().unwrap_or_default().to_owned();
        let mut arguments = BTreeMap::new();
        for word in words {
            let (name, value) = word.split_once('=').with_context(|| format!("in {line}"))?;
            let values: Vec<_> = value.split(',').map(evaluate).collect();
            arguments.insert(name.to_owned(), values.join(","));
        }
        let outcome = outcome.split(' ').map(evaluate).collect::<Vec<_>>().join(" ");
        Ok(Self { verb, arguments, outcome, line: line.into() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.arguments.contains_key(name)
    }

    pub fn text(&self, name: &str) -> &str {
        self.arguments.get(name).map_or("", String::as_str)
    }

    pub fn numbers(&self, name: &str) -> Vec<i32> {
        let words = self.text(name).split(',').filter(|word| !word.is_empty());
        words.map(|word| word.parse().unwrap_or_else(|_| panic!("{word} in {self}"))).collect()
    }

    pub fn number(&self, name: &str, otherwise: i32) -> i32 {
        self.numbers(name).first().copied().unwrap_or(otherwise)
    }
}

/// The line as it was written, which has no password of a user's.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}

/// Constants joined by `|` as a number, and anything else as it is.
fn evaluate(word: &str) -> String {
    let constant = |name: &str| {
        let in_sets = CONSTANT_SETS.iter().filter_map(|set| {
            let short = name.strip_prefix(set.prefix)?;
            set.names.iter().find(|constant| constant.0 == short)
        });
        let singles = SINGLE_CONSTANTS.iter().filter(|constant| constant.0 == name);
        let flag = XaFlags::NAMES.iter().find(|flag| name.strip_prefix("TM") == Some(flag.0));
        let xa = flag.map(|flag| flag.1).or(XaCode::from_name(name).map(|code| code.0));
        in_sets.chain(singles).next().map(|constant| constant.1).or(xa)
    };
    let number = word.split('|').try_fold(0, |all, name| Some(all | constant(name)?));
    number.map_or_else(|| word.to_owned(), |number| number.to_string())
}
