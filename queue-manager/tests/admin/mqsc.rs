//! Scripts. The rules are those of IBM's MQSC reference.

use mqlet_core::layout::Text;
use mqlet_core::mqi::*;
use mqlet_qmgr::engine::{Config, Connect, Credentials, Engine, Timestamp};
use mqlet_qmgr::mqsc::{self, Remark, Report};
use mqlet_qmgr::objects::attributes::*;
use mqlet_qmgr::objects::{ADMIN_USER, APP_USER, Kind, Object, Password, UserName};
use mqlet_qmgr::store::{DiskStore, NoStore};

fn engine_with(app: Option<&str>, admin: Option<&str>) -> Engine {
    let (app_password, admin_password) = (app.map(Password::new), admin.map(Password::new));
    let config = Config { app_password, admin_password, ..Config::new(1) };
    Engine::start(config, NoStore, Timestamp(0)).unwrap()
}

pub fn engine() -> Engine {
    engine_with(None, None)
}

#[track_caller]
pub fn run(engine: &mut Engine, script: &str) -> Report {
    mqsc::run(engine, script.as_bytes()).unwrap_or_else(|error| panic!("{script}\n{error}"))
}

#[track_caller]
fn refusals(mut engine: Engine, script: &str) -> Vec<Remark> {
    mqsc::run(&mut engine, script.as_bytes()).expect_err(script).0
}

#[track_caller]
fn queue<'a>(engine: &'a Engine, name: &str) -> &'a Object {
    engine.object(ObjectType::Q, Name::literal(name)).expect(name)
}

fn open(
    engine: &mut Engine,
    user: UserName,
    name: &str,
    options: OpenOptions,
) -> Result<(), Reason> {
    let id = engine.connect_as(user, Text::BLANK, ApplType::UNIX);
    let opened = engine.open(id, Od::new().set_object_name(Name::literal(name)), options);
    engine.abort(id);
    opened.map(drop)
}

#[test]
fn quoting_case_and_synonyms() {
    let mut engine = engine();
    let script = "def ql(a.b) , descr ( 'It''s (mine), a * too' ) MaxDepth(7),trigger noshare;\n\
                  DEF QA('a.b') TARGQ(a.b)\n\
                  define qm(M) deftype(permdyn)\n\
                  def qr(R) rname('r') rqmname(far) xmitq(' ')\n\
                  def pro(P) appltype(windowsnt) applicid('run me')\n\
                  def nl(N) names(a,'b' c)\n\
                  def nl(EMPTY) names()\n\
                  def chl(C) chltype(svrconn) mcauser ('x')\n\
                  def ql(COPY) like(a.b) notrigger\n\
                  alt qmgr maxumsgs(9)";
    assert_eq!(run(&mut engine, script), Report::default());
    let local = queue(&engine, "A.B");
    assert_eq!(local.text(QUEUE_DESCR), "It's (mine), a * too");
    assert_eq!([MAXDEPTH, TRIGGER, SHARE].map(|it| local.int(it)), [7, 1, 0]);
    assert_eq!([MAXDEPTH, TRIGGER].map(|it| queue(&engine, "COPY").int(it)), [7, 0]);
    assert_eq!(queue(&engine, "a.b").text(TARGET), "A.B");
    assert_eq!(queue(&engine, "M").kind, Kind::ModelQueue);
    assert_eq!([RNAME, RQMNAME, XMITQ].map(|it| queue(&engine, "R").text(it)), ["r", "FAR", ""]);
    assert_eq!(engine.queue_manager().int(MAXUMSGS), 9);
    let shown = run(&mut engine, "dis nl(N) names\ndis pro(P*) appltype\ndis chl(C) mcauser");
    let shown: Vec<_> = shown.displayed.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(
        shown,
        [
            "NAMELIST(N) NAMES(A,b,C)",
            "PROCESS(P) APPLTYPE(WINDOWSNT)",
            "CHANNEL(C) CHLTYPE(SVRCONN) MCAUSER(x)"
        ]
    );
}

#[test]
fn continuations_and_comments_however_the_file_is_saved() {
    let script = "* first +\n\nDEFINE QLOCAL(A) +  \n* DESCR('no') +\n\n   DESCR('one+\n    two-\n  \
                  three') MAXDE+\n PTH(3)\n  * indented\nEND\nnonsense\n";
    let utf16 = script.encode_utf16().flat_map(u16::to_le_bytes);
    let saved = [
        script.into(),
        script.replace('\n', "\r\n").into(),
        script.replace('\n', "\r").into(),
        format!("\u{feff}{script}").into(),
        script.replace("DEFINE", "\u{feff}DEFINE").into(),
        [b"* \xa9 in Latin-1 ", script.as_bytes()].concat(),
        [0xff, 0xfe].into_iter().chain(utf16).collect::<Vec<u8>>(),
    ];
    for bytes in saved {
        let mut engine = engine();
        let report = mqsc::run(&mut engine, &bytes).unwrap();
        assert_eq!(queue(&engine, "A").text(QUEUE_DESCR), "onetwo  three");
        assert_eq!(queue(&engine, "A").int(MAXDEPTH), 3);
        assert_eq!(report.notes.iter().map(|it| it.line).collect::<Vec<_>>(), [12]);
    }
}

