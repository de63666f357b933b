//! Random calls, XA branches, crashes and full disks, checked against a plain list of messages.

use std::collections::BTreeSet;

use mqlet_core::xa::{Vote, XaCode, XaFlags};
use mqlet_qmgr::store::{MemoryStore, StoreError};

use super::xa::{NONE, xid};
use super::*;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Available,
    /// By a unit of work: a client's own has the client's number, and a branch has a higher one.
    PutBy(usize),
    GotBy(usize),
}

struct Entry {
    number: u32,
    priority: i32,
    correl: u8,
    is_persistent: bool,
    backouts: i32,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Active,
    Suspended,
    Ended,
    Failed,
    Prepared,
}

struct Branch {
    unit: usize,
    client: usize,
    stage: Stage,
}

/// All that the model knows beside the messages.
#[derive(Default)]
struct Units {
    branches: Vec<Branch>,
    /// The units that have put or got.
    used: BTreeSet<usize>,
    /// Each stage that a branch was called in, and the result.
    seen: BTreeSet<String>,
}

impl Units {
    fn current(&self, client: usize) -> usize {
        let is_active = |it: &&Branch| it.client == client && it.stage == Stage::Active;
        self.branches.iter().find(is_active).map_or(client, |branch| branch.unit)
    }

    fn end(&mut self, model: &mut Vec<Entry>, unit: usize, commits: bool) {
        self.used.remove(&unit);
        self.branches.retain(|branch| branch.unit != unit);
        end_unit(model, unit, commits);
    }

    /// Takes a random branch one step on.
    fn step(
        &mut self,
        random: &mut fastrand::Rng,
        (engine, clients): (&mut Engine, &[Queue]),
        model: &mut Vec<Entry>,
        is_full: bool,
    ) -> [Result<(), XaCode>; 2] {
        use XaCode as C;
        let index = random.usize(..self.branches.len());
        let Branch { unit, client, stage } = self.branches[index];
        let (xid, own, any) = (&xid(unit as u32), clients[client].0, clients[random.usize(..3)].0);
        let (choice, mut next, mut commits) = (random.u8(..6), stage, None);
        let unless = |fails: bool, code| if fails { Err(code) } else { Ok(()) };
        let (got, expected) = match (stage, choice) {
            (Stage::Active, _) => {
                let flags;
                (flags, next) = match choice {
                    0 => (XaFlags::FAIL, Stage::Failed),
                    1 | 2 => (XaFlags::SUSPEND, Stage::Suspended),
                    _ => (XaFlags::SUCCESS, Stage::Ended),
                };
                (engine.xa_end(own, xid, flags), unless(choice == 0, C::XA_RBROLLBACK))
            }
            (Stage::Suspended, 1..) | (Stage::Ended, 1) => {
                let expected = self.start_code(client);
                next = expected.map_or(stage, |()| Stage::Active);
                let flags = if stage == Stage::Ended { XaFlags::JOIN } else { XaFlags::RESUME };
                (engine.xa_start(own, xid, flags), expected)
            }
            (Stage::Prepared, 0 | 1) | (_, 0) => {
                let fails = is_full && stage == Stage::Prepared;
                commits = (!fails).then_some(false);
                (engine.xa_rollback(any, xid, NONE), unless(fails, C::XAER_RMFAIL))
            }
            (Stage::Prepared, _) => {
                commits = (!is_full).then_some(true);
                (engine.xa_commit(any, xid, NONE), unless(is_full, C::XA_RETRY))
            }
            (_, 2) => {
                let fails = stage == Stage::Failed || (is_full && has_persistent(model, unit));
                commits = Some(!fails);
                (engine.xa_commit(any, xid, XaFlags::ONEPHASE), unless(fails, C::XA_RBROLLBACK))
            }
            _ => {
                let is_used = self.used.contains(&unit);
                let fails = stage == Stage::Failed || (is_full && is_used);
                let expected = unless(fails, C::XA_RBROLLBACK).and(unless(!is_used, C::XA_RDONLY));
                (next, commits) = (Stage::Prepared, expected.is_err().then_some(false));
                let vote = engine.xa_prepare(any, xid, NONE);
                (vote.and_then(|vote| unless(vote == Vote::ReadOnly, C::XA_RDONLY)), expected)
            }
        };
        self.seen.insert(format!("{stage:?} {got:?}"));
        self.branches[index].stage = next;
        commits.inspect(|&commits| self.end(model, unit, commits));
        [got, expected]
    }

