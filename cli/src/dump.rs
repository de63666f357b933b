//! The text format of IBM's `dmpmqmsg`: for each message, an `A` line for each field of the
//! descriptor, then `X` lines of hex.
//!
//! It has no mark for the end of a message, so we write a comment with each length. A file that
//! was cut short then loads no half message.

use std::io::{Read, Write as _};

use anyhow::{Context, Result, anyhow, bail, ensure};
use mqlet::mqi::{MAX_MESSAGE_LEN, Md, Name};
use mqlet_core::layout::{FieldInfo, Kind, Structure};

use crate::lines::Lines;

/// The code of each field of the descriptor after the eyecatcher, in order.
const CODES: [&str; 28] = [
    "VER", "RPT", "MST", "EXP", "FDB", "ENC", "CCS", "FMT", "PRI", "PER", "MSI", "COI", "BOC",
    "RTQ", "RTM", "USR", "ACC", "AIX", "PAT", "PAN", "PTD", "PTT", "AOX", "GRP", "MSQ", "OFF",
    "MSF", "ORL",
];
const BYTES_A_LINE: usize = 25;
const FORMAT_COMMENT: &str = "* mqlet format = ";
const FORMAT_VERSION: &str = "1";
const LENGTH_COMMENT: &str = "* Length = ";
/// Comes before the `A` line of text that a line cannot hold, and gives the text in hex.
const EXACT_COMMENT: &str = "* Exactly = ";

fn fields() -> impl Iterator<Item = (&'static str, &'static FieldInfo)> {
    CODES.into_iter().zip(&Md::FIELDS[1..])
}

fn is_hex(code: &str, field: &FieldInfo) -> bool {
    field.kind == Kind::Bytes || matches!(code, "AIX" | "AOX")
}

pub fn heading(queue_manager: &Name, queue: &Name) -> String {
    format!("{FORMAT_COMMENT}{FORMAT_VERSION}\n* Qmgr  = {queue_manager}\n* Queue = {queue}\n\n")
}

pub fn render(md: &Md, data: &[u8]) -> Vec<u8> {
    let mut out = format!("{LENGTH_COMMENT}{}\n", data.len()).into_bytes();
    for (code, field) in fields() {
        let bytes = field.bytes(md.as_bytes());
        let value = match bytes.try_into() {
            Ok(word) if field.kind == Kind::Integer => i32::from_le_bytes(word).to_string(),
            _ if is_hex(code, field) => hex::encode_upper(bytes),
            _ => {
                let is_plain = |byte: &u8| matches!(byte, b' '..=b'~');
                if !bytes.iter().all(is_plain) {
                    let _ = writeln!(out, "{EXACT_COMMENT}{}", hex::encode_upper(bytes));
                }
                bytes
                    .iter()
                    .map(|byte| if is_plain(byte) { char::from(*byte) } else { ' ' })
                    .collect()
            }
        };
        let _ = writeln!(out, "A {code} {value}");
    }
    for piece in data.chunks(BYTES_A_LINE) {
        let _ = writeln!(out, "X {}", hex::encode_upper(piece));
    }
    out.push(b'\n');
    out
}

/// Reads the messages of a file in turn.
pub struct Reader<R> {
    lines: Lines<R>,
    draft: Draft,
}

/// The message that is being read.
#[derive(Default)]
struct Draft {
    md: Md,
    /// A bit for each of [`CODES`] that has come.
    given: u32,
    data: Option<Vec<u8>>,
    length: Option<usize>,
    exact: Option<Vec<u8>>,
}

impl<R: Read> Reader<R> {
    pub fn new(file: R) -> Self {
        Self { lines: Lines::new(file, 2 * MAX_MESSAGE_LEN as usize + 2), draft: Draft::default() }
    }

    pub fn next(&mut self) -> Result<Option<(Md, Vec<u8>)>> {
        while let Some(line) = self.lines.next()? {
            let message = self.read(line.trim_ascii());
            if let Some(message) =
                message.with_context(|| format!("line {}", self.lines.number()))?
            {
                return Ok(Some(message));
            }
        }
        self.draft.finish().context("the file is cut short")
    }

    /// Takes one line, and gives the message that it ends. Blank lines mean nothing, so that
    /// an editor's cannot cut a message in two.
    fn read(&mut self, line: &[u8]) -> Result<Option<(Md, Vec<u8>)>> {
        ensure!(!line.contains(&b'\r'), "lines end in CR alone: save the file with LF or CRLF");
        let draft = &mut self.draft;
        let (kind, rest) = first_word(line);
        match kind.to_ascii_uppercase()[..] {
            [] => Ok(None),
            [b'*', ..] => draft.comment(&String::from_utf8_lossy(line)),
            [b'N'] => draft.finish(),
            [b'A'] => {
                let (code, value) = first_word(rest);
                let is_named = |known: &&str| known.as_bytes().eq_ignore_ascii_case(code);
                let index = CODES.iter().position(is_named).with_context(|| {
                    format!("{} is not the code of a descriptor field", code.escape_ascii())
                })?;
                let is_next = draft.data.is_some() || draft.given & 1 << index != 0;
                let finished = if is_next { draft.finish()? } else { None };
                draft
                    .set(index, value)
                    .with_context(|| format!("the value of {}", CODES[index]))?;
                Ok(finished)
            }
            [b'X'] => {
                // Some files show the same bytes as text, in angle brackets.
                let digits = rest.iter().take_while(|&&byte| byte != b'<');
                let digits: Vec<u8> = digits.copied().filter(|byte| *byte != b' ').collect();
                draft.append(&from_hex(&digits)?).map(|()| None)
            }
            [b'S'] => match rest.trim_ascii_start() {
                [b'"', text @ .., b'"'] if !text.contains(&b'"') => {
                    draft.append(text).map(|()| None)
                }
                _ => bail!("the text is not in one pair of quotes: save the queue as hex"),
            },
            _ => bail!("it does not start with A, X, S, N or *, as the lines of a saved queue do"),
        }
    }
}

