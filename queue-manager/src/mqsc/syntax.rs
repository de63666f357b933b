//! Reads one command as a row of keywords, each with its values in parentheses or without any.

use std::collections::BTreeSet;

use super::Remark;
use super::lines::{Joined, LONGEST_COMMAND};

/// IBM's abbreviations are a fixed list, not any prefix.
const SYNONYMS: &[(&str, &str)] = &[
    ("ALT", "ALTER"),
    ("CHL", "CHANNEL"),
    ("DEF", "DEFINE"),
    ("DIS", "DISPLAY"),
    ("LSTR", "LISTENER"),
    ("NL", "NAMELIST"),
    ("PRO", "PROCESS"),
    ("Q", "QUEUE"),
    ("QA", "QALIAS"),
    ("QL", "QLOCAL"),
    ("QM", "QMODEL"),
    ("QR", "QREMOTE"),
    ("QS", "QSTATUS"),
    ("REF", "REFRESH"),
    ("SEC", "SECURITY"),
    ("STA", "START"),
    ("TARGQ", "TARGET"),
];

/// `KEYWORD` or `KEYWORD(values)`.
#[derive(Clone, Debug)]
pub(super) struct Word {
    pub line: usize,
    /// In upper case, and in full.
    pub keyword: String,
    /// Without their quotes; in upper case if they had none.
    pub values: Option<Vec<String>>,
}

impl Word {
    pub fn error(&self, cause: impl std::fmt::Display) -> Remark {
        Remark::new(self.line, format_args!("{} {cause}", self.keyword))
    }

    pub fn list(&self) -> Result<&[String], Remark> {
        self.values.as_deref().ok_or_else(|| self.error("needs a value in parentheses"))
    }

    pub fn value(&self) -> Result<&str, Remark> {
        match self.list()? {
            [value] => Ok(value.trim_end_matches(' ')),
            [] => Err(self.error("has empty parentheses; a blank value is written ' '")),
            _ => Err(self.error("takes one value; text with blanks or commas needs quotes")),
        }
    }

    pub fn has_value(&self, wanted: &[&str]) -> bool {
        self.value().is_ok_and(|value| wanted.iter().any(|word| word.eq_ignore_ascii_case(value)))
    }

    pub fn no_value(&self) -> Result<(), Remark> {
        self.values.as_ref().map_or(Ok(()), |_| Err(self.error("takes no value")))
    }
}

/// The words after a command's verb and object. Whoever understands one takes it out.
#[derive(Clone, Debug)]
pub(super) struct Parameters(pub Vec<Word>);

impl Parameters {
    pub fn get(&self, keyword: &str) -> Option<&Word> {
        self.0.iter().find(|word| word.keyword == keyword)
    }

    pub fn take(&mut self, keyword: &str) -> Option<Word> {
        let index = self.0.iter().position(|word| word.keyword == keyword)?;
        Some(self.0.remove(index))
    }

    /// Takes a keyword such as `REPLACE`, or its opposite, and tells whether it was the first.
    pub fn take_switch(&mut self, keyword: &str) -> Result<bool, Remark> {
        match (self.take(keyword), self.take(&format!("NO{keyword}"))) {
            (Some(_), Some(no)) => Err(no.error(format_args!("contradicts {keyword}"))),
            (Some(yes), None) => yes.no_value().map(|()| true),
            (None, Some(no)) => no.no_value().map(|()| false),
            (None, None) => Ok(false),
        }
    }

    pub fn take_value(&mut self, keyword: &str) -> Result<Option<String>, Remark> {
        self.take(keyword).map(|word| word.value().map(str::to_owned)).transpose()
    }

    /// Takes a keyword whose value must be one of `choices`.
    pub fn take_choice(
        &mut self,
        keyword: &str,
        choices: &[&'static str],
    ) -> Result<Option<&'static str>, Remark> {
        let Some(word) = self.take(keyword) else { return Ok(None) };
        let choice = choices.iter().copied().find(|choice| word.has_value(&[choice]));
        choice.map(Some).ok_or_else(|| word.error(format_args!("takes {}", choices.join(" or "))))
    }

    /// Takes a keyword whose value is `YES` or `NO`.
    pub fn take_answer(&mut self, keyword: &str) -> Result<Option<bool>, Remark> {
        Ok(self.take_choice(keyword, &["YES", "NO"])?.map(|answer| answer == "YES"))
    }

