//! What a get or a put may ask for beyond the defaults.

use std::time::Duration;

use mqlet_core::mqi::{
    Ccsid, GetOptions, Gmo, Id, MAX_MESSAGE_LEN, MatchOptions, Md, PutOptions, UNLIMITED,
};

use crate::Queue;

/// Which message to get, and how. The default takes the next one and does not wait.
///
/// ```
/// # use std::time::Duration;
/// # let id = mqlet::Id::NONE;
/// let get = mqlet::Get::new().correl_id(id).wait(Duration::from_secs(5));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Get {
    pub(crate) md: Md,
    pub(crate) gmo: Gmo,
    pub(crate) limit: usize,
}

impl Get {
    /// The default.
    pub fn new() -> Self {
        let (mut md, mut gmo) = (Md::new(), Gmo::new());
        md.set_version(2);
        gmo.set_version(3)
            .set_match_options(MatchOptions::NONE)
            .set_options(GetOptions::FAIL_IF_QUIESCING | GetOptions::PROPERTIES_FORCE_MQRFH2);
        Self { md, gmo, limit: MAX_MESSAGE_LEN as usize }
    }

    /// Waits this long for a message. A wait of more than 24 days has no end.
    pub fn wait(mut self, wait: Duration) -> Self {
        let millis = wait.as_nanos().div_ceil(1_000_000);
        self.gmo.set_wait_interval(millis.try_into().unwrap_or(UNLIMITED));
        self.options(GetOptions::WAIT)
    }

    /// Waits until there is a message.
    pub fn wait_forever(self) -> Self {
        self.wait(Duration::MAX)
    }

    /// Only the message with this id.
    pub fn msg_id(mut self, id: Id) -> Self {
        self.md.set_msg_id(id);
        self.matching(MatchOptions::MATCH_MSG_ID)
    }

    /// Only a message with this correlation id.
    pub fn correl_id(mut self, id: Id) -> Self {
        self.md.set_correl_id(id);
        self.matching(MatchOptions::MATCH_CORREL_ID)
    }

    /// Only a message of this group.
    pub fn group_id(mut self, id: Id) -> Self {
        self.md.set_group_id(id);
        self.matching(MatchOptions::MATCH_GROUP_ID)
    }

    /// Only a message at this place in its group, from 1.
    pub fn sequence_number(mut self, number: i32) -> Self {
        self.md.set_msg_seq_number(number);
        self.matching(MatchOptions::MATCH_MSG_SEQ_NUMBER)
    }

    /// Only a segment that starts at this offset in its message.
    pub fn offset(mut self, offset: i32) -> Self {
        self.md.set_offset(offset);
        self.matching(MatchOptions::MATCH_OFFSET)
    }

    /// Reads the first message, leaves it on the queue, and puts the handle's cursor on it.
    pub fn browse_first(self) -> Self {
        self.options(GetOptions::BROWSE_FIRST)
    }

    /// Reads the message after the cursor, leaves it on the queue, and puts the cursor on it.
    pub fn browse_next(self) -> Self {
        self.options(GetOptions::BROWSE_NEXT)
    }

    /// Reads the message under the cursor again.
    pub fn browse_again(self) -> Self {
        self.options(GetOptions::BROWSE_MSG_UNDER_CURSOR)
    }

    /// Takes the message under the cursor.
    pub fn under_cursor(self) -> Self {
        self.options(GetOptions::MSG_UNDER_CURSOR)
    }

    /// Hides the browsed message from other handles until the cursor moves on.
    pub fn lock(self) -> Self {
        self.options(GetOptions::LOCK)
    }

    /// Takes groups in order, each only once all of it has arrived, with segments joined.
    pub fn whole_groups(self) -> Self {
        self.options(GetOptions::LOGICAL_ORDER | GetOptions::ALL_MSGS_AVAILABLE).join_segments()
    }

    /// Has the queue manager join a message's segments.
    pub fn join_segments(self) -> Self {
        self.options(GetOptions::COMPLETE_MSG)
    }

