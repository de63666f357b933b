//! Whether a peer's certificate is to be believed.

use std::sync::Arc;

use mqlet_core::mqi::Reason;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{ParsedCertificate, WebPkiClientVerifier};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, OtherError, RootCertStore,
    SignatureScheme,
};
use x509_parser::parse_x509_certificate;
use x509_parser::x509::X509Version;

use crate::keys::Certificate;
use crate::{Error, PeerName, Subject};

/// The certificates that one side trusts.
#[derive(Debug)]
pub(crate) struct Trust {
    roots: Arc<RootCertStore>,
    /// Self-signed certificates are common with MQ, and most call themselves authorities, which a
    /// chain may not end in. So a peer's certificate is also good if it is itself trusted.
    pinned: Vec<Certificate>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Trust {
    pub fn new(trusted: Vec<Certificate>, provider: &CryptoProvider) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().filter(|der| may_sign(der)).cloned());
        let algorithms = provider.signature_verification_algorithms;
        Self { roots: Arc::new(roots), pinned: trusted, algorithms }
    }

    /// Whether `certificate` is itself trusted. If so, it must be within its dates.
    fn pins(
        &self,
        certificate: &CertificateDer<'_>,
        time: UnixTime,
    ) -> Result<bool, rustls::Error> {
        if !self.pinned.iter().any(|pinned| pinned[..] == certificate[..]) {
            return Ok(false);
        }
        let (_, parsed) =
            parse_x509_certificate(certificate).or(Err(CertificateError::BadEncoding))?;
        let (validity, now) = (parsed.validity(), time.as_secs() as i64);
        if now < validity.not_before.timestamp() {
            Err(CertificateError::NotValidYet.into())
        } else if now > validity.not_after.timestamp() {
            Err(CertificateError::Expired.into())
        } else {
            Ok(true)
        }
    }
}

/// Trusting one peer's certificate must not let that peer issue others. Version 1 cannot say.
fn may_sign(certificate: &Certificate) -> bool {
    parse_x509_certificate(certificate)
        .is_ok_and(|(_, parsed)| parsed.is_ca() || parsed.version() == X509Version::V1)
}

/// Names the fault in a certificate that the verifier refused. A chain that fails from a
/// self-signed certificate fails for want of trust, whatever else the verifier met first.
fn blame(certificate: &CertificateDer<'_>, error: rustls::Error) -> rustls::Error {
    let Ok((_, parsed)) = parse_x509_certificate(certificate) else { return error };
    let unfit = |fault| {
        let problem = format!("the certificate of {} {fault}", parsed.subject());
        refusal(Reason::SSL_INITIALIZATION_ERROR, problem)
    };
    let is_unexplained =
        matches!(error, rustls::Error::InvalidCertificate(CertificateError::Other(_)));
    if parsed.version() == X509Version::V1 {
        unfit("is of X.509 version 1; issue it again with an extension, such as subjectAltName")
    } else if parsed.subject() == parsed.issuer() {
        CertificateError::UnknownIssuer.into()
    } else if is_unexplained && parsed.is_ca() {
        unfit("calls itself an authority; issue it again with basicConstraints=CA:FALSE")
    } else {
        error
    }
}

fn refusal(reason: Reason, problem: String) -> rustls::Error {
    CertificateError::Other(OtherError(Arc::new(Error::new(reason, problem)))).into()
}

/// The part that the two verifier traits share.
macro_rules! verify_signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, rustls::Error> {
            crypto::verify_tls12_signature(message, certificate, signature, &self.trust.algorithms)
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, rustls::Error> {
            crypto::verify_tls13_signature(message, certificate, signature, &self.trust.algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.trust.algorithms.supported_schemes()
        }
    };
}

/// Checks a queue manager. The name in SNI is a channel's, so it is not the one to look for.
#[derive(Debug)]
pub(crate) struct ServerVerifier {
    pub trust: Trust,
    pub host: Option<ServerName<'static>>,
    pub peer_name: Option<PeerName>,
}

impl ServerCertVerifier for ServerVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let parsed =
            ParsedCertificate::try_from(certificate).map_err(|error| blame(certificate, error))?;
        if !self.trust.pins(certificate, now)? {
            let Trust { roots, algorithms, .. } = &self.trust;
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                roots,
                intermediates,
                now,
                algorithms.all,
            )
            .map_err(|error| blame(certificate, error))?;
        }
        let subject = Subject::of(certificate).ok_or(CertificateError::BadEncoding)?;
        if let Some(pattern) = self.peer_name.as_ref().filter(|name| !name.matches(&subject)) {
            let problem = format!(
                "the server's certificate is for {subject}, which the peer name {pattern} does not match"
            );
            return Err(refusal(Reason::SSL_PEER_NAME_MISMATCH, problem));
        }
        if let Some(Err(error)) = self.host.as_ref().map(|host| verify_server_name(&parsed, host)) {
            let rustls::Error::InvalidCertificate(detail) = error else { return Err(error) };
            let problem = format!(
                "the server's certificate ({subject}) is for another host: {detail}; \
                 connect by a name in it, or give a CA file and a peer name that matches it"
            );
            return Err(refusal(Reason::SSL_INITIALIZATION_ERROR, problem));
        }
        Ok(ServerCertVerified::assertion())
    }

    verify_signatures!();
}

