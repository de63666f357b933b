//! How a command ends.

use std::fmt;
use std::io::{self, ErrorKind, Write};

use anyhow::Error;

use crate::terminal::escape;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Failed = 1,
    Usage = 2,
    NoMessage = 3,
    InDoubt = 4,
}

/// A failure with a status of its own. Any other error means [`Status::Failed`].
#[derive(Debug)]
struct Ending {
    status: Status,
    text: String,
}

impl Status {
    pub fn because(self, text: impl fmt::Display) -> Error {
        Ending { status: self, text: text.to_string() }.into()
    }

    pub fn of(error: &Error) -> Self {
        match (error.downcast_ref::<Ending>(), error.downcast_ref::<mqlet::Error>()) {
            (Some(ending), _) => ending.status,
            (_, Some(error)) if error.is_in_doubt() => Self::InDoubt,
            _ => Self::Failed,
        }
    }
}

/// Adds a line to a failure, such as what became of the messages.
pub fn with_note(error: Error, note: impl fmt::Display) -> Error {
    Status::of(&error).because(format_args!("{error:#}\n{note}"))
}

/// Whether the reader of the output has gone, as `head` does. A command that removes messages
/// adds a note to that error, and so never passes for this.
pub fn is_closed_pipe(error: &Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// Writes to standard error, whose own failure can be told to nobody.
pub fn tell(text: impl fmt::Display) {
    for line in escape(text.to_string().as_bytes()).lines() {
        let _ = writeln!(io::stderr(), "mqlet: {line}");
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Ending {}
