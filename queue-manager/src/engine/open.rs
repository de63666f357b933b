//! MQOPEN and MQCLOSE.

use mqlet_core::mqi::{
    CloseOptions, DefinitionType, Handle, Md, Name, ObjectType, Od, OpenOptions, Reason,
    Shareability,
};

use super::catalog::{ObjectId, is_temporary};
use super::connection::Connection;
use super::correlation::Correlation;
use super::groups::Positions;
use super::route::Route;
use super::select::Cursor;
use super::waiters::HandleId;
use super::{ConnectionId, Engine, Outcome, Reply, any_of, at_most_one, ensure};
use crate::objects::attributes::{DEFSOPT, DEFTYPE, MAXHANDS, MODEL_DEFTYPE, SHARE};
use crate::objects::{Authority, Kind, Object, UserName, is_valid_name};

pub(super) const INPUT: OpenOptions =
    any_of!(OpenOptions: INPUT_AS_Q_DEF | INPUT_SHARED | INPUT_EXCLUSIVE);
const READING: OpenOptions = INPUT.union(OpenOptions::BROWSE);
const MESSAGING: OpenOptions = READING.union(OpenOptions::OUTPUT);
const ATTRIBUTES: OpenOptions = any_of!(OpenOptions: INQUIRE | SET);
const PUT_CONTEXT: OpenOptions = any_of!(OpenOptions:
    PASS_IDENTITY_CONTEXT | PASS_ALL_CONTEXT | SET_IDENTITY_CONTEXT | SET_ALL_CONTEXT);
const BINDING: OpenOptions = any_of!(OpenOptions: BIND_ON_OPEN | BIND_NOT_FIXED | BIND_ON_GROUP);
const READ_AHEAD: OpenOptions = any_of!(OpenOptions: READ_AHEAD | NO_READ_AHEAD);
const FOR_ANY_OBJECT: OpenOptions =
    any_of!(OpenOptions: INQUIRE | ALTERNATE_USER_AUTHORITY | FAIL_IF_QUIESCING);
pub(super) const FOR_LISTS: OpenOptions = PUT_CONTEXT.union(BINDING).union(any_of!(OpenOptions:
    OUTPUT | ALTERNATE_USER_AUTHORITY | FAIL_IF_QUIESCING | RESOLVE_LOCAL_Q));
const SUPPORTED: OpenOptions = FOR_LISTS
    .union(READING)
    .union(ATTRIBUTES)
    .union(READ_AHEAD)
    .union(any_of!(OpenOptions: SAVE_ALL_CONTEXT | RESOLVE_NAMES));

const NEEDS: [(OpenOptions, Authority); 9] = [
    (INPUT, Authority::GET),
    (OpenOptions::BROWSE, Authority::BROWSE),
    (OpenOptions::OUTPUT, Authority::PUT),
    (OpenOptions::INQUIRE, Authority::INQ),
    (OpenOptions::SET, Authority::SET),
    (OpenOptions::PASS_IDENTITY_CONTEXT, Authority::PASSID),
    (OpenOptions::PASS_ALL_CONTEXT, Authority::PASSALL),
    (OpenOptions::SET_IDENTITY_CONTEXT, Authority::SETID),
    (OpenOptions::SET_ALL_CONTEXT, Authority::SETALL),
];

/// The longest part of a dynamic queue's name that may stand before its `*`.
const LONGEST_PREFIX: usize = 32;

#[expect(clippy::large_enum_variant, reason = "nearly every handle has one route")]
pub(super) enum Target {
    One(Route),
    /// A distribution list, with the reason for each queue that could not be opened.
    List(Vec<Result<Route, Reason>>),
}

impl Target {
    pub fn routes(&self) -> impl Iterator<Item = &Route> {
        let (one, list) = match self {
            Self::One(route) => (Some(route), [].as_slice()),
            Self::List(routes) => (None, routes.as_slice()),
        };
        one.into_iter().chain(list.iter().flatten())
    }
}

/// What a handle stands for.
pub(super) struct Opened {
    pub target: Target,
    pub options: OpenOptions,
    /// Whose authority it was opened with.
    pub user: UserName,
    /// Whether opening it made the queue.
    pub is_creator: bool,
    /// Whether a definition that it depends on has been changed by force.
    pub is_stale: bool,
    pub positions: Positions,
    pub cursor: Cursor,
    /// The descriptor of the last message got, if its context is to be saved.
    pub context: Option<Box<Md>>,
    pub correlation: Option<Correlation>,
}

