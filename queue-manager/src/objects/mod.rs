//! What can be defined, with which attributes, and who may use it.

pub mod attributes;
mod authority;
pub(crate) mod defaults;

use std::collections::BTreeMap;

pub use authority::{ADMIN_USER, APP_USER, Authority, AuthorityRecord, Password, UserName};
pub(crate) use authority::{user_named, wildcard};
use mqlet_core::mqi::{Name, ObjectType, QueueType, Reason, Selector};

/// A kind of object. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The queue manager itself.
    QueueManager = 0,
    /// A queue that holds messages.
    LocalQueue = 1,
    /// A pattern for the local queues that opening it makes.
    ModelQueue = 2,
    /// Another name for a queue.
    AliasQueue = 3,
    /// A queue of another queue manager, or another name for a queue manager.
    RemoteQueue = 4,
    /// The program that a trigger starts.
    Process = 5,
    /// A list of names.
    Namelist = 6,
    /// A server-connection channel.
    Channel = 7,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::QueueManager,
        Self::LocalQueue,
        Self::ModelQueue,
        Self::AliasQueue,
        Self::RemoteQueue,
        Self::Process,
        Self::Namelist,
        Self::Channel,
    ];

    /// Names are unique among the objects of one type.
    pub const fn object_type(self) -> ObjectType {
        match self {
            Self::QueueManager => ObjectType::Q_MGR,
            Self::LocalQueue | Self::ModelQueue | Self::AliasQueue | Self::RemoteQueue => {
                ObjectType::Q
            }
            Self::Process => ObjectType::PROCESS,
            Self::Namelist => ObjectType::NAMELIST,
            Self::Channel => ObjectType::CHANNEL,
        }
    }

    /// Its type of queue, if it is a queue.
    pub const fn queue_type(self) -> Option<QueueType> {
        match self {
            Self::LocalQueue => Some(QueueType::LOCAL),
            Self::ModelQueue => Some(QueueType::MODEL),
            Self::AliasQueue => Some(QueueType::ALIAS),
            Self::RemoteQueue => Some(QueueType::REMOTE),
            _ => None,
        }
    }

    /// The object whose attributes a new one starts with.
    pub const fn template(self) -> Option<&'static str> {
        match self {
            Self::QueueManager => None,
            Self::LocalQueue => Some("SYSTEM.DEFAULT.LOCAL.QUEUE"),
            Self::ModelQueue => Some("SYSTEM.DEFAULT.MODEL.QUEUE"),
            Self::AliasQueue => Some("SYSTEM.DEFAULT.ALIAS.QUEUE"),
            Self::RemoteQueue => Some("SYSTEM.DEFAULT.REMOTE.QUEUE"),
            Self::Process => Some("SYSTEM.DEFAULT.PROCESS"),
            Self::Namelist => Some("SYSTEM.DEFAULT.NAMELIST"),
            Self::Channel => Some("SYSTEM.DEF.SVRCONN"),
        }
    }

    /// The attribute that holds its name.
    pub const fn name_attribute(self) -> &'static Attribute {
        match self {
            Self::QueueManager => attributes::QMNAME,
            Self::LocalQueue | Self::ModelQueue | Self::AliasQueue | Self::RemoteQueue => {
                attributes::QUEUE
            }
            Self::Process => attributes::PROCESS_NAME,
            Self::Namelist => attributes::NAMELIST,
            Self::Channel => attributes::CHANNEL,
        }
    }

    /// The attributes that it has.
    pub fn attributes(self) -> impl Iterator<Item = &'static Attribute> {
        attributes::ALL.iter().copied().filter(move |attribute| attribute.kinds.contains(&self))
    }

    /// The same, in the order of a command's response: the name comes first.
    pub(crate) fn listed_attributes(self) -> impl Iterator<Item = &'static Attribute> {
        let name = self.name_attribute();
        std::iter::once(name)
            .chain(self.attributes().filter(move |it| it.selector != name.selector))
    }

    /// Its attribute of this selector.
    pub fn attribute(self, selector: Selector) -> Option<&'static Attribute> {
        self.attributes().find(|attribute| attribute.selector == selector)
    }
}

/// One row of the table of [`attributes`].
#[derive(Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Its number in MQINQ, MQSET and PCF.
    pub selector: Selector,
    /// Its keyword in MQSC.
    pub keyword: &'static str,
    /// The kinds of object that have it.
    pub kinds: &'static [Kind],
    /// The values that it takes.
    pub syntax: Syntax,
    /// An integer's value until it is set. Text starts blank.
    pub default: i32,
    /// What may change it.
    pub access: Access,
}

