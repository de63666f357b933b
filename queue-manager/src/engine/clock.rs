//! The time, as the driver tells it.

use mqlet_core::layout::Text;
use time::OffsetDateTime;

/// Milliseconds since the start of 1970, in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(pub u64);

impl Timestamp {
    pub(super) fn after(self, milliseconds: u64) -> Self {
        Self(self.0.saturating_add(milliseconds))
    }

    fn civil(self) -> OffsetDateTime {
        OffsetDateTime::from_unix_timestamp_nanos(i128::from(self.0) * 1_000_000)
            .unwrap_or(OffsetDateTime::UNIX_EPOCH)
    }

    /// The date and the time as attributes have them: `YYYY-MM-DD` and `HH.MM.SS`.
    pub(super) fn attribute_texts(self) -> (String, String) {
        let civil = self.civil();
        let ((year, month, day), (hour, minute, second)) =
            (civil.to_calendar_date(), civil.to_hms());
        let date = format!("{year:04}-{:02}-{day:02}", u8::from(month));
        (date, format!("{hour:02}.{minute:02}.{second:02}"))
    }
}

/// The time, and its text for a descriptor, which is too costly to make for each put.
pub(super) struct Clock {
    pub now: Timestamp,
    pub put_date: Text<8>,
    pub put_time: Text<8>,
}

impl Clock {
    pub fn new(now: Timestamp) -> Self {
        let (date, time) = now.attribute_texts();
        let time = format!("{}{:02}", time.replace('.', ""), now.0 % 1000 / 10);
        Self {
            now,
            put_date: Text::from_field(date.replace('-', "").as_bytes()),
            put_time: Text::from_field(time.as_bytes()),
        }
    }

    pub fn set(&mut self, now: Timestamp) {
        if now.0 / 10 != self.now.0 / 10 {
            *self = Self::new(now);
        }
        self.now = now;
    }
}
