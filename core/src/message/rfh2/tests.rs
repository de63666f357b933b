use super::*;
use crate::message::tests::*;
use crate::message::{Header, Link, Payload, Rfh2};
use crate::mqi::{Encoding, Format, Md, Reason};

/// Written by IBM's `com.ibm.mq.headers.MQRFH2`, big-endian.
const IBM: &str = "\
    52464820000000020000010800000111000004b84d5153545220202000000000000004b8000000203c6d6364\
    3e3c4d73643e6a6d735f746578743c2f4d73643e3c2f6d63643e2020000000bc3c7573723e3c733e2061266c\
    743b622667743b26616d703b2227c3a90a01f09f9880203c2f733e3c743e313c2f743e3c623e2d313c2f623e\
    3c683e3330303c2f683e3c692064743d226934223e2d353c2f693e3c6c2064743d226938223e313039393531\
    313632373737363c2f6c3e3c662064743d227234223e312e35303030303030354531303c2f663e3c64206474\
    3d227238223e2d496e66696e6974793c2f643e3c783e303061623c2f783e3c653e3c2f653e3c2f7573723e20";

/// `a` = `xy` in a folder in CCSID 1200, by the same class, in a little-endian header.
const IBM_UTF16: &str = "\
    5246482002000000540000000000000000000000202020202020202000000000b00400002c000000feff003c\
    007500730072003e003c0061003e00780079003c002f0061003e003c002f007500730072003efeff";

fn rfh2(encoding: Encoding) -> Link {
    link(Format::RF_HEADER_2, 819, encoding)
}

fn with_folder(folder: &str) -> Vec<u8> {
    let folder = format!("{folder}{}", " ".repeat(folder.len().wrapping_neg() % 4));
    let bytes = [&(folder.len() as i32).to_be_bytes(), folder.as_bytes()].concat();
    let header = Header::Rfh2(Rfh2::new(), Payload { link: rfh2(BIG), bytes: &bytes });
    written(|out| header.prepend(&mut descriptor(link(Format::STRING, 1208, BIG)), out)).unwrap()
}

fn listed(link: Link, bytes: &[u8]) -> Result<Vec<String>, Reason> {
    let show = |Property { name, value }| format!("{name}={value:?}");
    Ok(Payload { link, bytes }.properties().map(|p| p.map(show)).collect::<Result<_, _>>()?)
}

fn parsed(folder: &str) -> Result<Vec<String>, Reason> {
    listed(rfh2(BIG), &with_folder(folder))
}

#[test]
fn the_body_and_a_property_come_out_of_a_jms_message() {
    let bytes = [&with_folder("<usr><a>1</a></usr>")[..], b"hello"].concat();
    let payload = Payload { link: rfh2(BIG), bytes: &bytes };
    assert_eq!(payload.body().unwrap().bytes, b"hello");
    assert_eq!(payload.property("a"), Ok(Some("1".into())));
    assert_eq!(payload.property("usr.a"), Ok(Some("1".into())));
    assert_eq!(payload.property("b"), Ok(None));
    let Some(Ok(Header::Rfh2(header, _))) = payload.headers().next() else { panic!() };
    assert_eq!(header.struc_length(), 60);
}

#[test]
fn what_ibm_writes_is_read() {
    let bytes = hex(IBM);
    let property = |name| Payload { link: rfh2(BIG), bytes: &bytes }.property(name).unwrap();
    assert_eq!(property("mcd.Msd"), Some("jms_text".into()));
    assert_eq!(property("s"), Some(" a<b>&\"'é\n\u{1}😀 ".into()));
    assert_eq!(property("i"), Some(Value::I32(-5)));
    assert_eq!(property("l"), Some(Value::I64(1 << 40)));
    assert_eq!(property("f"), Some(Value::F32(1.5e10)));
    assert_eq!(property("d"), Some(Value::F64(f64::NEG_INFINITY)));
    assert_eq!(property("e"), Some("".into()));
}

