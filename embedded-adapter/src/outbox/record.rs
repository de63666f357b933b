//! One message in flash.
//!
//! ```text
//! | version: 1 | number: 8, big-endian | data |
//! ```
//!
//! `sequential-storage` adds the length and a checksum.

const VERSION: u8 = 1;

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
