//! Reading the folders of MQRFH2 headers.

use super::xml::{Span, Str};
use super::{Name, Property, Value};
use crate::layout::Dialect;
use crate::message::text::strip_byte_order_mark;
use crate::message::{Error, Header, Headers, Payload, Rfh2};
use crate::mqi::{Ccsid, Reason};

const fn malformed(cause: &'static str) -> Error {
    Error::new(Reason::RFH_FORMAT_ERROR, cause)
}

const BAD_TAG: Error = malformed("a folder of properties has a broken tag");
const UNBALANCED: Error = malformed("a folder of properties does not close what it opens");

impl<'a> Payload<'a> {
    /// The properties in every folder of every MQRFH2 in the chain. An error ends the walk.
    pub fn properties(self) -> Properties<'a> {
        let folders = Folders { rest: Self { bytes: &[], ..self }, ccsid: Ccsid::UTF_8 };
        Properties { headers: Some(self.headers()), folders, text: Span::EMPTY, open: Name::EMPTY }
    }

    /// The value of the first property of this name.
    pub fn property(self, name: &str) -> Result<Option<Value<'a>>, Error> {
        let is_other = |property: &Property<'_>| property.name != name;
        let found = self.properties().find(|property| !property.as_ref().is_ok_and(is_other));
        Ok(found.transpose()?.map(|property| property.value))
    }
}

/// The properties of a [`Payload`].
#[derive(Clone)]
pub struct Properties<'a> {
    /// `None` after an error.
    headers: Option<Headers<'a>>,
    folders: Folders<'a>,
    /// What is left of the current folder.
    text: Span<'a>,
    /// The elements that are open there.
    open: Name<'a>,
}

impl<'a> Iterator for Properties<'a> {
    type Item = Result<Property<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.headers.as_ref()?;
        self.advance().inspect_err(|_| self.headers = None).transpose()
    }
}

impl<'a> Properties<'a> {
    fn advance(&mut self) -> Result<Option<Property<'a>>, Error> {
        loop {
            self.text.skip_blanks();
            if self.text.eat("</") {
                self.end_tag()?;
            } else if self.text.eat("<") {
                if let Some(property) = self.element()? {
                    return Ok(Some(property));
                }
            } else if self.text.chars().next().is_some_and(|character| character != '\0') {
                return Err(malformed("a folder of properties has text between its elements"));
            } else if !self.open.parts().is_empty() {
                return Err(UNBALANCED);
            } else if let Some(folder) = self.folders.take()? {
                self.text = self.folders.text(folder)?;
            } else {
                match self.headers.as_mut().and_then(Iterator::next).transpose()? {
                    Some(Header::Rfh2(rfh2, rest)) => self.folders = Folders::new(&rfh2, rest),
                    Some(_) => {}
                    None => return Ok(None),
                }
            }
        }
    }

    /// Reads on from just after a `<`. A folder or a group stays open, and gives no property.
    fn element(&mut self) -> Result<Option<Property<'a>>, Error> {
        let too_deep = malformed("a property's name has more than 8 parts");
        let own_name = self.word()?;
        self.open.push(own_name).ok_or(too_deep)?;
        let name = self.open;
        let (kind, is_nil, is_closed) = self.attributes()?;
        let mut content = Span::EMPTY;
        if is_closed {
            self.open.pop();
        } else {
            let mut ahead = self.text;
            content = ahead.take_while(|character| character != '<');
            if name.parts().len() == 1 || !ahead.eat("</") {
                return Ok(None);
            }
            self.text = ahead;
            self.end_tag()?;
        }
        if name.parts().len() == 1 {
            return Ok(None);
        }
        let text = Str::escaped(content).ok_or(malformed("a property has a broken & escape"))?;
        let value = if is_nil { Some(Value::Null) } else { Value::parse(kind, text) };
        let cause = "a property's value does not fit its type";
        let value = value.ok_or(Error::new(Reason::PROP_NUMBER_FORMAT_ERROR, cause))?;
        Ok(Some(Property { name, value }))
    }

    /// Reads to the end of a start tag: its `dt`, whether it is nil, and whether it closes itself.
    fn attributes(&mut self) -> Result<(Span<'a>, bool, bool), Error> {
        let (mut kind, mut is_nil) = (Span::EMPTY, false);
        loop {
            self.text.skip_blanks();
            let is_closed = self.text.eat("/>");
            if is_closed || self.text.eat(">") {
                return Ok((kind, is_nil, is_closed));
            }
            let name = self.word()?;
            self.expect("=")?;
            self.text.skip_blanks();
            let quote =
                self.text.pop().filter(|quote| matches!(quote, '"' | '\'')).ok_or(BAD_TAG)?;
            let value = self.text.take_while(|character| character != quote);
            self.text.pop().ok_or(BAD_TAG)?;
            if name == "dt" {
                kind = value;
            } else if name == "xsi:nil" {
                is_nil = value == "true" || value == "1";
            }
        }
    }

    /// Reads on from just after a `</`.
    fn end_tag(&mut self) -> Result<(), Error> {
        let name = self.word()?;
        self.expect(">")?;
        if self.open.pop() == Some(name) { Ok(()) } else { Err(UNBALANCED) }
    }

    /// The name of an element or an attribute. It is safe to show, and to write into another folder.
    fn word(&mut self) -> Result<Span<'a>, Error> {
        let word = self.text.take_while(|c| !c.is_control() && !" <>/=&\"'".contains(c));
        match word.chars().take(Name::MAX_LEN + 1).count() {
            1..=Name::MAX_LEN => Ok(word),
            _ => Err(BAD_TAG),
        }
    }

    fn expect(&mut self, mark: &str) -> Result<(), Error> {
        self.text.skip_blanks();
        if self.text.eat(mark) { Ok(()) } else { Err(BAD_TAG) }
    }
}

