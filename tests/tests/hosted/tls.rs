//! TLS between our client and our queue manager, over real sockets.

use std::fs;
use std::net::TcpListener;
use std::time::Duration;

use mqlet::settings::{Environment, SettingsBuilder};
use mqlet::{Access, Client, Reason, Settings};
use mqlet_qmgr::{Builder, KeyFiles, Server, mqsc};
use mqlet_tls::testing::{Authority, Identity, PASSWORD};
use tempfile::TempDir;

use super::relay::Relay;

const CHANNELS: &str = "
    DEFINE CHANNEL(OLD) CHLTYPE(SVRCONN) MCAUSER('app') SSLCAUTH(OPTIONAL) +
        SSLCIPH(ECDHE_ECDSA_AES_128_GCM_SHA256)
    DEFINE CHANNEL(MUTUAL) CHLTYPE(SVRCONN) MCAUSER('app') SSLCIPH(ANY) SSLCAUTH(REQUIRED)
    DEFINE CHANNEL(PAY) CHLTYPE(SVRCONN) MCAUSER('app') SSLCIPH(ANY) SSLCAUTH(OPTIONAL) +
        SSLPEER('CN=pay*,O=Acme')";

const LOOPBACK: &[&str] = &["127.0.0.1"];

/// An authority, and a queue manager that trusts it.
struct Site {
    folder: TempDir,
    authority: Authority,
    server: Server,
}

impl Site {
    fn new() -> Self {
        Self::with(|authority| authority.issue("QM1", LOOPBACK), |builder| builder)
    }

    fn with(identity: fn(&Authority) -> Identity, change: fn(Builder) -> Builder) -> Self {
        let folder = TempDir::new().unwrap();
        let authority = Authority::new(folder.path(), "ca");
        let builder = Server::builder()
            .tls(authority.key_files(&identity(&authority)))
            .setup(|engine| mqsc::run(engine, CHANNELS.as_bytes()).map(drop));
        Self { folder, authority, server: change(builder).start().unwrap() }
    }

    fn plain(&self) -> SettingsBuilder {
        Settings::builder().server(self.server.address())
    }

    fn client(&self) -> SettingsBuilder {
        self.plain().ca_file(&self.authority.ca_file)
    }

    fn client_as(&self, identity: &Identity) -> SettingsBuilder {
        self.client().key_store(&identity.certificate).key_file(&identity.key)
    }
}

#[track_caller]
fn works(settings: SettingsBuilder) {
    let mut client = Client::connect(&settings.build().unwrap()).unwrap();
    let queue = client.open("DEV.QUEUE.1", Access::PUT | Access::GET).unwrap();
    client.put(&queue, "hello").unwrap();
    assert_eq!(client.get(&queue).unwrap().unwrap().text().unwrap(), "hello");
    client.disconnect().unwrap();
}

#[track_caller]
fn fails(settings: SettingsBuilder, reason: Reason, words: &str) {
    let error = Client::connect(&settings.build().unwrap()).unwrap_err();
    assert!(error.reason() == reason && error.to_string().contains(words), "{error}");
}

const HANDSHAKE: Reason = Reason::SSL_INITIALIZATION_ERROR;

fn large_message() -> Vec<u8> {
    (0..4_000_000_u32).map(|index| (index % 251) as u8).collect()
}

#[test]
fn both_versions_carry_a_large_message() {
    let (site, data) = (Site::new(), large_message());
    for cipher in ["ANY_TLS12", "TLS_CHACHA20_POLY1305_SHA256"] {
        let mut client =
            Client::connect(&site.client().cipher_spec(cipher).build().unwrap()).unwrap();
        let queue = client.open("DEV.QUEUE.1", Access::PUT | Access::GET).unwrap();
        client.put(&queue, &data[..]).unwrap();
        assert!(client.get(&queue).unwrap().unwrap().data() == data);
    }
}

#[tokio::test]
async fn the_tokio_client_survives_a_cancelled_get() {
    let (site, data) = (Site::new(), large_message());
    let mut client = mqlet::tokio::Client::connect(&site.client().build().unwrap()).await.unwrap();
    let queue = client.open("DEV.QUEUE.1", Access::PUT | Access::GET).await.unwrap();
    let get = client.get_wait(&queue, Duration::from_secs(600));
    assert!(tokio::time::timeout(Duration::from_millis(20), get).await.is_err());
    client.put(&queue, &data[..]).await.unwrap();
    assert!(client.get(&queue).await.unwrap().unwrap().data() == data);
}

