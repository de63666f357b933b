//! MQSC, the language in which IBM MQ's objects are defined.
//!
//! [`run`] takes a whole script at the start of a queue manager. It reads all of it and rehearses
//! it first, so a script with a mistake changes nothing.

mod access;
mod authorities;
mod command;
mod display;
mod lines;
mod run;
mod syntax;
mod unmodelled;
mod values;

use std::fmt;

use command::Command;
use run::Run;
pub(crate) use run::escape;

use crate::engine::Engine;

/// Something to say about one line of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The line's number, from 1.
    pub line: usize,
    /// What there is to say. It holds no control character and no password.
    pub text: String,
}

impl Remark {
    fn new(line: usize, text: impl fmt::Display) -> Self {
        Self { line, text: text.to_string().replace(char::is_control, ".") }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.text)
    }
}

/// What a script that succeeded has to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Each command or attribute that had no effect, and why.
    pub notes: Vec<Remark>,
    /// Each object that a `DISPLAY` showed.
    pub displayed: Vec<Remark>,
}

/// Why a script was refused: mistakes, or restrictions of access that would not have held.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ScriptError(pub Vec<Remark>);

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 20;
        let mut lines: Vec<_> = self.0.iter().take(MOST_SHOWN).map(Remark::to_string).collect();
        if self.0.len() > MOST_SHOWN {
            lines.push(format!("and {} more", self.0.len() - MOST_SHOWN));
        }
        f.write_str(&lines.join("\n"))
    }
}

/// Runs a script, in UTF-8 or with a byte order mark, as the administrator.
pub fn run(engine: &mut Engine, script: &[u8]) -> Result<Report, ScriptError> {
    let commands = read(&encoding_rs::UTF_8.decode(script).0)?;
    Run::script(&mut engine.rehearsal(), &commands)?;
    Run::script(engine, &commands)
}

fn read(script: &str) -> Result<Vec<Command>, ScriptError> {
    let (mut commands, mut errors) = (Vec::new(), Vec::new());
    let mut rest = lines::commands(script);
    while let Some(joined) = rest.next() {
        match syntax::parse(&joined).and_then(Command::new) {
            Ok(Some(command)) => commands.push(command),
            Ok(None) => {
                commands.extend(rest.next().map(|next| Command::after_the_end(next.line_at(0))));
                break;
            }
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(commands) } else { Err(ScriptError(errors)) }
}
