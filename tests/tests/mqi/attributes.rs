//! Trials of attributes.

use mqlet_core::mqi::{OpenOptions as O, *};
use mqlet_qmgr::objects::{Access, Attribute, Kind, Syntax, Value};

use super::open::open_any;
use super::rig::{Rig, md, pmo};
use super::{Trial, carried, constants, rows, works};

const OBJECTS: [(Kind, &str); 6] = [
    (Kind::LocalQueue, "OTHER"),
    (Kind::AliasQueue, "ALIAS"),
    (Kind::RemoteQueue, "REMOTE"),
    (Kind::Process, "P"),
    (Kind::Namelist, "N"),
    (Kind::QueueManager, "QM1"),
];

/// What MQINQ gives for one selector.
fn inquire(rig: &mut Rig, kind: Kind, name: &str, selector: Selector) -> Result<Value, Reason> {
    let handle = match kind.object_type() {
        ObjectType::Q => rig.open(name, O::INQUIRE)?,
        other => open_any(rig, other)?,
    };
    let reply = rig.engine.inquire(rig.id, handle, &[selector], 1, 256)?;
    if reply.warning != Reason::NONE {
        return Err(reply.warning);
    }
    let text = || str::from_utf8(&reply.value.chars).unwrap().into();
    Ok(reply.value.ints.first().map_or_else(text, |&int| int.into()))
}

/// A value other than the default, if the attribute can be given one.
fn other_value(attribute: &Attribute) -> Option<Value> {
    let differs = |value: &i32| *value != attribute.default;
    match attribute.syntax {
        _ if attribute.access == Access::ReadOnly => None,
        Syntax::Range(least, most) => [most, least].into_iter().find(differs).map(Value::Int),
        Syntax::Choice(words) | Syntax::Switch(words) => {
            words.iter().map(|word| word.1).find(differs).map(Value::Int)
        }
        Syntax::Text(_) | Syntax::Name => Some("X".into()),
        Syntax::Names => Some(Value::Names(vec![Name::literal("X")])),
    }
}

pub fn trial(rig: &mut Rig, name: &str, value: i32) -> Trial {
    let (selector, mut state) = (Selector(value), Ok("fixed"));
    let owners = OBJECTS.iter().filter_map(|it| Some((it.0, it.1, it.0.attribute(selector)?)));
    for (kind, object, attribute) in owners {
        let rig = &mut Rig::new();
        inquire(rig, kind, object, selector)?;
        if let Some(value) = other_value(attribute) {
            let expected = if let Value::Names(_) = value { "X".into() } else { value.clone() };
            rig.engine.alter(kind, Name::literal(object), &[(attribute, value)], true).unwrap();
            state = carried(inquire(rig, kind, object, selector)? == expected);
            if state != Ok("carried") {
                return state;
            }
        }
    }
    effect(rig, name, selector)?.map_or(state, works)
}

