//! A transaction manager that presumes abort: it logs a branch before the prepare, decides once,
//! and after any failure goes by what a recovery scan lists.

use mqlet_core::client::Xa;
use mqlet_core::xa::{Vote, XaCode, XaFlags, Xid};

use super::{Application, Session};
use crate::client::Terms;
use crate::history::Fate;
use crate::watchdog::XaRefusals;

/// A line of the log.
#[derive(Clone, Copy)]
pub struct Branch {
    unit: usize,
    application: usize,
    commits: bool,
    /// Whether the queue manager holds it prepared, if that is known.
    is_prepared: Option<bool>,
}

fn xid(unit: usize) -> Xid {
    Xid::new(1, (unit as u32).to_be_bytes(), b"queue").expect("short parts")
}

/// The terms of a call that writes to the disk, and gives `code` if that is full.
fn storing<'a>(name: &'static str, unit: &'a usize, code: XaCode) -> Terms<'a> {
    let xa = XaRefusals { for_full_disk: Some(code), ..XaRefusals::default() };
    Terms { xa, ..Terms::new(name, unit) }
}

impl Application {
    /// Ends the branches that any application has left prepared.
    pub async fn resolve_all(mut self) {
        let shared = self.shared.clone();
        if shared.borrow().branches.is_empty() {
            return;
        }
        let mut left = None;
        if let Some(mut session) = self.connect().await
            && session.open_xa().await
        {
            session.recover(true).await;
            left = session.recover(true).await;
        }
        require!(shared.borrow_mut(), Settles, left == Some(0), "{left:?} branches stay prepared");
    }
}

