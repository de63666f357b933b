//! Producers with their consumers, the same for every broker.

use std::thread;

use anyhow::{Result, bail};

use super::batches;
use crate::job::{Job, Workload};

/// A consumer acknowledges so many messages at once, where its protocol can.
pub const ACKNOWLEDGE_EVERY: usize = 100;

pub trait Producer: Send {
    /// Returns once the broker has acknowledged all of them.
    fn send(&mut self, body: &[u8], count: usize) -> Result<()>;
}

pub trait Consumer: Send {
    /// Takes and acknowledges the job's messages.
    fn receive(&mut self, job: Job) -> Result<()>;
}

pub type Task<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

pub fn jobs<P: Producer, C: Consumer>(
    connect: impl Fn(usize) -> Result<(P, C)>,
) -> impl FnMut(Job) -> Result<()> {
    let mut pairs = Vec::new();
    move |job| {
        let Workload::Pairs { producers, window } = job.workload else {
            bail!("this client lacks the workload");
        };
        for pair in pairs.len()..producers {
            pairs.push(connect(pair)?);
        }
        let (body, mut tasks) = (&vec![b'x'; job.size], Vec::<Task>::new());
        for (producer, consumer) in &mut pairs[..producers] {
            tasks.push(Box::new(move || consumer.receive(job)));
            tasks.push(Box::new(move || {
                batches(job.count, window).try_for_each(|count| producer.send(body, count))
            }));
        }
        run_together(tasks)
    }
}

pub fn run_together(tasks: Vec<Task>) -> Result<()> {
    thread::scope(|scope| {
        let threads: Vec<_> = tasks.into_iter().map(|task| scope.spawn(task)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a task panicked"))
    })
}