#[test]
fn a_folder_in_utf16_is_read_in_either_byte_order() {
    let expected = Ok(vec![r#"a=String("xy")"#.to_string()]);
    assert_eq!(listed(rfh2(LITTLE), &hex(IBM_UTF16)), expected);
    let big = converted(rfh2(LITTLE), &hex(IBM_UTF16), 819, BIG).unwrap();
    assert_eq!(listed(rfh2(BIG), &big), expected);
}

#[test]
fn every_spelling_of_a_value_is_read() {
    let cases = [
        ("<a dt='boolean'>1</a>", "a=Bool(true)"),
        ("<a dt = \"boolean\" >false</a >", "a=Bool(false)"),
        ("<a dt='i1'> -128 </a>", "a=I8(-128)"),
        ("<a dt='i2'>+&#55;</a>", "a=I16(7)"),
        ("<a dt='int'>5</a>", "a=I64(5)"),
        ("<a dt='bin.hex'>00aB</a>", "a=Bytes([0, 171])"),
        ("<a xsi:nil='true'></a>", "a=Null"),
        ("<a dt='i4' xsi:nil='true'/>", "a=Null"),
        ("<a xsi:nil='false'/>", r#"a=String("")"#),
        ("<a>\0&#x1f600;</a>", r#"a=String("\0😀")"#),
        ("<a dt='date'>today</a>", r#"a=String("today")"#),
        ("<a>&apos;&#x41;&#66;&#xd83d;&#xde00;</a>", r#"a=String("\'AB😀")"#),
        ("\n <g>\n  <h><a> </a></h>\n </g>\n", r#"usr.g.h.a=String(" ")"#),
    ];
    for (element, expected) in cases {
        assert_eq!(parsed(&format!("<usr>{element}</usr>")).unwrap(), [expected]);
    }
    assert_eq!(parsed("<usr></usr>\0junk"), Ok(vec![]));
    assert_eq!(parsed("<usr/>"), Ok(vec![]));
}

#[test]
fn a_broken_folder_is_an_error_but_does_not_hide_the_body() {
    let too_deep = "<a>".repeat(9) + &"</a>".repeat(9);
    let broken = [
        "<usr><a>1</b></usr>",
        "<usr><a>1</a>",
        "<usr><a>1",
        "<usr><a dt=i4>1</a></usr>",
        "<usr><a>&bad;</a></usr>",
        "<usr><a>&#xd83d;</a></usr>",
        "<usr><a>&#99999999999;</a></usr>",
        "<usr>text<a>1</a></usr>",
        "</usr>",
        &too_deep,
    ];
    for folder in broken {
        assert_eq!(parsed(folder), Err(Reason::RFH_FORMAT_ERROR), "{folder}");
        assert!(Payload { link: rfh2(BIG), bytes: &with_folder(folder) }.body().is_ok());
    }
    for element in ["<a dt='i1'>128</a>", "<a dt='bin.hex'>abc</a>", "<a dt='boolean'>2</a>"] {
        assert_eq!(parsed(&format!("<usr>{element}</usr>")), Err(Reason::PROP_NUMBER_FORMAT_ERROR));
    }
}

#[test]
fn properties_are_gathered_into_folders() {
    let properties = [
        Property::new("a", "</a>&😀\0").unwrap(),
        Property::new("shop.cart.n", 2).unwrap(),
        Property::new("mcd.Msd", "jms_text").unwrap(),
        Property::new("shop.cart.paid", true).unwrap(),
        Property::new("usr.b", Value::Null).unwrap(),
    ];
    let mut md = descriptor(link(Format::STRING, 1208, BIG));
    let bytes = written(|out| prepend(properties, &mut md, out)).unwrap();
    let folders = [
        "<mcd><Msd>jms_text</Msd></mcd>",
        "<usr><a>&lt;/a&gt;&amp;&#x1f600;\0</a><b xsi:nil='true'></b></usr>",
        "<shop content='properties'><cart><n dt='i4'>2</n><paid dt='boolean'>1</paid></cart></shop>",
    ];
    assert_eq!(bytes[36..], folders.map(|folder| with_folder(folder).split_off(36)).concat());
    assert_eq!(Payload::new(&md, &bytes).body().unwrap().link, link(Format::STRING, 1208, BIG));
}

#[test]
fn every_value_survives_writing_and_reading() {
    let values = [
        Value::Null,
        false.into(),
        i8::MIN.into(),
        i16::MAX.into(),
        i32::MIN.into(),
        i64::MIN.into(),
        f32::MIN_POSITIVE.into(),
        f64::MAX.into(),
        f64::INFINITY.into(),
        " &lt;\0\r\n]]>😀 ".into(),
        [0_u8, 255][..].into(),
    ];
    let properties = values.map(|value| Property::new("größe", value).unwrap());
    let mut md = Md::new();
    let bytes = written(|out| prepend(properties, &mut md, out)).unwrap();
    let read: Result<Vec<_>, _> = Payload::new(&md, &bytes).properties().collect();
    assert_eq!(read.unwrap(), properties);
}

#[test]
fn no_properties_need_no_header() {
    let mut md = Md::new();
    assert_eq!(written(|out| prepend([], &mut md, out)), Ok(vec![]));
    assert_eq!(md, Md::new());
}

#[test]
fn a_name_cannot_carry_markup() {
    for name in
        ["a b", "a>", "a><b", "1a", "a.", ".a", "a..b", "a:b", "usr.g.a", "𝐀", "a.b.c.d.e.f.g.h.i"]
    {
        assert_eq!(Name::new(name).unwrap_err().reason, Reason::PROPERTY_NAME_ERROR, "{name}");
    }
    for name in ["", &"a".repeat(4096)] {
        assert_eq!(Name::new(name).unwrap_err().reason, Reason::PROPERTY_NAME_LENGTH_ERR);
    }
}
