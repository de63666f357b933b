//! `mqlet inquire` and `mqlet set`. Attributes and their values are spelled as in MQSC.

use std::io::{self, Write};

use anyhow::Result;
use mqlet::mqi::{Name, ObjectType, QueueType, Reason, Selector};
use mqlet::{Access, Attribute as Value, Client, Object};
use mqlet_core::layout::Named;
use mqlet_qmgr::objects::{self, Attribute, Kind, Syntax};
use serde_json::{Map, Value as Json};

use crate::connect::Target;
use crate::open::open_existing;
use crate::show::json_line;
use crate::status::Status;
use crate::values;

/// Show the attributes of a queue, a process, a namelist or the queue manager
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet inquire                         the queue manager
  mqlet inquire ORDERS                  all about a queue
  mqlet inquire ORDERS CURDEPTH         only its depth, as a bare number
  mqlet inquire --type namelist ROUTES
  mqlet inquire --type qmgr MAXMSGL DEADQ")]
pub struct Inquire {
    /// The object, then any attributes: MQSC keywords, or selectors such as MQIA_CURRENT_Q_DEPTH
    #[arg(value_name = "NAME [ATTRIBUTE]")]
    words: Vec<String>,
    /// The kind of object. The queue manager takes no name [default: queue; qmgr without a name]
    #[arg(long = "type", value_enum, ignore_case = true)]
    kind: Option<Type>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    target: Target,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Type {
    Queue,
    Process,
    Namelist,
    Qmgr,
}

/// Change the attributes of a queue, all together or none
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet set ORDERS PUT=DISABLED
  mqlet set ORDERS TRIGGER TRIGTYPE=DEPTH TRIGDPTH=10")]
pub struct Set {
    #[arg(value_parser = values::name)]
    queue: Name,
    /// PUT, GET, TRIGGER, NOTRIGGER, TRIGTYPE, TRIGDPTH, TRIGMPRI, TRIGDATA or DISTL
    #[arg(value_name = "ATTRIBUTE=VALUE", required = true, value_parser = change)]
    changes: Vec<(Selector, Value)>,
    #[command(flatten)]
    target: Target,
}

const QUEUES: &[Kind] = &[Kind::LocalQueue, Kind::AliasQueue, Kind::RemoteQueue];

impl Inquire {
    pub fn run(self) -> Result<()> {
        let kind =
            self.kind.unwrap_or(if self.words.is_empty() { Type::Qmgr } else { Type::Queue });
        let kinds = match kind {
            Type::Queue => QUEUES,
            Type::Process => &[Kind::Process],
            Type::Namelist => &[Kind::Namelist],
            Type::Qmgr => &[Kind::QueueManager],
        };
        let usage = |why| Status::Usage.because(why);
        let (name, words) = match self.words.split_first() {
            _ if kind == Type::Qmgr => (Name::BLANK, &self.words[..]),
            Some((name, words)) => {
                (values::name(name).map_err(|why| usage(format!("{name:?}: {why}")))?, words)
            }
            None => return Err(usage("name the object".into())),
        };
        let asked = words.iter().map(|word| selector(kinds, word)).collect::<Result<Vec<_>, _>>();
        let asked = asked.map_err(usage)?;
        self.target.mention_new_folder();
        self.target.with_client(|client| {
            let object = open(client, kinds[0].object_type(), name)?;
            let found = match asked.is_empty() {
                true => inquire_all(client, &object, kinds)?,
                false => asked.iter().copied().zip(client.inquire(&object, &asked)?).collect(),
            };
            Ok(self.print(kinds, &found, asked.len() == 1)?)
        })
    }