impl Opened {
    pub fn new(target: Target, options: OpenOptions, user: UserName) -> Self {
        Self {
            target,
            options,
            user,
            is_creator: false,
            is_stale: false,
            positions: Positions::default(),
            cursor: Cursor::default(),
            context: None,
            correlation: None,
        }
    }

    /// Fails with `otherwise` unless it was opened with one of `options`.
    pub fn check(&self, options: OpenOptions, otherwise: Reason) -> Result<(), Reason> {
        ensure(self.options.intersects(options), otherwise)?;
        ensure(!self.is_stale, Reason::OBJECT_CHANGED)
    }

    /// Its one route, if it was opened with one of `options`.
    pub fn route(&self, options: OpenOptions, otherwise: Reason) -> Result<&Route, Reason> {
        self.check(options, otherwise)?;
        match &self.target {
            Target::One(route) => Ok(route),
            Target::List(_) => Err(Reason::HOBJ_ERROR),
        }
    }
}

impl Connection {
    pub fn opened(&mut self, handle: Handle) -> Result<&mut Opened, Reason> {
        self.handles.get_mut(&handle).ok_or(Reason::HOBJ_ERROR)
    }
}

fn check_options(options: OpenOptions) -> Result<(), Reason> {
    let requires = |these, those| !options.intersects(these) || options.intersects(those);
    let is_valid = SUPPORTED.contains(options)
        && options.intersects(MESSAGING | ATTRIBUTES)
        && [INPUT, BINDING, READ_AHEAD].into_iter().all(|set| at_most_one(options, set))
        && requires(OpenOptions::SAVE_ALL_CONTEXT, INPUT)
        && requires(PUT_CONTEXT, OpenOptions::OUTPUT);
    ensure(is_valid, Reason::OPTIONS_ERROR)
}

pub(super) fn needed_authority(options: OpenOptions) -> Authority {
    NEEDS.iter().filter(|need| options.intersects(need.0)).map(|need| need.1).collect()
}

impl Engine {
    /// MQOPEN of one object. `od` gets the name of a dynamic queue, and the resolved names.
    pub fn open(&mut self, id: ConnectionId, od: &mut Od, options: OpenOptions) -> Outcome<Handle> {
        self.call(id, |engine, connection| {
            let user = engine.check_open(connection, od, options, 1)?;
            let mut route = engine.find_route(od, options, &user)?;
            let object = engine.catalog.get(route.last)?;
            engine.check_sharing(route.last, object, options)?;
            let is_creator = object.kind == Kind::ModelQueue;
            if is_creator {
                route = engine.create_dynamic(object.clone(), od.dynamic_q_name(), user)?;
                od.set_object_name(route.names.resolved.0);
            }
            if od.version() >= 3 && od.object_type() == ObjectType::Q {
                let wants_local = options.contains(OpenOptions::RESOLVE_LOCAL_Q);
                let (queue, manager) = engine.resolved_names(&route, wants_local);
                od.set_resolved_q_name(queue).set_resolved_q_mgr_name(manager);
                if od.version() >= 4 {
                    od.set_resolved_type(ObjectType::Q);
                }
            }
            if od.version() >= 2 && options.contains(OpenOptions::OUTPUT) {
                od.set_known_dest_count((!route.is_remote).into())
                    .set_unknown_dest_count(route.is_remote.into())
                    .set_invalid_dest_count(0);
            }
            let opened = Opened { is_creator, ..Opened::new(Target::One(route), options, user) };
            Ok(Reply::new(engine.add_handle(connection, opened)))
        })
    }

