//! Puts, and the requests and replies that are made of them.

use std::time::Duration;

use mqlet_core::mqi::{Id, Md, MessageFlags, Name, Od, Pmo, PutOptions, Reason, Report, Sts};

use super::Session;
use crate::channel::Verb;
use crate::driver::Socket;
use crate::message::{answer, ask_for_reply};
use crate::{Error, Get, Message, Outgoing, Parts, Put, Queue, Result, queue};

/// Where a put goes.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Open(&'a Queue),
    /// A queue and its queue manager, for MQPUT1.
    Named(Name, Name),
}

impl<S: Socket> Session<S> {
    pub async fn put(
        &mut self,
        target: Target<'_>,
        (mut md, mut parts): (Md, Parts<'_>),
        put: Put<'_>,
    ) -> Result<Id> {
        let mut pmo = self.put_options(&mut md, put)?;
        let mut od = Od::new();
        let (key, verb) = match (target, &mut md, &mut pmo, &mut parts) {
            (Target::Open(queue), md, pmo, data) => {
                (Some(queue.key), Verb::Put { md, pmo, data, list: None })
            }
            (Target::Named(queue, manager), md, pmo, data) => {
                let od = od.set_object_name(queue).set_object_q_mgr_name(manager);
                (None, Verb::Put1 { od, md, pmo, data, list: None })
            }
        };
        match (self.channel.call(key, verb).await, target) {
            (Err(error), Target::Open(queue)) => Err(error.about(queue.name)),
            (result, _) => result.map(|_| md.msg_id()),
        }
    }

    pub(super) fn put_options(&self, md: &mut Md, put: Put<'_>) -> Result<Pmo> {
        let (mut pmo, mut options) = (Pmo::new(), put.options);
        if options.contains(PutOptions::SYNCPOINT) {
            return Err(syncpoint_option());
        }
        if self.is_in_transaction && !options.contains(PutOptions::NO_SYNCPOINT) {
            options |= PutOptions::SYNCPOINT;
        }
        if let Some(source) = put.context {
            pmo.set_context(self.channel.handle(source.key)?);
        }
        if let Some(is_last) = put.is_last_in_group {
            let mut flags = md.msg_flags() | MessageFlags::MSG_IN_GROUP;
            flags.set(MessageFlags::LAST_MSG_IN_GROUP, is_last);
            md.set_version(2).set_msg_flags(flags);
        }
        pmo.set_version(2).set_options(options);
        Ok(pmo)
    }

    pub async fn put1(&mut self, name: &str, message: (Md, Parts<'_>)) -> Result<Id> {
        self.put(Target::Named(queue::name(name)?, Name::BLANK), message, Put::new()).await
    }

    pub async fn put_status(&mut self) -> Result<Sts> {
        let mut status = Sts::new();
        self.channel.call(None, Verb::Stat { status: &mut status }).await?;
        Ok(status)
    }

    pub async fn request(
        &mut self,
        queue: &Queue,
        replies: &Queue,
        message: impl Outgoing,
        wait: Duration,
    ) -> Result<Option<Message>> {
        if self.is_in_transaction {
            let detail = "nobody would see the request before the commit";
            return Err(Error::misuse(Reason::UOW_IN_PROGRESS, detail).during("ask", queue.name));
        }
        self.channel.handle(replies.key).map_err(|error| error.during("get from", replies.name))?;
        let (mut md, parts) = message.outgoing();
        ask_for_reply(&mut md, replies.name);
        // The reply is found by the request's own id.
        md.set_report(md.report() - Report::PASS_CORREL_ID);
        let put = Put::new().options(PutOptions::NEW_MSG_ID);
        let id = self.put(Target::Open(queue), (md, parts), put).await?;
        // The request is out, so asking again might have it carried out twice.
        self.awaits_reply = true;
        let reply = self.get(replies, &Get::new().correl_id(id).wait(wait)).await;
        self.awaits_reply = false;
        reply.map_err(Error::in_doubt)
    }

    pub async fn reply(&mut self, request: &Md, (mut md, parts): (Md, Parts<'_>)) -> Result<Id> {
        if request.reply_to_q().is_blank() {
            let error = Error::misuse(Reason::MISSING_REPLY_TO_Q, "the request names no queue");
            return Err(error.during("reply", Name::BLANK));
        }
        answer(&mut md, request);
        let target = Target::Named(request.reply_to_q(), request.reply_to_q_mgr());
        self.put(target, (md, parts), Put::new()).await
    }
}

pub(super) fn syncpoint_option() -> Error {
    Error::misuse(Reason::OPTIONS_ERROR, "for a call under syncpoint, make it on a transaction")
}
