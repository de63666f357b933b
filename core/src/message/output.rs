//! Where writers send their bytes.

use super::{Error, Tmc2};
use crate::layout::{Dialect, Structure, Writer};
use crate::mqi::Reason;

/// Runs a writer into `buffer`, and returns its result and the bytes that it wrote.
///
/// Output that does not fit fails with 2005 `MQRC_BUFFER_LENGTH_ERROR`.
pub fn fill<T>(
    buffer: &mut [u8],
    write: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<T, Error>,
) -> Result<(T, &[u8]), Error> {
    let mut writer = Writer::new(buffer, Dialect::CANONICAL);
    let result = write(&mut |bytes| _ = writer.put(bytes))?;
    let written = writer.finish().ok().and_then(|length| buffer.get(..length));
    let too_small = Error::new(Reason::BUFFER_LENGTH_ERROR, "the output does not fit the buffer");
    Ok((result, written.ok_or(too_small)?))
}

/// Writes one of this module's structures, or a descriptor, in `dialect`.
pub fn write_structure<S: Structure>(
    structure: &S,
    dialect: Dialect,
    mut out: impl FnMut(&[u8]),
) -> Result<(), Error> {
    let mut longest = [0; Tmc2::LEN];
    let mut writer = Writer::new(&mut longest, dialect);
    writer.put_structure(structure);
    let written = writer.finish().ok().and_then(|length| longest.get(..length));
    out(written.ok_or(Error::new(Reason::HEADER_ERROR, "the structure's version is unknown"))?);
    Ok(())
}

pub(super) fn repeat(byte: u8, count: usize, out: &mut dyn FnMut(&[u8])) {
    let run = [byte; 32];
    for start in (0..count).step_by(run.len()) {
        out(run.get(..count - start).unwrap_or(&run));
    }
}
