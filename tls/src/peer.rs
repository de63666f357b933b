//! `SSLPEER`: patterns for the subject of a peer's certificate.

use std::fmt;
use std::str::FromStr;

use x509_parser::parse_x509_certificate;

/// IBM matches this against the certificate's own serial number, which is no part of the subject.
const SERIAL_NUMBER: &str = "serial number";

/// The attributes that a pattern may name, and their object identifiers.
const ATTRIBUTES: [(&[&str], &str); 17] = [
    (&["SERIALNUMBER"], SERIAL_NUMBER),
    (&["MAIL"], "0.9.2342.19200300.100.1.3"),
    (&["E"], "1.2.840.113549.1.9.1"),
    (&["UID", "USERID"], "0.9.2342.19200300.100.1.1"),
    (&["CN"], "2.5.4.3"),
    (&["T"], "2.5.4.12"),
    (&["OU"], "2.5.4.11"),
    (&["DC"], "0.9.2342.19200300.100.1.25"),
    (&["O"], "2.5.4.10"),
    (&["STREET"], "2.5.4.9"),
    (&["L"], "2.5.4.7"),
    (&["ST", "SP", "S"], "2.5.4.8"),
    (&["PC", "POSTALCODE"], "2.5.4.17"),
    (&["C"], "2.5.4.6"),
    (&["UNSTRUCTUREDNAME"], "1.2.840.113549.1.9.2"),
    (&["UNSTRUCTUREDADDRESS"], "1.2.840.113549.1.9.8"),
    (&["DNQ"], "2.5.4.46"),
];

const MAX_PATTERN_LEN: usize = 1024;

/// Who a certificate was issued to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    /// In the certificate's order. A value that is not text holds its place as `None`.
    attributes: Vec<(String, Option<String>)>,
    text: String,
}

impl Subject {
    /// The subject of a certificate in DER, if it is one.
    pub fn of(certificate: &[u8]) -> Option<Self> {
        let (_, certificate) = parse_x509_certificate(certificate).ok()?;
        let attributes = certificate.subject().iter_attributes().map(|attribute| {
            (attribute.attr_type().to_id_string(), attribute.as_str().ok().map(str::to_lowercase))
        });
        let serial = (SERIAL_NUMBER.to_owned(), Some(certificate.raw_serial_as_string()));
        Some(Self {
            attributes: attributes.chain([serial]).collect(),
            text: certificate.subject().to_string().replace(char::is_control, "\u{fffd}"),
        })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A pattern such as `CN=QM*, OU=Payments, O="Acme, Inc."`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PeerName {
    /// Never empty.
    terms: Vec<Term>,
    text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Term {
    attribute: &'static str,
    any_before: bool,
    /// In lower case.
    value: String,
    any_after: bool,
}

impl PeerName {
    /// Whether `subject` has every attribute that the pattern names. The pattern's first `OU` or
    /// `DC` is held against the subject's first, and so on.
    pub fn matches(&self, subject: &Subject) -> bool {
        self.terms.iter().enumerate().all(|(index, term)| {
            let earlier = self.terms[..index].iter().filter(|t| t.attribute == term.attribute);
            let mut alike = subject.attributes.iter().filter(|(id, _)| id == term.attribute);
            matches!(alike.nth(earlier.count()), Some((_, Some(value))) if term.matches(value))
        })
    }
}

impl Term {
    fn parse(text: &str) -> Result<Self, String> {
        let (name, value) =
            text.split_once('=').ok_or_else(|| format!("{:?} is not TYPE=value", text.trim()))?;
        let name = name.trim().to_ascii_uppercase();
        let (_, attribute) = (ATTRIBUTES.iter().find(|(names, _)| names.contains(&&*name)))
            .ok_or_else(|| format!("{name:?} is not an attribute that a peer name can match"))?;
        let value = value.trim();
        let value = value.strip_prefix('"').and_then(|v| v.strip_suffix('"')).unwrap_or(value);
        if value.is_empty() {
            return Err(format!("{name} has no value"));
        }
        let (any_before, value) = value.strip_prefix('*').map_or((false, value), |v| (true, v));
        let open_ended = value.strip_suffix('*').filter(|rest| !rest.ends_with('\\'));
        let value = open_ended.unwrap_or(value);
        if value.replace("\\*", "").contains('*') {
            return Err(format!("in {name}, * may only begin or end the value"));
        }
        let value = value.replace("\\*", "*").replace("\\,", ",").replace("\\;", ";");
        let value = value.replace("\\\"", "\"").to_lowercase();
        Ok(Self { attribute, any_before, value, any_after: open_ended.is_some() })
    }

    fn matches(&self, value: &str) -> bool {
        match (self.any_before, self.any_after) {
            (false, false) => value == self.value,
            (false, true) => value.starts_with(&self.value),
            (true, false) => value.ends_with(&self.value),
            (true, true) => value.contains(&self.value),
        }
    }
}

impl FromStr for PeerName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() > MAX_PATTERN_LEN {
            return Err(format!("it is longer than {MAX_PATTERN_LEN} bytes"));
        }
        let (mut is_quoted, mut is_escaped) = (false, false);
        let is_separator = |c| {
            let is_plain = !is_escaped;
            is_escaped = is_plain && c == '\\';
            is_quoted ^= is_plain && c == '"';
            is_plain && !is_quoted && matches!(c, ',' | ';')
        };
        let terms = text.split(is_separator).map(Term::parse).collect::<Result<_, _>>()?;
        if is_quoted {
            return Err("a quotation mark is not closed".into());
        }
        Ok(Self { terms, text: text.trim().to_owned() })
    }
}

impl fmt::Display for PeerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str) -> bool {
        let attributes = [
            ("2.5.4.6", "gb"),
            ("2.5.4.8", "hants"),
            ("2.5.4.10", "acme, inc."),
            ("2.5.4.11", "large unit"),
            ("2.5.4.11", "medium unit"),
            ("2.5.4.11", "small unit"),
            ("2.5.4.3", "john smith"),
            ("2.5.4.12", "a*"),
        ];
        let attributes = attributes.map(|(id, value)| (id.into(), Some(value.into()))).to_vec();
        pattern.parse::<PeerName>().unwrap().matches(&Subject { attributes, text: String::new() })
    }

    #[test]
    fn follows_ibms_rules() {
        for pattern in [
            "CN=John Smith",
            "CN=JOHN SMITH ; C=GB",
            r#"C=GB, O="Acme, Inc." ,CN="John Smith""#,
            r"O=Acme\, Inc.",
            "CN=John*",
            "CN=*Smith",
            "CN=*n S*",
            "CN=*",
            "SP=Hants",
            "OU=Large Unit",
            "OU=*,OU=*,OU=Small Unit",
            r"T=a\*",
        ] {
            assert!(matches(pattern), "{pattern}");
        }
        for pattern in [
            "CN=John",
            "CN=Smith*",
            "CN=*John",
            r#"CN=" John Smith""#,
            r"CN=John\*",
            "CN=John Smith,C=US",
            "L=*",
            "OU=Small Unit",
            "OU=Medium Unit,OU=Large Unit",
            "OU=*,OU=*,OU=*,OU=*",
        ] {
            assert!(!matches(pattern), "{pattern}");
        }
    }

    #[test]
    fn a_bad_pattern_is_refused_rather_than_matching_more() {
        for pattern in ["", "QM1", "CN=", "XX=1", "CN=a*b", "CN=\"a", "CN=a,,O=b"] {
            assert!(pattern.parse::<PeerName>().is_err(), "{pattern}");
        }
    }
}
