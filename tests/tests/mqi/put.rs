//! Trials of what MQPUT and MQPUT1 take.

use mqlet_core::layout::{Bytes, Text};
use mqlet_core::mqi::{PutOptions as P, *};
use mqlet_qmgr::engine::PutRecords;

use super::rig::{Rig, id, md, od, pmo};
use super::{NO_MEANING, Trial, works};

pub fn put_option(rig: &mut Rig, name: &str, value: i32) -> Trial {
    let (mut pmo, mut md) = (pmo(P(value)), md());
    if name.ends_with("_CONTEXT") {
        return context(rig, name, pmo);
    }
    match name {
        "NONE" | "SYNCPOINT" | "NO_SYNCPOINT" => {
            rig.put_to(rig.queue, &mut md, &mut pmo, b"x")?;
            works(rig.depth_after_backout() == i32::from(name != "SYNCPOINT"))
        }
        "NEW_MSG_ID" | "NEW_CORREL_ID" => {
            let got = rig.round_trip(md.set_msg_id(id(1)).set_correl_id(id(1)), &mut pmo)?;
            let are_new = [got.msg_id() != id(1), got.correl_id() != id(1)];
            works(are_new == [name == "NEW_MSG_ID", name == "NEW_CORREL_ID"])
        }
        "LOGICAL_ORDER" => {
            let first = rig.round_trip(md.set_msg_flags(MessageFlags::MSG_IN_GROUP), &mut pmo)?;
            let second = rig.round_trip(&mut md, &mut pmo)?;
            works(second.group_id() == first.group_id() && second.msg_seq_number() == 2)
        }
        "ALTERNATE_USER_AUTHORITY" => {
            let mut od = od("Q").set_alternate_user_id(Text::literal("app")).clone();
            let put = rig.engine.put1(rig.id, &mut od, &mut md, &mut pmo, "x".into());
            works(put == Err(Reason::NOT_AUTHORIZED))
        }
        "FAIL_IF_QUIESCING" => works(rig.fails_if_quiescing(|rig, with| {
            let mut pmo = if with { pmo.clone() } else { Pmo::new() };
            rig.put_to(rig.queue, &mut md.clone(), &mut pmo, b"x")
        })),
        "ASYNC_RESPONSE" | "SYNC_RESPONSE" => {
            rig.round_trip(&mut md, &mut pmo)?;
            let counted = rig.engine.status(rig.id, StatType::ASYNC_ERROR)?.put_success_count();
            works(counted == i32::from(name == "ASYNC_RESPONSE"))
        }
        "RESOLVE_LOCAL_Q" => {
            rig.engine.put1(rig.id, &mut od("REMOTE"), &mut md, &mut pmo, "x".into())?;
            works(pmo.resolved_q_name() == "FAR")
        }
        _ => rig.round_trip(&mut md, &mut pmo).and(NO_MEANING),
    }
}

/// The user stands for the identity context, and the program for the origin context.
fn context(rig: &mut Rig, name: &str, mut pmo: Pmo) -> Trial {
    let stating = |whose| {
        md().set_user_identifier(Text::literal(whose))
            .set_put_appl_name(Text::literal(whose))
            .clone()
    };
    rig.round_trip(&mut stating("saved"), Pmo::new().set_options(P::SET_ALL_CONTEXT))?;
    let got = rig.round_trip(&mut stating("stated"), pmo.set_context(rig.queue))?;
    let (user, program) = match name {
        "NO_CONTEXT" => ("", ""),
        "PASS_IDENTITY_CONTEXT" => ("saved", "trial"),
        "PASS_ALL_CONTEXT" => ("saved", "saved"),
        "SET_IDENTITY_CONTEXT" => ("stated", "trial"),
        "SET_ALL_CONTEXT" => ("stated", "stated"),
        _ => ("admin", "trial"),
    };
    works(got.user_identifier() == user && got.put_appl_name() == program)
}

/// Puts to a list of `Q` and a queue that does not exist.
pub fn record_field(rig: &mut Rig, value: i32) -> Trial {
    let queues = ["Q", "NONE"].map(|it| Or::new().set_object_name(Name::literal(it)).clone());
    let (mut record, mut responses) = (Pmr::new(), [Rr::new(), Rr::new()]);
    record.set_msg_id(id(1)).set_correl_id(id(1)).set_group_id(id(1)).set_feedback(Feedback::QUIT);
    record.set_accounting_token(Bytes([1; 32]));
    let records = PutRecords { messages: &mut [record], responses: &mut responses };
    let mut pmo = pmo(P::SET_IDENTITY_CONTEXT).set_put_msg_rec_fields(value).clone();
    let mut md = md().set_msg_flags(MessageFlags::LAST_MSG_IN_GROUP).clone();
    let put =
        rig.engine.put1_list(rig.id, (&od(""), &queues), &mut md, &mut pmo, records, "x".into())?;
    let got = rig.get(GetOptions::NONE)?.md;
    let from_record = [
        got.msg_id() == id(1),
        got.correl_id() == id(1),
        got.group_id() == id(1),
        got.feedback() == Feedback::QUIT,
        got.accounting_token() == Bytes([1; 32]),
    ];
    works(
        from_record == [1, 2, 4, 8, 16].map(|bit| bit == value)
            && put.warning == Reason::MULTIPLE_REASONS
            && responses.map(|it| it.reason()) == [Reason::NONE, Reason::UNKNOWN_OBJECT_NAME],
    )
}
