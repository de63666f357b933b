//! Why the server ends a channel.

use mqlet_core::layout::CodecError;
use mqlet_core::wire::{StatusCode, WireError};

/// The check that a client failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    /// What the client is told; nothing if it does not speak MQ.
    pub code: Option<StatusCode>,
    /// What the log is told. A peer's text is in it only escaped.
    pub check: String,
}

/// A [`Fault`] from the name of a status code and the arguments of `format!`.
macro_rules! fault {
    ($code:ident, $($check:tt)*) => {
        $crate::channel::fault::Fault {
            code: Some(mqlet_core::wire::StatusCode::$code),
            check: format!($($check)*),
        }
    };
}

/// Returns a [`Fault`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($fault:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(fault!($($fault)*));
        }
    };
}

impl From<WireError> for Fault {
    fn from(error: WireError) -> Self {
        let code = match error {
            WireError::NotMq => None,
            WireError::Length | WireError::Codec(CodecError::Short) => Some(StatusCode::BAD_LENGTH),
            WireError::ByteOrder | WireError::Compressed => Some(StatusCode::BAD_SEGMENT),
            WireError::Codec(_) => Some(StatusCode::BAD_DATA),
        };
        let hint =
            if code.is_none() { "; a client that uses TLS needs a certificate here" } else { "" };
        Self { code, check: format!("{error}{hint}") }
    }
}

impl From<CodecError> for Fault {
    fn from(error: CodecError) -> Self {
        WireError::Codec(error).into()
    }
}
