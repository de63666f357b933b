//! The values of an object's attributes.

use std::fmt;

use mqlet_core::layout::ebcdic;
use mqlet_core::message::Charset;
use mqlet_core::mqi::{Ccsid, Encoding, Name, Reason, Selector};

use crate::{Error, Result};

/// The value of an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// A number, or one of the codes in [`mqi`](crate::mqi).
    Integer(i32),
    /// Text, without its padding.
    Text(String),
    /// The names in a namelist.
    Names(Vec<Name>),
    /// The attribute does not apply to this kind of queue.
    NotApplicable,
}

impl Attribute {
    /// The number, if it is one.
    pub fn as_integer(&self) -> Option<i32> {
        if let Self::Integer(number) = self { Some(*number) } else { None }
    }

    /// The text, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl From<i32> for Attribute {
    fn from(number: i32) -> Self {
        Self::Integer(number)
    }
}

impl From<&str> for Attribute {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// Control characters are escaped, so that it is safe in a terminal or a log.
impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Text(text) => text.chars().try_for_each(|c| match c.is_control() {
                true => c.escape_default().fmt(f),
                false => c.fmt(f),
            }),
            Self::Names(names) => {
                names.iter().map(Name::to_string).collect::<Vec<_>>().join(",").fmt(f)
            }
            Self::NotApplicable => f.write_str("(not applicable)"),
        }
    }
}

/// Values as MQINQ and MQSET lay them out: each kind in the order of its selectors.
#[derive(Default)]
pub(crate) struct Values {
    pub integers: Vec<i32>,
    pub characters: Vec<u8>,
}

impl Values {
    /// Room for the answer to `selectors`, from a namelist of `names` names.
    pub fn room(selectors: &[Selector], names: usize) -> Result<Self> {
        let mut values = Self::default();
        for &selector in selectors {
            if selector.is_integer() {
                values.integers.push(0);
            } else {
                values.characters.resize(values.characters.len() + width(selector, names)?, b' ');
            }
        }
        Ok(values)
    }

    /// Reads an answer that came with `warning`.
    pub fn read(
        &self,
        selectors: &[Selector],
        names: usize,
        warning: Reason,
        ccsid: u16,
    ) -> Result<Vec<Attribute>> {
        let has_gaps = warning == Reason::SELECTOR_NOT_FOR_TYPE;
        let (mut integers, mut characters) = (self.integers.iter(), self.characters.as_slice());
        let mut read = |selector: Selector| {
            if selector.is_integer() {
                let number = integers.next().copied().filter(|&number| !has_gaps || number != -1);
                return Ok(number.map_or(Attribute::NotApplicable, Attribute::Integer));
            }
            let field = characters.split_off(..width(selector, names)?).unwrap_or_default();
            Ok(match selector {
                _ if has_gaps && field.iter().all(|&byte| byte == b'*') => Attribute::NotApplicable,
                Selector::CA_NAMES => Attribute::Names(
                    field.chunks(size_of::<Name>()).map(Name::from_field).collect(),
                ),
                _ => Attribute::Text(text(field, ccsid)),
            })
        };
        selectors.iter().map(|&selector| read(selector)).collect()
    }

    pub fn write(attributes: &[(Selector, Attribute)]) -> Result<Self> {
        let mut values = Self::default();
        for (selector, value) in attributes {
            let refuse = |reason, why| Err(Error::misuse(reason, format!("{selector}: {why}")));
            match value {
                Attribute::Integer(number) if selector.is_integer() => {
                    values.integers.push(*number)
                }
                Attribute::Text(text) if selector.is_character() => {
                    let width = width(*selector, 1)?;
                    if text.len() > width || !text.is_ascii() {
                        let why = format!("it takes at most {width} ASCII characters");
                        return refuse(Reason::CHAR_ATTR_LENGTH_ERROR, why);
                    }
                    values.characters.extend(format!("{text:width$}").bytes());
                }
                _ => return refuse(Reason::SELECTOR_ERROR, "the value is of another kind".into()),
            }
        }
        Ok(values)
    }
}

fn width(selector: Selector, names: usize) -> Result<usize> {
    let unknown = || Error::misuse(Reason::SELECTOR_ERROR, format!("{selector} is not known"));
    let count = if selector == Selector::CA_NAMES { names } else { 1 };
    Ok(selector.width().ok_or_else(unknown)? * count)
}

/// The core has turned EBCDIC into Latin-1, and has left any other character set as it was.
fn text(field: &[u8], ccsid: u16) -> String {
    let field = field.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii_end();
    let mut text = String::new();
    let is_read = ebcdic::for_names(ccsid).is_none()
        && Charset::new(Ccsid(ccsid.into()), Encoding::NATIVE)
            .and_then(|charset| charset.decode(field, |piece| text.push_str(piece)))
            .is_ok();
    if is_read { text } else { field.iter().copied().map(char::from).collect() }
}
