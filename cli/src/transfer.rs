//! `mqlet save`, `mqlet load` and `mqlet move`: messages travel with their descriptors intact.

use std::fs;
use std::path::PathBuf;
use std::sync::Once;

use anyhow::{Context, Result, ensure};
use mqlet::mqi::{Name, OpenOptions, Persistence, PutOptions, Reason};
use mqlet::{Access, Client, Message, Put, Queue, Transaction};

use crate::connect::Target;
use crate::open::{open_existing, open_resolved};
use crate::output::Output;
use crate::send::{Sender, Tally};
use crate::status::{Status, tell, with_note};
use crate::take::{Destination, Selection, Taker};
use crate::terminal::{Progress, messages_were};
use crate::{dump, input, interrupt, local, values};

/// Copy a queue's messages to a file, in the format of IBM's dmpmqmsg
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet save ORDERS orders.dump
  mqlet save DEV.DEAD.LETTER.QUEUE dead.dump --remove")]
pub struct Save {
    /// The queue; its letter case counts
    #[arg(value_parser = values::name)]
    queue: Name,
    /// A file that does not exist yet; - is standard output
    file: PathBuf,
    /// Take the messages off the queue, each once it is on the disk
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    target: Target,
}

/// Put the messages of a file from `mqlet save` or dmpmqmsg on a queue
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet load ORDERS orders.dump
  mqlet load ORDERS orders.dump --skip 4000    go on after a run that committed 4000")]
pub struct Load {
    /// The queue; its letter case counts
    #[arg(value_parser = values::name)]
    queue: Name,
    /// The file; - is standard input
    file: PathBuf,
    /// Leave out this many messages at the start
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: u64,
    #[command(flatten)]
    context: MessageContext,
    #[command(flatten)]
    target: Target,
}

/// Move messages to another queue of the same queue manager
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet move ORDERS.BACKOUT ORDERS
  mqlet move ORDERS HELD --correl-id 0a0b

Each message is got and put in one unit of work, so it is always on exactly one queue.")]
pub struct Move {
    /// The queue to take them from
    #[arg(value_parser = values::name)]
    from: Name,
    /// The queue to put them on
    #[arg(value_parser = values::name)]
    to: Name,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    context: MessageContext,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
struct MessageContext {
    /// Put the messages as your own and as of now, which takes no more authority than a put
    #[arg(long)]
    new_context: bool,
}

struct Saver {
    output: Output,
    is_own_file: bool,
}

struct Mover<'a> {
    to: &'a Queue,
    keeps_context: bool,
}

impl Save {
    pub fn run(self) -> Result<()> {
        self.target.mention_new_folder();
        let saved = self.target.with_client(|client| {
            let depth = depth(client, self.queue);
            let access = if self.remove { Access::GET } else { Access::BROWSE };
            let queue = open_existing(client, self.queue, access.into())?;
            let is_own_file = self.file != *"-";
            let mut output =
                if is_own_file { Output::create(&self.file) } else { Output::standard() }?;
            if self.remove {
                output.require_open()?;
            }
            output.write(dump::heading(&client.peer().name, &self.queue).as_bytes())?;
            let (mut saver, progress) =
                (Saver { output, is_own_file }, progress(&self.selection, depth));
            if self.remove {
                saver.secure()?;
                saver.keep();
                return Taker::new(client, &[queue], &self.selection, progress).run(&mut saver);
            }
            let copied = self.copy(client, &queue, &mut saver, progress);
            // A part of a queue must not pass for all of it.
            if copied.is_err() && is_own_file {
                _ = fs::remove_file(&self.file);
            }
            copied
        })?;
        tell(format_args!(
            "{} {}",
            messages_were(saved),
            if self.remove { Saver::DONE } else { "saved" }
        ));
        Ok(())
    }

    fn copy(
        &self,
        client: &mut Client,
        queue: &Queue,
        saver: &mut Saver,
        mut progress: Progress,
    ) -> Result<u64> {
        interrupt::catch()?;
        let mut done = 0;
        let copied = self.selection.browse(client, queue, |message| {
            done += 1;
            progress.set(done);
            saver.write(message)
        })?;
        saver.secure()?;
        Ok(copied)
    }
}

impl Load {
    pub fn run(self) -> Result<()> {
        let loaded = Tally::of(|tally| {
            self.send(tally).map_err(|error| match tally.settled() {
                Some(done @ 1..) => {
                    with_note(error, format_args!("go on with --skip {}", self.skip + done))
                }
                _ => error,
            })
        })?;
        tell(format_args!("{} loaded", messages_were(loaded)));
        Ok(())
    }

