use super::*;
use crate::message::tests::*;
use crate::mqi::Encoding;

/// [`with_sample`] as IBM's `PCFMessage` writes it: big-endian, CCSID 819.
const IBM_BIG: &str = "\
    0000000100000024000000030000000d000000010000000100000000000000000000000b000000040000001c\
    000007e000000000000000054445562e2a202020000000030000001000000014000000010000000500000018\
    000003ea0000000200000003000007e00000000600000020000007e400000000000000020000000341202042\
    434420200000001700000018000002ec0000000000000100000000000000001900000020000002eb00000002\
    0000000000000001ffffffffffffffff000000090000001400001b5e00000003010203000000000d00000014\
    00000003000000040000000a0000000e0000001c000007dd000000120000000000000002782a20200000000f\
    0000001800001b5e000000020000000109000000000000140000001000001f4b000000010000000300000010\
    0000000300000007";

/// The same, little-endian in CCSID 500. In this byte order IBM's class garbles the values of
/// integer lists and 64-bit integers, so those are set by hand.
#[cfg(feature = "ebcdic")]
const IBM_LITTLE: &str = "\
    0100000024000000030000000d000000010000000100000000000000000000000b000000040000001c000000\
    e00700000000000005000000c4c5e54b5c404040030000001000000014000000010000000500000018000000\
    ea0300000200000003000000e00700000600000020000000e4070000000000000200000003000000c14040c2\
    c3c440401700000018000000ec0200000000000000000000000100001900000020000000eb02000002000000\
    0100000000000000ffffffffffffffff09000000140000005e1b000003000000010203000d00000014000000\
    03000000040000000a0000000e0000001c000000dd070000120000000000000002000000a75c40400f000000\
    180000005e1b000002000000010000000900000014000000100000004b1f0000010000000300000010000000\
    0300000007000000";

/// Where the three strings' CCSIDs are. IBM writes 0, for "the message's"; we spell it out.
const CCSID_OFFSETS: [usize; 3] = [48, 116, 248];

fn with_sample(test: impl FnOnce(&Cfh, &[Parameter<'_>])) {
    let names = ["A  ".into(), "BCD".into()];
    let parameters = [
        Parameter::new(Selector::CA_Q_NAME, "DEV.*"),
        Parameter::new(Selector::IA_Q_TYPE, 1),
        Parameter::new(ParameterId::IACF_Q_ATTRS, &[3, 2016][..]),
        Parameter::new(Selector::CA_NAMES, Value::StringList(names[..].into())),
        Parameter::new(ParameterId(748), 1_i64 << 40),
        Parameter::new(ParameterId(747), &[1_i64, -1][..]),
        Parameter::new(ParameterId::BACF_CONNECTION_ID, &[1_u8, 2, 3][..]),
        Parameter::new(Selector::IA_CURRENT_Q_DEPTH, Value::IntegerFilter(Operator::GREATER, 10)),
        Parameter::new(Selector::CA_Q_DESC, Value::StringFilter(Operator::LIKE, "x*".into())),
        Parameter::new(ParameterId::BACF_CONNECTION_ID, Value::BytesFilter(Operator::EQUAL, &[9])),
        Parameter::new(ParameterId::GACF_Q_STATISTICS_DATA, Value::Group(1)),
        Parameter::new(Selector::IA_CURRENT_Q_DEPTH, 7),
    ];
    test(Cfh::new().set_version(3).set_command(Command::INQUIRE_Q), &parameters);
}

fn spelled_out(digits: &str, link: Link) -> Vec<u8> {
    let mut bytes = hex(digits);
    for at in CCSID_OFFSETS {
        bytes[at..at + 4].copy_from_slice(&link.dialect().unwrap().word_bytes(link.ccsid.0));
    }
    bytes
}

fn admin(ccsid: i32, encoding: Encoding) -> Link {
    link(Format::ADMIN, ccsid, encoding)
}

#[test]
fn every_type_is_written_as_ibm_writes_it() {
    with_sample(|cfh, parameters| {
        let link = admin(819, BIG);
        let ours = written(|out| write(cfh, parameters.iter().copied(), link, out));
        assert_eq!(ours, Ok(spelled_out(IBM_BIG, link)));
    });
}

#[test]
#[cfg(feature = "ebcdic")]
fn every_type_is_read_and_converted_both_ways() {
    let (big, little) = (admin(819, BIG), admin(500, LITTLE));
    assert_eq!(converted(big, &hex(IBM_BIG), 500, LITTLE), Ok(spelled_out(IBM_LITTLE, little)));
    assert_eq!(converted(little, &hex(IBM_LITTLE), 819, BIG), Ok(spelled_out(IBM_BIG, big)));
}

#[test]
fn a_parameter_is_found_by_id_outside_groups() {
    let bytes = hex(IBM_BIG);
    let (cfh, parameters) = read(Payload { link: admin(819, BIG), bytes: &bytes }).unwrap();
    assert_eq!((cfh.command(), parameters.clone().count()), (Command::INQUIRE_Q, 12));
    let Some(Value::String(name)) = parameters.get(Selector::CA_Q_NAME) else { panic!() };
    assert_eq!(name.to_text::<48>().unwrap(), "DEV.*");
    assert_eq!(name.to_text::<4>(), None);
    assert_eq!(parameters.get(ParameterId(747)), Some([1_i64, -1][..].into()));

    let grouped =
        [Parameter::new(ParameterId(1), Value::Group(1)), Parameter::new(ParameterId(2), 5)];
    let bytes = written(|out| write(&cfh, grouped, admin(819, BIG), out)).unwrap();
    let (_, parameters) = read(Payload { link: admin(819, BIG), bytes: &bytes }).unwrap();
    assert_eq!(parameters.get(ParameterId(2)), None);
    let short = written(|out| write(&cfh, [grouped[0]], admin(819, BIG), out));
    assert_eq!(short, Err(Reason::CFGR_ERROR));
}

#[test]
fn a_message_that_lies_about_a_length_or_count_is_refused() {
    let whole = hex(IBM_BIG);
    let reason =
        |bytes: &[u8]| read(Payload { link: admin(819, BIG), bytes }).err().map(Reason::from);
    (0..whole.len()).for_each(|cut| assert!(reason(&whole[..cut]).is_some(), "cut at {cut}"));
    let cases = [
        (4, 40, Reason::CFH_ERROR),
        (32, 10, Reason::PCF_ERROR),
        (32, i32::MAX, Reason::PCF_ERROR),
        (36, 99, Reason::PCF_ERROR),
        (40, 0, Reason::PCF_ERROR),
        (52, 9, Reason::CFST_ERROR),
        (92, -1, Reason::CFIL_ERROR),
        (120, i32::MAX, Reason::CFSL_ERROR),
    ];
    for (at, word, expected) in cases {
        let mut bent = whole.clone();
        bent[at..at + 4].copy_from_slice(&word.to_be_bytes());
        assert_eq!(reason(&bent), Some(expected), "{word} at {at}");
    }
}

#[test]
fn a_string_becomes_a_field_only_if_every_character_can() {
    assert_eq!(Str::from("café  ").to_text::<4>().unwrap(), "café");
    assert_eq!(Str::from("日本").to_text::<48>(), None);
}
