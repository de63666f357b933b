//! The outbox: its limits, its conflicts, and flash that decays or wears out.

use mqlet_core::client::{Cause, Connect};
use mqlet_core::mqi::{Md, Reason};
use mqlet_embedded::outbox::{self, Conflict};
use mqlet_embedded::{MIN_BUFFER_LEN, Run};
use mqlet_tests::flash::{self, Flash, PowerCut};

use super::world::*;

pub type Outbox<'b, const WORD: usize = 4> = outbox::Outbox<'b, Flash<WORD>>;
pub type Error = outbox::Error<PowerCut>;

pub async fn open<'b, const WORD: usize>(
    flash: &Flash<WORD>,
    record: &'b mut [u8],
    epoch: u64,
) -> Result<Outbox<'b, WORD>, Error> {
    Outbox::open(flash.clone(), 0..flash::SIZE as u32, record, epoch).await
}

pub async fn send_all<const WORD: usize>(
    client: &mut impl Run,
    outbox: &mut Outbox<'_, WORD>,
) -> Result<(), Error> {
    let mut connect = Connect::new(&CONFIG);
    client.run(&mut connect).await?;
    outbox.resume(client, &connect.peer, &ROUTE).await?;
    while outbox.pending() != 0 {
        outbox.send(client, &Md::new(), 3).await?;
    }
    Ok(())
}

pub fn deliver_over<const WORD: usize>(
    link: Link,
    world: &World,
    outbox: &mut Outbox<'_, WORD>,
) -> Result<(), Error> {
    finish(send_all(&mut Blocking::new(link, world.clone(), &mut [0; MIN_BUFFER_LEN]), outbox))
}

pub fn deliver<const WORD: usize>(
    world: &World,
    outbox: &mut Outbox<'_, WORD>,
) -> Result<(), Error> {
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
fn no_bit_that_flips_in_an_idle_outbox_makes_the_marker_skip_new_messages() {
    // One bit of each word.
    for at in (0..flash::SIZE).step_by(4) {
        let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
        let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
        for number in 1..=2 {
            finish(outbox.push(&[number])).unwrap();
            deliver(&world, &mut outbox).unwrap();
        }
        flash.bytes()[at] ^= 1;
        let mut outbox = finish(open(&flash, &mut record, 2)).unwrap();
        // A bit in the free space spoils one write.
        if finish(outbox.push(&[3])) == Err(Error::Worn) && finish(outbox.last()) == Ok(2) {
            finish(outbox.push(&[3])).unwrap();
        }
        let result = deliver(&world, &mut outbox).or_else(|_| deliver(&world, &mut outbox));
        assert_eq!(result, Ok(()), "at {at}");
        assert_eq!(world.drain(&QUEUE), [[1], [2], [3]], "at {at}");
    }
}

#[test]
fn messages_erased_from_under_an_old_ledger_make_the_marker_skip_nothing() {
    let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
    let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
    let mut old = Vec::new();
    for number in 1..=2 {
        old = flash.bytes().clone();
        finish(outbox.push(&[number])).unwrap();
        deliver(&world, &mut outbox).unwrap();
    }
    old[2 * flash::PAGE..].fill(0xff);
    *flash.bytes() = old;
    let mut outbox = finish(open(&flash, &mut record, 2)).unwrap();
    finish(outbox.push(&[3])).unwrap();
    deliver(&world, &mut outbox).unwrap();
    assert_eq!(world.drain(&QUEUE), [[1], [2], [3]]);
}

#[test]
fn a_message_that_worn_flash_does_not_hold_is_not_taken() {
    let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
    let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
    flash.bytes()[2 * flash::PAGE + 30] = 0;
    assert_eq!(finish(outbox.push(&[1; 20])), Err(Error::Worn));
    assert_eq!(finish(outbox.push(&[1; 20])), Ok(1));
    deliver(&world, &mut outbox).unwrap();
    assert_eq!(world.drain(&QUEUE), [[1; 20]]);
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
