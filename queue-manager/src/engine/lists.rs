//! Distribution lists: one open or put for many queues, with a result for each.

use bytes::Bytes;
use mqlet_core::mqi::{
    Completion, Handle, Md, ObjectType, Od, OpenOptions, Or, Pmo, Pmr, PmrFields, PutOptions,
    Reason, Rr,
};

use super::connection::Connection;
use super::groups::Position;
use super::open::{FOR_LISTS, Opened, Target, needed_authority};
use super::put::{FOR_PUT, FOR_PUT1, Put, implied_options};
use super::route::Route;
use super::unit::Unit;
use super::{ConnectionId, Engine, Outcome, Reply, any_of, descriptor, ensure};
use crate::objects::Kind;

/// The records that go with a put to a distribution list. Either may have fewer than the list.
#[derive(Debug)]
pub struct PutRecords<'a> {
    /// Each queue's own values for the fields that the MQPMO names. They get the new ids.
    pub messages: &'a mut [Pmr],
    /// They get each queue's result, if the call's reason is 2136.
    pub responses: &'a mut [Rr],
}

/// One outcome for many: theirs if all agree, else 2136 with each in its record.
fn summarize(results: &[Result<Reason, Reason>], responses: &mut [Rr]) -> Outcome {
    if let [first, rest @ ..] = results
        && rest.iter().all(|result| result == first)
    {
        return first.map(|warning| Reply::warning((), warning));
    }
    for (response, result) in responses.iter_mut().zip(results) {
        let (completion, reason) = match *result {
            Ok(warning) => (Reply::warning((), warning).completion(), warning),
            Err(reason) => (Completion::FAILED, reason),
        };
        response.set_comp_code(completion).set_reason(reason);
    }
    ensure(results.iter().any(Result::is_ok), Reason::MULTIPLE_REASONS)?;
    Ok(Reply::warning((), Reason::MULTIPLE_REASONS))
}

/// How many of the queues succeeded and are local, succeeded and are remote, and failed.
fn tally(routes: &[Result<Route, Reason>], results: &[Result<Reason, Reason>]) -> [i32; 3] {
    let mut counts = [0; 3];
    for pair in routes.iter().zip(results) {
        match pair {
            (Ok(route), Ok(_)) => counts[usize::from(route.is_remote)] += 1,
            _ => counts[2] += 1,
        }
    }
    counts
}

impl Engine {
    /// MQOPEN of a distribution list. If the reason is 2136, `responses` has each queue's result.
    pub fn open_list(
        &mut self,
        id: ConnectionId,
        od: &mut Od,
        options: OpenOptions,
        queues: &[Or],
        responses: &mut [Rr],
    ) -> Outcome<Handle> {
        self.call(id, |engine, connection| {
            let routes = engine.find_routes(connection, od, options, queues)?;
            let results: Vec<_> = routes
                .iter()
                .map(|route| route.as_ref().map(|_| Reason::NONE).map_err(|&e| e))
                .collect();
            let [known, unknown, invalid] = tally(&routes, &results);
            od.set_known_dest_count(known)
                .set_unknown_dest_count(unknown)
                .set_invalid_dest_count(invalid);
            let warning = summarize(&results, responses)?.warning;
            let routes = routes.into_iter().map(|route| route.or(Err(Reason::OPEN_FAILED)));
            let opened = Opened::new(Target::List(routes.collect()), options, connection.user);
            Ok(Reply::warning(engine.add_handle(connection, opened), warning))
        })
    }

    /// Whether a handle is of a distribution list, and so takes [`put_list`](Self::put_list).
    pub fn is_list(&self, id: ConnectionId, handle: Handle) -> bool {
        let opened = self.connections.get(&id).and_then(|it| it.as_ref()?.handles.get(&handle));
        opened.is_some_and(|opened| matches!(opened.target, Target::List(_)))
    }

    /// MQPUT to a distribution list. See [`put`](Self::put).
    pub fn put_list(
        &mut self,
        id: ConnectionId,
        handle: Handle,
        md: &mut Md,
        pmo: &mut Pmo,
        records: PutRecords<'_>,
        data: Bytes,
    ) -> Outcome {
        self.put_call(id, md, pmo, FOR_PUT, |engine, connection, unit, md, pmo, _| {
            let opened = connection.opened(handle)?;
            opened.check(OpenOptions::OUTPUT, Reason::NOT_OPEN_FOR_OUTPUT)?;
            let Target::List(routes) = &opened.target else {
                return Err(Reason::RECS_PRESENT_ERROR);
            };
            let (routes, opened_with, position) =
                (routes.clone(), opened.options, opened.positions.put);
            let list = ListPut { routes, opened_with, position, records, data };
            let reply = engine.put_each(connection, unit, list, md, pmo)?;
            connection.move_put_position(handle, reply.value, unit)?;
            Ok(Reply::warning((), reply.warning))
        })
    }