    /// Checks what does not depend on the object, and says whose authority counts.
    pub(super) fn check_open(
        &self,
        connection: &Connection,
        od: &Od,
        options: OpenOptions,
        handles: usize,
    ) -> Result<UserName, Reason> {
        ensure((1..=4).contains(&od.version()), Reason::OD_ERROR)?;
        check_options(options)?;
        let has_selector = od.version() >= 4 && od.selection_string_length() != 0;
        ensure(!has_selector, Reason::SELECTION_NOT_AVAILABLE)?;
        self.check_quiescing(options.contains(OpenOptions::FAIL_IF_QUIESCING))?;
        let manager = self.catalog.queue_manager();
        let is_over = connection.handle_count + handles > manager.int(MAXHANDS) as usize;
        ensure(!is_over, Reason::HANDLE_NOT_AVAILABLE)?;
        if !options.contains(OpenOptions::ALTERNATE_USER_AUTHORITY) {
            return Ok(connection.user);
        }
        self.catalog.authorize(&connection.user, manager, Authority::ALTUSR)?;
        Ok(UserName::from_field(od.alternate_user_id().as_bytes()))
    }

    pub(super) fn find_route(
        &self,
        od: &Od,
        options: OpenOptions,
        user: &UserName,
    ) -> Result<Route, Reason> {
        ensure(od.version() < 2 || od.recs_present() == 0, Reason::RECS_PRESENT_ERROR)?;
        let (catalog, name, manager) = (&self.catalog, od.object_name(), od.object_q_mgr_name());
        let named = |object_type| {
            let (id, _) = catalog.find(object_type, name).ok_or(Reason::UNKNOWN_OBJECT_NAME)?;
            Ok::<_, Reason>(Route::direct(catalog, id, name))
        };
        let route = match od.object_type() {
            ObjectType::Q if catalog.is_ours(&manager) && !options.intersects(MESSAGING) => {
                named(ObjectType::Q)?
            }
            ObjectType::Q => {
                let route = catalog.resolve(name, manager)?;
                let barred = if catalog.is_ours(&manager) { READING } else { READING | ATTRIBUTES };
                let is_barred = route.is_remote && options.intersects(barred);
                ensure(!is_barred, Reason::OPTION_NOT_VALID_FOR_TYPE).map(|()| route)?
            }
            other @ (ObjectType::Q_MGR | ObjectType::PROCESS | ObjectType::NAMELIST) => {
                ensure(FOR_ANY_OBJECT.contains(options), Reason::OPTION_NOT_VALID_FOR_TYPE)?;
                ensure(catalog.is_ours(&manager), Reason::UNKNOWN_OBJECT_Q_MGR)?;
                match other == ObjectType::Q_MGR && name.is_blank() {
                    true => Route::direct(catalog, ObjectId::QUEUE_MANAGER, self.name()),
                    false => named(other)?,
                }
            }
            ObjectType::TOPIC => return Err(Reason::FUNCTION_NOT_SUPPORTED),
            _ => return Err(Reason::OBJECT_TYPE_ERROR),
        };
        catalog.authorize_route(user, &route, needed_authority(options)).map(|()| route)
    }

    fn check_sharing(
        &self,
        id: ObjectId,
        object: &Object,
        options: OpenOptions,
    ) -> Result<(), Reason> {
        let is_barred = options.intersects(INPUT)
            && self.queues.get(&id).is_some_and(|queue| {
                queue.readers > 0 && (queue.is_exclusive || is_exclusive(object, options))
            });
        ensure(!is_barred, Reason::OBJECT_IN_USE)
    }

    fn create_dynamic(
        &mut self,
        model: Object,
        pattern: Name,
        user: UserName,
    ) -> Result<Route, Reason> {
        let name = match pattern.as_bytes().strip_suffix(b"*") {
            Some(prefix) if prefix.len() <= LONGEST_PREFIX => {
                Name::from_field(&[prefix, self.ids.name_suffix().as_bytes()].concat())
            }
            _ => pattern,
        };
        ensure(is_valid_name(&name), Reason::DYNAMIC_Q_NAME_ERROR)?;
        ensure(self.catalog.find(ObjectType::Q, name).is_none(), Reason::OBJECT_ALREADY_EXISTS)?;
        // A permanent one outlives its handle, so nothing else limits how many a client makes.
        ensure(self.queues.len() < self.config.most_queues, Reason::RESOURCE_PROBLEM)?;
        let lifetime = model.int(MODEL_DEFTYPE);
        let mut queue = Object { kind: Kind::LocalQueue, name, creator: Some(user), ..model };
        queue.set(DEFTYPE, lifetime);
        let id = self.save(None, queue).map_err(|error| error.reason())?;
        Ok(Route::direct(&self.catalog, id, name))
    }

