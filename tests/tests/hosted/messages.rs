//! What is put comes back: data of any size, text, properties and headers.

use mqlet::content::{Dlh, Header};
use mqlet::mqi::{Ccsid, Format, GetOptions, Gmo, MAX_MESSAGE_LEN, Md, Persistence, Pmo};
use mqlet::{Cause, Get, Id, Outcome, Put, Sink, Source, Value};

use super::*;

/// Bytes whose period divides no segment.
fn pattern(length: usize) -> Vec<u8> {
    let mut bytes = Vec::from_iter(0..251).repeat(length.div_ceil(251));
    bytes.truncate(length);
    bytes
}

fn round_trip(client: &mut Client, queue: &Queue, data: &[u8]) {
    let id = client.put(queue, Message::new(data).with_persistence(false)).unwrap();
    let message = client.get(queue).unwrap().unwrap();
    assert_eq!(message.id(), id);
    assert!(message.body() == data, "{} bytes came back changed", data.len());
}

#[test]
fn every_size_across_three_segments_comes_back() {
    let (server, data) = (start(""), pattern(2200));
    for flow in [0, 1, 10] {
        let settings = at(server.address()).conversations(flow).segment_size(1024);
        let (mut client, queue) = open(settings, Q1);
        assert_eq!(client.agreement().segment_size, 1024);
        (0..data.len()).for_each(|length| round_trip(&mut client, &queue, &data[..length]));
    }
}

#[test]
fn sizes_around_the_usual_segment_come_back() {
    let (server, data) = (start(""), pattern(70_000));
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        assert_eq!(client.agreement().has_synchronous_get(), flow == 0);
        let segment = client.agreement().segment_size as usize;
        for length in (segment - 640..segment + 4).chain([2 * segment - 600, 2 * segment]) {
            round_trip(&mut client, &queue, &data[..length]);
        }
    }
}

#[test]
fn four_mebibytes_pass_and_one_byte_more_names_the_limit() {
    let (server, data) = (start(""), pattern(4_194_305));
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        let error = client.put(&queue, &data).unwrap_err();
        assert_eq!((error.reason(), error.outcome()), (Reason(2010), Outcome::NotDone));
        assert!(error.to_string().contains("at most 4194304 bytes"), "{error}");
        round_trip(&mut client, &queue, &data[1..]);
    }
}

#[test]
fn a_queues_own_limit_gives_2030() {
    let server = start("ALTER QLOCAL(DEV.QUEUE.1) MAXMSGL(10)");
    assert_eq!(reason(connect(&server).put1(Q1, [0; 11])), Reason(2030));
}

#[test]
fn a_hundred_mebibytes_pass_with_the_limits_raised() {
    let server = builder("").max_message_length(MAX_MESSAGE_LEN).start().unwrap();
    let data = pattern(104_857_600);
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        round_trip(&mut client, &queue, &data);
    }
}

#[test]
fn text_and_bytes_are_persistent_and_each_put_has_its_own_id() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    let again = Message::new(b"\0\xff");
    let ids = [client.put1(Q1, "héllo"), client.put(&queue, &again), client.put(&queue, &again)];
    assert_ne!(ids[1].as_ref().unwrap(), ids[2].as_ref().unwrap());
    for (format, body) in [(Format::STRING, "héllo".as_bytes()), (Format::NONE, b"\0\xff")] {
        let message = client.get(&queue).unwrap().unwrap();
        assert_eq!(message.descriptor().persistence(), Persistence::PERSISTENT);
        assert_eq!((message.descriptor().format(), message.body()), (format, body));
    }
}

#[test]
fn mainframe_text_is_read_in_its_own_character_set_and_never_replaced() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    let bytes = [0xf0, 0x40, 0xf7, 0xf2, 0xf7];
    let ebcdic = Message::new(bytes).with_format(Format::STRING, Ccsid(37)).unwrap();
    client.put(&queue, &ebcdic).unwrap();
    let message = client.get_with(&queue, &Get::new().browse_first()).unwrap().unwrap();
    assert_eq!((message.body(), &*message.text().unwrap()), (&bytes[..], "0 727"));
    let converted = client.get_with(&queue, &Get::new().convert(Ccsid::UTF_8)).unwrap().unwrap();
    assert_eq!((converted.body(), converted.warning()), (&b"0 727"[..], None));

    assert_eq!(Message::from_text("0 727").converted(Ccsid(37)).unwrap().body(), bytes);
    assert_eq!(reason(Message::from_text("€").converted(Ccsid(37))), Reason(2119));
    assert_eq!(reason(Message::new(b"\xff").text()), Reason(2119));
}

