//! Connections: who may make one, and how one ends.

use std::collections::BTreeMap;

use mqlet_core::layout::Text;
use mqlet_core::mqi::{
    ApplType, ChannelName, Completion, Handle, Name, ObjectType, Reason, StatType, Sts,
};

use super::open::Opened;
use super::unit::Unit;
use super::xa::Association;
use super::{Config, Engine, Outcome, ensure};
use crate::objects::attributes::MCAUSER;
use crate::objects::{ADMIN_USER, APP_USER, Authority, Object, Password, UserName, user_named};

/// Names a connection. No later one gets the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

/// A user's name and password, as a client sent them.
#[derive(Clone, Copy)]
pub struct Credentials<'a> {
    /// The name, without padding.
    pub user: &'a [u8],
    /// The password, without padding.
    pub password: &'a [u8],
}

/// What a client says when it connects.
#[derive(Clone, Copy)]
pub struct Connect<'a> {
    /// The queue manager that it wants; blank, or a name that starts with `*`, for any.
    pub queue_manager: Name,
    /// The channel that it came by.
    pub channel: ChannelName,
    /// Who it claims to be.
    pub credentials: Option<Credentials<'a>>,
    /// The program's name, for the context of its messages.
    pub appl_name: Text<28>,
    /// The kind of program.
    pub appl_type: ApplType,
}

/// A kind of client that gets in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entrant {
    /// The user whose password it has; `None` if it needs none.
    pub proven: Option<UserName>,
    pub runs_as: UserName,
}

pub(super) struct Connection {
    pub id: ConnectionId,
    pub user: UserName,
    pub appl_name: Text<28>,
    pub appl_type: ApplType,
    pub handles: BTreeMap<Handle, Opened>,
    /// What counts against `MAXHANDS`: a distribution list has one for each queue.
    pub handle_count: usize,
    /// Takes the calls made under syncpoint.
    pub unit: Unit,
    /// Set between `xa_open` and `xa_close`.
    pub xa: Option<Box<Association>>,
    /// Whether some of its work waits for the store.
    pub is_staged: bool,
    status: Sts,
}

/// Where an asynchronous put went, for MQSTAT.
#[derive(Clone, Copy, Default)]
pub(super) struct Destination {
    pub named: (Name, Name),
    pub resolved: (Name, Name),
}

impl Connection {
    /// Makes sure that no backout moves a later handle of the same number.
    pub fn forget_positions(&mut self, handle: Handle) {
        let of_branch = self.xa.as_mut().and_then(|xa| xa.positions.as_mut()).map(|it| &mut it.1);
        for positions in of_branch.into_iter().chain([&mut self.unit.positions]) {
            positions.retain(|saved| saved.0 != handle);
        }
    }

    /// Counts an asynchronous put. The first failure is kept, or until then the first warning.
    pub fn count_put(&mut self, destination: Destination, result: Result<Reason, Reason>) {
        let status = &mut self.status;
        let (completion, reason) = match result {
            Ok(Reason::NONE) => {
                status.set_put_success_count(status.put_success_count().saturating_add(1));
                return;
            }
            Ok(warning) => {
                status.set_put_warning_count(status.put_warning_count().saturating_add(1));
                (Completion::WARNING, warning)
            }
            Err(reason) => {
                status.set_put_failure_count(status.put_failure_count().saturating_add(1));
                (Completion::FAILED, reason)
            }
        };
        if completion > status.comp_code() {
            status
                .set_comp_code(completion)
                .set_reason(reason)
                .set_object_name(destination.named.0)
                .set_object_q_mgr_name(destination.named.1)
                .set_resolved_object_name(destination.resolved.0)
                .set_resolved_q_mgr_name(destination.resolved.1);
        }
    }
}

impl Engine {
    /// The definition of a channel.
    pub fn channel(&self, name: ChannelName) -> Option<&Object> {
        self.object(ObjectType::CHANNEL, Name::from_field(name.as_bytes()))
    }

    /// Whether a connection by this channel needs a password. If not, it runs as the channel's
    /// `MCAUSER`, or as `app`, whatever credentials come with it.
    pub fn checks_passwords(&self, channel: &Object) -> bool {
        self.config.app_password.is_some() || channel_user(channel) == Some(ADMIN_USER)
    }

    /// Each kind of client that a channel lets in.
    pub(crate) fn entrants(&self, channel: &Object) -> Vec<Entrant> {
        let Config { app_password, admin_password, .. } = &self.config;
        let admitted = |proven: Option<UserName>, offer| {
            let runs_as = self.authenticate(channel, offer)?;
            let may_connect = self.allows(&runs_as, self.queue_manager(), Authority::CONNECT);
            may_connect.then_some(Entrant { proven, runs_as })
        };
        if !self.checks_passwords(channel) {
            return admitted(None, None).into_iter().collect();
        }
        let users = [(&APP_USER, app_password), (&ADMIN_USER, admin_password)].into_iter();
        let entrants = users.filter_map(|(user, password)| {
            let password = password.as_ref()?.as_bytes();
            admitted(Some(*user), Some(Credentials { user: user.as_bytes(), password }))
        });
        entrants.collect()
    }

