//! The MQI on one connection: the table of open objects, and the one path that every call takes.

mod objects;
mod reconnect;
mod verb;

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};

use mqlet_core::client::{Cause, DistributionList, GetAny, Object, Peer, Reply, UnitOfWork};
use mqlet_core::mqi::{CloseOptions, Handle, Name, Od, OpenOptions, Reason};
use tracing::Instrument;

use self::objects::{Entry, Selected};
pub(crate) use self::verb::{Destination, Verb};
use crate::driver::{Arguments, Driver, Socket};
use crate::queue::Key;
use crate::sets::Members;
use crate::trace::Tracer;
use crate::{Error, Result, Settings};

pub(crate) struct Channel<S> {
    pub driver: Driver<S>,
    pub settings: Settings,
    pub peer: Peer,
    /// Which of the endpoints answered.
    pub endpoint: usize,
    objects: BTreeMap<Key, Entry>,
    /// Counts connections.
    generation: u64,
    /// What the application believes of a unit of work that a broken connection has ended.
    lost_work: Option<UnitOfWork>,
    /// A put under syncpoint has been asked for and has not returned.
    is_putting: bool,
    /// The call in flight only prepares for the one that the application asked for.
    pub is_aside: bool,
    tracer: Option<Tracer>,
}

impl<S: Socket> Channel<S> {
    pub async fn connect(settings: &Settings) -> Result<Self> {
        let mut driver = Driver::new();
        let span = tracing::debug_span!("mqi", verb = "MQCONN");
        let tracer = Tracer::new(settings)?;
        let traced = tracer.as_ref().map(|tracer| tracer.connecting(settings));
        let result = driver.dial(settings, None).instrument(span).await;
        if let Some(traced) = traced {
            traced.connected(result.as_ref().map(|(peer, _)| peer));
        }
        let (peer, endpoint) = result?;
        Ok(Self {
            driver,
            settings: settings.clone(),
            peer,
            endpoint,
            objects: BTreeMap::new(),
            generation: 0,
            lost_work: None,
            is_putting: false,
            is_aside: false,
            tracer,
        })
    }

