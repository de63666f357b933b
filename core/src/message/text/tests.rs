//! Expected bytes are from ICU's and the JDK's IBM converters.

use super::*;
use crate::message::tests::*;

fn charset(ccsid: i32) -> Charset {
    Charset::new(Ccsid(ccsid), BIG).unwrap()
}

fn decoded(charset: Charset, bytes: &[u8]) -> Result<String, Reason> {
    let mut text = String::new();
    charset.decode(bytes, |piece| text.push_str(piece))?;
    Ok(text)
}

fn encoded(charset: Charset, text: &str) -> Result<Vec<u8>, Reason> {
    written(|out| charset.encode(text, out))
}

fn check(cases: &[(i32, &str, &str)]) {
    for &(ccsid, text, digits) in cases {
        // Long enough to cross the boundaries between pieces.
        let (text, bytes) = (text.repeat(99), hex(digits).repeat(99));
        assert_eq!(decoded(charset(ccsid), &bytes).as_ref(), Ok(&text), "CCSID {ccsid}");
        assert_eq!(encoded(charset(ccsid), &text), Ok(bytes), "CCSID {ccsid}");
    }
}

#[test]
fn unicode_and_latin_1() {
    check(&[
        (1208, "aé日😀", "61c3a9e697a5f09f9880"),
        (1200, "a😀", "0061d83dde00"),
        (1201, "\u{feff}a", "feff0061"),
        (1202, "a😀", "61003dd800de"),
        (819, "aé\u{80}", "61e980"),
        (367, "a~", "617e"),
    ]);
}

#[test]
fn utf16_follows_the_encoding_unless_it_has_a_mark() {
    let little = Charset::new(Ccsid(1200), LITTLE).unwrap();
    assert_eq!(encoded(little, "a"), Ok(hex("6100")));
    assert_eq!(decoded(little, &hex("feff0061")).unwrap(), "a");
    for text in ["\u{feff}a", "\u{fffe}a"] {
        assert_eq!(decoded(little, &encoded(little, text).unwrap()).unwrap(), text);
    }
}

#[test]
#[cfg(feature = "ebcdic")]
fn ebcdic() {
    check(&[
        (37, "0 727", "f040f7f2f7"),
        (37, "<?xml", "4c6fa79493"),
        (37, "[!]^¤\n\u{85}", "ba5abbb09f2515"),
        (500, "[!]^", "4a4f5a5f"),
        (1047, "[!]^", "ad5abd5f"),
        (1140, "[€", "ba9f"),
        (1148, "[€", "4a9f"),
    ]);
    assert_eq!(encoded(charset(1140), "¤"), Err(Reason::NOT_CONVERTED));
    assert_eq!(encoded(charset(37), "€"), Err(Reason::NOT_CONVERTED));
}

#[test]
#[cfg(feature = "code-pages")]
fn code_pages() {
    check(&[
        (437, "é¢", "829b"),
        (850, "éø", "829b"),
        (1251, "Привет", "cff0e8e2e5f2"),
        (1252, "€é", "80e9"),
        (932, "日本ｱ\\～①髙\u{e000}\u{e757}", "93fa967bb15c81608740fbfcf040f9fc"),
        (943, "日本ｱ\\〜−¦", "93fa967bb15c8160817cfa55"),
        (954, "日本ｱ〜¢\u{e000}\u{e757}", "c6fccbdc8eb1a1c18ee0f5a18ffefe"),
    ]);
    assert_eq!(decoded(charset(954), &hex("8fb0a1")).unwrap(), "丂");
}

#[test]
#[cfg(feature = "code-pages")]
fn the_wave_dash_keeps_its_code_between_windows_and_ibm() {
    for (from, to) in [(932, 943), (943, 932)] {
        let result = written(|out| charset(from).convert(&hex("8160817c"), charset(to), out));
        assert_eq!(result, Ok(hex("8160817c")));
    }
}

#[test]
#[cfg(feature = "code-pages")]
fn nothing_is_replaced_or_bent() {
    // The web's encoders turn the yen sign into a backslash.
    let unmappable = [(932, "¥"), (954, "¥"), (943, "😀"), (1251, "é"), (819, "€"), (367, "é")];
    for (ccsid, text) in unmappable {
        assert_eq!(encoded(charset(ccsid), text), Err(Reason::NOT_CONVERTED), "{ccsid} {text}");
    }
    let malformed = [
        (1208, "c3"),
        (1208, "c080"),
        (1200, "d83d"),
        (1200, "00"),
        (367, "80"),
        (932, "93"),
        (954, "8fa1"),
    ];
    for (ccsid, digits) in malformed {
        let result = written(|out| charset(ccsid).convert(&hex(digits), charset(1201), out));
        assert_eq!(result, Err(Reason::NOT_CONVERTED), "{ccsid} {digits}");
    }
}
