//! The commands that create, copy, change, delete and clear.

use mqlet_core::message::pcf::{self, CommandReason, ParameterId};
use mqlet_core::mqi::{Name, ObjectType, QueueType, Reason};

use super::families::{Family, Verb};
use super::request::{Request, decode, unknown};
use super::response::Failure;
use crate::admin::{Action, Session, Values};
use crate::engine::AdminError;
use crate::objects::attributes::TYPE;
use crate::objects::{Access, Kind, Syntax, Value};

pub(super) fn run(
    session: &mut Session<'_>,
    family: &Family,
    verb: Verb,
    mut request: Request<'_>,
) -> Result<(), Failure> {
    let (like, name) = match family.names {
        None => (None, Name::BLANK),
        Some([_, from, to]) if verb == Verb::Copy => {
            (Some(name(&mut request, from)?), name(&mut request, to)?)
        }
        Some(_) => (None, name(&mut request, family.kind.name_attribute().selector.into())?),
    };
    let kind = match family.kind.object_type() {
        ObjectType::Q if verb != Verb::Clear => queue_kind(session, verb, name, &mut request)?,
        _ => family.kind,
    };
    let action = match verb {
        Verb::Create | Verb::Copy => Action::Define {
            like,
            replace: request.flag(ParameterId::IACF_REPLACE, CommandReason::REPLACE_VALUE_ERROR)?,
            values: values(kind, &mut request)?,
        },
        Verb::Change => Action::Alter {
            force: request.flag(ParameterId::IACF_FORCE, CommandReason::FORCE_VALUE_ERROR)?,
            values: values(kind, &mut request)?,
        },
        Verb::Delete => Action::Delete {
            purge: request.flag(ParameterId::IACF_PURGE, CommandReason::PURGE_VALUE_ERROR)?,
            keep_authorities: false,
        },
        _ => Action::Clear,
    };
    request.finish()?;
    session.change(kind, name, &action).map_err(|error| match (error, verb, kind) {
        (AdminError::WrongKind(_), Verb::Clear, _) => Failure::new(CommandReason::Q_WRONG_TYPE),
        (AdminError::WrongKind(it), ..) if like == Some(it) => {
            Failure::new(CommandReason::LIKE_OBJECT_WRONG_TYPE)
        }
        (AdminError::InUse, Verb::Clear | Verb::Delete, _)
            if session.engine.uncommitted(name) > 0 =>
        {
            Failure::new(Reason::Q_NOT_EMPTY)
        }
        (AdminError::NotFound(_), _, Kind::Channel) => {
            Failure::new(CommandReason::CHANNEL_NOT_FOUND)
        }
        (AdminError::AlreadyExists, _, Kind::Channel) => {
            Failure::new(CommandReason::CHANNEL_ALREADY_EXISTS)
        }
        (error, ..) => error.into(),
    })
}

fn name(request: &mut Request<'_>, id: ParameterId) -> Result<Name, Failure> {
    let text = request.text(id)?.ok_or_else(Failure::missing)?;
    Name::new(&text).or(Err(Failure::about(CommandReason::OBJECT_NAME_ERROR, id)))
}

/// Only a deletion may leave the type out.
fn queue_kind(
    session: &Session<'_>,
    verb: Verb,
    name: Name,
    request: &mut Request<'_>,
) -> Result<Kind, Failure> {
    match request.int(TYPE.selector).map(QueueType) {
        None | Some(QueueType::ALL) if verb == Verb::Delete => {
            Ok(session.engine.object(ObjectType::Q, name).map_or(Kind::LocalQueue, |it| it.kind))
        }
        None => Err(Failure::missing()),
        stated => (Kind::ALL.iter().copied())
            .find(|kind| kind.queue_type() == stated)
            .ok_or(Failure::about(CommandReason::Q_TYPE_ERROR, TYPE.selector)),
    }
}

fn values(kind: Kind, request: &mut Request<'_>) -> Result<Values, Failure> {
    let read = |parameter: pcf::Parameter<'_>| {
        let attribute = kind.attribute(parameter.id.into());
        let attribute = attribute.filter(|attribute| attribute.access != Access::ReadOnly);
        let attribute = attribute.ok_or_else(|| unknown(&parameter))?;
        let value = match (parameter.value, attribute.syntax) {
            (pcf::Value::Integer(int), _) if attribute.width() == 0 => Value::Int(int),
            (pcf::Value::String(text), Syntax::Text(_) | Syntax::Name) => {
                Value::Text(decode(text)?)
            }
            (pcf::Value::StringList(list), Syntax::Names) => {
                let names = list.iter().map(|name| name.to_text()).collect::<Option<_>>();
                Value::Names(names.ok_or(AdminError::BadValue(attribute))?)
            }
            _ => return Err(unknown(&parameter)),
        };
        Ok((attribute, value))
    };
    request.parameters.drain(..).map(read).collect()
}
