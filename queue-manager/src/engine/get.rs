//! MQGET.

use bytes::Bytes;
use mqlet_core::message::{Link, Payload};
use mqlet_core::mqi::{
    Feedback, GetOptions, Gmo, Handle, MAX_MESSAGE_LEN, Md, MessageFlags, OpenOptions, Reason,
    UNLIMITED,
};

use super::catalog::ObjectId;
use super::connection::Connection;
use super::durable::Purpose;
use super::groups::Position;
use super::open::{INPUT, Opened};
use super::own_puts::OwnPuts;
use super::present::{PROPERTIES, present};
use super::queue::Key;
use super::select::{ASSEMBLING, Cursor, Filter, Own, View, token};
use super::waiters::{HandleId, Wish};
use super::{ConnectionId, Engine, Outcome, Reply, any_of, at_most_one, ensure};
use crate::objects::attributes::{CCSID, GET, PROPCTL};

const BROWSING: GetOptions =
    any_of!(GetOptions: BROWSE_FIRST | BROWSE_NEXT | BROWSE_MSG_UNDER_CURSOR);
const UNDER_CURSOR: GetOptions = any_of!(GetOptions: MSG_UNDER_CURSOR | BROWSE_MSG_UNDER_CURSOR);
const UNDER_SYNCPOINT: GetOptions = any_of!(GetOptions: SYNCPOINT | SYNCPOINT_IF_PERSISTENT);
const SYNCPOINT: GetOptions = UNDER_SYNCPOINT.union(GetOptions::NO_SYNCPOINT);
const SUPPORTED: GetOptions =
    BROWSING.union(SYNCPOINT).union(ASSEMBLING).union(PROPERTIES).union(any_of!(GetOptions:
        WAIT | ACCEPT_TRUNCATED_MSG | MSG_UNDER_CURSOR | LOCK | UNLOCK | FAIL_IF_QUIESCING
            | CONVERT | LOGICAL_ORDER));

/// What a get returns besides its descriptor and options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Got {
    /// As much of the data as the buffer takes.
    pub data: Bytes,
    /// The length of all of it.
    pub length: usize,
    /// Whether the message was removed under syncpoint.
    pub is_syncpoint: bool,
}

/// A message that a get has found, joined from its segments if it asked for that.
pub(super) struct Found {
    pub md: Md,
    pub data: Bytes,
    /// Each physical message.
    keys: Vec<Key>,
    /// Why the segments were not all joined.
    warning: Option<Reason>,
}

fn check_options(md: &Md, gmo: &Gmo) -> Result<(), Reason> {
    ensure((1..=4).contains(&gmo.version()), Reason::GMO_ERROR)?;
    let options = gmo.options();
    let browses = options.intersects(BROWSING);
    let with_unlock = any_of!(GetOptions: UNLOCK | NO_SYNCPOINT | FAIL_IF_QUIESCING) | PROPERTIES;
    let is_valid = SUPPORTED.contains(options)
        && [BROWSING | UNDER_CURSOR, SYNCPOINT, PROPERTIES]
            .into_iter()
            .all(|set| at_most_one(options, set))
        && !(browses && options.intersects(UNDER_SYNCPOINT))
        && (browses || !options.contains(GetOptions::LOCK))
        && (!options.contains(GetOptions::UNLOCK) || with_unlock.contains(options));
    ensure(is_valid, Reason::OPTIONS_ERROR)?;
    ensure((1..=2).contains(&md.version()), Reason::MD_ERROR)?;
    if options.contains(GetOptions::LOGICAL_ORDER) {
        ensure(gmo.version() >= 2, Reason::WRONG_GMO_VERSION)?;
        ensure(md.version() >= 2, Reason::WRONG_MD_VERSION)?;
    }
    let is_bad_wait = options.contains(GetOptions::WAIT) && gmo.wait_interval() < UNLIMITED;
    ensure(!is_bad_wait, Reason::WAIT_INTERVAL_ERROR)
}

