//! The settings that MQCONNX's structures give.

use mqlet::mqi::{ConnectOptions, Name, Reason};
use mqlet::settings::{Setting, SettingsBuilder};
use mqlet_core::layout::Text;
use mqlet_core::program::constants::*;
use mqlet_core::program::{Bno, Cd, Cno, Csp, Sco};

use crate::connection::{Destination, Sharing};
use crate::memory::{self, Given};
use crate::outcome::{Failure, Result, known_options, require};
use crate::thread;

/// All that a connect asks for. Blank fields leave a setting to the environment.
pub struct Request {
    pub settings: SettingsBuilder,
    pub destination: Destination,
    pub sharing: Sharing,
}

/// The options that we act on, and those that mean nothing to any client or are only a leave.
const KNOWN_OPTIONS: ConnectOptions = ConnectOptions::HANDLE_SHARE_NONE
    .union(ConnectOptions::HANDLE_SHARE_BLOCK)
    .union(ConnectOptions::HANDLE_SHARE_NO_BLOCK)
    .union(ConnectOptions::RECONNECT)
    .union(ConnectOptions::RECONNECT_Q_MGR)
    .union(ConnectOptions::RECONNECT_DISABLED)
    .union(ConnectOptions::CLIENT_BINDING)
    .union(ConnectOptions::FASTPATH_BINDING)
    .union(ConnectOptions::SHARED_BINDING)
    .union(ConnectOptions::ISOLATED_BINDING)
    .union(ConnectOptions::NO_CONV_SHARING)
    .union(ConnectOptions::ALL_CONVS_SHARE);

impl Request {
    pub fn new(queue_manager: Name) -> Self {
        let mut request = Self {
            settings: SettingsBuilder::default(),
            destination: Destination { queue_manager, route: None },
            sharing: Sharing::Not(thread::current()),
        };
        request.set_text(Setting::QueueManager, queue_manager);
        request
    }

    pub fn set(&mut self, setting: Setting, value: impl ToString) {
        self.settings = std::mem::take(&mut self.settings).set(setting, value);
    }

    fn set_text<const N: usize>(&mut self, setting: Setting, text: Text<N>) {
        if !text.is_blank() {
            self.set(setting, String::from_utf8_lossy(text.as_bytes()));
        }
    }

    unsafe fn set_string(
        &mut self,
        setting: Setting,
        start: *mut u8,
        length: i32,
        bad: Reason,
    ) -> Result<()> {
        let bytes = memory::bytes(start, length, (bad, bad))?;
        let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        if !bytes.is_empty() {
            self.set(setting, str::from_utf8(bytes).or(Err(bad))?);
        }
        Ok(())
    }

    pub unsafe fn add_options(&mut self, cno: &Given<Cno>) -> Result<()> {
        let url = cno.address("ccdt_url_ptr", cno.ccdt_url_offset());
        self.set_string(Setting::Ccdt, url, cno.ccdt_url_length(), Reason::CCDT_URL_ERROR)?;
        if cno.ccdt_url_length() > 0 {
            let url = memory::bytes(url, cno.ccdt_url_length(), memory::BUFFER)?;
            self.destination.route = Some(String::from_utf8_lossy(url).into_owned());
        }
        self.set_text(Setting::Application, cno.appl_name());

        let cd = cno.address("client_conn_ptr", cno.client_conn_offset());
        let sco = cno.address("ssl_config_ptr", cno.ssl_config_offset());
        let csp = cno.address("security_parms_ptr", cno.security_parms_offset());
        Given::optional(cd, Reason::CD_ERROR)?.map_or(Ok(()), |cd| self.add_channel(&cd))?;
        Given::optional(sco, Reason::SCO_ERROR)?.map_or(Ok(()), |sco| self.add_tls(&sco))?;
        Given::optional(csp, Reason::CSP_ERROR)?.map_or(Ok(()), |csp| self.add_user(&csp))?;
        // It says when a cluster may move the connection, which never happens to ours.
        let bno = cno.address("balance_parms_ptr", cno.balance_parms_offset());
        Given::<Bno>::optional(bno, Reason::BNO_ERROR)?;
        self.add_flags(cno.options())
    }

    fn add_flags(&mut self, options: ConnectOptions) -> Result<()> {
        use ConnectOptions as Options;
        if options.contains(Options::LOCAL_BINDING) {
            return Err(Failure::Explained(Reason::ENVIRONMENT_ERROR, "mqlet is always a client"));
        }
        known_options(options.0, KNOWN_OPTIONS.0)?;
        let sharing = Options::HANDLE_SHARE_NONE
            | Options::HANDLE_SHARE_BLOCK
            | Options::HANDLE_SHARE_NO_BLOCK;
        match options & sharing {
            Options::NONE | Options::HANDLE_SHARE_NONE => {}
            Options::HANDLE_SHARE_BLOCK => self.sharing = Sharing::Block,
            Options::HANDLE_SHARE_NO_BLOCK => self.sharing = Sharing::NoBlock,
            _ => return Err(Reason::OPTIONS_ERROR.into()),
        }
        match options
            & (Options::RECONNECT | Options::RECONNECT_Q_MGR | Options::RECONNECT_DISABLED)
        {
            Options::NONE => {}
            Options::RECONNECT => self.set(Setting::Reconnect, "YES"),
            Options::RECONNECT_Q_MGR => self.set(Setting::Reconnect, "QMGR"),
            Options::RECONNECT_DISABLED => self.set(Setting::Reconnect, "DISABLED"),
            _ => return Err(Reason::OPTIONS_ERROR.into()),
        }
        Ok(())
    }