/// Checks a client's certificate if it shows one. Whether it must is its channel's business, and
/// the channel is not known yet.
#[derive(Debug)]
pub(crate) struct ClientVerifier {
    trust: Trust,
    /// `None` if no authority is trusted.
    chains: Option<Arc<dyn ClientCertVerifier>>,
    /// Lets a client with several certificates pick one that will do.
    issuers: Vec<DistinguishedName>,
}

impl ClientVerifier {
    pub fn new(trust: Trust, provider: Arc<CryptoProvider>) -> Self {
        let chains = WebPkiClientVerifier::builder_with_provider(trust.roots.clone(), provider);
        let mut issuers = trust.roots.subjects();
        let pinned = trust.pinned.iter().filter(|der| !may_sign(der));
        let pinned = pinned.filter_map(|der| parse_x509_certificate(der).ok());
        issuers.extend(pinned.map(|(_, parsed)| parsed.issuer().as_raw().to_vec().into()));
        Self { trust, chains: chains.build().ok(), issuers }
    }
}

impl ClientCertVerifier for ClientVerifier {
    fn client_auth_mandatory(&self) -> bool {
        false
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &self.issuers
    }

    fn verify_client_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        if self.trust.pins(certificate, now)? {
            return Ok(ClientCertVerified::assertion());
        }
        let chains = self.chains.as_ref().ok_or(CertificateError::UnknownIssuer)?;
        let verified = chains.verify_client_cert(certificate, intermediates, now);
        verified.map_err(|error| blame(certificate, error))
    }

    verify_signatures!();
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::time::Duration;

    use super::*;
    use crate::{CipherSpec, Side};

    /// From OpenSSL 3.0's `x509 -req -CA`, with no extensions.
    const VERSION_1: &str = "\
-----BEGIN CERTIFICATE-----
MIIBFTCBvAIUVvtg1t/WTTax5Zp6tDafulykkRUwCgYIKoZIzj0EAwIwDTELMAkG
A1UEAwwCQ0EwHhcNMjcwMTA0MTI0MzM2WhcNMjcwMTA3MTI0MzM2WjAOMQwwCgYD
VQQDDANRTTEwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATEgfzwx85ewng4p+N1
CCiipzkoIaf8xPb3YPFv9SId9JSbgm1dMYTikQSpaB9kAhutrJmoABP1On149sD+
DgpQMAoGCCqGSM49BAMCA0gAMEUCIH+0e8b3oDZRo6ucxicV1/+xJLiBiybvmbor
bkhH40VdAiEAzwemAnBzWp9EX1ZfWHXG0D+q6J6sX+g6ULrVkz7R02w=
-----END CERTIFICATE-----";

    /// From OpenSSL 3.0's `req -x509 -CA`.
    const AUTHORITY: &str = "\
-----BEGIN CERTIFICATE-----
MIIBbzCCARagAwIBAgIUesiz+4qNJeu/2iD3hpj36GXIWnswCgYIKoZIzj0EAwIw
DTELMAkGA1UEAwwCQ0EwHhcNMjcwMTA0MTI0MzM3WhcNMjcwMTA3MTI0MzM3WjAO
MQwwCgYDVQQDDANhcHAwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAAQBZ2NfnlyT
NABJXgTv+RYVnor9NiJfOwNifrPAsqLFCwMbayYaS4AVCERNFmyk83K7iL7HGK9q
d56T2p9i65AEo1MwUTAdBgNVHQ4EFgQUOjEp5iOdocqcoVVBhTH4vLk5wSMwHwYD
VR0jBBgwFoAU9dlSdRVfCFkDV6XNv1YmQmxynikwDwYDVR0TAQH/BAUwAwEB/zAK
BggqhkjOPQQDAgNHADBEAiBi5AEXm8ErS0Obh1LyYI5XbxU6RJlFUMs2Z3CW8+PJ
kAIgZKomTdWTNLlv8+l/u/+g3oBT7J5JdYHUVABAb/dshMI=
-----END CERTIFICATE-----";

    #[test]
    fn what_openssl_issues_by_default_is_refused_with_the_cure() {
        let trust = Trust::new(Vec::new(), &CipherSpec::default().provider());
        let verifier = ServerVerifier { trust, host: None, peer_name: None };
        for (text, cure) in [(VERSION_1, "subjectAltName"), (AUTHORITY, "CA:FALSE")] {
            let der = Certificate::from(pem::parse(text).unwrap().into_contents());
            let issued = parse_x509_certificate(&der).unwrap().1.validity().not_before.timestamp();
            let now = UnixTime::since_unix_epoch(Duration::from_secs(issued as u64));
            let name = "localhost".try_into().unwrap();
            let error = verifier.verify_server_cert(&der, &[], &name, &[], now).unwrap_err();
            let error = Error::in_handshake(&io::Error::other(error), Side::Server);
            assert!(error.problem.contains(cure), "{error}");
        }
    }
}
