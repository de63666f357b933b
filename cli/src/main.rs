//! The `mqlet` command.

mod decode;
mod input;
mod reason;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An IBM MQ client, and a local queue manager, that need none of IBM's libraries
#[derive(Parser)]
#[command(name = "mqlet", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Decode(decode::Decode),
    Reason(reason::Explain),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Decode(command) => command.run(),
        Command::Reason(command) => command.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("mqlet: {error:#}");
            ExitCode::FAILURE
        }
    }
}
