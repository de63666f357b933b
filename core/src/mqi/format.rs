//! What a message's data looks like: its format name, character set and number encoding.

use core::fmt;
use core::ops::Deref;
use core::str::FromStr;

use crate::layout::{ByteOrder, Field, Kind, Text, TextError};

/// The name of the format of a message's data, or of the header that comes next in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Format(pub Text<8>);

macro_rules! formats {
    ($($name:ident = $text:literal,)*) => {
        impl Format {
            $(
                #[doc = concat!("`MQFMT_", stringify!($name), "`")]
                pub const $name: Self = Self(Text::literal($text));
            )*

            /// Each built-in format, by its name without `MQFMT_`.
            pub const NAMES: &[(&str, Self)] = &[$((stringify!($name), Self::$name),)*];
        }
    };
}

formats! {
    NONE = "",
    ADMIN = "MQADMIN",
    AMQP = "MQAMQP",
    CHANNEL_COMPLETED = "MQCHCOM",
    CICS = "MQCICS",
    COMMAND_1 = "MQCMD1",
    COMMAND_2 = "MQCMD2",
    DEAD_LETTER_HEADER = "MQDEAD",
    DIST_HEADER = "MQHDIST",
    EMBEDDED_PCF = "MQHEPCF",
    EVENT = "MQEVENT",
    IMS = "MQIMS",
    IMS_VAR_STRING = "MQIMSVS",
    MD_EXTENSION = "MQHMDE",
    PCF = "MQPCF",
    REF_MSG_HEADER = "MQHREF",
    RF_HEADER = "MQHRF",
    RF_HEADER_2 = "MQHRF2",
    STRING = "MQSTR",
    TRIGGER = "MQTRIG",
    WORK_INFO_HEADER = "MQHWIH",
    XMIT_Q_HEADER = "MQXMIT",
}

impl Deref for Format {
    type Target = Text<8>;

    fn deref(&self) -> &Text<8> {
        &self.0
    }
}

impl FromStr for Format {
    type Err = TextError;

    fn from_str(name: &str) -> Result<Self, TextError> {
        Text::new(name).map(Self)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl Field for Format {
    const SIZE: usize = 8;
    const KIND: Kind = Kind::Text;

    fn load(bytes: &[u8]) -> Self {
        Self(Text::load(bytes))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        self.0.store(bytes);
    }
}

codes! {
    /// A coded character set identifier.
    pub struct Ccsid(i32): "MQCCSI_" {
        Q_MGR = 0,
        DEFAULT = 0,
        UNDEFINED = 0,
        EMBEDDED = -1,
        INHERIT = -2,
        APPL = -3,
        AS_PUBLISHED = -4,
    }
}

impl Ccsid {
    /// ISO 8859-1.
    pub const LATIN_1: Self = Self(819);
    /// UTF-8.
    pub const UTF_8: Self = Self(1208);
}

flags! {
    /// How the numbers in a message's data are written.
    pub struct Encoding(i32): "MQENC_" {
        INTEGER_NORMAL = 0x1,
        INTEGER_REVERSED = 0x2,
        DECIMAL_NORMAL = 0x10,
        DECIMAL_REVERSED = 0x20,
        FLOAT_IEEE_NORMAL = 0x100,
        FLOAT_IEEE_REVERSED = 0x200,
        FLOAT_S390 = 0x300,
        FLOAT_TNS = 0x400,
        NORMAL = 0x111,
        REVERSED = 0x222,
        NATIVE = if cfg!(target_endian = "big") { 0x111 } else { 0x222 },
        INTEGER_MASK = 0xf,
        DECIMAL_MASK = 0xf0,
        FLOAT_MASK = 0xf00,
    }
}

impl Encoding {
    /// The order of its integers, if it states one.
    pub fn byte_order(self) -> Option<ByteOrder> {
        match self & Self::INTEGER_MASK {
            Self::INTEGER_NORMAL => Some(ByteOrder::Big),
            Self::INTEGER_REVERSED => Some(ByteOrder::Little),
            _ => None,
        }
    }
}

impl From<ByteOrder> for Encoding {
    fn from(order: ByteOrder) -> Self {
        match order {
            ByteOrder::Big => Self::NORMAL,
            ByteOrder::Little => Self::REVERSED,
        }
    }
}
