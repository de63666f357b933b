//! The outbox, with the power cut, the link cut and its futures dropped at every point.

use mqlet_core::client::{Cause, Connect};
use mqlet_core::mqi::{Md, Reason};
use mqlet_embedded::outbox::{self, Conflict};
use mqlet_embedded::{MIN_BUFFER_LEN, Run};
use mqlet_tests::flash::{self, Flash, PowerCut};

use super::world::*;

type Outbox<'b> = outbox::Outbox<'b, Flash>;
type Error = outbox::Error<PowerCut>;

async fn open<'b>(flash: &Flash, record: &'b mut [u8], epoch: u64) -> Result<Outbox<'b>, Error> {
    Outbox::open(flash.clone(), 0..flash::SIZE as u32, record, epoch).await
}

async fn send_all(client: &mut impl Run, outbox: &mut Outbox<'_>) -> Result<(), Error> {
    let mut connect = Connect::new(&CONFIG);
    client.run(&mut connect).await?;
    outbox.resume(client, &connect.peer, &ROUTE).await?;
    while outbox.pending() != 0 {
        outbox.send(client, &Md::new(), 3).await?;
    }
    Ok(())
}

fn deliver_over(link: Link, world: &World, outbox: &mut Outbox<'_>) -> Result<(), Error> {
    finish(send_all(&mut Blocking::new(link, world.clone(), &mut [0; MIN_BUFFER_LEN]), outbox))
}

fn deliver(world: &World, outbox: &mut Outbox<'_>) -> Result<(), Error> {
    deliver_over(world.link(), world, outbox)
}

/// Makes messages that all differ, and knows which of them must arrive.
#[derive(Default)]
struct Sensor {
    made: u8,
    taken: Vec<Vec<u8>>,
    /// A message whose push did not end well.
    unsure: Option<Vec<u8>>,
}

impl Sensor {
    async fn measure(&mut self, outbox: &mut Outbox<'_>) -> Result<(), Error> {
        let last = outbox.last().await?;
        self.taken.extend(self.unsure.take().filter(|_| last == self.taken.len() as u64 + 1));
        assert_eq!(last, self.taken.len() as u64);
        self.made += 1;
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
        // Three rounds go round the pages of both the ledger and the messages.
        flash.cut_power_after(Some(steps));
        let first = boot(3, 1);
        flash.cut_power_after(None);
        assert_eq!(boot(1, 2), Ok(()), "after {steps} steps");
        assert_eq!(world.drain(&QUEUE), sensor.taken, "after {steps} steps");
        match first {
            Ok(()) => return assert!(steps > 300),
            Err(error) => assert_eq!(error, Error::Flash(PowerCut)),
        }
    }
}

