//! What a command means, as far as that is known without a queue manager.

use mqlet_core::mqi::Name;

use super::access::Rule;
use super::authorities::Grant;
use super::display::Display;
use super::syntax::{Parameters, Statement, Word};
use super::{Remark, unmodelled, values};
use crate::admin::{Action, Values};
use crate::objects::{Access, Kind};

const KINDS: [(&str, Kind); 8] = [
    ("QMGR", Kind::QueueManager),
    ("QLOCAL", Kind::LocalQueue),
    ("QMODEL", Kind::ModelQueue),
    ("QALIAS", Kind::AliasQueue),
    ("QREMOTE", Kind::RemoteQueue),
    ("PROCESS", Kind::Process),
    ("NAMELIST", Kind::Namelist),
    ("CHANNEL", Kind::Channel),
];

pub(super) fn kind_of(object: &Word) -> Option<Kind> {
    KINDS.iter().find(|kind| kind.0 == object.keyword).map(|kind| kind.1)
}

#[derive(Debug, Default)]
pub(super) struct Command {
    pub line: usize,
    /// Its verb and its object, for messages.
    pub title: String,
    pub effect: Effect,
    /// What it says about who may connect, which is judged once the script has run.
    pub rules: Vec<Rule>,
    pub notes: Vec<String>,
}

#[derive(Debug, Default)]
pub(super) enum Effect {
    #[default]
    None,
    Change {
        kind: Kind,
        /// Blank for the queue manager.
        name: Name,
        action: Action,
        /// `IGNSTATE(YES)`: it is no failure that the object is gone already.
        ignores_state: bool,
    },
    Display(Display),
    Grant(Grant),
}

impl Command {
    /// `None` is the end of the script.
    pub fn new(statement: Statement) -> Result<Option<Self>, Remark> {
        let Statement { verb, object, parameters } = statement;
        let object = match (verb.keyword.as_str(), object) {
            ("END" | "EXIT" | "QUIT", None) => return Ok(None),
            _ if !unmodelled::is_verb(&verb) => {
                return Err(verb.error("starts no command; does the line before it lack a +?"));
            }
            (_, None) => return Err(verb.error("needs an object, such as QLOCAL(name)")),
            (_, Some(object)) => object,
        };
        verb.no_value()?;
        let name = object.value().map(|name| format!("({name})")).unwrap_or_default();
        let title = format!("{} {}{name}", verb.keyword, object.keyword);
        let mut command = Self { line: verb.line, title, ..Self::default() };
        command.effect = command.read(&verb.keyword, &object, parameters)?;
        Ok(Some(command))
    }

    pub fn after_the_end(line: usize) -> Self {
        let notes = vec!["this line and the rest were not run".to_owned()];
        Self { line, title: "END".to_owned(), notes, ..Self::default() }
    }

    pub fn remark(&self, text: impl std::fmt::Display) -> Remark {
        Remark::new(self.line, format_args!("{}: {text}", self.title))
    }

    pub fn no_effect(&mut self, why: &str) -> Effect {
        self.notes.push(format!("no effect: {why}"));
        Effect::None
    }

    pub fn restriction(&self, what: &str) -> Remark {
        self.remark(format_args!("{what} would restrict access, which mqlet cannot enforce"))
    }

