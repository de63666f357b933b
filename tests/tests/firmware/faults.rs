//! The outbox, with the power cut, the link cut and its futures dropped at every point.

use mqlet_core::client::Cause;
use mqlet_core::mqi::Md;
use mqlet_embedded::{MIN_BUFFER_LEN, Run};
use mqlet_tests::flash::{Flash, PowerCut};

use super::outbox::{Chip, Error, Outbox, deliver, deliver_over, open, send_all};
use super::world::*;

/// Makes messages that all differ, and knows which of them must arrive.
#[derive(Default)]
struct Sensor {
    made: u8,
    taken: Vec<Vec<u8>>,
    /// A message whose push did not end well.
    unsure: Option<Vec<u8>>,
}

impl Sensor {
    async fn measure(&mut self, outbox: &mut Outbox<'_, impl Chip>) -> Result<(), Error> {
        let last = outbox.last().await?;
        self.taken.extend(self.unsure.take().filter(|_| last == self.taken.len() as u64 + 1));
        assert_eq!(last, self.taken.len() as u64);
        self.made = self.made.wrapping_add(1);
        let message = self.unsure.insert(vec![self.made; 20 + usize::from(self.made % 9)]);
        assert_eq!(outbox.push(message).await?, last + 1);
        self.taken.extend(self.unsure.take());
        Ok(())
    }

    async fn measure_and_send(
        &mut self,
        client: &mut impl Run,
        outbox: &mut Outbox<'_>,
        count: usize,
    ) -> Result<(), Error> {
        for _ in 0..count {
            self.measure(outbox).await?;
        }
        send_all(client, outbox).await
    }
}

#[test]
fn a_power_cut_at_every_flash_write_loses_and_doubles_nothing() {
    for steps in 0.. {
        let (world, flash, mut sensor) = (World::new(), Flash::erased(), Sensor::default());
        let mut boot = |rounds, epoch| {
            finish(async {
                let (mut record, mut buffer) = ([0; 64], [0; MIN_BUFFER_LEN]);
                let mut outbox = open(&flash, &mut record, epoch).await?;
                for _ in 0..rounds {
                    let mut client = Blocking::new(world.link(), world.clone(), &mut buffer);
                    sensor.measure_and_send(&mut client, &mut outbox, 6).await?;
                }
                Ok::<_, Error>(())
            })
        };
        // Three rounds go round the pages of both the ledger and the messages, and two more write
        // to whichever page the cut has met.
        flash.cut_power_after(Some(steps));
        let first = boot(3, 1);
        flash.cut_power_after(None);
        assert_eq!(boot(2, 2), Ok(()), "after {steps} steps");
        assert_eq!(world.drain(&QUEUE), sensor.taken, "after {steps} steps");
        match first {
            Ok(()) => return assert!(steps > 300),
            Err(error) => assert_eq!(error, Error::Flash(PowerCut)),
        }
    }
}

/// Faults meet the recovery from earlier ones, and some flash errors are followed by no restart.
fn live_through_faults<const WORD: usize, const PAGE: usize>(seed: u64) {
    let (world, flash, mut sensor) =
        (World::new(), Flash::<WORD, PAGE>::default(), Sensor::default());
    let (mut random, mut record) = (fastrand::Rng::with_seed(seed), [0; 64]);
    let cue_power = |random: &mut fastrand::Rng| {
        flash.cut_power_after(random.bool().then(|| random.usize(..20 + 400 / WORD)));
    };
    for _ in 0..40 {
        cue_power(&mut random);
        let Ok(mut outbox) = finish(open(&flash, &mut record, random.u64(..))) else { continue };
        for _ in 0..random.u8(1..12) {
            cue_power(&mut random);
            let link = world.link();
            link.cue.borrow_mut().fails_after = Some(random.usize(2_000..20_000));
            let result = match random.u8(..4) {
                0 => deliver_over(link, &world, &mut outbox),
                _ => finish(sensor.measure(&mut outbox)),
            };
            match result {
                Ok(()) | Err(Error::Flash(PowerCut) | Error::Full) => {}
                Err(Error::Call(error)) if error.cause == Cause::Transport => {}
                Err(error) => panic!("{error}, with seed {seed}"),
            }
        }
    }
    flash.cut_power_after(None);
    let mut outbox = finish(open(&flash, &mut record, 0)).unwrap();
    deliver(&world, &mut outbox).unwrap();
    finish(sensor.measure(&mut outbox)).unwrap();
    deliver(&world, &mut outbox).unwrap();
    assert!(sensor.taken.len() > 20);
    assert_eq!(world.drain(&QUEUE), sensor.taken, "with seed {seed}");
}

/// `MQLET_SEEDS` asks for more runs.
#[test]
fn one_fault_upon_another_loses_and_doubles_nothing_whatever_the_word() {
    for seed in 0..std::env::var("MQLET_SEEDS").map_or(10, |count| count.parse().unwrap()) {
        live_through_faults::<1, 256>(seed);
        live_through_faults::<4, 256>(seed);
        live_through_faults::<16, 384>(seed);
    }
}

/// Says whether the link outlasted the exchange.
fn cut_link_after(bytes: usize, restarts: bool) -> bool {
    let (world, flash, mut record) = (&World::new(), Flash::erased(), [0; 64]);
    let mut outbox = finish(open(&flash, &mut record, bytes as u64)).unwrap();
    finish(outbox.push(&bytes.to_be_bytes())).unwrap();
    let link = world.link();
    link.cue.borrow_mut().fails_after = Some(bytes);
    let is_whole = deliver_over(link, world, &mut outbox).is_ok();
    if restarts {
        outbox = finish(open(&flash, &mut record, 0)).unwrap();
    }
    assert_eq!(deliver(world, &mut outbox), Ok(()), "after {bytes} bytes");
    assert_eq!(world.drain(&QUEUE), [bytes.to_be_bytes()], "after {bytes} bytes");
    is_whole
}

#[test]
fn a_cut_at_every_byte_of_the_exchange_loses_and_doubles_nothing() {
    let length = (0..).find(|&bytes| cut_link_after(bytes, bytes % 2 == 0));
    assert!(length > Some(5_000), "{length:?}");
}

#[test]
fn a_future_dropped_at_every_await_point_loses_and_doubles_nothing() {
    for polls in 0.. {
        let (world, flash, mut sensor) = (World::new(), Flash::erased(), Sensor::default());
        let (mut record, mut buffer) = ([0; 64], [0; MIN_BUFFER_LEN]);
        let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
        let client = Async::new(world.link(), world.clone(), &mut buffer);
        let mut client = client.with_cancel_safe_writes();
        let ended = poll_at_most(polls, sensor.measure_and_send(&mut client, &mut outbox, 4));
        // Going on regardless must be safe too, whether or not it works.
        _ = finish(outbox.send(&mut client, &Md::new(), 3));
        _ = finish(client.disconnect());
        drop(client);
        finish(sensor.measure(&mut outbox)).unwrap();
        assert_eq!(deliver(&world, &mut outbox), Ok(()), "after {polls} polls");
        assert_eq!(world.drain(&QUEUE), sensor.taken, "after {polls} polls");
        if ended.is_some() {
            return assert!(polls > 100);
        }
    }
}
