//! The one message selector that the engine evaluates: `JMSCorrelationID = 'text'`. JMS leaves it
//! to the queue manager, and request and reply often depend on it.

use mqlet_core::message::{Payload, rfh2::Value};
use mqlet_core::mqi::{Handle, Id, Md, Od, OpenOptions, Reason};

use super::{ConnectionId, Engine, Outcome};

/// The correlation id that a handle's messages must have.
pub(super) struct Correlation(String);

impl Correlation {
    fn parse(selector: &[u8]) -> Option<Self> {
        let (name, value) = str::from_utf8(selector).ok()?.split_once('=')?;
        let quoted = value.trim().strip_prefix('\'')?.strip_suffix('\'')?;
        let is_one_string = !quoted.replace("''", "").contains('\'');
        // JMS turns ids of its own making into match options, and stores no text for them.
        let is_text = !quoted.is_empty() && !quoted.starts_with("ID:");
        (name.trim() == "JMSCorrelationID" && is_one_string && is_text)
            .then(|| Self(quoted.replace("''", "'")))
    }

    /// JMS puts the start of the text in the descriptor, where the queue's index finds it.
    pub fn id(&self) -> Id {
        let mut id = Id::default();
        id.0.iter_mut().zip(self.0.bytes()).for_each(|(place, byte)| *place = byte);
        id
    }

    /// All of the text is in a property.
    pub fn matches(&self, md: &Md, data: &[u8]) -> bool {
        let property = Payload::new(md, data).property("jms.Cid");
        matches!(property, Ok(Some(Value::String(text))) if text == self.0.as_str())
    }
}

impl Engine {
    /// [`open`](Self::open) with the selection string that `od` points at, in UTF-8. Any but
    /// `JMSCorrelationID = 'text'` fails with 2551.
    pub fn open_with_selector(
        &mut self,
        id: ConnectionId,
        od: &mut Od,
        options: OpenOptions,
        selector: &[u8],
    ) -> Outcome<Handle> {
        let correlation = Correlation::parse(selector).ok_or(Reason::SELECTION_NOT_AVAILABLE)?;
        let length = od.selection_string_length();
        let outcome = self.open(id, od.set_selection_string_length(0), options);
        od.set_selection_string_length(length);
        self.call(id, |_, connection| {
            let reply = outcome?;
            connection.opened(reply.value)?.correlation = Some(correlation);
            Ok(reply)
        })
    }
}
