//! Connection handles, and who may use them when.

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use mqlet::mqi::{Name, Or, Reason};
use mqlet::{Client, Object, QueueSet, Settings, StopWhen};

use crate::callbacks::Callbacks;
use crate::fork;
use crate::outcome::{Result, require};
use crate::table::{Table, lock};
use crate::thread::{self, Thread};

static CONNECTIONS: Mutex<Table<Arc<Connection>>> = Mutex::new(Table::new());

/// Which threads may use a connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// Only the one that made it.
    Not(Thread),
    /// Any; one that finds it busy waits.
    Block,
    /// Any; one that finds it busy fails.
    NoBlock,
}

/// What a program asked to be connected to.
#[derive(PartialEq, Eq)]
pub struct Destination {
    pub queue_manager: Name,
    /// The channel and the server, or the channel table, if the program named its own.
    pub route: Option<String>,
}

pub struct Connection {
    sharing: Sharing,
    process: u32,
    destination: Destination,
    pub peer: mqlet::Peer,
    state: Mutex<State>,
    pub callbacks: Callbacks,
}

pub struct State {
    /// First, so that it drops first and the objects send nothing. `None` after MQDISC.
    pub client: Option<Client>,
    pub objects: Objects,
    /// The queues of each object that is a distribution list.
    pub lists: Table<Vec<Or>>,
    /// The sets that MQGETANY has been given, which remember whose turn it is.
    pub sets: Vec<(Vec<i32>, StopWhen, QueueSet)>,
}

pub struct Objects(pub Table<Object>);

impl Objects {
    pub fn find(&self, hobj: i32) -> Result<&Object> {
        Ok(self.0.get(&hobj).ok_or(Reason::HOBJ_ERROR)?)
    }
}

impl State {
    pub fn parts(&mut self) -> Result<(&mut Client, &mut Objects)> {
        Ok((self.client.as_mut().ok_or(Reason::HCONN_ERROR)?, &mut self.objects))
    }

    pub fn client(&mut self) -> Result<&mut Client> {
        Ok(self.parts()?.0)
    }
}

impl Connection {
    pub fn new(
        settings: &Settings,
        destination: Destination,
        sharing: Sharing,
    ) -> Result<Arc<Self>> {
        thread::watch();
        let client = thread::without_signals(|| Client::connect(settings));
        let client = client.or(Err(Reason::RESOURCE_PROBLEM))??;
        let peer = client.peer();
        let state = State {
            client: Some(client),
            objects: Objects(Table::new()),
            lists: Table::new(),
            sets: Vec::new(),
        };
        let (state, callbacks) = (Mutex::new(state), Callbacks::default());
        Ok(Arc::new(Self {
            sharing,
            process: fork::process(),
            destination,
            peer,
            state,
            callbacks,
        }))
    }

    /// Ends one that has nothing to commit, so that nothing hangs on how that goes.
    pub fn end(&self) {
        _ = self.enter().map(|mut state| state.client.take().map(Client::disconnect));
    }

    /// Prefers another connection to the same queue manager, and ends this one if it is new.
    pub fn yield_to(self: Arc<Self>, other: Option<Arc<Self>>) -> Arc<Self> {
        let Some(other) = other else { return self };
        if self.handle().is_none() {
            self.end();
        }
        other
    }

    /// Gives it a handle.
    pub fn publish(self: Arc<Self>) -> i32 {
        lock(&CONNECTIONS).add(self)
    }

    /// Ends a handle, and the message handles that belong to it.
    pub fn withdraw(hconn: i32) {
        let connection = lock(&CONNECTIONS).remove(&hconn);
        crate::properties::delete_handles_of(hconn);
        drop(connection);
    }

    /// Its handle, if it has one.
    pub fn handle(self: &Arc<Self>) -> Option<i32> {
        lock(&CONNECTIONS).iter().find(|(_, other)| Arc::ptr_eq(self, other)).map(|entry| *entry.0)
    }

    /// The connection of a handle that this thread may use.
    pub fn find(hconn: i32) -> Result<Arc<Self>> {
        let connection = lock(&CONNECTIONS).get(&hconn).cloned().ok_or(Reason::HCONN_ERROR)?;
        let may_use = connection.is_this_processes()
            && (!matches!(connection.sharing, Sharing::Not(owner) if owner != thread::current())
                || connection.callbacks.run_here());
        require(may_use, Reason::HCONN_ERROR).map(|()| connection)
    }

    /// This thread's unshared connections and their handles, oldest first.
    pub fn of_this_thread() -> Vec<(i32, Arc<Self>)> {
        let mut own: Vec<(i32, Arc<Self>)> = Vec::new();
        for (&hconn, connection) in lock(&CONNECTIONS).iter() {
            if connection.is_this_threads() {
                own.insert(own.partition_point(|each| each.0 < hconn), (hconn, connection.clone()));
            }
        }
        own
    }

    pub fn is_this_threads(&self) -> bool {
        self.sharing == Sharing::Not(thread::current()) && self.is_this_processes()
    }

    fn is_this_processes(&self) -> bool {
        self.process == fork::process()
    }

    /// Whether it leads to the queue manager of this name.
    pub fn is_to(&self, queue_manager: Name) -> bool {
        [Name::BLANK, self.peer.name, self.destination.queue_manager].contains(&queue_manager)
    }

    /// Whether it is what a program that asks for `wanted` would get.
    pub fn serves(&self, wanted: &Destination) -> bool {
        self.is_to(wanted.queue_manager)
            && (wanted.route.is_none() || wanted.route == self.destination.route)
            && self.is_alive()
    }

    pub fn is_alive(&self) -> bool {
        match self.state.try_lock() {
            _ if !self.is_this_processes() => false,
            Ok(state) => state.client.as_ref().is_some_and(Client::is_connected),
            Err(error) => matches!(error, TryLockError::WouldBlock),
        }
    }

    /// Takes the connection for one call.
    pub fn enter(&self) -> Result<MutexGuard<'_, State>> {
        // A child that was forked in a callback returns into the dispatcher, which needs no handle.
        require(self.is_this_processes(), Reason::HCONN_ERROR)?;
        self.callbacks.admit()?;
        let entered = match self.sharing {
            Sharing::NoBlock if !self.callbacks.run_here() => self.state.try_lock(),
            _ => self.state.lock().map_err(TryLockError::from),
        };
        entered.or_else(|error| match error {
            TryLockError::WouldBlock => Err(Reason::CALL_IN_PROGRESS.into()),
            // After a panic nobody knows what the unit of work holds, so it must not commit.
            TryLockError::Poisoned(state) => {
                let mut state = state.into_inner();
                state.client = None;
                Ok(state)
            }
        })
    }
}

pub fn hold() -> impl Sized + 'static {
    lock(&CONNECTIONS)
}

/// Makes one call on the connection of a handle.
pub fn with<T>(hconn: i32, call: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
    call(&mut *Connection::find(hconn)?.enter()?)
}

/// Drops the unshared connections of a thread that ends, which backs their work out.
pub fn end_thread() {
    for (hconn, connection) in Connection::of_this_thread() {
        connection.callbacks.abandon();
        Connection::withdraw(hconn);
    }
}
