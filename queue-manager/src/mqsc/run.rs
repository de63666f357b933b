//! Runs commands against a queue manager.

use mqlet_core::message::pcf;
use mqlet_core::mqi::{Name, ObjectType};

use super::access::Rules;
use super::command::{Command, Effect};
use super::{Remark, Report, ScriptError};
use crate::admin::{Action, Session};
use crate::engine::{AdminError, Engine};
use crate::objects::attributes::{MCAUSER, SSLCIPH};
use crate::objects::{ADMIN_USER, Kind, user_named};
use crate::pcf::command_for;

pub(super) struct Run<'a> {
    session: Session<'a>,
    rules: Rules,
    report: Report,
}

impl<'a> Run<'a> {
    fn new(session: Session<'a>) -> Self {
        Self { session, rules: Rules::default(), report: Report::default() }
    }

    pub fn script(engine: &'a mut Engine, commands: &[Command]) -> Result<Report, ScriptError> {
        let (mut run, mut errors) = (Self::new(Session { engine, user: ADMIN_USER }), Vec::new());
        for command in commands {
            match run.command(command) {
                Ok(()) => {}
                Err(error) if is_expected(command, &error) => {
                    run.report.notes.push(command.remark(format_args!("no effect: {error}")));
                }
                Err(error) => errors.push(command.remark(error)),
            }
        }
        if errors.is_empty() { run.finish() } else { Err(ScriptError(errors)) }
    }

    fn command(&mut self, command: &Command) -> Result<(), AdminError> {
        if !command.rules.is_empty() {
            self.session.require_administrator()?;
        }
        command.rules.iter().for_each(|rule| self.rules.add(command.line, rule));
        self.report.notes.extend(command.notes.iter().map(|note| command.remark(note)));
        match &command.effect {
            Effect::None => Ok(()),
            Effect::Change { kind, name, action, ignores_state } => {
                match self.session.change(*kind, *name, action) {
                    Err(AdminError::NotFound(_)) if *ignores_state => Ok(()),
                    result => result.map(|()| self.explain_channel(command, *kind, *name)),
                }
            }
            Effect::Display(display) => {
                let lines = display.show(&self.session)?;
                if lines.is_empty() {
                    let pattern = Name::from_field(display.selection.pattern.as_bytes());
                    return Err(AdminError::NotFound(pattern));
                }
                self.report.displayed.extend(lines.iter().map(|it| Remark::new(command.line, it)));
                Ok(())
            }
            Effect::Grant(grant) => {
                self.session.require_administrator()?;
                grant.apply(self.session.engine)
            }
        }
    }

    /// Says so if a channel lets in fewer clients than it would in IBM MQ.
    fn explain_channel(&mut self, command: &Command, kind: Kind, name: Name) {
        let channel = self.session.engine.object(ObjectType::CHANNEL, name);
        let Some(channel) = channel.filter(|_| kind == Kind::Channel) else { return };
        let reasons = [
            (channel.is_system(), "mqlet lets nobody in by a SYSTEM channel"),
            (!channel.text(SSLCIPH).is_empty(), "the channel takes only clients that use TLS"),
            (
                user_named(channel.text(MCAUSER)) == Some(ADMIN_USER),
                "the channel runs as the administrator, so it takes only admin and its password",
            ),
        ];
        self.report.notes.extend(reasons.iter().find(|it| it.0).map(|it| command.remark(it.1)));
    }

    fn finish(mut self) -> Result<Report, ScriptError> {
        let engine = self.session.engine;
        for (channel, line, user) in self.rules.channel_users(engine) {
            let values = [(MCAUSER, user.to_string().as_str().into())];
            let failed = |error| ScriptError(vec![Remark::new(line, error)]);
            engine.alter(Kind::Channel, channel, &values, false).map_err(failed)?;
            let text =
                format!("channel {channel} gets MCAUSER('{user}'), which the records amount to");
            self.report.notes.push(Remark::new(line, text));
        }
        self.report.notes.sort_by_key(|note| note.line);
        let breaches = self.rules.breaches(engine);
        if breaches.is_empty() { Ok(self.report) } else { Err(ScriptError(breaches)) }
    }
}

/// Whether a script that is right can fail so: because it has run on this store before, or because
/// it names one of IBM's system objects that we lack.
fn is_expected(command: &Command, error: &AdminError) -> bool {
    use AdminError::{AlreadyExists, InUse, NotEmpty, NotFound, WrongKind};
    match (&command.effect, error) {
        (Effect::Display(_), NotFound(_)) => true,
        (Effect::Change { name, action, .. }, _) => match (action, error) {
            (Action::Delete { .. }, NotFound(_) | WrongKind(_) | NotEmpty) => true,
            // A prepared branch holds the queue, and only a running queue manager can end that.
            (Action::Delete { .. } | Action::Clear, InUse) => true,
            (Action::Define { .. }, AlreadyExists) => true,
            (Action::Alter { .. } | Action::Clear, NotFound(_)) => {
                name.as_bytes().starts_with(b"SYSTEM.")
            }
            _ => false,
        },
        _ => false,
    }
}

/// How one command that came by PCF ended.
pub(crate) struct Escaped {
    /// The PCF command that does the same.
    pub command: pcf::Command,
    /// The text of each response; or, if it failed, the text and the queue manager's reason.
    pub result: Result<Vec<String>, (String, Option<AdminError>)>,
}

/// Runs the one command of a PCF escape.
pub(crate) fn escape(session: Session<'_>, text: &str) -> Escaped {
    let refused = |command, cause: String| Escaped { command, result: Err((cause, None)) };
    let command = match super::read(text).map(<[Command; 1]>::try_from) {
        Ok(Ok([command])) => command,
        Ok(Err(_)) => return refused(pcf::Command::ESCAPE, "one command is expected".to_owned()),
        Err(error) => return refused(pcf::Command::ESCAPE, error.to_string()),
    };
    let same = match &command.effect {
        Effect::Change { kind, action, .. } => command_for(kind.object_type(), Some(action)),
        Effect::Display(display) if display.is_status => pcf::Command::INQUIRE_Q_STATUS,
        Effect::Display(display) => command_for(display.selection.object_type, None),
        Effect::Grant(_) | Effect::None => pcf::Command::ESCAPE,
    };
    if !command.rules.is_empty() && session.require_administrator().is_ok() {
        let rehearsed =
            Run::script(&mut session.engine.rehearsal(), std::slice::from_ref(&command));
        if let Err(error) = rehearsed {
            return refused(same, error.to_string());
        }
    }
    let mut run = Run::new(session);
    if let Err(error) = run.command(&command) {
        return Escaped { command: same, result: Err((command.remark(&error).text, Some(error))) };
    }
    match run.finish() {
        Err(error) => refused(same, error.to_string()),
        Ok(Report { notes, displayed }) => {
            let mut texts: Vec<_> = displayed.into_iter().chain(notes).map(|it| it.text).collect();
            if texts.is_empty() {
                texts.push(command.remark("done").text);
            }
            Escaped { command: same, result: Ok(texts) }
        }
    }
}
