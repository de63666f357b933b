//! The parameters of a command. Whoever understands one takes it, and what is left is refused.

use std::collections::BTreeSet;

use mqlet_core::layout::{Codec, Reader};
use mqlet_core::message::Payload;
use mqlet_core::message::pcf::{
    self, Cfh, CommandReason, Control, Parameter, ParameterId, Str, StructureType, Value,
};
use mqlet_core::mqi::{Format, Md};

use super::response::Failure;

/// No command has more, since each attribute may be given once.
const MOST_PARAMETERS: i32 = 256;

pub(super) struct Request<'a> {
    pub parameters: Vec<Parameter<'a>>,
}

impl<'a> Request<'a> {
    /// Returns as much of the header as a response needs, even if the rest cannot be read.
    pub fn read(md: &Md, data: &'a [u8]) -> (Cfh, Result<Self, Failure>) {
        let payload = Payload::new(md, data);
        let header = md.link().dialect().ok().and_then(|dialect| {
            let (mut reader, mut header) = (Reader::new(data, dialect), Cfh::new());
            reader.structure(&mut header);
            reader.finish().ok().map(|_| header)
        });
        let Some(header) = header else {
            return (Cfh::new(), Err(Failure::new(CommandReason::CFH_LENGTH_ERROR)));
        };
        let is_command =
            [StructureType::COMMAND, StructureType::COMMAND_XR].contains(&header.kind());
        let checks = [
            (md.format() == Format::ADMIN, CommandReason::MD_FORMAT_ERROR),
            (is_command, CommandReason::CFH_TYPE_ERROR),
            (header.struc_length() == Cfh::LEN as i32, CommandReason::CFH_LENGTH_ERROR),
            ((1..=3).contains(&header.version()), CommandReason::CFH_VERSION_ERROR),
            (header.msg_seq_number() == 1, CommandReason::CFH_MSG_SEQ_NUMBER_ERR),
            (header.control() == Control::LAST, CommandReason::CFH_CONTROL_ERROR),
            (header.parameter_count() >= 0, CommandReason::CFH_PARM_COUNT_ERROR),
            (header.parameter_count() <= MOST_PARAMETERS, CommandReason::PARM_COUNT_TOO_BIG),
        ];
        match checks.iter().find(|check| !check.0) {
            Some(failed) => (header, Err(Failure::new(failed.1))),
            None => (header, Self::read_parameters(payload)),
        }
    }

    fn read_parameters(payload: Payload<'a>) -> Result<Self, Failure> {
        let (_, all) = pcf::read(payload).or(Err(Failure::new(CommandReason::MSG_LENGTH_ERROR)))?;
        let (mut parameters, mut seen) = (Vec::new(), BTreeSet::new());
        for parameter in all {
            let duplicate = match parameter.value {
                Value::Group(_) => return Err(unknown(&parameter)),
                Value::IntegerFilter(..) | Value::StringFilter(..) => None,
                Value::String(_) => Some(CommandReason::CFST_DUPLICATE_PARM),
                Value::StringList(_) => Some(CommandReason::CFSL_DUPLICATE_PARM),
                _ => Some(CommandReason::CFIN_DUPLICATE_PARM),
            };
            if let Some(reason) = duplicate.filter(|_| !seen.insert(parameter.id)) {
                return Err(Failure::about(reason, parameter.id));
            }
            parameters.push(parameter);
        }
        Ok(Self { parameters })
    }

    fn take<T>(
        &mut self,
        id: impl Into<ParameterId>,
        read: impl Fn(Value<'a>) -> Option<T>,
    ) -> Option<T> {
        let id = id.into();
        let mut named = self.parameters.iter().enumerate().filter(|(_, it)| it.id == id);
        let (index, value) = named.find_map(|(index, it)| Some((index, read(it.value)?)))?;
        self.parameters.remove(index);
        Some(value)
    }

    pub fn int(&mut self, id: impl Into<ParameterId>) -> Option<i32> {
        self.take(id, |value| if let Value::Integer(int) = value { Some(int) } else { None })
    }

    pub fn ints(&mut self, id: ParameterId) -> Option<Vec<i32>> {
        self.take(id, |it| {
            if let Value::IntegerList(list) = it { Some(list.iter().collect()) } else { None }
        })
    }

    pub fn text(&mut self, id: impl Into<ParameterId>) -> Result<Option<String>, Failure> {
        self.take(id, |it| if let Value::String(text) = it { Some(decode(text)) } else { None })
            .transpose()
    }

    /// A parameter that is 0 for no and 1 for yes.
    pub fn flag(&mut self, id: ParameterId, bad_value: CommandReason) -> Result<bool, Failure> {
        match self.int(id) {
            None | Some(0) => Ok(false),
            Some(1) => Ok(true),
            Some(_) => Err(Failure::about(bad_value, id)),
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.parameters.first().map_or(Ok(()), |parameter| Err(unknown(parameter)))
    }
}

pub(super) fn decode(text: Str<'_>) -> Result<String, Failure> {
    let mut decoded = String::new();
    text.decode(|piece| decoded.push_str(piece))
        .or(Err(Failure::new(CommandReason::CCSID_ERROR)))?;
    Ok(decoded)
}

/// The command has no such parameter, or none of this type.
pub(super) fn unknown(parameter: &Parameter<'_>) -> Failure {
    let reason = match parameter.value {
        Value::Integer(_) | Value::Integer64(_) => CommandReason::CFIN_PARM_ID_ERROR,
        Value::String(_) => CommandReason::CFST_PARM_ID_ERROR,
        Value::Bytes(_) => CommandReason::CFBS_PARM_ID_ERROR,
        Value::IntegerList(_) | Value::Integer64List(_) => CommandReason::CFIL_PARM_ID_ERROR,
        Value::StringList(_) => CommandReason::CFSL_PARM_ID_ERROR,
        Value::IntegerFilter(..) => CommandReason::CFIF_PARM_ID_ERROR,
        Value::StringFilter(..) => CommandReason::CFSF_PARM_ID_ERROR,
        Value::BytesFilter(..) => CommandReason::CFBF_PARM_ID_ERROR,
        Value::Group(_) => CommandReason::CFGR_PARM_ID_ERROR,
    };
    Failure::about(reason, parameter.id)
}
