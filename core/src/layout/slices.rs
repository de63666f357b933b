//! Copying and cutting slices, with no panic and little code.

use super::FAVOURS_SPEED;

/// Copies as many bytes as both slices hold, and says how many.
#[inline(always)]
pub(crate) fn copy(to: &mut [u8], from: &[u8]) -> usize {
    if !FAVOURS_SPEED {
        return copy_by_words(to, from);
    }
    let count = to.len().min(from.len());
    within_mut(to, 0, count).copy_from_slice(within(from, 0, count));
    count
}

/// The compiler's own `memcpy` would be a tenth of a small firmware.
#[inline(never)]
fn copy_by_words(to: &mut [u8], from: &[u8]) -> usize {
    let count = to.len().min(from.len());
    let (mut to, mut from) = (within_mut(to, 0, count), within(from, 0, count));
    while let (Some((word, rest)), 4..) = (from.split_first_chunk::<4>(), to.len()) {
        let Some((place, later)) = to.split_first_chunk_mut() else { return count };
        (*place, to, from) = (*word, later, rest);
    }
    while let ([place, later @ ..], [byte, rest @ ..]) = (to, from) {
        (*place, to, from) = (*byte, later, rest);
    }
    count
}

/// As [`copy`], and says whether any byte changed.
#[inline]
pub(crate) fn update(to: &mut [u8], from: &[u8]) -> bool {
    let differs = to.iter().zip(from).fold(false, |differs, (old, new)| differs | (old != new));
    copy(to, from);
    differs
}

/// As much of `start..end` as `bytes` have.
#[inline(always)]
pub(crate) fn within(bytes: &[u8], start: usize, end: usize) -> &[u8] {
    let (bytes, _) = bytes.split_at(end.min(bytes.len()));
    bytes.split_at(start.min(bytes.len())).1
}

/// As [`within`].
#[inline(always)]
pub(crate) fn within_mut(bytes: &mut [u8], start: usize, end: usize) -> &mut [u8] {
    let (bytes, _) = bytes.split_at_mut(end.min(bytes.len()));
    bytes.split_at_mut(start.min(bytes.len())).1
}

#[test]
fn the_firmwares_copy_is_right_for_every_pair_of_lengths() {
    let from = *b"0123456789abc";
    for (room, length) in (0..=13).flat_map(|room| (0..=13).map(move |length| (room, length))) {
        let (mut to, mut expected, count) = ([0; 13], [0; 13], length.min(room));
        expected[..count].copy_from_slice(&from[..count]);
        assert_eq!(copy_by_words(&mut to[..room], &from[..length]), count);
        assert_eq!(to, expected);
    }
}
