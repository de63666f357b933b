//! The options of the calls, and the flags of a message.

flags! {
    /// Options of MQOPEN.
    pub struct OpenOptions(i32): "MQOO_" {
        BIND_AS_Q_DEF = 0x0,
        READ_AHEAD_AS_Q_DEF = 0x0,
        INPUT_AS_Q_DEF = 0x1,
        INPUT_SHARED = 0x2,
        INPUT_EXCLUSIVE = 0x4,
        BROWSE = 0x8,
        OUTPUT = 0x10,
        INQUIRE = 0x20,
        SET = 0x40,
        SAVE_ALL_CONTEXT = 0x80,
        PASS_IDENTITY_CONTEXT = 0x100,
        PASS_ALL_CONTEXT = 0x200,
        SET_IDENTITY_CONTEXT = 0x400,
        SET_ALL_CONTEXT = 0x800,
        ALTERNATE_USER_AUTHORITY = 0x1000,
        FAIL_IF_QUIESCING = 0x2000,
        BIND_ON_OPEN = 0x4000,
        BIND_NOT_FIXED = 0x8000,
        RESOLVE_NAMES = 0x10000,
        CO_OP = 0x20000,
        RESOLVE_LOCAL_Q = 0x40000,
        RESOLVE_LOCAL_TOPIC = 0x40000,
        NO_READ_AHEAD = 0x80000,
        READ_AHEAD = 0x100000,
        NO_MULTICAST = 0x200000,
        BIND_ON_GROUP = 0x400000,
    }

    /// Options of MQCLOSE.
    pub struct CloseOptions(i32): "MQCO_" {
        IMMEDIATE = 0x0,
        NONE = 0x0,
        DELETE = 0x1,
        DELETE_PURGE = 0x2,
        KEEP_SUB = 0x4,
        REMOVE_SUB = 0x8,
        QUIESCE = 0x20,
    }

    /// Options of MQPUT and MQPUT1.
    pub struct PutOptions(i32): "MQPMO_" {
        RESPONSE_AS_Q_DEF = 0x0,
        RESPONSE_AS_TOPIC_DEF = 0x0,
        NONE = 0x0,
        SYNCPOINT = 0x2,
        NO_SYNCPOINT = 0x4,
        DEFAULT_CONTEXT = 0x20,
        NEW_MSG_ID = 0x40,
        NEW_CORREL_ID = 0x80,
        PASS_IDENTITY_CONTEXT = 0x100,
        PASS_ALL_CONTEXT = 0x200,
        SET_IDENTITY_CONTEXT = 0x400,
        SET_ALL_CONTEXT = 0x800,
        ALTERNATE_USER_AUTHORITY = 0x1000,
        FAIL_IF_QUIESCING = 0x2000,
        NO_CONTEXT = 0x4000,
        LOGICAL_ORDER = 0x8000,
        ASYNC_RESPONSE = 0x10000,
        SYNC_RESPONSE = 0x20000,
        RESOLVE_LOCAL_Q = 0x40000,
        WARN_IF_NO_SUBS_MATCHED = 0x80000,
        RETAIN = 0x200000,
        MD_FOR_OUTPUT_ONLY = 0x800000,
        SCOPE_QMGR = 0x4000000,
        SUPPRESS_REPLYTO = 0x8000000,
        NOT_OWN_SUBS = 0x10000000,
        PUB_OPTIONS_MASK = 0x200000,
    }

    /// Options of MQGET.
    pub struct GetOptions(i32): "MQGMO_" {
        NO_WAIT = 0x0,
        PROPERTIES_AS_Q_DEF = 0x0,
        NONE = 0x0,
        WAIT = 0x1,
        SYNCPOINT = 0x2,
        NO_SYNCPOINT = 0x4,
        SET_SIGNAL = 0x8,
        BROWSE_FIRST = 0x10,
        BROWSE_NEXT = 0x20,
        ACCEPT_TRUNCATED_MSG = 0x40,
        MARK_SKIP_BACKOUT = 0x80,
        MSG_UNDER_CURSOR = 0x100,
        LOCK = 0x200,
        UNLOCK = 0x400,
        BROWSE_MSG_UNDER_CURSOR = 0x800,
        SYNCPOINT_IF_PERSISTENT = 0x1000,
        FAIL_IF_QUIESCING = 0x2000,
        CONVERT = 0x4000,
        LOGICAL_ORDER = 0x8000,
        COMPLETE_MSG = 0x10000,
        ALL_MSGS_AVAILABLE = 0x20000,
        ALL_SEGMENTS_AVAILABLE = 0x40000,
        MARK_BROWSE_HANDLE = 0x100000,
        MARK_BROWSE_CO_OP = 0x200000,
        UNMARK_BROWSE_CO_OP = 0x400000,
        UNMARK_BROWSE_HANDLE = 0x800000,
        UNMARKED_BROWSE_MSG = 0x1000000,
        PROPERTIES_FORCE_MQRFH2 = 0x2000000,
        NO_PROPERTIES = 0x4000000,
        PROPERTIES_IN_HANDLE = 0x8000000,
        PROPERTIES_COMPATIBILITY = 0x10000000,
        BROWSE_HANDLE = 0x1100010,
        BROWSE_CO_OP = 0x1200010,
    }

    /// Which fields of the descriptor select the message to get.
    pub struct MatchOptions(i32): "MQMO_" {
        NONE = 0x0,
        MATCH_MSG_ID = 0x1,
        MATCH_CORREL_ID = 0x2,
        MATCH_GROUP_ID = 0x4,
        MATCH_MSG_SEQ_NUMBER = 0x8,
        MATCH_OFFSET = 0x10,
        MATCH_MSG_TOKEN = 0x20,
    }

    /// Options of MQCONNX.
    pub struct ConnectOptions(i32): "MQCNO_" {
        STANDARD_BINDING = 0x0,
        RECONNECT_AS_DEF = 0x0,
        NONE = 0x0,
        FASTPATH_BINDING = 0x1,
        SERIALIZE_CONN_TAG_Q_MGR = 0x2,
        SERIALIZE_CONN_TAG_QSG = 0x4,
        RESTRICT_CONN_TAG_Q_MGR = 0x8,
        RESTRICT_CONN_TAG_QSG = 0x10,
        HANDLE_SHARE_NONE = 0x20,
        HANDLE_SHARE_BLOCK = 0x40,
        HANDLE_SHARE_NO_BLOCK = 0x80,
        SHARED_BINDING = 0x100,
        ISOLATED_BINDING = 0x200,
        LOCAL_BINDING = 0x400,
        CLIENT_BINDING = 0x800,
        ACCOUNTING_MQI_ENABLED = 0x1000,
        ACCOUNTING_MQI_DISABLED = 0x2000,
        ACCOUNTING_Q_ENABLED = 0x4000,
        ACCOUNTING_Q_DISABLED = 0x8000,
        NO_CONV_SHARING = 0x10000,
        ALL_CONVS_SHARE = 0x40000,
        CD_FOR_OUTPUT_ONLY = 0x80000,
        USE_CD_SELECTION = 0x100000,
        GENERATE_CONN_TAG = 0x200000,
        RECONNECT = 0x1000000,
        RECONNECT_DISABLED = 0x2000000,
        RECONNECT_Q_MGR = 0x4000000,
        ACTIVITY_TRACE_ENABLED = 0x8000000,
        ACTIVITY_TRACE_DISABLED = 0x10000000,
    }

    /// Which reports the sender of a message wants, and how their ids are set.
    pub struct Report(i32): "MQRO_" {
        NEW_MSG_ID = 0x0,
        COPY_MSG_ID_TO_CORREL_ID = 0x0,
        DEAD_LETTER_Q = 0x0,
        NONE = 0x0,
        PAN = 0x1,
        NAN = 0x2,
        ACTIVITY = 0x4,
        PASS_CORREL_ID = 0x40,
        PASS_MSG_ID = 0x80,
        COA = 0x100,
        COD = 0x800,
        PASS_DISCARD_AND_EXPIRY = 0x4000,
        EXPIRATION = 0x200000,
        EXCEPTION = 0x1000000,
        DISCARD_MSG = 0x8000000,
        ACCEPT_UNSUP_MASK = -0x101fff01,
        COA_WITH_DATA = 0x300,
        COA_WITH_FULL_DATA = 0x700,
        COD_WITH_DATA = 0x1800,
        COD_WITH_FULL_DATA = 0x3800,
        ACCEPT_UNSUP_IF_XMIT_MASK = 0x3ff00,
        EXPIRATION_WITH_DATA = 0x600000,
        EXPIRATION_WITH_FULL_DATA = 0xe00000,
        EXCEPTION_WITH_DATA = 0x3000000,
        EXCEPTION_WITH_FULL_DATA = 0x7000000,
        REJECT_UNSUP_MASK = 0x101c0000,
    }

    /// A message's place in a group or among segments.
    pub struct MessageFlags(i32): "MQMF_" {
        ACCEPT_UNSUP_MASK = -0x100000,
        SEGMENTATION_INHIBITED = 0x0,
        NONE = 0x0,
        SEGMENTATION_ALLOWED = 0x1,
        SEGMENT = 0x2,
        LAST_SEGMENT = 0x4,
        MSG_IN_GROUP = 0x8,
        LAST_MSG_IN_GROUP = 0x10,
        REJECT_UNSUP_MASK = 0xfff,
        ACCEPT_UNSUP_IF_XMIT_MASK = 0xff000,
    }
}

impl GetOptions {
    /// The options with any of which a get removes no message.
    pub const LEAVES_MESSAGE: Self = Self::BROWSE_FIRST
        .union(Self::BROWSE_NEXT)
        .union(Self::BROWSE_MSG_UNDER_CURSOR)
        .union(Self::UNLOCK);
}
