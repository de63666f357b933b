//! What the tests that span crates share.

#[cfg(doctest)]
mod docs;
pub mod message_checks;
