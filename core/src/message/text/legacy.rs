//! The PC, Windows and Japanese pages.
//!
//! encoding_rs has the web's tables. IBM's differ from them in a few characters, and the web's
//! encoders bend some characters into others, so whatever is written is read back to check it.

use encoding_rs::{DecoderResult, EncoderResult, Encoding};

use super::tables;

#[derive(Clone, Copy)]
pub(super) enum Legacy {
    /// ASCII, then these 128 characters.
    Pc(&'static str),
    SingleByte(&'static Encoding),
    /// With the codes at which it differs from the web's.
    ShiftJis(&'static [(u32, char)]),
    EucJp,
}

/// Windows and IBM give these JIS characters different Unicode numbers. Each page reads its own,
/// and writes either.
const TWINS: [[char; 2]; 5] = [
    ['\u{2014}', '\u{2015}'],
    ['\u{301c}', '\u{ff5e}'],
    ['\u{2016}', '\u{2225}'],
    ['\u{2212}', '\u{ff0d}'],
    ['\u{00a6}', '\u{ffe4}'],
];

/// The 1,880 user-defined characters of the Japanese pages are numbered from here in Unicode.
const USER_FIRST: u32 = 0xe000;
const USER_COUNT: u32 = 1880;

impl Legacy {
    pub(super) fn new(ccsid: i32) -> Option<Self> {
        Some(match ccsid {
            437 => Self::Pc(tables::UPPER_437),
            850 => Self::Pc(tables::UPPER_850),
            912 => Self::SingleByte(encoding_rs::ISO_8859_2),
            915 => Self::SingleByte(encoding_rs::ISO_8859_5),
            923 => Self::SingleByte(encoding_rs::ISO_8859_15),
            1250 | 5346 => Self::SingleByte(encoding_rs::WINDOWS_1250),
            1251 | 5347 => Self::SingleByte(encoding_rs::WINDOWS_1251),
            1252 | 5348 => Self::SingleByte(encoding_rs::WINDOWS_1252),
            932 => Self::ShiftJis(&[]),
            943 => Self::ShiftJis(tables::OWN_943),
            954 => Self::EucJp,
            _ => return None,
        })
    }

    /// The first character, and the bytes after it.
    pub(super) fn read(self, bytes: &[u8]) -> Option<(char, &[u8])> {
        let (&first, rest) = bytes.split_first()?;
        let length = match (self, first) {
            (_, ..=0x7f) => return Some((first.into(), rest)),
            (Self::Pc(upper), _) => return Some((upper.chars().nth((first - 0x80).into())?, rest)),
            (Self::ShiftJis(_), 0x81..=0x9f | 0xe0..) | (Self::EucJp, 0x8e | 0xa1..) => 2,
            (Self::EucJp, 0x8f) => 3,
            _ => 1,
        };
        let (sequence, rest) = bytes.split_at_checked(length)?;
        let code = sequence.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
        let user = |plane: u32, row: u8, cell: u8| {
            let index = (plane * 10 + u32::from(row - 0xf5)) * 94 + u32::from(cell - 0xa1);
            char::from_u32(USER_FIRST + index)
        };
        let character = match (self, sequence, self.own().iter().find(|own| own.0 == code)) {
            (_, _, Some(own)) => own.1,
            (Self::EucJp, &[row @ 0xf5..=0xfe, cell @ 0xa1..=0xfe], _) => user(0, row, cell)?,
            (Self::EucJp, &[_, row @ 0xf5..=0xfe, cell @ 0xa1..=0xfe], _) => user(1, row, cell)?,
            (Self::EucJp, [0..=0x9f], _) => first.into(),
            _ => {
                let mut decoder = self.web()?.new_decoder_without_bom_handling();
                let mut utf8 = [0; 8];
                let (DecoderResult::InputEmpty, _, length) =
                    decoder.decode_to_utf8_without_replacement(sequence, &mut utf8, true)
                else {
                    return None;
                };
                str::from_utf8(utf8.get(..length)?).ok()?.parse().ok()?
            }
        };
        Some((character, rest))
    }

    pub(super) fn write(self, character: char, buffer: &mut [u8; 4]) -> Option<&[u8]> {
        let twins = TWINS.iter().filter(|_| matches!(self, Self::ShiftJis(_) | Self::EucJp));
        let twins = twins.filter(|twins| twins.contains(&character)).flatten().copied();
        let (bytes, length) = [character].into_iter().chain(twins).find_map(|character| {
            let code = self.guess(character)?;
            let length = (4 - code.leading_zeros() as usize / 8).max(1);
            let bytes = (code << (8 * (4 - length))).to_be_bytes();
            (self.read(bytes.get(..length)?)? == (character, &[])).then_some((bytes, length))
        })?;
        *buffer = bytes;
        buffer.get(..length)
    }

    /// The code that `character` probably has, its bytes as one big-endian number.
    fn guess(self, character: char) -> Option<u32> {
        if character.is_ascii() {
            return Some(character.into());
        }
        if let Some(own) = self.own().iter().find(|own| own.1 == character) {
            return Some(own.0);
        }
        Some(match (self, u32::from(character).wrapping_sub(USER_FIRST)) {
            (Self::Pc(upper), _) => 0x80 + upper.chars().position(|c| c == character)? as u32,
            (Self::ShiftJis(_), index @ ..USER_COUNT) => {
                let cell = 0x40 + index % 188;
                (0xf0 + index / 188) << 8 | (cell + u32::from(cell >= 0x7f))
            }
            (Self::EucJp, index @ ..USER_COUNT) => {
                (index / 940 * 0x8f) << 16 | (0xf5 + index / 94 % 10) << 8 | (0xa1 + index % 94)
            }
            (Self::EucJp, _) if character < '\u{a0}' => character.into(),
            _ => {
                let (mut utf8, mut bytes) = ([0; 4], [0; 8]);
                let text = character.encode_utf8(&mut utf8);
                let mut encoder = self.web()?.new_encoder();
                let (EncoderResult::InputEmpty, _, length) =
                    encoder.encode_from_utf8_without_replacement(text, &mut bytes, true)
                else {
                    return None;
                };
                bytes.iter().take(length).fold(0, |code, &byte| code << 8 | u32::from(byte))
            }
        })
    }

    fn own(self) -> &'static [(u32, char)] {
        match self {
            Self::ShiftJis(own) => own,
            Self::EucJp => tables::OWN_954,
            _ => &[],
        }
    }

    fn web(self) -> Option<&'static Encoding> {
        match self {
            Self::Pc(_) => None,
            Self::SingleByte(encoding) => Some(encoding),
            Self::ShiftJis(_) => Some(encoding_rs::SHIFT_JIS),
            Self::EucJp => Some(encoding_rs::EUC_JP),
        }
    }
}
