//! How a call ends, and how the program is told.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mqlet::mqi::{Completion, Reason};
use mqlet::settings::SettingsError;

use crate::memory::Out;
use crate::thread;

pub type Result<T> = std::result::Result<T, Failure>;

/// A call's warning, which is [`Reason::NONE`] if all went well, or its failure.
pub type Outcome = Result<Reason>;

pub const OK: Outcome = Ok(Reason::NONE);

/// A call that did not succeed.
#[derive(Debug)]
pub enum Failure {
    /// The library refused it.
    Argument(Reason),
    /// The library refused it, for a cause that the reason alone does not tell.
    Explained(Reason, &'static str),
    /// The client or the queue manager did.
    Client(mqlet::Error),
}

impl Failure {
    pub fn reason(&self) -> Reason {
        match self {
            Self::Argument(reason) | Self::Explained(reason, _) => *reason,
            Self::Client(error) => error.reason(),
        }
    }

    pub fn unsupported(what: &'static str) -> Self {
        Self::Explained(Reason::FUNCTION_NOT_SUPPORTED, what)
    }
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Self {
        Self::Argument(reason)
    }
}

impl From<mqlet::Error> for Failure {
    fn from(error: mqlet::Error) -> Self {
        Self::Client(error)
    }
}

impl From<mqlet::content::Error> for Failure {
    fn from(error: mqlet::content::Error) -> Self {
        Self::Explained(error.reason, error.cause)
    }
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Self {
        Self::Client(error.into())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(reason) => reason.fmt(f),
            Self::Explained(reason, cause) => write!(f, "{reason} ({cause})"),
            Self::Client(error) => error.fmt(f),
        }
    }
}

/// Refuses with `reason` unless the condition holds.
pub fn require(condition: bool, reason: Reason) -> Result<()> {
    if condition { Ok(()) } else { Err(reason.into()) }
}

/// Refuses options beyond `known`.
pub fn known_options(options: i32, known: i32) -> Result<i32> {
    require(options & !known == 0, Reason::OPTIONS_ERROR).map(|()| options)
}

/// The completion code and the reason that a program sees.
pub fn codes(outcome: &Outcome) -> (Completion, Reason) {
    match outcome {
        Ok(Reason::NONE) => (Completion::OK, Reason::NONE),
        Ok(warning) => (Completion::WARNING, *warning),
        Err(Failure::Client(error)) => (error.completion(), error.reason()),
        Err(failure) => (Completion::FAILED, failure.reason()),
    }
}

thread_local! {
    /// The thread's last failure, and its text once the program has asked for that.
    static LAST: RefCell<(Option<Failure>, CString)> = RefCell::default();
}

/// Keeps a failure for [`last_error`].
pub fn remember(failure: Failure) {
    // An exit handler may call after the thread's own storage is gone.
    _ = LAST.try_with(|last| last.try_borrow_mut().map(|mut last| last.0 = Some(failure)));
}

/// Explains this thread's last failure. The text lasts until the thread asks again or ends.
pub fn last_error() -> *const c_char {
    let explain = |last: &RefCell<(Option<Failure>, CString)>| {
        let (failure, text) = &mut *last.try_borrow_mut().ok()?;
        *text = CString::new(failure.as_ref()?.to_string().replace('\0', " ")).ok()?;
        Some(text.as_ptr())
    };
    LAST.try_with(explain).ok().flatten().unwrap_or(c"".as_ptr())
}

/// Runs a call, unless this thread is in one already. No panic gets past.
pub fn guard<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    if thread::set_in_call(true) {
        return Err(Reason::CALL_IN_PROGRESS.into());
    }
    let result = thread::uncancelled(|| catch_unwind(AssertUnwindSafe(call)));
    thread::set_in_call(false);
    result.unwrap_or(Err(Reason::UNEXPECTED_ERROR.into()))
}

/// Runs a call, and stores its completion code and reason. A call whose result has nowhere to go is
/// not made.
pub unsafe fn complete(completion: *mut i32, reason: *mut i32, call: impl FnOnce() -> Outcome) {
    let outcome = match completion.is_null() || reason.is_null() {
        true => Err(Failure::Explained(Reason::ENVIRONMENT_ERROR, "CompCode or Reason is null")),
        false => guard(call),
    };
    let codes = codes(&outcome);
    for (place, code) in [(completion, codes.0.0), (reason, codes.1.0)] {
        _ = Out::new(place, Reason::NONE).map(|place| place.set(code));
    }
    match outcome {
        // A signal handler may be here, and must not allocate or free.
        Err(failure) if failure.reason() != Reason::CALL_IN_PROGRESS => remember(failure),
        _ => {}
    }
}
