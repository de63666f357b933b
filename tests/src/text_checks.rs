//! What must hold for any text given as a name, an id, a code or a selector. A fuzz target and a
//! seeded test share these.

use std::fmt::{Debug, Display};

use mqlet_core::layout::{Secret, Text};
use mqlet_core::mqi::{ApplType, Format, Id, Name, Od, OpenOptions, Reason};
use mqlet_qmgr::engine::{Config, Engine, Timestamp};
use mqlet_qmgr::objects::APP_USER;
use mqlet_qmgr::store::NoStore;

/// Starting inputs for [`fields`].
pub const SEEDS: &[&str] =
    &["DEV.QUEUE.1 ", "414d51ff", "mqrc_q_full", "MQSTR", "JMSCorrelationID = 'it''s'"];

/// What is taken is shown as it was given, and nothing shown holds a control character.
pub fn fields(input: &[u8]) {
    let from_peer = Name::from_field(input);
    assert_plain(from_peer);
    assert_eq!(format!("{:?}", Secret(from_peer)), "(hidden)");
    assert_plain_result(Id::new(input).inspect(|id| assert!(id.0.starts_with(input))));

    let Ok(text) = str::from_utf8(input) else { return };
    assert_plain_result(text.parse::<Name>().inspect(|name| assert_eq!(*name, text)));
    assert_plain_result(Name::name(text).inspect(|name| assert_eq!(*name, from_peer)));
    assert_plain_result(text.parse::<Format>().inspect(|format| assert_eq!(**format, text)));
    let digits = text.to_ascii_lowercase();
    let is_same = |id: &Id| assert_eq!(id.to_string(), format!("{digits:0<48}"));
    assert_plain_result(text.parse::<Id>().inspect(is_same));
    if let Some(reason) = Reason::from_name(text) {
        assert_eq!(Reason::from_name(reason.name().unwrap()), Some(reason));
    }
    if text.contains('=') {
        selector(text);
    }
}

/// A selector is refused unless it compares the correlation id with one string.
fn selector(text: &str) {
    let mut engine = Engine::start(Config::new(1), NoStore, Timestamp(0)).unwrap();
    let (id, mut od) = (engine.connect_as(APP_USER, Text::BLANK, ApplType::JAVA), Od::new());
    od.set_object_name(Name::literal("DEV.QUEUE.1"));
    match engine.open_with_selector(id, &mut od, OpenOptions::INPUT_SHARED, text.as_bytes()) {
        Ok(_) => {
            let unquoted: String = text.split('\'').step_by(2).collect();
            assert_eq!(unquoted.replace(char::is_whitespace, ""), "JMSCorrelationID=");
            assert!(text.matches('\'').count().is_multiple_of(2));
        }
        Err(reason) => assert_eq!(reason, Reason::SELECTION_NOT_AVAILABLE),
    }
}

fn assert_plain(value: impl Debug + Display) {
    assert!(!format!("{value} {value:?}").contains(char::is_control));
}

fn assert_plain_result(result: Result<impl Debug + Display, impl Debug + Display>) {
    result.map_or_else(assert_plain, assert_plain);
}
