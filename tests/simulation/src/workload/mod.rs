//! Applications that make random calls, and write down what they are told.

mod attributes;
mod get;
mod outbox;
mod payload;
mod put;
mod unit;
mod xa;

use std::cell::RefMut;

use mqlet_core::client::{Close, Object, Open, Rotation, StopWhen};
use mqlet_core::mqi::{CloseOptions, Od, OpenOptions};
pub use outbox::Device;
#[cfg(test)]
pub use put::Kind;
pub use xa::Branch;

use crate::client::{Client, Terms, back_off};
use crate::plan::QUEUES;
use crate::world::{Shared, World, below};

/// Connects again and again until its operations are used up.
pub struct Application {
    shared: Shared,
    number: usize,
    operations_left: u32,
    /// Whether gets on the first queue are inhibited, if this application alone decides and knows.
    is_inhibited: Option<bool>,
}

/// An application on one connection.
struct Session<'a> {
    application: &'a mut Application,
    client: Client,
    handles: [Option<Object>; QUEUES.len()],
    /// A second handle for each queue, only for gets in logical order.
    logical_handles: Vec<Object>,
    rotation: Rotation,
    /// A transaction manager has the connection.
    is_managed: bool,
    work: Option<unit::Work>,
    /// Asynchronous puts since the last MQSTAT.
    unanswered: i32,
}

impl Application {
    pub fn new(shared: &Shared, number: usize) -> Self {
        let operations_left = shared.borrow().plan.operations;
        let is_inhibited = (number == 0).then_some(false);
        Self { shared: shared.clone(), number, operations_left, is_inhibited }
    }

    pub async fn work(mut self) {
        while self.take_turn() {
            match self.connect().await {
                Some(mut session) => session.work().await,
                None => back_off(&self.shared).await,
            }
        }
    }

    fn take_turn(&mut self) -> bool {
        self.operations_left.checked_sub(1).map(|left| self.operations_left = left).is_some()
    }

    async fn connect(&mut self) -> Option<Session<'_>> {
        let who = std::fmt::from_fn(|f| write!(f, "application {}", self.number));
        let client = Client::connect(&self.shared, &who).await?;
        let stop_when = self.shared.borrow_mut().pick(&[StopWhen::Any, StopWhen::All]);
        Some(Session {
            application: self,
            client,
            handles: Default::default(),
            logical_handles: Vec::new(),
            rotation: Rotation::new(stop_when),
            is_managed: false,
            work: None,
            unanswered: 0,
        })
    }
}

impl Session<'_> {
    fn world(&self) -> RefMut<'_, World> {
        self.application.shared.borrow_mut()
    }

    fn one_in(&self, odds: u32) -> bool {
        self.world().one_in(odds)
    }

    fn pick<T: Copy>(&self, choices: &[T]) -> T {
        self.world().pick(choices)
    }

    fn below(&self, end: usize) -> usize {
        below(&mut self.world().rng, end)
    }

    fn any_queue(&self) -> usize {
        let queues = self.world().plan.queues;
        self.below(queues)
    }

    async fn work(&mut self) {
        let xa_odds = self.world().plan.xa_odds;
        if self.one_in(xa_odds) && self.open_xa().await {
            self.recover(false).await;
        }
        let has_inhibiting = self.world().plan.has_inhibiting;
        while self.client.is_connected() && self.application.take_turn() {
            match self.below(100) {
                0..35 if self.is_managed => self.work_in_branch().await,
                35..40 if self.is_managed => _ = self.recover(false).await,
                40 if self.is_managed => self.close_xa().await,
                0..25 if self.work.is_some() => self.commit().await,
                25..32 if self.work.is_some() => self.back_out().await,
                0 => self.commit().await,
                1 => self.begin(),
                41..45 => self.use_attributes().await,
                57..70 if has_inhibiting => self.use_attributes().await,
                45..47 => self.close().await,
                47 => self.disconnect().await,
                48 => self.client.hang_up(),
                49..57 => self.client.idle(self.pick(&[1, 20, 20, 300, 2_001, 8_000])).await,
                _ => self.move_messages().await,
            }
            while self.client.is_connected() && self.must_undo() {
                self.back_out().await;
            }
        }
        if self.client.is_connected() && !self.one_in(4) {
            self.disconnect().await;
        }
    }

    async fn move_messages(&mut self) {
        let has_groups = self.world().plan.has_groups;
        match self.below(20) {
            0..2 if has_groups && self.may_join_unit() => self.put_group().await,
            2 => self.put_to_all().await,
            0..10 => self.put().await,
            10..12 => self.browse().await,
            12..16 if !has_groups || self.may_join_unit() => self.get_in_logical_order().await,
            _ => self.get().await,
        }
    }

    async fn open(&mut self, queue: usize) -> Option<Object> {
        let options = OpenOptions::INPUT_SHARED
            | OpenOptions::OUTPUT
            | OpenOptions::BROWSE
            | OpenOptions::INQUIRE
            | OpenOptions::SET;
        let (mut od, mut object) = (Od::new(), Object::new());
        let mut call = Open::new(od.set_object_name(QUEUES[queue]), options, &mut object);
        let ending = self.client.run(Terms::new("open", &QUEUES[queue]), &mut call).await;
        (ending.result.is_ok() && !ending.was_cancelled && self.client.is_connected())
            .then_some(object)
    }

    /// Takes the queue's handle out of its place, having opened it if need be.
    async fn take_handle(&mut self, queue: usize) -> Option<Object> {
        match self.handles[queue].take() {
            None => self.open(queue).await,
            handle => handle,
        }
    }

    async fn close(&mut self) {
        let queue = self.any_queue();
        if let Some(mut handle) = self.handles[queue].take() {
            let mut call = Close::new(&mut handle, CloseOptions::NONE);
            self.client.run(Terms::new("close", &QUEUES[queue]), &mut call).await;
        }
    }
}
