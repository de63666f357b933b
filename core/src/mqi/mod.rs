//! The structures, options and reason codes that MQ applications know. Names are IBM's, less the
//! prefix: `MQRC_NO_MSG_AVAILABLE` is [`Reason::NO_MSG_AVAILABLE`], and the MQMD's `CorrelId` is
//! [`Md::correl_id`].

mod advice;
mod attributes;
mod codes;
mod format;
mod options;
mod reason;
mod records;
mod selector;
mod status;
mod structures;

pub use advice::Advice;
pub use attributes::*;
pub use codes::*;
pub use format::{Ccsid, Encoding, Format};
pub use options::*;
pub use reason::Reason;
pub use records::{Or, Pmr, PmrFields, Rr};
pub use selector::Selector;
pub use status::{Bo, StatType, Sts};
pub use structures::{Gmo, Md, Od, Pmo};

use crate::layout::{Bytes, Text};

/// The name of a queue, queue manager, process or namelist. [`Text::name`] checks one.
pub type Name = Text<48>;

/// The name of a channel.
pub type ChannelName = Text<20>;

/// A message, correlation or group id.
pub type Id = Bytes<24>;

/// `MQWI_UNLIMITED` and `MQEI_UNLIMITED`: wait, or live, for ever.
pub const UNLIMITED: i32 = -1;

/// `MQPRI_PRIORITY_AS_Q_DEF`: take the queue's default priority.
pub const PRIORITY_AS_Q_DEF: i32 = -1;

/// The most selectors that one MQINQ or MQSET takes.
pub const MAX_SELECTORS: usize = 256;
/// The longest message that any queue manager takes: 100 MiB.
pub const MAX_MESSAGE_LEN: u32 = 104_857_600;

codes! {
    /// An open object, as the queue manager numbers it within one connection.
    pub struct Handle(i32): "MQHO_" {
        UNUSABLE_HOBJ = -1,
        NONE = 0,
    }
}
