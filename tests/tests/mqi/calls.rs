//! Trials of the calls, made by the hosted client over TCP, and of the structures.

use mqlet::{Access, Attribute, Client, Get, QueueSet, Settings};
use mqlet_core::message::pcf::{self, Cfh};
use mqlet_core::message::{Dlh, Header, HeaderPrefix, Link, Mde, Payload, Rfh2, Rmh, Tm, Xqh};
use mqlet_core::mqi::*;
use mqlet_qmgr::Server;

use super::rig::{Rig, gmo, id, md, od, pmo};
use super::{Trial, put, works};

pub fn trial(rig: &mut Rig, name: &str) -> Trial {
    let mut takes_versions = |last: i32, refusal, call: fn(&mut Rig, i32) -> Result<(), Reason>| {
        (1..=last).try_for_each(|version| call(rig.fill(b"a"), version))?;
        works(call(rig, last + 1) == Err(refusal))
    };
    let empty = |format| Payload { link: Link::new(format), bytes: &[] };
    match name {
        "MQMD" => takes_versions(2, Reason::MD_ERROR, |rig, it| {
            rig.put(md().set_version(it), b"x").map(drop)
        }),
        "MQOD" => takes_versions(4, Reason::OD_ERROR, |rig, it| {
            rig.open_od(od("Q").set_version(it), OpenOptions::OUTPUT).map(drop)
        }),
        "MQPMO" => takes_versions(3, Reason::PMO_ERROR, |rig, it| {
            rig.round_trip(&mut md(), pmo(PutOptions::NONE).set_version(it)).map(drop)
        }),
        "MQGMO" => takes_versions(4, Reason::GMO_ERROR, |rig, it| {
            rig.get_from(rig.queue, md(), gmo(GetOptions::NONE).set_version(it).clone(), 1)
                .map(drop)
        }),
        "MQOR" | "MQRR" | "MQPMR" => put::record_field(rig, PmrFields::CORREL_ID.0),
        "MQDLH" => header(rig, Header::Dlh(Dlh::new())),
        "MQMDE" => header(rig, Header::Mde(Mde::new())),
        "MQXQH" => header(rig, Header::Xqh(Xqh::new(), Md::new())),
        "MQRMH" => header(rig, Header::Rmh(Rmh::new(), &[])),
        "MQRFH2" => header(rig, Header::Rfh2(Rfh2::new(), empty(Format::RF_HEADER_2))),
        "MQRFH" => header(rig, Header::Other(HeaderPrefix::new(), empty(Format::RF_HEADER))),
        "MQTM" | "MQTMC2" => {
            rig.mqsc("DEFINE QLOCAL(T) TRIGGER INITQ(Q) PROCESS(P)").put1("T", &mut md(), b"x")?;
            let got = rig.get(GetOptions::NONE)?;
            let tm = Tm::read(Payload::new(&got.md, &got.data))?;
            works(tm.to_tmc2(rig.engine.name()).q_name() == "T")
        }
        "MQCFH" => {
            let (mut data, mut md) = (Vec::new(), md());
            md.set_link(Link::new(Format::ADMIN)).set_reply_to_q(Name::literal("Q"));
            let header = Cfh::new().set_command(pcf::Command::PING_Q_MGR).clone();
            pcf::write(&header, [], md.link(), |bytes| data.extend(bytes))?;
            rig.put1("SYSTEM.ADMIN.COMMAND.QUEUE", &mut md, &data)?;
            mqlet_qmgr::pcf::serve(&mut rig.engine);
            let got = rig.get(GetOptions::NONE)?;
            works(pcf::read(Payload::new(&got.md, &got.data))?.0.comp_code() == Completion::OK)
        }
        _ => call(name).map_err(|error| error.reason())?.map_or(Ok("absent"), works),
    }
}

/// A header comes back in front of its data, and one that is cut short is refused.
fn header(rig: &mut Rig, header: Header<'_>) -> Trial {
    let (mut md, mut data) = (md(), Vec::new());
    md.set_link(Link::new(Format::STRING))
        .set_msg_flags(MessageFlags::LAST_MSG_IN_GROUP)
        .set_group_id(id(1));
    header.prepend(&mut md, |bytes| data.extend(bytes))?;
    let is_checked = rig.put(&mut md, &data[..data.len() - 1]).is_err();
    rig.put(&mut md, &[&data[..], b"body"].concat())?;
    let got = rig.get(GetOptions::NONE)?;
    let payload = Payload::new(&got.md, &got.data);
    works(is_checked && payload.headers().count() == 1 && payload.body()?.bytes == b"body")
}

fn call(name: &str) -> mqlet::Result<Option<bool>> {
    let grant = "SET AUTHREC PROFILE('DEV.**') PRINCIPAL('app') OBJTYPE(QUEUE) AUTHADD(SET)";
    let server = Server::builder().mqsc(grant).start().unwrap();
    let settings = Settings::builder().server(server.address()).build().unwrap();
    let (mut client, mut watcher) = (Client::connect(&settings)?, Client::connect(&settings)?);
    let access = Access::PUT | Access::GET | Access::BROWSE | Access::INQUIRE | Access::SET;
    let (queue, watched) =
        (client.open("DEV.QUEUE.1", access)?, watcher.open("DEV.QUEUE.1", access)?);
    let mut is_there = || watcher.get(&watched).map(|message| message.is_some());
    let put_uncommitted = |client: &mut Client| {
        client.mqi().put(&queue, &mut Md::new(), &mut pmo(PutOptions::SYNCPOINT), b"x")
    };
    Ok(Some(match name {
        "MQCONN" | "MQOPEN" | "MQPUT" | "MQGET" => {
            client.put(&queue, "x").and_then(|_| is_there())?
        }
        "MQPUT1" => client.put1("DEV.QUEUE.1", "x").and_then(|_| is_there())?,
        "MQCLOSE" => {
            client.mqi().close(&queue, CloseOptions::NONE)?;
            client.put(&queue, "x").is_err_and(|error| error.reason() == Reason::HOBJ_ERROR)
        }
        "MQINQ" => client.put(&queue, "x").and_then(|_| client.depth(&queue))? == 1,
        "MQSET" => {
            client.set(&queue, &[(Selector::IA_INHIBIT_GET, Attribute::from(1))])?;
            is_there().is_err_and(|error| error.reason() == Reason::GET_INHIBITED)
        }
        "MQBEGIN" | "MQBO" => {
            client.mqi().begin()?;
            client.mqi().begin().is_err_and(|error| error.reason() == Reason::UOW_IN_PROGRESS)
        }
        "MQCMIT" | "MQBACK" | "MQDISC" => {
            put_uncommitted(&mut client)?;
            let was_hidden = !is_there()?;
            match name {
                "MQCMIT" => _ = client.mqi().commit()?,
                "MQBACK" => _ = client.mqi().backout()?,
                _ => client.disconnect()?,
            }
            was_hidden && is_there()? == (name != "MQBACK")
        }
        "MQSTAT" | "MQSTS" => {
            let mut md = md().set_persistence(Persistence::NOT_PERSISTENT).clone();
            client.mqi().put(&queue, &mut md, &mut pmo(PutOptions::ASYNC_RESPONSE), b"x")?;
            client.put_status()?.put_success_count() == 1
        }
        "MQDCONNECTQEX" | "MQDGETMSGEX" => {
            let empty = client.open("DEV.QUEUE.2", access)?;
            client.put(&queue, "x")?;
            client
                .get_any(&QueueSet::new([&empty, &queue]), &Get::new())?
                .is_some_and(|it| it.0 == 1)
        }
        _ => return Ok(None),
    }))
}