    /// Has the queue manager convert the message. One that it cannot convert arrives unchanged,
    /// with a [warning](crate::Message::warning). [`Message::text`](crate::Message::text) needs no
    /// conversion.
    pub fn convert(mut self, ccsid: Ccsid) -> Self {
        self.md.set_coded_char_set_id(ccsid);
        self.options(GetOptions::CONVERT)
    }

    /// Leaves a message of more than `bytes` on the queue, and fails with 2080. The default is the
    /// channel's limit.
    pub fn limit(self, bytes: usize) -> Self {
        Self { limit: bytes, ..self }
    }

    /// Takes a message of more than `bytes` all the same, with warning 2079. The rest is lost.
    pub fn truncate(self, bytes: usize) -> Self {
        self.limit(bytes).options(GetOptions::ACCEPT_TRUNCATED_MSG)
    }

    /// Adds any other options of MQGET.
    pub fn options(mut self, options: GetOptions) -> Self {
        let mut all = self.gmo.options();
        let other_ways = GetOptions::NO_PROPERTIES | GetOptions::PROPERTIES_COMPATIBILITY;
        if options.intersects(other_ways) {
            all -= GetOptions::PROPERTIES_FORCE_MQRFH2;
        }
        self.gmo.set_options(all | options);
        self
    }

    fn matching(mut self, option: MatchOptions) -> Self {
        self.gmo.set_match_options(self.gmo.match_options() | option);
        self
    }

    /// Whether it asks for a message like this one. An id of zeros matches any.
    pub(crate) fn selects(&self, md: &Md) -> bool {
        let same = |asked: Id, id: Id| asked.is_none() || asked == id;
        let asked = &self.md;
        [
            (MatchOptions::MATCH_MSG_ID, same(asked.msg_id(), md.msg_id())),
            (MatchOptions::MATCH_CORREL_ID, same(asked.correl_id(), md.correl_id())),
            (MatchOptions::MATCH_GROUP_ID, same(asked.group_id(), md.group_id())),
            (MatchOptions::MATCH_MSG_SEQ_NUMBER, asked.msg_seq_number() == md.msg_seq_number()),
            (MatchOptions::MATCH_OFFSET, asked.offset() == md.offset()),
        ]
        .iter()
        .all(|&(option, is_met)| is_met || !self.gmo.match_options().contains(option))
    }
}

impl Default for Get {
    fn default() -> Self {
        Self::new()
    }
}

/// How to put a message. The default waits for the queue manager's answer.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Put<'a> {
    pub(crate) options: PutOptions,
    pub(crate) context: Option<&'a Queue>,
    pub(crate) is_last_in_group: Option<bool>,
}

impl<'a> Put<'a> {
    /// The default.
    pub fn new() -> Self {
        Self { options: PutOptions::FAIL_IF_QUIESCING, context: None, is_last_in_group: None }
    }

    /// Does not wait for an answer, and so learns no message id. In a transaction, the commit fails
    /// if the put did; for a non-persistent message, `put_status` tells. A persistent message
    /// outside a transaction waits all the same.
    pub fn asynchronous(self) -> Self {
        self.options(PutOptions::ASYNC_RESPONSE)
    }

    /// Adds the message to the group that the handle is writing, or starts one.
    pub fn in_group(self) -> Self {
        Self { is_last_in_group: Some(false), ..self }.options(PutOptions::LOGICAL_ORDER)
    }

    /// Ends the handle's group with the message.
    pub fn last_in_group(self) -> Self {
        Self { is_last_in_group: Some(true), ..self }.options(PutOptions::LOGICAL_ORDER)
    }

    /// Keeps the sender and origin of the last message got from `source`. Open both queues with
    /// [`Access::PASS_CONTEXT`](crate::Access::PASS_CONTEXT).
    pub fn pass_context(self, source: &'a Queue) -> Self {
        Self { context: Some(source), ..self }.options(PutOptions::PASS_ALL_CONTEXT)
    }

    /// Adds any other options of MQPUT.
    pub fn options(self, options: PutOptions) -> Self {
        Self { options: self.options | options, ..self }
    }
}

impl Default for Put<'_> {
    fn default() -> Self {
        Self::new()
    }
}
