//! Messages kept in flash while offline, and delivered in order and exactly once.
//!
//! [`Outbox::push`] takes a message at any time. On each connection, call [`Outbox::resume`] once
//! and then [`Outbox::send`] while messages are pending. After any failure, connect again. Power
//! may fail, and any future may be dropped, at any point.
//!
//! [`exactly_once`](crate::client::exactly_once) explains how a commit in doubt is settled.

mod error;
mod record;
mod ring;
mod sealed;
mod store;

use core::fmt;
use core::ops::Range;

use embedded_storage_async::nor_flash::MultiwriteNorFlash;

pub use self::error::Error;
use self::error::from_storage;
use self::record::{Identity, identify};
use self::store::Store;
use crate::Run;
pub use crate::client::exactly_once::{Conflict, Route};
use crate::client::exactly_once::{Ledger, Sender};
use crate::client::{Backout, Cause, Peer};
use crate::mqi::{Md, Reason};

/// Of the layout in flash.
const VERSION: u8 = 2;

/// An outbox in a range of flash.
pub struct Outbox<'b, S> {
    store: Store<S>,
    /// Holds one record.
    buffer: &'b mut [u8],
    sender: Sender,
    /// The ledger as it is in flash.
    saved: Ledger,
    /// The number of the last message taken.
    last: u64,
    /// A push has not ended well, so its message may or may not be in flash.
    is_last_unsure: bool,
    /// The number in the receipt. Nobody is told of a message that it does not cover.
    receipt: u64,
    /// The highest number that was reported as lost.
    last_lost: u64,
}

impl<'b, S: MultiwriteNorFlash> Outbox<'b, S> {
    /// Opens the outbox in `range`, or makes one there if the range is erased. The range must
    /// stay the same for the outbox's life: one that has changed is [`Error::Unreadable`].
    ///
    /// `buffer` holds the longest message and 9 bytes more, rounded up to the flash's word.
    ///
    /// `epoch` names a new outbox. Take it from a random number generator: one that an earlier
    /// outbox on the same marker queue had stops the sending with a [`Conflict`].
    pub async fn open(
        flash: S,
        range: Range<u32>,
        buffer: &'b mut [u8],
        epoch: u64,
    ) -> Result<Self, Error<S::Error>> {
        let mut store = Store::new(flash, range)?;
        // Flash is read in whole words, so a record that ends in a part of one could not be.
        let usable = buffer.len() - buffer.len() % S::WRITE_SIZE.max(S::READ_SIZE);
        let buffer = buffer.get_mut(..usable).unwrap_or_default();
        store.bridge_gaps().await?;
        let newest = newest_number(&mut store, buffer).await?;
        let found = store.load_ledger().await?;
        let receipt = store.load_receipt().await?;
        let saved = match &found {
            // Nothing could tell which of these messages have arrived.
            None if newest != 0 || receipt != 0 => return Err(Error::Unreadable),
            None => Ledger::new(epoch),
            // The record that vouches for the numbering is gone, so the marker may be further on
            // and would skip new messages. With none left to send, starting over doubles nothing.
            Some(ledger) if newest < ledger.delivered => ledger.start_over(epoch),
            Some(ledger) => ledger.clone(),
        };
        if found.is_none() {
            // A spare, in case the newest decays.
            store.save_ledger(&saved).await?;
        }
        if found.as_ref() != Some(&saved) {
            store.save_ledger(&saved).await?;
        }
        let (sender, last) = (Sender::new(saved.clone()), newest.max(receipt).max(saved.delivered));
        Ok(Self {
            store,
            buffer,
            sender,
            saved,
            last,
            is_last_unsure: false,
            receipt,
            last_lost: 0,
        })
    }

    /// Takes a message, and gives its number once it is in flash. Numbers count from 1.
    pub async fn push(&mut self, data: &[u8]) -> Result<u64, Error<S::Error>> {
        self.push_with(|room| {
            room.get_mut(..data.len()).ok_or(Error::TooLong)?.copy_from_slice(data);
            Ok(data.len())
        })
        .await
    }

