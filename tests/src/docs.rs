//! Compiles and runs the examples in the manual.

#[doc = include_str!("../../docs/messages.md")]
mod messages {}

#[doc = include_str!("../../docs/settings.md")]
mod settings {}

#[doc = include_str!("../../docs/trace.md")]
mod trace {}

#[doc = include_str!("../../docs/embedding.md")]
mod embedding {}

#[doc = include_str!("../../docs/queue-manager.md")]
mod queue_manager {}

#[doc = include_str!("../../docs/rust.md")]
mod rust {}

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/firmware.md")]
mod firmware {}

#[doc = include_str!("../../docs/tls.md")]
mod tls {}

#[doc = include_str!("../../docs/xa.md")]
mod xa {}
