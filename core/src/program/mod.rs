//! What only programs in other languages see of the MQI. None of it reaches the wire. The fields
//! are those of IBM's reference, by the same names.

#![expect(missing_docs, reason = "IBM's reference describes each field and constant")]

/// States constants by their whole names, and lists them in `ALL`.
macro_rules! constants {
    ($($name:ident = $value:expr,)*) => {
        $(pub const $name: i32 = $value;)*

        pub(crate) const ALL: &[(&str, i32)] = &[$((stringify!($name), $name)),*];
    };
}

mod calls;
mod connect;
pub mod constants;
mod headers;
mod pcf;
pub mod pcf_constants;
pub(crate) mod text_constants;

pub use calls::*;
pub use connect::*;
pub use headers::*;
pub use pcf::*;

use crate::layout::{Field, Kind};

macro_rules! lists {
    ($($int:ty),*) => {$(
        impl<const N: usize> Field for [$int; N] {
            const SIZE: usize = size_of::<Self>();
            const KIND: Kind = Kind::Integer;

            fn load(bytes: &[u8]) -> Self {
                let at = |index| bytes.get(index * size_of::<$int>()..).unwrap_or_default();
                core::array::from_fn(|index| Field::load(at(index)))
            }

            fn store(self, bytes: &mut [u8]) {
                let places = bytes.chunks_mut(size_of::<$int>());
                self.into_iter().zip(places).for_each(|(value, place)| value.store(place));
            }
        }
    )*};
}

lists!(i32, i64);
