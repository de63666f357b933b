//! What each side remembers, and what follows from comparing the two.

use core::fmt;

use crate::client::{Cause, Error};
use crate::layout::{Text, copy};
use crate::mqi::Reason;

/// What a sender must remember across restarts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Ledger {
    /// Tells this store from every earlier one, whose numbers mean nothing here.
    pub epoch: u64,
    /// Messages up to this number are known to be delivered. The marker may know of more.
    pub delivered: u64,
    /// The id of the queue manager that holds this epoch's marker, once one does.
    pub queue_manager: Option<Text<48>>,
}

/// Why it cannot be known which messages have arrived. Trying again does not help: someone must
/// mend the cause, or accept the risk and [start over](Ledger::start_over).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Conflict {
    /// This is not the queue manager that holds the marker.
    OtherQueueManager,
    /// The marker queue is empty, though it held a marker.
    MarkerVanished,
    /// The marker queue holds something other than one marker.
    StrayMessage,
    /// Another store has written the marker.
    OtherStore,
    /// The marker has gone back, as when a queue manager is restored from a backup.
    MarkerBehind,
    /// The marker counts messages that the store never had, as when the store is restored from a
    /// backup, or was given the epoch of an earlier one.
    StoreBehind,
}

const LEDGER_VERSION: u8 = 1;

impl Ledger {
    /// The length of [`to_bytes`](Self::to_bytes).
    pub const LEN: usize = 66;

    /// The ledger of an empty store, whose first message is number 1 or later. Choose `epoch` at
    /// random.
    pub const fn new(epoch: u64) -> Self {
        Self { epoch, delivered: 0, queue_manager: None }
    }

    /// Ends a [`Conflict`] by trusting this ledger alone, under a new random `epoch`. Messages that
    /// arrived after it was last saved are sent again.
    pub const fn start_over(&self, epoch: u64) -> Self {
        Self { epoch, delivered: self.delivered, queue_manager: None }
    }

    /// For storing: a version, the two numbers in big-endian, whether an id follows, and the id.
    pub fn to_bytes(&self) -> [u8; Self::LEN] {
        let id = self.queue_manager.unwrap_or(Text::BLANK);
        join(&[
            &[LEDGER_VERSION],
            &self.epoch.to_be_bytes(),
            &self.delivered.to_be_bytes(),
            &[self.queue_manager.is_some().into()],
            id.padded(),
        ])
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (epoch, delivered, rest) = split_numbers(bytes.strip_prefix(&[LEDGER_VERSION])?)?;
        let (has_id, id) = rest.split_first()?;
        let id = Text::from_padded(id.try_into().ok()?);
        let queue_manager = match has_id {
            0 if id == Text::BLANK => None,
            1 => Some(id),
            _ => return None,
        };
        Some(Self { epoch, delivered, queue_manager })
    }

    /// The marker that agrees with this ledger.
    pub(super) fn marker(&self) -> Marker {
        Marker { epoch: self.epoch, delivered: self.delivered }
    }

    /// The marker that the queue should hold, given the one `found` there under the lock. `last`
    /// is the highest number that the store has given out.
    pub(super) fn reconcile(&self, found: Option<Marker>, last: u64) -> Result<Marker, Conflict> {
        let ours = found.filter(|marker| marker.epoch == self.epoch);
        if self.queue_manager.is_none() {
            // Nothing is sent before the queue manager is in the ledger.
            let is_untouched = ours.is_none_or(|marker| marker == self.marker());
            return if is_untouched { Ok(self.marker()) } else { Err(Conflict::StoreBehind) };
        }
        match ours {
            None if found.is_none() => Err(Conflict::MarkerVanished),
            None => Err(Conflict::OtherStore),
            Some(marker) if marker.delivered < self.delivered => Err(Conflict::MarkerBehind),
            Some(marker) if marker.delivered > last.max(self.delivered) => {
                Err(Conflict::StoreBehind)
            }
            Some(marker) => Ok(marker),
        }
    }
}

/// The one message on the marker queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Marker {
    pub epoch: u64,
    pub delivered: u64,
}

/// An eyecatcher, and the version.
const MARKER_START: &[u8; 8] = b"MQLETMK\x01";

impl Marker {
    pub const LEN: usize = 24;

    pub fn to_bytes(self) -> [u8; Self::LEN] {
        join(&[MARKER_START, &self.epoch.to_be_bytes(), &self.delivered.to_be_bytes()])
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (epoch, delivered, rest) = split_numbers(bytes.strip_prefix(MARKER_START)?)?;
        rest.is_empty().then_some(Self { epoch, delivered })
    }
}

fn join<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    let (mut bytes, mut length) = ([0; N], 0);
    for part in parts {
        length += copy(bytes.get_mut(length..).unwrap_or_default(), part);
    }
    bytes
}

fn split_numbers(bytes: &[u8]) -> Option<(u64, u64, &[u8])> {
    let (first, rest) = bytes.split_first_chunk()?;
    let (second, rest) = rest.split_first_chunk()?;
    Some((u64::from_be_bytes(*first), u64::from_be_bytes(*second), rest))
}

impl From<Conflict> for Error {
    fn from(conflict: Conflict) -> Self {
        let reason = match conflict {
            Conflict::OtherQueueManager => Reason::RECONNECT_QMID_MISMATCH,
            _ => Reason::RECONNECT_FAILED,
        };
        Self::not_done(reason, Cause::Conflict(conflict))
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherQueueManager => "the marker is on another queue manager",
            Self::MarkerVanished => "the marker has vanished from its queue",
            Self::StrayMessage => "the marker queue holds a message that is not the marker",
            Self::OtherStore => "another sender has written the marker",
            Self::MarkerBehind => "the marker has forgotten messages that were delivered",
            Self::StoreBehind => "the marker counts messages that the sender's store never had",
        })
    }
}
