//! Copies between Java's arrays and Rust's values.

use jni::Env;
use jni::objects::{JByteArray, JIntArray};
use mqlet::mqi::{MAX_MESSAGE_LEN, Reason};
use mqlet_core::layout::Structure;

use crate::fault::{Fault, Result};
use crate::raw::{read, read_integers, write};

/// The first `length` bytes. No argument is longer than the longest message.
pub fn prefix(env: &Env<'_>, array: &JByteArray<'_>, length: i32) -> Result<Vec<u8>> {
    if length as u32 > MAX_MESSAGE_LEN {
        return Err(Fault::new(Reason::DATA_LENGTH_ERROR, "no message may exceed 100 MiB"));
    }
    let mut bytes = vec![0; length as usize];
    read(env, array, 0, &mut bytes)?;
    Ok(bytes)
}

pub fn bytes(env: &Env<'_>, array: &JByteArray<'_>) -> Result<Vec<u8>> {
    prefix(env, array, array.len(env)? as i32)
}

pub fn integers(env: &Env<'_>, array: &JIntArray<'_>) -> Result<Vec<i32>> {
    let length = array.len(env)?;
    if length > MAX_MESSAGE_LEN as usize / 4 {
        return Err(Fault::new(Reason::SELECTOR_LIMIT_EXCEEDED, "the array is too long"));
    }
    let mut integers = vec![0; length];
    read_integers(env, array, 0, &mut integers)?;
    Ok(integers)
}

/// A structure, from its canonical bytes.
pub fn structure<S: Structure + Default>(env: &Env<'_>, array: &JByteArray<'_>) -> Result<S> {
    let mut structure = S::default();
    read(env, array, 0, structure.as_bytes_mut())?;
    Ok(structure)
}

pub fn store(env: &Env<'_>, array: &JByteArray<'_>, structure: &impl Structure) -> Result<()> {
    write(env, array, 0, structure.as_bytes())
}

/// Structures of one kind, end to end.
pub fn records<S: Structure + Default>(env: &Env<'_>, array: &JByteArray<'_>) -> Result<Vec<S>> {
    let record = |bytes: &[u8]| {
        let mut record = S::default();
        record.as_bytes_mut().copy_from_slice(bytes);
        record
    };
    Ok(bytes(env, array)?.chunks_exact(S::default().as_bytes().len()).map(record).collect())
}

pub fn store_records(env: &Env<'_>, array: &JByteArray<'_>, all: &[impl Structure]) -> Result<()> {
    write(env, array, 0, &all.iter().map(Structure::as_bytes).collect::<Vec<_>>().concat())
}
