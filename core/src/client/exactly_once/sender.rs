//! The sender's state on one connection, and the put that adds to a batch.

use super::{Exchange, Ledger};
use crate::client::call::CallResult;
use crate::client::{Call, Cause, Machine, Object, Peer, Put, Source, UnitOfWork};
use crate::layout::{Reader, Writer};
use crate::mqi::{Md, Name, Persistence, Pmo, PutOptions, Reason, UNLIMITED};

/// The two queues of a sender.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Route {
    /// Where the messages go. Any number of senders may share it.
    pub target: Name,
    /// A local queue that nothing but this sender uses.
    pub marker: Name,
}

/// Sends the messages of one store. It outlives connections, and is resumed on each.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sender {
    pub(super) ledger: Ledger,
    pub(super) state: State,
    pub(super) last_put: u64,
    pub(super) marker: Object,
    pub(super) target: Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum State {
    /// What has arrived is unknown.
    Detached,
    /// A crash would forget which queue manager holds the marker.
    Unsaved,
    Ready,
    /// A call has begun. Found by another call, it means that the first was cancelled.
    InCall,
}

impl Sender {
    /// A sender for the store that holds `ledger`.
    pub fn new(ledger: Ledger) -> Self {
        let (marker, target) = (Object::new(), Object::new());
        Self { last_put: ledger.delivered, ledger, state: State::Detached, marker, target }
    }

    /// What to remember. A resume and a commit bring it up to date.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Says that the ledger, as the resume left it, is in the store. Until then a put fails.
    pub fn saved(&mut self) {
        if self.state == State::Unsaved {
            self.state = State::Ready;
        }
    }

    /// The number of the last message that is delivered or in the open batch.
    pub fn last_put(&self) -> u64 {
        self.last_put
    }

    /// Whether messages have been put since the last commit or resume.
    pub fn has_batch(&self) -> bool {
        self.last_put != self.ledger.delivered
    }

    /// Takes the lock on a new connection to `peer`, and learns what has arrived. `last` is the
    /// highest number that the store has given to a message. It fails with
    /// [`Cause::Conflict`] if that cannot be known.
    pub fn resume<'a>(&'a mut self, route: &'a Route, peer: &Peer, last: u64) -> Exchange<'a> {
        Exchange::resume(self, route, if peer.id.is_blank() { peer.name } else { peer.id }, last)
    }

    /// Adds message `number` to the batch. Numbers must rise, and may have gaps. It makes `md`
    /// persistent and never expiring; keep its priority the same, or messages overtake each other.
    ///
    /// If the queue manager refuses it, the batch so far can still be committed. If the batch was
    /// backed out, it fails with 2003: go on from [`last_put`](Self::last_put), unless the
    /// connection has closed.
    pub fn put<'a, S: Source>(
        &'a mut self,
        number: u64,
        md: &'a mut Md,
        data: S,
    ) -> Numbered<'a, S> {
        make_lasting(md);
        Numbered { sender: self, number, md, pmo: syncpoint_pmo(), has_begun: false, data }
    }

    /// Replaces the marker and commits the batch, along with any other work of the connection.
    pub fn commit(&mut self) -> Exchange<'_> {
        Exchange::commit(self)
    }

    /// Stands for this sender in the connection while its batch is open. It is never 0. The handle
    /// tells it from others on the connection, whatever their epochs.
    pub(super) fn token(&self) -> u32 {
        let epoch = (self.ledger.epoch ^ (self.ledger.epoch >> 32)) as u32;
        ((epoch << 16) ^ self.marker.handle().0 as u32) | 1 << 31
    }

    /// Checks that the batch may grow or end, and fails the call if not.
    pub(super) fn admit(&mut self, machine: &mut Machine) -> bool {
        match self.state {
            State::InCall => {
                self.state = State::Detached;
                machine.call.fail(Reason::CONNECTION_BROKEN, Cause::Abandoned);
                machine.break_off(Cause::Abandoned);
            }
            State::Detached | State::Unsaved => {
                machine.refuse(Reason::FUNCTION_ERROR);
            }
            State::Ready if self.has_batch() && machine.batch != self.token() => {
                self.last_put = self.ledger.delivered;
                machine.call.fail_incomplete();
            }
            State::Ready if machine.batch != 0 && machine.batch != self.token() => {
                machine.refuse(Reason::UOW_IN_PROGRESS);
            }
            State::Ready => {
                self.state = State::InCall;
                machine.batch = self.token();
                return true;
            }
        }
        false
    }
}

pub(super) fn make_lasting(md: &mut Md) {
    md.set_persistence(Persistence::PERSISTENT).set_expiry(UNLIMITED);
}

pub(super) fn syncpoint_pmo() -> Pmo {
    let mut pmo = Pmo::new();
    pmo.set_options(PutOptions::SYNCPOINT | PutOptions::FAIL_IF_QUIESCING);
    pmo
}

/// The call that [`Sender::put`] makes.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Numbered<'a, S> {
    sender: &'a mut Sender,
    number: u64,
    md: &'a mut Md,
    pmo: Pmo,
    has_begun: bool,
    /// The message data.
    pub data: S,
}

impl<S: Source> Numbered<'_, S> {
    fn put(&mut self) -> Put<'_, &mut S> {
        Put::new(&self.sender.target, self.md, &mut self.pmo, &mut self.data)
    }
}

impl<S: Source> Call for Numbered<'_, S> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        self.has_begun = self.sender.admit(machine);
        if self.has_begun && self.number <= self.sender.last_put {
            machine.refuse(Reason::MSG_SEQ_NUMBER_ERROR);
        } else if self.has_begun {
            self.put().request(machine, body);
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        self.put().reply(machine, body);
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        self.data.chunk(offset)
    }

    fn conclude(&mut self, machine: &mut Machine) {
        machine.review(|machine, result| self.review(machine, result));
    }
}

impl<S: Source> Numbered<'_, S> {
    fn review(&mut self, machine: &mut Machine, result: CallResult) -> Option<CallResult> {
        let sender = &mut *self.sender;
        if core::mem::take(&mut self.has_begun) {
            // A doomed batch would refuse every try.
            if let Err(error) = result
                && machine.work == UnitOfWork::Doomed
            {
                machine.break_off(error.cause);
            }
            sender.state = if machine.link.is_live() { State::Ready } else { State::Detached };
            if result.is_ok() {
                sender.last_put = self.number;
            } else if !sender.has_batch() {
                machine.batch = 0;
            }
        }
        Some(result)
    }
}
