//! Handshakes with a rustls server in memory.

extern crate std;

use std::io::{self, Read as _};
use std::sync::Arc;
use std::vec::Vec;
use std::{assert, vec};

use embassy_futures::block_on;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ServerConfig, ServerConnection};

use super::*;

const NAME: &str = "mq.example";
const YEAR_2030: u64 = 1_893_456_000;
const YEAR: u64 = 365 * 86_400;

type Party = CertifiedIssuer<'static, KeyPair>;

const AUTHORITY: IsCa = IsCa::Ca(BasicConstraints::Unconstrained);

/// A certificate for `name`, valid from 2029 to 2031.
fn issue(name: &str, is_ca: IsCa, issuer: Option<&Party>) -> Party {
    let mut params = CertificateParams::new([name.into()]).unwrap();
    params.distinguished_name.push(DnType::CommonName, name);
    params.not_before = rcgen::date_time_ymd(2029, 1, 1);
    params.not_after = rcgen::date_time_ymd(2031, 1, 1);
    params.is_ca = is_ca;
    let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
    match issuer {
        Some(issuer) => CertifiedIssuer::signed_by(params, key, issuer).unwrap(),
        None => CertifiedIssuer::self_signed(params, key).unwrap(),
    }
}

fn root_and_server() -> (Party, Party) {
    let root = issue("root", AUTHORITY, None);
    let server = issue(NAME, IsCa::ExplicitNoCa, Some(&root));
    (root, server)
}

/// A socket whose far end is the server.
struct Socket<'a>(&'a mut ServerConnection);

impl embedded_io_async::ErrorType for Socket<'_> {
    type Error = io::Error;
}

impl Read for Socket<'_> {
    async fn read(&mut self, mut bytes: &mut [u8]) -> io::Result<usize> {
        self.0.write_tls(&mut bytes)
    }
}

impl Write for Socket<'_> {
    async fn write(&mut self, mut bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.read_tls(&mut bytes)?;
        self.0.process_new_packets().map_err(io::Error::other)?;
        Ok(count)
    }

    async fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Sends a secret to a server that presents `chain` and signs with the key of `signer`. The server
/// must get it if and only if the result is `Ok`.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, and so does embedded-tls")]
fn send_secret(root: &Party, now: u64, chain: &[&Party], signer: &Party) -> Result<(), Error> {
    let key = rustls_pki_types::PrivatePkcs8KeyDer::from(signer.key().serialize_der()).into();
    let key = rustls::crypto::ring::sign::any_ecdsa_type(&key).unwrap();
    let chain = CertifiedKey::new(chain.iter().map(|party| party.der().clone()).collect(), key);
    let config =
        ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(chain)));
    let mut server = ServerConnection::new(Arc::new(config)).unwrap();
    let (mut incoming, mut outgoing) = ([0; RECORD_LEN], [0; 1024]);
    let trust = Trust { authority: root.der(), name: NAME, now };
    let result = block_on(async {
        let socket = Socket(&mut server);
        let mut tls =
            connect(socket, &mut incoming, &mut outgoing, &trust, rand_core::OsRng).await?;
        tls.write_all(b"secret").await.map_err(Error::Tls)?;
        tls.flush().await.map_err(Error::Tls)
    });
    let mut received = Vec::new();
    let _would_block = server.reader().read_to_end(&mut received);
    assert_eq!(received, if result.is_ok() { b"secret".to_vec() } else { vec![] });
    result
}

macro_rules! assert_untrusted {
    ($result:expr, $($reason:tt)*) => {
        let result = $result;
        assert!(matches!(result, Err(Error::Untrusted(webpki::Error::$($reason)*))), "{result:?}");
    };
}

#[test]
fn accepts_a_server_that_the_authority_vouches_for() {
    let (root, server) = root_and_server();
    send_secret(&root, YEAR_2030, &[&server], &server).unwrap();
    let middle = issue("middle", AUTHORITY, Some(&root));
    let server = issue(NAME, IsCa::ExplicitNoCa, Some(&middle));
    send_secret(&root, YEAR_2030, &[&server, &middle], &server).unwrap();
}

#[test]
fn refuses_an_issuer_that_is_no_authority() {
    let root = issue("root", AUTHORITY, None);
    for is_ca in [IsCa::ExplicitNoCa, IsCa::NoCa] {
        let device = issue("device.example", is_ca, Some(&root));
        let forged = issue(NAME, IsCa::ExplicitNoCa, Some(&device));
        let result = send_secret(&root, YEAR_2030, &[&forged, &device], &forged);
        assert_untrusted!(result, EndEntityUsedAsCa);
    }
}

#[test]
fn refuses_a_server_that_no_known_authority_vouches_for() {
    let (root, _) = root_and_server();
    let lone = issue(NAME, IsCa::ExplicitNoCa, None);
    assert_untrusted!(send_secret(&root, YEAR_2030, &[&lone], &lone), UnknownIssuer);
    let (_namesake, server) = root_and_server();
    let result = send_secret(&root, YEAR_2030, &[&server], &server);
    assert_untrusted!(result, InvalidSignatureForPublicKey);
}

#[test]
fn refuses_outside_the_dates_and_with_a_clock_that_was_never_set() {
    let (root, server) = root_and_server();
    let at = |now| send_secret(&root, now, &[&server], &server);
    assert_untrusted!(at(YEAR_2030 + 2 * YEAR), CertExpired { .. });
    assert_untrusted!(at(YEAR_2030 - 2 * YEAR), CertNotValidYet { .. });
    assert_untrusted!(at(0), CertNotValidYet { .. });
}

#[test]
fn refuses_a_certificate_for_another_name() {
    let root = issue("root", AUTHORITY, None);
    let other = issue("other.example", IsCa::ExplicitNoCa, Some(&root));
    assert_untrusted!(send_secret(&root, YEAR_2030, &[&other], &other), CertNotValidForName(_));
}

#[test]
fn refuses_a_server_that_lacks_the_key_of_its_certificate() {
    let (root, server) = root_and_server();
    let thief = issue(NAME, IsCa::ExplicitNoCa, None);
    let result = send_secret(&root, YEAR_2030, &[&server], &thief);
    assert_untrusted!(result, InvalidSignatureForPublicKey);
}

/// rustls will not leave messages out, so this plays embedded-tls's part.
#[test]
fn refuses_a_handshake_that_leaves_out_the_certificate_or_the_signature() {
    let (root, server) = root_and_server();
    let trust = Trust { authority: root.der(), name: NAME, now: YEAR_2030 };
    assert!(matches!(Verifier::new(&trust).verdict(Ok(())), Err(Error::Unproven)));

    let mut verifier = Verifier::new(&trust);
    let mut presented = CertificateRef::with_context(&[]);
    presented.add(CertificateEntryRef::X509(server.der())).unwrap();
    verifier.verify_certificate(&Sha256::new(), presented).unwrap();
    assert!(matches!(verifier.verdict(Ok(())), Err(Error::Unproven)));
}
