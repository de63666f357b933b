#![no_main]

//! Whole structures from the core's `arbitrary` feature, as a fuzzer outside this project would
//! use them: the queue manager answers each call that can be encoded.

use mqlet_core::layout::Dialect;
use mqlet_core::mqi::*;
use mqlet_core::wire::*;
use mqlet_tests::server_checks::{Bench, split};

type Arguments = (u8, Dialect, Od, Md, Pmo, Gmo, OpenOptions, Vec<u8>);

libfuzzer_sys::fuzz_target!(|calls: Vec<Arguments>| {
    let mut bench = Bench::new(None);
    let id = bench.open(1);
    for (choice, dialect, mut od, md, pmo, gmo, options, data) in calls {
        if od.object_name().is_blank() {
            od.set_object_name(Name::literal("DEV.QUEUE.1"));
        }
        let (records, length) = (&[][..], data.len() as i32);
        let put = |object| Verb::Put { object, md: md.clone(), pmo, records, length };
        let (kind, verb) = match choice % 4 {
            0 => (SegmentType::MQPUT, put(None)),
            1 => (SegmentType::MQPUT1, put(Some((od, records)))),
            2 => (SegmentType::MQGET, Verb::Get { md, gmo, length }),
            _ => (SegmentType::MQOPEN, Verb::Open { od, records, options, fopa: Fopa::new() }),
        };
        let data = if matches!(verb, Verb::Put { .. }) { &data[..] } else { &[] };
        let mut bytes = vec![0; 2000 + data.len()];
        let mut api = ApiHeader::new();
        api.set_handle(Handle(2)).set_call_length(mqlet_core::layout::BigEndian(u32::MAX));
        let header = Header::new(Form::Conversation, dialect, kind);
        if let Ok(length) =
            (Frame { header, body: Body::Call { api, verb }, data }).encode(&mut bytes)
        {
            bench.send(id, &bytes[..length]);
            split(&bench.read(id)).for_each(|reply| _ = Frame::decode(reply).unwrap());
        }
    }
});
