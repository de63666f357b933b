//! The settings that a Java program can give.

use mqlet::mqi::Reason;
use mqlet::settings::Setting::{self, *};

use crate::fault::{Fault, Result};
use crate::packet::Packet;

/// The constants of `MQSetting`, in order.
pub const SETTINGS: &[Setting] = &[
    Server,
    Ccdt,
    Channel,
    QueueManager,
    User,
    Password,
    AllowPasswordWithoutTls,
    Application,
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
    Reconnect,
    ReconnectTimeout,
    ReconnectDelays,
    Tls,
    CipherSpec,
    PeerName,
    ServerName,
    Sni,
    CaFile,
    KeyStore,
    KeyFile,
    KeyStorePassword,
    CertificateLabel,
    Trace,
    TraceFolder,
    TraceFiles,
    TraceFileSize,
    TraceWrite,
];

/// Reads each setting's place in [`SETTINGS`] and its text, and fills in the rest.
pub(crate) fn resolve(mut packet: Packet<'_>) -> Result<mqlet::Settings> {
    let mut builder = mqlet::Settings::builder();
    while !packet.is_empty() {
        let [place] = packet.take()?;
        let unknown = || Fault::new(Reason::CD_ERROR, "there is no such setting");
        builder =
            builder.set(*SETTINGS.get(usize::from(place)).ok_or_else(unknown)?, packet.text()?);
    }
    Ok(builder.resolve().map_err(mqlet::Error::from)?)
}
