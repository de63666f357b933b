//! One conversation: a connection to the queue manager, and the calls that it takes in turn.

use std::time::Instant;

use bytes::Bytes;
use mqlet_core::mqi::{Handle, Id, Reason, StatType, Sts};
use mqlet_core::wire::{Body, Frame, Header, SegmentType, SpiVerb, Verb, request_id};

use super::admission::{Client, Login};
use super::delivery::Deliveries;
use super::fault::Fault;
use super::get::WaitingGet;
use super::link::{Ending, Failure, Link, Reply};
use super::shared::{Shared, Wake};
use crate::engine::{ConnectionId, Ticket};

/// All that a conversation works with beside its own state.
pub(super) struct Context<'a> {
    pub shared: &'a mut Shared,
    pub link: &'a mut Link,
    pub client: &'a mut Client,
}

impl Context<'_> {
    /// Keeps the next segment back until the store has settled the ticket, if there is one.
    pub fn hold(&mut self, ticket: Option<Ticket>, failure: impl FnOnce() -> Failure) {
        if let Some(ticket) = ticket {
            self.shared.tickets.insert(ticket, self.client.id);
            self.link.hold(ticket, failure());
        }
    }

    pub fn reply(&mut self, request: &Header, reply: Reply<'_>) {
        self.hold(reply.ticket, || Failure::Call(request.clone(), reply.handle));
        self.link.reply(request, reply);
    }
}

#[derive(Debug)]
pub(super) struct Conversation {
    pub id: u32,
    /// From CONAUTH_INFO, for the next MQCONN.
    pub login: Option<Login>,
    pub session: Option<Box<Session>>,
}

/// A conversation between MQCONN and MQDISC.
#[derive(Debug)]
pub(super) struct Session {
    pub connection: ConnectionId,
    /// The name by which clients know the connection.
    pub public_id: Id,
    pub deliveries: Deliveries,
    pub waiting_get: Option<Box<WaitingGet>>,
}

impl Conversation {
    pub fn new(id: u32) -> Self {
        Self { id, login: None, session: None }
    }

    /// The session, which a segment of this kind cannot do without.
    pub fn session(&mut self, kind: SegmentType) -> Result<&mut Session, Fault> {
        let session = self.session.as_deref_mut();
        session.ok_or_else(|| fault!(PROTOCOL_ERROR, "{kind} came before a successful MQCONN"))
    }

