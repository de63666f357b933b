//! The order of the parts in each body. Each function serves the request and its reply, and both
//! decodes and encodes, so a client and a server cannot disagree.
//!
//! A `records` argument passes over what a distribution list or a selector adds.

use super::{Fopa, Lpoo, MessageStart, Selection};
use crate::layout::{Codec, Kind, Structure};
use crate::mqi::{Gmo, MatchOptions, Md, Od, OpenOptions, Or, Pmo, PmrFields, Rr};

/// MQOPEN.
#[inline(always)]
pub fn open<'a, C: Codec<'a>>(
    codec: &mut C,
    od: &mut Od,
    records: impl FnOnce(&mut C, &Od),
    options: &mut OpenOptions,
    fopa: &mut Fopa,
) {
    codec.structure(od);
    records(codec, od);
    codec.word("options", &mut options.0);
    codec.structure(fopa);
}

/// An SPI open, after its header.
#[inline(always)]
pub fn spi_open<'a, C: Codec<'a>>(
    codec: &mut C,
    lpoo: &mut Lpoo,
    od: &mut Od,
    records: impl FnOnce(&mut C, &Od),
) {
    codec.structure(lpoo);
    codec.structure(od);
    records(codec, od);
}

/// MQPUT, and MQPUT1 after its MQOD. Only a request has data after the length.
#[inline(always)]
pub fn put<'a, C: Codec<'a>>(
    codec: &mut C,
    md: &mut Md,
    pmo: &mut Pmo,
    records: impl FnOnce(&mut C, &Pmo),
    length: &mut i32,
) {
    codec.structure(md);
    codec.structure(pmo);
    records(codec, pmo);
    codec.word("data_length", length);
}

/// MQGET. The length is the buffer's in a request, and the whole message's in a reply.
#[inline(always)]
pub fn get<'a>(codec: &mut impl Codec<'a>, md: &mut Md, gmo: &mut Gmo, length: &mut i32) {
    codec.structure(md);
    codec.structure(gmo);
    codec.word("length", length);
}

/// The selection in a request for messages.
#[inline(always)]
pub fn selection<'a>(codec: &mut impl Codec<'a>, selection: &mut Selection) {
    codec.structure(&mut selection.head);
    let options = selection.head.match_options();
    if options.contains(MatchOptions::MATCH_MSG_ID) {
        codec.array("msg_id", &mut selection.msg_id.0);
    }
    if options.contains(MatchOptions::MATCH_CORREL_ID) {
        codec.array("correl_id", &mut selection.correl_id.0);
    }
    if options.contains(MatchOptions::MATCH_GROUP_ID) {
        codec.array("group_id", &mut selection.group_id.0);
    }
    if options.contains(MatchOptions::MATCH_MSG_TOKEN) {
        codec.array("msg_token", &mut selection.token.0);
    }
}

/// What only the first segment of a delivered message has.
#[inline(always)]
pub fn message_start<'a>(
    codec: &mut impl Codec<'a>,
    start: &mut MessageStart,
    queue: &mut &'a [u8],
    md: &mut Md,
) {
    codec.structure(start);
    codec.raw("resolved_q_name", Kind::Text, queue, start.name_length().into());
    let gap = (MessageStart::LEN + queue.len()).wrapping_neg() % 4;
    codec.raw("padding", Kind::Bytes, &mut super::zeros(gap), gap);
    codec.structure(md);
}

/// The bytes of records and strings that follow an MQOD, by its own offsets.
pub fn object_records_len(od: &Od) -> usize {
    let mut end = 0;
    if od.version() >= 2 {
        let count = od.recs_present();
        end = span(od.object_rec_offset(), count, Or::LEN).max(span(
            od.response_rec_offset(),
            count,
            Rr::LEN,
        ));
    }
    if od.version() >= 4 {
        end = end
            .max(span(od.object_string_offset(), od.object_string_length(), 1))
            .max(span(od.selection_string_offset(), od.selection_string_length(), 1))
            .max(span(od.res_object_string_offset(), od.res_object_string_length(), 1));
    }
    past(od, end)
}

/// The bytes of records that follow an MQPMO, by its own offsets.
pub fn put_records_len(pmo: &Pmo) -> usize {
    if pmo.version() < 2 {
        return 0;
    }
    let size = PmrFields(pmo.put_msg_rec_fields()).record_len();
    let count = pmo.recs_present();
    let end = span(pmo.put_msg_rec_offset(), count, size).max(span(
        pmo.response_rec_offset(),
        count,
        Rr::LEN,
    ));
    past(pmo, end)
}

/// Where `count` items of `size` bytes at `offset` end; 0 if there are none.
fn span(offset: i32, count: i32, size: usize) -> usize {
    match (usize::try_from(offset), usize::try_from(count)) {
        (Ok(offset @ 1..), Ok(count @ 1..)) => offset.saturating_add(count.saturating_mul(size)),
        _ => 0,
    }
}

fn past(structure: &impl Structure, end: usize) -> usize {
    (end.saturating_add(3) & !3).saturating_sub(structure.wire_len().unwrap_or(usize::MAX))
}
