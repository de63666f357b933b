//! Each way in which connecting or opening fails says why.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener};

use mqlet::{Cause, ConnectStep, Error, Timeout};
use socket2::{Domain, Socket, Type};

use super::relay::Relay;
use super::*;

/// A port that is ours, so that nothing else can come to listen on it.
pub fn closed_port() -> (Socket, SocketAddr) {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let address = socket.local_addr().unwrap().as_socket().unwrap();
    (socket, address)
}

fn refusal(settings: SettingsBuilder) -> Error {
    Client::connect(&settings.build().unwrap()).unwrap_err()
}

#[track_caller]
fn assert_says(error: &Error, reason: i32, step: ConnectStep, words: &[&str]) {
    let text = error.to_string();
    assert_eq!((error.reason().0, error.attempts()[0].step), (reason, step), "{text}");
    assert!(words.iter().all(|word| text.contains(word)), "{text}");
    assert!(text.contains(error.cure().unwrap()), "{text}");
}

#[test]
fn two_queue_managers_in_one_process_share_nothing() {
    let servers = [(); 2].map(|()| Server::in_memory().unwrap());
    let [mut first, mut second] =
        [0, 1].map(|index| connect_with(Settings::builder().server(servers[index].address())));
    first.put1(Q1, "hello").unwrap();
    let queue = second.open(Q1, Access::GET).unwrap();
    assert!(second.get(&queue).unwrap().is_none());
    assert_eq!(first.peer().name, "QM1");
    assert_eq!(reason(first.get(&queue)), Reason::HOBJ_ERROR);
    assert_eq!(first.put(&queue, "x").unwrap_err().object(), Some(queue.name()));
}

#[test]
fn a_wrong_password_names_the_user_and_the_channel_but_not_itself() {
    let server = builder("").limits(|limits| limits.password_delay = SHORT).start().unwrap();
    let address = format!("127.0.0.1({})", server.address().port());
    for password in ["hunter2", "longer than twelve bytes"] {
        let error = refusal(at(format!("{address},{address}")).password(password));
        let words = ["MQRC_NOT_AUTHORIZED", "\"admin\"", "DEV.ADMIN.SVRCONN", &address];
        assert_says(&error, 2035, ConnectStep::User, &words);
        assert!(!format!("{error:?} {:?}", error.attempts()).contains(password));
        assert_eq!(error.attempts().len(), 1, "a second try could lock the account");
    }
}

#[test]
fn a_wrong_queue_manager_channel_or_a_full_channel_each_has_its_reason() {
    let server = start("ALTER CHANNEL(DEV.ADMIN.SVRCONN) CHLTYPE(SVRCONN) MAXINST(1)");
    let _only = connect_with(at(server.address()).queue_manager("QM1"));
    assert_says(&refusal(at(server.address())), 2537, ConnectStep::Channel, &["DEV.ADMIN"]);
    let error = refusal(at(server.address()).channel("NO.SUCH"));
    assert_says(&error, 2540, ConnectStep::Channel, &["NO.SUCH"]);
    let error = refusal(Settings::builder().server(server.address()).queue_manager("qm1"));
    assert_says(&error, 2058, ConnectStep::User, &["queue manager qm1"]);
}

#[test]
fn a_queue_manager_that_is_ending_refuses_clients_and_ends_waits() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    server.stopper().stop(LONG);
    let ended = reason(client.get_wait(&queue, LONG));
    assert!([Reason::Q_MGR_QUIESCING, Reason::CONNECTION_QUIESCING].contains(&ended), "{ended}");
    assert_eq!(refusal(at(server.address())).reason(), Reason(2059));
}

#[test]
fn with_nothing_listening_every_address_is_named() {
    let ((_first, one), (_second, two)) = (closed_port(), closed_port());
    let [one, two] = [one, two].map(|address| format!("127.0.0.1({})", address.port()));
    assert_says(&refusal(at(format!("{one},{two}"))), 2538, ConnectStep::Tcp, &[&one, &two]);
}

#[test]
fn a_listener_that_is_not_mq_is_called_that() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let web_server = std::thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        socket.write_all(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n").unwrap();
        _ = socket.read_to_end(&mut Vec::new());
    });
    assert_says(&refusal(at(address)), 2538, ConnectStep::Channel, &["does not speak the MQ"]);
    web_server.join().unwrap();
}

