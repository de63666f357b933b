//! The commands that inquire.

use mqlet_core::message::pcf::{self, CommandReason, Operator, ParameterId};
use mqlet_core::mqi::{ObjectType, QueueType, Reason, Selector};

use super::families::Family;
use super::request::{Request, decode, unknown};
use super::response::{Datum, Failure, Response, padded};
use crate::admin::{Filter, Selection, Session, attributes_of};
use crate::objects::attributes::{CHLTYPE, CURDEPTH, IPPROCS, OPPROCS, QUEUE, TYPE};
use crate::objects::{Attribute, Kind, Object, Value};

/// `MQCHT_ALL`.
const ALL_CHANNEL_TYPES: i32 = 5;

/// `MQMON_OFF`, and `MQMON_NOT_AVAILABLE`, which a queue that is not monitored gives for times.
const MONITORING_OFF: i32 = 0;
const NOT_AVAILABLE: i32 = -1;

/// One response for each object: its name, its type, and the attributes that are wanted.
pub(super) fn objects(
    session: &Session<'_>,
    family: &Family,
    mut request: Request<'_>,
) -> Result<Vec<Response>, Failure> {
    let known = attributes_of(family.kind.object_type()).map(|it| it.selector.into());
    let wanted = Wanted::read(request.ints(family.wanted), &known.collect::<Vec<_>>())?;
    let always = [family.kind.name_attribute(), TYPE, CHLTYPE].map(|it| it.selector);
    let describe = |object: &Object| {
        let attributes = object.kind.listed_attributes();
        let shown =
            attributes.filter(|it| always.contains(&it.selector) || wanted.has(it.selector));
        Response(shown.map(|it| attribute(session, object, it)).collect())
    };
    Ok(found(session, &selection(family.kind, request)?)?.into_iter().map(describe).collect())
}

/// One response with a list of the names, which may be empty, and of their types.
pub(super) fn names(
    session: &Session<'_>,
    family: &Family,
    request: Request<'_>,
) -> Result<Vec<Response>, Failure> {
    let [list, ..] = family.names.ok_or(Failure::new(CommandReason::CFH_COMMAND_ERROR))?;
    let objects = session.select(&selection(family.kind, request)?)?;
    let width = family.kind.name_attribute().width();
    let names = objects.iter().map(|object| padded(object.name, width));
    let response = Response::default().with(list, Datum::Texts(names.collect()));
    let types = |of: fn(&Object) -> i32| Datum::Ints(objects.iter().copied().map(of).collect());
    Ok(vec![match family.kind.object_type() {
        ObjectType::Q => response.with(
            ParameterId::IACF_Q_TYPES,
            types(|it| it.kind.queue_type().unwrap_or_default().0),
        ),
        ObjectType::CHANNEL => {
            response.with(ParameterId::IACH_CHANNEL_TYPES, types(|it| it.int(CHLTYPE)))
        }
        _ => response,
    }])
}

pub(super) fn queue_status(
    session: &Session<'_>,
    mut request: Request<'_>,
) -> Result<Vec<Response>, Failure> {
    const STATUS_TYPE: ParameterId = ParameterId::IACF_Q_STATUS_TYPE;
    if request.int(STATUS_TYPE).is_some_and(|it| it != ParameterId::IACF_Q_STATUS.0) {
        return Err(Failure::about(CommandReason::PARM_VALUE_ERROR, STATUS_TYPE));
    }
    let listed = request.ints(ParameterId::IACF_Q_STATUS_ATTRS);
    let mut selection = selection(Kind::LocalQueue, request)?;
    selection.filters.push(of_type(TYPE, QueueType::LOCAL.0));
    let status = |queue: &Object| {
        let [name, counts @ ..] =
            [QUEUE, CURDEPTH, IPPROCS, OPPROCS].map(|it| attribute(session, queue, it));
        let uncommitted = session.engine.uncommitted(queue.name).try_into().unwrap_or(i32::MAX);
        let mut all = Response(vec![name]).with(STATUS_TYPE, ParameterId::IACF_Q_STATUS.0);
        all.0.extend(counts);
        let Response(mut all) = all
            .with(ParameterId::IACF_UNCOMMITTED_MSGS, uncommitted)
            .with(Selector::IA_MONITORING_Q, MONITORING_OFF)
            .with(ParameterId::IACF_OLDEST_MSG_AGE, NOT_AVAILABLE)
            .with(ParameterId::IACF_Q_TIME_INDICATOR, Datum::Ints(vec![NOT_AVAILABLE; 2]))
            .with(ParameterId::CACF_LAST_GET_DATE, " ".repeat(12))
            .with(ParameterId::CACF_LAST_GET_TIME, " ".repeat(8))
            .with(ParameterId::CACF_LAST_PUT_DATE, " ".repeat(12))
            .with(ParameterId::CACF_LAST_PUT_TIME, " ".repeat(8));
        let wanted = Wanted::read(listed.clone(), &all.iter().map(|it| it.0).collect::<Vec<_>>())?;
        all.retain(|it| [QUEUE.selector.into(), STATUS_TYPE].contains(&it.0) || wanted.has(it.0));
        Ok(Response(all))
    };
    found(session, &selection)?.into_iter().map(status).collect()
}

