//! Clients that misbehave, against a server with its default limits and a cap on its memory.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use mqlet::Reason;
use mqlet::mqi::{OpenOptions, PutOptions};
use mqlet_core::wire::{Action, Header, SegmentType, Verb};
use mqlet_tests::server_checks::{self as client, describe};
use tempfile::TempDir;

use super::*;

/// Checks at its end that the server still serves a new client, and one that came first.
fn against(script: &str, test: impl FnOnce(&Served)) {
    let folder = TempDir::new().unwrap();
    let server = Served::by(&folder, script);
    let first = server.connect();
    test(&server);
    is_served(first);
    is_served(server.connect());
}

fn is_served(mut client: Client) {
    let (queue, data) = (client.open(Q2, Access::PUT | Access::GET).unwrap(), vec![7; 1 << 20]);
    client.put(&queue, &data[..]).unwrap();
    assert!(client.get(&queue).unwrap().unwrap().body() == data);
}

struct Peer(TcpStream);

impl Peer {
    fn silent(server: &Served) -> Self {
        let stream = TcpStream::connect(server.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(stream)
    }

    fn connected(server: &Served) -> Self {
        let mut peer = Self::silent(server);
        peer.send(&[client::proposal(17, 10), client::identify(), client::connect()].concat());
        assert_eq!([peer.next(), peer.next()], ["level 17 refused 0x0", "MQCONN 0"]);
        peer
    }

    fn send(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).unwrap();
    }

    fn next(&mut self) -> String {
        let mut segment = vec![0; 8];
        self.0.read_exact(&mut segment).unwrap();
        segment.resize(Header::segment_len(segment.first_chunk().unwrap()).unwrap(), 0);
        self.0.read_exact(&mut segment[8..]).unwrap();
        describe(&segment)
    }

    #[track_caller]
    fn expect_refusal(mut self, status: &str) {
        assert_eq!(self.next(), status);
        let end = self.0.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(end, Ok(0) | Err(ErrorKind::ConnectionReset)), "{end:?}");
    }
}

fn longest_put() -> Vec<Vec<u8>> {
    client::cut_up(&client::put(PutOptions::NONE, &vec![0; 4 << 20]), 32_000)
}

#[test]
#[ignore = "tests/run crash"]
fn a_claim_of_two_gibibytes_is_refused_by_its_header() {
    against(Served::SCRIPT, |server| {
        let mut message = longest_put().remove(0);
        message[Header::MAX_LEN..][..4].copy_from_slice(&i32::MAX.to_be_bytes());
        for (mut peer, bytes, status) in [
            (Peer::silent(server), &b"TSH \x7f\xff\xff\xff"[..], "STATUS 11"),
            (Peer::connected(server), b"TSHM\x7f\xff\xff\xff", "STATUS 11"),
            (Peer::connected(server), &message, "STATUS 18"),
        ] {
            peer.send(bytes);
            peer.expect_refusal(status);
        }
    });
}

#[test]
#[ignore = "tests/run crash"]
fn messages_that_never_end_cannot_fill_the_memory() {
    against(Served::SCRIPT, |server| {
        let segments = longest_put();
        let unfinished = segments.split_last().unwrap().1.concat();
        let mut endless = Peer::connected(server);
        endless.send(&[&unfinished[..], &segments[1]].concat());
        endless.expect_refusal("STATUS 11");

        // Together they are more than the cap.
        let hog = |_| {
            let mut peer = Peer::connected(server);
            peer.send(&unfinished);
            peer
        };
        let mut hogs: Vec<_> = (0..400).map(hog).collect();
        is_served(server.connect());
        assert!(matches!(hogs[0].next().as_str(), "STATUS 22" | "STATUS 8"));
    });
}

#[test]
#[ignore = "tests/run crash"]
fn a_silent_peer_and_one_that_drips_are_ended_after_thirty_seconds() {
    against(Served::SCRIPT, |server| {
        let (silent, mut slow) = (Peer::silent(server), Peer::connected(server));
        slow.0.set_read_timeout(Some(Duration::from_secs(1))).unwrap();
        let mut bytes = client::put(PutOptions::NONE, b"slow").into_iter().take(50);
        is_served(server.connect());
        while slow.0.peek(&mut [0]).is_err() {
            _ = slow.0.write(&[bytes.next().expect("it is still let drip")]);
        }
        slow.expect_refusal("STATUS 8");
        silent.expect_refusal("STATUS 8");
    });
}

