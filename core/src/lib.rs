//! The sans-IO core of mqlet, an IBM MQ client. It allocates nothing, reads no clock and opens no
//! socket.
//!
//! Each layer knows only those listed before it:
//!
//! - [`layout`]: how a fixed structure is stated once, then read and written in any byte order and
//!   character set.
//! - [`mqi`]: the structures, options and reason codes that MQ applications know.
//! - [`xa`]: the names, flags and codes of two-phase commit.
//! - [`wire`]: the segments of a client channel, in both directions.
//! - [`client`]: the state machine that makes calls.
//! - [`message`]: what is inside a message: headers, properties, text and PCF.
//! - [`program`]: the rest of the MQI, which only programs in other languages see.
//! - [`registry`]: every constant and structure of the MQI, for generators and tests.

#![no_std]
#![cfg_attr(
    not(test),
    deny(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used, clippy::expect_used)
)]

#[macro_use]
pub mod layout;
#[cfg(feature = "arbitrary")]
mod arbitrary;
pub mod client;
pub mod message;
pub mod mqi;
pub mod program;
pub mod registry;
pub mod wire;
pub mod xa;