#[test]
fn a_link_may_bring_one_byte_at_a_time_with_or_without_tls() {
    let (site, plain) = (Site::new(), Server::in_memory().unwrap());
    let slow = |server: &Server| Relay::to(server.address()).dribbling().address;
    works(site.client().server(slow(&site.server)).connect_timeout(super::LONG));
    works(site.plain().server(slow(&plain)).connect_timeout(super::LONG));
}

#[test]
fn a_password_travels_at_the_newest_level() {
    const LONG: &str = "more than twelve characters";
    let site = Site::with(|ca| ca.issue("QM1", LOOPBACK), |builder| builder.app_password(LONG));
    let client = Client::connect(&site.client().user("app").password(LONG).build().unwrap());
    assert_eq!(client.unwrap().agreement().level, 17);
    fails(site.client().user("app").password("wrong"), Reason::NOT_AUTHORIZED, "app");
}

#[test]
fn a_wrong_authority() {
    let site = Site::new();
    let other = Authority::new(site.folder.path(), "other");
    fails(site.plain().ca_file(&other.ca_file), HANDSHAKE, "not signed by an authority");
    // An authority of the right name, and a matching peer name, are not enough.
    let elsewhere = TempDir::new().unwrap();
    let namesake = Authority::new(elsewhere.path(), "ca").ca_file;
    fails(site.plain().ca_file(namesake).peer_name("CN=QM1"), HANDSHAKE, "not signed by");
}

#[test]
fn an_expired_certificate_even_if_it_is_itself_trusted() {
    let site = Site::with(|ca| ca.issue_expired("QM1", LOOPBACK), |builder| builder);
    fails(site.client(), HANDSHAKE, "server's certificate has expired");
    fails(site.plain().ca_file(site.folder.path().join("QM1.crt")), HANDSHAKE, "has expired");
}

#[test]
fn a_wrong_name_and_the_two_ways_to_say_the_right_one() {
    let site = Site::with(|ca| ca.issue("QM1", &["mq.example"]), |builder| builder);
    fails(site.client(), HANDSHAKE, "is for another host");
    works(site.client().server_name("mq.example"));
    works(site.client().peer_name("CN=qm1, O=Acme"));
    fails(site.client().peer_name("CN=QM2"), Reason::SSL_PEER_NAME_MISMATCH, "CN=QM1");
    fails(site.client().peer_name("CN=QM1").server_name("other"), HANDSHAKE, "another host");
}

#[test]
fn a_self_signed_certificate_must_itself_be_trusted() {
    let site = Site::with(Authority::own_identity, |builder| builder);
    works(site.client_as(&site.authority.own_identity()).channel("MUTUAL").peer_name("CN=ca"));
    let other = Authority::new(site.folder.path(), "other");
    fails(site.plain().ca_file(other.ca_file).peer_name("CN=ca"), HANDSHAKE, "not signed by");
}

#[test]
fn ciphers_must_suit_the_key_and_the_channel() {
    let site = Site::new();
    let rsa = site.client().cipher_spec("ECDHE_RSA_AES_256_GCM_SHA384");
    fails(rsa, HANDSHAKE, "no cipher in common");
    works(site.client().channel("OLD").cipher_spec("ECDHE_ECDSA_AES_128_GCM_SHA256"));
    fails(site.client().channel("OLD"), Reason::JSSE_ERROR, "the channel's SSLCIPH");
}

#[test]
fn tls_on_one_side_only() {
    let site = Site::new();
    fails(site.plain(), Reason::JSSE_ERROR, "the channel needs TLS");
    let plain = Server::in_memory().unwrap();
    fails(site.client().server(plain.address()), HANDSHAKE, "no TLS on this port");

    let mixed = Site::with(|ca| ca.issue("QM1", LOOPBACK), Builder::allow_plain);
    works(mixed.plain());
    works(mixed.client().channel("OLD").cipher_spec("ECDHE_ECDSA_AES_128_GCM_SHA256"));
    fails(mixed.plain().channel("OLD"), Reason::JSSE_ERROR, "the channel needs TLS");
    fails(mixed.client(), Reason::JSSE_ERROR, "SSLCIPH is blank");
}

