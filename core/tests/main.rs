//! The state machine against a scripted server, in virtual time. The server's segments are those
//! that real captures show, or that IBM's Java client accepts.

mod cancelling;
mod connection;
mod delivery;
mod exactly_once;
mod frames;
mod gather;
mod interruptions;
mod options;
mod script;
mod segments;
mod transactions;
mod units;
#[cfg(feature = "xa")]
mod xa;
