//! What was measured, and whether it meets its target.

use std::fmt;

use anyhow::Result;

use crate::plan::Row;
use crate::targets::{Goal, Target};

/// Every figure is a cost, so less is better.
#[derive(Clone, Copy, Debug)]
pub enum Unit {
    Seconds,
    Bytes,
    Cores,
    Count,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        let (value, unit) = match self {
            Self::Seconds if value < 1e-6 => (value * 1e9, " ns"),
            Self::Seconds if value < 1e-3 => (value * 1e6, " µs"),
            Self::Seconds => (value * 1e3, " ms"),
            Self::Bytes if value < 1048576.0 => (value / 1024.0, " KiB"),
            Self::Bytes => (value / 1048576.0, " MiB"),
            Self::Cores => return format!("{:.3}% of a core", value * 100.0),
            Self::Count => return value.to_string(),
        };
        three_digits(value) + unit
    }
}

pub fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

/// The median of some samples, and the middle half of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Spread {
    pub fn of(samples: &[f64]) -> Self {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let at = |share: f64| {
            let place = share * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
            below + (above - below) * place.fract()
        };
        Self { low: at(0.25), median: at(0.5), high: at(0.75) }
    }

    fn show(self, show: impl Fn(f64) -> String) -> String {
        match (show(self.low), show(self.median), show(self.high)) {
            (low, median, high) if low == high => median,
            (low, median, high) => format!("{median} ({low} to {high})"),
        }
    }
}

/// One sample for each round and contender.
#[derive(Debug)]
pub struct Figures {
    pub unit: Unit,
    pub ours: Vec<f64>,
    pub peers: Vec<(String, Vec<f64>)>,
}

impl Figures {
    pub fn alone(unit: Unit, ours: Vec<f64>) -> Self {
        Self { unit, ours, peers: Vec::new() }
    }

    /// The best peer's cost over ours, round by round, so that a slow spell cancels out.
    pub fn ratio(&self) -> Option<Spread> {
        let median = |samples: &&Vec<f64>| Spread::of(samples).median;
        let peers = self.peers.iter().map(|(_, samples)| samples);
        let best = peers.min_by(|one, other| median(one).total_cmp(&median(other)))?;
        let ratios: Vec<_> = best.iter().zip(&self.ours).map(|(peer, ours)| peer / ours).collect();
        Some(Spread::of(&ratios))
    }

    /// 1 or more where the goal is met.
    fn attainment(&self, goal: Goal) -> f64 {
        match goal {
            Goal::Ratio(least) => self.ratio().map_or(0.0, |ratio| ratio.median / least),
            Goal::Under(limit) => limit.next_down() / Spread::of(&self.ours).median,
        }
    }
}

pub struct Finding<'a> {
    pub row: &'a Row,
    pub figures: Result<Figures>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Missed,
    /// Short of its goal for a stated reason, which that goal allows.
    Explained,
    Met,
}

impl Finding<'_> {
    fn attainment(&self) -> Option<f64> {
        let goal = self.row.target?.goal;
        Some(self.figures.as_ref().map_or(0.0, |figures| figures.attainment(goal)))
    }

    pub fn standing(&self) -> Option<Standing> {
        Some(match self.attainment()? {
            1.0.. => Standing::Met,
            _ if self.row.reason.is_some() && self.figures.is_ok() => Standing::Explained,
            _ => Standing::Missed,
        })
    }

    /// Our figure, the peers', the ratio, and the standing.
    pub fn cells(&self) -> [String; 4] {
        let standing = match (self.standing(), self.row.reason) {
            (Some(Standing::Met), _) => "met".into(),
            (Some(Standing::Explained), Some(reason)) => format!("slower: {reason}"),
            (Some(_), _) => "missed".into(),
            (None, _) => String::new(),
        };
        let Ok(figures) = &self.figures else {
            return ["failed".into(), String::new(), String::new(), standing];
        };
        let show = |value| figures.unit.show(value);
        let peer = |(name, samples): &(String, Vec<f64>)| {
            format!("{name} {}", show(Spread::of(samples).median))
        };
        let peers = figures.peers.iter().map(peer).collect::<Vec<_>>().join(", ");
        match (Spread::of(&figures.ours), figures.ratio()) {
            (ours, Some(ratio)) => [show(ours.median), peers, ratio.show(three_digits), standing],
            (ours, None) => [ours.show(show), peers, String::new(), standing],
        }
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, [ours, peers, ratio, standing]) = (&self.row.name, self.cells());
        match &self.figures {
            Ok(_) => write!(f, "{name:32} {ours:>9}  {peers:22} {ratio:20} {standing}"),
            Err(error) => write!(f, "{name:32} failed: {error:#}"),
        }
    }
}

