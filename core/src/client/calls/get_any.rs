//! A get from whichever of several queues has a message.
//!
//! It takes with gets that do not wait, one queue after another. When all are empty it waits by
//! [browsing](super::watch), which removes nothing, and then goes round again.
//!
//! Its gets are in logical order, which hides a group whose first message is gone. So now and then
//! an empty round is followed by a *sweep*, a round of plain gets. It is rare because nothing tells
//! such a group from one that a rival consumer is still reading.

use super::watch::{self, Watch};
use super::{Get, Object};
use crate::client::call::CallResult;
use crate::client::time::NEVER;
use crate::client::{Call, Cause, Error, Instant, Machine, Sink};
use crate::layout::{Reader, Writer};
use crate::mqi::{GetOptions, Gmo, Md, Persistence, Reason, UNLIMITED};

/// Some open queues, each opened for both input and browsing.
pub trait Queues {
    /// How many.
    fn count(&self) -> usize;

    /// One of them, counting from 0.
    fn queue(&mut self, index: usize) -> Option<&mut Object>;
}

impl Queues for &mut [Object] {
    fn count(&self) -> usize {
        self.len()
    }

    fn queue(&mut self, index: usize) -> Option<&mut Object> {
        self.get_mut(index)
    }
}

/// When queues that are deleted, closed or inhibited end a [`GetAny`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum StopWhen {
    /// As soon as one is.
    #[default]
    Any,
    /// Only once all are.
    All,
}

/// Whose turn it is among a set of queues. Keep it with them, from one [`GetAny`] to the next.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rotation {
    stop_when: StopWhen,
    turn: usize,
    /// Whether a message group on the queue in turn is unfinished.
    is_in_group: bool,
    /// When that group loses its turn, if no more of it comes.
    group_ends: Instant,
    next_sweep: Instant,
    /// The next call is the first on a new connection.
    is_reconnected: bool,
    checkpoint: Option<Checkpoint>,
    source: Option<usize>,
    stage: Stage,
    /// How many queues this round has tried, and how many of those were unavailable.
    tried: usize,
    unavailable: usize,
    /// How many looks in a row have found a message, since the call began.
    alarms: u8,
    wait_ends: Instant,
    watch: Watch,
}

/// Where a backout puts the queue manager's place in a group, and so ours.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Checkpoint {
    unit: u8,
    /// The queue whose group was unfinished before that unit of work's first message.
    group: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Stage {
    #[default]
    Take,
    /// Taking in physical order.
    Sweep,
    /// Browsing every queue at once.
    Watch,
    /// Browsing one queue for a moment, on a channel that allows only one get at a time.
    Poll,
}

/// The longest that a message waits unnoticed while another queue is polled, in milliseconds.
const POLL_SLICE: u32 = 100;

/// How long the rest of a group may wait for a consumer, and a consumer for it, in milliseconds.
const GROUP_PATIENCE: u64 = 180_000;

/// After so many, a get waits on the queue that raised them. A browse may see a message that no get
/// takes, as on a handle that another call has left inside a group, and the call must not spin.
const MOST_FALSE_ALARMS: u8 = 8;

/// Options that name one queue's cursor or lock.
const FOR_ONE_QUEUE: GetOptions =
    GetOptions::LEAVES_MESSAGE.union(GetOptions::MSG_UNDER_CURSOR).union(GetOptions::LOCK);

impl Rotation {
    /// Starts with the first queue.
    pub fn new(stop_when: StopWhen) -> Self {
        Self { stop_when, ..Self::default() }
    }

    /// Starts over on a new connection. It looks for the rest of a group only after three minutes,
    /// since the old connection may yet back out the start.
    pub fn reconnected(&mut self) {
        *self = Self { is_reconnected: true, ..Self::new(self.stop_when) };
    }

    /// The queue that the last message or error came from; `None` if the error belongs to no queue.
    pub fn source(&self) -> Option<usize> {
        self.source
    }

    /// The queue whose group was unfinished at the end of the last get.
    pub fn unfinished(&self) -> Option<usize> {
        self.is_in_group.then_some(self.turn)
    }

