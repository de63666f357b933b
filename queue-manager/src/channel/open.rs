//! MQOPEN, the SPI open that IBM's clients use for queues, and MQCLOSE.

use mqlet_core::layout::Structure;
use mqlet_core::mqi::{CloseOptions, Handle, Name, ObjectType, Od, OpenOptions};
use mqlet_core::wire::{Fopa, Header, Lpoo, SpiHeader, Verb};

use super::conversation::{Context, Session};
use super::fault::Fault;
use super::link::Reply;
use super::records::Records;
use super::spi::empty_policy;
use crate::engine::{Engine, Outcome};
use crate::objects::attributes::{DEFPRESP, DEFPSIST, DEFREADA, PROPCTL};

const PROTECTION_QUEUE: Name = Name::literal("SYSTEM.PROTECTION.ERROR.QUEUE");

/// Where the part of an LPOO starts that a failed open leaves zero.
const LPOO_DEFAULTS_END: usize = 32;

/// Among an LPOO's internal options, as Wireshark names them.
const SAVE_IDENTITY_AND_ORIGIN: u32 = 0x3;

/// What an open tells of an object that is no queue, or that it could not open.
const NO_DEFAULTS: [i32; 4] = [-1; 4];

impl Session {
    pub(super) fn open(
        &mut self,
        context: &mut Context<'_>,
        header: &Header,
        mut verb: Verb<'_>,
    ) -> Result<(), Fault> {
        let (od, bytes, options) = match &mut verb {
            Verb::Open { od, records, options, .. } => (od, *records, *options),
            Verb::SpiOpen { od, records, lpoo, .. } => (od, *records, options_of(lpoo)),
            _ => return Err(fault!(PROTOCOL_ERROR, "{} opens nothing", header.kind())),
        };
        let mut after = Records::after(od, bytes, context.link.dialect);
        let engine = &mut context.shared.engine;
        let outcome = self.open_object(engine, od, options, &mut after);
        let handle = outcome.as_ref().map_or(Handle::UNUSABLE_HOBJ, |opened| opened.value);
        let is_queue = outcome.is_ok() && od.object_type() == ObjectType::Q;
        let defaults = is_queue.then(|| defaults(engine, od));
        let (records, name) = (after.as_bytes(), od.object_name());
        let mut policy = Vec::new();
        let verb = match verb {
            Verb::SpiOpen { mut spi, mut lpoo, od, .. } => {
                let lengths = [lpoo.wire_len(), od.wire_len()].into_iter().flatten();
                let length = (lengths.sum::<usize>() + records.len()) as u32;
                policy = answer_lpoo(&mut lpoo, defaults, &name, length);
                spi.make_reply(length + policy.len() as u32);
                Verb::SpiOpen { spi, lpoo, od, records }
            }
            Verb::Open { od, options, mut fopa, .. } => {
                answer_fopa(&mut fopa, defaults, &name, &mut policy);
                Verb::Open { od, records, options, fopa }
            }
            other => other,
        };
        if outcome.is_ok() {
            self.deliveries.open(handle);
        }
        context.reply(header, Reply { handle, ..Reply::of(&outcome, verb) }.with_data(policy));
        Ok(())
    }

    fn open_object(
        &self,
        engine: &mut Engine,
        od: &mut Od,
        options: OpenOptions,
        records: &mut Records,
    ) -> Outcome<Handle> {
        let queues = records.objects(od)?;
        if !queues.is_empty() {
            let place = (od.response_rec_offset(), od.recs_present());
            let mut responses = records.responses(place);
            let outcome = engine.open_list(self.connection, od, options, &queues, &mut responses);
            records.set_responses(place, &responses);
            return outcome;
        }
        let asked = od.object_name();
        let opened = match records.selector(od) {
            Some(selector) => engine.open_with_selector(self.connection, od, options, selector)?,
            None => engine.open(self.connection, od, options)?,
        };
        if od.object_name() != asked {
            od.set_object_q_mgr_name(engine.name());
        }
        // A real server counts the object whatever it is opened for.
        od.set_known_dest_count((od.unknown_dest_count() == 0).into());
        Ok(opened)
    }

    /// `received` is the index of the last message that the client had from the handle.
    pub(super) fn close(
        &mut self,
        context: &mut Context<'_>,
        handle: Handle,
        options: CloseOptions,
        received: u32,
    ) -> Reply<'static> {
        let outcome = context.shared.engine.close(self.connection, handle, options);
        // A real server gives the handle back if it has sent messages on it.
        let is_named = outcome.is_err() || self.deliveries.close(context, handle, received);
        let handle = if is_named { handle } else { Handle::UNUSABLE_HOBJ };
        Reply { handle, ..Reply::of(&outcome, Verb::Bare) }
    }
}

/// JMS asks for context to be saved with internal options. It passes that context on when it moves
/// a poison message to the backout queue.
fn options_of(lpoo: &Lpoo) -> OpenOptions {
    let saves = lpoo.internal_options() & SAVE_IDENTITY_AND_ORIGIN == SAVE_IDENTITY_AND_ORIGIN;
    let reads =
        OpenOptions::INPUT_AS_Q_DEF | OpenOptions::INPUT_SHARED | OpenOptions::INPUT_EXCLUSIVE;
    match saves && lpoo.options().intersects(reads) {
        true => lpoo.options() | OpenOptions::SAVE_ALL_CONTEXT,
        false => lpoo.options(),
    }
}

/// The persistence, put response, read-ahead and property control of the queue that was named.
fn defaults(engine: &Engine, od: &Od) -> [i32; 4] {
    let manager = od.object_q_mgr_name();
    let is_ours = manager.is_blank() || manager == engine.name();
    let queue = engine.object(ObjectType::Q, od.object_name()).filter(|_| is_ours);
    [DEFPSIST, DEFPRESP, DEFREADA, PROPCTL]
        .map(|it| queue.map_or(it.default, |queue| queue.int(it)))
}

/// Gives the extra data, which follows `length` bytes of structures.
fn answer_lpoo(lpoo: &mut Lpoo, defaults: Option<[i32; 4]>, queue: &Name, length: u32) -> Vec<u8> {
    let [persistence, response, read_ahead, properties] = defaults.unwrap_or(NO_DEFAULTS);
    lpoo.set_default_persistence(persistence)
        .set_default_put_response(response)
        .set_default_read_ahead(read_ahead)
        .set_property_control(properties);
    lpoo.as_bytes_mut()[LPOO_DEFAULTS_END..].fill(0);
    if defaults.is_none() || lpoo.wire_len() != Some(Lpoo::LEN) {
        return Vec::new();
    }
    let policy = empty_policy(queue);
    lpoo.set_protection_queue(PROTECTION_QUEUE)
        .set_extra_offset(SpiHeader::BLOCK_START_LEN + length)
        .set_extra_length(policy.len() as u32);
    policy
}

fn answer_fopa(fopa: &mut Fopa, defaults: Option<[i32; 4]>, queue: &Name, policy: &mut Vec<u8>) {
    let [persistence, response, read_ahead, properties] = defaults.unwrap_or(NO_DEFAULTS);
    fopa.set_default_persistence(persistence)
        .set_default_put_response(response)
        .set_default_read_ahead(read_ahead)
        .set_property_control(properties);
    if defaults.is_some() && fopa.wire_len() == Some(Fopa::LEN) && fopa.extra_length() > 0 {
        *policy = empty_policy(queue);
        fopa.set_protection_queue(PROTECTION_QUEUE);
    }
    fopa.set_extra_offset(Fopa::LEN as u32).set_extra_length(policy.len() as u32);
}
