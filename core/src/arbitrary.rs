//! `Arbitrary` for the values that calls and segments are made of.

use arbitrary::{Arbitrary, Result, Unstructured};

use crate::layout::{ByteOrder, Bytes, Dialect, Structure, Text};
use crate::message::{pcf::Cfh, *};
use crate::mqi::*;
use crate::wire::{self, *};
use crate::xa::{XaCode, XaFlags, Xid};

/// The defaults with a few fields changed, since most bytes would have no valid eyecatcher.
fn changed<S: Structure + Default>(input: &mut Unstructured<'_>) -> Result<S> {
    let mut value = S::default();
    if let versions @ 1.. = S::SHAPE.lengths().len() as i32 {
        let version = input.int_in_range(1..=versions)?.to_le_bytes();
        crate::layout::copy(value.as_bytes_mut().get_mut(4..).unwrap_or_default(), &version);
    }
    while input.arbitrary()? {
        let field = input.choose(S::FIELDS)?;
        let place = value.as_bytes_mut().get_mut(field.offset..field.offset + field.size);
        input.fill_buffer(place.unwrap_or_default())?;
    }
    Ok(value)
}

macro_rules! arbitrary {
    ($make:expr => $($type:ty),*) => {$(
        impl Arbitrary<'_> for $type {
            fn arbitrary(input: &mut Unstructured<'_>) -> Result<Self> {
                $make(input)
            }
        }
    )*};
}

arbitrary! { changed =>
    Bo, Gmo, Md, Od, Or, Pmo, Pmr, Rr, Sts, Cfh, Dlh, Mde, Rfh2, Rmh, Tm, Tmc2, Xqh, ApiHeader,
    AttributeCounts, Authentication, Conn, Fcno, Fopa, HeaderTail, InitialData, Lpoo, MessagePiece,
    MessageRequest, MessageStart, Notification, SelectionHead, SocketAction, SpiHeader,
    wire::Status, UserId, XaHeader
}

arbitrary! { |input: &mut Unstructured<'_>| input.arbitrary().map(Self) =>
    Ccsid, CloseOptions, Completion, Control, Encoding, GetOptions, Handle, MatchOptions,
    OpenOptions, PutOptions, Reason, SegmentType, Selector, XaCode, XaFlags
}

impl<const N: usize> Arbitrary<'_> for Bytes<N> {
    fn arbitrary(input: &mut Unstructured<'_>) -> Result<Self> {
        input.arbitrary().map(Self)
    }
}

impl<const N: usize> Arbitrary<'_> for Text<N> {
    fn arbitrary(input: &mut Unstructured<'_>) -> Result<Self> {
        input.arbitrary().map(Self::from_field)
    }
}

impl Arbitrary<'_> for Dialect {
    fn arbitrary(input: &mut Unstructured<'_>) -> Result<Self> {
        let order = *input.choose(&[ByteOrder::Little, ByteOrder::Big])?;
        Ok(Self { order, ccsid: *input.choose(&[819, 1208, 37, 500, 1047])? })
    }
}

impl Arbitrary<'_> for Xid {
    fn arbitrary(input: &mut Unstructured<'_>) -> Result<Self> {
        let (format_id, global, branch): (i32, &[u8], &[u8]) = input.arbitrary()?;
        Self::new(format_id, global, branch).or(Err(arbitrary::Error::IncorrectFormat))
    }
}
