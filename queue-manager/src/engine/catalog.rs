//! The definitions and authority records in force.

use std::collections::{BTreeMap, BTreeSet};

use mqlet_core::mqi::{DefinitionType, Name, ObjectType, Reason};

use super::ensure;
use crate::objects::attributes::{DEFTYPE, INITQ};
use crate::objects::defaults::COMMAND_QUEUE;
use crate::objects::{ADMIN_USER, Authority, AuthorityRecord, Kind, Object, UserName};

/// Names an object for as long as it exists. One defined later under its name gets another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ObjectId(pub u64);

impl ObjectId {
    pub const QUEUE_MANAGER: Self = Self(0);
}

#[derive(Default)]
pub(super) struct Catalog {
    pub objects: BTreeMap<ObjectId, Object>,
    names: BTreeMap<(ObjectType, Name), ObjectId>,
    /// Each initiation queue's name, with each queue that names it.
    initiations: BTreeSet<(Name, ObjectId)>,
    /// Kept at hand, since every turn looks at it.
    pub command_queue: Option<ObjectId>,
    pub authorities: Vec<AuthorityRecord>,
}

impl Catalog {
    pub fn queue_manager(&self) -> &Object {
        &self.objects[&ObjectId::QUEUE_MANAGER]
    }

    /// Whether a queue manager's name in a descriptor means this one.
    pub fn is_ours(&self, name: &Name) -> bool {
        name.is_blank() || *name == self.queue_manager().name
    }

    pub fn get(&self, id: ObjectId) -> Result<&Object, Reason> {
        self.objects.get(&id).ok_or(Reason::Q_DELETED)
    }

    pub fn find(&self, object_type: ObjectType, name: Name) -> Option<(ObjectId, &Object)> {
        let id = *self.names.get(&(object_type, name))?;
        Some((id, &self.objects[&id]))
    }

    /// The objects of a type, by name.
    pub fn list(&self, object_type: ObjectType) -> impl Iterator<Item = (ObjectId, &Object)> {
        let names = self.names.range((object_type, Name::BLANK)..);
        names
            .take_while(move |(key, _)| key.0 == object_type)
            .map(|(_, &id)| (id, &self.objects[&id]))
    }

    pub fn initiated_by(&self, name: Name) -> Vec<ObjectId> {
        let entries = self.initiations.range((name, ObjectId(0))..=(name, ObjectId(u64::MAX)));
        entries.map(|entry| entry.1).collect()
    }

    pub fn insert(&mut self, id: ObjectId, object: Object) {
        self.remove(id);
        if !object.text(INITQ).is_empty() {
            self.initiations.insert((object.name_in(INITQ), id));
        }
        if object.kind.object_type() == ObjectType::Q && object.name == COMMAND_QUEUE {
            self.command_queue = Some(id);
        }
        self.names.insert((object.kind.object_type(), object.name), id);
        self.objects.insert(id, object);
    }

    pub fn remove(&mut self, id: ObjectId) {
        if let Some(object) = self.objects.remove(&id) {
            self.command_queue.take_if(|queue| *queue == id);
            self.initiations.remove(&(object.name_in(INITQ), id));
            self.names.remove(&(object.kind.object_type(), object.name));
        }
    }

    /// Logs a refusal, since the client is told only 2035.
    pub fn authorize(
        &self,
        user: &UserName,
        object: &Object,
        needed: Authority,
    ) -> Result<(), Reason> {
        let missing = self.missing_authority(user, object, needed);
        if !missing.is_empty() {
            let names = missing.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
            tracing::warn!("the user {user:?} lacks {names} authority over {}", object.name);
        }
        ensure(missing.is_empty(), Reason::NOT_AUTHORIZED)
    }

    pub fn missing_authority(
        &self,
        user: &UserName,
        object: &Object,
        needed: Authority,
    ) -> Authority {
        if *user == ADMIN_USER || object.creator == Some(*user) {
            return Authority::empty();
        }
        let object_type = object.kind.object_type();
        let covering =
            self.authorities.iter().filter(|r| r.covers(user, object_type, &object.name));
        let granted = covering.max_by_key(|record| record.specificity()).map(|r| r.authority);
        needed - granted.unwrap_or_default()
    }
}

/// Whether it is a queue that ends with the handle that made it, and so is never stored.
pub(super) fn is_temporary(object: &Object) -> bool {
    object.kind == Kind::LocalQueue && object.int(DEFTYPE) == DefinitionType::TEMPORARY_DYNAMIC.0
}
