//! The one test binary. Each module is a suite.

mod constants;
mod message;
mod wire;
