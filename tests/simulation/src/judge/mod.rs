//! Checks a history. The server acts on a call at some unknown point while it runs, so each check
//! objects only to what no order of those points could explain.

use crate::history::{Fate, Finding, History, Look, Message, Moment, Wish};
use crate::network::Link;
use crate::{Check, Tally, Violation};

macro_rules! ensure {
    ($check:ident, $condition:expr, $($text:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(Violation { check: Check::$check, text: format!($($text)*) });
        }
    };
}

#[cfg(test)]
mod tests;

type Verdict = Result<(), Violation>;

/// Counts the messages by what became of them, which shows how many the checks have held to account.
pub fn judge(history: &History, links: &[Link]) -> Result<Tally, Violation> {
    let mut judge = Judge::new(history, links);
    for message in 0..history.messages.len() {
        judge.check_sightings(message)?;
    }
    judge.check_losses()?;
    history.looks.iter().try_for_each(|look| judge.check_order(look))?;
    let mut tally = Tally::default();
    for message in 0..history.messages.len() {
        *tally.0.entry(("message", judge.end_of(message))).or_default() += 1;
    }
    Ok(tally)
}

struct Sighting<'a> {
    look: &'a Look,
    /// The unit that took the message; `None` for a browse.
    taker: Option<usize>,
}

struct Judge<'a> {
    history: &'a History,
    links: &'a [Link],
    /// For each message.
    sightings: Vec<Vec<Sighting<'a>>>,
    /// For each unit. One in doubt gets the fate that its messages reveal, if they do.
    fates: Vec<Fate>,
    /// The gets that may have held an unknown message, and until when.
    shadows: Vec<(&'a Look, Moment)>,
}

impl<'a> Judge<'a> {
    fn new(history: &'a History, links: &'a [Link]) -> Self {
        let mut sightings: Vec<_> = history.messages.iter().map(|_| Vec::new()).collect();
        let mut shadows = Vec::new();
        for look in &history.looks {
            match look.finding {
                Finding::Nothing => {}
                Finding::Browsed(message) => {
                    sightings[message].push(Sighting { look, taker: None })
                }
                Finding::Taken { message, unit } => {
                    sightings[message].push(Sighting { look, taker: Some(unit) });
                }
                Finding::Failed => shadows.push((look, look.ended)),
                Finding::Broken { .. } => {
                    shadows.extend(look.link.map(|link| (look, links[link].closed_at)));
                }
            }
        }
        let fates = history.units.iter().map(|unit| unit.fate).collect();
        Self { history, links, sightings, fates, shadows }
    }

    /// A unit may get what it has put, and then there is no such message for anyone else.
    fn is_taken_back(&self, message: usize) -> bool {
        let unit = self.history.messages[message].unit;
        self.sightings[message].iter().any(|sighting| sighting.taker == Some(unit))
    }

    fn check_sightings(&mut self, message: usize) -> Verdict {
        let (units, putter) = (&self.history.units, self.history.messages[message].unit);
        let sightings = &self.sightings[message];
        if self.is_taken_back(message) {
            ensure!(
                NothingDoubled,
                sightings.len() == 1,
                "u{putter} took m{message} back, in vain"
            );
            return Ok(());
        }
        let mut revealed = Vec::new();
        for (index, Sighting { look, taker }) in sightings.iter().enumerate() {
            let (at, unit) = (look.ended.tick, &units[putter]);
            let is_early = look.ended < unit.commit_began;
            ensure!(
                Isolated,
                !is_early,
                "m{message} was seen at #{at}, before u{putter} committed"
            );
            let is_undone = unit.fate == Fate::NotDone;
            ensure!(
                TrueOutcome,
                !is_undone,
                "m{message} was seen at #{at}; u{putter} was not done"
            );
            revealed.push((putter, Fate::Done));

            let Some(taker) = *taker else { continue };
            let unit = &units[taker];
            let kept_until = unit.link.map_or(Moment::NEVER, |link| self.links[link].kept_until);
            for (_, other) in sightings.iter().enumerate().filter(|other| other.0 != index) {
                let is_kept = other.taker.is_some_and(|other| units[other].fate == Fate::Done);
                if other.look.began < look.ended && !is_kept {
                    continue;
                }
                let again = other.look.ended.tick;
                ensure!(
                    NothingDoubled,
                    unit.fate != Fate::Done,
                    "u{taker} got m{message} for good at #{at}, and it was seen at #{again}"
                );
                ensure!(
                    Isolated,
                    other.look.ended > unit.end_began.min(kept_until),
                    "u{taker} held m{message} from #{at}, and it was seen at #{again}"
                );
                revealed.push((taker, Fate::NotDone));
            }
        }
        for (unit, fate) in revealed {
            let known = std::mem::replace(&mut self.fates[unit], fate);
            let agrees = known == fate || known == Fate::InDoubt;
            ensure!(Atomic, agrees, "u{unit} took effect only in part, as m{message} shows");
        }
        Ok(())
    }

    fn must_last(&self, number: usize) -> bool {
        let message = &self.history.messages[number];
        !message.is_unconfirmed
            && (message.is_persistent || message.put_began > self.history.last_crash)
            && !self.is_taken_back(number)
    }

    /// The units that got a message and may have committed.
    fn consumers(&self, message: usize) -> impl Iterator<Item = usize> {
        let takers = self.sightings[message].iter().filter_map(|sighting| sighting.taker);
        takers.filter(|&unit| self.fates[unit] != Fate::NotDone)
    }

