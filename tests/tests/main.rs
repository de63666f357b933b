//! The one test binary. Each module is a suite.

mod channel;
mod constants;
mod message;
mod wire;
mod xa;
