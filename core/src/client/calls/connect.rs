//! MQCONN with the negotiation before it, and MQDISC.

use crate::client::call::Phase;
use crate::client::link::{Opening, State};
use crate::client::time::{NEVER, Timer};
use crate::client::transaction::{Coordination, Effect};
use crate::client::{Call, Cause, Config, Credentials, HAS_CONVERSATIONS, Machine, Transport};
use crate::layout::{ByteOrder, Codec, Dialect, Reader, Text, Writer, pad};
use crate::mqi::{ApplType, ConnectOptions, Handle, Id, Name, Reason};
use crate::wire::{
    Action, Authentication, Capabilities2, Capabilities3, Conn, Control, Fcno, InitialData,
    MIN_SEGMENT_SIZE, Protection, Refused, SegmentType, SocketAction, UserId, level,
};

/// Negotiates the channel, says who we are, and connects.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Connect<'a> {
    config: &'a Config<'a>,
    /// Who answered, once the call is done. Keep the call between polls, so that this is filled in.
    pub peer: Peer,
}

/// The queue manager at the other end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Peer {
    /// Its name.
    pub name: Name,
    /// Tells it from others of that name.
    pub id: Text<48>,
    /// Its id for this connection.
    pub connection_id: Id,
}

/// Steps up to this one are proposals. A real server needs two.
const LAST_PROPOSAL: u8 = 3;
const IDENTIFY: u8 = 4;
const AUTHENTICATE: u8 = 5;
const CONNECT: u8 = 6;
const HANG_UP: u8 = 7;

/// IBM's Java client, at the release that first spoke level 17. A server may judge what a client
/// can do by it, and this is the one that real servers are known to accept.
const PRODUCT: Text<12> = Text::literal("MQJM09030500");

impl<'a> Connect<'a> {
    /// Connects as `config` says.
    #[inline(always)]
    pub fn new(config: &'a Config<'a>) -> Self {
        let unset = Text::from_padded([0; _]);
        Self { config, peer: Peer { name: unset, id: unset, connection_id: Id::NONE } }
    }

