//! The calls that a recipe makes.

use mqlet_core::client::exactly_once::{Ledger, Route, Sender};
use mqlet_core::client::*;
use mqlet_core::layout::{Bytes, Text};
use mqlet_core::mqi::*;
use mqlet_core::xa::{Vote, XaFlags, Xid};

use super::Driver;
use crate::recipe::Recipe;

const QUEUES: [&str; 6] =
    ["DEV.QUEUE.1", "DEV.QUEUE.2", "DEV.ALIAS", "DEV.REMOTE", "DEV.APP.MODEL.QUEUE", "NONE"];
const ALL_ACCESS: OpenOptions = OpenOptions(0x7a);

pub fn run(driver: &mut Driver<'_>) {
    let mut sender = Sender::new(Ledger::new(1));
    while !driver.recipe.is_used_up() {
        let peer = connect(driver);
        let mut queues = [Object::new(), Object::new()];
        for (queue, name) in queues.iter_mut().zip(QUEUES) {
            driver.run(&mut Open::new(&mut descriptor(name), ALL_ACCESS, queue));
        }
        let mut rotation = Rotation::new(driver.recipe.pick(&[StopWhen::Any, StopWhen::All]));
        while driver.connection.is_connected() && !driver.recipe.is_used_up() {
            let queue = &mut queues[driver.recipe.below(2)];
            match driver.recipe.below(16) {
                0..4 => put(driver, queue),
                4..6 => get(driver, std::slice::from_mut(queue), None),
                6..8 => get(driver, &mut queues, Some(&mut rotation)),
                8 => list(driver),
                9 => branch(driver, queue),
                10 => send_numbered(driver, &mut sender, &peer),
                _ => other(driver, queue),
            }
        }
    }
}

fn connect(driver: &mut Driver<'_>) -> Peer {
    driver.reconnect();
    let (recipe, mut config) = (&mut driver.recipe, Config::new(Text::literal("DEV.APP.SVRCONN")));
    let (trusted, long) = (Transport::Trusted, Some("a much longer password"));
    config.transport = recipe.pick(&[trusted, trusted, trusted, Transport::Tls, Transport::Open]);
    let password = recipe.pick(&[Some("secret"), Some("secret"), None, long]);
    config.credentials = password.map(|word| Credentials::new("app", word));
    config.conversations = recipe.pick(&[10, 1, 10, 0]);
    config.segment_size = recipe.pick(&[1024, 32_748]);
    config.message_size = recipe.pick(&[4 << 20, 1000]);
    let mut call = Connect::new(&config);
    driver.run(&mut call);
    call.peer
}

fn descriptor(name: &str) -> Od {
    Od::new().set_object_name(Name::literal(name)).clone()
}

fn message(recipe: &mut Recipe<'_>) -> Md {
    let mut md = Md::new();
    md.set_version(recipe.pick(&[2, 2, 1])).set_persistence(Persistence(recipe.below(3) as i32));
    if recipe.one_in(3) {
        md.set_msg_flags(MessageFlags(recipe.pick(&[8, 0x10, 1, 2, 4])))
            .set_report(Report(recipe.flags(&[0, 0x900, 0x320_0000])))
            .set_reply_to_q(Name::literal(recipe.pick(&QUEUES)))
            .set_expiry(recipe.pick(&[-1, 1]))
            .set_format(recipe.pick(&[Format::STRING, Format::RF_HEADER_2, Format::MD_EXTENSION]))
            .set_correl_id(Bytes([recipe.below(2) as u8; 24]));
    }
    md
}

fn put_options(recipe: &mut Recipe<'_>) -> Pmo {
    let options = recipe.flags(&[4, 2, 0, 0x1_0002, 0x1_0004, 0x8002]);
    Pmo::new().set_options(PutOptions(options)).clone()
}

fn put(driver: &mut Driver<'_>, queue: &Object) {
    let recipe = &mut driver.recipe;
    let (md, pmo) = (&mut message(recipe), &mut put_options(recipe));
    let data = &[7; 2500][..recipe.pick(&[5, 0, 900, 2500])];
    match recipe.one_in(5).then(|| descriptor(recipe.pick(&QUEUES))) {
        Some(mut od) => driver.run(&mut Put1::new(&mut od, md, pmo, data)),
        None => driver.run(&mut Put::new(queue, md, pmo, data)),
    };
}

fn get(driver: &mut Driver<'_>, queues: &mut [Object], rotation: Option<&mut Rotation>) {
    let (recipe, mut gmo) = (&mut driver.recipe, Gmo::new());
    let options = [5, 3, 0, 0x11, 0x21, 0x100, 0x221, 0x43, 0x1001, 0x4001, 0x8003, 0x1_2003];
    gmo.set_options(GetOptions(recipe.flags(&options)))
        .set_version(recipe.pick(&[2, 1, 3, 4]))
        .set_wait_interval(recipe.pick(&[10, 0, 2500]))
        .set_match_options(MatchOptions(recipe.flags(&[0, 3])));
    let (md, data) = (&mut message(recipe), &mut [0; 2500][..recipe.pick(&[2500, 2500, 100])]);
    let result = match rotation {
        Some(rotation) => driver.run(&mut GetAny::new(queues, rotation, md, &mut gmo, data)),
        None => driver.run(&mut Get::new(&mut queues[0], md, &mut gmo, data)),
    };
    if let Some(Ok(reply)) = result {
        let is_whole = reply.length == gmo.returned_length() as usize;
        assert!(is_whole || reply.warning == Reason::TRUNCATED_MSG_ACCEPTED, "{reply:?}");
    }
}

