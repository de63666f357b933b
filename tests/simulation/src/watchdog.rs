//! The checks that one call can be put to as soon as it ends.

use mqlet_core::client::{Agreement, Cause, Error, Timeouts};
use mqlet_core::mqi::Reason;
use mqlet_core::wire::StatusCode;
use mqlet_core::xa::XaCode;

/// The longest that a client may wait without a byte moving, by what its timers are said to do.
pub fn longest_silence(
    timeouts: &Timeouts,
    terms: &Agreement,
    is_connecting: bool,
    is_reading: bool,
    is_mid_segment: bool,
    wait: u64,
) -> u64 {
    let mut limit = u64::from(timeouts.request) + wait.min(timeouts.request.into());
    if is_connecting {
        limit = timeouts.connect.into();
    } else if is_reading && terms.conversations > 0 && terms.heartbeat > 0 && !is_mid_segment {
        limit = limit.min(u64::from(terms.heartbeat) * 1000);
    }
    if is_reading && is_mid_segment { limit.min(timeouts.segment.into()) } else { limit }
}

/// The codes that one XA call may be refused with. Any other is wrong.
#[derive(Clone, Copy, Default)]
pub struct XaRefusals {
    /// By what the transaction manager knows of the branch.
    pub by_state: &'static [XaCode],
    /// If the server has refused a put that had no answer.
    pub for_lost_put: Option<XaCode>,
    pub for_full_disk: Option<XaCode>,
}

/// What may have made a call fail.
pub struct Excuses {
    pub is_link_troubled: bool,
    pub has_server_faults: bool,
    pub has_filled_disk: bool,
    pub was_cancelled: bool,
    /// The run uses the shallow queue.
    pub may_be_full: bool,
    pub has_inhibiting: bool,
    pub is_outbox: bool,
    /// The application has spoilt a unit or given a call up on this connection.
    pub may_be_incomplete: bool,
    pub xa: XaRefusals,
}

impl Excuses {
    /// Whether the server may have had to refuse part of a unit or a list.
    fn may_lose_work(&self) -> bool {
        self.may_be_full || self.has_server_faults
    }

    pub fn cover(&self, error: &Error) -> bool {
        match error.cause {
            Cause::Transport | Cause::Timeout(_) => self.is_link_troubled,
            Cause::Status(
                StatusCode::TIMEOUT
                | StatusCode::QUEUE_MANAGER_ENDING
                | StatusCode::CHANNEL_UNAVAILABLE,
            ) => self.is_link_troubled,
            Cause::Abandoned => self.was_cancelled,
            Cause::BufferTooShort { .. } => true,
            Cause::Incomplete => self.may_be_incomplete || self.may_lose_work(),
            Cause::Xa(code) => {
                self.xa.by_state.contains(&code)
                    || (self.xa.for_lost_put == Some(code) && self.may_lose_work())
                    || (self.xa.for_full_disk == Some(code) && self.has_filled_disk)
            }
            Cause::Refused => match error.reason {
                Reason::NO_MSG_AVAILABLE | Reason::NO_MSG_UNDER_CURSOR => true,
                Reason::Q_FULL => self.may_be_full,
                Reason::GET_INHIBITED => self.has_inhibiting,
                Reason::OBJECT_IN_USE => self.is_outbox,
                Reason::MULTIPLE_REASONS | Reason::BACKED_OUT => self.may_lose_work(),
                Reason::Q_MGR_QUIESCING
                | Reason::CONNECTION_QUIESCING
                | Reason::Q_SPACE_NOT_AVAILABLE
                | Reason::RESOURCE_PROBLEM => self.has_server_faults,
                _ => false,
            },
            _ => false,
        }
    }
}
