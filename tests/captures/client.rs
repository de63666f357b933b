//! Played a real server's side of a conversation and given the arguments that IBM's client had, our
//! client gets through it and sends what IBM's client sent.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::io::Read;

use mqlet::capture::{Connection as Recorded, Side};
use mqlet_core::client::*;
use mqlet_core::mqi::*;
use mqlet_core::wire::*;
use mqlet_tests::differences::{Allowed, Differences};

const ALLOWED: &[Allowed] = &[
    ("INITIAL_DATA", "ID.random", "feeds the scrambling of passwords, which we never do"),
    ("INITIAL_DATA", "ID.protection", "with a password, the replay stands for TLS"),
    ("INITIAL_DATA", "ID.second_protection", "likewise"),
    ("INITIAL_DATA", "ID.trace_id", "counts the connections of IBM's process"),
    ("MQCONN", "CONN.queue_manager", "a JMS session names the queue manager that answered `*`"),
    (
        "SPI",
        "SPI.reply_size",
        "IBM's varies by 4 for the same structures, and servers only echo it",
    ),
    ("MQCONN", "CONN.options", "JMS asks for reconnection, or passes its own connection tag"),
    ("MQCONN", "CONN.flags", "says that JMS passes a tag"),
    ("MQCONN", "FCNO.capabilities", "goes with the reconnect option"),
    ("MQCONN", "FCNO.connection_id", "holds the start of that tag"),
    ("MQCONN", "FCNO.tag_rest", "holds the rest of it"),
    ("MQCONN", "FCNO.connection_tag", "holds it again"),
    ("SPI", "API.call_length", "IBM's client adds room for topic strings, which we never ask for"),
    (
        "REQUEST_MSGS",
        "REQUEST_MSGS.max_length",
        "we have no room for more than the caller's buffer",
    ),
    ("SOCKET_ACTION", "TSH.control", "our one conversation is always the socket's last"),
];

#[test]
fn every_conversation_replays() {
    let mut differences = Differences::new(ALLOWED);
    let mut conversations = 0;
    for (place, recorded) in crate::gap_free_connections() {
        let frames = recorded.segments.iter().map(|segment| segment.frame().unwrap());
        let connects = frames.filter(|frame| frame.header.kind() == SegmentType::MQCONN);
        for id in connects.map(|frame| frame.header.conversation).collect::<BTreeSet<_>>() {
            let requests = conversation(&recorded, Side::Client, id);
            let sent = Replay::new(&requests, conversation(&recorded, Side::Server, id)).run();
            let place = format!("{place}, conversation {id}");
            assert_eq!(sent.len(), requests.len(), "in {place}");
            for (ibm, ours) in requests.iter().zip(&sent) {
                differences.compare(&place, ibm, &Frame::decode(ours).unwrap());
            }
            conversations += 1;
        }
    }
    println!("{} requests in {conversations} conversations", differences.finish());
}

/// One side of one conversation, as it would be if it had the socket to itself.
fn conversation(recorded: &Recorded, side: Side, id: u32) -> Vec<Frame<'_>> {
    let mut frames: Vec<_> =
        recorded.sent_by(side).map(|segment| segment.frame().unwrap()).collect();
    frames.retain_mut(|frame| {
        let is_ours = std::mem::replace(&mut frame.header.conversation, 1) == id;
        match &mut frame.body {
            Body::InitialData(_) | Body::UserId(_) => true,
            Body::SocketAction(action) => {
                let ends_ours =
                    (action.action(), action.conversation()) == (Action::END_CONVERSATION, id);
                action.set_conversation(1);
                ends_ours
            }
            _ => is_ours,
        }
    });
    frames
}

struct Replay<'a> {
    requests: &'a [Frame<'a>],
    /// The replies that say how each call should end.
    answers: VecDeque<Frame<'a>>,
    input: VecDeque<u8>,
    sent: Vec<Vec<u8>>,
    connection: Connection<[u8; 1024]>,
}

