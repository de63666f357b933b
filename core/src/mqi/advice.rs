//! What each reason code means, in plain words. A program that never asks carries none of the text.

use super::Reason;

/// Two sentences about a reason code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Advice {
    /// What happened.
    pub explanation: &'static str,
    /// What to try.
    pub cure: &'static str,
}

macro_rules! advice {
    ($($($reason:ident)|+: $explanation:literal $cure:literal,)*) => {
        impl Reason {
            /// What happened and what to try; `None` for a code that a client seldom meets.
            pub fn advice(self) -> Option<Advice> {
                match self {
                    $($(Self::$reason)|+ => Some(Advice { explanation: $explanation, cure: $cure }),)*
                    _ => None,
                }
            }
        }
    };
}

advice! {
    NONE: "The call succeeded."
        "Nothing needs doing.",

    // Connecting
    HOST_NOT_AVAILABLE: "No connection could be made to the server's address."
        "Check the host and port, that a listener runs there, and that no firewall is in the way.",
    Q_MGR_NOT_AVAILABLE: "The queue manager is not taking connections."
        "Check that it is running, and that its address and channel are right.",
    Q_MGR_NAME_ERROR: "The server is not the queue manager that was asked for."
        "Check the name and its letter case, or leave it blank to accept whichever answers.",
    UNKNOWN_CHANNEL_NAME: "The queue manager has no server-connection channel of this name."
        "Check the channel's name and its letter case.",
    CHANNEL_NOT_AVAILABLE: "The channel is stopped, or has all the connections that it allows."
        "Ask the administrator to start it, or to raise MAXINST and MAXINSTC.",
    CHANNEL_CONFIG_ERROR: "The two ends of the channel could not agree on their settings."
        "Compare the channel's type, TLS setting, exits and character set on both sides.",
    CHANNEL_BLOCKED | CHANNEL_BLOCKED_WARNING:
        "A channel authentication rule matches this connection and blocks it."
        "Ask the administrator to look at the CHLAUTH rules for this address and user.",
    CD_ERROR | CLIENT_CONN_ERROR: "The definition of the client channel is not valid."
        "Check its channel name, connection name and version.",
    CCDT_URL_ERROR: "The channel definition table could not be read."
        "Check its location and that it is a JSON table.",
    NOT_AUTHORIZED: "The user may not do this, or the password is wrong."
        "Check the user and password; the queue manager's error log names the missing authority.",
    CONNECTION_NOT_AUTHORIZED: "This system may not connect to the queue manager."
        "Ask the administrator for connect authority.",
    SECURITY_ERROR: "The queue manager's security check could not be carried out."
        "Look in the queue manager's error log, and check its user directory.",
    PASSWORD_PROTECTION_ERROR:
        "The password would have crossed the network without the required protection."
        "Use TLS on the channel.",
    CSP_ERROR: "The security parameters are not valid."
        "Check their version, the kind of authentication, and the lengths of the user and password.",
    USER_ID_NOT_AVAILABLE: "The user of this program could not be found out."
        "Name a user when connecting.",
    SSL_INITIALIZATION_ERROR: "The TLS session could not be set up."
        "Check that the channel uses TLS, the cipher, and that each side trusts the other's certificate.",
    JSSE_ERROR: "The client's TLS does not suit the channel."
        "Compare the channel's SSLCIPH and SSLPEER with the client's cipher spec and certificate.",
    CLIENT_EXIT_LOAD_ERROR: "The settings name an exit, which cannot be loaded."
        "Remove it, or use a channel that needs none: mqlet runs no exits.",
    READ_AHEAD_MSGS: "The client holds messages that the program has not taken."
        "Get them before closing.",
    KEY_REPOSITORY_ERROR: "The certificates or the private key could not be read."
        "Check the files' paths, permissions and format.",
    SSL_PEER_NAME_MISMATCH: "The server's certificate does not carry the expected name."
        "Connect by a name that is in the certificate, or correct the expected peer name.",
    SSL_PEER_NAME_ERROR: "The expected peer name is not a valid distinguished name."
        "Write it as attributes with commas between, such as CN=qm1,O=Example.",
    SSL_CERTIFICATE_REVOKED: "A certificate has been revoked."
        "Have a new one issued.",
    UNSUPPORTED_CIPHER_SUITE: "The cipher is unknown or is not offered."
        "Use a TLS 1.3 or ECDHE cipher on the channel, or ANY_TLS12_OR_HIGHER.",
    SSL_CONFIG_ERROR | SCO_ERROR: "The TLS settings are not valid."
        "Check each of them against the channel's definition.",
    SSL_NOT_ALLOWED: "TLS was asked for where it cannot be used."
        "Use a build and a transport that have TLS.",
    ALREADY_CONNECTED: "This thread already has a connection to the queue manager."
        "Use the handle that was returned.",
    ANOTHER_Q_MGR_CONNECTED: "This thread is connected to a different queue manager."
        "Disconnect first, or connect from another thread.",
    MAX_CONNS_LIMIT_REACHED: "The queue manager has all the connections that it allows."
        "Close connections that are idle, or have the limit raised.",
    CONN_ID_IN_USE: "Another system is connected under the same connection id."
        "Give each system its own id.",
    DUPLICATE_RECOV_COORD: "A recovery coordinator of this name is already connected."
        "Disconnect it, or use another name.",
    STANDBY_Q_MGR: "This instance of the queue manager is on standby."
        "List the addresses of all instances, so that the active one is found.",
    CONNECTION_BROKEN: "The connection to the queue manager was lost."
        "Connect again, and find out whether a put or commit that was under way took effect.",
    CALL_INTERRUPTED:
        "The connection broke during the call, which may or may not have taken effect."
        "Find out from the queue or the receiver before repeating it.",
    RECONNECTING: "The connection broke and is being made again."
        "Wait for the outcome.",
    RECONNECTED: "The connection was made again."
        "Repeat any unit of work that was open.",
    RECONNECT_FAILED | RECONNECT_TIMED_OUT:
        "The connection broke and could not be made again in time."
        "Check the queue manager and the network, then connect anew.",
    RECONNECT_QMID_MISMATCH: "Reconnecting reached a different queue manager."
        "List only instances of one queue manager, or allow reconnecting to any.",
    RECONNECT_INCOMPATIBLE: "An option in use cannot survive a reconnect."
        "Turn reconnecting off, or do without logical order and global transactions.",
    CONNECTION_QUIESCING | Q_MGR_QUIESCING: "The queue manager or the channel is about to stop."
        "Finish the current work, disconnect, and connect again later.",
    CONNECTION_STOPPING | Q_MGR_STOPPING: "The queue manager or the channel is stopping now."
        "Connect again later; uncommitted work is backed out.",
    CALL_IN_PROGRESS: "Another call is still running on this connection."
        "Wait for it, or give each thread a connection of its own.",
    HCONN_ERROR | NO_CONNECTION_REFERENCE | NOT_CONNECTED:
        "There is no open connection behind this handle."
        "Connect first, and stop using a handle once it is disconnected.",
    ENVIRONMENT_ERROR: "A setting is wrong, or this connection does not allow the call."
        "Check the settings. Under XA, only the transaction manager begins and ends work.",
    FUNCTION_NOT_SUPPORTED: "The client or the queue manager does not have this function."
        "Do without it, or use a queue manager and channel that have it.",

    // Opening and closing
    UNKNOWN_OBJECT_NAME | UNKNOWN_Q_NAME: "The queue manager has no object of this name and type."
        "Check the name and its letter case, or define the object.",
    UNKNOWN_OBJECT_Q_MGR: "The queue manager named for the object cannot be the one that holds it."
        "Leave the object's queue manager name blank.",
    UNKNOWN_REMOTE_Q_MGR: "There is no route to the remote queue manager."
        "Check its name, or define a transmission queue for it.",
    UNKNOWN_ALIAS_BASE_Q: "The alias points to a queue that does not exist."
        "Define that queue, or correct the alias's TARGET.",
    ALIAS_BASE_Q_TYPE_ERROR: "The alias points to another alias or to a model queue."
        "Point it to a local or remote queue.",
    UNKNOWN_XMIT_Q: "The remote queue's transmission queue does not exist."
        "Define it, or correct the remote queue's XMITQ.",
    UNKNOWN_DEF_XMIT_Q: "The default transmission queue does not exist."
        "Define it, or correct the queue manager's DEFXMITQ.",
    XMIT_Q_TYPE_ERROR | DEF_XMIT_Q_TYPE_ERROR: "The transmission queue is not a local queue."
        "Name a local queue with USAGE(XMITQ).",
    XMIT_Q_USAGE_ERROR | DEF_XMIT_Q_USAGE_ERROR:
        "The queue named for transmission is an ordinary queue."
        "Alter it to USAGE(XMITQ).",
    REMOTE_Q_NAME_ERROR: "The remote queue's definition names no queue at the other end."
        "Set its RNAME.",
    CLUSTER_RESOLUTION_ERROR: "The cluster could not say where the queue is."
        "Try again, and have the channels to the full repositories checked.",
    CLUSTER_PUT_INHIBITED: "Every instance of the cluster queue refuses puts."
        "Have puts enabled on one of them.",
    NO_DESTINATIONS_AVAILABLE: "No instance of the cluster queue can be reached."
        "Try again later, or have the cluster's channels checked.",
    DYNAMIC_Q_NAME_ERROR: "The name for the dynamic queue is not valid."
        "Use a valid name, with at most 32 characters before a final asterisk.",
    OBJECT_NAME_ERROR: "The object's name is not valid here."
        "Use at most 48 letters, digits and . / _ %, and no name with a distribution list.",
    OBJECT_Q_MGR_NAME_ERROR: "The name of the object's queue manager is not valid here."
        "Check its characters, and leave it blank with a distribution list.",
    OBJECT_TYPE_ERROR: "This type of object cannot be used in this call."
        "Name a queue, or for an inquiry a process, namelist or queue manager.",
    OBJECT_IN_USE: "Someone has the object open in a way that excludes this use."
        "Open it for shared input, or wait until the other program closes it.",
    OBJECT_ALREADY_EXISTS | Q_ALREADY_EXISTS: "An object of this name exists already."
        "Choose another name, or end a dynamic queue's name with an asterisk.",
    NAME_IN_USE: "An object of this name is being created by someone else."
        "Choose another name, or try again.",
    NAME_NOT_VALID_FOR_TYPE: "An object of this name exists with a different type."
        "Choose another name, or delete that object.",
    OBJECT_CHANGED: "The object's definition changed after it was opened."
        "Close it and open it again.",
    OBJECT_DAMAGED: "The object's stored data is damaged."
        "Ask the administrator to recover it.",
    Q_DELETED: "The queue was deleted after it was opened."
        "Close the handle, and define the queue again if it is needed.",
    Q_TYPE_ERROR: "This type of queue cannot be used here."
        "Name a local queue; a model queue has to be opened first.",
    Q_NOT_EMPTY: "The queue still has messages or uncommitted work."
        "Empty it first, or delete it with the purge option.",
    HANDLE_NOT_AVAILABLE: "The connection has as many objects open as it may."
        "Close those no longer needed, or have MAXHANDS raised.",
    HOBJ_ERROR | NOT_OPEN: "There is no open object behind this handle."
        "Open the object on this connection, and stop using a handle once it is closed.",
    OPTIONS_ERROR: "An option is unknown, unsupported, or conflicts with another."
        "Check the options, and that they belong to this call.",
    OPTION_NOT_VALID_FOR_TYPE: "An option does not apply to this type of object."
        "Leave it out; a remote queue, for one, cannot be read.",
    NOT_OPEN_FOR_BROWSE: "The queue was not opened for browsing."
        "Open it with MQOO_BROWSE.",
    NOT_OPEN_FOR_INPUT: "The queue was not opened for getting."
        "Open it with one of the MQOO_INPUT options.",
    NOT_OPEN_FOR_OUTPUT: "The queue was not opened for putting."
        "Open it with MQOO_OUTPUT.",
    NOT_OPEN_FOR_INQUIRE: "The object was not opened for inquiry."
        "Open it with MQOO_INQUIRE.",
    NOT_OPEN_FOR_SET: "The queue was not opened for setting attributes."
        "Open it with MQOO_SET.",
    NOT_OPEN_FOR_PASS_ALL: "The queue was not opened for passing all context."
        "Open it with MQOO_PASS_ALL_CONTEXT.",
    NOT_OPEN_FOR_PASS_IDENT: "The queue was not opened for passing identity context."
        "Open it with MQOO_PASS_IDENTITY_CONTEXT.",
    NOT_OPEN_FOR_SET_ALL: "The queue was not opened for setting all context."
        "Open it with MQOO_SET_ALL_CONTEXT.",
    NOT_OPEN_FOR_SET_IDENT: "The queue was not opened for setting identity context."
        "Open it with MQOO_SET_IDENTITY_CONTEXT.",

    // Putting
    Q_FULL: "The queue holds as many messages as it may."
        "Get messages from it, put again later, or have MAXDEPTH raised.",
    PUT_INHIBITED: "Puts to the queue are turned off."
        "Put again later, or alter the queue to PUT(ENABLED).",
    MSG_TOO_BIG_FOR_Q: "The message is longer than the queue allows."
        "Send less, allow segmentation, or have the queue's MAXMSGL raised.",
    MSG_TOO_BIG_FOR_Q_MGR: "The message is longer than the queue manager allows."
        "Send less, allow segmentation, or have the queue manager's MAXMSGL raised.",
    MSG_TOO_BIG_FOR_CHANNEL: "The message is longer than the channel allows."
        "Send less, or have MAXMSGL raised at both ends of the channel.",
    DATA_LENGTH_ERROR: "The message or buffer is longer than the client and the channel agreed on."
        "Raise the client's maximum message length and the channel's MAXMSGL.",
    Q_SPACE_NOT_AVAILABLE | STORAGE_MEDIUM_FULL:
        "The queue manager has no room left for this queue's messages."
        "Get messages from it, or have its storage enlarged.",
    PERSISTENT_NOT_ALLOWED: "A temporary dynamic queue cannot hold a persistent message."
        "Put it as non-persistent, or use a permanent queue.",
    PERSISTENCE_ERROR: "The message's persistence has an unknown value."
        "Use persistent, not persistent, or the queue's default.",
    PRIORITY_ERROR: "The message's priority is negative."
        "Use 0 to 9, or -1 for the queue's default.",
    PRIORITY_EXCEEDS_MAXIMUM:
        "The message was put, but is queued at the highest priority that exists."
        "Use a priority from 0 to 9.",
    EXPIRY_ERROR: "The message's expiry is out of range."
        "Use 1 to 999,999,999 tenths of a second, or -1 for no limit.",
    MSG_TYPE_ERROR: "The message's type is out of range."
        "Use datagram, request, reply, report, or a value from the application range.",
    FEEDBACK_ERROR: "The message's feedback code is out of range."
        "Use none, a system code, or a value from the application range.",
    MISSING_REPLY_TO_Q: "The message asks for a reply or a report, but names no queue for it."
        "Set the reply-to queue.",
    REPORT_OPTIONS_ERROR: "A report option is unknown, or conflicts with another."
        "Check the descriptor's report field.",
    UNKNOWN_REPORT_OPTION: "The message was put, but one of its report options is unknown here."
        "Remove the option unless the destination knows it.",
    COD_NOT_VALID_FOR_XCF_Q: "An XCF queue cannot confirm delivery."
        "Remove the confirm-on-delivery option.",
    CONTEXT_HANDLE_ERROR | CONTEXT_OBJECT_NOT_VALID | CONTEXT_OPEN_ERROR:
        "The handle to pass context from is not a queue that saves context."
        "Name one opened for input with MQOO_SAVE_ALL_CONTEXT.",
    CONTEXT_NOT_AVAILABLE: "The handle has no context to pass on."
        "Get a message from it first; a browse saves none.",
    MSG_ID_ERROR: "The message id cannot be used here."
        "Use at most 24 bytes, on a queue that can select by it.",
    CORREL_ID_ERROR: "The correlation id cannot be used here."
        "Use at most 24 bytes, on a queue that can select by it.",
    MULTIPLE_REASONS: "The queues of the distribution list did not all end the same way."
        "Look at each queue's response record.",
    OPEN_FAILED: "This queue of the distribution list was not opened."
        "Look at its response record from the open.",
    RECS_PRESENT_ERROR | DISTRIBUTION_LIST_EMPTY:
        "The number of records in the distribution list is not valid."
        "Give one record for each queue, and only for queues.",
    OBJECT_RECORDS_ERROR: "The distribution list's object records cannot be found."
        "Set either their offset or their pointer, not both.",
    PUT_MSG_RECORDS_ERROR: "The put message records cannot be found."
        "Set either their offset or their pointer, not both.",
    RESPONSE_RECORDS_ERROR: "The response records cannot be found."
        "Set either their offset or their pointer, not both.",
    PMO_RECORD_FLAGS_ERROR: "The fields named for the put message records are not valid."
        "Use only MQPMRF flags; an accounting token needs a set-context option.",

    // Getting
    NO_MSG_AVAILABLE: "No matching message arrived in the time allowed."
        "Wait longer; check the ids to match, and that the sender has committed.",
    GET_INHIBITED: "Gets from the queue are turned off."
        "Get again later, or alter the queue to GET(ENABLED).",
    TRUNCATED_MSG_FAILED: "The message is longer than the buffer, and is still on the queue."
        "Get it again with a buffer of the length that was returned.",
    TRUNCATED_MSG_ACCEPTED: "The message was cut to fit the buffer, as the options allowed."
        "Use a larger buffer; under syncpoint, back out to get the whole message again.",
    WAIT_INTERVAL_ERROR: "The time to wait is negative."
        "Use milliseconds from 0 up, or -1 for no limit.",
    MATCH_OPTIONS_ERROR: "A match option is unknown, or conflicts with logical order."
        "Check the match options and the ids that they select by.",
    NO_MSG_UNDER_CURSOR | CURSOR_NOT_VALID:
        "The browse cursor is not on a message, or someone else has taken it."
        "Browse to the next message first.",
    INVALID_MSG_UNDER_CURSOR:
        "The cursor is on a later segment, so a complete message cannot start there."
        "Browse to the segment at offset 0.",
    NO_MSG_LOCKED: "There was no locked message to unlock."
        "Browse with MQGMO_LOCK first.",
    INCONSISTENT_BROWSE: "This browse differs from the one before in its use of logical order."
        "Keep the option the same, or start again with MQGMO_BROWSE_FIRST.",
    SECOND_MARK_NOT_ALLOWED: "A message in this unit of work is already marked to skip backout."
        "Mark only one.",
    SELECTOR_SYNTAX_ERROR: "The message selector is not a valid expression."
        "Check its quotes, operators and property names.",
    SELECTION_NOT_AVAILABLE: "The queue manager cannot evaluate this message selector."
        "Select by message id or correlation id.",
    SIGNAL_OUTSTANDING: "A get with a signal is already waiting on this handle."
        "Wait for it, or cancel it.",
    SIGNAL_REQUEST_ACCEPTED: "No message is there yet, and one will be signalled."
        "Wait for the signal, then get again.",
    SIGNAL1_ERROR: "The signal field is not valid."
        "Wait with MQGMO_WAIT; signals exist only on z/OS.",
    XWAIT_CANCELED | XWAIT_ERROR | CICS_WAIT_FAILED: "The host system ended or refused the wait."
        "Look in that system's log, then get again.",

    // Groups and segments
    INCOMPLETE_GROUP: "A message group was left before its last message."
        "Finish the group before starting another or closing the queue.",
    INCOMPLETE_MSG: "A segmented message was left before its last segment."
        "Finish the message before starting another or closing the queue.",
    INCONSISTENT_PERSISTENCE: "The parts of a group or message differ in persistence."
        "Give all parts the same.",
    INCONSISTENT_UOW: "Some parts of a group or message are under syncpoint and some are not."
        "Use the same syncpoint option for all parts.",
    INCONSISTENT_CCSIDS: "The segments differ in character set, so only the first ones were joined."
        "Get the rest separately, and have the sender use one character set.",
    INCONSISTENT_ENCODINGS: "The segments differ in encoding, so only the first ones were joined."
        "Get the rest separately, and have the sender use one encoding.",
    GROUP_ID_ERROR: "The group id cannot be used with these flags and options."
        "With a distribution list, give each queue its own in a put message record.",
    MSG_FLAGS_ERROR: "A message flag is unknown or does not apply."
        "Check the descriptor's flags.",
    MSG_SEQ_NUMBER_ERROR: "The message's sequence number is out of range."
        "Use 1 to 999,999,999, or put in logical order.",
    OFFSET_ERROR: "The segment's offset is out of range."
        "Use 0 to 999,999,999, or put in logical order.",
    ORIGINAL_LENGTH_ERROR: "The original length in a report about a segment is too small."
        "Make it at least the length of the data.",
    SEGMENT_LENGTH_ZERO: "A segment other than the last is empty."
        "Leave it out, or mark it as the last.",
    WRONG_MD_VERSION: "The options need a version 2 message descriptor."
        "Raise its version.",
    WRONG_GMO_VERSION: "The options need a later version of the get options."
        "Raise their version.",

    // Units of work
    BACKED_OUT: "The unit of work was backed out."
        "Back out to clear the state, then repeat all of its work.",
    OUTCOME_MIXED: "Some parts of the transaction were committed and others backed out."
        "Compare the queues with the other resources, and repair by hand.",
    OUTCOME_PENDING: "The transaction is decided, but a participant has yet to finish."
        "Do not repeat the work; it completes when the participant is back.",
    PARTICIPANT_NOT_AVAILABLE: "The unit of work began without one of its resource managers."
        "Have that one started, or do without it.",
    NO_EXTERNAL_PARTICIPANTS: "The unit of work began, and only the queue manager takes part."
        "Nothing needs doing unless a database should take part.",
    UOW_IN_PROGRESS: "A unit of work is already open on this connection."
        "Commit it or back it out first.",
    UOW_NOT_AVAILABLE: "The queue manager needs a unit of work of its own while yours is open."
        "Make this call under syncpoint, or commit first.",
    SYNCPOINT_LIMIT_REACHED: "The unit of work has as many messages as it may."
        "Commit more often, or have MAXUMSGS raised.",
    SYNCPOINT_NOT_AVAILABLE: "No unit of work can be started now."
        "Begin the transaction first, or ask the administrator about log space.",
    GLOBAL_UOW_CONFLICT | LOCAL_UOW_CONFLICT | UOW_MIX_NOT_SUPPORTED:
        "Local and global transactions are mixed on one connection."
        "Finish one before starting the other.",

    // Attributes
    SELECTOR_ERROR: "A selector is unknown, or cannot be used on this object."
        "Check the list; only a few queue attributes can be set.",
    SELECTOR_COUNT_ERROR | SELECTOR_LIMIT_EXCEEDED: "The number of selectors is out of range."
        "Use 0 to 256 in one call.",
    SELECTOR_NOT_FOR_TYPE:
        "An attribute does not apply to this type of queue, and came back as -1 or asterisks."
        "Leave it out, or inquire about the queue that the name leads to.",
    CHAR_ATTRS_TOO_SHORT: "The buffer held only some of the character attributes."
        "Make it as long as their widths together.",
    CHAR_ATTR_LENGTH_ERROR | CHAR_ATTRS_ERROR:
        "The buffer of character attributes is missing or too short."
        "Pass one as long as their widths together.",
    INT_ATTR_COUNT_TOO_SMALL: "The array held only some of the integer attributes."
        "Give it an element for each integer selector.",
    INT_ATTR_COUNT_ERROR | INT_ATTRS_ARRAY_ERROR:
        "The array of integer attributes is missing or too short."
        "Pass one with an element for each integer selector.",
    INHIBIT_VALUE_ERROR: "The value for inhibiting gets or puts is not valid."
        "Use 0 to allow and 1 to inhibit.",
    TRIGGER_CONTROL_ERROR: "The value for trigger control is not valid."
        "Use 0 for off and 1 for on.",
    TRIGGER_DEPTH_ERROR: "The trigger depth is not valid."
        "Use 1 or more.",
    TRIGGER_MSG_PRIORITY_ERR: "The trigger priority is not valid."
        "Use 0 to 9.",
    TRIGGER_TYPE_ERROR: "The trigger type is not valid."
        "Use none, first, every or depth.",

    // Conversion
    FORMAT_ERROR: "The message's format cannot be converted, so the data is as it was sent."
        "Get it without conversion, or have the sender mark text as MQSTR.",
    NOT_CONVERTED:
        "The data cannot be written in the character set asked for, so it is as it was sent."
        "Ask for UTF-8 (1208), or read it in its own character set.",
    SOURCE_CCSID_ERROR: "The data is in a character set that is unknown here."
        "Read the bytes as they are, or have the sender use UTF-8 (1208).",
    TARGET_CCSID_ERROR: "The character set asked for cannot be used for this message."
        "Ask for UTF-8 (1208).",
    SOURCE_INTEGER_ENC_ERROR | SOURCE_DECIMAL_ENC_ERROR | SOURCE_FLOAT_ENC_ERROR:
        "The message states an unknown way of writing numbers."
        "Have the sender set the encoding to 273 or 546.",
    TARGET_INTEGER_ENC_ERROR | TARGET_DECIMAL_ENC_ERROR | TARGET_FLOAT_ENC_ERROR | ENCODING_ERROR:
        "The encoding asked for is unknown."
        "Ask for 273 or 546.",
    CONVERTED_MSG_TOO_BIG:
        "The message grew past the buffer when converted, so it is as it was sent."
        "Use a larger buffer.",
    CONVERTED_STRING_TOO_BIG: "Text grew past its fixed field when converted."
        "Get the message without conversion.",
    DBCS_ERROR: "The text holds a broken double-byte character."
        "Check that the sender states the right character set.",
    SOURCE_BUFFER_ERROR | SOURCE_LENGTH_ERROR:
        "The text to convert is missing or has a wrong length."
        "Check its address and length.",
    TARGET_BUFFER_ERROR | TARGET_LENGTH_ERROR:
        "The buffer for the converted text is missing or has a wrong length."
        "Check its address and length.",

    // Structures and headers
    MD_ERROR: "The message descriptor (MQMD) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    OD_ERROR: "The object descriptor (MQOD) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    PMO_ERROR: "The structure of put options (MQPMO) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    GMO_ERROR: "The structure of get options (MQGMO) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    CNO_ERROR: "The structure of connect options (MQCNO) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    BO_ERROR: "The structure of begin options (MQBO) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    STS_ERROR: "The status structure (MQSTS) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    TM_ERROR: "The trigger message (MQTM) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    TMC_ERROR: "The character trigger message (MQTMC2) is not valid."
        "Start from its default value, and check its eyecatcher and version.",
    STAT_TYPE_ERROR: "The kind of status asked for is unknown."
        "Use one of the MQSTAT_TYPE values.",
    HEADER_ERROR | STRUC_ID_ERROR | STRUC_LENGTH_ERROR | INCONSISTENT_FORMAT:
        "A header in the message is not valid."
        "Check its version and length, and the format, CCSID and encoding stated before it.",
    DLH_ERROR: "The dead-letter header (MQDLH) in the message is not valid."
        "Check its version and length, and the format, CCSID and encoding stated before it.",
    MDE_ERROR: "The descriptor extension (MQMDE) in the message is not valid."
        "Check its version and length, and the format, CCSID and encoding stated before it.",
    XQH_ERROR: "The transmission queue header (MQXQH) in the message is not valid."
        "Check its version and length, and the format, CCSID and encoding stated before it.",
    RMH_ERROR: "The reference message header (MQRMH) in the message is not valid."
        "Check its version and length, and the format, CCSID and encoding stated before it.",
    RFH_ERROR: "The properties header (MQRFH2) in the message is not valid."
        "Check its version and length, and the format, CCSID and encoding stated before it.",
    DH_ERROR: "The distribution header (MQDH) in the message is not valid."
        "Check its version and length, and the format, CCSID and encoding stated before it.",
    IIH_ERROR: "The IMS header (MQIIH) in the message is not valid."
        "Check its version and length, and the format, CCSID and encoding stated before it.",
    SRC_ENV_ERROR | SRC_NAME_ERROR | DEST_ENV_ERROR | DEST_NAME_ERROR:
        "A string of the reference message header lies outside it."
        "Check the offsets and lengths against the header's length.",
    RFH_FORMAT_ERROR | RFH_STRING_ERROR: "A folder of message properties is not well formed."
        "Have the sender close every element, and escape < and & in values.",
    PROPERTY_NAME_ERROR: "A property's name is not valid."
        "Use letters, digits and underscores, starting with a letter, with dots between the parts.",
    PROPERTY_NAME_LENGTH_ERR: "A property's name is empty or too long."
        "Use 1 to 4,095 bytes.",
    PROPERTY_NOT_AVAILABLE: "The message has no property of this name."
        "Check the name and its letter case.",
    PROPERTY_TYPE_ERROR | PROP_NUMBER_FORMAT_ERROR: "A property's value does not fit its type."
        "Check the type that the sender gave it.",
    PROPERTIES_TOO_BIG: "The message has more properties than are allowed."
        "Send fewer, or move them into the body.",
    HMSG_ERROR: "There is no message handle behind this value."
        "Create one first, and stop using it once it is deleted.",
    PCF_ERROR | CFH_ERROR: "The PCF message or its header is not valid."
        "Check the header's type, length, version and count of parameters.",
    CFIN_ERROR | CFIL_ERROR | CFST_ERROR | CFSL_ERROR | CFBS_ERROR | CFGR_ERROR | CFIF_ERROR
    | CFSF_ERROR | CFBF_ERROR: "A parameter of the PCF message is not valid."
        "Check that its length is a multiple of 4 and covers its values.",

    // Arguments
    BUFFER_ERROR | NO_BUFFER | NULL_POINTER: "A buffer or another argument is missing."
        "Pass a valid address.",
    BUFFER_LENGTH_ERROR | INSUFFICIENT_BUFFER | BUFFER_NOT_AUTOMATIC:
        "The buffer's length is negative, or too small for what it must hold."
        "Pass a larger buffer with its true length.",
    BINARY_DATA_LENGTH_ERROR: "Binary data has the wrong length for its field."
        "Use the field's exact length, such as 24 bytes for an id.",
    INSUFFICIENT_DATA: "The message ends before the item that is being read."
        "Check the length that is left before reading.",
    DATA_TRUNCATED: "Only part of the data was copied."
        "Use a larger buffer.",
    ZERO_LENGTH: "A length is zero where some data is needed."
        "Pass at least one byte.",
    ATTRIBUTE_LOCKED: "This attribute cannot be changed while the object is open or connected."
        "Set it beforehand.",
    INCONSISTENT_OBJECT_STATE: "The object is open, but its connection is not."
        "Connect, and open it again.",
    REOPEN_EXCL_INPUT_ERROR | REOPEN_INQUIRE_ERROR | REOPEN_SAVED_CONTEXT_ERR
    | REOPEN_TEMPORARY_Q_ERROR:
        "The object needs other open options, and reopening it would lose its state."
        "Open it with all the options that it will need.",

    // The queue manager's own troubles
    RESOURCE_PROBLEM: "The queue manager lacks a resource, such as disk or log space."
        "Look in its error log, then try again.",
    STORAGE_NOT_AVAILABLE | ADAPTER_STORAGE_SHORTAGE: "There is not enough memory."
        "Use smaller messages, or free some memory.",
    UNEXPECTED_ERROR: "Something failed that should not be able to."
        "Look in the queue manager's error log, and keep a trace for a bug report.",
    FILE_SYSTEM_ERROR | PAGESET_ERROR: "The queue manager could not read or write its storage."
        "Ask the administrator to check the disk and its permissions.",
    STORAGE_CLASS_ERROR: "The queue's storage class does not exist."
        "Ask the administrator to define it.",
    SUPPRESSED_BY_EXIT: "An exit program refused the call."
        "Ask the administrator what the exit allows.",
    API_EXIT_LOAD_ERROR: "An exit program could not be loaded."
        "Ask the administrator to check its path and permissions.",
    ADAPTER_NOT_AVAILABLE | ADAPTER_CONN_LOAD_ERROR | ADAPTER_CONV_LOAD_ERROR | ADAPTER_DEFS_ERROR
    | ADAPTER_DEFS_LOAD_ERROR | ADAPTER_DISC_LOAD_ERROR | ADAPTER_SERV_LOAD_ERROR:
        "The z/OS adapter, or one of its modules, is missing or not valid."
        "Ask the administrator to check the MQ libraries of that job.",
    ASID_MISMATCH: "The call was made across z/OS address spaces."
        "Make it from the program's home address space.",
    FUNCTION_ERROR | HCONFIG_ERROR | INITIALIZATION_FAILED | TERMINATION_FAILED | SERVICE_ERROR
    | SERVICE_NOT_AVAILABLE: "A service that is plugged into the queue manager failed."
        "Ask the administrator to look in the error log.",
    UNKNOWN_ENTITY | UNKNOWN_AUTH_ENTITY:
        "The authorization service does not know this user or group."
        "Check the name, or have it created.",
    UNKNOWN_REF_OBJECT: "The object to copy authority from does not exist."
        "Check its name.",

    // Events
    Q_DEPTH_HIGH: "An event: the queue has filled up to its high mark."
        "Check that its consumers keep up.",
    Q_DEPTH_LOW: "An event: the queue has drained to its low mark."
        "Nothing needs doing.",
    Q_SERVICE_INTERVAL_HIGH: "An event: no message was got within the queue's service interval."
        "Check that its consumers are running.",
    Q_SERVICE_INTERVAL_OK: "An event: messages are got within the queue's service interval again."
        "Nothing needs doing.",
    Q_MGR_ACTIVE: "An event: the queue manager has started."
        "Nothing needs doing.",
    Q_MGR_NOT_ACTIVE: "An event: the queue manager was asked to stop."
        "Start it again if that was not intended.",
    CHANNEL_STARTED | CHANNEL_ACTIVATED | BRIDGE_STARTED:
        "An event: a channel or bridge has started."
        "Nothing needs doing.",
    CHANNEL_STOPPED | BRIDGE_STOPPED: "An event: a channel or bridge has stopped."
        "Read the event's reason qualifier to see whether an error stopped it.",
    CHANNEL_NOT_ACTIVATED: "An event: a channel could not start, since too many are active."
        "Have the limit on active channels raised.",
    CHANNEL_AUTO_DEF_OK: "An event: a channel was defined on demand."
        "Nothing needs doing.",
    CHANNEL_AUTO_DEF_ERROR: "An event: a channel could not be defined on demand."
        "Define it by hand, or check the auto-definition exit.",
    CHANNEL_CONV_ERROR: "An event: a channel could not convert a message."
        "Check the message's format, or turn CONVERT off on the channel.",
}
