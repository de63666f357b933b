//! Programmable Command Format: the messages of the command queue, of events and of statistics.
//!
//! A message is a [`Cfh`] and a row of [`Parameter`]s. [`read`] checks all of it before it yields
//! anything; [`write()`] fills in every length and count.

mod codes;
mod list;
mod parameter_id;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use codes::{Command, CommandReason, Control, Operator, StructureType};
pub use list::{Item, List};
pub use parameter_id::ParameterId;
pub use read::{Parameters, read};
pub use write::write;

use super::{Error, Link, Payload, fill};
use crate::layout::Text;
use crate::mqi::{Ccsid, Completion, Format, Reason, Selector};

layout! {
    /// MQCFH, the header of a PCF message.
    pub struct Cfh("MQCFH") {
        /// Command, response, event or the like. IBM calls the field `Type`.
        kind set_kind: StructureType = StructureType::COMMAND,
        /// Always 36.
        struc_length set_struc_length: i32 = Self::LEN as i32,
        /// 1 to 3. Filters, groups and 64-bit integers need 3.
        version set_version: i32 = 1,
        /// What to do, or what was done.
        command set_command: Command,
        /// This message's place in its set, from 1.
        msg_seq_number set_msg_seq_number: i32 = 1,
        /// Whether it is the last of its set.
        control set_control: Control = Control::LAST,
        /// In a response, how the command ended.
        comp_code set_comp_code: Completion,
        /// In a response or an event, why. A [`CommandReason`] may stand here too.
        reason set_reason: Reason,
        /// The number of parameters. A group counts as one.
        parameter_count set_parameter_count: i32,
    }
}

/// One parameter of a message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Parameter<'a> {
    /// Which one. An attribute's [`Selector`] converts to and from it.
    pub id: ParameterId,
    /// Its value.
    pub value: Value<'a>,
}

impl<'a> Parameter<'a> {
    /// Takes a [`ParameterId`] or a [`Selector`].
    pub fn new(id: impl Into<ParameterId>, value: impl Into<Value<'a>>) -> Self {
        Self { id: id.into(), value: value.into() }
    }
}

/// The value of a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Value<'a> {
    /// MQCFIN.
    Integer(i32),
    /// MQCFIN64.
    Integer64(i64),
    /// MQCFST.
    String(Str<'a>),
    /// MQCFBS.
    Bytes(&'a [u8]),
    /// MQCFIL.
    IntegerList(List<'a, i32>),
    /// MQCFIL64.
    Integer64List(List<'a, i64>),
    /// MQCFSL.
    StringList(List<'a, Str<'a>>),
    /// MQCFIF.
    IntegerFilter(Operator, i32),
    /// MQCFSF.
    StringFilter(Operator, Str<'a>),
    /// MQCFBF.
    BytesFilter(Operator, &'a [u8]),
    /// MQCFGR: this many of the parameters that follow are its members.
    Group(u32),
}

/// The text of a parameter, in its own character set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Str<'a>(pub Payload<'a>);

impl Str<'_> {
    /// The text without its padding.
    pub fn decode(self, out: impl FnMut(&str)) -> Result<(), Error> {
        self.0.trimmed().decode(out)
    }

    /// The text as a name or another fixed field; `None` if it is too long, or is not all
    /// ISO 8859-1.
    pub fn to_text<const N: usize>(self) -> Option<Text<N>> {
        let (text, mut field) = (self.0.trimmed(), [0; N]);
        let (_, bytes) = fill(&mut field, |out| text.recode(LATIN_1, out)).ok()?;
        Some(Text::from_field(bytes))
    }
}

const LATIN_1: Link = Link { ccsid: Ccsid::LATIN_1, ..Link::new(Format::STRING) };

impl<'a> From<&'a str> for Str<'a> {
    fn from(text: &'a str) -> Self {
        Self(Payload { link: Link::new(Format::STRING), bytes: text.as_bytes() })
    }
}

/// Keeps the padding, as a queue manager's responses do.
impl<'a, const N: usize> From<&'a Text<N>> for Str<'a> {
    fn from(text: &'a Text<N>) -> Self {
        Self(Payload { link: LATIN_1, bytes: text.padded() })
    }
}

values! {
    i32 => Integer,
    i64 => Integer64,
    &'a str => String,
    Str<'a> => String,
    &'a [u8] => Bytes,
    &'a [i32] => IntegerList,
    &'a [i64] => Integer64List,
    &'a [Str<'a>] => StringList,
}

impl From<Selector> for ParameterId {
    fn from(selector: Selector) -> Self {
        Self(selector.0)
    }
}

impl From<ParameterId> for Selector {
    fn from(id: ParameterId) -> Self {
        Self(id.0)
    }
}

impl From<CommandReason> for Reason {
    fn from(reason: CommandReason) -> Self {
        Self(reason.0)
    }
}

/// Whether data of this format is PCF.
pub fn is_pcf(format: Format) -> bool {
    matches!(format, Format::ADMIN | Format::EVENT | Format::PCF)
}
