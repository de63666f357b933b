//! Makes the calls of `calls.txt` with the core's state machine, as `Puppet.java` does with IBM's.
//!
//! The versions of structures and the message's encoding are an application's choice. This one
//! chooses what IBM's base classes do.

mod xa;

use std::collections::{BTreeSet, HashMap};
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{self, Duration};

use anyhow::{Context, Result, bail};
use mqlet_core::client::{self, *};
use mqlet_core::layout::{Bytes, Text};
use mqlet_core::mqi::*;

use crate::script::Step;

type Outcome = Result<Reply, Error>;

#[derive(Default)]
pub struct Ours {
    link: Option<Link>,
    objects: HashMap<String, Object>,
    queue_manager: Name,
    /// Of the last message that a get has seen.
    token: Bytes<16>,
    /// The names of the types of call that have run.
    pub made: BTreeSet<&'static str>,
}

struct Link {
    socket: TcpStream,
    connection: Connection<Vec<u8>>,
    began: time::Instant,
}

impl Ours {
    /// Gives the reason code and what came back.
    pub fn call(&mut self, step: &Step) -> Result<String> {
        if let Some(verb) = step.verb.strip_prefix("xa-") {
            return self.xa(verb, step);
        }
        let mut object = self.objects.remove(step.text("on")).unwrap_or_default();
        let mut more = String::new();
        let outcome = match step.verb.as_str() {
            "connect" => self.connect(step)?,
            "disconnect" => self.run(Disconnect)?,
            "restart" => {
                self.hang_up();
                Ok(Reply::default())
            }
            "open" | "put" if step.has("list") => self.with_list(step, &mut object)?,
            "get-any" => self.get_any(step, &mut more)?,
            // Only JMS needs to set listeners up, and a quiesce is the server's.
            "listen" | "unlisten" | "quiesce" => Ok(Reply::default()),
            "open" => self.run(Open::new(&mut od(step), open_options(step), &mut object))?,
            "abandon-open" => self.abandon_open(step)?,
            "close" => {
                self.run(Close::new(&mut object, CloseOptions(step.number("options", 0))))?
            }
            "put" => {
                self.run(Put::new(&object, &mut md(step), &mut self.pmo(step), &data(step)))?
            }
            "put1" => {
                let (mut od, mut pmo) = (od(step), self.pmo(step));
                self.run(Put1::new(od.set_version(1), &mut md(step), &mut pmo, &data(step)))?
            }
            "commit" => self.run(Commit)?,
            "backout" => self.run(Backout)?,
            "get" => self.get(step, &mut object, &mut more)?,
            "inquire" => self.inquire(step, &object, &mut more)?,
            "set" => {
                let width = step.number("characters", 0) as usize;
                let (text, integers) =
                    (format!("{:width$}", step.text("text")), step.numbers("integers"));
                self.run(Set::new(&object, &selectors(step), &integers, text.as_bytes()))?
            }
            "stat" => {
                let mut status = Sts::new();
                let outcome = self.run(Stat::new(&mut status))?;
                more = status.put_success_count().to_string();
                outcome
            }
            verb => bail!("{verb} is not a verb"),
        };
        self.objects.insert([step.text("as"), step.text("on")].concat(), object);
        self.link.take_if(|link| !link.connection.is_connected());
        Ok(match outcome {
            Ok(Reply { warning: Reason::NONE, .. }) => format!("0 {more}").trim().to_owned(),
            Ok(Reply { warning: reason, .. }) | Err(Error { reason, .. }) => reason.0.to_string(),
        })
    }

    /// Closes the socket, if a scenario has failed half-way.
    pub fn hang_up(&mut self) {
        self.link = None;
    }

    fn connect(&mut self, step: &Step) -> Result<Outcome> {
        let socket = TcpStream::connect(("127.0.0.1", step.number("port", 0) as u16))?;
        socket.set_nodelay(true)?;
        let connection = Connection::new(vec![0; 4096]);
        self.link = Some(Link { socket, connection, began: time::Instant::now() });
        let mut config = Config::new(Text::new(step.text("channel"))?);
        config.queue_manager = Text::new(step.text("qmgr"))?;
        config.application = Text::new(step.text("application"))?;
        config.user = step.text("process_user");
        config.conversations = step.number("conversations", config.conversations as i32) as u32;
        config.timeouts.get_slice = step.number("slice", config.timeouts.get_slice as i32) as u32;
        config.transport = if step.has("tls") { Transport::Tls } else { Transport::Trusted };
        let credentials = Credentials::new(step.text("user"), step.text("password"));
        config.credentials = (!credentials.user.is_empty()).then_some(credentials);
        let mut connect = Connect::new(&config);
        let outcome = self.run_in_place(&mut connect);
        self.queue_manager = connect.peer.name;
        outcome
    }

