//! The client for tokio. It has the calls of the blocking one, and each says what cancelling it
//! does.

mod messages;
mod socket;

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{MutexGuard, Notify};
use tokio::task::AbortHandle;

pub use self::messages::{Browse, Delivery, Messages};
use self::socket::TokioSocket;
use crate::guards::Loan;
use crate::queue::{Key, Owner};
use crate::session::cancelled::{Cancelled, Queued};
use crate::session::{Chores, Entered, Session, lock};
use crate::{Result, Settings};

/// A [`Transaction`](crate::Transaction) of this client. Dropping it starts the backout, which
/// ends before the client's next call.
pub type Transaction<'a> = crate::Transaction<'a, Client>;

/// The [`Mqi`](crate::Mqi) of this client.
pub type Mqi<'a> = crate::Mqi<'a, Client>;

/// A connection to a queue manager.
///
/// Dropping it closes the connection and backs out whatever is not committed. A task of its own
/// answers heartbeats, and finishes what dropped handles and cancelled calls leave behind.
pub struct Client {
    shared: Arc<Shared>,
    /// Shared with a stream's delivery, while there is one.
    keeper: Arc<Keeper>,
}

struct Keeper(AbortHandle);

struct Shared {
    session: tokio::sync::Mutex<Session<TokioSocket>>,
    chores: Arc<Mutex<Chores>>,
    wake: Arc<Notify>,
}

impl Client {
    /// Connects to the first of the settings' endpoints that answers.
    ///
    /// # Cancelling
    ///
    /// It is safe: the connection is closed.
    pub async fn connect(settings: &Settings) -> Result<Self> {
        let session = Session::connect(settings).await?;
        let mut period = session.channel.driver.idle_period();
        let (chores, wake) = (session.chores.clone(), Arc::new(Notify::new()));
        let shared = Arc::new(Shared { session: session.into(), chores, wake: wake.clone() });
        let weak = Arc::downgrade(&shared);
        let keeper = tokio::spawn(async move {
            loop {
                _ = tokio::time::timeout(period, wake.notified()).await;
                let Some(shared) = weak.upgrade() else { return };
                let mut session = shared.session.lock().await;
                session.keep().await;
                period = session.channel.driver.idle_period();
            }
        });
        Ok(Self { shared, keeper: Arc::new(Keeper(keeper.abort_handle())) })
    }

    /// Begins a transaction. It sends nothing.
    ///
    /// # Cancelling
    ///
    /// It is safe: no transaction begins.
    #[doc(alias = "begin")]
    pub async fn transaction(&mut self) -> Result<Transaction<'_>> {
        self.need_work();
        self.tidied(Session::begin).await?;
        Ok(Transaction { owner: Some(self.owner()), client: Loan::Borrowed(self) })
    }

    /// The calls as the MQI has them.
    pub fn mqi(&mut self) -> Mqi<'_> {
        self.need_work();
        Mqi { client: self }
    }

    /// The calls of a transaction manager.
    pub fn xa(&mut self) -> crate::xa::Xa<'_, Self> {
        self.need_work();
        crate::xa::Xa { client: self }
    }

    /// Waits for the last cancelled call to end, and gives its result once. `None` means that it
    /// sent nothing. A get's result goes to the next get instead, and a future that was never polled
    /// is no call.
    ///
    /// # Cancelling
    ///
    /// It is safe: the result stays for the next time.
    pub async fn cancelled_result(&mut self) -> Option<Result<()>> {
        match self.tidied(|session| std::mem::take(&mut lock(&session.chores).cancelled)).await {
            Cancelled::Ended(result) => Some(result),
            Cancelled::Nothing | Cancelled::Running => None,
        }
    }

    /// A cancelled get may be keeping its message in the unit of work.
    fn need_work(&self) {
        lock(&self.shared.chores).releases_work = true;
    }

    async fn tidied<T>(&self, look: impl FnOnce(&mut Session<TokioSocket>) -> T) -> T {
        let mut locked = self.lock().await;
        let entered = self.enter(&mut locked);
        entered.session.tidy().await;
        look(entered.session)
    }

    pub(crate) fn queue_up(&self) -> Queued<'_> {
        Queued(&self.shared.chores)
    }

    pub(crate) async fn lock(&self) -> MutexGuard<'_, Session<TokioSocket>> {
        self.shared.session.lock().await
    }

    pub(crate) fn enter<'a>(
        &'a self,
        session: &'a mut Session<TokioSocket>,
    ) -> Entered<'a, TokioSocket, impl Fn()> {
        Entered { session, wake: || self.shared.wake.notify_one(), is_in_call: false }
    }

    pub(crate) fn owner(&self) -> Weak<dyn Owner> {
        Arc::<Shared>::downgrade(&self.shared)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Owner for Shared {
    fn release(&self, key: Key) {
        lock(&self.chores).closing.push(key);
        self.wake.notify_one();
    }

    fn back_out(&self) {
        lock(&self.chores).backs_out = true;
        self.wake.notify_one();
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").finish_non_exhaustive()
    }
}
