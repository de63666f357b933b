use std::time::Duration;

use mqlet_core::mqi::Reason;
use tempfile::TempDir;

use super::*;

/// An environment with a folder of its own. In a variable's value, `@` stands for that folder.
struct Machine(TempDir, Environment);

impl Machine {
    fn new(variables: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut environment = Environment::empty().with_folder(folder.path());
        for (name, value) in variables {
            environment =
                environment.with(name, value.replace('@', folder.path().to_str().unwrap()));
        }
        Self(folder, environment)
    }

    fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn resolve(&self, builder: SettingsBuilder) -> Settings {
        builder.resolve_in(&self.1).unwrap()
    }

    fn places(&self, builder: SettingsBuilder) -> String {
        places(&self.resolve(builder))
    }

    #[track_caller]
    fn refuses(&self, builder: SettingsBuilder, reason: Reason, words: &str) {
        let error = builder.resolve_in(&self.1).unwrap_err();
        assert!(error.reason == reason && error.to_string().contains(words), "{error}");
    }
}

fn places(settings: &Settings) -> String {
    settings.endpoints.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn given() -> SettingsBuilder {
    Settings::builder()
}

#[test]
fn connection_names() {
    for (names, expected) in [
        ("h", "h(1414)"),
        ("h:1415", "h(1415)"),
        ("a(1), b (2) ,c", "a(1) b(2) c(1414)"),
        ("::1(1415)", "::1(1415)"),
        ("::1", "::1(1414)"),
        ("[::1]:1415", "::1(1415)"),
        ("010.001.002.003", "10.1.2.3(1414)"),
    ] {
        assert_eq!(places(&given().server(names).build().unwrap()), expected);
    }
    for names in ["h(99999)", "h(14", "h(0)", "h()", "(1414)", "a,,b", "a b", "h(1)x", "1.2.3", ""]
    {
        assert_eq!(given().server(names).build().unwrap_err().reason, Reason::CD_ERROR, "{names}");
    }
}

#[test]
fn mqserver() {
    let machine = Machine::new(&[("MQSERVER", "A/B.SVRCONN/tcp/a(1),b\r")]);
    let settings = machine.resolve(given());
    assert_eq!(places(&settings), "a(1) b(1414)");
    assert_eq!(settings.endpoints[1].channel, "A/B.SVRCONN");
    assert_eq!(settings.source(Setting::Server), &Source::Variable("MQSERVER"));
    assert_eq!(machine.resolve(given().channel("MINE")).endpoints[0].channel, "MINE");
    Machine::new(&[("MQSERVER", "C/LU62/h")]).refuses(given(), Reason::Q_MGR_NAME_ERROR, "LU62");
    Machine::new(&[("MQSERVER", "C/TCP/h(x)")]).refuses(given(), Reason::CD_ERROR, "MQSERVER: ");
    Machine::new(&[]).refuses(given(), Reason::Q_MGR_NAME_ERROR, "set MQSERVER");
}

fn table(host: &str) -> String {
    format!(
        r#"{{"channel": [{{"name": "C", "type": "clientConnection",
            "clientConnection": {{"connection": [{{"host": "{host}"}}]}}}}]}}"#
    )
}

#[test]
fn each_source_of_the_server_yields_to_those_before_it() {
    let variables = [
        ("mqserver", ("MQSERVER", "C/TCP/mqserver")),
        ("defined", ("DCMQCDEFCON", "Y")),
        ("tp1", ("DCMQCSRVHOSTNAME", "tp1")),
        ("ini", ("MQCLNTCF", "@/other.ini")),
        ("url", ("MQCCDTURL", "file://@/a%20b.json")),
        ("tab", ("MQCHLTAB", "tab.json")),
        ("folder", ("DCMQCDEFCONPATH", "@/defcon")),
    ];
    for first in 0..variables.len() {
        let machine = Machine::new(&variables.map(|(_, variable)| variable)[first..])
            .file("defcon", "MGR\nDCMQCMGRNAME=QM1\nDCMQCSRVHOSTNAME=defined\nMGREND")
            .file("other.ini", "CHANNELS:\n ServerConnectionParms=C/TCP/ini")
            .file("a b.json", table("url"))
            .file("tab.json", table("tab"))
            .file("ini.json", table("folder"));
        let folder = machine.0.path().to_owned();
        let ini = "CHANNELS:\nChannelDefinitionFile=ini.json\nChannelDefinitionDirectory=";
        let machine = machine.file("mqclient.ini", format!("{ini}{}", folder.display()));
        assert_eq!(machine.places(given()), format!("{}(1414)", variables[first].0));
        assert_eq!(machine.places(given().ccdt(folder.join("tab.json"))), "tab(1414)");
        assert_eq!(machine.places(given().ccdt("absent").server("mine")), "mine(1414)");
    }
}

