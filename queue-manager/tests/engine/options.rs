//! Context, alternate users, closing, unlocking, ids, triggers, and a unit's own puts.

use mqlet_core::message::{Header, Payload, Tm};
use mqlet_qmgr::objects::attributes::{
    INITQ, MAXDEPTH, PROCESS, TRIGDPTH, TRIGGER, TRIGMPRI, TRIGTYPE,
};
use mqlet_qmgr::objects::{APP_USER, Authority, AuthorityRecord};
use mqlet_qmgr::store::MemoryStore;

use super::*;

impl Rig {
    /// Arms the first queue, and gives a writer on it and a monitor on the second.
    fn arm(&mut self, kind: TriggerType) -> (Queue, Queue) {
        self.define(Kind::Process, "P", &[]);
        let values = [
            (TRIGGER, 1.into()),
            (TRIGTYPE, kind.0.into()),
            (TRIGDPTH, 3.into()),
            (TRIGMPRI, 5.into()),
            (INITQ, Q2.into()),
            (PROCESS, "P".into()),
        ];
        self.define(Kind::LocalQueue, Q1, &values);
        (self.open_as(Q1, OpenOptions::OUTPUT | OpenOptions::SET).unwrap(), self.open(Q2))
    }

    /// Puts messages of these priorities, and counts the trigger messages that follow each.
    fn triggers<const N: usize>(&mut self, on: (Queue, Queue), priorities: [i32; N]) -> [usize; N] {
        priorities.map(|priority| {
            self.put(on.0, md().set_priority(priority), "work");
            self.drain(on.1, GetOptions::NONE).len()
        })
    }
}

#[test]
fn context_passes_from_the_message_last_removed() {
    let mut rig = Rig::new();
    let setter = rig.open_as(Q1, OpenOptions::OUTPUT | OpenOptions::SET_ALL_CONTEXT).unwrap();
    let mut sent = md();
    sent.set_user_identifier(Text::literal("alice")).set_put_appl_name(Text::literal("till"));
    for _ in 0..2 {
        rig.put_with(setter, &mut sent, PutOptions::SET_ALL_CONTEXT, b"").unwrap();
    }
    let source = rig.open_as(Q1, ALL | OpenOptions::SAVE_ALL_CONTEXT).unwrap();
    let plain = rig.open_on(source.0, Q2, ALL);
    let identity = rig.open_on(source.0, Q2, ALL | OpenOptions::PASS_IDENTITY_CONTEXT);
    let all = rig.open_on(source.0, Q2, ALL | OpenOptions::PASS_ALL_CONTEXT);
    let pass = |rig: &mut Rig, from: Queue, to: Queue, option| {
        let (mut pmo, mut got) = (Pmo::new(), md());
        rig.0.put(to.0, to.1, &mut md(), pmo.set_options(option).set_context(from.1), "".into())?;
        rig.get_with(to, &mut got, GetOptions::NONE)?;
        Ok((got.user_identifier().to_string(), got.put_appl_name() == "till"))
    };
    let (pass_identity, pass_all) =
        (PutOptions::PASS_IDENTITY_CONTEXT, PutOptions::PASS_ALL_CONTEXT);
    assert_eq!(pass(&mut rig, source, all, pass_all), Err(Reason::CONTEXT_NOT_AVAILABLE));
    rig.get(source, GetOptions::NONE).unwrap();
    assert_eq!(pass(&mut rig, source, all, pass_all), Ok(("alice".into(), true)));
    assert_eq!(pass(&mut rig, source, all, pass_identity), Ok(("alice".into(), false)));
    assert_eq!(pass(&mut rig, source, identity, pass_all), Err(Reason::NOT_OPEN_FOR_PASS_ALL));
    assert_eq!(pass(&mut rig, source, plain, pass_identity), Err(Reason::NOT_OPEN_FOR_PASS_IDENT));
    assert_eq!(pass(&mut rig, plain, all, pass_all), Err(Reason::CONTEXT_HANDLE_ERROR));
    rig.get(source, GetOptions::BROWSE_FIRST).unwrap();
    assert_eq!(pass(&mut rig, source, all, pass_all), Err(Reason::CONTEXT_NOT_AVAILABLE));
}

