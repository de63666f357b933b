//! Every way in which our requests differ from those of IBM's client, and why.
//!
//! A difference reads `SCENARIO, SHARECNV N: CALL: REQUEST FIELD is IBM'S, ours OURS`. A pattern
//! must fit its end, and `*` is any text.

/// A reason, and patterns for the differences that it explains.
pub const LISTED: &[(&str, &[&str])] = &[
    // What the two programs are.
    (
        "Each process has its own numbers",
        &["ID.process_id is *", "ID.thread_id is *", "ID.trace_id is *"],
    ),
    (
        "We always name the product in the real captures, which is JMS 9.3.5.0",
        &["ID.product is \"MQJB*\", ours \"MQJM09030500\""],
    ),
    ("These bytes feed password scrambling, which we never do", &["ID.random is *, ours zeros"]),
    (
        "The server gives each message its own token",
        &["MQMO_MATCH_MSG_TOKEN *msg_token is *, ours *"],
    ),
    // What IBM's client does for itself.
    (
        "IBM's client asks about the queue manager, and keeps it open",
        &[
            ": connect*: only IBM sends MQOPEN Q_MGR",
            ": connect*: only IBM sends MQINQ",
            ": connect*: only IBM sends MQCLOSE",
            ": disconnect: only IBM sends MQCLOSE",
        ],
    ),
    (
        "IBM's base classes end the unit of work themselves, though MQDISC commits",
        &[": disconnect: only IBM sends MQCMIT", ": disconnect: only IBM sends MQBACK"],
    ),
    (
        "IBM's client looks for a message-security policy, which we do not implement",
        &[": put1 *: only IBM sends MQOPEN Q"],
    ),
    (
        "IBM's base classes try 4,096 bytes first whatever the buffer, and then ask again by token",
        &[
            "buffer=100000 *: only IBM sends MQGET",
            "buffer=100000 *: only IBM sends REQUEST_MSGS",
            "buffer=100000 *: MQGET length is *, ours 100000",
            "buffer=100000 *: MQGET API.call_length is *, ours 1005*",
            "buffer=100000 *: REQUEST_MSGS REQUEST_MSGS.max_length is *, ours 100000",
            "buffer=100000 *: REQUEST_MSGS REQUEST_MSGS.global_index is *",
            "buffer=100000 *: REQUEST_MSGS REQUEST_MSGS.flags is 0x1e *, ours 0xe *",
            "buffer=100000 *: REQUEST_MSGS TSH.segment_length is 148, ours 76",
            "buffer=100000 *: REQUEST_MSGS * is only IBM's",
            "several segments, *: MQCLOSE API.completion is 8, ours 4",
        ],
    ),
    // Bytes that mean nothing.
    (
        "IBM's client leaves old bytes of its buffer here. We send the zeros of the real captures",
        &[
            "FCNO.connection_id is *, ours zeros",
            "FCNO.tag_rest is *, ours zeros",
            "FCNO.connection_tag is *, ours zeros",
            "FCNO.unknown3 is *, ours zeros",
            "FOPA.default_read_ahead is *, ours 0",
            "FOPA.property_control is *, ours 0",
            " XA_* padding is *, ours 00*",
            "padding is *, ours [0]",
            "padding is *, ours [0, 0]",
            "padding is *, ours [0, 0, 0]",
        ],
    ),
    (
        "These values count only with their match options. IBM's are left from an earlier get",
        &[
            "get on=q => MQRC_NONE 5: REQUEST_MSGS SELECTION.msg_seq_number is 1, ours 0",
            "get on=q => MQRC_NONE 5: REQUEST_MSGS SELECTION.offset is 9, ours 0",
        ],
    ),
    (
        "The queue manager fills these in or ignores them. We send the caller's structures, here \
         with IBM's documented defaults, and IBM's base classes send zeros",
        &[
            " is NULs, ours blanks",
            "MQPMO.timeout is 0, ours -1",
            "MQGMO.returned_length is 0, ours -1",
            "MQGET MQGMO.signal1 is *, ours 0",
            "MQGET MQMD.msg_type is 0, ours 8 *",
            "MQGET MQMD.expiry is 0, ours -1",
            "MQGET MQMD.priority is 0, ours -1",
            "MQGET MQMD.persistence is 0 *, ours 2 *",
            "MQGET MQMD.original_length is 0, ours -1",
            "MQSTS.object_type is 0 *, ours 1 *",
        ],
    ),
    (
        "IBM's client offers room for a selector and a topic in the reply. We open neither",
        &[
            "MQOD.selection_string_buf_size is 10240, ours 0",
            "MQOD.res_object_string_buf_size is 10240, ours 0",
            "SPI OPEN API.call_length is 21048, ours 568",
            "SPI OPEN API.call_length is 21056, ours 576",
        ],
    ),
    (
        "The real captures have both sizes for one and the same request",
        &["SPI.reply_size is 500, ours 496", "SPI.reply_size is 508, ours 504"],
    ),
    // What we do otherwise on purpose.
    (
        "We state our buffer's length even with MQGMO_CONVERT, since we have nowhere to keep a \
         longer message",
        &["MQGMO_CONVERT *: REQUEST_MSGS REQUEST_MSGS.max_length is -1, ours 4096"],
    ),
    (
        "An MQGET cannot be cancelled, so we wait in slices",
        &["MQGMO.wait_interval is 30000, ours 1000", "MQGMO.wait_interval is -1, ours 1000"],
    ),
    (
        "After an error we confirm, so that no message can follow unnoticed",
        &["wait=900 => MQRC_NO_MSG_UNDER_CURSOR: only we send REQUEST_MSGS"],
    ),
    (
        "We propose level 12 for a long password. IBM's client gets there when the server refuses",
        &[
            "a long password, *: INITIAL_DATA ID.level is 17, ours 12",
            "a long password, *: INITIAL_DATA TSH.segment_length is 268, ours 236",
            "a long password, *: INITIAL_DATA ID.capabilities3 is 0x28 *, ours 0x20 *",
            "a long password, *: INITIAL_DATA ID.* is only IBM's",
        ],
    ),
    (
        "At level 12 we count the bytes that follow. IBM's client keeps its figure for level 17",
        &[" password, *: INITIAL_DATA ID.rest_length is 138, ours 106"],
    ),
    (
        "Told that it is inside TLS, our client offers no scrambling, as IBM's does when it is",
        &[
            "tls=yes: INITIAL_DATA ID.protection is 1 SCRAMBLED, ours 0 NONE",
            "tls=yes: INITIAL_DATA ID.second_protection is 0 NONE, ours 65535 UNUSED",
        ],
    ),
    (
        "IBM's client leaves these names in ASCII. We write all text in the server's character set",
        &[
            "EBCDIC, *SPI.shared_id is *, ours \"SP*U\"",
            "EBCDIC, *SPI.block_id is *, ours \"SP*I\"",
        ],
    ),
    (
        "A client that has heard of the quiescing first fails the get by itself",
        &[
            "quiescing, *QUIESCING: only * send* MQGET",
            "quiescing, *QUIESCING: only * send* REQUEST_MSGS",
            "quiescing, *QUIESCING: MQGET MQGMO.wait_interval is *",
        ],
    ),
    (
        "Told of no SPI, which no capture shows, IBM's client also drops what came with it",
        &[
            "no SPI, *: INITIAL_DATA ID.capabilities2 is 0x11 *, ours 0x51 *",
            "no SPI, *: MQPUT MQPMO.options has 0x0 more, ours 0x20000 more",
        ],
    ),
    // XA, beside JMS.
    (
        "JMS has a connection and conversation of its own for XA, and asks about queues",
        &[
            ": xa-open: only IBM sends *",
            ": xa-close: only IBM sends *",
            ": restart: only IBM sends *",
            ": xa-*TSH.conversation_id is *, ours 1",
            ": xa-get *: only IBM sends MQOPEN *",
            ": xa-put *: only IBM sends MQOPEN Q",
            ": xa-*: only IBM sends MQINQ",
            ": xa-get *: only IBM sends MQCLOSE",
            ": xa-get *: MQCLOSE API.*",
            "SHARECNV 0: xa-*: only we send SPI *",
            // That comes on the connection's own conversation, beside whichever call is running.
            "XA *: only IBM sends MQSTAT",
        ],
    ),
    (
        "IBM's 9.3 client counts no room for the XIDs in the reply. We do, as its newest does",
        &[
            "XA_RECOVER XA.call_length is 48, ours 2088",
            "XA_RECOVER XA.call_length is 56, ours 2096",
        ],
    ),
    (
        "IBM's client numbers its resource managers. We have one on a connection",
        &["XA.rmid is *, ours 0"],
    ),
    (
        "JMS chooses other versions and options for a branch's work, but for its syncpoint option",
        &[
            ": xa-*: SPI OPEN *",
            ": xa-put *: MQPUT *length is 5*, ours 5*",
            ": xa-put *: MQPUT MQMD.version is 1, ours 2",
            ": xa-put *: MQPUT MQMD.* is only ours",
            ": xa-put *: MQPUT MQPMO.options has 0x40 more, ours 0x0 more",
            ": xa-get *: MQGET *length is *",
            ": xa-get *: MQGET MQMD.coded_char_set_id is 819, ours 1208",
            ": xa-get *: MQGET MQGMO.version is 3, ours 4",
            ": xa-get *: MQGET MQGMO.* is only ours",
            ": xa-get *.options has 0x1 more, ours 0x0 more",
            ": xa-get *.options has 0x0 more, ours 0x2000000 more",
        ],
    ),
    // Waiting for several queues, beside JMS listeners.
    (
        "JMS has a connection and handles of its own",
        &[
            ": listen *: only IBM sends *",
            ": unlisten: only IBM sends *",
            "waiting for any *: only IBM sends MQSTAT",
            "get-any *: only IBM sends NOTIFICATION QUEUE_STATE",
            "get-any *: only IBM sends SPI OPEN",
            "get-any * wait=*TSH.conversation_id is *, ours 1",
            "get-any * wait=*listener's REQUEST_MSGS REQUEST_MSGS.handle is *",
            "get-any * wait=* comes earlier from IBM",
        ],
    ),
    (
        "A listener takes any whole message. We browse for the caller's, and ask for no data",
        &[
            "listener's REQUEST_MSGS REQUEST_MSGS.max_length is -1, ours 0",
            "listener's REQUEST_MSGS REQUEST_MSGS.options has 0x3000 more, ours 0x8074 more",
            "listener's REQUEST_MSGS REQUEST_MSGS.flags is 0x11 *, ours 0x1 *",
            "listener's REQUEST_MSGS TSH.segment_length is 100, ours *",
            "listener's REQUEST_MSGS SELECTION.match_options has 0x0 more, ours 0x3 more",
            "listener's REQUEST_MSGS *_id is only ours",
            "listener's REQUEST_MSGS SELECTION.* is only IBM's",
        ],
    ),
];
