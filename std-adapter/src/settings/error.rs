//! How settings are refused.

use std::collections::BTreeSet;
use std::fmt;

use mqlet_core::mqi::Reason;

use super::Source;

/// A setting that is missing or cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingsError {
    /// The reason code that MQCONN gives for it.
    pub reason: Reason,
    /// The variable, or the file and line, at fault.
    pub origin: Source,
    /// What is wrong, and the cure.
    pub problem: String,
}

impl SettingsError {
    pub(crate) fn new(reason: Reason, origin: &Source, problem: impl fmt::Display) -> Self {
        // A problem may quote a file, which must not get to write to the terminal.
        let problem = problem.to_string().replace(char::is_control, "\u{fffd}");
        Self { reason, origin: origin.clone(), problem }
    }

    /// The file `origin` has entries for `names`, and none for the queue manager `wanted`.
    pub(super) fn no_entry<'a>(
        origin: &Source,
        wanted: Option<&str>,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let names: Vec<_> = names.collect::<BTreeSet<_>>().into_iter().take(20).collect();
        let problem = match wanted {
            _ if names.is_empty() => "it defines no connection".to_owned(),
            Some(name) => {
                format!("no entry is for the queue manager {name:?}; there are {names:?}")
            }
            None => format!("name the queue manager that is wanted, from {names:?}"),
        };
        Self::new(Reason::Q_MGR_NAME_ERROR, origin, problem)
    }

    /// The origin and the problem, without the reason code.
    pub fn explanation(&self) -> String {
        match &self.origin {
            Source::Default | Source::Program => self.problem.clone(),
            origin => format!("{origin}: {}", self.problem),
        }
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reason, self.explanation())
    }
}

impl std::error::Error for SettingsError {}