/// Whether it does what it should; `None` if nothing depends on it.
fn effect(rig: &mut Rig, name: &str, selector: Selector) -> Result<Option<bool>, Reason> {
    let put_fails = |rig: &mut Rig, script: &str, reason: Reason| {
        let mut pmo = pmo(PutOptions::SYNCPOINT);
        let before = rig.put_to(rig.queue, &mut md(), &mut pmo, b"xy");
        rig.mqsc(script);
        before.is_ok() && rig.put_to(rig.queue, &mut md(), &mut pmo, b"xy") == Err(reason)
    };
    let is =
        |rig: &mut Rig, kind, name, value: Value| inquire(rig, kind, name, selector) == Ok(value);
    Ok(Some(match name {
        "INHIBIT_PUT" => put_fails(rig, "ALTER QLOCAL(Q) PUT(DISABLED)", Reason::PUT_INHIBITED),
        "MAX_Q_DEPTH" => put_fails(rig, "ALTER QLOCAL(Q) MAXDEPTH(1)", Reason::Q_FULL),
        "MAX_MSG_LENGTH" => put_fails(rig, "ALTER QLOCAL(Q) MAXMSGL(1)", Reason::MSG_TOO_BIG_FOR_Q),
        "MAX_UNCOMMITTED_MSGS" => {
            put_fails(rig, "ALTER QMGR MAXUMSGS(1)", Reason::SYNCPOINT_LIMIT_REACHED)
        }
        "INHIBIT_GET" => {
            rig.mqsc("ALTER QLOCAL(Q) GET(DISABLED)").take("Q").err() == Some(Reason::GET_INHIBITED)
        }
        "MAX_HANDLES" => {
            rig.mqsc("ALTER QMGR MAXHANDS(1)").open("Q", O::OUTPUT)
                == Err(Reason::HANDLE_NOT_AVAILABLE)
        }
        "DEF_PRIORITY" => {
            rig.mqsc("ALTER QLOCAL(Q) DEFPRTY(4)").fill(b"a").take("Q")?.md.priority() == 4
        }
        "DEF_PERSISTENCE" => {
            rig.mqsc("ALTER QLOCAL(Q) DEFPSIST(YES)").fill(b"a").take("Q")?.md.persistence()
                == Persistence::PERSISTENT
        }
        "MSG_DELIVERY_SEQUENCE" => {
            rig.mqsc("ALTER QLOCAL(Q) MSGDLVSQ(FIFO)")
                .fill(b"a")
                .put(md().set_priority(9), b"b")?;
            rig.take("Q")?.data == b"a"
        }
        "SHAREABILITY" => {
            rig.mqsc("ALTER QLOCAL(OTHER) NOSHARE").open("OTHER", O::INPUT_SHARED)?;
            rig.open("OTHER", O::INPUT_SHARED) == Err(Reason::OBJECT_IN_USE)
        }
        "DEF_INPUT_OPEN_OPTION" => {
            super::open::open_option(rig, "INPUT_AS_Q_DEF", 1) == works(true)
        }
        "PROPERTY_CONTROL" => super::get::get_option(rig, "PROPERTIES_AS_Q_DEF", 0) == works(true),
        "DEAD_LETTER_Q_NAME" => {
            let mut md = md().set_report(Report::COA).set_reply_to_q(Name::literal("NONE")).clone();
            rig.mqsc("ALTER QMGR DEADQ(OTHER)").put(&mut md, b"x")?;
            rig.take("OTHER")?.md.format() == Format::DEAD_LETTER_HEADER
        }
        "BASE_Q_NAME" => rig.fill(b"a").take("ALIAS")?.data == b"a",
        "REMOTE_Q_NAME" | "REMOTE_Q_MGR_NAME" | "XMIT_Q_NAME" | "DEF_XMIT_Q_NAME" | "USAGE" => {
            rig.mqsc("ALTER QREMOTE(REMOTE) RQMNAME(AWAY)").mqsc(match name {
                "DEF_XMIT_Q_NAME" => "ALTER QMGR DEFXMITQ(OTHER)",
                _ => "ALTER QREMOTE(REMOTE) XMITQ(OTHER)",
            });
            let is_refused = rig.put1("REMOTE", &mut md(), b"x").is_err();
            rig.mqsc("ALTER QLOCAL(OTHER) USAGE(XMITQ)").put1("REMOTE", &mut md(), b"x")?;
            is_refused
                && rig.take("OTHER")?.data[8..104]
                    == *format!("{:48}{:48}", "THERE", "AWAY").as_bytes()
        }
        "CURRENT_Q_DEPTH" => rig.fill(b"ab").depth() == 2,
        "OPEN_INPUT_COUNT" | "OPEN_OUTPUT_COUNT" => is(rig, Kind::LocalQueue, "Q", 1.into()),
        "Q_TYPE" => is(rig, Kind::AliasQueue, "ALIAS", QueueType::ALIAS.0.into()),
        "NAME_COUNT" => is(rig.mqsc("ALTER NAMELIST(N) NAMES(A,B)"), Kind::Namelist, "N", 2.into()),
        "Q_NAME" => is(rig, Kind::AliasQueue, "ALIAS", "ALIAS".into()),
        "NAMELIST_NAME" => is(rig, Kind::Namelist, "N", "N".into()),
        "Q_MGR_NAME" => is(rig, Kind::QueueManager, "", "QM1".into()),
        "CREATION_DATE" | "ALTERATION_DATE" => is(rig, Kind::LocalQueue, "Q", "2023-11-14".into()),
        "CREATION_TIME" | "ALTERATION_TIME" => is(rig, Kind::LocalQueue, "Q", "22.13.20".into()),
        "DEFINITION_TYPE" => {
            let dynamic = rig.open("MODEL", O::INQUIRE | O::OUTPUT)?;
            rig.inquire(dynamic, selector)? == DefinitionType::PERMANENT_DYNAMIC.0
        }
        _ => return triggering(rig, name),
    }))
}

