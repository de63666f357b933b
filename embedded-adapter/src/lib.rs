//! An IBM MQ client for firmware. It allocates nothing, and each part is a feature.

#![no_std]
#![deny(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used, clippy::expect_used)]

#[cfg(feature = "embedded-io")]
#[macro_use]
mod driver;

#[cfg(feature = "embedded-io")]
pub mod blocking;

pub use mqlet_core::client::{Config, Error, Instant, MIN_BUFFER_LEN, Object, Reply};
pub use mqlet_core::{client, mqi};
