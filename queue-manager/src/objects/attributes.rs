//! Every attribute, stated once for MQINQ, MQSET, MQSC and PCF. Ranges and defaults are IBM's.

use mqlet_core::message::pcf::ParameterId;
use mqlet_core::mqi::{
    ApplType, BackoutHardening, Ccsid, ChannelName, CommandLevel, DefaultBind, DefinitionType,
    DeliverySequence, DistLists, EventControl, InhibitGet, InhibitPut, MAX_MESSAGE_LEN,
    NonPersistentClass, ObjectType, OpenOptions, Persistence, Platform, PropertyControl,
    PutResponse, QueueType, ReadAhead, Reason, Scope, Selector, ServiceIntervalEvent, Shareability,
    SyncpointSupport, TriggerControl, TriggerType, Usage,
};

use super::Access::{Admin, ReadOnly, Set};
use super::Kind::{
    AliasQueue, Channel, LocalQueue, ModelQueue, Namelist, Process, QueueManager, RemoteQueue,
};
use super::Syntax::{Choice, Name, Names, Range, Switch, Text};
use super::{Attribute, Kind, Syntax, UserName};

/// The highest priority.
pub const MAX_PRIORITY: i32 = 9;

const QUEUES: &[Kind] = &[LocalQueue, ModelQueue, AliasQueue, RemoteQueue];
const READABLE: &[Kind] = &[LocalQueue, ModelQueue, AliasQueue];
const LOCAL: &[Kind] = &[LocalQueue, ModelQueue];
const QMGR: &[Kind] = &[QueueManager];
const DATED: &[Kind] = &[LocalQueue, ModelQueue, QueueManager];

const MOST: i32 = 999_999_999;
const COUNT: Syntax = Range(0, MOST);
const PRIORITY: Syntax = Range(0, MAX_PRIORITY);
const LONGEST: i32 = MAX_MESSAGE_LEN as i32;
/// `MQSCA_OPTIONAL`.
pub(crate) const CERTIFICATE_OPTIONAL: i32 = 1;
const USUAL_LENGTH: i32 = 4 << 20;
/// No event messages are made, so none can be turned on.
const NO_EVENTS: Syntax = Choice(&[("DISABLED", EventControl::DISABLED.0)]);

/// Text as wide as the MQI makes it.
const WIDE: Syntax = Text(0);

const fn sized(syntax: Syntax, selector: Selector) -> Syntax {
    match (syntax, selector.width()) {
        (Text(0), Some(width)) => Text(width),
        (Text(0), None) => panic!("the MQI gives this attribute no width"),
        _ => syntax,
    }
}

/// Each row: name, MQSC keyword if it differs, selector, kinds, access, syntax, default if not 0.
macro_rules! attributes {
    ($($numbers:ident {$(
        $name:ident $(as $keyword:literal)?: $selector:ident, $kinds:expr, $access:expr,
        $syntax:expr $(, $default:expr)?;
    )*})*) => {
        $($(
            #[doc = concat!("`MQ", stringify!($selector), "`")]
            pub const $name: &Attribute = &Attribute {
                selector: Selector($numbers::$selector.0),
                keyword: [$($keyword,)? stringify!($name)][0],
                kinds: $kinds,
                syntax: sized($syntax, Selector($numbers::$selector.0)),
                default: [$($default,)? 0][0],
                access: $access,
            };
        )*)*

        /// The whole table.
        pub const ALL: &[&Attribute] = &[$($($name,)*)*];
    };
}

