//! What IBM's MQSC has and this queue manager has not. Knowing it tells a mistake, which is an
//! error, from a feature that is only reported.

use super::syntax::Word;
use crate::objects::Kind;

const VERBS: &str = "ALTER CLEAR DEFINE DELETE DISPLAY MOVE PING PURGE REFRESH RESET RESOLVE \
    RESUME SET START STOP SUSPEND";

const OBJECTS: &str = "APSTATUS AUTHINFO AUTHREC AUTHSERV BUFFPOOL CFSTRUCT CHANNEL CHINIT CHLAUTH \
    CHS CHSTATUS CLUSQMGR CLUSTER CMDSERV COMMINFO CONN ENTAUTH LISTENER LOG LSSTATUS POLICY PSID \
    PUBSUB QCLUSTER QMGR QMSTATUS QSTATS SBSTATUS SECURITY SERVICE STGCLASS SUB SVSTATUS TCLUSTER \
    TOPIC TOPICSTR TPSTATUS";

const CHANNEL_TYPES: &str = "AMQP CLNTCONN CLUSRCVR CLUSSDR MQTT RCVR RQSTR SDR SVR";

const ANY_OBJECT: &str = "ALTDATE ALTTIME CMDSCOPE CUSTOM FORCE QSGDISP";

const QUEUE: &str = "CLUSNL CLUSTER CLWLPRTY CLWLRANK OTELPCTL OTELTRAC CAPEXPRY";

const LOCAL_QUEUE: &str = "ACCTQ CFSTRUCT CLCHNAME CLWLUSEQ IMGRCOVQ INDXTYPE MAXFSIZE MONQ STATQ \
    STGCLASS STREAMQ STRMQOS";

const CHANNEL: &str = "CERTLABL COMPHDR COMPMSG DEFCDISP DISCINT KAINT MONCHL PUTAUT RCVDATA \
    SCYDATA SENDDATA SSLQS SSLQSR";

const QUEUE_MANAGER: &str = "ACCTCONO ACCTINT ACCTMQI ACCTQ ACTIVREC ACTVCONO ACTVTRC AUTHEVSC \
    CCSID CERTLABL CHAD CHADEV CHADEXIT CHLEV CLWLDATA CLWLEXIT CLWLLEN CLWLMRUC CLWLUSEQ CMDEV \
    CONFIGEV DEFCLXQ EXPRYINT IMGINTVL IMGLOGLN IMGRCOVO IMGRCOVQ IMGSCHED INITKEY IPADDRV \
    KEYRPWD LOGGEREV MARKINT MAXPROPL MONACLS MONCHL MONQ OTELPCTL OTELTRAC PARENT PSCLUS PSMODE \
    PSNPMSG PSNPRES PSRTYCNT PSSYNCPT REPOS REPOSNL REVDNS ROUTEREC SCHINIT SSLCRYP SSLEV SSLKEYR \
    SSLRKEYC STATACLS STATCHL STATINT STATMQI STATQ TREELIFE";

/// Attributes that keep someone out, unless they have this value.
const GUARDS: &[(Kind, &str, &str)] = &[
    (Kind::Channel, "RCVEXIT", ""),
    (Kind::Channel, "SCYEXIT", ""),
    (Kind::Channel, "SENDEXIT", ""),
    (Kind::QueueManager, "CERTVPOL", "ANY"),
    (Kind::QueueManager, "SCMDSERV", "QMGR"),
    (Kind::QueueManager, "SSLCRLNL", ""),
    (Kind::QueueManager, "SSLFIPS", "NO"),
    (Kind::QueueManager, "SUITEB", "NONE"),
];

/// Values that attributes of ours cannot take.
const VALUES: &[(&str, &str)] = &[
    ("AUTHOREV INHIBTEV LOCALEV PERFMEV REMOTEEV STRSTPEV QDPHIEV QDPLOEV QDPMAXEV", "ENABLED"),
    ("QSVCIEV", "HIGH OK"),
    ("NPMCLASS", "HIGH"),
    ("SCOPE", "CELL"),
    ("DEFTYPE", "SHAREDYN"),
    ("TRPTYPE", "LU62 NETBIOS SPX"),
];

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|entry| entry == word)
}

pub(super) fn is_verb(word: &Word) -> bool {
    has(VERBS, &word.keyword)
}

pub(super) fn is_object(word: &Word) -> bool {
    has(OBJECTS, &word.keyword)
}

pub(super) fn is_channel_type(word: &Word) -> bool {
    word.value().is_ok_and(|value| has(CHANNEL_TYPES, value))
}

/// Whether it is an attribute, or a value of one, that IBM has for this kind and we have not.
pub(super) fn is_attribute(kind: Kind, word: &Word) -> bool {
    let lists: &[&str] = match kind {
        Kind::QueueManager => &[QUEUE_MANAGER],
        Kind::LocalQueue | Kind::ModelQueue => &[QUEUE, LOCAL_QUEUE],
        Kind::AliasQueue | Kind::RemoteQueue => &[QUEUE],
        Kind::Process => &[],
        Kind::Namelist => &["NLTYPE"],
        Kind::Channel => &[CHANNEL],
    };
    let is_value = |(keywords, values): &(&str, &str)| {
        has(keywords, &word.keyword) && word.value().is_ok_and(|value| has(values, value))
    };
    lists.iter().chain([&ANY_OBJECT]).any(|list| has(list, &word.keyword))
        || open_value(kind, word).is_some()
        || (VALUES.iter().any(is_value) && kind.attributes().any(|a| a.keyword == word.keyword))
}

/// Whether it would have kept someone out.
pub(super) fn is_guard(kind: Kind, word: &Word) -> bool {
    open_value(kind, word).is_some_and(|open| !word.has_value(&[open]))
}

fn open_value(kind: Kind, word: &Word) -> Option<&'static str> {
    GUARDS.iter().find(|guard| guard.0 == kind && guard.1 == word.keyword).map(|guard| guard.2)
}
