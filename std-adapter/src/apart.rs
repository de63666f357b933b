//! A get whose buffer has room for a message's data, but not for its properties.
//!
//! A queue manager counts the two together, and a message that it has handed over cannot go back.
//! So a get asks for more than the buffer holds only once it knows that the rest is properties.

use mqlet_core::client::{self, Cause, Reply, Sink};
use mqlet_core::mqi::{GetOptions, Gmo, MAX_MESSAGE_LEN, MatchOptions, Md, Reason};

use crate::{Buffer, Message, Mqi, Queue, QueueSet, Result};

/// Where a get takes its message from.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// One queue.
    Queue(&'a Queue),
    /// Whichever of several has one.
    Set(&'a QueueSet),
}

/// How often a get starts again because the message that it had measured is gone.
const MOST_TRIES: u32 = 16;

/// What one get brought.
struct Got {
    md: Md,
    gmo: Gmo,
    /// With the warning 2080, the message is still on its queue and `bytes` is only its start.
    reply: Reply,
    bytes: Vec<u8>,
}

impl Mqi<'_> {
    /// MQGET with `MQGMO_PROPERTIES_IN_HANDLE`. `data`, `md` and every length are those of the
    /// message without its properties, which are in the whole message that is returned too.
    /// Properties that cannot be read stay in the data, with a warning.
    pub fn get_apart(
        &mut self,
        origin: Origin<'_>,
        md: &mut Md,
        gmo: &mut Gmo,
        mut data: impl Sink,
    ) -> Result<(Reply, Message)> {
        let (asked, room) = (gmo.options(), data.capacity().min(MAX_MESSAGE_LEN as usize));
        let mut first = gmo.clone();
        first.set_version(gmo.version().max(3)).set_options(
            (asked - GetOptions::PROPERTIES_IN_HANDLE) | GetOptions::PROPERTIES_FORCE_MQRFH2,
        );
        let limit =
            if asked.contains(GetOptions::ACCEPT_TRUNCATED_MSG) { usize::MAX } else { room };
        let mut tries = 0;
        let got = loop {
            let got = self.get_once(origin, md, &first, limit)?;
            tries += 1;
            match self.make_room(origin, (md, &first), &got, room) {
                // Somebody else has taken it meanwhile.
                Err(error) if error.reason() == Reason::NO_MSG_AVAILABLE && tries < MOST_TRIES => {}
                // The program can still get it, with a buffer for all of it.
                Err(error) if error.cause() == Cause::Refused => break got,
                result => break result?.unwrap_or(got),
            }
        };
        let (is_left, mut warning) = (got.is_left(), got.reply.warning);
        let whole = Message::from_parts(got.md.clone(), got.padded());
        let rest = got.without_properties(&whole).unwrap_or_else(|error| {
            warning = if is_left { warning } else { error.reason() };
            Message::from_parts(got.md.clone(), whole.data())
        });
        let (bytes, hidden) = (rest.data(), whole.full_len() - rest.full_len());
        let (length, count) =
            (got.reply.length - hidden, got.bytes.len().saturating_sub(hidden).min(room));
        let mut written = 0;
        while written < count {
            let space = data.space(written, count);
            let piece = space.len().min(count - written);
            space[..piece].copy_from_slice(&bytes[written..][..piece]);
            written += if piece == 0 { count } else { piece };
        }
        *md = rest.descriptor().clone();
        gmo.set_resolved_q_name(got.gmo.resolved_q_name())
            .set_group_status(got.gmo.group_status())
            .set_segment_status(got.gmo.segment_status())
            .set_segmentation(got.gmo.segmentation())
            .set_msg_token(got.gmo.msg_token())
            .set_returned_length(count as i32);
        if is_left {
            let needed = if length > room { length } else { got.reply.length } as u32;
            let cause = Cause::BufferTooShort { needed };
            return Err(client::Error::not_done(warning, cause).into());
        }
        let warning = if length > room { Reason::TRUNCATED_MSG_ACCEPTED } else { warning };
        Ok((Reply { warning, length }, whole))
    }

    /// After a get that left its message for want of room, asks again with room for the properties.
    fn make_room(
        &mut self,
        origin: Origin<'_>,
        (md, gmo): (&Md, &Gmo),
        got: &Got,
        room: usize,
    ) -> Result<Option<Got>> {
        if !got.is_left() || got.properties_len() == Some(0) {
            return Ok(None);
        }
        let (mut md, mut gmo) = (md.clone(), gmo.clone());
        gmo.set_options(gmo.options() - GetOptions::WAIT).set_msg_token(got.gmo.msg_token());
        if gmo.msg_token().is_none() {
            md.set_msg_id(got.md.msg_id()).set_correl_id(got.md.correl_id());
            let ids = MatchOptions::MATCH_MSG_ID | MatchOptions::MATCH_CORREL_ID;
            gmo.set_match_options(gmo.match_options() | ids);
        } else {
            gmo.set_match_options(MatchOptions::MATCH_MSG_TOKEN);
        }
        let probe = match got.properties_len() {
            // One byte too few shows the headers and leaves the message.
            None => Some(self.get_once(origin, &md, &gmo, got.reply.length.saturating_sub(1))?),
            Some(_) => None,
        };
        let got = probe.as_ref().unwrap_or(got);
        match got.properties_len().map(|hidden| room + hidden) {
            Some(limit) if got.is_left() && got.bytes.len() < got.reply.length.min(limit) => {
                self.get_once(origin, &md, &gmo, limit).map(Some)
            }
            _ => Ok(probe),
        }
    }

    fn get_once(&mut self, origin: Origin<'_>, md: &Md, gmo: &Gmo, limit: usize) -> Result<Got> {
        let (mut md, mut gmo, mut buffer) = (md.clone(), gmo.clone(), Buffer::new(limit));
        let result = match origin {
            Origin::Queue(queue) => self.get(queue, &mut md, &mut gmo, &mut buffer),
            Origin::Set(set) => self.get_any(set, &mut md, &mut gmo, &mut buffer),
        };
        let reply = result.or_else(|error| match error.cause() {
            Cause::BufferTooShort { needed } => {
                Ok(Reply { warning: error.reason(), length: needed as usize })
            }
            _ => Err(error),
        })?;
        Ok(Got { md, gmo, reply, bytes: buffer.into_bytes() })
    }
}

impl Got {
    fn is_left(&self) -> bool {
        self.reply.warning == Reason::TRUNCATED_MSG_FAILED
    }

    /// The data, with a blank for a last byte that is missing: that may be the end of a header.
    fn padded(&self) -> Vec<u8> {
        let lacks_one = self.is_left() && self.bytes.len() + 1 == self.reply.length;
        [&self.bytes[..], if lacks_one { &b" "[..] } else { &[] }].concat()
    }

    fn without_properties<'a>(
        &self,
        whole: &'a Message,
    ) -> Result<Message<std::borrow::Cow<'a, [u8]>>> {
        // The blank may stand for the end of the last tag.
        if !(self.is_left() && whole.body().is_empty()) {
            whole.properties().try_for_each(|property| property.map(drop))?;
        }
        Message::from_parts(self.md.clone(), whole.data()).without_properties()
    }

    /// How many bytes the properties take; `None` if too little has come to tell.
    fn properties_len(&self) -> Option<usize> {
        let whole = Message::from_parts(self.md.clone(), self.padded());
        whole.headers().try_for_each(|header| header.map(drop)).ok()?;
        Some(self.without_properties(&whole).map_or(0, |rest| whole.full_len() - rest.full_len()))
    }
}
