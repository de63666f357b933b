//! Certificates for tests. Everything here panics on failure.

use std::fs;
use std::path::{Path, PathBuf};

use p12_keystore::{Certificate, KeyStore, KeyStoreEntry, PrivateKey, PrivateKeyChain};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use crate::KeyFiles;

/// The password of every PKCS#12 file made here.
pub const PASSWORD: &str = "sesame-42";

/// A certificate authority that keeps its files in a folder.
#[derive(Debug)]
pub struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    /// Its own certificate, in PEM.
    pub ca_file: PathBuf,
}

/// The files of one certificate. Its subject is `CN=name, O=Acme`, and its key is ECDSA P-256.
#[derive(Debug)]
pub struct Identity {
    /// The certificate, in PEM.
    pub certificate: PathBuf,
    /// Its key, in PEM.
    pub key: PathBuf,
    /// Both, labelled with the name, and the authority's certificate.
    pub pkcs12: PathBuf,
}

impl Authority {
    /// Makes the authority `name` in `folder`.
    pub fn new(folder: &Path, name: &str) -> Self {
        let mut params = params(name, &[]);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let issuer = CertifiedIssuer::self_signed(params, new_key()).unwrap();
        let ca_file = folder.join(format!("{name}.pem"));
        fs::write(&ca_file, issuer.pem()).unwrap();
        Self { issuer, ca_file }
    }

    /// The authority's own certificate and key, to use as a self-signed identity.
    pub fn own_identity(&self) -> Identity {
        self.save("self-signed", self.issuer.as_ref(), self.issuer.key())
    }

    /// Issues a certificate for `hosts`, which are names or addresses.
    pub fn issue(&self, name: &str, hosts: &[&str]) -> Identity {
        self.sign(name, &params(name, hosts))
    }

    /// Issues a certificate that ran out in 2001.
    pub fn issue_expired(&self, name: &str, hosts: &[&str]) -> Identity {
        let mut params = params(name, hosts);
        params.not_after = rcgen::date_time_ymd(2001, 1, 1);
        self.sign(name, &params)
    }

    /// Files for a side that shows `identity` and trusts this authority.
    pub fn key_files(&self, identity: &Identity) -> KeyFiles {
        KeyFiles {
            ca_file: Some(self.ca_file.clone()),
            key_store: Some(identity.certificate.clone()),
            key_file: Some(identity.key.clone()),
            ..KeyFiles::default()
        }
    }

    fn sign(&self, name: &str, params: &CertificateParams) -> Identity {
        let key = new_key();
        self.save(name, &params.signed_by(&key, &self.issuer).unwrap(), &key)
    }

    fn save(&self, name: &str, certificate: &rcgen::Certificate, key: &KeyPair) -> Identity {
        let save = |extension, bytes: &[u8]| {
            let path = self.ca_file.with_file_name(format!("{name}.{extension}"));
            fs::write(&path, bytes).unwrap();
            path
        };
        let [own, authority] =
            [certificate.der(), self.issuer.der()].map(|der| Certificate::from_der(der).unwrap());
        let private = PrivateKey::from_der(key.serialized_der()).unwrap();
        let mut store = KeyStore::new();
        let chain = PrivateKeyChain::new(name, private, [own]);
        store.add_entry(name, KeyStoreEntry::PrivateKeyChain(chain));
        store.add_entry("authority", KeyStoreEntry::Certificate(authority));
        let store = store.writer(PASSWORD).encryption_iterations(8).mac_iterations(8).write();
        Identity {
            certificate: save("crt", certificate.pem().as_bytes()),
            key: save("key", key.serialize_pem().as_bytes()),
            pkcs12: save("p12", &store.unwrap()),
        }
    }
}

fn params(name: &str, hosts: &[&str]) -> CertificateParams {
    let hosts: Vec<_> = hosts.iter().map(|host| host.to_string()).collect();
    let mut params = CertificateParams::new(hosts).unwrap();
    params.distinguished_name.push(DnType::CommonName, name);
    params.distinguished_name.push(DnType::OrganizationName, "Acme");
    params
}

/// On the one curve that the firmware example knows.
fn new_key() -> KeyPair {
    KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap()
}
