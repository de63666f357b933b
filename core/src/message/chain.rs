//! Walking and extending a chain of headers.

use super::{Dlh, Error, HeaderPrefix, Mde, Rfh2, Rmh, Xqh, write_structure};
use crate::layout::{ByteOrder, CodecError, Dialect, Reader, Structure};
use crate::mqi::{Ccsid, Encoding, Format, Md, Reason};

/// What a descriptor or a header says about the bytes after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Link {
    /// What they are.
    pub format: Format,
    /// How their text is written.
    pub ccsid: Ccsid,
    /// How their numbers are written.
    pub encoding: Encoding,
}

macro_rules! links {
    ($($structure:ident),*) => {$(
        impl $structure {
            /// What it says about the bytes after it.
            pub fn link(&self) -> Link {
                Link {
                    format: self.format(),
                    ccsid: self.coded_char_set_id(),
                    encoding: self.encoding(),
                }
            }

            /// Sets the format, the character set and the encoding.
            pub fn set_link(&mut self, link: Link) -> &mut Self {
                self.set_format(link.format)
                    .set_coded_char_set_id(link.ccsid)
                    .set_encoding(link.encoding)
            }
        }
    )*};
}

links!(Md, Dlh, Mde, Rmh, Rfh2, HeaderPrefix);

impl Link {
    /// Data of `format`, in UTF-8 and this machine's byte order.
    pub const fn new(format: Format) -> Self {
        Self { format, ccsid: Ccsid::UTF_8, encoding: Encoding::NATIVE }
    }

    /// How the structures that it describes are written.
    pub fn dialect(self) -> Result<Dialect, Error> {
        let ccsid = self.ccsid.0.try_into().unwrap_or(Dialect::CANONICAL.ccsid);
        Ok(Dialect { order: self.byte_order()?, ccsid })
    }

    /// As [`dialect`](Self::dialect), for structures that are about to be written.
    pub(super) fn target_dialect(self) -> Result<Dialect, Error> {
        if self.ccsid.is_utf16() {
            let cause = "headers and PCF cannot be written in UTF-16";
            return Err(Error::new(Reason::TARGET_CCSID_ERROR, cause));
        }
        self.dialect().map_err(|error| Error { reason: Reason::TARGET_INTEGER_ENC_ERROR, ..error })
    }

    pub(super) fn byte_order(self) -> Result<ByteOrder, Error> {
        let unstated = "the encoding states no byte order";
        self.encoding.byte_order().ok_or(Error::new(Reason::SOURCE_INTEGER_ENC_ERROR, unstated))
    }

    /// A header that leaves these open passes on its own.
    pub(super) fn inheriting(mut self, previous: Self) -> Self {
        if matches!(self.ccsid, Ccsid::INHERIT | Ccsid::UNDEFINED) {
            self.ccsid = previous.ccsid;
        }
        if self.encoding.is_empty() {
            self.encoding = previous.encoding;
        }
        self
    }

    /// The link to a header that is put in front of these bytes.
    pub(super) fn in_front(self, format: Format) -> Self {
        Self {
            format,
            ccsid: if self.ccsid.is_utf16() { Ccsid::UTF_8 } else { self.ccsid },
            encoding: self.encoding.byte_order().map_or(Encoding::NATIVE, |_| self.encoding),
        }
    }
}

impl Ccsid {
    /// Whether it is a form of UTF-16, in which no header can be written.
    pub const fn is_utf16(self) -> bool {
        matches!(self.0, 1200..=1203 | 13488 | 17584)
    }
}

/// A message's data, or what is left of it after some headers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Payload<'a> {
    /// What the bytes start with.
    pub link: Link,
    /// The bytes, up to the end of the message.
    pub bytes: &'a [u8],
}

impl<'a> Payload<'a> {
    /// The data of the message that `md` describes.
    pub fn new(md: &Md, bytes: &'a [u8]) -> Self {
        Self { link: md.link(), bytes }
    }

