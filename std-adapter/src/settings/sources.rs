//! The order in which sources are heard.

use mqlet_core::mqi::Reason;

use super::values::Values;
use super::{Environment, Setting, SettingsError, Source, conname};

const VARIABLES: &[(&str, Setting)] = &[
    ("MQLET_CHANNEL", Setting::Channel),
    ("MQLET_QMGR", Setting::QueueManager),
    ("MQLET_USER", Setting::User),
    ("MQLET_PASSWORD", Setting::Password),
    ("MQLET_ALLOW_PASSWORD_WITHOUT_TLS", Setting::AllowPasswordWithoutTls),
    ("MQAPPLNAME", Setting::Application),
];

/// The values of each channel to try, in order. Never empty, and each names a server.
pub(super) fn gather(
    program: &Values,
    environment: &Environment,
) -> Result<Vec<Values>, SettingsError> {
    let mut values = program.clone();
    let mut variables = Values::default();
    for &(name, setting) in VARIABLES {
        if let Some(given) = environment.get(name)? {
            variables.set(setting, &given.text, &given.source);
        }
    }
    values.fill_from(&variables);
    if values.get(Setting::Server).is_none() {
        let Some(mqserver) = environment.get("MQSERVER")? else {
            let problem = "no server is named: give one, or set MQSERVER to CHANNEL/TCP/host(port)";
            return Err(SettingsError::new(Reason::Q_MGR_NAME_ERROR, &Source::Default, problem));
        };
        values.fill_from(&conname::parse_mqserver(&mqserver)?);
    }
    let _ = &environment.folders;
    Ok(vec![values])
}
