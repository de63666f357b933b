//! What the example programs share. For real hardware, replace [`board`].

#![no_std]

pub mod board;
#[cfg(feature = "embassy")]
pub mod embassy;
pub mod reading;

use core::net::Ipv4Addr;

use mqlet_embedded::mqi::{ChannelName, Name};

pub const ADDRESS: Ipv4Addr = Ipv4Addr::new(10, 0, 2, 15);
pub const PREFIX_LEN: u8 = 24;
/// The `qemu` script forwards this to the queue manager.
pub const SERVER: (Ipv4Addr, u16) = (Ipv4Addr::new(10, 0, 2, 100), 1414);

// `mqlet serve` and IBM's developer container both start with these.
pub const CHANNEL: ChannelName = ChannelName::literal("DEV.APP.SVRCONN");
pub const READINGS: Name = Name::literal("DEV.QUEUE.1");
pub const MARKER: Name = Name::literal("DEV.QUEUE.2");
pub const COMMANDS: Name = Name::literal("DEV.QUEUE.3");
