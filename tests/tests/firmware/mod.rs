//! The firmware clients and the outbox, against the queue manager in virtual time.

mod cancellation;
mod clients;
mod decay;
mod exactly_once;
mod faults;
mod outbox;
mod smoltcp;
mod stored;
mod values;
mod waiting;
mod world;
