//! The values of attributes as MQSC writes them.

use mqlet_core::mqi::{ApplType, Name};

use super::Remark;
use super::syntax::Word;
use crate::objects::attributes::APPLTYPE;
use crate::objects::{Attribute, Kind, Syntax, Value, is_valid_name};

/// `APPLTYPE` takes these words as well as numbers.
const APPLICATION_TYPES: &[(&str, i32)] = &[
    ("UNIX", ApplType::UNIX.0),
    ("DEF", ApplType::DEFAULT.0),
    ("CICS", ApplType::CICS.0),
    ("DOS", ApplType::DOS.0),
    ("IMS", ApplType::IMS.0),
    ("MVS", ApplType::MVS.0),
    ("NOTESAGENT", ApplType::NOTES_AGENT.0),
    ("NSK", ApplType::NSK.0),
    ("OS2", ApplType::OS2.0),
    ("OS400", ApplType::OS400.0),
    ("VMS", ApplType::VMS.0),
    ("WINDOWS", ApplType::WINDOWS.0),
    ("WINDOWSNT", ApplType::WINDOWS_NT.0),
    ("WLM", ApplType::WLM.0),
];

const NAME_RULE: &str = "at most 48 letters, digits and . / _ %";

/// The attribute that this keyword stands for.
pub(super) fn attribute(kind: Kind, keyword: &str) -> Option<&'static Attribute> {
    kind.attributes().find(|attribute| match attribute.syntax {
        Syntax::Switch(words) => words.iter().any(|word| word.0 == keyword),
        _ => attribute.keyword == keyword,
    })
}

fn words(attribute: &Attribute) -> &'static [(&'static str, i32)] {
    match attribute.syntax {
        Syntax::Choice(words) | Syntax::Switch(words) => words,
        _ if attribute == APPLTYPE => APPLICATION_TYPES,
        _ => &[],
    }
}

pub(super) fn name(word: &Word) -> Result<Name, Remark> {
    valid_name(word.value()?).ok_or_else(|| word.error(format_args!("takes a name: {NAME_RULE}")))
}

fn valid_name(text: &str) -> Option<Name> {
    Name::new(text).ok().filter(is_valid_name)
}

/// The value that `word` gives to the attribute.
pub(super) fn read(attribute: &Attribute, word: &Word) -> Result<Value, Remark> {
    let value = match attribute.syntax {
        Syntax::Switch(_) => word.no_value().map(|()| from_text(attribute, &word.keyword))?,
        Syntax::Names => {
            let names = word.list()?.iter().filter(|name| !name.trim().is_empty());
            names.map(|name| valid_name(name)).collect::<Option<_>>().map(Value::Names)
        }
        _ => from_text(attribute, word.value()?),
    };
    value.filter(|value| attribute.accepts(value)).ok_or_else(|| {
        word.error(match attribute.syntax {
            Syntax::Range(least, most) => format!("takes a number from {least} to {most}"),
            Syntax::Choice(words) | Syntax::Switch(words) => {
                let words: Vec<_> = words.iter().map(|word| word.0).collect();
                format!("takes {}", words.join(" or "))
            }
            Syntax::Text(width) => format!("takes at most {width} characters"),
            Syntax::Name => format!("takes a name: {NAME_RULE}"),
            Syntax::Names => format!("takes up to 256 names, each {NAME_RULE}"),
        })
    })
}

/// One number, word or text, which may still be out of range.
pub(super) fn from_text(attribute: &Attribute, text: &str) -> Option<Value> {
    let word = words(attribute).iter().find(|word| word.0.eq_ignore_ascii_case(text));
    match (word, attribute.syntax) {
        (Some(word), _) => Some(word.1.into()),
        (None, Syntax::Range(..)) => text.parse().ok().map(Value::Int),
        (None, Syntax::Choice(_) | Syntax::Switch(_)) => None,
        (None, Syntax::Text(_) | Syntax::Name | Syntax::Names) => Some(text.into()),
    }
}

/// As `DISPLAY` shows it: `MAXDEPTH(5000)`, `NOTRIGGER`, `DESCR( )`.
pub(super) fn show(attribute: &Attribute, value: &Value) -> String {
    let text = match value {
        Value::Int(number) => match words(attribute).iter().find(|word| word.1 == *number) {
            Some(word) if matches!(attribute.syntax, Syntax::Switch(_)) => {
                return word.0.to_owned();
            }
            Some(word) => word.0.to_owned(),
            None => number.to_string(),
        },
        Value::Text(text) => text.replace(char::is_control, "."),
        Value::Names(names) => names.iter().map(Name::to_string).collect::<Vec<_>>().join(","),
    };
    format!("{}({text:1})", attribute.keyword)
}
