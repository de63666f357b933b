//! The command server's end of `SYSTEM.ADMIN.COMMAND.QUEUE`.

use bytes::Bytes;
use mqlet_core::mqi::{Id, Md, MessageType, Name, ObjectType, Report};

use super::durable::Purpose;
use super::queue::Key;
use super::unit::Unit;
use super::{Engine, descriptor};
use crate::objects::ADMIN_USER;
use crate::objects::defaults::COMMAND_QUEUE;

/// A message from the command queue. Only the administrator can have put it there.
#[derive(Clone, Debug)]
pub struct Command {
    /// Its descriptor.
    pub md: Md,
    /// Its data.
    pub data: Bytes,
}

impl Engine {
    /// Takes the next message off the command queue. Ask after the calls and after each flush.
    pub fn next_command(&mut self) -> Option<Command> {
        let (queue, _) =
            self.catalog.find(ObjectType::Q, const { Name::literal(COMMAND_QUEUE) })?;
        let key = self.queues.get(&queue)?.find(None, Key::START, |_, _| true)?;
        let (md, data) = self.load(queue, key).ok()?;
        if self.queues[&queue].get(key)?.is_durable() {
            // Gone for good before it runs, so that no restart runs it twice.
            self.journal.write(super::records::no_message(key)).ok()?;
        }
        let mut unit = Unit::default();
        self.take(&mut unit, queue, key);
        self.apply(unit);
        Some(Command { md, data })
    }

    /// Sends one reply to a command, if it names a queue for them. Of `md`, the format, character
    /// set and encoding count.
    pub fn reply_to_command(&mut self, command: &Command, md: &Md, data: Bytes) {
        let request = &command.md;
        if request.reply_to_q().is_blank() {
            return;
        }
        let passes = |option| request.report().contains(option);
        let mut reply = Md::new();
        reply
            .set_version(2)
            .set_link(md.link())
            .set_msg_type(MessageType::REPLY)
            .set_priority(request.priority())
            .set_persistence(request.persistence())
            .set_expiry(request.expiry())
            .set_msg_id(if passes(Report::PASS_MSG_ID) { request.msg_id() } else { Id::NONE })
            .set_correl_id(match passes(Report::PASS_CORREL_ID) {
                true => request.correl_id(),
                false => request.msg_id(),
            });
        descriptor::copy_identity(request, &mut reply);
        self.sign(&mut reply);
        let mut unit = Unit::default();
        let to = (request.reply_to_q(), request.reply_to_q_mgr());
        self.send(&mut unit, to, &ADMIN_USER, reply, &data);
        self.finish(unit, None, Purpose::Put);
    }
}
