//! The built command, run as users run it, with no `HOME` and no other environment.

#![cfg(all(unix, feature = "tls"))]

mod administer;
mod examples;
mod explain;
mod losses;
mod messages;
mod proxy;
mod refusals;
mod support;
mod terminal;
mod tls;
mod trace;
