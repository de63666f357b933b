//! A message: its descriptor and its data.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use mqlet_core::client::Source;
use mqlet_core::message::rfh2::{self, Properties, Property, Value};
use mqlet_core::message::{Header, Headers, Link, Payload};
use mqlet_core::mqi::{Ccsid, Format, Id, Md, MessageType, Name, Persistence, Reason, Report};

use crate::Result;
use crate::queue::name;

/// A message to put, or one that was got. A new one is persistent.
///
/// `D` holds the data. It may be a borrowed slice, or any other bytes: a put sends them from there.
///
/// ```
/// # use mqlet::Message;
/// let message = Message::from_text("order 17").with_priority(7).with_property("region", "EU")?;
/// assert_eq!(message.text()?, "order 17");
/// # Ok::<(), mqlet::Error>(())
/// ```
#[derive(Clone)]
pub struct Message<D = Vec<u8>> {
    md: Md,
    /// Headers written here. They replace the first `skipped` bytes of the data.
    head: Vec<u8>,
    skipped: usize,
    data: D,
    warning: Reason,
    full_len: Option<usize>,
}

impl<D: AsRef<[u8]>> Message<D> {
    /// A message of bytes that nobody converts.
    pub fn new(data: D) -> Self {
        Self::from_parts(descriptor(Format::NONE), data)
    }

    /// A message of text: format `MQSTR`, in UTF-8.
    pub fn from_text(text: D) -> Self
    where
        D: AsRef<str>,
    {
        Self::from_parts(descriptor(Format::STRING), text)
    }

    /// A message with this descriptor. `data` starts with any headers that the descriptor names.
    pub fn from_parts(md: Md, data: D) -> Self {
        Self { md, head: Vec::new(), skipped: 0, data, warning: Reason::NONE, full_len: None }
    }

    /// The descriptor, MQMD.
    pub fn descriptor(&self) -> &Md {
        &self.md
    }

    /// The descriptor, to change. Its format describes the first header, if there is one.
    pub fn descriptor_mut(&mut self) -> &mut Md {
        &mut self.md
    }

    /// The id that the message was given when it was put.
    pub fn id(&self) -> Id {
        self.md.msg_id()
    }

    /// The id that ties a reply to its request.
    pub fn correl_id(&self) -> Id {
        self.md.correl_id()
    }

    /// How often a get of the message was backed out.
    pub fn backout_count(&self) -> i32 {
        self.md.backout_count()
    }

    /// The warning that came with a message that was got, such as 2119 for one left unconverted.
    pub fn warning(&self) -> Option<Reason> {
        Some(self.warning).filter(|&reason| reason != Reason::NONE)
    }

    /// The length of the data, headers included, before any truncation that the get accepted.
    pub fn full_len(&self) -> usize {
        self.full_len.unwrap_or_else(|| self.outgoing().1.total_len())
    }

