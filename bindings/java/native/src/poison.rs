//! Moves a message that has been backed out too often, in the unit of work that got it.

use std::time::SystemTime;

use mqlet::content::{Dlh, Header};
use mqlet::mqi::{ApplType, Md, Name, ObjectType, Od, Pmo, PutOptions, Reason, Selector};
use mqlet::{Access, Attribute, Client, Parts, Queue, Result, UnitOfWork};
use mqlet_core::layout::Text;

/// Gives 2362 if the message has moved, and no reason if it is not due to. With any other reason it
/// could not be moved and must be delivered, since a commit would consume it.
pub fn set_aside(
    client: &mut Client,
    source: &Queue,
    resolved: Name,
    md: &Md,
    data: &[u8],
) -> Result<Reason> {
    let name = if resolved.is_blank() { source.name() } else { resolved };
    match (Mover { client, source, name, md, data }).run() {
        Err(error) if client.is_connected() && client.mqi().unit_of_work() == UnitOfWork::Open => {
            Ok(error.reason())
        }
        result => result,
    }
}

struct Mover<'a> {
    client: &'a mut Client,
    source: &'a Queue,
    /// The local queue that held the message.
    name: Name,
    md: &'a Md,
    data: &'a [u8],
}

impl Mover<'_> {
    fn run(mut self) -> Result<Reason> {
        let selectors = [Selector::IA_BACKOUT_THRESHOLD, Selector::CA_BACKOUT_REQ_Q_NAME];
        let policy = self.inquire(ObjectType::Q, &self.name.to_string(), &selectors)?;
        let threshold = policy[0].as_integer().unwrap_or(0);
        if threshold == 0 || self.md.backout_count() < threshold {
            return Ok(Reason::NONE);
        }
        let refusal = match queue_name(&policy[1]) {
            Some(queue) => self.put(queue, self.md, &[]).err().map(|error| error.reason()),
            None => Some(Reason::BACKOUT_THRESHOLD_REACHED),
        };
        if let Some(reason) = refusal {
            let names = self.inquire(ObjectType::Q_MGR, "", &[Selector::CA_DEAD_LETTER_Q_NAME])?;
            let Some(queue) = queue_name(&names[0]) else { return Ok(Reason::UNKNOWN_OBJECT_NAME) };
            let (mut md, mut head) = (self.md.clone(), Vec::new());
            Header::Dlh(self.dead_letter_header(reason))
                .prepend(&mut md, |bytes| head.extend_from_slice(bytes))?;
            self.put(queue, &md, &head)?;
        }
        Ok(Reason::BACKOUT_THRESHOLD_REACHED)
    }

    fn inquire(
        &mut self,
        kind: ObjectType,
        name: &str,
        selectors: &[Selector],
    ) -> Result<Vec<Attribute>> {
        let object = self.client.open_object(kind, name, Access::INQUIRE)?;
        self.client.inquire(&object, selectors)
    }

    /// Keeps the message's sender and origin if the user has the authority to.
    fn put(&mut self, queue: Name, md: &Md, head: &[u8]) -> Result<()> {
        let mut mqi = self.client.mqi();
        let source = mqi.handle(self.source)?;
        let mut put = |context: PutOptions| {
            let (mut od, mut pmo) = (Od::new(), Pmo::new());
            od.set_object_name(queue);
            pmo.set_options(PutOptions::SYNCPOINT | context).set_context(source);
            mqi.put1(&mut od, &mut md.clone(), &mut pmo, Parts(head, self.data)).map(drop)
        };
        match put(PutOptions::PASS_ALL_CONTEXT) {
            Err(error) if error.reason() == Reason::NOT_AUTHORIZED => {
                put(PutOptions::DEFAULT_CONTEXT)
            }
            result => result,
        }
    }

    fn dead_letter_header(&self, reason: Reason) -> Dlh {
        let now = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
        let digits: Vec<u8> = now.bytes().filter(u8::is_ascii_digit).collect();
        let mut dlh = Dlh::new();
        dlh.set_reason(reason)
            .set_dest_q_name(self.name)
            .set_dest_q_mgr_name(self.client.peer().name)
            .set_put_appl_type(ApplType::JAVA)
            .set_put_appl_name(Text::literal("mqlet JMS"))
            .set_put_date(Text::from_field(&digits[..8]))
            .set_put_time(Text::from_field(&digits[8..16]));
        dlh
    }
}

fn queue_name(attribute: &Attribute) -> Option<Name> {
    Name::name(attribute.as_text()?).ok().filter(|name| !name.is_blank())
}