    /// Opens an object, and gives its key, its name and any warning.
    pub async fn open(
        &mut self,
        od: &mut Od,
        options: OpenOptions,
        list: Option<DistributionList<'_>>,
    ) -> Result<(Key, Name, Reason)> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let key = NEXT.fetch_add(1, Ordering::Relaxed);
        let reply = self.call(Some(key), Verb::Open { od, options, list }).await?;
        Ok((key, od.object_name(), reply.warning))
    }

    /// Closes an object whose handle was dropped, unless it is closed already.
    pub async fn release(&mut self, key: Key) {
        if self.handle(key).is_ok_and(|handle| handle != Handle::NONE) {
            // Nobody is left to tell, and `call` has logged it.
            _ = self.call(Some(key), Verb::Close { options: CloseOptions::NONE }).await;
        }
        self.objects.remove(&key);
    }

    /// MQBEGIN.
    pub async fn begin(&mut self) -> Result<()> {
        self.restore(None).await?;
        let result = self.driver.connection.begin().map_err(Error::from);
        if let Some(tracer) = &self.tracer {
            tracer.note("MQBEGIN", result.as_ref().err());
        }
        result.map_err(|error| error.during("begin", Name::BLANK))
    }

    /// Makes a call, on the object with this key if it takes one.
    pub async fn call(&mut self, key: Option<Key>, mut verb: Verb<'_>) -> Result<Reply> {
        let entry = key.and_then(|key| self.objects.get(&key));
        let object = entry.map_or_else(|| verb.object_name(), |entry| entry.name);
        let (name, action) = verb.names();
        let span = tracing::debug_span!("mqi", verb = name, %object);
        self.is_putting = verb.is_put_under_syncpoint();
        let traced = self.tracer.as_ref().map(|tracer| tracer.enter(&mut verb, self.named(key)));
        let result = {
            // Pinned here, or the span's wrapper would copy all of it.
            let call = pin!(self.call_across_breaks(key, &mut verb));
            call.instrument(span.clone()).await
        };
        if let Some(traced) = traced {
            traced.exit(&verb, self.named(key), &result);
        }
        if std::mem::take(&mut self.is_putting)
            && result.as_ref().is_err_and(|error| error.cause() != Cause::Misuse)
            && !self.driver.connection.is_connected()
        {
            // Whoever overlooks this error must not commit the rest on a new connection.
            self.doom();
        }
        match &result {
            Ok(reply) => {
                tracing::debug!(parent: &span, warning = %reply.warning, length = reply.length, "done");
            }
            Err(error) if error.is_in_doubt() => tracing::warn!(parent: &span, %error, "in doubt"),
            Err(error) => tracing::debug!(parent: &span, %error, "not done"),
        }
        // A get from several queues knows only now which one it was about.
        let object = if key.is_some() { object } else { verb.object_name() };
        result.map_err(|error| error.during(action, object))
    }

    fn named(&self, key: Option<Key>) -> Option<(Name, Handle)> {
        self.objects.get(&key?).map(|entry| (entry.name, entry.object.handle()))
    }

    /// Makes a call on the connection as it is.
    async fn call_once(&mut self, key: Option<Key>, verb: &mut Verb<'_>) -> Result<Reply> {
        if let (Some(key), Verb::Open { od, options, list }) = (key, &*verb) {
            let list = list.as_ref().map_or(Vec::new(), |list| list.queues.to_vec());
            let mut entry = Entry::new((*od).clone(), *options, list);
            let reply = verb.run(&mut self.driver, &mut entry.object).await?;
            (entry.name, entry.generation) = (verb.object_name(), self.generation);
            self.objects.insert(key, entry);
            return Ok(reply);
        }
        if let Verb::Get { among: Some((members, _)), .. } = verb {
            return self.get_any(members, verb).await;
        }
        let Some(key) = key else {
            let before = self.unit_of_work();
            let result = verb.run(&mut self.driver, &mut Object::new()).await;
            match verb {
                Verb::Commit { .. } => self.follow_syncpoint(true, &result),
                Verb::Backout => self.follow_syncpoint(false, &result),
                Verb::Sender { .. } => self.follow_possible_commit(before, &result),
                _ => {}
            }
            return result;
        };
        let entry = self.objects.get_mut(&key).ok_or_else(not_ours)?;
        entry.check(verb)?;
        let reply = verb.run(&mut self.driver, &mut entry.object).await?;
        entry.follow(verb);
        if let Verb::Close { .. } = verb {
            self.objects.remove(&key);
        }
        Ok(reply)
    }

    async fn get_any(&mut self, members: &Members, verb: &mut Verb<'_>) -> Result<Reply> {
        for (key, _) in &members.queues {
            self.objects.get_mut(key).map_or(Ok(()), |entry| entry.check(verb))?;
        }
        let Verb::Get { md, gmo, data, among: Some((_, turn)) } = verb else {
            return Err(not_ours());
        };
        if turn.generation.replace(self.generation).is_some_and(|last| last != self.generation) {
            turn.rotation.reconnected();
        }
        let queues =
            Selected { table: &mut self.objects, queues: &members.queues, closed: Object::new() };
        let arguments = data.arguments;
        let call = &mut GetAny::new(queues, &mut turn.rotation, md, gmo, data);
        let result = self.driver.run(call, arguments).await;
        turn.source = turn.rotation.source();
        let source = turn.source.and_then(|source| self.objects.get_mut(&members.queues[source].0));
        if let (Ok(_), Some(entry)) = (&result, source) {
            entry.follow(verb);
        }
        result
    }

    fn follow_syncpoint(&mut self, is_commit: bool, result: &Result<Reply>) {
        let may_be_committed = is_commit && result.as_ref().err().is_none_or(Error::is_in_doubt);
        self.objects.values_mut().for_each(|entry| entry.follow_syncpoint(may_be_committed));
        if !self.driver.connection.is_connected() {
            // The application knows that it is over, so the next connection starts clean.
            self.lost_work = Some(UnitOfWork::None);
        }
    }

    /// Follows a call that may have been a commit. No later backout then undoes a group that began
    /// before it.
    fn follow_possible_commit(&mut self, before: UnitOfWork, result: &Result<Reply>) {
        let has_ended = before != UnitOfWork::None && self.unit_of_work() == UnitOfWork::None;
        if has_ended || result.as_ref().is_err_and(Error::is_in_doubt) {
            self.objects.values_mut().for_each(|entry| entry.follow_syncpoint(true));
        }
    }

    /// The result of a call whose future was dropped.
    pub async fn collect(&mut self) -> Result<Reply> {
        let before = self.unit_of_work();
        let result = self.driver.collect().await;
        self.follow_possible_commit(before, &result);
        // It may have been a close, which a new connection must not undo.
        self.objects.retain(|_, entry| entry.object.handle() != Handle::NONE);
        result
    }

    /// The unit of work, as the application knows it.
    pub fn unit_of_work(&self) -> UnitOfWork {
        self.lost_work.unwrap_or(self.driver.connection.unit_of_work())
    }

    /// Whether there is a unit of work that could still be committed.
    pub fn is_work_alive(&self) -> bool {
        self.driver.connection.is_connected() && self.unit_of_work() == UnitOfWork::Open
    }

    /// The queue manager's number for an object.
    pub fn handle(&self, key: Key) -> Result<Handle> {
        Ok(self.objects.get(&key).ok_or_else(not_ours)?.object.handle())
    }

    /// Cleans up after a future that was dropped, or a thread that panicked.
    pub fn abandon(&mut self) {
        // Nobody will learn whether that put is in the unit of work.
        if std::mem::take(&mut self.is_putting) {
            self.doom();
        }
        self.driver.abandon();
    }

    /// Makes sure that the unit of work is never committed.
    pub fn doom(&mut self) {
        self.driver.connection.doom();
        self.lost_work = self.lost_work.and(Some(UnitOfWork::Doomed));
    }

    fn is_resuming(&self) -> bool {
        self.driver.left_behind() == Some(Arguments::Kept)
    }
}

fn not_ours() -> Error {
    Error::misuse(Reason::HOBJ_ERROR, "the handle is closed, or belongs to another client")
}