    fn start_round(&mut self, stage: Stage) {
        (self.stage, self.tried, self.unavailable) = (stage, 0, 0);
    }

    fn pass_turn(&mut self, count: usize) {
        self.turn = if self.turn + 1 < count { self.turn + 1 } else { 0 };
    }

    fn wait_left(&self, machine: &Machine) -> u32 {
        let left = self.wait_ends.millis_since(machine.timers.now());
        if machine.is_interrupted { 0 } else { left.min(i32::MAX as u64) as u32 }
    }

    /// Catches up with a commit or a backout since the last message.
    fn follow_unit_of_work(&mut self, machine: &Machine) {
        let Some(Checkpoint { unit, group }) = self.checkpoint else { return };
        let Some(is_committed) = machine.endings.was_committed(unit) else { return };
        self.checkpoint = None;
        if !is_committed {
            (self.is_in_group, self.turn) = (group.is_some(), group.unwrap_or(self.turn));
        }
    }

    fn after_message(&mut self, machine: &Machine, md: &Md, gmo: &Gmo, count: usize) {
        let is_syncpoint = gmo.options().contains(GetOptions::SYNCPOINT)
            || (gmo.options().contains(GetOptions::SYNCPOINT_IF_PERSISTENT)
                && md.persistence() == Persistence::PERSISTENT);
        if is_syncpoint {
            let group = self.unfinished();
            self.checkpoint.get_or_insert(Checkpoint { unit: machine.endings.unit, group });
        }
        self.is_in_group = gmo.group_status() == "G" || gmo.segment_status() == "S";
        self.group_ends = patience_ends(machine);
        if !self.is_in_group {
            self.pass_turn(count);
        }
    }
}

fn patience_ends(machine: &Machine) -> Instant {
    Instant(machine.timers.now().0.saturating_add(GROUP_PATIENCE))
}

/// How long it is until `time`, which never comes for a caller who asks for logical order.
fn patience_left(machine: &Machine, gmo: &Gmo, time: Instant) -> u32 {
    let left = time.millis_since(machine.timers.now()).min(GROUP_PATIENCE);
    if gmo.options().contains(GetOptions::LOGICAL_ORDER) { NEVER } else { left as u32 }
}

/// Gets one message from any of several queues. [`Rotation::source`] then says which.
///
/// Queues take turns, so a busy one cannot starve another. Messages come in logical order, and once
/// a group has begun the call stays on its queue until the group ends, or a backout undoes its
/// beginning. If that queue is deleted or closed meanwhile, the call fails once and the others go
/// on. Waiting moves the queues' browse cursors.
///
/// A group that an earlier connection began goes on once the queues have nothing else. A new
/// [`Rotation`] looks for one at once, and then every three minutes. A group of which nothing comes
/// for that long loses its turn. With [`GetOptions::LOGICAL_ORDER`] neither happens, so consumers
/// that share a queue never split a group.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct GetAny<'a, Q, S> {
    queues: Q,
    rotation: &'a mut Rotation,
    md: &'a mut Md,
    gmo: &'a mut Gmo,
    /// Where the message data goes.
    pub data: S,
}

impl<'a, Q: Queues, S: Sink> GetAny<'a, Q, S> {
    /// As [`Get::new`]. `md` and `gmo` are raised to version 2 if they are older.
    pub fn new(
        queues: Q,
        rotation: &'a mut Rotation,
        md: &'a mut Md,
        gmo: &'a mut Gmo,
        data: S,
    ) -> Self {
        Self { queues, rotation, md, gmo, data }
    }

