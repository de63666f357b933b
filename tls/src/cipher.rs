//! IBM's names for cipher suites.

use std::fmt;
use std::str::FromStr;

use rustls::crypto::{CryptoProvider, ring};
use rustls::{CipherSuite, SupportedCipherSuite};

const SUITES: [(&str, CipherSuite); 7] = [
    ("TLS_AES_128_GCM_SHA256", CipherSuite::TLS13_AES_128_GCM_SHA256),
    ("TLS_AES_256_GCM_SHA384", CipherSuite::TLS13_AES_256_GCM_SHA384),
    ("TLS_CHACHA20_POLY1305_SHA256", CipherSuite::TLS13_CHACHA20_POLY1305_SHA256),
    ("ECDHE_RSA_AES_128_GCM_SHA256", CipherSuite::TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256),
    ("ECDHE_RSA_AES_256_GCM_SHA384", CipherSuite::TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384),
    ("ECDHE_ECDSA_AES_128_GCM_SHA256", CipherSuite::TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256),
    ("ECDHE_ECDSA_AES_256_GCM_SHA384", CipherSuite::TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384),
];

const ALIASES: [(&str, Choice); 5] = [
    ("ANY_TLS12_OR_HIGHER", Choice::Any),
    ("ANY", Choice::Any),
    ("ANY_TLS12", Choice::Tls12),
    ("ANY_TLS13", Choice::Tls13),
    ("ANY_TLS13_OR_HIGHER", Choice::Tls13),
];

/// The value of a channel's `SSLCIPH`: one cipher suite, or an alias for several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CipherSpec(Choice);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Choice {
    #[default]
    Any,
    Tls12,
    Tls13,
    One(CipherSuite),
}

impl CipherSpec {
    pub(crate) fn of(suite: SupportedCipherSuite) -> Self {
        Self(Choice::One(suite.suite()))
    }

    /// Whether all that `other` stands for is allowed here.
    pub fn allows(self, other: Self) -> bool {
        other.suites().all(|wanted| self.suites().any(|suite| suite == wanted))
    }

    /// Cryptography that offers these suites and no others.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is small to build")]
    pub(crate) fn provider(self) -> CryptoProvider {
        CryptoProvider { cipher_suites: self.suites().collect(), ..ring::default_provider() }
    }

    pub(crate) fn suites(self) -> impl Iterator<Item = SupportedCipherSuite> {
        ring::ALL_CIPHER_SUITES.iter().copied().filter(move |suite| {
            SUITES.iter().any(|(_, named)| *named == suite.suite())
                && match self.0 {
                    Choice::Any => true,
                    Choice::Tls12 => suite.tls13().is_none(),
                    Choice::Tls13 => suite.tls13().is_some(),
                    Choice::One(one) => suite.suite() == one,
                }
        })
    }
}

fn names() -> impl Iterator<Item = (&'static str, Choice)> {
    ALIASES.into_iter().chain(SUITES.map(|(name, suite)| (name, Choice::One(suite))))
}

impl FromStr for CipherSpec {
    type Err = String;

    /// Takes IBM's name, or the standard one that Java programs use.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_uppercase();
        let text = text.replace("TLS_ECDHE_", "ECDHE_").replace("_WITH_", "_");
        names().find(|(name, _)| *name == text).map(|(_, choice)| Self(choice)).ok_or_else(|| {
            let names: Vec<_> = names().map(|(name, _)| name).collect();
            format!(
                "only ciphers with forward secrecy and without CBC are supported; \
                 give the channel and the client one of {}",
                names.join(", ")
            )
        })
    }
}

impl fmt::Display for CipherSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(names().find(|(_, choice)| *choice == self.0).map_or("", |(name, _)| name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(name: &str) -> Vec<u16> {
        let spec: CipherSpec = name.parse().unwrap();
        let mut codes: Vec<u16> = spec.suites().map(|suite| suite.suite().into()).collect();
        codes.sort_unstable();
        codes
    }

    #[test]
    fn names_stand_for_the_codes_that_ibm_lists() {
        for (name, code) in [
            ("TLS_AES_128_GCM_SHA256", 0x1301),
            ("TLS_AES_256_GCM_SHA384", 0x1302),
            ("TLS_CHACHA20_POLY1305_SHA256", 0x1303),
            ("ECDHE_RSA_AES_128_GCM_SHA256", 0xc02f),
            ("ECDHE_RSA_AES_256_GCM_SHA384", 0xc030),
            ("ECDHE_ECDSA_AES_128_GCM_SHA256", 0xc02b),
            ("ecdhe_ecdsa_aes_256_gcm_sha384", 0xc02c),
            ("TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", 0xc030),
        ] {
            assert_eq!(codes(name), [code], "{name}");
        }
        assert_eq!(codes("ANY_TLS13_OR_HIGHER"), [0x1301, 0x1302, 0x1303]);
        assert_eq!(codes("ANY_TLS12"), [0xc02b, 0xc02c, 0xc02f, 0xc030]);
        assert_eq!(codes("ANY").len(), 7);
    }

    #[test]
    fn a_suite_that_rustls_lacks_is_refused_with_the_alternatives() {
        let problem = "TLS_RSA_WITH_AES_128_CBC_SHA256".parse::<CipherSpec>().unwrap_err();
        assert!(problem.contains("ANY_TLS12_OR_HIGHER"), "{problem}");
    }
}
