//! Writing a PCF message.

use super::{Cfh, Parameter, Str, StructureType, Value};
use crate::layout::{ByteOrder, Dialect};
use crate::message::output::repeat;
use crate::message::{Error, Link, write_structure};
use crate::mqi::Reason;

const TOO_LONG: Error = Error::new(Reason::PCF_ERROR, "a PCF parameter is too long");
const MISCOUNTED: Error = Error::new(Reason::CFGR_ERROR, "a PCF group lacks some of its members");

/// Writes a message in the byte order and character set of `link`, which the descriptor of the
/// put must state too. The header's count of parameters is filled in.
pub fn write<'a>(
    cfh: &Cfh,
    parameters: impl IntoIterator<Item = Parameter<'a>, IntoIter: Clone>,
    link: Link,
    mut out: impl FnMut(&[u8]),
) -> Result<(), Error> {
    let (mut parameters, dialect) = (parameters.into_iter(), link.target_dialect()?);
    let (mut count, mut owed) = (0, 0_u64);
    for parameter in parameters.clone() {
        count += usize::from(owed == 0);
        owed = owed.saturating_sub(1) + parameter.members();
    }
    if owed > 0 {
        return Err(MISCOUNTED);
    }
    write_structure(cfh.clone().set_parameter_count(word(count)?), dialect, &mut out)?;
    parameters.try_for_each(|parameter| {
        let mut length = 12;
        let mut measure = Output { link, dialect, out: &mut |piece| length += piece.len() };
        let (kind, padding) = measure.value(parameter.value)?;
        let mut output = Output { link, dialect, out: &mut out };
        output.words(&[kind.0, word(length.next_multiple_of(4))?, parameter.id.0]);
        output.value(parameter.value)?;
        repeat(padding, length.next_multiple_of(4) - length, &mut out);
        Ok(())
    })
}

fn word(count: usize) -> Result<i32, Error> {
    count.try_into().or(Err(TOO_LONG))
}

struct Output<'o> {
    link: Link,
    dialect: Dialect,
    out: &'o mut dyn FnMut(&[u8]),
}

impl Output<'_> {
    /// Writes what follows a parameter's id. Returns its type, and the byte to pad it with.
    fn value(&mut self, value: Value<'_>) -> Result<(StructureType, u8), Error> {
        let (mut padding, blank) = (0, self.link.blank());
        let kind = match value {
            Value::Integer(value) => {
                self.words(&[value]);
                StructureType::INTEGER
            }
            Value::Integer64(value) => {
                self.words(&[0]);
                self.long(value);
                StructureType::INTEGER64
            }
            Value::String(text) => {
                padding = blank;
                self.string(text)?;
                StructureType::STRING
            }
            Value::Bytes(bytes) => {
                self.bytes(bytes)?;
                StructureType::BYTE_STRING
            }
            Value::IntegerList(list) => {
                self.words(&[word(list.len())?]);
                list.iter().for_each(|value| self.words(&[value]));
                StructureType::INTEGER_LIST
            }
            Value::Integer64List(list) => {
                self.words(&[word(list.len())?]);
                list.iter().for_each(|value| self.long(value));
                StructureType::INTEGER64_LIST
            }
            Value::StringList(list) => {
                padding = blank;
                let link = self.link;
                let mut lengths = list.iter().map(|text| text.0.recoded_len(link));
                let width = lengths.try_fold(0, |width, length| length.map(|n| n.max(width)))?;
                self.words(&[link.ccsid.0, word(list.len())?, word(width)?]);
                list.iter().try_for_each(|text| text.0.recode_padded(link, width, self.out))?;
                StructureType::STRING_LIST
            }
            Value::IntegerFilter(operator, value) => {
                self.words(&[operator.0, value]);
                StructureType::INTEGER_FILTER
            }
            Value::StringFilter(operator, text) => {
                padding = blank;
                self.words(&[operator.0]);
                self.string(text)?;
                StructureType::STRING_FILTER
            }
            Value::BytesFilter(operator, bytes) => {
                self.words(&[operator.0]);
                self.bytes(bytes)?;
                StructureType::BYTE_STRING_FILTER
            }
            Value::Group(count) => {
                self.words(&[count.try_into().or(Err(TOO_LONG))?]);
                StructureType::GROUP
            }
        };
        Ok((kind, padding))
    }

    fn words(&mut self, words: &[i32]) {
        words.iter().for_each(|&word| (self.out)(&self.dialect.word_bytes(word)));
    }

    fn long(&mut self, value: i64) {
        (self.out)(&match self.dialect.order {
            ByteOrder::Big => value.to_be_bytes(),
            ByteOrder::Little => value.to_le_bytes(),
        });
    }

    fn bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.words(&[word(bytes.len())?]);
        (self.out)(bytes);
        Ok(())
    }

    fn string(&mut self, text: Str<'_>) -> Result<(), Error> {
        self.words(&[self.link.ccsid.0, word(text.0.recoded_len(self.link)?)?]);
        text.0.recode(self.link, self.out)
    }
}
