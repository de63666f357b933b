//! What borrows a client for a while.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Weak;

use crate::Client;
use crate::queue::Owner;

/// A unit of work: the puts and gets made through it all happen, or none does.
///
/// It has all the calls of its client. Dropping it without a commit backs out.
#[must_use = "dropping a transaction backs it out"]
pub struct Transaction<'a, C = Client> {
    pub(crate) client: Loan<'a, C>,
    /// `None` once it has ended.
    pub(crate) owner: Option<Weak<dyn Owner>>,
}

/// How a transaction has its client.
pub(crate) enum Loan<'a, C> {
    Borrowed(&'a mut C),
    /// A second handle, since a stream cannot lend its own.
    #[cfg(feature = "tokio")]
    Shared(C),
}

impl<C> Deref for Loan<'_, C> {
    type Target = C;

    fn deref(&self) -> &C {
        match self {
            Self::Borrowed(client) => client,
            #[cfg(feature = "tokio")]
            Self::Shared(client) => client,
        }
    }
}

impl<C> Deref for Transaction<'_, C> {
    type Target = C;

    fn deref(&self) -> &C {
        &self.client
    }
}

impl<C> DerefMut for Transaction<'_, C> {
    fn deref_mut(&mut self) -> &mut C {
        match &mut self.client {
            Loan::Borrowed(client) => client,
            #[cfg(feature = "tokio")]
            Loan::Shared(client) => client,
        }
    }
}

impl<C> Drop for Transaction<'_, C> {
    fn drop(&mut self) {
        if let Some(owner) = self.owner.as_ref().and_then(Weak::upgrade) {
            owner.back_out();
        }
    }
}

impl<C> fmt::Debug for Transaction<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transaction").finish_non_exhaustive()
    }
}

/// A client's calls as the MQI has them: with the caller's own structures and buffers, no defaults
/// added, and warnings in the [`Reply`](crate::Reply). An empty queue is an error here, 2033.
///
/// A [`Transaction`] does not put these calls under syncpoint; their own options do.
#[derive(Debug)]
pub struct Mqi<'a, C = Client> {
    pub(crate) client: &'a mut C,
}
