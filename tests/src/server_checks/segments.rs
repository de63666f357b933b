//! What a client sends.

use mqlet_core::layout::Dialect;
use mqlet_core::mqi::*;
use mqlet_core::wire::*;

/// One segment as a client sends it on conversation 1.
pub fn segment(kind: SegmentType, request: u32, body: Body<'_>, data: &[u8]) -> Vec<u8> {
    let form = match kind {
        SegmentType::INITIAL_DATA => Form::Plain,
        SegmentType::HEARTBEAT | SegmentType::SOCKET_ACTION => Form::Socket,
        _ => Form::Conversation,
    };
    let mut header = Header { request, ..Header::new(form, Dialect::CANONICAL, kind) };
    if request == request_id::CONFIRMED {
        header.tail.set_control(Control::WHOLE | Control::CONFIRM);
    }
    let mut bytes = vec![0; 1024 + data.len()];
    let length = Frame { header, body, data }.encode(&mut bytes).unwrap();
    bytes.truncate(length);
    if kind.is_call() {
        bytes[Header::MAX_LEN..][..4].copy_from_slice(&(length as u32).to_be_bytes());
    }
    bytes
}

/// A proposal with the default channel's limits.
pub fn proposal(level: u8, conversations: u32) -> Vec<u8> {
    let mut id = InitialData::new();
    id.set_level(level)
        .set_channel(ChannelName::literal("DEV.APP.SVRCONN"))
        .set_segment_size(DEFAULT_SEGMENT_SIZE)
        .set_message_size(4 << 20)
        .set_heartbeat(300)
        .set_conversations(conversations);
    if conversations == 1 {
        id.set_capabilities3(Capabilities3::SYNCHRONOUS_GET);
    }
    segment(SegmentType::INITIAL_DATA, 0, Body::InitialData(Partial::whole(id)), &[])
}

/// A call on handle 2.
pub fn call(kind: SegmentType, verb: Verb<'_>, data: &[u8]) -> Vec<u8> {
    let api = ApiHeader::new().set_handle(Handle(2)).clone();
    segment(kind, 0, Body::Call { api, verb }, data)
}

/// MQCONN.
pub fn connect() -> Vec<u8> {
    let (conn, fcno) = (Partial::whole(Conn::new()), Partial::whole(Fcno::new()));
    call(SegmentType::MQCONN, Verb::Connect { conn, fcno }, &[])
}

/// MQOPEN of `DEV.QUEUE.1`.
pub fn open(options: OpenOptions) -> Vec<u8> {
    let od = Od::new().set_object_name(Name::literal("DEV.QUEUE.1")).clone();
    call(SegmentType::MQOPEN, Verb::Open { od, records: &[], options, fopa: Fopa::new() }, &[])
}

/// MQPUT of a persistent message.
pub fn put(options: PutOptions, data: &[u8]) -> Vec<u8> {
    let md = Md::new().set_persistence(Persistence::PERSISTENT).clone();
    let (pmo, length) = (Pmo::new().set_options(options).clone(), data.len() as i32);
    call(SegmentType::MQPUT, Verb::Put { object: None, md, pmo, records: &[], length }, data)
}

/// MQGET.
pub fn get(options: GetOptions, wait: i32) -> Vec<u8> {
    let gmo = Gmo::new().set_options(options).set_wait_interval(wait).clone();
    call(SegmentType::MQGET, Verb::Get { md: Md::new(), gmo, length: 100 }, &[])
}

/// REQUEST_MSGS from a client that has `seen` so many messages.
pub fn request(handle: i32, flags: RequestFlags, options: GetOptions, seen: u32) -> Vec<u8> {
    let (mut request, mut selection) = (MessageRequest::new(), Selection::default());
    request.set_handle(Handle(handle)).set_max_length(-1).set_options(options);
    request.set_flags(flags | RequestFlags::SELECTION).set_global_index(seen);
    selection.head.set_index(1).set_md_version(2);
    let confirms = flags.contains(RequestFlags::CHECK);
    let id = if confirms { request_id::CONFIRMED } else { request_id::DELIVERY };
    segment(SegmentType::REQUEST_MSGS, id, Body::MessageRequest { request, selection }, &[])
}

/// USERID_DATA, with no password.
pub fn identify() -> Vec<u8> {
    segment(SegmentType::USERID_DATA, 0, Body::UserId(Partial::whole(UserId::new())), &[])
}

/// CONAUTH_INFO for `app`.
pub fn login(password: &[u8]) -> Vec<u8> {
    let mut value = Authentication::new();
    value.set_user_length(3).set_password_length(password.len() as u32);
    let head = Partial { value, length: Authentication::len_at(12) };
    let body = Body::Authentication { head, user: b"app", password: Password(password) };
    segment(SegmentType::CONAUTH_INFO, 0, body, &[])
}

/// Starts or ends a conversation.
pub fn act(action: Action, conversation: u32) -> Vec<u8> {
    let action = SocketAction::new().set_action(action).set_conversation(conversation).clone();
    segment(SegmentType::SOCKET_ACTION, 0, Body::SocketAction(action), &[])
}

/// A heartbeat that wants an answer.
pub fn heartbeat() -> Vec<u8> {
    segment(SegmentType::HEARTBEAT, request_id::CONFIRMED, Body::Other, &[])
}

/// The segments of a call that is cut into pieces of `size` bytes.
pub fn cut_up(call: &[u8], size: usize) -> Vec<Vec<u8>> {
    let mut segments = Vec::new();
    let keep = |head: &[u8], data: &[u8], padding| segments.push([head, data, padding].concat());
    Frame::decode(call).unwrap().encode_segments(size, &mut [0; 1024], keep).unwrap();
    segments
}
