//! Trials of what MQGET takes.

use mqlet_core::message::Rfh2;
use mqlet_core::mqi::{GetOptions as G, MessageFlags as F, *};

use super::rig::{Rig, gmo, id, md};
use super::{NO_MEANING, Trial, works};

/// A message of group 1.
fn member(number: i32, offset: i32, flags: F) -> Md {
    md().set_group_id(id(1))
        .set_msg_seq_number(number)
        .set_offset(offset)
        .set_msg_flags(flags)
        .clone()
}

pub fn get_option(rig: &mut Rig, name: &str, value: i32) -> Trial {
    let option = G(value);
    match name {
        "NONE" | "NO_WAIT" | "WAIT" => {
            let is_empty = rig.get(option).err() == Some(Reason::NO_MSG_AVAILABLE);
            works(is_empty && rig.fill(b"a").engine.next_woken().is_some() == (name == "WAIT"))
        }
        "SYNCPOINT" | "NO_SYNCPOINT" | "SYNCPOINT_IF_PERSISTENT" => {
            rig.fill(b"a").put(md().set_persistence(Persistence::PERSISTENT), b"b")?;
            rig.get(option).and_then(|_| rig.get(option))?;
            let restored = ["NO_SYNCPOINT", "SYNCPOINT_IF_PERSISTENT", "SYNCPOINT"];
            works(restored[rig.depth_after_backout() as usize] == name)
        }
        "BROWSE_FIRST" | "BROWSE_NEXT" | "BROWSE_MSG_UNDER_CURSOR" | "MSG_UNDER_CURSOR" => {
            rig.fill(b"abc").get(G::BROWSE_NEXT).and_then(|_| rig.get(G::BROWSE_NEXT))?;
            let expected = match name {
                "BROWSE_FIRST" => (b'a', 3),
                "BROWSE_NEXT" => (b'c', 3),
                "BROWSE_MSG_UNDER_CURSOR" => (b'b', 3),
                _ => (b'b', 2),
            };
            works((rig.get(option)?.data[0], rig.depth()) == expected)
        }
        "LOCK" | "UNLOCK" => {
            rig.fill(b"a").get(G::BROWSE_FIRST | G::LOCK)?;
            if name == "UNLOCK" {
                rig.get(option)?;
            }
            works(rig.take("Q").is_ok() == (name == "UNLOCK"))
        }
        "ACCEPT_TRUNCATED_MSG" => {
            rig.put(&mut md(), b"ab")?;
            let got = rig.get_from(rig.queue, md(), gmo(option), 1)?;
            works(
                got.warning == Reason::TRUNCATED_MSG_ACCEPTED
                    && got.data == b"a"
                    && rig.depth() == 0,
            )
        }
        "FAIL_IF_QUIESCING" => works(
            (rig.fill(b"ab"))
                .fails_if_quiescing(|rig, with| rig.get(if with { option } else { G::NONE })),
        ),
        "CONVERT" => {
            rig.put(
                md().set_format(Format::STRING).set_coded_char_set_id(Ccsid(37)),
                b"\xf0\x40\xf7",
            )?;
            works(rig.get(option)?.data == b"0 7")
        }
        "LOGICAL_ORDER" => {
            rig.put(&mut member(2, 0, F::LAST_MSG_IN_GROUP), b"2")?;
            rig.put(&mut member(1, 0, F::MSG_IN_GROUP), b"1")?;
            works(rig.get(option)?.data == b"1")
        }
        "COMPLETE_MSG" | "ALL_MSGS_AVAILABLE" | "ALL_SEGMENTS_AVAILABLE" => {
            rig.put(&mut member(1, 0, F::LAST_MSG_IN_GROUP | F::SEGMENT), b"a")?;
            let is_held_back = rig.get(option).err() == Some(Reason::NO_MSG_AVAILABLE);
            rig.put(&mut member(1, 1, F::LAST_MSG_IN_GROUP | F::LAST_SEGMENT), b"b")?;
            let expected = if name == "COMPLETE_MSG" { "ab" } else { "a" };
            works(is_held_back && rig.get(option)?.data == expected.as_bytes())
        }
        _ if name.contains("PROPERTIES") => {
            let mut header = Rfh2::new();
            header.set_struc_length(60).set_format(Format::STRING);
            let mut md = md().set_format(Format::RF_HEADER_2).clone();
            let mut data = Vec::new();
            let dialect = md.set_coded_char_set_id(Ccsid::UTF_8).link().dialect().unwrap();
            mqlet_core::message::write_structure(&header, dialect, &mut |it: &[u8]| {
                data.extend(it)
            })
            .unwrap();
            data.extend([&20_i32.to_ne_bytes()[..], b"<usr><a>1</a></usr> body"].concat());
            rig.mqsc("ALTER QLOCAL(Q) PROPCTL(NONE)").put(&mut md, &data)?;
            let is_bare = matches!(name, "NO_PROPERTIES" | "PROPERTIES_AS_Q_DEF");
            works(rig.get(option)?.data == if is_bare { &data[60..] } else { &data })
        }
        _ => rig.fill(b"a").get(option).and(NO_MEANING),
    }
}

pub fn match_option(rig: &mut Rig, name: &str, value: i32) -> Trial {
    let flags = F::MSG_IN_GROUP | F::SEGMENT;
    let mut second = member(2, 5, flags);
    second.set_msg_id(id(2)).set_correl_id(id(2)).set_group_id(id(2));
    rig.put(&mut member(1, 0, flags), b"1").and_then(|_| rig.put(&mut second, b"2"))?;
    let token = rig.get(G::BROWSE_NEXT).and_then(|_| rig.get(G::BROWSE_NEXT))?.gmo.msg_token();
    let gmo = gmo(G::NONE).set_match_options(MatchOptions(value)).set_msg_token(token).clone();
    works(rig.get_from(rig.queue, second, gmo, 1)?.data == if name == "NONE" { b"1" } else { b"2" })
}
