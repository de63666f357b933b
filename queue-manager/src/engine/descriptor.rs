//! The descriptor of a message that is being put: what is checked, and what is filled in.

use bytes::Bytes;
use mqlet_core::layout::{self, Text};
use mqlet_core::message::{Header, Mde, Payload};
use mqlet_core::mqi::{
    ApplType, Ccsid, Feedback, Format, Md, MessageFlags, MessageType, ObjectType, OpenOptions,
    PRIORITY_AS_Q_DEF, Persistence, Pmo, PutOptions, Reason, Report, UNLIMITED,
};

use super::connection::Connection;
use super::groups::is_segment;
use super::route::Route;
use super::{Engine, any_of, ensure};
use crate::objects::Kind;
use crate::objects::attributes::{CCSID, DEFPRTY, DEFPSIST, MAX_PRIORITY, RNAME, RQMNAME};

const REPORTS: Report = any_of!(Report:
    PAN | NAN | COA_WITH_FULL_DATA | COD_WITH_FULL_DATA | EXPIRATION_WITH_FULL_DATA
        | EXCEPTION_WITH_FULL_DATA);
const KNOWN_REPORT_OPTIONS: Report = REPORTS.union(any_of!(Report:
    ACTIVITY | PASS_CORREL_ID | PASS_MSG_ID | PASS_DISCARD_AND_EXPIRY | DISCARD_MSG));
const KNOWN_FLAGS: MessageFlags = any_of!(MessageFlags:
    SEGMENTATION_ALLOWED | SEGMENT | LAST_SEGMENT | MSG_IN_GROUP | LAST_MSG_IN_GROUP);

/// Each option that takes context from the caller, the open options that allow it, and the reason
/// if none was given.
const CONTEXT_RIGHTS: [(PutOptions, OpenOptions, Reason); 4] = [
    (PutOptions::SET_ALL_CONTEXT, OpenOptions::SET_ALL_CONTEXT, Reason::NOT_OPEN_FOR_SET_ALL),
    (
        PutOptions::SET_IDENTITY_CONTEXT,
        any_of!(OpenOptions: SET_IDENTITY_CONTEXT | SET_ALL_CONTEXT),
        Reason::NOT_OPEN_FOR_SET_IDENT,
    ),
    (
        PutOptions::PASS_ALL_CONTEXT,
        any_of!(OpenOptions: PASS_ALL_CONTEXT | SET_ALL_CONTEXT),
        Reason::NOT_OPEN_FOR_PASS_ALL,
    ),
    (
        PutOptions::PASS_IDENTITY_CONTEXT,
        any_of!(OpenOptions:
            PASS_IDENTITY_CONTEXT | PASS_ALL_CONTEXT | SET_IDENTITY_CONTEXT | SET_ALL_CONTEXT),
        Reason::NOT_OPEN_FOR_PASS_IDENT,
    ),
];

/// The version 2 descriptor and the data that a caller's stand for: an MQMDE at the start of the
/// data belongs to the descriptor, unless that has such fields of its own.
pub(super) fn extend(md: &Md, data: Bytes) -> Result<(Md, Bytes), Reason> {
    ensure((1..=2).contains(&md.version()), Reason::MD_ERROR)?;
    let mut full = md.clone();
    if Mde::of(md).is_some() {
        return Ok((full, data));
    }
    Mde::new().apply(&mut full);
    if md.format() == Format::MD_EXTENSION
        && let Some((Header::Mde(mde), rest)) = Payload::new(md, &data).split_header()?
    {
        mde.apply(&mut full);
        full.set_link(rest.link);
        return Ok((full, data.slice(data.len() - rest.bytes.len()..)));
    }
    Ok((full, data))
}

/// Returns a warning if one is due.
pub(super) fn check(md: &Md, data: &[u8], is_remote: bool) -> Result<Option<Reason>, Reason> {
    let (report, kind) = (md.report(), md.msg_type());
    let kinds = MessageType::SYSTEM_FIRST..=MessageType::APPL_LAST;
    ensure(kinds.contains(&kind), Reason::MSG_TYPE_ERROR)?;
    ensure(md.expiry() > 0 || md.expiry() == UNLIMITED, Reason::EXPIRY_ERROR)?;
    ensure(
        (Feedback::NONE..=Feedback::APPL_LAST).contains(&md.feedback()),
        Reason::FEEDBACK_ERROR,
    )?;
    ensure(md.priority() >= PRIORITY_AS_Q_DEF, Reason::PRIORITY_ERROR)?;
    let persistences = Persistence::NOT_PERSISTENT..=Persistence::PERSISTENCE_AS_Q_DEF;
    ensure(persistences.contains(&md.persistence()), Reason::PERSISTENCE_ERROR)?;
    let needs_reply_to = kind == MessageType::REQUEST || report.intersects(REPORTS);
    ensure(!(needs_reply_to && md.reply_to_q().is_blank()), Reason::MISSING_REPLY_TO_Q)?;

    // Each unknown bit lies in a range that says who must understand it.
    let unknown = report.difference(KNOWN_REPORT_OPTIONS);
    let is_refused = unknown.intersects(Report::REJECT_UNSUP_MASK)
        || (!is_remote && unknown.intersects(Report::ACCEPT_UNSUP_IF_XMIT_MASK));
    ensure(!is_refused, Reason::REPORT_OPTIONS_ERROR)?;
    let flags = md.msg_flags().difference(KNOWN_FLAGS);
    let is_refused = flags.intersects(MessageFlags::REJECT_UNSUP_MASK)
        || (!is_remote && flags.intersects(MessageFlags::ACCEPT_UNSUP_IF_XMIT_MASK));
    ensure(!is_refused, Reason::MSG_FLAGS_ERROR)?;

    // A report or a segment may hold only part of its headers.
    if kind != MessageType::REPORT && !is_segment(md) {
        Payload::new(md, data).body()?;
    }
    let too_high = (md.priority() > MAX_PRIORITY).then_some(Reason::PRIORITY_EXCEEDS_MAXIMUM);
    Ok(too_high.or((!unknown.is_empty()).then_some(Reason::UNKNOWN_REPORT_OPTION)))
}