    /// MQPUT1 to a distribution list, given as its descriptor and its queues.
    pub fn put1_list(
        &mut self,
        id: ConnectionId,
        (od, queues): (&Od, &[Or]),
        md: &mut Md,
        pmo: &mut Pmo,
        records: PutRecords<'_>,
        data: Bytes,
    ) -> Outcome {
        self.put_call(id, md, pmo, FOR_PUT1, |engine, connection, unit, md, pmo, _| {
            let opened_with = implied_options(pmo);
            let routes = engine.find_routes(connection, od, opened_with, queues)?;
            let list = ListPut { routes, opened_with, position: None, records, data };
            Ok(Reply::warning((), engine.put_each(connection, unit, list, md, pmo)?.warning))
        })
    }

    fn find_routes(
        &self,
        connection: &Connection,
        od: &Od,
        options: OpenOptions,
        queues: &[Or],
    ) -> Result<Vec<Result<Route, Reason>>, Reason> {
        let user = self.check_open(connection, od, options, queues.len())?;
        ensure(od.version() >= 2 && !queues.is_empty(), Reason::RECS_PRESENT_ERROR)?;
        ensure(od.object_type() == ObjectType::Q, Reason::OBJECT_TYPE_ERROR)?;
        ensure(od.object_name().is_blank(), Reason::OBJECT_NAME_ERROR)?;
        ensure(od.object_q_mgr_name().is_blank(), Reason::OBJECT_Q_MGR_NAME_ERROR)?;
        ensure(FOR_LISTS.contains(options), Reason::OPTIONS_ERROR)?;
        let route = |queue: &Or| {
            let route = self.catalog.resolve(queue.object_name(), queue.object_q_mgr_name())?;
            ensure(self.catalog.get(route.last)?.kind != Kind::ModelQueue, Reason::Q_TYPE_ERROR)?;
            self.catalog.authorize_route(&user, &route, needed_authority(options)).map(|()| route)
        };
        Ok(queues.iter().map(route).collect())
    }

    fn put_each(
        &mut self,
        connection: &Connection,
        unit: &mut Unit,
        list: ListPut<'_>,
        md: &mut Md,
        pmo: &mut Pmo,
    ) -> Outcome<Option<Position>> {
        let ListPut { routes, opened_with, position, records, data } = list;
        let fields =
            PmrFields(if records.messages.is_empty() { 0 } else { pmo.put_msg_rec_fields() });
        let known = any_of!(PmrFields: MSG_ID | CORREL_ID | GROUP_ID | FEEDBACK | ACCOUNTING_TOKEN);
        let sets_identity = pmo
            .options()
            .intersects(PutOptions::SET_IDENTITY_CONTEXT | PutOptions::SET_ALL_CONTEXT);
        let is_valid = known.contains(fields)
            && (sets_identity || !fields.contains(PmrFields::ACCOUNTING_TOKEN));
        ensure(is_valid, Reason::PMO_RECORD_FLAGS_ERROR)?;

        let (template, mut next, mut results) = (md.clone(), position, Vec::new());
        for (index, route) in routes.iter().enumerate() {
            let (mut own, record) = (template.clone(), records.messages.get_mut(index));
            record.iter().for_each(|record| record.apply(fields, &mut own));
            let result = route.as_ref().map_err(|&reason| reason).and_then(|route| {
                let put = Put { route, opened_with, pmo, position };
                self.put_one(connection, unit, &put, &mut own, data.clone())
            });
            if let Ok(reply) = &result {
                next = reply.value;
                descriptor::copy_output(&own, md);
                if let Some(record) = record {
                    record
                        .set_msg_id(own.msg_id())
                        .set_correl_id(own.correl_id())
                        .set_group_id(own.group_id());
                }
            }
            results.push(result.map(|reply| reply.warning));
        }
        md.set_msg_id(template.msg_id()).set_correl_id(template.correl_id());
        let [known, unknown, invalid] = tally(&routes, &results);
        pmo.set_known_dest_count(known)
            .set_unknown_dest_count(unknown)
            .set_invalid_dest_count(invalid);
        Ok(Reply::warning(next, summarize(&results, records.responses)?.warning))
    }
}

struct ListPut<'a> {
    routes: Vec<Result<Route, Reason>>,
    opened_with: OpenOptions,
    position: Option<Position>,
    records: PutRecords<'a>,
    data: Bytes,
}