    /// Each header in turn. An error ends the walk.
    pub fn headers(self) -> Headers<'a> {
        Headers(Some(self))
    }

    /// What follows the last header.
    pub fn body(mut self) -> Result<Self, Error> {
        while let Some((_, rest)) = self.split_header()? {
            self = rest;
        }
        Ok(self)
    }

    /// The first header and what follows it; `None` if this is the body.
    pub fn split_header(self) -> Result<Option<(Header<'a>, Self)>, Error> {
        let (header, bytes) = match self.link.format {
            Format::DEAD_LETTER_HEADER => {
                let (dlh, rest) = self.structure(Reason::DLH_ERROR)?;
                (Header::Dlh(dlh), rest)
            }
            Format::XMIT_Q_HEADER => {
                let (xqh, bytes) = self.structure(Reason::XQH_ERROR)?;
                let (md, rest) = Self { bytes, ..self }.structure::<Md>(Reason::XQH_ERROR)?;
                if md.version() != 1 {
                    return Err(Error::new(Reason::XQH_ERROR, UNKNOWN_VERSION));
                }
                (Header::Xqh(xqh, md), rest)
            }
            Format::MD_EXTENSION => match self.sized(Reason::MDE_ERROR, Some(2))? {
                (mde, [], rest) => (Header::Mde(mde), rest),
                _ => return Err(Error::new(Reason::MDE_ERROR, WRONG_LENGTH)),
            },
            Format::REF_MSG_HEADER => {
                let (rmh, strings, rest) = self.sized(Reason::RMH_ERROR, None)?;
                (Header::Rmh(rmh, strings), rest)
            }
            Format::RF_HEADER_2 => {
                let (rfh2, bytes, rest) = self.sized(Reason::RFH_ERROR, Some(2))?;
                (Header::Rfh2(rfh2, Self { bytes, ..self }), rest)
            }
            format if format.padded().starts_with(b"MQH") || is_bridge(format) => {
                let (prefix, bytes, rest) = self.sized(Reason::HEADER_ERROR, None)?;
                (Header::Other(prefix, Self { bytes, ..self }), rest)
            }
            _ => return Ok(None),
        };
        let link = match is_bridge(self.link.format) {
            true => Link { format: header.link().format, ..self.link },
            false => header.link().inheriting(self.link),
        };
        Ok(Some((header, Self { link, bytes })))
    }

    /// A structure at the start, and the bytes after it.
    pub(super) fn structure<S: Structure + Default>(
        self,
        reason: Reason,
    ) -> Result<(S, &'a [u8]), Error> {
        let mut structure = S::default();
        let mut reader = Reader::new(self.bytes, self.link.dialect()?);
        crate::layout::Codec::structure(&mut reader, &mut structure);
        let cause = match reader.finish() {
            Ok(rest) => return Ok((structure, rest)),
            Err(CodecError::Short) => "the message ends inside a header",
            Err(CodecError::Eyecatcher(_)) => "the data is not the header that its format names",
            Err(CodecError::Version(_)) => UNKNOWN_VERSION,
        };
        Err(Error::new(reason, cause))
    }

    /// A header that states its length: its fixed part, the rest of it, and the bytes after it.
    fn sized<S: Structure + Default>(
        self,
        reason: Reason,
        version: Option<i32>,
    ) -> Result<(S, &'a [u8], &'a [u8]), Error> {
        let (fixed, rest) = self.structure::<S>(reason)?;
        let (prefix, _) = self.structure::<HeaderPrefix>(reason)?;
        if version.is_some_and(|version| version != prefix.version()) {
            return Err(Error::new(reason, UNKNOWN_VERSION));
        }
        let (tail, rest) = usize::try_from(prefix.struc_length())
            .ok()
            .and_then(|length| rest.split_at_checked(length.checked_sub(fixed.as_bytes().len())?))
            .ok_or(Error::new(reason, WRONG_LENGTH))?;
        Ok((fixed, tail, rest))
    }
}

const UNKNOWN_VERSION: &str = "a header has an unknown version";
const WRONG_LENGTH: &str = "a header's length is too short for it or too long for the message";

/// The CICS and IMS headers have the usual prefix, but its CCSID and encoding are reserved.
fn is_bridge(format: Format) -> bool {
    matches!(format, Format::CICS | Format::IMS)
}