    unsafe fn add_channel(&mut self, cd: &Given<Cd>) -> Result<()> {
        let refuse = |cause| Err(Failure::Explained(Reason::CD_ERROR, cause));
        let server = match cd.version() {
            1 => Text::from_field(cd.short_connection_name().as_bytes()),
            _ => cd.connection_name(),
        };
        let exits = [cd.security_exit(), cd.send_exit(), cd.receive_exit()];
        if server.is_blank() || cd.channel_name().is_blank() {
            return refuse("the MQCD lacks its ChannelName or ConnectionName");
        } else if cd.transport_type() != MQXPT_TCP {
            return refuse("the only TransportType is MQXPT_TCP");
        } else if exits.iter().any(|exit| !exit.is_blank())
            || (cd.send_exits_defined(), cd.receive_exits_defined()) != (0, 0)
        {
            return Err(Failure::unsupported("there are no channel exits"));
        } else if needs_compression(&cd.hdr_comp_list()) || needs_compression(&cd.msg_comp_list()) {
            return Err(Failure::unsupported("there is no compression; offer MQCOMPRESS_NONE too"));
        } else if cd.quantum_safe_required() == MQQSR_REQUIRED {
            self.set(Setting::TlsPolicy, "QuantumSafeRequired");
        }
        self.destination.route = Some(format!("{}/{server}", cd.channel_name()));
        self.set_text(Setting::Server, server);
        self.set_text(Setting::Channel, cd.channel_name());
        self.set(Setting::MessageSize, cd.max_msg_length());
        self.set(Setting::Heartbeat, cd.heartbeat_interval());
        self.set(Setting::Conversations, cd.sharing_conversations());
        self.set_text(Setting::User, cd.user_identifier());
        self.set_text(Setting::Password, cd.password().0);
        self.set_text(Setting::CipherSpec, cd.ssl_cipher_spec());
        self.set_text(Setting::CertificateLabel, cd.certificate_label());
        let (peer, length) = (cd.pointer("ssl_peer_name_ptr"), cd.ssl_peer_name_length());
        self.set_string(Setting::PeerName, peer, length, Reason::SSL_PEER_NAME_ERROR)?;
        let local = cd.local_address().to_string();
        let (host, port) = local.split_once('(').unwrap_or((&local, ""));
        for (setting, part) in
            [(Setting::LocalHost, host), (Setting::LocalPort, port.trim_end_matches(')'))]
        {
            if !part.is_empty() {
                self.set(setting, part);
            }
        }
        match cd.def_reconnect() {
            MQRCN_NO => {}
            MQRCN_YES => self.set(Setting::Reconnect, "YES"),
            MQRCN_Q_MGR => self.set(Setting::Reconnect, "QMGR"),
            MQRCN_DISABLED => self.set(Setting::Reconnect, "DISABLED"),
            _ => return refuse("DefReconnect is none of MQRCN_*"),
        }
        Ok(())
    }

    unsafe fn add_tls(&mut self, sco: &Given<Sco>) -> Result<()> {
        self.set_text(Setting::KeyRepository, sco.key_repository());
        self.set_text(Setting::CertificateLabel, sco.certificate_label());
        let password = sco.address("key_repo_password_ptr", sco.key_repo_password_offset());
        let length = sco.key_repo_password_length();
        self.set_string(Setting::KeyStorePassword, password, length, Reason::SCO_ERROR)?;
        let policies = [
            ("CryptoHardware", !sco.crypto_hardware().0.is_blank()),
            ("AuthInfoRecCount", sco.auth_info_rec_count() != 0),
            ("KeyResetCount", sco.key_reset_count() != 0),
            ("FipsRequired", sco.fips_required() != MQSSL_FIPS_NO),
            (
                "EncryptionPolicySuiteB",
                sco.encryption_policy_suite_b().iter().any(|&suite| suite > MQ_SUITE_B_NONE),
            ),
            ("CertificateValPolicy", sco.certificate_val_policy() == MQ_CERT_VAL_POLICY_NONE),
        ];
        if let Some((name, _)) = policies.into_iter().find(|(_, is_asked)| *is_asked) {
            self.set(Setting::TlsPolicy, name);
        }
        Ok(())
    }

    unsafe fn add_user(&mut self, csp: &Given<Csp>) -> Result<()> {
        match csp.authentication_type() {
            MQCSP_AUTH_NONE => return Ok(()),
            MQCSP_AUTH_ID_TOKEN => return Err(Failure::unsupported("tokens are not sent")),
            kind => require(kind == MQCSP_AUTH_USER_ID_AND_PWD, Reason::CSP_ERROR)?,
        }
        let user = csp.address("csp_user_id_ptr", csp.csp_user_id_offset());
        let password = csp.address("csp_password_ptr", csp.csp_password_offset());
        self.set_string(Setting::User, user, csp.csp_user_id_length(), Reason::CSP_ERROR)?;
        self.set_string(Setting::Password, password, csp.csp_password_length(), Reason::CSP_ERROR)
    }
}

/// A list is an offer, and an empty one offers no compression.
fn needs_compression(list: &[i32]) -> bool {
    !list.contains(&MQCOMPRESS_NONE) && list[0] != MQCOMPRESS_NOT_AVAILABLE
}