    /// Refuses whatever was not taken.
    pub fn finish(&self) -> Result<(), Remark> {
        self.0.first().map_or(Ok(()), |word| Err(word.error("is not a parameter of this command")))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub verb: Word,
    /// Only `END` and its like have none.
    pub object: Option<Word>,
    pub parameters: Parameters,
}

/// An error never repeats a value, which might be a password.
pub(super) fn parse(joined: &Joined) -> Result<Statement, Remark> {
    let mut scanner = Scanner { joined, rest: &joined.text };
    if joined.text.len() > LONGEST_COMMAND {
        return Err(scanner.error(format_args!("a command has at most {LONGEST_COMMAND} bytes")));
    }
    if let Some(offset) = joined.text.find(['\0', char::REPLACEMENT_CHARACTER]) {
        return Err(Remark::new(joined.line_at(offset), "this is not text in UTF-8"));
    }
    let Some(verb) = scanner.word()? else { return Err(scanner.error("a command is expected")) };
    let object = scanner.word()?;
    let (mut parameters, mut seen) = (Vec::new(), BTreeSet::new());
    while let Some(word) = scanner.word()? {
        let may_repeat = ["PRINCIPAL", "GROUP"].contains(&word.keyword.as_str());
        if !seen.insert(word.keyword.clone()) && !may_repeat {
            return Err(word.error("is given twice"));
        }
        parameters.push(word);
    }
    if joined.is_cut_short && !scanner.rest.starts_with(';') {
        return Err(scanner.error("the script ends after a continuation sign"));
    }
    Ok(Statement { verb, object, parameters: Parameters(parameters) })
}

struct Scanner<'a> {
    joined: &'a Joined,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn line(&self) -> usize {
        self.joined.line_at(self.joined.text.len() - self.rest.len())
    }

    fn error(&self, cause: impl std::fmt::Display) -> Remark {
        Remark::new(self.line(), cause)
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn take(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> Result<Option<Word>, Remark> {
        self.take_while(is_separator);
        match self.rest.chars().next() {
            None => return Ok(None),
            Some(';') if self.rest[1..].trim().is_empty() => return Ok(None),
            Some(';') => return Err(self.error("each command needs a line of its own")),
            Some('#' | '/') => return Err(self.error("a comment starts with * in column 1")),
            Some('*') => {
                return Err(self.error("a comment needs a line of its own, with * in column 1"));
            }
            Some('+' | '-') => return Err(self.error("a continuation sign must end its line")),
            Some(first) if !first.is_ascii_alphabetic() => {
                return Err(self.error(format_args!("a keyword is expected, not {first:?}")));
            }
            Some(_) => {}
        }
        let line = self.line();
        let mut keyword = self.take_while(|c| c.is_ascii_alphanumeric()).to_ascii_uppercase();
        if let Some((_, full)) = SYNONYMS.iter().find(|(short, _)| *short == keyword) {
            keyword = (*full).to_owned();
        }
        self.take_while(char::is_whitespace);
        let values = self.take('(').then(|| self.values()).transpose();
        let values =
            values.map_err(|cause| Remark::new(line, format_args!("{keyword} {cause}")))?;
        Ok(Some(Word { line, keyword, values }))
    }

    fn values(&mut self) -> Result<Vec<String>, &'static str> {
        let mut values = Vec::new();
        loop {
            self.take_while(is_separator);
            values.push(match self.rest.chars().next() {
                None => return Err("lacks its closing parenthesis"),
                Some(')') if self.take(')') => return Ok(values),
                Some('\'') => self.quoted().ok_or("lacks its closing quote")?,
                Some('(') => return Err("lacks its closing parenthesis, or needs quotes"),
                Some('"' | '‘' | '’' | '“' | '”') => {
                    return Err("needs plain single quotes");
                }
                Some(_) => {
                    self.take_while(|c| !is_separator(c) && !"()'".contains(c)).to_ascii_uppercase()
                }
            });
        }
    }

    /// Within quotes, two quotes stand for one.
    fn quoted(&mut self) -> Option<String> {
        let mut pieces = Vec::new();
        while self.take('\'') {
            pieces.push(self.take_while(|c| c != '\''));
            self.take('\'').then_some(())?;
        }
        Some(pieces.join("'"))
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}
