//! The one test binary. Each module is a suite.

mod admin;
mod channel;
mod constants;
mod firmware;
mod hosted;
mod message;
mod mqi;
mod wire;
mod xa;
