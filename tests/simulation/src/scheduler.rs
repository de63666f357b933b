//! Runs the clients and the server in an order that the seed decides. Time passes only when
//! nobody can go on.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use crate::network::{NEVER, Side};
use crate::server::Server;
use crate::world::{Shared, World};

/// Far more than any run needs, so that a loop which gets nowhere is reported.
const MOST_TURNS: u32 = 10_000_000;

pub type Task<'a> = Pin<Box<dyn Future<Output = ()> + 'a>>;

/// A time, or before it that a client's link is ready.
#[derive(Clone, Copy)]
pub enum Wait {
    Until(u64),
    Read(usize, u64),
    Write(usize, u64),
}

impl Wait {
    fn ends_at(self, world: &World) -> u64 {
        match self {
            Self::Until(time) => time,
            Self::Read(link, time) => time.min(world.links[link].readable_at(Side::Client)),
            Self::Write(link, time) => time.min(world.links[link].writable_at(Side::Client)),
        }
    }

    pub fn at_most(mut self, limit: u64) -> Self {
        let (Self::Until(time) | Self::Read(_, time) | Self::Write(_, time)) = &mut self;
        *time = limit.min(*time);
        self
    }

    /// Lets the others run meanwhile.
    pub async fn pass(self, shared: &Shared) {
        let mut wait = Some(self);
        poll_fn(|_| {
            shared.borrow_mut().wait = wait;
            if wait.take().is_some() { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
    }
}

pub async fn sleep(shared: &Shared, millis: u64) {
    let until = shared.borrow().now + millis;
    Wait::Until(until).pass(shared).await;
}

/// Runs until the tasks have ended and the server is at rest, or else to the first violation.
pub fn run(shared: &Shared, server: &mut Server, tasks: Vec<Task<'_>>) -> Option<()> {
    let mut tasks: Vec<_> = tasks.into_iter().map(|task| (task, Wait::Until(0))).collect();
    let mut ready = Vec::new();
    for _ in 0..MOST_TURNS {
        let mut world = shared.borrow_mut();
        world.is_sound().then_some(())?;
        if tasks.is_empty() && server.is_at_rest(&world) {
            return Some(());
        }
        let times = tasks.iter().map(|(_, wait)| wait.ends_at(&world));
        let mut soonest = NEVER;
        ready.clear();
        for (actor, time) in times.chain([server.ready_at(&world)]).enumerate() {
            let time = time.max(world.now);
            if time < soonest {
                soonest = time;
                ready.clear();
            }
            if time == soonest {
                ready.push(actor);
            }
        }
        if soonest == NEVER {
            break;
        }
        world.now = soonest;
        let actor = world.pick(&ready);
        let Some((task, wait)) = tasks.get_mut(actor) else {
            server.turn(&mut world);
            continue;
        };
        drop(world);
        match task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(()) => drop(tasks.remove(actor)),
            Poll::Pending => *wait = shared.borrow_mut().wait.take().unwrap_or(Wait::Until(0)),
        }
    }
    shared.borrow_mut().violate(crate::Check::Settles, "the run never ends".into());
    None
}