impl Session<'_> {
    pub(super) async fn open_xa(&mut self) -> bool {
        let name = self.client.peer.name;
        self.is_managed = self.xa(Terms::new("xa open", &name), Xa::open(&name)).await;
        self.is_managed
    }

    pub(super) async fn close_xa(&mut self) {
        let name = self.client.peer.name;
        self.is_managed = !self.xa(Terms::new("xa close", &name), Xa::close(&name)).await;
    }

    /// Says whether the call is done, and the next can be made.
    async fn xa(&mut self, terms: Terms<'_>, mut call: Xa<'_>) -> bool {
        let ending = self.client.run(terms, &mut call).await;
        ending.result.is_ok() && self.client.is_connected()
    }

    /// One branch, from its start until it ends or is left prepared.
    pub(super) async fn work_in_branch(&mut self) {
        let unit = self.unit().unit;
        let xid = xid(unit);
        if self.xa(Terms::new("xa start", &unit), Xa::start(&xid, XaFlags::NOFLAGS)).await {
            let is_whole = self.fill_branch(unit, &xid).await;
            if self.client.connection.branch().is_some() {
                self.client.hang_up();
            } else if self.try_to_forget(unit, Some(true)).await {
                self.end_branch(unit, &xid, is_whole).await;
            }
        }
        self.work = None;
    }

    /// Says whether the branch has ended with all of its work.
    async fn fill_branch(&mut self, unit: usize, xid: &Xid) -> bool {
        for _ in 0..self.below(4) {
            self.move_messages().await;
            if !self.client.is_connected() || self.must_undo() {
                break;
            }
            if self.one_in(8) {
                let (away, back) = self.pick(&[
                    (XaFlags::SUSPEND, XaFlags::RESUME),
                    (XaFlags::SUCCESS, XaFlags::JOIN),
                ]);
                if !(self.leave_branch(unit, xid, away).await
                    && self.xa(Terms::new("xa start again", &unit), Xa::start(xid, back)).await)
                {
                    return false;
                }
            }
        }
        let fails = self.must_undo() || self.one_in(10);
        let flags = if fails { XaFlags::FAIL } else { XaFlags::SUCCESS };
        self.client.is_connected() && self.leave_branch(unit, xid, flags).await && !fails
    }

    async fn leave_branch(&mut self, unit: usize, xid: &Xid, flags: XaFlags) -> bool {
        let mut terms = Terms::new("xa end", &unit);
        terms.xa.for_lost_put = self.unit().has_unanswered_put.then_some(XaCode::XA_RBROLLBACK);
        let is_done = self.xa(terms, Xa::end(xid, flags)).await;
        let is_sound = !(is_done && self.unit().is_spoiled && flags != XaFlags::FAIL);
        require!(self.world(), TrueOutcome, is_sound, "u{unit} ended well, though spoiled");
        is_done
    }

    async fn end_branch(&mut self, unit: usize, xid: &Xid, is_whole: bool) {
        if is_whole && self.one_in(3) {
            let terms = storing("xa commit in one phase", &unit, XaCode::XA_RBROLLBACK);
            self.end_unit(terms, &mut Xa::commit(xid, XaFlags::ONEPHASE), true).await;
        } else if is_whole {
            return self.prepare(unit, xid).await;
        } else {
            self.end_unit(Terms::new("xa rollback", &unit), &mut Xa::rollback(xid), false).await;
        }
        // Only the end of the connection surely ends a branch that is still there.
        if self.work.is_some() {
            self.client.hang_up();
        }
    }

    async fn prepare(&mut self, unit: usize, xid: &Xid) {
        let mut vote = Vote::ReadOnly;
        let terms = storing("xa prepare", &unit, XaCode::XA_RBROLLBACK);
        let ending = self.client.run(terms, &mut Xa::prepare(xid, &mut vote)).await;
        // One that was given up has no vote to read.
        let fate = if ending.was_cancelled && ending.result.is_ok() {
            Fate::InDoubt
        } else {
            ending.fate()
        };
        let is_prepared =
            (fate != Fate::InDoubt).then_some(fate == Fate::Done && vote == Vote::Prepared);
        let commits = fate == Fate::Done && (vote == Vote::ReadOnly || !self.one_in(5));
        let branch = Branch { unit, application: self.application.number, commits, is_prepared };
        let index = {
            let mut world = self.world();
            let kept_until = world.links[self.client.link].kept_until;
            let record = &mut world.history.units[unit];
            if is_prepared != Some(false) {
                record.link = None;
            }
            if is_prepared != Some(true) {
                record.end_began = ending.began.min(kept_until);
            }
            record.fate = if commits { Fate::Done } else { Fate::NotDone };
            log!(world, "u{unit} is to {}", if commits { "commit" } else { "roll back" });
            world.branches.push(branch);
            world.branches.len() - 1
        };
        if fate != Fate::Done {
            self.client.hang_up();
        } else if is_prepared == Some(true) && self.client.is_connected() && !self.one_in(4) {
            self.resolve(index).await;
        }
    }

    /// At times calls `xa_forget`. Our queue manager ends no branch by itself, so it must refuse,
    /// tell truly whether it has the branch, and leave it alone. Says whether a call can follow.
    async fn try_to_forget(&mut self, unit: usize, is_there: Option<bool>) -> bool {
        if self.client.is_connected() && self.one_in(8) {
            let mut terms = Terms::new("xa forget", &unit);
            terms.xa.by_state = match is_there {
                Some(true) => &[XaCode::XAER_PROTO],
                Some(false) => &[XaCode::XAER_NOTA],
                None => &[XaCode::XAER_PROTO, XaCode::XAER_NOTA],
            };
            let ending = self.client.run(terms, &mut Xa::forget(&xid(unit))).await;
            require!(self.world(), TrueOutcome, ending.result.is_err(), "u{unit} is forgotten");
        }
        self.client.is_connected()
    }

    async fn resolve(&mut self, index: usize) {
        let Branch { unit, is_prepared, .. } = self.world().branches[index];
        if self.try_to_forget(unit, is_prepared).await {
            self.decide(index).await;
            let is_prepared = self.world().branches[index].is_prepared;
            self.try_to_forget(unit, is_prepared).await;
        }
    }

    async fn decide(&mut self, index: usize) {
        let Branch { unit, commits, is_prepared, .. } = self.world().branches[index];
        let xid = xid(unit);
        // Either code keeps a transaction manager trying.
        let (mut terms, mut call) = match commits {
            true => {
                (storing("xa commit", &unit, XaCode::XA_RETRY), Xa::commit(&xid, XaFlags::NOFLAGS))
            }
            false => (storing("xa rollback", &unit, XaCode::XAER_RMFAIL), Xa::rollback(&xid)),
        };
        if is_prepared.is_none() {
            // An earlier decision may have arrived since the scan.
            terms.xa.by_state = &[XaCode::XAER_NOTA];
        }
        let ending = self.client.run(terms, &mut call).await;
        let mut world = self.world();
        let record = &mut world.history.units[unit];
        record.end_began = record.end_began.min(ending.began);
        if commits {
            record.commit_began = record.commit_began.min(ending.began);
        }
        world.branches[index].is_prepared = match ending.fate() {
            Fate::Done => {
                world.history.units[unit].ended = ending.ended;
                Some(false)
            }
            Fate::NotDone => is_prepared,
            Fate::InDoubt => None,
        };
    }

    /// Lists the prepared branches, and ends its own or all. Says how many were listed.
    pub(super) async fn recover(&mut self, takes_all: bool) -> Option<usize> {
        let (mut listed, mut flags) = (Vec::new(), XaFlags::STARTRSCAN);
        loop {
            let mut page = [Xid::NULL; 2];
            let mut call = Xa::recover(&mut page, flags);
            let ending = self.client.run(Terms::new("xa recover", &""), &mut call).await;
            let count = ending.result.ok().filter(|_| !ending.was_cancelled)?.length;
            self.client.is_connected().then_some(())?;
            listed.extend_from_slice(&page[..count]);
            if count < page.len() {
                break;
            }
            flags = XaFlags::NOFLAGS;
        }
        let count = self.world().branches.len();
        for index in 0..count {
            let Branch { unit, application, is_prepared, .. } = self.world().branches[index];
            if !takes_all && application != self.application.number {
                continue;
            }
            let is_listed = listed.contains(&xid(unit));
            let (is_missing, is_back) = (is_prepared == Some(true), is_prepared == Some(false));
            require!(self.world(), NothingLost, is_listed || !is_missing, "u{unit} is not listed");
            require!(self.world(), TrueOutcome, !(is_listed && is_back), "u{unit} is still listed");
            if is_listed {
                self.resolve(index).await;
            }
        }
        Some(listed.len())
    }
}