    /// The credentials, if they travel in a segment of their own. Outside TLS a current server
    /// wants those scrambled, in a way that is unpublished; so short ones go along with the user
    /// id, as in IBM's compatibility mode, and long ones need an older protocol level.
    #[inline(never)]
    fn separate_credentials(&self) -> Option<&Credentials<'a>> {
        self.config.credentials.as_ref().filter(|credentials| {
            let password = credentials.password.0;
            self.config.transport == Transport::Tls
                || credentials.user.len() > 12
                || password.len() > 12
                || matches!(password.last(), None | Some(b' '))
        })
    }

    /// Says whether connecting may go ahead.
    fn prepare(&mut self, machine: &mut Machine) -> bool {
        let (config, link) = (self.config, &mut machine.link);
        if link.state != State::New {
            machine.refuse(Reason::ALREADY_CONNECTED);
            return false;
        }
        link.enter(State::Connecting);
        // What IBM's client sends until the server has told its own.
        self.peer.id.fill(b"CANNED_DATA");
        link.timeouts = config.timeouts;
        link.terms.level = level::NEWEST;
        // IBM's client opens in big-endian.
        link.terms.dialect = Dialect { order: ByteOrder::Big, ..Dialect::CANONICAL };
        link.terms.capabilities = Capabilities3::SYNCHRONOUS_GET | Capabilities3::CONNECTION_TAGS;
        link.terms.segment_size = config.segment_size.max(MIN_SEGMENT_SIZE);
        link.terms.message_size = config.message_size;
        link.terms.heartbeat = config.heartbeat;
        #[cfg(feature = "conversations")]
        {
            link.terms.conversations = config.conversations;
        }
        machine.timers.set(Timer::Call, config.timeouts.connect);
        machine.timers.set(Timer::Heartbeat, NEVER);
        machine.timers.set(Timer::Wake, NEVER);
        if config.transport == Transport::Trusted && self.separate_credentials().is_some() {
            link.terms.level = level::PLAIN_PASSWORDS;
        }
        let is_unsafe = config.transport == Transport::Open && config.credentials.is_some();
        if is_unsafe {
            machine.break_off(Cause::UnsafeTransport);
        }
        !is_unsafe
    }

    fn propose(&self, machine: &mut Machine, body: &mut Writer<'_>) {
        machine.start_request(body, SegmentType::INITIAL_DATA);
        machine.add_control(Control::CONFIRM);
        let (config, terms) = (self.config, &mut machine.link.terms);
        if terms.level <= level::PLAIN_PASSWORDS {
            terms.capabilities -= Capabilities3::SYNCHRONOUS_GET;
        }
        let length = InitialData::len_at(terms.level);
        let mut id = InitialData::new();
        id.set_level(terms.level)
            .set_segment_size(terms.segment_size)
            .set_message_size(terms.message_size)
            .set_channel(config.channel)
            .set_ccsid(terms.dialect.ccsid)
            .set_queue_manager(config.queue_manager)
            .set_heartbeat(terms.heartbeat)
            .set_rest_length((length - InitialData::REST_OFFSET) as u16)
            .set_conversations(terms.conversations)
            .set_capabilities3(terms.capabilities)
            .set_process_id(config.process_id)
            .set_thread_id(1)
            .set_trace_id(1)
            .set_product(PRODUCT)
            .set_queue_manager_id(self.peer.id);
        // Outside TLS a client must offer scrambling, though we never have anything to scramble.
        if config.transport != Transport::Tls {
            id.set_protection(Protection::SCRAMBLED).set_second_protection(Protection::NONE);
        }
        body.prefix(&mut id, length);
    }

    fn consider(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        let mut id = InitialData::zeroed();
        body.prefix(&mut id, body.remaining().unwrap_or(0).min(InitialData::LEN));
        self.peer.name.fill(place!(id as InitialData.queue_manager));
        self.peer.id.fill(place!(id as InitialData.queue_manager_id));
        let (link, call) = (&mut machine.link, &mut machine.call);
        let terms = &mut link.terms;
        terms.dialect = body.dialect();
        terms.level = terms.level.min(id.level());
        // Data is streamed, so a larger segment than we proposed costs nothing.
        if id.refused().contains(Refused::SEGMENT_SIZE) || id.segment_size() < terms.segment_size {
            terms.segment_size = id.segment_size();
        }
        terms.message_size = terms.message_size.min(id.message_size());
        terms.heartbeat = id.heartbeat();
        if HAS_CONVERSATIONS {
            terms.conversations = terms.conversations.min(id.conversations());
            link.has_conversations = terms.conversations != 0;
            let has_spi = id.capabilities2().contains(Capabilities2::SPI_REQUESTS);
            link.opening = if has_spi { Opening::Unknown } else { Opening::Plain };
        }
        terms.capabilities &= id.capabilities3() - id.refused_capabilities3();

        let is_refused = machine.receiver.header().control().contains(Control::ERROR);
        let would_scramble =
            terms.level > level::PLAIN_PASSWORDS && id.protection() != Protection::NONE;
        if terms.level < level::PLAIN_PASSWORDS
            || terms.segment_size < MIN_SEGMENT_SIZE
            || (is_refused && call.step == LAST_PROPOSAL)
        {
            machine.break_off(Cause::NoAgreement);
        } else if is_refused {
            call.proceed(call.step + 1);
        } else if would_scramble && self.separate_credentials().is_some() {
            machine.break_off(Cause::UnsafeTransport);
        } else {
            call.proceed(IDENTIFY);
        }
    }

    fn identify(&self, machine: &mut Machine, body: &mut Writer<'_>) {
        machine.start_request(body, SegmentType::USERID_DATA);
        machine.call.after_sending = Phase::Ready;
        machine.call.step = CONNECT;
        let mut id = UserId::new();
        let mut user = self.config.user.as_bytes();
        if self.separate_credentials().is_some() {
            machine.call.step = AUTHENTICATE;
        } else if let Some(credentials) = &self.config.credentials {
            user = credentials.user.as_bytes();
            pad(place!(id as UserId.password), credentials.password.0);
        }
        pad(place!(id as UserId.user), user);
        let short = place!(id as UserId.short_user);
        pad(short, user);
        short.make_ascii_uppercase();
        body.put_structure(&id);
    }

    fn authenticate(&self, machine: &mut Machine, body: &mut Writer<'_>) {
        let Some(Credentials { user, password }) = &self.config.credentials else { return };
        machine.start_request(body, SegmentType::CONAUTH_INFO);
        machine.call.expects = SegmentType::STATUS;
        let (user_len, password_len) = (user.len() as u32, password.0.len() as u32);
        let mut head = Authentication::new();
        head.set_user_room(user_len).set_user_length(user_len);
        head.set_password_room(password_len).set_password_length(password_len);
        body.prefix(&mut head, Authentication::len_at(machine.link.terms.level));
        body.put_text(user.as_bytes());
        body.put_text(password.0);
    }

    #[inline(never)]
    fn write_conn(&self, machine: &mut Machine, body: &mut Writer<'_>) {
        machine.start_call(body, SegmentType::MQCONN, Handle::NONE, 0);
        let level = machine.link.terms.level;
        let mut conn = Conn::new();
        conn.set_queue_manager(self.config.queue_manager)
            .set_appl_name(self.config.application)
            .set_appl_type(ApplType::JAVA);
        if level >= level::CONNECTION_TAGS {
            conn.set_options(ConnectOptions::GENERATE_CONN_TAG);
        }
        body.put_structure(&conn);
        let (version, length) = Fcno::version_and_len_at(level);
        body.prefix(Fcno::new().set_version(version).set_unknown2(-1), length);
    }

    /// The steps before MQCONN. It and `write_conn` stay apart, or their structures would all be on
    /// the stack at once.
    #[inline(never)]
    fn negotiate(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.call.step == 0 && !self.prepare(machine) {
            return;
        }
        match machine.call.step {
            ..=LAST_PROPOSAL => self.propose(machine, body),
            IDENTIFY => self.identify(machine, body),
            _ => self.authenticate(machine, body),
        }
    }
}

