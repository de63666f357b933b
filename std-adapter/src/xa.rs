//! XA: a client's puts and gets as one branch of a transaction that a transaction manager commits
//! together with a database's.

use mqlet_core::client::Xa as Call;
pub use mqlet_core::xa::{Vote, XaCode, XaFlags, Xid, XidError};

use crate::Result;
use crate::calls::calls;
#[cfg(feature = "tokio")]
use crate::calls::cancelling;

/// A client's XA calls. [`Error::xa_code`](crate::Error::xa_code) says how one failed.
///
/// Between [`start`](Self::start) and [`end`](Self::end), the client's puts and gets belong to the
/// branch. A branch that is not prepared rolls back when the client is dropped or its connection
/// breaks. A prepared one stays until some client commits it or rolls it back.
#[derive(Debug)]
pub struct Xa<'a, C = crate::Client> {
    pub(crate) client: &'a mut C,
}

calls! {
    Xa<'_, crate::Client>, Xa<'_, crate::tokio::Client>, |session| self.client;

    /// Hands the client's units of work to a transaction manager; the other calls need this first.
    /// Until [`close`](Self::close), the client does not reconnect, and a transaction of its own
    /// fails with 2012.
    #[cancel(closes)]
    fn open([&mut self]) -> Result<()> {
        let name = session.channel.peer.name;
        session.xa(Call::open(&name)).await.map(drop)
    }

    /// Gives the client its units of work back.
    #[cancel(closes)]
    fn close([&mut self]) -> Result<()> {
        let name = session.channel.peer.name;
        session.xa(Call::close(&name)).await.map(drop)
    }

    /// Begins work in a new branch, or with `JOIN` or `RESUME` in an earlier one.
    #[cancel(closes)]
    fn start([&mut self], xid: &Xid, flags: XaFlags) -> Result<()> {
        session.xa(Call::start(xid, flags)).await.map(drop)
    }

    /// Ends the work in a branch, with `SUCCESS`, `SUSPEND` or `FAIL`. If a put in it was cancelled,
    /// or a message got in it has not been handed over, it gives `XA_RBROLLBACK`, and the branch
    /// can only roll back.
    #[cancel(closes)]
    fn end([&mut self], xid: &Xid, flags: XaFlags) -> Result<()> {
        session.end_branch(xid, flags).await
    }

    /// The first phase of a commit. After an error that is in doubt, the branch may be prepared.
    #[cancel("It closes the connection, and the branch may be prepared.")]
    fn prepare([&mut self], xid: &Xid) -> Result<Vote> {
        let mut vote = Vote::Prepared;
        session.xa(Call::prepare(xid, &mut vote)).await?;
        Ok(vote)
    }

    /// Commits a prepared branch. After `XAER_RMFAIL`, repeat it on a new client: `XAER_NOTA`
    /// then means that the first try succeeded.
    #[cancel("It closes the connection, and the branch may be committed.")]
    fn commit([&mut self], xid: &Xid) -> Result<()> {
        session.xa(Call::commit(xid, XaFlags::NOFLAGS)).await.map(drop)
    }

    /// Commits a branch that was not prepared, as the only one of its transaction may be.
    #[cancel("It closes the connection, and the branch may be committed.")]
    fn commit_one_phase([&mut self], xid: &Xid) -> Result<()> {
        session.xa(Call::commit(xid, XaFlags::ONEPHASE)).await.map(drop)
    }

    /// Undoes a branch that has ended, prepared or not.
    #[cancel("It closes the connection, and a prepared branch may still be so.")]
    fn rollback([&mut self], xid: &Xid) -> Result<()> {
        session.xa(Call::rollback(xid)).await.map(drop)
    }

    /// Drops the queue manager's record of a branch that an operator ended.
    #[cancel(closes)]
    fn forget([&mut self], xid: &Xid) -> Result<()> {
        session.xa(Call::forget(xid)).await.map(drop)
    }

    /// Every prepared branch of the queue manager, whichever transaction manager it belongs to.
    #[cancel(closes)]
    fn recover([&mut self]) -> Result<Vec<Xid>> {
        session.recover().await
    }

    /// Whether [`open`](Self::open) is in force.
    #[cancel(harmless)]
    fn is_open([&self]) -> bool {
        session.channel.driver.connection.is_managed()
    }

    /// The branch that the client is working in.
    #[cancel(harmless)]
    fn branch([&self]) -> Option<Xid> {
        session.channel.driver.connection.branch().copied()
    }
}