    /// Gives up on an open once its request has left.
    fn abandon_open(&mut self, step: &Step) -> Result<Outcome> {
        let (mut od, mut object) = (od(step), Object::new());
        let mut open = Open::new(&mut od, open_options(step), &mut object);
        let link = self.link.as_mut().context("not connected")?;
        link.connection.start()?;
        // The first request is the query, and the second the open.
        let mut requests = 0;
        while requests < 2 {
            match link.step(&mut open)? {
                Progress::Sent => requests += 1,
                Progress::Waited => {}
                Progress::Done(outcome) => bail!("the open ended early: {outcome:?}"),
            }
        }
        // This poll notes that all of the request has left.
        let _ = link.connection.poll(link.now(), &mut open);
        link.connection.cancel();
        self.finish(&mut Collect)
    }

    fn with_list(&mut self, step: &Step, object: &mut Object) -> Result<Outcome> {
        let record = |name: &str| Or::new().set_object_name(Name::literal(name)).clone();
        let queues: Vec<_> = step.text("list").split(',').map(record).collect();
        let (mut results, mut records) =
            (vec![Rr::new(); queues.len()], vec![Pmr::new(); queues.len()]);
        let mut list = DistributionList::new(&queues, &mut results);
        (list.fields, list.records) = (PmrFields(step.number("records", 0)), &mut records);
        if step.verb == "open" {
            return self
                .run(Open::new(&mut od(step), open_options(step), object).with_list(&mut list));
        }
        let (mut md, mut pmo, data) = (md(step), self.pmo(step), data(step));
        self.run(Put::new(object, &mut md, &mut pmo, &data).with_list(&mut list))
    }

    fn get(&mut self, step: &Step, queue: &mut Object, more: &mut String) -> Result<Outcome> {
        let mut buffer = buffer(step);
        let mut gmo = gmo(step);
        if gmo.match_options().contains(MatchOptions::MATCH_MSG_TOKEN) {
            gmo.set_msg_token(self.token);
        }
        let outcome = self.run(Get::new(queue, &mut md(step), &mut gmo, &mut buffer[..]))?;
        self.token = gmo.msg_token();
        *more = describe(buffer, outcome);
        Ok(outcome)
    }

    fn get_any(&mut self, step: &Step, more: &mut String) -> Result<Outcome> {
        let names = step.text("from").split(',');
        let mut queues: Vec<_> = names.clone().flat_map(|name| self.objects.remove(name)).collect();
        let (mut md, mut gmo, mut buffer) = (md(step), gmo(step), buffer(step));
        let mut rotation = Rotation::default();
        gmo.set_options(gmo.options() | GetOptions::LOGICAL_ORDER);
        let call = GetAny::new(&mut queues[..], &mut rotation, &mut md, &mut gmo, &mut buffer[..]);
        let outcome = self.run(call)?;
        self.objects.extend(names.map(str::to_owned).zip(queues));
        *more = describe(buffer, outcome);
        Ok(outcome)
    }

    fn inquire(&mut self, step: &Step, object: &Object, more: &mut String) -> Result<Outcome> {
        let mut integers = vec![0; step.number("integers", 0) as usize];
        let mut text = vec![0; step.number("characters", 0) as usize];
        let outcome = self.run(Inquire::new(object, &selectors(step), &mut integers, &mut text))?;
        *more = format!("{integers:?} {}", String::from_utf8(text)?.trim_end_matches([' ', '\0']));
        Ok(outcome)
    }

    fn pmo(&self, step: &Step) -> Pmo {
        let mut pmo = Pmo::new();
        pmo.set_version(2).set_options(PutOptions(step.number("options", 0)));
        if let Some(input) = step.has("context").then(|| &self.objects[step.text("context")]) {
            pmo.set_context(input.handle());
        }
        pmo
    }

    fn run(&mut self, mut call: impl Call) -> Result<Outcome> {
        self.run_in_place(&mut call)
    }

    fn run_in_place(&mut self, call: &mut impl Call) -> Result<Outcome> {
        self.link.as_mut().context("not connected")?.connection.start()?;
        self.finish(call)
    }

    fn finish<C: Call>(&mut self, call: &mut C) -> Result<Outcome> {
        let path = std::any::type_name::<C>().split('<').next().unwrap_or_default();
        self.made.extend(path.rsplit("::").next());
        let link = self.link.as_mut().context("not connected")?;
        loop {
            if let Progress::Done(outcome) = link.step(call)? {
                return Ok(outcome);
            }
        }
    }
}

