//! The client programs that are part of this one. They follow the contract of the outside ones,
//! which `tests/suites/bench.sh` states, and each knows the workloads that its rows need.

mod amqp;
mod bare;
mod embedded;
mod hosted;
mod mqtt;
mod pairs;

use std::io;
use std::net::SocketAddr;

use anyhow::{Context, Result, ensure};
use mqlet::{Message, Settings};

pub use self::hosted::stream;
use crate::job::{Job, Workload};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Kind {
    Blocking,
    Traced,
    Tokio,
    EmbeddedIo,
    EmbeddedIoAsync,
    Smoltcp,
    Codec,
    Tcp,
    AmqpTransient,
    AmqpDurable,
    Mqtt,
}

pub fn serve(kind: Kind) -> Result<()> {
    let settings = Settings::from_env()?;
    let address = SocketAddr::new(settings.endpoints[0].host.parse()?, settings.endpoints[0].port);
    match kind {
        Kind::Blocking => each_job(hosted::blocking(&settings)?),
        Kind::Traced => each_job(hosted::blocking(&Settings::builder().trace(".").resolve()?)?),
        Kind::Tokio => each_job(hosted::tokio(&settings)?),
        Kind::EmbeddedIo => each_job(embedded::embedded_io(address)?),
        Kind::EmbeddedIoAsync => each_job(embedded::embedded_io_async(address)?),
        Kind::Smoltcp => each_job(embedded::smoltcp(address)?),
        Kind::Codec => each_job(bare::codec()),
        Kind::Tcp => each_job(bare::tcp(address)),
        Kind::AmqpTransient => each_job(pairs::jobs(|pair| amqp::pair(address, pair, false))),
        Kind::AmqpDurable => each_job(pairs::jobs(|pair| amqp::pair(address, pair, true))),
        Kind::Mqtt => each_job(pairs::jobs(|pair| mqtt::pair(address, pair))),
    }
}

fn each_job(mut work: impl FnMut(Job) -> Result<()>) -> Result<()> {
    for line in io::stdin().lines() {
        let line = line?;
        work(line.parse()?).context(line)?;
        println!("done");
    }
    Ok(())
}

/// How often this thread allocates while the core encodes, decodes, puts, gets and commits.
pub fn core_allocations(server: SocketAddr, sizes: &[usize]) -> Result<u64> {
    let (mut client, mut codec) = (embedded::embedded_io(server)?, bare::codec());
    let mut result = Ok(());
    let allocations = allocation_counter::measure(|| {
        result = sizes.iter().try_for_each(|&size| {
            let job = |workload| Job { workload, size, count: 2 };
            codec(job(Workload::Codec))?;
            [Workload::Put, Workload::Get, Workload::Commit, Workload::Get]
                .into_iter()
                .try_for_each(|workload| client(job(workload)))
        });
    });
    result.map(|()| allocations.count_total)
}

/// Room for the longest message, so that no job allocates.
fn payload() -> Vec<u8> {
    vec![b'x'; 4 << 20]
}

pub fn message(size: usize) -> Message {
    Message::new(vec![b'x'; size]).with_persistence(false)
}

fn check_length(length: Option<usize>, expected: usize) -> Result<()> {
    let length = length.context("no message came")?;
    ensure!(length == expected, "a message has {length} bytes, not {expected}");
    Ok(())
}

/// The sizes of the batches that make up `count`.
fn batches(count: usize, batch: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(batch).map(move |done| batch.min(count - done))
}
