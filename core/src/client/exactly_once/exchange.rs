//! The calls that read and replace the marker.
//!
//! ```text
//! resume:  Lock -> Look -> LookFurther -+-> Take -> Replace -> Commit -+-> OpenTarget
//!                    |                  |              ^               |
//!                    |                  +--- the marker is ours -------+
//!                    +------- a first run -------------+
//!
//! commit:  Take -> Replace -> Commit
//! ```

use super::ledger::Marker;
use super::sender::{State, make_lasting, syncpoint_pmo};
use super::{Conflict, Route, Sender};
use crate::client::call::CallResult;
use crate::client::{Call, Cause, Commit, Error, Get, Machine, Open, Put, Reply, Sink, UnitOfWork};
use crate::layout::{Reader, Text, Writer};
use crate::mqi::{GetOptions, Gmo, Md, Od, OpenOptions, Pmo, Reason};

/// The call that [`Sender::resume`] or [`Sender::commit`] makes.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Exchange<'a> {
    sender: &'a mut Sender,
    resumption: Option<Resumption<'a>>,
    stage: Stage,
    structures: Structures,
    has_begun: bool,
    /// The marker that is on the queue, once known.
    found: Option<Marker>,
    /// The marker that must be there in the end.
    wanted: Marker,
    data: [u8; Marker::LEN],
}

#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Resumption<'a> {
    route: &'a Route,
    queue_manager: Text<48>,
    last: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Stage {
    Lock,
    Look,
    /// A second marker would be taken for the first after the next batch.
    LookFurther,
    Take,
    Replace,
    Commit,
    OpenTarget,
}

/// The arguments of the stage's call.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Structures {
    Open(Od),
    Get(Md, Gmo),
    Put(Md, Pmo),
    Commit,
}

impl<'a> Exchange<'a> {
    pub(super) fn resume(
        sender: &'a mut Sender,
        route: &'a Route,
        queue_manager: Text<48>,
        last: u64,
    ) -> Self {
        let resumption = Some(Resumption { route, queue_manager, last });
        Self { resumption, stage: Stage::Lock, ..Self::commit(sender) }
    }

    pub(super) fn commit(sender: &'a mut Sender) -> Self {
        let found = sender.ledger.marker();
        Self {
            resumption: None,
            stage: Stage::Take,
            structures: Structures::Commit,
            has_begun: false,
            found: Some(found),
            wanted: Marker { delivered: sender.last_put, ..found },
            data: [0; Marker::LEN],
            sender,
        }
    }

    /// Says whether the exchange may begin, and fails the call if not.
    fn admit(&mut self, machine: &mut Machine) -> bool {
        let sender = &mut *self.sender;
        let Some(resumption) = &self.resumption else { return sender.admit(machine) };
        let error = if machine.link.is_live() && machine.work != UnitOfWork::None {
            // A first run commits, and must not take the caller's work along.
            Error::not_done(Reason::UOW_IN_PROGRESS, Cause::Misuse)
        } else if sender.ledger.queue_manager.is_some_and(|id| id != resumption.queue_manager) {
            Conflict::OtherQueueManager.into()
        } else {
            sender.state = State::InCall;
            machine.batch = sender.token();
            return true;
        };
        machine.call.fail(error.reason, error.cause);
        false
    }

    fn enter(&mut self, stage: Stage) {
        trace!("exactly once: {}", stage);
        self.stage = stage;
        let get = |options| {
            let mut gmo = Gmo::new();
            gmo.set_options(options | GetOptions::FAIL_IF_QUIESCING);
            Structures::Get(Md::new(), gmo)
        };
        self.structures = match (stage, &self.resumption) {
            (Stage::Lock | Stage::OpenTarget, Some(Resumption { route, .. })) => {
                let mut od = Od::new();
                od.set_object_name(if stage == Stage::Lock { route.marker } else { route.target });
                Structures::Open(od)
            }
            (Stage::Look, _) => get(GetOptions::BROWSE_FIRST),
            (Stage::LookFurther, _) => get(GetOptions::BROWSE_NEXT),
            (Stage::Take, _) => get(GetOptions::SYNCPOINT),
            (Stage::Replace, _) => {
                self.data = self.wanted.to_bytes();
                let mut md = Md::new();
                make_lasting(&mut md);
                Structures::Put(md, syncpoint_pmo())
            }
            _ => Structures::Commit,
        };
    }

