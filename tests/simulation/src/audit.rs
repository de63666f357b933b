//! Empties the queues after a run, straight from the engine, so that the history is complete.

use mqlet_core::layout::Text;
use mqlet_core::mqi::{ApplType, Gmo, Md, Od, OpenOptions, Reason};
use mqlet_qmgr::objects::attributes::GET;
use mqlet_qmgr::objects::{APP_USER, Kind, Value};
use mqlet_qmgr::store::Table;

use crate::history::{Fate, Finding, Look, Wish};
use crate::plan::QUEUES;
use crate::server::Server;
use crate::world::World;

pub fn drain(world: &mut World, server: &mut Server) {
    for queue in QUEUES {
        let held = server.engine(world).uncommitted(queue);
        require!(world, Settles, held == 0, "{held} messages on {queue} stay uncommitted");
    }
    // Half of the runs check the disk, and half what is in memory.
    if world.one_in(2) {
        server.restart(world);
    }
    world.history.settled_at = world.moment();
    let engine = server.engine(world);
    if world.plan.has_inhibiting {
        let allowed = [(GET, Value::Int(0))];
        engine.alter(Kind::LocalQueue, QUEUES[0], &allowed, false).expect("the disk has room");
    }
    let id = engine.connect_as(APP_USER, Text::BLANK, ApplType::JAVA);
    for (queue, &name) in QUEUES.iter().enumerate().take(world.plan.queues) {
        let opened = engine.open(id, Od::new().set_object_name(name), OpenOptions::INPUT_SHARED);
        let handle = opened.expect("nobody has the queue open").value;
        loop {
            let (began, mut md) = (world.moment(), Md::new());
            let got = match engine.get(id, handle, md.set_version(2), &mut Gmo::new(), 1 << 20) {
                Ok(got) => got.value,
                Err(reason) => {
                    let is_empty = reason == Reason::NO_MSG_AVAILABLE;
                    break require!(world, Settles, is_empty, "draining {name} gives {reason}");
                }
            };
            let Some(message) = world.recognize(queue, &md, &got.data, got.length) else { return };
            let (ended, unit) = (world.moment(), world.history.new_unit(None));
            log!(world, "left on q{queue}: m{message}");
            world.history.units[unit].fate = Fate::Done;
            let (queue, finding) = (Some(queue), Finding::Taken { message, unit });
            let look =
                Look { began, ended, link: None, queue, wish: Wish::First, finding, slack: None };
            world.history.looks.push(look);
        }
    }
    engine.flush().expect("the disk has room");
    for table in [Table::Messages, Table::Bodies, Table::Branches] {
        let markers = usize::from(world.plan.has_outbox && table != Table::Branches);
        let left = server.disk.copy(table).len();
        require!(world, Settles, left <= markers, "{left} records stay in {table:?}");
    }
}
