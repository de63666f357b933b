//! The firmware clients and the outbox, against the queue manager in virtual time.

mod cancellation;
mod clients;
mod exactly_once;
mod outbox;
mod smoltcp;
mod values;
mod world;
