//! The values of a list parameter.

use core::fmt;

use super::Str;
use crate::layout::ByteOrder;
use crate::message::Payload;

/// Values from a slice, or still in the message that they came in.
#[derive(Clone, Copy)]
pub struct List<'a, T>(Source<'a, T>);

#[derive(Clone, Copy)]
enum Source<'a, T> {
    Slice(&'a [T]),
    /// `count` values of equal width.
    Message {
        values: Payload<'a>,
        count: usize,
    },
}

/// What a [`List`] can hold.
pub trait Item<'a>: Copy {
    /// Reads the value that fills `place`.
    fn read(place: Payload<'a>) -> Option<Self>;
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Item<'_> for $int {
            fn read(place: Payload<'_>) -> Option<Self> {
                let bytes = place.bytes.try_into().ok()?;
                Some(match place.link.encoding.byte_order()? {
                    ByteOrder::Big => Self::from_be_bytes(bytes),
                    ByteOrder::Little => Self::from_le_bytes(bytes),
                })
            }
        }
    )*};
}

integers!(i32, i64);

impl<'a> Item<'a> for Str<'a> {
    fn read(place: Payload<'a>) -> Option<Self> {
        Some(Self(place))
    }
}

impl<'a, T: Item<'a>> List<'a, T> {
    pub(super) fn in_message(values: Payload<'a>, count: usize) -> Self {
        Self(Source::Message { values, count })
    }

    /// The number of values.
    pub fn len(self) -> usize {
        match self.0 {
            Source::Slice(values) => values.len(),
            Source::Message { count, .. } => count,
        }
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Each value in turn.
    pub fn iter(self) -> impl Iterator<Item = T> + Clone {
        (0..self.len()).map_while(move |index| match self.0 {
            Source::Slice(values) => values.get(index).copied(),
            Source::Message { values, count } => {
                let width = values.bytes.len().checked_div(count)?;
                T::read(Payload {
                    bytes: values.bytes.get(index * width..)?.get(..width)?,
                    ..values
                })
            }
        })
    }
}

impl<'a, T> From<&'a [T]> for List<'a, T> {
    fn from(values: &'a [T]) -> Self {
        Self(Source::Slice(values))
    }
}

impl<'a, T: Item<'a> + PartialEq> PartialEq for List<'a, T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<'a, T: Item<'a> + fmt::Debug> fmt::Debug for List<'a, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(feature = "defmt")]
impl<'a, T: Item<'a> + defmt::Format> defmt::Format for List<'a, T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.iter().for_each(|value| defmt::write!(f, "{}, ", value));
    }
}
