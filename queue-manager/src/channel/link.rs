//! The sending side of one socket. Flags and encodings are those of a real server.

use std::collections::VecDeque;

use bytes::Bytes;
use mqlet_core::layout::Dialect;
use mqlet_core::mqi::{Completion, Handle, Reason};
use mqlet_core::wire::{
    Action, ApiHeader, Body, Control, Form, Frame, Header, Notice, Notification, Partial,
    SegmentType, SocketAction, Status, StatusCode, Verb,
};

use super::Limits;
use super::negotiation::Terms;
use super::output::Output;
use crate::engine::{Outcome, Ticket};

#[derive(Debug)]
pub(super) struct Link {
    pub terms: Terms,
    /// How the client last wrote, and so how it is written to.
    pub dialect: Dialect,
    /// What may be written now.
    pub output: Output,
    held: VecDeque<Held>,
    held_len: usize,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ending {
    pub completion: Completion,
    pub reason: Reason,
}

impl Ending {
    pub const OK: Self = Self { completion: Completion::OK, reason: Reason::NONE };

    pub fn failed(reason: Reason) -> Self {
        match reason {
            // The MQI makes a commit that backed out a mere warning.
            Reason::BACKED_OUT => Self::done(reason),
            _ => Self { completion: Completion::FAILED, reason },
        }
    }

    /// Done, with a warning unless the reason is none.
    pub fn done(reason: Reason) -> Self {
        match reason {
            Reason::NONE => Self::OK,
            reason => Self { completion: Completion::WARNING, reason },
        }
    }
}

/// What is sent in place of a held segment, if the store fails.
#[derive(Debug)]
pub(super) enum Failure {
    /// The reply to the call with this header, on this handle.
    Call(Header, Handle),
    /// A notification on this conversation, for this handle.
    Message(u32, Handle),
}

/// A reply or message that waits for the store, and all that was sent after it.
#[derive(Debug)]
struct Held {
    ticket: Ticket,
    failure: Failure,
    own: Output,
    later: Output,
}

/// The answer to a call.
pub(super) struct Reply<'a> {
    pub ending: Ending,
    pub handle: Handle,
    pub verb: Verb<'a>,
    pub data: Bytes,
    pub ticket: Option<Ticket>,
}

impl<'a> Reply<'a> {
    pub fn new(ending: Ending, handle: Handle, verb: Verb<'a>) -> Self {
        Self { ending, handle, verb, data: Bytes::new(), ticket: None }
    }

    pub fn of<T>(outcome: &Outcome<T>, verb: Verb<'a>) -> Self {
        let (ending, ticket) = match outcome {
            Ok(reply) => (Ending::done(reply.warning), reply.ticket),
            Err(reason) => (Ending::failed(*reason), None),
        };
        Self { ticket, ..Self::new(ending, Handle::NONE, verb) }
    }

    pub fn bare(ending: Ending) -> Self {
        Self::new(ending, Handle::NONE, Verb::Bare)
    }

    pub fn with_data(self, data: impl Into<Bytes>) -> Self {
        Self { data: data.into(), ..self }
    }
}

impl Link {
    pub fn new() -> Self {
        let (output, held) = Default::default();
        Self { terms: Terms::AT_FIRST, dialect: Dialect::CANONICAL, output, held, held_len: 0 }
    }

    /// The bytes that wait, for the store or for the client.
    pub fn unsent(&self) -> usize {
        self.output.len() + self.held_len
    }

