//! An IBM MQ client for firmware. It allocates nothing, and each part is a feature:
//!
//! | Feature | Module | What it is |
//! |---|---|---|
//! | `conversations`, the default | | Heartbeats between calls, and quiescing |
//! | `embedded-io` | `blocking` | The client for a blocking transport |
//! | `embedded-io-async` | `asynch` | The client for embassy-net, embedded-tls and their like |
//! | `smoltcp` | `smoltcp` | The client that is polled along with a smoltcp socket |
//! | `postcard` | `postcard` | Serde values as messages |
//! | `outbox` | `outbox` | Messages kept in flash, and delivered exactly once |
//! | `defmt` | | `defmt::Format` on every type, and logs of state changes |
//! | `ebcdic` | | For queue managers on z/OS and IBM i |
//!
//! Each client runs any call of [`client`].

#![no_std]
#![deny(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used, clippy::expect_used)]

#[cfg(any(feature = "embedded-io", feature = "embedded-io-async"))]
#[macro_use]
mod driver;
#[cfg(any(feature = "outbox", feature = "postcard"))]
mod digest;

#[cfg(feature = "embedded-io-async")]
pub mod asynch;
#[cfg(feature = "embedded-io")]
pub mod blocking;
#[cfg(feature = "outbox")]
pub mod outbox;
#[cfg(feature = "postcard")]
pub mod postcard;
#[cfg(feature = "smoltcp")]
pub mod smoltcp;

pub use mqlet_core::client::{Config, Error, Instant, MIN_BUFFER_LEN, Object, Reply};
pub use mqlet_core::{client, mqi};

/// Whatever runs calls to their end, such as a client. The outbox sends through one.
#[expect(async_fn_in_trait, reason = "firmware's executors do not ask for `Send`")]
pub trait Run {
    /// Runs `call`. If the future is dropped, the call must be
    /// [cancelled](client::Connection::cancel).
    async fn run(&mut self, call: &mut dyn client::Call) -> Result<Reply, Error>;
}
