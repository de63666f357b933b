//! The calls, each a value that a [`Connection`](super::Connection) runs.

mod attributes;
mod collect;
mod connect;
mod delivery;
mod get;
mod get_any;
mod list;
mod open;
mod put;
mod syncpoint;
mod watch;

pub use attributes::{Inquire, Set, Stat};
pub use collect::Collect;
pub use connect::{Connect, Disconnect, Peer};
pub use get::Get;
pub use get_any::{GetAny, Queues, Rotation, StopWhen};
pub use list::DistributionList;
pub use open::{Close, Object, Open};
pub use put::{Put, Put1};
pub use syncpoint::{Backout, Commit};
