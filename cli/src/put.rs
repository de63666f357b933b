//! `mqlet put`.

use std::io::{IsTerminal, Stdin};
use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use anyhow::{Context, Result};
use mqlet::mqi::{MAX_MESSAGE_LEN, Name};
use mqlet::{Access, Message};

use crate::batch::Batch;
use crate::compose::{Fields, Template};
use crate::connect::Target;
use crate::lines::Lines;
use crate::open::open_existing;
use crate::send::{Sender, Tally};
use crate::status::tell;
use crate::terminal::Progress;
use crate::{input, interrupt, local, values};

/// Put messages on a queue
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet put --local demo DEV.QUEUE.1 hello
  mqlet put ORDERS --server 'mq.example.com(1414)' --channel APP.SVRCONN < orders.txt
  mqlet put ORDERS --file order.xml --format MQSTR --property region=EU

Messages are committed in order. A run that fails says how many were.")]
pub struct Put {
    /// The queue; its letter case counts
    #[arg(value_parser = values::name)]
    queue: Name,
    /// One message each. Without any, each line of standard input is a message
    text: Vec<String>,
    /// Send a file as one message, byte for byte; - is standard input
    #[arg(long, short, conflicts_with = "text")]
    file: Option<PathBuf>,
    #[command(flatten)]
    fields: Fields,
    #[command(flatten)]
    target: Target,
}

/// What the thread that reads standard input has to say.
enum Event {
    Messages(Vec<Message>),
    End(Result<()>),
    Interrupt,
}

impl Put {
    pub fn run(mut self) -> Result<()> {
        if self.target.is_local() && std::mem::take(&mut self.fields.non_persistent) {
            tell(local::ALL_PERSISTENT);
        }
        let template = match self.file {
            Some(_) => self.fields.for_file()?,
            None => self.fields.for_text()?,
        };
        Tally::of(|tally| self.send(template, tally)).map(drop)
    }

    fn send(&self, template: Template, tally: &mut Tally) -> Result<()> {
        let given = self.given(&template)?;
        let stdin = given.is_empty().then(input::standard).transpose()?;
        self.target.with_client(|client| {
            let queue = open_existing(client, self.queue, Access::PUT.into())?;
            let mut sender = Sender::new(client, queue, mqlet::Put::new(), tally)?;
            match stdin {
                Some(stdin) => send_lines(&mut sender, stdin, template),
                None => sender.send_all(given.into_iter().map(Ok)),
            }
        })
    }

    /// The messages that the arguments name, all checked before any is sent.
    fn given(&self, template: &Template) -> Result<Vec<Message>> {
        if let Some(path) = &self.file {
            let body = input::read(path, MAX_MESSAGE_LEN.into())?;
            return Ok(vec![template.fill(&body)?]);
        }
        let fill =
            |text: &String| template.fill(text.as_bytes()).with_context(|| format!("{text:?}"));
        self.text.iter().map(fill).collect()
    }
}

/// Commits each batch as it comes, so that nothing is uncommitted while the input is slow.
fn send_lines(sender: &mut Sender<'_>, stdin: Stdin, template: Template) -> Result<()> {
    if stdin.is_terminal() {
        tell("type one message a line, then Ctrl-D");
        sender.progress = Progress::hidden();
    }
    let (events, inbox) = mpsc::sync_channel(1);
    let waker = events.clone();
    interrupt::on_request(move || _ = waker.try_send(Event::Interrupt));
    thread::spawn(move || {
        let mut batch = Batch::default();
        let result = read_lines(stdin, &template, &mut batch, &events);
        _ = events.send(Event::Messages(batch.take()));
        _ = events.send(Event::End(result));
    });
    loop {
        // Ctrl-C ends a pipeline's producer too, so the end of input may be no true end.
        let event = inbox.recv()?;
        interrupt::check()?;
        match event {
            Event::Messages(messages) => sender.send(&messages)?,
            Event::End(result) => return result,
            Event::Interrupt => {}
        }
    }
}

fn read_lines(
    stdin: Stdin,
    template: &Template,
    batch: &mut Batch,
    events: &SyncSender<Event>,
) -> Result<()> {
    let mut lines = Lines::new(stdin, MAX_MESSAGE_LEN as usize);
    while let Some(line) = lines.next().context("cannot read standard input")? {
        batch.push(template.fill(&line).with_context(|| format!("line {}", lines.number()))?);
        let is_due = batch.is_full() || !lines.has_next_at_hand();
        if is_due && events.send(Event::Messages(batch.take())).is_err() {
            break;
        }
    }
    Ok(())
}