    pub(super) fn resolved_names(&self, route: &Route, wants_local: bool) -> (Name, Name) {
        match self.catalog.get(route.last) {
            Ok(queue) if wants_local => (queue.name, self.name()),
            _ => route.names.resolved,
        }
    }

    pub(super) fn add_handle(&mut self, connection: &mut Connection, opened: Opened) -> Handle {
        for id in opened.target.routes().map(|route| route.last) {
            connection.handle_count += 1;
            let (Some(queue), Ok(object)) = (self.queues.get_mut(&id), self.catalog.get(id)) else {
                continue;
            };
            queue.writers += usize::from(opened.options.contains(OpenOptions::OUTPUT));
            if opened.options.intersects(INPUT) {
                queue.is_exclusive = is_exclusive(object, opened.options);
                queue.readers += 1;
                if queue.readers == 1 {
                    self.trigger_for_monitor(id);
                }
            }
        }
        // As in IBM MQ, handles run 2, 4, 6, and the number of a closed one is used again.
        let mut handle = Handle(2);
        for &taken in connection.handles.keys() {
            handle.0 += if taken == handle { 2 } else { 0 };
        }
        connection.handles.insert(handle, opened);
        handle
    }

    /// MQCLOSE. If it fails, the handle stays open.
    pub fn close(&mut self, id: ConnectionId, handle: Handle, options: CloseOptions) -> Outcome {
        const DELETING: CloseOptions = any_of!(CloseOptions: DELETE | DELETE_PURGE);
        if options.intersects(DELETING) {
            self.write_staged();
        }
        self.call(id, |engine, connection| {
            let opened = connection.opened(handle)?;
            let is_known = (DELETING | CloseOptions::QUIESCE).contains(options);
            ensure(is_known && at_most_one(options, DELETING), Reason::OPTIONS_ERROR)?;
            if options.intersects(DELETING) {
                engine.delete_on_close(opened, options.contains(CloseOptions::DELETE_PURGE))?;
            }
            let warning = opened.positions.unfinished();
            engine.release((id, handle), opened);
            connection.handle_count -= opened.target.routes().count();
            connection.handles.remove(&handle);
            connection.forget_positions(handle);
            Ok(Reply::warning((), warning))
        })
    }

    fn delete_on_close(&mut self, opened: &Opened, purge: bool) -> Result<(), Reason> {
        let Target::One(route) = &opened.target else {
            return Err(Reason::OPTION_NOT_VALID_FOR_TYPE);
        };
        let Ok(object) = self.catalog.get(route.first) else { return Ok(()) };
        if is_temporary(object) && opened.is_creator {
            return Ok(());
        }
        let is_dynamic = object.int(DEFTYPE) == DefinitionType::PERMANENT_DYNAMIC.0;
        ensure(is_dynamic, Reason::OPTION_NOT_VALID_FOR_TYPE)?;
        self.catalog.authorize(&opened.user, object, Authority::DLT)?;
        let is_busy = self
            .queues
            .get(&route.first)
            .is_some_and(|queue| !queue.uncommitted.is_empty() || (!purge && queue.depth() > 0));
        ensure(!is_busy, Reason::Q_NOT_EMPTY)?;
        self.destroy(route.first).map_err(|error| error.reason())
    }

    /// Undoes what opening did.
    pub(super) fn release(&mut self, handle: HandleId, opened: &Opened) {
        self.cancel_wait(handle.0, handle.1);
        for id in opened.target.routes().map(|route| route.last) {
            self.unlock(id, &opened.cursor.locked);
            let Some(queue) = self.queues.get_mut(&id) else { continue };
            queue.writers -= usize::from(opened.options.contains(OpenOptions::OUTPUT));
            queue.readers -= usize::from(opened.options.intersects(INPUT));
            if opened.is_creator && self.catalog.get(id).is_ok_and(is_temporary) {
                self.forget(id);
            } else if opened.options.intersects(INPUT) {
                self.trigger_for_backlog(id);
            }
        }
    }
}

fn is_exclusive(queue: &Object, options: OpenOptions) -> bool {
    let as_defined = options.contains(OpenOptions::INPUT_AS_Q_DEF);
    let options = if as_defined { OpenOptions(queue.int(DEFSOPT)) } else { options };
    options.contains(OpenOptions::INPUT_EXCLUSIVE)
        || queue.int(SHARE) == Shareability::NOT_SHAREABLE.0
}
