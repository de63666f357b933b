//! What is shown to a person: text made safe, counts and progress.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

/// Spells out what a terminal would obey or could not show. Tabs and line ends stay.
pub fn escape(bytes: &[u8]) -> Cow<'_, str> {
    let is_obeyed = |character: char| character.is_control() && !matches!(character, '\t' | '\n');
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains(is_obeyed)
    {
        return text.into();
    }
    let mut safe = String::new();
    for chunk in bytes.utf8_chunks() {
        let mut characters = chunk.valid().chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\r' if characters.peek() == Some(&'\n') => {}
                _ if is_obeyed(character) => safe.extend(character.escape_default()),
                _ => safe.push(character),
            }
        }
        let _ = write!(safe, "{}", chunk.invalid().escape_ascii());
    }
    safe.into()
}

/// `1 message was` or `2 messages were`.
pub fn messages_were(count: u64) -> String {
    match count {
        1 => "1 message was".to_owned(),
        _ => format!("{count} messages were"),
    }
}

/// A count of messages on standard error, if that is a terminal and the work takes long.
pub struct Progress {
    bar: Option<ProgressBar>,
    total: Option<u64>,
    /// `None` if it is never to be shown.
    show_at: Option<Instant>,
}

impl Progress {
    pub fn new(total: Option<u64>) -> Self {
        Self { bar: None, total, show_at: Some(Instant::now() + PROGRESS_DELAY) }
    }

    /// For work that prints on the terminal itself.
    pub fn hidden() -> Self {
        Self { bar: None, total: None, show_at: None }
    }

    pub fn set(&mut self, done: u64) {
        if self.show_at.take_if(|at| *at <= Instant::now()).is_some() {
            let (bar, template) = match self.total {
                Some(total) => (
                    ProgressBar::new(total),
                    "{wide_bar} {human_pos}/{human_len} messages, {eta} left",
                ),
                None => (ProgressBar::new_spinner(), "{spinner} {human_pos} messages in {elapsed}"),
            };
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            self.bar = Some(bar.with_style(style).with_elapsed(PROGRESS_DELAY));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(done);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_terminal_obeys_is_left() {
        let text = ["a\x1b[2J\u{9b}1m\x07\rb\r\n\té".as_bytes(), b"\x9b\xff"].concat();
        assert_eq!(escape(&text), "a\\u{1b}[2J\\u{9b}1m\\u{7}\\rb\n\té\\x9b\\xff");
    }
}
