//! Lines of input, as people save them.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Result, ensure};

/// Enough for a large batch in one read.
const BUFFER_LEN: usize = 256 << 10;

pub struct Lines<R> {
    reader: BufReader<R>,
    limit: usize,
    number: u64,
}

impl<R: Read> Lines<R> {
    /// Lines of more than `limit` bytes are refused.
    pub fn new(reader: R, limit: usize) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_LEN, reader), limit, number: 0 }
    }

    /// The next line, without LF or CRLF, and the first without a byte order mark.
    pub fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        let longest = self.limit + "\u{feff}\r\n".len();
        self.reader.by_ref().take(longest as u64).read_until(b'\n', &mut line)?;
        if self.number == 0 {
            let is_utf16 = matches!(line[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
            ensure!(!is_utf16, "the input is UTF-16: save it as UTF-8");
            line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).to_vec();
        }
        if line.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        if line.pop_if(|end| *end == b'\n').is_some() {
            line.pop_if(|end| *end == b'\r');
        } else if self.number == 1 {
            // Otherwise the whole file would pass for one line.
            ensure!(!line.contains(&b'\r'), "lines end in CR alone: save the file with LF or CRLF");
        }
        ensure!(
            line.len() <= self.limit,
            "line {} is longer than {} bytes",
            self.number,
            self.limit
        );
        Ok(Some(line))
    }

    /// The number of the last line, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the next line can be had without waiting for input.
    pub fn has_next_at_hand(&self) -> bool {
        self.reader.buffer().contains(&b'\n')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(input: &str, limit: usize) -> Result<Vec<String>> {
        let mut lines = Lines::new(input.as_bytes(), limit);
        let each = std::iter::from_fn(|| lines.next().transpose());
        each.map(|line| Ok(String::from_utf8(line?)?)).collect()
    }

    #[test]
    fn line_ends_and_the_byte_order_mark_are_not_data() {
        assert_eq!(all("\u{feff}a\r\n\r\n b\r \nc", 9).unwrap(), ["a", "", " b\r ", "c"]);
        assert!(all("\u{feff}", 9).unwrap().is_empty());
        assert!(all("a\rb\r", 9).unwrap_err().to_string().contains("CR alone"));
    }

    #[test]
    fn a_line_past_the_limit_is_refused_and_never_cut() {
        assert_eq!(all("\u{feff}abc\r\n", 3).unwrap(), ["abc"]);
        let error = all("abc\nabcdefghijklmnop\n", 3).unwrap_err();
        assert_eq!(error.to_string(), "line 2 is longer than 3 bytes");
    }
}
