//! The dispatcher: gets for each consumer in turn, and calls its function with the result.

use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use mqlet::mqi::{Completion, GetOptions, Gmo, Md, Reason, UNLIMITED};
use mqlet::{Buffer, Interrupter, Origin};
use mqlet_core::program::Cbc;
use mqlet_core::program::constants::*;

use super::function::Function;
use super::{Control, Phase};
use crate::calls::get::{Found, receive, wants_handle};
use crate::connection::Connection;
use crate::outcome::{Failure, OK, Outcome, Result, codes, require};
use crate::table::lock;
use crate::types::*;
use crate::{properties, thread};

/// The longest that a message waits unnoticed while another consumer's queue is waited on.
const SLICE: Duration = Duration::from_millis(50);

/// How often a queue whose gets are inhibited is tried.
const RETRY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Consumer {
    pub function: Function,
    md: Option<Md>,
    gmo: Gmo,
    limit: usize,
    /// `MQCS_*`.
    state: i32,
    /// When it last had a message or news, or was started.
    since: Instant,
    /// It has had a message since it was last told that there are none.
    has_had_message: bool,
}

impl Consumer {
    pub fn new(function: Function, limit: i32, md: Option<&Md>, gmo: &Gmo) -> Result<Self> {
        require(limit >= MQCBD_FULL_MSG_LENGTH, Reason::MAX_MSG_LENGTH_ERROR)?;
        require(gmo.wait_interval() >= UNLIMITED, Reason::WAIT_INTERVAL_ERROR)?;
        let (md, mut gmo, limit) = (md.cloned(), gmo.clone(), limit as u32 as usize);
        if function.options & MQCBDO_FAIL_IF_QUIESCING != 0 {
            gmo.set_options(gmo.options() | GetOptions::FAIL_IF_QUIESCING);
        }
        let (state, since) = (MQCS_NONE, Instant::now());
        Ok(Self { function, md, gmo, limit, state, since, has_had_message: false })
    }

    pub fn suspend(&mut self, is_suspended: bool) {
        self.state = if is_suspended { MQCS_SUSPENDED } else { MQCS_NONE };
        self.since = Instant::now();
    }

    pub fn is_active(&self) -> bool {
        matches!(self.state, MQCS_NONE | MQCS_SUSPENDED_TEMPORARY)
    }

    /// How long until it is told that there are no messages; `None` for never.
    fn patience(&self) -> Option<Duration> {
        let waits = self.gmo.options().contains(GetOptions::WAIT);
        match if waits { self.gmo.wait_interval() } else { 0 } {
            UNLIMITED => None,
            0 => self.has_had_message.then_some(Duration::ZERO),
            wait => Some(Duration::from_millis(wait as u64).saturating_sub(self.since.elapsed())),
        }
    }
}

pub struct Dispatcher {
    pub connection: Arc<Connection>,
    pub hconn: MQHCONN,
    pub heeds_quiescing: bool,
    /// It runs inside the program's MQCTL, which must return when there is nothing to do.
    pub is_awaited: bool,
}

/// Leaves the connection stopped, even after a panic.
struct Stop<'a>(&'a Dispatcher);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        let mut control = self.0.control();
        (control.phase, control.dispatcher, control.interrupter) = (Phase::Stopped, None, None);
        control.is_parked = false;
        self.0.connection.callbacks.changed.notify_all();
    }
}

