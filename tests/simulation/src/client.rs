//! Drives one real connection, as an adapter does, and at times gives a call up or crashes.

use std::fmt;

use mqlet_core::client::{
    Call, Cause, Collect, Config, Connect, Connection, Error, Instant, Peer, Reply, Step,
};
use mqlet_core::mqi::Reason;
use mqlet_core::xa::XaCode;

use crate::history::{Fate, Moment};
use crate::network::Side;
use crate::plan::{CHANNELS, QUEUES};
use crate::scheduler::{Wait, sleep};
use crate::watchdog::{Excuses, XaRefusals, longest_silence};
use crate::wiretap::Wiretap;
use crate::world::Shared;

/// Far more polls than a call of single bytes needs.
const MOST_STEPS: u32 = 2_000_000;

pub struct Client {
    shared: Shared,
    pub connection: Connection<Vec<u8>>,
    pub link: usize,
    pub peer: Peer,
    /// The process is gone, and all that it did not store.
    pub has_crashed: bool,
    /// It has given a call up, or has not used a message.
    pub has_dropped_work: bool,
    wiretap: Wiretap,
}

/// What the application knows of a call.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub name: &'static str,
    /// For the log.
    pub detail: &'a dyn fmt::Display,
    /// The milliseconds that it may wait for a message.
    pub wait: u64,
    /// Its wait has no limit, and is interrupted after `wait`.
    pub is_interrupted: bool,
    /// There is a unit of work for it to commit.
    pub has_work: bool,
    pub may_be_cancelled: bool,
    pub xa: XaRefusals,
}

impl<'a> Terms<'a> {
    pub fn new(name: &'static str, detail: &'a dyn fmt::Display) -> Self {
        Self {
            name,
            detail,
            wait: 0,
            is_interrupted: false,
            has_work: false,
            may_be_cancelled: true,
            xa: XaRefusals::default(),
        }
    }
}

/// A call that has ended.
pub struct Ending {
    pub result: Result<Reply, Error>,
    pub began: Moment,
    pub ended: Moment,
    /// Its arguments have not been filled in.
    pub was_cancelled: bool,
    /// How long the network held it up at most; `None` if a fault has touched the link.
    pub delay: Option<u64>,
}

impl Ending {
    pub fn fate(&self) -> Fate {
        match self.result {
            Ok(_) => Fate::Done,
            Err(error) if error.is_in_doubt() => Fate::InDoubt,
            Err(_) => Fate::NotDone,
        }
    }

    pub fn failed_with(&self, reason: Reason) -> bool {
        self.result.is_err_and(|error| error.reason == reason)
    }

    pub fn was_refused_with(&self, code: XaCode) -> bool {
        self.result.is_err_and(|error| error.cause == Cause::Xa(code))
    }
}

/// What came of one poll.
enum Progress {
    Moved,
    Blocked(Wait),
    Done(Result<Reply, Error>),
}

impl Client {
    /// Connects with settings of the seed's choice.
    pub async fn connect(shared: &Shared, who: &dyn fmt::Display) -> Option<Self> {
        let (link, config) = {
            let world = &mut *shared.borrow_mut();
            let mut config = Config::new(world.pick(&CHANNELS));
            #[cfg(feature = "conversations")]
            {
                config.conversations = world.pick(&[0, 1, 10, 10]);
            }
            config.segment_size = world.pick(&[1100, 1100, config.segment_size]);
            config.timeouts = world.plan.timeouts;
            (world.dial()?, config)
        };
        let room = shared.borrow_mut().pick(&[1100, 4096]);
        let mut client = Self {
            shared: shared.clone(),
            connection: Connection::new(vec![0; room]),
            link,
            peer: Peer::default(),
            has_crashed: false,
            has_dropped_work: false,
            wiretap: Wiretap::default(),
        };
        let Config { channel, segment_size, .. } = config;
        let conversations = cfg_select! {
            feature = "conversations" => { config.conversations }
            _ => { 0 }
        };
        let detail = fmt::from_fn(|f| {
            write!(
                f,
                "{who} to {channel}, {conversations} conversations, segments of {segment_size}"
            )
        });
        let mut call = Connect::new(&config);
        client.run(Terms::new("connect", &detail), &mut call).await.result.ok()?;
        let terms = client.connection.agreement();
        let has_heartbeats = terms.conversations > 0 && terms.heartbeat == 2;
        shared.borrow_mut().links[link].has_heartbeats = has_heartbeats;
        client.peer = call.peer;
        Some(client)
    }

    pub fn is_connected(&self) -> bool {
        self.connection.is_connected()
    }

    /// Closes the socket without a word.
    pub fn hang_up(&mut self) {
        self.connection.broken();
        self.shared.borrow_mut().close(self.link, Side::Client);
    }