    fn print(&self, kinds: &[Kind], found: &[(Selector, Value)], is_bare: bool) -> io::Result<()> {
        let (mut out, mut object) = (io::stdout().lock(), Map::new());
        for (selector, value) in found {
            let attribute = known(kinds).find(|attribute| attribute.selector == *selector);
            let key = match (attribute, selector.name()) {
                (Some(attribute), _) => attribute.keyword.to_owned(),
                (_, name) => format!("{}{}", Selector::PREFIX, name.unwrap_or_default()),
            };
            let words = attribute.map(words_of).unwrap_or_default();
            let word = words.iter().find(|word| Some(word.1) == value.as_integer());
            let value = word.map_or(value.clone(), |word| word.0.into());
            match () {
                _ if self.json => _ = object.insert(key, to_json(value)),
                _ if is_bare => writeln!(out, "{value}")?,
                _ => writeln!(out, "{}", format!("{key:<9} {value}").trim_end())?,
            }
        }
        if self.json { out.write_all(&json_line(&object.into())) } else { Ok(()) }
    }
}

impl Set {
    pub fn run(self) -> Result<()> {
        self.target.with_client(|client| {
            let queue = open_existing(client, self.queue, Access::SET.into())?;
            Ok(client.set(&queue, &self.changes)?)
        })
    }
}

fn open(client: &mut Client, kind: ObjectType, name: Name) -> Result<Object> {
    match kind {
        ObjectType::Q => open_existing(client, name, Access::INQUIRE.into()),
        _ => Ok(client.open_object(kind, &name.to_string(), Access::INQUIRE)?),
    }
}

fn inquire_all(
    client: &mut Client,
    object: &Object,
    kinds: &[Kind],
) -> Result<Vec<(Selector, Value)>> {
    let mut kind = kinds[0];
    if kind.queue_type().is_some() {
        let found = client.inquire(object, &[Selector::IA_Q_TYPE])?[0].as_integer().map(QueueType);
        kind = kinds.iter().copied().find(|kind| kind.queue_type() == found).unwrap_or(kind);
    }
    // One at a time, since a selector that a queue manager does not know fails the whole call.
    let mut found = Vec::new();
    for attribute in kind.attributes() {
        match client.inquire(object, &[attribute.selector]).map(|mut values| values.pop()) {
            Ok(Some(Value::NotApplicable) | None) => {}
            Ok(Some(value)) => found.push((attribute.selector, value)),
            Err(error) if error.reason() == Reason::SELECTOR_ERROR => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(found)
}

fn known(kinds: &[Kind]) -> impl Iterator<Item = &'static Attribute> {
    kinds.iter().flat_map(|kind| kind.attributes())
}

fn words_of(attribute: &Attribute) -> &'static [(&'static str, i32)] {
    match attribute.syntax {
        Syntax::Choice(words) | Syntax::Switch(words) => words,
        _ => &[],
    }
}

fn selector(kinds: &[Kind], word: &str) -> Result<Selector, String> {
    let keyword = known(kinds).find(|attribute| attribute.keyword.eq_ignore_ascii_case(word));
    keyword.map(|attribute| attribute.selector).or_else(|| Selector::from_name(word)).ok_or_else(
        || {
            format!(
                "{word:?} is not an attribute of such an object; inquire with none to see them all"
            )
        },
    )
}

/// Reads `PUT=DISABLED`, MQSC's `PUT(DISABLED)`, or a switch such as `NOTRIGGER`.
fn change(text: &str) -> Result<(Selector, Value), String> {
    let settable = || known(&QUEUES[..1]).filter(|a| matches!(a.access, objects::Access::Set(_)));
    let number_of = |attribute: &Attribute, text: &str| {
        let word = words_of(attribute).iter().find(|word| word.0.eq_ignore_ascii_case(text));
        word.map(|word| word.1)
    };
    let is_switch = |attribute: &&Attribute| matches!(attribute.syntax, Syntax::Switch(_));
    for switch in settable().filter(is_switch) {
        if let Some(number) = number_of(switch, text) {
            return Ok((switch.selector, number.into()));
        }
    }
    let pair = text.split_once('=').or_else(|| text.strip_suffix(')')?.split_once('('));
    let (key, text) = pair.ok_or("write it as ATTRIBUTE=VALUE")?;
    let selector = selector(QUEUES, key)?;
    let Some(attribute) = settable().find(|attribute| attribute.selector == selector) else {
        let keywords = settable().map(|attribute| attribute.keyword).collect::<Vec<_>>().join(", ");
        return Err(format!(
            "only an administrator's ALTER changes {key}; MQSET changes {keywords}"
        ));
    };
    if selector.is_character() {
        return Ok((selector, text.into()));
    }
    let number = number_of(attribute, text).or_else(|| text.parse().ok());
    number.map(|number| (selector, number.into())).ok_or_else(|| match words_of(attribute) {
        [] => format!("{key} takes a number"),
        words => {
            format!("{key} takes {}", words.iter().map(|w| w.0).collect::<Vec<_>>().join(" or "))
        }
    })
}

fn to_json(value: Value) -> Json {
    match value {
        Value::Integer(number) => number.into(),
        Value::Text(text) => text.into(),
        Value::Names(names) => names.iter().map(Name::to_string).collect(),
        Value::NotApplicable => Json::Null,
    }
}
