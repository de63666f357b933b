//! Tests of headers and conversion, and what the other tests of this layer share.

extern crate std;

pub(super) use std::string::{String, ToString};
pub(super) use std::vec::Vec;
pub(super) use std::{format, vec};

use super::*;
use crate::layout::{Bytes, Text};
use crate::mqi::{ApplType, Ccsid, Encoding, Format, Md, MessageFlags, Name, Reason};

pub(super) const BIG: Encoding = Encoding::NORMAL;
pub(super) const LITTLE: Encoding = Encoding::REVERSED;

pub(super) fn hex(digits: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

pub(super) fn link(format: Format, ccsid: i32, encoding: Encoding) -> Link {
    Link { format, ccsid: Ccsid(ccsid), encoding }
}

pub(super) fn descriptor(link: Link) -> Md {
    Md::new().set_link(link).clone()
}

/// What a writer writes, or its reason.
pub(super) fn written<T>(
    write: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<T, Error>,
) -> Result<Vec<u8>, Reason> {
    let mut all = Vec::new();
    write(&mut |bytes| all.extend_from_slice(bytes))?;
    Ok(all)
}

pub(super) fn converted(
    from: Link,
    bytes: &[u8],
    ccsid: i32,
    encoding: Encoding,
) -> Result<Vec<u8>, Reason> {
    written(|out| Payload { link: from, bytes }.convert(Ccsid(ccsid), encoding, out))
}

fn prepended(header: Header<'_>, md: &mut Md, data: &[u8]) -> Vec<u8> {
    [&written(|out| header.prepend(md, out)).unwrap(), data].concat()
}

/// [`dead_letter`] as IBM's `com.ibm.mq.headers.MQDLH` writes it: big-endian, CCSID 500.
#[cfg(feature = "ebcdic")]
const DLH_EBCDIC: &str = "\
    c4d3c8400000000100000805d6d9c4c5d9e24040404040404040404040404040404040404040404040404040\
    40404040404040404040404040404040d8d4f140404040404040404040404040404040404040404040404040\
    404040404040404040404040404040404040404000000222000004b8d4d8e2e3d9404040000000069496a585\
    994040404040404040404040404040404040404040404040f2f0f2f6f0f1f0f2f0f3f0f4f0f5f0f6";

/// The same, little-endian in CCSID 819.
const DLH_ASCII: &str = "\
    444c482001000000050800004f52444552532020202020202020202020202020202020202020202020202020\
    20202020202020202020202020202020514d3120202020202020202020202020202020202020202020202020\
    202020202020202020202020202020202020202022020000b80400004d51535452202020060000006d6f7665\
    72202020202020202020202020202020202020202020202032303236303130323033303430353036";

#[cfg(feature = "ebcdic")]
fn dead_letter() -> Dlh {
    let mut dlh = Dlh::new();
    dlh.set_reason(Reason::Q_FULL)
        .set_dest_q_name(Name::literal("ORDERS"))
        .set_dest_q_mgr_name(Name::literal("QM1"))
        .set_link(link(Format::STRING, 1208, LITTLE))
        .set_put_appl_type(ApplType::UNIX)
        .set_put_appl_name(Text::literal("mover"))
        .set_put_date(Text::literal("20260102"))
        .set_put_time(Text::literal("03040506"));
    dlh
}

#[test]
#[cfg(feature = "ebcdic")]
fn a_dead_letter_header_is_read_and_written_as_ibm_does() {
    for (digits, ccsid, encoding) in [(DLH_EBCDIC, 500, BIG), (DLH_ASCII, 819, LITTLE)] {
        let own = link(Format::DEAD_LETTER_HEADER, ccsid, encoding);
        let bytes = [&hex(digits)[..], b"hi"].concat();
        let (header, body) = Payload { link: own, bytes: &bytes }.split_header().unwrap().unwrap();
        assert_eq!(header, Header::Dlh(dead_letter()));
        assert_eq!(body, Payload { link: link(Format::STRING, 1208, LITTLE), bytes: b"hi" });
        let dialect = own.dialect().unwrap();
        assert_eq!(written(|out| write_structure(&dead_letter(), dialect, out)), Ok(hex(digits)));
    }
}

#[test]
fn a_transmitted_group_member_keeps_its_whole_descriptor() {
    let mut original = descriptor(link(Format::STRING, 819, BIG));
    original.set_version(2).set_group_id(Bytes([9; 24])).set_msg_flags(MessageFlags::MSG_IN_GROUP);
    let mut md = original.clone();
    let data = prepended(Header::Mde(Mde::of(&original).unwrap()), &mut md, b"hi");
    let data = prepended(Header::Xqh(Xqh::new(), original.clone()), &mut md, &data);
    assert_eq!((md.format(), data.len()), (Format::XMIT_Q_HEADER, 428 + 72 + 2));

    let payload = Payload::new(&md, &data);
    let headers: Vec<_> = payload.headers().map(Result::unwrap).collect();
    let [Header::Xqh(_, inner), Header::Mde(mde)] = &headers[..] else { panic!("{headers:?}") };
    let mut restored = inner.clone();
    mde.apply(restored.set_link(mde.link()));
    assert_eq!(restored, original);
    assert_eq!(payload.body(), Ok(Payload::new(&original, b"hi")));
    assert_eq!(Mde::of(Md::new().set_version(2)), None);

    let little = converted(payload.link, &data, 1208, LITTLE).unwrap();
    assert_eq!(little[104..112], *b"MD  \x01\0\0\0");
    assert_eq!(converted(link(md.format(), 1208, LITTLE), &little, 819, BIG).unwrap(), data);
}

#[test]
fn a_header_in_front_of_utf16_is_not_in_utf16() {
    let body = link(Format::STRING, 1200, BIG);
    let mut md = descriptor(body);
    let data = prepended(Header::Dlh(Dlh::new()), &mut md, b"\0A");
    assert_eq!(md.coded_char_set_id(), Ccsid::UTF_8);
    assert_eq!(Payload::new(&md, &data).body(), Ok(Payload { link: body, bytes: b"\0A" }));
}

#[test]
fn an_unknown_header_is_stepped_over_and_passes_on_its_character_set() {
    let bytes = b"WIH \0\0\0\x01\0\0\0\x24\0\0\0\0\xff\xff\xff\xfeMQSTR   \0\0\0\0morehi";
    let payload = Payload { link: link(Format::WORK_INFO_HEADER, 819, BIG), bytes };
    assert_eq!(payload.body(), Ok(Payload { link: link(Format::STRING, 819, BIG), bytes: b"hi" }));
    assert_eq!(converted(payload.link, bytes, 1208, BIG), Err(Reason::FORMAT_ERROR));
}

#[test]
fn a_broken_header_gives_the_reason_of_its_kind() {
    let cases = [
        (Header::Dlh(Dlh::new()), Reason::DLH_ERROR),
        (Header::Mde(Mde::new()), Reason::MDE_ERROR),
        (Header::Xqh(Xqh::new(), Md::new()), Reason::XQH_ERROR),
        (Header::Rmh(Rmh::new(), b"name"), Reason::RMH_ERROR),
    ];
    for (header, reason) in cases {
        let mut md = Md::new();
        let whole = prepended(header, &mut md, b"");
        let read = |bytes| Payload::new(&md, bytes).body().map_err(Reason::from);
        assert_eq!(read(&whole).unwrap().bytes, b"");
        (0..whole.len()).for_each(|cut| assert_eq!(read(&whole[..cut]), Err(reason)));
        for eyecatcher_or_version in [0, 4] {
            let mut bent = whole.clone();
            bent[eyecatcher_or_version] ^= 0x10;
            assert_eq!(Payload::new(&md, &bent).body().unwrap_err().reason, reason);
        }
    }
}

#[test]
#[cfg(feature = "ebcdic")]
fn conversion_reaches_headers_and_body() {
    let from = link(Format::DEAD_LETTER_HEADER, 500, BIG);
    let message = [&hex(DLH_EBCDIC)[..], "é".as_bytes()].concat();
    let mut expected = [&hex(DLH_ASCII)[..], b"\xe9"].concat();
    expected[112..116].copy_from_slice(&819_i32.to_le_bytes());
    assert_eq!(converted(from, &message, 819, LITTLE), Ok(expected));
}

#[test]
fn conversion_looks_past_a_header_that_needs_none() {
    let from = link(Format::DEAD_LETTER_HEADER, 819, LITTLE);
    let message = [&hex(DLH_ASCII)[..], "é".as_bytes()].concat();
    assert_eq!(converted(from, &message, 819, LITTLE).unwrap()[172..], [0xe9]);
    assert_eq!(converted(from, &message, 1200, LITTLE), Err(Reason::TARGET_CCSID_ERROR));
}

#[test]
fn what_cannot_be_converted_says_why() {
    let (zip, text) = (link(Format::NONE, 819, BIG), link(Format::STRING, 1208, BIG));
    assert_eq!(converted(zip, b"PK\x03", 1208, BIG), Err(Reason::FORMAT_ERROR));
    assert_eq!(converted(zip, b"PK\x03", 819, BIG), Ok(b"PK\x03".to_vec()));
    assert_eq!(converted(zip, b"", 1208, BIG), Ok(vec![]));
    assert_eq!(converted(text, b"a", 862, BIG), Err(Reason::NOT_CONVERTED));
    assert_eq!(converted(text, "日".as_bytes(), 819, BIG), Err(Reason::NOT_CONVERTED));
    let hebrew = link(Format::STRING, 862, BIG);
    assert_eq!(converted(hebrew, b"\x80", 1208, BIG), Err(Reason::SOURCE_CCSID_ERROR));
    assert_eq!(converted(hebrew, b"\x80", 862, LITTLE), Ok(vec![0x80]));

    let latin = Payload { link: link(Format::STRING, 819, BIG), bytes: b"\xe9" };
    let error = latin.convert_into(Ccsid::UTF_8, BIG, &mut [0; 1]).unwrap_err();
    assert_eq!(error.reason, Reason::CONVERTED_MSG_TOO_BIG);
    assert_eq!(latin.convert_into(Ccsid::UTF_8, BIG, &mut [0; 2]).unwrap().bytes, "é".as_bytes());
}

#[test]
fn a_trigger_message_converts_and_turns_into_text() {
    let mut tm = Tm::new();
    tm.set_q_name(Name::literal("WORK")).set_appl_type(ApplType::UNIX);
    let from = link(Format::TRIGGER, 819, BIG);
    let bytes = written(|out| write_structure(&tm, from.dialect()?, out)).unwrap();
    let bytes = converted(from, &bytes, 1208, LITTLE).unwrap();
    let read = Tm::read(Payload { link: link(Format::TRIGGER, 1208, LITTLE), bytes: &bytes });
    assert_eq!(read.as_ref(), Ok(&tm));

    let tmc = tm.to_tmc2(Name::literal("QM1"));
    let text = written(|out| write_structure(&tmc, from.dialect()?, out)).unwrap();
    assert_eq!(text, format!("TMC    2{:676}{:48}", "WORK", "QM1").as_bytes());
}

#[test]
fn a_format_is_padded_with_blanks_however_it_was_given() {
    assert_eq!(Format::RF_HEADER_2.padded()[..], hex("4d51485246322020"));
    assert_eq!("MQSTR   ".parse(), Ok(Format::STRING));
    assert_eq!(Format(Text::from_field(b"MQHRF2\0\0")), Format::RF_HEADER_2);
}

#[test]
fn an_id_is_padded_or_refused() {
    assert_eq!(crate::mqi::Id::new(&[0xab; 23]).unwrap().to_string(), "ab".repeat(23) + "00");
    assert!(crate::mqi::Id::new(&[0xab; 25]).is_err());
}
