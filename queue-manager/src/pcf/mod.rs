//! The command server: answers the PCF commands on `SYSTEM.ADMIN.COMMAND.QUEUE`.

mod change;
mod families;
mod inquire;
mod request;
mod response;

pub(crate) use families::command_for;
use families::{FAMILIES, Verb};
use mqlet_core::message::pcf::{Command, CommandReason, ParameterId};
use request::Request;
use response::{Failure, Response};

use crate::admin::Session;
use crate::engine::Engine;
use crate::mqsc;
use crate::objects::Authority;

/// `MQET_MQSC`, the only type of escape.
const ESCAPE_TO_MQSC: i32 = 1;

/// Answers every command that is waiting, each with the authority of the user who put it. Call it
/// after the MQI calls of a turn and after each [`Engine::flush`]. Says whether there was any.
pub fn serve(engine: &mut Engine) -> bool {
    let mut any = false;
    while let Some(message) = engine.next_command() {
        any = true;
        let (mut header, request) = Request::read(&message.md, &message.data);
        let session = Session { engine, user: message.user };
        let outcome = request.and_then(|request| match header.command() {
            Command::ESCAPE => escape(session, request, |command| _ = header.set_command(command)),
            command => answer(session, command, request),
        });
        for (md, data) in response::messages(&header, message.md.link(), outcome) {
            engine.reply_to_command(&message, &md, data);
        }
    }
    any
}

fn answer(
    mut session: Session<'_>,
    command: Command,
    request: Request<'_>,
) -> Result<Vec<Response>, Failure> {
    let known = FAMILIES.iter().find_map(|family| Some((family, family.verb(command)?)));
    match (command, known) {
        (Command::INQUIRE_Q_STATUS, _) => inquire::queue_status(&session, request),
        (Command::PING_Q_MGR, _) => {
            let manager = session.engine.queue_manager();
            request.finish()?;
            session.require(manager.kind, manager.name, Authority::DSP)?;
            Ok(vec![Response::default()])
        }
        (_, Some((family, Verb::Inquire))) => inquire::objects(&session, family, request),
        (_, Some((family, Verb::InquireNames))) => inquire::names(&session, family, request),
        (_, Some((family, verb))) => {
            change::run(&mut session, family, verb, request).map(|()| vec![Response::default()])
        }
        (_, None) => Err(Failure::new(CommandReason::CFH_COMMAND_ERROR)),
    }
}

/// The responses name the command that the text stands for.
fn escape(
    session: Session<'_>,
    mut request: Request<'_>,
    name_command: impl FnOnce(Command),
) -> Result<Vec<Response>, Failure> {
    if request.int(ParameterId::IACF_ESCAPE_TYPE).ok_or_else(Failure::missing)? != ESCAPE_TO_MQSC {
        return Err(Failure::new(CommandReason::ESCAPE_TYPE_ERROR));
    }
    let text = request.text(ParameterId::CACF_ESCAPE_TEXT)?.ok_or_else(Failure::missing)?;
    request.finish()?;
    let escaped = mqsc::escape(session, &text);
    name_command(escaped.command);
    let response = |text: String| {
        let typed = Response::default().with(ParameterId::IACF_ESCAPE_TYPE, ESCAPE_TO_MQSC);
        typed.with(ParameterId::CACF_ESCAPE_TEXT, text)
    };
    match escaped.result {
        Ok(texts) => Ok(texts.into_iter().map(response).collect()),
        Err((text, error)) => {
            let failure =
                error.map_or(Failure::new(CommandReason::PARM_SYNTAX_ERROR), Failure::from);
            Err(Failure { detail: response(text), ..failure })
        }
    }
}
