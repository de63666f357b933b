//! The results, written into the manual's page.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::chart;
use crate::figures::{self, Finding};

const BEGIN: &str = "<!-- results: written by tests/run bench --write -->\n";
const END: &str = "<!-- end of results -->\n";
const CHART: &str = "performance.svg";

pub fn write(page: &Path, findings: &[Finding]) -> Result<()> {
    let old = fs::read_to_string(page)?;
    let lacks = || format!("{} lacks its markers", page.display());
    let (before, rest) = old.split_once(BEGIN).with_context(lacks)?;
    let (_, after) = rest.split_once(END).with_context(lacks)?;
    fs::write(page, [before, BEGIN, &results(findings)?, END, after].concat())?;
    Ok(fs::write(page.with_file_name(CHART), chart::draw(&figures::verdicts(findings))?)?)
}

fn results(findings: &[Finding]) -> Result<String> {
    let mut text =
        format!("\n{}\n\n![Each row's ratio beside its target]({CHART})\n\n", machine()?);
    text += "| Target | Goal | Rows | |\n|---|---|---|---|\n";
    for verdict in figures::verdicts(findings) {
        let [word, goal, rows] = verdict.cells();
        writeln!(text, "| {} | {goal} | {rows} | {word} |", verdict.target.title)?;
    }
    text += "\n| Row | mqlet | Beside | Ratio | |\n|---|--:|---|---|---|\n";
    for finding in findings {
        writeln!(text, "| `{}` | {} |", finding.row.name, finding.cells().join(" | "))?;
    }
    Ok(text + "\n")
}

fn machine() -> Result<String> {
    let field = |path, name: &str| -> Result<String> {
        let text = fs::read_to_string(path)?;
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.split_once(':'));
        Ok(value.map_or("unknown", |(_, value)| value.trim()).to_owned())
    };
    let kib: f64 = field("/proc/meminfo", "MemTotal")?.trim_end_matches(" kB").parse()?;
    let is_virtual = field("/proc/cpuinfo", "flags")?.contains("hypervisor");
    let kernel = fs::read_to_string("/proc/sys/kernel/osrelease")?;
    let word = |line: &str, place| -> Result<String> {
        let output = Command::new("sh").args(["-c", line]).output()?.stdout;
        let output = String::from_utf8_lossy(&output);
        Ok(output.split_whitespace().nth(place).unwrap_or("unknown").to_owned())
    };
    Ok(format!(
        "Measured on {} {}cores of an {}, with {:.0} GiB of memory and Linux {}.\n\
         Rust {}, OpenJDK {}, IBM's client {}, RabbitMQ {}, Mosquitto {}.",
        std::thread::available_parallelism()?,
        if is_virtual { "virtual " } else { "" },
        field("/proc/cpuinfo", "model name")?,
        kib / 1048576.0,
        kernel.trim().split('-').next().unwrap_or_default(),
        word("rustc --version", 1)?,
        word("java --version", 1)?,
        word("bash tests/bench/programs/ibm.sh version", 0)?,
        word("ls /usr/lib/rabbitmq/lib | tr - ' '", 1)?,
        word("mosquitto -h", 2)?,
    ))
}
