//! The classic verbs. Each checks every argument before it changes anything.

mod attributes;
mod connect;
pub(crate) mod get;
mod list;
mod open;
mod put;

pub use attributes::*;
pub use connect::*;
pub use get::{get, get_any};
pub use open::*;
pub use put::*;
