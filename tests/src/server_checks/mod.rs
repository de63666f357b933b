//! What must hold of the server whatever its clients send, and the means to send it.

mod bench;
mod segments;

use std::time::Duration;

pub use bench::{Bench, describe, split};
use mqlet_core::layout::Structure;
use mqlet_core::mqi::*;
use mqlet_core::wire::*;
use mqlet_core::xa::{XaFlags, Xid};
use mqlet_qmgr::channel::{ChannelId, Limits};
use mqlet_qmgr::engine::{Config, Engine};
use mqlet_qmgr::store::StoreError;
pub use segments::*;

use crate::recipe::Recipe;

/// Whatever three clients send, the server does not panic and sends only whole segments. Then it
/// serves the next client, and starts again from its store.
pub fn server(recipe: &[u8]) {
    let recipe = &mut Recipe(recipe);
    // Low, so that short inputs reach them.
    let mut limits = Limits::default();
    (limits.connections, limits.unread, limits.in_transit) = (4, 2000, 100_000);
    let mut bench = Bench::with(Config::new(1), limits);
    let mut sockets = [10, 10, 1].map(|conversations| bench.open(conversations));
    while !recipe.is_used_up() {
        let id = &mut sockets[recipe.below(3)];
        for mut segment in choose(recipe) {
            recipe.damage(&mut segment);
            let size = segment.len().div_ceil(recipe.pick(&[1, 2, 30]));
            segment.chunks(size).for_each(|piece| bench.send(*id, piece));
        }
        match recipe.below(40) {
            35 => bench.store.fail_writes(Some(StoreError::Full)),
            36 => bench.wait(u64::from(recipe.byte()) * 3),
            37 => bench.mqsc(recipe.pick(&CHANGES)),
            38 | 39 => continue,
            _ => {}
        }
        split(&bench.read(*id)).for_each(drop);
        bench.store.fail_writes(None);
        if bench.channels.should_close(*id) {
            bench.cut(*id);
            *id = come_back(&mut bench, recipe);
        }
    }
    bench.mqsc(CHANGES[0]);
    sockets.into_iter().for_each(|id| bench.cut(id));
    let last = bench.open(10);
    bench.channels.quiesce(bench.now, Duration::from_secs(1));
    bench.wait(1);
    assert!(bench.channels.should_close(last));
    Engine::start(Config::new(2), bench.store, bench.now.wall).unwrap();
}

/// What an administrator may do meanwhile. The first undoes the others.
pub const CHANGES: [&str; 4] = [
    "ALTER QLOCAL(DEV.QUEUE.1) GET(ENABLED) PUT(ENABLED) MAXDEPTH(5000) MAXMSGL(4194304) NOTRIGGER",
    "ALTER QLOCAL(DEV.QUEUE.1) GET(DISABLED)",
    "ALTER QLOCAL(DEV.QUEUE.1) MAXDEPTH(3) MAXMSGL(600)",
    "DEFINE PROCESS(P) APPLICID(A) REPLACE
     ALTER QLOCAL(DEV.QUEUE.1) TRIGGER TRIGTYPE(EVERY) INITQ(DEV.QUEUE.2) PROCESS(P)",
];

fn come_back(bench: &mut Bench, recipe: &mut Recipe<'_>) -> ChannelId {
    let id = bench.accept();
    let terms = proposal(recipe.pick(&[17, 12, 14, 17, 17, 18, 7]), recipe.pick(&[10, 1, 10, 0]));
    let opening = open(OpenOptions::OUTPUT | OpenOptions::INPUT_SHARED | OpenOptions::BROWSE);
    for mut segment in [terms, identify(), connect(), opening] {
        recipe.damage(&mut segment);
        bench.send(id, &segment);
    }
    id
}

