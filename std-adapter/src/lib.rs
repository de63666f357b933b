//! An IBM MQ client in pure Rust.
//!
//! ```no_run
//! use mqlet::{Access, Client, Settings};
//!
//! let mut client = Client::connect(&Settings::from_env()?)?;
//! let queue = client.open("DEV.QUEUE.1", Access::PUT | Access::GET)?;
//! client.put(&queue, "hello")?;
//!
//! let mut transaction = client.transaction()?;
//! if let Some(message) = transaction.get(&queue)? {
//!     println!("{}", message.text()?);
//! }
//! transaction.commit()?;
//! # Ok::<(), mqlet::Error>(())
//! ```
//!
//! [`Client`] blocks its thread. With the feature `tokio`, `mqlet::tokio::Client` has the same calls.

mod apart;
mod attributes;
mod blocking;
mod calls;
mod channel;
mod driver;
mod error;
pub mod exactly_once;
mod guards;
mod message;
mod options;
mod outwait;
mod queue;
mod session;
mod sets;

#[cfg(feature = "capture")]
pub mod capture;

pub mod settings;
pub mod trace;
pub mod xa;

#[cfg(feature = "tokio")]
pub mod tokio;

pub use apart::Origin;
pub use attributes::Attribute;
pub use blocking::{Client, Sockets};
pub use driver::{Attempt, ConnectStep, Interrupter};
pub use error::{Error, Result};
pub use guards::{Mqi, Transaction};
pub use message::{Message, Outgoing, Parts};
pub use mqlet_core::client::{
    Agreement, Cause, DistributionList, Outcome, Peer, Reply, Sink, Source, StopWhen, Timeout,
    UnitOfWork,
};
/// What is inside a message: headers, properties, text and PCF.
pub use mqlet_core::message as content;
pub use mqlet_core::message::rfh2::{Property, Value};
pub use mqlet_core::mqi::{self, Id, Reason};
pub use options::{Get, Put};
pub use queue::{Access, Object, Queue};
pub use session::Buffer;
pub use sets::{QueueList, QueueSet};
pub use settings::Settings;
