//! IBM's client channel definition table, in JSON.

use std::path::PathBuf;

use mqlet_core::mqi::Reason;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::file::TextFile;
use super::values::{Given, Values};
use super::{Setting, SettingsError, Source, conname};

/// A value left as text in the file, which tells its line.
type Field<'a> = Option<&'a RawValue>;

/// Unknown keys are refused, since a misspelt `cipherSpecification` would turn TLS off.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase", bound = "'de: 'a")]
        struct $name<'a> { $($(#[$meta])* $field: $type,)* }
    )*};
}

objects! {
    Table {
        channel: Vec<Channel<'a>>,
        #[serde(rename = "$schema")] _schema: IgnoredAny,
    }
    Channel {
        name: Field<'a>,
        r#type: Field<'a>,
        client_connection: ClientConnection<'a>,
        connection_management: Management<'a>,
        transmission_security: Security<'a>,
        general: General<'a>,
        exits: Exits<'a>,
        // Methods to offer, and a channel also runs with none.
        #[serde(rename = "compression")] _compression: IgnoredAny,
        #[serde(rename = "timestamps")] _timestamps: IgnoredAny,
    }
    ClientConnection {
        queue_manager: Field<'a>,
        connection: Vec<Address<'a>>,
    }
    Address {
        host: Field<'a>,
        port: Field<'a>,
        port_range: Field<'a>,
    }
    Management {
        client_weight: u8,
        default_reconnect: Field<'a>,
        #[serde(alias = "heartbeatInterval")] heart_interval: Field<'a>,
        sharing_conversations: Field<'a>,
        local_address: Vec<Address<'a>>,
        #[serde(rename = "affinity")] _affinity: IgnoredAny,
        #[serde(rename = "disconnectInterval")] _disconnect_interval: IgnoredAny,
        #[serde(rename = "keepAliveInterval")] _keep_alive_interval: IgnoredAny,
    }
    Security {
        cipher_specification: Field<'a>,
        certificate_label: Field<'a>,
        certificate_peer_name: Field<'a>,
    }
    General {
        maximum_message_length: Field<'a>,
        #[serde(rename = "description")] _description: IgnoredAny,
    }
    Exits {
        security: Exit<'a>,
        send: Vec<Exit<'a>>,
        receive: Vec<Exit<'a>>,
    }
    Exit {
        name: Field<'a>,
        #[serde(rename = "userData")] _user_data: IgnoredAny,
    }
}

/// The channels of the table at `location` that suit the queue manager and channel in `wanted`,
/// in the order to try them.
pub(super) fn channels(location: &Given, wanted: &Values) -> Result<Vec<Values>, SettingsError> {
    let file = TextFile::read(&path_of(location)?, &location.source, Reason::CCDT_URL_ERROR)?;
    if file.text.starts_with("AMQ") || file.text.contains('\0') {
        let problem = "a binary channel table is not supported; list its channels with \
            `runmqsc -n` and DISPLAY CHANNEL(*) ALL, and write them as a JSON table in UTF-8";
        return Err(file.refuse(&file.whole(), problem));
    }
    let table: Table<'_> = serde_json::from_str(&file.text).map_err(|error| {
        file.refuse(&file.line(error.line()), format!("not a JSON channel table: {error}"))
    })?;
    let reader =
        Reader { file: &file, line_ends: file.text.match_indices('\n').map(|m| m.0).collect() };
    let mut chosen = reader.choose(&table.channel, wanted)?;
    // Channels without a weight come first, by name. The rest race, the heavier being faster.
    let rank = |channel: &Channel<'_>| match channel.connection_management.client_weight {
        0 => (0, channel.name.map(|name| name.get().to_owned())),
        weight => (1 + (-(1.0 - fastrand::f64()).ln() / f64::from(weight) * 1e15) as u64, None),
    };
    chosen.sort_by_cached_key(|channel| rank(channel));
    let asks_tls = wanted.switch(Setting::Tls)? == Some(true);
    chosen.into_iter().map(|channel| reader.values_of(channel, asks_tls)).collect()
}

fn path_of(Given { text, source }: &Given) -> Result<PathBuf, SettingsError> {
    let refuse = |problem| SettingsError::new(Reason::CCDT_URL_ERROR, source, problem);
    // Such a URL may hold a password, so it is not quoted.
    let remote = "a channel table is read only from a file; download it, and name the copy";
    let text = text.trim();
    let Some((_, url)) = text.split_once(':').filter(|(s, _)| s.eq_ignore_ascii_case("file"))
    else {
        return if text.contains("://") { Err(refuse(remote)) } else { Ok(text.into()) };
    };
    let path = url.strip_prefix("//localhost").or(url.strip_prefix("//")).unwrap_or(url);
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.starts_with('/') && path.get(2..3) == Some(":");
    Ok(path[usize::from(has_drive)..].into())
}

struct Reader<'a> {
    file: &'a TextFile,
    line_ends: Vec<usize>,
}

