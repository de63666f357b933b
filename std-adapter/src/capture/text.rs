//! The text format: a segment a line.

use super::{Capture, CaptureError, Connection, Segment, Side};

pub(super) fn read(file: &[u8]) -> Result<Capture, CaptureError> {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    if text.contains('\0') {
        return Err(CaptureError::Format);
    }
    let mut connections = Vec::new();
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        read_line(line.trim(), &mut connections)
            .map_err(|problem| CaptureError::Line { line: index + 1, problem })?;
    }
    Ok(Capture { connections, ..Capture::default() })
}

fn read_line(line: &str, connections: &mut Vec<Connection>) -> Result<(), String> {
    let mut characters = line.chars();
    let from = match characters.next() {
        None => return Ok(()),
        Some('#') => {
            read_comment(characters.as_str(), connections);
            return Ok(());
        }
        Some('C' | 'c') => Side::Client,
        Some('S' | 's') => Side::Server,
        Some(_) => return Err("it does not start with C, S or #".into()),
    };
    let digits: String = characters.as_str().split_whitespace().collect();
    let bytes = hex::decode(digits).map_err(|_| "the segment is not pairs of hex digits")?;
    current(connections).segments.push(Segment { from, bytes });
    Ok(())
}

fn read_comment(comment: &str, connections: &mut Vec<Connection>) {
    let is = |word: &str, expected| word.eq_ignore_ascii_case(expected);
    let mut words = comment.split_whitespace();
    match (words.next(), words.next()) {
        (Some(word), Some(number)) if is(word, "connection") && number.parse::<u64>().is_ok() => {
            connections.push(Connection::default());
        }
        (Some(word), _) if is(word, "gap") => current(connections).note_gap(),
        _ => {}
    }
}

/// A file of one connection need not announce it.
fn current(connections: &mut Vec<Connection>) -> &mut Connection {
    if connections.is_empty() {
        connections.push(Connection::default());
    }
    connections.last_mut().expect("one was just added")
}
