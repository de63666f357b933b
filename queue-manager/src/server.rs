//! A queue manager that listens on TCP, on a thread of its own.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fmt, io};

use mqlet_core::layout::TextError;
use mqlet_core::mqi::{Name, ObjectType};

use crate::channel::{Channels, Limits, Now};
use crate::engine::{AdminError, Config, Engine, Timestamp};
use crate::listener::{Command, Listener, Remote};
use crate::objects::attributes::{CHANNEL_MAXMSGL, HBINT, MAXMSGL, QMGR_MAXMSGL, SHARECNV};
use crate::objects::{Attribute, Password, Value};
use crate::store::{DiskStore, NoStore, Store, StoreError};

type Cause = Box<dyn Error + Send + Sync>;
type Start = dyn FnOnce(Config, Timestamp) -> Result<Engine, StoreError> + Send;
type Setup = dyn FnOnce(&mut Engine) -> Result<(), Cause> + Send;

/// A running queue manager. Dropping it ends it at once, and backs out what is not committed.
///
/// ```
/// let server = mqlet_qmgr::Server::in_memory()?;
/// assert!(server.address().ip().is_loopback());
/// # Ok::<(), mqlet_qmgr::ServerError>(())
/// ```
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    remote: Remote,
    thread: Option<JoinHandle<Result<(), ServerError>>>,
}

/// Ends a [`Server`] from another thread, such as the one that handles signals.
#[derive(Clone, Debug)]
pub struct Stopper(Remote);

/// The settings of a [`Server`]. Unless told otherwise, it keeps nothing on disk, listens on a
/// free port of loopback, and has the objects of IBM's developer container.
#[must_use]
pub struct Builder {
    name: Option<String>,
    address: SocketAddr,
    config: Config,
    limits: Limits,
    start: Box<Start>,
    setups: Vec<Box<Setup>>,
    #[cfg(feature = "tls")]
    tls: TlsOptions,
}

#[cfg(feature = "tls")]
#[derive(Default)]
struct TlsOptions {
    keys: Option<mqlet_tls::KeyFiles>,
    allows_plain: bool,
}

/// Why a server did not start, or could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// The name is not one that a queue manager can have.
    #[error("{0:?} cannot name a queue manager: {1}")]
    Name(String, TextError),
    /// Other machines could connect, and would need no password.
    #[error(
        "other machines can reach {0}, so it needs a password for the user app: set one \
         (MQ_APP_PASSWORD), or listen on 127.0.0.1"
    )]
    Unprotected(SocketAddr),
    /// The address cannot be listened on.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// Its certificate, its key or the CA file cannot be used.
    #[cfg(feature = "tls")]
    #[error(transparent)]
    Tls(#[from] mqlet_tls::Error),
    /// The store cannot be opened, or has failed so that only a restart tells what it holds.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A change to the definitions was refused.
    #[error("{0}")]
    Setup(Cause),
    /// The operating system refused a thread, or to wait for sockets.
    #[error("the listener failed: {0}")]
    Io(io::Error),
    /// The server is no longer running.
    #[error("the queue manager has ended")]
    Ended,
}

impl Server {
    /// Starts `QM1` on a free port of loopback, with no passwords and nothing on disk.
    pub fn in_memory() -> Result<Self, ServerError> {
        Self::builder().start()
    }

    /// The settings of [`in_memory`](Self::in_memory), to change.
    pub fn builder() -> Builder {
        Builder {
            name: None,
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            // The keys of a `RandomState` come from the system's randomness.
            config: Config::new(RandomState::new().hash_one(())),
            limits: Limits::default(),
            start: Box::new(|config, now| Engine::start(config, NoStore, now)),
            setups: Vec::new(),
            #[cfg(feature = "tls")]
            tls: TlsOptions::default(),
        }
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Runs `work` on the queue manager, between two of its clients' calls.
    pub fn with_engine<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Engine) -> T + Send + 'static,
    ) -> Result<T, ServerError> {
        let (sender, result) = mpsc::channel();
        let run =
            move |channels: &mut Channels, now| _ = sender.send(work(channels.engine_mut(now)));
        self.remote.send(Command::Run(Box::new(run)));
        result.recv().or(Err(ServerError::Ended))
    }

    /// What another thread needs to end it.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.remote.clone())
    }

    /// Ends it as [`Stopper::stop`] does, and waits until the store is closed.
    pub fn shut_down(self, grace: Duration) -> Result<(), ServerError> {
        self.stopper().stop(grace);
        self.wait()
    }

    /// Waits until a [`Stopper`] has ended it, or it fails.
    pub fn wait(mut self) -> Result<(), ServerError> {
        let thread = self.thread.take().ok_or(ServerError::Ended)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let Some(thread) = self.thread.take() else { return };
        self.stopper().stop(Duration::ZERO);
        if let Ok(Err(error)) = thread.join() {
            tracing::error!(%error, "the queue manager had failed");
        }
    }
}

impl Stopper {
    /// Refuses new clients, and fails the calls that say `FAIL_IF_QUIESCING`. The server ends when
    /// its last client has left, or after `grace`. A second call can only bring that nearer.
    pub fn stop(&self, grace: Duration) {
        self.0.send(Command::Stop(grace));
    }
}

