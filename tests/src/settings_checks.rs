//! What must hold for any bytes given as settings, key files or a trace. The fuzz targets call
//! these.

use std::fs;
use std::net::Ipv4Addr;

use mqlet::Settings;
use mqlet::settings::{Environment, Setting, SettingsError};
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
    "6a(1)\nC\nQ\napp\nsecret\nyes\n::1\n2\n1.5\n1\n1\n1\n4096\n100\n1\n1\n819\nA\nQMGR\n1\n(1,2)(3)\n\
        yes\nANY_TLS13\nCN=a\nhost\nHOSTNAME\nno\n2\n4096\n1\nALWAYS",
];

/// A line of input for each. None names a file.
const VALUES: &[Setting] = {
    use Setting::*;
    &[
        Server,
        Channel,
        QueueManager,
        User,
        Password,
        AllowPasswordWithoutTls,
        LocalHost,
        LocalPort,
        ConnectTimeout,
        RequestTimeout,
        SegmentTimeout,
        GetSlice,
        SegmentSize,
        MessageSize,
        Heartbeat,
        Conversations,
        Ccsid,
        Application,
        Reconnect,
        ReconnectTimeout,
        ReconnectDelays,
        Tls,
        CipherSpec,
        Setting::PeerName,
        ServerName,
        Sni,
        Trace,
        TraceFiles,
        TraceFileSize,
        TraceWrite,
        PasswordProtection,
    ]
};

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
    let refusal = match choice % 8 {
        0 => resolve(&empty.with("MQSERVER", &*text)),
        1 => text.parse::<PeerName>().err(),
        // These variables win over the file, which could otherwise name any other to read.
        2 => {
            let table = empty.with("MQCHLLIB", file()).with("MQCHLTAB", "none");
            resolve(&table.with("MQCLNTCF", file()))
        }
        3 => resolve(&empty.with("MQCCDTURL", file())),
        4 => resolve(&empty.with("DCMQCDEFCON", "Y").with("DCMQCDEFCONPATH", file())),
        5 => {
            let mut terms = ClientTerms::default();
            terms.keys.key_store = Some(file());
            terms.prepare("host", "C").err().map(|error| error.problem)
        }
        _ => {
            let given = VALUES.iter().zip(text.split('\n')).filter(|(_, line)| !line.is_empty());
            check(given.fold(Settings::builder(), |all, (&it, line)| all.set(it, line)).build())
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
    check(Settings::builder().resolve_in(environment))
}

fn check(result: Result<Settings, SettingsError>) -> Option<String> {
    let usable = |settings: Settings| {
        let first = settings.endpoints.first().expect("somewhere to connect");
        settings.config(first, Ipv4Addr::LOCALHOST.into());
    };
    result.map(usable).err().map(|error| error.to_string())
}
