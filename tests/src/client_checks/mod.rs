//! What must hold of the client's state machine whatever a server sends. The fuzz targets and the
//! seeded tests both call these.
//!
//! The input is a [`Recipe`]: which calls to make, and what goes wrong on the way. Every call must
//! end, the client must send whole segments, and a message handed over must be whole.

mod program;
mod relayed;
mod scripted;

use std::collections::VecDeque;

use mqlet_core::client::{Call, Collect, Connection, Error, Instant, Reply, Step};
use mqlet_core::wire::Frame;

use crate::recipe::Recipe;

/// Against a server that makes up plausible answers, and damages some.
pub fn scripted(recipe: &[u8]) {
    program::run(&mut Driver::new(Recipe(recipe), &mut scripted::Scripted::default()));
}

/// Against the local queue manager, with damage in both directions. It must not panic either.
pub fn relayed(recipe: &[u8]) {
    traffic(recipe);
}

/// Segments of every kind, for a fuzzer to start from: what crosses during [`relayed`].
pub fn traffic(recipe: &[u8]) -> Vec<Vec<u8>> {
    let mut recipe = Recipe(recipe);
    let mut server = relayed::Relayed::new(&mut recipe);
    let mut driver = Driver::new(recipe, &mut server);
    program::run(&mut driver);
    driver.traffic
}

type Segments = Vec<Vec<u8>>;

trait Server {
    /// The client has opened another socket.
    fn accept(&mut self);

    /// What it sends on getting a segment.
    fn answer(&mut self, recipe: &mut Recipe<'_>, segment: &[u8]) -> Segments;

    /// Lets up to `most` milliseconds pass. Says how many did, and what it sent by itself.
    fn wait(&mut self, recipe: &mut Recipe<'_>, most: u64) -> (u64, Segments);
}

struct Driver<'a> {
    recipe: Recipe<'a>,
    server: &'a mut dyn Server,
    connection: Connection<[u8; 1024]>,
    input: VecDeque<u8>,
    now: u64,
    traffic: Segments,
}

impl<'a> Driver<'a> {
    fn new(recipe: Recipe<'a>, server: &'a mut dyn Server) -> Self {
        let (input, now, traffic) = Default::default();
        Self { recipe, server, connection: Connection::new([0; 1024]), input, now, traffic }
    }

    fn reconnect(&mut self) {
        self.connection.reset();
        self.input.clear();
        self.server.accept();
    }

    /// Gives `None` for a call that was cancelled.
    fn run(&mut self, call: &mut dyn Call) -> Option<Result<Reply, Error>> {
        self.connection.start().expect("the last call has ended");
        let (mut collect, mut is_cancelled) = (Collect, false);
        // Each step moves a byte or lets a timer run out, and the recipe bounds both.
        for _ in 0..100_000 + self.recipe.0.len() * 3000 {
            if let Some(result) =
                self.step(Some(if is_cancelled { &mut collect } else { &mut *call }))
            {
                result.err().inspect(|error| _ = (error.to_string(), error.xa_code()));
                return (!is_cancelled).then_some(result);
            }
            match self.recipe.fault() {
                Some(0) => self.connection.broken(),
                Some(1 | 2) => self.connection.interrupt(),
                Some(3 | 4) if !is_cancelled => {
                    self.connection.cancel();
                    self.connection.is_busy().then_some(())?;
                    is_cancelled = true;
                }
                _ => {}
            }
        }
        panic!("the call never ends: {:?}", self.connection);
    }

    /// Polls a call, or with none the idle connection, and does what it asks.
    fn step(&mut self, call: Option<&mut dyn Call>) -> Option<Result<Reply, Error>> {
        let Self { recipe, server, connection, input, now, traffic } = self;
        let step = match call {
            Some(call) => connection.poll(Instant(*now), call),
            None => connection.poll_idle(Instant(*now)),
        };
        let segments = match step {
            Step::Done(result) => return Some(result),
            Step::Stalled => panic!("the call's buffers hold all that it asked for"),
            Step::Send { output, .. } => {
                let bytes = output.vectored().concat();
                connection.sent(bytes.len());
                Frame::decode(&bytes).expect("the client sends whole segments");
                let answers = server.answer(recipe, &bytes);
                traffic.push(bytes);
                answers
            }
            Step::Receive { deadline, .. } if input.is_empty() => {
                assert!(deadline.0 > *now, "the client spins");
                let (passed, segments) = server.wait(recipe, (deadline.0 - *now).min(3_600_000));
                *now += passed;
                segments
            }
            Step::Receive { space, .. } => {
                let most = if recipe.one_in(9) { 5 } else { usize::MAX };
                let count = space.len().min(input.len()).min(most);
                space.iter_mut().zip(input.drain(..count)).for_each(|(to, byte)| *to = byte);
                connection.received(count);
                return None;
            }
        };
        for mut segment in segments {
            traffic.push(segment.clone());
            recipe.damage(&mut segment);
            input.extend(segment);
        }
        None
    }
}
