//! The one error type.

use std::fmt;

use mqlet_core::client::{self, Cause, Outcome};
use mqlet_core::message;
use mqlet_core::mqi::{Advice, Completion, Name, Reason};

use crate::settings::SettingsError;
use crate::{Attempt, Message};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A call that did not succeed. Its text names the reason, the object and the likely cure.
///
/// Before repeating a call, ask [`is_in_doubt`](Self::is_in_doubt).
pub struct Error(Box<Details>);

struct Details {
    failure: client::Error,
    /// What was being done, as in "cannot put to".
    action: Option<&'static str>,
    object: Name,
    /// Says more than the cause does, and stands in its place.
    detail: Option<String>,
    /// The reason's usual advice is about another fault, and would mislead.
    hides_advice: bool,
    attempts: Vec<Attempt>,
    unclaimed: Vec<Message>,
}

impl Error {
    /// The reason code that MQ users know.
    pub fn reason(&self) -> Reason {
        self.0.failure.reason
    }

    /// Whether the call had no effect, or may have had one.
    pub fn outcome(&self) -> Outcome {
        self.0.failure.outcome
    }

    /// Whether the call may have taken effect. Repeating it may then double a message.
    pub fn is_in_doubt(&self) -> bool {
        self.0.failure.is_in_doubt()
    }

    /// Whether an [`Interrupter`](crate::Interrupter) ended the call.
    pub fn is_interrupted(&self) -> bool {
        self.reason() == Reason::XWAIT_CANCELED
    }

    /// Whose fault it is, and the figures that explain it.
    pub fn cause(&self) -> Cause {
        self.0.failure.cause
    }

    /// The MQI's completion code for it.
    pub fn completion(&self) -> Completion {
        self.0.failure.completion()
    }

    /// What a transaction manager must be told, if this is the failure of an [XA](crate::xa) call.
    pub fn xa_code(&self) -> crate::xa::XaCode {
        self.0.failure.xa_code()
    }

    /// The queue or other object that the call was about.
    pub fn object(&self) -> Option<Name> {
        Some(self.0.object).filter(|name| !name.is_blank())
    }

    /// What to try, where the reason code has a cure that fits.
    pub fn cure(&self) -> Option<&'static str> {
        self.advice().map(|advice| advice.cure)
    }

    /// After a failure to connect, how far each endpoint got.
    pub fn attempts(&self) -> &[Attempt] {
        &self.0.attempts
    }

    /// After a disconnect, the messages that cancelled gets removed with `NO_SYNCPOINT` and that
    /// no later get asked for. No queue holds them any more.
    pub fn into_unclaimed(self) -> Vec<Message> {
        self.0.unclaimed
    }

    /// A failure that changed nothing.
    pub(crate) fn new(reason: Reason, cause: Cause, detail: impl fmt::Display) -> Self {
        Self::from(client::Error::not_done(reason, cause)).explained(detail)
    }

    /// A call that is not allowed now, or not with these arguments.
    pub(crate) fn misuse(reason: Reason, detail: impl fmt::Display) -> Self {
        Self::new(reason, Cause::Misuse, detail)
    }

    pub(crate) fn interrupted() -> Self {
        Self::misuse(Reason::XWAIT_CANCELED, "the program interrupted the wait")
    }

    /// For a fault that only borrows its reason code, and whose detail says all.
    pub(crate) fn without_advice(mut self) -> Self {
        self.0.hides_advice = true;
        self
    }

    pub(crate) fn explained(mut self, detail: impl fmt::Display) -> Self {
        self.0.detail = Some(detail.to_string());
        self
    }

    /// Says what was being done, unless a step of it has already.
    pub(crate) fn during(mut self, action: &'static str, object: Name) -> Self {
        if self.0.action.is_none() {
            (self.0.action, self.0.object) = (Some(action), object);
        }
        self
    }

    /// Names the object, which a client cannot do for a handle that is not its own.
    pub(crate) fn about(mut self, object: Name) -> Self {
        if self.0.object.is_blank() {
            self.0.object = object;
        }
        self
    }

    pub(crate) fn with_reason(mut self, reason: Reason) -> Self {
        self.0.failure.reason = reason;
        self
    }

    pub(crate) fn in_doubt(mut self) -> Self {
        self.0.failure.outcome = Outcome::InDoubt;
        self
    }

    pub(crate) fn with_attempts(mut self, attempts: Vec<Attempt>) -> Self {
        self.0.attempts = attempts;
        self
    }

    pub(crate) fn with_unclaimed(mut self, messages: Vec<Message>) -> Self {
        self.0.unclaimed = messages;
        self
    }

    /// What went wrong, without the reason's number and advice.
    pub(crate) fn detail(&self) -> String {
        self.0.detail.clone().unwrap_or_else(|| self.cause().to_string())
    }

    fn advice(&self) -> Option<Advice> {
        self.reason().advice().filter(|_| !self.0.hides_advice && !self.is_interrupted())
    }
}

impl From<client::Error> for Error {
    fn from(failure: client::Error) -> Self {
        let (action, object, detail, hides_advice) = (None, Name::BLANK, None, false);
        let (attempts, unclaimed) = (Vec::new(), Vec::new());
        Self(Box::new(Details {
            failure,
            action,
            object,
            detail,
            hides_advice,
            attempts,
            unclaimed,
        }))
    }
}

impl From<message::Error> for Error {
    fn from(error: message::Error) -> Self {
        Self::misuse(error.reason, error.cause)
    }
}

impl From<SettingsError> for Error {
    fn from(error: SettingsError) -> Self {
        Self::misuse(error.reason, error.explanation())
            .without_advice()
            .during("connect", Name::BLANK)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0.action, self.object()) {
            (Some(action), Some(object)) => write!(f, "cannot {action} {object}: ")?,
            (Some(action), None) => write!(f, "cannot {action}: ")?,
            (None, _) => {}
        }
        write!(f, "{}", self.reason())?;
        if self.0.detail.is_some() || self.cause() != Cause::Refused {
            write!(f, " ({})", self.detail())?;
        }
        f.write_str(".")?;
        if self.is_in_doubt() {
            f.write_str(" The call may have taken effect: find out before repeating it.")?;
        }
        match self.advice() {
            Some(advice) if self.is_in_doubt() => write!(f, " {}", advice.explanation),
            Some(advice) => write!(f, " {} {}", advice.explanation, advice.cure),
            None => Ok(()),
        }
    }
}

/// The same as `Display`, since this is what `unwrap` and a `main` that fails show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
