//! CONAUTH_INFO, MQCONN and MQDISC.

use mqlet_core::layout::Bytes;
use mqlet_core::mqi::{ConnectOptions, Handle, Id, Reason};
use mqlet_core::wire::{
    Authentication, Body, Conn, Control, Fcno, Header, Partial, SegmentType, Verb,
};

use super::admission::Login;
use super::conversation::{Context, Conversation, Session};
use super::delivery::Deliveries;
use super::fault::Fault;
use super::link::{Ending, Reply};
use super::shared::Place;
use crate::engine::{Connect, ConnectionId, Credentials};

/// The longest user and password that MQ allows.
const LONGEST_LOGIN: (usize, usize) = (1024, 256);

/// The newest version of FCNO that a real server answers with.
const FCNO_VERSION: i32 = 3;

pub(super) const HOW_TO_SEND_A_PASSWORD: &str = "a scrambled password cannot be checked: use TLS, \
    or the client's compatibility mode (-Dcom.ibm.mq.cfg.jmqi.useMQCSPauthentication=false)";

impl Conversation {
    pub(super) fn authenticate(
        &mut self,
        context: &mut Context<'_>,
        head: &Partial<Authentication>,
        user: &[u8],
        password: &[u8],
    ) -> Result<(), Fault> {
        let link = &mut *context.link;
        require!(self.session.is_none(), PROTOCOL_ERROR, "CONAUTH_INFO came after MQCONN");
        let is_short = user.len() <= LONGEST_LOGIN.0 && password.len() <= LONGEST_LOGIN.1;
        require!(is_short, BAD_LENGTH, "the user or password is longer than MQ allows");
        let is_usable = head.value.kind() == Authentication::new().kind();
        self.login = (is_usable && link.terms.readable_passwords)
            .then(|| Login::new(user, password, link.dialect));
        // The verdict comes with the reply to MQCONN.
        let header = link.header_on(self.id, SegmentType::STATUS, Control::ACCEPTED);
        link.send_control(header, Body::Status(Partial::default()));
        Ok(())
    }

    pub(super) fn connect(
        &mut self,
        context: &mut Context<'_>,
        header: &Header,
        conn: Partial<Conn>,
        mut fcno: Partial<Fcno>,
    ) -> Result<(), Fault> {
        require!(self.session.is_none(), PROTOCOL_ERROR, "a second MQCONN on one conversation");
        require!(conn.length == Conn::LEN, BAD_LENGTH, "MQCONN has only {} bytes", conn.length);
        let login = self.login.take().or_else(|| context.client.login.clone());
        let result = admit(context, &conn.value, login.as_ref());

        let mut public_id = context.shared.engine.new_id();
        public_id.0[..4].copy_from_slice(b"AMQC");
        // A real server leaves the FCNO as it came only when it refuses a password.
        if result.is_ok() || login.is_none() {
            let fcno = &mut fcno.value;
            let (version, capabilities) = (fcno.version(), fcno.capabilities());
            fcno.set_version(version.min(FCNO_VERSION))
                .set_capabilities(capabilities | 1)
                .set_connection_id(public_id)
                .set_tag_rest(Bytes::NONE)
                .set_unknown2(0)
                .set_unknown3(Bytes::NONE);
            // Unless the flags say that it is a tag, IBM's client leaves old bytes there.
            if conn.value.flags() == Conn::new().flags() {
                fcno.set_connection_tag(Bytes::NONE);
            }
        }
        if let Ok(connection) = result {
            if conn.value.options().contains(ConnectOptions::GENERATE_CONN_TAG) {
                fcno.value.set_connection_tag(new_tag(context, public_id, &conn.value));
            }
            let place = Place { channel: context.client.id, conversation: self.id };
            context.shared.places.insert(connection, place);
            context.shared.connections.insert(public_id, connection);
            context.client.connections += 1;
            let deliveries = Deliveries::new(self.id, connection);
            let session = Session { connection, public_id, deliveries, waiting_get: None };
            self.session = Some(Box::new(session));
        }
        let ending = result.map_or_else(Ending::failed, |_| Ending::OK);
        context.reply(header, Reply::new(ending, Handle::NONE, Verb::Connect { conn, fcno }));
        Ok(())
    }

    pub(super) fn disconnect(
        &mut self,
        context: &mut Context<'_>,
        header: &Header,
    ) -> Result<(), Fault> {
        let connection = self.session(header.kind())?.connection;
        let outcome = context.shared.engine.disconnect(connection);
        self.end(context);
        context.reply(header, Reply::of(&outcome, Verb::Bare));
        Ok(())
    }

    /// Backs out what is not committed, and forgets the connection.
    pub fn end(&mut self, context: &mut Context<'_>) {
        let Some(session) = self.session.take() else { return };
        let (shared, connection) = (&mut *context.shared, session.connection);
        shared.engine.abort(connection);
        shared.places.remove(&connection);
        shared.connections.remove(&session.public_id);
        shared.inhibited.retain(|listener| listener.0 != connection);
        context.client.connections -= 1;
    }
}

fn admit(
    context: &mut Context<'_>,
    conn: &Conn,
    login: Option<&Login>,
) -> Result<ConnectionId, Reason> {
    let Context { shared, link, client } = context;
    let result = shared.engine.connect(&Connect {
        queue_manager: conn.queue_manager(),
        channel: link.terms.channel,
        credentials: login.map(|it| Credentials { user: &it.user, password: &it.password }),
        appl_name: conn.appl_name(),
        appl_type: conn.appl_type(),
    });
    let (channel, peer, name) = (client.id.0, client.peer.address, link.terms.channel);
    let Err(reason) = result else {
        tracing::info!(channel, %peer, %name, program = ?conn.appl_name(), "connected");
        return result;
    };
    let engine = &shared.engine;
    let checks_passwords = engine.channel(name).is_some_and(|it| engine.checks_passwords(it));
    let check = match (reason, login) {
        (Reason::Q_MGR_NAME_ERROR, _) => {
            format!("it wants {:?}, and this is {}", conn.queue_manager(), engine.name())
        }
        (Reason::NOT_AUTHORIZED, _) if !checks_passwords => "the channel is closed to it".into(),
        (Reason::NOT_AUTHORIZED, Some(login)) => {
            shared.admission.penalize(shared.now.instant, client, shared.limits.password_delay);
            format!("\"{}\" has another password, or none here", login.user.escape_ascii())
        }
        (Reason::NOT_AUTHORIZED, None) if link.terms.readable_passwords => {
            "the channel needs a user and password, and none came".into()
        }
        (Reason::NOT_AUTHORIZED, None) => HOW_TO_SEND_A_PASSWORD.into(),
        _ => "the queue manager takes no connection now".into(),
    };
    tracing::warn!(channel, %peer, %name, %reason, "MQCONN refused: {check}");
    result
}

/// `MQCT`, the end of the connection's id, the queue manager's identifier and the program.
fn new_tag(context: &Context<'_>, id: Id, conn: &Conn) -> Bytes<128> {
    let unique = id.0.last_chunk().map_or(0, |&end| u64::from_be_bytes(end));
    let (manager, program) = (context.shared.queue_manager_id(), conn.appl_name());
    let start = format!("MQCT{unique:016X}");
    let mut tag = [start.as_bytes(), manager.as_bytes(), program.as_bytes()].concat();
    context.link.dialect.encode_text(&mut tag);
    Bytes::new(&tag).unwrap_or_default()
}