const TABLE: &str = r#"{"channel": [
  {"name": "Z", "type": "clientConnection",
   "clientConnection": {"queueManager": "PAY", "connection": [{"host": "z", "port": 3}]}},
  {"name": "A", "type": "clientConnection",
   "clientConnection": {"queueManager": "PAY",
     "connection": [{"host": "a", "port": 1}, {"host": "b", "port": 2}]},
   "general": {"maximumMessageLength": 4194304, "description": "x"},
   "connectionManagement": {"heartInterval": 30, "sharingConversations": 0,
     "defaultReconnect": "yes", "affinity": "none"}},
  {"name": "X", "type": "clientConnection", "exits": {"security": {"name": "check"}},
   "clientConnection": {"queueManager": "EXIT", "connection": [{"host": "x"}]}}
]}"#;

fn with_table(table: impl AsRef<[u8]>) -> Machine {
    Machine::new(&[("MQCCDTURL", "@/ccdt.json")]).file("ccdt.json", table)
}

#[test]
fn a_table_gives_the_channels_of_a_queue_manager_or_group() {
    let machine = with_table(TABLE);
    let settings = machine.resolve(given().queue_manager("PAY"));
    assert_eq!(places(&settings), "a(1) b(2) z(3)");
    let [a, _, z] = &settings.endpoints[..] else { panic!() };
    assert_eq!((a.message_size, a.heartbeat, a.conversations), (4_194_304, 30, 0));
    assert_eq!((z.message_size, z.conversations), (104_857_600, 10));
    assert!(a.queue_manager == "PAY" && z.channel == "Z" && settings.reconnect.is_some());
    assert!(matches!(settings.source(Setting::Heartbeat), Source::Line(_, 8)));
    assert!(machine.resolve(given().queue_manager("*PAY")).endpoints[0].queue_manager.is_blank());
    assert_eq!(machine.places(given().channel("Z")), "z(3)");
    machine.refuses(given().queue_manager("pay"), Reason::Q_MGR_NAME_ERROR, r#"["EXIT", "PAY"]"#);
    machine.refuses(given(), Reason::Q_MGR_NAME_ERROR, "name the queue manager");
    machine.refuses(given().queue_manager("EXIT"), Reason::CLIENT_EXIT_LOAD_ERROR, "line 10");
}

#[test]
fn weights_spread_the_first_choice() {
    let weighted = |host, weight| {
        format!(
            r#"{{"name": "C", "type": "clientConnection", "connectionManagement": {{"clientWeight":
            {weight}}}, "clientConnection": {{"connection": [{{"host": "{host}"}}]}}}}"#
        )
    };
    let channels = [weighted("light", 1), weighted("heavy", 3), weighted("fixed", 0)];
    let machine = with_table(format!(r#"{{"channel": [{}]}}"#, channels.join(",")));
    fastrand::seed(1);
    let order = "fixed(1414) heavy(1414) light(1414)";
    let heavy_first = (0..400).filter(|_| machine.places(given()) == order).count();
    assert!((260..340).contains(&heavy_first), "{heavy_first}");
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    let pay = || given().queue_manager("PAY");
    for (good, bad, words) in [
        (r#""port": 2"#, r#""port": 99999"#, "line 6: the port"),
        ("heartInterval", "hartInterval", "line 8: not a JSON channel table: unknown field"),
        ("}]}},", "}]}}", "line 4"),
    ] {
        with_table(TABLE.replacen(good, bad, 1)).refuses(pay(), Reason::CCDT_URL_ERROR, words);
    }
    with_table(b"AMQR\0\0\x01").refuses(pay(), Reason::CCDT_URL_ERROR, "runmqsc -n");
    let remote = Machine::new(&[("MQCCDTURL", "https://mq.invalid/ccdt.json")]);
    remote.refuses(pay(), Reason::CCDT_URL_ERROR, "download it");
    let absent = Machine::new(&[("MQCHLLIB", "@")]);
    absent.refuses(pay(), Reason::CCDT_URL_ERROR, "MQCHLLIB: cannot read");
}

const INI: &str = "# Module Name: mqclient.ini\nClientExitPath:\n   ExitsDefaultPath=/exits\n\n\
    channels:\n  ServerConnectionParms = C/TCP/h(1)\n  DefRecon=QMGR\n  MQReconnectTimeout=60\n  \
    ReconDelay=(1000,200)(4000)\n; timers\nTCP:\n  connect_timeout=3\n  KeepAlive=Yes\n";

#[test]
fn an_ini_file_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}{}", INI.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [INI.as_bytes(), windows.as_bytes(), &utf16] {
        let settings = Machine::new(&[]).file("mqclient.ini", bytes).resolve(given());
        assert_eq!((places(&settings).as_str(), settings.timeouts.connect), ("h(1)", 3000));
        assert!(matches!(settings.source(Setting::ConnectTimeout), Source::Line(_, 12)));
        let reconnect = settings.reconnect.unwrap();
        assert!(reconnect.same_queue_manager && reconnect.timeout == Duration::from_secs(60));
        assert!((1000..=1200).contains(&reconnect.delay(0).as_millis()));
        assert_eq!(reconnect.delay(9), Duration::from_secs(4));
    }
}

