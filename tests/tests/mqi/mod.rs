//! Keeps the tables of `docs/mqi.md` true, by trying each of their names on a new queue manager.

mod attributes;
mod calls;
mod descriptor;
mod get;
mod open;
mod put;
mod rig;

use mqlet_core::mqi::{Format, Reason};
use mqlet_core::registry::{CONSTANT_SETS, STRUCTURES};
use rig::Rig;

const PAGE: &str = include_str!("../../../docs/mqi.md");

/// Every name with one of these prefixes must have its row.
const COMPLETE: [&str; 8] =
    ["MQOO_", "MQCO_", "MQPMO_", "MQGMO_", "MQMO_", "MQRO_", "MQMF_", "MQPMRF_"];

/// What a trial showed, in the words of the page; or the reason of a refusal.
type Trial = Result<&'static str, Reason>;

const NO_MEANING: Trial = Ok("no meaning");

fn works(has_its_effect: bool) -> Trial {
    Ok(if has_its_effect { "works" } else { "lacks its effect" })
}

fn carried(came_back: bool) -> Trial {
    Ok(if came_back { "carried" } else { "is lost" })
}

/// Each name of the first column, with its state and its remark.
fn rows() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    PAGE.lines().filter(|line| line.starts_with("| `MQ")).flat_map(|line| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let (state, remark) = (cells[2], cells[3]);
        cells[1].split('`').skip(1).step_by(2).map(move |name| (name, state, remark))
    })
}

fn constants() -> impl Iterator<Item = (String, i32)> {
    let sets = CONSTANT_SETS.iter();
    sets.flat_map(|set| {
        set.names.iter().map(|(name, value)| (format!("{}{name}", set.prefix), *value))
    })
}

fn trial(name: &str, value: Option<i32>) -> Trial {
    let (rig, (family, member)) = (&mut Rig::new(), name.split_once('_').unwrap_or(("", name)));
    match (family, value) {
        ("", _) => calls::trial(rig, name),
        ("MQOO", Some(value)) => open::open_option(rig, member, value),
        ("MQCO", Some(value)) => open::close_option(rig, member, value),
        ("MQOT", Some(value)) => open::object_type(rig, value),
        ("MQPMO", Some(value)) => put::put_option(rig, member, value),
        ("MQPMRF", Some(value)) => put::record_field(rig, value),
        ("MQGMO", Some(value)) => get::get_option(rig, member, value),
        ("MQMO", Some(value)) => get::match_option(rig, member, value),
        ("MQIA" | "MQCA", Some(value)) => attributes::trial(rig, member, value),
        _ => descriptor::trial(rig, family, member, value),
    }
}

#[test]
fn each_name_is_in_the_state_that_its_row_says() {
    let mut wrong = Vec::new();
    for (name, stated, _) in rows() {
        // A family stands for those of its members that have no row of their own.
        let is_meant = |member: &str| match name.strip_suffix('*') {
            Some(prefix) => member.starts_with(prefix) && rows().all(|row| row.0 != member),
            None => member == name,
        };
        let formats = Format::NAMES.iter().map(|format| (format!("MQFMT_{}", format.0), None));
        let known = constants().map(|(name, value)| (name, Some(value))).chain(formats);
        let mut members: Vec<_> = known.filter(|member| is_meant(&member.0)).collect();
        if members.is_empty() {
            members.push((name.to_owned(), None));
        }
        for (member, value) in members {
            let found =
                trial(&member, value).map_or_else(|it| format!("refused: {}", it.0), String::from);
            if found != stated {
                wrong.push(format!("{member}: {found}, but the page says {stated}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_option_or_structure_lacks_a_row() {
    let is_option = |name: &String| {
        COMPLETE.iter().any(|prefix| name.starts_with(prefix)) && !name.ends_with("OPTIONS_MASK")
    };
    let structures = STRUCTURES.iter().map(|it| it.name.to_owned());
    let names = constants().map(|it| it.0).filter(is_option).chain(structures);
    let missing: Vec<_> = names.filter(|name| rows().all(|row| row.0 != name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