pub(super) fn copy_identity(from: &Md, to: &mut Md) {
    to.set_user_identifier(from.user_identifier())
        .set_accounting_token(from.accounting_token())
        .set_appl_identity_data(from.appl_identity_data());
}

fn copy_origin(from: &Md, to: &mut Md) {
    to.set_put_appl_type(from.put_appl_type())
        .set_put_appl_name(from.put_appl_name())
        .set_put_date(from.put_date())
        .set_put_time(from.put_time())
        .set_appl_origin_data(from.appl_origin_data());
}

/// Gives the caller the fields that a put returns.
pub(super) fn copy_output(from: &Md, to: &mut Md) {
    to.set_msg_id(from.msg_id()).set_correl_id(from.correl_id());
    copy_identity(from, to);
    copy_origin(from, to);
    if to.version() >= 2 {
        to.set_group_id(from.group_id())
            .set_msg_seq_number(from.msg_seq_number())
            .set_offset(from.offset());
    }
}

impl Engine {
    /// Sets the context fields as the put's options say, if the handle's options allow it.
    pub(super) fn set_context(
        &self,
        connection: &Connection,
        opened_with: OpenOptions,
        pmo: &Pmo,
        md: &mut Md,
    ) -> Result<(), Reason> {
        let options = pmo.options();
        for (option, allowed_by, otherwise) in CONTEXT_RIGHTS {
            ensure(!options.contains(option) || opened_with.intersects(allowed_by), otherwise)?;
        }
        if options.intersects(PutOptions::PASS_IDENTITY_CONTEXT | PutOptions::PASS_ALL_CONTEXT) {
            let source = connection.handles.get(&pmo.context());
            let source = source.filter(|it| it.options.contains(OpenOptions::SAVE_ALL_CONTEXT));
            let saved = source.ok_or(Reason::CONTEXT_HANDLE_ERROR)?.context.as_ref();
            let saved = saved.ok_or(Reason::CONTEXT_NOT_AVAILABLE)?;
            copy_identity(saved, md);
            copy_origin(saved, md);
        } else if options.contains(PutOptions::NO_CONTEXT) {
            copy_identity(&Md::new(), md);
            copy_origin(&Md::new(), md);
        } else if !options
            .intersects(PutOptions::SET_IDENTITY_CONTEXT | PutOptions::SET_ALL_CONTEXT)
        {
            md.set_user_identifier(Text::from_field(connection.user.padded()))
                .set_accounting_token(layout::Bytes::NONE)
                .set_appl_identity_data(Text::BLANK);
        }
        if !options.intersects(any_of!(PutOptions: PASS_ALL_CONTEXT | SET_ALL_CONTEXT | NO_CONTEXT))
        {
            self.set_origin(md, connection.appl_type, connection.appl_name);
        }
        Ok(())
    }

    fn set_origin(&self, md: &mut Md, appl_type: ApplType, appl_name: Text<28>) {
        md.set_put_appl_type(appl_type)
            .set_put_appl_name(appl_name)
            .set_put_date(self.clock.put_date)
            .set_put_time(self.clock.put_time)
            .set_appl_origin_data(Text::BLANK);
    }

    /// Marks a message as made by the queue manager, now.
    pub(super) fn sign(&self, md: &mut Md) {
        self.set_origin(md, ApplType::QMGR, Text::from_field(self.name().padded()));
    }

    /// Replaces each value that stands for a default.
    pub(super) fn fill_defaults(&mut self, route: &Route, md: &mut Md) -> Result<(), Reason> {
        let (queue, manager) = (self.catalog.get(route.first)?, self.catalog.queue_manager());
        if md.priority() == PRIORITY_AS_Q_DEF {
            md.set_priority(queue.int(DEFPRTY));
        }
        if md.persistence() == Persistence::PERSISTENCE_AS_Q_DEF {
            md.set_persistence(Persistence(queue.int(DEFPSIST)));
        }
        if matches!(md.coded_char_set_id(), Ccsid::Q_MGR | Ccsid::INHERIT) {
            md.set_coded_char_set_id(Ccsid(manager.int(CCSID)));
        }
        if md.msg_id().is_none() {
            md.set_msg_id(self.ids.id());
        }
        if md.reply_to_q_mgr().is_blank() {
            match self.catalog.find(ObjectType::Q, md.reply_to_q()) {
                Some((_, alias)) if alias.kind == Kind::RemoteQueue => md
                    .set_reply_to_q(alias.name_in(RNAME))
                    .set_reply_to_q_mgr(alias.name_in(RQMNAME)),
                _ => md.set_reply_to_q_mgr(manager.name),
            };
        }
        md.set_backout_count(0);
        Ok(())
    }
}
