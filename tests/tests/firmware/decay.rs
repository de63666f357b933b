//! The outbox in flash that decays, wears out, or reads differently from one time to the next.

use mqlet_core::mqi::{Md, Reason};
use mqlet_tests::flash::{self, Flash, PowerCut};

use super::outbox::{Error, Outbox, deliver, open};
use super::world::*;

/// The place of a byte in the record of the message `[number; 8]`.
fn place(flash: &Flash, number: u8) -> usize {
    flash.bytes().windows(8).rposition(|bytes| bytes == [number; 8]).unwrap() + 4
}

fn push(outbox: &mut Outbox<'_>, number: u8) -> u64 {
    // A bit in the free space spoils one write.
    let last = finish(outbox.last()).or_else(|_| finish(outbox.last())).unwrap();
    if finish(outbox.push(&[number; 8])) == Err(Error::Worn) && finish(outbox.last()) == Ok(last) {
        finish(outbox.push(&[number; 8])).unwrap();
    }
    finish(outbox.last()).unwrap()
}

/// Delivers what can be, and gives the numbers that arrive and those that are reported as lost.
fn settle(world: &World, outbox: &mut Outbox<'_>) -> (Vec<u64>, Vec<u64>) {
    let mut lost = Vec::new();
    for _ in 0..4 {
        match deliver(world, outbox) {
            Ok(()) => return (world.drain(&QUEUE).iter().map(|it| it[0].into()).collect(), lost),
            Err(Error::Lost { first, count }) => lost.extend(first..first + count),
            Err(error) => assert_eq!(error, Error::Worn),
        }
    }
    panic!("it never settles");
}

#[test]
fn whichever_messages_decay_are_reported_with_or_without_a_restart() {
    for (choice, restarts) in (0..8).flat_map(|choice| [(choice, false), (choice, true)]) {
        let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
        let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
        (1..=3).for_each(|number| _ = push(&mut outbox, number));
        let (bad, good): (Vec<u64>, _) =
            (1..=4).partition(|number| choice >> (number - 1) & 1 == 1);
        for &number in &bad {
            let at = place(&flash, number as u8);
            flash.bytes()[at] = 0;
        }
        if restarts {
            outbox = finish(open(&flash, &mut record, 2)).unwrap();
        }
        assert_eq!(push(&mut outbox, 4), 4);
        assert_eq!(settle(&world, &mut outbox), (good, bad));
    }
}

#[test]
fn a_push_that_is_cut_short_is_reported_as_lost_exactly_if_it_was_said_to_be_taken() {
    let mut seen = [false; 2];
    for steps in 0.. {
        let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
        let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
        flash.cut_power_after(Some(steps));
        let result = finish(outbox.push(&[1; 8]));
        flash.cut_power_after(None);
        let last = finish(finish(open(&flash, &mut record, 2)).unwrap().last()).unwrap();
        if last == 1 {
            let at = place(&flash, 1);
            flash.bytes()[at] = 0;
        }
        let mut outbox = finish(open(&flash, &mut record, 3)).unwrap();
        assert_eq!(settle(&world, &mut outbox), (vec![], (1..=last).collect()), "{steps} steps");
        match result {
            Err(Error::Flash(PowerCut)) => seen[last as usize] = true,
            result => return assert_eq!((result, last, seen), (Ok(1), 1, [true; 2])),
        }
    }
}

#[test]
fn a_message_that_decays_after_its_commit_does_not_make_the_marker_skip_the_next() {
    let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
    let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
    push(&mut outbox, 1);
    deliver(&world, &mut outbox).unwrap();
    push(&mut outbox, 2);
    // The commit is made, and the ledger never hears of it.
    flash.cut_power_after(Some(0));
    assert_eq!(deliver(&world, &mut outbox), Err(Error::Flash(PowerCut)));
    flash.cut_power_after(None);
    let at = place(&flash, 2);
    flash.bytes()[at] = 0;
    let mut outbox = finish(open(&flash, &mut record, 2)).unwrap();
    push(&mut outbox, 3);
    assert_eq!(settle(&world, &mut outbox), (vec![1, 2, 3], vec![]));
}

