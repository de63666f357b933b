//! The names of properties.

use core::fmt::{self, Write as _};

use super::xml::Span;
use crate::message::Error;
use crate::mqi::Reason;

/// The folder of the application's own properties, and the only one whose properties JMS shows.
pub(super) const USER_FOLDER: &str = "usr";

/// The name of a property: its folder, any groups, and its own name, with dots between.
///
/// A name without a dot is in the folder `usr`, and is shown without it.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    parts: [Span<'a>; Name::MAX_PARTS],
    count: usize,
}

impl<'a> Name<'a> {
    /// The most parts in a name, the folder included.
    pub const MAX_PARTS: usize = 8;
    /// `MQ_MAX_PROPERTY_NAME_LENGTH`: the most bytes in a name.
    pub const MAX_LEN: usize = 4095;

    pub(super) const EMPTY: Self = Self { parts: [Span::EMPTY; Self::MAX_PARTS], count: 0 };

    /// Takes a name such as `color` or `mcd.Msd`. Each part is letters, digits, `_`, `$` and `-`,
    /// and starts with neither a digit nor `-`.
    pub fn new(text: &'a str) -> Result<Self, Error> {
        if !(1..=Self::MAX_LEN).contains(&text.len()) {
            let cause = "a property's name must have 1 to 4,095 bytes";
            return Err(Error::new(Reason::PROPERTY_NAME_LENGTH_ERR, cause));
        }
        let error = |cause| Error::new(Reason::PROPERTY_NAME_ERROR, cause);
        let starts = |c: char| c.is_alphabetic() || matches!(c, '_' | '$');
        let follows = |c: char| starts(c) || c.is_numeric() || c == '-';
        let mut name = Self::EMPTY;
        let folder = (!text.contains('.')).then_some(USER_FOLDER);
        for part in folder.into_iter().chain(text.split('.')) {
            if !part.starts_with(starts) || !part.chars().all(|c| follows(c) && c.len_utf8() < 4) {
                return Err(error("a property's name must be words that start with a letter"));
            }
            name.push(Span::Utf8(part)).ok_or(error("a property's name has more than 8 parts"))?;
        }
        if name.is_in(USER_FOLDER) && name.count > 2 {
            return Err(error("JMS cannot read a message with a group in the folder usr"));
        }
        Ok(name)
    }

    /// Whether it is in this folder, such as `usr` or `jms`.
    pub fn is_in(&self, folder: &str) -> bool {
        self.folder() == folder
    }

    pub(super) fn folder(&self) -> Span<'a> {
        self.parts[0]
    }

    pub(super) fn parts(&self) -> &[Span<'a>] {
        self.parts.get(..self.count).unwrap_or_default()
    }

    pub(super) fn push(&mut self, part: Span<'a>) -> Option<()> {
        *self.parts.get_mut(self.count)? = part;
        self.count += 1;
        Some(())
    }

    pub(super) fn pop(&mut self) -> Option<Span<'a>> {
        self.count = self.count.checked_sub(1)?;
        self.parts.get(self.count).copied()
    }

    /// The characters of the name, without its first `skip` parts.
    fn chars(&self, skip: usize) -> impl Iterator<Item = char> {
        let parts = self.parts().iter().skip(skip);
        parts.flat_map(|part| ['.'].into_iter().chain(part.chars())).skip(1)
    }

    /// The characters of the shortest form.
    fn short(&self) -> impl Iterator<Item = char> {
        self.chars(usize::from(self.count == 2 && self.is_in(USER_FOLDER)))
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

/// `color` and `usr.color` are the same name.
impl PartialEq<&str> for Name<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.short().eq(other.chars()) || self.chars(0).eq(other.chars())
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.short().try_for_each(|character| f.write_char(character))
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Name<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.short().for_each(|character| defmt::write!(f, "{=char}", character));
    }
}
