//! Writing an MQRFH2 header.

use core::fmt::{self, Write as _};

use super::name::USER_FOLDER;
use super::xml::Span;
use super::{Name, Property, Value};
use crate::message::output::repeat;
use crate::message::{Error, Rfh2, write_structure};
use crate::mqi::{Ccsid, Format, Md, Reason};

/// The folders that queue managers know, in the order in which they are written. Any other needs
/// an attribute to count as properties.
const KNOWN_FOLDERS: [&str; 13] = [
    "mq",
    "mcd",
    "jms",
    "mqext",
    "mqps",
    "mq_usr",
    "mqtt",
    "psc",
    "pscr",
    "sib",
    "sib_context",
    "sib_usr",
    USER_FOLDER,
];

/// The most folders of the application's own. Each costs a pass over the properties.
const MOST_OWN_FOLDERS: usize = 16;

/// Writes a header with `properties` to go in front of the data that `md` describes, and makes
/// `md` describe the header. With no properties it does nothing.
pub fn prepend<'a>(
    properties: impl IntoIterator<Item = Property<'a>, IntoIter: Clone>,
    md: &mut Md,
    mut out: impl FnMut(&[u8]),
) -> Result<(), Error> {
    let properties = properties.into_iter();
    let too_big = |cause| Error::new(Reason::PROPERTIES_TOO_BIG, cause);

    let mut own = [None; MOST_OWN_FOLDERS];
    for folder in properties.clone().map(|property| property.name.folder()) {
        if !is_known(folder) {
            let place = own.iter_mut().find(|place| place.is_none_or(|taken| taken == folder));
            *place.ok_or(too_big("the properties are in more than 16 folders of their own"))? =
                Some(folder);
        }
    }
    let members = |folder| properties.clone().filter(move |member| member.name.folder() == folder);
    let folders = KNOWN_FOLDERS.into_iter().map(Span::Utf8).chain(own.into_iter().flatten());
    let folders = folders.filter_map(|folder| {
        let mut length = 0;
        write_folder(members(folder), &mut |piece| length += piece.len());
        (length > 0).then_some((folder, length))
    });

    let total: usize = folders.clone().map(|(_, length)| 4 + length.next_multiple_of(4)).sum();
    if total == 0 {
        return Ok(());
    }
    let total = i32::try_from(Rfh2::LEN + total).or(Err(too_big("the properties are too long")))?;
    let (mut next, link) = (md.link(), md.link().in_front(Format::RF_HEADER_2));
    if next.ccsid == Ccsid::Q_MGR {
        next.ccsid = Ccsid::INHERIT;
    }
    let dialect = link.dialect()?;
    write_structure(Rfh2::new().set_link(next).set_struc_length(total), dialect, &mut out)?;
    for (folder, length) in folders {
        out(&dialect.word_bytes(length.next_multiple_of(4) as i32));
        write_folder(members(folder), &mut out);
        repeat(b' ', length.next_multiple_of(4) - length, &mut out);
    }
    md.set_link(link);
    Ok(())
}

fn is_known(folder: Span<'_>) -> bool {
    KNOWN_FOLDERS.iter().any(|known| folder == *known)
}

fn write_folder<'a>(members: impl Iterator<Item = Property<'a>>, out: &mut dyn FnMut(&[u8])) {
    let mut folder = Folder { open: Name::EMPTY, out };
    members.for_each(|property| folder.property(property));
    folder.close_to(0);
}

struct Folder<'a, 'o> {
    open: Name<'a>,
    out: &'o mut dyn FnMut(&[u8]),
}

impl<'a> Folder<'a, '_> {
    /// Neighbours in the same group share its element.
    fn property(&mut self, Property { name, value }: Property<'a>) {
        let Some((&own_name, groups)) = name.parts().split_last() else { return };
        let shared = groups.iter().zip(self.open.parts()).take_while(|(a, b)| a == b).count();
        self.close_to(shared);
        for &group in groups.iter().skip(shared) {
            let is_own_folder = self.open.parts().is_empty() && !is_known(group);
            self.start(group, if is_own_folder { &[" content='properties'"] } else { &[] });
        }
        match (value, value.kind()) {
            (Value::Null, _) => self.start(own_name, &[" xsi:nil='true'"]),
            (_, Some(kind)) => self.start(own_name, &[" dt='", kind, "'"]),
            (_, None) => self.start(own_name, &[]),
        }
        // Writing to a callback cannot fail.
        _ = match value {
            Value::Bool(value) => self.write_str(if value { "1" } else { "0" }),
            _ => write!(Escaped(&mut *self), "{value}"),
        };
        self.close_to(groups.len());
    }

    fn start(&mut self, name: Span<'a>, attribute: &[&str]) {
        self.tag("<", name, attribute);
        self.open.push(name);
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.parts().len() > depth
            && let Some(name) = self.open.pop()
        {
            self.tag("</", name, &[]);
        }
    }

    fn tag(&mut self, start: &str, name: Span<'_>, attribute: &[&str]) {
        (self.out)(start.as_bytes());
        name.chars().for_each(|c| (self.out)(c.encode_utf8(&mut [0; 4]).as_bytes()));
        attribute.iter().for_each(|part| (self.out)(part.as_bytes()));
        (self.out)(b">");
    }
}

/// Escapes what is written to it. Control characters stay bare, as IBM's JMS needs them.
struct Escaped<W>(W);

impl<W: fmt::Write> fmt::Write for Escaped<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| match character {
            '<' => self.0.write_str("&lt;"),
            '>' => self.0.write_str("&gt;"),
            '&' => self.0.write_str("&amp;"),
            // IBM's JMS takes a message with a bare four-byte character here for poison.
            '\u{10000}'.. => write!(self.0, "&#x{:x};", u32::from(character)),
            _ => self.0.write_char(character),
        })
    }
}

impl fmt::Write for Folder<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        (self.out)(text.as_bytes());
        Ok(())
    }
}
