//! The command server's end of `SYSTEM.ADMIN.COMMAND.QUEUE`.

use bytes::Bytes;
use mqlet_core::layout::Text;
use mqlet_core::mqi::{Id, Md, MessageType, Report, UNLIMITED};

use super::durable::Purpose;
use super::queue::Key;
use super::route::Route;
use super::unit::Unit;
use super::{Engine, descriptor};
use crate::objects::{ADMIN_USER, UserName};

/// A message from the command queue.
#[derive(Clone, Debug)]
pub struct Command {
    /// Its descriptor.
    pub md: Md,
    /// Its data.
    pub data: Bytes,
    /// Whose authority it has. Only the administrator can put a command in another's name.
    pub user: UserName,
}

impl Engine {
    /// A command runs as the user that its descriptor names, so the right to set context must not
    /// be a way to become the administrator.
    pub(super) fn attribute_command(&self, route: &Route, user: UserName, md: &mut Md) {
        if self.catalog.command_queue == Some(route.last) && user != ADMIN_USER {
            md.set_user_identifier(Text::from_field(user.padded()));
        }
    }

    /// Takes the next message off the command queue. Ask after the calls and after each flush.
    pub fn next_command(&mut self) -> Option<Command> {
        let queue = self.catalog.command_queue?;
        let key = self.queues.get(&queue)?.find(None, Key::START, |_, _| true)?;
        let (md, data) = self.load(queue, key).ok()?;
        if self.queues[&queue].get(key)?.is_durable() {
            // Gone for good before it runs, so that no restart runs it twice.
            self.storage.write(super::records::no_message(key)).ok()?;
        }
        let mut unit = Unit::default();
        self.take(&mut unit, queue, key);
        self.apply(unit);
        let user = UserName::from_field(md.user_identifier().as_bytes());
        Some(Command { md, data, user })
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
            .set_expiry(if passes(Report::PASS_DISCARD_AND_EXPIRY) {
                request.expiry()
            } else {
                UNLIMITED
            })
            .set_msg_id(if passes(Report::PASS_MSG_ID) { request.msg_id() } else { Id::NONE })
            .set_correl_id(match passes(Report::PASS_CORREL_ID) {
                true => request.correl_id(),
                false => request.msg_id(),
            });
        descriptor::copy_identity(request, &mut reply);
        self.sign(&mut reply);
        let mut unit = Unit::default();
        let to = (request.reply_to_q(), request.reply_to_q_mgr());
        self.send(&mut unit, to, &command.user, reply, &data);
        self.finish(unit, None, Purpose::Put);
    }
}
