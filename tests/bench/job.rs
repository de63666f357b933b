//! What a client program is asked to do: one line of its input.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, bail};

/// The queue of every workload that needs only one.
pub const QUEUE: &str = "DEV.QUEUE.1";

pub const THREE_QUEUES: [&str; 3] = [QUEUE, "DEV.QUEUE.2", "DEV.QUEUE.3"];

/// How many queues [`numbered_queue`] names.
pub const NUMBERED_QUEUES: usize = 20;

pub fn numbered_queue(number: usize) -> String {
    format!("DEV.BENCH.{number}")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    Put,
    Get,
    /// A put under syncpoint, and a commit.
    Commit,
    /// A put, and a get of that message.
    Pass,
    /// Asynchronous puts, with a commit after each batch.
    Stream {
        batch: usize,
    },
    /// Gets under syncpoint, with a commit after each batch.
    Drain {
        batch: usize,
    },
    /// The same through a JMS listener.
    Listen {
        batch: usize,
    },
    /// A get from the [`THREE_QUEUES`], of which so many have messages.
    GetAny {
        busy: usize,
    },
    /// A get of EBCDIC text, which the client converts.
    GetText,
    /// A get of EBCDIC text, which the queue manager converts.
    GetConverted,
    /// On each connection a request, which another connection answers.
    Request {
        connections: usize,
    },
    /// Each producer has a queue and a consumer, and waits for acknowledgement after each window.
    Pairs {
        producers: usize,
        window: usize,
    },
    /// Bare TCP: the job's size goes out, and `reply` bytes come back.
    Exchange {
        reply: usize,
    },
    /// A put encoded and decoded.
    Codec,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub workload: Workload,
    /// Of one message, in bytes.
    pub size: usize,
    /// How often each connection does the workload.
    pub count: usize,
}

impl Workload {
    pub fn fills_queue(self) -> bool {
        matches!(self, Self::Put | Self::Commit | Self::Stream { .. })
    }

    pub fn empties_queue(self) -> bool {
        matches!(self, Self::Get | Self::GetAny { .. } | Self::Drain { .. } | Self::Listen { .. })
            || self.reads_text()
    }

    pub fn reads_text(self) -> bool {
        matches!(self, Self::GetText | Self::GetConverted)
    }

    /// How many connections do it at once.
    pub fn width(self) -> usize {
        match self {
            Self::Request { connections: width } | Self::Pairs { producers: width, .. } => width,
            _ => 1,
        }
    }

    /// A count is a multiple of this, so that every contender commits equally often.
    pub fn batch(self) -> usize {
        match self {
            Self::Stream { batch } | Self::Drain { batch } | Self::Listen { batch } => batch,
            Self::Pairs { window, .. } => window,
            Self::GetAny { busy } => busy,
            _ => 1,
        }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, parameters) = match self.workload {
            Workload::Put => ("put", vec![]),
            Workload::Get => ("get", vec![]),
            Workload::Commit => ("commit", vec![]),
            Workload::Pass => ("pass", vec![]),
            Workload::Stream { batch } => ("stream", vec![batch]),
            Workload::Drain { batch } => ("drain", vec![batch]),
            Workload::Listen { batch } => ("listen", vec![batch]),
            Workload::GetAny { busy } => ("get-any", vec![busy]),
            Workload::GetText => ("get-text", vec![]),
            Workload::GetConverted => ("get-converted", vec![]),
            Workload::Request { connections } => ("request", vec![connections]),
            Workload::Pairs { producers, window } => ("pairs", vec![producers, window]),
            Workload::Exchange { reply } => ("exchange", vec![reply]),
            Workload::Codec => ("codec", vec![]),
        };
        write!(f, "{name} {} {}", self.size, self.count)?;
        parameters.iter().try_for_each(|parameter| write!(f, " {parameter}"))
    }
}

impl FromStr for Job {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let mut words = line.split_whitespace();
        let name = words.next().unwrap_or_default();
        let numbers = words.map(str::parse).collect::<Result<Vec<usize>, _>>()?;
        let [size, count, ref parameters @ ..] = numbers[..] else { bail!("{line:?} is no job") };
        let workload = match (name, parameters) {
            ("put", []) => Workload::Put,
            ("get", []) => Workload::Get,
            ("commit", []) => Workload::Commit,
            ("pass", []) => Workload::Pass,
            ("stream", &[batch]) => Workload::Stream { batch },
            ("drain", &[batch]) => Workload::Drain { batch },
            ("get-any", &[busy]) => Workload::GetAny { busy },
            ("get-text", []) => Workload::GetText,
            ("get-converted", []) => Workload::GetConverted,
            ("request", &[connections]) => Workload::Request { connections },
            ("pairs", &[producers, window]) => Workload::Pairs { producers, window },
            ("exchange", &[reply]) => Workload::Exchange { reply },
            ("codec", []) => Workload::Codec,
            _ => bail!("{line:?} is no job"),
        };
        Ok(Self { workload, size, count })
    }
}
