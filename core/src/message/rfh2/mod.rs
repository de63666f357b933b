//! Message properties, which travel as folders of simple XML in MQRFH2 headers.
//!
//! [`Payload::properties`](super::Payload::properties) reads them, and [`prepend`] writes them.

mod name;
mod read;
#[cfg(test)]
mod tests;
mod value;
mod write;
mod xml;

pub use name::Name;
pub use read::Properties;
pub(super) use read::reorder_folders;
pub use value::{Binary, Value};
pub use write::prepend;
pub use xml::Str;

use super::Error;

/// A named, typed value that goes with a message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Property<'a> {
    /// Its name.
    pub name: Name<'a>,
    /// Its value.
    pub value: Value<'a>,
}

impl<'a> Property<'a> {
    /// Checks the name as [`Name::new`] does.
    pub fn new(name: &'a str, value: impl Into<Value<'a>>) -> Result<Self, Error> {
        Ok(Self { name: Name::new(name)?, value: value.into() })
    }
}
