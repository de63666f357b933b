//! What must hold for any bytes given as an MQSC script or a PCF command. The fuzz targets call
//! these.

use mqlet_core::layout::Text;
use mqlet_core::message::pcf::{
    self, Cfh, Command, Control, Operator, Parameter, ParameterId, Value,
};
use mqlet_core::message::{Link, Payload};
use mqlet_core::mqi::*;
use mqlet_qmgr::engine::{Config, Engine, Timestamp};
use mqlet_qmgr::mqsc;
use mqlet_qmgr::objects::{ADMIN_USER, Object};
use mqlet_qmgr::store::NoStore;

/// Starting inputs for [`script`].
pub const SCRIPTS: &[&str] = &[
    "* c\ndef ql(a) descr('it''s -\n x') +\n maxdepth(1) trigger replace;\ndef qa(b) targq(a)\nend",
    "def nl(n) names(a,'b')\ndis nl(*) where(names ct a)\ndis qs(DEV*)\nclear ql(DEV.QUEUE.1)",
    "def chl(c) chltype(svrconn)\nset chlauth(c*) type(usermap) clntuser(u) mcauser('mqm')",
    "def authinfo(a) authtype(idpwos) chckclnt(none)\nalt qmgr connauth(a) chlauth(enabled)",
    "set authrec profile('**') objtype(queue) principal('app') authadd(all)\ndelete qm(m) purge",
];

fn engine() -> Engine {
    Engine::start(Config::new(1), NoStore, Timestamp(0)).unwrap()
}

fn definitions(engine: &Engine) -> Vec<Object> {
    (1..=ObjectType::CHANNEL.0).flat_map(|it| engine.objects(ObjectType(it))).cloned().collect()
}

/// A refused script changes nothing, and each remark is plain text about a line that exists.
pub fn script(input: &[u8]) {
    let mut engine = engine();
    let before = (definitions(&engine), engine.authorities().to_vec());
    let remarks = match mqsc::run(&mut engine, input) {
        Ok(report) => [report.notes, report.displayed].concat(),
        Err(error) => {
            assert!(!error.0.is_empty());
            assert_eq!((definitions(&engine), engine.authorities().to_vec()), before);
            error.0
        }
    };
    let lines = 1 + input.iter().filter(|byte| b"\r\n".contains(byte)).count();
    for remark in remarks {
        assert!((1..=lines).contains(&remark.line) && !remark.text.contains(char::is_control));
    }
}

/// Starting inputs for [`command`].
pub fn commands() -> Vec<Vec<u8>> {
    let (name, local) =
        (Parameter::new(Selector::CA_Q_NAME, "DEV.*"), Parameter::new(Selector::IA_Q_TYPE, 1));
    let empty =
        Parameter::new(Selector::IA_CURRENT_Q_DEPTH, Value::IntegerFilter(Operator::EQUAL, 0));
    let escape = [
        Parameter::new(ParameterId::IACF_ESCAPE_TYPE, 1),
        Parameter::new(ParameterId::CACF_ESCAPE_TEXT, "dis q(*) all"),
    ];
    let seeds: [(Command, &[Parameter<'_>]); 4] = [
        (Command::CREATE_Q, &[Parameter::new(Selector::CA_Q_NAME, "Q"), local]),
        (Command::INQUIRE_Q, &[name, local, Parameter::new(ParameterId::IACF_Q_ATTRS, &[3][..])]),
        (Command::INQUIRE_Q_STATUS, &[name, empty]),
        (Command::ESCAPE, &escape),
    ];
    let write = |(command, parameters): (Command, &[Parameter<'_>])| {
        let (mut data, link) = (Vec::new(), Link::new(Format::ADMIN));
        let header = Cfh::new().set_command(command).clone();
        pcf::write(&header, parameters.iter().copied(), link, |bytes| data.extend(bytes)).unwrap();
        data
    };
    seeds.map(write).into()
}

/// Every command gets a whole set of well-formed responses, so no client waits in vain.
pub fn command(input: &[u8]) {
    let mut engine = engine();
    let id = engine.connect_as(ADMIN_USER, Text::BLANK, ApplType::UNIX);
    let (mut od, mut md) = (Od::new(), Md::new());
    od.set_object_name(Name::literal("SYSTEM.DEFAULT.MODEL.QUEUE"));
    let replies = engine.open(id, &mut od, OpenOptions::INPUT_SHARED).unwrap().value;
    md.set_link(Link::new(Format::ADMIN)).set_reply_to_q(od.object_name());
    od.set_object_name(Name::literal("SYSTEM.ADMIN.COMMAND.QUEUE"));
    engine.put1(id, &mut od, &mut md, &mut Pmo::new(), input.to_vec().into()).unwrap();
    mqlet_qmgr::pcf::serve(&mut engine);
    for number in 1.. {
        let mut md = Md::new();
        let got = engine.get(id, replies, &mut md, &mut Gmo::new(), usize::MAX).unwrap();
        let (header, _) = pcf::read(Payload::new(&md, &got.value.data)).unwrap();
        assert_eq!(header.msg_seq_number(), number);
        if header.control() == Control::LAST {
            break;
        }
    }
}
