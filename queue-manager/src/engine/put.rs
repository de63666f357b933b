//! MQPUT and MQPUT1.

use bytes::Bytes;
use mqlet_core::message::{Header, Mde, Xqh};
use mqlet_core::mqi::{
    DeliverySequence, Feedback, Handle, Md, ObjectType, Od, OpenOptions, Persistence, Pmo,
    PutOptions, Reason, Report,
};

use super::catalog::{ObjectId, is_temporary};
use super::connection::{Connection, Destination};
use super::durable::Purpose;
use super::groups::{self, Position};
use super::queue::{Body, Key, Message};
use super::route::Route;
use super::unit::{Action, Step, Unit};
use super::{ConnectionId, Engine, Outcome, Reply, any_of, at_most_one, descriptor, ensure};
use crate::objects::Kind;
use crate::objects::attributes::{DEFPRTY, MAXDEPTH, MAXMSGL, MSGDLVSQ, PUT, QMGR_MAXMSGL};

const SYNCPOINT: PutOptions = any_of!(PutOptions: SYNCPOINT | NO_SYNCPOINT);
const RESPONSE: PutOptions = any_of!(PutOptions: ASYNC_RESPONSE | SYNC_RESPONSE);
const CONTEXT: PutOptions = any_of!(PutOptions:
    NO_CONTEXT | DEFAULT_CONTEXT | PASS_IDENTITY_CONTEXT | PASS_ALL_CONTEXT | SET_IDENTITY_CONTEXT
        | SET_ALL_CONTEXT);
const FOR_BOTH_CALLS: PutOptions = SYNCPOINT
    .union(RESPONSE)
    .union(CONTEXT)
    .union(any_of!(PutOptions: NEW_MSG_ID | NEW_CORREL_ID | FAIL_IF_QUIESCING | RESOLVE_LOCAL_Q));
pub(super) const FOR_PUT: PutOptions = FOR_BOTH_CALLS.union(PutOptions::LOGICAL_ORDER);
pub(super) const FOR_PUT1: PutOptions = FOR_BOTH_CALLS.union(PutOptions::ALTERNATE_USER_AUTHORITY);

/// What a transmission queue adds to a message, at most.
const TRANSMISSION_HEADERS: usize = Xqh::LEN + Md::LEN + Mde::LEN;

/// The open options that MQPUT1 implies. Those that it shares with MQOPEN have the same bits.
pub(super) fn implied_options(pmo: &Pmo) -> OpenOptions {
    const SHARED: OpenOptions = any_of!(OpenOptions:
        PASS_IDENTITY_CONTEXT | PASS_ALL_CONTEXT | SET_IDENTITY_CONTEXT | SET_ALL_CONTEXT
            | ALTERNATE_USER_AUTHORITY);
    OpenOptions(pmo.options().0) & SHARED | OpenOptions::OUTPUT
}

/// The data with `header` in front. `md` then describes the header.
pub(super) fn with_header(header: Header<'_>, md: &mut Md, data: &[u8]) -> Result<Bytes, Reason> {
    let mut whole = Vec::new();
    header.prepend(md, |bytes| whole.extend_from_slice(bytes))?;
    whole.extend_from_slice(data);
    Ok(whole.into())
}

/// One queue's part in a put.
pub(super) struct Put<'a> {
    pub route: &'a Route,
    pub opened_with: OpenOptions,
    pub pmo: &'a Pmo,
    pub position: Option<Position>,
}

impl Engine {
    /// MQPUT. `md` and `pmo` get their output fields. The engine keeps `data` without copying it,
    /// so it should not be a small part of a large buffer.
    ///
    /// With `ASYNC_RESPONSE` the outcome is counted for [`status`](Self::status) and has no
    /// ticket. If such a put fails under syncpoint, and is not marked non-persistent, the unit of
    /// work can only be backed out.
    pub fn put(
        &mut self,
        id: ConnectionId,
        handle: Handle,
        md: &mut Md,
        pmo: &mut Pmo,
        data: Bytes,
    ) -> Outcome {
        self.put_call(id, md, pmo, FOR_PUT, |engine, connection, unit, md, pmo, names| {
            let opened = connection.opened(handle)?;
            let route = opened.route(OpenOptions::OUTPUT, Reason::NOT_OPEN_FOR_OUTPUT)?.clone();
            *names = route.names;
            let (opened_with, position) = (opened.options, opened.positions.put);
            let put = Put { route: &route, opened_with, pmo, position };
            let reply = engine.put_one(connection, unit, &put, md, data)?;
            engine.describe_put(&route, pmo);
            connection.move_put_position(handle, reply.value, unit)?;
            Ok(Reply::warning((), reply.warning))
        })
    }

