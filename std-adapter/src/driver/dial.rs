//! Connecting: along the list of endpoints, each within the connect timer.

use std::fmt;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use mqlet_core::client::{Cause, Connect, Peer};
use mqlet_core::mqi::{Name, Reason};
use mqlet_core::wire::StatusCode;
use socket2::{Domain, Type};

use super::stream::Stream;
use super::tls::Tls;
use super::{Arguments, Driver, Socket};
use crate::settings::{Endpoint, Settings};
use crate::{Error, Result};

/// The steps of connecting, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ConnectStep {
    /// Looking up the host's name.
    Name,
    /// Making the TCP connection.
    Tcp,
    /// The TLS handshake.
    Tls,
    /// Agreeing on the channel's terms.
    Channel,
    /// MQCONN: the user, the password and the queue manager's name.
    User,
}

/// How connecting to one endpoint failed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// What was tried.
    pub endpoint: Endpoint,
    /// The step that failed.
    pub step: ConnectStep,
    /// Why.
    pub error: Error,
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, channel {}", self.endpoint, self.endpoint.channel)?;
        if !self.endpoint.queue_manager.is_blank() {
            write!(f, ", queue manager {}", self.endpoint.queue_manager)?;
        }
        write!(f, ": {}", self.error.detail())
    }
}

impl<S: Socket> Driver<S> {
    /// Connects to the first endpoint that answers, as the queue manager `wanted` if there is one.
    pub async fn dial(
        &mut self,
        settings: &Settings,
        wanted: Option<&Peer>,
    ) -> Result<(Peer, usize)> {
        let mut attempts = Vec::new();
        for (index, endpoint) in settings.endpoints.iter().enumerate() {
            let mut step = ConnectStep::Name;
            let error = match self.dial_one(settings, endpoint, &mut step).await {
                Ok(peer) if wanted.is_none_or(|wanted| wanted.id == peer.id) => {
                    tracing::info!(%endpoint, queue_manager = %peer.name, "connected");
                    return Ok((peer, index));
                }
                Ok(peer) => {
                    self.connection.broken();
                    self.close_if_ended();
                    step = ConnectStep::User;
                    let detail = format_args!("it is another queue manager, {}", peer.id);
                    Error::new(Reason::RECONNECT_QMID_MISMATCH, Cause::Refused, detail)
                }
                Err(error) => error,
            };
            tracing::debug!(%endpoint, ?step, %error, "cannot connect");
            // More tries with the same password could lock the account.
            let is_final = error.reason() == Reason::NOT_AUTHORIZED;
            attempts.push(Attempt { endpoint: endpoint.clone(), step, error });
            if is_final {
                break;
            }
        }
        Err(summary(attempts, &settings.user))
    }

    async fn dial_one(
        &mut self,
        settings: &Settings,
        endpoint: &Endpoint,
        step: &mut ConnectStep,
    ) -> Result<Peer> {
        let until = Instant::now() + Duration::from_millis(settings.timeouts.connect.into());
        let addresses = match endpoint.host.parse() {
            Ok(ip) => vec![SocketAddr::new(ip, endpoint.port)],
            Err(_) => {
                let (resolver, host, port) = (self.resolver, endpoint.host.clone(), endpoint.port);
                let answer = S::outwait(move || resolver(&host, port), until).await;
                let late = || unreachable("looking up the host's name timed out");
                answer.map_err(unreachable)?.ok_or_else(late)?.map_err(unreachable)?
            }
        };
        *step = ConnectStep::Tcp;
        let (socket, address) =
            reach::<S>(&addresses, settings.local_address, until).await.map_err(unreachable)?;

        *step = ConnectStep::Tls;
        let tls = endpoint.tls.as_ref().map(|terms| Tls::new(terms, endpoint)).transpose()?;
        let stream =
            Stream::new(socket, tls, until).await.map_err(|error| Tls::in_handshake(&error))?;

        *step = ConnectStep::Channel;
        let mut config = settings.config(endpoint, address.ip());
        config.timeouts.connect = super::remaining(until).as_millis() as u32;
        self.connection.reset();
        (self.stream, self.failure) = (Some(stream), None);
        let mut connect = Connect::new(&config);
        let result = self.run(&mut connect, Arguments::Borrowed).await;
        // In TLS 1.3 the server judges our certificate after the handshake has ended for us.
        if let Some(error) = self.failure.as_ref().and_then(Tls::in_stream) {
            *step = ConnectStep::Tls;
            return Err(error);
        }
        if result.as_ref().is_err_and(|error| error.cause() == Cause::Refused) {
            *step = ConnectStep::User;
        }
        result.map(|_| connect.peer).map_err(|error| explain_tls_status(error, endpoint))
    }
}