    fn start_code(&self, client: usize) -> Result<(), XaCode> {
        match self.current(client) {
            unit if unit != client => Err(XaCode::XAER_PROTO),
            unit if self.used.contains(&unit) => Err(XaCode::XAER_OUTSIDE),
            _ => Ok(()),
        }
    }

    fn prepared(&self) -> Vec<usize> {
        let prepared = self.branches.iter().filter(|it| it.stage == Stage::Prepared);
        prepared.map(|branch| branch.unit).collect()
    }
}

fn has_persistent(model: &[Entry], unit: usize) -> bool {
    let own = [State::GotBy(unit), State::PutBy(unit)];
    model.iter().any(|it| it.is_persistent && own.contains(&it.state))
}

fn end_unit(model: &mut Vec<Entry>, client: usize, commits: bool) {
    model
        .retain(|it| it.state != if commits { State::GotBy(client) } else { State::PutBy(client) });
    for entry in model
        .iter_mut()
        .filter(|it| [State::GotBy(client), State::PutBy(client)].contains(&it.state))
    {
        entry.backouts += i32::from(!commits);
        entry.state = State::Available;
    }
}

fn run(seed: u64) -> BTreeSet<String> {
    let (mut random, store) = (fastrand::Rng::with_seed(seed), MemoryStore::default());
    let mut rig = Rig::on(store.clone());
    let mut clients = [(); 3].map(|()| rig.open_for_xa(Q1));
    let (mut model, mut is_full) = (Vec::<Entry>::new(), false);
    let mut units = Units::default();
    for number in 0..600_u32 {
        let (client, syncpoint, correl) = (random.usize(..3), random.bool(), random.u8(..3));
        let (queue, at) = (clients[client], format!("seed {seed}, step {number}"));
        let (mut md, unit) = (md(), units.current(client));
        md.set_correl_id(Id::new(&[correl]).unwrap());
        match random.u8(..52) {
            0..15 => {
                let (priority, is_persistent) = (random.i32(..).rem_euclid(3), random.bool());
                md.set_priority(priority).set_persistence(Persistence(is_persistent.into()));
                let options = if syncpoint { PutOptions::SYNCPOINT } else { PutOptions::NONE };
                let result = rig.put_with(queue, &mut md, options, &number.to_le_bytes());
                let fails = is_full && is_persistent && !syncpoint;
                assert_eq!(result.err(), fails.then_some(Reason::Q_SPACE_NOT_AVAILABLE), "{at}");
                let state = if syncpoint { State::PutBy(unit) } else { State::Available };
                units.used.extend(syncpoint.then_some(unit));
                model.extend((!fails).then_some(Entry {
                    number,
                    priority,
                    correl,
                    is_persistent,
                    backouts: 0,
                    state,
                }));
                model.sort_by_key(|it| -it.priority);
            }
            15..28 => {
                let options = if syncpoint { GetOptions::SYNCPOINT } else { GetOptions::NONE };
                let got = rig.get_with(queue, &mut md, options);
                let own = if syncpoint { State::PutBy(unit) } else { State::Available };
                let is_seen = |it: &Entry| [State::Available, own].contains(&it.state);
                match model.iter().position(|it| is_seen(it) && [0, it.correl].contains(&correl)) {
                    None => assert_eq!(got, Err(Reason::NO_MSG_AVAILABLE), "{at}"),
                    Some(index) if is_full && model[index].is_persistent && !syncpoint => {
                        assert_eq!(got, Err(Reason::RESOURCE_PROBLEM), "{at}");
                    }
                    Some(index) => {
                        assert_eq!(got.unwrap(), model[index].number.to_le_bytes()[..], "{at}");
                        assert_eq!(md.backout_count(), model[index].backouts, "{at}");
                        units.used.extend(syncpoint.then_some(unit));
                        if std::mem::replace(&mut model[index].state, State::GotBy(unit)) == own {
                            model.remove(index);
                        }
                    }
                }
            }
            28..35 if unit != client => {
                assert_eq!(rig.commit(queue), Err(Reason::ENVIRONMENT_ERROR), "{at}");
                assert_eq!(rig.0.back_out(queue.0), Err(Reason::ENVIRONMENT_ERROR), "{at}");
            }
            28..33 => {
                let fails = is_full && has_persistent(&model, unit);
                assert_eq!(rig.commit(queue).err(), fails.then_some(Reason::BACKED_OUT), "{at}");
                units.end(&mut model, client, !fails);
            }
            33..35 => {
                rig.0.back_out(queue.0).unwrap();
                units.end(&mut model, client, false);
            }
            35 => {
                rig.0.abort(queue.0);
                clients[client] = rig.open_for_xa(Q1);
                let is_lost = |it: &&Branch| it.client == client && it.stage != Stage::Prepared;
                let lost: Vec<_> =
                    units.branches.iter().filter(is_lost).map(|it| it.unit).collect();
                lost.into_iter()
                    .chain([client])
                    .for_each(|unit| units.end(&mut model, unit, false));
            }
            36..39 => {
                is_full = !is_full && random.bool();
                store.fail_writes(is_full.then_some(StoreError::Full));
            }
            40..43 => {
                let (unit, expected) = (3 + number as usize, units.start_code(client));
                assert_eq!(rig.0.xa_start(queue.0, &xid(unit as u32), NONE), expected, "{at}");
                let branch = Branch { unit, client, stage: Stage::Active };
                units.branches.extend(expected.is_ok().then_some(branch));
            }
            43.. if units.branches.is_empty() => {}
            43.. => {
                let [got, expected] =
                    units.step(&mut random, (&mut rig.0, &clients), &mut model, is_full);
                assert_eq!(got, expected, "{at}");
            }
            39 if is_full => {}
            39 => {
                // Any write carries the backout counts that a full disk held up.
                rig.define(Kind::LocalQueue, Q2, &[]);
                rig = Rig::on(store.clone());
                clients = [(); 3].map(|()| rig.open_for_xa(Q1));
                units.branches.retain(|branch| branch.stage == Stage::Prepared);
                let held = units.prepared();
                units.used.clear();
                model.retain_mut(|it| match it.state {
                    State::PutBy(unit) => it.is_persistent && held.contains(&unit),
                    State::GotBy(unit) if held.contains(&unit) => it.is_persistent,
                    _ => {
                        it.state = State::Available;
                        it.is_persistent
                    }
                });
            }
        }
        let depth =
            rig.0.inquire(clients[0].0, clients[0].1, &[Selector::IA_CURRENT_Q_DEPTH], 1, 0);
        let expected = model.iter().filter(|it| !matches!(it.state, State::GotBy(_))).count();
        assert_eq!(depth.unwrap().value.ints, [expected as i32], "{at}");
        let prepared: Vec<_> = units.prepared().into_iter().map(|unit| xid(unit as u32)).collect();
        assert_eq!(rig.prepared(clients[0]), prepared, "{at}");
    }
    units.seen
}

#[test]
fn the_engine_agrees_with_a_plain_model() {
    let seen: BTreeSet<_> = (0..60).flat_map(run).collect();
    for rare in ["Prepared Err(4 XA_RETRY)", "Ended Err(100 XA_RBROLLBACK)", "Suspended Ok(())"] {
        assert!(seen.contains(rare), "no run came to {rare}");
    }
}
