//! Real clients and the real queue manager on a simulated clock, network and disk. One seed decides
//! the workload, the faults and the order of everything. `docs/simulation.md` has the method.

#[macro_use]
mod world;

mod audit;
mod client;
mod disk;
#[path = "../../src/flash.rs"]
pub mod flash;
mod history;
mod judge;
mod network;
mod plan;
mod report;
mod scheduler;
mod server;
mod watchdog;
mod wiretap;
mod workload;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

pub use report::{Check, Report, Tally, Violation};
use scheduler::Task;
use server::Server;
use workload::{Application, Device};
use world::{Shared, World};

/// Runs one seed and checks what happened.
pub fn run(seed: u64) -> Report {
    play(World::new(seed, None))
}

/// As [`run`], and keeps a log of every call and fault.
pub fn replay(seed: u64) -> Report {
    play(World::new(seed, Some(String::new())))
}

fn play(world: World) -> Report {
    let shared = Rc::new(RefCell::new(world));
    let outcome = catch_unwind(AssertUnwindSafe(|| simulate(&shared)));
    let mut world = shared.borrow_mut();
    if let Err(panic) = outcome {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        world.violate(Check::NoPanic, text.to_owned());
    }
    world.report()
}

/// Stops at the first violation, which the world keeps.
fn simulate(shared: &Shared) -> Option<()> {
    let plan = shared.borrow().plan.clone();
    log!(shared.borrow_mut(), "{plan:?}");
    let mut server = Server::new(&mut shared.borrow_mut());
    let mut device = plan.has_outbox.then(|| Device::new(shared));

    let applications = (0..plan.applications).map(|number| Application::new(shared, number));
    let mut tasks: Vec<Task<'_>> = applications.map(|it| Box::pin(it.work()) as Task<'_>).collect();
    tasks.extend(device.as_mut().map(|device| Box::pin(device.work()) as Task<'_>));
    scheduler::run(shared, &mut server, tasks)?;

    // With the faults over, whatever was promised must now get done.
    server.calm(&mut shared.borrow_mut());
    let manager = Application::new(shared, plan.applications);
    let mut tasks: Vec<Task<'_>> = vec![Box::pin(manager.resolve_all())];
    tasks.extend(device.as_mut().map(|device| Box::pin(device.finish()) as Task<'_>));
    scheduler::run(shared, &mut server, tasks)?;

    let world = &mut *shared.borrow_mut();
    audit::drain(world, &mut server);
    match judge::judge(&world.history, &world.links) {
        Ok(tally) => world.tally.add(&tally),
        Err(violation) => world.violate(violation.check, violation.text),
    }
    Some(())
}