    /// Whether so much is unread that no more should be made.
    pub fn is_backed_up(&self, limits: &Limits) -> bool {
        self.unsent() > limits.unread
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn is_drained(&self) -> bool {
        self.output.len() == 0 && !self.is_holding()
    }

    /// Keeps back the next thing sent, and all after it, until the ticket is settled.
    pub fn hold(&mut self, ticket: Ticket, failure: Failure) {
        let (own, later) = Default::default();
        self.held.push_back(Held { ticket, failure, own, later });
    }

    /// Releases what the oldest ticket held back. If the store failed, `instead` sends what takes
    /// the place of the first of it.
    pub fn settle(
        &mut self,
        ticket: Ticket,
        result: Result<(), Reason>,
        instead: impl FnOnce(&mut Self, Failure, Reason),
    ) {
        let Some(first) = self.held.pop_front() else { return };
        assert_eq!(first.ticket, ticket, "the engine settles tickets in the order of the calls");
        self.held_len -= first.own.len() + first.later.len();
        match result {
            Ok(()) => self.output.append(first.own),
            Err(reason) => {
                let others = std::mem::take(&mut self.held);
                instead(self, first.failure, reason);
                self.held = others;
            }
        }
        self.output.append(first.later);
    }

    /// Whether the socket has conversations, and so the newer headers.
    pub fn is_shared(&self) -> bool {
        self.terms.conversations > 0
    }

    /// The header of what belongs to a conversation.
    pub fn conversation_form(&self) -> Form {
        if self.is_shared() { Form::Conversation } else { Form::Plain }
    }

    /// The header of what concerns the whole socket.
    pub fn socket_form(&self) -> Form {
        if self.is_shared() { Form::Socket } else { Form::Plain }
    }

    pub fn header(&self, form: Form, kind: SegmentType, control: Control) -> Header {
        let mut header = Header::new(form, self.dialect, kind);
        header.tail.set_control(control).set_encoding(self.dialect.order.into());
        header
    }

    /// The header of a segment that the server itself starts on a conversation.
    pub fn header_on(&self, conversation: u32, kind: SegmentType, control: Control) -> Header {
        Header { conversation, ..self.header(self.conversation_form(), kind, control) }
    }

    pub fn send(&mut self, header: Header, body: Body<'_>, data: &Bytes) {
        let is_held = self.is_holding();
        let output = match self.held.back_mut() {
            None => &mut self.output,
            Some(held) if held.own.len() == 0 => &mut held.own,
            Some(held) => &mut held.later,
        };
        let before = output.len();
        output.push(Frame { header, body, data: &[] }, data, self.terms.segment_size);
        self.held_len += if is_held { output.len() - before } else { 0 };
    }

    pub fn send_control(&mut self, header: Header, body: Body<'_>) {
        self.send(header, body, &Bytes::new());
    }

    /// Answers the call that came with `request`.
    pub fn reply(&mut self, request: &Header, reply: Reply<'_>) {
        let mut header = request.clone();
        header.tail.set_segment_type(request.kind().reply()).set_control(Control::WHOLE);
        let mut api = ApiHeader::new();
        api.set_completion(reply.ending.completion)
            .set_reason(reply.ending.reason)
            .set_handle(reply.handle);
        self.send(header, Body::Call { api, verb: reply.verb }, &reply.data);
    }

    pub fn notify(
        &mut self,
        conversation: u32,
        request: u32,
        handle: Handle,
        (code, value): (Notice, i32),
    ) {
        let header = self.header_on(conversation, SegmentType::NOTIFICATION, Control::WHOLE);
        let mut notification = Notification::new();
        notification.set_handle(handle).set_code(code).set_value(value);
        self.send_control(Header { request, ..header }, Body::Notification(notification));
    }

    pub fn heartbeat(&mut self, wants_answer: bool) {
        let mut control = Control::WHOLE;
        control.set(Control::CONFIRM, wants_answer);
        let header = self.header(self.socket_form(), SegmentType::HEARTBEAT, control);
        self.send_control(header, Body::Other);
    }

    pub fn announce_quiescing(&mut self) {
        let header = self.header(Form::Socket, SegmentType::SOCKET_ACTION, Control::empty());
        let mut action = SocketAction::new();
        action.set_action(Action::QUIESCE);
        self.send_control(header, Body::SocketAction(action));
    }

    /// The last segment of a channel that the server ends.
    pub fn refuse(&mut self, code: StatusCode) {
        let control = Control::ERROR | Control::CLOSE;
        let header = self.header(self.socket_form(), SegmentType::STATUS, control);
        let mut value = Status::new();
        value.set_code(code);
        let length = value.length() as usize;
        self.send_control(header, Body::Status(Partial { value, length }));
    }
}