#[test]
fn a_message_that_cannot_be_converted_arrives_unchanged_with_a_warning() {
    let server = start("");
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        for (format, from, to, warning) in [
            (Format::NONE, 819, 1208, Some(2110)),
            (Format::NONE, 1208, 1208, None),
            (Format::STRING, 819, 862, Some(2119)),
            (Format::STRING, 862, 1208, Some(2111)),
        ] {
            let message = Message::new(b"PK\x03\xe9").with_format(format, Ccsid(from)).unwrap();
            client.put(&queue, message).unwrap();
            let got = client.get_with(&queue, &Get::new().convert(Ccsid(to))).unwrap().unwrap();
            assert_eq!((got.body(), got.warning()), (&b"PK\x03\xe9"[..], warning.map(Reason)));
        }
    }
}

#[test]
fn a_message_from_jms_has_its_body_apart_from_its_properties() {
    let words =
        |words: &[i32]| words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>();
    let native = Md::new().encoding().0;
    let header = [b"RFH ", &*words(&[2, 60, native, 1208]), b"MQSTR   ", &words(&[0, 1208, 20])];
    let data = [&*header.concat(), b"<usr><a>1</a></usr> ", b"hello"].concat();
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    let mut message = Message::new(&data);
    message.descriptor_mut().set_format("MQHRF2".parse().unwrap());
    client.put(&queue, message).unwrap();

    let message = client.get(&queue).unwrap().unwrap();
    assert_eq!(message.descriptor().format().padded(), b"MQHRF2  ");
    assert_eq!(message.text().unwrap(), "hello");
    assert_eq!(message.property("a").unwrap().unwrap().to_string(), "1");
    assert!(matches!(message.headers().next(), Some(Ok(Header::Rfh2(..)))));
    assert_eq!(message.data(), data);
    assert_eq!(message.into_body(), b"hello");
}

#[test]
fn properties_are_replaced_behind_other_headers_without_copying_the_body() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    let body = "order 17";
    let message = Message::from_text(body).with_property("a", 1).unwrap();
    let message = message.with_property("b", "<&>").unwrap();
    assert!(std::ptr::eq(message.body(), body.as_bytes()));
    client.put(&queue, message.with_header(Header::Dlh(Dlh::new())).unwrap()).unwrap();

    let changed = client.get(&queue).unwrap().unwrap().with_property("a", true).unwrap();
    client.put(&queue, &changed).unwrap();
    let message = client.get(&queue).unwrap().unwrap();
    let formats: Vec<_> = message.headers().map(|header| header.unwrap().format()).collect();
    assert_eq!(formats, [Format::DEAD_LETTER_HEADER, Format::RF_HEADER_2]);
    assert_eq!(message.properties().count(), 2);
    assert_eq!(message.property("a").unwrap(), Some(Value::Bool(true)));
    assert_eq!(message.property("b").unwrap().unwrap().to_string(), "<&>");
    assert_eq!(message.text().unwrap(), body);
    assert_eq!(changed.into_body(), body.as_bytes());
}

#[test]
fn a_short_id_is_padded_alike_on_put_and_get() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    client.put(&queue, "other").unwrap();
    client
        .put(&queue, Message::from_text("mine").with_correl_id(Id::new(&[7; 23]).unwrap()))
        .unwrap();
    let id: Id = "07".repeat(23).parse().unwrap();
    assert_eq!(text(client.get_with(&queue, &Get::new().correl_id(id))), "mine");
    assert_eq!(id.to_string().len(), 48);
    assert!(Id::new(&[7; 25]).is_err());
}

#[test]
fn a_message_past_the_limit_stays_unless_truncation_is_asked_for() {
    let server = start("");
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        client.put(&queue, pattern(100)).unwrap();
        let error = client.get_with(&queue, &Get::new().limit(10)).unwrap_err();
        assert_eq!(error.reason(), Reason(2080));
        assert_eq!(error.cause(), Cause::BufferTooShort { needed: 100 });
        assert_eq!(client.depth(&queue).unwrap(), 1);

        let cut = client.get_with(&queue, &Get::new().truncate(10)).unwrap().unwrap();
        assert_eq!((cut.warning(), cut.full_len()), (Some(Reason(2079)), 100));
        assert_eq!(cut.body(), pattern(10));
        assert_eq!(client.depth(&queue).unwrap(), 0);
    }
}

