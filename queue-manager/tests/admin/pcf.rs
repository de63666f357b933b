//! The command queue. Numbers and shapes are those of IBM's PCF reference and of real replies.

use mqlet_core::layout::Text;
use mqlet_core::message::pcf::{self, Cfh, Command, Operator, Parameter, ParameterId as Id, Value};
use mqlet_core::message::{Link, Payload};
use mqlet_core::mqi::{self, *};
use mqlet_qmgr::engine::{ConnectionId, Engine};
use mqlet_qmgr::objects::{ADMIN_USER, APP_USER, UserName};

use super::mqsc::{engine, run};

/// As IBM's Java client writes its commands.
const JAVA: Link = Link { encoding: Encoding::NORMAL, ..Link::new(Format::ADMIN) };

struct Agent {
    engine: Engine,
    id: ConnectionId,
    replies: (Handle, Name),
    /// What the descriptor of the next command starts as.
    md: Md,
    options: PutOptions,
}

struct Reply(Md, Vec<u8>);

impl Reply {
    fn read(&self) -> (Cfh, pcf::Parameters<'_>) {
        pcf::read(Payload::new(&self.0, &self.1)).unwrap()
    }

    fn int(&self, id: impl Into<Id>) -> Option<i32> {
        self.read()
            .1
            .get(id)
            .map(|it| if let Value::Integer(int) = it { int } else { panic!("{it:?}") })
    }

    fn text(&self, id: impl Into<Id>) -> &str {
        let Some(Value::String(text)) = self.read().1.get(id) else { panic!("no such text") };
        str::from_utf8(text.0.bytes).unwrap().trim_end()
    }

    fn words(&self) -> Vec<i32> {
        self.1.as_chunks().0.iter().map(|&word| i32::from_be_bytes(word)).collect()
    }
}

impl Agent {
    fn new(mut engine: Engine, user: UserName) -> Self {
        let (id, mut od) = (engine.connect_as(user, Text::BLANK, ApplType::UNIX), Od::new());
        od.set_object_name(Name::literal("SYSTEM.DEFAULT.MODEL.QUEUE"));
        let handle = engine.open(id, &mut od, OpenOptions::INPUT_EXCLUSIVE).unwrap().value;
        let mut md = Md::new();
        md.set_link(JAVA).set_msg_type(MessageType::REQUEST).set_expiry(300);
        Self { engine, id, replies: (handle, od.object_name()), md, options: PutOptions::NONE }
    }

    fn send_bytes(&mut self, data: Vec<u8>) -> Result<Vec<Reply>, Reason> {
        let (mut od, mut md, mut pmo) = (Od::new(), self.md.clone(), Pmo::new());
        od.set_object_name(Name::literal("SYSTEM.ADMIN.COMMAND.QUEUE"));
        md.set_reply_to_q(self.replies.1);
        self.engine.put1(self.id, &mut od, &mut md, pmo.set_options(self.options), data.into())?;
        mqlet_qmgr::pcf::serve(&mut self.engine);
        let next = || {
            let mut reply = Md::new().set_correl_id(md.msg_id()).clone();
            let got =
                self.engine.get(self.id, self.replies.0, &mut reply, &mut Gmo::new(), usize::MAX);
            Some(Reply(reply, got.ok()?.value.data.to_vec()))
        };
        Ok(std::iter::from_fn(next).collect())
    }

    fn send(&mut self, command: Command, parameters: &[Parameter<'_>]) -> Vec<Reply> {
        let (mut data, all) = (Vec::new(), parameters.iter().copied());
        pcf::write(Cfh::new().set_command(command), all, JAVA, |it| data.extend(it)).unwrap();
        self.send_bytes(data).unwrap()
    }

    fn reason(&mut self, command: Command, parameters: &[Parameter<'_>]) -> i32 {
        self.send(command, parameters)[0].read().0.reason().0
    }

    fn escape(&mut self, text: &str) -> Vec<Reply> {
        let parameters = [with(Id::IACF_ESCAPE_TYPE, 1), with(Id::CACF_ESCAPE_TEXT, text)];
        self.send(Command::ESCAPE, &parameters)
    }
}

fn with<'a>(id: impl Into<Id>, value: impl Into<Value<'a>>) -> Parameter<'a> {
    Parameter::new(id, value)
}

fn queue(name: &str) -> Parameter<'_> {
    with(Selector::CA_Q_NAME, name)
}

const LOCAL: Parameter<'_> = Parameter { id: Id(20), value: Value::Integer(1) };

