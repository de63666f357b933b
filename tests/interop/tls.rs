//! IBM's client inside TLS: straight to our queue manager, and then beside our client.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use mqlet_qmgr::{Server, mqsc};
use mqlet_tls::testing::{Authority, PASSWORD};

use crate::comparison::{Puppet, complete, expect, play};
use crate::differences::Judge;
use crate::java::Client;
use crate::ours::Ours;
use crate::proxy::Proxy;
use crate::script::Step;
use crate::tally::Tally;
use crate::target::{Purpose, Route, SHARING, Target};
use crate::tunnel;

/// Too long for compatibility mode.
const APP_PASSWORD: &str = "more than twelve characters";

/// A name with every kind of character that SNI spells differently.
const CHANNEL: &str = "Tls.any_10";

const CHANNELS: &str = "
    DEFINE CHANNEL('Tls.any_10') CHLTYPE(SVRCONN) MCAUSER('app') SSLPEER('CN=java')
    DEFINE CHANNEL(OLD) CHLTYPE(SVRCONN) MCAUSER('app') SSLCIPH(ECDHE_ECDSA_AES_256_GCM_SHA384)
    DEFINE CHANNEL(NEW) CHLTYPE(SVRCONN) MCAUSER('app') SSLCIPH(TLS_AES_128_GCM_SHA256)
    DEFINE CHANNEL(OTHERS) CHLTYPE(SVRCONN) MCAUSER('app') SSLPEER('CN=other')";

const CONNECTS: &[&str] = &[
    "connect channel=OLD cipher=TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
    "connect channel=NEW cipher=TLS_AES_128_GCM_SHA256",
    "connect cipher=*TLS12ORHIGHER",
    "connect cipher=*TLS12ORHIGHER password=wrong => MQRC_NOT_AUTHORIZED",
    "connect channel=NEW cipher=TLS_AES_256_GCM_SHA384 => MQRC_JSSE_ERROR",
    "connect channel=OTHERS cipher=*TLS12ORHIGHER => MQRC_JSSE_ERROR",
    "connect channel=NEW => MQRC_JSSE_ERROR",
];

const CALLS: &[&str] = &[
    "open as=q queue=DEV.QUEUE.1 options=MQOO_OUTPUT|MQOO_INPUT_SHARED",
    "put on=q size=70001",
    "put on=q size=5",
    "get on=q buffer=100000 => MQRC_NONE 70001",
    "get on=q => MQRC_NONE 5",
    "close on=q",
    "disconnect",
];

pub fn run(client: &Client, target: &Target, tally: &Tally) -> Result<()> {
    let group = format!("TLS with {}", client.name);
    let authority = Authority::new(&target.folder, "ca");
    let server_keys = authority.key_files(&authority.issue("QM1", &["127.0.0.1"]));
    let client_keys = authority.key_files(&authority.issue("java", &[]));
    let server = (Server::builder().tls(server_keys.clone()).app_password(APP_PASSWORD))
        .setup(|engine| mqsc::run(engine, CHANNELS.as_bytes()).map(drop))
        .start()?;
    let stores = ["keyStore", "trustStore"].map(|store| {
        format!("-Djavax.net.ssl.{store}=java.p12 -Djavax.net.ssl.{store}Password={PASSWORD}")
    });
    let mut ibm = Puppet::with_options(client, target, &stores.join(" "))?;
    let route = Route {
        name: "TLS".into(),
        purpose: Purpose::Passwords,
        proxy: Proxy::start(tunnel::encrypting(&client_keys, CHANNEL, server.address())?)?,
        channel: CHANNEL.into(),
        sharing: None,
        disguise: "",
        user: "app".into(),
        password: APP_PASSWORD.into(),
        admin: Default::default(),
    };
    let steps = |lines: &[&str], sharing| -> Result<Vec<_>> {
        lines.iter().map(|line| Ok(complete(&Step::parse(line)?, &route, sharing))).collect()
    };
    let mut call_at = |address: SocketAddr, step: &Step| {
        let mut step = step.clone();
        step.arguments.insert("port".into(), address.port().to_string());
        ibm.call(&step)
    };

    for connect in CONNECTS {
        let rest = if connect.contains("=>") { &[] } else { CALLS };
        let result = steps(&[&[*connect], rest].concat(), SHARING[2])?
            .iter()
            .try_for_each(|step| expect(step, &call_at(server.address(), step)?));
        tally.record(&group, connect, result);
    }

    let proxy = ([127, 0, 0, 1], route.proxy.port).into();
    let front = tunnel::decrypting(&server_keys, CHANNEL, proxy)?;
    for sharing in SHARING {
        let name = format!("the negotiation in TLS, SHARECNV {sharing}");
        let steps = steps(&["connect tls=on cipher=*TLS12ORHIGHER", "disconnect"], sharing)?;
        let mut ours = Ours::default();
        let theirs = play(&steps, &route, |step| call_at(front, step)).context("IBM's client");
        let own = play(&steps, &route, |step| ours.call(step)).context("our client");
        let result = theirs.and_then(|theirs| Judge::default().compare(&name, &theirs, &own?));
        tally.record(&group, &name, result);
    }
    Ok(())
}