    /// As [`push`](Self::push), for `value` in postcard's encoding.
    #[cfg(feature = "postcard")]
    pub async fn push_value<V: serde::Serialize + ?Sized>(
        &mut self,
        value: &V,
    ) -> Result<u64, Error<S::Error>> {
        self.push_with(|room| match postcard::to_slice(value, room) {
            Ok(data) => Ok(data.len()),
            Err(postcard::Error::SerializeBufferFull) => Err(Error::TooLong),
            Err(_) => Err(Error::Encode),
        })
        .await
    }

    /// The number of the last message taken, or 0. After a restart, or a push that was dropped or
    /// met a flash error, this tells whether that push took its message.
    pub async fn last(&mut self) -> Result<u64, Error<S::Error>> {
        if self.is_last_unsure {
            self.last = self.last.max(newest_number(&mut self.store, self.buffer).await?);
            self.is_last_unsure = false;
        }
        if self.receipt < self.last {
            self.store.save_receipt(self.last, self.sender.ledger()).await?;
            self.receipt = self.last;
        }
        Ok(self.last)
    }

    /// How many messages are not known to be delivered.
    pub fn pending(&self) -> u64 {
        self.last.saturating_sub(self.sender.ledger().delivered.max(self.last_lost))
    }

    /// Learns what has arrived, on a new connection to `peer`. It fails with 2042 while an old
    /// connection still lives on the queue manager. A call that fails closes the connection.
    pub async fn resume(
        &mut self,
        client: &mut impl Run,
        peer: &Peer,
        route: &Route,
    ) -> Result<(), Error<S::Error>> {
        let last = self.last().await?;
        client.run(&mut self.sender.resume(route, peer, last)).await?;
        self.forget_delivered().await?;
        self.sender.saved();
        Ok(())
    }

    /// Delivers up to `most` messages in one unit of work. Each is described by `md`, made
    /// persistent and never expiring. Any other open work of the connection is committed with them.
    pub async fn send(
        &mut self,
        client: &mut impl Run,
        md: &Md,
        most: usize,
    ) -> Result<(), Error<S::Error>> {
        let result = match self.put_batch(client, md, most).await {
            Ok(Some(ghost)) => return self.withdraw(client, ghost).await,
            result => result.map(drop),
        };
        // A queue with room for only some must get those, or no batch would ever fit.
        let is_whole = matches!(
            result,
            Ok(()) | Err(Error::Call(crate::Error { reason: Reason::Q_FULL, .. }))
        );
        if is_whole && self.sender.has_batch() {
            client.run(&mut self.sender.commit()).await?;
            self.forget_delivered().await?;
        }
        result
    }

    /// Ends a [`Conflict`] by trusting the flash alone, under a new random `epoch`. The next resume
    /// accepts any queue manager and replaces any marker. The last batch is sent twice if it had
    /// arrived unconfirmed, so leave this to a person who has looked.
    pub async fn start_over(&mut self, epoch: u64) -> Result<(), Error<S::Error>> {
        self.sender = Sender::new(self.sender.ledger().start_over(epoch));
        self.forget_delivered().await
    }

    /// Gives the flash back.
    pub fn into_flash(self) -> S {
        self.store.into_flash()
    }

    /// `fill` writes the message into the room that it is given, and gives its length.
    async fn push_with(
        &mut self,
        fill: impl Fn(&mut [u8]) -> Result<usize, Error<S::Error>>,
    ) -> Result<u64, Error<S::Error>> {
        match self.append(&fill).await {
            // Delivered records may be in the way: the one that is kept, and those of a cut-off send.
            Err(Error::Full) => {
                self.forget_delivered().await?;
                self.forget_before(self.saved.delivered.saturating_add(1)).await?;
            }
            result => return result,
        }
        self.append(&fill).await
    }

    async fn append(
        &mut self,
        fill: &impl Fn(&mut [u8]) -> Result<usize, Error<S::Error>>,
    ) -> Result<u64, Error<S::Error>> {
        let number = self.last().await?.checked_add(1).ok_or(Error::Full)?;
        let length = fill(record::begin(self.buffer, number).ok_or(Error::TooLong)?)?;
        let record = self.buffer.get(..record::HEAD_LEN + length).ok_or(Error::TooLong)?;
        self.is_last_unsure = true;
        let result = self.store.records().await?.push(record, false).await.map_err(from_storage);
        self.is_last_unsure = !matches!(result, Ok(()) | Err(Error::Full | Error::TooLong));
        result?;
        self.last = number;
        self.last().await
    }