#[test]
fn an_ini_file_can_forbid_reconnecting_and_its_faults_have_lines() {
    let with = |good, bad| Machine::new(&[]).file("mqclient.ini", INI.replace(good, bad));
    assert_eq!(with("QMGR", "DISABLED").resolve(given().reconnect(true)).reconnect, None);
    for (good, bad, words) in [
        ("timeout=3", "timeout=3s", "line 12: bad connect timer"),
        ("DefRecon", "DefRecom", "line 7: DefRecom is not a known key"),
        ("channels:", "channel:", "line 6: ServerConnectionParms belongs under CHANNELS:"),
        ("TCP:", "[TCP]", "line 11: expected a stanza"),
    ] {
        with(good, bad).refuses(given(), Reason::ENVIRONMENT_ERROR, words);
    }
}

#[test]
fn tp1_variables() {
    let settings = Machine::new(&[
        ("DCMQCSRVHOSTNAME", "loses"),
        ("DCMQCSRVHOSTIP", "192.000.002.010"),
        ("DCMQCSRVSERVNAME", "loses"),
        ("DCMQCSRVPORT", "20000"),
        ("DCMQCCLTPORT", "5001"),
        ("DCMQCTIMEREQ", "60"),
        ("DCMQCSEGSIZE", "16384"),
    ])
    .resolve(given());
    assert_eq!(places(&settings), "192.0.2.10(20000)");
    assert_eq!(settings.local_address, "0.0.0.0:5001".parse().ok());
    let timers = Timeouts { connect: 10_000, request: 60_000, segment: 30_000, get_slice: 1000 };
    assert_eq!((settings.timeouts, settings.segment_size), (timers, 16384));
    let service = Machine::new(&[("DCMQCSRVHOSTNAME", "h"), ("DCMQCSRVSERVNAME", "no-such")]);
    service.refuses(given(), Reason::CD_ERROR, "DCMQCSRVSERVNAME: this system knows no");
    let timer = Machine::new(&[("DCMQCTIMESEG", "0")]);
    timer.refuses(given().server("h"), Reason::ENVIRONMENT_ERROR, "DCMQCTIMESEG: bad");
}

