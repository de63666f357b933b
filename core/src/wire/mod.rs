//! The segments of an IBM MQ client channel, in both directions.
//!
//! [`Frame`] decodes, encodes and explains any segment. The formats that it is made of are public
//! too, so that a client links only those of the calls that it makes. `docs/protocol.md` describes
//! them, and `docs/compatibility.md` gives the evidence for each.

mod call;
mod channel;
mod delivery;
pub mod format;
mod frame;
mod header;
mod spi;
mod xa;

pub use call::*;
pub use channel::*;
pub use delivery::*;
pub use frame::{Body, Frame, Partial, Password, Verb};
pub use header::*;
pub use spi::*;
pub use xa::*;