    fn send(&self, tally: &mut Tally) -> Result<()> {
        // A file is checked to its end first, so that a bad line leaves the queue as it was.
        let total = match !input::is_standard(&self.file) && self.file.is_file() {
            true => {
                Some(self.messages()?.try_fold(0, |count, message| message.map(|_| count + 1))?)
            }
            false => None,
        };
        let messages = self.messages()?;
        self.target.with_client(|client| {
            let (mut access, mut how) = (OpenOptions::from(Access::PUT), Put::new());
            if !self.context.new_context {
                access |= OpenOptions::SET_ALL_CONTEXT;
                how = how.options(PutOptions::SET_ALL_CONTEXT);
            }
            let queue = self.context.advise(open_existing(client, self.queue, access))?;
            let mut sender = Sender::new(client, queue, how, tally)?;
            sender.progress = Progress::new(total);
            sender.send_all(messages)
        })
    }

    fn messages(&self) -> Result<impl Iterator<Item = Result<Message>>> {
        let mut reader = dump::Reader::new(input::open(&self.file)?);
        for count in 0..self.skip {
            let skipped = reader.next().with_context(|| input::cannot_read(&self.file))?;
            ensure!(skipped.is_some(), "--skip is {}, but the file holds only {count}", self.skip);
        }
        let wanted = std::iter::from_fn(move || reader.next().transpose());
        Ok(wanted.map(|message| {
            let (mut md, data) = message.with_context(|| input::cannot_read(&self.file))?;
            if self.target.is_local() && md.persistence() != Persistence::PERSISTENT {
                static TOLD: Once = Once::new();
                TOLD.call_once(|| tell(local::ALL_PERSISTENT));
                md.set_persistence(Persistence::PERSISTENT);
            }
            Ok(Message::from_parts(md, data))
        }))
    }
}

impl Move {
    pub fn run(self) -> Result<()> {
        let same = || format!("{} and {} are the same queue", self.from, self.to);
        ensure!(self.from != self.to, Status::Usage.because(same()));
        self.target.mention_new_folder();
        let moved = self.target.with_client(|client| {
            let depth = depth(client, self.from);
            let keeps_context = !self.context.new_context;
            let with_context =
                |access| if keeps_context { access | Access::PASS_CONTEXT } else { access };
            let (from, source) =
                open_resolved(client, self.from, with_context(Access::GET).into())?;
            let (to, target) = self.context.advise(open_resolved(
                client,
                self.to,
                with_context(Access::PUT).into(),
            ))?;
            // Through an alias or a transmission queue, the messages would go round for ever.
            ensure!(source != target, same());
            let progress = progress(&self.selection, depth);
            Taker::new(client, &[from], &self.selection, progress)
                .run(&mut Mover { to: &to, keeps_context })
        })?;
        tell(format_args!("{} {}", messages_were(moved), Mover::DONE));
        Ok(())
    }
}

impl MessageContext {
    fn advise<T>(&self, opened: Result<T>) -> Result<T> {
        const ADVICE: &str = "keeping each message's sender and time takes SETALL or PASSALL \
                              authority; --new-context does without";
        opened.map_err(|error| match error.downcast_ref().map(mqlet::Error::reason) {
            Some(Reason::NOT_AUTHORIZED) if !self.new_context => with_note(error, ADVICE),
            _ => error,
        })
    }
}

/// `None` if the queue has none, or the user may not inquire.
fn depth(client: &mut Client, name: Name) -> Option<u64> {
    let queue = open_existing(client, name, Access::INQUIRE.into()).ok()?;
    client.depth(&queue).ok().map(u64::from)
}

fn progress(selection: &Selection, depth: Option<u64>) -> Progress {
    Progress::new(depth.filter(|_| !selection.has_id()).into_iter().chain(selection.count).min())
}

impl Saver {
    fn write(&mut self, message: &Message) -> Result<()> {
        self.output.write(&dump::render(message.descriptor(), &message.data()))
    }
}

impl Destination for Saver {
    const DONE: &'static str = "saved and removed";

    fn deliver(&mut self, _: &mut Transaction<'_>, _: &Queue, message: &Message) -> Result<()> {
        self.write(message)
    }

    fn secure(&mut self) -> Result<()> {
        self.output.secure()
    }

    fn keep(&mut self) {
        self.output.keep();
    }

    fn undo(&mut self) -> bool {
        !self.output.has_unkept() || (self.is_own_file && self.output.cut_back().is_ok())
    }
}

impl Destination for Mover<'_> {
    const DONE: &'static str = "moved";

    fn deliver(
        &mut self,
        unit: &mut Transaction<'_>,
        from: &Queue,
        message: &Message,
    ) -> Result<()> {
        let how = if self.keeps_context { Put::new().pass_context(from) } else { Put::new() };
        unit.put_with(self.to, message, how)?;
        Ok(())
    }

    fn undo(&mut self) -> bool {
        true
    }
}
