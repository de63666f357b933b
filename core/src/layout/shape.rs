//! The table walker, and the compact table that it walks.
//!
//! Field names would fill a microcontroller's flash, so the compiler boils each structure's fields
//! down to a few bytes. Each is a run: a treatment in the top two bits and a length in the rest.

use super::{ByteOrder, Dialect, FAVOURS_SPEED, Field, FieldInfo, Kind};

const LENGTH: u8 = 0x3f;
const KEEP: u8 = 0x00;
const TRANSLATE: u8 = 0x40;
/// A row of 4-byte integers.
const SWAP_WORDS: u8 = 0x80;
/// One integer of any width.
const SWAP_ONE: u8 = 0xc0;
/// The most whole words that fit in a run.
const LONGEST_RUN: usize = 60;

/// What it takes to convert and check one kind of structure.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Shape {
    /// The eyecatcher; zeros if there is none.
    pub(crate) id: [u8; 4],
    pub(crate) runs: &'static [u8],
    /// The length of each version; empty if there is no version word.
    pub(crate) lengths: &'static [u16],
}

impl Shape {
    /// The length on the wire of version 1, 2 and so on; empty if the structure has no versions.
    pub fn lengths(&self) -> &'static [u16] {
        self.lengths
    }

    /// The eyecatcher, if the structure has one.
    pub fn id(&self) -> Option<[u8; 4]> {
        (self.id != [0; 4]).then_some(self.id)
    }

    /// The length that canonical `bytes` claim by their version.
    pub(crate) fn len_of(&self, bytes: &[u8]) -> Option<usize> {
        self.len_for(u32::load(bytes.get(4..).unwrap_or_default()), bytes.len())
    }

    pub(crate) fn len_for(&self, version: u32, full: usize) -> Option<usize> {
        if self.lengths.is_empty() {
            return Some(full);
        }
        self.lengths.get(version.wrapping_sub(1) as usize).map(|&length| length.into())
    }

    /// Blanks the text, zeroes all else, and writes the eyecatcher.
    #[inline(never)]
    pub(crate) const fn clear(&self, bytes: &mut [u8]) {
        let (mut runs, mut rest) = (self.runs, &mut *bytes);
        while let [run, later @ ..] = runs {
            let mut left = *run & LENGTH;
            while left > 0 {
                let [byte, after @ ..] = rest else { return };
                *byte = if *run & !LENGTH == TRANSLATE { b' ' } else { 0 };
                (rest, left) = (after, left - 1);
            }
            runs = later;
        }
        if let Some(start) = bytes.first_chunk_mut() {
            *start = self.id;
        }
    }

    /// What [`clear`](Self::clear) gives, for the compiler to work out.
    pub(crate) const fn cleared<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        self.clear(&mut bytes);
        bytes
    }

    /// Turns canonical `bytes`, which may stop after any field, into a peer's.
    #[inline(always)]
    pub(crate) fn encode(&self, bytes: &mut [u8], dialect: Dialect) {
        if !(FAVOURS_SPEED && dialect.is_canonical()) {
            self.convert(bytes, dialect.order, dialect.page().map(|page| &page.from_latin1));
        }
    }

    /// The reverse of [`encode`](Self::encode).
    #[inline(always)]
    pub(crate) fn decode(&self, bytes: &mut [u8], dialect: Dialect) {
        if !(FAVOURS_SPEED && dialect.is_canonical()) {
            self.convert(bytes, dialect.order, dialect.page().map(|page| &page.to_latin1));
        }
    }

    #[inline(never)]
    fn convert(&self, mut bytes: &mut [u8], order: ByteOrder, table: Option<&[u8; 256]>) {
        let swap = order == ByteOrder::Big;
        if !swap && table.is_none() {
            return;
        }
        for run in self.runs {
            let length = usize::from(run & LENGTH).min(bytes.len());
            let Some((part, rest)) = bytes.split_at_mut_checked(length) else { return };
            bytes = rest;
            match run & !LENGTH {
                TRANSLATE => super::ebcdic::translate(part, table),
                SWAP_WORDS if swap => {
                    for word in part.as_chunks_mut().0 {
                        *word = u32::from_le_bytes(*word).to_be_bytes();
                    }
                }
                SWAP_ONE if swap => part.reverse(),
                _ => {}
            }
        }
    }
}

pub(crate) const fn count_runs(fields: &[FieldInfo]) -> usize {
    compile(fields).1
}

#[expect(clippy::indexing_slicing, reason = "runs in the compiler")]
pub(crate) const fn runs<const N: usize>(fields: &[FieldInfo]) -> [u8; N] {
    let all = compile(fields).0;
    let mut runs = [0; N];
    let mut index = 0;
    while index < N {
        runs[index] = all[index];
        index += 1;
    }
    runs
}

/// Merges neighbouring fields that need the same treatment.
#[expect(clippy::indexing_slicing, reason = "runs in the compiler")]
const fn compile(mut fields: &[FieldInfo]) -> ([u8; 128], usize) {
    let mut runs = [0; 128];
    let mut count = 0;
    while let [field, rest @ ..] = fields {
        fields = rest;
        let treatment = match (field.kind, field.size) {
            (Kind::Text | Kind::Secret, _) => TRANSLATE,
            (Kind::Integer | Kind::Pointer, 4) => SWAP_WORDS,
            (Kind::Integer, 2..) => SWAP_ONE,
            _ => KEEP,
        };
        let mut left = field.size;
        while left > 0 {
            let extends = count > 0
                && treatment != SWAP_ONE
                && runs[count - 1] & !LENGTH == treatment
                && ((runs[count - 1] & LENGTH) as usize) < LONGEST_RUN;
            if !extends {
                runs[count] = treatment;
                count += 1;
            }
            let room = LONGEST_RUN - (runs[count - 1] & LENGTH) as usize;
            let taken = if left < room { left } else { room };
            runs[count - 1] += taken as u8;
            left -= taken;
        }
    }
    (runs, count)
}
