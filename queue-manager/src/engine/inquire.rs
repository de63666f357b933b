//! MQINQ and MQSET.

use mqlet_core::mqi::{Handle, MAX_SELECTORS, NoValue, OpenOptions, Reason, Selector};

use super::{ConnectionId, Engine, Outcome, Reply, ensure};
use crate::objects::attributes::{CURDEPTH, IPPROCS, NAMCOUNT, NAMES, OPPROCS, TYPE};
use crate::objects::{Access, Attribute, Kind, Object, Value, latin_1};

/// What MQINQ returns: the values in the order of their selectors, cut to the room given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inquired {
    /// The integer attributes.
    pub ints: Vec<i32>,
    /// The character attributes, each padded to its width.
    pub chars: Vec<u8>,
}

impl Engine {
    /// The present value of one of an object's attributes.
    pub fn value(&self, object: &Object, attribute: &Attribute) -> Value {
        let is = |other: &Attribute| {
            other.selector == attribute.selector && other.kinds.contains(&object.kind)
        };
        let queue =
            || self.queues.get(&self.catalog.find(object.kind.object_type(), object.name)?.0);
        let count =
            |count: Option<usize>| Value::Int(count.unwrap_or(0).try_into().unwrap_or(i32::MAX));
        if is(object.kind.name_attribute()) {
            Value::Text(object.name.to_string())
        } else if is(TYPE) {
            Value::Int(object.kind.queue_type().unwrap_or_default().0)
        } else if is(CURDEPTH) {
            count(queue().map(|queue| queue.depth()))
        } else if is(IPPROCS) {
            count(queue().map(|queue| queue.readers))
        } else if is(OPPROCS) {
            count(queue().map(|queue| queue.writers))
        } else if let (true, Value::Names(names)) = (is(NAMCOUNT), object.value(NAMES)) {
            count(Some(names.len()))
        } else {
            object.value(attribute)
        }
    }

    /// MQINQ, with room for `int_count` integers and `char_length` bytes.
    pub fn inquire(
        &mut self,
        id: ConnectionId,
        handle: Handle,
        selectors: &[Selector],
        int_count: usize,
        char_length: usize,
    ) -> Outcome<Inquired> {
        self.call(id, |engine, connection| {
            let opened = connection.opened(handle)?;
            let route = opened.route(OpenOptions::INQUIRE, Reason::NOT_OPEN_FOR_INQUIRE)?;
            let object = engine.catalog.get(route.first)?;
            ensure(selectors.len() <= MAX_SELECTORS, Reason::SELECTOR_LIMIT_EXCEEDED)?;
            let (mut found, mut warning) = (Inquired::default(), None);
            for &selector in selectors {
                if let Some(attribute) = object.kind.attribute(selector) {
                    found.push(attribute, engine.value(object, attribute));
                    continue;
                }
                let kin =
                    Kind::ALL.iter().filter(|it| it.object_type() == object.kind.object_type());
                let foreign = kin.filter_map(|kind| kind.attribute(selector)).next();
                let foreign = foreign.ok_or(Reason::SELECTOR_ERROR)?;
                warning = Some(Reason::SELECTOR_NOT_FOR_TYPE);
                match foreign.width() {
                    0 => found.ints.push(NoValue::NOT_APPLICABLE.0),
                    width => found.chars.extend(std::iter::repeat_n(b'*', width)),
                }
            }
            let warning = warning
                .or((found.ints.len() > int_count).then_some(Reason::INT_ATTR_COUNT_TOO_SMALL))
                .or((found.chars.len() > char_length).then_some(Reason::CHAR_ATTRS_TOO_SHORT));
            found.ints.truncate(int_count);
            found.chars.truncate(char_length);
            Ok(Reply::warning(found, warning.unwrap_or_default()))
        })
    }

    /// MQSET: all of the attributes, or none.
    pub fn set(
        &mut self,
        id: ConnectionId,
        handle: Handle,
        selectors: &[Selector],
        ints: &[i32],
        mut chars: &[u8],
    ) -> Outcome {
        self.call(id, |engine, connection| {
            let route =
                connection.opened(handle)?.route(OpenOptions::SET, Reason::NOT_OPEN_FOR_SET)?;
            let mut object = engine.catalog.get(route.first)?.clone();
            ensure(selectors.len() <= MAX_SELECTORS, Reason::SELECTOR_LIMIT_EXCEEDED)?;
            let mut ints = ints.iter();
            for &selector in selectors {
                let attribute = object.kind.attribute(selector).ok_or(Reason::SELECTOR_ERROR)?;
                let Access::Set(bad_value) = attribute.access else {
                    return Err(Reason::SELECTOR_ERROR);
                };
                let value = match attribute.width() {
                    0 => Value::Int(*ints.next().ok_or(Reason::INT_ATTR_COUNT_ERROR)?),
                    width => {
                        let field =
                            chars.split_off(..width).ok_or(Reason::CHAR_ATTR_LENGTH_ERROR)?;
                        let text = field.split(|&byte| byte == 0).next().unwrap_or_default();
                        Value::from(
                            text.iter().copied().map(char::from).collect::<String>().as_str(),
                        )
                    }
                };
                ensure(attribute.accepts(&value), bad_value)?;
                object.set(attribute, value);
            }
            engine.save(Some(route.first), object).map_err(|error| error.reason())?;
            Ok(Reply::new(()))
        })
    }
}

impl Inquired {
    fn push(&mut self, attribute: &Attribute, value: Value) {
        match value {
            Value::Int(int) => self.ints.push(int),
            Value::Text(text) => {
                let padded = latin_1(&text).into_iter().chain(std::iter::repeat(b' '));
                self.chars.extend(padded.take(attribute.width()));
            }
            Value::Names(names) => self.chars.extend(names.iter().flat_map(|name| name.padded())),
        }
    }
}
