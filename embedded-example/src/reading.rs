//! The message. The firmware and the host program both compile this file.

/// One measurement.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Reading {
    /// Counts from 1, across restarts.
    pub number: u64,
    /// When it was taken, in milliseconds since the device started.
    pub uptime: u64,
    /// The temperature.
    pub celsius: f32,
}
