//! Making messages as the options of `put` say.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mqlet::Message;
use mqlet::mqi::{Ccsid, Encoding, Format, Id, Name};
use mqlet_core::message::Charset;
use mqlet_core::message::rfh2::{self, Property, Value};

use crate::status::Status;
use crate::values;

/// The property that tells JMS which type of message it has.
const JMS_TYPE: &str = "mcd.Msd";

#[derive(clap::Args)]
#[command(next_help_heading = "The message")]
pub struct Fields {
    /// Let a restart of the queue manager discard the messages
    #[arg(long)]
    pub non_persistent: bool,
    /// From 0 to 9; the highest is got first [default: the queue's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=9))]
    priority: Option<u8>,
    /// Discard a message that nobody has got after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::lifetime)]
    expiry: Option<Duration>,
    /// Up to 48 hex digits, padded with zeros
    #[arg(long, value_name = "HEX", value_parser = values::id)]
    correl_id: Option<Id>,
    /// Make the messages requests, whose replies go to this queue
    #[arg(long, value_name = "QUEUE", value_parser = values::name)]
    reply_to: Option<Name>,
    /// MQSTR for text, NONE for bytes, or your own name [default: MQSTR; NONE for --file]
    #[arg(long, value_name = "NAME", value_parser = format)]
    format: Option<Format>,
    /// Send text in this character set. A file is not converted, only labelled [default: 1208, UTF-8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    ccsid: Option<u16>,
    /// A property for JMS: text, or K:TYPE=V with a type of int, long, double or boolean
    #[arg(long = "property", value_name = "K=V")]
    properties: Vec<String>,
}

/// What all the messages of one run share.
pub struct Template {
    /// The descriptor and the headers, with no body.
    empty: Message,
    /// What text is converted to; `None` if the bodies are bytes.
    charset: Option<Charset>,
}

impl Fields {
    /// For bodies that are typed, or lines of input.
    pub fn for_text(&self) -> Result<Template> {
        let format = self.format.unwrap_or(Format::STRING);
        let ccsid = self.ccsid();
        let charset = (format == Format::STRING || self.ccsid.is_some())
            .then(|| Charset::new(ccsid, Encoding::NATIVE))
            .transpose()
            .map_err(|_| {
                let cure = "convert it yourself and send it with --file";
                Status::Usage.because(format!("text cannot be converted to CCSID {ccsid}: {cure}"))
            })?;
        Ok(Template { empty: self.empty(format)?, charset })
    }

    pub fn for_file(&self) -> Result<Template> {
        Ok(Template { empty: self.empty(self.format.unwrap_or(Format::NONE))?, charset: None })
    }

    fn ccsid(&self) -> Ccsid {
        self.ccsid.map_or(Ccsid::UTF_8, |ccsid| Ccsid(ccsid.into()))
    }

    fn empty(&self, format: Format) -> Result<Message> {
        let mut message = Message::new(Vec::new()).with_persistence(!self.non_persistent);
        if let Some(priority) = self.priority {
            message = message.with_priority(priority);
        }
        if let Some(lifetime) = self.expiry {
            message = message.with_expiry(lifetime);
        }
        if let Some(queue) = self.reply_to {
            message = message.with_reply_to(&queue.to_string())?;
        }
        let mut md = message.descriptor().clone();
        md.set_correl_id(self.correl_id.unwrap_or_default())
            .set_format(format)
            .set_coded_char_set_id(self.ccsid());
        let mut header = Vec::new();
        rfh2::prepend(self.properties(format)?, &mut md, |bytes| header.extend_from_slice(bytes))?;
        Ok(Message::from_parts(md, header))
    }

    fn properties(&self, format: Format) -> Result<Vec<Property<'_>>> {
        let mut properties: Vec<Property<'_>> = Vec::new();
        for text in &self.properties {
            let refuse = |why| Status::Usage.because(format!("--property {text:?}: {why}"));
            let new = property(text).map_err(refuse)?;
            if properties.iter().any(|old| old.name == new.name) {
                return Err(refuse("that name is given twice"));
            }
            properties.push(new);
        }
        if !properties.is_empty() && properties.iter().all(|property| property.name != JMS_TYPE) {
            let kind = if format == Format::STRING { "jms_text" } else { "jms_bytes" };
            properties.push(Property::new(JMS_TYPE, kind)?);
        }
        Ok(properties)
    }
}

impl Template {
    pub fn fill(&self, body: &[u8]) -> Result<Message> {
        let mut data = self.empty.data().into_owned();
        match self.charset {
            None => data.extend_from_slice(body),
            Some(charset) => {
                const CURE: &str = "convert it to UTF-8, or send bytes with --format NONE";
                let text = str::from_utf8(body)
                    .ok()
                    .with_context(|| format!("it is not UTF-8: {CURE}"))?;
                ensure!(!text.contains('\0'), "it holds a NUL, as UTF-16 does: {CURE}");
                charset.encode(text, |bytes| data.extend_from_slice(bytes))?;
            }
        }
        Ok(Message::from_parts(self.empty.descriptor().clone(), data))
    }
}

/// Takes IBM's constants too, such as `MQFMT_STRING`, and its formats in any letter case.
fn format(text: &str) -> Result<Format, String> {
    let upper = text.to_ascii_uppercase();
    let constant = upper.strip_prefix("MQFMT_").or((upper == "NONE").then_some("NONE"));
    let is_meant = |(name, format): &&(&str, Format)| constant == Some(name) || format.0 == &*upper;
    match Format::NAMES.iter().find(is_meant) {
        Some(&(_, format)) => Ok(format),
        None => text.parse::<Format>().map_err(|error| error.to_string()),
    }
}

fn property(text: &str) -> Result<Property<'_>, &'static str> {
    let (key, text) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    let (name, kind) = key.split_once(':').unwrap_or((key, "string"));
    let value = match kind.to_ascii_lowercase().as_str() {
        "string" => Some(text.into()),
        "int" => text.parse().ok().map(Value::I32),
        "long" => text.parse().ok().map(Value::I64),
        "double" => text.parse().ok().map(Value::F64),
        "boolean" => text.to_ascii_lowercase().parse().ok().map(Value::Bool),
        _ => return Err("the type is not string, int, long, double or boolean"),
    };
    Property::new(name, value.ok_or("the value is not of that type")?).map_err(|error| error.cause)
}
