//! The variables and folders that the resolver may look at.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;

use mqlet_core::mqi::Reason;

use super::values::Given;
use super::{SettingsError, Source};

/// Where IBM's client keeps its files.
pub(super) const DATA_FOLDER: &str =
    if cfg!(windows) { r"C:\ProgramData\IBM\MQ" } else { "/var/mqm" };

/// Environment variables, and the folders in which to look for `mqclient.ini`.
#[derive(Clone, Default)]
pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
    pub(super) folders: Vec<PathBuf>,
}

impl Environment {
    /// No variables and no folders, so that nothing on this machine has a say.
    pub fn empty() -> Self {
        Self::default()
    }

    /// This process's variables, the working folder, MQ's data folder and the home folder.
    pub fn process() -> Self {
        let home = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        let mut folders = vec![PathBuf::from("."), PathBuf::from(DATA_FOLDER)];
        folders.extend(std::env::var_os(home).map(PathBuf::from));
        let variables = std::env::vars_os()
            .map(|(name, value)| {
                (if cfg!(windows) { name.to_ascii_uppercase() } else { name }, value)
            })
            .collect();
        Self { variables, folders }
    }

    /// Sets a variable.
    #[must_use]
    pub fn with(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    /// Adds a folder to those in which `mqclient.ini` is looked for.
    #[must_use]
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// A variable's value, untrimmed. A blank one counts as unset.
    pub(super) fn get(&self, name: &'static str) -> Result<Option<Given>, SettingsError> {
        let Some(value) = self.variables.get(OsStr::new(name)) else { return Ok(None) };
        let source = Source::Variable(name);
        let Some(text) = value.to_str() else {
            return Err(SettingsError::new(Reason::ENVIRONMENT_ERROR, &source, "it is not UTF-8"));
        };
        Ok((!text.trim().is_empty()).then(|| Given::new(text, source)))
    }
}

/// Shows no variable, since any of them may hold a secret.
impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Environment").field("folders", &self.folders).finish_non_exhaustive()
    }
}
