//! MQCB and MQCTL: which functions to call, and whether they are being called.
//!
//! ```text
//! Stopped --start--> Started <--suspend, resume--> Suspended
//!    ^                  |                              |
//!    +---- Stopping <---+------------ stop ------------+
//! ```
//!
//! While started, the connection belongs to one thread, the dispatcher. No lock is held while it
//! runs one of the program's functions, so those may make any call but MQDISC.

mod dispatch;
mod function;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use mqlet::Interrupter;
use mqlet::mqi::{Gmo, Md, Reason};
use mqlet_core::program::constants::*;
use mqlet_core::program::{Cbd, Ctlo};

use self::dispatch::{Consumer, Dispatcher};
use self::function::Function;
use crate::connection::Connection;
use crate::memory::Given;
use crate::outcome::{Failure, OK, Outcome, Result, known_options, require};
use crate::table::lock;
use crate::thread::{self, Thread};
use crate::types::*;

#[derive(Default)]
pub struct Callbacks {
    control: Mutex<Control>,
    changed: Condvar,
}

#[derive(Default)]
struct Control {
    phase: Phase,
    dispatcher: Option<Thread>,
    /// The dispatcher has seen that it is suspended.
    is_parked: bool,
    /// Ends the dispatcher's wait for a message.
    interrupter: Option<Interrupter>,
    /// The thread that MQCTL made, until somebody has waited for its end.
    own_thread: Option<std::thread::JoinHandle<()>>,
    connection_area: usize,
    consumers: Vec<Consumer>,
    event_handler: Option<Function>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Stopped,
    Started,
    Suspended,
    Stopping,
}

impl Control {
    fn runs_here(&self) -> bool {
        self.dispatcher == Some(thread::current())
    }

    fn consumer(&mut self, hobj: MQHOBJ) -> Option<&mut Consumer> {
        self.consumers.iter_mut().find(|consumer| consumer.function.hobj == hobj)
    }

    /// Takes a queue's consumer off the list, or with `None` the event handler.
    fn remove(&mut self, hobj: Option<MQHOBJ>) -> Option<Function> {
        let Some(hobj) = hobj else { return self.event_handler.take() };
        let mut removed = self.consumers.extract_if(.., |consumer| consumer.function.hobj == hobj);
        removed.next().map(|consumer| consumer.function)
    }
}

impl Callbacks {
    /// Whether this thread is the dispatcher.
    pub fn run_here(&self) -> bool {
        lock(&self.control).runs_here()
    }

    /// Refuses a call while the connection is another thread's.
    pub fn admit(&self) -> Result<()> {
        let control = lock(&self.control);
        let is_free = control.phase == Phase::Stopped || control.is_parked;
        require(is_free || control.runs_here(), Reason::HCONN_ASYNC_ACTIVE)
    }

    /// Calls a function about something other than a message, if it asked for that.
    fn tell(&self, hconn: MQHCONN, function: &Function, call_type: i32) {
        let area = lock(&self.control).connection_area;
        function.tell(hconn, area, call_type);
    }

    /// Forgets a queue's consumer, or with `None` the event handler. Says if there was one.
    pub fn deregister(&self, hconn: MQHCONN, hobj: Option<MQHOBJ>) -> bool {
        let removed = lock(&self.control).remove(hobj);
        removed.inspect(|function| self.tell(hconn, function, MQCBCT_DEREGISTER_CALL)).is_some()
    }

    /// Stops the dispatcher, without waiting for it.
    pub fn abandon(&self) {
        drop(self.change(Phase::Stopping));
    }

    /// Moves a running dispatcher to `phase`.
    fn change(&self, phase: Phase) -> MutexGuard<'_, Control> {
        let mut control = lock(&self.control);
        if matches!(control.phase, Phase::Started | Phase::Suspended) {
            if control.phase == Phase::Started && phase != Phase::Started && !control.runs_here() {
                control.interrupter.iter().for_each(Interrupter::interrupt);
            }
            control.is_parked &= phase == Phase::Suspended;
            control.phase = phase;
            self.changed.notify_all();
        }
        control
    }

    /// As [`change`](Self::change), and waits until none of the program's functions is running.
    fn halt(&self, phase: Phase) {
        let is_busy = |control: &mut Control| {
            let is_halting = control.phase == Phase::Stopping || control.phase == phase;
            is_halting && !control.is_parked && !control.runs_here()
        };
        let waited = self.changed.wait_while(self.change(phase), is_busy);
        let mut control = waited.unwrap_or_else(PoisonError::into_inner);
        if control.phase == Phase::Stopped {
            let ended = control.own_thread.take();
            drop(control);
            _ = ended.map(std::thread::JoinHandle::join);
        }
    }
}

/// What MQDISC does first: stops the callbacks and deregisters them.
pub fn end_all(connection: &Connection, hconn: MQHCONN) -> Result<()> {
    let callbacks = &connection.callbacks;
    require(!callbacks.run_here(), Reason::CALL_IN_PROGRESS)?;
    callbacks.halt(Phase::Stopping);
    let hobjs: Vec<_> =
        lock(&callbacks.control).consumers.iter().map(|each| each.function.hobj).collect();
    if !hobjs.is_empty() || lock(&callbacks.control).event_handler.is_some() {
        // An MQDISC that is about to be refused must change nothing.
        drop(connection.enter()?);
    }
    for hobj in hobjs.into_iter().map(Some).chain([None]) {
        callbacks.deregister(hconn, hobj);
    }
    Ok(())
}

