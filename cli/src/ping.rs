//! `mqlet ping`.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::Result;
use mqlet::settings::{Endpoint, Source};
use mqlet::{Attempt, Client, ConnectStep, Reason, Settings};

use crate::connect::Target;
use crate::terminal::escape;

/// Connect step by step, and say which step fails and what to try
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mqlet ping                            with MQSERVER or a channel table
  mqlet ping --server 'mq.example.com(1414)' --channel APP.SVRCONN --user app")]
pub struct Ping {
    #[command(flatten)]
    target: Target,
}

impl Ping {
    pub fn run(self) -> Result<()> {
        self.target.with_settings(|settings| {
            say(list_choices(settings));
            // Each endpoint on its own, so that a dead standby shows behind a live first.
            let (mut outcome, mut one) = (None, settings.clone());
            for endpoint in &settings.endpoints {
                one.endpoints = vec![endpoint.clone()];
                say(format!("\n{endpoint}\n"));
                let result = ping(&one, endpoint, settings.endpoints.len() == 1);
                // More tries with the same password could lock the account.
                let is_final = result.as_ref().is_err_and(|e| e.reason() == Reason::NOT_AUTHORIZED);
                if !matches!(outcome, Some(Ok(()))) {
                    outcome = Some(result);
                }
                if is_final {
                    break;
                }
            }
            Ok(outcome.unwrap_or(Ok(()))?)
        })
    }
}

/// The exit status is the answer, whether or not anyone reads the report.
fn say(text: String) {
    _ = io::stdout().write_all(escape(text.as_bytes()).as_bytes());
}

fn list_choices(settings: &Settings) -> String {
    let width = settings.choices.iter().map(|choice| choice.setting.to_string().len()).max();
    let mut lines = "settings\n".to_owned();
    for choice in &settings.choices {
        let source = match &choice.source {
            Source::Program => "command line".to_owned(),
            source => source.to_string(),
        };
        let (setting, value, width) = (choice.setting, &choice.value, width.unwrap_or(0));
        lines += &format!("  {setting:width$}  {value} ({source})\n");
    }
    lines
}

/// The only endpoint's error is the command's, and is not spelled out twice.
fn ping(settings: &Settings, endpoint: &Endpoint, is_only: bool) -> mqlet::Result<()> {
    let start = Instant::now();
    let connected = Client::connect(settings);
    let failed = connected.as_ref().err().map(|error| error.attempts().first());
    let password = if settings.password.is_some() { "a password" } else { "no password" };
    let steps = [
        (ConnectStep::Name, "name", endpoint.host.clone()),
        (ConnectStep::Tcp, "TCP", format!("port {}", endpoint.port)),
        (
            ConnectStep::Tls,
            "TLS",
            if endpoint.tls.is_some() { "verified" } else { "not used" }.into(),
        ),
        (ConnectStep::Channel, "channel", endpoint.channel.to_string()),
        (ConnectStep::User, "user", format!("{:?}, with {password}", settings.user)),
    ];
    for (step, label, subject) in steps {
        match failed {
            Some(None) => break,
            Some(Some(Attempt { step: at, error, .. })) if *at == step => {
                let label = if error.reason() == Reason::Q_MGR_NAME_ERROR {
                    "queue manager"
                } else {
                    label
                };
                let why = if is_only { error.reason().to_string() } else { error.to_string() };
                say(format!("  FAILED  {label:<7}  {why}\n"));
                break;
            }
            _ => say(format!("  ok      {label:<7}  {subject}\n")),
        }
    }
    let client = connected?;
    let (peer, terms, time) = (client.peer(), client.agreement(), start.elapsed());
    say(format!("  connected to {} in {time:.1?}\n", peer.name));
    say(format!(
        "  messages of up to {} bytes, heartbeat {} s, protocol level {}\n",
        terms.message_size, terms.heartbeat, terms.level
    ));
    client.disconnect()
}
