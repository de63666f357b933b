//! What must hold of any bytes that arrive as a message. Fuzz targets and seeded tests share these.
//!
//! The first byte of the input chooses the link, and the rest is the data.

mod seeds;

use mqlet_core::layout::Text;
use mqlet_core::message::{Charset, Error, Header, Link, Mde, Payload, Tm, pcf, rfh2};
use mqlet_core::mqi::{Ccsid, Encoding, Format, Md, Name, Reason};
pub use seeds::sound_messages;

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

fn payload(input: &[u8]) -> Payload<'_> {
    let (&choice, bytes) = input.split_first().unwrap_or((&0, &[]));
    Payload { link: link(choice), bytes }
}

/// Gives `None` for a refusal, whose reason and cause must be plain text.
fn accepted<T>(result: Result<T, Error>) -> Option<T> {
    let check = |error: &Error| {
        assert_ne!(Reason::from(*error), Reason::NONE);
        assert!(!error.to_string().contains(char::is_control));
    };
    result.inspect_err(check).ok()
}

fn written<T>(write: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<T, Error>) -> Option<Vec<u8>> {
    let mut all = Vec::new();
    accepted(write(&mut |bytes| all.extend_from_slice(bytes))).map(|_| all)
}

/// A chain that can be read can be built again, with the same headers and body.
pub fn headers(input: &[u8]) {
    let payload = payload(input);
    let Some(body) = accepted(payload.body()) else { return };
    let headers: Vec<_> = payload.headers().map(Result::unwrap).collect();
    let (mut md, mut data) = (Md::new().set_link(body.link).clone(), body.bytes.to_vec());
    for header in headers.iter().rev() {
        let Some(bytes) = written(|out| header.clone().prepend(&mut md, out)) else {
            // Only these cannot say that what follows them is now written otherwise.
            return assert!(matches!(header.format(), Format::CICS | Format::IMS));
        };
        data.splice(..0, bytes);
        if let Header::Mde(mde) = header {
            extension(mde);
        }
    }
    let rebuilt = Payload::new(&md, &data);
    assert_eq!(rebuilt.body().unwrap().bytes, body.bytes);
    let formats = rebuilt.headers().map(|header| header.unwrap().format());
    assert!(formats.eq(headers.iter().map(Header::format)));
    if let Some(trigger) = accepted(Tm::read(body)) {
        let text = trigger.to_tmc2(Name::BLANK);
        assert_eq!((text.q_name(), text.appl_id()), (trigger.q_name(), trigger.appl_id()));
    }
}

/// What an extension gives to a descriptor can be taken out again.
fn extension(mde: &Mde) {
    let (mut md, mut same) = (Md::new(), Md::new());
    mde.apply(&mut md);
    Mde::of(&md).unwrap_or_default().apply(&mut same);
    assert_eq!(same, md);
}

/// Properties that can be read are found by name, and survive being written and read again.
pub fn properties(input: &[u8]) {
    let payload = payload(input);
    let Some(first) = accepted(payload.properties().collect::<Result<Vec<_>, _>>()) else { return };
    let mut md = Md::new();
    let Some(data) = written(|out| rfh2::prepend(first.iter().copied(), &mut md, out)) else {
        return;
    };
    let second: Vec<_> = Payload::new(&md, &data).properties().map(Result::unwrap).collect();
    // Writing regroups them.
    let sorted = |properties: &[rfh2::Property<'_>]| {
        let mut shown: Vec<_> = properties.iter().map(|property| format!("{property:?}")).collect();
        shown.sort();
        shown
    };
    assert_eq!(sorted(&first), sorted(&second));
    if let Some(last) = first.last() {
        let is_nan = last.value.to_string() == "NaN";
        assert!(second.contains(last) || is_nan);
        let name = last.name.to_string();
        assert!(payload.property(&name).unwrap().is_some());
        if let Some(parsed) = accepted(rfh2::Name::new(&name)) {
            assert_eq!(parsed.to_string(), name.strip_prefix("usr.").unwrap_or(&name));
        }
    }
}

