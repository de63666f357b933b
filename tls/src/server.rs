//! The queue manager's side of the handshake.

use std::sync::Arc;

use mqlet_core::mqi::Reason;
use rustls::server::NoServerSessionStorage;
use rustls::sign::SingleCertAndKey;
use rustls::{ServerConfig, ServerConnection};

use crate::keys::Keys;
use crate::trust::{ClientVerifier, Trust};
use crate::{CipherSpec, Error, KeyFiles, Subject};

/// A listener's certificate, and the ones by which it knows clients.
#[derive(Clone, Debug)]
pub struct Acceptor(Arc<ServerConfig>);

impl Acceptor {
    /// Reads the key files. Clients are asked for certificates only if some are trusted.
    pub fn new(files: &KeyFiles) -> Result<Self, Error> {
        let Keys { identity, trusted } = files.load()?;
        let identity = identity.ok_or_else(|| {
            Error::new(Reason::KEY_REPOSITORY_ERROR, "a listener needs a certificate and its key")
        })?;
        let provider = Arc::new(CipherSpec::default().provider());
        let builder = ServerConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::new(Reason::SSL_CONFIG_ERROR, error))?;
        let builder = if trusted.is_empty() {
            builder.with_no_client_auth()
        } else {
            let verifier = ClientVerifier::new(Trust::new(trusted, &provider), provider);
            builder.with_client_cert_verifier(Arc::new(verifier))
        };
        let mut config = builder.with_cert_resolver(Arc::new(SingleCertAndKey::from(identity)));
        // Connections last long, and each should prove its certificate anew.
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        Ok(Self(Arc::new(config)))
    }

    /// What rustls needs to accept a client.
    pub fn config(&self) -> Arc<ServerConfig> {
        self.0.clone()
    }
}

/// What a handshake settled, to be held against a channel's attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    /// The cipher in use.
    pub cipher_spec: CipherSpec,
    /// The subject of the client's certificate, which was verified.
    pub client: Option<Subject>,
}

impl Session {
    /// `None` until the handshake is over.
    pub fn of(connection: &ServerConnection) -> Option<Self> {
        let suite =
            connection.negotiated_cipher_suite().filter(|_| !connection.is_handshaking())?;
        let certificate = connection.peer_certificates().and_then(<[_]>::first);
        Some(Self {
            cipher_spec: CipherSpec::of(suite),
            client: certificate.and_then(|certificate| Subject::of(certificate)),
        })
    }
}