fn list(driver: &mut Driver<'_>) {
    let recipe = &mut driver.recipe;
    let name = |()| Or::new().set_object_name(Name::literal(recipe.pick(&QUEUES))).clone();
    let names = [(); 2].map(name);
    let (mut results, mut records) = ([Rr::new(), Rr::new()], [Pmr::new(), Pmr::new()]);
    let mut list = DistributionList::new(&names, &mut results);
    (list.fields, list.records) = (PmrFields(recipe.below(16) as i32), &mut records);
    let (od, md, pmo) = (&mut Od::new(), &mut message(recipe), &mut put_options(recipe));
    if recipe.one_in(2) {
        driver.run(&mut Put1::new(od, md, pmo, b"to many").with_list(&mut list));
    } else {
        let mut object = Object::new();
        driver.run(&mut Open::new(od, OpenOptions::OUTPUT, &mut object).with_list(&mut list));
        driver.run(&mut Put::new(&object, md, pmo, b"to many").with_list(&mut list));
    }
}

/// Most of the calls of an XA branch, in their order.
fn branch(driver: &mut Driver<'_>, queue: &Object) {
    let (recipe, manager) = (&mut driver.recipe, Name::literal("QM1"));
    let xid = Xid::new(1, [recipe.below(3) as u8], [9]).unwrap();
    let start = recipe.pick(&[XaFlags::NOFLAGS, XaFlags::NOFLAGS, XaFlags::RESUME, XaFlags::JOIN]);
    let end = recipe.pick(&[XaFlags::SUCCESS, XaFlags::SUCCESS, XaFlags::SUSPEND, XaFlags::FAIL]);
    let (mut vote, mut found) = (Vote::ReadOnly, [Xid::NULL; 8]);
    let calls = [
        Xa::open(&manager),
        Xa::start(&xid, start),
        Xa::end(&xid, end),
        Xa::prepare(&xid, &mut vote),
        Xa::recover(&mut found[..recipe.pick(&[2, 0, 8])], XaFlags::STARTRSCAN),
        match recipe.below(4) {
            0 => Xa::commit(&xid, XaFlags::NOFLAGS),
            1 => Xa::commit(&xid, XaFlags::ONEPHASE),
            2 => Xa::rollback(&xid),
            _ => Xa::forget(&xid),
        },
        Xa::close(&manager),
    ];
    for mut call in calls {
        if driver.connection.branch().is_some() {
            put(driver, queue);
        }
        if !driver.recipe.one_in(7) {
            driver.run(&mut call);
        }
    }
}

/// The ledger never claims more than was put.
fn send_numbered(driver: &mut Driver<'_>, sender: &mut Sender, peer: &Peer) {
    let route = Route { target: Name::literal(QUEUES[0]), marker: Name::literal("DEV.QUEUE.3") };
    let last = sender.last_put() + driver.recipe.below(3) as u64;
    if !driver.recipe.one_in(3) {
        driver.run(&mut sender.resume(&route, peer, last));
        sender.saved();
    }
    for _ in 0..driver.recipe.below(3) {
        let number = sender.last_put() + u64::from(!driver.recipe.one_in(9));
        driver.run(&mut sender.put(number, &mut Md::new(), b"numbered"));
    }
    if !driver.recipe.one_in(5) {
        driver.run(&mut sender.commit());
    }
    assert!(sender.ledger().delivered <= sender.last_put());
}

fn other(driver: &mut Driver<'_>, queue: &mut Object) {
    let recipe = &mut driver.recipe;
    let (mut od, mut status) = (descriptor(recipe.pick(&QUEUES)), Sts::new());
    let (mut integers, mut characters) = ([recipe.below(2) as i32], [0; 48]);
    let wanted = [Selector::CA_Q_NAME, Selector::IA_CURRENT_Q_DEPTH];
    let call: &mut dyn Call = match recipe.below(16) {
        0..4 => &mut Commit,
        4 | 5 => &mut Backout,
        6 => {
            od.set_version(recipe.pick(&[1, 2, 3, 4, 5]));
            &mut Open::new(&mut od, OpenOptions(recipe.flags(&[ALL_ACCESS.0, 0x10, 4])), queue)
        }
        7 => &mut Close::new(queue, CloseOptions(recipe.flags(&[0, 1, 2]))),
        8 => &mut Inquire::new(queue, &wanted, &mut integers, &mut characters[recipe.below(2)..]),
        9 => &mut Set::new(queue, &[Selector::IA_INHIBIT_GET], &integers, &[]),
        10 => &mut Stat::new(&mut status),
        11 => &mut Disconnect,
        12 => return driver.connection.begin().unwrap_or_default(),
        13 => return driver.connection.doom(),
        14 => return driver.connection.set_withholding(recipe.one_in(2)),
        _ => return (0..recipe.below(8)).for_each(|_| _ = driver.step(None)),
    };
    driver.run(call);
}
