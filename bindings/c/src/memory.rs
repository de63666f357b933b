//! The program's memory. Only this module follows its pointers.

use std::ffi::CStr;
use std::ops::{Deref, DerefMut};
use std::{ptr, slice};

use mqlet::mqi::{Ccsid, Encoding, Reason};
use mqlet_core::layout::{FieldInfo, Kind, Structure, Text};
use mqlet_core::program::constants::MQVS_NULL_TERMINATED;

use crate::declare::{count_fields, count_plain, offsets};
use crate::outcome::{Result, require};

/// Where the program wants a number.
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub unsafe fn new(place: *mut T, if_null: Reason) -> Result<Self> {
        require(!place.is_null(), if_null).map(|()| Self(place))
    }

    pub fn get(&self) -> T {
        // SAFETY: promised to `new`.
        unsafe { self.0.read_unaligned() }
    }

    pub fn set(&self, value: T) {
        // SAFETY: promised to `new`.
        unsafe { self.0.write_unaligned(value) }
    }
}

/// The reasons for a null pointer and for a negative length.
pub type Reasons = (Reason, Reason);

pub const BUFFER: Reasons = (Reason::BUFFER_ERROR, Reason::BUFFER_LENGTH_ERROR);

/// Checks an array of `count` things, which may be null if it is empty.
fn extent(start: *mut u8, count: i32, reasons: Reasons) -> Result<(*mut u8, usize)> {
    let count = usize::try_from(count).or(Err(reasons.1))?;
    require(count == 0 || !start.is_null(), reasons.0)?;
    Ok((if count == 0 { ptr::dangling_mut() } else { start }, count))
}

pub unsafe fn bytes<'a>(start: *mut u8, length: i32, reasons: Reasons) -> Result<&'a [u8]> {
    extent(start, length, reasons).map(|(start, length)| slice::from_raw_parts(start, length))
}

pub unsafe fn room<'a>(start: *mut u8, length: i32, reasons: Reasons) -> Result<&'a mut [u8]> {
    records(start, length, 1, reasons)
}

/// The bytes of `count` records of `size` bytes.
pub unsafe fn records<'a>(
    start: *mut u8,
    count: i32,
    size: usize,
    reasons: Reasons,
) -> Result<&'a mut [u8]> {
    let (start, count) = extent(start, count, reasons)?;
    Ok(slice::from_raw_parts_mut(start, count * size))
}

pub unsafe fn numbers(start: *mut i32, count: i32, reasons: Reasons) -> Result<Vec<i32>> {
    let (start, count) = extent(start.cast(), count, reasons)?;
    Ok((0..count).map(|index| start.cast::<i32>().add(index).read_unaligned()).collect())
}

/// As [`bytes`], but a length of -1 means up to a NUL.
pub unsafe fn string<'a>(start: *mut u8, length: i32, reasons: Reasons) -> Result<&'a [u8]> {
    if length != MQVS_NULL_TERMINATED {
        return bytes(start, length, reasons);
    }
    require(!start.is_null(), reasons.0)?;
    Ok(CStr::from_ptr(start.cast()).to_bytes())
}

/// A name that ends with its field or at a NUL, after which nothing may be read.
pub unsafe fn name<const N: usize>(start: *mut u8, if_null: Reason) -> Result<Text<N>> {
    require(!start.is_null(), if_null)?;
    Ok(Text::from_field(slice::from_raw_parts(start, libc::strnlen(start.cast(), N))))
}

/// The program's own character set is UTF-8.
pub fn own_ccsid(ccsid: Ccsid) -> Ccsid {
    if matches!(ccsid, Ccsid::APPL | Ccsid::Q_MGR) { Ccsid::UTF_8 } else { ccsid }
}

pub fn decode(bytes: &[u8], ccsid: Ccsid, encoding: Encoding) -> Result<String> {
    let mut text = String::new();
    let charset = mqlet::content::Charset::new(own_ccsid(ccsid), encoding)?;
    charset.decode(bytes, |piece| text.push_str(piece))?;
    Ok(text)
}

pub fn encode(text: &str, ccsid: Ccsid, encoding: Encoding) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let charset = mqlet::content::Charset::new(own_ccsid(ccsid), encoding)?;
    charset.encode(text, |piece| bytes.extend_from_slice(piece))?;
    Ok(bytes)
}

/// One of the program's structures, as far as its version goes.
struct Place {
    start: *mut u8,
    /// The first fields, which lie as in the core's bytes. Those of every put and get are here.
    plain: &'static [FieldInfo],
    rest: &'static [FieldInfo],
}

impl Place {
    /// `None` for a null pointer, a wrong eyecatcher or an unknown version.
    unsafe fn find<S: Structure>(start: *mut u8) -> Option<Self> {
        if start.is_null() || S::SHAPE.id().is_some_and(|id| start.cast::<[u8; 4]>().read() != id) {
            return None;
        }
        let mut fields = S::FIELDS;
        if let Some(version) = fields.iter().take(2).find(|field| field.name == "version") {
            let version = start.add(version.offset).cast::<u32>().read_unaligned();
            fields = &fields[..count_fields(S::NAME, fields, S::SHAPE, version)?];
        }
        let (plain, rest) = fields.split_at(const { count_plain(S::FIELDS) }.min(fields.len()));
        Some(Self { start, plain, rest })
    }