impl Reader<'_> {
    /// A string or number and its line. A blank counts as absent.
    fn get(&self, field: Field<'_>) -> Result<Option<Given>, SettingsError> {
        let Some(json) = field.map(RawValue::get) else { return Ok(None) };
        let place = self.place(field);
        let text = match serde_json::from_str(json) {
            Ok(serde_json::Value::String(text)) => text.trim().to_owned(),
            Ok(serde_json::Value::Number(_)) => json.to_owned(),
            _ => return Err(self.file.refuse(&place, "expected a string or a number")),
        };
        Ok((!text.is_empty()).then(|| Given::new(text, place)))
    }

    fn text(&self, field: Field<'_>) -> Result<String, SettingsError> {
        Ok(self.get(field)?.map(|given| given.text).unwrap_or_default())
    }

    fn place(&self, field: Field<'_>) -> Source {
        let Some(json) = field else { return self.file.whole() };
        let offset = json.get().as_ptr().addr() - self.file.text.as_ptr().addr();
        self.file.line(self.line_ends.partition_point(|end| *end < offset) + 1)
    }

    fn refuse(&self, field: Field<'_>, problem: impl std::fmt::Display) -> SettingsError {
        self.file.refuse(&self.place(field), problem)
    }

    fn choose<'c, 'j>(
        &self,
        channels: &'c [Channel<'j>],
        wanted: &Values,
    ) -> Result<Vec<&'c Channel<'j>>, SettingsError> {
        let only = wanted.get(Setting::Channel).map(|given| given.text.as_str());
        let mut entries = Vec::new();
        for channel in channels {
            let name = self.text(channel.name)?;
            if name.is_empty()
                || !self.text(channel.r#type)?.eq_ignore_ascii_case("clientConnection")
            {
                let problem = r#"a channel needs a "name", and "type": "clientConnection""#;
                return Err(self.refuse(channel.r#type.or(channel.name), problem));
            }
            if only.is_none_or(|only| only == name) {
                entries.push((self.text(channel.client_connection.queue_manager)?, channel));
            }
        }
        if only.is_some() && entries.is_empty() {
            let problem = format!("{} has no such channel", self.file.whole());
            return Err(wanted.refuse(Setting::Channel, problem));
        }
        let asked =
            wanted.get(Setting::QueueManager).map(|given| given.text.trim_start_matches('*'));
        let asked = asked.filter(|name| !name.is_empty());
        // With nobody asked for, a table that knows only one queue manager leaves no doubt.
        let first = entries.first().map(|(name, _)| name.as_str());
        let sole = first.filter(|first| entries.iter().all(|(name, _)| name == first));
        let group = asked.or(sole).unwrap_or_default();
        let chosen: Vec<_> = entries.iter().filter(|entry| entry.0 == group).map(|e| e.1).collect();
        if chosen.is_empty() {
            let names = entries.iter().map(|(name, _)| name.as_str());
            return Err(SettingsError::no_entry(&self.file.whole(), asked, names));
        }
        Ok(chosen)
    }

    fn values_of(&self, channel: &Channel<'_>, asks_tls: bool) -> Result<Values, SettingsError> {
        let Channel { connection_management: management, transmission_security: security, .. } =
            channel;
        let Exits { security: exit, send, receive } = &channel.exits;
        for exit in send.iter().chain(receive).chain([exit]) {
            if let Some(Given { text, source }) = self.get(exit.name)? {
                let problem =
                    format!("the channel needs the exit {text}, and exits are not supported");
                return Err(SettingsError::new(Reason::CLIENT_EXIT_LOAD_ERROR, &source, problem));
            }
        }
        let local = match &management.local_address[..] {
            [] => &Address::default(),
            [local] if local.port_range.is_none() => local,
            _ => {
                return Err(
                    self.refuse(channel.name, "only one local address and port is supported")
                );
            }
        };
        // As in IBM's client, a peer name does not turn TLS on. It counts wherever TLS is on.
        let has_tls = asks_tls || self.get(security.cipher_specification)?.is_some();
        let mut values = Values::default();
        for (setting, field) in [
            (Setting::Channel, channel.name),
            (Setting::MessageSize, channel.general.maximum_message_length),
            (Setting::Heartbeat, management.heart_interval),
            (Setting::Conversations, management.sharing_conversations),
            (Setting::Reconnect, management.default_reconnect),
            (Setting::LocalHost, local.host),
            (Setting::LocalPort, local.port),
            (Setting::CipherSpec, security.cipher_specification),
            (Setting::CertificateLabel, security.certificate_label),
            (Setting::PeerName, security.certificate_peer_name.filter(|_| has_tls)),
        ] {
            if let Some(given) = self.get(field)? {
                values.set(setting, &given.text, &given.source);
            }
        }
        let addresses = &channel.client_connection.connection;
        let first = addresses.first();
        let first =
            first.ok_or_else(|| self.refuse(channel.name, "this channel has no connection"))?;
        let names: Result<Vec<_>, _> = addresses.iter().map(|a| self.connection_name(a)).collect();
        values.set(Setting::Server, &names?.join(","), &self.place(first.host));
        Ok(values)
    }

    fn connection_name(&self, address: &Address<'_>) -> Result<String, SettingsError> {
        let host = conname::parse_host(&self.text(address.host)?);
        let host = host.map_err(|why| self.refuse(address.host.or(address.port), why))?;
        if address.port_range.is_some() {
            return Err(self.refuse(address.port_range, "a connection has a port, not a range"));
        }
        let port = match self.get(address.port)? {
            Some(port) => {
                conname::parse_port(&port.text).map_err(|why| self.refuse(address.port, why))?
            }
            None => conname::DEFAULT_PORT,
        };
        Ok(format!("{host}({port})"))
    }
}
