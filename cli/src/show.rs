//! The ways to print a message.

use std::io::Write as _;
use std::sync::Once;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use mqlet::capture::{Field, explain_structure};
use mqlet::mqi::{Format, Md, Name};
use mqlet_core::message::rfh2::{Property, Value as PropertyValue};
use mqlet_core::message::{Header, Payload};
use serde_json::{Map, Value};

use crate::decode::field_to_json;
use crate::status::tell;
use crate::terminal::escape;

/// How to print messages. Without any of these: the body, as text if it is text, and a newline.
#[derive(Clone, Copy, Default, clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "How to print")]
pub struct Style {
    /// The exact bytes, headers included, and no newline
    #[arg(long)]
    raw: bool,
    /// The exact bytes that follow the headers, and no newline
    #[arg(long)]
    body: bool,
    /// One JSON object a line, with the descriptor and the properties
    #[arg(long)]
    json: bool,
    /// The descriptor, the headers and the properties, then the text
    #[arg(long, short)]
    verbose: bool,
}

/// A message taken apart. One whose headers cannot be read is all body.
struct Parts<'a> {
    md: &'a Md,
    whole: Payload<'a>,
    body: Payload<'a>,
}

impl Style {
    /// What to write for one message. A terminal gets nothing that it would obey.
    pub fn render(self, queue: Name, md: &Md, data: &[u8], is_terminal: bool) -> Vec<u8> {
        let whole = Payload::new(md, data);
        let parts = Parts { md, whole, body: whole.body().unwrap_or(whole) };
        let bytes = match self {
            Self { raw: true, .. } => data.to_vec(),
            Self { body: true, .. } => parts.body.bytes.to_vec(),
            Self { json: true, .. } => json_line(&parts.to_json(queue)),
            Self { verbose: true, .. } => parts.in_full(queue),
            // A person sees the application's properties; a program gets a line for each message.
            _ if is_terminal => {
                [parts.list_properties(|p| p.name.is_in("usr")), parts.line()].concat()
            }
            _ => parts.line(),
        };
        if is_terminal { escape(&bytes).into_owned().into_bytes() } else { bytes }
    }
}

impl<'a> Parts<'a> {
    fn text(&self) -> Option<String> {
        if self.body.link.format != Format::STRING {
            return None;
        }
        let mut text = String::new();
        if let Err(error) = self.body.decode(|piece| text.push_str(piece)) {
            static TOLD: Once = Once::new();
            let ccsid = self.body.link.ccsid.0;
            TOLD.call_once(|| {
                tell(format!("text in CCSID {ccsid} is passed on as bytes: {error}"))
            });
            return None;
        }
        Some(text)
    }

    /// What cannot be read as text is passed on unchanged.
    fn line(&self) -> Vec<u8> {
        let mut line = self.text().map_or_else(|| self.body.bytes.to_vec(), String::into_bytes);
        line.push(b'\n');
        line
    }

