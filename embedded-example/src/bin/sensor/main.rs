//! A thermometer whose readings each reach a queue exactly once, whatever happens to its power, its
//! link or the queue manager. A message `period MILLISECONDS` on its command queue sets its pace.

#![no_std]
#![no_main]

mod sampler;
mod station;

use core::convert::Infallible;

use defmt::{error, info, warn};
use mqlet_embedded::client::{Cause, Commit, Connect, Get, Open, Timeouts};
use mqlet_embedded::mqi::{GetOptions, Gmo, Md, Od, OpenOptions, Reason};
use mqlet_embedded::outbox::{self, Route};
use mqlet_embedded::{Config, Object, Run};
use mqlet_example::board::{self, Flash};
use mqlet_example::reading::Reading;
use mqlet_example::{CHANNEL, COMMANDS, MARKER, READINGS};
use station::Station;

type Outbox<'b> = outbox::Outbox<'b, Flash>;
type Error = outbox::Error<<Flash as embedded_storage_async::nor_flash::ErrorType>::Error>;

const CONFIG: Config<'_> = Config {
    // Readings wait in RAM while a call runs, so a silent link must be found out soon.
    timeouts: Timeouts { connect: 3_000, request: 3_000, segment: 3_000, ..Timeouts::DEFAULT },
    ..Config::new(CHANNEL)
};
const ROUTE: Route = Route { target: READINGS, marker: MARKER };
const BATCH: usize = 16;
const SHORTEST_PAUSE: u64 = 50;
const LONGEST_PAUSE: u64 = 10_000;

#[cortex_m_rt::entry]
fn main() -> ! {
    board::run(measure_and_send())
}

async fn measure_and_send() -> Result<(), Error> {
    let flash = Flash::open().expect("no flash.bin");
    let mut record = [0; 48];
    let mut outbox = Outbox::open(flash, 0..Flash::SIZE, &mut record, board::random()).await?;
    info!("{} readings wait in flash", outbox.pending());
    let mut memory = station::Memory::new();
    let mut station = Station::new(&mut memory);
    let mut pause = SHORTEST_PAUSE;
    loop {
        let Err(error) = stay_connected(&mut station, &mut outbox, &mut pause).await;
        station.hang_up();
        match error {
            Error::Call(error) if matches!(error.cause, Cause::Conflict(_)) => {
                error!("sending has stopped until someone looks: {}", error.cause);
                pause = LONGEST_PAUSE;
            }
            Error::Call(error) => warn!("offline: {}", error),
            Error::Lost { .. } | Error::Worn => error!("{}", error),
            _ => return Err(error),
        }
        // The jitter keeps a fleet from coming back all at once.
        let until = board::millis() + pause / 2 + board::random() % pause;
        pause = (2 * pause).min(LONGEST_PAUSE);
        while board::millis() < until {
            station.rest().await;
            store_samples(&mut station, &mut outbox).await?;
        }
    }
}

async fn stay_connected(
    station: &mut Station<'_>,
    outbox: &mut Outbox<'_>,
    pause: &mut u64,
) -> Result<Infallible, Error> {
    station.dial();
    let mut connect = Connect::new(&CONFIG);
    station.run(&mut connect).await?;
    outbox.resume(station, &connect.peer, &ROUTE).await?;
    let (mut od, mut commands) = (Od::new(), Object::new());
    od.set_object_name(COMMANDS);
    station.run(&mut Open::new(&mut od, OpenOptions::INPUT_SHARED, &mut commands)).await?;
    info!("connected to {}, with {} readings to send", connect.peer.name, outbox.pending());
    loop {
        store_samples(station, outbox).await?;
        outbox.send(station, &Md::new(), BATCH).await?;
        let wait = if outbox.pending() == 0 { station.sampler.millis_to_next() } else { 0 };
        take_command(station, &mut commands, wait).await?;
        *pause = SHORTEST_PAUSE;
    }
}

/// Moves samples from RAM to flash. Those that the outbox does not take stay in RAM.
async fn store_samples(station: &mut Station<'_>, outbox: &mut Outbox<'_>) -> Result<(), Error> {
    while let Some(&(uptime, celsius)) = station.sampler.samples.front() {
        let number = last_taken(outbox).await? + 1;
        match outbox.push_value(&Reading { number, uptime, celsius }).await {
            Err(Error::Full) => break,
            Err(Error::Worn) => warn!("the flash is wearing out"),
            result => _ = result?,
        }
        if last_taken(outbox).await? != number {
            break;
        }
        info!("reading {} is in flash", number);
        station.sampler.samples.pop_front();
    }
    Ok(())
}

/// A write that a worn place spoils is made once more, in the next place.
async fn last_taken(outbox: &mut Outbox<'_>) -> Result<u64, Error> {
    match outbox.last().await {
        Err(Error::Worn) => outbox.last().await,
        result => result,
    }
}

async fn take_command(
    station: &mut Station<'_>,
    commands: &mut Object,
    wait: u32,
) -> Result<(), Error> {
    let (mut md, mut gmo, mut data) = (Md::new(), Gmo::new(), [0; 32]);
    // A message too long to be a command must not block the queue.
    gmo.set_options(GetOptions::WAIT | GetOptions::SYNCPOINT | GetOptions::ACCEPT_TRUNCATED_MSG)
        .set_wait_interval(wait as i32);
    let reply = match station.run(&mut Get::new(commands, &mut md, &mut gmo, &mut data)).await {
        Err(error) if error.reason == Reason::NO_MSG_AVAILABLE => return Ok(()),
        result => result?,
    };
    match data.get(..reply.length).and_then(parse_period) {
        Some(period) => station.sampler.set_period(period),
        None => warn!("ignored {} bytes that are not `period MILLISECONDS`", reply.length),
    }
    station.run(&mut Commit).await?;
    Ok(())
}

fn parse_period(command: &[u8]) -> Option<u32> {
    let digits = str::from_utf8(command).ok()?.trim().strip_prefix("period ")?;
    digits.parse().ok().filter(|period| (1..=86_400_000).contains(period))
}
