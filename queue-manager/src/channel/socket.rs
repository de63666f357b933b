//! One socket: which segment may come when, and which conversation it is for.

use std::collections::BTreeMap;
use std::mem;
use std::time::Instant;

use bytes::Bytes;
use mqlet_core::layout::Dialect;
use mqlet_core::mqi::Reason;
use mqlet_core::wire::{
    Action, Body, Control, Form, Frame, Header, InitialData, Partial, SegmentType, SocketAction,
    Verb, level,
};

use super::admission::Client;
use super::connect::HOW_TO_SEND_A_PASSWORD;
use super::conversation::{Context, Conversation};
use super::fault::Fault;
use super::input::{self, CutCall};
use super::link::{Ending, Failure, Link, Reply};
use super::negotiation::{self, Answer};
use super::timers::Marks;
use super::{ChannelId, Peer, Shared};
use crate::engine::Ticket;

/// The proposals that a client may make. IBM's needs two.
const MAX_PROPOSALS: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// So many proposals were refused.
    Negotiating(u8),
    AwaitingUser,
    Running,
    /// Nothing more is read. The socket closes once its output has left.
    Closing,
}

#[derive(Debug)]
pub(super) struct Socket {
    pub client: Client,
    pub stage: Stage,
    pub link: Link,
    pub conversations: BTreeMap<u32, Conversation>,
    pub cut_calls: BTreeMap<u32, CutCall>,
    /// The start of a segment, or whole segments that are held back.
    pub unhandled: Vec<u8>,
    pub marks: Marks,
}

impl Socket {
    pub fn new(now: Instant, id: ChannelId, peer: Peer) -> Self {
        Self {
            client: Client::new(id, peer),
            stage: Stage::Negotiating(0),
            link: Link::new(),
            conversations: BTreeMap::new(),
            cut_calls: BTreeMap::new(),
            unhandled: Vec::new(),
            marks: Marks::new(now),
        }
    }

    pub fn wants_input(&self, shared: &Shared) -> bool {
        self.stage != Stage::Closing
            && self.marks.delayed_until.is_none()
            && !self.link.is_backed_up(&shared.limits)
    }

    pub fn receive(&mut self, shared: &mut Shared, bytes: &[u8]) {
        if let Err(fault) = self.take_in(shared, bytes) {
            self.fail(shared, fault);
        }
        if self.stage == Stage::Closing {
            self.unhandled = Vec::new();
        }
    }

    /// Handles whole segments where they lie, and copies only what must wait.
    fn take_in(&mut self, shared: &mut Shared, mut bytes: &[u8]) -> Result<(), Fault> {
        let mut kept = mem::take(&mut self.unhandled);
        if kept.is_empty() {
            self.marks.segment_began = shared.now.instant;
        }
        while !kept.is_empty() && self.wants_input(shared) {
            let length = input::segment_len(&kept, self.link.terms.segment_size)?;
            let missing = length.unwrap_or(Header::MIN_LEN).saturating_sub(kept.len());
            if missing == 0 {
                let used = self.handle_segments(shared, &kept)?;
                kept.drain(..used);
            } else if bytes.is_empty() {
                break;
            }
            let (start, rest) = bytes.split_at(missing.min(bytes.len()));
            kept.extend_from_slice(start);
            bytes = rest;
        }
        if kept.is_empty() {
            kept = bytes[self.handle_segments(shared, bytes)?..].to_vec();
        } else {
            kept.extend_from_slice(bytes);
        }
        self.unhandled = kept;
        Ok(())
    }

    /// Says how many bytes it used.
    fn handle_segments(&mut self, shared: &mut Shared, bytes: &[u8]) -> Result<usize, Fault> {
        let mut rest = bytes;
        while self.wants_input(shared)
            && let Some(length) = input::segment_len(rest, self.link.terms.segment_size)?
            && let Some((segment, after)) = rest.split_at_checked(length)
        {
            self.marks.segment_began = shared.now.instant;
            let header = Header::decode(segment)?;
            if header.kind() == SegmentType::MQCONN {
                let (now, pause) = (shared.now.instant, shared.limits.password_delay);
                self.marks.delayed_until = shared.admission.delay(now, &self.client, pause);
                if self.marks.delayed_until.is_some() {
                    break;
                }
            }
            self.handle_segment(shared, &header, segment)?;
            rest = after;
        }
        Ok(bytes.len() - rest.len())
    }

