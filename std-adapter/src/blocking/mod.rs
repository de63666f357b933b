//! The client that blocks its thread.

mod socket;
mod sockets;

use std::fmt;
use std::pin::pin;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Waker};
use std::thread;

use mqlet_core::client::Cause;
use mqlet_core::mqi::Reason;

use self::socket::BlockingSocket;
pub use self::sockets::Sockets;
use crate::guards::Loan;
use crate::queue::{Key, Owner};
use crate::session::{Chores, Entered, Session, lock};
use crate::{Error, Get, Interrupter, Message, Mqi, Queue, Result, Settings, Transaction};

/// A connection to a queue manager.
///
/// Dropping it closes the connection and backs out whatever is not committed. While it is idle, a
/// small thread answers the queue manager's heartbeats.
pub struct Client {
    shared: Arc<Shared>,
}

struct Shared {
    session: Mutex<Session<BlockingSocket>>,
    chores: Arc<Mutex<Chores>>,
    keeper: SyncSender<()>,
}

impl Client {
    /// Connects to the first of the settings' endpoints that answers.
    pub fn connect(settings: &Settings) -> Result<Self> {
        let session = block_on(Session::connect(settings))?;
        let mut period = session.channel.driver.idle_period();
        let (keeper, wakes) = mpsc::sync_channel(1);
        let chores = session.chores.clone();
        let shared = Arc::new(Shared { session: Mutex::new(session), chores, keeper });
        let weak = Arc::downgrade(&shared);
        let keep = move || {
            while wakes.recv_timeout(period) != Err(RecvTimeoutError::Disconnected) {
                let Some(shared) = weak.upgrade() else { return };
                let mut session = lock(&shared.session);
                block_on(session.keep());
                period = session.channel.driver.idle_period();
            }
        };
        thread::Builder::new().name("mqlet-keeper".into()).spawn(keep).map_err(|error| {
            Error::new(Reason::RESOURCE_PROBLEM, Cause::Transport, format!("no thread: {error}"))
                .without_advice()
        })?;
        Ok(Self { shared })
    }

    /// Begins a transaction. It sends nothing.
    #[doc(alias = "begin")]
    pub fn transaction(&mut self) -> Result<Transaction<'_>> {
        self.run(async |session| session.begin())?;
        Ok(Transaction { owner: Some(self.owner()), client: Loan::Borrowed(self) })
    }

    /// The calls as the MQI has them.
    pub fn mqi(&mut self) -> Mqi<'_> {
        Mqi { client: self }
    }

    /// The calls of a transaction manager.
    pub fn xa(&mut self) -> crate::xa::Xa<'_, Self> {
        crate::xa::Xa { client: self }
    }

    /// Lets another thread end this client's waiting gets.
    pub fn interrupter(&self) -> Interrupter {
        lock(&self.shared.session).channel.driver.interrupter.clone()
    }

    /// Reads every message of a queue opened with [`Access::BROWSE`](crate::Access::BROWSE), and
    /// removes none. An error ends the walk.
    pub fn browse<'a>(&'a mut self, queue: &'a Queue) -> impl Iterator<Item = Result<Message>> {
        let mut next = Some(Get::new().browse_first());
        std::iter::from_fn(move || {
            let item = self.get_with(queue, &next.take()?).transpose()?;
            next = item.is_ok().then(|| Get::new().browse_next());
            Some(item)
        })
    }

    pub(crate) fn run<T>(&self, call: impl AsyncFnOnce(&mut Session<BlockingSocket>) -> T) -> T {
        let mut session = lock(&self.shared.session);
        let entered =
            Entered { session: &mut session, wake: || self.shared.wake(), is_in_call: false };
        block_on(entered.session.tidy());
        block_on(call(entered.session))
    }

    pub(crate) fn owner(&self) -> Weak<dyn Owner> {
        Arc::<Shared>::downgrade(&self.shared)
    }
}

impl Shared {
    fn do_chores(&self) {
        // The session may be in a call, even on this thread. A panic should not wait for a reply.
        match self.session.try_lock() {
            Ok(mut session) if !thread::panicking() => block_on(session.tidy()),
            _ => self.wake(),
        }
    }

    fn wake(&self) {
        _ = self.keeper.try_send(());
    }
}

impl Owner for Shared {
    fn release(&self, key: Key) {
        lock(&self.chores).closing.push(key);
        self.do_chores();
    }

    fn back_out(&self) {
        lock(&self.chores).backs_out = true;
        self.do_chores();
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").finish_non_exhaustive()
    }
}

/// Runs a future that only ever blocks.
pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => unreachable!("a blocking socket never yields"),
    }
}