    /// MQCONN.
    pub fn connect(&mut self, request: &Connect<'_>) -> Result<ConnectionId, Reason> {
        let channel = self.channel(request.channel).ok_or(Reason::UNKNOWN_CHANNEL_NAME)?;
        let wanted = request.queue_manager;
        let is_group = wanted.as_bytes().starts_with(b"*");
        ensure(is_group || self.catalog.is_ours(&wanted), Reason::Q_MGR_NAME_ERROR)?;
        self.check_quiescing(true)?;
        let user = self.authenticate(channel, request.credentials).ok_or(Reason::NOT_AUTHORIZED)?;
        self.catalog.authorize(&user, self.catalog.queue_manager(), Authority::CONNECT)?;
        Ok(self.connect_as(user, request.appl_name, request.appl_type))
    }

    /// The user that a connection runs as, if it is let in.
    fn authenticate(&self, channel: &Object, offer: Option<Credentials<'_>>) -> Option<UserName> {
        // As in IBM's container, the system's channels are there only to be copied.
        if channel.is_system() {
            return None;
        }
        let fixed = channel_user(channel);
        if !self.checks_passwords(channel) {
            return fixed.or(Some(APP_USER));
        }
        let offer = offer?;
        let proves = |user: UserName, password: &Option<Password>| {
            let matches = password.as_ref().is_some_and(|own| own.matches(offer.password));
            (matches & (user.as_bytes() == offer.user)).then_some(user)
        };
        let app = proves(APP_USER, &self.config.app_password);
        let proven = app.or(proves(ADMIN_USER, &self.config.admin_password))?;
        Some(fixed.unwrap_or(proven)).filter(|&user| user != ADMIN_USER || proven == ADMIN_USER)
    }

    /// Connects code in this process as `user`, with no channel and no password.
    pub fn connect_as(
        &mut self,
        user: UserName,
        appl_name: Text<28>,
        appl_type: ApplType,
    ) -> ConnectionId {
        let id = ConnectionId(self.ids.serial());
        let connection = Connection {
            id,
            user,
            appl_name,
            appl_type,
            handles: BTreeMap::new(),
            handle_count: 0,
            unit: Unit::default(),
            xa: None,
            is_staged: false,
            status: Sts::new(),
        };
        self.connections.insert(id, Some(Box::new(connection)));
        id
    }

    /// MQDISC: commits, and closes every handle. The connection is gone even if the commit fails
    /// with 2003, which MQDISC reports as a warning. It never commits work in an XA branch.
    pub fn disconnect(&mut self, id: ConnectionId) -> Outcome {
        let is_in_branch = self.connection(id).is_some_and(|it| it.is_in_branch());
        let committed = if is_in_branch { Err(Reason::BACKED_OUT) } else { self.commit(id) };
        self.abort(id);
        committed
    }

    /// Ends a connection that broke: backs out, and closes every handle.
    pub fn abort(&mut self, id: ConnectionId) {
        let Some(mut connection) = self.connections.remove(&id).flatten() else { return };
        // First, so that what is backed out wakes only the waits of others.
        connection.handles.keys().for_each(|&handle| self.cancel_wait(id, handle));
        self.roll_back(std::mem::take(&mut connection.unit), None);
        self.leave_branches(id);
        for (handle, opened) in connection.handles {
            self.release((id, handle), &opened);
        }
    }

    /// Whether two connections run as the same user.
    pub fn are_one_user(&self, one: ConnectionId, other: ConnectionId) -> bool {
        let user = |id| Some(self.connections.get(&id)?.as_ref()?.user);
        user(one).is_some() && user(one) == user(other)
    }

    /// MQSTAT: how the asynchronous puts since the last such call ended. The result has version 1.
    pub fn status(&mut self, id: ConnectionId, kind: StatType) -> Result<Sts, Reason> {
        self.call(id, |_, connection| match kind {
            StatType::ASYNC_ERROR => Ok(std::mem::take(&mut connection.status)),
            StatType::RECONNECTION | StatType::RECONNECTION_ERROR => Ok(Sts::new()),
            _ => Err(Reason::STAT_TYPE_ERROR),
        })
    }

    /// Runs a call that must see the outcome of the connection's earlier ones.
    pub(super) fn call<T>(
        &mut self,
        id: ConnectionId,
        call: impl FnOnce(&mut Self, &mut Connection) -> Result<T, Reason>,
    ) -> Result<T, Reason> {
        if self.connection(id).is_some_and(|connection| connection.is_staged) {
            self.write_staged();
        }
        self.pipelined_call(id, call)
    }

    /// Runs a call that may join the batch that the connection's earlier ones are in.
    pub(super) fn pipelined_call<T>(
        &mut self,
        id: ConnectionId,
        call: impl FnOnce(&mut Self, &mut Connection) -> Result<T, Reason>,
    ) -> Result<T, Reason> {
        let place = self.connections.get_mut(&id);
        let mut connection = place.and_then(Option::take).ok_or(Reason::HCONN_ERROR)?;
        let result = call(self, &mut connection);
        self.connections.insert(id, Some(connection));
        result
    }

    pub(super) fn connection(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.connections.get_mut(&id)?.as_deref_mut()
    }
}

fn channel_user(channel: &Object) -> Option<UserName> {
    user_named(channel.text(MCAUSER))
}
