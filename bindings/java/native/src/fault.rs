//! How a native method fails: always as a Java exception.

use std::any::Any;
use std::fmt::Display;

use jni::errors::ErrorPolicy;
use jni::{Env, EnvUnowned};
use mqlet::mqi::Reason;
use mqlet::xa::XaCode;

use crate::packet::Malformed;
use crate::raw;

pub type Result<T> = std::result::Result<T, Fault>;

/// The contents of a `mqlet.internal.Failure`.
pub struct Fault {
    pub reason: Reason,
    is_in_doubt: bool,
    xa_code: XaCode,
    text: String,
}

impl Fault {
    /// A failure that changed nothing.
    pub fn new(reason: Reason, detail: impl Display) -> Self {
        let text = format!("{reason} ({detail}).");
        Self { reason, is_in_doubt: false, xa_code: XaCode::XAER_RMFAIL, text }
    }

    pub fn with_xa_code(self, xa_code: XaCode) -> Self {
        Self { xa_code, ..self }
    }

    pub fn in_doubt(self) -> Self {
        Self { is_in_doubt: true, ..self }
    }
}

impl From<mqlet::Error> for Fault {
    fn from(error: mqlet::Error) -> Self {
        let (reason, is_in_doubt) = (error.reason(), error.is_in_doubt());
        Self { reason, is_in_doubt, xa_code: error.xa_code(), text: error.to_string() }
    }
}

impl From<mqlet::content::Error> for Fault {
    fn from(error: mqlet::content::Error) -> Self {
        Self::new(error.reason, error.cause)
    }
}

impl From<Malformed> for Fault {
    fn from(Malformed(reason, cause): Malformed) -> Self {
        Self::new(reason, cause)
    }
}

impl From<jni::errors::Error> for Fault {
    fn from(error: jni::errors::Error) -> Self {
        Self::new(Reason::BUFFER_ERROR, error)
    }
}

/// Runs the body of a native method, and throws its failure or its panic.
pub fn enter<'local, T: Default>(
    mut env: EnvUnowned<'local>,
    body: impl FnOnce(&mut Env<'local>) -> Result<T>,
) -> T {
    env.with_env(body).resolve::<Throw>()
}

/// Runs work that makes no JNI call, on a stack of its own if the thread's is nearly full. The JVM
/// survives an overflow only in Java code.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    // A release build takes under 80 KiB to connect with TLS, and the JVM guards up to 192 KiB.
    let room = if cfg!(debug_assertions) { 512 } else { 320 };
    stacker::maybe_grow(room * 1024, 1024 * 1024, work)
}

struct Throw;

impl<T: Default> ErrorPolicy<T, Fault> for Throw {
    type Captures<'local: 'method, 'method> = ();

    fn on_error<'local: 'method, 'method>(
        env: &mut Env<'local>,
        (): &mut (),
        fault: Fault,
    ) -> jni::errors::Result<T> {
        raw::throw(env, fault.reason, fault.is_in_doubt, fault.xa_code.0, &fault.text);
        Ok(T::default())
    }

    fn on_panic<'local: 'method, 'method>(
        env: &mut Env<'local>,
        (): &mut (),
        _: Box<dyn Any + Send>,
    ) -> jni::errors::Result<T> {
        let fault = Fault::new(Reason::UNEXPECTED_ERROR, "mqlet panicked: see standard error");
        Self::on_error(env, &mut (), fault.in_doubt())
    }
}