    /// Says whether the call may go ahead.
    fn prepare(&mut self, machine: &mut Machine) -> bool {
        self.rotation.follow_unit_of_work(machine);
        if core::mem::take(&mut self.rotation.is_reconnected) {
            self.rotation.next_sweep = patience_ends(machine);
        }
        let options = self.gmo.options();
        let wait = if options.contains(GetOptions::WAIT) { self.gmo.wait_interval() } else { 0 };
        let reason = if options.intersects(FOR_ONE_QUEUE) {
            Reason::OPTIONS_ERROR
        } else if wait < UNLIMITED {
            Reason::WAIT_INTERVAL_ERROR
        } else if self.rotation.turn >= self.queues.count() {
            Reason::HOBJ_ERROR
        } else {
            let wait = u64::try_from(wait).unwrap_or(u64::MAX);
            self.rotation.wait_ends = Instant(machine.timers.now().0.saturating_add(wait));
            self.rotation.alarms = 0;
            self.rotation.start_round(Stage::Take);
            self.md.set_version(self.md.version().max(2));
            self.gmo.set_version(self.gmo.version().max(2));
            return true;
        };
        machine.refuse(reason);
        false
    }

    /// Lends `act` the get that this stage makes on the queue in turn.
    fn with_get(&mut self, machine: &mut Machine, act: impl FnOnce(&mut dyn Call, &mut Machine)) {
        let Some(queue) = self.queues.queue(self.rotation.turn) else {
            return machine.refuse(Reason::HOBJ_ERROR);
        };
        let (options, wait) = (self.gmo.options(), self.gmo.wait_interval());
        let left = self.rotation.wait_left(machine);
        if self.rotation.stage == Stage::Poll {
            let (mut md, mut gmo) = (self.md.clone(), self.gmo.clone());
            gmo.set_options(watch::browse_options(options) | GetOptions::WAIT)
                .set_wait_interval(left.min(POLL_SLICE) as i32);
            return act(&mut Get::new(queue, &mut md, &mut gmo, [0; 0]), machine);
        }
        let mut taking = options;
        if self.rotation.stage == Stage::Take && !queue.has_left_group {
            taking |= GetOptions::LOGICAL_ORDER;
        }
        // The rest of a group can come from one queue only, so an ordinary wait serves.
        let is_wary = self.rotation.alarms > MOST_FALSE_ALARMS && self.rotation.tried == 0;
        taking.set(GetOptions::WAIT, self.rotation.is_in_group || is_wary);
        let left = left.min(match is_wary {
            true => POLL_SLICE,
            false => patience_left(machine, self.gmo, self.rotation.group_ends),
        });
        self.gmo.set_options(taking).set_wait_interval(left as i32);
        act(&mut Get::new(queue, self.md, self.gmo, &mut self.data), machine);
        self.gmo.set_options(options).set_wait_interval(wait);
    }

    /// Decides what follows a get that took nothing.
    fn after_miss(&mut self, machine: &Machine, error: Error) -> Option<CallResult> {
        let (rotation, count) = (&mut *self.rotation, self.queues.count());
        let is_empty = error.reason == Reason::NO_MSG_AVAILABLE;
        let is_unavailable = watch::means_unavailable(error.reason);
        let leaves_group = is_empty
            && rotation.is_in_group
            && patience_left(machine, self.gmo, rotation.group_ends) == 0;
        rotation.is_in_group &= !leaves_group;
        if let Some(queue) = self.queues.queue(rotation.turn) {
            queue.is_unavailable = is_unavailable;
            queue.has_left_group |= leaves_group;
        }
        if is_empty && rotation.is_in_group {
            rotation.source = None;
            return (rotation.wait_left(machine) == 0).then_some(Err(error));
        }
        let is_passed_over =
            is_unavailable && rotation.stop_when == StopWhen::All && !rotation.is_in_group;
        if !is_empty && !is_passed_over {
            // Gets may be allowed again, but a queue that is gone will never end its group.
            rotation.is_in_group &= !is_unavailable || error.reason == Reason::GET_INHIBITED;
            // A message that did not fit keeps its queue's turn, and so does an unfinished group.
            if !rotation.is_in_group && error.reason != Reason::TRUNCATED_MSG_FAILED {
                rotation.pass_turn(count);
            }
            return Some(Err(error));
        }
        rotation.tried += 1;
        rotation.unavailable += usize::from(is_unavailable);
        rotation.pass_turn(count);
        if rotation.unavailable == count {
            return Some(Err(error));
        }
        if rotation.tried < count {
            return None;
        }
        rotation.source = None;
        if rotation.stage == Stage::Sweep {
            rotation.next_sweep = patience_ends(machine);
        }
        let until_sweep = patience_left(machine, self.gmo, rotation.next_sweep);
        if until_sweep == 0 {
            rotation.start_round(Stage::Sweep);
            return None;
        }
        let left = rotation.wait_left(machine);
        if left == 0 {
            return Some(Err(Error::not_done(Reason::NO_MSG_AVAILABLE, Cause::Refused)));
        }
        if machine.link.terms.conversations == 0 {
            rotation.stage = Stage::Poll;
            while self.queues.queue(rotation.turn).is_some_and(|queue| queue.is_unavailable) {
                rotation.pass_turn(count);
            }
        } else {
            // Nothing tells us when a queue becomes available again.
            let timeouts = machine.link.timeouts;
            let slice =
                if rotation.unavailable > 0 { timeouts.get_slice } else { timeouts.request };
            rotation.stage = Stage::Watch;
            rotation.watch = Watch::new(left.min(slice).min(until_sweep).min(NEVER - 1));
        }
        None
    }
}

