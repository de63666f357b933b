//! Cutting, joining and streaming.

use crate::script::*;

const SEGMENT: usize = 1024;

fn open(conversations: u32, stride: usize, dialect: Dialect) -> (Script, Object) {
    let script = Script { stride, dialect, ..Script::new() };
    script
        .connect_and_open(terms().set_conversations(conversations).set_segment_size(SEGMENT as u32))
}

#[test]
fn a_long_put_is_cut_as_ibms_client_cuts_it() {
    // Seen from IBM's client: 70,001 bytes behind a version 2 MQMD and MQPMO.
    let (mut script, queue) = Script::open(10);
    script.reply_to_put();
    let (mut md, mut pmo) = (Md::new(), Pmo::new());
    script
        .run(&mut Put::new(&queue, md.set_version(2), pmo.set_version(2), &pattern(70_001)))
        .unwrap();
    let sent = script.sent();
    let pieces: Vec<_> = sent.iter().map(|f| (f.header.length, f.header.control().0)).collect();
    assert_eq!(pieces, [(32_748, 0x10), (32_748, 0x00), (5_152, 0x20)]);
    let Body::Call { api, .. } = &sent[0].body else { panic!() };
    assert_eq!(api.call_length().0, 70_573);
}

#[test]
fn every_size_crosses_whole_in_every_mode_and_dialect() {
    let ebcdic = Dialect { order: ByteOrder::Big, ccsid: 500 };
    for (conversations, dialect) in
        [(10, Dialect::CANONICAL), (0, Dialect::CANONICAL), (10, ebcdic), (0, ebcdic)]
    {
        let (mut script, mut queue) = open(conversations, usize::MAX, dialect);
        for length in 0..2 * SEGMENT + 8 {
            let data = pattern(length);
            script.output.clear();
            script.reply_to_put();
            script.put(&queue, PutOptions::NONE, &data).unwrap();
            let sent = script.sent();
            assert!(sent.iter().all(|frame| frame.header.length as usize <= SEGMENT));
            let joined: Vec<u8> = sent.iter().flat_map(|frame| frame.data).copied().collect();
            assert!(joined.starts_with(&data) && joined.len() < length + 4, "{length}");

            script.deliver(&data);
            script.confirm();
            assert_eq!(script.get(&mut queue, Gmo::new(), length).unwrap(), data);
        }
    }
}

#[test]
fn a_byte_at_a_time_carries_the_same_bytes() {
    for conversations in [0, 10] {
        let outputs = [1, usize::MAX].map(|stride| {
            let (mut script, mut queue) = open(conversations, stride, Dialect::CANONICAL);
            script.reply_to_put();
            script.put(&queue, PutOptions::NONE, &pattern(3001)).unwrap();
            script.deliver(&pattern(3001));
            script.confirm();
            assert_eq!(script.get(&mut queue, Gmo::new(), 4000).unwrap(), pattern(3001));
            script.output
        });
        assert_eq!(outputs[0], outputs[1]);
    }
}

#[test]
fn data_that_the_caller_holds_is_offered_in_place() {
    let (mut script, queue) = Script::open(10);
    let data = pattern(100);
    let (mut md, mut pmo) = (Md::new(), Pmo::new());
    let mut put = Put::new(&queue, &mut md, &mut pmo, &data);
    script.connection.start().unwrap();
    let Step::Send { output, .. } = script.connection.poll(Instant(0), &mut put) else { panic!() };
    assert!(std::ptr::eq(output.vectored()[1], data.as_slice()));
}

/// A kilobyte of a message, which the test moves along whenever the call stalls.
struct Window {
    start: usize,
    total: usize,
    bytes: [u8; 1024],
}

impl Source for Window {
    fn total_len(&self) -> usize {
        self.total
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        &self.bytes[offset - self.start..]
    }
}

impl Sink for Window {
    fn capacity(&self) -> usize {
        self.total
    }

    fn space(&mut self, offset: usize, _: usize) -> &mut [u8] {
        &mut self.bytes[offset - self.start..]
    }
}

/// The window at `start`, stamped so that a lost, doubled or shifted one shows.
fn stamped(start: usize) -> [u8; 1024] {
    let mut bytes = [0x55; 1024];
    bytes[..4].copy_from_slice(&(start as u32).to_be_bytes());
    bytes
}

