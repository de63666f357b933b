//! The one test binary. Each module is a suite.

mod admin;
mod channel;
mod constants;
mod firmware;
mod guarantees;
mod hosted;
mod message;
mod mqi;
#[cfg(target_os = "linux")]
mod processes;
mod store;
mod wire;
mod xa;
