//! Settings as their sources spell them. Each source yields text, so that a value is checked in
//! one place and in one way, wherever it came from.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use mqlet_core::mqi::Reason;

use super::SettingsError;

pub(super) const HIDDEN: &str = "(hidden)";

macro_rules! settings {
    ($($name:ident: $label:literal, $reason:ident;)*) => {
        /// Something that can be set.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = concat!("The ", $label, ".")] $name,)*
        }

        impl Setting {
            /// Its name in messages, and the reason code for a bad value.
            const fn describe(self) -> (&'static str, Reason) {
                match self {
                    $(Self::$name => ($label, Reason::$reason),)*
                }
            }
        }
    };
}

settings! {
    Server: "server", CD_ERROR;
    Ccdt: "channel table", CCDT_URL_ERROR;
    CcdtFolder: "channel table's folder", CCDT_URL_ERROR;
    CcdtFile: "channel table's file name", CCDT_URL_ERROR;
    Channel: "channel", CD_ERROR;
    QueueManager: "queue manager", Q_MGR_NAME_ERROR;
    User: "user", CSP_ERROR;
    Password: "password", CSP_ERROR;
    AllowPasswordWithoutTls: "leave to send a password without TLS", ENVIRONMENT_ERROR;
    PasswordProtection: "password protection", PASSWORD_PROTECTION_ERROR;
    LocalHost: "local address", CD_ERROR;
    LocalPort: "local port", CD_ERROR;
    ConnectTimeout: "connect timer", ENVIRONMENT_ERROR;
    RequestTimeout: "request timer", ENVIRONMENT_ERROR;
    SegmentTimeout: "segment timer", ENVIRONMENT_ERROR;
    GetSlice: "slice of a waiting get", ENVIRONMENT_ERROR;
    SegmentSize: "segment size", CD_ERROR;
    MessageSize: "message size", CD_ERROR;
    Heartbeat: "heartbeat interval", CD_ERROR;
    Conversations: "number of conversations", CD_ERROR;
    Ccsid: "client's CCSID", ENVIRONMENT_ERROR;
    Application: "application name", CNO_ERROR;
    Reconnect: "reconnect option", ENVIRONMENT_ERROR;
    ReconnectTimeout: "reconnect timer", ENVIRONMENT_ERROR;
    ReconnectDelays: "reconnect delays", ENVIRONMENT_ERROR;
    Tls: "TLS switch", SSL_CONFIG_ERROR;
    CipherSpec: "cipher spec", UNSUPPORTED_CIPHER_SUITE;
    PeerName: "peer name", SSL_PEER_NAME_ERROR;
    ServerName: "name in the server's certificate", SSL_CONFIG_ERROR;
    Sni: "SNI option", SSL_CONFIG_ERROR;
    CaFile: "CA file", KEY_REPOSITORY_ERROR;
    KeyStore: "key store", KEY_REPOSITORY_ERROR;
    KeyRepository: "key repository", KEY_REPOSITORY_ERROR;
    KeyFile: "key file", KEY_REPOSITORY_ERROR;
    KeyStorePassword: "key store's password", KEY_REPOSITORY_ERROR;
    CertificateLabel: "certificate label", KEY_REPOSITORY_ERROR;
    TlsPolicy: "TLS policy", SSL_CONFIG_ERROR;
    Trace: "trace switch", ENVIRONMENT_ERROR;
    TraceFolder: "trace folder", ENVIRONMENT_ERROR;
    TraceFiles: "number of trace files", ENVIRONMENT_ERROR;
    TraceFileSize: "size of a trace file", ENVIRONMENT_ERROR;
    TraceWrite: "trace write interval", ENVIRONMENT_ERROR;
}

impl Setting {
    const fn is_secret(self) -> bool {
        matches!(self, Self::Password | Self::KeyStorePassword)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.describe().0)
    }
}

