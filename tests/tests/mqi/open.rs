//! Trials of what MQOPEN and MQCLOSE take.

use mqlet_core::layout::Text;
use mqlet_core::mqi::{OpenOptions as O, *};

use super::rig::{Rig, gmo, md, od, pmo};
use super::{NO_MEANING, Trial, works};

pub fn open_option(rig: &mut Rig, name: &str, value: i32) -> Trial {
    let option = O(value);
    // Whether a call fails on a handle that was opened with `base` alone, but not with the option.
    let mut permits = |base: O, call: &dyn Fn(&mut Rig, Handle) -> Result<(), Reason>| {
        rig.fill(b"ab").get(GetOptions::NONE)?;
        let (without, with) = (rig.open("Q", base)?, rig.open("Q", base | option)?);
        works(call(rig, without).is_err() && call(rig, with).is_ok())
    };
    let get = |options| move |rig: &mut Rig, it| rig.get_from(it, md(), gmo(options), 1).map(drop);
    let put = |options| {
        move |rig: &mut Rig, it| {
            rig.put_to(it, &mut md(), pmo(options).set_context(rig.queue), b"x").map(drop)
        }
    };
    match name {
        "INPUT_SHARED" => permits(O::OUTPUT, &get(GetOptions::NONE)),
        "BROWSE" => permits(O::OUTPUT, &get(GetOptions::BROWSE_FIRST)),
        "OUTPUT" => permits(O::BROWSE, &put(PutOptions::NONE)),
        "INQUIRE" => permits(O::OUTPUT, &|rig, it| rig.inquire(it, Selector::IA_Q_TYPE).map(drop)),
        "SET" => permits(O::OUTPUT, &|rig, it| rig.engine.set(rig.id, it, &[], &[], &[]).map(drop)),
        "PASS_IDENTITY_CONTEXT"
        | "PASS_ALL_CONTEXT"
        | "SET_IDENTITY_CONTEXT"
        | "SET_ALL_CONTEXT" => permits(O::OUTPUT, &put(PutOptions::from_name(name).unwrap())),
        "SAVE_ALL_CONTEXT" => permits(O::INPUT_SHARED, &|rig, it| {
            get(GetOptions::NONE)(rig.fill(b"c"), it)?;
            let mut pmo = pmo(PutOptions::PASS_ALL_CONTEXT);
            rig.put_to(rig.queue, &mut md(), pmo.set_context(it), b"x").map(drop)
        }),
        "INPUT_EXCLUSIVE" | "INPUT_AS_Q_DEF" => {
            rig.mqsc("ALTER QLOCAL(OTHER) DEFSOPT(EXCL)").open("OTHER", option)?;
            works(rig.open("OTHER", O::INPUT_SHARED) == Err(Reason::OBJECT_IN_USE))
        }
        "ALTERNATE_USER_AUTHORITY" => {
            let mut od = od("Q").set_alternate_user_id(Text::literal("app")).clone();
            works(rig.open_od(&mut od, O::OUTPUT | option) == Err(Reason::NOT_AUTHORIZED))
        }
        "FAIL_IF_QUIESCING" => works(rig.fails_if_quiescing(|rig, with| {
            rig.open("Q", if with { O::OUTPUT | option } else { O::OUTPUT })
        })),
        "RESOLVE_LOCAL_Q" | "RESOLVE_NAMES" => {
            let mut od = od("REMOTE");
            rig.open_od(&mut od, O::OUTPUT | option)?;
            works(od.resolved_q_name() == if name == "RESOLVE_NAMES" { "THERE" } else { "FAR" })
        }
        "RESOLVE_LOCAL_TOPIC" => object_type(rig, ObjectType::TOPIC.0),
        _ => rig.open("Q", O::OUTPUT | O::BROWSE | option).and(NO_MEANING),
    }
}

pub fn close_option(rig: &mut Rig, name: &str, value: i32) -> Trial {
    let mut od = od("MODEL");
    let handle = rig.open_od(&mut od, O::OUTPUT)?;
    if name == "DELETE_PURGE" {
        rig.put_to(handle, &mut md(), &mut Pmo::new(), b"x")?;
    }
    rig.engine.close(rig.id, handle, CloseOptions(value))?;
    let is_gone = rig.engine.object(ObjectType::Q, od.object_name()).is_none();
    let is_closed = rig.engine.close(rig.id, handle, CloseOptions::NONE) == Err(Reason::HOBJ_ERROR);
    works(is_closed && is_gone == name.starts_with("DELETE"))
}

pub fn open_any(rig: &mut Rig, object_type: ObjectType) -> Result<Handle, Reason> {
    let name = match object_type {
        ObjectType::Q_MGR => "",
        ObjectType::PROCESS => "P",
        ObjectType::NAMELIST => "N",
        _ => "Q",
    };
    rig.open_od(od(name).set_object_type(object_type), O::INQUIRE)
}

pub fn object_type(rig: &mut Rig, value: i32) -> Trial {
    let handle = open_any(rig, ObjectType(value))?;
    let date = rig.engine.inquire(rig.id, handle, &[Selector::CA_ALTERATION_DATE], 0, 12)?;
    works(date.value.chars == b"2023-11-14  ")
}
