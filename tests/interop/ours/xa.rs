//! The XA calls of `calls.txt`, as `XaPuppet.java` makes them with JMS.

use anyhow::{Result, bail};
use mqlet_core::client::*;
use mqlet_core::mqi::*;
use mqlet_core::xa::{Vote, XaCode, XaFlags, Xid};

use super::{Ours, Outcome};
use crate::script::Step;

/// Marks the suite's branches, as in `Branch.java`.
const FORMAT: i32 = 0x6d71_6c74;

/// As many as IBM's client asks for at once.
const RECOVERED_AT_ONCE: usize = 15;

impl Ours {
    /// Gives the XA return code and what came back.
    pub(super) fn xa(&mut self, verb: &str, step: &Step) -> Result<String> {
        let xid = Xid::new(FORMAT, step.text("global"), step.text("branch")).unwrap_or(Xid::NULL);
        let (flags, manager) = (XaFlags(step.number("flags", 0)), self.queue_manager);
        let (mut vote, mut more) = (Vote::Prepared, String::new());
        let outcome = match verb {
            "open" => self.run(Xa::open(&manager))?,
            "close" => self.run(Xa::close(&manager))?,
            "start" => self.run(Xa::start(&xid, flags))?,
            "end" => self.run(Xa::end(&xid, flags))?,
            "prepare" => self.run(Xa::prepare(&xid, &mut vote))?,
            "commit" => self.run(Xa::commit(&xid, flags))?,
            "rollback" => self.run(Xa::rollback(&xid))?,
            "forget" => self.run(Xa::forget(&xid))?,
            "recover" => self.recover(flags, &mut more)?,
            "put" | "get" => self.work(verb, step, &mut more)?,
            verb => bail!("xa-{verb} is not a verb"),
        };
        let done = if vote == Vote::ReadOnly { XaCode::XA_RDONLY } else { XaCode::XA_OK };
        let code = outcome.map_or_else(|error| error.xa_code(), |_| done);
        Ok(format!("{} {more}", code.0).trim().to_owned())
    }

    fn recover(&mut self, flags: XaFlags, more: &mut String) -> Result<Outcome> {
        let mut found = [Xid::NULL; RECOVERED_AT_ONCE];
        let outcome = self.run(Xa::recover(&mut found, flags))?;
        let own = found.iter().filter(|xid| xid.format_id() == FORMAT).map(|xid| {
            let [global, branch] =
                [xid.global_id(), xid.branch_qualifier()].map(<[u8]>::escape_ascii);
            format!("{global}:{branch}")
        });
        let mut names: Vec<_> = own.collect();
        names.sort();
        *more = names.join(" ");
        Ok(outcome)
    }

    /// Opens a queue, puts or gets one message in the branch, and closes it.
    fn work(&mut self, verb: &str, step: &Step, more: &mut String) -> Result<Outcome> {
        let (mut queue, mut od) = (Object::new(), super::od(step));
        let access = if verb == "put" { OpenOptions::OUTPUT } else { OpenOptions::INPUT_AS_Q_DEF };
        self.run(Open::new(&mut od, access | OpenOptions::FAIL_IF_QUIESCING, &mut queue))??;
        if verb == "put" {
            let (mut md, mut pmo) = (super::md(step), self.pmo(step));
            md.set_persistence(Persistence::PERSISTENT).set_priority(4);
            pmo.set_options(PutOptions::SYNCPOINT | PutOptions::FAIL_IF_QUIESCING);
            self.run(Put::new(&queue, &mut md, &mut pmo, &super::data(step)))??;
        } else {
            self.get(step, &mut queue, more)??;
        }
        self.run(Close::new(&mut queue, CloseOptions::NONE))
    }
}