/// MQCB.
pub unsafe fn manage_callback(
    hconn: MQHCONN,
    operation: MQLONG,
    cbd: PMQVOID,
    hobj: MQHOBJ,
    md: PMQVOID,
    gmo: PMQVOID,
) -> Outcome {
    let connection = Connection::find(hconn)?;
    let callbacks = &connection.callbacks;
    let cbd = Given::<Cbd>::optional(cbd, Reason::CBD_ERROR)?;
    let state = connection.enter()?;
    let hobj = match cbd.as_ref().map_or(MQCBT_MESSAGE_CONSUMER, |cbd| cbd.callback_type()) {
        MQCBT_MESSAGE_CONSUMER => state.objects.find(hobj).map(|_| Some(hobj))?,
        MQCBT_EVENT_HANDLER => None,
        _ => return Err(Reason::CALLBACK_TYPE_ERROR.into()),
    };
    drop(state);
    match (operation, hobj) {
        (MQOP_DEREGISTER, _) => {
            require(callbacks.deregister(hconn, hobj), Reason::CALLBACK_NOT_REGISTERED)?;
        }
        (MQOP_SUSPEND | MQOP_RESUME, Some(hobj)) => {
            let mut control = lock(&callbacks.control);
            let consumer = control.consumer(hobj).ok_or(Reason::CALLBACK_NOT_REGISTERED)?;
            consumer.suspend(operation == MQOP_SUSPEND);
        }
        _ if operation == MQOP_REGISTER
            || (operation == MQOP_REGISTER | MQOP_SUSPEND && hobj.is_some()) =>
        {
            let cbd = cbd.ok_or(Reason::CBD_ERROR)?;
            let function = Function::read(&cbd, hobj)?;
            let consumer = hobj.map(|_| {
                let md = Given::<Md>::optional(md, Reason::MD_ERROR)?;
                let gmo = Given::<Gmo>::read(gmo, Reason::GMO_ERROR)?;
                Consumer::new(function, cbd.max_msg_length(), md.as_deref(), &gmo)
            });
            let consumer = consumer.transpose()?;
            callbacks.deregister(hconn, hobj);
            let mut control = lock(&callbacks.control);
            match consumer {
                Some(mut consumer) => {
                    consumer.suspend(operation != MQOP_REGISTER);
                    control.consumers.push(consumer);
                }
                None => control.event_handler = Some(function),
            }
            drop(control);
            callbacks.tell(hconn, &function, MQCBCT_REGISTER_CALL);
        }
        _ => return Err(Reason::OPERATION_ERROR.into()),
    }
    OK
}

/// MQCTL. One thread makes all of a connection's callbacks, so it always has thread affinity.
pub unsafe fn control(hconn: MQHCONN, operation: MQLONG, options: PMQVOID) -> Outcome {
    let connection = Connection::find(hconn)?;
    let callbacks = &connection.callbacks;
    let ctlo = Given::<Ctlo>::read(options, Reason::CTLO_ERROR)?;
    known_options(ctlo.options(), MQCTLO_THREAD_AFFINITY | MQCTLO_FAIL_IF_QUIESCING)?;
    let is_stopped = lock(&callbacks.control).phase == Phase::Stopped;
    match operation {
        MQOP_START | MQOP_START_WAIT => return start(connection.clone(), hconn, &ctlo, operation),
        MQOP_STOP => callbacks.halt(Phase::Stopping),
        MQOP_SUSPEND | MQOP_RESUME if is_stopped => return Err(Reason::CONNECTION_STOPPED.into()),
        MQOP_SUSPEND => callbacks.halt(Phase::Suspended),
        MQOP_RESUME => drop(callbacks.change(Phase::Started)),
        _ => return Err(Reason::OPERATION_ERROR.into()),
    }
    OK
}

fn start(
    connection: Arc<Connection>,
    hconn: MQHCONN,
    ctlo: &Given<Ctlo>,
    operation: i32,
) -> Outcome {
    if crate::xa::manages(&connection) {
        return Err(Failure::Explained(Reason::OPERATION_NOT_ALLOWED, "XA has the connection"));
    }
    let interrupter = connection.enter()?.client()?.interrupter();
    let mut control = lock(&connection.callbacks.control);
    require(control.phase == Phase::Stopped, Reason::HCONN_ASYNC_ACTIVE)?;
    require(control.consumers.iter().any(Consumer::is_active), Reason::NO_CALLBACKS_ACTIVE)?;
    let heeds_quiescing = ctlo.options() & MQCTLO_FAIL_IF_QUIESCING != 0;
    let is_awaited = operation == MQOP_START_WAIT;
    let dispatcher =
        Dispatcher { connection: connection.clone(), hconn, heeds_quiescing, is_awaited };
    let here = match operation {
        MQOP_START_WAIT => Some(dispatcher),
        _ => {
            let builder = std::thread::Builder::new().name("mqlet-callbacks".into());
            // As much stack as the program's own threads usually have.
            let spawned = builder.stack_size(8 << 20).spawn(move || _ = dispatcher.run());
            control.own_thread = Some(spawned.or(Err(Reason::RESOURCE_PROBLEM))?);
            None
        }
    };
    (control.phase, control.interrupter) = (Phase::Started, Some(interrupter));
    control.connection_area = ctlo.pointer("connection_area").expose_provenance();
    drop(control);
    here.map_or(OK, Dispatcher::run)
}