#[test]
fn an_alternate_user_needs_authority_and_is_checked_instead() {
    let mut rig = Rig::new();
    let id = rig.0.connect_as(APP_USER, Text::BLANK, ApplType::UNIX);
    let open = |rig: &mut Rig, queue, user| {
        let mut od = Od::new();
        od.set_object_name(name(queue)).set_alternate_user_id(Text::literal(user));
        let options = OpenOptions::OUTPUT | OpenOptions::ALTERNATE_USER_AUTHORITY;
        rig.0.open(id, &mut od, options).map(|reply| (id, reply.value))
    };
    let grant = |user, object_type, profile, authority| AuthorityRecord {
        user: Text::literal(user),
        object_type,
        profile: name(profile),
        authority,
    };
    let mut grants = vec![
        grant("bob", ObjectType::Q, Q2, Authority::PUT),
        grant("app", ObjectType::Q, Q1, Authority::PUT),
    ];
    rig.0.set_authorities(grants.clone()).unwrap();
    assert_eq!(open(&mut rig, Q2, "bob"), Err(Reason::NOT_AUTHORIZED));
    grants.push(grant("app", ObjectType::Q_MGR, "", Authority::ALTUSR));
    rig.0.set_authorities(grants).unwrap();
    assert_eq!(open(&mut rig, Q1, "bob"), Err(Reason::NOT_AUTHORIZED));
    let (queue, mut sent) = (open(&mut rig, Q2, "bob").unwrap(), md());
    rig.put(queue, &mut sent, "the context stays the program's own");
    assert_eq!(sent.user_identifier(), "app");
}

#[test]
fn a_close_deletes_only_a_dynamic_queue_that_is_empty_or_purged() {
    let mut rig = Rig::new();
    let close = |rig: &mut Rig, it: Queue, options| rig.0.close(it.0, it.1, options).map(drop);
    let make = |rig: &mut Rig, model| {
        let (id, mut od) = (rig.open(Q1).0, Od::new());
        od.set_object_name(name(model)).set_dynamic_q_name(name("MADE"));
        (id, rig.0.open(id, &mut od, ALL).unwrap().value)
    };
    let predefined = rig.open(Q1);
    let refusal = Err(Reason::OPTION_NOT_VALID_FOR_TYPE);
    assert_eq!(close(&mut rig, predefined, CloseOptions::DELETE), refusal);

    let (permanent, other) = (make(&mut rig, "SYSTEM.JMS.TEMPQ.MODEL"), rig.open("MADE"));
    rig.put_with(other, &mut md(), PutOptions::SYNCPOINT, b"").unwrap();
    assert_eq!(close(&mut rig, permanent, CloseOptions::DELETE_PURGE), Err(Reason::Q_NOT_EMPTY));
    rig.commit(other).unwrap();
    assert_eq!(close(&mut rig, permanent, CloseOptions::DELETE), Err(Reason::Q_NOT_EMPTY));
    assert_eq!(close(&mut rig, permanent, CloseOptions::DELETE_PURGE), Ok(()));
    assert_eq!(rig.get(other, GetOptions::NONE), Err(Reason::Q_DELETED));

    let (temporary, other) = (make(&mut rig, "SYSTEM.DEFAULT.MODEL.QUEUE"), rig.open("MADE"));
    rig.put(other, &mut md(), "goes with its queue");
    assert_eq!(close(&mut rig, other, CloseOptions::DELETE), refusal);
    assert_eq!(close(&mut rig, temporary, CloseOptions::DELETE), Ok(()));
    assert_eq!(rig.open_as("MADE", ALL), Err(Reason::UNKNOWN_OBJECT_NAME));
}