#[test]
fn a_mistake_names_its_line_and_cause_and_changes_nothing() {
    let long = format!("DEFINE QLOCAL(A) DESCR('{}')", "x".repeat(40_000));
    let cases = [
        ("DEFI QLOCAL(A)", 2, "DEFI starts no command"),
        ("DEL QLOCAL(A)", 2, "DEL starts no command"),
        ("DEFINE QLOCAL(A)\n MAXDEPTH(1)", 3, "lack a +"),
        ("DEFINE QUEUE(A)", 2, "QUEUE is not an object of DEFINE"),
        ("DEFINE QLOCAL(A) +\n MAXDEPT(1)", 3, "MAXDEPT is not a parameter"),
        ("DEFINE QALIAS(A) MAXDEPTH(1)", 2, "MAXDEPTH is not a parameter"),
        ("DEFINE QLOCAL(A) CURDEPTH(1)", 2, "CURDEPTH is not a parameter"),
        ("DEFINE QLOCAL(A) DEFPRTY(10)", 2, "from 0 to 9"),
        ("DEFINE QLOCAL(A) MAXDEPTH(1,000)", 2, "takes one value"),
        ("DEFINE QLOCAL(A) GET(OFF)", 2, "ENABLED or DISABLED"),
        ("DEFINE QLOCAL(A) GET(ENABLED) GET(ENABLED)", 2, "twice"),
        ("DEFINE QLOCAL(A) REPLACE NOREPLACE", 2, "contradicts"),
        ("DEFINE QLOCAL(A) SHARE NOSHARE", 2, "contradicts"),
        ("DEFINE QLOCAL(A) DESCR()", 2, "empty parentheses"),
        ("DEFINE QLOCAL(A) DESCR('open)", 2, "closing quote"),
        ("DEFINE QLOCAL(A) DESCR(\"x\")", 2, "single quotes"),
        ("DEFINE QLOCAL(A", 2, "closing parenthesis"),
        ("DEFINE QLOCAL(A) +", 2, "ends after a continuation"),
        ("DEFINE QLOCAL(A); DEFINE QLOCAL(B)", 2, "line of its own"),
        ("# remark", 2, "starts with *"),
        ("DEFINE QLOCAL(A-B)", 2, "takes a name"),
        ("DEFINE CHANNEL(C)", 2, "CHLTYPE is needed"),
        ("ALTER QLOCAL(NONE) MAXDEPTH(1)", 2, "there is no object NONE"),
        ("DEFINE QALIAS(FIRST) REPLACE", 2, "another kind"),
        ("DEFINE QLOCAL(A) LIKE(NONE)", 2, "there is no object NONE"),
        (&long, 2, "at most 32768 bytes"),
    ];
    for (command, line, cause) in cases {
        let mut engine = engine();
        let script = format!("DEFINE QLOCAL(FIRST)\n{command}");
        let errors = mqsc::run(&mut engine, script.as_bytes()).expect_err(command).0;
        assert!(errors[0].line == line && errors[0].text.contains(cause), "{command}: {errors:?}");
        assert_eq!(engine.object(ObjectType::Q, Name::literal("FIRST")), None, "{command}");
    }
}

#[test]
fn what_is_not_modelled_is_reported_without_its_values() {
    let commands = [
        "DEFINE QLOCAL(A) MAXDEPTH(2) CLUSTER(C) NPMCLASS(HIGH)",
        "DEFINE TOPIC(T) TOPICSTR('t/')",
        "DEFINE QALIAS(T) TARGET(T) TARGTYPE(TOPIC)",
        "DEFINE CHANNEL(TO.FAR) CHLTYPE(SDR) CONNAME('far(1414)') PASSWORD('secret')",
        "DEFINE LISTENER(L) TRPTYPE(TCP) PORT(1414)",
        "START LISTENER(L)",
        "ALTER QMGR KEYRPWD('secret') SSLFIPS(NO)",
        "ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')",
        "ALTER QLOCAL(SYSTEM.CLUSTER.TRANSMIT.QUEUE) MAXDEPTH(1)",
        "SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('nobody')",
        "SET AUTHREC PROFILE(A) GROUP('staff') OBJTYPE(QUEUE) AUTHADD(GET)",
        "REFRESH SECURITY(*) TYPE(CONNAUTH)",
        "DISPLAY CHSTATUS(*)",
    ];
    let mut engine = engine();
    let notes = run(&mut engine, &commands.join("\n")).notes;
    assert!(notes.iter().map(|note| note.line).eq(1..=commands.len()), "{notes:?}");
    assert!(notes[0].text.ends_with("CLUSTER, NPMCLASS"));
    assert!(!format!("{notes:?}").contains("secret"));
    assert_eq!(queue(&engine, "A").int(MAXDEPTH), 2);
    assert_eq!(engine.object(ObjectType::Q, Name::literal("T")), None);
}