/// An outbox that has taken `count` messages, and delivered the first two if it has them.
fn busy(count: u8) -> (World, Flash) {
    let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
    let mut outbox = finish(open(&flash, &mut record, 1)).unwrap();
    for number in 1..=count {
        push(&mut outbox, number);
        if number == 2 {
            deliver(&world, &mut outbox).unwrap();
        }
    }
    (world, flash)
}

#[test]
fn no_bit_that_flips_in_a_busy_outbox_costs_more_than_one_message_or_goes_unreported() {
    // The counts leave the ledger as it was made, and its page at each stage of filling up.
    for (at, count) in (0..flash::SIZE).step_by(3).zip([1, 9, 10, 11, 12].into_iter().cycle()) {
        let ((world, flash), mut record) = (busy(count), [0; 64]);
        flash.bytes()[at] ^= 1 << (at % 8);
        let mut outbox = finish(open(&flash, &mut record, 2)).unwrap();
        let last = push(&mut outbox, count + 1);
        let (arrived, lost) = settle(&world, &mut outbox);
        assert!(last == u64::from(count) + 1 && lost.len() <= 1, "at {at}");
        assert_eq!(arrived, Vec::from_iter((1..=last).filter(|it| !lost.contains(it))), "at {at}");
    }
}

#[test]
fn the_messages_of_pages_that_are_wiped_are_reported() {
    for pages in [2..3, 3..4, 4..5, 3..5, 2..5] {
        let ((world, flash), mut record) = (busy(20), [0; 64]);
        flash.bytes()[pages.start * flash::PAGE..pages.end * flash::PAGE].fill(0xff);
        let mut outbox = finish(open(&flash, &mut record, 2)).unwrap();
        let (arrived, lost) = settle(&world, &mut outbox);
        assert_eq!(arrived, Vec::from_iter((1..=20).filter(|it| !lost.contains(it))), "{pages:?}");
        // A page holds eight.
        assert!(lost.len() <= 8 * pages.len(), "{pages:?}: {lost:?}");
        push(&mut outbox, 21);
        assert_eq!(settle(&world, &mut outbox), (vec![21], vec![]), "{pages:?}");
    }
}

/// Leaves a record of `[9; 8]` under number 2 that reads wrong, and gives a way to make it read right.
fn leave_ghost(flash: &Flash) -> impl Fn() {
    let mut record = [0; 64];
    let mut outbox = finish(open(flash, &mut record, 1)).unwrap();
    push(&mut outbox, 1);
    let map = flash.bytes()[..2 * flash::PAGE].to_vec();
    push(&mut outbox, 9);
    flash.bytes()[..map.len()].copy_from_slice(&map);
    let at = place(flash, 9);
    flash.bytes()[at] = 0x0b;
    move || flash.bytes()[at] = 9
}

#[test]
fn a_torn_record_that_later_reads_right_never_takes_the_place_of_a_message() {
    for most in 1..=3 {
        let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
        let appear = leave_ghost(&flash);
        let mut outbox = finish(open(&flash, &mut record, 2)).unwrap();
        assert_eq!(push(&mut outbox, 2), 2);
        appear();
        world.session(|client, peer| {
            finish(outbox.resume(client, peer, &ROUTE)).unwrap();
            let error = (0..3).find_map(|_| finish(outbox.send(client, &Md::new(), most)).err());
            assert!(matches!(error, Some(Error::Call(it)) if it.reason == Reason::BACKED_OUT));
            // Going on regardless must be safe too.
            (0..2).for_each(|_| _ = finish(outbox.send(client, &Md::new(), most)));
        });
        assert_eq!(settle(&world, &mut outbox), (vec![1, 2], vec![]));
    }
}

#[test]
fn a_torn_record_that_later_reads_right_does_not_use_up_the_next_number() {
    let (world, flash, mut record) = (World::new(), Flash::erased(), [0; 64]);
    let appear = leave_ghost(&flash);
    let mut outbox = finish(open(&flash, &mut record, 2)).unwrap();
    appear();
    assert_eq!(settle(&world, &mut outbox), (vec![1], vec![]));
    push(&mut outbox, 2);
    assert!(deliver(&world, &mut outbox).is_err());
    assert_eq!(settle(&world, &mut outbox), (vec![2], vec![]));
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
