//! The string that a transaction manager passes to `xa_open`.

use mqlet::mqi::{Name, Reason};
use mqlet::settings::Setting;

/// Why a string is refused. It quotes nothing, since the string may hold a password.
pub type Refusal = (Reason, &'static str);

#[derive(Default)]
pub struct OpenString<'a> {
    pub queue_manager: Name,
    /// The parts that name a channel or a server, if any do.
    pub route: Option<String>,
    pub settings: Vec<(Setting, &'a str)>,
}

impl<'a> OpenString<'a> {
    /// Reads `QM1`, or `qmname=QM1,channel=C,conname=host(port)` and so on.
    pub fn parse(text: &'a str) -> Result<Self, Refusal> {
        let mut parsed = Self::default();
        if !text.contains('=') {
            return Ok(Self { queue_manager: name(text)?, ..parsed });
        }
        for part in text.split(',').filter(|part| !part.trim().is_empty()) {
            let (key, value) = part.split_once('=').ok_or(NO_EQUALS)?;
            let setting = match &*key.trim().to_ascii_lowercase() {
                "qmname" | "dcmqcmgrname" => {
                    parsed.queue_manager = name(value)?;
                    Setting::QueueManager
                }
                "channel" => Setting::Channel,
                "conname" => Setting::Server,
                "uid" => Setting::User,
                "pwd" => Setting::Password,
                "trptype" if value.trim().eq_ignore_ascii_case("tcp") => continue,
                // These name the library that holds `ax_reg`, which a static switch never calls.
                "tpm" | "axlib" => continue,
                _ => return Err(UNKNOWN_KEY),
            };
            if matches!(setting, Setting::Channel | Setting::Server) {
                parsed.route.get_or_insert_default().push_str(part);
            }
            parsed.settings.push((setting, value));
        }
        Ok(parsed)
    }
}

const NO_EQUALS: Refusal = (Reason::ENVIRONMENT_ERROR, "a part of the open string lacks its =");
const UNKNOWN_KEY: Refusal = (
    Reason::ENVIRONMENT_ERROR,
    "the open string takes qmname, channel, conname, trptype=tcp, uid and pwd",
);

fn name(text: &str) -> Result<Name, Refusal> {
    let cause = "the open string's queue manager is not a name of up to 48 characters";
    Name::new(text.trim()).or(Err((Reason::Q_MGR_NAME_ERROR, cause)))
}