impl Dispatcher {
    fn control(&self) -> std::sync::MutexGuard<'_, Control> {
        lock(&self.connection.callbacks.control)
    }

    /// Runs until it is stopped or the connection fails.
    pub fn run(self) -> Outcome {
        let _stop = Stop(&self);
        self.control().dispatcher = Some(thread::current());
        self.control().consumers.iter_mut().for_each(|consumer| consumer.since = Instant::now());
        self.tell_consumers(MQCBCT_START_CALL);
        let outcome = self.dispatch();
        if let Err(failure) = &outcome {
            let (handler, area) = {
                let control = self.control();
                (control.event_handler, control.connection_area)
            };
            let mut event = event(failure.reason(), MQCS_STOPPED);
            handler.inspect(|handler| handler.call(self.hconn, area, &mut event, None));
        }
        self.tell_consumers(MQCBCT_STOP_CALL);
        outcome
    }

    fn tell_consumers(&self, call_type: i32) {
        let hobjs: Vec<_> =
            self.control().consumers.iter().map(|each| each.function.hobj).collect();
        for hobj in hobjs {
            // An earlier function may have deregistered it.
            let function = self.control().consumer(hobj).map(|consumer| consumer.function);
            function.inspect(|function| {
                self.connection.callbacks.tell(self.hconn, function, call_type)
            });
        }
    }

    fn dispatch(&self) -> Outcome {
        // How many gets in a row have found nothing.
        let mut misses = 0;
        for turn in 0_usize.. {
            let Some((consumer, count)) = self.next(turn)? else { break };
            let wait = match consumer.patience() {
                _ if count > 1 && misses < count => Some(Duration::ZERO),
                patience if count > 1 => Some(patience.unwrap_or(SLICE).min(SLICE)),
                patience => patience,
            };
            let has_found = self.serve(&consumer, wait)?;
            // After each wait, every other queue gets a look before the next wait.
            misses = if has_found || misses >= count { 0 } else { misses + 1 };
        }
        if self.control().phase == Phase::Suspended { Ok(Reason::CONNECTION_SUSPENDED) } else { OK }
    }

    /// The consumer whose turn it is and how many take turns, or `None` once told to stop.
    fn next(&self, turn: usize) -> Result<Option<(Consumer, usize)>> {
        let (changed, mut control) = (&self.connection.callbacks.changed, self.control());
        loop {
            // It has done its job. Left over, it would fail the next call that has to reconnect.
            control.interrupter.as_ref().map(Interrupter::take);
            match control.phase {
                Phase::Started => {
                    let active = control.consumers.iter().filter(|consumer| consumer.is_active());
                    let count = active.clone().count();
                    require(count > 0 || !self.is_awaited, Reason::NO_CALLBACKS_ACTIVE)?;
                    let is_due = |consumer: &&Consumer| {
                        consumer.state == MQCS_NONE || consumer.since.elapsed() >= RETRY
                    };
                    if let Some(consumer) =
                        active.cycle().skip(turn % count.max(1)).take(count).find(is_due)
                    {
                        return Ok(Some((consumer.clone(), count)));
                    }
                }
                Phase::Suspended if self.is_awaited => return Ok(None),
                Phase::Suspended => {
                    control.is_parked = true;
                    changed.notify_all();
                }
                Phase::Stopping | Phase::Stopped => return Ok(None),
            }
            control =
                changed.wait_timeout(control, RETRY).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Makes one get, and says whether it found a message. Fails if the connection cannot go on.
    fn serve(&self, consumer: &Consumer, wait: Option<Duration>) -> Result<bool> {
        let (mut md, mut gmo) = (consumer.md.clone().unwrap_or_default(), consumer.gmo.clone());
        let mut options = gmo.options() | GetOptions::WAIT;
        if self.heeds_quiescing {
            options |= GetOptions::FAIL_IF_QUIESCING;
        }
        // The handle that was registered is only a sign that one is wanted.
        let hmsg =
            if wants_handle(&gmo) { properties::create(self.hconn) } else { MQHM_NONE.into() };
        let millis = wait.map_or(UNLIMITED, |wait| wait.as_micros().div_ceil(1000) as i32);
        gmo.set_options(options).set_wait_interval(millis).set_msg_handle(hmsg);
        let mut data = Buffer::new(consumer.limit);
        let result = self.connection.enter().and_then(|mut state| {
            let (client, objects) = state.parts()?;
            let origin = Origin::Queue(objects.find(consumer.function.hobj)?);
            receive(client, self.hconn, origin, &mut md, &mut gmo, &mut data)
        });
        gmo.set_options(consumer.gmo.options()).set_wait_interval(consumer.gmo.wait_interval());
        let served = match result {
            Ok(found) => {
                self.deliver(consumer, found, (&md, &gmo, &mut data.into_bytes()));
                Ok(true)
            }
            Err(failure) => self.report(consumer, failure).map(|()| false),
        };
        properties::delete(hmsg);
        served
    }

    fn deliver(&self, consumer: &Consumer, found: Found, message: (&Md, &Gmo, &mut [u8])) {
        let is_left = found.warning == Reason::TRUNCATED_MSG_FAILED;
        let is_removed = !is_left && !consumer.gmo.options().intersects(GetOptions::LEAVES_MESSAGE);
        let state = if is_left { MQCS_SUSPENDED_USER_ACTION } else { MQCS_NONE };
        let mut context = Cbc::new();
        context
            .set_call_type(if is_removed { MQCBCT_MSG_REMOVED } else { MQCBCT_MSG_NOT_REMOVED })
            .set_comp_code(codes(&Ok(found.warning)).0)
            .set_reason(found.warning)
            .set_state(state)
            .set_data_length(found.length as i32)
            .set_buffer_length(message.2.len() as i32);
        self.update(consumer, |consumer| {
            (consumer.state, consumer.has_had_message) = (state, true);
            if !is_left && consumer.gmo.options().contains(GetOptions::BROWSE_FIRST) {
                let options = consumer.gmo.options() - GetOptions::BROWSE_FIRST;
                consumer.gmo.set_options(options | GetOptions::BROWSE_NEXT);
            }
        });
        self.call(consumer, &mut context, Some(message));
    }

    /// Tells a consumer of a get that failed, if that is news.
    fn report(&self, consumer: &Consumer, failure: Failure) -> Result<()> {
        let reason = failure.reason();
        let state = match reason {
            Reason::XWAIT_CANCELED => return Ok(()),
            Reason::NO_MSG_AVAILABLE => MQCS_NONE,
            Reason::GET_INHIBITED => MQCS_SUSPENDED_TEMPORARY,
            // The connection has been made again. The program decides what the break cost it.
            Reason::BACKED_OUT | Reason::CALL_INTERRUPTED => MQCS_SUSPENDED_TEMPORARY,
            Reason::Q_MGR_QUIESCING | Reason::CONNECTION_QUIESCING => MQCS_STOPPED,
            _ if !self.connection.is_alive() => MQCS_STOPPED,
            _ => MQCS_SUSPENDED_USER_ACTION,
        };
        let is_news = match reason {
            Reason::NO_MSG_AVAILABLE => consumer.patience() == Some(Duration::ZERO),
            Reason::GET_INHIBITED => consumer.state != state,
            _ => true,
        };
        if state != MQCS_STOPPED && (is_news || state != MQCS_NONE || consumer.state != MQCS_NONE) {
            self.update(consumer, |consumer| {
                (consumer.state, consumer.has_had_message) = (state, false)
            });
        }
        if is_news {
            self.call(consumer, &mut event(reason, state), None);
        }
        if state == MQCS_STOPPED { Err(failure) } else { Ok(()) }
    }

    /// Changes the registered consumer, and starts its wait afresh.
    fn update(&self, consumer: &Consumer, change: impl FnOnce(&mut Consumer)) {
        if let Some(registered) = self.control().consumer(consumer.function.hobj) {
            registered.since = Instant::now();
            change(registered);
        }
    }

    fn call(
        &self,
        consumer: &Consumer,
        context: &mut Cbc,
        message: Option<(&Md, &Gmo, &mut [u8])>,
    ) {
        let area = self.control().connection_area;
        consumer.function.call(self.hconn, area, context, message);
        // The time that the function took is no time spent waiting.
        self.update(consumer, |_| {});
    }
}

fn event(reason: Reason, state: i32) -> Cbc {
    let mut context = Cbc::new();
    context.set_call_type(MQCBCT_EVENT_CALL).set_comp_code(Completion::FAILED);
    context.set_reason(reason).set_state(state).clone()
}
