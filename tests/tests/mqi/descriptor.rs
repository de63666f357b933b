//! Trials of the values of a message's descriptor.

use mqlet_core::layout::Text;
use mqlet_core::message::{Header, Mde};
use mqlet_core::mqi::{MessageFlags as F, *};

use super::rig::{Rig, gmo, id, md, pmo};
use super::{Trial, carried, works};

pub fn trial(rig: &mut Rig, family: &str, name: &str, value: Option<i32>) -> Trial {
    let mut md = md().set_reply_to_q(Name::literal("OTHER")).clone();
    let mut comes_back = |md: &mut Md, field: fn(&Md) -> i32| {
        let sent = field(md);
        carried(field(&rig.round_trip(md, &mut pmo(PutOptions::SET_ALL_CONTEXT))?) == sent)
    };
    match (family, value) {
        ("MQMT", Some(it)) => comes_back(md.set_msg_type(MessageType(it)), |md| md.msg_type().0),
        ("MQFB", Some(it)) => comes_back(md.set_feedback(Feedback(it)), |md| md.feedback().0),
        ("MQAT", Some(it)) => {
            comes_back(md.set_put_appl_type(ApplType(it)), |md| md.put_appl_type().0)
        }
        ("MQENC", Some(it)) => comes_back(md.set_encoding(Encoding(it)), |md| md.encoding().0),
        ("MQCCSI", Some(it)) if name == "EMBEDDED" => {
            comes_back(md.set_coded_char_set_id(Ccsid(it)), |md| md.coded_char_set_id().0)
        }
        ("MQCCSI", Some(it)) => {
            let got = rig.round_trip(md.set_coded_char_set_id(Ccsid(it)), &mut Pmo::new())?;
            works(got.coded_char_set_id() == Ccsid::LATIN_1)
        }
        ("MQPER", Some(it)) => {
            rig.mqsc("ALTER QLOCAL(Q) DEFPSIST(YES)");
            let got = rig.round_trip(md.set_persistence(Persistence(it)), &mut Pmo::new())?;
            works(got.persistence().0 == i32::from(name != "NOT_PERSISTENT"))
        }
        ("MQRO", Some(it)) => report(rig, name, md.set_report(Report(it))),
        ("MQMF", Some(it)) => flag(rig, name, md.set_msg_flags(F(it))),
        ("MQFMT", _) if name == "MD_EXTENSION" => {
            let mut data = Vec::new();
            let mde = Mde::new().set_msg_flags(F::LAST_MSG_IN_GROUP).clone();
            Header::Mde(mde).prepend(&mut md, |bytes| data.extend(bytes))?;
            rig.put(md.set_version(1), &data)?;
            works(rig.get(GetOptions::NONE)?.md.msg_flags().contains(F::LAST_MSG_IN_GROUP))
        }
        ("MQFMT", _) => {
            let format = Format::NAMES.iter().find(|it| it.0 == name).unwrap().1;
            // A report need not hold the header that its format names.
            md.set_msg_type(MessageType::REPORT).set_format(format);
            carried(rig.round_trip(&mut md, &mut Pmo::new())?.format() == format)
        }
        (_, None) => single(rig, family, &mut md),
        _ => Ok("has no trial"),
    }
}

/// The constants that belong to no set.
fn single(rig: &mut Rig, family: &str, md: &mut Md) -> Trial {
    match family {
        "MQPRI" => works(
            rig.mqsc("ALTER QLOCAL(Q) DEFPRTY(4)").round_trip(md, &mut Pmo::new())?.priority() == 4,
        ),
        "MQEI" => {
            rig.put(md.clone().set_expiry(10), b"brief").and_then(|_| rig.put(md, b"lasting"))?;
            rig.wait_seconds(1 << 30);
            works(rig.get(GetOptions::NONE)?.data == b"lasting")
        }
        "MQWI" => super::get::get_option(rig, "WAIT", GetOptions::WAIT.0),
        "MQMI" | "MQCI" | "MQGI" | "MQACT" | "MQOII" | "MQOL" => {
            let got = rig.round_trip(md.set_msg_flags(F::LAST_MSG_IN_GROUP), &mut Pmo::new())?;
            let are_made = !got.msg_id().is_none() && !got.group_id().is_none();
            let are_left = got.correl_id().is_none() && got.accounting_token().is_none();
            works(are_made && are_left && got.original_length() == -1)
        }
        "MQGS" | "MQSS" | "MQSEG" => {
            rig.put(
                md.set_msg_flags(F::MSG_IN_GROUP | F::LAST_SEGMENT | F::SEGMENTATION_ALLOWED),
                b"x",
            )?;
            let gmo = rig.get(GetOptions::NONE)?.gmo;
            works(
                [gmo.group_status(), gmo.segment_status(), gmo.segmentation()]
                    == ["G", "L", "A"].map(Text::literal),
            )
        }
        _ => Ok("absent"),
    }
}

