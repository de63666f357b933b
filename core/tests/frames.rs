//! The codec against bytes that it did not write.

use crate::script::*;

#[test]
fn ebcdic_is_read_as_the_dissector_reads_it() {
    // Eyecatchers as Wireshark's dissector lists them, in a big-endian MQOPEN at CCSID 500.
    let mut segment = vec![0xe3, 0xe2, 0xc8, 0x40, 0, 0, 0, 244, 1, 0x83, 0x30, 0];
    segment.extend([0; 8].iter().chain(&[0, 0, 3, 0x11, 1, 0xf4, 0, 0]).chain(&[0; 16]));
    segment.extend([0xd6, 0xc4, 0x40, 0x40, 0, 0, 0, 1, 0, 0, 0, 1, 0xd8, 0x4b, 0xf1]);
    segment.extend([0x40; 153].iter().chain(&[0, 0, 0, 0x10]));
    // IBM's Java client leaves this eyecatcher in ASCII.
    segment.extend(b"FOPA\0\0\0\x01\0\0\0\x1c".iter().chain(&[0; 16]));

    let frame = Frame::decode(&segment).unwrap();
    let Body::Call { verb: Verb::Open { od, options, .. }, .. } = &frame.body else { panic!() };
    assert!(od.object_name() == "Q.1" && od.object_q_mgr_name().is_blank());
    assert_eq!((od.object_type(), *options), (ObjectType::Q, OpenOptions::OUTPUT));

    let mut again = [0; 244];
    assert_eq!(frame.clone().encode(&mut again), Ok(244));
    assert_eq!(again[..216], segment[..216]);
}

#[test]
fn every_cut_of_a_segment_is_an_error() {
    let (mut script, queue) = Script::open(10);
    script.reply_to_put();
    script.put(&queue, PutOptions::NONE, b"").unwrap();
    for length in 0..script.output.len() {
        let mut segment = script.output[..length].to_vec();
        if let Some(field) = segment.get_mut(4..8) {
            field.copy_from_slice(&(length as u32).to_be_bytes());
        }
        assert!(Frame::decode(&segment).is_err(), "{length}");
    }
}

#[test]
fn names_are_checked_and_never_cut() {
    assert_eq!(Name::name(&"Q".repeat(49)), Err(TextError::TooLong { limit: 48 }));
    assert_eq!(Name::name("MY QUEUE"), Err(TextError::BadCharacter { index: 2 }));
    assert_eq!(Name::from_field(b"Q1\0junk"), Name::name("Q1  ").unwrap());
    assert_eq!(Name::from_field(b"Q\x1b[2J").to_string(), "Q\\u{1b}[2J");
}

#[test]
fn short_ids_are_padded_and_long_ones_refused() {
    assert_eq!("0aFF".parse::<Id>().unwrap().to_string(), format!("0aff{}", "0".repeat(44)));
    assert_eq!(Id::new(&[1; 25]), Err(BytesError::TooLong { limit: 24 }));
    assert_eq!("abc".parse::<Id>(), Err(BytesError::NotHex));
}
