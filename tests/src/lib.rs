//! What the tests that span crates share.

pub mod admin_checks;
pub mod client_checks;
pub mod differences;
#[cfg(doctest)]
mod docs;
mod example;
pub mod flash;
pub mod message_checks;
pub mod outbox_checks;
pub mod recipe;
pub mod server_checks;
pub mod settings_checks;
pub mod store_checks;
pub mod text_checks;
pub mod wire_checks;

pub use example::example;