impl Draft {
    fn comment(&mut self, comment: &str) -> Result<Option<(Md, Vec<u8>)>> {
        if let Some(version) = comment.strip_prefix(FORMAT_COMMENT) {
            ensure!(version == FORMAT_VERSION, "the file was saved by a newer mqlet");
        } else if let Some(digits) = comment.strip_prefix(EXACT_COMMENT) {
            self.exact = Some(from_hex(digits.as_bytes())?);
        } else if let Some(length) = comment.strip_prefix(LENGTH_COMMENT) {
            let finished = self.finish()?;
            self.length = Some(length.parse().context("the length is not a number")?);
            return Ok(finished);
        }
        Ok(None)
    }

    fn set(&mut self, index: usize, value: &[u8]) -> Result<()> {
        let field = &Md::FIELDS[index + 1];
        let bytes = match self.exact.take() {
            Some(bytes) => bytes,
            None if field.kind == Kind::Integer => {
                let number = String::from_utf8_lossy(value).trim().parse::<i32>();
                number.map_err(|_| anyhow!("it is not a whole number"))?.to_le_bytes().to_vec()
            }
            None if is_hex(CODES[index], field) => from_hex(value.trim_ascii())?,
            None => value.to_vec(),
        };
        ensure!(bytes.len() <= field.size, "it is longer than {} bytes", field.size);
        let place = &mut self.md.as_bytes_mut()[field.offset..][..field.size];
        place.fill(if field.kind == Kind::Text { b' ' } else { 0 });
        place[..bytes.len()].copy_from_slice(&bytes);
        self.given |= 1 << index;
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let data = self.data.get_or_insert_default();
        let fits = data.len() + bytes.len() <= MAX_MESSAGE_LEN as usize;
        ensure!(fits, "the message is longer than {MAX_MESSAGE_LEN} bytes");
        data.extend_from_slice(bytes);
        Ok(())
    }

    fn finish(&mut self) -> Result<Option<(Md, Vec<u8>)>> {
        let Self { md, given, data, length, .. } = std::mem::take(self);
        if let Some(stated) = length {
            ensure!(
                given.count_ones() as usize == CODES.len(),
                "a message lacks some of its A lines"
            );
            let found = data.as_ref().map_or(0, Vec::len);
            ensure!(
                found == stated,
                "a message has {found} bytes, but its Length line says {stated}"
            );
        }
        Ok((given != 0 || data.is_some()).then(|| (md, data.unwrap_or_default())))
    }
}

/// Splits at the first blank, which belongs to neither part.
fn first_word(line: &[u8]) -> (&[u8], &[u8]) {
    match line.iter().position(u8::is_ascii_whitespace) {
        Some(blank) => (&line[..blank], &line[blank + 1..]),
        None => (line, &[]),
    }
}

fn from_hex(digits: &[u8]) -> Result<Vec<u8>> {
    hex::decode(digits).map_err(|_| anyhow!("it is not pairs of hex digits"))
}

#[cfg(test)]
mod tests {
    use mqlet::mqi::{Ccsid, Format, Id};
    use mqlet_core::layout::Text;

    use super::*;

    fn read(file: &[u8]) -> Result<Vec<(Md, Vec<u8>)>> {
        let mut reader = Reader::new(file);
        std::iter::from_fn(|| reader.next().transpose()).collect()
    }

    #[test]
    fn each_code_names_the_field_that_ibm_documents() {
        let name = |wanted| fields().find(|(code, _)| *code == wanted).unwrap().1.name;
        assert_eq!(Md::FIELDS.len(), CODES.len() + 1);
        assert_eq!(
            ["VER", "CCS", "COI", "RTM", "AIX", "AOX", "MSF", "ORL"].map(name).join(" "),
            "version coded_char_set_id correl_id reply_to_q_mgr appl_identity_data \
             appl_origin_data msg_flags original_length"
        );
    }

    #[test]
    fn a_file_from_dmpmqmsg_is_read_as_people_save_it() {
        let file = "* Queue = Q\r\n\r\nA VER 2\r\nA CCS 819\r\na fmt MQSTR   \r\nA RTQ\r\n\
                    A COI 0A0b\r\nX 6865 <he>\r\n\r\nS \"llo\"\r\n\r\nA VER 1\r\nA VER 1\r\nX 00";
        let [(md, hello), (_, empty), (_, zero)] = &read(file.as_bytes()).unwrap()[..] else {
            panic!("three messages");
        };
        assert_eq!((md.format(), md.coded_char_set_id()), (Format::STRING, Ccsid(819)));
        assert_eq!(md.correl_id(), Id::new(&[10, 11]).unwrap());
        assert_eq!([&hello[..], empty, zero], [&b"hello"[..], b"", b"\0"]);
    }

    #[test]
    fn any_descriptor_comes_back_and_no_cut_gives_a_part_of_a_message() {
        let mut md = Md::new();
        md.set_version(2).set_put_appl_name(Text::from_field(b" a\nX 41\x1b\xe9"));
        let messages = [(md.clone(), vec![7; 60]), (md, vec![])];
        let file = messages.iter().flat_map(|(md, data)| render(md, data)).collect::<Vec<_>>();
        assert_eq!(read(&file).unwrap(), messages);
        for cut in 0..file.len() {
            if let Ok(found) = read(&file[..cut]) {
                assert!(messages.starts_with(&found), "cut at {cut}");
            }
        }
    }
}
