//! Responses, and the sets of messages that carry them.

use bytes::Bytes;
use mqlet_core::message::Link;
use mqlet_core::message::pcf::{
    self, Cfh, CommandReason, Control, Parameter, ParameterId, Str, StructureType,
};
use mqlet_core::mqi::{Completion, Format, Md, Reason};

use crate::engine::AdminError;
use crate::objects::{Attribute, Value};

/// A parameter's value, owned.
#[derive(Debug)]
pub(super) enum Datum {
    Int(i32),
    Ints(Vec<i32>),
    Text(String),
    Texts(Vec<String>),
}

impl Datum {
    /// An attribute's value, with text padded to its width.
    pub fn of(attribute: &Attribute, value: Value) -> Self {
        match value {
            Value::Int(int) => Self::Int(int),
            Value::Text(text) => Self::Text(padded(text, attribute.width())),
            Value::Names(names) => {
                Self::Texts(names.iter().map(|name| padded(name, attribute.width())).collect())
            }
        }
    }
}

impl From<i32> for Datum {
    fn from(int: i32) -> Self {
        Self::Int(int)
    }
}

impl From<String> for Datum {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

pub(super) fn padded(text: impl std::fmt::Display, width: usize) -> String {
    format!("{:width$}", text.to_string())
}

/// The parameters of one message.
#[derive(Debug, Default)]
pub(super) struct Response(pub Vec<(ParameterId, Datum)>);

impl Response {
    pub fn with(mut self, id: impl Into<ParameterId>, datum: impl Into<Datum>) -> Self {
        self.0.push((id.into(), datum.into()));
        self
    }

    fn write(&self, header: &Cfh, link: Link) -> Option<(Md, Bytes)> {
        let lists: Vec<Vec<Str<'_>>> = (self.0.iter())
            .map(|(_, datum)| match datum {
                Datum::Texts(texts) => texts.iter().map(|text| text.as_str().into()).collect(),
                _ => Vec::new(),
            })
            .collect();
        let parameters = self.0.iter().zip(&lists).map(|((id, datum), list)| match datum {
            Datum::Int(int) => Parameter::new(*id, *int),
            Datum::Ints(ints) => Parameter::new(*id, ints.as_slice()),
            Datum::Text(text) => Parameter::new(*id, text.as_str()),
            Datum::Texts(_) => Parameter::new(*id, list.as_slice()),
        });
        let mut data = Vec::new();
        pcf::write(header, parameters, link, |bytes| data.extend_from_slice(bytes)).ok()?;
        Some((Md::new().set_link(link).clone(), data.into()))
    }
}

#[derive(Debug)]
pub(super) struct Failure {
    pub reason: Reason,
    pub detail: Response,
}

impl Failure {
    pub fn new(reason: impl Into<Reason>) -> Self {
        Self { reason: reason.into(), detail: Response::default() }
    }

    /// Names the parameter at fault.
    pub fn about(reason: CommandReason, id: impl Into<ParameterId>) -> Self {
        let detail = Response::default().with(ParameterId::IACF_PARAMETER_ID, id.into().0);
        Self { reason: reason.into(), detail }
    }

    /// A required parameter is not there.
    pub fn missing() -> Self {
        Self::new(CommandReason::PARM_COUNT_TOO_SMALL)
    }
}

impl From<AdminError> for Failure {
    fn from(error: AdminError) -> Self {
        match error {
            AdminError::AlreadyExists => Self::new(CommandReason::OBJECT_ALREADY_EXISTS),
            AdminError::WrongKind(_) => Self::new(CommandReason::OBJECT_WRONG_TYPE),
            AdminError::BadName => Self::new(CommandReason::OBJECT_NAME_ERROR),
            AdminError::InUse => Self::new(CommandReason::OBJECT_OPEN),
            AdminError::NotSettable(attribute) | AdminError::BadValue(attribute) => {
                Self::about(CommandReason::ATTR_VALUE_ERROR, attribute.selector)
            }
            other => Self::new(other.reason()),
        }
    }
}

/// The messages that answer `request`, written as it was if that can be done without loss. A
/// failure takes two: its own reason, and then 3008 to end the set.
pub(super) fn messages(
    request: &Cfh,
    link: Link,
    outcome: Result<Vec<Response>, Failure>,
) -> impl Iterator<Item = (Md, Bytes)> {
    let responses: Vec<_> = match outcome {
        Ok(responses) => responses.into_iter().map(|it| (Reason::NONE, it)).collect(),
        Err(failure) => [failure, Failure::new(CommandReason::COMMAND_FAILED)]
            .map(|failure| (failure.reason, failure.detail))
            .into(),
    };
    let (mut header, count) = (Cfh::new(), responses.len());
    header
        .set_kind(StructureType::RESPONSE)
        .set_version(request.version().clamp(1, 3))
        .set_command(request.command());
    (1..).zip(responses).filter_map(move |(number, (reason, response))| {
        header
            .set_msg_seq_number(number as i32)
            .set_control(if number == count { Control::LAST } else { Control::NOT_LAST })
            .set_comp_code(if reason == Reason::NONE { Completion::OK } else { Completion::FAILED })
            .set_reason(reason);
        let links = [Link { format: Format::ADMIN, ..link }, Link::new(Format::ADMIN)];
        links.into_iter().find_map(|link| response.write(&header, link))
    })
}
