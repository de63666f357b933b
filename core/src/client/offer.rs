//! The bytes that a driver is offered, in the shapes that transports take.

use core::fmt;

use super::Call;
use super::call::{Phase, Progress};
use super::link::Link;
use super::segment::{GATHERS, Offer, Sender};
use super::transaction::Effect;
use crate::layout::within;
use crate::wire::Header;

/// Room for the header of one more segment, in [`Output::gather`].
pub type HeaderRoom = [u8; Header::MAX_LEN];

/// Bytes to send. Taking them counts as offering them to the transport: from then until
/// [`Connection::sent`](super::Connection::sent), they may or may not have left.
pub struct Output<'a> {
    head: &'a [u8],
    data: &'a [u8],
    padding: &'a [u8],
    ends_request: bool,
    progress: &'a Progress,
    offer: &'a mut Offer,
    /// An array, so that it takes no room where nothing is gathered.
    sequel: [Sequel<'a>; GATHERS as usize],
}

/// What it takes to cut the segments that follow.
struct Sequel<'a> {
    segment: Sender,
    link: &'a Link,
    /// What the source has at hand beyond this segment.
    data: &'a [u8],
}

impl<'a> Output<'a> {
    /// What is left of the segment going out; `None` if the source has stalled.
    #[inline(always)]
    pub(super) fn new(
        sender: &'a mut Sender,
        link: &'a Link,
        progress: &'a Progress,
        buffer: &'a [u8],
        call: &'a mut dyn Call,
    ) -> Option<Self> {
        let (offset, wanted) = sender.data();
        let chunk = if wanted == 0 { &[] } else { call.chunk(offset) };
        let data = within(chunk, 0, wanted);
        let (head, is_whole) = (sender.head(buffer), data.len() == wanted);
        if !is_whole && head.len() + data.len() == 0 {
            return None;
        }
        let padding = if is_whole { sender.padding() } else { &[] };
        let ends_request = is_whole & sender.is_last();
        let later = chunk.get(wanted..).unwrap_or_default();
        let sequel =
            core::array::from_fn(|_| Sequel { segment: sender.clone(), link, data: later });
        Some(Self { head, data, padding, ends_request, progress, offer: &mut sender.offer, sequel })
    }

    /// Whether nothing waits for these bytes alone, so that a transport may keep them back a while
    /// to fill a packet. It must send them along with the next output of which this is not true.
    ///
    /// That holds within a request, and for an asynchronous put that a commit has yet to follow.
    pub fn may_linger(&self) -> bool {
        let Progress { phase, after_sending, effect, .. } = *self.progress;
        !self.ends_request
            || (phase, after_sending, effect)
                == (Phase::Sending, Phase::Finished, Effect::Syncpoint)
    }

    /// The next bytes as one slice, which is never empty.
    pub fn next(mut self) -> &'a [u8] {
        let Self { head, data, padding, .. } = self;
        let (first, is_all) = match (head, data) {
            ([], []) => (padding, true),
            ([], _) => (data, padding.is_empty()),
            _ => (head, data.is_empty() && padding.is_empty()),
        };
        self.ends_request &= is_all;
        self.offer();
        first
    }

    /// The rest of one segment for a vectored write: headers, the caller's own data, and padding.
    pub fn vectored(mut self) -> [&'a [u8]; 3] {
        self.offer();
        [self.head, self.data, self.padding]
    }

    /// Whether [`gather`](Self::gather) could offer more than [`vectored`](Self::vectored) does.
    pub fn has_more(&self) -> bool {
        self.sequel.iter().any(|it| !it.segment.is_last() && !it.data.is_empty())
    }

    /// Gives `push` what [`vectored`](Self::vectored) would, and the same for up to one more segment
    /// for each of `headers`, so that a long message takes few system calls. Says whether all that
    /// [may linger](Self::may_linger). On a microcontroller it stops after the first.
    #[must_use]
    pub fn gather(
        mut self,
        headers: &'a mut [HeaderRoom],
        mut push: impl FnMut([&'a [u8]; 3]),
    ) -> bool {
        push([self.head, self.data, self.padding]);
        if let Some(Sequel { segment, link, data: later }) = self.sequel.first_mut() {
            let has_begun = segment.has_begun();
            for header in headers {
                if segment.is_last() || later.is_empty() {
                    break;
                }
                segment.pass();
                segment.begin(header, link.form(segment.kind).header_len(), link);
                let Some(data) = later.split_off(..segment.data_len) else { break };
                // A failed write that holds the last byte leaves doubt, which a cut in the middle
                // of a long message should not.
                if segment.is_last() && has_begun {
                    break;
                }
                push([segment.head(header), data, segment.padding()]);
                self.ends_request = segment.is_last();
            }
        }
        self.offer();
        self.may_linger()
    }

    #[inline(always)]
    fn offer(&mut self) {
        *self.offer = if self.ends_request { Offer::End } else { Offer::Part };
    }

    /// What it shows in place of bytes, which may hold a password.
    fn lengths(&self) -> [usize; 3] {
        [self.head, self.data, self.padding].map(<[u8]>::len)
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Output").field(&self.lengths()).finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Output<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Output({})", self.lengths());
    }
}
