//! What is inside a message: a chain of headers, then a body.
//!
//! The descriptor says what comes first in the data, and each header says what follows it. That
//! statement is a [`Link`]; a [`Payload`] is bytes together with theirs.
//!
//! Readers borrow. Writers hand their output to a callback piece by piece, so one function serves
//! a `Vec` (`|bytes| vec.extend_from_slice(bytes)`) and, through [`fill`], a fixed buffer. After an
//! error, discard the pieces.

/// Converts each type into its variant of the `Value<'a>` that is in scope.
macro_rules! values {
    ($($from:ty => $variant:ident,)*) => {$(
        impl<'a> From<$from> for Value<'a> {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

mod chain;
mod convert;
mod error;
mod headers;
mod output;
pub mod pcf;
pub mod rfh2;
#[cfg(test)]
mod tests;
mod text;
mod trigger;

pub use chain::{Header, Headers, Link, Payload};
pub use error::Error;
pub use headers::{Dlh, HeaderPrefix, Mde, Rfh2, Rmh, RmhFlags, Xqh};
pub use output::{fill, write_structure};
pub use text::Charset;
pub use trigger::{Tm, Tmc2};
