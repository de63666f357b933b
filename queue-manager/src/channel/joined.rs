//! The memory in which a call's segments are joined, and in which its message then stays.

use bytes::Bytes;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// So much must have arrived before a call is given a huge page.
const EARNEST: usize = HUGE_PAGE / 8;

#[derive(Debug)]
pub(super) struct Joined {
    memory: Memory,
    /// The most that it will hold.
    room: usize,
}

#[derive(Debug)]
enum Memory {
    Heap(Vec<u8>),
    /// Faulting in small pages costs a long message several times more than copying it does.
    Pages {
        pages: MmapMut,
        len: usize,
    },
}

impl Joined {
    pub fn new(start: &[u8], room: usize) -> Self {
        Self { memory: Memory::Heap(start.to_vec()), room }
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
            && (start..end).contains(&EARNEST)
            && let Ok(mut pages) = huge_pages(self.room)
        {
            pages[..start].copy_from_slice(self.bytes());
            self.memory = Memory::Pages { pages, len: start };
        }
        match &mut self.memory {
            Memory::Heap(bytes) => {
                if end > bytes.capacity() {
                    bytes.reserve_exact(self.room.min(4 * end) - start);
                }
                bytes.extend_from_slice(data);
            }
            Memory::Pages { pages, len } => {
                pages[start..end].copy_from_slice(data);
                *len = end;
            }
        }
        true
    }

    pub fn reserved(&self) -> usize {
        match &self.memory {
            Memory::Heap(bytes) => bytes.capacity(),
            Memory::Pages { pages, .. } => pages.len(),
        }
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        match &mut self.memory {
            Memory::Heap(bytes) => bytes,
            Memory::Pages { pages, len } => &mut pages[..*len],
        }
    }

    /// The message may stay on a queue for long, so it keeps no room that the call only claimed.
    pub fn finish(self) -> Bytes {
        match self.memory {
            Memory::Heap(bytes) => bytes.into_boxed_slice().into(),
            Memory::Pages { pages, len } if self.room - len < 4096 => {
                Bytes::from_owner(pages).slice(..len)
            }
            Memory::Pages { pages, len } => Bytes::copy_from_slice(&pages[..len]),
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
        for (length, room) in [(99, 99), (EARNEST + 1, all.len()), (all.len(), all.len() + 3)] {
            let mut joined = Joined::new(&all[..1], room);
            assert!(all[1..length].chunks(32_000).all(|piece| joined.append(piece)));
            assert!(!joined.append(&vec![0; room - length + 1]));
            assert!(joined.finish() == all[..length]);
        }
    }
}
