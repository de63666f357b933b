//! An IBM MQ client in pure Rust.

#[cfg(feature = "capture")]
pub mod capture;

pub use mqlet_core::mqi;

pub mod settings;

pub use settings::Settings;
