//! Channel authentication records and connection authentication, which are not modelled. What a
//! script says of them is compared, once it has run, with who really gets in by each channel.

use std::collections::BTreeMap;

use mqlet_core::mqi::{Name, ObjectType};

use super::Remark;
use super::syntax::{Parameters, Word};
use crate::admin::fits;
use crate::engine::{Engine, Entrant};
use crate::objects::attributes::MCAUSER;
use crate::objects::{ADMIN_USER, APP_USER, Object, UserName, user_named, wildcard};

const RECORD_TYPES: &[&str] =
    &["SSLPEERMAP", "USERMAP", "ADDRESSMAP", "QMGRMAP", "BLOCKUSER", "BLOCKADDR"];

/// What `CONNAUTH` names until it is set: in IBM MQ, and in IBM's developer container.
const USUAL_AUTHINFO: [&str; 2] = ["SYSTEM.DEFAULT.AUTHINFO.IDPWOS", "DEV.AUTHINFO"];

/// One command's part.
#[derive(Clone, Debug)]
pub(super) enum Rule {
    /// `SET CHLAUTH`, with its `ACTION`.
    Record(&'static str, Record),
    /// `ALTER QMGR CHLAUTH`.
    UseRecords(bool),
    /// `ALTER QMGR CONNAUTH`.
    UseAuthInfo(String),
    AuthInfo {
        name: String,
        like: Option<String>,
        demand: Option<Demand>,
    },
    /// `STOP CHANNEL` or `START CHANNEL`.
    Stop {
        pattern: String,
        stops: bool,
    },
}

/// What connection authentication asks of every client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Demand {
    Nothing,
    Password,
    /// A directory, or a definition that the script does not show.
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Record {
    profile: String,
    kind: &'static str,
    /// `CLNTUSER`, or the entries of a blocking list.
    names: Vec<String>,
    /// The addresses, certificates or queue managers that it is limited to.
    conditions: Vec<String>,
    blocks: bool,
    maps_to: Option<UserName>,
    needs_password: bool,
}

impl Rule {
    pub fn of_queue_manager(rest: &mut Parameters) -> Result<Vec<Self>, Remark> {
        let records = rest.take_choice("CHLAUTH", &["ENABLED", "DISABLED"])?;
        let records = records.map(|choice| Self::UseRecords(choice == "ENABLED"));
        Ok(records.into_iter().chain(rest.take_value("CONNAUTH")?.map(Self::UseAuthInfo)).collect())
    }

    pub fn read(verb: &str, object: &Word, mut rest: Parameters) -> Result<Self, Remark> {
        let name = object.value()?.to_owned();
        let checks = ["NONE", "OPTIONAL", "REQDADM", "REQUIRED", "ASQMGR"];
        let needs_password = rest.take_choice("CHCKCLNT", &checks)?.map(|it| it == "REQUIRED");
        if object.keyword == "CHANNEL" {
            let ends_only = rest.get("STATUS").is_some_and(|word| word.has_value(&["INACTIVE"]));
            return Ok(Self::Stop { pattern: name, stops: verb == "STOP" && !ends_only });
        }
        if object.keyword == "AUTHINFO" {
            let demand = match rest.take_value("AUTHTYPE")?.as_deref() {
                Some("IDPWOS") => {
                    needs_password.map(|it| if it { Demand::Password } else { Demand::Nothing })
                }
                _ => Some(Demand::Unknown),
            };
            let template = (verb == "DEFINE").then(|| USUAL_AUTHINFO[0].to_owned());
            return Ok(Self::AuthInfo {
                name,
                like: rest.take_value("LIKE")?.or(template),
                demand,
            });
        }
        let kind =
            rest.take_choice("TYPE", RECORD_TYPES)?.ok_or_else(|| object.error("needs TYPE"))?;
        let action = rest.take_choice("ACTION", &["ADD", "REPLACE", "REMOVE", "REMOVEALL"])?;
        let source = rest.take_choice("USERSRC", &["MAP", "NOACCESS", "CHANNEL"])?;
        let only_warns = rest.take_answer("WARN")? == Some(true);
        let user = rest.take_value("MCAUSER")?.filter(|_| source.is_none_or(|it| it == "MAP"));
        let mut lists = |keywords: &[&str]| {
            let words = keywords.iter().filter_map(|keyword| rest.take(keyword));
            words.flat_map(|word| word.values.unwrap_or_default()).collect::<Vec<_>>()
        };
        let names = lists(&["CLNTUSER", "USERLIST", "ADDRLIST"]);
        let mut conditions = lists(&["ADDRESS", "SSLPEER", "SSLCERTI", "QMNAME"]);
        conditions.retain(|it| kind == "SSLPEERMAP" || !["*", ""].contains(&it.trim()));
        lists(&["CUSTOM", "DESCR"]);
        rest.finish()?;
        let record = Record {
            profile: name,
            kind,
            names,
            conditions,
            blocks: !only_warns && (source == Some("NOACCESS") || kind.starts_with("BLOCK")),
            maps_to: user.as_deref().and_then(user_named),
            needs_password: needs_password == Some(true),
        };
        Ok(Self::Record(action.unwrap_or("ADD"), record))
    }
}

/// All that a script has said so far, each part with its line.
#[derive(Debug, Default)]
pub(super) struct Rules {
    records: Vec<(usize, Record)>,
    are_records_off: bool,
    auth_info: Option<(usize, String)>,
    demands: BTreeMap<String, (usize, Demand)>,
    stops: Vec<(usize, String, bool)>,
}

/// What the records make of one client.
#[derive(Default)]
struct Verdict {
    /// The line of the record that keeps it out, or might.
    blocked: Option<usize>,
    /// The line of the record that names its user.
    user: Option<(usize, UserName)>,
    needs_password: Option<usize>,
}

impl Rules {
    pub fn add(&mut self, line: usize, rule: &Rule) {
        match rule.clone() {
            Rule::Record(action, new) => {
                let is_list = new.kind.starts_with("BLOCK");
                self.records.retain_mut(|(_, old)| {
                    let is_same = (&old.names, &old.conditions) == (&new.names, &new.conditions);
                    match action {
                        _ if (&old.profile, old.kind) != (&new.profile, new.kind) => true,
                        "REMOVE" if is_list => {
                            old.names.retain(|name| !new.names.contains(name));
                            !old.names.is_empty()
                        }
                        "ADD" => true,
                        "REMOVEALL" => false,
                        _ => !is_list && !is_same,
                    }
                });
                if !action.starts_with("REMOVE") {
                    self.records.push((line, new));
                }
            }
            Rule::UseRecords(on) => self.are_records_off = !on,
            Rule::UseAuthInfo(name) => self.auth_info = Some((line, name)),
            Rule::AuthInfo { name, like, demand } => {
                let demand =
                    demand.unwrap_or_else(|| self.demand(like.as_ref().unwrap_or(&name)).1);
                self.demands.insert(name, (line, demand));
            }
            Rule::Stop { pattern, stops } => self.stops.push((line, pattern, stops)),
        }
    }

