//! Holds a client's TLS against its channel's `SSLCIPH`, `SSLCAUTH` and `SSLPEER`.

use super::admission::Client;
use super::fault::Fault;
use crate::objects::Object;
use crate::objects::attributes::SSLCIPH;

/// With `requires_tls`, a blank `SSLCIPH` stands for any cipher.
pub(super) fn check(client: &Client, channel: &Object, requires_tls: bool) -> Result<(), Fault> {
    let name = channel.name;
    let has_tls = requires_tls || !channel.text(SSLCIPH).is_empty();
    let is_encrypted = client.peer.is_encrypted;
    require!(is_encrypted || !has_tls, CIPHER_SPEC, "{name} needs TLS, and the client has none");
    #[cfg(feature = "tls")]
    if let Some(session) = &client.session {
        require!(has_tls, CIPHER_SPEC, "{name} has no SSLCIPH, and the client uses TLS");
        check_session(session, channel)?;
    }
    Ok(())
}

/// An attribute that cannot be read lets nobody in.
#[cfg(feature = "tls")]
fn check_session(session: &mqlet_tls::Session, channel: &Object) -> Result<(), Fault> {
    use mqlet_tls::{CipherSpec, PeerName};

    use crate::objects::attributes::{CERTIFICATE_OPTIONAL, SSLCAUTH, SSLPEER};

    let (name, used) = (channel.name, session.cipher_spec);
    let (cipher, pattern) = (channel.text(SSLCIPH), channel.text(SSLPEER));
    let suits = cipher.is_empty() || cipher.parse().is_ok_and(|own: CipherSpec| own.allows(used));
    require!(suits, CIPHER_SPEC, "{name} has SSLCIPH({cipher}), and the client uses {used}");
    let Some(subject) = &session.client else {
        let is_optional = channel.int(SSLCAUTH) == CERTIFICATE_OPTIONAL && pattern.is_empty();
        require!(
            is_optional,
            CLIENT_CERTIFICATE,
            "{name} has SSLCAUTH(REQUIRED) or SSLPEER, and the client showed no certificate; \
             it is asked only for one that the CA file vouches for"
        );
        return Ok(());
    };
    let fits =
        pattern.is_empty() || pattern.parse().is_ok_and(|own: PeerName| own.matches(subject));
    require!(fits, PEER_NAME, "{name} has SSLPEER({pattern:?}), and the client is {subject}");
    Ok(())
}
