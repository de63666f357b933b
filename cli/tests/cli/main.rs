//! The built command, run as users run it, with no `HOME` and no other environment.

#![cfg(unix)]

mod administer;
mod explain;
mod losses;
mod messages;
mod proxy;
mod refusals;
mod support;
