//! A local queue manager for development, tests and a single small gateway.
//!
//! - [`objects`]: what can be defined, with which attributes, and who may use it.
//! - [`store`]: where definitions and persistent messages are kept.
//! - [`engine`]: the meaning of each MQI call, with no I/O of its own.

pub mod engine;
pub mod objects;
pub mod store;
