//! Certificates and keys, from PEM, DER and PKCS#12 files.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mqlet_core::mqi::Reason;
use p12_keystore::Pkcs12Archive;
use p12_keystore::error::Error as Pkcs12Error;
use rustls::crypto::ring::sign::any_supported_type;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use x509_parser::parse_x509_certificate;

use crate::Error;

const MAX_FILE_LEN: u64 = 16 << 20;

pub(crate) type Certificate = CertificateDer<'static>;

/// Where one side's certificates are.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct KeyFiles {
    /// The certificates to trust: PEM, DER or PKCS#12.
    pub ca_file: Option<PathBuf>,
    /// This side's own certificate, its chain and its key: PEM or PKCS#12. Without a CA file, the
    /// other certificates in a PKCS#12 store are the ones to trust, as in IBM's key repositories.
    pub key_store: Option<PathBuf>,
    /// The key, if the key store lacks it.
    pub key_file: Option<PathBuf>,
    /// Opens PKCS#12 files and encrypted keys.
    pub password: Option<String>,
    /// Picks one of several keys in a PKCS#12 store.
    pub label: Option<String>,
}

impl fmt::Debug for KeyFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyFiles")
            .field("ca_file", &self.ca_file)
            .field("key_store", &self.key_store)
            .field("key_file", &self.key_file)
            .field("label", &self.label)
            .finish_non_exhaustive()
    }
}

/// What [`KeyFiles`] hold.
#[derive(Default)]
pub(crate) struct Keys {
    pub identity: Option<Arc<CertifiedKey>>,
    pub trusted: Vec<Certificate>,
}

/// What one file holds.
#[derive(Default)]
struct Contents {
    certificates: Vec<Certificate>,
    /// Each with its label, if it has one.
    keys: Vec<(Option<String>, PrivateKeyDer<'static>)>,
    is_pkcs12: bool,
}

impl KeyFiles {
    pub(crate) fn load(&self) -> Result<Keys, Error> {
        let mut keys = match (&self.key_store, &self.key_file) {
            (Some(path), _) => self.load_store(path)?,
            (None, Some(path)) => return Err(refuse(path, "no certificate goes with this key")),
            (None, None) => Keys::default(),
        };
        if let Some(path) = &self.ca_file {
            keys.trusted = self.read(path)?.certificates;
            if keys.trusted.is_empty() {
                return Err(refuse(path, "it holds no certificate"));
            }
        }
        Ok(keys)
    }

    fn load_store(&self, path: &Path) -> Result<Keys, Error> {
        let Contents { mut certificates, mut keys, is_pkcs12 } = self.read(path)?;
        if let Some(key_file) = &self.key_file {
            keys = self.read(key_file)?.keys;
        }
        let key_path = self.key_file.as_deref().unwrap_or(path);
        // A store may hold nothing but certificates to trust.
        let needs_key = !is_pkcs12 || self.key_file.is_some() || self.label.is_some();
        let mut identity = None;
        if needs_key || !keys.is_empty() {
            let key = self.pick(keys).map_err(|problem| refuse(key_path, problem))?;
            identity =
                Some(pair(&key, &mut certificates).map_err(|problem| refuse(path, problem))?);
        }
        Ok(Keys { identity, trusted: if is_pkcs12 { certificates } else { Vec::new() } })
    }

    fn pick<K>(&self, mut keys: Vec<(Option<String>, K)>) -> Result<K, String> {
        let labels: Vec<_> = keys.iter().filter_map(|(label, _)| label.clone()).collect();
        if let Some(wanted) = self.label.as_ref().filter(|_| !labels.is_empty()) {
            // Java folds labels to lower case.
            keys.retain(|(label, _)| {
                label.as_ref().is_some_and(|l| l.eq_ignore_ascii_case(wanted))
            });
            if keys.is_empty() {
                return Err(format!("no key has the label {wanted:?}; there are {labels:?}"));
            }
        }
        match keys.len() {
            0 => Err("it holds no private key".into()),
            1 => Ok(keys.remove(0).1),
            _ => Err(format!("it holds several keys; pick one by its label from {labels:?}")),
        }
    }

    fn read(&self, path: &Path) -> Result<Contents, Error> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("kdb")) {
            let problem = "IBM's .kdb format is not supported; convert it with `runmqakm -keydb \
                -convert -db key.kdb -stashed -new_db key.p12 -new_format p12`";
            return Err(refuse(path, problem));
        }
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|f| f.take(MAX_FILE_LEN + 1).read_to_end(&mut bytes));
        if read.map_err(|error| refuse(path, error))? as u64 > MAX_FILE_LEN {
            return Err(refuse(path, "it is larger than 16 MiB"));
        }
        parse(&bytes, self.password.as_deref()).map_err(|problem| refuse(path, problem))
    }
}

fn refuse(path: &Path, problem: impl fmt::Display) -> Error {
    Error::new(Reason::KEY_REPOSITORY_ERROR, format!("{}: {problem}", path.display()))
}

