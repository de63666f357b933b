//! The `mqlet` command.

mod attributes;
mod batch;
mod compose;
mod connect;
mod decode;
mod dump;
mod get;
mod input;
mod interrupt;
mod lines;
mod local;
mod open;
mod output;
mod ping;
mod put;
mod reason;
mod send;
mod serve;
mod show;
mod status;
mod take;
mod terminal;
mod trace;
mod transfer;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use status::Status;

/// An IBM MQ client, and a local queue manager, that need none of IBM's libraries
#[derive(Parser)]
#[command(
    name = "mqlet",
    version,
    after_help = "\
Try it, with no server:
  mqlet put --local demo DEV.QUEUE.1 hello
  mqlet get --local demo DEV.QUEUE.1

Exit status: 0 done, 1 failed, 2 wrong usage, 3 no message available, 4 outcome in doubt"
)]
enum Command {
    Put(put::Put),
    Get(get::Get),
    Browse(get::Browse),
    Move(transfer::Move),
    Save(transfer::Save),
    Load(transfer::Load),
    Inquire(attributes::Inquire),
    Set(attributes::Set),
    Serve(serve::Serve),
    Ping(ping::Ping),
    Reason(reason::Explain),
    Decode(decode::Decode),
    Trace(trace::Trace),
    /// Print a script that lets a shell complete mqlet's commands
    #[command(after_help = "Example:\n  source <(mqlet completions bash)")]
    Completions {
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let status = match Command::parse().run() {
        Err(error) if !status::is_closed_pipe(&error) => {
            status::tell(format_args!("{error:#}"));
            Status::of(&error)
        }
        _ => Status::Done,
    };
    ExitCode::from(status as u8)
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Put(command) => command.run(),
            Self::Get(command) => command.run(),
            Self::Browse(command) => command.run(),
            Self::Move(command) => command.run(),
            Self::Save(command) => command.run(),
            Self::Load(command) => command.run(),
            Self::Inquire(command) => command.run(),
            Self::Set(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Ping(command) => command.run(),
            Self::Reason(command) => command.run(),
            Self::Decode(command) => command.run(),
            Self::Trace(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "mqlet", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}

#[test]
fn the_options_are_consistent() {
    Command::command().debug_assert();
}
