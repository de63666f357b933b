//! `mqlet trace`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use mqlet::trace::{Event, Reader, Record};

use crate::input::cannot_read;
use crate::status::tell;
use crate::terminal::escape;

/// The fields that may say what a call was about, best first.
const SUBJECTS: [&str; 3] = ["object", "MQOD.object_name", "queue_manager"];

/// Show the files of an API trace
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  DCMQCAPITRCOUT=ON mqlet put DEV.QUEUE.1 hello
  mqlet trace mqc.api.* --brief
  mqlet trace mqc.api.* --handle 1 --data")]
pub struct Trace {
    /// Files named mqc.api.PID.N, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show only this thread's calls
    #[arg(short = 'i', long, value_name = "N")]
    thread: Option<u64>,
    /// Show only this connection's calls
    #[arg(short = 'k', long, value_name = "N")]
    handle: Option<u64>,
    /// List the threads instead
    #[arg(short = 'x', long, conflicts_with_all = ["handles", "data"])]
    threads: bool,
    /// List the connections' handles instead
    #[arg(short = 's', long, conflicts_with = "data")]
    handles: bool,
    /// Show one line for each call: its exit, object and reason
    #[arg(short, long, conflicts_with_all = ["threads", "handles", "data"])]
    brief: bool,
    /// Show the start of each message too
    #[arg(short = 'c', long)]
    data: bool,
}

impl Trace {
    pub fn run(mut self) -> Result<()> {
        // The files are a ring, so their numbers do not give their order.
        self.files.sort_by_cached_key(|path| Some(open(path).ok()?.next()?.ok()?.time));
        let mut out = BufWriter::new(io::stdout().lock());
        let mut calls = BTreeMap::<_, u64>::new();
        let mut unreadable = 0;
        for path in &self.files {
            // One bad file must not hide the others.
            for record in records(path) {
                match record {
                    Ok(record) if !self.wants(&record) => {}
                    Ok(record) if self.threads || self.handles => {
                        let number = if self.threads { record.thread } else { record.handle };
                        let count = calls.entry((record.process, number)).or_default();
                        *count += u64::from(record.event == Event::Entry);
                    }
                    Ok(record) => self.print(&mut out, &record)?,
                    Err(error) => {
                        out.flush()?;
                        tell(format_args!("{}: {error:#}", cannot_read(path)));
                        unreadable += 1;
                    }
                }
            }
        }
        let kind = if self.threads { "thread" } else { "handle" };
        for ((process, number), count) in calls {
            writeln!(out, "process {process} {kind} {number} calls {count}")?;
        }
        out.flush()?;
        ensure!(unreadable == 0, "{unreadable} of the files could not be read to the end");
        Ok(())
    }

    fn wants(&self, record: &Record) -> bool {
        !(self.brief && record.event == Event::Entry)
            && self.thread.is_none_or(|thread| thread == record.thread)
            && self.handle.is_none_or(|handle| handle == record.handle)
    }

    fn print(&self, out: &mut impl Write, record: &Record) -> io::Result<()> {
        let Record { time, process, thread, handle, call, .. } = record;
        let mut line =
            |text: String| writeln!(out, "{}", escape(text.as_bytes()).replace('\n', "\\n"));
        let event = format!("{:?}", record.event).to_lowercase();
        let heading =
            format!("{time} {call} {event}: process {process} thread {thread} handle {handle}");
        if self.brief {
            let find = |wanted: &&str| record.fields.iter().find(|(name, _)| name == wanted);
            let shown = SUBJECTS.iter().find_map(find).into_iter().chain(find(&"reason"));
            return line(shown.fold(heading, |text, (_, value)| text + ", " + value));
        }
        line(heading)?;
        for (name, value) in &record.fields {
            line(format!("  {name:<28} {value}"))?;
        }
        for (row, bytes) in record.data.chunks(16).enumerate().filter(|_| self.data) {
            let shown =
                |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
            let words: Vec<_> = bytes.chunks(4).map(hex::encode).collect();
            let text: String = bytes.iter().map(shown).collect();
            line(format!("  {:04x}  {:<35}  {text}", row * 16, words.join(" ")))?;
        }
        writeln!(out)
    }
}

fn open(path: &Path) -> Result<Reader<BufReader<File>>> {
    Ok(Reader::new(BufReader::new(File::open(path)?))?)
}

/// A file's records, and then the error that ended them, if any.
fn records(path: &Path) -> impl Iterator<Item = Result<Record>> {
    let mut state = Some(open(path));
    std::iter::from_fn(move || match state.take()? {
        Err(error) => Some(Err(error)),
        Ok(mut reader) => {
            let record = reader.next();
            if record.is_none() && reader.is_cut() {
                tell(format_args!("{} ends in the middle of a record", path.display()));
            }
            state = Some(Ok(reader));
            Some(record?.map_err(Into::into))
        }
    })
}
