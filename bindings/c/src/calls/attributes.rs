//! MQINQ, MQSET and MQSTAT.

use mqlet::mqi::{Reason, Selector, StatType, Sts};

use crate::connection::with;
use crate::memory::{self, Given, Reasons};
use crate::outcome::{Failure, Outcome, Result, require};
use crate::types::*;

const INTEGERS: Reasons = (Reason::INT_ATTRS_ARRAY_ERROR, Reason::INT_ATTR_COUNT_ERROR);
const CHARACTERS: Reasons = (Reason::CHAR_ATTRS_ERROR, Reason::CHAR_ATTR_LENGTH_ERROR);

unsafe fn read_selectors(start: PMQLONG, count: MQLONG) -> Result<Vec<Selector>> {
    require(count <= 256, Reason::SELECTOR_LIMIT_EXCEEDED)?;
    let reasons = (Reason::SELECTOR_ERROR, Reason::SELECTOR_COUNT_ERROR);
    Ok(memory::numbers(start, count, reasons)?.into_iter().map(Selector).collect())
}

/// How many of the program's integers the selectors stand for. The rest are left alone.
fn integers_used(selectors: &[Selector], count: MQLONG) -> MQLONG {
    count.min(selectors.iter().filter(|selector| selector.is_integer()).count() as i32)
}

/// MQINQ.
pub unsafe fn inquire(
    hconn: MQHCONN,
    hobj: MQHOBJ,
    selector_count: MQLONG,
    selectors: PMQLONG,
    integer_count: MQLONG,
    integers: PMQLONG,
    length: MQLONG,
    characters: PMQCHAR,
) -> Outcome {
    with(hconn, |state| {
        let (client, objects) = state.parts()?;
        let (object, selectors) = (objects.find(hobj)?, read_selectors(selectors, selector_count)?);
        let count = integers_used(&selectors, integer_count);
        let places = memory::records(integers.cast(), count, 4, INTEGERS)?.as_chunks_mut().0;
        let characters = memory::room(characters, length, CHARACTERS)?;
        let mut integers = vec![0; places.len()];
        let reply = client.mqi().inquire(object, &selectors, &mut integers, characters)?;
        places.iter_mut().zip(integers).for_each(|(place, value)| *place = value.to_ne_bytes());
        Ok(reply.warning)
    })
}

/// MQSET.
pub unsafe fn set(
    hconn: MQHCONN,
    hobj: MQHOBJ,
    selector_count: MQLONG,
    selectors: PMQLONG,
    integer_count: MQLONG,
    integers: PMQLONG,
    length: MQLONG,
    characters: PMQCHAR,
) -> Outcome {
    with(hconn, |state| {
        let (client, objects) = state.parts()?;
        let (object, selectors) = (objects.find(hobj)?, read_selectors(selectors, selector_count)?);
        let integers =
            memory::numbers(integers, integers_used(&selectors, integer_count), INTEGERS)?;
        let characters = memory::bytes(characters, length, CHARACTERS)?;
        Ok(client.mqi().set(object, &selectors, &integers, characters)?.warning)
    })
}

/// MQSTAT.
pub unsafe fn status(hconn: MQHCONN, kind: MQLONG, status: PMQVOID) -> Outcome {
    with(hconn, |state| {
        let mut status = Given::<Sts>::read(status, Reason::STS_ERROR)?;
        match StatType(kind) {
            StatType::ASYNC_ERROR => {}
            StatType::RECONNECTION | StatType::RECONNECTION_ERROR => {
                return Err(Failure::unsupported("a call's own reason tells of reconnecting"));
            }
            _ => return Err(Reason::STAT_TYPE_ERROR.into()),
        }
        let mut answer = Sts::new();
        let reply = state.client()?.mqi().stat(&mut answer)?;
        status
            .set_comp_code(answer.comp_code())
            .set_reason(answer.reason())
            .set_put_success_count(answer.put_success_count())
            .set_put_warning_count(answer.put_warning_count())
            .set_put_failure_count(answer.put_failure_count())
            .set_object_type(answer.object_type())
            .set_object_name(answer.object_name())
            .set_object_q_mgr_name(answer.object_q_mgr_name())
            .set_resolved_object_name(answer.resolved_object_name())
            .set_resolved_q_mgr_name(answer.resolved_q_mgr_name())
            .set_object_string_length(0)
            .set_sub_name_length(0);
        status.write_all();
        Ok(reply.warning)
    })
}
