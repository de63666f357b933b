//! Compiles and runs the examples in the manual.

#[doc = include_str!("../../docs/messages.md")]
mod messages {}
