//! The values of the coded attributes of queues, processes, namelists and queue managers.

codes! {
    /// The kind of a queue.
    pub struct QueueType(i32): "MQQT_" {
        LOCAL = 1,
        MODEL = 2,
        ALIAS = 3,
        REMOTE = 6,
        CLUSTER = 7,
        ALL = 1001,
    }

    /// How a queue came to exist.
    pub struct DefinitionType(i32): "MQQDT_" {
        PREDEFINED = 1,
        PERMANENT_DYNAMIC = 2,
        TEMPORARY_DYNAMIC = 3,
        SHARED_DYNAMIC = 4,
    }

    /// Whether a queue allows gets.
    pub struct InhibitGet(i32): "MQQA_" {
        GET_ALLOWED = 0,
        GET_INHIBITED = 1,
    }

    /// Whether a queue allows puts.
    pub struct InhibitPut(i32): "MQQA_" {
        PUT_ALLOWED = 0,
        PUT_INHIBITED = 1,
    }

    /// Whether several handles may have a queue open for input.
    pub struct Shareability(i32): "MQQA_" {
        NOT_SHAREABLE = 0,
        SHAREABLE = 1,
    }

    /// Whether backout counts survive a restart.
    pub struct BackoutHardening(i32): "MQQA_" {
        BACKOUT_NOT_HARDENED = 0,
        BACKOUT_HARDENED = 1,
    }

    /// Whether a local queue feeds a channel.
    pub struct Usage(i32): "MQUS_" {
        NORMAL = 0,
        TRANSMISSION = 1,
    }

    /// Which arrivals cause a trigger message.
    pub struct TriggerType(i32): "MQTT_" {
        NONE = 0,
        FIRST = 1,
        EVERY = 2,
        DEPTH = 3,
    }

    /// Whether a queue causes trigger messages.
    pub struct TriggerControl(i32): "MQTC_" {
        OFF = 0,
        ON = 1,
    }

    /// The order in which a queue hands out messages.
    pub struct DeliverySequence(i32): "MQMDS_" {
        PRIORITY = 0,
        FIFO = 1,
    }

    /// How a get that states no preference receives message properties.
    pub struct PropertyControl(i32): "MQPROP_" {
        UNRESTRICTED_LENGTH = -1,
        COMPATIBILITY = 0,
        NONE = 1,
        ALL = 2,
        FORCE_MQRFH2 = 3,
        V6COMPAT = 4,
    }

    /// The system that a queue manager runs on.
    pub struct Platform(i32): "MQPL_" {
        MVS = 1,
        OS390 = 1,
        ZOS = 1,
        OS2 = 2,
        AIX = 3,
        UNIX = 3,
        OS400 = 4,
        WINDOWS = 5,
        WINDOWS_NT = 11,
        VMS = 12,
        NSK = 13,
        NSS = 13,
        OPEN_TP1 = 15,
        VM = 18,
        TPF = 23,
        VSE = 27,
        APPLIANCE = 28,
    }

    /// Whether a queue manager has units of work.
    pub struct SyncpointSupport(i32): "MQSP_" {
        NOT_AVAILABLE = 0,
        AVAILABLE = 1,
    }

    /// Whether distribution lists can be used.
    pub struct DistLists(i32): "MQDL_" {
        NOT_SUPPORTED = 0,
        SUPPORTED = 1,
    }

    /// What the names in a namelist stand for.
    pub struct NamelistType(i32): "MQNT_" {
        NONE = 0,
        Q = 1,
        CLUSTER = 2,
        AUTH_INFO = 4,
        ALL = 1001,
    }

    /// Whether a kind of event is reported.
    pub struct EventControl(i32): "MQEVR_" {
        DISABLED = 0,
        ENABLED = 1,
        EXCEPTION = 2,
        NO_DISPLAY = 3,
        API_ONLY = 4,
        ADMIN_ONLY = 5,
        USER_ONLY = 6,
    }

    /// Which service interval event a queue reports.
    pub struct ServiceIntervalEvent(i32): "MQQSIE_" {
        NONE = 0,
        HIGH = 1,
        OK = 2,
    }

    /// When a cluster queue is chosen for a handle.
    pub struct DefaultBind(i32): "MQBND_" {
        BIND_ON_OPEN = 0,
        BIND_NOT_FIXED = 1,
        BIND_ON_GROUP = 2,
    }

    /// The field by which a z/OS queue is indexed.
    pub struct IndexType(i32): "MQIT_" {
        NONE = 0,
        MSG_ID = 1,
        CORREL_ID = 2,
        MSG_TOKEN = 4,
        GROUP_ID = 5,
    }

    /// Whether non-persistent messages outlive an orderly restart.
    pub struct NonPersistentClass(i32): "MQNPM_" {
        CLASS_NORMAL = 0,
        CLASS_HIGH = 10,
    }

    /// Whether a put waits for its result by default.
    pub struct PutResponse(i32): "MQPRT_" {
        RESPONSE_AS_PARENT = 0,
        SYNC_RESPONSE = 1,
        ASYNC_RESPONSE = 2,
    }

    /// Whether messages are sent to a client before it asks.
    pub struct ReadAhead(i32): "MQREADA_" {
        NO = 0,
        YES = 1,
        DISABLED = 2,
        INHIBITED = 3,
        BACKLOG = 4,
    }

    /// Whether channels are defined on demand.
    pub struct ChannelAutoDefinition(i32): "MQCHAD_" {
        DISABLED = 0,
        ENABLED = 1,
    }

    /// What MQINQ gives for an integer attribute that has no value.
    pub struct NoValue(i32): "MQIAV_" {
        UNDEFINED = -2,
        NOT_APPLICABLE = -1,
    }

    /// The release whose commands a queue manager understands.
    pub struct CommandLevel(i32): "MQCMDL_" {
        LEVEL_1 = 100,
        LEVEL_101 = 101,
        LEVEL_110 = 110,
        LEVEL_114 = 114,
        LEVEL_120 = 120,
        LEVEL_200 = 200,
        LEVEL_201 = 201,
        LEVEL_210 = 210,
        LEVEL_211 = 211,
        LEVEL_220 = 220,
        LEVEL_221 = 221,
        LEVEL_230 = 230,
        LEVEL_320 = 320,
        LEVEL_420 = 420,
        LEVEL_500 = 500,
        LEVEL_510 = 510,
        LEVEL_520 = 520,
        LEVEL_530 = 530,
        LEVEL_531 = 531,
        LEVEL_600 = 600,
        LEVEL_700 = 700,
        LEVEL_701 = 701,
        LEVEL_710 = 710,
        LEVEL_711 = 711,
        LEVEL_750 = 750,
        LEVEL_800 = 800,
        LEVEL_801 = 801,
        LEVEL_802 = 802,
        LEVEL_900 = 900,
        LEVEL_901 = 901,
        LEVEL_902 = 902,
        LEVEL_903 = 903,
        LEVEL_904 = 904,
        LEVEL_905 = 905,
        LEVEL_910 = 910,
        LEVEL_911 = 911,
        LEVEL_912 = 912,
        LEVEL_913 = 913,
        LEVEL_914 = 914,
        LEVEL_915 = 915,
        LEVEL_920 = 920,
        LEVEL_921 = 921,
        LEVEL_922 = 922,
        LEVEL_923 = 923,
        LEVEL_924 = 924,
        LEVEL_925 = 925,
        LEVEL_930 = 930,
        LEVEL_931 = 931,
        LEVEL_932 = 932,
        LEVEL_933 = 933,
        LEVEL_934 = 934,
        LEVEL_935 = 935,
        LEVEL_940 = 940,
        LEVEL_941 = 941,
        LEVEL_942 = 942,
        LEVEL_943 = 943,
        LEVEL_944 = 944,
        LEVEL_945 = 945,
        LEVEL_1000 = 1000,
        LEVEL_1001 = 1001,
        CURRENT_LEVEL = 1001,
    }

    /// Whether a queue is known beyond its queue manager.
    pub struct Scope(i32): "MQSCO_" {
        Q_MGR = 1,
        CELL = 2,
    }
}
