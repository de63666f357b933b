//! The native methods of distribution lists.

use jni::objects::{JByteArray, JClass};
use jni::{EnvUnowned, jni_mangle};
use mqlet::DistributionList;
use mqlet::mqi::{Completion, Md, Od, OpenOptions, Or, Pmo, Pmr, PmrFields, Reason, Rr};

use crate::connection::{self, State};
use crate::fault::{Result, enter};
use crate::{arrays, messages};

#[jni_mangle("mqlet.internal.Native")]
pub fn open_list(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    od_bytes: JByteArray<'_>,
    options: i32,
    queues: JByteArray<'_>,
    result_bytes: JByteArray<'_>,
) -> i64 {
    enter(env, |env| {
        let mut od: Od = arrays::structure(env, &od_bytes)?;
        let queues: Vec<Or> = arrays::records(env, &queues)?;
        let mut results = vec![Rr::new(); queues.len()];
        let opened = connection::with(connection, |State { client, objects, .. }| {
            let list = DistributionList::new(&queues, &mut results);
            let object = client.mqi().open_list(&mut od, OpenOptions(options), list)?;
            Ok((object.warning().unwrap_or(Reason::NONE), objects.add(object)))
        });
        complete(&mut results, &opened);
        arrays::store(env, &od_bytes, &od)?;
        arrays::store_records(env, &result_bytes, &results)?;
        Ok(opened?.1)
    })
}

#[jni_mangle("mqlet.internal.Native")]
pub fn put_list(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    connection: i64,
    object: i64,
    md_bytes: JByteArray<'_>,
    pmo_bytes: JByteArray<'_>,
    context: i64,
    data: JByteArray<'_>,
    length: i32,
    queues: JByteArray<'_>,
    record_bytes: JByteArray<'_>,
    result_bytes: JByteArray<'_>,
) -> i32 {
    enter(env, |env| {
        let mut md: Md = arrays::structure(env, &md_bytes)?;
        let mut pmo: Pmo = arrays::structure(env, &pmo_bytes)?;
        let data = arrays::prefix(env, &data, length)?;
        let queues: Vec<Or> = arrays::records(env, &queues)?;
        let mut records: Vec<Pmr> = arrays::records(env, &record_bytes)?;
        let mut results = vec![Rr::new(); queues.len()];
        let put = connection::with(connection, |State { client, objects, .. }| {
            messages::pass_context(client, objects, context, &mut pmo)?;
            let list = DistributionList {
                fields: PmrFields(pmo.put_msg_rec_fields()),
                records: &mut records,
                ..DistributionList::new(&queues, &mut results)
            };
            let object = objects.get(object)?;
            Ok((client.mqi().put_list(object, &mut md, &mut pmo, &data, list)?.warning, ()))
        });
        complete(&mut results, &put);
        arrays::store(env, &md_bytes, &md)?;
        arrays::store(env, &pmo_bytes, &pmo)?;
        arrays::store_records(env, &record_bytes, &records)?;
        arrays::store_records(env, &result_bytes, &results)?;
        Ok(put?.0.0)
    })
}

/// The queue manager reports on each queue only when their results differ.
fn complete<T>(results: &mut [Rr], call: &Result<(Reason, T)>) {
    let (completion, reason) = match call {
        Ok((Reason::NONE, _)) => (Completion::OK, Reason::NONE),
        Ok((warning, _)) => (Completion::WARNING, *warning),
        Err(fault) => (Completion::FAILED, fault.reason),
    };
    if reason != Reason::MULTIPLE_REASONS {
        results.fill(Rr::new().set_comp_code(completion).set_reason(reason).clone());
    }
}