#[test]
fn replies_have_the_shape_of_a_real_queue_manager_s() {
    let mut agent = Agent::new(engine(), ADMIN_USER);
    let replies = agent.send(Command::INQUIRE_Q_MGR, &[with(Id(1001), &[32, 2015, 31][..])]);
    let [reply] = &replies[..] else { panic!("{} replies", replies.len()) };
    assert_eq!(reply.words()[..14], [2, 36, 1, 2, 1, 1, 0, 0, 3, 4, 68, 2015, 1208, 48]);
    assert_eq!(reply.text(Selector::CA_Q_MGR_NAME), "QM1");
    assert_eq!(reply.words()[26..], [3, 16, 31, 940, 3, 16, 32, 3]);
    assert_eq!((reply.0.msg_type(), reply.0.expiry()), (MessageType::REPLY, mqi::UNLIMITED));

    let replies = agent.send(Command::INQUIRE_Q, &[queue("*"), with(Id(3501), "APP.SVRCONN")]);
    assert_eq!(replies[0].words(), [2, 36, 1, 13, 1, 0, 2, 3015, 1, 3, 16, 1012, 3501]);
    assert_eq!(replies[1].words(), [2, 36, 1, 13, 2, 1, 2, 3008, 0]);
}

#[test]
fn a_reply_s_descriptor_follows_its_command_s() {
    let mut agent = Agent::new(engine(), ADMIN_USER);
    let command_id = mqi::Id::new(b"command").unwrap();
    agent.md.set_msg_id(command_id).set_priority(6);
    let reply = agent.send(Command::PING_Q_MGR, &[]).remove(0).0;
    assert_eq!((reply.format(), reply.priority()), (Format::ADMIN, 6));
    assert!(reply.msg_id() != command_id && reply.user_identifier() == "admin");

    agent.md.set_report(Report::PASS_MSG_ID | Report::PASS_DISCARD_AND_EXPIRY);
    let reply = agent.send(Command::PING_Q_MGR, &[]).remove(0).0;
    assert_eq!((reply.msg_id(), reply.expiry()), (command_id, 300));
}

#[test]
fn a_command_runs_once_committed_even_if_its_reply_is_a_dead_letter() {
    let mut agent = Agent::new(engine(), ADMIN_USER);
    let exists = |agent: &Agent| agent.engine.object(ObjectType::Q, Name::literal("NEW")).is_some();
    // A temporary queue takes no persistent reply.
    agent.md.set_persistence(Persistence::PERSISTENT);
    agent.options = PutOptions::SYNCPOINT;
    assert!(agent.send(Command::CREATE_Q, &[queue("NEW"), LOCAL]).is_empty() && !exists(&agent));
    agent.engine.commit(agent.id).unwrap();
    assert!(mqlet_qmgr::pcf::serve(&mut agent.engine) && exists(&agent));
    let shown = run(&mut agent.engine, "DISPLAY QLOCAL(DEV.DEAD.LETTER.QUEUE) CURDEPTH").displayed;
    assert!(shown[0].text.ends_with("CURDEPTH(1)"), "{shown:?}");
}

#[test]
fn the_life_of_a_queue() {
    let mut agent = Agent::new(engine(), ADMIN_USER);
    let (name, depth) = (queue("t.1"), |depth| with(Selector::IA_MAX_Q_DEPTH, depth));
    assert_eq!(agent.reason(Command::CREATE_Q, &[name, LOCAL, depth(4)]), 0);
    assert_eq!(agent.reason(Command::CREATE_Q, &[name, LOCAL]), 4001);
    assert_eq!(agent.reason(Command::CHANGE_Q, &[name, LOCAL, depth(5)]), 0);
    let copy = [with(Id::CACF_FROM_Q_NAME, "t.1"), with(Id::CACF_TO_Q_NAME, "t.2"), LOCAL];
    assert_eq!(agent.reason(Command::COPY_Q, &copy), 0);
    let found = agent.send(Command::INQUIRE_Q, &[queue("t.*"), with(Id::IACF_Q_ATTRS, &[15][..])]);
    let seen: Vec<_> = (found.iter())
        .map(|it| (it.text(Id(2016)), it.int(Id(15)), it.int(Id(3)), it.read().0.control().0))
        .collect();
    assert_eq!(seen, [("t.1", Some(5), None, 0), ("t.2", Some(5), None, 1)]);

    let (id, mut od) = (agent.id, Od::new().set_object_name(Name::literal("t.1")).clone());
    let handle = agent.engine.open(id, &mut od, OpenOptions::OUTPUT).unwrap().value;
    agent.engine.put(id, handle, &mut Md::new(), &mut Pmo::new(), "x".into()).unwrap();
    let status = agent.send(Command::INQUIRE_Q_STATUS, &[name]);
    assert_eq!([3, 17, 18, 1027].map(|id| status[0].int(Id(id))), [1, 0, 1, 0].map(Some));
    let not_empty = with(Selector::IA_CURRENT_Q_DEPTH, Value::IntegerFilter(Operator::GREATER, 0));
    assert_eq!(agent.send(Command::INQUIRE_Q, &[queue("t.*"), not_empty]).len(), 1);
    assert_eq!(agent.reason(Command::DELETE_Q, &[name]), 4004);
    agent.engine.close(id, handle, CloseOptions::NONE).unwrap();
    assert_eq!(agent.reason(Command::DELETE_Q, &[name]), 2055);
    assert_eq!(agent.reason(Command::CLEAR_Q, &[name]), 0);
    assert_eq!(agent.reason(Command::DELETE_Q, &[name]), 0);
    assert_eq!(agent.reason(Command::INQUIRE_Q, &[name]), 2085);
    let names = agent.send(Command::INQUIRE_Q_NAMES, &[queue("t.*")]);
    let Some(Value::StringList(list)) = names[0].read().1.get(Id::CACF_Q_NAMES) else { panic!() };
    assert!(list.iter().map(|name| name.to_text()).eq([Some(Name::literal("t.2"))]));
}