    /// MQPUT1 to one queue. See [`put`](Self::put).
    pub fn put1(
        &mut self,
        id: ConnectionId,
        od: &mut Od,
        md: &mut Md,
        pmo: &mut Pmo,
        data: Bytes,
    ) -> Outcome {
        self.put_call(id, md, pmo, FOR_PUT1, |engine, connection, unit, md, pmo, names| {
            names.named = (od.object_name(), od.object_q_mgr_name());
            let is_other = matches!(
                od.object_type(),
                ObjectType::Q_MGR | ObjectType::PROCESS | ObjectType::NAMELIST
            );
            ensure(!is_other, Reason::OBJECT_TYPE_ERROR)?;
            let opened_with = implied_options(pmo);
            let user = engine.check_open(connection, od, opened_with, 1)?;
            let route = engine.find_route(od, opened_with, &user)?;
            *names = route.names;
            let put = Put { route: &route, opened_with, pmo, position: None };
            let reply = engine.put_one(connection, unit, &put, md, data)?;
            engine.describe_put(&route, pmo);
            if od.version() >= 3 {
                od.set_resolved_q_name(pmo.resolved_q_name())
                    .set_resolved_q_mgr_name(pmo.resolved_q_mgr_name());
            }
            Ok(Reply::warning((), reply.warning))
        })
    }

    /// What every form of put has in common: its options, its unit of work and its status.
    pub(super) fn put_call(
        &mut self,
        id: ConnectionId,
        md: &mut Md,
        pmo: &mut Pmo,
        supported: PutOptions,
        work: impl FnOnce(
            &mut Self,
            &mut Connection,
            &mut Unit,
            &mut Md,
            &mut Pmo,
            &mut Destination,
        ) -> Outcome,
    ) -> Outcome {
        let options = pmo.options();
        let syncpoint = options.contains(PutOptions::SYNCPOINT);
        let is_async = options.contains(PutOptions::ASYNC_RESPONSE);
        self.pipelined_call(id, |engine, connection| {
            let mut names = Destination::default();
            let outcome = engine.in_unit(connection, syncpoint, |engine, connection, unit| {
                ensure((1..=3).contains(&pmo.version()), Reason::PMO_ERROR)?;
                let is_valid = supported.contains(options)
                    && [SYNCPOINT, RESPONSE, CONTEXT]
                        .into_iter()
                        .all(|set| at_most_one(options, set));
                ensure(is_valid, Reason::OPTIONS_ERROR)?;
                engine.check_quiescing(options.contains(PutOptions::FAIL_IF_QUIESCING))?;
                engine.spill(unit)?;
                let reply = work(engine, connection, unit, md, pmo, &mut names)?;
                let purpose = match is_async {
                    true => Purpose::AsynchronousPut(Box::new(names), reply.warning),
                    false => Purpose::Put,
                };
                Ok((reply, purpose))
            });
            if is_async {
                let reason = outcome.as_ref().map_or_else(|&reason| reason, |reply| reply.warning);
                let is_lost = outcome.is_err() || reason == Reason::MULTIPLE_REASONS;
                connection.unit.is_doomed |=
                    is_lost && syncpoint && md.persistence() != Persistence::NOT_PERSISTENT;
                if outcome.is_err() {
                    connection.count_put(names, Err(reason));
                }
            }
            outcome
        })
    }

    /// Puts to one queue, and returns where the handle then stands.
    pub(super) fn put_one(
        &mut self,
        connection: &Connection,
        unit: &mut Unit,
        put: &Put<'_>,
        caller_md: &mut Md,
        data: Bytes,
    ) -> Outcome<Option<Position>> {
        let options = put.pmo.options();
        let is_logical = options.contains(PutOptions::LOGICAL_ORDER);
        ensure(!is_logical || caller_md.version() != 1, Reason::WRONG_MD_VERSION)?;
        let (mut md, data) = descriptor::extend(caller_md, data)?;
        let warning = descriptor::check(&md, &data, put.route.is_remote)?;
        self.set_context(connection, put.opened_with, put.pmo, &mut md)?;
        self.attribute_command(put.route, connection.user, &mut md);
        if options.contains(PutOptions::NEW_MSG_ID) {
            md.set_msg_id(self.ids.id());
        }
        if options.contains(PutOptions::NEW_CORREL_ID) {
            md.set_correl_id(self.ids.id());
        }
        self.fill_defaults(put.route, &mut md)?;
        let manner = (is_logical, unit.is_syncpoint);
        let disorder = groups::place(&mut md, data.len(), put.position, manner, &mut self.ids)?;

        if let Err(reason) = self.deliver(unit, put.route, &md, &data) {
            if options.contains(PutOptions::ASYNC_RESPONSE) {
                self.report_exception(connection.user, reason, &md, &data);
            }
            return Err(reason);
        }
        if !put.route.is_remote {
            self.report(unit, Feedback::COA, &md, &data, Some(connection.user));
        }
        descriptor::copy_output(&md, caller_md);
        let position = Position::after(&md, data.len(), is_logical, unit.is_syncpoint);
        Ok(Reply::warning(position, disorder.or(warning).unwrap_or_default()))
    }

