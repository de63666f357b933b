//! The values that a program gives, which win over all others.

use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use super::values::Values;
use super::{Environment, Setting, Settings, SettingsError, Source, resolve};

/// Collects a program's own settings. They are checked when [`resolve`](Self::resolve) adds the
/// rest.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SettingsBuilder {
    values: Values,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($value:ident: $type:ty) => $setting:ident = $text:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $value: $type) -> Self {
            self.set(Setting::$setting, $text)
        }
    )*};
}

impl SettingsBuilder {
    /// Fills in what is not set from this process's environment and the files that it names.
    pub fn resolve(&self) -> Result<Settings, SettingsError> {
        self.resolve_in(&Environment::process())
    }

    /// Fills in what is not set from `environment` and the files that it names.
    pub fn resolve_in(&self, environment: &Environment) -> Result<Settings, SettingsError> {
        resolve::resolve(&self.values, environment)
    }

    /// Fills in what is not set with defaults, whatever the environment says.
    pub fn build(&self) -> Result<Settings, SettingsError> {
        self.resolve_in(&Environment::empty())
    }

    /// Sets anything, spelt as in its environment variable. The other setters call this.
    pub fn set(mut self, setting: Setting, value: impl ToString) -> Self {
        self.values.set(setting, &value.to_string(), &Source::Program);
        self
    }

    setters! {
        /// Where to connect: `host(port)`, `host:port` or `host`, or several with commas between.
        /// A [`SocketAddr`] will do.
        server(names: impl ToString) => Server = names;
        /// A JSON client channel definition table, as a path or a `file:` URL.
        ccdt(path: impl AsRef<Path>) => Ccdt = path.as_ref().display();
        /// The server-connection channel. The default is `DEV.APP.SVRCONN`.
        channel(name: impl ToString) => Channel = name;
        /// The queue manager wanted. Blank, or a name after `*`, takes whichever answers.
        queue_manager(name: impl ToString) => QueueManager = name;
        /// The user to connect as.
        user(name: impl ToString) => User = name;
        /// That user's password.
        password(password: impl ToString) => Password = password;
        /// Lets the password cross a network unencrypted.
        allow_password_without_tls(allow: bool) => AllowPasswordWithoutTls = allow;
        /// The limit on connecting to one endpoint, from looking up its name to MQCONN's reply.
        connect_timeout(limit: Duration) => ConnectTimeout = limit.as_secs_f64();
        /// The limit on waiting for a reply, beyond any wait that the call asked for.
        request_timeout(limit: Duration) => RequestTimeout = limit.as_secs_f64();
        /// The limit on silence in the middle of a reply.
        segment_timeout(limit: Duration) => SegmentTimeout = limit.as_secs_f64();
        /// The longest wait asked of one MQGET, on a channel without conversations.
        get_slice(slice: Duration) => GetSlice = slice.as_secs_f64();
        /// The longest segment to propose.
        segment_size(bytes: u32) => SegmentSize = bytes;
        /// The longest message to propose.
        message_size(bytes: u32) => MessageSize = bytes;
        /// The heartbeat interval to propose. The larger of this and the channel's wins, and 0
        /// turns heartbeats off.
        heartbeat(seconds: u32) => Heartbeat = seconds;
        /// How many conversations to propose. 0 forces the older, unshared flows.
        conversations(count: u32) => Conversations = count;
        /// The program's name, as administrators see it. The default is its file's name.
        application(name: impl ToString) => Application = name;
        /// Whether to reconnect after a break.
        reconnect(reconnect: bool) => Reconnect = reconnect;
        /// How long to keep trying to reconnect.
        reconnect_timeout(limit: Duration) => ReconnectTimeout = limit.as_secs_f64();
        /// Turns TLS on or off. Any of the next six setters also turns it on.
        tls(on: bool) => Tls = on;
        /// The ciphers to offer, by IBM's name. The default is `ANY_TLS12_OR_HIGHER`.
        cipher_spec(name: impl ToString) => CipherSpec = name;
        /// The certificates to trust, in place of the system's: PEM, DER or PKCS#12.
        ca_file(path: impl AsRef<Path>) => CaFile = path.as_ref().display();
        /// The client's certificate, chain and key: PEM or PKCS#12.
        key_store(path: impl AsRef<Path>) => KeyStore = path.as_ref().display();
        /// The client's key, if the key store lacks it.
        key_file(path: impl AsRef<Path>) => KeyFile = path.as_ref().display();
        /// What the subject of the server's certificate must match, as `SSLPEER` spells it.
        peer_name(pattern: impl ToString) => PeerName = pattern;
        /// The name that the server's certificate must bear, if not the host's.
        server_name(name: impl ToString) => ServerName = name;
        /// The password of a PKCS#12 file or an encrypted key.
        key_store_password(password: impl ToString) => KeyStorePassword = password;
        /// Picks one of several keys in a PKCS#12 store.
        certificate_label(label: impl ToString) => CertificateLabel = label;
        /// Names the host in SNI, as routers need, and not the channel.
        sni_is_host(host: bool) => Sni = if host { "HOSTNAME" } else { "CHANNEL" };
    }

    /// The waits between rounds of reconnecting: each a delay, and the most to add at random. The
    /// last one repeats.
    pub fn reconnect_delays(self, delays: &[(Duration, Duration)]) -> Self {
        let pair = |(delay, extra): &(Duration, Duration)| {
            format!("({},{})", delay.as_millis(), extra.as_millis())
        };
        self.set(Setting::ReconnectDelays, delays.iter().map(pair).collect::<String>())
    }

    /// Turns the API trace on, with its files in `folder`.
    pub fn trace(self, folder: impl AsRef<Path>) -> Self {
        self.set(Setting::Trace, true).set(Setting::TraceFolder, folder.as_ref().display())
    }

    /// The address to connect from. Port 0 lets the system pick one.
    pub fn local_address(self, address: SocketAddr) -> Self {
        self.set(Setting::LocalHost, address.ip()).set(Setting::LocalPort, address.port())
    }
}
