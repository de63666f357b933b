//! A TLS 1.3 client for firmware that cannot be made to skip checking the server.
//!
//! embedded-tls 0.19 by itself checks nothing without a verifier and no dates without a clock. Its
//! `rustpki` verifier accepts an issuer that is no authority. And with any verifier it finishes a
//! handshake in which the server presents no certificate. [`connect`] refuses all of these.
//!
//! Every key in the chain must be ECDSA P-256, with SHA-256. Revocation is not checked.

#![no_std]
#![forbid(unsafe_code)]

use core::time::Duration;

use embedded_io_async::{Read, Write};
use embedded_tls::{
    Aes128GcmSha256, CertificateEntryRef, CertificateRef, CertificateVerifyRef, CryptoProvider,
    CryptoRngCore, SignatureScheme, TlsConfig, TlsConnection, TlsContext, TlsError, TlsVerifier,
};
use p256::ecdsa::signature::Verifier as _;
use p256::ecdsa::{DerSignature, VerifyingKey};
use rustls_pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, ServerName,
    SignatureVerificationAlgorithm, UnixTime, alg_id,
};
use sha2::{Digest, Sha256};
use webpki::{EndEntityCert, KeyUsage};

/// The longest record that a server may send, and so the length of the buffer for reading.
pub const RECORD_LEN: usize = 16_640;

/// The longest certificate that the server may have as its own.
const LEAF_LEN: usize = 2048;

/// What makes a server the right one.
pub struct Trust<'a> {
    /// The certificate of the authority, in DER.
    pub authority: &'a [u8],
    /// A DNS name or an address that the server's certificate must list.
    pub name: &'a str,
    /// Seconds since 1970. A clock that was never set finds every certificate not yet valid.
    pub now: u64,
}

#[derive(Debug)]
pub enum Error {
    /// The server's certificate or signature is not good.
    Untrusted(webpki::Error),
    /// The server did not present a certificate and then prove that it holds the key.
    Unproven,
    /// [`Trust::name`] is neither a DNS name nor an address.
    BadName,
    Tls(TlsError),
}

/// Shakes hands on `socket`, and gives a connection only to the server that `trust` describes. It
/// has no timer, so race it with one.
pub async fn connect<'a, S: Read + Write + 'a>(
    socket: S,
    incoming: &'a mut [u8; RECORD_LEN],
    outgoing: &'a mut [u8],
    trust: &Trust<'_>,
    random: impl CryptoRngCore,
) -> Result<TlsConnection<'a, S, Aes128GcmSha256>, Error> {
    let mut connection = TlsConnection::new(socket, incoming, outgoing);
    let mut provider = Provider { random, verifier: Verifier::new(trust) };
    // No server name is sent: IBM MQ reads one as the name of a channel.
    let opened = connection.open(TlsContext::new(&TlsConfig::new(), &mut provider)).await;
    provider.verifier.verdict(opened).map(|()| connection)
}

struct Provider<'a, R> {
    random: R,
    verifier: Verifier<'a>,
}

impl<R: CryptoRngCore> CryptoProvider for Provider<'_, R> {
    type CipherSuite = Aes128GcmSha256;
    type Signature = DerSignature;

    fn rng(&mut self) -> impl CryptoRngCore {
        &mut self.random
    }

    fn verifier(&mut self) -> Result<&mut impl TlsVerifier<Aes128GcmSha256>, TlsError> {
        Ok(&mut self.verifier)
    }
}

struct Verifier<'a> {
    trust: &'a Trust<'a>,
    stage: Stage,
    leaf: heapless::Vec<u8, LEAF_LEN>,
}

enum Stage {
    Start,
    /// The chain is good. The server must now sign this hash of the handshake.
    Certified([u8; 32]),
    Proven,
    Refused(Error),
}

impl<'a> Verifier<'a> {
    fn new(trust: &'a Trust<'a>) -> Self {
        Self { trust, stage: Stage::Start, leaf: heapless::Vec::new() }
    }

