//! What must hold of any bytes that arrive as a message. Fuzz targets and seeded tests share these.
//!
//! The first byte of the input chooses the link, and the rest is the data.

use mqlet_core::message::{Charset, Dlh, Error, Header, Link, Mde, Payload, Rmh, Xqh, pcf, rfh2};
use mqlet_core::mqi::{Ccsid, Encoding, Format, Md, Selector};

/// The character sets to choose from.
pub const CCSIDS: [i32; 16] =
    [1208, 819, 37, 1140, 1200, 1202, 367, 437, 1251, 1252, 932, 943, 954, 500, 1047, 862];

/// The formats that a chain may start with.
pub const FORMATS: [Format; 8] = [
    Format::STRING,
    Format::RF_HEADER_2,
    Format::ADMIN,
    Format::DEAD_LETTER_HEADER,
    Format::XMIT_Q_HEADER,
    Format::MD_EXTENSION,
    Format::REF_MSG_HEADER,
    Format::WORK_INFO_HEADER,
];

/// Bit 0 of `choice` is the byte order, bits 1 to 3 the format, and the rest the character set.
pub fn link(choice: u8) -> Link {
    Link {
        encoding: if choice & 1 == 0 { Encoding::NORMAL } else { Encoding::REVERSED },
        format: FORMATS[usize::from(choice >> 1 & 7)],
        ccsid: Ccsid(CCSIDS[usize::from(choice >> 4)]),
    }
}

/// A message for each link that can have one, after the byte that chooses the link.
pub fn sound_messages() -> impl Iterator<Item = Vec<u8>> {
    (0..=u8::MAX).filter_map(|choice| {
        let link = link(choice);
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

fn payload(input: &[u8]) -> Payload<'_> {
    let (&choice, bytes) = input.split_first().unwrap_or((&0, &[]));
    Payload { link: link(choice), bytes }
}

fn written<T>(write: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<T, Error>) -> Option<Vec<u8>> {
    let mut all = Vec::new();
    write(&mut |bytes| all.extend_from_slice(bytes)).ok().map(|_| all)
}

/// A chain that can be read can be built again, with the same headers and body.
pub fn headers(input: &[u8]) {
    let payload = payload(input);
    let Ok(body) = payload.body() else { return };
    let headers: Vec<_> = payload.headers().map(Result::unwrap).collect();
    let (mut md, mut data) = (Md::new().set_link(body.link).clone(), body.bytes.to_vec());
    for header in headers.iter().rev() {
        data.splice(..0, written(|out| header.clone().prepend(&mut md, out)).unwrap());
    }
    let rebuilt = Payload::new(&md, &data);
    assert_eq!(rebuilt.body().unwrap().bytes, body.bytes);
    assert_eq!(rebuilt.headers().count(), headers.len());
}

/// Properties that can be read survive being written and read again.
pub fn properties(input: &[u8]) {
    let Ok(first) = payload(input).properties().collect::<Result<Vec<_>, _>>() else { return };
    let mut md = Md::new();
    let Some(data) = written(|out| rfh2::prepend(first.iter().copied(), &mut md, out)) else {
        return;
    };
    let second = Payload::new(&md, &data).properties().map(Result::unwrap).collect();
    // Writing regroups them, and NaN is not equal to itself.
    let sorted = |properties: Vec<rfh2::Property<'_>>| {
        let mut shown: Vec<_> = properties.iter().map(|property| format!("{property:?}")).collect();
        shown.sort();
        shown
    };
    assert_eq!(sorted(first), sorted(second));
}

/// PCF that can be read and written has the same parameters afterwards.
pub fn pcf(input: &[u8]) {
    let Ok((cfh, parameters)) = pcf::read(payload(input)) else { return };
    let link = Link::new(Format::ADMIN);
    let Some(bytes) = written(|out| pcf::write(&cfh, parameters.clone(), link, out)) else {
        return;
    };
    let (same_cfh, same) = pcf::read(Payload { link, bytes: &bytes }).unwrap();
    assert_eq!(same_cfh, cfh);
    assert!(same.map(|parameter| parameter.id).eq(parameters.map(|parameter| parameter.id)));
}

/// A converted message can be walked, and its text is the same text.
pub fn conversion(input: &[u8]) {
    let text = |body: Payload<'_>| written(|out| body.decode(|piece| out(piece.as_bytes())));
    let payload = payload(input);
    for (ccsid, encoding) in [(Ccsid::UTF_8, Encoding::REVERSED), (Ccsid(1047), Encoding::NORMAL)] {
        let Some(bytes) = written(|out| payload.convert(ccsid, encoding, out)) else { continue };
        let Ok(before) = payload.body() else { continue };
        let after = Payload { link: Link { ccsid, encoding, ..payload.link }, bytes: &bytes };
        let after = after.body().unwrap();
        if before.link.format == Format::STRING && !before.bytes.is_empty() {
            assert_eq!(text(before), text(after));
        }
    }
    if let (Ok(charset), Ok(original)) = (payload.link.charset(), str::from_utf8(payload.bytes))
        && let Some(bytes) = written(|out| charset.encode(original, out))
    {
        let back = written(|out| charset.convert(&bytes, Charset::UTF_8, out)).unwrap();
        assert_eq!(str::from_utf8(&back).unwrap().chars().count(), original.chars().count());
    }
}