#[test]
fn each_mistake_has_its_reason() {
    let mut agent = Agent::new(engine(), ADMIN_USER);
    let (new, old, alias) = (queue("NEW"), queue("DEV.QUEUE.1"), with(Id(20), 3));
    let cases: [(Command, &[Parameter<'_>], i32); 12] = [
        (Command::CREATE_TOPIC, &[], 3007),
        (Command::CREATE_Q, &[new], 3019),
        (Command::CREATE_Q, &[new, new, LOCAL], 3018),
        (Command::CREATE_Q, &[new, with(Id(20), 99)], 3022),
        (Command::CREATE_Q, &[queue("a b"), LOCAL], 4008),
        (Command::CREATE_Q, &[new, LOCAL, with(Id::IACF_REPLACE, 2)], 3025),
        (Command::CREATE_Q, &[new, LOCAL, with(Selector::IA_DEF_PRIORITY, 10)], 4005),
        (Command::CREATE_Q, &[new, LOCAL, with(Selector::IA_CURRENT_Q_DEPTH, 1)], 3014),
        (Command::CHANGE_Q, &[old, alias], 4002),
        (Command::CLEAR_Q, &[queue("DEV.APP.MODEL.QUEUE")], 4007),
        (Command::DELETE_Q, &[new], 2085),
        (Command::INQUIRE_Q, &[old, with(Id::IACF_Q_ATTRS, &[31][..])], 2067),
    ];
    for (command, parameters, reason) in cases {
        assert_eq!(agent.reason(command, parameters), reason, "{command} {parameters:?}");
    }
    assert_eq!(agent.send_bytes(vec![1, 2, 3]).unwrap()[0].read().0.reason().0, 3002);
    agent.md.set_format(Format::STRING);
    assert_eq!(agent.reason(Command::PING_Q_MGR, &[]), 3023);
}

#[test]
fn an_escape_runs_one_command_of_mqsc() {
    let mut agent = Agent::new(engine(), ADMIN_USER);
    let header = agent.escape("define qlocal(e) maxdepth(3)")[0].read().0;
    assert_eq!((header.command(), header.reason()), (Command::CREATE_Q, Reason::NONE));
    assert_eq!(agent.escape("define qlocal(e)")[0].read().0.reason().0, 4001);
    let shown = agent.escape("display queue(e) maxdepth");
    assert_eq!(shown[0].text(Id::CACF_ESCAPE_TEXT), "QUEUE(E) TYPE(QLOCAL) MAXDEPTH(3)");
    for refused in ["define", "STOP CHANNEL(DEV.APP.SVRCONN)"] {
        assert_eq!(agent.escape(refused)[0].read().0.comp_code(), Completion::FAILED);
    }
}

#[test]
fn the_application_s_user_cannot_administer() {
    assert_eq!(
        Agent::new(engine(), APP_USER).send_bytes(Vec::new()).err(),
        Some(Reason::NOT_AUTHORIZED)
    );

    let mut engine = engine();
    run(
        &mut engine,
        "SET AUTHREC PROFILE('SYSTEM.ADMIN.**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(ALLMQI)\n\
         SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(ALLMQI)\n\
         SET AUTHREC PROFILE('DEV.QUEUE.2') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(DSP,CLR)",
    );
    let mut agent = Agent::new(engine, APP_USER);
    agent.md.set_user_identifier(Text::literal("admin"));
    agent.options = PutOptions::SET_IDENTITY_CONTEXT;
    let refusal = agent.send(Command::INQUIRE_Q_MGR, &[]);
    assert_eq!(refusal[0].words(), [2, 36, 1, 2, 1, 0, 2, 2035, 0]);
    assert_eq!(agent.reason(Command::CREATE_Q, &[queue("DEV.NEW"), LOCAL]), 2035);
    assert_eq!(agent.reason(Command::CHANGE_Q, &[queue("DEV.QUEUE.2"), LOCAL]), 2035);
    assert_eq!(agent.reason(Command::DELETE_Q, &[queue("DEV.QUEUE.2")]), 2035);
    assert_eq!(agent.reason(Command::CLEAR_Q, &[queue("DEV.QUEUE.1")]), 2035);
    assert_eq!(agent.reason(Command::CLEAR_Q, &[queue("DEV.QUEUE.2")]), 0);
    assert_eq!(agent.send(Command::INQUIRE_Q, &[queue("DEV.*")]).len(), 1);
    let escapes = [
        "SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(ALL)",
        "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('other')",
        "DELETE QLOCAL(DEV.QUEUE.1)",
    ];
    for text in escapes {
        assert_eq!(agent.escape(text)[0].read().0.reason(), Reason::NOT_AUTHORIZED, "{text}");
    }
}
