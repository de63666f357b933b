//! Gets by request: the client asks for a message, and is sent one when there is one.
//!
//! ```text
//! waiting request     ------>
//!                     <------ a message, whenever one comes
//! confirming request  ------>                 (it replaces the waiting one)
//!                     <------ a message, if there is one now and none is on its way
//!                     <------ the confirmation
//! ```
//!
//! A listener's request waits until its conversation is stopped. All listeners of a conversation
//! share one unit of work, so after a message under syncpoint the next is held back until the
//! client allows it: else one listener's commit would take another's unread message with it.

use std::collections::BTreeMap;
use std::mem;

use mqlet_core::mqi::{GetOptions, Gmo, Handle, Md, Name, Reason, UNLIMITED};
use mqlet_core::wire::{
    Body, Control, Header, MessagePiece, MessageRequest, MessageStart, Notice, Notification,
    RequestFlags, SegmentType, Selection, connection_state, request_id,
};

use super::conversation::Context;
use super::fault::Fault;
use super::link::{Failure, Link};
use crate::engine::{ConnectionId, Got, Reply};

const UNDER_SYNCPOINT: GetOptions =
    GetOptions::SYNCPOINT.union(GetOptions::SYNCPOINT_IF_PERSISTENT);

/// The requests of one connection.
#[derive(Debug)]
pub(super) struct Deliveries {
    conversation: u32,
    connection: ConnectionId,
    /// Of the last message sent.
    global_index: u32,
    consumers: BTreeMap<Handle, Consumer>,
    /// At most one for each handle, the oldest first.
    waiting: Vec<Request>,
    transaction_allowed: bool,
}

/// What a handle remembers between requests.
#[derive(Debug, Default)]
struct Consumer {
    selection: Selection,
    message_index: u32,
    /// The global index of its last message, until the client shows that it has arrived.
    on_its_way: Option<u32>,
    /// Whether its last message was got under syncpoint.
    was_syncpoint: bool,
    /// A request to browse from the start has had no message, and no confirmation.
    starts_browse: bool,
    /// The queue name that the client was last told.
    queue: Name,
}

#[derive(Debug)]
struct Request {
    handle: Handle,
    options: GetOptions,
    max_length: usize,
    is_listener: bool,
    /// Whether it has found nothing, and will be woken when it should look again.
    is_parked: bool,
}

impl Deliveries {
    pub fn new(conversation: u32, connection: ConnectionId) -> Self {
        Self {
            conversation,
            connection,
            global_index: 0,
            consumers: BTreeMap::new(),
            waiting: Vec::new(),
            transaction_allowed: false,
        }
    }

    pub fn open(&mut self, handle: Handle) {
        self.consumers.insert(handle, Consumer::default());
    }

    /// Forgets a handle whose client has `received` so many messages. Says whether any was sent.
    pub fn close(&mut self, context: &mut Context<'_>, handle: Handle, received: u32) -> bool {
        self.cancel(context, |request| request.handle == handle);
        let consumer = self.consumers.remove(&handle).unwrap_or_default();
        if consumer.was_syncpoint
            && consumer.on_its_way.is_some()
            && consumer.message_index != received
        {
            // The message crossed the close, so a commit would remove what nobody has read.
            context.shared.engine.doom(self.connection);
        }
        consumer.message_index != 0
    }

    pub fn request(
        &mut self,
        context: &mut Context<'_>,
        header: &Header,
        asked: &MessageRequest,
        selection: Selection,
    ) -> Result<(), Fault> {
        let (handle, flags) = (asked.handle(), asked.flags());
        let confirms = wants_confirmation(header)?;
        require!(asked.version() == 1, BAD_DATA, "REQUEST_MSGS of version {}", asked.version());
        let missing = self.missing(asked.global_index())?;
        let consumer = self.consumers.get_mut(&handle);
        let consumer = consumer
            .ok_or_else(|| fault!(BAD_HANDLE, "a request on {handle}, which is not open"))?;
        if flags.contains(RequestFlags::SELECTION) {
            consumer.selection = selection;
        }
        require!(
            matches!(consumer.selection.head.md_version(), 1 | 2),
            BAD_DATA,
            "a request on {handle} has no selection with an MQMD version"
        );
        consumer.on_its_way.take_if(|index| self.global_index.wrapping_sub(*index) >= missing);
        // That message crossed this request, and the client will take it as the answer.
        let is_answered = consumer.on_its_way.is_some();
        // A client asks for the first only once, and that request may have been refused.
        let mut options = asked.options() - GetOptions::WAIT;
        let starts_browse = options.contains(GetOptions::BROWSE_FIRST)
            || (consumer.starts_browse && options.contains(GetOptions::BROWSE_NEXT));
        if starts_browse {
            options = (options - GetOptions::BROWSE_NEXT) | GetOptions::BROWSE_FIRST;
        }
        consumer.starts_browse = starts_browse && !confirms && !is_answered;
        self.cancel(context, |request| request.handle == handle);
        self.transaction_allowed |=
            flags.contains(RequestFlags::TRANSACTION_ALLOWED) && missing == 0;

        if !is_answered {
            let mut request = Request {
                handle,
                options,
                max_length: usize::try_from(asked.max_length()).unwrap_or(usize::MAX),
                is_listener: !flags.contains(RequestFlags::GET),
                is_parked: false,
            };
            // A get ends with its confirmation, so nothing may be sent for it afterwards.
            let waits = !flags.contains(RequestFlags::CANCEL) && (request.is_listener || !confirms);
            let takes_its_turn = request.is_listener && waits;
            if takes_its_turn || (self.attempt(context, &mut request, waits) && waits) {
                self.waiting.push(request);
            }
        }
        self.serve(context);
        if confirms {
            context.link.notify(self.conversation, header.request, handle, (Notice::CHECKED, 0));
        }
        Ok(())
    }