impl Engine {
    /// MQGET. `md` and `gmo` change only if it returns a message, which it does with the warnings
    /// 2079 and 2080 too. With `UNLOCK` it returns nothing.
    ///
    /// A get with `WAIT` and an interval other than 0 that fails with 2033 leaves its handle
    /// waiting, until [`next_woken`](Self::next_woken) names it, or until the next get, a close or
    /// [`cancel_wait`](Self::cancel_wait). The caller times the interval.
    pub fn get(
        &mut self,
        id: ConnectionId,
        handle: Handle,
        md: &mut Md,
        gmo: &mut Gmo,
        buffer_length: usize,
    ) -> Outcome<Got> {
        self.call(id, |engine, connection| {
            let offer = engine.waiters.remove((id, handle));
            let outcome = engine.try_get(connection, handle, md, gmo, buffer_length);
            engine.pass_on(offer);
            outcome
        })
    }

    fn try_get(
        &mut self,
        connection: &mut Connection,
        handle: Handle,
        md: &mut Md,
        gmo: &mut Gmo,
        buffer_length: usize,
    ) -> Outcome<Got> {
        let handle_id = (connection.id, handle);
        if gmo.options().intersects(UNDER_SYNCPOINT) {
            self.index_own_puts(&mut connection.unit);
        }
        let opened = connection.handles.get_mut(&handle).ok_or(Reason::HOBJ_ERROR)?;
        check_options(md, gmo)?;
        let options = gmo.options();
        let browses = options.intersects(BROWSING);
        if options.intersects(BROWSING | UNDER_CURSOR | GetOptions::UNLOCK) {
            opened.check(OpenOptions::BROWSE, Reason::NOT_OPEN_FOR_BROWSE)?;
        }
        let only_looks = browses || options.contains(GetOptions::UNLOCK);
        let needed = if only_looks { OpenOptions::BROWSE } else { INPUT };
        let route = opened.route(needed, Reason::NOT_OPEN_FOR_INPUT)?;
        let (queue, queue_name) = (route.last, route.names.resolved.0);
        let property_control = self.catalog.get(route.first)?.int(PROPCTL);
        self.check_quiescing(options.contains(GetOptions::FAIL_IF_QUIESCING))?;
        if options.contains(GetOptions::UNLOCK) {
            let locked = std::mem::take(&mut opened.cursor.locked);
            self.unlock(queue, &locked);
            let warning = if locked.is_empty() { Reason::NO_MSG_LOCKED } else { Reason::NONE };
            return Ok(Reply::warning(Got::default(), warning));
        }
        self.catalog.check_enabled(route, GET, Reason::GET_INHIBITED)?;

        let keys = self.search(handle_id, opened, &connection.unit.own_puts, queue, md, gmo)?;
        let found = self.read(queue, keys)?;
        let is_syncpoint = options.contains(GetOptions::SYNCPOINT)
            || (options.contains(GetOptions::SYNCPOINT_IF_PERSISTENT)
                && self.queues[&queue].get_any(found.keys[0]).is_some_and(|it| it.is_persistent()));
        let is_logical = options.contains(GetOptions::LOGICAL_ORDER);
        let begun = opened.positions.get.filter(|_| !browses);
        let is_consistent = begun.is_none_or(|begun| begun.is_syncpoint == is_syncpoint);
        ensure(!is_logical || is_consistent, Reason::INCONSISTENT_UOW)?;
        let disorder = Position::warning(begun.filter(|_| !is_logical), &found.md, is_syncpoint);

        let own_ccsid = self.catalog.queue_manager().int(CCSID);
        let shown = present(&found, md, options, property_control, own_ccsid, buffer_length)?;
        let (shown_md, data) = shown.value;
        let truncation = match options.contains(GetOptions::ACCEPT_TRUNCATED_MSG) {
            _ if data.len() <= buffer_length => None,
            true => Some(Reason::TRUNCATED_MSG_ACCEPTED),
            false => Some(Reason::TRUNCATED_MSG_FAILED),
        };
        let warning = truncation.or(found.warning).or(disorder).unwrap_or(shown.warning);
        let is_left = truncation == Some(Reason::TRUNCATED_MSG_FAILED);
        let got = Got {
            length: data.len(),
            data: data.slice(..data.len().min(buffer_length)),
            is_syncpoint: is_syncpoint && !is_left,
        };
        let mut reply = Reply::warning(got, warning);
        let position = Position::after(&found.md, found.data.len(), is_logical, is_syncpoint);
        if browses && !is_left {
            opened.context = None;
            self.move_cursor(&mut opened.cursor, queue, &found.keys, position, options);
        } else if !is_left {
            reply = self.remove(connection, handle, queue, &found, position, reply)?;
        }

        *md = shown_md;
        gmo.set_resolved_q_name(queue_name)
            .set_status(found.md.msg_flags())
            .set_msg_token(token(self.ids.run, found.keys[0]))
            .set_returned_length(reply.value.data.len() as i32);
        Ok(reply)
    }

