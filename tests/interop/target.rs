//! The queue managers under test, and what may be done there.

use std::net::ToSocketAddrs;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use mqlet::capture::Connection;
use mqlet::settings::Settings;
use mqlet_core::client::Transport;
use mqlet_core::layout::{ByteOrder, Dialect};

use crate::proxy::{Disguise, Proxy};
use crate::server::Server;

/// The values of `SHARECNV` that lead to different flows.
pub const SHARING: [u32; 3] = [0, 1, 10];

/// Names a disguise, and the need of the scenario that it is for.
pub const NO_SPI: &str = "no SPI";

/// Each scenario takes two, so this allows six at once.
const LOCAL_QUEUES: usize = 12;

/// One fits beside the user id, and the other does not.
const APP_PASSWORD: &str = "passw0rd";
const ADMIN_PASSWORD: &str = "more than twelve characters";

/// What a route is for, as in `Route.java`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    General,
    Heartbeats,
    Passwords,
}

/// One way to a queue manager, through a proxy of its own.
pub struct Route {
    pub name: String,
    pub purpose: Purpose,
    pub proxy: Proxy,
    pub channel: String,
    /// The channel's `SHARECNV`, where we know it.
    pub sharing: Option<u32>,
    /// Names the server's disguise; empty for none.
    pub disguise: &'static str,
    /// Both are empty where no password is checked.
    pub user: String,
    pub password: String,
    /// The channel, user and password for PCF commands.
    pub admin: [String; 3],
}

pub struct Target {
    pub folder: PathBuf,
    pub routes: Vec<Route>,
    pub queues: Vec<String>,
    /// The model for temporary queues, if they may be made.
    pub model: Option<String>,
    /// Starts the names of queues that may be defined, if the user is an administrator.
    pub prefix: Option<String>,
    /// The first is the one that asks `app` for no password.
    servers: Vec<Server>,
}

impl Route {
    fn to(
        server: &Server,
        purpose: Purpose,
        stem: &str,
        sharing: u32,
        (user, password): (&str, &str),
    ) -> Result<Self> {
        let name = if user.is_empty() { String::new() } else { format!(" as {user}") };
        Ok(Self {
            name: format!("SHARECNV {sharing}{name}"),
            purpose,
            proxy: Proxy::start(server.address())?,
            channel: format!("{stem}.{sharing}"),
            sharing: Some(sharing),
            disguise: "",
            user: user.into(),
            password: password.into(),
            admin: [format!("ADMIN.{sharing}"), "admin".into(), ADMIN_PASSWORD.into()],
        })
    }
}

impl Target {
    /// Two of `mqlet serve`: one lets `app` in without a password, and so speaks level 17.
    pub fn local(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let mut target = Self {
            folder: folder.to_owned(),
            routes: Vec::new(),
            queues: (1..=LOCAL_QUEUES).map(|number| format!("DEV.TEST.{number}")).collect(),
            model: Some("SYSTEM.DEFAULT.MODEL.QUEUE".into()),
            prefix: Some("DEV.MADE.".into()),
            servers: Vec::new(),
        };
        let mut script = fs::read_to_string(crate::sources().join("objects.mqsc"))?;
        script.extend(target.queues.iter().map(|queue| format!("DEFINE QLOCAL({queue})\n")));
        fs::write(folder.join("objects.mqsc"), script)?;

        let passwords = [("MQ_APP_PASSWORD", APP_PASSWORD), ("MQ_ADMIN_PASSWORD", ADMIN_PASSWORD)];
        let open = Server::start(folder, "open", &["--data", "data"], &passwords[1..])?;
        let guarded = Server::start(folder, "guarded", &["--in-memory"], &passwords)?;
        for sharing in SHARING {
            target.routes.extend([
                Route::to(&open, Purpose::General, "APP", sharing, ("", ""))?,
                Route::to(&open, Purpose::Heartbeats, "HEARTBEAT", sharing, ("", ""))?,
                Route::to(&guarded, Purpose::Passwords, "APP", sharing, ("app", APP_PASSWORD))?,
            ]);
        }
        let admin = ("admin", ADMIN_PASSWORD);
        target.routes.push(Route::to(&guarded, Purpose::General, "ADMIN", 10, admin)?);
        target.servers = vec![open, guarded];
        Ok(target)
    }

