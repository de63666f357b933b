//! Turns calls into records.

use std::fmt::{Debug, Display};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use mqlet_core::client::{Peer, Reply, Sink, Source};
use mqlet_core::layout::{Kind, Structure};
use mqlet_core::mqi::{Completion, Handle, Name, Reason};

use super::files::{Ring, SharedRing};
use super::{Event, MAX_DATA_LEN, Record};
use crate::channel::Verb;
use crate::session::lock;
use crate::{Error, Result, Settings};

/// One connection's way into the trace.
pub(crate) struct Tracer {
    ring: SharedRing,
    handle: u64,
}

/// A call whose entry is in the trace. If it is dropped, that is recorded in place of an exit.
pub(crate) struct Span {
    ring: SharedRing,
    handle: u64,
    call: &'static str,
    has_exited: bool,
}

#[derive(Default)]
struct Details {
    fields: Vec<(String, String)>,
    data: Vec<u8>,
}

impl Tracer {
    /// `None` if the trace is off.
    pub fn new(settings: &Settings) -> Result<Option<Self>> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let Some(trace) = &settings.trace else { return Ok(None) };
        let ring = Ring::shared(trace).map_err(|error| {
            let detail =
                format!("cannot write the API trace in {}: {error}", trace.folder.display());
            Error::misuse(Reason::ENVIRONMENT_ERROR, detail).without_advice()
        })?;
        Ok(Some(Self { ring, handle: NEXT.fetch_add(1, Ordering::Relaxed) }))
    }

    pub fn connecting(&self, settings: &Settings) -> Span {
        let mut details = Details::default();
        for endpoint in &settings.endpoints {
            let security = if endpoint.tls.is_some() { "TLS" } else { "plain TCP" };
            details.add("server", format_args!("{endpoint}, {}, {security}", endpoint.channel));
        }
        details.add("user", &settings.user);
        self.start("MQCONN", details)
    }

    #[cold]
    pub fn enter(&self, verb: &mut Verb<'_>, object: Option<(Name, Handle)>) -> Span {
        let mut details = Details::of(verb, object);
        if let Verb::Put { data, .. } | Verb::Put1 { data, .. } = verb {
            details.add("length", data.total_len());
            details.keep(data.chunk(0));
        }
        self.start(verb.names().0, details)
    }

    /// Records a call that has no arguments and takes no time.
    pub fn note(&self, call: &'static str, error: Option<&Error>) {
        self.start(call, Details::default()).end(Details::default(), Reason::NONE, error);
    }

    fn start(&self, call: &'static str, details: Details) -> Span {
        let span = Span { ring: self.ring.clone(), handle: self.handle, call, has_exited: false };
        span.write(Event::Entry, details);
        span
    }
}

impl Drop for Tracer {
    fn drop(&mut self) {
        _ = lock(&self.ring).flush();
    }
}

impl Span {
    pub fn connected(self, result: Result<&Peer, &Error>) {
        let mut details = Details::default();
        if let Ok(peer) = result {
            details.add("queue_manager", peer.name);
            details.add("connection_id", peer.connection_id);
        }
        self.end(details, Reason::NONE, result.err());
    }

    #[cold]
    pub fn exit(self, verb: &Verb<'_>, object: Option<(Name, Handle)>, result: &Result<Reply>) {
        let mut details = Details::of(verb, object);
        match (verb, result) {
            (Verb::Get { data, .. }, Ok(reply)) => {
                details.add("length", reply.length);
                let contents = data.contents();
                details.keep(contents.get(..reply.length).unwrap_or(contents));
            }
            (Verb::Inquire { integers, characters, .. }, Ok(_)) => {
                details.values(integers, characters)
            }
            _ => {}
        }
        let warning = result.as_ref().map_or(Reason::NONE, |reply| reply.warning);
        self.end(details, warning, result.as_ref().err());
    }

    fn end(mut self, mut details: Details, warning: Reason, error: Option<&Error>) {
        let success = if warning == Reason::NONE { Completion::OK } else { Completion::WARNING };
        details.add("completion", error.map_or(success, Error::completion));
        details.add("reason", error.map_or(warning, Error::reason));
        if let Some(error) = error {
            details.add("outcome", if error.is_in_doubt() { "in doubt" } else { "not done" });
            details.add("cause", error.detail());
        }
        self.write(Event::Exit, details);
        self.has_exited = true;
    }

    /// A trace that cannot be written must not fail the call.
    fn write(&self, event: Event, Details { fields, data }: Details) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        thread_local!(static THREAD: u64 = NEXT.fetch_add(1, Ordering::Relaxed));
        // Held from here, so that the times in a file are in order.
        let mut ring = lock(&self.ring);
        let record = Record {
            time: humantime::format_rfc3339_micros(SystemTime::now()).to_string(),
            process: std::process::id(),
            thread: THREAD.with(|number| *number),
            handle: self.handle,
            call: self.call.into(),
            event,
            fields,
            data,
        };
        let mut line = serde_json::to_vec(&record).unwrap_or_default();
        line.push(b'\n');
        if let Err(error) = ring.append(&line) {
            tracing::warn!(%error, "cannot write the API trace");
        }
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        if !self.has_exited {
            self.write(Event::Cancelled, Details::default());
        }
    }
}

impl Details {
    /// What a call shows on entry and on exit alike.
    fn of(verb: &Verb<'_>, object: Option<(Name, Handle)>) -> Self {
        let mut details = Self::default();
        if let Some((name, handle)) = object {
            details.add("object", name);
            details.add("object_handle", handle.0);
        }
        match verb {
            Verb::Open { od, options, .. } => details.structure(*od).debug("options", options),
            Verb::Close { options } => details.debug("options", options),
            Verb::Put { md, pmo, .. } => details.structure(*md).structure(*pmo),
            Verb::Put1 { od, md, pmo, .. } => details.structure(*od).structure(*md).structure(*pmo),
            Verb::Get { md, gmo, data, .. } => {
                details.structure(*md).structure(*gmo).debug("buffer_length", data.capacity())
            }
            Verb::Inquire { selectors, .. } => details.debug("selectors", selectors),
            Verb::Set { selectors, integers, characters } => {
                details.debug("selectors", selectors).values(integers, characters);
                &mut details
            }
            Verb::Stat { status } => details.structure(*status),
            Verb::Commit { waits: false } => details.debug("waits_for_answer", false),
            _ => &mut details,
        };
        details
    }

    fn add(&mut self, name: impl Into<String>, value: impl Display) {
        self.fields.push((name.into(), value.to_string()));
    }

    fn debug(&mut self, name: &str, value: impl Debug) -> &mut Self {
        self.add(name, format_args!("{value:?}"));
        self
    }

    fn values(&mut self, integers: &[i32], characters: &[u8]) {
        self.debug("integers", integers).debug("characters", String::from_utf8_lossy(characters));
    }

    fn structure<S: Structure>(&mut self, structure: &S) -> &mut Self {
        let (bytes, length) = (structure.as_bytes(), structure.wire_len().unwrap_or(usize::MAX));
        for field in S::FIELDS.iter().filter(|field| field.offset < length) {
            let is_unset = |byte: &u8| *byte == 0 || (*byte == b' ' && field.kind == Kind::Text);
            if !field.bytes(bytes).iter().all(is_unset) {
                self.add(format!("{}.{}", S::NAME, field.name), field.value(bytes));
            }
        }
        self
    }

    fn keep(&mut self, data: &[u8]) {
        self.data = data[..data.len().min(MAX_DATA_LEN)].to_vec();
    }
}