#[test]
fn a_restriction_that_would_not_hold_stops_the_script() {
    let scripts = [
        "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)",
        "SET CHLAUTH('DEV.*.SVRCONN') TYPE(ADDRESSMAP) ADDRESS('10.*') USERSRC(NOACCESS)",
        "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('10.*') MCAUSER('guest')",
        "SET CHLAUTH('*') TYPE(SSLPEERMAP) SSLPEER('CN=*') USERSRC(NOACCESS)",
        "SET CHLAUTH('*') TYPE(USERMAP) CLNTUSER('eve') USERSRC(NOACCESS)",
        "SET CHLAUTH('*') TYPE(USERMAP) CLNTUSER('eve') MCAUSER('guest')",
        "SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('10.0.0.1')",
        "SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('app')",
        "SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('*MQADMIN')",
        "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)",
        "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)",
        "DEFINE AUTHINFO(A) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)\nALTER QMGR CONNAUTH(A)",
        "DEFINE AUTHINFO(A) AUTHTYPE(IDPWLDAP) LDAPPWD('x')\nALTER QMGR CONNAUTH(A)",
        "ALTER QMGR CONNAUTH(ELSEWHERE)",
        "ALTER QMGR SSLCRLNL(REVOKED)",
        "DEFINE CHANNEL(C) CHLTYPE(SVRCONN) SCYEXIT('guard(check)')",
        "STOP CHANNEL(DEV.APP.SVRCONN)",
        "SET AUTHREC PROFILE('**') PRINCIPAL('admin') OBJTYPE(QUEUE) AUTHRMV(GET)",
        "SET POLICY(DEV.QUEUE.1) SIGNALG(SHA256)",
        "SET AUTHREC PROFILE('**') GROUP('nobody') OBJTYPE(QUEUE) AUTHRMV(ALL)",
    ];
    for script in scripts {
        let error = &refusals(engine_with(None, Some("x")), script)[0];
        let says_why =
            ["restrict access", "requires a password"].iter().any(|it| error.text.contains(it));
        assert!(error.line == 1 && says_why, "{script}: {error}");
    }
}

#[test]
fn a_restriction_that_keeps_nobody_out_does_not() {
    let back_stop = "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)";
    let scripts = [
        format!("{back_stop} WARN(YES)"),
        format!("{back_stop}\nALTER QMGR CHLAUTH(DISABLED)"),
        format!("{back_stop}\n{back_stop} ACTION(REMOVE)"),
        format!("{back_stop}\nDELETE CHANNEL(DEV.APP.SVRCONN)"),
        format!(
            "{back_stop}\nSET CHLAUTH('DEV.APP*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL)"
        ),
        "SET CHLAUTH('SYSTEM.*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)".into(),
        "STOP CHANNEL(DEV.APP.SVRCONN)\nSTART CHANNEL(DEV.APP.SVRCONN)".into(),
    ];
    scripts.iter().for_each(|script| _ = run(&mut engine(), script));
    let demand = "ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)";
    run(&mut engine_with(Some("x"), None), demand);
}

#[test]
fn records_that_admit_only_the_administrator_hold() {
    let mut engine = engine_with(None, Some("right"));
    run(
        &mut engine,
        "DEFINE CHANNEL(OPS) CHLTYPE(SVRCONN)\n\
         SET CHLAUTH(OPS) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n\
         SET CHLAUTH(OPS) TYPE(USERMAP) CLNTUSER('admin') USERSRC(MAP) MCAUSER('mqm')",
    );
    let mut connect = |password: Option<&'static [u8]>| {
        let request = Connect {
            queue_manager: Name::BLANK,
            channel: ChannelName::literal("OPS"),
            credentials: password.map(|password| Credentials { user: b"admin", password }),
            appl_name: Text::BLANK,
            appl_type: ApplType::UNIX,
        };
        engine.connect(&request).map(drop)
    };
    assert_eq!(connect(None), Err(Reason::NOT_AUTHORIZED));
    assert_eq!(connect(Some(b"wrong")), Err(Reason::NOT_AUTHORIZED));
    assert_eq!(connect(Some(b"right")), Ok(()));
}

