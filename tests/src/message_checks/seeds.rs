//! Sound messages of every kind, for the checks to start from.

use mqlet_core::message::pcf::{self, Operator, Parameter};
use mqlet_core::message::rfh2::{self, Property};
use mqlet_core::message::{
    Dlh, Error, Header, HeaderPrefix, Link, Mde, Payload, Rfh2, Rmh, Tm, Xqh, write_structure,
};
use mqlet_core::mqi::{Ccsid, Format, Md, Name, Selector};

use super::link;

type Out<'a> = &'a mut dyn FnMut(&[u8]);

/// A message for each link that can have one, after the byte that chooses the link.
pub fn sound_messages() -> impl Iterator<Item = Vec<u8>> {
    (0..=u8::MAX).filter_map(|choice| {
        let mut input = vec![choice];
        let has_twist = choice >> 4 & 1 == 1;
        write(link(choice), has_twist, &mut |bytes| input.extend_from_slice(bytes)).ok()?;
        Some(input)
    })
}

/// With a twist, it has what a fuzzer would seldom make of the plain one.
fn write(link: Link, has_twist: bool, out: Out<'_>) -> Result<(), Error> {
    let md = &mut Md::new();
    md.set_link(Link { format: Format::STRING, ..link });
    match link.format {
        Format::STRING => link.charset()?.encode("text", &mut *out),
        Format::ADMIN => return parameters(link, out),
        Format::RF_HEADER_2 if has_twist => utf16_folder(md, out),
        Format::RF_HEADER_2 => properties(md, out),
        Format::DEAD_LETTER_HEADER if has_twist => {
            Header::Dlh(Dlh::new()).prepend(md.set_format(Format::TRIGGER), &mut *out)?;
            return write_structure(&Tm::new(), link.dialect()?, out);
        }
        Format::DEAD_LETTER_HEADER => Header::Dlh(Dlh::new()).prepend(md, &mut *out),
        Format::XMIT_Q_HEADER => Header::Xqh(Xqh::new(), Md::new()).prepend(md, &mut *out),
        Format::MD_EXTENSION => Header::Mde(Mde::new()).prepend(md, &mut *out),
        Format::REF_MSG_HEADER => Header::Rmh(Rmh::new(), b"name").prepend(md, &mut *out),
        _ => {
            let header = Header::Other(HeaderPrefix::new(), Payload { link, bytes: b"tail" });
            if has_twist {
                header.clone().prepend(md.clone().set_format(Format::CICS), &mut *out)?;
            }
            header.prepend(md, &mut *out)
        }
    }?;
    out(b"body");
    Ok(())
}

fn parameters(link: Link, out: Out<'_>) -> Result<(), Error> {
    let name = Name::literal("A");
    let (names, bytes) = ([pcf::Str::from(&name), "BC".into()], &b"abc"[..]);
    let values = [
        "Q".into(),
        pcf::Value::Group(1),
        names[..].into(),
        1.into(),
        2_i64.into(),
        [3, 4][..].into(),
        [5_i64, 6][..].into(),
        bytes.into(),
        pcf::Value::IntegerFilter(Operator::EQUAL, 7),
        pcf::Value::StringFilter(Operator::EQUAL, "D".into()),
        pcf::Value::BytesFilter(Operator::EQUAL, bytes),
    ];
    let parameters = values.map(|value: pcf::Value<'_>| Parameter::new(Selector::CA_Q_NAME, value));
    pcf::write(&pcf::Cfh::new(), parameters, link, out)
}

fn properties(md: &mut Md, out: Out<'_>) -> Result<(), Error> {
    let values: [(_, rfh2::Value<'_>); _] = [
        ("a", "<é😀".into()),
        ("b", 1.5.into()),
        ("c.d.e", 7.into()),
        ("f", true.into()),
        ("g", rfh2::Value::Null),
        ("h", 1_i8.into()),
        ("i", 2_i16.into()),
        ("j", 3_i64.into()),
        ("k", f32::INFINITY.into()),
        ("l", b"\x01\xff"[..].into()),
    ];
    rfh2::prepend(values.map(|(name, value)| Property::new(name, value).unwrap()), md, out)
}

fn utf16_folder(md: &mut Md, out: Out<'_>) -> Result<(), Error> {
    let link = Link { format: Format::RF_HEADER_2, ..md.link() };
    let mut bytes = Vec::new();
    let charset = Link { ccsid: Ccsid(1200), ..link }.charset()?;
    charset.encode("<usr><a dt='i4'>12</a><b/><c>&#65;</c></usr>", |text| bytes.extend(text))?;
    let bytes = &[&link.dialect()?.word_bytes(bytes.len() as i32)[..], &bytes].concat();
    let header = Rfh2::new().set_name_value_ccsid(Ccsid(1200)).clone();
    Header::Rfh2(header, Payload { link, bytes }).prepend(md, out)
}
