//! The API trace of a real client.

use std::fs;
use std::path::{Path, PathBuf};

use mqlet::settings::{Environment, Setting, SettingsBuilder};
use mqlet::trace::{Event, Reader, Record, TraceError};
use mqlet::{Access, Client, Reason, Settings};
use mqlet_qmgr::Server;
use tempfile::TempDir;

const PASSWORD: &str = "hunter2";

/// Puts and gets `rounds` messages, fails an open, and gives the folder with the trace.
fn traced(rounds: usize, change: impl FnOnce(SettingsBuilder) -> SettingsBuilder) -> TempDir {
    let server = Server::builder().app_password(PASSWORD).start().unwrap();
    let folder = TempDir::new().unwrap();
    let environment =
        Environment::empty().with("DCMQCAPITRCOUT", "ON").with("MQLET_TRACE_FOLDER", folder.path());
    let builder = Settings::builder().server(server.address()).user("app").password(PASSWORD);
    let mut client = Client::connect(&change(builder).resolve_in(&environment).unwrap()).unwrap();
    let queue = client.open("DEV.QUEUE.1", Access::PUT | Access::GET).unwrap();
    for _ in 0..rounds {
        client.put(&queue, "hello").unwrap();
        client.get(&queue).unwrap().unwrap();
    }
    client.open("DEV.ABSENT", Access::PUT).unwrap_err();
    client.disconnect().unwrap();
    folder
}

fn files(folder: &TempDir) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn records(path: &Path) -> Vec<Record> {
    Reader::new(&fs::read(path).unwrap()[..]).unwrap().map(Result::unwrap).collect()
}

fn field<'a>(record: &'a Record, name: &str) -> &'a str {
    let field = record.fields.iter().find(|field| field.0 == name);
    &field.unwrap_or_else(|| panic!("no {name} in {record:?}")).1
}

#[test]
fn each_call_has_an_entry_and_an_exit_and_no_password() {
    let folder = traced(1, |builder| builder);
    let path = folder.path().join(format!("mqc.api.{}.0", std::process::id()));
    assert!(!fs::read_to_string(&path).unwrap().contains(PASSWORD));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);

    let records = records(&path);
    let calls = ["MQCONN", "MQOPEN", "MQPUT", "MQGET", "MQOPEN", "MQDISC"];
    let expected: Vec<_> =
        calls.iter().flat_map(|&c| [(c, Event::Entry), (c, Event::Exit)]).collect();
    assert_eq!(records.iter().map(|r| (&*r.call, r.event)).collect::<Vec<_>>(), expected);
    assert!(records.iter().all(|r| (r.thread, r.handle) == (records[0].thread, records[0].handle)));
    let [put, put_exit, _, get_exit, _, refused] = &records[4..10] else { unreachable!() };
    assert_eq!((&put.data[..], &get_exit.data[..]), (&b"hello"[..], &b"hello"[..]));
    assert_eq!(field(put, "object"), "DEV.QUEUE.1");
    assert_eq!(field(put_exit, "MQMD.msg_id"), field(get_exit, "MQMD.msg_id"));
    assert_eq!(field(refused, "reason"), "2085 MQRC_UNKNOWN_OBJECT_NAME");
}

#[test]
fn the_files_are_a_ring_that_keeps_the_last_calls() {
    let folder = traced(40, |builder| {
        builder
            .set(Setting::TraceFiles, 3)
            .set(Setting::TraceFileSize, 4)
            .set(Setting::TraceWrite, 0)
    });
    let files = files(&folder);
    assert_eq!(files.len(), 3);
    assert!(files.iter().all(|path| path.metadata().unwrap().len() < 4096 + 64));
    let calls: Vec<_> = files.iter().flat_map(|path| records(path)).map(|r| r.call).collect();
    assert!(calls.contains(&"MQDISC".into()) && !calls.contains(&"MQCONN".into()), "{calls:?}");
}

#[test]
fn a_file_cut_anywhere_is_read_up_to_the_cut() {
    let bytes = fs::read(&files(&traced(0, |builder| builder))[0]).unwrap();
    for length in 0..=bytes.len() {
        let part = &bytes[..length];
        let mut reader = Reader::new(part).unwrap();
        let lines = part.iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(reader.by_ref().map(Result::unwrap).count(), lines.saturating_sub(1));
        assert_eq!(reader.is_cut(), length > 0 && !part.ends_with(b"\n"));
    }
    let later = String::from_utf8(bytes).unwrap().replacen("\"version\":1", "\"version\":2", 1);
    assert!(matches!(Reader::new(later.as_bytes()), Err(TraceError::Version(2))));
    assert!(matches!(Reader::new(&b"hello"[..]), Err(TraceError::NotATrace)));
}

#[test]
fn off_it_writes_nothing_and_a_missing_folder_is_refused() {
    let folder = traced(1, |builder| builder.set(Setting::Trace, "OFF"));
    assert_eq!(files(&folder), [] as [PathBuf; 0]);
    let server = Server::in_memory().unwrap();
    let settings = Settings::builder().server(server.address()).trace(folder.path().join("absent"));
    let error = Client::connect(&settings.build().unwrap()).unwrap_err();
    assert!(error.reason() == Reason::ENVIRONMENT_ERROR && error.to_string().contains("absent"));
    // The code's usual advice is about calls, so the text ends with the system's own words.
    assert!(error.cure().is_none() && error.to_string().ends_with("(os error 2))."), "{error}");
}