impl<Q: Queues, S: Sink> Call for GetAny<'_, Q, S> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if core::mem::take(&mut machine.is_new_call) && !self.prepare(machine) {
            // There is no queue to blame, and no round to go on with.
            self.rotation.stage = Stage::Watch;
            self.rotation.watch = Watch::default();
        } else if self.rotation.stage == Stage::Watch {
            self.rotation.watch.request(machine, body, &mut self.queues, self.md, self.gmo);
        } else {
            self.with_get(machine, |get, machine| get.request(machine, body));
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        if self.rotation.stage == Stage::Watch {
            self.rotation.watch.reply(machine, body, &mut self.queues, self.gmo);
        } else {
            self.with_get(machine, |get, machine| get.reply(machine, body));
        }
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        self.data.space(offset, total)
    }

    fn conclude(&mut self, machine: &mut Machine) {
        machine.review(|machine, result| self.review(machine, result));
    }
}

impl<Q: Queues, S: Sink> GetAny<'_, Q, S> {
    fn review(&mut self, machine: &mut Machine, result: CallResult) -> Option<CallResult> {
        let (rotation, count) = (&mut *self.rotation, self.queues.count());
        rotation.source = match rotation.stage {
            Stage::Watch => rotation.watch.signalled,
            _ => Some(rotation.turn),
        };
        if matches!(rotation.stage, Stage::Watch | Stage::Poll) {
            let is_alarm = result.is_ok() && rotation.source.is_some();
            rotation.alarms = if is_alarm { rotation.alarms.saturating_add(1) } else { 0 };
        }
        match (rotation.stage, result) {
            (Stage::Take | Stage::Sweep, Ok(_)) => {
                if let Some(queue) = self.queues.queue(rotation.turn) {
                    queue.has_left_group = false;
                }
                rotation.after_message(machine, self.md, self.gmo, count);
                return Some(result);
            }
            (_, Err(error)) if !machine.link.is_live() || concerns_connection(error.reason) => {
                rotation.source = None;
                return Some(result);
            }
            (Stage::Take | Stage::Sweep, Err(error)) => return self.after_miss(machine, error),
            (_, Ok(_)) => rotation.turn = rotation.source.unwrap_or(rotation.turn),
            (Stage::Poll, Err(error))
                if error.reason == Reason::NO_MSG_AVAILABLE
                    || watch::means_unavailable(error.reason) =>
            {
                rotation.pass_turn(count);
            }
            (_, Err(_)) => return Some(result),
        }
        rotation.start_round(Stage::Take);
        None
    }
}

fn concerns_connection(reason: Reason) -> bool {
    matches!(
        reason,
        Reason::BACKED_OUT
            | Reason::SYNCPOINT_LIMIT_REACHED
            | Reason::Q_MGR_QUIESCING
            | Reason::Q_MGR_STOPPING
            | Reason::CONNECTION_QUIESCING
    )
}