fn triggering(rig: &mut Rig, name: &str) -> Result<Option<bool>, Reason> {
    // A change, the number of trigger messages that three puts then cause, and a text in them.
    let (change, count, text) = match name {
        "TRIGGER_CONTROL" => ("QLOCAL(T) NOTRIGGER", 0, ""),
        "TRIGGER_TYPE" => ("QLOCAL(T) TRIGTYPE(EVERY)", 3, ""),
        "TRIGGER_DEPTH" => ("QLOCAL(T) TRIGTYPE(DEPTH) TRIGDPTH(4)", 0, ""),
        "TRIGGER_MSG_PRIORITY" => ("QLOCAL(T) TRIGMPRI(1)", 0, ""),
        "TRIGGER_INTERVAL" => ("QMGR TRIGINT(0)", 3, ""),
        "TRIGGER_DATA" => ("QLOCAL(T) TRIGDATA(MARK)", 1, "MARK"),
        "INITIATION_Q_NAME" | "PROCESS_NAME" => ("QLOCAL(T)", 1, "P    "),
        "APPL_ID" => ("PROCESS(P) APPLICID(MARK)", 1, "MARK"),
        "ENV_DATA" => ("PROCESS(P) ENVRDATA(MARK)", 1, "MARK"),
        "USER_DATA" => ("PROCESS(P) USERDATA(MARK)", 1, "MARK"),
        "APPL_TYPE" => ("PROCESS(P) APPLTYPE(808464432)", 1, "0000"),
        _ => return Ok(None),
    };
    rig.mqsc(&format!("DEFINE QLOCAL(T) TRIGGER INITQ(Q) PROCESS(P)\nALTER {change}"));
    (0..3).try_for_each(|_| rig.put1("T", &mut md(), b"x").map(drop))?;
    let messages: Vec<_> = std::iter::from_fn(|| rig.get(GetOptions::NONE).ok()).collect();
    let has_text = messages.iter().all(|it| String::from_utf8_lossy(&it.data).contains(text));
    Ok(Some(messages.len() == count && has_text))
}

#[test]
fn a_selector_without_a_row_is_refused_and_only_marked_ones_can_be_set() {
    let selectors: Vec<_> =
        constants().filter(|it| ["MQIA_", "MQCA_"].contains(&&it.0[..5])).collect();
    let rig = &mut Rig::new();
    rig.mqsc("ALTER QMGR MAXHANDS(9999)");
    for (name, value) in &selectors {
        let is_it = |row: &&str| selectors.iter().any(|it| it.0 == *row && it.1 == *value);
        let remark = rows().find(|row| is_it(&row.0)).map(|row| row.2);
        let selector = Selector(*value);
        let is_known = OBJECTS
            .iter()
            .any(|it| inquire(rig, it.0, it.1, selector) != Err(Reason::SELECTOR_ERROR));
        assert_eq!(is_known, remark.is_some(), "MQINQ of {name}");
        let is_set = rig.engine.set(rig.id, rig.queue, &[selector], &[1], &[b' '; 256]).map(drop);
        let is_marked = remark.is_some_and(|it| it.contains("MQSET"));
        assert_eq!(
            is_set,
            if is_marked { Ok(()) } else { Err(Reason::SELECTOR_ERROR) },
            "MQSET of {name}"
        );
    }
}