#[test]
fn an_unlock_frees_the_message_and_warns_if_there_is_none() {
    let mut rig = Rig::new();
    let (locker, other) = (rig.open(Q1), rig.open(Q1));
    let unlock = |rig: &mut Rig, options| {
        let mut gmo = Gmo::new();
        let outcome = rig.0.get(locker.0, locker.1, &mut md(), gmo.set_options(options), 0);
        outcome.map(|reply| reply.warning)
    };
    rig.put(locker, &mut md(), "a");
    rig.get(locker, GetOptions::BROWSE_FIRST | GetOptions::LOCK).unwrap();
    assert_eq!(rig.get(other, GetOptions::WAIT), EMPTY);
    let with_browse = GetOptions::UNLOCK | GetOptions::BROWSE_NEXT;
    assert_eq!(unlock(&mut rig, with_browse), Err(Reason::OPTIONS_ERROR));
    assert_eq!(unlock(&mut rig, GetOptions::UNLOCK), Ok(Reason::NONE));
    assert_eq!(rig.woken(), [other]);
    assert_eq!(unlock(&mut rig, GetOptions::UNLOCK), Ok(Reason::NO_MSG_LOCKED));
    assert_eq!(rig.drain(other, GetOptions::NONE), ["a"]);
}

/// IBM's client counts upward from the offset, in as many bytes as are left.
#[test]
fn reserved_ids_meet_no_others() {
    let mut engine = Rig::new().0;
    let (before, small) = (engine.new_id(), engine.reserve_ids(10));
    let (large, after) = (engine.reserve_ids(u32::MAX), engine.new_id());
    assert_eq!(small.count, 10);
    let fixed = large.increment_offset as usize - 1;
    assert!(large.first.0[fixed..].iter().all(|&byte| byte == 0));
    assert!((1..1 << (8 * (24 - fixed))).contains(&large.count));
    assert!(large.first.0.starts_with(b"AMQ QM1         "));
    for other in [before, small.first, after] {
        assert_ne!(other.0[..fixed], large.first.0[..fixed]);
    }
    assert_ne!(small.first.0[..fixed], after.0[..fixed]);
}

#[test]
fn every_message_of_enough_priority_triggers_unless_it_is_backed_out() {
    let mut rig = Rig::new();
    let (queue, monitor) = rig.arm(TriggerType::EVERY);
    rig.open(Q1);
    assert_eq!(rig.triggers((queue, monitor), [5, 4, 9]), [1, 0, 1]);
    rig.put_with(queue, md().set_priority(5), PutOptions::SYNCPOINT, b"").unwrap();
    rig.0.back_out(queue.0).unwrap();
    assert_eq!(rig.get(monitor, GetOptions::NONE), EMPTY);
}

#[test]
fn a_depth_triggers_once_and_again_when_it_is_turned_back_on() {
    let mut rig = Rig::new();
    let (queue, monitor) = rig.arm(TriggerType::DEPTH);
    assert_eq!(rig.triggers((queue, monitor), [5, 4, 5, 5, 5]), [0, 0, 0, 1, 0]);
    assert_eq!(rig.0.object(ObjectType::Q, name(Q1)).unwrap().int(TRIGGER), 0);
    rig.0.set(queue.0, queue.1, &[Selector::IA_TRIGGER_CONTROL], &[1], &[]).unwrap();
    let mut got = md();
    let data = rig.get_with(monitor, &mut got, GetOptions::NONE).unwrap();
    assert_eq!(Tm::read(Payload::new(&got, &data)).unwrap().q_name(), Q1);
}

#[test]
fn a_first_trigger_waits_until_nobody_serves_the_queue_and_repeats_after_its_interval() {
    let mut rig = Rig::new();
    let (queue, monitor) = rig.mqsc("ALTER QMGR TRIGINT(1000)").arm(TriggerType::FIRST);
    let server = rig.open(Q1);
    assert_eq!(rig.triggers((queue, monitor), [5]), [0]);
    rig.0.abort(server.0);
    assert_eq!(rig.drain(monitor, GetOptions::NONE).len(), 1);
    assert_eq!(rig.triggers((queue, monitor), [5]), [0]);
    rig.0.advance(Timestamp(START.0 + 1000));
    assert_eq!(rig.triggers((queue, monitor), [5, 5]), [1, 0]);
}

