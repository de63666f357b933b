//! What `MQGMO_CONVERT` does to a message.

use super::{Dlh, Error, Header, HeaderPrefix, Link, Mde, Payload, Rfh2, Rmh, Tm, Xqh};
use super::{fill, pcf};
use crate::layout::{FieldInfo, Kind, Structure};
use crate::mqi::{Ccsid, Encoding, Format, Md, Reason};

const NO_CONVERSION: Error =
    Error::new(Reason::FORMAT_ERROR, "data of this format cannot be converted");

impl Payload<'_> {
    /// Writes the whole message in another character set and encoding: its headers, and a body of
    /// text, PCF or a trigger message. Returns the link for its descriptor.
    ///
    /// After an error, discard the output: the message is the original, and the error's reason is
    /// the warning to give with it.
    pub fn convert(
        self,
        ccsid: Ccsid,
        encoding: Encoding,
        mut out: impl FnMut(&[u8]),
    ) -> Result<Link, Error> {
        let to = Link { ccsid, encoding, ..self.link };
        convert(self, to, &mut out).map(|()| to)
    }

    /// As [`convert`](Self::convert), into a buffer: 2120 `MQRC_CONVERTED_MSG_TOO_BIG` if the
    /// result does not fit.
    pub fn convert_into(
        self,
        ccsid: Ccsid,
        encoding: Encoding,
        buffer: &mut [u8],
    ) -> Result<Payload<'_>, Error> {
        match fill(buffer, |out| self.convert(ccsid, encoding, out)) {
            Ok((link, bytes)) => Ok(Payload { link, bytes }),
            Err(error @ Error { reason: Reason::BUFFER_LENGTH_ERROR, .. }) => {
                Err(Error { reason: Reason::CONVERTED_MSG_TOO_BIG, ..error })
            }
            Err(error) => Err(error),
        }
    }

    /// Whether [`convert`](Self::convert) would have anything to do. If not, use the message as
    /// it is.
    pub fn needs_conversion(mut self, ccsid: Ccsid, encoding: Encoding) -> bool {
        while self.link.is_written_as(Link { ccsid, encoding, ..self.link }) {
            match self.split_header() {
                Ok(Some((_, rest))) => self = rest,
                _ => return false,
            }
        }
        true
    }
}

impl Link {
    fn is_written_as(self, other: Self) -> bool {
        (self.ccsid, self.encoding) == (other.ccsid, other.encoding)
    }
}

fn convert(mut payload: Payload<'_>, to: Link, out: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
    if payload.bytes.is_empty() || !payload.needs_conversion(to.ccsid, to.encoding) {
        out(payload.bytes);
        return Ok(());
    }
    while let Some((header, rest)) = payload.split_header()? {
        convert_header(&header, payload, to, out)?;
        payload = rest;
    }
    match payload.link.format {
        _ if payload.bytes.is_empty() || payload.link.is_written_as(to) => {
            out(payload.bytes);
            Ok(())
        }
        Format::STRING => payload.recode(to, out),
        Format::TRIGGER if payload.bytes.len() == Tm::LEN => {
            convert_fields(Tm::FIELDS, payload, to, out)
        }
        format if pcf::is_pcf(format) => {
            let (cfh, parameters) = pcf::read(payload)?;
            pcf::write(&cfh, parameters, to, out)
        }
        _ => Err(NO_CONVERSION),
    }
}

/// `from` starts at the header.
fn convert_header(
    header: &Header<'_>,
    from: Payload<'_>,
    to: Link,
    out: &mut dyn FnMut(&[u8]),
) -> Result<(), Error> {
    match header {
        // All that we can change in a header that we do not know is its link.
        Header::Other(_, tail) if from.link.is_written_as(to) => {
            convert_fields(HeaderPrefix::FIELDS, from, to, out).map(|()| out(tail.bytes))
        }
        Header::Other(..) => Err(NO_CONVERSION),
        Header::Rmh(_, bytes) => {
            let strings = Payload { bytes, ..from };
            if strings.recoded_len(to)? != bytes.len() {
                let cause = "the strings of a reference header would move";
                return Err(Error::new(Reason::CONVERTED_STRING_TOO_BIG, cause));
            }
            convert_fields(Rmh::FIELDS, from, to, out)?;
            strings.recode(to, out)
        }
        Header::Dlh(_) => convert_fields(Dlh::FIELDS, from, to, out),
        Header::Mde(_) => convert_fields(Mde::FIELDS, from, to, out),
        Header::Xqh(_, md) => {
            convert_fields(Xqh::FIELDS, from, to, out)?;
            let bytes = from.bytes.get(Xqh::LEN..Xqh::LEN + md.wire_len().unwrap_or_default());
            convert_fields(
                Md::FIELDS,
                Payload { bytes: bytes.unwrap_or_default(), ..from },
                to,
                out,
            )
        }
        Header::Rfh2(rfh2, folders) => {
            convert_fields(Rfh2::FIELDS, from, to, out)?;
            super::rfh2::reorder_folders(rfh2, *folders, to.target_dialect()?, out)
        }
    }
}

/// Converts the fields that `from` is long enough for. Those that state a link state `to`.
fn convert_fields(
    fields: &[FieldInfo],
    from: Payload<'_>,
    to: Link,
    out: &mut dyn FnMut(&[u8]),
) -> Result<(), Error> {
    let (source, target) = (from.link.dialect()?, to.target_dialect()?);
    for (index, field) in fields.iter().enumerate() {
        let bytes = field.bytes(from.bytes);
        match (field.name, field.kind, bytes.first_chunk()) {
            ("encoding", ..) => out(&target.word_bytes(to.encoding.0)),
            ("coded_char_set_id", ..) => out(&target.word_bytes(to.ccsid.0)),
            (_, Kind::Integer, Some(&word)) => out(&target.word_bytes(source.word(word))),
            (_, Kind::Text, _) => {
                // Where a message states UTF-16, its headers are in ASCII all the same.
                let mut link = from.link.in_front(Format::STRING);
                // The reader takes an eyecatcher in ASCII from an EBCDIC peer too.
                let is_ascii_id = index == 0 && bytes.first().is_some_and(u8::is_ascii_uppercase);
                if is_ascii_id && link.ccsid != to.ccsid {
                    link.ccsid = Ccsid::UTF_8;
                }
                Payload { link, bytes }.trimmed().recode_padded(to, bytes.len(), out)?;
            }
            _ => out(bytes),
        }
    }
    Ok(())
}