    /// All of the data as it travels: the headers, then the body.
    pub fn data(&self) -> Cow<'_, [u8]> {
        match self.head.as_slice() {
            [] => self.rest().into(),
            head => [head, self.rest()].concat().into(),
        }
    }

    /// The data after the headers. A header that cannot be read counts as part of the body.
    pub fn body(&self) -> &[u8] {
        self.payload().bytes
    }

    /// The [`body`](Self::body) with its format, character set and encoding.
    pub fn payload(&self) -> Payload<'_> {
        let mut payload = self.chain();
        while let Ok(Some((_, rest))) = payload.split_header() {
            payload = rest;
        }
        if self.head.is_empty() { payload } else { Payload { bytes: self.rest(), ..payload } }
    }

    /// The body as text, read in the message's own character set. Bytes that are not text there
    /// are an error, never replaced.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        self.chain().body()?;
        let body = self.payload();
        if let (Ccsid::UTF_8, Ok(text)) = (body.link.ccsid, str::from_utf8(body.bytes)) {
            return Ok(text.into());
        }
        let mut text = String::with_capacity(body.bytes.len());
        body.decode(|piece| text.push_str(piece))?;
        Ok(text.into())
    }

    /// Each header in turn.
    pub fn headers(&self) -> Headers<'_> {
        self.chain().headers()
    }

    /// Each property in turn.
    pub fn properties(&self) -> Properties<'_> {
        self.chain().properties()
    }

    /// The value of a property.
    pub fn property(&self, name: &str) -> Result<Option<Value<'_>>> {
        Ok(self.chain().property(name)?)
    }

    /// Says whether the message survives a restart of the queue manager.
    pub fn with_persistence(mut self, is_persistent: bool) -> Self {
        self.md.set_persistence(Persistence(is_persistent.into()));
        self
    }

    /// Sets the priority, from 0 to 9. The highest is got first.
    pub fn with_priority(mut self, priority: u8) -> Self {
        self.md.set_priority(priority.into());
        self
    }

    /// Has the queue manager discard the message after this long, rounded up to a tenth of a second.
    pub fn with_expiry(mut self, life: Duration) -> Self {
        self.md.set_expiry(life.as_millis().div_ceil(100).clamp(1, 999_999_999) as i32);
        self
    }

    /// Sets the correlation id.
    pub fn with_correl_id(mut self, id: Id) -> Self {
        self.md.set_correl_id(id);
        self
    }

    /// Makes it a request, whose replies go to `queue`.
    pub fn with_reply_to(mut self, queue: &str) -> Result<Self> {
        ask_for_reply(&mut self.md, name(queue)?);
        Ok(self)
    }

    /// Sets a property, in place of any of that name.
    pub fn with_property<'a>(self, name: &'a str, value: impl Into<Value<'a>>) -> Result<Self> {
        self.with_properties([Property::new(name, value)?])
    }

    /// Sets several properties, in place of any of their names.
    pub fn with_properties<'a>(self, new: impl IntoIterator<Item = Property<'a>>) -> Result<Self> {
        let new: Vec<_> = new.into_iter().collect();
        let mut properties = self.properties().collect::<Result<Vec<_>, _>>()?;
        properties.retain(|old| new.iter().all(|new| new.name != old.name));
        properties.extend(new);
        let front = self.write_front(self.other_headers()?, &properties, self.payload().link)?;
        Ok(self.with_front(front))
    }

    /// Removes every property, and the headers that held them.
    pub fn without_properties(self) -> Result<Self> {
        let others = self.other_headers()?;
        if others.len() == self.headers().count() {
            return Ok(self);
        }
        let front = self.write_front(others, &[], self.payload().link)?;
        Ok(self.with_front(front))
    }

    /// Puts a header in front of those that the message has.
    pub fn with_header(self, header: Header<'_>) -> Result<Self> {
        let headers = [Ok(header)].into_iter().chain(self.headers()).collect::<Result<_, _>>()?;
        let front = self.write_front(headers, &[], self.payload().link)?;
        Ok(self.with_front(front))
    }

    /// Says what the body is, and how its text and numbers are written. It converts nothing.
    pub fn with_format(self, format: Format, ccsid: Ccsid) -> Result<Self> {
        let headers = self.headers().collect::<Result<_, _>>()?;
        let front =
            self.write_front(headers, &[], Link { format, ccsid, ..self.payload().link })?;
        Ok(self.with_front(front))
    }

    /// A copy in another character set, headers and body: all of it, or an error.
    pub fn converted(&self, ccsid: Ccsid) -> Result<Message> {
        let (mut md, mut data) = (self.md.clone(), Vec::new());
        let link = Payload::new(&md, &self.data())
            .convert(ccsid, md.encoding(), |bytes| data.extend_from_slice(bytes))?;
        md.set_link(link);
        Ok(Message::from_parts(md, data))
    }

    fn rest(&self) -> &[u8] {
        self.data.as_ref().get(self.skipped..).unwrap_or_default()
    }

    /// The headers that hold no properties.
    fn other_headers(&self) -> Result<Vec<Header<'_>>> {
        let others = self.headers().filter(|header| !matches!(header, Ok(Header::Rfh2(..))));
        Ok(others.collect::<Result<_, _>>()?)
    }

    /// The bytes that hold the headers.
    fn chain(&self) -> Payload<'_> {
        Payload::new(&self.md, if self.head.is_empty() { self.rest() } else { &self.head })
    }

    /// The descriptor and the header bytes for `headers`, then `properties`, then a `body`.
    fn write_front(
        &self,
        headers: Vec<Header<'_>>,
        properties: &[Property<'_>],
        body: Link,
    ) -> Result<(Md, Vec<u8>)> {
        let (mut md, mut head) = (self.md.clone(), Vec::new());
        md.set_link(body);
        rfh2::prepend(properties.iter().copied(), &mut md, |bytes| head.extend_from_slice(bytes))?;
        for header in headers.into_iter().rev() {
            let mut front = Vec::new();
            header.prepend(&mut md, |bytes| front.extend_from_slice(bytes))?;
            head.splice(..0, front);
        }
        Ok((md, head))
    }

    fn with_front(self, (md, head): (Md, Vec<u8>)) -> Self {
        let skipped = self.data.as_ref().len() - self.body().len();
        Self { md, head, skipped, full_len: None, ..self }
    }
}