    fn properties(&self) -> impl Iterator<Item = Property<'a>> {
        self.whole.properties().map_while(Result::ok)
    }

    fn list_properties(&self, is_wanted: impl Fn(&Property<'_>) -> bool) -> Vec<u8> {
        let mut lines = Vec::new();
        for Property { name, value } in self.properties().filter(is_wanted) {
            let name = name.to_string();
            let _ = writeln!(lines, "# {} = {}", name.escape_debug(), property_to_json(value));
        }
        lines
    }

    /// The fields of each header.
    fn headers(&self) -> impl Iterator<Item = Vec<Field>> {
        self.whole.headers().map_while(Result::ok).map(|header| match header {
            Header::Dlh(dlh) => explain_structure(&dlh),
            Header::Mde(mde) => explain_structure(&mde),
            Header::Xqh(xqh, _) => explain_structure(&xqh),
            Header::Rmh(rmh, _) => explain_structure(&rmh),
            Header::Rfh2(rfh2, _) => explain_structure(&rfh2),
            Header::Other(prefix, _) => explain_structure(&prefix),
        })
    }

    fn in_full(&self, queue: Name) -> Vec<u8> {
        let mut lines = format!("# {} bytes from {queue}\n", self.whole.bytes.len()).into_bytes();
        let fields = explain_structure(self.md).into_iter().chain(self.headers().flatten());
        for field in fields.filter(|field| field.name != "struc_id") {
            let _ = writeln!(lines, "# {field}");
        }
        [lines, self.list_properties(|_| true), self.line(), b"\n".to_vec()].concat()
    }

    fn to_json(&self, queue: Name) -> Value {
        let mut object = Map::new();
        let mut add = |key: &str, value: Value| object.insert(key.to_owned(), value);
        add("queue", queue.to_string().into());
        match self.text() {
            Some(text) => add("data", text.into()),
            None => add("data_base64", BASE64_STANDARD.encode(self.body.bytes).into()),
        };
        let properties = self.properties().map(|p| (p.name.to_string(), property_to_json(p.value)));
        add("properties", properties.collect());
        let header_len = self.whole.bytes.len() - self.body.bytes.len();
        if header_len > 0 {
            add("data_format", self.body.link.format.to_string().into());
            add("data_ccsid", self.body.link.ccsid.0.into());
            add("headers", self.headers().map(|fields| fields_to_json(&fields)).collect());
            add("headers_base64", BASE64_STANDARD.encode(&self.whole.bytes[..header_len]).into());
        }
        object.extend(fields_to_json(&explain_structure(self.md)[1..]));
        object.into()
    }
}

fn fields_to_json(fields: &[Field]) -> Map<String, Value> {
    let key = |name| if name == "coded_char_set_id" { "ccsid" } else { name };
    fields.iter().map(|field| (key(field.name).to_owned(), field_to_json(field))).collect()
}

fn property_to_json(value: PropertyValue<'_>) -> Value {
    match value {
        PropertyValue::Null => Value::Null,
        PropertyValue::Bool(value) => value.into(),
        PropertyValue::String(_) | PropertyValue::Bytes(_) => value.to_string().into(),
        // JSON has no number for an infinity or a NaN.
        number => {
            number.to_string().parse().map_or_else(|_| number.to_string().into(), Value::Number)
        }
    }
}

/// JSON may hold DEL and the C1 controls bare, but a terminal obeys those.
pub fn json_line(value: &Value) -> Vec<u8> {
    let mut line = value.to_string();
    if line.contains(char::is_control) {
        let spell = |character: char| match character.is_control() {
            true => format!("\\u{:04x}", u32::from(character)),
            false => character.to_string(),
        };
        line = line.chars().map(spell).collect();
    }
    line.push('\n');
    line.into_bytes()
}

#[cfg(test)]
mod tests {
    use mqlet::mqi::Ccsid;
    use mqlet_core::message::Link;

    use super::*;

    fn render(style: Style, ccsid: i32, data: &[u8], is_terminal: bool) -> Vec<u8> {
        let mut md = Md::new();
        md.set_link(Link { ccsid: Ccsid(ccsid), ..Link::new(Format::STRING) });
        style.render(Name::literal("Q"), &md, data, is_terminal)
    }

    #[test]
    fn no_style_lets_a_message_command_the_terminal() {
        let plain = Style::default();
        let styles = [
            plain,
            Style { raw: true, ..plain },
            Style { body: true, ..plain },
            Style { json: true, ..plain },
            Style { verbose: true, ..plain },
        ];
        // ESC and CSI in UTF-8, in Latin-1 and in EBCDIC.
        let texts = [(1208, &b"\x1b[2J\xc2\x9b"[..]), (819, b"\x1b\x9b\x7f"), (37, b"\x27\x3b")];
        for (style, (ccsid, text)) in styles.into_iter().flat_map(|s| texts.map(|t| (s, t))) {
            let shown = String::from_utf8(render(style, ccsid, text, true)).unwrap();
            assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
        }
    }

    #[test]
    fn text_that_cannot_be_read_is_passed_on_unchanged() {
        assert_eq!(render(Style::default(), 1208, b"a\xff", false), b"a\xff\n");
        assert_eq!(render(Style::default(), 862, b"\x80", false), b"\x80\n");
    }
}
