//! Who is let onto a channel, and how soon a password may be tried again.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use mqlet_core::layout::{Dialect, Text};
use mqlet_core::mqi::ChannelName;
use mqlet_core::wire::{Partial, UserId};

use super::fault::Fault;
use super::negotiation::Offer;
use super::{ChannelId, Peer, Shared, security};
use crate::objects::attributes::{CHANNEL_MAXMSGL, HBINT, MAXINST, MAXINSTC, QMID, SHARECNV};

/// A user and password, in the canonical character set. `Debug` shows neither.
#[derive(Clone)]
pub(super) struct Login {
    pub user: Vec<u8>,
    pub password: Vec<u8>,
}

impl Login {
    pub fn new(user: &[u8], password: &[u8], dialect: Dialect) -> Self {
        let mut login = Self { user: user.to_vec(), password: password.to_vec() };
        dialect.decode_text(&mut login.user);
        dialect.decode_text(&mut login.password);
        login.user.truncate(login.user.trim_ascii_end().len());
        login
    }
}

impl std::fmt::Debug for Login {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("(hidden)")
    }
}

/// What is known of the program at the other end of a socket.
#[derive(Debug)]
pub(super) struct Client {
    pub id: ChannelId,
    pub peer: Peer,
    /// What its TLS handshake settled.
    #[cfg(feature = "tls")]
    pub session: Option<mqlet_tls::Session>,
    /// From USERID_DATA, in compatibility mode. It serves each conversation that sends no other.
    pub login: Option<Login>,
    /// How many of its conversations are connected.
    pub connections: usize,
    /// Whether it has sent a wrong password.
    has_failed: bool,
    /// The channel that it counts as an instance of.
    instance_of: Option<ChannelName>,
}

impl Client {
    pub fn new(id: ChannelId, peer: Peer) -> Self {
        Self {
            id,
            peer,
            #[cfg(feature = "tls")]
            session: None,
            login: None,
            connections: 0,
            has_failed: false,
            instance_of: None,
        }
    }

    pub fn identify(&mut self, user: &Partial<UserId>) -> Result<(), Fault> {
        let Partial { value, length } = user;
        require!(*length == UserId::LEN, BAD_LENGTH, "USERID_DATA has only {length} bytes");
        let (long, short, password) = (value.user(), value.short_user(), value.password().0);
        let name = if long.is_blank() { short.as_bytes() } else { long.as_bytes() };
        let login = || Login::new(name, password.as_bytes(), Dialect::CANONICAL);
        self.login = (!password.is_blank()).then(login);
        Ok(())
    }

    fn address(&self) -> IpAddr {
        self.peer.address.ip().to_canonical()
    }

    /// What shares its tries at a password. One host may use any address of its IPv6 network.
    fn origin(&self) -> IpAddr {
        match self.address() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }

    /// What it counts toward: its channel's instances in all, and those from its address.
    fn tallies(&self, channel: ChannelName) -> [(ChannelName, Option<IpAddr>); 2] {
        [(channel, None), (channel, Some(self.address()))]
    }
}

#[derive(Debug, Default)]
pub(super) struct Admission {
    instances: BTreeMap<(ChannelName, Option<IpAddr>), i32>,
    /// When each origin last sent a wrong password.
    failures: BTreeMap<IpAddr, Instant>,
}

impl Admission {
    pub fn enter(&mut self, client: &mut Client, channel: ChannelName) {
        client.instance_of = Some(channel);
        for tally in client.tallies(channel) {
            *self.instances.entry(tally).or_default() += 1;
        }
    }

    pub fn leave(&mut self, client: &mut Client) {
        let Some(channel) = client.instance_of.take() else { return };
        for tally in client.tallies(channel) {
            if let Some(count @ 2..) = self.instances.remove(&tally) {
                self.instances.insert(tally, count - 1);
            }
        }
    }

    /// Until when the client's MQCONN must wait. It holds for every socket of an address, so
    /// that opening many gives no more tries. One that has itself failed waits twice as long, or it
    /// could take every turn.
    pub fn delay(&self, now: Instant, client: &Client, pause: Duration) -> Option<Instant> {
        let pause = if client.has_failed { pause.saturating_mul(2) } else { pause };
        self.failures.get(&client.origin())?.checked_add(pause).filter(|&at| at > now)
    }

    pub fn penalize(&mut self, now: Instant, client: &mut Client, pause: Duration) {
        self.failures.retain(|_, at| now - *at < pause.saturating_mul(2));
        self.failures.insert(client.origin(), now);
        client.has_failed = true;
    }
}

impl Shared {
    /// What the definitions let this client have on the channel that it names.
    pub fn offer(&self, client: &Client, name: ChannelName) -> Result<Offer, Fault> {
        require!(!self.is_quiescing, QUEUE_MANAGER_ENDING, "the queue manager is ending");
        let engine = &self.engine;
        let channel = engine.channel(name);
        let channel = channel.ok_or_else(|| fault!(NO_SUCH_CHANNEL, "no channel {name:?}"))?;
        let is_encrypted = client.peer.is_encrypted;
        security::check(client, channel, self.limits.requires_tls)?;
        for (tally, limit) in client.tallies(name).iter().zip([MAXINST, MAXINSTC]) {
            let (count, most) = (self.admission.instances.get(tally), channel.int(limit));
            let has_room = count.copied().unwrap_or(0) < most;
            require!(has_room, CHANNEL_UNAVAILABLE, "{name} is at {}({most})", limit.keyword);
        }
        let number = |attribute| channel.int(attribute).cast_unsigned();
        Ok(Offer {
            queue_manager: engine.name(),
            queue_manager_id: self.queue_manager_id(),
            message_size: number(CHANNEL_MAXMSGL),
            heartbeat: number(HBINT),
            conversations: number(SHARECNV).min(self.limits.conversations),
            checks_passwords: engine.checks_passwords(channel),
            is_encrypted,
            serial: client.id.0 as u32,
        })
    }

    pub fn queue_manager_id(&self) -> Text<48> {
        Text::from_field(self.engine.queue_manager().text(QMID).as_bytes())
    }
}
