//! The variables of TP1/Message Queue - Access, and its connection-definition file.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use dns_lookup::{AddrInfoHints, SockType, getaddrinfo};
use mqlet_core::client::Timeouts;
use mqlet_core::mqi::Reason;

use super::file::{TextFile, assignment};
use super::values::{Given, Values, switch};
use super::{Environment, Setting, SettingsError, Source, conname};
use crate::outwait::outwait;

const NAME: &str = "DCMQCMGRNAME";
const HOST_ADDRESS: &str = "DCMQCSRVHOSTIP";
const HOST_NAME: &str = "DCMQCSRVHOSTNAME";
const PORT: &str = "DCMQCSRVPORT";
const SERVICE: &str = "DCMQCSRVSERVNAME";

/// What both the environment and a definition can set, besides the server.
pub(super) const VARIABLES: &[(&str, Setting)] = &[
    ("DCMQCCLTHOSTIP", Setting::LocalHost),
    ("DCMQCCLTPORT", Setting::LocalPort),
    ("DCMQCTIMECON", Setting::ConnectTimeout),
    ("DCMQCTIMEREQ", Setting::RequestTimeout),
    ("DCMQCTIMESEG", Setting::SegmentTimeout),
    ("DCMQCTIMEGET", Setting::GetSlice),
    ("DCMQCSEGSIZE", Setting::SegmentSize),
];

/// The lines between `MGR` and `MGREND`, or the same keys in the environment.
type Definition = BTreeMap<&'static str, Given>;

/// The server that the variables name, if they name one.
pub(super) fn server(environment: &Environment) -> Result<Option<Values>, SettingsError> {
    let mut definition = Definition::new();
    for key in [HOST_ADDRESS, HOST_NAME, PORT, SERVICE] {
        definition.extend(environment.get(key)?.map(|given| (key, given)));
    }
    values_of(&definition)
}

/// The definition of the queue manager `wanted`, if `DCMQCDEFCON` turns the file on.
pub(super) fn defined(
    environment: &Environment,
    wanted: Option<&str>,
) -> Result<Option<Values>, SettingsError> {
    let Some(on) = environment.get("DCMQCDEFCON")? else { return Ok(None) };
    let misfit = |problem| SettingsError::new(Reason::ENVIRONMENT_ERROR, &on.source, problem);
    if !switch(&on.text).map_err(misfit)? {
        return Ok(None);
    }
    let path = environment.get("DCMQCDEFCONPATH")?;
    let path = path.ok_or_else(|| misfit("it is on, but DCMQCDEFCONPATH names no file"))?;
    let file = TextFile::read(Path::new(path.text.trim()), &path.source, Reason::UNEXPECTED_ERROR)?;
    let definitions = parse(&file)?;
    let definition = match wanted {
        Some(name) => definitions.get(name),
        None => definitions.values().next().filter(|_| definitions.len() == 1),
    };
    let names = definitions.keys().map(String::as_str);
    values_of(definition.ok_or_else(|| SettingsError::no_entry(&file.whole(), wanted, names))?)
}

fn parse(file: &TextFile) -> Result<BTreeMap<String, Definition>, SettingsError> {
    let mut definitions = BTreeMap::new();
    let mut open: Option<(Source, Definition)> = None;
    let unended = |start: &Source| file.refuse(start, "this MGR has no MGREND");
    for (line, place) in file.lines(&['#']) {
        let line = line.split('#').next().unwrap_or(line).trim_end();
        open = match (line.to_ascii_uppercase().as_str(), open) {
            ("MGR", None) => Some((place, Definition::new())),
            ("MGR", Some((start, _))) => return Err(unended(&start)),
            (_, None) => return Err(file.refuse(&place, "expected MGR")),
            ("MGREND", Some((start, definition))) => {
                let missing = |key: &str| file.refuse(&start, format!("this MGR has no {key}"));
                let Given { text, source } = definition.get(NAME).ok_or_else(|| missing(NAME))?;
                if !definition.contains_key(HOST_ADDRESS) && !definition.contains_key(HOST_NAME) {
                    return Err(missing(&format!("{HOST_ADDRESS} or {HOST_NAME}")));
                }
                if definitions.contains_key(text) {
                    return Err(file.refuse(source, format!("{text} is defined twice")));
                }
                definitions.insert(text.clone(), definition);
                None
            }
            (_, Some((start, mut definition))) => {
                define(&mut definition, line, &place).map_err(|why| file.refuse(&place, why))?;
                Some((start, definition))
            }
        };
    }
    open.as_ref().map_or(Ok(definitions), |(start, _)| Err(unended(start)))
}

fn define(definition: &mut Definition, line: &str, place: &Source) -> Result<(), String> {
    let (name, value) = assignment(line).ok_or("expected KEY=value or MGREND")?;
    let keys = [NAME, HOST_ADDRESS, HOST_NAME, PORT, SERVICE].into_iter();
    let key = (keys.chain(VARIABLES.iter().map(|(key, _)| *key)))
        .find(|key| key.eq_ignore_ascii_case(name))
        .ok_or_else(|| format!("{name:?} is not a key of a definition"))?;
    if !value.is_empty() && definition.insert(key, Given::new(value, place.clone())).is_some() {
        return Err(format!("{key} is given twice"));
    }
    Ok(())
}

/// `None` if it names no host. The address wins over the name, and the port over the service.
fn values_of(definition: &Definition) -> Result<Option<Values>, SettingsError> {
    fn read<T>(given: &Given, parse: fn(&str) -> Result<T, String>) -> Result<T, SettingsError> {
        parse(given.text.trim())
            .map_err(|why| SettingsError::new(Reason::CD_ERROR, &given.source, why))
    }
    let (host, given) = match (definition.get(HOST_ADDRESS), definition.get(HOST_NAME)) {
        (Some(given), _) => (read(given, conname::parse_address)?.to_string(), given),
        (None, Some(given)) => (read(given, conname::parse_host)?, given),
        (None, None) => return Ok(None),
    };
    let port = match (definition.get(PORT), definition.get(SERVICE)) {
        (Some(given), _) => read(given, conname::parse_port)?,
        (None, Some(given)) => read(given, port_of_service)?,
        (None, None) => conname::DEFAULT_PORT,
    };
    let mut values = Values::default();
    values.set(Setting::Server, &format!("{host}({port})"), &given.source);
    for &(key, setting) in VARIABLES.iter().chain(&[(NAME, Setting::QueueManager)]) {
        if let Some(given) = definition.get(key) {
            values.set(setting, &given.text, &given.source);
        }
    }
    Ok(Some(values))
}

fn port_of_service(name: &str) -> Result<u16, String> {
    // The system takes a number too, and wraps one that is too large.
    if !name.contains(|c: char| c.is_ascii_alphabetic()) {
        return conname::parse_port(name);
    }
    // The system may ask a directory server, and has no timer for that.
    let service = name.to_owned();
    let look_up = move || {
        let hints = AddrInfoHints { socktype: SockType::Stream.into(), ..AddrInfoHints::default() };
        let mut all = getaddrinfo(None, Some(&service), Some(hints)).ok()?;
        Some(all.next()?.ok()?.sockaddr.port())
    };
    outwait(look_up, Duration::from_millis(Timeouts::DEFAULT.connect.into()))
        .map_err(|error| error.to_string())?
        .ok_or_else(|| format!("the lookup of the TCP service {name:?} timed out"))?
        .ok_or_else(|| format!("this system knows no TCP service {name:?}"))
}