    fn with_call(&mut self, act: &mut dyn FnMut(&mut dyn Call)) {
        const LOCK: OpenOptions = OpenOptions::INPUT_EXCLUSIVE
            .union(OpenOptions::BROWSE)
            .union(OpenOptions::NO_READ_AHEAD);
        const OUTPUT: OpenOptions = OpenOptions::OUTPUT.union(OpenOptions::FAIL_IF_QUIESCING);
        let Sender { marker, target, .. } = &mut *self.sender;
        let data = self.data.as_mut_slice();
        match &mut self.structures {
            Structures::Open(od) if self.stage == Stage::Lock => {
                act(&mut Open::new(od, LOCK | OUTPUT, marker));
            }
            Structures::Open(od) => act(&mut Open::new(od, OUTPUT, target)),
            Structures::Get(md, gmo) => act(&mut Get::new(marker, md, gmo, data)),
            Structures::Put(md, pmo) => act(&mut Put::new(marker, md, pmo, &*data)),
            Structures::Commit => act(&mut Commit),
        }
    }

    /// The marker that a get brought, or `None` if the queue had no more.
    fn marker(&self, result: CallResult) -> Result<Option<Marker>, Error> {
        match result {
            Ok(reply) => match self.data.get(..reply.length).and_then(Marker::from_bytes) {
                None => Err(Conflict::StrayMessage.into()),
                marker => Ok(marker),
            },
            Err(Error { reason: Reason::NO_MSG_AVAILABLE, .. }) => Ok(None),
            Err(Error { cause: Cause::BufferTooShort { .. }, .. }) => {
                Err(Conflict::StrayMessage.into())
            }
            Err(error) => Err(error),
        }
    }

    /// The stage that follows this one's `result`, if any does.
    fn next_stage(&mut self, result: CallResult) -> Result<Option<Stage>, Error> {
        Ok(Some(match self.stage {
            Stage::Lock => result.map(|_| Stage::Look)?,
            Stage::Look => {
                self.found = self.marker(result)?;
                let last = self.resumption.as_ref().map_or(0, |resumption| resumption.last);
                self.wanted = self.sender.ledger.reconcile(self.found, last)?;
                if self.found.is_some() { Stage::LookFurther } else { Stage::Replace }
            }
            Stage::LookFurther => match self.marker(result)? {
                Some(_) => return Err(Conflict::StrayMessage.into()),
                None if self.found == Some(self.wanted) => Stage::OpenTarget,
                None => Stage::Take,
            },
            Stage::Take => match self.marker(result)? {
                None => return Err(Conflict::MarkerVanished.into()),
                taken if taken != self.found => return Err(Conflict::StrayMessage.into()),
                Some(_) => Stage::Replace,
            },
            Stage::Replace => result.map(|_| Stage::Commit)?,
            Stage::Commit if self.resumption.is_some() => result.map(|_| Stage::OpenTarget)?,
            Stage::Commit | Stage::OpenTarget => return result.map(|_| None),
        }))
    }

    fn succeed(&mut self) {
        let sender = &mut *self.sender;
        sender.ledger.delivered = self.wanted.delivered;
        sender.last_put = self.wanted.delivered;
        sender.state = State::Ready;
        if let Some(resumption) = &self.resumption {
            sender.ledger.queue_manager = Some(resumption.queue_manager);
            sender.state = State::Unsaved;
        }
    }
}

impl Call for Exchange<'_> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if !self.has_begun {
            self.has_begun = self.admit(machine);
            if !self.has_begun {
                return;
            }
            self.enter(self.stage);
        }
        if self.stage == Stage::Commit {
            machine.batch = 0;
        }
        self.with_call(&mut |call| call.request(machine, body));
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        self.with_call(&mut |call| call.reply(machine, body));
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        self.data.get(offset..).unwrap_or_default()
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        self.data.space(offset, total)
    }

    fn conclude(&mut self, machine: &mut Machine) {
        machine.review(|machine, result| self.review(machine, result));
    }
}

impl Exchange<'_> {
    fn review(&mut self, machine: &mut Machine, result: CallResult) -> Option<CallResult> {
        let next = if self.has_begun { self.next_stage(result) } else { result.map(|_| None) };
        match next {
            Ok(Some(stage)) => {
                self.enter(stage);
                return None;
            }
            Ok(None) => {
                machine.batch = 0;
                self.succeed();
            }
            Err(error) => {
                self.sender.state = State::Detached;
                machine.break_off(error.cause);
            }
        }
        self.has_begun = false;
        Some(next.map(|_| Reply::default()))
    }
}