/// Says whether the link outlasted the exchange.
fn cut_link_after(bytes: usize, world: &World, restarts: bool) -> bool {
    let (flash, mut record) = (Flash::erased(), [0; 64]);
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
    let length = (0..).find(|&bytes| cut_link_after(bytes, &World::new(), bytes % 2 == 0));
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

#[test]
fn a_full_outbox_refuses_and_still_delivers_what_it_took() {
    let (world, mut record) = (World::new(), [0; 64]);
    let mut outbox = finish(open(&Flash::erased(), &mut record, 1)).unwrap();
    assert_eq!(finish(outbox.push(&[0; 56])), Err(Error::TooLong));
    for _ in 0..3 {
        let push = |number| finish(outbox.push(&[number; 55])).map(|_| vec![number; 55]);
        let taken: Vec<_> = (0..).map(push).map_while(Result::ok).collect();
        assert_eq!(finish(outbox.push(&[0; 55])), Err(Error::Full));
        assert!(taken.len() >= 6 && outbox.pending() == taken.len() as u64);
        deliver(&world, &mut outbox).unwrap();
        assert_eq!(world.drain(&QUEUE), taken);
    }
}

#[test]
fn a_queue_with_less_room_than_a_batch_takes_what_fits() {
    let (world, mut record) = (World::new(), [0; 64]);
    world.administer("ALTER QLOCAL(DEV.QUEUE.1) MAXDEPTH(2)");
    let mut outbox = finish(open(&Flash::erased(), &mut record, 1)).unwrap();
    (1..=3).for_each(|number| _ = finish(outbox.push(&[number])).unwrap());
    let result = deliver(&world, &mut outbox);
    assert!(matches!(result, Err(Error::Call(error)) if error.reason == Reason::Q_FULL));
    assert_eq!(world.drain(&QUEUE), [[1], [2]]);
    deliver(&world, &mut outbox).unwrap();
    assert_eq!(world.drain(&QUEUE), [[3]]);
}

#[test]
fn erased_flash_skips_nothing_and_a_conflict_ends_by_starting_over() {
    let (world, mut record) = (World::new(), [0; 64]);
    for epoch in 1..=2 {
        let mut outbox = finish(open(&Flash::erased(), &mut record, epoch.into())).unwrap();
        finish(outbox.push(&[epoch])).unwrap();
        deliver(&world, &mut outbox).unwrap();
        if epoch == 2 {
            world.drain(&MARKER);
            finish(outbox.push_value(&3_u8)).unwrap();
            let Err(Error::Call(error)) = deliver(&world, &mut outbox) else { panic!() };
            assert_eq!(error.cause, Cause::Conflict(Conflict::MarkerVanished));
            finish(outbox.start_over(3)).unwrap();
            deliver(&world, &mut outbox).unwrap();
        }
    }
    assert_eq!(world.drain(&QUEUE), [[1], [2], [3]]);
}

#[test]
fn a_message_that_decays_in_flash_is_reported() {
    for bad in 1..=3 {
        let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
        let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
        (1..=3).for_each(|number| _ = finish(outbox.push(&[number; 8])).unwrap());
        let at = flash.bytes().windows(8).rposition(|bytes| bytes == [bad; 8]).unwrap();
        flash.bytes()[at + 4] = 0;
        assert_eq!(deliver(&world, &mut outbox), Err(Error::Lost { first: bad.into(), count: 1 }));
        deliver(&world, &mut outbox).unwrap();
        let rest: Vec<_> = (1..=3).filter(|&number| number != bad).map(|it| [it; 8]).collect();
        assert_eq!(world.drain(&QUEUE), rest);
    }
}

#[test]
fn messages_without_their_ledger_and_a_range_that_cannot_work_are_refused() {
    let (flash, mut record) = (Flash::erased(), [0; 64]);
    finish(finish(open(&flash, &mut record, 1)).unwrap().push(b"reading")).unwrap();
    flash.bytes()[..2 * flash::PAGE].fill(0xff);
    assert_eq!(finish(open(&flash, &mut record, 2)).unwrap_err(), Error::Unreadable);
    let page = flash::PAGE as u32;
    for range in [0..3 * page, 4..4 * page + 4, 0..100 * page] {
        let result = finish(Outbox::open(Flash::erased(), range, &mut record, 1));
        assert_eq!(result.unwrap_err(), Error::Range);
    }
}

#[test]
fn odd_records_are_refused_or_numbered_past() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut byte = || random.choice([0, 1, 1, 1, 0xff, 0xff, b'x', b'\n']).unwrap();
        flash::check_records(&(0..66).map(|_| byte()).collect::<Vec<_>>());
    }
    flash::check_records(b"\x01\xff\xff\xff\xff\xff\xff\xff\xff");
    flash::check_records(b"\x01\0\0\0\0\0\0\0\x09nine\n\x01\0\0\0\0\0\0\0\x02two");
}

#[test]
fn the_definitions_in_the_manual_are_enough() {
    let page = include_str!("../../../docs/firmware.md");
    let world = World::new();
    world.administer(page.split("```mqsc").nth(1).unwrap().split("```").next().unwrap());
    let (target, marker) = ("READINGS".parse().unwrap(), "SENSOR.17.MARKER".parse().unwrap());
    let (mut record, mut buffer) = ([0; 64], [0; MIN_BUFFER_LEN]);
    let mut client = Blocking::new(world.link(), world.clone(), &mut buffer);
    let peer = client.connect(&mqlet_embedded::Config::new("SENSORS".parse().unwrap())).unwrap();
    let mut outbox = finish(open(&Flash::erased(), &mut record, 1)).unwrap();
    finish(outbox.push(b"21.5")).unwrap();
    finish(outbox.resume(&mut client, &peer, &outbox::Route { target, marker })).unwrap();
    finish(outbox.send(&mut client, &Md::new(), 16)).unwrap();
    assert_eq!(outbox.pending(), 0);
}
