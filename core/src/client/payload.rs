//! Where message data comes from and goes to. The connection counts it and never holds it.

/// The data of a message to put: any `&impl AsRef<[u8]>`, or a stream.
pub trait Source {
    /// The length of all of it.
    fn total_len(&self) -> usize;

    /// Some of the bytes from `offset` on. Offsets never go back, but one may be asked for again.
    /// With none to give, the poll ends in [`Step::Stalled`](super::Step::Stalled).
    fn chunk(&mut self, offset: usize) -> &[u8];
}

impl<T: AsRef<[u8]> + ?Sized> Source for &T {
    fn total_len(&self) -> usize {
        (*self).as_ref().len()
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        (*self).as_ref().get(offset..).unwrap_or_default()
    }
}

impl<S: Source + ?Sized> Source for &mut S {
    fn total_len(&self) -> usize {
        (**self).total_len()
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        (**self).chunk(offset)
    }
}

/// Room for the data of a message to get: a `&mut [u8]`, or a stream.
pub trait Sink {
    /// The longest message that it can take.
    fn capacity(&self) -> usize;

    /// Room for some of the bytes from `offset` on, out of `total`. All before `offset` have been
    /// written. With no room to give, the poll ends in [`Step::Stalled`](super::Step::Stalled).
    fn space(&mut self, offset: usize, total: usize) -> &mut [u8];

    /// Its room from offset 0, for a trace to show. A stream has none.
    fn contents(&self) -> &[u8] {
        &[]
    }
}

impl Sink for [u8] {
    fn capacity(&self) -> usize {
        self.len()
    }

    fn space(&mut self, offset: usize, _: usize) -> &mut [u8] {
        self.get_mut(offset..).unwrap_or_default()
    }

    fn contents(&self) -> &[u8] {
        self
    }
}

impl<const N: usize> Sink for [u8; N] {
    fn capacity(&self) -> usize {
        N
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        self.as_mut_slice().space(offset, total)
    }

    fn contents(&self) -> &[u8] {
        self
    }
}

impl<S: Sink + ?Sized> Sink for &mut S {
    fn capacity(&self) -> usize {
        (**self).capacity()
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        (**self).space(offset, total)
    }

    fn contents(&self) -> &[u8] {
        (**self).contents()
    }
}