/// One header of a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(clippy::large_enum_variant, reason = "there is no heap to put it on")]
pub enum Header<'a> {
    /// A dead-letter header.
    Dlh(Dlh),
    /// A descriptor extension.
    Mde(Mde),
    /// A transmission queue header, and the version 1 descriptor inside it.
    Xqh(Xqh, Md),
    /// A reference message header, and the bytes that hold its strings.
    Rmh(Rmh, &'a [u8]),
    /// A properties header, and its folders with the link that led to the header.
    Rfh2(Rfh2, Payload<'a>),
    /// Any other header, and its bytes after the prefix with the link that led to the header.
    Other(HeaderPrefix, Payload<'a>),
}

impl Header<'_> {
    /// The format that announces it.
    pub fn format(&self) -> Format {
        match self {
            Self::Dlh(_) => Format::DEAD_LETTER_HEADER,
            Self::Mde(_) => Format::MD_EXTENSION,
            Self::Xqh(..) => Format::XMIT_Q_HEADER,
            Self::Rmh(..) => Format::REF_MSG_HEADER,
            Self::Rfh2(..) => Format::RF_HEADER_2,
            Self::Other(_, tail) => tail.link.format,
        }
    }

    /// What it says about the bytes after it.
    pub fn link(&self) -> Link {
        match self {
            Self::Dlh(dlh) => dlh.link(),
            Self::Mde(mde) => mde.link(),
            Self::Xqh(_, md) => md.link(),
            Self::Rmh(rmh, _) => rmh.link(),
            Self::Rfh2(rfh2, _) => rfh2.link(),
            Self::Other(prefix, _) => prefix.link(),
        }
    }

    /// Writes the header that goes in front of the data that `md` describes, and makes `md`
    /// describe the header. The header's own link and length are filled in.
    ///
    /// The descriptor in an MQXQH is cut to version 1: prepend [`Mde::of`] it first.
    pub fn prepend(self, md: &mut Md, mut out: impl FnMut(&[u8])) -> Result<(), Error> {
        let next = md.link();
        let (own, tail) = match self {
            // These bytes hold numbers, so the header keeps the form in which it was read.
            Self::Rfh2(_, tail) | Self::Other(_, tail) => (tail.link, tail.bytes),
            Self::Rmh(_, strings) => (next.in_front(self.format()), strings),
            _ => (next.in_front(self.format()), [].as_slice()),
        };
        if is_bridge(own.format) && (own.ccsid, own.encoding) != (next.ccsid, next.encoding) {
            let cause = "data after a CICS or IMS header must be written as that header is";
            return Err(Error::new(Reason::HEADER_ERROR, cause));
        }
        let dialect = own.dialect()?;
        let length = |fixed: usize| {
            i32::try_from(fixed + tail.len())
                .or(Err(Error::new(Reason::HEADER_ERROR, WRONG_LENGTH)))
        };
        match self {
            Self::Dlh(mut dlh) => write_structure(dlh.set_link(next), dialect, &mut out),
            Self::Mde(mut mde) => write_structure(mde.set_link(next), dialect, &mut out),
            Self::Xqh(xqh, mut inner) => {
                write_structure(&xqh, dialect, &mut out)?;
                write_structure(inner.set_version(1).set_link(next), dialect, &mut out)
            }
            Self::Rmh(mut rmh, _) => {
                rmh.set_link(next).set_struc_length(length(Rmh::LEN)?);
                write_structure(&rmh, dialect, &mut out)
            }
            Self::Rfh2(mut rfh2, _) => {
                rfh2.set_link(next).set_struc_length(length(Rfh2::LEN)?);
                write_structure(&rfh2, dialect, &mut out)
            }
            Self::Other(mut prefix, _) => {
                prefix.set_link(next).set_struc_length(length(HeaderPrefix::LEN)?);
                write_structure(&prefix, dialect, &mut out)
            }
        }?;
        out(tail);
        md.set_link(own);
        Ok(())
    }
}

/// The headers of a [`Payload`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Headers<'a>(Option<Payload<'a>>);

impl<'a> Iterator for Headers<'a> {
    type Item = Result<Header<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let step = self.0.take()?.split_header().transpose()?;
        Some(step.map(|(header, rest)| {
            self.0 = Some(rest);
            header
        }))
    }
}
