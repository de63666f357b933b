//! Copies between Java's arrays and Rust's values.

use jni::Env;
use jni::objects::{JByteArray, JIntArray};
use mqlet::mqi::{MAX_MESSAGE_LEN, Reason};
use mqlet_core::layout::Structure;

use crate::fault::{Fault, Result};

/// Fills `bytes` from the array at `offset`.
fn read(env: &Env<'_>, array: &JByteArray<'_>, offset: usize, bytes: &mut [u8]) -> Result<()> {
    Ok(array.get_region(env, offset as i32, bytemuck::cast_slice_mut(bytes))?)
}

pub fn write(env: &Env<'_>, array: &JByteArray<'_>, offset: usize, bytes: &[u8]) -> Result<()> {
    Ok(array.set_region(env, offset as i32, bytemuck::cast_slice(bytes))?)
}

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

pub fn text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| Fault::new(Reason::NOT_CONVERTED, error))
}

pub fn integers(env: &Env<'_>, array: &JIntArray<'_>) -> Result<Vec<i32>> {
    let length = array.len(env)?;
    if length > MAX_MESSAGE_LEN as usize / 4 {
        return Err(Fault::new(Reason::SELECTOR_LIMIT_EXCEEDED, "the array is too long"));
    }
    let mut integers = vec![0; length];
    array.get_region(env, 0, &mut integers)?;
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

/// Reads what `mqlet.internal.Packet` writes: big-endian numbers, and text after its length.
pub struct Packet<'a>(pub &'a [u8]);

impl<'a> Packet<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(cut)?;
        self.0 = rest;
        Ok(*first)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = u32::from_be_bytes(self.take()?);
        self.0.split_off(..length as usize).ok_or_else(cut)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        text(self.bytes()?)
    }
}

/// Writes what [`Packet::bytes`] reads.
pub fn pack(packet: &mut Vec<u8>, bytes: &[u8]) {
    packet.extend((bytes.len() as u32).to_be_bytes());
    packet.extend(bytes);
}

fn cut() -> Fault {
    Fault::new(Reason::BUFFER_ERROR, "the packet is cut short")
}