    /// Whether the client waits for the reply to a call.
    pub fn is_in_call(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.waiting_get.is_some())
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.session.as_ref()?.waiting_get.as_ref()?.deadline
    }

    pub fn handle(
        &mut self,
        context: &mut Context<'_>,
        frame: Frame<'_>,
        owner: Option<&Bytes>,
    ) -> Result<(), Fault> {
        let (header, kind) = (&frame.header, frame.header.kind());
        if kind.is_call() {
            self.check_turn(&frame)?;
        }
        match frame.body {
            Body::Authentication { head, user, password } => {
                self.authenticate(context, &head, user, password.0)
            }
            Body::Call { verb: Verb::Connect { conn, fcno }, .. } => {
                self.connect(context, header, conn, fcno)
            }
            Body::Call { .. } if kind == SegmentType::MQDISC => self.disconnect(context, header),
            Body::Call { api, verb } => {
                let data = || match owner {
                    Some(owner) => owner.slice_ref(frame.data),
                    None => Bytes::copy_from_slice(frame.data),
                };
                self.session(kind)?.call(context, header, &api, verb, data())
            }
            Body::MessageRequest { request, selection } if context.link.is_shared() => {
                self.session(kind)?.deliveries.request(context, header, &request, selection)
            }
            Body::Notification(notification) if context.link.is_shared() => {
                self.session(kind)?.deliveries.notification(context, header, &notification)
            }
            Body::Xa { head, verb } => {
                self.session(kind)?.xa(context, header, head, &verb);
                Ok(())
            }
            _ => Err(fault!(BAD_SEGMENT_TYPE, "{kind} has no place on this channel now")),
        }
    }

    /// Calls go one at a time. Only the one that ends a wait comes beside the others.
    fn check_turn(&self, frame: &Frame<'_>) -> Result<(), Fault> {
        if let Body::Call { verb: Verb::Spi(spi), .. } = &frame.body
            && spi.verb() == SpiVerb::NOTIFY
        {
            return Ok(());
        }
        let (kind, request) = (frame.header.kind(), frame.header.request);
        require!(!self.is_in_call(), PROTOCOL_ERROR, "{kind} came while an MQGET waits");
        let is_usual = matches!(request, request_id::CALL | request_id::CONFIRMED..);
        require!(is_usual, BAD_SEGMENT, "{kind} has the request id {request}");
        Ok(())
    }

    pub fn wake(&mut self, context: &mut Context<'_>, wake: Wake) {
        let Some(session) = &mut self.session else { return };
        match wake {
            Wake::Retry(handle) if session.is_getting_from(handle) => session.retry_get(context),
            Wake::Retry(handle) => session.deliveries.retry(context, handle),
            Wake::Interrupt(reason) => {
                session.end_get(context, reason);
                session.deliveries.interrupt(context, reason);
            }
        }
    }

    /// Ends a wait that has run out, and sends the messages that were held back.
    pub fn serve(&mut self, context: &mut Context<'_>) {
        let is_over = self.deadline().is_some_and(|at| at <= context.shared.now.instant);
        let Some(session) = &mut self.session else { return };
        if is_over {
            session.end_get(context, Reason::NO_MSG_AVAILABLE);
        }
        session.deliveries.serve(context);
    }
}

impl Session {
    fn call(
        &mut self,
        context: &mut Context<'_>,
        header: &Header,
        api: &mqlet_core::wire::ApiHeader,
        verb: Verb<'_>,
        data: Bytes,
    ) -> Result<(), Fault> {
        let (kind, handle, connection) = (header.kind(), api.handle(), self.connection);
        let engine = &mut context.shared.engine;
        let takes_data = matches!(
            kind,
            SegmentType::MQPUT | SegmentType::MQPUT1 | SegmentType::MQSET | SegmentType::SPI
        ) || kind > SegmentType::MQSTAT;
        require!(takes_data || data.len() < 4, BAD_LENGTH, "{kind} has bytes after its end");
        let reply = match verb {
            Verb::Open { .. } | Verb::SpiOpen { .. } => return self.open(context, header, verb),
            Verb::Put { .. } => return self.put(context, header, handle, verb, data),
            Verb::Get { md, gmo, length } => {
                return self.get(context, header, handle, (md, gmo), length);
            }
            Verb::Attributes { counts, selectors, integers } if kind == SegmentType::MQSET => {
                self.set(context, handle, &counts, (selectors, integers, &data))?
            }
            Verb::Attributes { counts, selectors, .. } => {
                self.inquire(context, header, handle, counts, selectors);
                return Ok(());
            }
            Verb::Close(options) => {
                self.close(context, handle, options, api.completion().0.cast_unsigned())
            }
            Verb::Spi(spi) => self.spi(context, spi, &data)?,
            Verb::Stat { kind, sts } => {
                let status = engine.status(connection, StatType(kind));
                let ending = status.as_ref().err().map_or(Ending::OK, |&why| Ending::failed(why));
                let version = sts.version();
                let sts = status.map_or(sts, |mut status: Sts| status.set_version(version).clone());
                Reply::new(ending, Handle::NONE, Verb::Stat { kind, sts })
            }
            _ if kind == SegmentType::MQCMIT => Reply::of(&engine.commit(connection), Verb::Bare),
            _ if kind == SegmentType::MQBACK => Reply::of(&engine.back_out(connection), Verb::Bare),
            _ => Reply::bare(Ending::failed(Reason::FUNCTION_NOT_SUPPORTED)),
        };
        context.reply(header, reply);
        Ok(())
    }
}