    fn demand(&self, name: &str) -> (usize, Demand) {
        let is_known = name.is_empty() || USUAL_AUTHINFO.contains(&name);
        let line = self.auth_info.as_ref().map_or(1, |named| named.0);
        let unstated = (line, if is_known { Demand::Nothing } else { Demand::Unknown });
        self.demands.get(name).copied().unwrap_or(unstated)
    }

    /// Where the records only say whom a channel runs as, `MCAUSER` can say the same. Returns each
    /// such channel, with the record's line and the user.
    pub fn channel_users(&self, engine: &Engine) -> Vec<(Name, usize, UserName)> {
        let user_for = |channel: &Object| {
            let [anyone, app, admin] =
                [UserName::BLANK, APP_USER, ADMIN_USER].map(|name| self.verdict(channel, name));
            let is_admins_own = [None, Some(ADMIN_USER)]
                .contains(&user_named(channel.text(MCAUSER)))
                && admin.blocked.is_none()
                && admin.user.is_none_or(|(_, user)| user == ADMIN_USER);
            match (anyone.blocked, app.blocked) {
                (Some(line), Some(_)) if is_admins_own => {
                    Some((admin.user.map_or(line, |it| it.0), ADMIN_USER))
                }
                // Making everyone the administrator only opens access, and here it would close it.
                _ => anyone.user.filter(|it| anyone.blocked.is_none() && it.1 != ADMIN_USER),
            }
        };
        let changes = engine.objects(ObjectType::CHANNEL).filter_map(|channel| {
            let (line, user) = user_for(channel)?;
            let is_new = user_named(channel.text(MCAUSER)) != Some(user);
            (is_new && !channel.is_system()).then_some((channel.name, line, user))
        });
        changes.collect()
    }

    /// Each way in which the queue manager lets in more than the script meant to.
    pub fn breaches(&self, engine: &Engine) -> Vec<Remark> {
        let in_force = match &self.auth_info {
            Some((_, name)) => vec![self.demand(name)],
            None => USUAL_AUTHINFO.map(|name| self.demand(name)).to_vec(),
        };
        let demanding = |demand| in_force.iter().find(|it| it.1 == demand).map(|it| it.0);
        let unknown = "this way of authenticating clients would restrict access, which mqlet \
                       cannot enforce";
        let mut found =
            Vec::from_iter(demanding(Demand::Unknown).map(|line| Remark::new(line, unknown)));
        for channel in engine.objects(ObjectType::CHANNEL) {
            let mut entrants = engine.entrants(channel).into_iter();
            found.extend(
                entrants.find_map(|it| self.breach(channel, it, demanding(Demand::Password))),
            );
        }
        found
    }