/// PCF that can be read and written has the same parameters afterwards.
pub fn pcf(input: &[u8]) {
    let Some((cfh, parameters)) = accepted(pcf::read(payload(input))) else { return };
    let link = Link::new(Format::ADMIN);
    let Some(bytes) = written(|out| pcf::write(&cfh, parameters.clone(), link, out)) else {
        return;
    };
    let (same_cfh, same) = pcf::read(Payload { link, bytes: &bytes }).unwrap();
    assert_eq!((same_cfh, same.clone().count()), (cfh, parameters.clone().count()));
    if let Some(first) = parameters.clone().next() {
        assert_eq!(parameters.get(first.id), Some(first.value));
    }
    for (before, after) in parameters.zip(same) {
        assert_eq!(before.id, after.id);
        same_value(before.value, after.value);
    }
}

fn same_value(before: pcf::Value<'_>, after: pcf::Value<'_>) {
    use pcf::Value::{String, StringFilter, StringList};
    let same_text = |before: pcf::Str<'_>, after: pcf::Str<'_>| {
        // A NUL ends a string, and UTF-16 is full of them.
        if !before.0.link.ccsid.is_utf16() {
            let text = |it: pcf::Str<'_>| written(|out| it.decode(|piece| out(piece.as_bytes())));
            assert_eq!(text(before), text(after));
            let field: fn(_) -> Option<Text<48>> = pcf::Str::to_text;
            assert_eq!(field(before), field(after));
        }
    };
    match (before, after) {
        (String(before), String(after)) => same_text(before, after),
        (StringFilter(one, before), StringFilter(other, after)) => {
            assert_eq!(one, other);
            same_text(before, after);
        }
        (StringList(before), StringList(after)) => {
            assert_eq!(before.len(), after.len());
            before.iter().zip(after.iter()).for_each(|(before, after)| same_text(before, after));
        }
        _ => assert_eq!(before, after),
    }
}

/// IBM and Windows number five JIS characters differently, and a Japanese page takes either.
fn as_ibm_numbers(character: char) -> char {
    match character {
        '\u{2015}' => '\u{2014}',
        '\u{ff5e}' => '\u{301c}',
        '\u{2225}' => '\u{2016}',
        '\u{ff0d}' => '\u{2212}',
        '\u{ffe4}' => '\u{a6}',
        other => other,
    }
}

/// A converted message can be walked, and its text is the same text.
pub fn conversion(input: &[u8]) {
    let text = |body: Payload<'_>| {
        let mut text = String::new();
        accepted(body.decode(|piece| text.push_str(piece))).map(|()| text)
    };
    let payload = payload(input);
    let other = link(input.last().copied().unwrap_or_default());
    for (ccsid, encoding) in [
        (Ccsid::UTF_8, Encoding::REVERSED),
        (Ccsid(1047), Encoding::NORMAL),
        (other.ccsid, other.encoding),
    ] {
        let Some(bytes) = written(|out| payload.convert(ccsid, encoding, out)) else { continue };
        let after = Payload { link: Link { ccsid, encoding, ..payload.link }, bytes: &bytes };
        match payload.convert_into(ccsid, encoding, &mut [0; 200]) {
            Ok(same) => assert_eq!(same, after),
            Err(error) => {
                assert!(error.reason == Reason::CONVERTED_MSG_TOO_BIG && bytes.len() > 200)
            }
        }
        let Ok(before) = payload.body() else { continue };
        let after = after.body().unwrap();
        if before.link.format == Format::STRING && !before.bytes.is_empty() {
            let is_japanese = matches!(ccsid.0, 932 | 943 | 954);
            let fold = |it| if is_japanese { as_ibm_numbers(it) } else { it };
            let folded = |body| text(body).map(|text| text.chars().map(fold).collect::<String>());
            assert_eq!(folded(before), folded(after));
        }
    }
    if let (Ok(charset), Ok(original)) = (payload.link.charset(), str::from_utf8(payload.bytes))
        && let Some(bytes) = written(|out| charset.encode(original, out))
    {
        let back = written(|out| charset.convert(&bytes, Charset::UTF_8, out)).unwrap();
        assert_eq!(str::from_utf8(&back).unwrap().chars().count(), original.chars().count());
    }
}