    fn handle_segment(
        &mut self,
        shared: &mut Shared,
        header: &Header,
        segment: &[u8],
    ) -> Result<(), Fault> {
        let kind = header.kind();
        tracing::trace!(channel = self.client.id.0, %kind, length = segment.len(), "received");
        self.check_header(header)?;
        self.link.dialect = header.dialect();
        let is_running = self.stage == Stage::Running;
        if is_running && (kind.is_call() || self.has_cut_call(header)) {
            return self.handle_call_segment(shared, header, segment);
        }
        let frame = Frame::decode(segment)?;
        match (self.stage, &frame.body) {
            (_, Body::Status(status)) => {
                let ends = header.control().intersects(Control::ERROR | Control::CLOSE);
                require!(ends, PROTOCOL_ERROR, "a STATUS that does not end the channel");
                let code = status.value.code();
                tracing::debug!(channel = self.client.id.0, %code, "the client ends the channel");
                self.close(shared);
            }
            (Stage::Negotiating(refused), Body::InitialData(proposal)) => {
                self.negotiate(shared, header, proposal, refused)?;
            }
            (Stage::AwaitingUser, Body::UserId(user)) => {
                self.client.identify(user)?;
                self.conversations.insert(1, Conversation::new(1));
                self.stage = Stage::Running;
            }
            (Stage::AwaitingUser | Stage::Running, _) if kind == SegmentType::HEARTBEAT => {
                if header.control().contains(Control::CONFIRM) {
                    self.link.heartbeat(false);
                }
            }
            (Stage::Running, Body::SocketAction(action)) if self.link.is_shared() => {
                self.act(shared, action)?;
                if header.control().contains(Control::CLOSE) {
                    self.close(shared);
                }
            }
            (Stage::Running, _) => self.pass_on(shared, frame, None)?,
            (Stage::AwaitingUser, _) => {
                return Err(fault!(BAD_SEGMENT_TYPE, "{kind} came before USERID_DATA"));
            }
            _ => return Err(fault!(BAD_SEGMENT_TYPE, "{kind} came before terms were agreed")),
        }
        Ok(())
    }

    fn check_header(&self, header: &Header) -> Result<(), Fault> {
        let (kind, form) = (header.kind(), header.form);
        let expected = match kind {
            SegmentType::STATUS => form,
            SegmentType::HEARTBEAT | SegmentType::SOCKET_ACTION => self.link.socket_form(),
            _ => self.link.conversation_form(),
        };
        require!(form == expected, BAD_SEGMENT, "{kind} has a {form:?} header, not {expected:?}");
        require!(!kind.is_reply(), BAD_SEGMENT_TYPE, "the client sent the reply {kind}");
        require!(
            self.stage == Stage::Running || header.conversation == 1,
            BAD_CONVERSATION_ID,
            "{kind} is not on conversation 1"
        );
        Ok(())
    }

    fn negotiate(
        &mut self,
        shared: &mut Shared,
        request: &Header,
        proposal: &Partial<InitialData>,
        refused: u8,
    ) -> Result<(), Fault> {
        let offer = shared.offer(&self.client, proposal.value.channel())?;
        let mut header = request.clone();
        if refused == 0 {
            // The server states its own byte order, but does not make an EBCDIC client read ASCII.
            let own = Dialect::CANONICAL;
            let ccsid = request.dialect().page().map_or(own.ccsid, |_| request.dialect().ccsid);
            header.tail.set_byte_order(own.order.code()).set_ccsid(ccsid);
        } else {
            header.tail.set_encoding(request.dialect().order.into());
        }
        let Answer { id, terms, accepts } =
            negotiation::answer(proposal, &offer, header.tail.ccsid())?;
        require!(
            accepts || refused + 1 < MAX_PROPOSALS,
            NEGOTIATION_FAILED,
            "no agreement after {MAX_PROPOSALS} proposals; refused: {:?}",
            id.value.refused()
        );
        header.tail.set_control(if accepts { Control::empty() } else { Control::ERROR });
        self.link.send_control(header, Body::InitialData(id));
        self.link.terms = terms;
        self.stage = if accepts { Stage::AwaitingUser } else { Stage::Negotiating(refused + 1) };
        if accepts {
            tracing::debug!(channel = self.client.id.0, terms = ?self.link.terms, "agreed");
            shared.admission.enter(&mut self.client, self.link.terms.channel);
        }
        Ok(())
    }

    fn act(&mut self, shared: &mut Shared, action: &SocketAction) -> Result<(), Fault> {
        let id = action.conversation();
        match action.action() {
            Action::START_CONVERSATION => {
                let most = self.link.terms.conversations as usize;
                let is_free = id > 1 && !self.conversations.contains_key(&id);
                require!(is_free, BAD_CONVERSATION_ID, "conversation {id} cannot be started");
                require!(
                    self.conversations.len() < most,
                    BAD_CONVERSATION_ID,
                    "more than the agreed {most} conversations"
                );
                self.conversations.insert(id, Conversation::new(id));
                let header = self.link.header_on(id, SegmentType::SOCKET_ACTION, Control::empty());
                let mut started = action.clone();
                started.set_action(Action::CONVERSATION_STARTED);
                self.link.send_control(header, Body::SocketAction(started));
            }
            Action::END_CONVERSATION => {
                self.conversation(shared, id, |conversation, context| conversation.end(context))?;
                self.conversations.remove(&id);
                self.cut_calls.remove(&id);
            }
            other => return Err(fault!(BAD_SOCKET_ACTION, "the socket action {other}")),
        }
        Ok(())
    }

