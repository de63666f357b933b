//! Measures mqlet beside its peers. `docs/performance.md` gives the method.

mod chart;
mod clients;
mod commands;
mod contest;
mod cores;
mod figures;
mod job;
mod lab;
mod network;
mod page;
mod plan;
mod process;
mod servers;
mod targets;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::figures::Finding;
use crate::lab::{Effort, Lab};

const PAGE: &str = "docs/performance.md";

/// Measures mqlet beside its peers
#[derive(Parser)]
#[command(bin_name = "tests/run bench [brief]")]
struct Arguments {
    /// Runs only the rows whose name starts with one of these
    rows: Vec<String>,
    /// Names the rows, and runs none
    #[arg(long)]
    list: bool,
    /// Writes the results and their chart into docs/performance.md
    #[arg(long, conflicts_with_all = ["rows", "brief"])]
    write: bool,
    #[arg(long, hide = true)]
    brief: bool,
    /// Acts as one of the client programs
    #[arg(long, hide = true)]
    client: Option<clients::Kind>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(kind) = arguments.client {
        return clients::serve(kind);
    }
    let mut rows = plan::rows(&lab::bindings()?);
    if !arguments.rows.is_empty() {
        for start in &arguments.rows {
            let is_known = rows.iter().any(|row| row.name.starts_with(start));
            ensure!(is_known, "no row starts with {start}; --list names them");
        }
        rows.retain(|row| arguments.rows.iter().any(|start| row.name.starts_with(start)));
    }
    if arguments.list {
        rows.iter().for_each(|row| println!("{}", row.name));
        return Ok(());
    }

    let mut lab = Lab::new(if arguments.brief { Effort::BRIEF } else { Effort::FULL })?;
    let (began, mut findings) = (Instant::now(), Vec::new());
    for row in &rows {
        let finding = Finding { row, figures: (row.measure)(&mut lab) };
        println!("[{:3}s] {finding}", began.elapsed().as_secs());
        if finding.figures.is_err() {
            lab.reset();
        }
        findings.push(finding);
    }

    if arguments.write {
        page::write(Path::new(PAGE), &findings)?;
    } else if arguments.brief {
        let copy = lab.folder().join("performance.md");
        std::fs::copy(PAGE, &copy).context(PAGE)?;
        page::write(&copy, &findings)?;
        println!("\nThis was a brief run of the debug build, so its figures mean nothing.");
    }
    let verdicts = figures::verdicts(&findings);
    println!();
    verdicts.iter().for_each(|verdict| println!("{verdict}"));
    let met = verdicts.iter().filter(|verdict| verdict.is_met()).count();
    println!("{met} met, {} missed", verdicts.len() - met);

    let failed = findings.iter().filter(|finding| finding.figures.is_err()).count();
    ensure!(failed == 0, "{failed} of the rows could not be measured");
    Ok(())
}
