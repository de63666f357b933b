//! An IBM MQ client in pure Rust.

pub use mqlet_core::mqi;

pub mod settings;

pub use settings::Settings;
