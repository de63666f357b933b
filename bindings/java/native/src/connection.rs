//! The table of connections, and each one's table of open objects.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use mqlet::mqi::Reason;
use mqlet::{Client, Interrupter, Object, Settings};

use crate::fault::{Fault, Result, with_stack};
use crate::frame::Frame;

static CONNECTIONS: RwLock<BTreeMap<i64, Arc<Connection>>> = RwLock::new(BTreeMap::new());

/// No number is used twice, so a stale one never names somebody else's connection or object.
fn new_number() -> i64 {
    static NEXT: AtomicI64 = AtomicI64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

struct Connection {
    state: Mutex<Option<State>>,
    interrupter: Interrupter,
    /// With the endpoint that answered first.
    settings: Settings,
    /// Turns away the calls that were waiting their turn when it left the table.
    is_ending: AtomicBool,
}

pub struct State {
    // The client goes first, so that dropping the objects sends nothing.
    pub client: Client,
    pub objects: Objects,
    pub frame: Frame,
}

#[derive(Default)]
pub struct Objects(BTreeMap<i64, Object>);

impl Objects {
    pub fn add(&mut self, object: Object) -> i64 {
        let number = new_number();
        self.0.insert(number, object);
        number
    }

    pub fn get(&self, number: i64) -> Result<&Object> {
        let detail = "the object is closed, or belongs to another connection";
        self.0.get(&number).ok_or_else(|| Fault::new(Reason::HOBJ_ERROR, detail))
    }

    pub fn remove(&mut self, number: i64) {
        self.0.remove(&number);
    }
}

pub fn connect(mut settings: Settings, frame: Frame) -> Result<i64> {
    let client = Client::connect(&settings)?;
    let found = client.endpoint();
    settings.endpoints.sort_by_key(|each| {
        (&each.host, each.port, each.channel) != (&found.host, found.port, found.channel)
    });
    let (number, interrupter) = (new_number(), client.interrupter());
    let state = Mutex::new(Some(State { client, objects: Objects::default(), frame }));
    let connection = Arc::new(Connection { state, interrupter, settings, is_ending: false.into() });
    CONNECTIONS.write().unwrap_or_else(PoisonError::into_inner).insert(number, connection);
    Ok(number)
}

/// Settings that lead where a connection went. New ones might draw another queue manager.
pub fn settings(number: i64) -> Result<Settings> {
    Ok(find(number).ok_or_else(ended)?.settings.clone())
}

fn find(number: i64) -> Option<Arc<Connection>> {
    CONNECTIONS.read().unwrap_or_else(PoisonError::into_inner).get(&number).cloned()
}

/// Runs `call` on a connection, once the calls of other threads have ended.
pub fn with<T>(number: i64, call: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
    with_stack(|| {
        let connection = find(number).ok_or_else(ended)?;
        let mut state = connection.state.lock().map_err(|_| ended())?;
        let is_ending = connection.is_ending.load(Ordering::Relaxed);
        call(state.as_mut().filter(|_| !is_ending).ok_or_else(ended)?)
    })
}

pub fn interrupter(number: i64) -> Option<Interrupter> {
    find(number).map(|connection| connection.interrupter.clone())
}

/// Takes a connection out of the table, and ends any wait on it. Whatever `end` does not commit is
/// backed out.
pub fn remove(number: i64, end: impl FnOnce(Client) -> Result<()>) -> Result<()> {
    with_stack(|| {
        let removed = CONNECTIONS.write().unwrap_or_else(PoisonError::into_inner).remove(&number);
        let connection = removed.ok_or_else(ended)?;
        connection.is_ending.store(true, Ordering::Relaxed);
        connection.interrupter.interrupt();
        // After a panic nobody knows what the unit of work holds.
        let state = connection.state.lock().map_err(|_| ended())?.take();
        end(state.ok_or_else(ended)?.client)
    })
}

fn ended() -> Fault {
    Fault::new(Reason::HCONN_ERROR, "the connection is closed")
}
