//! A local queue manager for development, tests and a single small gateway.
//!
//! - [`objects`]: what can be defined, with which attributes, and who may use it.
//! - [`store`]: where definitions and persistent messages are kept.
//! - [`engine`]: the meaning of each MQI call, with no I/O of its own.
//! - [`mqsc`] and [`pcf`]: administration, by a script and by the command queue.
//! - [`channel`]: the server's side of the client channel, with no I/O either.
//! - [`Server`]: all of them behind a TCP listener.

mod admin;
pub mod channel;
pub mod engine;
mod listener;
pub mod mqsc;
pub mod objects;
pub mod pcf;
mod server;
pub mod store;

pub use channel::Limits;
#[cfg(feature = "tls")]
pub use mqlet_tls::KeyFiles;
pub use server::{Builder, Server, ServerError, Stopper};
