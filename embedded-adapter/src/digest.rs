//! Tells whether two runs of bytes are the same, without keeping either.

/// The length and the FNV-1a hash of some bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest {
    pub length: usize,
    hash: u32,
}

impl Digest {
    pub const EMPTY: Self = Self { length: 0, hash: 0x811c_9dc5 };

    /// The digest of these bytes and one more.
    pub fn with(self, byte: u8) -> Self {
        let hash = (self.hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self { length: self.length.saturating_add(1), hash }
    }
}