    fn breach(
        &self,
        channel: &Object,
        entrant: Entrant,
        password: Option<usize>,
    ) -> Option<Remark> {
        let name = channel.name;
        let stop = self.stops.iter().rfind(|stop| fits(&stop.1, name.as_bytes()));
        // A client that proves nothing may claim any name that a record mentions.
        let mentioned = self.records_for(channel).filter(|it| it.1.kind == "USERMAP");
        let mentioned = mentioned.flat_map(|it| &it.1.names).filter_map(|name| user_named(name));
        let claims = match entrant.proven {
            Some(user) => vec![user],
            None => mentioned.chain([UserName::BLANK]).collect(),
        };
        claims.into_iter().find_map(|claim| {
            let verdict = self.verdict(channel, claim);
            let demotes = |it: &(usize, UserName)| ![entrant.runs_as, ADMIN_USER].contains(&it.1);
            let restricted = (stop.filter(|stop| stop.2).map(|stop| stop.0))
                .or(verdict.blocked)
                .or(verdict.user.filter(demotes).map(|it| it.0))
                .or(self.blocked_user(channel, entrant));
            if let Some(line) = restricted {
                let text = format!(
                    "this would restrict access to channel {name}, which mqlet cannot enforce; \
                     remove the command, or DELETE CHANNEL('{name}')"
                );
                return Some(Remark::new(line, text));
            }
            let line = verdict.needs_password.or(password).filter(|_| entrant.proven.is_none())?;
            let text = format!(
                "this requires a password on channel {name}, and app has none; set MQ_APP_PASSWORD"
            );
            Some(Remark::new(line, text))
        })
    }

    fn records_for(&self, channel: &Object) -> impl Iterator<Item = &(usize, Record)> {
        let applies = |(_, record): &&(usize, Record)| {
            wildcard(record.profile.as_bytes(), channel.name.as_bytes(), |&c| c == b'*', u8::eq)
        };
        self.records.iter().filter(|_| !self.are_records_off).filter(applies)
    }

    /// Follows IBM's order: the most exact channel profile, then certificate, user and address.
    fn verdict(&self, channel: &Object, claim: UserName) -> Verdict {
        let applies = |(_, record): &&(usize, Record)| match record.kind {
            "USERMAP" => record.names.iter().any(|name| user_named(name) == Some(claim)),
            kind => kind == "SSLPEERMAP" || kind == "ADDRESSMAP",
        };
        let mut records: Vec<_> = self.records_for(channel).filter(applies).collect();
        records.sort_by_key(|(line, record)| {
            let rank = RECORD_TYPES.iter().position(|&kind| kind == record.kind);
            let is_general = record.conditions.is_empty();
            (std::cmp::Reverse(exactness(&record.profile)), rank, is_general, usize::MAX - line)
        });
        let mut verdict = Verdict::default();
        for &(line, ref record) in records {
            verdict.blocked = verdict.blocked.or(record.blocks.then_some(line));
            verdict.needs_password =
                verdict.needs_password.or(record.needs_password.then_some(line));
            if record.conditions.is_empty() {
                return Verdict { user: record.maps_to.map(|user| (line, user)), ..verdict };
            }
            // It holds for only some clients, so the records after it count too.
            let own = user_named(channel.text(MCAUSER));
            let demotes = record.maps_to.is_some_and(|it| it != ADMIN_USER && Some(it) != own);
            verdict.blocked = verdict.blocked.or(demotes.then_some(line));
        }
        verdict
    }

    fn blocked_user(&self, channel: &Object, entrant: Entrant) -> Option<usize> {
        let lists = || self.records_for(channel).filter(|it| it.1.kind == "BLOCKUSER");
        let most_exact = lists().map(|it| exactness(&it.1.profile)).max();
        let names_it = |name: &String| match name.as_str() {
            "*MQADMIN" | "mqm" | "admin" => entrant.runs_as == ADMIN_USER,
            // The usual way to write an empty list.
            _ if name.eq_ignore_ascii_case("nobody") || name == "*NOACCESS" => false,
            _ => entrant
                .proven
                .is_none_or(|it| [it, entrant.runs_as].iter().any(|it| *it == &**name)),
        };
        let mut blocking = self.records_for(channel).filter(|it| it.1.blocks);
        let found = blocking.find(|(_, record)| match record.kind {
            "BLOCKUSER" => {
                Some(exactness(&record.profile)) == most_exact && record.names.iter().any(names_it)
            }
            kind => kind == "BLOCKADDR",
        });
        found.map(|it| it.0)
    }
}

/// Orders the profiles that fit one channel: a whole name first, then the longest start.
fn exactness(profile: &str) -> (usize, usize) {
    (profile.find('*').unwrap_or(usize::MAX), profile.len())
}
