//! Defining, altering, deleting and clearing objects, for MQSC and PCF. Each change is stored
//! before it takes effect.

use mqlet_core::mqi::{ChannelName, Name, ObjectType, Reason};

use super::catalog::{ObjectId, is_temporary};
use super::open::Opened;
use super::queue::Queue;
use super::{Engine, ensure, records};
use crate::objects::attributes::{
    ALTDATE, ALTTIME, CRDATE, CRTIME, DEFTYPE, GET, RNAME, RQMNAME, SHARE, TARGET, TRIGDPTH,
    TRIGGER, TRIGMPRI, TRIGTYPE, USAGE, XMITQ,
};
use crate::objects::{
    Access, Attribute, Authority, AuthorityRecord, Kind, Object, UserName, Value, is_valid_name,
};
use crate::store::{Change, StoreError};

/// Open handles rely on these.
const RELIED_ON: [&Attribute; 6] = [TARGET, RNAME, RQMNAME, XMITQ, USAGE, SHARE];

/// Why a definition was not changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AdminError {
    /// No object has this name.
    #[error("there is no object {0}")]
    NotFound(Name),
    /// An object has the name already.
    #[error("it exists already")]
    AlreadyExists,
    /// The name is of another kind of queue.
    #[error("{0} is another kind of object")]
    WrongKind(Name),
    /// No object may have the name.
    #[error("the name is too long, or has characters other than letters, digits and . / _ %")]
    BadName,
    /// The object has no such attribute, or only the queue manager sets it.
    #[error("{} cannot be set on it", .0.keyword)]
    NotSettable(&'static Attribute),
    /// The attribute does not take the value.
    #[error("{} does not take that value", .0.keyword)]
    BadValue(&'static Attribute),
    /// It is open, or has uncommitted messages.
    #[error("it is open, or has uncommitted messages")]
    InUse,
    /// It has messages.
    #[error("it has messages")]
    NotEmpty,
    /// The user lacks the authority.
    #[error("the user lacks the authority")]
    NotAuthorized,
    /// The change could not be stored.
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl AdminError {
    /// The nearest reason code of the MQI.
    pub fn reason(&self) -> Reason {
        match self {
            Self::NotFound(_) => Reason::UNKNOWN_OBJECT_NAME,
            Self::AlreadyExists => Reason::OBJECT_ALREADY_EXISTS,
            Self::WrongKind(_) => Reason::OBJECT_TYPE_ERROR,
            Self::BadName => Reason::OBJECT_NAME_ERROR,
            Self::NotSettable(_) | Self::BadValue(_) => Reason::SELECTOR_ERROR,
            Self::InUse => Reason::OBJECT_IN_USE,
            Self::NotEmpty => Reason::Q_NOT_EMPTY,
            Self::NotAuthorized => Reason::NOT_AUTHORIZED,
            Self::Store(_) => Reason::RESOURCE_PROBLEM,
        }
    }
}

fn assign(object: &mut Object, values: &[(&'static Attribute, Value)]) -> Result<(), AdminError> {
    for (attribute, value) in values {
        let is_settable =
            attribute.kinds.contains(&object.kind) && attribute.access != Access::ReadOnly;
        ensure(is_settable, AdminError::NotSettable(attribute))?;
        ensure(attribute.accepts(value), AdminError::BadValue(attribute))?;
        object.set(attribute, value.clone());
    }
    #[cfg(feature = "tls")]
    if object.kind == Kind::Channel {
        use crate::objects::attributes::{SSLCIPH, SSLPEER};
        let (cipher, pattern) = (object.text(SSLCIPH), object.text(SSLPEER));
        let is_cipher = cipher.is_empty() || cipher.parse::<mqlet_tls::CipherSpec>().is_ok();
        ensure(is_cipher, AdminError::BadValue(SSLCIPH))?;
        let is_pattern = pattern.is_empty() || pattern.parse::<mqlet_tls::PeerName>().is_ok();
        ensure(is_pattern, AdminError::BadValue(SSLPEER))?;
    }
    Ok(())
}

impl Engine {
    /// The queue manager's own definition.
    pub fn queue_manager(&self) -> &Object {
        self.catalog.queue_manager()
    }

    /// A definition.
    pub fn object(&self, object_type: ObjectType, name: Name) -> Option<&Object> {
        self.catalog.find(object_type, name).map(|(_, object)| object)
    }

    /// The definitions of a type, by name.
    pub fn objects(&self, object_type: ObjectType) -> impl Iterator<Item = &Object> {
        self.catalog.list(object_type).map(|(_, object)| object)
    }

    /// Defines an object. Attributes without a value come from the object `like`, or from the
    /// kind's [template](Kind::template). A queue that is replaced keeps its messages.
    pub fn define(
        &mut self,
        kind: Kind,
        name: Name,
        like: Option<Name>,
        values: &[(&'static Attribute, Value)],
        replace: bool,
    ) -> Result<(), AdminError> {
        let template = Name::literal(kind.template().ok_or(AdminError::AlreadyExists)?);
        let fits = kind != Kind::Channel || name.as_bytes().len() <= size_of::<ChannelName>();
        ensure(fits && is_valid_name(&name), AdminError::BadName)?;
        let mut object = Object::new(kind, name);
        match self.named(kind, like.unwrap_or(template)) {
            Ok((_, pattern)) => object.values = pattern.values.clone(),
            Err(error) => ensure(like.is_none(), error)?,
        }
        if kind == Kind::LocalQueue {
            object.values.remove(&DEFTYPE.selector);
        }
        assign(&mut object, values)?;
        match self.named(kind, name) {
            Err(AdminError::NotFound(_)) => self.save(None, object).map(drop),
            Err(error) => Err(error),
            Ok(_) if !replace => Err(AdminError::AlreadyExists),
            Ok((id, old)) => {
                object.creator = old.creator;
                if kind == Kind::LocalQueue {
                    object.set(DEFTYPE, old.int(DEFTYPE));
                }
                self.redefine(id, object, true)
            }
        }
    }

    /// Changes some attributes. The queue manager's name may be blank. A change that open handles
    /// rely on needs `force`, and they then fail with 2041.
    pub fn alter(
        &mut self,
        kind: Kind,
        name: Name,
        values: &[(&'static Attribute, Value)],
        force: bool,
    ) -> Result<(), AdminError> {
        let (id, object) = self.named(kind, name)?;
        let mut object = object.clone();
        assign(&mut object, values)?;
        self.redefine(id, object, force)
    }

    /// Deletes an object that nobody has open. A queue with messages needs `purge`.
    pub fn delete(&mut self, kind: Kind, name: Name, purge: bool) -> Result<(), AdminError> {
        ensure(kind != Kind::QueueManager, AdminError::InUse)?;
        let id = self.idle(kind, name)?;
        let is_empty = self.queues.get(&id).is_none_or(|queue| queue.depth() == 0);
        ensure(purge || is_empty, AdminError::NotEmpty)?;
        self.destroy(id)
    }

    /// Removes every message from a local queue that nobody has open.
    pub fn clear(&mut self, name: Name) -> Result<(), AdminError> {
        let id = self.idle(Kind::LocalQueue, name)?;
        self.storage.write(self.removals(id))?;
        self.empty(id);
        self.queues.insert(id, Queue::default());
        Ok(())
    }

    /// How many puts and gets on a queue are not yet committed.
    pub fn uncommitted(&self, queue: Name) -> usize {
        let queue = self.catalog.find(ObjectType::Q, queue).and_then(|it| self.queues.get(&it.0));
        queue.map_or(0, |queue| queue.uncommitted.len())
    }

    /// Whether a user has all of this authority over an object.
    pub fn allows(&self, user: &UserName, object: &Object, needed: Authority) -> bool {
        self.catalog.missing_authority(user, object, needed).is_empty()
    }

    /// The authority records.
    pub fn authorities(&self) -> &[AuthorityRecord] {
        &self.catalog.authorities
    }

    /// Replaces the authority records. Handles that are open keep what they have.
    pub fn set_authorities(&mut self, all: Vec<AuthorityRecord>) -> Result<(), AdminError> {
        self.storage.write([records::authorities(&all)])?;
        self.catalog.authorities = all;
        Ok(())
    }

    fn named(&self, kind: Kind, name: Name) -> Result<(ObjectId, &Object), AdminError> {
        let name = if kind == Kind::QueueManager && name.is_blank() { self.name() } else { name };
        let found =
            self.catalog.find(kind.object_type(), name).ok_or(AdminError::NotFound(name))?;
        ensure(found.1.kind == kind, AdminError::WrongKind(name)).map(|()| found)
    }

    fn idle(&mut self, kind: Kind, name: Name) -> Result<ObjectId, AdminError> {
        self.write_staged();
        let (id, _) = self.named(kind, name)?;
        let is_settled = self.queues.get(&id).is_none_or(|queue| queue.uncommitted.is_empty());
        ensure(is_settled && self.handles_on(id).next().is_none(), AdminError::InUse).map(|()| id)
    }

    fn handles_on(&mut self, id: ObjectId) -> impl Iterator<Item = &mut Opened> {
        let handles =
            self.connections.values_mut().flatten().flat_map(|it| it.handles.values_mut());
        handles.filter(move |it| {
            it.target.routes().flat_map(|route| route.objects()).any(|it| it == id)
        })
    }

    fn redefine(&mut self, id: ObjectId, object: Object, force: bool) -> Result<(), AdminError> {
        let breaks_handles = self.differs(id, &object, &RELIED_ON);
        ensure(
            force || !breaks_handles || self.handles_on(id).next().is_none(),
            AdminError::InUse,
        )?;
        self.save(Some(id), object)?;
        if breaks_handles {
            self.handles_on(id).for_each(|opened| opened.is_stale = true);
            self.waiters.wake_all();
        }
        Ok(())
    }

    fn differs(&self, id: ObjectId, new: &Object, attributes: &[&Attribute]) -> bool {
        let old = self.catalog.get(id);
        old.is_ok_and(|old| attributes.iter().any(|it| old.value(it) != new.value(it)))
    }

    /// Stores a new definition, or a new state of an old one, and puts it in force.
    pub(super) fn save(
        &mut self,
        old: Option<ObjectId>,
        mut object: Object,
    ) -> Result<ObjectId, AdminError> {
        let id = old.unwrap_or_else(|| ObjectId(self.ids.serial()));
        self.stamp(&mut object, self.catalog.get(id).ok());
        if !is_temporary(&object) {
            self.storage.write([records::object(id, &object)])?;
        }
        if self.differs(id, &object, &[GET]) {
            let base = self.catalog.find(ObjectType::Q, object.name_in(TARGET));
            self.waiters.wake_queue(base.map_or(id, |(base, _)| base));
        }
        let may_trigger = self.differs(id, &object, &[GET, TRIGGER, TRIGTYPE, TRIGDPTH, TRIGMPRI]);
        self.install(id, object);
        if may_trigger {
            self.trigger_for_backlog(id);
        }
        Ok(id)
    }

    /// Sets the times at which it was made and changed.
    pub(super) fn stamp(&self, object: &mut Object, old: Option<&Object>) {
        let (date, time) = self.clock.now.attribute_texts();
        for (changed, made, now) in [(ALTDATE, CRDATE, &*date), (ALTTIME, CRTIME, &*time)] {
            object.set(changed, now);
            if made.kinds.contains(&object.kind) {
                object.set(made, old.map_or(now, |old| old.text(made)));
            }
        }
    }

    pub(super) fn install(&mut self, id: ObjectId, object: Object) {
        if object.kind == Kind::LocalQueue {
            self.queues.entry(id).or_default();
        }
        self.catalog.insert(id, object);
    }

    /// Removes an object and its messages, none of them uncommitted, from the store and from here.
    pub(super) fn destroy(&mut self, id: ObjectId) -> Result<(), AdminError> {
        self.storage.write(self.removals(id).into_iter().chain([records::no_object(id)]))?;
        self.forget(id);
        Ok(())
    }

    pub(super) fn forget(&mut self, id: ObjectId) {
        self.empty(id);
        self.catalog.remove(id);
        self.waiters.wake_queue(id);
    }

    fn removals(&self, id: ObjectId) -> Vec<Change> {
        let messages = self.queues.get(&id).into_iter().flat_map(Queue::messages);
        messages.filter(|it| it.1.is_durable()).flat_map(|it| records::no_message(it.0)).collect()
    }

    fn empty(&mut self, id: ObjectId) {
        let Some(queue) = self.queues.remove(&id) else { return };
        let uncommitted = queue.uncommitted.iter().map(|(&key, message)| (key, message.as_ref()));
        for (key, message) in queue.messages().chain(uncommitted) {
            if let Some(time) = message.expires {
                self.expiries.remove(&(time, id, key));
            }
            self.discard(key, message);
        }
    }
}
