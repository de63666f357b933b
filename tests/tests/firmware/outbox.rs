//! The outbox: its limits and its conflicts.

use embedded_storage_async::nor_flash::MultiwriteNorFlash;
use mqlet_core::client::{Cause, Connect};
use mqlet_core::mqi::{Md, Reason};
use mqlet_embedded::outbox::{self, Conflict};
use mqlet_embedded::{MIN_BUFFER_LEN, Run};
use mqlet_tests::flash::{self, Flash, PowerCut};

use super::world::*;

pub type Outbox<'b, F = Flash> = outbox::Outbox<'b, F>;
pub type Error = outbox::Error<PowerCut>;

/// The flash in memory, with any word and page.
pub trait Chip: MultiwriteNorFlash<Error = PowerCut> + Clone {}

impl<F: MultiwriteNorFlash<Error = PowerCut> + Clone> Chip for F {}

pub async fn open<'b, F: Chip>(
    flash: &F,
    record: &'b mut [u8],
    epoch: u64,
) -> Result<Outbox<'b, F>, Error> {
    Outbox::open(flash.clone(), 0..flash.capacity() as u32, record, epoch).await
}

pub async fn send_all(
    client: &mut impl Run,
    outbox: &mut Outbox<'_, impl Chip>,
) -> Result<(), Error> {
    let mut connect = Connect::new(&CONFIG);
    client.run(&mut connect).await?;
    outbox.resume(client, &connect.peer, &ROUTE).await?;
    while outbox.pending() != 0 {
        outbox.send(client, &Md::new(), 3).await?;
    }
    Ok(())
}

pub fn deliver_over(
    link: Link,
    world: &World,
    outbox: &mut Outbox<'_, impl Chip>,
) -> Result<(), Error> {
    finish(send_all(&mut Blocking::new(link, world.clone(), &mut [0; MIN_BUFFER_LEN]), outbox))
}

pub fn deliver(world: &World, outbox: &mut Outbox<'_, impl Chip>) -> Result<(), Error> {
    deliver_over(world.link(), world, outbox)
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
fn a_range_that_holds_something_else_is_refused_and_left_alone() {
    let flash = Flash::erased();
    flash.bytes()[1_000..1_004].copy_from_slice(b"code");
    let before = flash.bytes().clone();
    assert_eq!(finish(open(&flash, &mut [0; 64], 1)).unwrap_err(), Error::Unreadable);
    assert_eq!(*flash.bytes(), before);
}

#[test]
fn an_outbox_whose_range_has_changed_is_refused_and_left_alone() {
    let (page, mut record) = (flash::PAGE as u32, [0; 64]);
    let ranges = [0..4 * page, 0..5 * page, page..5 * page];
    for (old, new) in ranges.iter().flat_map(|old| ranges.iter().map(move |new| (old, new))) {
        let flash = Flash::erased();
        let mut outbox = finish(Outbox::open(flash.clone(), old.clone(), &mut record, 1)).unwrap();
        finish(outbox.push(b"reading")).unwrap();
        let before = flash.bytes().clone();
        let opened = finish(Outbox::open(flash.clone(), new.clone(), &mut record, 2));
        let expected = if old == new { Ok(1) } else { Err(Error::Unreadable) };
        assert_eq!(opened.map(|outbox| outbox.pending()), expected, "{old:?} to {new:?}");
        assert_eq!(*flash.bytes(), before);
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
    // In words this long, a page has no room for two ledgers.
    assert_eq!(finish(open(&Flash::<32>::default(), &mut record, 1)).unwrap_err(), Error::Range);
}

#[test]
fn odd_records_are_refused_or_numbered_past() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut byte = || random.choice([0, 1, 2, 2, 0xff, 0xff, b'x', b'\n']).unwrap();
        flash::check_records(&(0..66).map(|_| byte()).collect::<Vec<_>>());
    }
    flash::check_records(b"\x02\xff\xff\xff\xff\xff\xff\xff\xff");
    flash::check_records(b"\x02\0\0\0\0\0\0\0\x09nine\n\x02\0\0\0\0\0\0\0\x02two");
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