impl Call for Connect<'_> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        match machine.call.step {
            ..CONNECT => self.negotiate(machine, body),
            CONNECT => self.write_conn(machine, body),
            _ => hang_up(machine, body),
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        match machine.call.step {
            ..=LAST_PROPOSAL => self.consider(machine, body),
            AUTHENTICATE => machine.call.proceed(CONNECT),
            _ if machine.call.succeeded() => {
                body.take(Conn::LEN + Fcno::CONNECTION_ID_OFFSET);
                body.array("connection_id", &mut self.peer.connection_id.0);
                if body.finish().is_ok() {
                    machine.link.enter(State::Connected);
                    machine.timers.set(Timer::Heartbeat, machine.link.heartbeat_interval());
                }
            }
            _ => machine.call.proceed(HANG_UP),
        }
    }
}

/// MQDISC, which **commits** an open unit of work, and then the end of the channel.
///
/// If the unit of work cannot be committed whole, it closes the connection instead, so that the
/// queue manager backs out, and fails with 2003.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Disconnect;

impl Call for Disconnect {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.call.step == HANG_UP {
            hang_up(machine, body);
        } else if machine.must_back_out() || machine.coordination() == Coordination::Active {
            machine.call.fail_incomplete();
            machine.break_off(Cause::Incomplete);
        } else {
            machine.start_commit(body, SegmentType::MQDISC);
        }
    }

    fn reply(&mut self, machine: &mut Machine, _: &mut Reader<'_>) {
        machine.call.proceed(HANG_UP);
    }
}

/// Ends the channel. Nothing answers this.
pub(super) fn hang_up(machine: &mut Machine, body: &mut Writer<'_>) {
    if machine.link.is_shared() {
        machine.start_request(body, SegmentType::SOCKET_ACTION);
        body.put_structure(SocketAction::new().set_action(Action::END_CONVERSATION));
    } else {
        machine.start_request(body, SegmentType::STATUS);
    }
    machine.add_control(Control::CLOSE);
    machine.call.effect = Effect::None;
    machine.call.after_sending = Phase::Finished;
}
