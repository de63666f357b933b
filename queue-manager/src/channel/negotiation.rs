//! The server's answer to a client's proposal.

use std::time::Duration;

use mqlet_core::layout::{Bytes, Text};
use mqlet_core::mqi::{ChannelName, MAX_MESSAGE_LEN, Name};
use mqlet_core::wire::{
    Capabilities1, Capabilities2, Capabilities3, DEFAULT_SEGMENT_SIZE, InitialData,
    MIN_SEGMENT_SIZE, Partial, Protection, Refused, level,
};

use super::fault::Fault;

/// The product whose flows are followed. Clients choose theirs by it.
const PRODUCT: Text<12> = Text::literal("MQMM09040000");

/// The bits of the second byte of refusals.
const HEADER_COMPRESSION: u8 = 0x01;
const MESSAGE_COMPRESSION: u8 = 0x02;

/// What the server would agree to on one socket.
#[derive(Clone, Debug)]
pub(super) struct Offer {
    pub queue_manager: Name,
    pub queue_manager_id: Text<48>,
    pub message_size: u32,
    pub heartbeat: u32,
    pub conversations: u32,
    pub checks_passwords: bool,
    pub is_encrypted: bool,
    /// Tells the server's channels apart in a client's trace.
    pub serial: u32,
}

/// What was agreed.
#[derive(Clone, Debug)]
pub(super) struct Terms {
    pub channel: ChannelName,
    pub level: u8,
    pub segment_size: usize,
    pub message_size: usize,
    pub heartbeat: Option<Duration>,
    /// 0 for the flows from before conversations.
    pub conversations: u32,
    pub synchronous_get: bool,
    /// Whether a password arrives as it was typed. Its bytes cannot tell.
    pub readable_passwords: bool,
}

/// The answer, and whether it accepts the proposal.
pub(super) struct Answer {
    pub id: Partial<InitialData>,
    pub terms: Terms,
    pub accepts: bool,
}

impl Terms {
    /// What holds until the first proposal: little more than room for it.
    pub const AT_FIRST: Self = Self {
        channel: ChannelName::BLANK,
        level: level::NEWEST,
        segment_size: MIN_SEGMENT_SIZE as usize,
        message_size: 0,
        heartbeat: None,
        conversations: 0,
        synchronous_get: true,
        readable_passwords: false,
    };
}

pub(super) fn answer(
    proposal: &Partial<InitialData>,
    offer: &Offer,
    ccsid: u16,
) -> Result<Answer, Fault> {
    let Partial { value: asked, length } = proposal;
    check(asked, *length)?;
    let mut id = InitialData::new();
    let mut refused = Refused::empty();
    let mut settle = |flag, asked: u32, agreed: u32| {
        refused.set(flag, asked != agreed);
        agreed
    };

    // IBM's client scrambles a password at every later level, by a scheme that is not published.
    let must_lower = offer.checks_passwords && !offer.is_encrypted;
    let highest = if must_lower { level::PLAIN_PASSWORDS } else { level::NEWEST };
    let level = settle(Refused::LEVEL, asked.level().into(), asked.level().min(highest).into());
    let segment_size = match asked.segment_size() {
        size @ MIN_SEGMENT_SIZE..=DEFAULT_SEGMENT_SIZE => size,
        _ => DEFAULT_SEGMENT_SIZE,
    };
    let or_longest = |size| if size == 0 { MAX_MESSAGE_LEN } else { size };
    let message_size = or_longest(asked.message_size()).min(or_longest(offer.message_size));
    let heartbeat = match (asked.heartbeat(), offer.heartbeat) {
        (0, _) | (_, 0) => 0,
        (asked, own) => asked.max(own),
    };
    id.set_level(level as u8)
        .set_segment_size(settle(Refused::SEGMENT_SIZE, asked.segment_size(), segment_size))
        .set_message_size(settle(Refused::MESSAGE_SIZE, asked.message_size(), message_size))
        .set_heartbeat(settle(Refused::HEARTBEAT, asked.heartbeat(), heartbeat))
        .set_refused(refused)
        .set_conversations(asked.conversations().min(offer.conversations))
        .set_channel(asked.channel())
        .set_ccsid(ccsid)
        .set_queue_manager(offer.queue_manager)
        .set_queue_manager_id(offer.queue_manager_id)
        .set_product(PRODUCT)
        .set_process_id(1)
        .set_thread_id(offer.serial)
        .set_trace_id(offer.serial)
        .set_key_reset_count(asked.key_reset_count());
    let refuses_capabilities = settle_capabilities(asked, &mut id);
    if !asked.header_compression().0.contains(&0) {
        id.set_refused2(HEADER_COMPRESSION);
    }
    if !asked.message_compression().0.contains(&0) {
        id.set_refused2(id.refused2() | MESSAGE_COMPRESSION);
    }
    // Outside TLS, IBM's client gives up unless scrambling comes first, even with no password.
    if !offer.is_encrypted && asked.protection() == Protection::SCRAMBLED {
        id.set_protection(Protection::SCRAMBLED).set_second_protection(Protection::NONE);
        // A password scrambled with these is never read, so they need not be secret.
        id.set_random(Bytes(asked.random().0.map(|byte| !byte)));
    }

    let terms = Terms {
        channel: id.channel(),
        level: id.level(),
        segment_size: segment_size as usize,
        message_size: message_size as usize,
        heartbeat: (heartbeat > 0).then(|| Duration::from_secs(heartbeat.into())),
        conversations: id.conversations(),
        synchronous_get: id.conversations() == 0
            || id.capabilities3().contains(Capabilities3::SYNCHRONOUS_GET),
        readable_passwords: id.level() <= level::PLAIN_PASSWORDS
            || id.protection() == Protection::NONE,
    };
    let accepts = refused.is_empty() && id.refused2() == 0 && !refuses_capabilities;
    Ok(Answer { id: Partial { value: id, length: *length }, terms, accepts })
}

fn check(asked: &InitialData, length: usize) -> Result<(), Fault> {
    let (level, oldest) = (asked.level(), level::PLAIN_PASSWORDS);
    require!(level >= oldest, UNSUPPORTED_LEVEL, "protocol level {level} is below {oldest}");
    require!(
        length >= InitialData::len_at(level),
        BAD_INITIAL_DATA,
        "a proposal at level {level} has only {length} bytes"
    );
    require!(
        asked.capabilities1().contains(Capabilities1::MQI_REQUESTS),
        WRONG_CHANNEL_TYPE,
        "the peer is not an MQI client"
    );
    Ok(())
}

/// Grants what was asked for and is ours to give. Says whether anything was refused.
fn settle_capabilities(asked: &InitialData, id: &mut InitialData) -> bool {
    let own1 = id.capabilities1() | Capabilities1::RUNTIME_APPLICATION;
    let own2 = id.capabilities2() | Capabilities2::XA_RUNTIME_APPLICATION;
    let mut own3 = Capabilities3::CONNECTION_TAGS;
    // A waiting MQGET would hold up the other conversations of a client that has several.
    own3.set(Capabilities3::SYNCHRONOUS_GET, id.conversations() <= 1);
    id.set_capabilities1(asked.capabilities1() & own1)
        .set_refused_capabilities1(asked.capabilities1() - own1)
        .set_capabilities2(asked.capabilities2() & own2)
        .set_refused_capabilities2(asked.capabilities2() - own2)
        .set_capabilities3(asked.capabilities3() & own3)
        .set_refused_capabilities3(asked.capabilities3() - own3);
    id.refused_capabilities1().0 | id.refused_capabilities2().0 | id.refused_capabilities3().0 != 0
}