#[test]
fn a_record_that_makes_everyone_the_administrator_leaves_the_channel_as_it_is() {
    let mut engine = engine();
    run(&mut engine, "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('mqm')");
    let channel = engine.channel(ChannelName::literal("DEV.APP.SVRCONN")).unwrap();
    assert_eq!(channel.text(MCAUSER), "app");
}

#[test]
fn the_mqi_has_attributes_in_the_queue_manager_s_character_set() {
    let mut engine = engine();
    run(&mut engine, "DEFINE QLOCAL(Q) DESCR('café 注')");
    let id = engine.connect_as(ADMIN_USER, Text::BLANK, ApplType::UNIX);
    let mut od = Od::new().set_object_name(Name::literal("Q")).clone();
    let handle = engine.open(id, &mut od, OpenOptions::INQUIRE | OpenOptions::SET).unwrap().value;
    let found = engine.inquire(id, handle, &[Selector::CA_Q_DESC], 0, 64).unwrap().value;
    assert_eq!(found.chars.trim_ascii_end(), b"caf\xe9 ?");
    engine.set(id, handle, &[Selector::CA_TRIGGER_DATA], &[], &[0xe9; 64]).unwrap();
    assert_eq!(queue(&engine, "Q").text(TRIGDATA), "é".repeat(64));
}

#[test]
fn authority_records_grant_and_take_away() {
    let mut engine = engine();
    run(
        &mut engine,
        "DEFINE QLOCAL(ORDERS.IN)\n\
         SET AUTHREC PROFILE('ORDERS.*') OBJTYPE(QUEUE) GROUP('mqclient') AUTHADD(PUT)\n\
         SET AUTHREC PROFILE('DEV.**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHRMV(ALL) AUTHADD(GET)",
    );
    let (put, get, refused) =
        (OpenOptions::OUTPUT, OpenOptions::INPUT_SHARED, Err(Reason::NOT_AUTHORIZED));
    assert_eq!(open(&mut engine, APP_USER, "ORDERS.IN", put), Ok(()));
    assert_eq!(open(&mut engine, APP_USER, "ORDERS.IN", get), refused);
    assert_eq!(open(&mut engine, APP_USER, "DEV.QUEUE.1", put), refused);
    assert_eq!(open(&mut engine, APP_USER, "DEV.QUEUE.1", get), Ok(()));
    run(&mut engine, "DELETE AUTHREC PROFILE('ORDERS.*') OBJTYPE(QUEUE) PRINCIPAL('app')");
    assert_eq!(open(&mut engine, APP_USER, "ORDERS.IN", put), refused);
}

#[test]
fn the_same_script_runs_again_and_keeps_messages() {
    let script = "DEFINE QLOCAL(PLAIN)\nDEFINE QLOCAL(REPLACED) REPLACE\n\
                  DELETE QLOCAL(REMADE)\nDEFINE QLOCAL(REMADE)\n\
                  DEFINE QLOCAL(CLEARED) REPLACE\nCLEAR QLOCAL(CLEARED)\n\
                  DELETE QLOCAL(DEV.QUEUE.3)\nDEFINE QALIAS(DEV.QUEUE.3) TARGET(PLAIN)\n\
                  DISPLAY QLOCAL(*) WHERE(CURDEPTH GT 0)";
    let folder = tempfile::tempdir().unwrap();
    let start =
        || Engine::start(Config::new(1), DiskStore::open(folder.path()).unwrap(), Timestamp(0));
    let mut engine = start().unwrap();
    assert_eq!(run(&mut engine, script).displayed, []);
    let id = engine.connect_as(ADMIN_USER, Text::BLANK, ApplType::UNIX);
    for name in ["PLAIN", "REPLACED", "REMADE", "CLEARED"] {
        let (mut od, mut md) = (Od::new(), Md::new());
        od.set_object_name(Name::literal(name));
        engine
            .put1(
                id,
                &mut od,
                md.set_persistence(Persistence::PERSISTENT),
                &mut Pmo::new(),
                "x".into(),
            )
            .unwrap();
    }
    engine.flush().unwrap();
    drop(engine);

    let shown = run(&mut start().unwrap(), script).displayed;
    let kept =
        ["PLAIN", "REMADE", "REPLACED"].map(|it| format!("QUEUE({it}) TYPE(QLOCAL) CURDEPTH(1)"));
    assert_eq!(shown.into_iter().map(|it| it.text).collect::<Vec<_>>(), kept);
}