impl Builder {
    /// The queue manager's name. Without one it keeps the name in its folder, or is `QM1`.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Where to listen; port 0 takes a free one. Any address but loopback needs an
    /// [`app_password`](Self::app_password).
    pub fn address(self, address: impl Into<SocketAddr>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// Keeps definitions and persistent messages in this folder, which is made if need be.
    pub fn data_folder(self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        let start = move |config, now| Engine::start(config, DiskStore::open(folder)?, now);
        Self { start: Box::new(start), ..self }
    }

    /// Keeps them in a store of the caller's.
    pub fn store(self, store: impl Store + 'static) -> Self {
        Self { start: Box::new(|config, now| Engine::start(config, store, now)), ..self }
    }

    /// Makes every channel check passwords, and sets that of `app`. An empty one sets none.
    pub fn app_password(mut self, password: impl Into<Vec<u8>>) -> Self {
        self.config.app_password = unless_empty(password.into());
        self
    }

    /// Opens `DEV.ADMIN.SVRCONN` to `admin` with this password. An empty one leaves it closed.
    pub fn admin_password(mut self, password: impl Into<Vec<u8>>) -> Self {
        self.config.admin_password = unless_empty(password.into());
        self
    }

    /// Gives it a certificate, after which every channel needs TLS. The CA file vouches for
    /// clients' certificates, which a channel demands by `SSLCAUTH` or `SSLPEER`.
    #[cfg(feature = "tls")]
    pub fn tls(mut self, keys: mqlet_tls::KeyFiles) -> Self {
        self.tls.keys = Some(keys);
        self
    }

    /// Keeps the channels with a blank `SSLCIPH` on plain TCP, even with a certificate.
    #[cfg(feature = "tls")]
    pub fn allow_plain(mut self) -> Self {
        self.tls.allows_plain = true;
        self
    }

    /// Changes the limits on each client.
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.limits);
        self
    }

    /// Sets `SHARECNV` of every channel.
    pub fn sharing_conversations(self, count: u32) -> Self {
        self.set_all(ObjectType::CHANNEL, SHARECNV, count)
    }

    /// Sets `HBINT` of every channel.
    pub fn heartbeat_seconds(self, seconds: u32) -> Self {
        self.set_all(ObjectType::CHANNEL, HBINT, seconds)
    }

    /// Sets `MAXMSGL` of the queue manager and of every channel and queue: 32 KiB to 100 MiB.
    pub fn max_message_length(self, bytes: u32) -> Self {
        self.set_all(ObjectType::Q_MGR, QMGR_MAXMSGL, bytes)
            .set_all(ObjectType::CHANNEL, CHANNEL_MAXMSGL, bytes)
            .set_all(ObjectType::Q, MAXMSGL, bytes)
    }

    /// Runs an MQSC script before the first client can connect, and logs what it has to say. A
    /// mistake in it stops the start.
    pub fn mqsc(self, script: impl Into<Vec<u8>>) -> Self {
        let script = script.into();
        self.setup(move |engine| {
            crate::mqsc::run(engine, &script).map(|report| {
                report.notes.iter().for_each(|note| tracing::warn!("MQSC {note}"));
                report.displayed.iter().for_each(|shown| tracing::info!("MQSC {shown}"));
            })
        })
    }

    /// Runs `setup` before the first client can connect, after the changes asked for so far.
    pub fn setup<E: Into<Cause>>(
        mut self,
        setup: impl FnOnce(&mut Engine) -> Result<(), E> + Send + 'static,
    ) -> Self {
        self.setups.push(Box::new(|engine| setup(engine).map_err(Into::into)));
        self
    }

    fn set_all(self, object_type: ObjectType, attribute: &'static Attribute, value: u32) -> Self {
        let values = [(attribute, Value::Int(value.cast_signed()))];
        self.setup(move |engine| -> Result<(), AdminError> {
            let all = engine.objects(object_type).map(|object| (object.kind, object.name));
            let all: Vec<_> = all.filter(|(kind, _)| attribute.kinds.contains(kind)).collect();
            all.into_iter().try_for_each(|(kind, name)| engine.alter(kind, name, &values, false))
        })
    }

    /// Starts it. Clients can connect as soon as this returns.
    pub fn start(self) -> Result<Server, ServerError> {
        let Self { name, address, mut config, limits, start, setups, .. } = self;
        #[cfg(feature = "tls")]
        let acceptor = self.tls.keys.as_ref().map(mqlet_tls::Acceptor::new).transpose()?;
        #[cfg(feature = "tls")]
        let limits = match acceptor {
            Some(_) if !self.tls.allows_plain => Limits { requires_tls: true, ..limits },
            _ => limits,
        };
        if !address.ip().to_canonical().is_loopback() && config.app_password.is_none() {
            return Err(ServerError::Unprotected(address));
        }
        let checked = |name: String| Name::name(&name).map_err(|why| ServerError::Name(name, why));
        config.name = name.map(checked).transpose()?;
        let now = Now::from_clocks();
        let mut engine = start(config, now.wall)?;
        setups.into_iter().try_for_each(|setup| setup(&mut engine)).map_err(ServerError::Setup)?;

        let mut channels = Channels::new(engine, limits, now);
        channels.flush(now)?;
        let cannot_listen = |error| ServerError::Listen(address, error);
        let listener = Listener::bind(address, channels).map_err(cannot_listen)?;
        #[cfg(feature = "tls")]
        let listener = listener.with_tls(acceptor);
        let (address, remote) = (listener.address().map_err(cannot_listen)?, listener.remote());
        // Its logs go where those of the code that starts it go.
        let logs = tracing::dispatcher::get_default(Clone::clone);
        let run = move || tracing::dispatcher::with_default(&logs, || listener.run());
        let thread = thread::Builder::new().name("mqlet-qmgr".into()).spawn(run);
        Ok(Server { address, remote, thread: Some(thread.map_err(ServerError::Io)?) })
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Builder");
        fields.field("name", &self.name).field("address", &self.address).finish_non_exhaustive()
    }
}

fn unless_empty(password: Vec<u8>) -> Option<Password> {
    (!password.is_empty()).then(|| Password::new(password))
}
