//! `mqlet reason`.

use std::io::{self, Write};

use anyhow::{Result, bail};
use mqlet::mqi::Reason;
use mqlet_core::layout::Named;

/// Name and explain a reason code
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet reason 2085
  mqlet reason MQRC_NOT_AUTHORIZED
  mqlet reason ssl                    every reason with SSL in its name")]
pub struct Explain {
    /// A number (2085 or 0x825), a name, or part of a name
    code: String,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let reasons = find(self.code.trim());
        if reasons.is_empty() {
            bail!("{:?} is not the number or the name of a reason code", self.code);
        }
        let mut out = io::stdout().lock();
        for reason in reasons {
            writeln!(out, "{reason}")?;
            if let Some(advice) = reason.advice() {
                writeln!(out, "  {}\n  {}", advice.explanation, advice.cure)?;
            }
        }
        Ok(())
    }
}

fn find(code: &str) -> Vec<Reason> {
    let code = code.to_ascii_uppercase();
    let number = match code.strip_prefix("0X") {
        Some(digits) => i32::from_str_radix(digits, 16),
        None => code.parse(),
    };
    if let Some(reason) = number.ok().map(Reason).or_else(|| Reason::from_name(&code)) {
        return Vec::from_iter(reason.name().map(|_| reason));
    }
    let part = code.strip_prefix(Reason::PREFIX).unwrap_or(&code);
    let matches = Reason::NAMES.iter().filter(|(name, _)| !part.is_empty() && name.contains(part));
    matches.map(|&(_, number)| Reason(number)).collect()
}
