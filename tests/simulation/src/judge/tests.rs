//! Short fixed histories, so that no change to the judge can leave it blind.

use super::judge;
use crate::Check;
use crate::history::{Fate, Finding, Look, Wish};
use crate::workload::Kind;
use crate::world::World;

/// Calls on one queue, one after another.
struct Story(World);

impl Story {
    fn begin(&mut self) -> usize {
        self.0.history.new_unit(None)
    }

    fn end(&mut self, unit: usize, fate: Fate) {
        let (began, ended) = (self.0.moment(), self.0.moment());
        let unit = &mut self.0.history.units[unit];
        (unit.fate, unit.commit_began, unit.end_began, unit.ended) = (fate, began, began, ended);
    }

    fn put_in(&mut self, unit: usize, priority: i32) -> usize {
        let message = self.0.new_message(None, 0, Kind { priority, is_persistent: true }, 0);
        self.0.history.messages[message].unit = unit;
        message
    }

    fn put(&mut self, priority: i32, fate: Fate) -> usize {
        let unit = self.begin();
        let message = self.put_in(unit, priority);
        self.end(unit, fate);
        message
    }

    fn look(&mut self, link: Option<usize>, finding: Finding) {
        let (began, ended, queue, wish) = (self.0.moment(), self.0.moment(), Some(0), Wish::First);
        self.0.history.looks.push(Look { began, ended, link, queue, wish, finding, slack: None });
    }

    fn hold(&mut self, message: usize) -> usize {
        let unit = self.begin();
        self.look(None, Finding::Taken { message, unit });
        unit
    }

    fn take(&mut self, message: usize) {
        let unit = self.hold(message);
        self.end(unit, Fate::Done);
    }

    fn get_in_doubt(&mut self) {
        let link = self.0.dial().unwrap();
        self.look(Some(link), Finding::Broken { is_in_doubt: true });
        self.0.links[link].closed_at = self.0.moment();
    }
}

fn broken_promise(tell: impl FnOnce(&mut Story)) -> Option<Check> {
    let mut story = Story(World::new(0, None));
    story.0.server = crate::world::Health::Well;
    tell(&mut story);
    judge(&story.0.history, &story.0.links).err().map(|violation| violation.check)
}

#[test]
fn a_message_is_taken_as_often_as_its_put_was_done() {
    for (fate, expected) in [
        (Fate::Done, [Some(Check::NothingLost), None, Some(Check::NothingDoubled)]),
        (Fate::InDoubt, [None, None, Some(Check::NothingDoubled)]),
        (Fate::NotDone, [None, Some(Check::TrueOutcome), Some(Check::TrueOutcome)]),
    ] {
        let take = |times| {
            broken_promise(|story| {
                let message = story.put(0, fate);
                (0..times).for_each(|_| story.take(message));
            })
        };
        assert_eq!([0, 1, 2].map(take), expected, "{fate:?}");
    }
}

#[test]
fn a_get_in_doubt_excuses_one_loss_and_none_after_its_connection() {
    let lose = |before, after| {
        broken_promise(|story| {
            (0..before).for_each(|_| _ = story.put(0, Fate::Done));
            story.get_in_doubt();
            (0..after).for_each(|_| _ = story.put(0, Fate::Done));
        })
    };
    let lost = Some(Check::NothingLost);
    assert_eq!([lose(1, 0), lose(2, 0), lose(0, 1)], [None, lost, lost]);
}

#[test]
fn messages_come_by_priority_and_then_by_age() {
    let take = |priorities: [i32; 2], order: [usize; 2]| {
        broken_promise(|story| {
            let messages = priorities.map(|priority| story.put(priority, Fate::Done));
            order.into_iter().for_each(|index| story.take(messages[index]));
        })
    };
    assert_eq!([take([0, 0], [0, 1]), take([0, 1], [1, 0])], [None; 2]);
    assert_eq!([take([0, 0], [1, 0]), take([0, 1], [0, 1])], [Some(Check::InOrder); 2]);
    let overlooked = broken_promise(|story| {
        let message = story.put(0, Fate::Done);
        story.look(None, Finding::Nothing);
        story.take(message);
    });
    assert_eq!(overlooked, Some(Check::InOrder));
}

#[test]
fn nobody_sees_what_an_open_unit_has_put_or_got() {
    let put = broken_promise(|story| {
        let unit = story.begin();
        let message = story.put_in(unit, 0);
        story.take(message);
        story.end(unit, Fate::Done);
    });
    let got = broken_promise(|story| {
        let message = story.put(0, Fate::Done);
        let unit = story.hold(message);
        story.take(message);
        story.end(unit, Fate::NotDone);
    });
    assert_eq!([put, got], [Some(Check::Isolated); 2]);
}

#[test]
fn a_move_in_doubt_leaves_its_message_in_one_place() {
    let find = |places: &[usize]| {
        broken_promise(|story| {
            let original = story.put(0, Fate::Done);
            let unit = story.hold(original);
            let messages = [original, story.put_in(unit, 0)];
            story.end(unit, Fate::InDoubt);
            places.iter().for_each(|&place| story.take(messages[place]));
        })
    };
    assert_eq!([find(&[0]), find(&[1])], [None; 2]);
    assert_eq!([find(&[]), find(&[0, 1])], [Some(Check::Atomic); 2]);
}