#[test]
#[ignore = "tests/run crash"]
fn more_silent_peers_than_descriptors_keep_nobody_out() {
    against(&format!("ulimit -n 64; {}", Served::SCRIPT), |server| {
        let mut silent: Vec<_> = (0..900).map(|_| Peer::silent(server)).collect();
        is_served(server.connect());
        silent.remove(0).expect_refusal("STATUS 22");
    });
}

#[test]
#[ignore = "tests/run crash"]
fn handles_and_conversations_have_an_end() {
    against(Served::SCRIPT, |server| {
        let mut peer = Peer::connected(server);
        peer.send(&client::open(OpenOptions::OUTPUT).repeat(300));
        for count in 1..=300 {
            assert_eq!(peer.next(), if count <= 256 { "MQOPEN 0" } else { "MQOPEN 2017" });
        }
        for conversation in 2..=10 {
            peer.send(&client::act(Action::START_CONVERSATION, conversation));
            assert_eq!(peer.next(), "SOCKET_ACTION");
        }
        peer.send(&client::act(Action::START_CONVERSATION, 11));
        peer.expect_refusal("STATUS 30");
    });
}

#[test]
#[ignore = "tests/run crash"]
fn a_peer_that_never_reads_is_no_longer_read() {
    against(Served::SCRIPT, |server| {
        let (mut peer, before) = (Peer::connected(server), server.process.memory("VmHWM"));
        peer.0.set_write_timeout(Some(Duration::from_secs(2))).unwrap();
        let calls = client::call(SegmentType::MQBACK, Verb::Bare, &[]).repeat(20_000);
        assert!((0..200).any(|_| peer.0.write_all(&calls).is_err()));
        assert!(server.process.memory("VmHWM") < before + 10_000);
        is_served(server.connect());
    });
}

#[test]
#[ignore = "tests/run crash"]
fn the_application_user_cannot_administer_or_pass_for_another() {
    let folder = TempDir::new().unwrap();
    let passwords = "export MQ_APP_PASSWORD=app-word MQ_ADMIN_PASSWORD=admin-word";
    let server = Served::by(&folder, &format!("{passwords}; {}", Served::SCRIPT));
    let connect = |channel: &str, user: &str, password: &str| {
        let settings = Settings::builder().server(server.address).channel(channel);
        Client::connect(&settings.user(user).password(password).build().unwrap())
    };
    for user in ["app", "admin"] {
        let refusal = connect("DEV.ADMIN.SVRCONN", user, "app-word").unwrap_err();
        assert_eq!(refusal.reason(), Reason::NOT_AUTHORIZED);
    }
    let mut app = connect("DEV.APP.SVRCONN", "app", "app-word").unwrap();
    let mut admin = connect("DEV.ADMIN.SVRCONN", "admin", "admin-word").unwrap();
    for (queue, options) in [
        ("SYSTEM.ADMIN.COMMAND.QUEUE", OpenOptions::OUTPUT),
        (Q1, OpenOptions::SET),
        (Q1, OpenOptions::OUTPUT | OpenOptions::SET_IDENTITY_CONTEXT),
        (Q1, OpenOptions::OUTPUT | OpenOptions::SET_ALL_CONTEXT),
        (Q1, OpenOptions::OUTPUT | OpenOptions::PASS_IDENTITY_CONTEXT),
        (Q1, OpenOptions::OUTPUT | OpenOptions::PASS_ALL_CONTEXT),
    ] {
        assert_eq!(app.open(queue, options).unwrap_err().reason(), Reason::NOT_AUTHORIZED);
        admin.open(queue, options).unwrap();
    }
    let mut forged = mqlet::Message::from_text("from admin");
    forged.descriptor_mut().set_user_identifier(mqlet_core::layout::Text::literal("admin"));
    let queue = app.open(Q1, Access::PUT | Access::GET).unwrap();
    app.put(&queue, &forged).unwrap();
    let sender = app.get(&queue).unwrap().unwrap().descriptor().user_identifier();
    assert_eq!(sender.as_bytes(), b"app");
}
