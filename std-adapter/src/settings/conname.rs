//! Connection names, `host(port),host(port)`, and the `MQSERVER` syntax around them.

use std::net::{IpAddr, Ipv6Addr};

use mqlet_core::mqi::Reason;

use super::values::{Given, Values};
use super::{Setting, SettingsError};

pub(super) const DEFAULT_PORT: u16 = 1414;

/// The hosts and ports of a list of connection names.
pub(super) fn parse_list(text: &str) -> Result<Vec<(String, u16)>, String> {
    text.split(',').map(|name| parse(name.trim())).collect()
}

fn parse(name: &str) -> Result<(String, u16), String> {
    let (host, port) = if let Some((host, rest)) = name.split_once('(') {
        (host.trim_end(), Some(rest.strip_suffix(')').ok_or("write host(port)")?))
    } else if let Some((host, port)) = name.rsplit_once(':').filter(|_| !is_ipv6(name)) {
        if is_ipv6(host) && !host.starts_with('[') {
            return Err("write an IPv6 address and port as address(port)".into());
        }
        (host, Some(port))
    } else {
        (name, None)
    };
    let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
    Ok((parse_host(host)?, port.map_or(Ok(DEFAULT_PORT), parse_port)?))
}

pub(super) fn parse_host(host: &str) -> Result<String, String> {
    let is_name = host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    match host {
        "" => Err("a host is missing".into()),
        _ if host.chars().all(|c| c.is_ascii_digit() || c == '.') => {
            parse_address(host).map(|address| address.to_string())
        }
        _ if is_name || is_ipv6(host) => Ok(host.to_owned()),
        _ => Err(format!("{host:?} is neither a host name nor an IP address")),
    }
}

/// Reads `010.001.002.003` as the decimal that people mean, where the system would read octal.
pub(super) fn parse_address(text: &str) -> Result<IpAddr, String> {
    let padded = || {
        let octets: Vec<u8> =
            text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        <[u8; 4]>::try_from(octets).ok().map(IpAddr::from)
    };
    text.parse().ok().or_else(padded).ok_or_else(|| format!("{text:?} is not an IP address"))
}

pub(super) fn parse_port(text: &str) -> Result<u16, String> {
    let port = text.trim().parse().ok().filter(|port| *port != 0);
    port.ok_or_else(|| format!("the port {text:?} is not a number from 1 to 65535"))
}

/// Allows for brackets, and for a zone such as `%eth0`.
fn is_ipv6(text: &str) -> bool {
    let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    let (address, zone) = text.split_once('%').unwrap_or((text, ""));
    address.parse::<Ipv6Addr>().is_ok() && zone.chars().all(|c| c.is_ascii_alphanumeric())
}

/// The channel and server in `channel/transport/conname`.
pub(super) fn parse_mqserver(Given { text, source }: &Given) -> Result<Values, SettingsError> {
    let refuse = |problem: String| SettingsError::new(Reason::Q_MGR_NAME_ERROR, source, problem);
    // Windows keeps the quotes of `set MQSERVER="..."`. A channel's name may hold slashes.
    let mut parts = text.trim().trim_matches(['"', '\'']).rsplitn(3, '/');
    let (Some(server), Some(transport), Some(channel)) = (parts.next(), parts.next(), parts.next())
    else {
        return Err(refuse(format!("{text:?} is not CHANNEL/TCP/host(port)")));
    };
    if !transport.trim().eq_ignore_ascii_case("TCP") {
        return Err(refuse(format!("the transport is {transport:?}, and only TCP is supported")));
    }
    let mut values = Values::default();
    values.set(Setting::Channel, channel, source);
    values.set(Setting::Server, server, source);
    Ok(values)
}