    fn check_chain(&mut self, presented: &CertificateRef<'_>) -> Result<(), Error> {
        let mut chain = heapless::Vec::<CertificateDer<'_>, 4>::new();
        for entry in &presented.entries {
            let CertificateEntryRef::X509(der) = entry else { return Err(Error::Unproven) };
            chain.push((*der).into()).map_err(|_| webpki::Error::MaximumPathDepthExceeded)?;
        }
        let (der, issuers) = chain.split_first().ok_or(Error::Unproven)?;
        let leaf = EndEntityCert::try_from(der)?;
        let authority = self.trust.authority.into();
        let anchors = [webpki::anchor_from_trusted_cert(&authority)?];
        let now = UnixTime::since_unix_epoch(Duration::from_secs(self.trust.now));
        leaf.verify_for_usage(
            &[&P256],
            &anchors,
            issuers,
            now,
            KeyUsage::server_auth(),
            None,
            None,
        )?;
        let name = ServerName::try_from(self.trust.name).map_err(|_| Error::BadName)?;
        leaf.verify_is_valid_for_subject_name(&name)?;
        self.leaf.extend_from_slice(der).map_err(|_| Error::Tls(TlsError::InsufficientSpace))
    }

    /// As RFC 8446, section 4.4.3, says.
    fn check_proof(&self, hash: &[u8; 32], proof: &CertificateVerifyRef<'_>) -> Result<(), Error> {
        if proof.signature_scheme != SignatureScheme::EcdsaSecp256r1Sha256 {
            return Err(Error::Tls(TlsError::InvalidSignatureScheme));
        }
        let mut signed = [b' '; 130];
        signed[64..98].copy_from_slice(b"TLS 1.3, server CertificateVerify\0");
        signed[98..].copy_from_slice(hash);
        let der = self.leaf.as_slice().into();
        Ok(EndEntityCert::try_from(&der)?.verify_signature(&P256, &signed, proof.signature)?)
    }

    fn enter(&mut self, next: Result<Stage, Error>) -> Result<(), TlsError> {
        let result = if next.is_ok() { Ok(()) } else { Err(TlsError::InvalidCertificate) };
        self.stage = next.unwrap_or_else(Stage::Refused);
        result
    }

    fn verdict(self, opened: Result<(), TlsError>) -> Result<(), Error> {
        match (self.stage, opened) {
            (Stage::Refused(error), _) => Err(error),
            (_, Err(error)) => Err(Error::Tls(error)),
            (Stage::Proven, Ok(())) => Ok(()),
            (Stage::Start | Stage::Certified(_), Ok(())) => Err(Error::Unproven),
        }
    }
}

impl TlsVerifier<Aes128GcmSha256> for Verifier<'_> {
    /// The name comes from [`Trust`], so that it is checked whether or not this is called.
    fn set_hostname_verification(&mut self, _: &str) -> Result<(), TlsError> {
        Ok(())
    }

    fn verify_certificate(
        &mut self,
        transcript: &Sha256,
        presented: CertificateRef<'_>,
    ) -> Result<(), TlsError> {
        let checked = match self.stage {
            Stage::Start => self.check_chain(&presented),
            _ => Err(Error::Unproven),
        };
        self.enter(checked.map(|()| Stage::Certified(transcript.clone().finalize().into())))
    }

    fn verify_signature(&mut self, proof: CertificateVerifyRef<'_>) -> Result<(), TlsError> {
        let checked = match &self.stage {
            Stage::Certified(hash) => self.check_proof(hash, &proof),
            _ => Err(Error::Unproven),
        };
        self.enter(checked.map(|()| Stage::Proven))
    }
}

/// ECDSA on P-256 with SHA-256, for webpki, whose own algorithms need an allocator.
#[derive(Debug)]
struct P256;

impl SignatureVerificationAlgorithm for P256 {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let key = VerifyingKey::from_sec1_bytes(key).map_err(|_| InvalidSignature)?;
        let signature = DerSignature::try_from(signature).map_err(|_| InvalidSignature)?;
        key.verify(message, &signature).map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P256
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_SHA256
    }
}

impl From<webpki::Error> for Error {
    fn from(error: webpki::Error) -> Self {
        Self::Untrusted(error)
    }
}

#[cfg(test)]
mod tests;