    /// Finds the keys of the message to return, or leaves the handle waiting if it should.
    fn search(
        &mut self,
        handle: HandleId,
        opened: &mut Opened,
        puts: &OwnPuts,
        queue: ObjectId,
        md: &Md,
        gmo: &Gmo,
    ) -> Result<Vec<Key>, Reason> {
        let (options, cursor) = (gmo.options(), &mut opened.cursor);
        if options.intersects(UNDER_CURSOR) {
            let view = View {
                queue: &self.queues[&queue],
                now: self.clock.now,
                own_locks: &cursor.locked,
                own_puts: None,
            };
            let filter = Filter::only(cursor.under.ok_or(Reason::NO_MSG_UNDER_CURSOR)?);
            let select = |options| view.select(&filter, Key::START, options, None);
            select(GetOptions::NONE).ok_or(Reason::NO_MSG_UNDER_CURSOR)?;
            return select(options & GetOptions::COMPLETE_MSG)
                .ok_or(Reason::INVALID_MSG_UNDER_CURSOR);
        }
        let mut filter = Filter::new(md, gmo, self.ids.run)?;
        let browses = options.intersects(BROWSING);
        let is_logical = options.contains(GetOptions::LOGICAL_ORDER);
        if browses {
            let starts = options.contains(GetOptions::BROWSE_FIRST);
            let is_consistent = cursor.is_logical.is_none_or(|before| before == is_logical);
            ensure(starts || is_consistent, Reason::INCONSISTENT_BROWSE)?;
            self.unlock(queue, &std::mem::take(&mut cursor.locked));
            if starts {
                *cursor = Cursor::default();
            }
            cursor.is_logical = Some(is_logical);
        }
        let position = if browses { cursor.position } else { opened.positions.get };
        let begun = position.filter(|_| is_logical).map(|position| position.next);
        if is_logical {
            let is_halfway = begun.is_some_and(|next| next.in_message());
            ensure(
                !(is_halfway && options.contains(GetOptions::COMPLETE_MSG)),
                Reason::INCOMPLETE_MSG,
            )?;
            filter = filter.in_logical_order(begun)?;
        }
        if let Some(correlation) = &opened.correlation {
            filter = filter.correlated(correlation.id());
        }
        let mut after = if browses && begun.is_none() { cursor.after } else { Key::START };
        if let (Some(tag), Some(queue)) = (filter.tag(), self.queues.get_mut(&queue)) {
            queue.index_like(tag);
        }
        let must_be_persistent = options.contains(GetOptions::SYNCPOINT_IF_PERSISTENT);
        // Its first segment may take such a get out of syncpoint, and the others with it.
        let may_leave_unit = must_be_persistent && options.contains(GetOptions::COMPLETE_MSG);
        let sees_own = options.intersects(UNDER_SYNCPOINT) && !may_leave_unit;
        let own_puts = sees_own.then_some(Own { puts, queue, must_be_persistent });
        let (now, own_locks) = (self.clock.now, cursor.locked.as_slice());
        while let Some(keys) = (View { queue: &self.queues[&queue], now, own_locks, own_puts })
            .select(&filter, after, options, begun)
        {
            let Some(correlation) = &opened.correlation else { return Ok(keys) };
            let (md, data) = self.load(queue, keys[0])?;
            if correlation.matches(&md, &data) {
                return Ok(keys);
            }
            after = keys[0];
        }
        if options.contains(GetOptions::WAIT) && gmo.wait_interval() != 0 {
            let assembles = options.intersects(ASSEMBLING);
            self.waiters.add(handle, Wish { queue, tag: filter.tag(), browses, assembles });
        }
        Err(Reason::NO_MSG_AVAILABLE)
    }