    fn end_of(&self, message: usize) -> &'static str {
        let is_put = self.fates[self.history.messages[message].unit] == Fate::Done;
        match self
            .consumers(message)
            .map(|unit| self.fates[unit])
            .min_by_key(|&it| it != Fate::Done)
        {
            Some(Fate::Done) => "delivered once",
            Some(_) => "got in a unit in doubt",
            None if !is_put => "never committed",
            None if self.must_last(message) => "excused by a get in doubt",
            None => "not bound to last",
        }
    }

    /// Each get in doubt excuses the loss of one message, from its queue and its connection's time.
    fn check_losses(&self) -> Verdict {
        let History { messages, looks, units, .. } = self.history;
        let is_blind = |look: &&Look| matches!(look.finding, Finding::Broken { is_in_doubt: true });
        let mut excuses: Vec<_> = looks.iter().filter(is_blind).collect();
        // The latest first, since an excuse for one would do for any before it on that queue.
        let lasting = || (0..messages.len()).rev().filter(|&message| self.must_last(message));
        for message in lasting().filter(|&message| self.consumers(message).next().is_none()) {
            let Message { unit, queue, put_began, .. } = messages[message];
            if self.fates[unit] == Fate::Done {
                let is_in_time =
                    |get: &Look| get.link.is_none_or(|link| put_began < self.links[link].closed_at);
                let find =
                    |queue| excuses.iter().position(|get| get.queue == queue && is_in_time(get));
                let excuse = find(Some(queue)).or(find(None));
                let is_excused = excuse.map(|index| excuses.remove(index)).is_some();
                let was_told = units[unit].fate == Fate::Done;
                ensure!(Atomic, is_excused || was_told, "u{unit} committed without m{message}");
                ensure!(NothingLost, is_excused, "m{message} of u{unit} is gone");
            }
        }
        // With both its puts and its gets gone, a unit has lost a message whichever way it ended.
        for unit in (0..units.len()).filter(|&unit| self.fates[unit] == Fate::InDoubt) {
            let has_put = lasting().any(|message| messages[message].unit == unit);
            let has_got = lasting().any(|message| self.consumers(message).eq([unit]));
            let is_sound = !(has_put && has_got) || excuses.pop().is_some();
            ensure!(Atomic, is_sound, "the gets of u{unit} took effect, and its puts did not");
        }
        Ok(())
    }

    /// By when a message was surely committed.
    fn visible_at(&self, message: usize) -> Moment {
        let unit = &self.history.units[self.history.messages[message].unit];
        let seen = self.sightings[message].iter().map(|sighting| sighting.look.ended);
        seen.chain([unit.ended]).fold(self.history.settled_at, Moment::min)
    }

    /// By when a unit had surely let go of its gets, if it ever did.
    fn released_at(&self, unit: usize) -> Moment {
        let unit = &self.history.units[unit];
        let closed = unit.link.map_or(Moment::NEVER, |link| self.links[link].closed_at);
        unit.ended.min(closed).min(self.history.settled_at)
    }

    /// Whether nothing but `look` can have held `message` between `from` and the end of `look`.
    fn is_free(&self, message: usize, from: Moment, look: &Look) -> bool {
        let queue = self.history.messages[message].queue;
        let overlaps = |other: &Look, until| other.began < look.ended && until > from;
        let is_held = self.sightings[message].iter().any(|Sighting { look: other, taker }| {
            other.began != look.began
                && taker
                    .is_some_and(|unit| overlaps(other, self.released_at(unit).max(other.ended)))
        });
        let is_shadowed = self.shadows.iter().any(|(other, until)| {
            other.queue.is_none_or(|other| other == queue) && overlaps(other, *until)
        });
        // A get from several queues passes over one that is inhibited.
        let is_hidden = look.queue.is_none() && self.history.inhibited_at < look.ended;
        !(is_held || is_shadowed || is_hidden)
    }

    fn is_ahead(&self, first: usize, second: usize) -> bool {
        let (one, other) = (&self.history.messages[first], &self.history.messages[second]);
        let is_older = (one.sender == other.sender && first < second)
            || one.put_ended.min(self.visible_at(first)) < other.put_began;
        one.queue == other.queue && (one.priority, is_older) > (other.priority, false)
    }

    fn check_order(&self, look: &Look) -> Verdict {
        let found = match look.finding {
            Finding::Nothing => None,
            Finding::Browsed(message) | Finding::Taken { message, .. } => Some(message),
            Finding::Failed | Finding::Broken { .. } => return Ok(()),
        };
        let at = look.ended.tick;
        for (number, message) in self.history.messages.iter().enumerate() {
            let is_wished = match look.wish {
                Wish::First => true,
                Wish::FirstLogical => message.follows.is_none(),
                Wish::This(wanted) => number == wanted,
                Wish::Next => return Ok(()),
            };
            let is_wished = is_wished && look.queue.is_none_or(|queue| queue == message.queue);
            if found == Some(number) {
                ensure!(InOrder, is_wished, "the get at #{at} did not ask for m{number}");
                let from = self.visible_at(number).max(look.began);
                let waited = look.ended.millis.saturating_sub(from.millis);
                let is_late = look.slack.is_some_and(|slack| waited > slack)
                    && self.is_free(number, from, look);
                ensure!(InTime, !is_late, "m{number} waited {waited} ms for the get at #{at}");
            } else if is_wished
                && self.sightings[number].iter().any(|later| later.look.began > look.ended)
                && self.visible_at(number) < look.began
                && found.is_none_or(|found| self.is_ahead(number, found))
            {
                let is_missed = self.is_free(number, look.began, look);
                ensure!(InOrder, !is_missed, "the get at #{at} passed over m{number}");
            }
        }
        Ok(())
    }
}
