//! `DISPLAY`.

use mqlet_core::message::pcf::Operator;
use mqlet_core::mqi::ObjectType;

use super::command::{Command, Effect, kind_of};
use super::syntax::{Parameters, Word};
use super::{Remark, unmodelled, values};
use crate::admin::{Filter, Selection, Session, attributes_of};
use crate::engine::AdminError;
use crate::objects::attributes::{CHLTYPE, CURDEPTH, IPPROCS, OPPROCS, TYPE};
use crate::objects::{Attribute, Kind, Object};

const OPERATORS: [(&str, Operator); 12] = [
    ("LT", Operator::LESS),
    ("EQ", Operator::EQUAL),
    ("LE", Operator::NOT_GREATER),
    ("GT", Operator::GREATER),
    ("NE", Operator::NOT_EQUAL),
    ("GE", Operator::NOT_LESS),
    ("CT", Operator::CONTAINS),
    ("EX", Operator::EXCLUDES),
    ("LK", Operator::LIKE),
    ("NL", Operator::NOT_LIKE),
    ("CTG", Operator::CONTAINS_GEN),
    ("EXG", Operator::EXCLUDES_GEN),
];

#[derive(Debug)]
pub(super) struct Display {
    pub selection: Selection,
    /// The attributes to show besides the name and the type; `None` for all.
    wanted: Option<Vec<&'static Attribute>>,
    pub is_status: bool,
}

impl Display {
    pub fn read(
        command: &mut Command,
        object: &Word,
        mut rest: Parameters,
    ) -> Result<Effect, Remark> {
        let is_status = object.keyword == "QSTATUS";
        let kind = if is_status { Some(Kind::LocalQueue) } else { kind_of(object) };
        let object_type = kind.map_or(ObjectType::Q, Kind::object_type);
        let pattern = match object_type {
            ObjectType::Q_MGR => object.no_value().map(|()| "*")?,
            _ => object.value()?,
        };
        let find = |keyword: &str| {
            let kinds = Kind::ALL.iter().filter(|kind| kind.object_type() == object_type);
            let named = attributes_of(object_type).find(|it| it.keyword == keyword);
            named.or_else(|| kinds.filter_map(|&kind| values::attribute(kind, keyword)).next())
        };
        let equal = |attribute, operand| Filter { attribute, operator: Operator::EQUAL, operand };
        let queue_type = kind.and_then(Kind::queue_type);
        let mut filters = Vec::from_iter(queue_type.map(|it| equal(TYPE, it.0.into())));
        let (mut wanted, mut unknown) = (Vec::new(), Vec::new());
        let shows_all = rest.take("ALL").is_some();
        for word in rest.0 {
            match (word.keyword.as_str(), word.values.as_deref()) {
                ("WHERE", Some([keyword, operator, operand])) => {
                    let Some(filter) = find(keyword).and_then(|it| filter(it, operator, operand))
                    else {
                        return Ok(command.no_effect("mqlet cannot apply this WHERE"));
                    };
                    wanted.push(filter.attribute);
                    filters.push(filter);
                }
                ("WHERE", _) => {
                    return Err(word.error("takes an attribute, an operator and a value"));
                }
                ("TYPE" | "CHLTYPE", _) if word.has_value(&["ALL", "QUEUE", "SVRCONN"]) => {}
                ("TYPE" | "CHLTYPE", _)
                    if word.has_value(&["HANDLE", "QCLUSTER"])
                        || unmodelled::is_channel_type(&word) =>
                {
                    return Ok(command.no_effect("mqlet shows nothing of this type"));
                }
                ("TYPE" | "QTYPE", Some(_)) => {
                    filters.push(equal(TYPE, values::read(TYPE, &word)?))
                }
                ("UNCOM", None) if is_status => {}
                (keyword, None) if let Some(attribute) = find(keyword) => wanted.push(attribute),
                _ => unknown.push(word.keyword),
            }
        }
        if !unknown.is_empty() {
            command
                .notes
                .push(format!("left out, as mqlet does not show it: {}", unknown.join(", ")));
        }
        let is_one = object_type == ObjectType::Q_MGR || !pattern.ends_with('*');
        let wanted = match is_status {
            true => Some(vec![CURDEPTH, IPPROCS, OPPROCS]),
            false => Some(wanted).filter(|wanted| !(shows_all || is_one && wanted.is_empty())),
        };
        let selection = Selection { object_type, pattern: pattern.to_owned(), filters };
        Ok(Effect::Display(Self { selection, wanted, is_status }))
    }

    /// One line for each object.
    pub fn show(&self, session: &Session<'_>) -> Result<Vec<String>, AdminError> {
        Ok(session.select(&self.selection)?.into_iter().map(|it| self.line(session, it)).collect())
    }

    fn line(&self, session: &Session<'_>, object: &Object) -> String {
        let is_shown = |attribute: &&Attribute| {
            let is = |other: &&Attribute| other.selector == attribute.selector;
            [object.kind.name_attribute(), CHLTYPE].iter().any(is)
                || (is(&TYPE) && !self.is_status)
                || self.wanted.as_ref().is_none_or(|wanted| wanted.iter().any(is))
        };
        let attributes = object.kind.listed_attributes().filter(is_shown);
        let mut words: Vec<_> =
            attributes.map(|it| values::show(it, &session.engine.value(object, it))).collect();
        if self.is_status {
            words.push(match session.engine.uncommitted(object.name) {
                0 => "UNCOM(NO)".to_owned(),
                count => format!("UNCOM({count})"),
            });
        }
        words.join(" ")
    }
}

fn filter(attribute: &'static Attribute, operator: &str, operand: &str) -> Option<Filter> {
    let operator = OPERATORS.iter().find(|known| known.0 == operator)?.1;
    Filter::new(attribute, operator, values::from_text(attribute, operand)?)
}