#[test]
fn asynchronous_puts_are_counted() {
    let server = start("ALTER QLOCAL(DEV.QUEUE.1) MAXDEPTH(2)");
    let (mut client, queue) = open(at(server.address()), Q1);
    let message = Message::from_text("x").with_persistence(false);
    for _ in 0..3 {
        client.put_with(&queue, &message, Put::new().asynchronous()).unwrap();
    }
    let status = client.put_status().unwrap();
    assert_eq!((status.put_success_count(), status.put_failure_count()), (2, 1));
    assert_eq!(status.reason(), Reason::Q_FULL);
    // A persistent message is never lost unnoticed.
    assert_eq!(reason(client.put_with(&queue, "x", Put::new().asynchronous())), Reason::Q_FULL);
}

#[test]
fn a_forwarded_message_can_keep_its_origin() {
    let server = start("");
    connect_with(at(server.address()).application("origin")).put1(Q1, "x").unwrap();
    let mut client = connect(&server);
    let from = client.open(Q1, Access::GET | Access::PASS_CONTEXT).unwrap();
    let to = client.open(Q2, Access::PUT | Access::GET | Access::PASS_CONTEXT).unwrap();
    let message = client.get(&from).unwrap().unwrap();
    client.put_with(&to, &message, Put::new().pass_context(&from)).unwrap();
    assert_eq!(client.get(&to).unwrap().unwrap().descriptor().put_appl_name(), "origin");
}

/// Gives or takes `length` sevens, a few at a time, and runs dry at `dry_at`.
struct Sevens {
    piece: [u8; 1000],
    length: usize,
    dry_at: usize,
}

impl Source for Sevens {
    fn total_len(&self) -> usize {
        self.length
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        if offset < self.dry_at { &self.piece } else { &[] }
    }
}

impl Sink for Sevens {
    fn capacity(&self) -> usize {
        self.length
    }

    fn space(&mut self, offset: usize, _: usize) -> &mut [u8] {
        if offset < self.dry_at { &mut self.piece } else { &mut [] }
    }
}

#[test]
fn the_mqi_streams_through_a_small_buffer() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    let sevens = |piece| Sevens { piece: [piece; 1000], length: 100_000, dry_at: usize::MAX };
    let mut md = Md::new();
    client.mqi().put(&queue, &mut md, &mut Pmo::new(), sevens(7)).unwrap();
    assert_eq!(client.browse(&queue).next().unwrap().unwrap().body(), [7; 100_000]);

    let mut sink = sevens(0);
    let reply = client.mqi().get(&queue, &mut md, &mut Gmo::new(), &mut sink).unwrap();
    assert_eq!((reply.length, sink.piece), (100_000, [7; 1000]));
    let empty = client.mqi().get(&queue, &mut Md::new(), &mut Gmo::new(), [0; 8]);
    assert_eq!(reason(empty), Reason(2033));
}

#[test]
fn a_stream_that_runs_dry_neither_puts_half_a_message_nor_loses_one() {
    let server = start("");
    let dry = || Sevens { piece: [7; 1000], length: 100_000, dry_at: 50_000 };
    let (mut client, queue) = open(at(server.address()), Q1);
    let error = client.mqi().put(&queue, &mut Md::new(), &mut Pmo::new(), dry()).unwrap_err();
    assert_eq!((error.outcome(), client.is_connected()), (Outcome::NotDone, false));

    let (mut client, queue) = open(at(server.address()), Q1);
    assert_eq!(client.depth(&queue).unwrap(), 0);
    client.put(&queue, pattern(100_000)).unwrap();
    let mut gmo = Gmo::new();
    gmo.set_options(GetOptions::SYNCPOINT);
    assert!(client.mqi().get(&queue, &mut Md::new(), &mut gmo, dry()).is_err());
    assert_eq!(reason(client.mqi().commit()), Reason::BACKED_OUT);
    let (mut client, queue) = open(at(server.address()), Q1);
    assert_eq!(client.get_wait(&queue, LONG).unwrap().unwrap().body(), pattern(100_000));
}
