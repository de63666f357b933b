//! The one test binary. Each module is a suite.

mod channel;
mod constants;
mod firmware;
mod guarantees;
mod hosted;
mod message;
mod mqi;
mod parsers;
#[cfg(target_os = "linux")]
mod processes;
mod store;
mod wire;
mod xa;
