//! The values of options.

use std::time::Duration;

use mqlet::mqi::{Id, Name};

pub fn name(text: &str) -> Result<Name, String> {
    match Name::name(text) {
        Ok(name) if name.is_blank() => Err("it is blank".into()),
        Ok(name) => Ok(name),
        Err(error) => Err(format!("{error}; a name has up to 48 letters, digits and . / _ %")),
    }
}

/// JMS shows an id with `ID:` in front.
pub fn id(text: &str) -> Result<Id, String> {
    let digits = text.strip_prefix("ID:").or(text.strip_prefix("0x")).unwrap_or(text);
    digits.parse::<Id>().map_err(|error| error.to_string())
}

/// An id to look for. MQ takes one of zeros, such as an unset shell variable gives, for "any".
pub fn wanted_id(text: &str) -> Result<Id, String> {
    Some(id(text)?).filter(|id| !id.is_none()).ok_or("an empty id would match every message".into())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    seconds.ok_or("it is not a number of seconds, such as 30 or 0.5".into())
}

pub fn wait(text: &str) -> Result<Duration, String> {
    if text.eq_ignore_ascii_case("forever") { Ok(Duration::MAX) } else { seconds(text) }
}

pub fn lifetime(text: &str) -> Result<Duration, String> {
    let range = Duration::from_millis(100)..=Duration::from_millis(99_999_999_900);
    let lifetime = Some(seconds(text)?).filter(|lifetime| range.contains(lifetime));
    lifetime.ok_or("it is not between 0.1 and 99999999.9 seconds".into())
}
