//! What one client may cost, so that the others are still served.

use std::time::Duration;

/// Limits on every channel. The definitions add more: `MAXMSGL`, `SHARECNV`, `HBINT`, `MAXINST`
/// and `MAXINSTC` of a channel, and `MAXHANDS` and `MAXUMSGS` of the queue manager.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Open sockets: 10,000. Past it, the oldest that has not yet connected makes room. If all
    /// have connected, the new one is refused.
    pub connections: usize,
    /// Conversations on one socket, whatever `SHARECNV` says: 1,000.
    pub conversations: u32,
    /// How long a socket may go without a successful MQCONN: 30 seconds.
    pub handshake: Duration,
    /// How long one segment may take to arrive, counted from its first byte or from the previous
    /// segment of its call: 30 seconds.
    pub segment: Duration,
    /// How long all segments of one call may take: 10 minutes.
    pub call: Duration,
    /// Bytes that a client may leave unread before its calls and messages are held back: 1 MiB.
    pub unread: usize,
    /// Bytes of all clients together that have not wholly arrived or not been read: 1 GiB. Past it,
    /// the client that has kept its own waiting longest is ended.
    pub in_transit: usize,
    /// How long a client may read none of what waits for it: 60 seconds.
    pub stall: Duration,
    /// How long after a wrong password the next one from that address is checked: 1 second.
    pub password_delay: Duration,
    /// Whether even a channel with a blank `SSLCIPH` needs TLS: no.
    pub requires_tls: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 10_000,
            conversations: 1_000,
            handshake: Duration::from_secs(30),
            segment: Duration::from_secs(30),
            call: Duration::from_secs(600),
            unread: 1 << 20,
            in_transit: 1 << 30,
            stall: Duration::from_secs(60),
            password_delay: Duration::from_secs(1),
            requires_tls: false,
        }
    }
}