/// A target stands or falls with its worst row.
pub struct Verdict<'a> {
    pub target: &'static Target,
    pub findings: Vec<&'a Finding<'a>>,
}

pub fn verdicts<'a>(findings: &'a [Finding<'a>]) -> Vec<Verdict<'a>> {
    let mut verdicts = Vec::<Verdict>::new();
    for finding in findings {
        let Some(target) = finding.row.target else { continue };
        match verdicts.iter_mut().find(|verdict| verdict.target == target) {
            Some(verdict) => verdict.findings.push(finding),
            None => verdicts.push(Verdict { target, findings: vec![finding] }),
        }
    }
    verdicts
}

impl Verdict<'_> {
    fn count(&self, standing: Standing) -> usize {
        self.findings.iter().filter(|finding| finding.standing() == Some(standing)).count()
    }

    pub fn is_met(&self) -> bool {
        self.count(Standing::Missed) == 0
    }

    /// `met` or `missed`, the goal, and how the rows fared.
    pub fn cells(&self) -> [String; 3] {
        let measured = self.findings.iter().find_map(|finding| finding.figures.as_ref().ok());
        let goal = match (self.target.goal, measured) {
            (Goal::Ratio(least), _) => format!("a ratio of {} or more", three_digits(least)),
            (Goal::Under(limit), Some(figures)) => format!("under {}", figures.unit.show(limit)),
            (Goal::Under(_), None) => String::new(),
        };
        let mut rows = format!("{} of {} met", self.count(Standing::Met), self.findings.len());
        if let explained @ 1.. = self.count(Standing::Explained) {
            rows += &format!(", {explained} slower for a stated reason");
        }
        [if self.is_met() { "met" } else { "missed" }.into(), goal, rows]
    }
}

impl fmt::Display for Verdict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [word, goal, rows] = self.cells();
        write!(f, "{word:6}  {}: {goal} (rows: {rows})", self.target.title)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_lie_between_samples() {
        assert_eq!(
            Spread::of(&[4.0, 1.0, 3.0, 2.0]),
            Spread { low: 1.75, median: 2.5, high: 3.25 }
        );
    }

    #[test]
    fn a_ratio_pairs_rounds_with_the_better_peer() {
        let peers = vec![("slow".into(), vec![90.0; 3]), ("fast".into(), vec![2.0, 40.0, 6.0])];
        let figures = Figures { unit: Unit::Seconds, ours: vec![1.0, 10.0, 2.0], peers };
        assert_eq!(figures.ratio(), Some(Spread { low: 2.5, median: 3.0, high: 3.5 }));
        assert!(figures.attainment(Goal::Ratio(3.0)) >= 1.0);
        assert!(figures.attainment(Goal::Ratio(3.1)) < 1.0);
    }

    #[test]
    fn a_limit_is_not_under_itself() {
        let attainment =
            |count| Figures::alone(Unit::Count, vec![count]).attainment(Goal::Under(1.0));
        assert!(attainment(0.0) >= 1.0 && attainment(1.0) < 1.0);
    }
}
