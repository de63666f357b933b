//! Where to connect and how, gathered from the program, the environment and the usual files.
//!
//! ```
//! use mqlet::settings::{Environment, Settings};
//!
//! let environment = Environment::empty().with("MQSERVER", "APP.SVRCONN/TCP/a(1415),b");
//! let settings = Settings::builder().queue_manager("QM1").resolve_in(&environment)?;
//! assert_eq!(settings.endpoints[1].to_string(), "b(1414)");
//! # Ok::<(), mqlet::settings::SettingsError>(())
//! ```

mod builder;
mod ccdt;
mod conname;
mod environment;
mod error;
mod file;
mod ini;
mod reconnect;
mod resolve;
mod sources;
#[cfg(test)]
mod tests;
mod tls;
mod tp1;
mod values;

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use mqlet_core::client::{Config, Credentials, Timeouts, Transport};
use mqlet_core::layout::Text;
use mqlet_core::mqi::{ChannelName, Name};

pub use builder::SettingsBuilder;
pub use environment::Environment;
pub use error::SettingsError;
pub use reconnect::Reconnect;
pub use tls::TlsSettings;
pub use values::{Choice, Setting, Source};

/// Everything that a client needs to connect, checked. [`Settings::builder`] makes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The places to try, in order. Never empty.
    pub endpoints: Vec<Endpoint>,
    /// The user to connect as: the one that was named, else the one that runs the program.
    pub user: String,
    /// That user's password.
    pub password: Option<Password>,
    /// Whether a password may cross a network outside TLS. Loopback needs no such leave.
    pub allow_password_without_tls: bool,
    /// The address to connect from. An unspecified address, of either family, fixes only the port.
    pub local_address: Option<SocketAddr>,
    /// The timers. `connect` bounds the whole of one endpoint's attempt.
    pub timeouts: Timeouts,
    /// The longest segment to propose.
    pub segment_size: u32,
    /// The program's name, as administrators see it.
    pub application: Text<28>,
    /// How to reconnect after a break, if at all.
    pub reconnect: Option<Reconnect>,
    /// The API trace, if it is on.
    pub trace: Option<TraceSettings>,
    /// Each value that was given, and where it came from.
    pub choices: Vec<Choice>,
}

impl Settings {
    /// Starts with nothing set.
    pub fn builder() -> SettingsBuilder {
        SettingsBuilder::default()
    }

    /// The settings that this process's environment gives.
    pub fn from_env() -> Result<Self, SettingsError> {
        Self::builder().resolve()
    }

    /// Where the value of `setting` came from.
    pub fn source(&self, setting: Setting) -> &Source {
        let choice = self.choices.iter().find(|choice| choice.setting == setting);
        choice.map_or(&Source::Default, |choice| &choice.source)
    }

    /// What the core needs to connect to `endpoint`, whose host was reached at `peer`.
    pub fn config(&self, endpoint: &Endpoint, peer: IpAddr) -> Config<'_> {
        let transport = if endpoint.tls.is_some() {
            Transport::Tls
        } else if self.allow_password_without_tls || peer.to_canonical().is_loopback() {
            Transport::Trusted
        } else {
            Transport::Open
        };
        let password = self.password.as_ref();
        Config {
            channel: endpoint.channel,
            queue_manager: endpoint.queue_manager,
            application: self.application,
            user: &self.user,
            credentials: password.map(|password| Credentials::new(&self.user, password.reveal())),
            transport,
            conversations: endpoint.conversations,
            segment_size: self.segment_size,
            message_size: endpoint.message_size,
            heartbeat: endpoint.heartbeat,
            process_id: std::process::id(),
            timeouts: self.timeouts,
        }
    }
}

/// One place to try, and the terms of its channel. Displays as `host(port)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Endpoint {
    /// A host name or an IP address, without brackets.
    pub host: String,
    /// The listener's port.
    pub port: u16,
    /// The server-connection channel.
    pub channel: ChannelName,
    /// The queue manager wanted; blank for whichever answers.
    pub queue_manager: Name,
    /// The longest message to propose.
    pub message_size: u32,
    /// The heartbeat interval to propose, in seconds.
    pub heartbeat: u32,
    /// How many conversations to propose.
    pub conversations: u32,
    /// The terms of TLS, or `None` for plain TCP.
    pub tls: Option<TlsSettings>,
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.host, self.port)
    }
}

/// Where the API trace goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceSettings {
    /// The folder for its files, which must exist.
    pub folder: PathBuf,
    /// How many files a process fills before it reuses the first.
    pub files: u32,
    /// The size of one file, in bytes.
    pub file_size: u64,
    /// How many records may wait in memory. With 0 they wait until the buffer is full or the
    /// connection ends.
    pub write_every: u32,
}

/// A password, which `Debug` does not show.
#[derive(Clone, PartialEq, Eq)]
pub struct Password(String);

impl Password {
    /// The password itself.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(values::HIDDEN)
    }
}