    fn describe_put(&self, route: &Route, pmo: &mut Pmo) {
        let wants_local = pmo.options().contains(PutOptions::RESOLVE_LOCAL_Q);
        let (queue, manager) = self.resolved_names(route, wants_local);
        pmo.set_resolved_q_name(queue)
            .set_resolved_q_mgr_name(manager)
            .set_known_dest_count((!route.is_remote).into())
            .set_unknown_dest_count(route.is_remote.into())
            .set_invalid_dest_count(0);
    }

    /// Adds a message whose descriptor is complete to a unit of work, or fails having added
    /// nothing.
    pub(super) fn deliver(
        &mut self,
        unit: &mut Unit,
        route: &Route,
        md: &Md,
        data: &Bytes,
    ) -> Result<(), Reason> {
        self.catalog.check_enabled(route, PUT, Reason::PUT_INHIBITED)?;
        let queue = self.catalog.get(route.last)?;
        ensure(queue.kind != Kind::ModelQueue, Reason::Q_TYPE_ERROR)?;
        let is_persistent = md.persistence() == Persistence::PERSISTENT;
        ensure(!(is_persistent && is_temporary(queue)), Reason::PERSISTENT_NOT_ALLOWED)?;
        let limits = [
            (
                self.catalog.queue_manager().int(QMGR_MAXMSGL) as usize,
                Reason::MSG_TOO_BIG_FOR_Q_MGR,
            ),
            (queue.int(MAXMSGL) as usize, Reason::MSG_TOO_BIG_FOR_Q),
        ];
        let room = (queue.int(MAXDEPTH) as usize).saturating_sub(self.queues[&route.last].depth());
        let is_fifo = queue.int(MSGDLVSQ) == DeliverySequence::FIFO.0;
        let priority = if is_fifo { queue.int(DEFPRTY) } else { md.priority() };

        let whole = self.for_route(route, md.clone(), data.clone())?;
        let pieces = match limits.into_iter().find(|limit| whole.1.len() > limit.0) {
            None => vec![whole],
            Some((_, too_big)) => {
                let added = if route.is_remote { TRANSMISSION_HEADERS } else { 0 };
                let size = limits[0].0.min(limits[1].0).saturating_sub(added);
                let segments = groups::cut(md, data, size).ok_or(too_big)?;
                ensure(segments.len() <= room, Reason::Q_FULL)?;
                segments
                    .map(|(md, data)| self.for_route(route, md, data))
                    .collect::<Result<_, _>>()?
            }
        };
        ensure(room > 0, Reason::Q_FULL)?;
        let is_durable = is_persistent && self.storage.store.is_durable();
        let fits = is_durable || self.memory_used + data.len() <= self.config.memory_bytes;
        ensure(fits, Reason::Q_SPACE_NOT_AVAILABLE)?;
        for (md, data) in pieces {
            let key = Key::new(priority, self.ids.serial());
            let expires = u64::try_from(md.expiry()).ok().map(|it| self.clock.now.after(it * 100));
            let length = data.len();
            let body = if is_durable { Body::Unwritten(data) } else { Body::Memory(data) };
            self.enqueue(unit, route.last, key, Message { md, length, expires, body });
        }
        Ok(())
    }

    /// The message as the route's last queue holds it: on a transmission queue, under an MQXQH.
    fn for_route(
        &mut self,
        route: &Route,
        mut md: Md,
        mut data: Bytes,
    ) -> Result<(Md, Bytes), Reason> {
        if !route.is_remote {
            return Ok((md, data));
        }
        if let Some(mde) = Mde::of(&md) {
            data = with_header(Header::Mde(mde), &mut md, &data)?;
        }
        let mut xqh = Xqh::new();
        xqh.set_remote_q_name(route.names.resolved.0).set_remote_q_mgr_name(route.names.resolved.1);
        data = with_header(Header::Xqh(xqh, md.clone()), &mut md, &data)?;
        Mde::new().apply(&mut md);
        self.sign(&mut md);
        // Arrival and delivery are reported at the far end.
        let (report, id) = (md.report().difference(Report::ACCEPT_UNSUP_IF_XMIT_MASK), md.msg_id());
        md.set_report(report).set_correl_id(id).set_msg_id(self.ids.id());
        Ok((md, data))
    }

    fn enqueue(&mut self, unit: &mut Unit, id: ObjectId, key: Key, message: Message) {
        self.note_trigger(unit, id, key.priority());
        let Some(queue) = self.queues.get_mut(&id) else { return };
        self.memory_used += message.memory();
        if message.is_durable() {
            unit.durable_messages += 1;
            unit.unwritten_bytes += message.length;
        }
        unit.steps.push(Step { action: Action::Put, queue: id, key });
        queue.count(key);
        queue.uncommitted.insert(key, Box::new(message));
    }
}

impl Connection {
    pub fn move_put_position(
        &mut self,
        handle: Handle,
        position: Option<Position>,
        unit: &mut Unit,
    ) -> Result<(), Reason> {
        let positions = &mut self.opened(handle)?.positions;
        if positions.put != position {
            unit.remember(handle, *positions);
            positions.put = position;
        }
        Ok(())
    }
}
