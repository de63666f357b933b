//! The terms of TLS, from their settings.

use super::values::{Values, switch};
use super::{Setting, SettingsError, Source};

/// The terms of TLS.
#[cfg(feature = "tls")]
pub type TlsSettings = mqlet_tls::ClientTerms;

/// The terms of TLS, which this build lacks.
#[cfg(not(feature = "tls"))]
#[derive(Clone, Debug)]
pub enum TlsSettings {}

/// Whoever names a cipher or a certificate wants TLS, and no weaker source may turn it off. IBM's
/// key repository is not among these, since it serves all of a machine's channels.
pub(super) fn imply(values: &mut Values) {
    use Setting::{CaFile, CipherSpec, KeyFile, KeyStore, PeerName, ServerName};
    let signs = [CipherSpec, CaFile, KeyStore, KeyFile, PeerName, ServerName];
    let sign = signs.into_iter().find_map(|setting| values.get(setting).cloned());
    if let (None, Some(sign)) = (values.get(Setting::Tls), sign) {
        values.set(Setting::Tls, "on", &sign.source);
    }
}

/// Notes one of IBM's options that we cannot honour, to be refused if TLS is used.
pub(super) fn note_policy(values: &mut Values, name: &str, value: &str, source: &Source) {
    let is_lenient = |word: &str| word.eq_ignore_ascii_case(value.trim());
    if switch(value) != Ok(false)
        && !["NONE", "OPTIONAL", "WARN", "DISABLED"].into_iter().any(is_lenient)
    {
        // The value may hold the password of a hardware token.
        values.set(Setting::TlsPolicy, name, source);
    }
}

pub(super) fn from_values(values: &Values) -> Result<Option<TlsSettings>, SettingsError> {
    if values.switch(Setting::Tls)? != Some(true) {
        return Ok(None);
    }
    if values.get(Setting::TlsPolicy).is_some() {
        return Err(values.refuse(Setting::TlsPolicy, "it is not supported; remove it"));
    }
    terms(values).map(Some)
}

#[cfg(not(feature = "tls"))]
fn terms(values: &Values) -> Result<TlsSettings, SettingsError> {
    let error = values.refuse(Setting::Tls, "this program was built without mqlet's tls feature");
    Err(SettingsError { reason: mqlet_core::mqi::Reason::SSL_NOT_ALLOWED, ..error })
}

#[cfg(feature = "tls")]
fn terms(values: &Values) -> Result<TlsSettings, SettingsError> {
    use std::path::PathBuf;

    let text = |setting| values.get(setting).map(|given| given.text.clone());
    let path = |setting| text(setting).map(PathBuf::from);
    // IBM names a repository without its extension. A `.kdb` is found so as to be refused by name.
    let repository = |stem: String| {
        let mut paths =
            [".p12", ".pem", ".kdb"].map(|end| PathBuf::from(stem.clone() + end)).into_iter();
        let stem = PathBuf::from(stem);
        if stem.is_file() { stem } else { paths.find(|path| path.is_file()).unwrap_or(stem) }
    };
    let mut terms = TlsSettings::default();
    terms.cipher_spec = values.parse(Setting::CipherSpec, str::parse)?.unwrap_or_default();
    terms.peer_name = values.parse(Setting::PeerName, str::parse)?;
    terms.server_name = text(Setting::ServerName);
    terms.sni_is_host = Some(true)
        == values.parse(Setting::Sni, |text| match &*text.to_ascii_uppercase() {
            "HOSTNAME" => Ok(true),
            "CHANNEL" => Ok(false),
            _ => Err("give CHANNEL or HOSTNAME"),
        })?;
    terms.keys = mqlet_tls::KeyFiles {
        ca_file: path(Setting::CaFile),
        key_store: path(Setting::KeyStore).or_else(|| text(Setting::KeyRepository).map(repository)),
        key_file: path(Setting::KeyFile),
        password: values.parse(Setting::KeyStorePassword, |text| {
            match text.starts_with("<MQI>!") {
                true => Err("only IBM's client can read one that runmqicred has encrypted"),
                false => Ok(text.to_owned()),
            }
        })?,
        label: text(Setting::CertificateLabel),
    };
    Ok(terms)
}
