//! Sound messages, bent at random, against the checks that the fuzz targets use.

use mqlet_core::message::{Dlh, Header, HeaderPrefix, Link, Payload};
use mqlet_core::mqi::{Ccsid, Encoding, Format, Md, Reason};
use mqlet_tests::message_checks as checks;

/// How often each message is bent.
const ROUNDS: usize = 40;

#[test]
fn bent_messages_are_refused_or_read_consistently() {
    let mut random = fastrand::Rng::with_seed(1414);
    for sound in checks::sound_messages() {
        for changes in (0..4).cycle().take(ROUNDS) {
            let mut input = sound.clone();
            for _ in 0..changes {
                let at = random.usize(1..input.len());
                input[at] =
                    if random.bool() { random.u8(..) } else { sound[random.usize(..sound.len())] };
            }
            for check in [checks::headers, checks::properties, checks::pcf, checks::conversion] {
                check(&input);
            }
        }
    }
}

#[test]
fn an_ascii_eyecatcher_in_an_ebcdic_header_survives_conversion() {
    let (mut md, mut bytes) = (Md::new(), Vec::new());
    md.set_link(Link { ccsid: Ccsid(37), ..Link::new(Format::STRING) });
    Header::Dlh(Dlh::new()).prepend(&mut md, |part| bytes.extend_from_slice(part)).unwrap();
    bytes[..4].copy_from_slice(b"DLH ");
    let mut buffer = [0; 200];
    let after = Payload::new(&md, &bytes).convert_into(Ccsid::UTF_8, Encoding::NATIVE, &mut buffer);
    assert_eq!(&after.unwrap().bytes[..4], b"DLH ");
}

// IBM documents the CCSID and encoding of these headers as reserved.
#[test]
fn a_bridge_header_does_not_go_before_data_that_is_written_otherwise() {
    for format in [Format::CICS, Format::IMS] {
        let header =
            Header::Other(HeaderPrefix::new(), Payload { link: Link::new(format), bytes: &[] });
        let mut md = Md::new();
        md.set_link(Link { ccsid: Ccsid(37), ..Link::new(Format::STRING) });
        assert_eq!(
            header.clone().prepend(&mut md, |_| {}).unwrap_err().reason,
            Reason::HEADER_ERROR
        );
        header.prepend(md.set_link(Link::new(Format::STRING)), |_| {}).unwrap();
    }
}
