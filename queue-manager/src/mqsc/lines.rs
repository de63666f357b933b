//! Cuts a script into commands: comments, blank lines and continuations.

/// The longest command, in bytes once its lines are joined. It is IBM's limit too.
pub(super) const LONGEST_COMMAND: usize = 32_768;

/// The text of one command.
#[derive(Debug, Default)]
pub(super) struct Joined {
    pub text: String,
    /// Where in `text` each of its lines starts, and that line's number.
    starts: Vec<(usize, usize)>,
    /// Whether the script ended where a continuation was promised.
    pub is_cut_short: bool,
}

impl Joined {
    /// The number of the line that holds this byte of the text.
    pub fn line_at(&self, offset: usize) -> usize {
        let following = self.starts.partition_point(|&(start, _)| start <= offset);
        self.starts[following.saturating_sub(1)].1
    }
}

pub(super) fn commands(script: &str) -> impl Iterator<Item = Joined> {
    // An asterisk makes a comment only in column 1, and does so within a command too.
    let mut lines = (1..)
        .zip(script.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r')))
        // Files that were joined keep their byte order marks.
        .map(|(number, line)| (number, line.trim_start_matches('\u{feff}').trim_end()))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('*'));
    std::iter::from_fn(move || {
        // No command starts with an asterisk, so there an indented one is a comment as well.
        let (mut number, mut line) = lines.find(|(_, line)| !line.trim_start().starts_with('*'))?;
        let mut joined = Joined::default();
        loop {
            joined.starts.push((joined.text.len(), number));
            let continued = line.strip_suffix(['+', '-']);
            joined.text.push_str(continued.unwrap_or(line));
            if continued.is_none() {
                return Some(joined);
            }
            let Some((next_number, next)) = lines.next() else {
                return Some(Joined { is_cut_short: true, ..joined });
            };
            (number, line) =
                (next_number, if line.ends_with('+') { next.trim_start() } else { next });
        }
    })
}
