//! Waiting on several queues at once, without removing anything.
//!
//! A conversation runs one get at a time, but it may hold a listener's request for each of its
//! handles. We send what IBM's client sends for listeners, with options that browse no data:
//!
//! ```text
//! connection state: started   ------>
//! a request for each queue    ------>
//!                             <------ a browsed message, or news of a queue; or the time runs out
//! connection state: stopped   ------>
//!                             <------ the answer: all requests are cancelled
//! ```

use super::Queues;
use super::get::{Incoming, SYNCPOINT_OPTIONS};
use crate::client::call::Phase;
use crate::client::time::Timer;
use crate::client::transaction::Effect;
use crate::client::{Cause, Machine};
use crate::layout::{Codec, Reader, Writer};
use crate::mqi::{GetOptions, Gmo, Handle, Md, Reason};
use crate::wire::{
    Control, MessagePiece, MessageRequest, Notice, Notification, RequestFlags, SegmentType,
    connection_state, request_id,
};

/// One wait. It succeeds when the queues are worth another look.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Watch {
    millis: u32,
    /// The next queue to send a request for.
    next: usize,
    /// The first queue that had a message or news.
    pub signalled: Option<usize>,
}

const START: u8 = 0;
const ASK: u8 = 1;
const WAITING: u8 = 2;
const STOPPING: u8 = 3;

/// Whether `reason` says that a queue is deleted, closed or inhibited.
pub(super) fn means_unavailable(reason: Reason) -> bool {
    matches!(
        reason,
        Reason::GET_INHIBITED | Reason::HOBJ_ERROR | Reason::OBJECT_CHANGED | Reason::Q_DELETED
    )
}

/// Options that see, but neither read nor remove, the first message that `taking` would take.
pub(super) fn browse_options(taking: GetOptions) -> GetOptions {
    let not_for_browsing = GetOptions::WAIT | GetOptions::CONVERT | GetOptions::MARK_SKIP_BACKOUT;
    (taking - SYNCPOINT_OPTIONS - not_for_browsing)
        | GetOptions::BROWSE_FIRST
        | GetOptions::NO_SYNCPOINT
        | GetOptions::LOGICAL_ORDER
        | GetOptions::ACCEPT_TRUNCATED_MSG
}

impl Watch {
    pub fn new(millis: u32) -> Self {
        Self { millis, next: 0, signalled: None }
    }

    pub fn request(
        &mut self,
        machine: &mut Machine,
        body: &mut Writer<'_>,
        queues: &mut dyn Queues,
        md: &mut Md,
        gmo: &mut Gmo,
    ) {
        match machine.call.step {
            START => {
                if machine.admit(gmo.options().0, Effect::None) {
                    notify(machine, body, Notice::CONNECTION_STATE, connection_state::STARTED);
                    machine.call.after_sending = Phase::Ready;
                    machine.call.step = ASK;
                }
            }
            ASK => self.ask(machine, body, queues, md, gmo),
            _ => {
                notify(machine, body, Notice::CONNECTION_STATE, connection_state::STOPPED);
                machine.add_control(Control::CONFIRM);
                machine.sender.request_id = request_id::CONFIRMED;
                machine.call.step = STOPPING;
            }
        }
    }

    /// Sends the next queue's request, or after the last what IBM's client sends there.
    fn ask(
        &mut self,
        machine: &mut Machine,
        body: &mut Writer<'_>,
        queues: &mut dyn Queues,
        md: &mut Md,
        gmo: &mut Gmo,
    ) {
        while queues.queue(self.next).is_some_and(|queue| queue.is_unavailable) {
            self.next += 1;
        }
        let Some(queue) = queues.queue(self.next) else {
            notify(machine, body, Notice::TRANSACTION_ALLOWED, machine.link.global_index as i32);
            let millis = if machine.is_interrupted { 0 } else { self.millis };
            machine.timers.set(Timer::Wake, millis);
            machine.call.patience = millis;
            machine.call.step = WAITING;
            return;
        };
        self.next += 1;
        let mut request = MessageRequest::new();
        request
            .set_options(browse_options(gmo.options()) | GetOptions::BROWSE_NEXT)
            .set_flags(RequestFlags::TRANSACTION_ALLOWED);
        Incoming { queue, md, gmo }.ask(machine, body, &mut request);
        machine.call.after_sending = Phase::Ready;
    }

    pub fn reply(
        &mut self,
        machine: &mut Machine,
        body: &mut Reader<'_>,
        queues: &mut dyn Queues,
        gmo: &Gmo,
    ) {
        if machine.receiver.header().kind() == SegmentType::ASYNC_MESSAGE {
            let mut piece = MessagePiece::new();
            body.structure(&mut piece);
            let index = position(queues, piece.handle());
            let Some(queue) = index.and_then(|index| queues.queue(index)) else {
                return machine.break_off(Cause::Unexpected);
            };
            queue.read_delivery(machine, body, &piece, &mut Md::new());
            self.signalled = self.signalled.or(index);
            return machine.wake();
        }
        let mut notification = Notification::new();
        body.structure(&mut notification);
        if machine.receiver.header().request == request_id::CONFIRMED
            && machine.call.step == STOPPING
        {
            machine.call.phase = Phase::Finished;
            return;
        }
        let Some(index) = position(queues, notification.handle()) else { return };
        match super::delivery::failure_in(&notification, gmo) {
            None => return,
            // The next round finds that out for itself, and knows what to do about it.
            Some(reason) if means_unavailable(reason) => {
                self.signalled = self.signalled.or(Some(index));
            }
            Some(reason) => {
                self.signalled = Some(index);
                machine.call.fail(reason, Cause::Refused);
                machine.call.phase = Phase::Awaiting;
            }
        }
        machine.wake();
    }
}

fn position(queues: &mut dyn Queues, handle: Handle) -> Option<usize> {
    (0..queues.count())
        .find(|&index| queues.queue(index).is_some_and(|queue| queue.handle == handle))
}

fn notify(machine: &mut Machine, body: &mut Writer<'_>, code: Notice, value: i32) {
    machine.start_delivery_request(body, SegmentType::NOTIFICATION);
    let mut notification = Notification::new();
    body.put_structure(
        notification.set_handle(Handle::UNUSABLE_HOBJ).set_code(code).set_value(value),
    );
}