    /// Looks after the connection for a while. It may stop in the middle of a heartbeat.
    pub async fn idle(&mut self, millis: u64) {
        let until = self.shared.borrow().now + millis;
        for _ in 0..MOST_STEPS {
            match self.step(None, 4) {
                Progress::Done(result) => {
                    self.check_failure(Terms::new("idle", &""), result, false);
                    return self.hang_up();
                }
                _ if self.shared.borrow().now >= until => return,
                Progress::Blocked(wait) => wait.at_most(until).pass(&self.shared).await,
                Progress::Moved => {}
            }
        }
        self.shared.borrow_mut().violate(crate::Check::InTime, "an idle connection spins".into());
    }

    pub async fn run(&mut self, terms: Terms<'_>, call: &mut dyn Call) -> Ending {
        let (began, delay_before, backlog) = {
            let world = &mut *self.shared.borrow_mut();
            let (began, link) = (world.moment(), &world.links[self.link]);
            self.wiretap.begin_call(link);
            let delays = (link.delay, link.backlog(world.now));
            log!(world, "link {} {} {}", self.link, terms.name, terms.detail);
            (began, delays.0, delays.1)
        };
        self.connection.start().expect("one call at a time");
        let (result, was_cancelled) = self.drive(terms, call, began.millis).await;
        if !self.is_connected() {
            self.hang_up();
        }
        self.check_failure(terms, result, was_cancelled);

        let world = &mut *self.shared.borrow_mut();
        let (ended, link) = (world.moment(), &world.links[self.link]);
        let delay = link.delay - delay_before + backlog;
        let ending = Ending {
            result,
            began,
            ended,
            was_cancelled,
            delay: (!link.is_troubled).then_some(delay),
        };
        // An answer may have been read for a caller who was no longer there.
        let may_doubt = ending.fate() != Fate::InDoubt
            || ending.was_refused_with(XaCode::XAER_RMFAIL)
            || self.wiretap.leaves_doubt(link, terms.has_work, was_cancelled || self.has_crashed);

        let timeouts = world.plan.timeouts;
        let mut limit = terms.wait + delay;
        limit += if terms.is_interrupted { timeouts.get_slice.into() } else { 0 };
        if link.is_troubled {
            limit += u64::from(timeouts.request.max(timeouts.connect) + timeouts.segment) * 2;
        }
        let (name, took) = (terms.name, ended.millis - began.millis);
        let outcome = match ending.fate() {
            Fate::Done => "done",
            Fate::NotDone => "not done",
            Fate::InDoubt => "in doubt",
        };
        world.count(name, outcome);
        match result {
            Ok(_) => log!(world, "link {} {name}: {outcome}", self.link),
            Err(error) => log!(world, "link {} {name}: {outcome}, {error}", self.link),
        }
        require!(world, RealDoubt, may_doubt, "{name} on link {} leaves no doubt", self.link);
        require!(world, InTime, took <= limit, "{name} took {took} ms, and may take {limit}");
        let is_early = ending.failed_with(Reason::NO_MSG_AVAILABLE) && took < terms.wait;
        require!(world, InTime, !is_early, "{name} waited {took} of {} ms", terms.wait);
        ending
    }

    /// Gives the result, and whether the call was cancelled.
    async fn drive(
        &mut self,
        terms: Terms<'_>,
        call: &mut dyn Call,
        began: u64,
    ) -> (Result<Reply, Error>, bool) {
        let mishap_at = {
            let world = &mut *self.shared.borrow_mut();
            let odds = world.plan.client_fault_odds;
            let steps = world.pick(&[2, 4, 8, 24]);
            world.is_unlucky(odds).then(|| world.rng.u32(..steps))
        };
        let mut interrupt_at = terms.is_interrupted.then_some(began + terms.wait);
        let (mut was_cancelled, mut moved_at) = (false, began);
        for step in 0..MOST_STEPS {
            let now = self.shared.borrow().now;
            if interrupt_at.take_if(|at| *at <= now).is_some() {
                self.connection.interrupt();
            }
            if mishap_at == Some(step) {
                was_cancelled = self.suffer(terms);
                if !self.connection.is_busy() {
                    return (
                        Err(Error::not_done(Reason::CALL_INTERRUPTED, Cause::Abandoned)),
                        true,
                    );
                }
            }
            let call = if was_cancelled { &mut Collect } else { &mut *call };
            // A call that is about to be given up often finds the socket not ready.
            let busy_odds = if mishap_at == Some(step + 1) { 2 } else { 12 };
            match self.step(Some(call), busy_odds) {
                Progress::Done(result) => return (result, was_cancelled),
                Progress::Moved => moved_at = now,
                Progress::Blocked(wait) => {
                    self.check_silence(terms, wait, moved_at);
                    wait.at_most(interrupt_at.unwrap_or(u64::MAX)).pass(&self.shared).await;
                }
            }
        }
        self.shared.borrow_mut().violate(crate::Check::InTime, format!("{} spins", terms.name));
        std::future::pending().await
    }