fn parse(bytes: &[u8], password: Option<&str>) -> Result<Contents, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains("-----BEGIN") {
        parse_pem(&text, password)
    } else if parse_x509_certificate(bytes).is_ok() {
        Ok(Contents { certificates: vec![bytes.to_vec().into()], ..Contents::default() })
    } else if bytes.starts_with(&[0xfe, 0xed, 0xfe, 0xed]) {
        Err("Java's JKS format is not supported; convert it with `keytool -importkeystore \
            -srckeystore key.jks -destkeystore key.p12 -deststoretype pkcs12`"
            .into())
    } else {
        parse_pkcs12(bytes, password)
    }
}

fn parse_pem(text: &str, password: Option<&str>) -> Result<Contents, String> {
    let blocks = pem::parse_many(text).map_err(|error| format!("its PEM is damaged: {error}"))?;
    if blocks.len() != text.matches("-----BEGIN").count() {
        return Err("its PEM is damaged: a block has no end".into());
    }
    let mut contents = Contents::default();
    for block in blocks {
        let der = block.contents().to_vec();
        let key = match block.tag() {
            "CERTIFICATE" => {
                parse_x509_certificate(&der).or(Err("a certificate in it is damaged"))?;
                contents.certificates.push(der.into());
                continue;
            }
            // It may say that the certificate is to be distrusted, so it cannot pass for a plain one.
            "TRUSTED CERTIFICATE" => {
                return Err(
                    "it holds a TRUSTED CERTIFICATE, whose OpenSSL trust settings are not \
                    supported; convert each with `openssl x509 -in old.pem -out new.pem`"
                        .into(),
                );
            }
            _ if block.headers().get("DEK-Info").is_some() => {
                return Err("its key is encrypted in OpenSSL's old way; convert it with \
                    `openssl pkcs8 -topk8`"
                    .into());
            }
            "ENCRYPTED PRIVATE KEY" => pkcs8::EncryptedPrivateKeyInfoRef::try_from(&der[..])
                .and_then(|key| key.decrypt(password.unwrap_or_default()))
                .map(|key| key.as_bytes().to_vec())
                .or(Err(bad_password(password)))?,
            tag if tag.ends_with("PRIVATE KEY") => der,
            _ => continue,
        };
        contents.keys.push((None, key.try_into().or(Err("a key in it is damaged"))?));
    }
    Ok(contents)
}

fn parse_pkcs12(bytes: &[u8], password: Option<&str>) -> Result<Contents, String> {
    let archive = Pkcs12Archive::from_pkcs12(bytes, password.unwrap_or_default());
    let archive = archive.map_err(|error| match error {
        Pkcs12Error::MacError(_) | Pkcs12Error::UnpadError => bad_password(password).to_owned(),
        Pkcs12Error::DerError(error) => format!("it is not PEM, DER or PKCS#12 ({error})"),
        error => format!("its PKCS#12 cannot be read: {error}"),
    })?;
    let key = |der: &[u8]| PrivateKeyDer::Pkcs8(der.to_vec().into());
    Ok(Contents {
        certificates: archive.certs.iter().map(|bag| bag.cert.as_der().to_vec().into()).collect(),
        keys: archive
            .keys
            .into_iter()
            .map(|bag| (bag.friendly_name, key(bag.key.as_der())))
            .collect(),
        is_pkcs12: true,
    })
}

fn bad_password(password: Option<&str>) -> &'static str {
    if password.is_some() { "the password is wrong" } else { "it needs a password" }
}

/// Takes the key's own certificate out of `certificates`, and adds its issuers behind it.
fn pair(
    key: &PrivateKeyDer<'_>,
    certificates: &mut Vec<Certificate>,
) -> Result<Arc<CertifiedKey>, &'static str> {
    let key = any_supported_type(key)
        .or(Err("the key is not RSA of 2048 bits or more, ECDSA P-256 or P-384, or Ed25519"))?;
    let public_key = key.public_key();
    let parsed: Vec<_> = (certificates.iter())
        .filter_map(|der| Some((der, parse_x509_certificate(der).ok()?.1)))
        .collect();
    // A renewed certificate may stand beside the one that it replaces.
    let (own, certificate) = (parsed.iter())
        .filter(|(_, certificate)| Some(certificate.public_key().raw) == public_key.as_deref())
        .max_by_key(|(_, certificate)| certificate.validity().not_after)
        .ok_or("none of its certificates belongs to the key")?;
    let (mut chain, mut issuer) = (vec![(*own).clone()], certificate.issuer());
    while let Some((der, next)) =
        parsed.iter().find(|(der, next)| next.subject() == issuer && !chain.contains(der))
    {
        chain.push((*der).clone());
        issuer = next.issuer();
    }
    certificates.retain(|certificate| *certificate != chain[0]);
    Ok(Arc::new(CertifiedKey::new(chain, key)))
}
