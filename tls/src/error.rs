//! What went wrong, in words that say what to do.

use std::{fmt, io};

use mqlet_core::mqi::Reason;
use rustls::{AlertDescription as Alert, CertificateError, OtherError};

/// Why TLS could not be set up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The reason code that MQCONN gives for it.
    pub reason: Reason,
    /// What is wrong, and the cure.
    pub problem: String,
}

/// One end of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The end that connects.
    Client,
    /// The queue manager.
    Server,
}

impl Error {
    pub(crate) fn new(reason: Reason, problem: impl fmt::Display) -> Self {
        // A problem may quote a certificate, which must not get to write to the terminal.
        Self { reason, problem: problem.to_string().replace(char::is_control, "\u{fffd}") }
    }

    /// Explains the failure of a stream to `peer`, if TLS was its cause.
    pub fn in_stream(error: &io::Error, peer: Side) -> Option<Self> {
        let error: &rustls::Error = error.get_ref()?.downcast_ref()?;
        if let rustls::Error::InvalidCertificate(CertificateError::Other(OtherError(other))) = error
            && let Some(ours) = other.downcast_ref::<Self>()
        {
            return Some(ours.clone());
        }
        Some(Self::new(Reason::SSL_INITIALIZATION_ERROR, explain(error, peer)))
    }

    /// Explains the failure of a handshake with `peer`.
    pub fn in_handshake(error: &io::Error, peer: Side) -> Self {
        use io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
        Self::in_stream(error, peer).unwrap_or_else(|| {
            let problem = match (error.kind(), peer) {
                (UnexpectedEof | ConnectionReset | ConnectionAborted, Side::Server) => {
                    "the server hung up instead of answering the TLS handshake; \
                     it probably has no TLS on this port"
                        .into()
                }
                _ => format!("the TLS handshake with the {peer} did not finish: {error}"),
            };
            Self::new(Reason::SSL_INITIALIZATION_ERROR, problem)
        })
    }
}

fn explain(error: &rustls::Error, peer: Side) -> String {
    use CertificateError::*;
    use rustls::Error::{AlertReceived, InvalidCertificate, InvalidMessage, PeerIncompatible};
    match error {
        InvalidCertificate(UnknownIssuer | BadSignature) => format!(
            "the {peer}'s certificate is not signed by an authority that is trusted here; \
             put its issuer's certificate in the CA file"
        ),
        InvalidCertificate(Expired | ExpiredContext { .. }) => {
            format!("the {peer}'s certificate has expired; renew it")
        }
        InvalidCertificate(NotValidYet | NotValidYetContext { .. }) => {
            format!("the {peer}'s certificate is not valid yet; check this machine's clock")
        }
        InvalidCertificate(detail) => format!("the {peer}'s certificate is unfit: {detail}"),
        AlertReceived(Alert::CertificateExpired) => {
            format!("the {peer} refused our certificate as expired; renew it")
        }
        AlertReceived(Alert::CertificateRequired) => {
            format!("the {peer} wants a certificate from us; give a key store")
        }
        AlertReceived(
            alert @ (Alert::UnknownCA
            | Alert::BadCertificate
            | Alert::CertificateUnknown
            | Alert::CertificateRevoked
            | Alert::UnsupportedCertificate
            | Alert::DecryptError),
        ) => format!("the {peer} does not trust our certificate ({alert:?})"),
        AlertReceived(
            alert
            @ (Alert::HandshakeFailure | Alert::InsufficientSecurity | Alert::ProtocolVersion),
        ) => format!(
            "the {peer} has no cipher in common with us ({alert:?}); the cipher spec must suit \
             the channel's SSLCIPH and the kind of key in the server's certificate"
        ),
        PeerIncompatible(detail) => {
            format!("the {peer} has no cipher or version in common with us ({detail:?})")
        }
        InvalidMessage(rustls::InvalidMessage::InvalidContentType) => {
            format!("the {peer} answered with something other than TLS; it has no TLS on this port")
        }
        error => format!("TLS with the {peer} failed: {error}"),
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Client { "client" } else { "server" })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reason, self.problem)
    }
}

impl std::error::Error for Error {}
