//! IBM's client configuration file, `mqclient.ini`.

use std::path::Path;

use mqlet_core::mqi::Reason;

use super::file::{TextFile, assignment};
use super::values::{Given, Values, switch};
use super::{Environment, Setting, SettingsError, Source, tls};

/// What a key does here.
#[derive(Clone, Copy)]
enum Key {
    Sets(Setting),
    /// Holds what `MQSERVER` does.
    Server,
    /// Asks, unless it is off, for more of TLS than we do.
    TlsPolicy,
    /// As `TlsPolicy`, unless its value passes this test.
    TlsLimit(fn(&str) -> bool),
    /// Tunes IBM's own client, or allows what we never do.
    Harmless,
}

use Key::{Harmless, Sets, TlsLimit, TlsPolicy};

/// The stanzas that concern a connection. Any other key in these is refused, since it may be one
/// of them misspelt.
const KEYS: &[(&str, &str, Key)] = &[
    ("CHANNELS", "ServerConnectionParms", Key::Server),
    ("CHANNELS", "ChannelDefinitionDirectory", Sets(Setting::CcdtFolder)),
    ("CHANNELS", "ChannelDefinitionFile", Sets(Setting::CcdtFile)),
    ("CHANNELS", "CCSID", Sets(Setting::Ccsid)),
    ("CHANNELS", "DefRecon", Sets(Setting::Reconnect)),
    ("CHANNELS", "MQReconnectTimeout", Sets(Setting::ReconnectTimeout)),
    ("CHANNELS", "ReconDelay", Sets(Setting::ReconnectDelays)),
    ("CHANNELS", "PasswordProtection", Sets(Setting::PasswordProtection)),
    ("CHANNELS", "Put1DefaultAlwaysSync", Harmless),
    ("TCP", "Connect_Timeout", Sets(Setting::ConnectTimeout)),
    ("TCP", "ClntRcvBuffSize ClntSndBuffSize KeepAlive IPAddressVersion Library1", Harmless),
    ("SSL", "OutboundSNI", Sets(Setting::Sni)),
    ("SSL", "SSLKeyRepository", Sets(Setting::KeyRepository)),
    ("SSL", "SSLKeyRepositoryPassword", Sets(Setting::KeyStorePassword)),
    ("SSL", "CertificateLabel", Sets(Setting::CertificateLabel)),
    ("SSL", "SSLFipsRequired EncryptionPolicySuiteB SSLCryptoHardware", TlsPolicy),
    ("SSL", "OCSPAuthentication OCSPCheckExtensions CDPCheckExtensions", TlsPolicy),
    ("SSL", "ClientRevocationChecks AllowedCipherSpecs SSLKeyResetCount", TlsPolicy),
    ("SSL", "AllowTLSV13", TlsLimit(|value| switch(value) == Ok(true))),
    // No shorter key is ever accepted.
    ("SSL", "MinimumRSAKeySize", TlsLimit(|bits| matches!(bits.parse(), Ok(0..=2048_u32)))),
    ("SSL", "AllowSSLV3 AllowTLSV1 AllowWeakCipherSpec AllowOutboundSNI", Harmless),
    // The server's chain is always checked, by RFC 5280.
    ("SSL", "CertificateValPolicy PeerCertChainValidation", Harmless),
    ("SSL", "EnvironmentScope OCSPTimeout SSLHTTPProxyName SSLHTTPConnectTimeout", Harmless),
];

#[derive(Default)]
pub(super) struct Ini {
    pub values: Values,
    /// `ServerConnectionParms`.
    pub server: Option<Given>,
}

/// Reads the file that `MQCLNTCF` names, else the first in the environment's folders, if any.
pub(super) fn find(environment: &Environment) -> Result<Ini, SettingsError> {
    let (path, named_by) = match environment.get("MQCLNTCF")? {
        Some(Given { text, source }) => (Some(Path::new(text.trim()).to_owned()), source),
        None => {
            let mut paths = environment.folders.iter().map(|folder| folder.join("mqclient.ini"));
            (paths.find(|path| path.is_file()), Source::Default)
        }
    };
    let Some(path) = path else { return Ok(Ini::default()) };
    parse(&TextFile::read(&path, &named_by, Reason::ENVIRONMENT_ERROR)?)
}

/// A line may hold a password, so no message quotes more of it than a name.
fn parse(file: &TextFile) -> Result<Ini, SettingsError> {
    let is_name = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let mut ini = Ini::default();
    let mut stanza = None;
    for (line, place) in file.lines(&['#', ';']) {
        let head = line.split(['#', ';']).next().unwrap_or(line).trim_end();
        if let Some(name) = head.strip_suffix(':').map(str::trim_end).filter(|name| is_name(name)) {
            if name.eq_ignore_ascii_case("PreConnect") {
                let problem = "preconnect exits are not supported";
                return Err(SettingsError::new(Reason::CLIENT_EXIT_LOAD_ERROR, &place, problem));
            }
            stanza = Some(name.to_ascii_uppercase());
            continue;
        }
        let Some((name, value)) = assignment(line).filter(|(name, _)| is_name(name)) else {
            return Err(file.refuse(&place, "expected a stanza such as CHANNELS:, or Key=Value"));
        };
        let Some(stanza) = stanza.as_deref() else {
            return Err(file.refuse(&place, format!("{name} comes before any stanza")));
        };
        let is_named = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        match KEYS.iter().find(|(_, names, _)| is_named(names)) {
            Some(&(home, _, key)) if home == stanza => ini.take(key, name, value, &place),
            Some((home, _, Sets(_) | Key::Server | TlsPolicy | TlsLimit(_))) => {
                return Err(file.refuse(&place, format!("{name} belongs under {home}:")));
            }
            None if KEYS.iter().any(|(home, ..)| *home == stanza) => {
                return Err(file.refuse(&place, format!("{name} is not a known key of {stanza}:")));
            }
            _ => {}
        }
    }
    Ok(ini)
}

impl Ini {
    /// As in IBM's client, the last of a repeated key wins.
    fn take(&mut self, key: Key, name: &str, value: &str, place: &Source) {
        match key {
            _ if value.is_empty() => {}
            // IBM's default, which there means no limit.
            Sets(Setting::ConnectTimeout) if value == "0" => {}
            Sets(setting) => self.values.set(setting, value, place),
            Key::Server => self.server = Some(Given::new(value, place.clone())),
            TlsPolicy => tls::note_policy(&mut self.values, name, value, place),
            TlsLimit(is_met) if !is_met(value) => self.values.set(Setting::TlsPolicy, name, place),
            TlsLimit(_) | Harmless => {}
        }
    }
}
