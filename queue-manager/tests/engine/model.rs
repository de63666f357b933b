//! Random calls, crashes and full disks, checked against a plain list of messages.

use mqlet_qmgr::store::{MemoryStore, StoreError};

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Available,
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

fn run(seed: u64) {
    let (mut random, store) = (fastrand::Rng::with_seed(seed), MemoryStore::default());
    let mut rig = Rig::on(store.clone());
    let mut clients = [(); 3].map(|()| rig.open(Q1));
    let (mut model, mut is_full) = (Vec::<Entry>::new(), false);
    for number in 0..400_u32 {
        let (client, syncpoint, correl) = (random.usize(..3), random.bool(), random.u8(..3));
        let (queue, at) = (clients[client], format!("seed {seed}, step {number}"));
        let mut md = md();
        md.set_correl_id(Id::new(&[correl]).unwrap());
        match random.u8(..40) {
            0..15 => {
                let (priority, is_persistent) = (random.i32(..).rem_euclid(3), random.bool());
                md.set_priority(priority).set_persistence(Persistence(is_persistent.into()));
                let options = if syncpoint { PutOptions::SYNCPOINT } else { PutOptions::NONE };
                let result = rig.put_with(queue, &mut md, options, &number.to_le_bytes());
                let fails = is_full && is_persistent && !syncpoint;
                assert_eq!(result.err(), fails.then_some(Reason::Q_SPACE_NOT_AVAILABLE), "{at}");
                let state = if syncpoint { State::PutBy(client) } else { State::Available };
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
                match model
                    .iter()
                    .position(|it| it.state == State::Available && [0, it.correl].contains(&correl))
                {
                    None => assert_eq!(got, Err(Reason::NO_MSG_AVAILABLE), "{at}"),
                    Some(index) if is_full && model[index].is_persistent && !syncpoint => {
                        assert_eq!(got, Err(Reason::RESOURCE_PROBLEM), "{at}");
                    }
                    Some(index) => {
                        assert_eq!(got.unwrap(), model[index].number.to_le_bytes()[..], "{at}");
                        assert_eq!(md.backout_count(), model[index].backouts, "{at}");
                        model[index].state = State::GotBy(client);
                        if !syncpoint {
                            model.remove(index);
                        }
                    }
                }
            }
            28..33 => {
                let own = [State::GotBy(client), State::PutBy(client)];
                let fails =
                    is_full && model.iter().any(|it| it.is_persistent && own.contains(&it.state));
                assert_eq!(rig.commit(queue).err(), fails.then_some(Reason::BACKED_OUT), "{at}");
                end_unit(&mut model, client, !fails);
            }
            33..35 => {
                rig.0.back_out(queue.0).unwrap();
                end_unit(&mut model, client, false);
            }
            35 => {
                rig.0.abort(queue.0);
                clients[client] = rig.open(Q1);
                end_unit(&mut model, client, false);
            }
            36..39 => {
                is_full = !is_full && random.bool();
                store.fail_writes(is_full.then_some(StoreError::Full));
            }
            _ if is_full => {}
            _ => {
                // Any write carries the backout counts that a full disk held up.
                rig.define(Kind::LocalQueue, Q2, &[]);
                rig = Rig::on(store.clone());
                clients = [(); 3].map(|()| rig.open(Q1));
                model.retain(|it| it.is_persistent && !matches!(it.state, State::PutBy(_)));
                model.iter_mut().for_each(|it| it.state = State::Available);
            }
        }
        let depth =
            rig.0.inquire(clients[0].0, clients[0].1, &[Selector::IA_CURRENT_Q_DEPTH], 1, 0);
        let expected = model.iter().filter(|it| !matches!(it.state, State::GotBy(_))).count();
        assert_eq!(depth.unwrap().value.ints, [expected as i32], "{at}");
    }
}

#[test]
fn the_engine_agrees_with_a_plain_model() {
    (0..60).for_each(run);
}
