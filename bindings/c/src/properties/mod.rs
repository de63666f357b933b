//! Message handles: the properties of a message, kept between calls.

pub mod calls;
mod value;

use std::sync::Mutex;

use mqlet::content::rfh2::Name;
use mqlet::mqi::Reason;
use mqlet::{Message, Property};
use mqlet_core::program::constants::MQHC_UNASSOCIATED_HCONN;

use self::value::Owned;
use crate::outcome::{Failure, Result};
use crate::table::{Table, lock};

static HANDLES: Mutex<Table<Handle>> = Mutex::new(Table::new());

/// JMS's names for the properties that travel under others.
const SYNONYMS: [(&str, &str); 10] = [
    ("JMSCorrelationID", "jms.Cid"),
    ("JMSDeliveryMode", "jms.Dlv"),
    ("JMSDestination", "jms.Dst"),
    ("JMSExpiration", "jms.Exp"),
    ("JMSPriority", "jms.Pri"),
    ("JMSReplyTo", "jms.Rto"),
    ("JMSTimestamp", "jms.Tms"),
    ("JMSType", "mcd.Type"),
    ("JMSXGroupID", "jms.Gid"),
    ("JMSXGroupSeq", "jms.Seq"),
];

pub struct Handle {
    hconn: i32,
    /// Each by the shortest form of the name under which it travels.
    properties: Vec<(String, Owned)>,
    /// What the last inquiry looked for, and the place after the property that it found.
    search: Option<(Pattern, usize)>,
    /// That property, until it is deleted.
    cursor: Option<usize>,
    /// The room that the last inquiry had, if that was too little.
    lacking: Option<usize>,
}

/// A name, or with a final `%` the start of some.
#[derive(Clone, PartialEq)]
enum Pattern {
    Whole(String),
    Start(String),
}

impl Pattern {
    fn new(text: &str) -> Result<Self> {
        match text.strip_suffix('%') {
            Some(start) => Ok(Self::Start(start.into())),
            None => travelling_name(text).map(Self::Whole),
        }
    }

    fn matches(&self, name: &str) -> bool {
        match self {
            Self::Whole(whole) => name == whole,
            Self::Start(start) => {
                name.starts_with(start)
                    || shown_name(name).starts_with(start)
                    || (!name.contains('.') && format!("usr.{name}").starts_with(start))
            }
        }
    }
}

fn travelling_name(text: &str) -> Result<String> {
    if text.starts_with("Root.") {
        return Err(Failure::unsupported("descriptor fields are in the MQMD, not in the handle"));
    }
    let synonym = SYNONYMS.iter().find(|synonym| synonym.0 == text);
    Ok(Name::new(synonym.map_or(text, |synonym| synonym.1))?.to_string())
}

fn shown_name(name: &str) -> &str {
    SYNONYMS.iter().find(|synonym| synonym.1 == name).map_or(name, |synonym| synonym.0)
}

pub fn hold() -> impl Sized + 'static {
    lock(&HANDLES)
}

pub fn create(hconn: i32) -> i64 {
    let handle =
        Handle { hconn, properties: Vec::new(), search: None, cursor: None, lacking: None };
    lock(&HANDLES).add(handle).into()
}

pub fn delete(hmsg: i64) {
    _ = i32::try_from(hmsg).map(|hmsg| lock(&HANDLES).remove(&hmsg));
}

pub fn delete_handles_of(hconn: i32) {
    lock(&HANDLES).retain(|_, handle| handle.hconn != hconn);
}

/// Lends a handle that belongs to this connection or to none.
pub fn with<T>(hconn: i32, hmsg: i64, act: impl FnOnce(&mut Handle) -> Result<T>) -> Result<T> {
    let mut handles = lock(&HANDLES);
    let handle = i32::try_from(hmsg).ok().and_then(|hmsg| handles.get_mut(&hmsg));
    let is_ours = |handle: &&mut Handle| [hconn, MQHC_UNASSOCIATED_HCONN].contains(&handle.hconn);
    act(handle.filter(is_ours).ok_or(Reason::HMSG_ERROR)?)
}

impl Handle {
    pub fn clear(&mut self) {
        (self.properties, self.search, self.cursor) = (Vec::new(), None, None);
    }

    /// Adds a message's properties, in place of any of their names.
    pub fn take_from(&mut self, message: &Message<impl AsRef<[u8]>>) -> Result<()> {
        let own = |found: Property<'_>| (found.name.to_string(), Owned::from(found.value));
        let new = message.properties().map(|found| Ok(own(found?))).collect::<Result<Vec<_>>>()?;
        self.remove_where(|name| new.iter().any(|new| new.0 == name));
        self.properties.extend(new);
        Ok(())
    }

    /// Gives a message these properties, in place of any of their names.
    pub fn add_to<D: AsRef<[u8]>>(&self, message: Message<D>) -> Result<Message<D>> {
        if self.properties.is_empty() {
            return Ok(message);
        }
        Ok(message.with_properties(self.lend(|_| true)?)?)
    }

    fn lend(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Property<'_>>> {
        let wanted = self.properties.iter().filter(|(name, _)| is_wanted(name));
        wanted.map(|(name, value)| Ok(Property::new(name, value.lend())?)).collect()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.properties.iter().position(|property| property.0 == name)
    }

    fn cursor(&self) -> Result<usize> {
        Ok(self.cursor.ok_or(Reason::PROPERTY_NOT_AVAILABLE)?)
    }

    /// Moves the cursor to the first match, or to the next if the pattern is the last search's.
    fn seek(&mut self, pattern: Pattern, goes_on: bool) -> Result<usize> {
        let last = self.search.take().filter(|(last, _)| goes_on && *last == pattern);
        let mut rest = last.map_or(0, |(_, next)| next)..self.properties.len();
        self.cursor = rest.find(|&index| pattern.matches(&self.properties[index].0));
        self.search = Some((pattern, rest.start));
        self.cursor()
    }

    fn insert(&mut self, index: usize, name: String, value: Owned) {
        self.properties.insert(index, (name, value));
        self.cursor = self.cursor.map(|cursor| cursor + usize::from(index <= cursor));
        self.search.iter_mut().for_each(|(_, next)| *next += usize::from(index < *next));
    }

    fn remove(&mut self, index: usize) {
        self.properties.remove(index);
        let cursor = self.cursor.filter(|&cursor| cursor != index);
        self.cursor = cursor.map(|cursor| cursor - usize::from(index < cursor));
        self.search.iter_mut().for_each(|(_, next)| *next -= usize::from(index < *next));
    }

    fn remove_where(&mut self, is_unwanted: impl Fn(&str) -> bool) {
        for index in (0..self.properties.len()).rev() {
            if is_unwanted(&self.properties[index].0) {
                self.remove(index);
            }
        }
    }
}