    /// A message's descriptor, with the time that it has left, and its data.
    pub(super) fn load(&mut self, queue: ObjectId, key: Key) -> Result<(Md, Bytes), Reason> {
        let message = self.queues[&queue].get_any(key).ok_or(Reason::NO_MSG_AVAILABLE)?;
        let mut md = message.md.clone();
        if let Some(time) = message.expires {
            let left = time.0.saturating_sub(self.clock.now.0).div_ceil(100);
            md.set_expiry(left.min(md.expiry() as u64) as i32);
        }
        Ok((md, self.storage.data(key, message)?))
    }

    /// Reads a message, and joins its segments for as long as they are written alike.
    fn read(&mut self, queue: ObjectId, mut keys: Vec<Key>) -> Result<Found, Reason> {
        let (mut md, data) = self.load(queue, keys[0])?;
        if keys.len() == 1 {
            return Ok(Found { md, data, keys, warning: None });
        }
        let body = Payload::new(&md, &data).body().map_or(md.link(), |body| body.link);
        let (mut joined, mut count, mut warning) = (data.to_vec(), 1, None);
        for &key in &keys[1..] {
            let (segment, data) = self.load(queue, key)?;
            let differs = |like: Link| {
                let ccsid = (like.ccsid != segment.coded_char_set_id())
                    .then_some(Reason::INCONSISTENT_CCSIDS);
                ccsid
                    .or((like.encoding != segment.encoding())
                        .then_some(Reason::INCONSISTENT_ENCODINGS))
            };
            warning = differs(md.link()).and(differs(body));
            if warning.is_some() {
                break;
            }
            ensure(
                joined.len() + data.len() <= MAX_MESSAGE_LEN as usize,
                Reason::STORAGE_NOT_AVAILABLE,
            )?;
            joined.extend_from_slice(&data);
            let ends = MessageFlags::LAST_SEGMENT | MessageFlags::LAST_MSG_IN_GROUP;
            md.set_msg_flags(md.msg_flags() | segment.msg_flags() & ends);
            count += 1;
        }
        keys.truncate(count);
        md.set_original_length(joined.len() as i32);
        Ok(Found { md, data: joined.into(), keys, warning })
    }

    fn move_cursor(
        &mut self,
        cursor: &mut Cursor,
        queue: ObjectId,
        keys: &[Key],
        position: Option<Position>,
        options: GetOptions,
    ) {
        if !options.contains(GetOptions::BROWSE_MSG_UNDER_CURSOR) {
            if !options.contains(GetOptions::LOGICAL_ORDER) || cursor.position.is_none() {
                cursor.after = keys[0];
            }
            (cursor.under, cursor.position) = (Some(keys[0]), position);
        }
        self.unlock(queue, &std::mem::take(&mut cursor.locked));
        if options.contains(GetOptions::LOCK) {
            cursor.locked = keys.to_vec();
            self.queues.entry(queue).and_modify(|queue| queue.locked.extend(keys));
        }
    }

    pub(super) fn unlock(&mut self, id: ObjectId, keys: &[Key]) {
        for &key in keys {
            if let Some(queue) = self.queues.get_mut(&id)
                && queue.locked.remove(&key)
                && let Some(message) = queue.get(key)
            {
                self.waiters.announce(id, key, message);
            }
        }
    }

    fn remove(
        &mut self,
        connection: &mut Connection,
        handle: Handle,
        queue: ObjectId,
        found: &Found,
        position: Option<Position>,
        reply: Reply<Got>,
    ) -> Outcome<Got> {
        self.in_unit(connection, reply.value.is_syncpoint, |engine, connection, unit| {
            let opened = connection.opened(handle)?;
            found.keys.iter().for_each(|&key| engine.take(unit, queue, key));
            engine.report(unit, Feedback::COD, &found.md, &found.data, None);
            opened.cursor.locked.retain(|key| !found.keys.contains(key));
            opened.cursor.under.take_if(|key| found.keys.contains(key));
            if opened.positions.get != position {
                unit.remember(handle, opened.positions);
                opened.positions.get = position;
            }
            if opened.options.contains(OpenOptions::SAVE_ALL_CONTEXT) {
                opened.context = Some(Box::new(found.md.clone()));
            }
            Ok((reply, Purpose::Get))
        })
    }
}
