//! The session's part in XA.

use mqlet_core::client::{self, Reply, Xa};
use mqlet_core::mqi::Name;
use mqlet_core::xa::{XaCode, XaFlags, Xid};

use super::Session;
use crate::channel::Verb;
use crate::driver::Socket;
use crate::{Error, Result};

/// How many branches one request of a recovery asks for, as in IBM's client.
const RECOVERY_STEP: usize = 15;

impl<S: Socket> Session<S> {
    pub async fn xa(&mut self, call: Xa<'_>) -> Result<Reply> {
        let verb = Verb::Xa(call);
        if self.is_in_transaction && !self.channel.driver.connection.is_managed() {
            let error = Error::from(client::Error::from(XaCode::XAER_PROTO));
            let detail = "XAER_PROTO: the client has a transaction of its own open";
            return Err(error.explained(detail).during(verb.names().1, Name::BLANK));
        }
        let result = self.channel.call(None, verb).await;
        self.is_in_transaction = self.channel.driver.connection.branch().is_some();
        result
    }

    pub async fn end_branch(&mut self, xid: &Xid, flags: XaFlags) -> Result<()> {
        // Nobody has seen these messages, so they must go back to their queues.
        if self.channel.driver.connection.branch() == Some(xid) && self.forget_uncommitted() {
            self.channel.doom();
        }
        self.xa(Xa::end(xid, flags)).await.map(drop)
    }

    pub async fn recover(&mut self) -> Result<Vec<Xid>> {
        let (mut all, mut flags) = (Vec::new(), XaFlags::STARTRSCAN);
        loop {
            let mut found = vec![Xid::NULL; RECOVERY_STEP];
            let count = self.xa(Xa::recover(&mut found, flags)).await?.length;
            all.extend(&found[..count]);
            if count < RECOVERY_STEP {
                return Ok(all);
            }
            flags = XaFlags::NOFLAGS;
        }
    }
}
