//! The memory in which a call's segments are joined, and in which its message then stays.

use bytes::Bytes;
use memmap2::MmapMut;

use super::spares::Spares;

const HUGE_PAGE: usize = 2 << 20;

/// So much must have arrived before a call is given a huge page.
const EARNEST: usize = HUGE_PAGE / 8;

/// By less than this, an honest call falls short of its room.
const SLACK: usize = 64;

#[derive(Debug)]
pub(super) struct Joined {
    memory: Memory,
    /// The most that it will hold.
    room: usize,
}

#[derive(Debug)]
pub(super) enum Memory {
    Heap(Vec<u8>),
    /// Faulting in small pages costs a long message several times more than copying it does.
    Pages {
        pages: MmapMut,
        len: usize,
        /// How much of them has been asked for.
        capacity: usize,
    },
}

impl Memory {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Pages { pages, len, .. } => &pages[..*len],
        }
    }

    pub fn capacity(&self) -> usize {
        match self {
            Self::Heap(bytes) => bytes.capacity(),
            Self::Pages { capacity, .. } => *capacity,
        }
    }

    pub fn clear(&mut self) {
        match self {
            Self::Heap(bytes) => bytes.clear(),
            Self::Pages { len, .. } => *len = 0,
        }
    }
}

impl Joined {
    pub fn new(room: usize, spares: &mut Spares) -> Self {
        Self { memory: spares.take(room).unwrap_or(Memory::Heap(Vec::new())), room }
    }

    /// Says whether `data` fitted.
    #[must_use]
    pub fn append(&mut self, data: &[u8]) -> bool {
        let start = self.bytes().len();
        let end = start + data.len();
        if end > self.room {
            return false;
        }
        if self.room >= HUGE_PAGE
            && self.room > self.memory.capacity()
            && (start..end).contains(&EARNEST)
            && let Ok(mut pages) = huge_pages(self.room)
        {
            pages[..start].copy_from_slice(self.bytes());
            self.memory = Memory::Pages { pages, len: start, capacity: self.room };
        }
        match &mut self.memory {
            Memory::Heap(bytes) => {
                if end > bytes.capacity() {
                    bytes.reserve_exact(self.room.min(4 * end) - start);
                }
                bytes.extend_from_slice(data);
            }
            Memory::Pages { pages, len, .. } => {
                pages[start..end].copy_from_slice(data);
                *len = end;
            }
        }
        true
    }

    /// Address space counts too, since it may be what is limited.
    pub fn reserved(&self) -> usize {
        match &self.memory {
            Memory::Heap(bytes) => bytes.capacity(),
            Memory::Pages { pages, .. } => pages.len(),
        }
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        match &mut self.memory {
            Memory::Heap(bytes) => bytes,
            Memory::Pages { pages, len, .. } => &mut pages[..*len],
        }
    }

    /// The message may stay on a queue for long, so it keeps no room that the call only claimed.
    pub fn finish(self, spares: &Spares) -> Bytes {
        match self.room - self.memory.bytes().len() {
            ..SLACK => spares.lend(self.memory),
            _ => Bytes::copy_from_slice(self.memory.bytes()),
        }
    }
}

/// Address space, which takes memory only where it is written.
fn huge_pages(room: usize) -> std::io::Result<MmapMut> {
    // Linux aligns only a mapping of whole huge pages. The last, partly used, stays in small ones.
    let pages = MmapMut::map_anon(room.next_multiple_of(HUGE_PAGE))?;
    #[cfg(target_os = "linux")]
    pages.advise_range(memmap2::Advice::HugePage, 0, room - room % HUGE_PAGE)?;
    Ok(pages)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_are_the_same_in_either_memory_and_never_pass_the_room() {
        let all: Vec<_> = (0..HUGE_PAGE + 9).map(|place| (place % 251) as u8).collect();
        let (mut spares, most) = (Spares::new(), all.len());
        let cases = [(99, 99), (EARNEST + 1, most), (most, most + 3), (EARNEST, EARNEST)];
        // The second time round, some find a spare that held other bytes.
        for (turn, (length, room)) in cases.into_iter().chain(cases).enumerate() {
            let all: Vec<_> = all.iter().map(|byte| byte ^ turn as u8).collect();
            spares.tidy(std::time::Instant::now());
            let mut joined = Joined::new(room, &mut spares);
            assert!(all[..length].chunks(32_000).all(|piece| joined.append(piece)));
            assert!(!joined.append(&vec![0; room - length + 1]));
            assert!(joined.finish(&spares) == all[..length]);
        }
    }
}
