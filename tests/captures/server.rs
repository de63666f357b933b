//! Played the client's side of a captured connection, our queue manager answers as the real one did.

use std::collections::{HashMap, VecDeque};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use mqlet::capture::{Connection as Recorded, Side};
use mqlet_core::mqi::{Format, Reason};
use mqlet_core::wire::{Body, Frame, Header, SegmentType, Verb};
use mqlet_qmgr::{Server, mqsc};
use mqlet_tests::differences::{Allowed, Differences};

const UNIQUE: &str = "each server makes its own";
const REFUSED: &str = "a real server fills it in for some refused clients; we do for none";
const DYNAMIC: &str = "holds the made-up name of a dynamic queue";

const ALLOWED: &[Allowed] = &[
    ("INITIAL_DATA", "ID.process_id", UNIQUE),
    ("INITIAL_DATA", "ID.thread_id", UNIQUE),
    ("INITIAL_DATA", "ID.trace_id", UNIQUE),
    ("INITIAL_DATA", "ID.random", UNIQUE),
    ("INITIAL_DATA", "ID.queue_manager_id", UNIQUE),
    ("INITIAL_DATA", "ID.product", "we answer as 9.4.0"),
    ("SOCKET_ACTION", "SOCKET_ACTION.parameter1", UNIQUE),
    ("SOCKET_ACTION", "SOCKET_ACTION.parameter2", UNIQUE),
    ("MQCONN_REPLY", "FCNO.connection_id", UNIQUE),
    ("MQCONN_REPLY", "FCNO.connection_tag", UNIQUE),
    ("MQCONN_REPLY", "FCNO.version", REFUSED),
    ("MQCONN_REPLY", "FCNO.capabilities", REFUSED),
    ("MQCONN_REPLY", "FCNO.unknown2", REFUSED),
    ("MQINQ_REPLY", "integers", "our command level is 940, and we are not MQ Advanced"),
    ("MQINQ_REPLY", "data", "holds the queue manager's id"),
    ("SPI_REPLY", "MQOD.object_name", DYNAMIC),
    ("SPI_REPLY", "MQOD.resolved_q_name", DYNAMIC),
    ("SPI_REPLY", "data", DYNAMIC),
    ("MQPUT_REPLY", "MQMD.msg_id", UNIQUE),
    ("MQPUT_REPLY", "MQMD.put_date", "the time of the put"),
    ("MQPUT_REPLY", "MQMD.put_time", "the time of the put"),
    ("MQPUT_REPLY", "MQMD.user_identifier", "the captured channel runs as mqm, ours as app"),
];

#[test]
fn every_connection_replays() {
    let mut differences = Differences::new(ALLOWED);
    let connections = crate::gap_free_connections();
    for (place, recorded) in &connections {
        let server = like_the_real_one(recorded);
        let mut socket = TcpStream::connect(server.address()).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        // Conversations run side by side, so only the order within each is fixed.
        let mut replies: HashMap<u32, VecDeque<Vec<u8>>> = HashMap::new();
        for segment in &recorded.segments {
            let ibm = segment.frame().unwrap();
            if is_command(&ibm) {
                break;
            }
            if segment.from == Side::Client {
                socket.write_all(&segment.bytes).unwrap();
                continue;
            }
            let ours = loop {
                if let Some(reply) = replies.entry(ibm.header.conversation).or_default().pop_front()
                {
                    break reply;
                }
                let reply = read_segment(&mut socket);
                let conversation = Header::decode(&reply).unwrap().conversation;
                replies.entry(conversation).or_default().push_back(reply);
            };
            differences.compare(place, &ibm, &Frame::decode(&ours).unwrap());
        }
    }
    println!("{} replies on {} connections", differences.finish(), connections.len());
}

/// A queue manager with the name, objects and authorities that the captured one shows.
fn like_the_real_one(recorded: &Recorded) -> Server {
    let (mut name, mut user) = (String::new(), "app");
    let mut queues = String::new();
    for reply in recorded.sent_by(Side::Server).map(|segment| segment.frame().unwrap()) {
        match reply.body {
            Body::InitialData(id) => name = id.value.queue_manager().to_string(),
            Body::Call { api, .. } if reply.header.kind() == SegmentType::MQCONN.reply() => {
                user = if api.reason() == Reason::NOT_AUTHORIZED { "nobody" } else { user };
            }
            Body::Call { api, verb: Verb::SpiOpen { od, .. } } if api.reason() == Reason::NONE => {
                let name = od.object_name().to_string();
                if name.ends_with(".QUEUE") && !name.starts_with("SYSTEM.") {
                    queues += &format!("DEFINE QLOCAL({name}) REPLACE\n");
                }
            }
            _ => {}
        }
    }
    let script = format!(
        "DEFINE CHANNEL(APP.SVRCONN) CHLTYPE(SVRCONN) MCAUSER('{user}')
         {queues}
         SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(ALL)"
    );
    let setup = move |engine: &mut _| mqsc::run(engine, script.as_bytes()).map(drop);
    Server::builder().name(name).setup(setup).start().unwrap()
}

fn is_command(frame: &Frame) -> bool {
    matches!(&frame.body, Body::Call { verb: Verb::Put { md, .. }, .. } if md.format() == Format::ADMIN)
}

fn read_segment(socket: &mut TcpStream) -> Vec<u8> {
    let mut start = [0; 8];
    socket.read_exact(&mut start).unwrap();
    let mut segment = start.to_vec();
    segment.resize(Header::segment_len(&start).unwrap(), 0);
    socket.read_exact(&mut segment[8..]).unwrap();
    segment
}
