//! `mqlet get` and `mqlet browse`.

use std::time::Duration;

use anyhow::Result;
use mqlet::mqi::{Name, Reason};
use mqlet::{Access, Message, Queue, Transaction};

use crate::connect::Target;
use crate::open::open_existing;
use crate::output::Output;
use crate::show::Style;
use crate::status::Status;
use crate::take::{Destination, Selection, Taker};
use crate::terminal::Progress;
use crate::values;

/// Take messages from queues and print them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet get --local demo DEV.QUEUE.1
  mqlet get ORDERS --all --json > orders.jsonl
  mqlet get URGENT NORMAL --all --wait forever
  mqlet get REPLIES --correl-id 414d5120 --wait 30 --body > reply.pdf

A message leaves its queue only after it is written, and synced if the output is a file.
One that is written into a pipe counts as delivered. The exit status is 3 if none came.")]
pub struct Get {
    /// The queues, which take turns
    #[arg(value_name = "QUEUE", required = true, value_parser = values::name)]
    queues: Vec<Name>,
    /// Take messages until there is none, instead of one
    #[arg(long, short, conflicts_with = "count")]
    all: bool,
    #[command(flatten)]
    selection: Selection,
    /// Wait this long for each message, or `forever`
    #[arg(long, short, value_name = "SECONDS", value_parser = values::wait)]
    wait: Option<Duration>,
    #[command(flatten)]
    style: Style,
    /// Print nothing: throw the messages away
    #[arg(long, conflicts_with = "Style")]
    discard: bool,
    #[command(flatten)]
    target: Target,
}

/// Print the messages on a queue, and remove none
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet browse --local demo DEV.QUEUE.1
  mqlet browse DEV.DEAD.LETTER.QUEUE --count 1 --verbose
  mqlet browse ORDERS --json | jq .put_time")]
pub struct Browse {
    /// The queue; its letter case counts
    #[arg(value_parser = values::name)]
    queue: Name,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    target: Target,
}

struct Printer {
    output: Output,
    style: Style,
    is_terminal: bool,
}

struct Bin;

impl Get {
    pub fn run(mut self) -> Result<()> {
        let mut printer = Printer::new(self.style)?;
        if !self.discard {
            printer.output.require_open()?;
        }
        if !self.all {
            self.selection.count.get_or_insert(1);
        }
        self.target.mention_new_folder();
        let taken = self.target.with_client(|client| {
            // Several queues are waited on by browsing.
            let access =
                if self.queues.len() > 1 { Access::GET | Access::BROWSE } else { Access::GET };
            let open = |name: &Name| open_existing(client, *name, access.into());
            let queues = self.queues.iter().map(open).collect::<Result<Vec<_>>>()?;
            let progress = match printer.is_terminal && !self.discard {
                true => Progress::hidden(),
                false => Progress::new(self.selection.count.filter(|&count| count > 1)),
            };
            let taker = Taker::new(client, &queues, &self.selection, progress).waiting(self.wait);
            if self.discard { taker.run(&mut Bin) } else { taker.run(&mut printer) }
        })?;
        if taken == 0 { Err(no_message(&self.queues, &self.selection)) } else { Ok(()) }
    }
}

impl Browse {
    pub fn run(self) -> Result<()> {
        let mut printer = Printer::new(self.style)?;
        self.target.mention_new_folder();
        let seen = self.target.with_client(|client| {
            let queue = open_existing(client, self.queue, Access::BROWSE.into())?;
            self.selection.browse(client, &queue, |message| printer.print(&queue, message))
        })?;
        printer.output.flush()?;
        match seen == 0 && self.selection.has_id() {
            true => Err(no_message(&[self.queue], &self.selection)),
            false => Ok(()),
        }
    }
}

fn no_message(queues: &[Name], selection: &Selection) -> anyhow::Error {
    let queues = queues.iter().map(Name::to_string).collect::<Vec<_>>().join(", ");
    let which = if selection.has_id() { " with that id" } else { "" };
    Status::NoMessage
        .because(format!("no message{which} on {queues}: {}", Reason::NO_MSG_AVAILABLE))
}

impl Printer {
    fn new(style: Style) -> Result<Self> {
        let output = Output::standard()?;
        Ok(Self { is_terminal: output.is_terminal(), output, style })
    }

    fn print(&mut self, queue: &Queue, message: &Message) -> Result<()> {
        let (md, data) = (message.descriptor(), message.data());
        self.output.write(&self.style.render(queue.name(), md, &data, self.is_terminal))
    }
}

impl Destination for Printer {
    const DONE: &'static str = "printed and removed";

    fn deliver(&mut self, _: &mut Transaction<'_>, from: &Queue, message: &Message) -> Result<()> {
        self.print(from, message)
    }

    fn secure(&mut self) -> Result<()> {
        self.output.secure()
    }

    /// Standard output is never cut back: others may write to it too.
    fn undo(&mut self) -> bool {
        !self.output.has_unkept()
    }

    fn keep(&mut self) {
        self.output.keep();
    }
}

impl Destination for Bin {
    const DONE: &'static str = "thrown away";

    fn deliver(&mut self, _: &mut Transaction<'_>, _: &Queue, _: &Message) -> Result<()> {
        Ok(())
    }

    fn undo(&mut self) -> bool {
        true
    }
}
