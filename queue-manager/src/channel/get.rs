//! MQGET as a call, whose wait the server times.

use std::time::{Duration, Instant};

use mqlet_core::mqi::{GetOptions, Gmo, Handle, Md, Reason};
use mqlet_core::wire::{Header, Verb};

use super::conversation::{Context, Session};
use super::fault::Fault;
use super::link::{Ending, Reply};
use crate::engine::{ConnectionId, Got, Outcome};

#[derive(Debug)]
pub(super) struct WaitingGet {
    header: Header,
    handle: Handle,
    md: Md,
    gmo: Gmo,
    room: usize,
    /// `None` waits for ever.
    pub deadline: Option<Instant>,
}

impl Context<'_> {
    /// The engine's get, but a message that the channel cannot carry stays on its queue.
    pub fn get(
        &mut self,
        (connection, handle): (ConnectionId, Handle),
        md: &mut Md,
        gmo: &mut Gmo,
        room: usize,
    ) -> Outcome<Got> {
        let (engine, most) = (&mut self.shared.engine, self.link.terms.message_size);
        if room <= most {
            return engine.get(connection, handle, md, gmo, room);
        }
        let asked = gmo.options();
        gmo.set_options(asked - GetOptions::ACCEPT_TRUNCATED_MSG);
        let outcome = engine.get(connection, handle, md, gmo, most);
        gmo.set_options(asked);
        match outcome {
            Ok(got) if got.warning == Reason::TRUNCATED_MSG_FAILED => {
                Err(Reason::DATA_LENGTH_ERROR)
            }
            outcome => outcome,
        }
    }
}

impl Session {
    pub(super) fn get(
        &mut self,
        context: &mut Context<'_>,
        header: &Header,
        handle: Handle,
        (md, gmo): (Md, Gmo),
        length: i32,
    ) -> Result<(), Fault> {
        let is_agreed = context.link.terms.synchronous_get;
        require!(is_agreed, BAD_SEGMENT_TYPE, "MQGET on a channel that agreed to REQUEST_MSGS");
        let wait = if gmo.options().contains(GetOptions::WAIT) { gmo.wait_interval() } else { 0 };
        let wait = u64::try_from(wait).ok().map(Duration::from_millis);
        let deadline = wait.map(|wait| context.shared.now.instant + wait);
        let room = usize::try_from(length);
        let get = WaitingGet {
            header: header.clone(),
            handle,
            md,
            gmo,
            room: room.unwrap_or(0),
            deadline,
        };
        match room {
            Ok(_) => self.attempt(context, get),
            Err(_) => get.fail(context, Reason::BUFFER_LENGTH_ERROR),
        }
        Ok(())
    }

    pub(super) fn is_getting_from(&self, handle: Handle) -> bool {
        self.waiting_get.as_ref().is_some_and(|get| get.handle == handle)
    }

    pub(super) fn retry_get(&mut self, context: &mut Context<'_>) {
        if let Some(get) = self.waiting_get.take() {
            self.attempt(context, *get);
        }
    }

    pub(super) fn end_get(&mut self, context: &mut Context<'_>, reason: Reason) {
        if let Some(get) = self.waiting_get.take() {
            context.shared.stop_waiting(self.connection, get.handle);
            get.fail(context, reason);
        }
    }

    fn attempt(&mut self, context: &mut Context<'_>, mut get: WaitingGet) {
        let handle = get.handle;
        let outcome = context.get((self.connection, handle), &mut get.md, &mut get.gmo, get.room);
        let has_time = get.deadline.is_none_or(|at| at > context.shared.now.instant);
        match &outcome {
            Ok(got) => {
                let Got { data, length, .. } = &got.value;
                let verb = Verb::Get { md: get.md, gmo: get.gmo, length: *length as i32 };
                let reply = Reply { handle, ..Reply::of(&outcome, verb) };
                context.reply(&get.header, reply.with_data(data.clone()));
            }
            Err(Reason::NO_MSG_AVAILABLE) if has_time => self.waiting_get = Some(Box::new(get)),
            Err(reason) => {
                context.shared.stop_waiting(self.connection, handle);
                get.fail(context, *reason);
            }
        }
    }
}

impl WaitingGet {
    fn fail(self, context: &mut Context<'_>, reason: Reason) {
        let verb = Verb::Get { md: self.md, gmo: self.gmo, length: 0 };
        context.reply(&self.header, Reply::new(Ending::failed(reason), self.handle, verb));
    }
}