    fn plain_len(&self) -> usize {
        self.plain.last().map_or(0, |last| last.offset + last.size)
    }

    /// Copies all but the pointers, and pads text from its NUL on.
    unsafe fn read(&self, into: &mut [u8]) {
        let copy = |to: &mut [u8], offset| {
            ptr::copy_nonoverlapping(self.start.add(offset), to.as_mut_ptr(), to.len());
        };
        copy(&mut into[..self.plain_len()], 0);
        for (field, offset) in offsets(self.rest).filter(|(field, _)| field.kind != Kind::Pointer) {
            copy(&mut into[field.offset..][..field.size], offset);
        }
        for fields in [self.plain, self.rest] {
            for field in fields.iter().filter(|field| is_text(field)) {
                let text = &mut into[field.offset..][..field.size];
                let end = libc::strnlen(text.as_ptr().cast(), text.len());
                text[end..].fill(b' ');
            }
        }
    }

    /// Leaves the eyecatcher, the version, the pointers, and any text that is as in `old`.
    unsafe fn write(&self, new: &[u8], old: Option<&[u8]>) {
        let copy = |from: &[u8], offset| {
            ptr::copy_nonoverlapping(from.as_ptr(), self.start.add(offset), from.len());
        };
        let stays = |field: &FieldInfo| {
            is_text(field) && old.is_some_and(|old| field.bytes(old) == field.bytes(new))
        };
        let fields = self.plain.get(2..).unwrap_or_default();
        let mut next = fields.first().map_or(self.plain_len(), |first| first.offset);
        for field in fields.iter().filter(|field| stays(field)) {
            copy(&new[next..field.offset], next);
            next = field.offset + field.size;
        }
        copy(&new[next..self.plain_len()], next);
        for (field, offset) in offsets(self.rest) {
            if field.kind != Kind::Pointer && !stays(field) {
                copy(field.bytes(new), offset);
            }
        }
    }
}

fn is_text(field: &FieldInfo) -> bool {
    matches!(field.kind, Kind::Text | Kind::Secret)
}

/// A copy of one of the program's structures. Fields beyond its version have their defaults, and
/// their memory is never touched.
pub struct Given<S> {
    place: Place,
    as_given: S,
    value: S,
}

impl<S: Structure + Default + Clone> Given<S> {
    /// Fails with `reason` for a null pointer, a wrong eyecatcher or an unknown version.
    pub unsafe fn read(start: *mut u8, reason: Reason) -> Result<Self> {
        let (place, mut value) = (Place::find::<S>(start).ok_or(reason)?, S::default());
        place.read(value.as_bytes_mut());
        Ok(Self { place, as_given: value.clone(), value })
    }

    /// As [`read`](Self::read), for one that the program may leave out.
    pub unsafe fn optional(start: *mut u8, reason: Reason) -> Result<Option<Self>> {
        (!start.is_null()).then(|| Self::read(start, reason)).transpose()
    }

    /// Hands it back if it has changed. Text that has not keeps the program's own NUL.
    pub fn write_changes(&self) {
        let (old, new) = (self.as_given.as_bytes(), self.value.as_bytes());
        if old != new {
            // SAFETY: promised to `read`, for the fields of this version.
            unsafe { self.place.write(new, Some(old)) }
        }
    }

    /// Hands back every field.
    pub fn write_all(&self) {
        // SAFETY: promised to `read`, for the fields of this version.
        unsafe { self.place.write(self.value.as_bytes(), None) }
    }

    /// The value of a pointer field; null if this version lacks it.
    pub fn pointer(&self, name: &str) -> *mut u8 {
        let Place { start, rest, .. } = self.place;
        // SAFETY: promised to `read`, for the fields of this version.
        let read = |(_, offset)| unsafe { start.add(offset).cast::<*mut u8>().read_unaligned() };
        offsets(rest).find(|(field, _)| field.name == name).map_or(ptr::null_mut(), read)
    }

    /// What a pointer field leads to, or else the offset that goes with it; null if neither is set.
    pub fn address(&self, pointer: &str, offset: i32) -> *mut u8 {
        match self.pointer(pointer) {
            null if null.is_null() && offset != 0 => {
                self.place.start.wrapping_offset(offset as isize)
            }
            address => address,
        }
    }
}

impl<S> Deref for Given<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.value
    }
}

impl<S> DerefMut for Given<S> {
    fn deref_mut(&mut self) -> &mut S {
        &mut self.value
    }
}

/// Lays a structure out for the program, with these values in its pointer fields.
pub fn lay_out<S: Structure>(value: &S, pointers: &[usize]) -> Vec<u64> {
    let (mut bytes, mut pointers) = (Vec::new(), pointers.iter());
    for (field, offset) in offsets(S::FIELDS) {
        bytes.resize(offset, 0);
        match field.kind {
            Kind::Pointer => bytes.extend(pointers.next().unwrap_or(&0).to_ne_bytes()),
            _ => bytes.extend(field.bytes(value.as_bytes())),
        }
    }
    // Words, so that it is aligned as C expects.
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect()
}