    /// How many of the messages sent had not arrived when the client had seen `global_index`.
    fn missing(&self, global_index: u32) -> Result<u32, Fault> {
        let missing = self.global_index.wrapping_sub(global_index);
        require!(
            missing.cast_signed() >= 0,
            MESSAGE_SEQUENCE_ERROR,
            "the client has seen message {global_index}, but the last sent is {}",
            self.global_index
        );
        Ok(missing)
    }

    pub fn notification(
        &mut self,
        context: &mut Context<'_>,
        header: &Header,
        notification: &Notification,
    ) -> Result<(), Fault> {
        let confirms = wants_confirmation(header)?;
        let (handle, value) = (notification.handle(), notification.value());
        let answer = match notification.code() {
            Notice::CONNECTION_STATE => {
                // The client asks afresh when it starts again.
                if value != connection_state::STARTED {
                    self.cancel(context, |request| request.is_listener);
                    self.transaction_allowed = false;
                }
                Notice::CONNECTION_STATE_REPLY
            }
            Notice::QUEUE_STATE => {
                if confirms {
                    self.cancel(context, |request| request.handle == handle);
                }
                Notice::QUEUE_STATE_REPLY
            }
            Notice::TRANSACTION_ALLOWED if !confirms => {
                self.transaction_allowed |= self.missing(value.cast_unsigned())? == 0;
                self.serve(context);
                return Ok(());
            }
            Notice::TRANSACTION_REVOKE => {
                self.transaction_allowed = false;
                Notice::TRANSACTION_REVOKE_REPLY
            }
            other => return Err(fault!(BAD_DATA, "the client sent the notification {other}")),
        };
        if confirms {
            context.link.notify(self.conversation, header.request, handle, (answer, value));
        }
        Ok(())
    }

    /// Ends the waiting gets with `reason`. Listeners go on.
    pub fn interrupt(&mut self, context: &mut Context<'_>, reason: Reason) {
        for request in self.waiting.iter().filter(|request| !request.is_listener) {
            self.report(context.link, request.handle, reason);
        }
        self.cancel(context, |request| !request.is_listener);
    }

    fn cancel(&mut self, context: &mut Context<'_>, which: impl Fn(&Request) -> bool) {
        for request in self.waiting.extract_if(.., |request| which(request)) {
            context.shared.stop_waiting(self.connection, request.handle);
        }
    }

    /// The handle's request may have something to find now.
    pub fn retry(&mut self, context: &mut Context<'_>, handle: Handle) {
        match self.waiting.iter_mut().find(|request| request.handle == handle) {
            Some(request) => request.is_parked = false,
            None => context.shared.stop_waiting(self.connection, handle),
        }
        self.serve(context);
    }

    /// Answers each waiting request that can be answered.
    pub fn serve(&mut self, context: &mut Context<'_>) {
        let mut waiting = mem::take(&mut self.waiting);
        waiting.retain_mut(|request| {
            if request.is_parked {
                return true;
            }
            let is_gated = request.is_listener && request.options.intersects(UNDER_SYNCPOINT);
            if context.link.is_backed_up(&context.shared.limits)
                || (is_gated && !self.transaction_allowed)
            {
                context.shared.stop_waiting(self.connection, request.handle);
                return true;
            }
            self.attempt(context, request, true)
        });
        self.waiting = waiting;
    }