/// Where a value came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// Nobody gave one.
    Default,
    /// The program, through the builder.
    Program,
    /// An environment variable.
    Variable(&'static str),
    /// A file as a whole.
    File(PathBuf),
    /// A line of a file, counted from 1.
    Line(PathBuf, usize),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::Program => f.write_str("given"),
            Self::Variable(name) => f.write_str(name),
            Self::File(path) => write!(f, "{}", path.display()),
            Self::Line(path, line) => write!(f, "{}, line {line}", path.display()),
        }
    }
}

/// A value that won, for people to read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// What was set.
    pub setting: Setting,
    /// The value as it was spelt. A password is left out.
    pub value: String,
    /// Where it came from.
    pub source: Source,
}

/// Text and its origin. It may be a password, so it has no `Debug`.
#[derive(Clone)]
pub(super) struct Given {
    pub text: String,
    pub source: Source,
}

impl Given {
    pub fn new(text: impl Into<String>, source: Source) -> Self {
        Self { text: text.into(), source }
    }
}

/// At most one value for each setting.
#[derive(Clone, Default)]
pub(super) struct Values(BTreeMap<Setting, Given>);

impl Values {
    /// Replaces a value. Only in a password do the blanks at either end count.
    pub fn set(&mut self, setting: Setting, text: &str, source: &Source) {
        let text = if setting.is_secret() { text } else { text.trim() };
        self.0.insert(setting, Given::new(text, source.clone()));
    }

    /// Takes from `weaker` the settings that are still open.
    pub fn fill_from(&mut self, weaker: &Self) {
        for (setting, given) in &weaker.0 {
            self.0.entry(*setting).or_insert_with(|| given.clone());
        }
    }

    pub fn remove(&mut self, setting: Setting) -> Option<Given> {
        self.0.remove(&setting)
    }

    pub fn get(&self, setting: Setting) -> Option<&Given> {
        self.0.get(&setting)
    }

    /// The value as `parser` reads it. Its complaint gets the setting's name and origin.
    pub fn parse<T, E: fmt::Display>(
        &self,
        setting: Setting,
        parser: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, SettingsError> {
        let parsed = self.get(setting).map(|given| parser(&given.text));
        parsed.transpose().map_err(|problem| self.refuse(setting, problem))
    }

    pub fn number(
        &self,
        setting: Setting,
        range: RangeInclusive<u32>,
    ) -> Result<Option<u32>, SettingsError> {
        self.parse(setting, |text| {
            let number = text.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
        })
    }

    /// Reads seconds, and gives milliseconds.
    pub fn timer(&self, setting: Setting) -> Result<Option<u32>, SettingsError> {
        self.parse(setting, |text| match text.parse::<f64>() {
            Ok(seconds @ 0.001..=1_000_000.0) => Ok((seconds * 1000.0).round() as u32),
            _ => Err("give a number of seconds from 0.001 to 1000000"),
        })
    }

    pub fn switch(&self, setting: Setting) -> Result<Option<bool>, SettingsError> {
        self.parse(setting, switch)
    }

    pub fn refuse(&self, setting: Setting, problem: impl fmt::Display) -> SettingsError {
        let reason = setting.describe().1;
        match self.get(setting) {
            Some(Given { text, source }) if !setting.is_secret() => {
                SettingsError::new(reason, source, format!("bad {setting} {text:?}: {problem}"))
            }
            given => {
                let source = given.map_or(&Source::Default, |given| &given.source);
                SettingsError::new(reason, source, format!("bad {setting}: {problem}"))
            }
        }
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        self.0.iter().map(|(&setting, Given { text, source })| {
            let value = if setting.is_secret() { HIDDEN } else { text };
            Choice {
                setting,
                value: value.replace(char::is_control, "\u{fffd}"),
                source: source.clone(),
            }
        })
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.choices().map(|choice| (choice.setting, choice.value))).finish()
    }
}

/// Reads yes or no, in any of the ways that MQ's settings spell them.
pub(super) fn switch(text: &str) -> Result<bool, &'static str> {
    match text.trim().to_ascii_uppercase().as_str() {
        "Y" | "YES" | "ON" | "TRUE" | "1" => Ok(true),
        "N" | "NO" | "OFF" | "FALSE" | "0" => Ok(false),
        _ => Err("give YES or NO"),
    }
}
