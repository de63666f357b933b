//! The client's side of the handshake.

use std::sync::Arc;

use mqlet_core::mqi::Reason;
use rustls::client::Resumption;
use rustls::pki_types::ServerName;
use rustls::sign::SingleCertAndKey;
use rustls::{ClientConfig, SupportedCipherSuite};

use crate::keys::Keys;
use crate::trust::{ServerVerifier, Trust};
use crate::{CipherSpec, Error, KeyFiles, PeerName, channel_sni};

/// What a client asks of TLS. The default verifies the host's name against the system's roots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientTerms {
    /// The ciphers to offer.
    pub cipher_spec: CipherSpec,
    /// Whom to trust, and the certificate to show if the server asks for one.
    pub keys: KeyFiles,
    /// What the subject of the server's certificate must match. It replaces the check of the
    /// host's name, unless the system's roots are trusted: those vouch for names alone.
    pub peer_name: Option<PeerName>,
    /// The name that the server's certificate must bear, if not the host's.
    pub server_name: Option<String>,
    /// Whether SNI carries the host's name, as routers need, and not the channel's.
    pub sni_is_host: bool,
}

impl ClientTerms {
    /// Reads the key files, and gives what rustls needs to reach `channel` on `host`.
    pub fn prepare(
        &self,
        host: &str,
        channel: &str,
    ) -> Result<(Arc<ClientConfig>, ServerName<'static>), Error> {
        let misfit = |problem| Error::new(Reason::SSL_CONFIG_ERROR, problem);
        let name = self.server_name.as_deref().unwrap_or(host);
        let without_zone = name.split_once('%').map_or(name, |(address, _)| address);
        let name = ServerName::try_from(without_zone.to_owned())
            .map_err(|_| misfit(format!("no certificate can bear the name {name:?}")))?;
        let sni = match self.sni_is_host {
            true => name.clone(),
            false => ServerName::try_from(channel_sni(channel)).map_err(|_| {
                misfit(format!(
                    "the channel {channel} cannot be named in SNI, since it does not end in a \
                     capital or a digit; set the SNI option to HOSTNAME"
                ))
            })?,
        };

        let Keys { identity, mut trusted } = self.keys.load()?;
        let checks_host =
            trusted.is_empty() || self.peer_name.is_none() || self.server_name.is_some();
        if trusted.is_empty() {
            trusted = rustls_native_certs::load_native_certs().certs;
        }
        if trusted.is_empty() {
            let problem = "this system has no root certificates; give a CA file";
            return Err(Error::new(Reason::KEY_REPOSITORY_ERROR, problem));
        }
        let provider = Arc::new(self.cipher_spec.provider());
        let verifier = ServerVerifier {
            trust: Trust::new(trusted, &provider),
            host: checks_host.then_some(name),
            peer_name: self.peer_name.clone(),
        };
        // A version that we offer without a cipher for it is one that the server would pick.
        let versions: Vec<_> =
            provider.cipher_suites.iter().map(SupportedCipherSuite::version).collect();
        let builder = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&versions)
            .map_err(|error| misfit(error.to_string()))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match identity {
            Some(key) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
            None => builder.with_no_client_auth(),
        };
        config.resumption = Resumption::disabled();
        Ok((Arc::new(config), sni))
    }
}