    /// Adds routes on which clients write as they do for AIX and for z/OS.
    pub fn add_dialects(&mut self) -> Result<()> {
        let big_endian = |ccsid| Disguise::Speaking(Dialect { order: ByteOrder::Big, ccsid });
        self.add_disguised("big-endian", big_endian(819), 0)?;
        self.add_disguised("EBCDIC", big_endian(500), 10)
    }

    /// Adds a route on which clients open queues as the smallest firmware does. It suits only
    /// that, since IBM's client then also takes the server for one that answers asynchronous puts.
    pub fn add_route_without_spi(&mut self) -> Result<()> {
        self.add_disguised(NO_SPI, Disguise::WithoutSpi, 0)
    }

    fn add_disguised(
        &mut self,
        name: &'static str,
        disguise: Disguise,
        sharing: u32,
    ) -> Result<()> {
        let route = Route::to(&self.servers[0], Purpose::General, "APP", sharing, ("", ""))?;
        route.proxy.disguise(disguise);
        self.routes.push(Route {
            name: format!("{name}, {}", route.name),
            disguise: name,
            ..route
        });
        Ok(())
    }

    /// Asks the first queue manager to stop once its clients have left.
    pub fn quiesce(&self) -> Result<()> {
        self.servers[0].quiesce()
    }

    /// Kills the first queue manager, and starts it again on its store.
    pub fn restart(&self) -> Result<()> {
        let (from, to) = (self.servers[0].address(), self.servers[0].restart()?);
        self.routes.iter().for_each(|route| route.proxy.redirect(from, to));
        Ok(())
    }

    /// The server that `MQSERVER` names, with only the queues that the environment names.
    pub fn named(folder: &Path) -> Result<Self> {
        let given = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let queues = given("MQLET_TEST_QUEUES").unwrap_or_default();
        let mut queues: Vec<_> = queues.split(',').map(|name| name.trim().to_owned()).collect();
        queues.sort();
        queues.dedup();
        ensure!(
            queues.len() >= 2,
            "MQSERVER is set: name two or more empty queues in MQLET_TEST_QUEUES, with commas \
             between them, or unset MQSERVER to test mqlet's own queue manager"
        );
        let settings = Settings::from_env()?;
        let endpoint = &settings.endpoints[0];
        ensure!(endpoint.tls.is_none(), "the suite records its traffic, so it cannot use TLS");
        let mut addresses = (endpoint.host.as_str(), endpoint.port).to_socket_addrs()?;
        let address = addresses.next().context("the server has no address")?;
        // Behind the proxy every server looks like loopback, so the client's own guard is blind.
        let config = settings.config(endpoint, address.ip());
        ensure!(
            config.credentials.is_none() || config.transport != Transport::Open,
            "the password would reach {endpoint} unencrypted: use a tunnel, or allow it as \
             docs/settings.md says"
        );
        let (user, password) = match &settings.password {
            Some(password) => (settings.user.clone(), password.reveal().to_owned()),
            None => Default::default(),
        };
        let route = Route {
            name: endpoint.to_string(),
            purpose: Purpose::General,
            proxy: Proxy::start(address)?,
            channel: endpoint.channel.to_string(),
            sharing: None,
            disguise: "",
            admin: [endpoint.channel.to_string(), user.clone(), password.clone()],
            user,
            password,
        };
        fs::create_dir_all(folder)?;
        let target = Self {
            folder: folder.to_owned(),
            routes: vec![route],
            queues,
            model: given("MQLET_TEST_MODEL_QUEUE"),
            prefix: given("MQLET_TEST_PREFIX"),
            servers: Vec::new(),
        };
        crate::comparison::ensure_empty(&target)?;
        Ok(target)
    }

    pub fn is_local(&self) -> bool {
        !self.servers.is_empty()
    }

    /// Stops its servers, and gives all that was recorded.
    pub fn finish(self) -> Vec<Connection> {
        self.routes.iter().flat_map(|route| route.proxy.look(<[_]>::to_vec)).collect()
    }
}
