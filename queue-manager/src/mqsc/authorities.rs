//! `SET AUTHREC` and `DELETE AUTHREC`.

use mqlet_core::mqi::{Name, ObjectType};

use super::Remark;
use super::command::{Command, Effect};
use super::syntax::{Parameters, Word};
use crate::engine::{AdminError, Engine};
use crate::objects::{ADMIN_USER, APP_USER, Authority, AuthorityRecord, UserName};

/// The groups that `app` belongs to in IBM's container.
const APP_GROUPS: [&str; 2] = ["mqclient", "app"];

const OBJECT_TYPES: [(&str, ObjectType); 5] = [
    ("QUEUE", ObjectType::Q),
    ("QMGR", ObjectType::Q_MGR),
    ("PROCESS", ObjectType::PROCESS),
    ("NAMELIST", ObjectType::NAMELIST),
    ("CHANNEL", ObjectType::CHANNEL),
];

const OTHER_OBJECT_TYPES: [&str; 7] =
    ["AUTHINFO", "CLNTCONN", "COMMINFO", "LISTENER", "RQMNAME", "SERVICE", "TOPIC"];

#[derive(Debug)]
pub(super) struct Grant {
    users: Vec<UserName>,
    object_type: ObjectType,
    profile: Name,
    /// What to remove, and then what to add. `None` deletes the records.
    change: Option<(Authority, Authority)>,
}

impl Grant {
    pub fn read(
        command: &mut Command,
        deletes: bool,
        mut rest: Parameters,
    ) -> Result<Effect, Remark> {
        let object_type =
            rest.take("OBJTYPE").ok_or_else(|| command.remark("OBJTYPE is needed"))?;
        let profile = rest.take("PROFILE");
        let (mut users, mut has_other_group) = (Vec::new(), false);
        while let Some(word) = rest.take("PRINCIPAL").or_else(|| rest.take("GROUP")) {
            for name in word.list()? {
                match word.keyword.as_str() {
                    "PRINCIPAL" => users.push(name.parse().map_err(|_| word.error("takes users"))?),
                    _ if APP_GROUPS.contains(&name.as_str()) => users.push(APP_USER),
                    _ => has_other_group = true,
                }
            }
        }
        if users.is_empty() && !has_other_group {
            return Err(command.remark("PRINCIPAL or GROUP is needed"));
        }
        let change = match deletes {
            true => rest.take_answer("IGNSTATE").map(|_| None)?,
            false => Some((authority(rest.take("AUTHRMV"))?, authority(rest.take("AUTHADD"))?)),
        };
        rest.take("SERVCOMP");
        rest.finish()?;

        if object_type.has_value(&OTHER_OBJECT_TYPES) {
            return Ok(command.no_effect("mqlet has no objects of this type"));
        }
        let known = OBJECT_TYPES.iter().find(|known| object_type.has_value(&[known.0]));
        let object_type = known.ok_or_else(|| object_type.error("takes a type such as QUEUE"))?.1;
        let profile = match profile {
            _ if object_type == ObjectType::Q_MGR => Name::BLANK,
            Some(word) => Name::new(word.value()?).map_err(|_| word.error("takes a name"))?,
            None => return Err(command.remark("PROFILE is needed")),
        };
        let takes_away = change.is_none_or(|(removed, _)| !removed.is_empty());
        if takes_away && (has_other_group || users.contains(&ADMIN_USER)) {
            return Err(command.restriction("taking authority from a group or the administrator"));
        }
        if has_other_group {
            command.no_effect("mqlet has no groups but app's; grant to PRINCIPAL('app')");
        }
        Ok(Effect::Grant(Self { users, object_type, profile, change }))
    }

    pub fn apply(&self, engine: &mut Engine) -> Result<(), AdminError> {
        let Self { object_type, profile, .. } = *self;
        let mut records = engine.authorities().to_vec();
        for &user in &self.users {
            let is_it = |it: &AuthorityRecord| {
                (it.user, it.object_type, it.profile) == (user, object_type, profile)
            };
            let Some((removed, added)) = self.change else {
                records.retain(|record| !is_it(record));
                continue;
            };
            match records.iter_mut().find(|record| is_it(record)) {
                Some(record) => record.authority = record.authority.difference(removed) | added,
                None => {
                    records.push(AuthorityRecord { user, object_type, profile, authority: added })
                }
            }
        }
        if records == engine.authorities() { Ok(()) } else { engine.set_authorities(records) }
    }
}

fn authority(word: Option<Word>) -> Result<Authority, Remark> {
    let Some(word) = word else { return Ok(Authority::empty()) };
    let administration = Authority::CHG | Authority::CLR | Authority::DLT | Authority::DSP;
    let all = Authority::all().difference(Authority::CRT);
    let one = |name: &String| match name.to_ascii_uppercase().as_str() {
        "ALL" => Ok(all),
        "ALLADM" => Ok(administration),
        "ALLMQI" => Ok(all.difference(administration)),
        // These are over what is not modelled.
        "NONE" | "CTRL" | "CTRLX" | "PUB" | "RESUME" | "SUB" | "SYSTEM" => Ok(Authority::empty()),
        name => Authority::from_name(name).ok_or_else(|| word.error(format_args!("has no {name}"))),
    };
    word.list()?.iter().map(one).collect()
}
