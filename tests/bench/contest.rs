//! Client programs that take turns at the same work.

use std::time::Duration;

use anyhow::Result;

use crate::clients::Kind;
use crate::figures::{Figures, Unit};
use crate::job::{Job, Workload};
use crate::lab::{Lab, Program, Route};

/// The most that one turn leaves on the queue, since emptying it takes time too.
const MOST_MESSAGES: usize = 10_000;
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub struct Contender {
    pub name: &'static str,
    pub program: Program,
    pub route: Route,
    pub workload: Workload,
    pub size: usize,
}

#[derive(Clone, Copy)]
pub enum Clock {
    Wall,
    ClientCpu,
}

impl Contender {
    /// Our blocking client.
    pub fn ours(route: Route, workload: Workload, size: usize) -> Self {
        Self { name: "blocking", program: Program::Own(Kind::Blocking), route, workload, size }
    }

    /// Another program at the same work.
    pub fn instead(&self, name: &'static str, program: Program) -> Self {
        Self { name, program, ..self.clone() }
    }

    /// An exchange of as many bytes as one of this contender's calls sends and receives.
    pub fn bare_tcp(&self, lab: &mut Lab) -> Result<Self> {
        // The first run may also connect.
        let mut count_bytes = || -> Result<_> {
            lab.run(&self.program, Route::Delayed, self.job(1))?;
            Ok(lab.relay()?.take_counts())
        };
        let (_, [size, reply]) = (count_bytes()?, count_bytes()?);
        let (program, workload) = (Program::Own(Kind::Tcp), Workload::Exchange { reply });
        Ok(Self { name: "TCP", program, route: Route::BareTcp, workload, size })
    }

    /// Whether client and server only ever wait for each other, so that a second core is no help.
    fn never_overlaps(&self) -> bool {
        use Workload::{Codec, Commit, Drain, Get, GetAny, GetConverted, GetText, Put};
        self.size <= 64 << 10
            && self.route != Route::Delayed
            && matches!(
                self.workload,
                Put | Get | Commit | GetAny { .. } | GetText | GetConverted | Drain { .. } | Codec
            )
    }

    fn job(&self, count: usize) -> Job {
        Job { workload: self.workload, size: self.size, count }
    }

    /// The time for one message.
    pub fn time(&self, lab: &mut Lab, count: usize, clock: Clock) -> Result<f64> {
        let cost = lab.run(&self.program, self.route, self.job(count))?;
        let time = match clock {
            Clock::Wall => cost.wall,
            Clock::ClientCpu => cost.cpu,
        };
        Ok(time.as_secs_f64() / (count * self.workload.width()) as f64)
    }

    /// Finds the count that fills a turn, which also warms the program up.
    fn calibrate(&self, lab: &mut Lab, turn: Duration) -> Result<usize> {
        let batch = self.workload.batch();
        let most = match self.workload.fills_queue() || self.workload.empties_queue() {
            true => MOST_MESSAGES.min(MOST_BYTES / self.size).max(batch),
            false => usize::MAX,
        };
        let mut count = batch;
        // The first run may connect, or load classes.
        lab.run(&self.program, self.route, self.job(count))?;
        while !turn.is_zero() {
            let took = lab.run(&self.program, self.route, self.job(count))?.wall;
            let factor = turn.div_duration_f64(took).min(8.0);
            let next = ((count as f64 * factor) as usize).min(most).max(1).next_multiple_of(batch);
            if next < 2 * count {
                return Ok(next);
            }
            count = next;
        }
        Ok(count)
    }
}

/// Ours is the first of the contenders.
pub fn run(lab: &mut Lab, clock: Clock, contenders: &[Contender]) -> Result<Figures> {
    let Contender { route, workload, .. } = contenders[0];
    let (mut rounds, mut turn) = (lab.effort.rounds, lab.effort.turn);
    if route == Route::Delayed
        || matches!(workload, Workload::Pairs { .. } | Workload::Request { .. })
    {
        // These take longer to reach a steady pace.
        (rounds, turn) = (rounds.min(5), turn * 3);
    }
    for contender in contenders {
        // A program that starts now warms up on a quick link, and sees every core.
        contender.time(lab, contender.workload.batch(), clock)?;
    }
    let _held = contenders[0].never_overlaps().then(|| lab.on_one_core()).transpose()?;
    lab.relay()?.set_delaying(route == Route::Delayed);
    let counts = contenders.iter().map(|contender| contender.calibrate(lab, turn));
    let counts = counts.collect::<Result<Vec<_>>>()?;
    lab.settle()?;

    let mut samples = vec![Vec::new(); contenders.len()];
    for round in 0..rounds {
        for index in (0..contenders.len()).map(|place| (place + round) % contenders.len()) {
            samples[index].push(contenders[index].time(lab, counts[index], clock)?);
        }
    }
    lab.relay()?.set_delaying(false);
    let ours = samples.remove(0);
    let peers =
        contenders[1..].iter().map(|contender| contender.name.into()).zip(samples).collect();
    Ok(Figures { unit: Unit::Seconds, ours, peers })
}
