//! Sound messages, bent at random, against the checks that the fuzz targets use.

use mqlet_core::message::{Dlh, Header, Link, Mde, Rmh, Xqh, pcf, rfh2};
use mqlet_core::mqi::{Format, Md, Selector};
use mqlet_tests::message_checks as checks;

/// How often each message is bent.
const ROUNDS: usize = 100;

/// A message for each link that can have one, after the byte that chooses the link.
fn sound_messages() -> impl Iterator<Item = Vec<u8>> {
    (0..=u8::MAX).filter_map(|choice| {
        let link = checks::link(choice);
        let mut md = Md::new().set_link(Link { format: Format::STRING, ..link }).clone();
        let mut input = vec![choice];
        let out = |bytes: &[u8]| input.extend_from_slice(bytes);
        let result = match link.format {
            Format::STRING => link.charset().and_then(|charset| charset.encode("text", out)),
            Format::ADMIN => {
                let names = ["A".into(), "BC".into()];
                let parameters = [
                    pcf::Parameter::new(Selector::CA_Q_NAME, "Q"),
                    pcf::Parameter::new(Selector(1), pcf::Value::Group(1)),
                    pcf::Parameter::new(
                        Selector::CA_NAMES,
                        pcf::Value::StringList(names[..].into()),
                    ),
                    pcf::Parameter::new(Selector(2), &[1_i64, 2][..]),
                ];
                pcf::write(&pcf::Cfh::new(), parameters, link, out)
            }
            Format::RF_HEADER_2 => {
                let values =
                    [("a", "<é😀".into()), ("b", rfh2::Value::F64(1.5)), ("c.d.e", 7.into())];
                let properties =
                    values.map(|(name, value)| rfh2::Property::new(name, value).unwrap());
                rfh2::prepend(properties, &mut md, out)
            }
            Format::DEAD_LETTER_HEADER => Header::Dlh(Dlh::new()).prepend(&mut md, out),
            Format::XMIT_Q_HEADER => Header::Xqh(Xqh::new(), Md::new()).prepend(&mut md, out),
            Format::MD_EXTENSION => Header::Mde(Mde::new()).prepend(&mut md, out),
            _ => Header::Rmh(Rmh::new(), b"name").prepend(&mut md, out),
        };
        if link.format != Format::ADMIN {
            input.extend_from_slice(b"body");
        }
        result.ok().map(|()| input)
    })
}

#[test]
fn bent_messages_are_refused_or_read_consistently() {
    let mut random = fastrand::Rng::with_seed(1414);
    for sound in sound_messages() {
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
