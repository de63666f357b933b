//! Connection names, `host(port),host(port)`, and the `MQSERVER` syntax around them.

use std::net::Ipv6Addr;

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
        if is_ipv6(host) {
            return Err("write an IPv6 address and port as address(port)".into());
        }
        (host, Some(port))
    } else {
        (name, None)
    };
    let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
    check_host(host)?;
    Ok((host.to_owned(), port.map_or(Ok(DEFAULT_PORT), parse_port)?))
}

pub(super) fn check_host(host: &str) -> Result<(), String> {
    let is_name = host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    match host {
        "" => Err("a host is missing".into()),
        _ if is_name || is_ipv6(host) => Ok(()),
        _ => Err(format!("{host:?} is neither a host name nor an IP address")),
    }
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
