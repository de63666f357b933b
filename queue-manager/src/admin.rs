//! What MQSC and PCF have in common: one user's authority over definitions, and how a command
//! picks objects.

use mqlet_core::message::pcf::Operator;
use mqlet_core::mqi::{Name, ObjectType};

use crate::engine::{AdminError, Engine};
use crate::objects::{ADMIN_USER, Attribute, Authority, Kind, Object, UserName, Value};

pub(crate) type Values = Vec<(&'static Attribute, Value)>;

/// A change to one object.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Define {
        like: Option<Name>,
        values: Values,
        replace: bool,
    },
    Alter {
        values: Values,
        force: bool,
    },
    /// The records that name the object exactly go with it, unless `keep_authorities`.
    Delete {
        purge: bool,
        keep_authorities: bool,
    },
    Clear,
}

/// The objects of one type whose names fit a pattern, and that pass every filter.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub object_type: ObjectType,
    pub pattern: String,
    pub filters: Vec<Filter>,
}

/// Compares one attribute. An object without it does not pass.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub attribute: &'static Attribute,
    pub operator: Operator,
    pub operand: Value,
}

impl Filter {
    /// `None` if the operator does not apply to such an attribute.
    pub fn new(attribute: &'static Attribute, operator: Operator, operand: Value) -> Option<Self> {
        let filter = Self { attribute, operator, operand };
        let sample = Object::new(attribute.kinds[0], Name::BLANK).value(attribute);
        filter.compare(&sample).map(|_| filter)
    }

    fn compare(&self, value: &Value) -> Option<bool> {
        let order = match (value, &self.operand, self.operator) {
            (Value::Text(text), Value::Text(like), Operator::LIKE | Operator::NOT_LIKE) => {
                return Some(fits(like, text.as_bytes()) == (self.operator == Operator::LIKE));
            }
            (Value::Names(names), Value::Text(like), operator) => {
                let is_there = names.iter().any(|name| fits(like, name.as_bytes()));
                return match operator {
                    Operator::CONTAINS | Operator::CONTAINS_GEN => Some(is_there),
                    Operator::EXCLUDES | Operator::EXCLUDES_GEN => Some(!is_there),
                    _ => None,
                };
            }
            (Value::Text(value), Value::Text(operand), _) => value.cmp(operand),
            (Value::Int(value), Value::Int(operand), _) => value.cmp(operand),
            _ => return None,
        };
        Some(match self.operator {
            Operator::LESS => order.is_lt(),
            Operator::EQUAL => order.is_eq(),
            Operator::NOT_GREATER => order.is_le(),
            Operator::GREATER => order.is_gt(),
            Operator::NOT_EQUAL => order.is_ne(),
            Operator::NOT_LESS => order.is_ge(),
            _ => return None,
        })
    }
}

/// A pattern is a name, or the start of one followed by `*`.
pub(crate) fn fits(pattern: &str, name: &[u8]) -> bool {
    match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start.as_bytes()),
        None => name == pattern.as_bytes(),
    }
}

/// The attributes that any kind of object of this type has.
pub(crate) fn attributes_of(object_type: ObjectType) -> impl Iterator<Item = &'static Attribute> {
    let kinds = Kind::ALL.iter().filter(move |kind| kind.object_type() == object_type);
    kinds.flat_map(|kind| kind.attributes())
}

/// One user at work on the definitions.
pub(crate) struct Session<'a> {
    pub engine: &'a mut Engine,
    pub user: UserName,
}

impl Session<'_> {
    pub fn require_administrator(&self) -> Result<(), AdminError> {
        if self.user == ADMIN_USER { Ok(()) } else { Err(AdminError::NotAuthorized) }
    }

    pub fn require(&self, kind: Kind, name: Name, needed: Authority) -> Result<(), AdminError> {
        let unborn = Object::new(kind, name);
        let object = self.engine.object(kind.object_type(), name).unwrap_or(&unborn);
        if self.engine.allows(&self.user, object, needed) {
            Ok(())
        } else {
            Err(AdminError::NotAuthorized)
        }
    }

    /// The right to create belongs to a type of object, whatever the profile that granted it.
    fn require_creator(&self, kind: Kind) -> Result<(), AdminError> {
        let is_granted = self.engine.authorities().iter().any(|record| {
            (record.user, record.object_type) == (self.user, kind.object_type())
                && record.authority.contains(Authority::CRT)
        });
        if is_granted { Ok(()) } else { self.require_administrator() }
    }

    pub fn change(&mut self, kind: Kind, name: Name, action: &Action) -> Result<(), AdminError> {
        match *action {
            Action::Define { like, ref values, replace } => {
                match self.engine.object(kind.object_type(), name) {
                    Some(_) if replace => self.require(kind, name, Authority::CHG)?,
                    _ => self.require_creator(kind)?,
                }
                like.map_or(Ok(()), |like| self.require(kind, like, Authority::DSP))?;
                self.engine.define(kind, name, like, values, replace)
            }
            Action::Alter { ref values, force } => {
                self.require(kind, name, Authority::CHG)?;
                self.engine.alter(kind, name, values, force)
            }
            Action::Delete { purge, keep_authorities } => {
                self.require(kind, name, Authority::DLT)?;
                self.engine.delete(kind, name, purge)?;
                let mut records = self.engine.authorities().to_vec();
                records.retain(|it| (it.object_type, it.profile) != (kind.object_type(), name));
                if keep_authorities || records.len() == self.engine.authorities().len() {
                    return Ok(());
                }
                self.engine.set_authorities(records)
            }
            Action::Clear => {
                self.require(kind, name, Authority::CLR)?;
                self.engine.clear(name)
            }
        }
    }

    /// The selected objects that the user may display. It is an error if that is none of
    /// those that the pattern names.
    pub fn select(&self, selection: &Selection) -> Result<Vec<&Object>, AdminError> {
        let Selection { object_type, pattern, filters } = selection;
        let named: Vec<_> = match Name::new(pattern) {
            Ok(name) if !pattern.ends_with('*') => {
                self.engine.object(*object_type, name).into_iter().collect()
            }
            _ => {
                let all = self.engine.objects(*object_type);
                all.filter(|object| fits(pattern, object.name.as_bytes())).collect()
            }
        };
        let (mut shown, hidden): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|it| self.engine.allows(&self.user, it, Authority::DSP));
        if shown.is_empty() && !hidden.is_empty() {
            return Err(AdminError::NotAuthorized);
        }
        shown.retain(|object| filters.iter().all(|filter| self.passes(object, filter)));
        Ok(shown)
    }

    fn passes(&self, object: &Object, filter: &Filter) -> bool {
        let own = object.kind.attribute(filter.attribute.selector);
        own.and_then(|own| filter.compare(&self.engine.value(object, own))) == Some(true)
    }
}
