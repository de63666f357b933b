//! TLS as IBM MQ channels use it, on rustls: cipher-spec names, `SSLPEER` patterns, the channel's
//! name in SNI, and key files. The client and the queue manager share it. It opens no socket.

mod cipher;
mod client;
mod error;
mod keys;
mod peer;
mod server;
mod sni;
#[cfg(feature = "testing")]
pub mod testing;
mod trust;

pub use cipher::CipherSpec;
pub use client::ClientTerms;
pub use error::{Error, Side};
pub use keys::KeyFiles;
pub use peer::{PeerName, Subject};
pub use rustls;
pub use server::{Acceptor, Session};
pub use sni::channel_sni;

/// Whether a stream that starts with `byte` starts with a TLS handshake. No MQ segment does.
pub fn starts_handshake(byte: u8) -> bool {
    byte == u8::from(rustls::ContentType::Handshake)
}
