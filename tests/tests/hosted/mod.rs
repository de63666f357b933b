//! The hosted client against the local queue manager, over real sockets.

mod attributes;
mod cancelling;
mod connecting;
mod gets;
mod handover;
mod logs;
mod many_queues;
mod messages;
mod reconnecting;
mod relay;
mod sender;
mod timers;
mod tls;
mod trace;
mod transactions;

use std::time::Duration;

use mqlet::settings::SettingsBuilder;
use mqlet::{Access, Client, Message, Queue, Reason, Settings};
use mqlet_qmgr::{Builder, Server};

const Q1: &str = "DEV.QUEUE.1";
const Q2: &str = "DEV.QUEUE.2";
const Q3: &str = "DEV.QUEUE.3";

/// A wait that only a fault uses up.
const LONG: Duration = Duration::from_secs(60);
const SHORT: Duration = Duration::from_millis(30);

/// The conversations to propose for each way of getting: MQGET, and requests for messages.
const FLOWS: [u32; 2] = [0, 10];

const PASSWORD: &str = "passw0rd";

fn builder(script: &'static str) -> Builder {
    Server::builder()
        .admin_password(PASSWORD)
        .setup(|engine| mqlet_qmgr::mqsc::run(engine, script.as_bytes()).map(drop))
}

/// A queue manager that has run an MQSC script.
fn start(script: &'static str) -> Server {
    builder(script).start().unwrap()
}

/// The administrator's settings, for a server or a list of them.
fn at(server: impl ToString) -> SettingsBuilder {
    let settings = Settings::builder().server(server).get_slice(SHORT);
    settings.channel("DEV.ADMIN.SVRCONN").user("admin").password(PASSWORD)
}

fn connect_with(settings: SettingsBuilder) -> Client {
    Client::connect(&settings.build().unwrap()).unwrap()
}

fn connect(server: &Server) -> Client {
    connect_with(at(server.address()))
}

fn everything() -> Access {
    Access::PUT | Access::GET | Access::BROWSE | Access::INQUIRE | Access::SET
}

/// A client with one queue open for everything.
fn open(settings: SettingsBuilder, name: &str) -> (Client, Queue) {
    let mut client = connect_with(settings);
    let queue = client.open(name, everything()).unwrap();
    (client, queue)
}

#[track_caller]
fn text(got: mqlet::Result<Option<Message>>) -> String {
    got.unwrap().expect("no message").text().unwrap().into()
}

#[track_caller]
fn reason<T>(result: mqlet::Result<T>) -> Reason {
    result.err().expect("the call succeeded").reason()
}

/// The text of every message that another client can see.
fn contents(server: &Server, name: &str) -> Vec<String> {
    let (mut client, queue) = open(at(server.address()), name);
    client.browse(&queue).map(|message| text(message.map(Some))).collect()
}

/// Waits for something that announces itself in no other way.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(start.elapsed() < LONG, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