    fn has_cut_call(&self, header: &Header) -> bool {
        header.form != Form::Socket && self.cut_calls.contains_key(&header.conversation)
    }

    fn handle_call_segment(
        &mut self,
        shared: &mut Shared,
        header: &Header,
        segment: &[u8],
    ) -> Result<(), Fault> {
        let (now, id, kind) = (shared.now.instant, header.conversation, header.kind());
        let is_last = header.control().contains(Control::LAST);
        if let Some(mut call) = self.cut_calls.remove(&id) {
            call.add(now, header, segment)?;
            if is_last {
                let whole = call.finish(&shared.spares);
                return self.pass_on(shared, Frame::decode(&whole)?, Some(&whole));
            }
            self.cut_calls.insert(id, call);
            return Ok(());
        }
        require!(!header.is_continuation(), BAD_SEGMENT, "{kind} continues no call");
        if is_last {
            input::call_room(header, segment)?;
            return self.pass_on(shared, Frame::decode(segment)?, None);
        }
        self.conversation(shared, id, |conversation, _| conversation.session(kind).map(drop))??;
        let most = self.link.terms.message_size;
        let call = CutCall::begin(now, header, segment, most, &mut shared.spares)?;
        self.cut_calls.insert(id, call);
        Ok(())
    }

    /// `owner` holds the frame's bytes, if they were joined from several segments.
    fn pass_on(
        &mut self,
        shared: &mut Shared,
        frame: Frame<'_>,
        owner: Option<&Bytes>,
    ) -> Result<(), Fault> {
        self.conversation(shared, frame.header.conversation, |conversation, context| {
            conversation.handle(context, frame, owner)
        })?
    }

    pub fn conversation<T>(
        &mut self,
        shared: &mut Shared,
        id: u32,
        work: impl FnOnce(&mut Conversation, &mut Context<'_>) -> T,
    ) -> Result<T, Fault> {
        let conversation = self.conversations.get_mut(&id);
        let conversation =
            conversation.ok_or_else(|| fault!(BAD_CONVERSATION_ID, "no conversation {id}"))?;
        let mut context = Context { shared, link: &mut self.link, client: &mut self.client };
        Ok(work(conversation, &mut context))
    }

    pub fn each_conversation(
        &mut self,
        shared: &mut Shared,
        mut work: impl FnMut(&mut Conversation, &mut Context<'_>),
    ) {
        let mut context = Context { shared, link: &mut self.link, client: &mut self.client };
        self.conversations.values_mut().for_each(|conversation| work(conversation, &mut context));
    }

    /// Sends what waited for the store, or the failure that takes its place.
    pub fn settle(&mut self, ticket: Ticket, result: Result<(), Reason>) {
        self.link.settle(ticket, result, |link, failure, reason| match failure {
            Failure::Call(request, handle) => {
                link.reply(&request, Reply::new(Ending::failed(reason), handle, Verb::Bare));
            }
            Failure::Message(id, handle) => {
                let session = self.conversations.get_mut(&id).and_then(|it| it.session.as_mut());
                session.into_iter().for_each(|it| it.deliveries.recall(link, handle, reason));
            }
        });
    }

    /// The client has closed the socket.
    pub fn hang_up(&mut self, shared: &mut Shared) {
        let (channel, peer) = (self.client.id.0, self.client.peer.address);
        let was_lowered = self.link.terms.level == level::PLAIN_PASSWORDS;
        if matches!(self.stage, Stage::Negotiating(1..)) && was_lowered {
            tracing::warn!(channel, %peer, "the client left at level 12: {HOW_TO_SEND_A_PASSWORD}");
        } else if self.client.connections > 0 {
            tracing::info!(channel, %peer, "the client left without MQDISC; backing out");
        }
        self.close(shared);
    }

    /// Ends the channel, and tells the client and the log why.
    pub fn fail(&mut self, shared: &mut Shared, fault: Fault) {
        if self.stage == Stage::Closing {
            return;
        }
        let (channel, peer) = (self.client.id.0, self.client.peer.address);
        let status = fault.code.map(tracing::field::display);
        tracing::warn!(channel, %peer, status, "channel ended: {}", fault.check);
        self.close(shared);
        if let Some(code) = fault.code {
            self.link.refuse(code);
        }
    }

    /// Backs out what its conversations have not committed.
    pub fn close(&mut self, shared: &mut Shared) {
        self.each_conversation(shared, Conversation::end);
        self.conversations.clear();
        self.cut_calls.clear();
        self.stage = Stage::Closing;
        shared.admission.leave(&mut self.client);
    }
}