/// The segments of one plausible step.
fn choose(recipe: &mut Recipe<'_>) -> Vec<Vec<u8>> {
    let get_options = [4, 2, 3, 0x10, 0x21, 0x100, 0x220, 0x42, 0x1000];
    vec![match recipe.below(20) {
        0..4 => {
            let options = PutOptions(recipe.flags(&[4, 2, 0x1_0004, 0x1_0002]));
            let data = vec![7; recipe.pick(&[0, 5, 700, 3000, 70_000])];
            return cut_up(&put(options, &data), recipe.pick(&[32_000, 16_000]));
        }
        4 => open(OpenOptions(recipe.flags(&[0x1a, 2, 0x30]))),
        5 => get(GetOptions(recipe.flags(&get_options)), recipe.pick(&[0, 1000, -1])),
        6..9 => {
            let (flags, options) =
                (RequestFlags(recipe.below(16) as u32), recipe.flags(&get_options));
            request(
                recipe.pick(&[2, 2, 2, 4]),
                flags,
                GetOptions(options),
                recipe.pick(&[0, 0, 1, 2]),
            )
        }
        9 => call(
            SegmentType(0x81 + recipe.below(42) as u8),
            Verb::Bare,
            &[0; 64][..recipe.below(64)],
        ),
        10 => call(SegmentType::MQCLOSE, Verb::Close(CloseOptions(recipe.flags(&[0]))), &[]),
        11 => spi(recipe),
        12 | 13 => {
            let mut notice = Notification::new();
            let code = Notice(recipe.pick(&[3, 5, 8, 9, 1]));
            notice.set_handle(Handle(2)).set_code(code).set_value(recipe.below(4) as i32);
            segment(
                SegmentType::NOTIFICATION,
                recipe.pick(&[1, 3]),
                Body::Notification(notice),
                &[],
            )
        }
        14 => act(Action(recipe.pick(&[1, 2, 3])), recipe.pick(&[2, 3, 1])),
        15 => call(recipe.pick(&[SegmentType::MQCMIT, SegmentType::MQBACK]), Verb::Bare, &[]),
        16 => heartbeat(),
        17 => {
            let leave = call(SegmentType::MQDISC, Verb::Bare, &[]);
            return vec![leave, login(b"secret"), connect(), open(OpenOptions(0x1a))];
        }
        18 => return branch(recipe),
        _ => cut_up(&put(PutOptions::NONE, &[0; 70_000]), 32_000).swap_remove(recipe.below(3)),
    }]
}

fn spi(recipe: &mut Recipe<'_>) -> Vec<u8> {
    let verb = recipe.pick(&[SpiVerb::QUERY, SpiVerb::RESERVE, SpiVerb::NOTIFY, SpiVerb::PUT]);
    let block = match verb {
        SpiVerb::NOTIFY => NotifyRequest::new().set_reason(Reason(2033)).as_bytes().to_vec(),
        _ => ReserveRequest::new().set_count(recipe.byte().into()).as_bytes().to_vec(),
    };
    call(SegmentType::SPI, Verb::Spi(SpiHeader::request(verb, b'Q', 0)), &block)
}

/// Some of the calls of an XA branch, in their order.
fn branch(recipe: &mut Recipe<'_>) -> Vec<Vec<u8>> {
    let xid = Xid::new(1, [recipe.below(3) as u8], []).unwrap();
    let xa = |kind, flags| {
        let (head, field) = (XaHeader::new().set_flags(flags).clone(), &[0; XaInfoHead::FIELD_LEN]);
        let verb = match kind {
            SegmentType::XA_OPEN => {
                XaVerb::Info { head: XaInfoHead::new(), text: &[], unused: field }
            }
            _ => XaVerb::Branch(PackedXid::new(&xid)),
        };
        segment(kind, 0, Body::Xa { head, verb }, &[])
    };
    let (start, end) =
        (recipe.flags(&[0]), recipe.flags(&[XaFlags::SUCCESS.0, XaFlags::SUSPEND.0]));
    let mut calls = vec![
        xa(SegmentType::XA_OPEN, XaFlags::NOFLAGS),
        xa(SegmentType::XA_START, XaFlags(start)),
        put(PutOptions::SYNCPOINT, b"in a branch"),
        xa(SegmentType::XA_END, XaFlags(end)),
        xa(SegmentType::XA_PREPARE, XaFlags::NOFLAGS),
        xa(SegmentType(0xa6 + recipe.below(5) as u8), XaFlags(recipe.flags(&[0]))),
    ];
    calls.retain(|_| !recipe.one_in(6));
    calls
}