/// The values that an attribute takes, and how MQSC writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// An integer from the first to the second: `MAXDEPTH(5000)`.
    Range(i32, i32),
    /// An integer written as a word: `GET(ENABLED)`.
    Choice(&'static [(&'static str, i32)]),
    /// An integer written as a keyword of its own: `TRIGGER`, `NOTRIGGER`.
    Switch(&'static [(&'static str, i32)]),
    /// Text of at most this many characters.
    Text(usize),
    /// The name of an object, or blank.
    Name,
    /// Up to 256 names.
    Names,
}

/// What may change an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only the queue manager.
    ReadOnly,
    /// MQSC and PCF.
    Admin,
    /// MQSET too, which refuses a bad value with this reason.
    Set(Reason),
}

/// The value of an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// Of a range, a choice or a switch.
    Int(i32),
    /// Of text or a name, without padding.
    Text(String),
    /// Of a list of names.
    Names(Vec<Name>),
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self::Int(value)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.trim_end_matches(' ').to_owned())
    }
}

impl Attribute {
    /// Whether it can take this value.
    pub fn accepts(&self, value: &Value) -> bool {
        match (self.syntax, value) {
            (Syntax::Range(least, most), Value::Int(value)) => (least..=most).contains(value),
            (Syntax::Choice(words) | Syntax::Switch(words), Value::Int(value)) => {
                words.iter().any(|word| word.1 == *value)
            }
            (Syntax::Text(width), Value::Text(text)) => text.chars().count() <= width,
            (Syntax::Name, Value::Text(text)) => {
                Name::new(text).is_ok_and(|name| name.is_blank() || is_valid_name(&name))
            }
            (Syntax::Names, Value::Names(names)) => {
                names.len() <= 256 && names.iter().all(is_valid_name)
            }
            _ => false,
        }
    }

    /// The bytes that its text, or each of its names, takes in MQINQ and PCF; 0 for an integer.
    pub const fn width(&self) -> usize {
        match self.syntax {
            Syntax::Text(width) => width,
            Syntax::Name | Syntax::Names => size_of::<Name>(),
            _ => 0,
        }
    }
}

/// Text in the queue manager's character set, ISO 8859-1, with `?` for a character outside it.
pub(crate) fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
}

/// Whether an object may have this name.
pub fn is_valid_name(name: &Name) -> bool {
    let allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"./_%".contains(byte);
    !name.is_blank() && name.as_bytes().iter().all(allowed)
}

/// A definition. What changes by itself, such as a queue's depth, comes from
/// [`Engine::value`](crate::engine::Engine::value).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// What it is.
    pub kind: Kind,
    /// What it is called.
    pub name: Name,
    /// Who made a dynamic queue, and so may do anything with it.
    pub(crate) creator: Option<UserName>,
    /// The attributes that were set.
    pub(crate) values: BTreeMap<Selector, Value>,
}

impl Object {
    pub(crate) fn new(kind: Kind, name: Name) -> Self {
        Self { kind, name, creator: None, values: BTreeMap::new() }
    }

    pub(crate) fn set(&mut self, attribute: &Attribute, value: impl Into<Value>) -> &mut Self {
        self.values.insert(attribute.selector, value.into());
        self
    }

    pub(crate) fn is_system(&self) -> bool {
        self.name.as_bytes().starts_with(b"SYSTEM.")
    }

    /// The value of an integer attribute.
    pub fn int(&self, attribute: &Attribute) -> i32 {
        match self.values.get(&attribute.selector) {
            Some(Value::Int(value)) => *value,
            _ => attribute.default,
        }
    }

    /// The value of a text attribute.
    pub fn text(&self, attribute: &Attribute) -> &str {
        match self.values.get(&attribute.selector) {
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    /// The value of an attribute that names another object.
    pub fn name_in(&self, attribute: &Attribute) -> Name {
        Name::from_field(self.text(attribute).as_bytes())
    }

    pub(crate) fn value(&self, attribute: &Attribute) -> Value {
        self.values.get(&attribute.selector).cloned().unwrap_or(match attribute.syntax {
            Syntax::Text(_) | Syntax::Name => Value::Text(String::new()),
            Syntax::Names => Value::Names(Vec::new()),
            _ => Value::Int(attribute.default),
        })
    }
}
