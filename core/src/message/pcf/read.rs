//! Reading a PCF message.

use super::{Cfh, Item, List, Operator, Parameter, ParameterId, Str, StructureType, Value};
use crate::message::{Error, Link, Payload};
use crate::mqi::{Ccsid, Format, Reason};

/// The most strings in a list whose strings take no room. Nothing else bounds such a list.
const MOST_EMPTY_STRINGS: usize = 256;

/// Checks a whole message, whatever its format, and returns its header and parameters.
///
/// Bytes after the last parameter are an error, since ignoring them would drop data.
pub fn read(body: Payload<'_>) -> Result<(Cfh, Parameters<'_>), Error> {
    let (cfh, bytes) = body.structure::<Cfh>(Reason::CFH_ERROR)?;
    if cfh.struc_length() != Cfh::LEN as i32 || !(1..=3).contains(&cfh.version()) {
        return Err(Error::new(Reason::CFH_ERROR, "the PCF header has a wrong length or version"));
    }
    let parameters = Parameters(Cursor(Payload { bytes, ..body }));
    let miscounted = Error::new(Reason::PCF_ERROR, "the count of PCF parameters is wrong");
    let mut owed = u64::try_from(cfh.parameter_count()).or(Err(miscounted))?;
    let mut cursor = parameters.0;
    while !cursor.0.bytes.is_empty() {
        owed = owed.checked_sub(1).ok_or(miscounted)? + cursor.parameter()?.members();
    }
    if owed == 0 { Ok((cfh, parameters)) } else { Err(miscounted) }
}

/// The parameters of a message, in order. The members of a group follow it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Parameters<'a>(Cursor<'a>);

impl<'a> Parameters<'a> {
    /// The value of the first parameter with this id that is in no group.
    pub fn get(&self, id: impl Into<ParameterId>) -> Option<Value<'a>> {
        let id = id.into();
        outermost(self.clone()).find(|parameter| parameter.id == id).map(|found| found.value)
    }
}

impl<'a> Iterator for Parameters<'a> {
    type Item = Parameter<'a>;

    fn next(&mut self) -> Option<Parameter<'a>> {
        self.0.parameter().ok()
    }
}

impl Parameter<'_> {
    pub(super) fn members(&self) -> u64 {
        if let Value::Group(count) = self.value { count.into() } else { 0 }
    }
}

/// Leaves out the members of groups.
fn outermost<'a>(all: impl Iterator<Item = Parameter<'a>>) -> impl Iterator<Item = Parameter<'a>> {
    let mut owed = 0_u64;
    all.filter(move |parameter| {
        let outside = owed == 0;
        owed = owed.saturating_sub(1) + parameter.members();
        outside
    })
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Cursor<'a>(Payload<'a>);

impl<'a> Cursor<'a> {
    fn parameter(&mut self) -> Result<Parameter<'a>, Error> {
        let (kind, id, mut rest) = self.envelope().ok_or(Error::new(
            Reason::PCF_ERROR,
            "a PCF parameter's length is too short for it or too long for the message",
        ))?;
        let (value, reason) = match kind {
            StructureType::INTEGER => (rest.word().map(Value::Integer), Reason::CFIN_ERROR),
            StructureType::INTEGER64 => {
                let value = rest.word().and_then(|_reserved| i64::read(rest.take(8)?));
                (value.map(Value::Integer64), Reason::CFIN_ERROR)
            }
            StructureType::STRING => (rest.string().map(Value::String), Reason::CFST_ERROR),
            StructureType::BYTE_STRING => (rest.bytes().map(Value::Bytes), Reason::CFBS_ERROR),
            StructureType::INTEGER_LIST => {
                (rest.integers().map(Value::IntegerList), Reason::CFIL_ERROR)
            }
            StructureType::INTEGER64_LIST => {
                (rest.integers().map(Value::Integer64List), Reason::CFIL_ERROR)
            }
            StructureType::STRING_LIST => {
                (rest.strings().map(Value::StringList), Reason::CFSL_ERROR)
            }
            StructureType::INTEGER_FILTER => {
                (rest.filter(Self::word, Value::IntegerFilter), Reason::CFIF_ERROR)
            }
            StructureType::STRING_FILTER => {
                (rest.filter(Self::string, Value::StringFilter), Reason::CFSF_ERROR)
            }
            StructureType::BYTE_STRING_FILTER => {
                (rest.filter(Self::bytes, Value::BytesFilter), Reason::CFBF_ERROR)
            }
            StructureType::GROUP => {
                (rest.count().map(|count| Value::Group(count as u32)), Reason::CFGR_ERROR)
            }
            _ => return Err(Error::new(Reason::PCF_ERROR, "a PCF parameter's type is unknown")),
        };
        let too_short = Error::new(reason, "a PCF parameter's values do not fit its length");
        Ok(Parameter { id, value: value.ok_or(too_short)? })
    }

    /// The three words that start every parameter, and the rest of its bytes.
    fn envelope(&mut self) -> Option<(StructureType, ParameterId, Self)> {
        let (kind, length, id) = (self.word()?, self.count()?, self.word()?);
        Some((StructureType(kind), ParameterId(id), Self(self.take(length.checked_sub(12)?)?)))
    }

    fn take(&mut self, length: usize) -> Option<Payload<'a>> {
        let bytes = self.0.bytes.split_off(..length)?;
        Some(Payload { bytes, ..self.0 })
    }

    fn word(&mut self) -> Option<i32> {
        i32::read(self.take(4)?)
    }

    fn count(&mut self) -> Option<usize> {
        self.word()?.try_into().ok()
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        Some(self.take(length)?.bytes)
    }

    /// Reads the CCSID of the strings that follow; 0 means the message's.
    fn text_link(&mut self) -> Option<Link> {
        let ccsid = Ccsid(self.word()?);
        Some(Link { format: Format::STRING, ccsid, ..self.0.link }.inheriting(self.0.link))
    }

    fn string(&mut self) -> Option<Str<'a>> {
        Some(Str(Payload { link: self.text_link()?, bytes: self.bytes()? }))
    }

    fn strings(&mut self) -> Option<List<'a, Str<'a>>> {
        let (link, count, width) = (self.text_link()?, self.count()?, self.count()?);
        let bytes = self.take(count.checked_mul(width)?)?.bytes;
        (width > 0 || count <= MOST_EMPTY_STRINGS)
            .then(|| List::in_message(Payload { link, bytes }, count))
    }

    fn integers<T: Item<'a>>(&mut self) -> Option<List<'a, T>> {
        let count = self.count()?;
        Some(List::in_message(self.take(count.checked_mul(size_of::<T>())?)?, count))
    }

    fn filter<T>(
        &mut self,
        operand: fn(&mut Self) -> Option<T>,
        value: fn(Operator, T) -> Value<'a>,
    ) -> Option<Value<'a>> {
        Some(value(Operator(self.word()?), operand(self)?))
    }
}
