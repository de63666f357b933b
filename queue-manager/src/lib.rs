//! A local queue manager for development, tests and a single small gateway.
//!
//! - [`objects`]: what can be defined, with which attributes, and who may use it.
//! - [`store`]: where definitions and persistent messages are kept.
//! - [`engine`]: the meaning of each MQI call, with no I/O of its own.
//! - [`mqsc`] and [`pcf`]: administration, by a script and by the command queue.

mod admin;
pub mod engine;
pub mod mqsc;
pub mod objects;
pub mod pcf;
pub mod store;
