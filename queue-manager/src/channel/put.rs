//! MQPUT and MQPUT1, to one queue or a distribution list.

use bytes::Bytes;
use mqlet_core::mqi::{Handle, Md, Od, Pmo, PutOptions};
use mqlet_core::wire::{Header, Verb};

use super::conversation::{Context, Session};
use super::fault::Fault;
use super::link::Reply;
use super::records::Records;
use crate::engine::{Engine, Outcome, PutRecords};

/// A put's arguments, which go back in its reply.
struct Put {
    /// The object of MQPUT1, and its records.
    object: Option<(Od, Records)>,
    md: Md,
    pmo: Pmo,
    records: Records,
}

impl Session {
    pub(super) fn put(
        &mut self,
        context: &mut Context<'_>,
        header: &Header,
        handle: Handle,
        verb: Verb<'_>,
        data: Bytes,
    ) -> Result<(), Fault> {
        let Verb::Put { object, md, pmo, records, length } = verb else {
            return Err(fault!(PROTOCOL_ERROR, "{} puts nothing", header.kind()));
        };
        let (sent, most) = (data.len(), context.link.terms.message_size);
        let is_whole = usize::try_from(length) == Ok(sent);
        require!(is_whole, BAD_LENGTH, "a put of {length} bytes came with {sent}");
        require!(sent <= most, MESSAGE_LENGTH_ERROR, "a put of {sent} bytes; {most} were agreed");

        let dialect = context.link.dialect;
        let object = object.map(|(od, bytes)| (Records::after(&od, bytes, dialect), od));
        let object = object.map(|(records, od)| (od, records));
        let mut put = Put { object, md, records: Records::after(&pmo, records, dialect), pmo };
        let is_answered = !put.pmo.options().contains(PutOptions::ASYNC_RESPONSE);
        let outcome = match self.deliver(&mut context.shared.engine, handle, &mut put, data) {
            Ok(outcome) => outcome,
            Err(reason) if is_answered => Err(reason),
            // The engine never saw it, so neither MQSTAT nor the commit would tell.
            Err(reason) => return Err(fault!(BAD_DATA, "an asynchronous put has {reason}")),
        };
        if is_answered {
            let object = put.object.as_ref().map(|(od, records)| (od.clone(), records.as_bytes()));
            let records = put.records.as_bytes();
            let verb = Verb::Put { object, md: put.md, pmo: put.pmo, records, length };
            context.reply(header, Reply { handle, ..Reply::of(&outcome, verb) });
        }
        Ok(())
    }

    /// Fails if the records cannot be read; else gives the engine's outcome.
    fn deliver(
        &self,
        engine: &mut Engine,
        handle: Handle,
        Put { object, md, pmo, records }: &mut Put,
        data: Bytes,
    ) -> Result<Outcome, mqlet_core::mqi::Reason> {
        let id = self.connection;
        let queues = object.as_ref().map(|(od, records)| records.objects(od)).transpose()?;
        let queues = queues.unwrap_or_default();
        match object {
            None if !engine.is_list(id, handle) => return Ok(engine.put(id, handle, md, pmo, data)),
            Some((od, _)) if queues.is_empty() => return Ok(engine.put1(id, od, md, pmo, data)),
            _ => {}
        }
        let mut messages = records.messages(pmo)?;
        // MQPUT1 has its response records with its object.
        let (holder, place) = match object {
            Some((od, own)) => (own, (od.response_rec_offset(), od.recs_present())),
            None => (&mut *records, (pmo.response_rec_offset(), pmo.recs_present())),
        };
        let mut responses = holder.responses(place);
        let list = PutRecords { messages: &mut messages, responses: &mut responses };
        let (outcome, holder) = match object {
            Some((od, own)) => (engine.put1_list(id, (od, &queues), md, pmo, list, data), own),
            None => (engine.put_list(id, handle, md, pmo, list, data), &mut *records),
        };
        holder.set_responses(place, &responses);
        records.set_messages(pmo, &messages);
        Ok(outcome)
    }
}