#[test]
fn a_silent_listener_meets_the_connect_timer() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let error =
        refusal(at(silent.local_addr().unwrap()).connect_timeout(Duration::from_millis(300)));
    assert_eq!((error.reason().0, error.cause()), (2538, Cause::Timeout(Timeout::Connect)));
}

/// Linux drops the connection requests that a listener has no room for.
#[cfg(target_os = "linux")]
#[test]
fn a_tcp_connect_that_never_completes_meets_the_connect_timer() {
    let (listener, address) = closed_port();
    listener.listen(0).unwrap();
    let _only = std::net::TcpStream::connect(address).unwrap();
    let error = refusal(at(address).connect_timeout(Duration::from_millis(200)));
    assert_says(&error, 2538, ConnectStep::Tcp, &["timed out"]);
}

#[test]
fn a_closed_or_silent_standby_is_passed_over() {
    let server = start("");
    let (_closed, closed) = closed_port();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.address().port();
    let list = format!("{closed},{},localhost({port})", silent.local_addr().unwrap());
    let client = connect_with(at(list).connect_timeout(Duration::from_secs(2)));
    assert_eq!(client.endpoint().to_string(), format!("localhost({port})"));
}

#[test]
fn the_local_address_is_the_one_asked_for() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (taken, local) = closed_port();
    let settings = at(relay.address).local_address(local);
    assert_says(&refusal(settings.clone()), 2538, ConnectStep::Tcp, &["local address"]);
    taken.set_reuse_address(true).unwrap();
    connect_with(settings);
    assert_eq!(relay.clients(), [local]);
}

#[test]
fn a_close_at_any_step_is_an_error_and_the_next_connect_succeeds() {
    let server = start("");
    let relay = Relay::to(server.address());
    let settings = at(relay.address).conversations(0).build().unwrap();
    let job = || {
        let mut client = Client::connect(&settings)?;
        let queue = client.open(Q1, everything())?;
        client.put(&queue, "x")?;
        client.get(&queue)?;
        client.disconnect()
    };
    let failures = (0..).map_while(|count| {
        relay.lose_reply_after(count);
        job().err()
    });
    let reasons: Vec<_> = failures.map(|error| error.reason()).collect();
    assert!(reasons.len() >= 6 && reasons.iter().all(|reason| reason.0 == 2009), "{reasons:?}");
}

#[test]
fn a_bad_setting_is_not_blamed_on_the_server() {
    let environment = mqlet::settings::Environment::empty().with("MQSERVER", "mq1(1414)");
    let error = Error::from(Settings::builder().resolve_in(&environment).unwrap_err());
    assert_eq!((error.reason(), error.cure()), (Reason::Q_MGR_NAME_ERROR, None));
    assert!(error.to_string().contains("MQSERVER") && error.to_string().ends_with(")."), "{error}");
}

#[test]
fn an_unknown_queue_is_named_with_the_cure() {
    let server = start("");
    let mut client = connect(&server);
    let error = client.open("NO.SUCH", Access::PUT).unwrap_err();
    let start = "cannot open NO.SUCH: 2085 MQRC_UNKNOWN_OBJECT_NAME. ";
    assert!(error.to_string().starts_with(start), "{error}");
    assert!(error.to_string().ends_with(error.cure().unwrap()), "{error}");
    assert_eq!(client.put1("NO.SUCH", "x").unwrap_err().object(), error.object());
    assert_eq!(reason(client.open(&"Q".repeat(49), Access::PUT)), Reason::OBJECT_NAME_ERROR);
}

#[test]
fn a_dropped_queue_is_closed() {
    let server = start("");
    let (mut first, mut second) = (connect(&server), connect(&server));
    let queue = first.open(Q1, Access::GET_EXCLUSIVE).unwrap();
    assert_eq!(reason(second.open(Q1, Access::GET)), Reason::OBJECT_IN_USE);
    drop(queue);
    let queue = second.open(Q1, Access::GET_EXCLUSIVE).unwrap();
    second.close(queue).unwrap();
    first.open(Q1, Access::GET).unwrap();
}
