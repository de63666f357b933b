//! What must hold for any bytes given as settings, key files or a trace. The fuzz targets call
//! these.

use std::fs;

use mqlet::Settings;
use mqlet::settings::Environment;
use mqlet::trace::Reader;
use mqlet_tls::{ClientTerms, PeerName};
use tempfile::TempDir;

/// Starting inputs for [`settings`]. The first byte picks the reader.
pub const SEEDS: &[&str] = &[
    "0C/TCP/a(1),[::1]:2,10.0.0.1",
    "1CN=a*, OU=\"b, c\"; O=d\\*",
    "2CHANNELS:\n ServerConnectionParms=C/TCP/h\n DefRecon=YES\n ReconDelay=(1,2)(3)\nSSL:\n",
    r#"3{"channel":[{"name":"C","type":"clientConnection","connectionManagement":{"clientWeight":1,
        "localAddress":[{"port":1}]},"clientConnection":{"queueManager":"Q","connection":[{"host":
        "h","port":1}]},"transmissionSecurity":{"cipherSpecification":"ANY"}}]}"#,
    "4MGR\nDCMQCMGRNAME=Q\nDCMQCSRVHOSTIP=1.2.3.4\nDCMQCTIMEREQ=1 # c\nMGREND\n",
    "5-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n",
];

/// No reader panics, no refusal holds a control character, and settings have somewhere to connect.
pub fn settings(input: &[u8]) {
    thread_local!(static FOLDER: TempDir = TempDir::new().unwrap());
    let Some((choice, bytes)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    let file = || {
        let path = FOLDER.with(|folder| folder.path().join("input"));
        fs::write(&path, bytes).unwrap();
        path
    };
    let empty = Environment::empty();
    let refusal = match choice % 6 {
        0 => resolve(&empty.with("MQSERVER", &*text)),
        1 => text.parse::<PeerName>().err(),
        2 => resolve(&empty.with("MQCLNTCF", file())),
        3 => resolve(&empty.with("MQCCDTURL", file())),
        4 => resolve(&empty.with("DCMQCDEFCON", "Y").with("DCMQCDEFCONPATH", file())),
        _ => {
            let mut terms = ClientTerms::default();
            terms.keys.key_store = Some(file());
            terms.prepare("host", "C").err().map(|error| error.problem)
        }
    };
    assert!(!refusal.unwrap_or_default().contains(char::is_control));
}

/// A trace of version 1, as a command wrote it.
pub const TRACE: &[u8] = include_bytes!("../../cli/tests/cli/mqc.api.7.0");

/// The reader never panics, and a file that is cut gives the start of what the whole one gives.
pub fn trace(input: &[u8]) {
    let read = |bytes| -> Vec<_> { Reader::new(bytes).into_iter().flatten().flatten().collect() };
    assert!(read(input).starts_with(&read(&input[..input.len() / 2])));
}

fn resolve(environment: &Environment) -> Option<String> {
    let result = Settings::builder().resolve_in(environment);
    result
        .map(|settings| assert!(!settings.endpoints.is_empty()))
        .err()
        .map(|error| error.to_string())
}