impl core::fmt::Debug for Properties<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Properties<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.clone().for_each(|property| defmt::write!(f, "{}, ", property));
    }
}

/// The folders of one header, each after its length.
#[derive(Clone)]
struct Folders<'a> {
    rest: Payload<'a>,
    ccsid: Ccsid,
}

impl<'a> Folders<'a> {
    fn new(rfh2: &Rfh2, rest: Payload<'a>) -> Self {
        Self { rest, ccsid: rfh2.name_value_ccsid() }
    }

    fn take(&mut self) -> Result<Option<&'a [u8]>, Error> {
        if self.rest.bytes.is_empty() {
            return Ok(None);
        }
        let overrun = Error::new(Reason::RFH_ERROR, "a folder's length runs past its header");
        let (&length, mut rest) = self.rest.bytes.split_first_chunk().ok_or(overrun)?;
        let length = usize::try_from(self.rest.link.dialect()?.word(length)).or(Err(overrun))?;
        let folder = rest.split_off(..length).ok_or(overrun)?;
        self.rest.bytes = rest;
        Ok(Some(folder))
    }

    fn text(&self, folder: &'a [u8]) -> Result<Span<'a>, Error> {
        let text = if self.ccsid.is_utf16() {
            let (order, folder) = strip_byte_order_mark(self.rest.link.byte_order()?, folder);
            Span::utf16(folder, order)
        } else if self.ccsid == Ccsid::UTF_8 || folder.is_ascii() {
            // A NUL may be part of a value. After the last tag it starts padding, of any bytes.
            let text = folder.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            (text.len() == folder.len() || text.contains('\0')).then_some(Span::Utf8(text))
        } else {
            None
        };
        text.ok_or(malformed("a folder of properties is neither UTF-8 nor UTF-16"))
    }
}

/// Writes folders in another byte order. Their character set is their own, and stays.
pub(in crate::message) fn reorder_folders(
    rfh2: &Rfh2,
    rest: Payload<'_>,
    to: Dialect,
    out: &mut dyn FnMut(&[u8]),
) -> Result<(), Error> {
    let mut folders = Folders::new(rfh2, rest);
    let swap = folders.ccsid.is_utf16() && rest.link.byte_order()? != to.order;
    while let Some(folder) = folders.take()? {
        out(&to.word_bytes(folder.len() as i32));
        match folder.as_chunks() {
            (units, []) if swap => units.iter().for_each(|&[low, high]| out(&[high, low])),
            _ => out(folder),
        }
    }
    Ok(())
}