    /// Stops at a *ghost* that it has put. That is a record whose write was cut off
    /// at its very end. It read wrong at first, so its number went to the next, and now reads right.
    async fn put_batch(
        &mut self,
        client: &mut impl Run,
        md: &Md,
        mut most: usize,
    ) -> Result<Option<Identity>, Error<S::Error>> {
        let last = self.last().await?;
        let mut queue = self.store.records().await?;
        let mut records = queue.iter().await.map_err(from_storage)?;
        let mut previous: Option<Identity> = None;
        loop {
            let entry = records.next(self.buffer).await.map_err(from_storage)?;
            let record = entry.as_deref().map(|bytes| record::read(bytes).ok_or(Error::Unreadable));
            // A number past the last is a ghost's that has not been given out again yet.
            let record = record.transpose()?.filter(|&(number, _)| number <= last);
            let current = record.map(identify);
            if let Some((earlier, later)) = previous.zip(current)
                && earlier.number == later.number
                && earlier != later
                && later.number > self.sender.ledger().delivered
            {
                return Ok(Some(earlier));
            }
            previous = current;
            if most == 0 {
                break;
            }
            // The storage skips a record whose checksum is wrong, which only the numbers reveal.
            let accounted = self.sender.last_put().max(self.last_lost);
            let before = record.map_or(last, |(number, _)| number.saturating_sub(1));
            if before > accounted && self.sender.has_batch() {
                // What precedes the gap is delivered first.
                break;
            } else if before > accounted {
                self.last_lost = before;
                return Err(Error::Lost { first: accounted + 1, count: before - accounted });
            }
            let Some((number, data)) = record else { break };
            if number > self.sender.last_put() {
                client.run(&mut self.sender.put(number, &mut md.clone(), data)).await?;
                most -= 1;
            }
        }
        Ok(None)
    }

    /// Takes a ghost out of the batch, by failing that, and out of the flash.
    async fn withdraw(
        &mut self,
        client: &mut impl Run,
        ghost: Identity,
    ) -> Result<(), Error<S::Error>> {
        client.run(&mut Backout).await?;
        let mut queue = self.store.records().await?;
        let mut records = queue.iter().await.map_err(from_storage)?;
        while let Some(entry) = records.next(self.buffer).await.map_err(from_storage)? {
            if record::read(&entry).map(identify) == Some(ghost) {
                entry.pop().await.map_err(from_storage)?;
                break;
            }
        }
        Err(crate::Error::not_done(Reason::BACKED_OUT, Cause::Incomplete).into())
    }

    /// Keeps the last record that was delivered. If the newest ledger decays, an older one takes
    /// its place, and new messages would otherwise get numbers that the marker has passed.
    async fn forget_delivered(&mut self) -> Result<(), Error<S::Error>> {
        if self.saved != *self.sender.ledger() {
            self.store.save_ledger(self.sender.ledger()).await?;
            self.saved = self.sender.ledger().clone();
        }
        self.forget_before(self.saved.delivered).await
    }

    async fn forget_before(&mut self, number: u64) -> Result<(), Error<S::Error>> {
        let mut queue = self.store.records().await?;
        let mut records = queue.iter().await.map_err(from_storage)?;
        while let Some(entry) = records.next(self.buffer).await.map_err(from_storage)? {
            if record::read(&entry).ok_or(Error::Unreadable)?.0 >= number {
                break;
            }
            entry.pop().await.map_err(from_storage)?;
        }
        Ok(())
    }
}

/// The highest number in flash, or 0.
async fn newest_number<S: MultiwriteNorFlash>(
    store: &mut Store<S>,
    buffer: &mut [u8],
) -> Result<u64, Error<S::Error>> {
    let mut queue = store.records().await?;
    let mut records = queue.iter().await.map_err(from_storage)?;
    let mut newest = 0;
    while let Some(entry) = records.next(buffer).await.map_err(from_storage)? {
        newest = newest.max(record::read(&entry).ok_or(Error::Unreadable)?.0);
    }
    Ok(newest)
}

impl<S> fmt::Debug for Outbox<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Outbox(last {}, {:?})", self.last, self.sender.ledger())
    }
}

#[cfg(feature = "defmt")]
impl<S> defmt::Format for Outbox<'_, S> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Outbox(last {}, {})", self.last, self.sender.ledger());
    }
}