#[test]
fn a_backlog_triggers_when_a_monitor_starts_and_when_gets_are_allowed() {
    let mut rig = Rig::new();
    let (queue, monitor) = rig.arm(TriggerType::FIRST);
    rig.0.abort(monitor.0);
    rig.put(queue, md().set_priority(5), "work");
    let monitor = rig.open(Q2);
    assert_eq!(rig.drain(monitor, GetOptions::NONE).len(), 1);
    for (state, triggers) in [("DISABLED", 0), ("ENABLED", 1)] {
        rig.mqsc(&format!("ALTER QLOCAL({Q1}) GET({state})"));
        assert_eq!(rig.drain(monitor, GetOptions::NONE).len(), triggers);
    }
}

#[test]
fn a_first_trigger_is_sent_even_if_its_put_is_backed_out() {
    let mut rig = Rig::new();
    let (queue, monitor) = rig.arm(TriggerType::FIRST);
    let other = rig.open_as(Q1, OpenOptions::OUTPUT).unwrap();
    rig.put_with(queue, md().set_priority(5), PutOptions::SYNCPOINT, b"").unwrap();
    assert_eq!(rig.triggers((other, monitor), [5]), [0]);
    rig.end_unit(queue, false);
    assert_eq!(rig.drain(monitor, GetOptions::NONE).len(), 1);
}

#[test]
fn a_trigger_message_that_cannot_be_delivered_is_a_dead_letter() {
    let mut rig = Rig::new();
    let (queue, _) = rig.arm(TriggerType::EVERY);
    rig.0.alter(Kind::LocalQueue, name(Q2), &[(MAXDEPTH, 0.into())], false).unwrap();
    rig.put(queue, md().set_priority(5), "work");
    let (dead, mut got) = (rig.open("DEV.DEAD.LETTER.QUEUE"), md());
    let data = rig.get_with(dead, &mut got, GetOptions::NONE).unwrap();
    let Ok(Some((Header::Dlh(dlh), rest))) = Payload::new(&got, &data).split_header() else {
        panic!("no dead-letter header");
    };
    assert_eq!((dlh.reason(), dlh.dest_q_name()), (Reason::Q_FULL, name(Q2)));
    assert_eq!(rest.link.format, Format::TRIGGER);
}

#[test]
fn only_a_get_in_its_own_unit_sees_an_uncommitted_put() {
    for commits in [false, true] {
        let store = MemoryStore::default();
        let mut rig = Rig::on(store.clone());
        let (queue, other) = (rig.open(Q1), rig.open(Q1));
        // So large that the first is written out before the commit.
        for byte in 0..2 {
            let data = vec![byte; 4 << 20];
            for _ in 0..2 {
                rig.put_with(queue, &mut persistent(), PutOptions::SYNCPOINT, &data).unwrap();
            }
        }
        assert_eq!(rig.get(other, GetOptions::SYNCPOINT), EMPTY);
        assert_eq!(rig.get(queue, GetOptions::NO_SYNCPOINT), EMPTY);
        assert_eq!(rig.get(queue, GetOptions::BROWSE_FIRST), EMPTY);
        for (options, byte) in
            [(GetOptions::SYNCPOINT, 0), (GetOptions::SYNCPOINT_IF_PERSISTENT, 0)]
        {
            assert_eq!(rig.get(queue, options).unwrap()[0], byte);
        }
        rig.end_unit(queue, commits);
        for mut rig in [rig, Rig::on(store)] {
            let queue = rig.open(Q1);
            let left = rig.drain(queue, GetOptions::BROWSE_NEXT);
            let left: Vec<_> = left.iter().map(|data| data[0]).collect();
            assert_eq!(left, [1, 1][..2 * usize::from(commits)]);
        }
    }
}
