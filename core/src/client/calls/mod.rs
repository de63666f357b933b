//! The calls, each a value that a [`Connection`](super::Connection) runs.

mod attributes;
mod collect;
mod connect;
mod get;
mod open;
mod put;
mod syncpoint;

pub use attributes::{Inquire, Set, Stat};
pub use collect::Collect;
pub use connect::{Connect, Disconnect, Peer};
pub use get::Get;
pub use open::{Close, Object, Open};
pub use put::{Put, Put1};
pub use syncpoint::{Backout, Commit};
