//! The order in which sources are heard. `docs/settings.md` states the same.

use mqlet_core::mqi::Reason;

use super::environment::DATA_FOLDER;
use super::ini::{self, Ini};
use super::values::{Given, Values};
use super::{Environment, Setting, SettingsError, Source, ccdt, conname, tls, tp1};

const VARIABLES: &[(&str, Setting)] = &[
    ("MQLET_CHANNEL", Setting::Channel),
    ("MQLET_QMGR", Setting::QueueManager),
    ("MQLET_USER", Setting::User),
    ("MQLET_PASSWORD", Setting::Password),
    ("MQLET_ALLOW_PASSWORD_WITHOUT_TLS", Setting::AllowPasswordWithoutTls),
    ("MQLET_RECONNECT", Setting::Reconnect),
    ("MQLET_TLS", Setting::Tls),
    ("MQLET_CIPHER_SPEC", Setting::CipherSpec),
    ("MQLET_PEER_NAME", Setting::PeerName),
    ("MQLET_SERVER_NAME", Setting::ServerName),
    ("MQLET_SNI", Setting::Sni),
    ("MQLET_CA_FILE", Setting::CaFile),
    ("MQLET_KEY_STORE", Setting::KeyStore),
    ("MQLET_KEY_FILE", Setting::KeyFile),
    ("MQLET_TRACE_FOLDER", Setting::TraceFolder),
    ("MQAPPLNAME", Setting::Application),
    ("MQCCSID", Setting::Ccsid),
    ("MQCHLLIB", Setting::CcdtFolder),
    ("MQCHLTAB", Setting::CcdtFile),
    ("MQSSLKEYR", Setting::KeyRepository),
    ("MQKEYRPWD", Setting::KeyStorePassword),
    ("MQCERTLABL", Setting::CertificateLabel),
    ("DCMQCAPITRCOUT", Setting::Trace),
    ("DCMQCAPITRCFILNUM", Setting::TraceFiles),
    ("DCMQCAPITRCSIZE", Setting::TraceFileSize),
    ("DCMQCAPITRCWRITE", Setting::TraceWrite),
];

/// The values of each channel to try, in order. Never empty, and each names a server.
pub(super) fn gather(
    program: &Values,
    environment: &Environment,
) -> Result<Vec<Values>, SettingsError> {
    let ini = ini::find(environment)?;
    let variables = variables(environment)?;
    let wanted = merge([program, &variables, &ini.values]);
    let layers = match find_channels(&wanted, &ini, environment)? {
        Found::Definition(definition) => {
            vec![merge([program, &definition, &variables, &ini.values])]
        }
        Found::Channels(channels) => (channels.iter())
            .map(|channel| merge([program, &variables, channel, &ini.values]))
            .collect(),
    };
    let finish = |mut values: Values| {
        // A table that was not read has no place among the choices.
        for setting in [Setting::Ccdt, Setting::CcdtFolder, Setting::CcdtFile] {
            values.remove(setting);
        }
        // This is how an administrator overrules programs.
        let reconnect = ini.values.get(Setting::Reconnect);
        if let Some(ban) = reconnect.filter(|given| given.text.eq_ignore_ascii_case("DISABLED")) {
            values.set(Setting::Reconnect, &ban.text, &ban.source);
        }
        values
    };
    Ok(layers.into_iter().map(finish).collect())
}

/// The first of `sources` to have a value for a setting gives it.
fn merge<const N: usize>(sources: [&Values; N]) -> Values {
    let mut merged = Values::default();
    for source in sources {
        merged.fill_from(source);
        tls::imply(&mut merged);
    }
    merged
}

fn variables(environment: &Environment) -> Result<Values, SettingsError> {
    let mut values = Values::default();
    for &(name, setting) in VARIABLES.iter().chain(tp1::VARIABLES) {
        if let Some(given) = environment.get(name)? {
            values.set(setting, &given.text, &given.source);
        }
    }
    for name in ["MQSSLFIPS", "MQSUITEB", "MQSSLCRYP", "MQSSLRESET"] {
        if let Some(given) = environment.get(name)? {
            tls::note_policy(&mut values, name, &given.text, &given.source);
        }
    }
    Ok(values)
}

enum Found {
    /// Its values win over the variables of the same names.
    Definition(Values),
    Channels(Vec<Values>),
}

/// Asks the first source that says where to connect, and no other.
fn find_channels(
    wanted: &Values,
    ini: &Ini,
    environment: &Environment,
) -> Result<Found, SettingsError> {
    let one = |values| Ok(Found::Channels(vec![values]));
    let table = |location: &Given| ccdt::channels(location, wanted).map(Found::Channels);
    if wanted.get(Setting::Server).is_some() {
        return one(Values::default());
    }
    if let Some(location) = wanted.get(Setting::Ccdt) {
        return table(location);
    }
    if let Some(given) = environment.get("MQSERVER")? {
        return one(conname::parse_mqserver(&given)?);
    }
    let name = wanted.get(Setting::QueueManager).map(|given| given.text.as_str());
    if let Some(definition) = tp1::defined(environment, name.filter(|name| !name.is_empty()))? {
        return Ok(Found::Definition(definition));
    }
    if let Some(values) = tp1::server(environment)? {
        return one(values);
    }
    if let Some(given) = &ini.server {
        return one(conname::parse_mqserver(given)?);
    }
    if let Some(location) = environment.get("MQCCDTURL")?.or_else(|| table_in_folder(wanted)) {
        return table(&location);
    }
    let problem = "no server is named: give one, or set MQSERVER to CHANNEL/TCP/host(port), \
        or MQCCDTURL to a JSON channel table";
    Err(SettingsError::new(Reason::Q_MGR_NAME_ERROR, &Source::Default, problem))
}

fn table_in_folder(values: &Values) -> Option<Given> {
    let (folder, file) = (values.get(Setting::CcdtFolder), values.get(Setting::CcdtFile));
    let source = file.or(folder)?.source.clone();
    let folder = folder.map_or(DATA_FOLDER, |given| &given.text);
    let path = std::path::Path::new(folder).join(file.map_or("AMQCLCHL.TAB", |given| &given.text));
    Some(Given::new(path.to_string_lossy(), source))
}