impl<'a> Replay<'a> {
    fn new(requests: &'a [Frame<'a>], mut replies: Vec<Frame<'a>>) -> Self {
        let has_password =
            requests.iter().any(|frame| matches!(frame.body, Body::Authentication { .. }));
        let mut input = VecDeque::new();
        for reply in &mut replies {
            // The captured passwords are scrambled. Under TLS the server would not ask for that.
            if let (Body::InitialData(id), true) = (&mut reply.body, has_password) {
                id.value.set_protection(Protection::NONE);
            }
            let mut bytes = [0; 2048];
            let length = reply.encode(&mut bytes).unwrap();
            input.extend(&bytes[..length]);
        }
        replies.retain(|reply| match &reply.body {
            Body::Call { verb, .. } => !matches!(verb, Verb::Spi(_)),
            body => matches!(body, Body::Message { .. }),
        });
        let connection = Connection::new([0; 1024]);
        Self { requests, answers: replies.into(), input, sent: Vec::new(), connection }
    }

    /// Makes each call that IBM's client made, and gives the segments sent.
    fn run(mut self) -> Vec<Vec<u8>> {
        let mut objects: HashMap<Handle, Object> = HashMap::new();
        let mut selected = Selection::default();
        for request in self.requests {
            match request.body.clone() {
                Body::Call { api, verb } => self.call(request, api.handle(), verb, &mut objects),
                Body::MessageRequest { request, selection } => {
                    if request.flags().contains(RequestFlags::SELECTION) {
                        selected = selection;
                    }
                    self.get(objects.get_mut(&request.handle()).unwrap(), &request, &selected);
                }
                _ => {}
            }
        }
        assert!(self.input.is_empty() && self.answers.is_empty());
        self.sent
    }

    fn call(
        &mut self,
        request: &Frame,
        handle: Handle,
        verb: Verb,
        objects: &mut HashMap<Handle, Object>,
    ) {
        match (verb, objects.get_mut(&handle)) {
            (Verb::Connect { conn, .. }, _) => self.connect(&conn.value),
            (Verb::Open { od, options, .. }, _) => self.open(od, options, objects),
            (Verb::SpiOpen { od, lpoo, .. }, _) => self.open(od, lpoo.options(), objects),
            // Our open makes the query by itself.
            (Verb::Spi(_), _) => {}
            (Verb::Close(options), Some(object)) => {
                _ = self.drive(&mut Close::new(object, options))
            }
            (Verb::Put { mut md, mut pmo, .. }, Some(queue)) => {
                let answer = self.drive(&mut Put::new(queue, &mut md, &mut pmo, request.data));
                let Body::Call { verb: Verb::Put { md: filled, .. }, .. } = answer.body else {
                    panic!()
                };
                assert_eq!(md, filled);
            }
            (Verb::Attributes { counts, selectors, .. }, Some(object)) => {
                let words = |bytes: &[u8]| -> Vec<i32> {
                    bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect()
                };
                let selectors: Vec<_> = words(selectors).into_iter().map(Selector).collect();
                let mut values = vec![0; counts.integers() as usize];
                let mut text = vec![0; counts.characters() as usize];
                let answer =
                    self.drive(&mut Inquire::new(object, &selectors, &mut values, &mut text));
                let Body::Call { verb: Verb::Attributes { integers, .. }, .. } = answer.body else {
                    panic!()
                };
                assert!(values.starts_with(&words(integers)) && text.starts_with(answer.data));
            }
            (Verb::Bare, _) => match request.header.kind() {
                SegmentType::MQCMIT => _ = self.drive(&mut Commit),
                SegmentType::MQBACK => _ = self.drive(&mut Backout),
                _ => _ = self.drive(&mut Disconnect),
            },
            (verb, _) => panic!("the replay cannot make {verb:?}"),
        }
    }

    fn connect(&mut self, conn: &Conn) {
        let mut config = Config::new(ChannelName::BLANK);
        let mut user = String::new();
        for request in self.requests.iter().rev() {
            match &request.body {
                Body::InitialData(Partial { value: id, .. }) => {
                    (config.channel, config.queue_manager) = (id.channel(), id.queue_manager());
                    (config.message_size, config.heartbeat) = (id.message_size(), id.heartbeat());
                    (config.conversations, config.process_id) =
                        (id.conversations(), id.process_id());
                }
                Body::UserId(id) => user = id.value.user().to_string(),
                Body::Authentication { user, password, .. } => {
                    let user = str::from_utf8(user).unwrap();
                    config.credentials = Some(Credentials { user, password: *password });
                    config.transport = Transport::Tls;
                }
                _ => {}
            }
        }
        (config.application, config.user) = (conn.appl_name(), &user);
        self.drive(&mut Connect::new(&config));
    }

    fn open(&mut self, mut od: Od, options: OpenOptions, objects: &mut HashMap<Handle, Object>) {
        let mut object = Object::new();
        let Body::Call { api, verb } =
            self.drive(&mut Open::new(&mut od, options, &mut object)).body
        else {
            panic!()
        };
        if api.reason() == Reason::NONE {
            let (Verb::Open { od: filled, .. } | Verb::SpiOpen { od: filled, .. }) = verb else {
                panic!()
            };
            assert_eq!((object.handle(), od), (api.handle(), filled));
            objects.insert(object.handle(), object);
        }
    }

    fn get(&mut self, queue: &mut Object, request: &MessageRequest, selection: &Selection) {
        let (mut md, mut gmo, mut data) = (Md::new(), Gmo::new(), [0; 4096]);
        md.set_version(selection.head.md_version().into())
            .set_coded_char_set_id(selection.head.ccsid())
            .set_encoding(selection.head.encoding())
            .set_correl_id(selection.correl_id);
        gmo.set_options(request.options()).set_wait_interval(request.wait_interval());
        let answer = self.drive(&mut Get::new(queue, &mut md, &mut gmo, &mut data));
        let Body::Message { md: delivered, .. } = answer.body else { panic!() };
        assert_eq!((md, &data[..gmo.returned_length() as usize]), (delivered, answer.data));
        assert!(gmo.resolved_q_name().as_bytes().starts_with(b"AMQ."));
    }

    /// Runs a call, checks that it ends with the server's reason, and gives the server's answer.
    fn drive(&mut self, call: &mut dyn Call) -> Frame<'a> {
        self.connection.start().unwrap();
        let reason = loop {
            match self.connection.poll(Instant(0), call) {
                Step::Send { output, .. } => {
                    self.sent.push(output.vectored().concat());
                    self.connection.sent(self.sent.last().unwrap().len());
                }
                Step::Receive { space, .. } => {
                    let count = self.input.read(space).unwrap();
                    assert_ne!(count, 0, "the client waits for more than the server sent");
                    self.connection.received(count);
                }
                Step::Stalled => panic!("stalled"),
                Step::Done(result) => {
                    break result.map_or_else(|e| e.reason, |reply| reply.warning);
                }
            }
        };
        let answer = self.answers.pop_front().unwrap();
        match &answer.body {
            Body::Call { api, .. } => assert_eq!(reason, api.reason()),
            _ => assert_eq!(reason, Reason::NONE),
        }
        answer
    }
}