    fn read(&mut self, verb: &str, object: &Word, mut rest: Parameters) -> Result<Effect, Remark> {
        let kind = kind_of(object);
        match (verb, object.keyword.as_str(), kind) {
            ("DISPLAY", "QUEUE" | "QSTATUS", _) | ("DISPLAY", _, Some(_)) => {
                Display::read(self, object, rest)
            }
            ("ALTER", _, Some(kind @ Kind::QueueManager)) => {
                object.no_value()?;
                self.rules = Rule::of_queue_manager(&mut rest)?;
                if !self.rules.is_empty() {
                    self.notes
                        .push("CHLAUTH and CONNAUTH do not change who may connect".to_owned());
                }
                self.read_change(verb, kind, Name::BLANK, rest)
            }
            ("DEFINE" | "ALTER" | "DELETE", _, Some(kind)) if kind != Kind::QueueManager => {
                self.read_change(verb, kind, values::name(object)?, rest)
            }
            ("CLEAR", _, Some(kind @ Kind::LocalQueue)) => {
                self.read_change(verb, kind, values::name(object)?, rest)
            }
            ("SET" | "DELETE", "AUTHREC", _) => Grant::read(self, verb == "DELETE", rest),
            ("SET", "CHLAUTH", _)
            | ("DEFINE" | "ALTER", "AUTHINFO", _)
            | ("START" | "STOP", "CHANNEL", _) => {
                self.rules.push(Rule::read(verb, object, rest)?);
                Ok(self.no_effect(match object.keyword.as_str() {
                    "CHLAUTH" => "mqlet keeps no channel authentication records",
                    "AUTHINFO" => "mqlet checks the passwords that it was started with",
                    _ => "mqlet's channels are always started",
                }))
            }
            ("SET", "POLICY", _) | ("STOP", "CMDSERV" | "QMGR", _) => Err(self.restriction("it")),
            ("PING", "QMGR", _) => Ok(Effect::None),
            ("REFRESH", "SECURITY", _) => Ok(self.no_effect("changes take effect at once")),
            (_, "LISTENER", _) => Ok(self.no_effect("mqlet listens where it was started to")),
            ("MOVE", "QLOCAL", _) => Ok(self.no_effect("mqlet has no such command")),
            ("DEFINE" | "DELETE" | "CLEAR", "QMGR" | "CHANNEL", _) => {
                Err(object.error(format_args!("is not an object of {verb}")))
            }
            _ if unmodelled::is_object(object) => Ok(self.no_effect("mqlet does not model this")),
            _ => Err(object.error(format_args!("is not an object of {verb}"))),
        }
    }

    fn read_change(
        &mut self,
        verb: &str,
        kind: Kind,
        name: Name,
        mut rest: Parameters,
    ) -> Result<Effect, Remark> {
        if kind == Kind::Channel {
            let is_client = rest.take("CHLTABLE").is_some_and(|it| it.has_value(&["CLNTTBL"]));
            if is_client || rest.get("CHLTYPE").is_some_and(unmodelled::is_channel_type) {
                return Ok(self.no_effect("mqlet has only SVRCONN channels"));
            }
            if verb != "DELETE" && rest.get("CHLTYPE").is_none() {
                return Err(self.remark("CHLTYPE is needed"));
            }
        }
        if rest.get("TARGTYPE").is_some_and(|word| word.has_value(&["TOPIC"])) {
            return Ok(self.no_effect("mqlet has no topics"));
        }
        let ignores_state = rest.take_answer("IGNSTATE")? == Some(true);
        let action = match verb {
            "DEFINE" => Action::Define {
                like: rest.take("LIKE").as_ref().map(values::name).transpose()?,
                replace: rest.take_switch("REPLACE")?,
                values: self.read_values(kind, &mut rest)?,
            },
            "ALTER" => Action::Alter {
                force: rest.take_switch("FORCE")?,
                values: self.read_values(kind, &mut rest)?,
            },
            "DELETE" => Action::Delete {
                purge: rest.take_switch("PURGE")?,
                keep_authorities: rest.take_answer("AUTHREC")? == Some(false),
            },
            _ => Action::Clear,
        };
        rest.finish()?;
        Ok(Effect::Change { kind, name, action, ignores_state })
    }

    fn read_values(&mut self, kind: Kind, rest: &mut Parameters) -> Result<Values, Remark> {
        let (mut found, mut left_out) = (Values::new(), Vec::new());
        for word in rest.0.drain(..) {
            if unmodelled::is_guard(kind, &word) {
                return Err(Remark { line: word.line, ..self.restriction(&word.keyword) });
            }
            if unmodelled::is_attribute(kind, &word) {
                left_out.push(word.keyword);
                continue;
            }
            let attribute = values::attribute(kind, &word.keyword)
                .filter(|attribute| attribute.access != Access::ReadOnly)
                .ok_or_else(|| word.error(format_args!("is not a parameter of {}", self.title)))?;
            if found.iter().any(|earlier| earlier.0 == attribute) {
                return Err(word.error("contradicts an earlier keyword"));
            }
            found.push((attribute, values::read(attribute, &word)?));
        }
        if !left_out.is_empty() {
            self.notes
                .push(format!("left out, as mqlet does not model it: {}", left_out.join(", ")));
        }
        Ok(found)
    }
}