    /// Says whether the request is still unanswered.
    fn attempt(&mut self, context: &mut Context<'_>, request: &mut Request, waits: bool) -> bool {
        let Some(consumer) = self.consumers.get(&request.handle) else { return false };
        let (mut md, mut gmo) = descriptors(&consumer.selection, request.options);
        if waits {
            gmo.set_options(request.options | GetOptions::WAIT).set_wait_interval(UNLIMITED);
        }
        request.is_parked = true;
        let (handle, room) = (request.handle, request.max_length);
        match context.get((self.connection, handle), &mut md, &mut gmo, room) {
            Ok(got) => {
                self.transaction_allowed &= !request.options.intersects(UNDER_SYNCPOINT);
                context.hold(got.ticket, || Failure::Message(self.conversation, handle));
                self.send(context.link, handle, md, &gmo, &got);
                false
            }
            Err(Reason::NO_MSG_AVAILABLE) => true,
            // Told that gets are allowed again, IBM's listener hangs. So it is told neither.
            // One that takes no data only watches a set of queues, and must hear of it.
            Err(Reason::GET_INHIBITED) if request.is_listener && waits && room > 0 => {
                context.shared.inhibited.insert((self.connection, handle));
                true
            }
            Err(reason) => {
                self.report(context.link, handle, reason);
                false
            }
        }
    }

    /// Takes back the handle's last message, which never left because the store failed.
    pub fn recall(&mut self, link: &mut Link, handle: Handle, reason: Reason) {
        if let Some(consumer) = self.consumers.get_mut(&handle) {
            if consumer.on_its_way.take() == Some(self.global_index) {
                self.global_index = self.global_index.wrapping_sub(1);
            }
            consumer.message_index = consumer.message_index.wrapping_sub(1);
            consumer.queue = Name::BLANK;
        }
        self.report(link, handle, reason);
    }

    fn report(&self, link: &mut Link, handle: Handle, reason: Reason) {
        let code = match reason {
            Reason::GET_INHIBITED => Notice::GET_INHIBITED,
            Reason::Q_MGR_QUIESCING => Notice::QUIESCING,
            _ => Notice::FAILED,
        };
        link.notify(self.conversation, request_id::DELIVERY, handle, (code, reason.0));
    }

    fn send(&mut self, link: &mut Link, handle: Handle, md: Md, gmo: &Gmo, reply: &Reply<Got>) {
        let (got, flags) = (&reply.value, md.msg_flags());
        let Some(consumer) = self.consumers.get_mut(&handle) else { return };
        self.global_index = self.global_index.wrapping_add(1);
        consumer.message_index = consumer.message_index.wrapping_add(1);
        consumer.on_its_way = Some(self.global_index);
        consumer.was_syncpoint = got.is_syncpoint;
        consumer.starts_browse = false;

        let mut name = *gmo.resolved_q_name().padded();
        link.dialect.encode_text(&mut name);
        let is_new = mem::replace(&mut consumer.queue, gmo.resolved_q_name()) != consumer.queue;
        // A real server includes the first blank after the name.
        let name_len = if is_new { name.len().min(consumer.queue.as_bytes().len() + 1) } else { 0 };

        let (mut piece, mut start) = (MessagePiece::new(), MessageStart::new());
        piece
            .set_handle(handle)
            .set_message_index(consumer.message_index)
            .set_global_index(self.global_index)
            .set_selection_index(consumer.selection.head.index());
        start
            .set_reason(reply.warning)
            .set_sent_length(got.data.len() as u32)
            .set_full_length(got.length as u32)
            .set_token(gmo.msg_token())
            .set_status(flags.into())
            .set_name_length(name_len as u8);
        let header = link.header_on(self.conversation, SegmentType::ASYNC_MESSAGE, Control::WHOLE);
        let body = Body::Message { piece, start, queue: &name[..name_len], md };
        link.send(Header { request: request_id::DELIVERY, ..header }, body, &got.data);
    }
}

/// The control flag and the request id must tell the same story. IBM's client takes a higher id
/// than the usual one while another of its threads has that.
fn wants_confirmation(header: &Header) -> Result<bool, Fault> {
    let (confirms, id) = (header.control().contains(Control::CONFIRM), header.request);
    let fits = if confirms { id >= request_id::CONFIRMED } else { id == request_id::DELIVERY };
    require!(fits, BAD_SEGMENT, "{} has the request id {id}", header.kind());
    Ok(confirms)
}

/// The arguments of the MQGET that a request stands for.
fn descriptors(selection: &Selection, options: GetOptions) -> (Md, Gmo) {
    let (mut md, mut gmo, head) = (Md::new(), Gmo::new(), &selection.head);
    md.set_version(head.md_version().into())
        .set_coded_char_set_id(head.ccsid())
        .set_encoding(head.encoding())
        .set_msg_id(selection.msg_id)
        .set_correl_id(selection.correl_id)
        .set_group_id(selection.group_id)
        .set_msg_seq_number(head.msg_seq_number())
        .set_offset(head.offset());
    gmo.set_version(3)
        .set_options(options)
        .set_match_options(head.match_options())
        .set_msg_token(selection.token);
    (md, gmo)
}
