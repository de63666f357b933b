//! Messages that the queue manager sends by itself: reports, and what it does with those that
//! cannot be delivered. Also expiry, which reports.

use bytes::Bytes;
use mqlet_core::message::{Dlh, Header, Mde, Payload};
use mqlet_core::mqi::{Feedback, Format, Md, MessageType, Name, Reason, Report, UNLIMITED};

use super::durable::Purpose;
use super::groups::is_segment;
use super::put::with_header;
use super::unit::Unit;
use super::{Engine, descriptor, ensure};
use crate::objects::attributes::DEADQ;
use crate::objects::defaults::COMMAND_QUEUE;
use crate::objects::{ADMIN_USER, Authority, UserName};

/// How much of the body a report "with data" carries.
const EXCERPT: usize = 100;

/// The most messages that expire in one go. A get steps over the rest until their turn.
const EXPIRY_BATCH: usize = 1000;

/// The life, in tenths of a second, that an expiry report inherits from a message with none left.
const INHERITED_EXPIRY: i32 = 600;

/// The options that ask for a kind of report: plain, with data, and with all the data.
fn requests(feedback: Feedback) -> [Report; 3] {
    match feedback {
        Feedback::COA => [Report::COA, Report::COA_WITH_DATA, Report::COA_WITH_FULL_DATA],
        Feedback::COD => [Report::COD, Report::COD_WITH_DATA, Report::COD_WITH_FULL_DATA],
        Feedback::EXPIRATION => {
            [Report::EXPIRATION, Report::EXPIRATION_WITH_DATA, Report::EXPIRATION_WITH_FULL_DATA]
        }
        _ => [Report::EXCEPTION, Report::EXCEPTION_WITH_DATA, Report::EXCEPTION_WITH_FULL_DATA],
    }
}

impl Engine {
    /// Adds to `unit` the report that a message asks for, if it does. It is put with the authority
    /// of `user`, or else of the user in the message's context.
    pub(super) fn report(
        &mut self,
        unit: &mut Unit,
        feedback: Feedback,
        about: &Md,
        data: &Bytes,
        user: Option<UserName>,
    ) {
        let [plain, with_data, with_all] = requests(feedback).map(|it| about.report().contains(it));
        if !plain {
            return;
        }
        let body = Payload::new(about, data).body().map_or(data.len(), |body| body.bytes.len());
        let excerpt = match (with_all, with_data) {
            (true, _) => data.clone(),
            (_, true) => Bytes::copy_from_slice(&data[..data.len() - body.saturating_sub(EXCERPT)]),
            _ => Bytes::new(),
        };
        let asks = |option| about.report().contains(option);
        let mut md = about.clone();
        md.set_msg_type(MessageType::REPORT)
            .set_feedback(feedback)
            .set_report(Report::NONE)
            .set_expiry(UNLIMITED)
            .set_reply_to_q(Name::BLANK)
            .set_reply_to_q_mgr(self.name());
        if !asks(Report::PASS_CORREL_ID) {
            md.set_correl_id(about.msg_id());
        }
        if !asks(Report::PASS_MSG_ID) {
            md.set_msg_id(self.ids.id());
        }
        if asks(Report::PASS_DISCARD_AND_EXPIRY) {
            let expiry = if about.expiry() == 0 { INHERITED_EXPIRY } else { about.expiry() };
            md.set_report(about.report() & Report::DISCARD_MSG).set_expiry(expiry);
        }
        if !is_segment(about) {
            md.set_original_length(data.len() as i32);
        }
        self.sign(&mut md);
        let user = user.unwrap_or(UserName::from_field(about.user_identifier().as_bytes()));
        self.send(unit, (about.reply_to_q(), about.reply_to_q_mgr()), &user, md, &excerpt);
    }

    /// Reports a put that failed with no caller waiting to hear of it. The report is outside any
    /// unit of work, since the failure may back that out. The message itself is no dead letter: its
    /// sender may put it again.
    pub(super) fn report_exception(
        &mut self,
        user: UserName,
        reason: Reason,
        md: &Md,
        data: &Bytes,
    ) {
        let mut unit = Unit::default();
        self.report(&mut unit, Feedback(reason.0), md, data, Some(user));
        self.finish(unit, None, Purpose::Put);
    }

    /// Puts a message of the queue manager's own. What cannot be delivered goes to the dead-letter
    /// queue; if that fails too, it is dropped, as IBM MQ drops it.
    pub(super) fn send(
        &mut self,
        unit: &mut Unit,
        to: (Name, Name),
        user: &UserName,
        mut md: Md,
        data: &Bytes,
    ) {
        let Err(reason) = self.try_send(unit, to, user, &mut md, data) else { return };
        if md.report().contains(Report::DISCARD_MSG) {
            return;
        }
        let mut dlh = Dlh::new();
        dlh.set_reason(reason)
            .set_dest_q_name(to.0)
            .set_dest_q_mgr_name(if to.1.is_blank() { self.name() } else { to.1 })
            .set_put_appl_type(md.put_appl_type())
            .set_put_appl_name(md.put_appl_name())
            .set_put_date(md.put_date())
            .set_put_time(md.put_time());
        let dead_letters = (self.catalog.queue_manager().name_in(DEADQ), Name::BLANK);
        _ = with_header(Header::Dlh(dlh), &mut md, data)
            .and_then(|data| self.try_send(unit, dead_letters, &ADMIN_USER, &mut md, &data));
    }

    fn try_send(
        &mut self,
        unit: &mut Unit,
        to: (Name, Name),
        user: &UserName,
        md: &mut Md,
        data: &Bytes,
    ) -> Result<(), Reason> {
        let route = self.catalog.resolve(to.0, to.1)?;
        // A report can carry any data and name any user, so it must never become a command.
        ensure(self.catalog.get(route.last)?.name != COMMAND_QUEUE, Reason::NOT_AUTHORIZED)?;
        self.catalog.authorize_route(user, &route, Authority::PUT)?;
        self.fill_defaults(&route, md)?;
        self.deliver(unit, &route, md, data)
    }

    pub(super) fn expire(&mut self) {
        for _ in 0..EXPIRY_BATCH {
            let is_due = self.next_deadline().is_some_and(|time| time <= self.clock.now);
            let Some(&(_, queue, key)) = self.expiries.first().filter(|_| is_due) else { return };
            let wants_report = self.queues[&queue]
                .get(key)
                .is_some_and(|message| message.md.report().contains(Report::EXPIRATION));
            let message = wants_report.then(|| self.load(queue, key).ok()).flatten();
            let mut unit = Unit::default();
            self.take(&mut unit, queue, key);
            if let Some((md, data)) = message {
                let (md, data) = unwrap_transmission(&md, &data).unwrap_or((md, data));
                self.report(&mut unit, Feedback::EXPIRATION, &md, &data, None);
            }
            self.finish(unit, None, Purpose::Get);
        }
    }
}

/// The message under an MQXQH, which is what a report about it describes.
fn unwrap_transmission(md: &Md, data: &Bytes) -> Option<(Md, Bytes)> {
    let payload =
        Some(Payload::new(md, data)).filter(|it| it.link.format == Format::XMIT_Q_HEADER)?;
    let (Header::Xqh(_, mut inner), rest) = payload.split_header().ok()?? else { return None };
    Mde::new().apply(inner.set_expiry(md.expiry()));
    descriptor::extend(&inner, data.slice(data.len() - rest.bytes.len()..)).ok()
}
