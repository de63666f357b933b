#![no_main]

// The rest of that crate is private to the C library.
#[path = "../../bindings/c/src/open_string.rs"]
mod open_string;

use mqlet::Settings;
use mqlet::settings::Setting;
use open_string::OpenString;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(OpenString { queue_manager, route, settings }) = OpenString::parse(text) else { return };
    assert!(text.contains(&queue_manager.to_string()));
    let is_route = |(setting, _): &(_, _)| matches!(setting, Setting::Channel | Setting::Server);
    assert_eq!(route.is_some(), settings.iter().any(is_route));
    let set = |all: mqlet::settings::SettingsBuilder, (setting, value)| all.set(setting, value);
    if let Err(error) = settings.into_iter().fold(Settings::builder(), set).build() {
        assert!(!error.to_string().contains(char::is_control));
    }
});