#[test]
fn a_hundred_mebibytes_pass_through_a_kilobyte() {
    let total = MAX_MESSAGE_LEN as usize;
    let message = (0..total).step_by(1024).map(stamped).collect::<Vec<_>>().into_flattened();
    let (mut script, mut queue) = Script::open(10);
    let (mut md, mut pmo) = (Md::new(), Pmo::new());

    script.reply_to_put();
    let mut put =
        Put::new(&queue, &mut md, &mut pmo, Window { start: 0, total, bytes: stamped(0) });
    script.connection.start().unwrap();
    while script.resume(Some(&mut put), u64::MAX).map(Result::unwrap).is_none() {
        put.data.start += 1024;
        put.data.bytes = stamped(put.data.start);
    }
    assert!(script.sent().iter().map(|frame| frame.data).collect::<Vec<_>>().concat() == message);

    script.deliver(&message);
    script.confirm();
    let mut gmo = Gmo::new();
    let mut get =
        Get::new(&mut queue, &mut md, &mut gmo, Window { start: 0, total, bytes: [0; 1024] });
    script.connection.start().unwrap();
    while script.resume(Some(&mut get), u64::MAX).map(Result::unwrap).is_none() {
        assert_eq!(get.data.bytes, stamped(get.data.start));
        get.data.start += 1024;
        // However long the caller takes, that is not the peer's silence.
        script.now += 200_000;
    }
    assert_eq!((get.data.start, get.data.bytes), (total - 1024, stamped(total - 1024)));
}

#[test]
fn a_message_over_the_channels_limit_is_refused_with_the_limit() {
    let (mut script, queue) = Script::new().connect_and_open(terms().set_message_size(100));
    let error = script.put(&queue, PutOptions::NONE, &[0; 101]).unwrap_err();
    assert_eq!((error.reason.0, error.cause), (2010, Cause::MessageTooLong { limit: 100 }));
    assert!(script.output.is_empty() && script.connection.is_connected());
}

#[test]
fn a_call_too_long_for_the_buffer_says_what_it_needs() {
    let (mut script, _) = Script::open(10);
    let error = script
        .run(&mut Put1::new(&mut Od::new(), &mut Md::new(), &mut Pmo::new(), b""))
        .unwrap_err();
    assert_eq!(error.cause, Cause::CallTooLong { needed: 36 + 16 + 168 + 324 + 128 + 4 });
    assert!(script.output.is_empty() && script.connection.is_connected());
}

#[test]
fn a_segment_over_the_agreed_size_is_refused_by_its_header() {
    let (mut script, _) = Script::open(10);
    let mut header =
        Header::new(Form::Conversation, Dialect::CANONICAL, SegmentType::MQBACK.reply());
    header.length = 1 << 31;
    let mut bytes = [0; Header::MAX_LEN];
    header.encode(&mut bytes);
    script.send_bytes(&bytes);
    let error = script.run(&mut Backout).unwrap_err();
    assert_eq!((error.cause, script.now), (Cause::Malformed(Flaw::Length), 0));
}

#[test]
fn a_piece_of_a_message_has_only_the_data_that_it_claims() {
    let (mut script, mut queue) = open(10, usize::MAX, Dialect::CANONICAL);
    script.deliver(&pattern(2000));
    // So long is a segment of a server that leaves the header out of the agreed size.
    script.resize_segment(0, Header::MAX_LEN as isize);
    script.confirm();
    assert_eq!(script.get(&mut queue, Gmo::new(), 2000).unwrap(), pattern(2000));
}

#[test]
fn structures_that_fill_a_segment_are_not_sent() {
    let script = Script { connection: Connection::new(vec![0; 2048]), ..Script::new() };
    let (mut script, queue) = script.connect_and_open(terms().set_segment_size(1028));
    let (queues, mut results) = (vec![Or::new(); 62], vec![Rr::new(); 62]);
    let mut list = DistributionList::new(&queues, &mut results);
    let result = script
        .run(&mut Put::new(&queue, &mut Md::new(), &mut Pmo::new(), b"x").with_list(&mut list));
    let needed = 36 + 16 + 324 + 152 + 62 * 8 + 4;
    assert_eq!(result.unwrap_err().cause, Cause::CallTooLong { needed });
    assert!(script.output.is_empty() && script.connection.is_connected());
}
