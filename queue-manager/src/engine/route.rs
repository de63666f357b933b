//! From the names in an object descriptor to the local queue that holds the messages.

use mqlet_core::mqi::{Name, ObjectType, Reason, Usage};

use super::catalog::{Catalog, ObjectId};
use super::connection::Destination;
use super::ensure;
use crate::objects::attributes::{DEFXMITQ, RNAME, RQMNAME, TARGET, USAGE, XMITQ};
use crate::objects::defaults::COMMAND_QUEUE;
use crate::objects::{Attribute, Authority, Kind, Object, UserName};

#[derive(Clone)]
pub(super) struct Route {
    /// The object that was named, whose authority and defaults count.
    pub first: ObjectId,
    /// A definition on the way.
    via: Option<ObjectId>,
    /// Where it ends: a local queue, if it is to carry messages.
    pub last: ObjectId,
    pub names: Destination,
    /// Whether `last` is the transmission queue to the resolved names.
    pub is_remote: bool,
}

impl Route {
    /// Leads to an object itself.
    pub fn direct(catalog: &Catalog, id: ObjectId, name: Name) -> Self {
        let resolved = (name, catalog.queue_manager().name);
        let names = Destination { named: (name, Name::BLANK), resolved };
        Self { first: id, via: None, last: id, names, is_remote: false }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        let last = (self.last != self.first).then_some(self.last);
        [Some(self.first), self.via, last].into_iter().flatten()
    }
}

impl Catalog {
    pub fn resolve(&self, name: Name, q_mgr: Name) -> Result<Route, Reason> {
        let mut path = Vec::new();
        let (mut queue, mut manager, mut xmit) = (name, q_mgr, Name::BLANK);
        if !self.is_ours(&manager)
            && let Some((id, alias)) = self.find(ObjectType::Q, manager)
            && alias.kind == Kind::RemoteQueue
        {
            ensure(alias.text(RNAME).is_empty(), Reason::Q_TYPE_ERROR)?;
            path.push(id);
            (manager, xmit) = (alias.name_in(RQMNAME), alias.name_in(XMITQ));
        }
        let mut local = None;
        if self.is_ours(&manager) && xmit.is_blank() {
            let (id, object) = self.base_queue(name, &mut path)?;
            if object.kind == Kind::RemoteQueue {
                path.push(id);
                [queue, manager, xmit] = [RNAME, RQMNAME, XMITQ].map(|name| object.name_in(name));
                ensure(!queue.is_blank(), Reason::REMOTE_Q_NAME_ERROR)?;
                let is_elsewhere =
                    !self.is_ours(&manager) || !(manager.is_blank() || xmit.is_blank());
                ensure(is_elsewhere, Reason::UNKNOWN_REMOTE_Q_MGR)?;
            } else {
                (queue, manager, local) = (object.name, self.queue_manager().name, Some(id));
            }
        }
        let last = local.map_or_else(|| self.transmission_queue(manager, xmit), Ok)?;
        Ok(Route {
            first: path.first().copied().unwrap_or(last),
            via: path.iter().skip(1).next_back().copied(),
            last,
            names: Destination { named: (name, q_mgr), resolved: (queue, manager) },
            is_remote: local.is_none(),
        })
    }

    /// The queue of this name, or the one that it is an alias of.
    fn base_queue(
        &self,
        name: Name,
        path: &mut Vec<ObjectId>,
    ) -> Result<(ObjectId, &Object), Reason> {
        let (id, object) = self.find(ObjectType::Q, name).ok_or(Reason::UNKNOWN_OBJECT_NAME)?;
        if object.kind != Kind::AliasQueue {
            ensure(object.kind != Kind::ModelQueue || path.is_empty(), Reason::Q_TYPE_ERROR)?;
            return Ok((id, object));
        }
        path.push(id);
        let base = self.find(ObjectType::Q, object.name_in(TARGET));
        let base = base.ok_or(Reason::UNKNOWN_ALIAS_BASE_Q)?;
        let is_base = matches!(base.1.kind, Kind::LocalQueue | Kind::RemoteQueue);
        ensure(is_base, Reason::ALIAS_BASE_Q_TYPE_ERROR).map(|()| base)
    }

    /// The one that is named, else the one called after the queue manager, else the default.
    fn transmission_queue(&self, manager: Name, named: Name) -> Result<ObjectId, Reason> {
        use Reason as R;
        let default = self.queue_manager().name_in(DEFXMITQ);
        let (name, [unknown, wrong_type, wrong_usage]) = if !named.is_blank() {
            (named, [R::UNKNOWN_XMIT_Q, R::XMIT_Q_TYPE_ERROR, R::XMIT_Q_USAGE_ERROR])
        } else if default.is_blank() || self.find(ObjectType::Q, manager).is_some() {
            (manager, [R::UNKNOWN_REMOTE_Q_MGR, R::XMIT_Q_TYPE_ERROR, R::XMIT_Q_USAGE_ERROR])
        } else {
            (default, [R::UNKNOWN_DEF_XMIT_Q, R::DEF_XMIT_Q_TYPE_ERROR, R::DEF_XMIT_Q_USAGE_ERROR])
        };
        let (id, queue) = self.find(ObjectType::Q, name).ok_or(unknown)?;
        ensure(queue.kind == Kind::LocalQueue, wrong_type)?;
        ensure(queue.int(USAGE) == Usage::TRANSMISSION.0, wrong_usage).map(|()| id)
    }

    pub fn authorize_route(
        &self,
        user: &UserName,
        route: &Route,
        needed: Authority,
    ) -> Result<(), Reason> {
        // No alias may open the way to the command queue.
        let last = self.get(route.last)?;
        if last.name == COMMAND_QUEUE {
            self.authorize(user, last, needed)?;
        }
        // Reports are put as the user in a message's context, so making a queue, which gives every
        // authority over it, must not be enough to choose that user.
        let context = Authority::PASSID | Authority::PASSALL | Authority::SETID | Authority::SETALL;
        if needed.intersects(context) {
            self.authorize(user, self.queue_manager(), needed & context)?;
        }
        self.authorize(user, self.get(route.first)?, needed)
    }

    /// Fails if any definition on the route has its `GET` or `PUT` disabled.
    pub fn check_enabled(
        &self,
        route: &Route,
        switch: &Attribute,
        reason: Reason,
    ) -> Result<(), Reason> {
        route
            .objects()
            .try_for_each(|id| ensure(self.get(id)?.int(switch) == switch.default, reason))
    }
}