impl Message {
    /// The [`body`](Self::body), without a copy.
    pub fn into_body(mut self) -> Vec<u8> {
        self.data.drain(..self.data.len() - self.body().len());
        self.data
    }

    pub(crate) fn received(md: Md, data: Vec<u8>, warning: Reason, full_len: usize) -> Self {
        Self { warning, full_len: Some(full_len), ..Self::from_parts(md, data) }
    }
}

/// Leaves out the data, which may be large or confidential.
impl<D: AsRef<[u8]>> fmt::Debug for Message<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message").field("md", &self.md).field("len", &self.full_len()).finish()
    }
}

fn descriptor(format: Format) -> Md {
    let mut md = Md::new();
    md.set_version(2).set_link(Link::new(format)).set_persistence(Persistence::PERSISTENT);
    md
}

pub(crate) fn ask_for_reply(md: &mut Md, queue: Name) {
    md.set_msg_type(MessageType::REQUEST).set_reply_to_q(queue).set_reply_to_q_mgr(Name::BLANK);
}

/// Gives a reply the ids, and the lifetime, that its request asks for.
pub(crate) fn answer(reply: &mut Md, request: &Md) {
    let asks = |option| request.report().contains(option);
    reply
        .set_msg_type(MessageType::REPLY)
        .set_persistence(request.persistence())
        .set_msg_id(if asks(Report::PASS_MSG_ID) { request.msg_id() } else { Id::NONE })
        .set_correl_id(match asks(Report::PASS_CORREL_ID) {
            true => request.correl_id(),
            false => request.msg_id(),
        });
    if asks(Report::PASS_DISCARD_AND_EXPIRY) {
        let report = reply.report() | (request.report() & Report::DISCARD_MSG);
        reply.set_expiry(request.expiry()).set_report(report);
    }
}

/// What can be put: a [`Message`], text or bytes. Text and bytes make a persistent message.
pub trait Outgoing {
    /// The descriptor, and the data.
    fn outgoing(&self) -> (Md, Parts<'_>);
}

/// A message's data in two borrowed pieces, such as its headers and its body.
#[derive(Clone, Copy)]
pub struct Parts<'a>(pub &'a [u8], pub &'a [u8]);

impl Source for Parts<'_> {
    fn total_len(&self) -> usize {
        self.0.len() + self.1.len()
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        match offset.checked_sub(self.0.len()) {
            None => &self.0[offset..],
            Some(offset) => self.1.get(offset..).unwrap_or_default(),
        }
    }
}

impl<D: AsRef<[u8]>> Outgoing for Message<D> {
    fn outgoing(&self) -> (Md, Parts<'_>) {
        (self.md.clone(), Parts(&self.head, self.rest()))
    }
}

impl<T: Outgoing + ?Sized> Outgoing for &T {
    fn outgoing(&self) -> (Md, Parts<'_>) {
        (**self).outgoing()
    }
}

macro_rules! plain {
    ($($format:ident: $type:ty $(where $length:ident)?,)*) => {$(
        impl<$(const $length: usize)?> Outgoing for $type {
            fn outgoing(&self) -> (Md, Parts<'_>) {
                (descriptor(Format::$format), Parts(&[], self.as_ref()))
            }
        }
    )*};
}

plain! { STRING: str, STRING: String, NONE: [u8], NONE: Vec<u8>, NONE: [u8; N] where N, }