fn report(rig: &mut Rig, name: &str, md: &mut Md) -> Trial {
    let (asked, kind) = (md.report(), name.split("_WITH").next().unwrap());
    let feedback = match kind {
        "COD" => Feedback::COD,
        "EXPIRATION" => Feedback::EXPIRATION,
        "EXCEPTION" => Feedback(Reason::Q_FULL.0),
        "PAN" | "NAN" | "ACTIVITY" => {
            return carried(rig.round_trip(md, &mut Pmo::new())?.report() == asked);
        }
        _ if name.ends_with("_MASK") => {
            // The lowest bit of the range that no option has.
            let unknown = asked.0 & !0x0fe0_7fc7;
            let warning = rig.put(md.set_report(Report(unknown & -unknown)), b"x")?;
            return works(warning == Reason::UNKNOWN_REPORT_OPTION);
        }
        _ => Feedback::COA,
    };
    let is_undeliverable = matches!(name, "DEAD_LETTER_Q" | "DISCARD_MSG");
    if is_undeliverable {
        md.set_reply_to_q(Name::literal("NONE"))
            .set_report(asked | Report::PASS_DISCARD_AND_EXPIRY);
    }
    if feedback == Feedback::COA && name != "NONE" {
        md.set_report(md.report() | Report::COA);
    }
    md.set_msg_id(id(1)).set_correl_id(id(2)).set_expiry(50);
    if kind == "EXCEPTION" {
        let (queue, mut pmo) = (rig.queue, pmo(PutOptions::ASYNC_RESPONSE));
        rig.mqsc("ALTER QLOCAL(Q) MAXDEPTH(0)").put_to(queue, md, &mut pmo, &[7; 150]).unwrap_err();
    } else {
        rig.put(md, &[7; 150])?;
    }
    match feedback {
        Feedback::COD => _ = rig.get(GetOptions::NONE)?,
        Feedback::EXPIRATION => rig.wait_seconds(6),
        _ => {}
    }
    let Ok(got) = rig.take(if is_undeliverable { "DEV.DEAD.LETTER.QUEUE" } else { "OTHER" }) else {
        return works(matches!(name, "NONE" | "DISCARD_MSG"));
    };
    works(match name.strip_prefix(kind).unwrap() {
        _ if is_undeliverable => name == "DEAD_LETTER_Q",
        _ if got.md.feedback() != feedback || name == "NONE" => false,
        "_WITH_DATA" => got.data.len() == 100,
        "_WITH_FULL_DATA" => got.data.len() == 150,
        _ => {
            got.data.is_empty()
                && (got.md.msg_id() == id(1)) == (name == "PASS_MSG_ID")
                && got.md.correl_id() == id(if name == "PASS_CORREL_ID" { 2 } else { 1 })
                && (got.md.expiry() == 50) == (name == "PASS_DISCARD_AND_EXPIRY")
        }
    })
}

fn flag(rig: &mut Rig, name: &str, md: &mut Md) -> Trial {
    if name.ends_with("_MASK") {
        let unknown = md.msg_flags().0 & !0x1f;
        let got = rig.round_trip(md.set_msg_flags(F(unknown & -unknown)), &mut Pmo::new())?;
        return carried(got.msg_flags() == md.msg_flags());
    }
    if name.starts_with("SEGMENTATION") || name == "NONE" {
        let put = rig.mqsc("ALTER QLOCAL(Q) MAXMSGL(32)").put(md, &[7; 64]);
        return works(match name {
            "SEGMENTATION_ALLOWED" => rig.depth() == 2,
            _ => put == Err(Reason::MSG_TOO_BIG_FOR_Q),
        });
    }
    // Only the last of its kind makes a whole.
    rig.put(md, b"x")?;
    let whole = rig.get_from(rig.queue, super::rig::md(), gmo(GetOptions::ALL_MSGS_AVAILABLE), 1);
    works(whole.is_ok() == name.starts_with("LAST") && !md.group_id().is_none())
}
