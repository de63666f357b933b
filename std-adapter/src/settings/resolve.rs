//! Checks the values that won, and fills in the defaults.

use std::net::{Ipv4Addr, SocketAddr};

use mqlet_core::client::{Config, Timeouts};
use mqlet_core::layout::{Text, TextError};
use mqlet_core::mqi::{ChannelName, MAX_MESSAGE_LEN, Name};
use mqlet_core::wire::MIN_SEGMENT_SIZE;

use super::values::Values;
use super::{
    Endpoint, Environment, Password, Reconnect, Setting, Settings, SettingsError, TraceSettings,
    conname, sources, tls,
};

/// The core's defaults, on the channel that IBM's developer container has for applications.
const DEFAULTS: Config<'static> = Config::new(Text::literal("DEV.APP.SVRCONN"));

pub(super) fn resolve(
    program: &Values,
    environment: &Environment,
) -> Result<Settings, SettingsError> {
    let channels = sources::gather(program, environment)?;
    let (mut endpoints, mut choices) = (Vec::new(), Vec::new());
    for (index, values) in channels.iter().enumerate() {
        endpoints.extend(endpoints_of(values)?);
        let is_news = |setting| index == 0 || setting == Setting::Server;
        choices.extend(values.choices().filter(|choice| is_news(choice.setting)));
    }
    choices.sort_by_key(|choice| choice.setting);
    // What belongs to the connection rather than to a channel comes with the first channel.
    let values = &channels[0];
    if values.get(Setting::Ccsid).is_some_and(|given| given.text != "1208") {
        let problem = "the client's own text is always UTF-8; remove the setting, or give 1208";
        return Err(values.refuse(Setting::Ccsid, problem));
    }
    let local = local_address(values)?;
    for other in &channels[1..] {
        if local_address(other)? != local {
            let problem = "its channel has another local address than the first that is tried";
            return Err(other.refuse(Setting::Server, problem));
        }
    }
    let (user, password) = credentials(values, environment)?;
    let protection = values.get(Setting::PasswordProtection);
    if protection.is_some_and(|given| given.text.eq_ignore_ascii_case("always"))
        && password.is_some()
        && endpoints.iter().any(|endpoint| endpoint.tls.is_none())
    {
        let problem = "only TLS can protect a password here; turn it on";
        return Err(values.refuse(Setting::PasswordProtection, problem));
    }
    let timer = |setting, default| Ok(values.timer(setting)?.unwrap_or(default));
    Ok(Settings {
        endpoints,
        user,
        password,
        allow_password_without_tls: values.switch(Setting::AllowPasswordWithoutTls)? == Some(true),
        local_address: local,
        timeouts: Timeouts {
            connect: timer(Setting::ConnectTimeout, DEFAULTS.timeouts.connect)?,
            request: timer(Setting::RequestTimeout, DEFAULTS.timeouts.request)?,
            segment: timer(Setting::SegmentTimeout, DEFAULTS.timeouts.segment)?,
            get_slice: timer(Setting::GetSlice, DEFAULTS.timeouts.get_slice)?,
        },
        segment_size: values
            .number(Setting::SegmentSize, MIN_SEGMENT_SIZE..=MAX_MESSAGE_LEN)?
            .unwrap_or(DEFAULTS.segment_size),
        application: values.parse(Setting::Application, Text::new)?.unwrap_or_else(program_name),
        reconnect: Reconnect::from_values(values)?,
        trace: trace(values)?,
        choices,
    })
}

fn endpoints_of(values: &Values) -> Result<Vec<Endpoint>, SettingsError> {
    let channel = values.parse(Setting::Channel, ChannelName::name)?.unwrap_or(DEFAULTS.channel);
    if channel.is_blank() {
        return Err(values.refuse(Setting::Channel, "it is blank"));
    }
    let number = |setting, most, default| Ok(values.number(setting, 0..=most)?.unwrap_or(default));
    let message_size = match number(Setting::MessageSize, MAX_MESSAGE_LEN, 0)? {
        0 => DEFAULTS.message_size,
        size => size,
    };
    let template = Endpoint {
        host: String::new(),
        port: 0,
        channel,
        queue_manager: values.parse(Setting::QueueManager, queue_manager)?.unwrap_or_default(),
        message_size,
        heartbeat: number(Setting::Heartbeat, 999_999, DEFAULTS.heartbeat)?,
        conversations: number(Setting::Conversations, 999_999_999, DEFAULTS.conversations)?,
        tls: tls::from_values(values)?,
    };
    let places = values.parse(Setting::Server, conname::parse_list)?.into_iter().flatten();
    Ok(places.map(|(host, port)| Endpoint { host, port, ..template.clone() }).collect())
}

fn queue_manager(text: &str) -> Result<Name, TextError> {
    match text.strip_prefix('*') {
        Some("") => Ok(Name::BLANK),
        Some(group) => Name::name(group).map(|_| Name::BLANK),
        None if text.is_empty() => Ok(Name::BLANK),
        None => Name::name(text),
    }
}

fn credentials(
    values: &Values,
    environment: &Environment,
) -> Result<(String, Option<Password>), SettingsError> {
    let at_most = |limit: usize| {
        move |text: &str| match text.len() <= limit {
            true => Ok(text.to_owned()),
            false => Err(format!("it is longer than {limit} bytes")),
        }
    };
    let password = values.parse(Setting::Password, at_most(256))?.map(Password);
    // Without a password, the name travels in a shorter field.
    let user = values.parse(Setting::User, at_most(if password.is_some() { 1024 } else { 64 }))?;
    match user.filter(|user| !user.is_empty()) {
        Some(user) => Ok((user, password)),
        None if password.is_some() => {
            Err(values
                .refuse(Setting::Password, "no user goes with it: give one, or set MQLET_USER"))
        }
        None => {
            let named = |name| environment.get(name).ok().flatten();
            let own = ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(named);
            Ok((own.map(|given| given.text).unwrap_or_default(), None))
        }
    }
}

fn local_address(values: &Values) -> Result<Option<SocketAddr>, SettingsError> {
    let host = values.parse(Setting::LocalHost, conname::parse_address)?;
    let port = values.number(Setting::LocalPort, 0..=u16::MAX.into())?;
    Ok((host.is_some() || port.is_some()).then(|| {
        SocketAddr::new(host.unwrap_or(Ipv4Addr::UNSPECIFIED.into()), port.unwrap_or(0) as u16)
    }))
}

fn trace(values: &Values) -> Result<Option<TraceSettings>, SettingsError> {
    if values.switch(Setting::Trace)? != Some(true) {
        return Ok(None);
    }
    let kibibytes = values.number(Setting::TraceFileSize, 1..=2_097_152)?.unwrap_or(1024);
    Ok(Some(TraceSettings {
        folder: values.get(Setting::TraceFolder).map_or(".", |given| &given.text).into(),
        files: values.number(Setting::TraceFiles, 1..=1000)?.unwrap_or(5),
        file_size: u64::from(kibibytes) * 1024,
        write_every: values.number(Setting::TraceWrite, 0..=1024)?.unwrap_or(1),
    }))
}

fn program_name() -> Text<28> {
    let path = std::env::args_os().next().map(std::path::PathBuf::from);
    let name = path.as_deref().and_then(|path| path.file_name()?.to_str());
    let name = name.map(|name| &name[..name.floor_char_boundary(28)]);
    name.and_then(|name| Text::new(name).ok()).unwrap_or(DEFAULTS.application)
}