#[test]
fn a_silent_server_ends_in_the_connect_timer() {
    let (site, silent) = (Site::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let settings = site.client().server(silent.local_addr().unwrap());
    fails(settings.connect_timeout(Duration::from_millis(500)), HANDSHAKE, "did not finish");
}

#[test]
fn client_certificates() {
    let site = Site::new();
    let [pay, stock] = ["payments", "stock"].map(|name| site.authority.issue(name, &[]));
    let stranger = Authority::new(site.folder.path(), "other").issue("payroll", &[]);
    let expired = site.authority.issue_expired("payday", &[]);
    for cipher in ["ANY_TLS12", "ANY_TLS13"] {
        let on = |channel, settings: SettingsBuilder| settings.channel(channel).cipher_spec(cipher);
        works(on("MUTUAL", site.client_as(&stock)));
        works(on("PAY", site.client_as(&pay)));
        fails(on("PAY", site.client_as(&stock)), Reason::JSSE_ERROR, "SSLPEER does not match");
        fails(on("PAY", site.client_as(&stranger)), HANDSHAKE, "does not trust our certificate");
        fails(on("PAY", site.client_as(&expired)), HANDSHAKE, "our certificate as expired");
        for channel in ["MUTUAL", "PAY"] {
            let words = "needs a client certificate";
            fails(on(channel, site.client()), Reason::Q_MGR_NOT_AVAILABLE, words);
        }
    }
}

#[test]
fn ibms_key_repository_gives_both_the_certificate_and_the_trust() {
    let site = Site::new();
    let environment = Environment::empty()
        .with("MQSSLKEYR", site.authority.issue("payments", &[]).pkcs12.with_extension(""))
        .with("MQKEYRPWD", PASSWORD)
        .with("MQCERTLABL", "Payments");
    let settings = site.plain().channel("PAY").tls(true).resolve_in(&environment).unwrap();
    assert!(Client::connect(&settings).unwrap().is_connected());
}

#[test]
fn a_bad_key_file_is_named_with_its_fault() {
    let site = Site::new();
    let [own, other] = ["own", "other"].map(|name| site.authority.issue(name, &[]));
    let (store, reason) = (site.client().key_store(&own.pkcs12), Reason::KEY_REPOSITORY_ERROR);
    fails(store.clone(), reason, "own.p12: it needs a password");
    fails(store.clone().key_store_password("x"), reason, "own.p12: the password is wrong");
    fails(store.key_store_password(PASSWORD).certificate_label("x"), reason, r#"["own"]"#);
    fails(site.client().key_store(&own.certificate), reason, "own.crt: it holds no private key");
    fails(site.client_as(&own).key_file(&other.key), reason, "belongs to the key");
    fails(site.client().ca_file(&own.key), reason, "own.key: it holds no certificate");
    fails(site.client().ca_file("absent.pem"), reason, "absent.pem: ");
    let kdb = site.folder.path().join("key.kdb");
    fs::write(&kdb, "").unwrap();
    fails(site.client().key_store(&kdb), reason, "runmqakm");
    let trusted = site.folder.path().join("trusted.pem");
    let plain = fs::read_to_string(&site.authority.ca_file).unwrap();
    fs::write(&trusted, plain.replace(" CERTIFICATE", " TRUSTED CERTIFICATE")).unwrap();
    fails(site.client().ca_file(&trusted), reason, "trusted.pem: it holds a TRUSTED CERTIFICATE");

    let keys = KeyFiles { key_store: Some(own.certificate), ..KeyFiles::default() };
    let error = Server::builder().tls(keys).start().unwrap_err();
    assert!(error.to_string().contains("no private key"), "{error}");
}

#[test]
fn a_channel_that_sni_cannot_name_points_to_the_cure() {
    let site = Site::new();
    fails(site.client().channel("APP."), Reason::SSL_CONFIG_ERROR, "HOSTNAME");
    fails(site.client().channel("APP.").sni_is_host(true), Reason::UNKNOWN_CHANNEL_NAME, "APP.");
}

#[test]
fn a_channel_refuses_attributes_that_could_never_match() {
    for attribute in ["SSLPEER('QM1')", "SSLCIPH(TLS_RSA_WITH_AES_128_CBC_SHA256)"] {
        let script = format!("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) {attribute}");
        let server =
            Server::builder().setup(move |engine| mqsc::run(engine, script.as_bytes()).map(drop));
        assert!(server.start().unwrap_err().to_string().contains(&attribute[..7]));
    }
}