attributes! { Selector {
    QUEUE: CA_Q_NAME, QUEUES, ReadOnly, Name;
    TYPE: IA_Q_TYPE, QUEUES, ReadOnly, Choice(&[
        ("QLOCAL", QueueType::LOCAL.0),
        ("QMODEL", QueueType::MODEL.0),
        ("QALIAS", QueueType::ALIAS.0),
        ("QREMOTE", QueueType::REMOTE.0),
    ]);
    QUEUE_DESCR as "DESCR": CA_Q_DESC, QUEUES, Admin, WIDE;
    PUT: IA_INHIBIT_PUT, QUEUES, Set(Reason::INHIBIT_VALUE_ERROR), Choice(&[
        ("ENABLED", InhibitPut::PUT_ALLOWED.0),
        ("DISABLED", InhibitPut::PUT_INHIBITED.0),
    ]);
    GET: IA_INHIBIT_GET, READABLE, Set(Reason::INHIBIT_VALUE_ERROR), Choice(&[
        ("ENABLED", InhibitGet::GET_ALLOWED.0),
        ("DISABLED", InhibitGet::GET_INHIBITED.0),
    ]);
    DEFPRTY: IA_DEF_PRIORITY, QUEUES, Admin, PRIORITY;
    DEFPSIST: IA_DEF_PERSISTENCE, QUEUES, Admin, Choice(&[
        ("NO", Persistence::NOT_PERSISTENT.0),
        ("YES", Persistence::PERSISTENT.0),
    ]);
    DEFPRESP: IA_DEF_PUT_RESPONSE_TYPE, QUEUES, Admin, Choice(&[
        ("SYNC", PutResponse::SYNC_RESPONSE.0),
        ("ASYNC", PutResponse::ASYNC_RESPONSE.0),
    ]), PutResponse::SYNC_RESPONSE.0;
    DEFREADA: IA_DEF_READ_AHEAD, READABLE, Admin, Choice(&[
        ("NO", ReadAhead::NO.0),
        ("YES", ReadAhead::YES.0),
        ("DISABLED", ReadAhead::DISABLED.0),
    ]);
    PROPCTL: IA_PROPERTY_CONTROL, READABLE, Admin, Choice(&[
        ("COMPAT", PropertyControl::COMPATIBILITY.0),
        ("NONE", PropertyControl::NONE.0),
        ("ALL", PropertyControl::ALL.0),
        ("FORCE", PropertyControl::FORCE_MQRFH2.0),
        ("V6COMPAT", PropertyControl::V6COMPAT.0),
    ]);
    DEFBIND: IA_DEF_BIND, QUEUES, Admin, Choice(&[
        ("OPEN", DefaultBind::BIND_ON_OPEN.0),
        ("NOTFIXED", DefaultBind::BIND_NOT_FIXED.0),
        ("GROUP", DefaultBind::BIND_ON_GROUP.0),
    ]);
    SCOPE: IA_SCOPE, QUEUES, Admin, Choice(&[("QMGR", Scope::Q_MGR.0)]), Scope::Q_MGR.0;
    CLUSTER: CA_CLUSTER_NAME, QUEUES, ReadOnly, Name;
    CLUSNL: CA_CLUSTER_NAMELIST, QUEUES, ReadOnly, Name;

    MAXDEPTH: IA_MAX_Q_DEPTH, LOCAL, Admin, COUNT, 5000;
    MAXMSGL: IA_MAX_MSG_LENGTH, LOCAL, Admin, Range(0, LONGEST),
        USUAL_LENGTH;
    MSGDLVSQ: IA_MSG_DELIVERY_SEQUENCE, LOCAL, Admin, Choice(&[
        ("PRIORITY", DeliverySequence::PRIORITY.0),
        ("FIFO", DeliverySequence::FIFO.0),
    ]);
    USAGE: IA_USAGE, LOCAL, Admin, Choice(&[
        ("NORMAL", Usage::NORMAL.0),
        ("XMITQ", Usage::TRANSMISSION.0),
    ]);
    SHARE: IA_SHAREABILITY, LOCAL, Admin, Switch(&[
        ("SHARE", Shareability::SHAREABLE.0),
        ("NOSHARE", Shareability::NOT_SHAREABLE.0),
    ]), Shareability::SHAREABLE.0;
    DEFSOPT: IA_DEF_INPUT_OPEN_OPTION, LOCAL, Admin, Choice(&[
        ("SHARED", OpenOptions::INPUT_SHARED.0),
        ("EXCL", OpenOptions::INPUT_EXCLUSIVE.0),
    ]), OpenOptions::INPUT_SHARED.0;
    BOTHRESH: IA_BACKOUT_THRESHOLD, LOCAL, Admin, COUNT;
    BOQNAME: CA_BACKOUT_REQ_Q_NAME, LOCAL, Admin, Name;
    HARDENBO: IA_HARDEN_GET_BACKOUT, LOCAL, Admin, Switch(&[
        ("HARDENBO", BackoutHardening::BACKOUT_HARDENED.0),
        ("NOHARDENBO", BackoutHardening::BACKOUT_NOT_HARDENED.0),
    ]), BackoutHardening::BACKOUT_HARDENED.0;
    RETINTVL: IA_RETENTION_INTERVAL, LOCAL, Admin, COUNT, MOST;
    NPMCLASS: IA_NPM_CLASS, LOCAL, Admin, Choice(&[("NORMAL", NonPersistentClass::CLASS_NORMAL.0)]);
    DISTL: IA_DIST_LISTS, LOCAL, Set(Reason::SELECTOR_ERROR), Choice(&[
        ("NO", DistLists::NOT_SUPPORTED.0),
        ("YES", DistLists::SUPPORTED.0),
    ]);
    TRIGGER: IA_TRIGGER_CONTROL, LOCAL, Set(Reason::TRIGGER_CONTROL_ERROR), Switch(&[
        ("NOTRIGGER", TriggerControl::OFF.0),
        ("TRIGGER", TriggerControl::ON.0),
    ]);
    TRIGTYPE: IA_TRIGGER_TYPE, LOCAL, Set(Reason::TRIGGER_TYPE_ERROR), Choice(&[
        ("NONE", TriggerType::NONE.0),
        ("FIRST", TriggerType::FIRST.0),
        ("EVERY", TriggerType::EVERY.0),
        ("DEPTH", TriggerType::DEPTH.0),
    ]), TriggerType::FIRST.0;
    TRIGDPTH: IA_TRIGGER_DEPTH, LOCAL, Set(Reason::TRIGGER_DEPTH_ERROR), Range(1, MOST), 1;
    TRIGMPRI: IA_TRIGGER_MSG_PRIORITY, LOCAL, Set(Reason::TRIGGER_MSG_PRIORITY_ERR), PRIORITY;
    TRIGDATA: CA_TRIGGER_DATA, LOCAL, Set(Reason::CHAR_ATTRS_ERROR), WIDE;
    INITQ: CA_INITIATION_Q_NAME, LOCAL, Admin, Name;
    PROCESS: CA_PROCESS_NAME, LOCAL, Admin, Name;
    QDEPTHHI: IA_Q_DEPTH_HIGH_LIMIT, LOCAL, Admin, Range(0, 100), 80;
    QDEPTHLO: IA_Q_DEPTH_LOW_LIMIT, LOCAL, Admin, Range(0, 100), 20;
    QDPHIEV: IA_Q_DEPTH_HIGH_EVENT, LOCAL, Admin, NO_EVENTS;
    QDPLOEV: IA_Q_DEPTH_LOW_EVENT, LOCAL, Admin, NO_EVENTS;
    QDPMAXEV: IA_Q_DEPTH_MAX_EVENT, LOCAL, Admin, NO_EVENTS;
    QSVCINT: IA_Q_SERVICE_INTERVAL, LOCAL, Admin, COUNT, MOST;
    QSVCIEV: IA_Q_SERVICE_INTERVAL_EVENT, LOCAL, Admin,
        Choice(&[("NONE", ServiceIntervalEvent::NONE.0)]);
    CRDATE: CA_CREATION_DATE, DATED, ReadOnly, WIDE;
    CRTIME: CA_CREATION_TIME, DATED, ReadOnly, WIDE;
    DEFTYPE: IA_DEFINITION_TYPE, &[LocalQueue], ReadOnly, Choice(&[
        ("PREDEFINED", DefinitionType::PREDEFINED.0),
        ("PERMDYN", DefinitionType::PERMANENT_DYNAMIC.0),
        ("TEMPDYN", DefinitionType::TEMPORARY_DYNAMIC.0),
    ]), DefinitionType::PREDEFINED.0;
    MODEL_DEFTYPE as "DEFTYPE": IA_DEFINITION_TYPE, &[ModelQueue], Admin, Choice(&[
        ("PERMDYN", DefinitionType::PERMANENT_DYNAMIC.0),
        ("TEMPDYN", DefinitionType::TEMPORARY_DYNAMIC.0),
    ]), DefinitionType::TEMPORARY_DYNAMIC.0;
    CURDEPTH: IA_CURRENT_Q_DEPTH, &[LocalQueue], ReadOnly, COUNT;
    IPPROCS: IA_OPEN_INPUT_COUNT, &[LocalQueue], ReadOnly, COUNT;
    OPPROCS: IA_OPEN_OUTPUT_COUNT, &[LocalQueue], ReadOnly, COUNT;

    TARGET: CA_BASE_Q_NAME, &[AliasQueue], Admin, Name;
    TARGTYPE: IA_BASE_TYPE, &[AliasQueue], Admin, Choice(&[("QUEUE", ObjectType::Q.0)]),
        ObjectType::Q.0;

    RNAME: CA_REMOTE_Q_NAME, &[RemoteQueue], Admin, Name;
    RQMNAME: CA_REMOTE_Q_MGR_NAME, &[RemoteQueue], Admin, Name;
    XMITQ: CA_XMIT_Q_NAME, &[RemoteQueue], Admin, Name;

    PROCESS_NAME as "PROCESS": CA_PROCESS_NAME, &[Process], ReadOnly, Name;
    PROCESS_DESCR as "DESCR": CA_PROCESS_DESC, &[Process], Admin, WIDE;
    APPLTYPE: IA_APPL_TYPE, &[Process], Admin, COUNT, ApplType::UNIX.0;
    APPLICID: CA_APPL_ID, &[Process], Admin, WIDE;
    ENVRDATA: CA_ENV_DATA, &[Process], Admin, WIDE;
    USERDATA: CA_USER_DATA, &[Process], Admin, WIDE;

    NAMELIST: CA_NAMELIST_NAME, &[Namelist], ReadOnly, Name;
    NAMELIST_DESCR as "DESCR": CA_NAMELIST_DESC, &[Namelist], Admin, WIDE;
    NAMES: CA_NAMES, &[Namelist], Admin, Names;
    NAMCOUNT: IA_NAME_COUNT, &[Namelist], ReadOnly, COUNT;

    QMNAME: CA_Q_MGR_NAME, QMGR, ReadOnly, Name;
    QMID: CA_Q_MGR_IDENTIFIER, QMGR, ReadOnly, WIDE;
    QMGR_DESCR as "DESCR": CA_Q_MGR_DESC, QMGR, Admin, WIDE;
    QMGR_MAXMSGL as "MAXMSGL": IA_MAX_MSG_LENGTH, QMGR, Admin, Range(32_768, LONGEST), USUAL_LENGTH;
    DEADQ: CA_DEAD_LETTER_Q_NAME, QMGR, Admin, Name;
    DEFXMITQ: CA_DEF_XMIT_Q_NAME, QMGR, Admin, Name;
    MAXHANDS: IA_MAX_HANDLES, QMGR, Admin, COUNT, 256;
    MAXUMSGS: IA_MAX_UNCOMMITTED_MSGS, QMGR, Admin, Range(1, MOST), 10_000;
    TRIGINT: IA_TRIGGER_INTERVAL, QMGR, Admin, COUNT, MOST;
    COMMANDQ: CA_COMMAND_INPUT_Q_NAME, QMGR, ReadOnly, Name;
    CCSID: IA_CODED_CHAR_SET_ID, QMGR, ReadOnly, COUNT, Ccsid::LATIN_1.0;
    CMDLEVEL: IA_COMMAND_LEVEL, QMGR, ReadOnly, COUNT, CommandLevel::LEVEL_940.0;
    VERSION: CA_VERSION, QMGR, ReadOnly, WIDE;
    MAXPRTY: IA_MAX_PRIORITY, QMGR, ReadOnly, PRIORITY, MAX_PRIORITY;
    MAXPROPL: IA_MAX_PROPERTIES_LENGTH, QMGR, ReadOnly,
        Choice(&[("NOLIMIT", PropertyControl::UNRESTRICTED_LENGTH.0)]),
        PropertyControl::UNRESTRICTED_LENGTH.0;
    PLATFORM: IA_PLATFORM, QMGR, ReadOnly, Choice(&[("UNIX", Platform::UNIX.0)]), Platform::UNIX.0;
    SYNCPT: IA_SYNCPOINT, QMGR, ReadOnly, Switch(&[("SYNCPT", SyncpointSupport::AVAILABLE.0)]),
        SyncpointSupport::AVAILABLE.0;
    QMGR_DISTL as "DISTL": IA_DIST_LISTS, QMGR, ReadOnly,
        Choice(&[("YES", DistLists::SUPPORTED.0)]), DistLists::SUPPORTED.0;
    ADVCAP: IA_ADVANCED_CAPABILITY, QMGR, ReadOnly, Choice(&[("DISABLED", 0)]);
    REPOS: CA_REPOSITORY_NAME, QMGR, ReadOnly, Name;
    REPOSNL: CA_REPOSITORY_NAMELIST, QMGR, ReadOnly, Name;
    AUTHOREV: IA_AUTHORITY_EVENT, QMGR, Admin, NO_EVENTS;
    INHIBTEV: IA_INHIBIT_EVENT, QMGR, Admin, NO_EVENTS;
    LOCALEV: IA_LOCAL_EVENT, QMGR, Admin, NO_EVENTS;
    REMOTEEV: IA_REMOTE_EVENT, QMGR, Admin, NO_EVENTS;
    PERFMEV: IA_PERFORMANCE_EVENT, QMGR, Admin, NO_EVENTS;
    STRSTPEV: IA_START_STOP_EVENT, QMGR, Admin, NO_EVENTS;

    ALTDATE: CA_ALTERATION_DATE, Kind::ALL, ReadOnly, WIDE;
    ALTTIME: CA_ALTERATION_TIME, Kind::ALL, ReadOnly, WIDE;
} ParameterId {
    CHANNEL: CACH_CHANNEL_NAME, &[Channel], ReadOnly, Text(size_of::<ChannelName>());
    CHANNEL_DESCR as "DESCR": CACH_DESC, &[Channel], Admin, Text(64);
    CHLTYPE: IACH_CHANNEL_TYPE, &[Channel], Admin, Choice(&[("SVRCONN", 7)]), 7;
    TRPTYPE: IACH_XMIT_PROTOCOL_TYPE, &[Channel], Admin, Choice(&[("TCP", 2)]), 2;
    CHANNEL_MAXMSGL as "MAXMSGL": IACH_MAX_MSG_LENGTH, &[Channel], Admin, Range(0, LONGEST),
        USUAL_LENGTH;
    SHARECNV: IACH_SHARING_CONVERSATIONS, &[Channel], Admin, COUNT, 10;
    HBINT: IACH_HB_INTERVAL, &[Channel], Admin, Range(0, 999_999), 300;
    MAXINST: IACH_MAX_INSTANCES, &[Channel], Admin, COUNT, MOST;
    MAXINSTC: IACH_MAX_INSTS_PER_CLIENT, &[Channel], Admin, COUNT, MOST;
    MCAUSER: CACH_MCA_USER_ID, &[Channel], Admin, Text(size_of::<UserName>());
    SSLCIPH: CACH_SSL_CIPHER_SPEC, &[Channel], Admin, Text(32);
    SSLCAUTH: IACH_SSL_CLIENT_AUTH, &[Channel], Admin, Choice(&[("REQUIRED", 0), ("OPTIONAL", CERTIFICATE_OPTIONAL)]);
    SSLPEER: CACH_SSL_PEER_NAME, &[Channel], Admin, Text(1024);
} }