fn attribute(
    session: &Session<'_>,
    object: &Object,
    attribute: &Attribute,
) -> (ParameterId, Datum) {
    (attribute.selector.into(), Datum::of(attribute, session.engine.value(object, attribute)))
}

fn found<'a>(session: &'a Session<'_>, selection: &Selection) -> Result<Vec<&'a Object>, Failure> {
    let objects = session.select(selection)?;
    if objects.is_empty() { Err(Failure::new(Reason::UNKNOWN_OBJECT_NAME)) } else { Ok(objects) }
}

/// The attributes that an inquiry lists; `None` for all.
struct Wanted(Option<Vec<i32>>);

impl Wanted {
    fn read(listed: Option<Vec<i32>>, known: &[ParameterId]) -> Result<Self, Failure> {
        let listed = listed.filter(|it| !it.is_empty() && !it.contains(&ParameterId::IACF_ALL.0));
        if let Some(&id) = listed.iter().flatten().find(|&&id| !known.contains(&ParameterId(id))) {
            let detail = Response::default().with(ParameterId::IACF_SELECTOR, id);
            return Err(Failure { reason: Reason::SELECTOR_ERROR, detail });
        }
        Ok(Self(
            listed.map(|it| known.iter().map(|id| id.0).filter(|id| it.contains(id)).collect()),
        ))
    }

    fn has(&self, id: impl Into<ParameterId>) -> bool {
        self.0.as_ref().is_none_or(|listed| listed.contains(&id.into().0))
    }
}

fn of_type(attribute: &'static Attribute, value: i32) -> Filter {
    Filter { attribute, operator: Operator::EQUAL, operand: value.into() }
}

/// Reads the rest of an inquiry: a name, perhaps a type, and perhaps a filter.
fn selection(kind: Kind, mut request: Request<'_>) -> Result<Selection, Failure> {
    let (object_type, mut filters) = (kind.object_type(), Vec::new());
    let pattern = match kind {
        Kind::QueueManager => "*".to_owned(),
        _ => request.text(kind.name_attribute().selector)?.ok_or_else(Failure::missing)?,
    };
    for (attribute, all) in [(TYPE, QueueType::ALL.0), (CHLTYPE, ALL_CHANNEL_TYPES)] {
        if attribute.kinds.contains(&kind) {
            let stated = request.int(attribute.selector).filter(|&stated| stated != all);
            filters.extend(stated.map(|stated| of_type(attribute, stated)));
        }
    }
    for (index, parameter) in request.parameters.iter().enumerate() {
        let (operator, operand, bad_operator) = match parameter.value {
            pcf::Value::IntegerFilter(operator, int) => {
                (operator, Value::Int(int), CommandReason::CFIF_OPERATOR_ERROR)
            }
            pcf::Value::StringFilter(operator, text) => {
                (operator, Value::Text(decode(text)?), CommandReason::CFSF_OPERATOR_ERROR)
            }
            _ => return Err(unknown(parameter)),
        };
        if index > 0 {
            return Err(Failure::new(CommandReason::TOO_MANY_FILTERS));
        }
        let attribute = attributes_of(object_type).find(|it| it.selector == parameter.id.into());
        let filter = Filter::new(attribute.ok_or_else(|| unknown(parameter))?, operator, operand);
        filters.push(filter.ok_or(Failure::about(bad_operator, parameter.id))?);
    }
    Ok(Selection { object_type, pattern, filters })
}