#[test]
fn tp1_definitions() {
    let text = "# two\nMGR\n DCMQCMGRNAME=A\n DCMQCSRVHOSTNAME=a # main\n DCMQCTIMEGET=60\n \
        DCMQCTIMECON=\nMGREND\n\nMGR\nDCMQCMGRNAME=B\nDCMQCSRVHOSTIP=192.0.2.1\nDCMQCSRVPORT=7\nMGREND\n";
    let variables = [("DCMQCDEFCON", "Y"), ("DCMQCDEFCONPATH", "@/def"), ("DCMQCTIMEGET", "5")];
    let with = |good, bad| Machine::new(&variables).file("def", text.replacen(good, bad, 1));
    let [a, b] = ["A", "B"].map(|name| with("", "").resolve(given().queue_manager(name)));
    assert_eq!((places(&a).as_str(), a.timeouts.get_slice), ("a(1414)", 60_000));
    assert_eq!((places(&b).as_str(), b.timeouts.get_slice), ("192.0.2.1(7)", 5000));
    with("", "").refuses(given().queue_manager("C"), Reason::Q_MGR_NAME_ERROR, r#"["A", "B"]"#);
    for (good, bad, words) in [
        ("MGREND", "", "line 2: this MGR has no MGREND"),
        ("7\nMGREND", "7", "line 9: this MGR has no MGREND"),
        ("NAME=B", "NAME=A", "line 10: A is defined twice"),
        ("TIMEGET", "TIMEOUT", "line 5"),
    ] {
        with(good, bad).refuses(given().queue_manager("A"), Reason::UNEXPECTED_ERROR, words);
    }
}

#[test]
fn a_password_is_never_shown_and_stays_off_open_networks() {
    let machine = Machine::new(&[("MQLET_PASSWORD", " hunter2 ")]);
    let builder = given().server("h").user("app").key_store_password("hunter2");
    let settings = machine.resolve(builder.clone());
    assert_eq!(settings.password.as_ref().unwrap().reveal(), " hunter2 ");
    let too_long = builder.clone().password("hunter2".repeat(40)).build().unwrap_err();
    assert!(!format!("{settings:?} {builder:?} {:?} {too_long:?}", machine.1).contains("hunter2"));
    machine.refuses(given().server("h"), Reason::CSP_ERROR, "MQLET_USER");

    let transport = |settings: &Settings, peer: &str| {
        settings.config(&settings.endpoints[0], peer.parse().unwrap()).transport
    };
    assert_eq!(transport(&settings, "192.0.2.1"), Transport::Open);
    assert_eq!(transport(&settings, "::ffff:127.0.0.1"), Transport::Trusted);
    let allowed = machine.resolve(builder.allow_password_without_tls(true));
    assert_eq!(transport(&allowed, "192.0.2.1"), Transport::Trusted);
}

#[cfg(feature = "tls")]
#[test]
fn what_turns_tls_on() {
    let tls = |machine: &Machine, builder| machine.resolve(builder).endpoints.remove(0).tls;
    let h = || given().server("h");
    let ibm = Machine::new(&[("MQSSLKEYR", "@/key")]).file("key.p12", "");
    assert_eq!(tls(&ibm, h()), None);
    assert!(tls(&ibm, h().tls(true)).unwrap().keys.key_store.unwrap().ends_with("key.p12"));
    assert!(tls(&Machine::new(&[("MQLET_TLS", "no")]), h().ca_file("ca.pem")).is_some());
    let fips = Machine::new(&[("MQSSLFIPS", "YES")]);
    assert_eq!(tls(&fips, h()), None);
    fips.refuses(h().tls(true), Reason::SSL_CONFIG_ERROR, "MQSSLFIPS");

    let secured = |cipher| {
        let security = format!(r#""transmissionSecurity": {{"cipherSpecification": "{cipher}"}},"#);
        with_table(table("h").replace(r#""type""#, &(security + r#""type""#)))
    };
    assert_eq!(tls(&secured("ANY_TLS13"), given()).unwrap().cipher_spec.to_string(), "ANY_TLS13");
    assert_eq!(tls(&secured(""), given()), None);
    let old = secured("TLS_RSA_WITH_AES_128_CBC_SHA256");
    old.refuses(given(), Reason::UNSUPPORTED_CIPHER_SUITE, "line 1");
}

#[cfg(feature = "tls")]
#[test]
fn a_tables_peer_name_counts_whoever_turns_tls_on() {
    let security = r#""transmissionSecurity": {"certificatePeerName": "CN=QM9"}, "type""#;
    let machine = with_table(table("h").replace(r#""type""#, security));
    let tls = |builder| machine.resolve(builder).endpoints.remove(0).tls;
    assert_eq!(tls(given()), None);
    for builder in [given().tls(true), given().ca_file("ca.pem"), given().cipher_spec("ANY")] {
        assert_eq!(tls(builder).unwrap().peer_name, Some("CN=QM9".parse().unwrap()));
    }
}

#[cfg(feature = "tls")]
#[test]
fn an_ini_files_limits_on_tls_are_met_or_refused() {
    let with = |line| Machine::new(&[]).file("mqclient.ini", format!("SSL:\n {line}"));
    let secure = || given().server("h").tls(true);
    for line in ["AllowTLSV13=TRUE", "MinimumRSAKeySize=2048"] {
        assert_eq!(with(line).places(secure()), "h(1414)");
    }
    for line in ["AllowTLSV13=FALSE", "MinimumRSAKeySize=4096"] {
        with(line).refuses(secure(), Reason::SSL_CONFIG_ERROR, "line 2");
        assert_eq!(with(line).places(given().server("h")), "h(1414)");
    }
}

#[test]
fn an_ini_file_can_forbid_a_readable_password_even_to_loopback() {
    let with = |rule| {
        Machine::new(&[]).file("mqclient.ini", format!("CHANNELS:\n PasswordProtection={rule}"))
    };
    let anonymous = || given().server("localhost");
    let known = || anonymous().set(Setting::User, "app").set(Setting::Password, "sesame");
    with("ALWAYS").refuses(known(), Reason::PASSWORD_PROTECTION_ERROR, "line 2");
    assert_eq!(with("always").places(anonymous()), "localhost(1414)");
    assert_eq!(with("compatible").places(known()), "localhost(1414)");
}

#[test]
fn channels_that_differ_in_their_local_address_are_refused() {
    let local = r#""connectionManagement": {"localAddress": [{"host": "192.0.2.1"}]},"#;
    let machine = with_table(TABLE.replace(r#""Z","#, &format!(r#""Z", {local}"#)));
    machine.refuses(given().queue_manager("PAY"), Reason::CD_ERROR, "another local address");
    assert_eq!(machine.resolve(given().channel("Z")).local_address, "192.0.2.1:0".parse().ok());
}
