//! All that the clients and the server have in common.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::rc::Rc;

use fastrand::Rng;

use crate::history::{History, Moment};
use crate::network::Link;
use crate::plan::Plan;
use crate::scheduler::Wait;
use crate::workload::Branch;
use crate::{Check, Report, Tally, Violation};

/// Adds a line to the log of a replay. Its arguments are not evaluated in any other run.
macro_rules! log {
    ($world:expr, $($text:tt)*) => {{
        let world = &mut *$world;
        if world.is_logging() {
            let text = format!($($text)*);
            world.log(text);
        }
    }};
}

/// Reports a violation of a check unless the condition holds.
macro_rules! require {
    ($world:expr, $check:ident, $condition:expr, $($text:tt)*) => {{
        let holds: bool = $condition;
        if !holds {
            let text = format!($($text)*);
            $world.violate($crate::Check::$check, text);
        }
    }};
}

pub type Shared = Rc<RefCell<World>>;

pub struct World {
    /// In milliseconds.
    pub now: u64,
    ticks: u64,
    pub rng: Rng,
    pub plan: Plan,
    pub faults_left: u32,
    /// Every connection that was ever made.
    pub links: Vec<Link>,
    pub server: Health,
    /// The disk has been full at some time.
    pub has_filled_disk: bool,
    pub history: History,
    /// The transaction managers' log, which survives their crashes.
    pub branches: Vec<Branch>,
    /// What the task that was last polled waits for.
    pub wait: Option<Wait>,
    violation: Option<Violation>,
    pub tally: Tally,
    log: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Health {
    Well,
    /// It is frozen or quiescing, so a new connection may fare badly too.
    Ailing,
    Down,
}

impl World {
    pub fn new(seed: u64, log: Option<String>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let plan = Plan::new(&mut rng);
        Self {
            now: 0,
            ticks: 0,
            rng,
            faults_left: plan.faults,
            plan,
            links: Vec::new(),
            server: Health::Down,
            has_filled_disk: false,
            history: History::new(),
            branches: Vec::new(),
            wait: None,
            violation: None,
            tally: Tally::default(),
            log,
        }
    }

    /// A moment after every earlier one.
    pub fn moment(&mut self) -> Moment {
        self.ticks += 1;
        Moment { tick: self.ticks, millis: self.now }
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        one_in(&mut self.rng, odds)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        pick(&mut self.rng, choices)
    }

    /// Whether a fault strikes now.
    pub fn is_unlucky(&mut self, odds: u32) -> bool {
        let strikes = self.faults_left > 0 && self.one_in(odds);
        self.faults_left -= u32::from(strikes);
        strikes
    }

    pub fn count(&mut self, what: &'static str, how: &'static str) {
        *self.tally.0.entry((what, how)).or_default() += 1;
    }

    pub fn note_fault(&mut self, kind: &'static str, detail: fmt::Arguments<'_>) {
        self.count("fault", kind);
        log!(self, "FAULT {kind}{detail}");
    }

    pub fn violate(&mut self, check: Check, text: String) {
        if self.violation.is_none() {
            log!(self, "VIOLATION {check:?}: {text}");
            self.violation = Some(Violation { check, text });
        }
    }

    pub fn is_sound(&self) -> bool {
        self.violation.is_none()
    }

    pub fn is_logging(&self) -> bool {
        self.log.is_some()
    }

    pub fn log(&mut self, text: String) {
        let (seconds, millis) = (self.now / 1000, self.now % 1000);
        if let Some(log) = &mut self.log {
            _ = writeln!(log, "{seconds:>4}.{millis:03} #{:<4} {text}", self.ticks);
        }
    }

    pub fn report(&mut self) -> Report {
        let (violation, tally) = (self.violation.take(), std::mem::take(&mut self.tally));
        Report { violation, tally, log: self.log.take().unwrap_or_default() }
    }
}

/// Odds of 0 mean never.
pub fn one_in(rng: &mut Rng, odds: u32) -> bool {
    odds != 0 && rng.u32(..odds) == 0
}

/// Draws a `u32`, so that a seed means the same on every word size.
pub fn below(rng: &mut Rng, end: usize) -> usize {
    rng.u32(..end as u32) as usize
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[below(rng, choices.len())]
}
