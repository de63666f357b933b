//! Firmware with an outbox in flash, whose power may fail during any call or write.

use mqlet_core::mqi::Md;
use mqlet_embedded::outbox::{Error, Outbox, Route};

use super::put::Kind;
use crate::client::{Client, back_off};
use crate::flash::{Flash, PowerCut, SIZE};
use crate::history::{Fate, Moment, content, label};
use crate::plan::{MARKER_QUEUE, QUEUES};
use crate::scheduler::sleep;
use crate::world::{Shared, below};

const ROUTE: Route = Route { target: QUEUES[0], marker: MARKER_QUEUE };
const LONGEST_READING: usize = 40;

pub struct Device {
    shared: Shared,
    flash: Flash,
    kind: Kind,
    /// The messages that the outbox has taken, in the order of its numbers.
    taken: Vec<usize>,
    /// The message of a push that the power cut short.
    unsure: Option<usize>,
}

/// The device must start again, with nothing but its flash.
struct Restart;

impl Device {
    pub fn new(shared: &Shared) -> Self {
        let kind = Kind { is_persistent: true, ..shared.borrow_mut().any_kind() };
        Self {
            shared: shared.clone(),
            flash: Flash::erased(),
            kind,
            taken: Vec::new(),
            unsure: None,
        }
    }

    pub async fn work(&mut self) {
        let mut operations = self.shared.borrow().plan.operations;
        while operations > 0 {
            operations -= 1;
            _ = self.live(&mut operations).await;
        }
    }

    /// Delivers what is left, which takes one connection now that nothing fails.
    pub async fn finish(&mut self) {
        let mut buffer = [0; 64];
        let Ok(mut outbox) = self.boot(&mut buffer).await else { return };
        if outbox.pending() > 0 {
            _ = self.send(&mut outbox, &mut None, usize::MAX).await;
        }
        let left = outbox.pending();
        require!(self.shared.borrow_mut(), Settles, left == 0, "{left} stay in the outbox");
    }

    async fn live(&mut self, operations: &mut u32) -> Result<(), Restart> {
        let (mut buffer, mut client) = ([0; 64], None);
        let mut outbox = self.boot(&mut buffer).await?;
        while *operations > 0 {
            *operations -= 1;
            let (choice, most) = {
                let world = &mut *self.shared.borrow_mut();
                if world.is_unlucky(world.plan.client_fault_odds) {
                    self.flash.cut_power_after(Some(below(&mut world.rng, 80)));
                }
                (world.rng.u32(..10), world.pick(&[1, 2, 10]))
            };
            match (choice, &mut client) {
                (0..6, _) => self.push(&mut outbox).await?,
                (6, None) => sleep(&self.shared, 20).await,
                (6, Some(client)) => Client::idle(client, 20).await,
                _ => self.send(&mut outbox, &mut client, most).await?,
            }
        }
        Ok(())
    }

    async fn boot<'b>(&mut self, buffer: &'b mut [u8]) -> Result<Outbox<'b, Flash>, Restart> {
        self.flash.cut_power_after(None);
        let epoch = self.shared.borrow_mut().rng.u64(..);
        let opened = Outbox::open(self.flash.clone(), 0..SIZE as u32, buffer, epoch).await;
        let mut outbox = opened.map_err(|error| self.fail(error))?;
        let last = outbox.last().await.map_err(|error| self.fail(error))? as usize;
        if let Some(message) = self.unsure.take().filter(|_| last > self.taken.len()) {
            self.note_taken(message);
        }
        let (world, taken) = (&mut *self.shared.borrow_mut(), self.taken.len());
        log!(world, "the outbox opens with {} of {last} messages pending", outbox.pending());
        require!(world, NothingLost, last == taken, "the outbox knows {last} of {taken} messages");
        Ok(outbox)
    }

    async fn push(&mut self, outbox: &mut Outbox<'_, Flash>) -> Result<(), Restart> {
        let (message, length) = {
            let world = &mut *self.shared.borrow_mut();
            let length = below(&mut world.rng, LONGEST_READING);
            (world.new_message(None, 0, self.kind, length), length)
        };
        match outbox.push(&[&label(message), content(message, length)].concat()).await {
            Ok(_) => self.note_taken(message),
            Err(Error::Full) => {}
            Err(error) => {
                self.unsure = Some(message);
                return Err(self.fail(error));
            }
        }
        Ok(())
    }

    /// Sends one batch, having connected if need be.
    async fn send(
        &mut self,
        outbox: &mut Outbox<'_, Flash>,
        place: &mut Option<Client>,
        most: usize,
    ) -> Result<(), Restart> {
        let mut result = Ok(());
        let mut client = match place.take().filter(Client::is_connected) {
            Some(client) => client,
            None => {
                let Some(mut client) = Client::connect(&self.shared, &"the outbox").await else {
                    back_off(&self.shared).await;
                    return Ok(());
                };
                let peer = client.peer.clone();
                result = outbox.resume(&mut client, &peer, &ROUTE).await;
                client
            }
        };
        if result.is_ok() && client.is_connected() {
            result =
                outbox.send(&mut client, Md::new().set_priority(self.kind.priority), most).await;
        }
        self.note_delivered(outbox.pending() as usize);
        match result {
            _ if client.has_crashed => return Err(Restart),
            Ok(()) => *place = Some(client),
            Err(Error::Call(_)) => {
                drop(client);
                back_off(&self.shared).await;
            }
            Err(error) => return Err(self.fail(error)),
        }
        Ok(())
    }

    /// From now on, the message must arrive exactly once.
    fn note_taken(&mut self, number: usize) {
        let world = &mut *self.shared.borrow_mut();
        let message = &world.history.messages[number];
        let unit = &mut world.history.units[message.unit];
        (unit.fate, unit.commit_began) = (Fate::Done, message.put_began);
        self.taken.push(number);
        log!(world, "the outbox takes m{number} as its number {}", self.taken.len());
    }

    fn note_delivered(&mut self, pending: usize) {
        let world = &mut *self.shared.borrow_mut();
        let now = world.moment();
        for &message in &self.taken[..self.taken.len().saturating_sub(pending)] {
            let unit = &mut world.history.units[world.history.messages[message].unit];
            unit.ended = Moment::min(unit.ended, now);
        }
    }

    fn fail(&self, error: Error<PowerCut>) -> Restart {
        let world = &mut *self.shared.borrow_mut();
        require!(world, NoStrayFailure, error == Error::Flash(PowerCut), "the outbox: {error}");
        world.note_fault("power cut in flash", format_args!(""));
        Restart
    }
}
