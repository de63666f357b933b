//! One message in flash.
//!
//! ```text
//! | version: 1 byte | number: 8 bytes, big-endian | data |
//! ```
//!
//! `sequential-storage` adds the length and a checksum.

use super::VERSION;
use crate::digest::Digest;

pub const HEAD_LEN: usize = 9;

/// Writes the head of message `number`, and gives the room for its data.
pub fn begin(record: &mut [u8], number: u64) -> Option<&mut [u8]> {
    let ([version, digits @ ..], data) = record.split_first_chunk_mut::<HEAD_LEN>()?;
    *version = VERSION;
    *digits = number.to_be_bytes();
    Some(data)
}

/// The number and the data of a record.
pub fn read(record: &[u8]) -> Option<(u64, &[u8])> {
    let ([VERSION, digits @ ..], data) = record.split_first_chunk::<HEAD_LEN>()? else {
        return None;
    };
    Some((u64::from_be_bytes(*digits), data))
}

/// Tells records apart, even two of one number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity {
    pub number: u64,
    data: Digest,
}

/// Takes what [`read`] gave.
pub fn identify((number, data): (u64, &[u8])) -> Identity {
    Identity { number, data: data.iter().copied().fold(Digest::EMPTY, Digest::with) }
}