    /// Says whether the call was cancelled. If not, the process has crashed: the call then ends as
    /// it would on any broken connection, which only the history learns.
    fn suffer(&mut self, terms: Terms<'_>) -> bool {
        let world = &mut *self.shared.borrow_mut();
        if terms.may_be_cancelled && !world.one_in(3) {
            world.note_fault("call cancelled", format_args!(": link {}", self.link));
            self.connection.cancel();
            self.has_dropped_work = true;
            return true;
        }
        world.note_fault("client crash", format_args!(": link {}", self.link));
        world.cut(self.link);
        self.has_crashed = true;
        self.connection.broken();
        false
    }

    /// One write in `busy_odds` is put off, even with room for it.
    fn step(&mut self, call: Option<&mut dyn Call>, busy_odds: u32) -> Progress {
        let world = &mut *self.shared.borrow_mut();
        let (now, link) = (Instant(world.now), self.link);
        let step = match call {
            Some(call) => self.connection.poll(now, call),
            None => self.connection.poll_idle(now),
        };
        let (moved, wait) = match step {
            Step::Done(result) => return Progress::Done(result),
            Step::Stalled => return Progress::Moved,
            Step::Send { .. } if world.one_in(busy_odds) => {
                return Progress::Blocked(Wait::Until(now.0));
            }
            Step::Send { output, deadline } => {
                let (mut headers, mut parts) = ([[0; _]; 3], Vec::new());
                match link % 3 {
                    0 => parts.extend(output.vectored()),
                    1 => parts.push(output.next()),
                    _ => _ = output.gather(&mut headers, |segment| parts.extend(segment)),
                }
                let written = world.write(link, Side::Client, &parts);
                self.wiretap.note_write(&world.links[link]);
                (
                    written.inspect(|&count| self.connection.sent(count)),
                    Wait::Write(link, deadline.0),
                )
            }
            Step::Receive { space, deadline } => {
                let read = world.read(link, Side::Client, space.len()).map(|bytes| {
                    space[..bytes.len()].copy_from_slice(bytes);
                    bytes.len()
                });
                (
                    read.inspect(|&count| self.connection.received(count)),
                    Wait::Read(link, deadline.0),
                )
            }
        };
        match moved {
            Ok(0) => return Progress::Blocked(wait),
            Ok(_) => {}
            Err(_) => self.connection.broken(),
        }
        Progress::Moved
    }

    fn check_silence(&mut self, terms: Terms<'_>, wait: Wait, moved_at: u64) {
        let (Wait::Read(_, deadline) | Wait::Write(_, deadline)) = wait else { return };
        let world = &mut *self.shared.borrow_mut();
        let limit = longest_silence(
            &world.plan.timeouts,
            self.connection.agreement(),
            terms.name == "connect",
            matches!(wait, Wait::Read(..)),
            self.wiretap.is_mid_segment(&world.links[self.link]),
            if terms.is_interrupted { u64::MAX } else { terms.wait },
        );
        let (name, silence) = (terms.name, deadline - moved_at);
        require!(world, InTime, silence <= limit, "{name} would wait {silence} ms, not {limit}");
    }

    fn check_failure(&self, terms: Terms<'_>, result: Result<Reply, Error>, was_cancelled: bool) {
        let Err(error) = result else { return };
        let (name, world) = (terms.name, &mut *self.shared.borrow_mut());
        if let Cause::Xa(code) = error.cause {
            world.count(name, code.name().unwrap_or("an unknown code"));
        }
        let excuses = Excuses {
            is_link_troubled: world.links[self.link].is_troubled,
            has_server_faults: world.plan.server_fault_odds != 0,
            has_filled_disk: world.has_filled_disk,
            was_cancelled,
            may_be_full: world.plan.queues == QUEUES.len(),
            has_inhibiting: world.plan.has_inhibiting,
            is_outbox: name == "outbox",
            may_be_incomplete: self.has_dropped_work,
            xa: terms.xa,
        };
        require!(world, NoStrayFailure, excuses.cover(&error), "{name} failed with {error}");
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.hang_up();
        }
    }
}

/// The outbox's calls.
impl mqlet_embedded::Run for Client {
    async fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        let terms = Terms { has_work: true, may_be_cancelled: false, ..Terms::new("outbox", &"") };
        Client::run(self, terms, call).await.result
    }
}

/// Waits before another try to connect.
pub async fn back_off(shared: &Shared) {
    let millis = shared.borrow_mut().pick(&[10, 200, 5_000]);
    sleep(shared, millis).await;
}