enum Progress {
    Sent,
    Waited,
    Done(Outcome),
}

impl Link {
    fn now(&self) -> Instant {
        Instant(self.began.elapsed().as_millis() as u64)
    }

    fn step(&mut self, call: &mut dyn Call) -> Result<Progress> {
        let now = self.now();
        match self.connection.poll(now, call) {
            client::Step::Send { output, .. } => {
                let bytes = output.vectored().concat();
                self.socket.write_all(&bytes)?;
                self.connection.sent(bytes.len());
                return Ok(Progress::Sent);
            }
            client::Step::Receive { space, deadline } => {
                let patience = Duration::from_millis(deadline.millis_since(now).max(1));
                self.socket.set_read_timeout(Some(patience))?;
                match self.socket.read(space) {
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                    Ok(0) | Err(_) => self.connection.broken(),
                    Ok(count) => self.connection.received(count),
                }
            }
            client::Step::Stalled => bail!("the call has stalled"),
            client::Step::Done(outcome) => return Ok(Progress::Done(outcome)),
        }
        Ok(Progress::Waited)
    }
}

fn name(step: &Step, argument: &str) -> Name {
    Name::from_field(step.text(argument).as_bytes())
}

fn od(step: &Step) -> Od {
    let mut od = Od::new();
    od.set_version(2).set_object_name(name(step, "queue"));
    if step.has("queue") {
        let (end, utf8) = (Od::LEN as i32, Ccsid::UTF_8);
        od.set_version(4).set_object_string_offset(end).set_object_string_ccsid(utf8);
        od.set_selection_string_offset(end).set_selection_string_ccsid(utf8);
        od.set_res_object_string_offset(end).set_res_object_string_ccsid(utf8);
    }
    if step.has("process") {
        od.set_object_type(ObjectType::PROCESS).set_object_name(name(step, "process"));
    }
    od.set_alternate_user_id(Text::from_field(step.text("alternate").as_bytes()));
    if step.has("dynamic") {
        od.set_dynamic_q_name(name(step, "dynamic"));
    }
    od
}

fn open_options(step: &Step) -> OpenOptions {
    OpenOptions(step.number("options", 0))
}

fn md(step: &Step) -> Md {
    let id = |argument| Bytes::new(step.text(argument).as_bytes()).expect("an id is too long");
    let mut md = Md::new();
    md.set_version(2)
        .set_encoding(Encoding(0x111))
        .set_format(Format(Text::from_field(step.text("format").as_bytes())))
        .set_coded_char_set_id(Ccsid(step.number("ccsid", 1208)))
        .set_priority(step.number("priority", PRIORITY_AS_Q_DEF))
        .set_persistence(Persistence(step.number("persistence", Md::new().persistence().0)))
        .set_expiry(step.number("expiry", UNLIMITED))
        .set_report(Report(step.number("report", 0)))
        .set_user_identifier(Text::from_field(step.text("sender").as_bytes()))
        .set_reply_to_q(name(step, "reply_to"))
        .set_msg_id(id("msg_id"))
        .set_correl_id(id("correl_id"))
        .set_group_id(id("group_id"))
        .set_msg_seq_number(step.number("number", 1))
        .set_offset(step.number("offset", 0))
        .set_msg_flags(MessageFlags(step.number("flags", 0)));
    md
}

fn gmo(step: &Step) -> Gmo {
    let mut gmo = Gmo::new();
    let mut options = GetOptions(step.number("options", 0));
    options.set(GetOptions::PROPERTIES_FORCE_MQRFH2, options != GetOptions::UNLOCK);
    options.set(GetOptions::WAIT, step.has("wait"));
    let matching = MatchOptions(step.number("match", gmo.match_options().0));
    gmo.set_version(4)
        .set_options(options)
        .set_wait_interval(step.number("wait", 0))
        .set_match_options(matching);
    gmo
}

fn buffer(step: &Step) -> Vec<u8> {
    vec![0; step.number("buffer", 4096) as usize]
}

/// The length of the data that a get has brought, if it is as it was put.
fn describe(mut buffer: Vec<u8>, outcome: Outcome) -> String {
    buffer.truncate(outcome.map_or(0, |reply| reply.length));
    if buffer == pattern(buffer.len()) { buffer.len().to_string() } else { "changed".into() }
}

fn selectors(step: &Step) -> Vec<Selector> {
    step.numbers("selectors").into_iter().map(Selector).collect()
}

fn data(step: &Step) -> Vec<u8> {
    pattern(step.number("size", 0) as usize)
}

/// As in `Mqi.java`.
fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}