/// Tries a host's addresses in turn. Each gets its share of the time, so that one that swallows
/// packets does not hide the rest.
async fn reach<S: Socket>(
    addresses: &[SocketAddr],
    from: Option<SocketAddr>,
    until: Instant,
) -> io::Result<(S, SocketAddr)> {
    let mut failure = io::Error::other("the name has no address");
    for (tried, &address) in addresses.iter().enumerate() {
        let now = Instant::now();
        let share = until.saturating_duration_since(now) / (addresses.len() - tried) as u32;
        match S::connect(address, from, now + share).await {
            Ok(socket) => return Ok((socket, address)),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// A socket that is ready to connect `to`.
pub(crate) fn new_socket(to: SocketAddr, from: Option<SocketAddr>) -> io::Result<socket2::Socket> {
    let socket = socket2::Socket::new(Domain::for_address(to), Type::STREAM, None)?;
    socket.set_tcp_nodelay(true)?;
    // Finds a dead peer where heartbeats are off.
    socket.set_keepalive(true)?;
    if let Some(mut from) = from {
        if from.ip().is_unspecified() {
            from.set_ip(match to {
                SocketAddr::V4(_) => IpAddr::V4(Ipv4Addr::UNSPECIFIED),
                SocketAddr::V6(_) => IpAddr::V6(Ipv6Addr::UNSPECIFIED),
            });
        }
        // A fixed port must be free again at once. On Windows it is, and this option steals ports.
        socket.set_reuse_address(!cfg!(windows))?;
        socket.bind(&from.into()).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot use the local address {from}: {error}"))
        })?;
    }
    Ok(socket)
}

/// Says what a server means by refusing a channel over its TLS attributes.
fn explain_tls_status(error: Error, endpoint: &Endpoint) -> Error {
    let Cause::Status(code) = error.cause() else { return error };
    let detail = match code {
        StatusCode::CIPHER_SPEC if endpoint.tls.is_none() => {
            "the channel needs TLS, and the client has it off"
        }
        StatusCode::CIPHER_SPEC => {
            "the channel's SSLCIPH is blank, or does not allow the cipher that was agreed; \
             give the client the same cipher spec"
        }
        StatusCode::CLIENT_CERTIFICATE => {
            "the channel needs a client certificate; give a key store"
        }
        StatusCode::PEER_NAME => "the channel's SSLPEER does not match our certificate",
        _ => return error,
    };
    error.explained(detail)
}

pub(super) fn unreachable(error: impl fmt::Display) -> Error {
    Error::new(Reason::HOST_NOT_AVAILABLE, Cause::Transport, error)
}

/// Names every attempt, under the reason of the one that got furthest.
fn summary(attempts: Vec<Attempt>, user: &str) -> Error {
    let (reason, cause) = match attempts.iter().max_by_key(|attempt| attempt.step) {
        Some(Attempt { error, .. }) => (error.reason(), error.cause()),
        None => (Reason::HOST_NOT_AVAILABLE, Cause::Misuse),
    };
    let list: Vec<_> = attempts.iter().map(Attempt::to_string).collect();
    let who = if user.is_empty() { "with no user".into() } else { format!("as user {user:?}") };
    Error::new(reason, cause, format_args!("{who} to {}", list.join("; to ")))
        .during("connect", Name::BLANK)
        .with_attempts(attempts)
}
